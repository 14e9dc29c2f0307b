// Package persistence tests workers, storage, offline use and the single-file build in a browser.
package persistence

import (
	_ "embed"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pare/core/format"
	"pare/core/result"
	"pare/site/browser"
)

func TestMain(m *testing.M) { browser.RunTests(m) }

//go:embed instrumentation.js
var instrumentationScript string

// Tests search storage for these markers: rowMarker is in each row's id, and columnMarker in one
// column's name.
const rowMarker, columnMarker = "patient-q", "dose_zq"

// generateCSV returns a CSV of 90 rows in three well-separated groups.
func generateCSV(seed uint64) string {
	rng := rand.New(rand.NewPCG(seed, 0))
	text := "id," + columnMarker + ",b,c,d,e,class\n"
	for i := range 90 {
		text += fmt.Sprintf("%s%d", rowMarker, i)
		for j := range 5 {
			text += fmt.Sprintf(",%.4f", rng.NormFloat64()+float64(3*((i+j)%3)*(1-j/3)))
		}
		text += "," + []string{"low", "mid", "high"}[i%3] + "\n"
	}
	return text
}

const (
	clusteringRecipe = `{"version": 1, "study": "pca-vs-spqr", "seed": 1, "settings": {"from": "2", "to": "4"}}`
	comparisonRecipe = `{"version": 1, "study": "compare", "seed": 1, "pipelines": ["minmax", "minmax+relieff:keep=2", "standardize+pca:keep=2"], "models": ["knn", "logistic"]}`
)

// tab is a page that is instrumented with instrumentation.js.
type tab struct{ *browser.Page }

// instrumentPage instruments a page that has not loaded yet. scripts run before the page's own.
func instrumentPage(p *browser.Page, scripts ...string) tab {
	p.AddInitScript("{" + instrumentationScript + "}")
	for _, script := range scripts {
		p.AddInitScript(script)
	}
	return tab{p}
}

func openTab(t *testing.T, scripts ...string) tab {
	t.Helper()
	p := instrumentPage(browser.New(t), scripts...)
	p.NavigateTo("")
	return p
}

func (p tab) openSecondTab(fragment string) tab {
	p.T.Helper()
	other := instrumentPage(p.OpenTab())
	other.NavigateTo(fragment)
	return other
}

func (p tab) runScript(code string, args ...any) {
	p.T.Helper()
	browser.EvaluateScript[any](p.Page, "void ("+code+")", args...)
}

func (p tab) evaluateInt(expression string) int {
	p.T.Helper()
	return browser.EvaluateScript[int](p.Page, expression)
}

func (p tab) writeDataFile() string { return p.WriteTempFile("trial.csv", generateCSV(1)) }

// startRun opens the generated table with recipe, and clicks Run.
func (p tab) startRun(recipe string) {
	p.T.Helper()
	p.NavigateTo("#/")
	p.UploadFiles("#open-files", p.writeDataFile(), p.WriteTempFile("recipe.json", recipe))
	p.ClickElement(`#run:not([aria-disabled="true"])`)
}

// waitForResult waits for a run's result screen, and returns the run's id.
func (p tab) waitForResult() string {
	p.T.Helper()
	p.WaitForElement("#saved-state")
	return strings.TrimPrefix(browser.EvaluateScript[string](p.Page, "location.hash"), "#/run/")
}

const savedText = "Saved in this browser"

// runAndSave runs recipe, waits until the run is saved, and returns its id.
func (p tab) runAndSave(recipe string) string {
	p.T.Helper()
	p.startRun(recipe)
	id := p.waitForResult()
	p.WaitForText(savedText)
	return id
}

// waitForRunCount opens Saved runs, and waits until it lists runCount runs.
func (p tab) waitForRunCount(runCount int) {
	p.T.Helper()
	p.NavigateTo("#/saved")
	p.WaitUntil(`document.querySelector("#runs")?.children.length === %s`, runCount)
	if runCount == 0 {
		p.WaitForText("No runs yet")
	}
}

// storageSnapshot maps each key of every storage API to its value as text.
type storageSnapshot map[string]string

func (p tab) readStorage() storageSnapshot {
	p.T.Helper()
	return browser.EvaluateScript[storageSnapshot](p.Page, "spy.readStorage()")
}

func (s storageSnapshot) listKeys(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(key string) bool { return !strings.HasPrefix(key, prefix) })
}

// findKeysContaining returns the keys whose name or value contains text.
func (s storageSnapshot) findKeysContaining(text string) []string {
	return slices.DeleteFunc(s.listKeys(""), func(key string) bool { return !strings.Contains(key+s[key], text) })
}

// readStoredResult returns the stored result of the run with that id, without its timing columns.
func (p tab) readStoredResult(id string) *result.Result {
	p.T.Helper()
	res, err := format.ParseResult(strings.NewReader(p.readStorage()[format.Record{ID: id}.ResultPartName()]))
	if err != nil || len(res.Tables) == 0 {
		p.T.Fatalf("the stored result of %s: %v", id, err)
	}
	for _, t := range res.Tables {
		t.Columns = slices.DeleteFunc(t.Columns, func(c result.Column) bool { return c.Format == result.AsSeconds })
	}
	return res
}
