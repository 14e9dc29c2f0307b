package persistence

import (
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"pare/core/result"
	"pare/site/browser"
)

func overrideCoreCount(n int) string {
	return fmt.Sprintf(`Object.defineProperty(navigator, "hardwareConcurrency", {value: %d})`, n)
}

// injectWorkerScript returns an init script that prepends code to the script of every worker.
func injectWorkerScript(code string) string { return fmt.Sprintf("workerPrelude = %q", code) }

func TestPageAgreesWithTheCommandLineAndReopensItsRun(t *testing.T) {
	p := openTab(t)
	for _, recipe := range []string{clusteringRecipe, comparisonRecipe} {
		id := p.runAndSave(recipe)
		verdict := p.GetText("#verdict")
		output, err := exec.Command(browser.GetArtifactPath(t, "bin/pare"), "run", p.WriteTempFile("recipe.json", recipe), p.writeDataFile(), "--format", "json").Output()
		var native struct{ Tables map[string][]map[string]any }
		if err != nil || json.Unmarshal(output, &native) != nil {
			t.Fatalf("pare run: %v\n%s", err, output)
		}
		numberCount := 0
		for _, table := range p.readStoredResult(id).Tables {
			numberCount += compareTable(t, table, native.Tables[table.Name])
		}
		if numberCount < 50 {
			t.Errorf("only %d numbers were compared", numberCount)
		}
		p.ReloadPage()
		p.NavigateTo("#/saved")
		p.ClickElement("#run-" + id + " a")
		if reopened := p.GetText("#verdict"); reopened != verdict {
			t.Errorf("reopened, the verdict is %q, expected %q", reopened, verdict)
		}
	}
}

func compareTable(t *testing.T, table *result.Table, native []map[string]any) (numberCount int) {
	t.Helper()
	if len(native) != table.Len() {
		t.Fatalf("%s has %d rows in the page and %d on the command line", table.Name, table.Len(), len(native))
	}
	for _, c := range table.Columns {
		for i, row := range native {
			isEqual := c.Format == result.AsText && row[c.Name] == c.Text[i]
			if c.Format != result.AsText {
				expected, defined := row[c.Name].(float64)
				isEqual = !defined && math.IsNaN(c.Numbers[i]) || defined && math.Abs(c.Numbers[i]-expected) <= 1e-6*max(1, math.Abs(expected))
				numberCount++
			}
			if !isEqual {
				t.Fatalf("%s.%s[%d] is %s %v in the page and %v on the command line", table.Name, c.Name, i, c.FormatCell(i), c.Numbers[i:min(i+1, len(c.Numbers))], row[c.Name])
			}
		}
	}
	return numberCount
}

func assertSameResult(t *testing.T, description string, actual, expected *result.Result) {
	t.Helper()
	a, _ := json.Marshal(actual)
	b, _ := json.Marshal(expected)
	if !slices.Equal(a, b) {
		t.Errorf("%s: the result differs:\n%.2000s\nexpected:\n%.2000s", description, a, b)
	}
}

func TestOneWorkerAndSeveralGiveTheSameBits(t *testing.T) {
	one, several := openTab(t, overrideCoreCount(1)), openTab(t, overrideCoreCount(3))
	for _, recipe := range []string{clusteringRecipe, comparisonRecipe} {
		assertSameResult(t, "three workers", several.readStoredResult(several.runAndSave(recipe)), one.readStoredResult(one.runAndSave(recipe)))
	}
	const used = "spy.workers.filter((w) => w.hasRunTasks).length"
	if a, b := one.evaluateInt(used), several.evaluateInt(used); a != 1 || b != 3 {
		t.Errorf("tasks went to %d and %d workers, expected 1 and 3", a, b)
	}
}

// startSuspendedRun starts a run, and suspends all tasks after the first six.
func (p tab) startSuspendedRun(recipe string) {
	p.T.Helper()
	p.runScript("spy.taskCount = 0, spy.maxTaskCount = 6")
	p.startRun(recipe)
	p.WaitUntil("spy.suspendedTasks.length")
}

func TestARunInProgressIsAccessible(t *testing.T) {
	p := openTab(t, overrideCoreCount(2))
	p.startSuspendedRun(`{"version": 1, "study": "pca-vs-spqr", "seed": 1, "settings": {"from": "2", "to": "30"}}`)
	p.AssertAccessible()
	time.Sleep(2 * time.Second)                              // partial results are sent only after two seconds
	p.runScript("spy.resumeTasks(), spy.maxTaskCount = 130") // of about 200: enough to score a variant
	p.WaitForElement(".plot canvas")
	p.AssertAccessible()
	p.WaitForText("Cancel")
	p.NavigateTo("#/studies")
	p.WaitForElement("#status #progress")
	p.AssertAccessible()
}

func TestARunRecoversFromCrashesCancellationAndReload(t *testing.T) {
	p := openTab(t, overrideCoreCount(2))
	expected := p.readStoredResult(p.runAndSave(comparisonRecipe))
	tasks := p.evaluateInt("spy.taskCount")

	for _, workerExpression := range []string{"spy.suspendedTasks[0].worker", "spy.coordinator"} {
		p.startSuspendedRun(comparisonRecipe)
		p.runScript(workerExpression + ".terminate(), spy.resumeTasks()")
		id := p.waitForResult()
		p.WaitForText(savedText)
		assertSameResult(t, "after killing "+workerExpression, p.readStoredResult(id), expected)
	}

	p.startSuspendedRun(comparisonRecipe)
	p.ClickLabel("Cancel")
	p.WaitForText("The run was cancelled")
	p.WaitUntil("spy.suspendedTasks.every(({worker}) => worker.isTerminated)")
	p.runScript("spy.resumeTasks()")

	p.startSuspendedRun(comparisonRecipe)
	p.WaitUntil(`Object.keys(await spy.readStorage()).some((key) => key.startsWith("tasks/"))`)
	if keys := p.readStorage().findKeysContaining(rowMarker); len(keys) > 0 {
		t.Errorf("a checkpoint holds rows: %v", keys)
	}
	p.ReloadPage()
	p.waitForRunCount(3)
	p.ClickLabel("Resume")
	p.UploadFiles("#required-files", p.writeDataFile())
	id := p.waitForResult()
	p.WaitForText(savedText)
	assertSameResult(t, "after a reload", p.readStoredResult(id), expected)
	if again := p.evaluateInt("spy.taskCount"); again >= tasks {
		t.Errorf("after the reload %d tasks ran, as many as the %d of a whole run", again, tasks)
	}
	p.WaitUntil(`!Object.keys(await spy.readStorage()).some((key) => /^(tasks|unfinished)/.test(key))`)
}

func TestRunningOutOfMemoryIsExplainedAndThePageRecovers(t *testing.T) {
	// For a file with this name, the worker's memory is grown to the 4 GiB limit first.
	p := openTab(t, injectWorkerScript(`{
		const {instantiate} = WebAssembly;
		let runtime, receive;
		WebAssembly.instantiate = (module, imports) => (runtime = imports.gojs, instantiate(module, imports));
		Object.defineProperty(globalThis, "receive", {set: (f) => (receive = f), get: () => (data) => {
			if (data.blobs?.[0].name === "huge.csv") {
				memory.grow(65536 - memory.buffer.byteLength / 65536);
				runtime["runtime.resetMemoryDataView"]();
			}
			receive(data);
		}});
	}`))
	p.runAndSave(comparisonRecipe)
	p.NavigateTo("#/")
	p.UploadFiles("#open-files", p.WriteTempFile("huge.csv", "a,b,c,d\n"+strings.Repeat("1,2,3,4\n5,6,7,8\n", 1_000_000)))
	p.WaitForText("more memory than the 4 GB")
	p.runAndSave(comparisonRecipe)
	p.waitForRunCount(2)
}
