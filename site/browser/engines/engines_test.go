// Package engines runs the main flows in Chromium, Firefox and WebKit.
package engines

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pare/core/format"
	"pare/core/format/recipe"
	"pare/core/lesson"
	"pare/core/result"
	"pare/site/browser"
)

func TestMain(m *testing.M) { browser.RunTests(m) }

// The pipelines and models cover the SIMD kernels, exp and log, an eigensolver and the random generator.
const predictRecipe = `{"version": 1, "study": "compare", "seed": 1, "pipelines": ["standardize", "standardize+pca:keep=2", "minmax+relieff:keep=2"],
	"models": ["logistic", "svm:kernel=rbf"], "settings": {"repeats": "1", "folds": "3"}}`

const savedText = "Saved in this browser"

// generateCSV returns 45 rows in three separate clusters. The class depends on the cluster, with noise.
func generateCSV() string {
	text, rng := "length,width,mass,noise,class\n", rand.New(rand.NewPCG(1, 1))
	for i := range 45 {
		cluster := float64(i % 3)
		text += fmt.Sprintf("%.3f,%.3f,%.3f,%.3f,%s\n", 12*cluster+rng.NormFloat64(), 12*cluster*(2-cluster)+rng.NormFloat64(), -9*cluster+rng.NormFloat64(),
			rng.NormFloat64(), map[bool]string{true: "high", false: "low"}[cluster+0.5*rng.NormFloat64() > 1])
	}
	return text
}

func TestMainFlowsGiveTheSameNumbersInEveryEngine(t *testing.T) {
	var expected []*result.Result
	var referenceName string
	for _, engine := range browser.Engines {
		t.Run(engine.Name, func(t *testing.T) {
			p := engine.OpenPage(t, "")
			predictID, groupsID := runPredict(p), runFindGroups(p)
			reopenRun(p, predictID)
			actual := append(exportRuns(p, predictID), exportRuns(p, groupsID)...)
			completeLesson(p)
			exportRuns(p, predictID, groupsID)
			runHostedExample(p)
			if expected == nil {
				expected, referenceName = actual, engine.Name
			}
			for i := range expected {
				assertEqualResults(t, actual[i], expected[i], referenceName)
			}
		})
	}
}

// finishRun clicks the button that matches selector, renders each tab of the result, and returns the saved run's id.
func finishRun(p *browser.Page, selector string) string {
	p.ClickElement(selector)
	p.WaitForElement("#verdict")
	p.WaitForText(savedText)
	p.WaitForElement("[data-chart] canvas, [data-chart] svg")
	p.ReadResultTabs()
	return browser.EvaluateScript[string](p, `location.hash.split("/")[2]`)
}

func runPredict(p *browser.Page) string {
	p.UploadFiles("#open-files", p.WriteTempFile("shells.csv", generateCSV()), p.WriteTempFile("recipe.json", predictRecipe))
	return finishRun(p, "#run")
}

func runFindGroups(p *browser.Page) string {
	p.NavigateTo("#/data")
	id := finishRun(p, "#run-find-groups")
	if verdict := p.GetText("#verdict"); !strings.Contains(verdict, "3 separate groups") {
		p.T.Errorf("the verdict on three clusters is %q", verdict)
	}
	return id
}

// reopenRun opens a run from storage, and downloads its report.
func reopenRun(p *browser.Page, id string) {
	p.NavigateTo("#/saved")
	p.ReloadPage()
	p.ClickElement("#run-" + id + " a")
	p.WaitForElement("#verdict")
	if _, report := p.CaptureDownload(func() { p.ClickElement("#report") }); !strings.Contains(report, "shells.csv") || !strings.Contains(report, "<svg") {
		p.T.Error("the report lacks the file's name or a chart")
	}
}

// exportRuns downloads the runs with those ids from Saved runs, asserts that the file refers to no other run, and
// returns their results.
func exportRuns(p *browser.Page, ids ...string) (results []*result.Result) {
	p.NavigateTo("#/saved")
	_, content := p.CaptureDownload(func() {
		if len(ids) == 1 {
			p.ClickElement(`[data-download-run="` + ids[0] + `"]`)
			return
		}
		for _, id := range ids {
			p.ClickElement("#run-" + id + " input[type=checkbox]")
		}
		p.ClickLabel(fmt.Sprintf("Download %d runs", len(ids)))
	})
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	requireNoError(p.T, err)
	index, err := fs.ReadFile(archive, "project.json")
	requireNoError(p.T, err)
	if recordCount := strings.Count(string(index), `"recipe"`); recordCount != len(ids) || len(archive.File) != 1+len(ids) {
		p.T.Fatalf("a project file of %d runs has %d records and %d entries", len(ids), recordCount, len(archive.File))
	}
	for _, id := range ids {
		entry, err := archive.Open(format.Record{ID: id}.ResultPartName())
		requireNoError(p.T, err)
		res, err := format.ParseResult(entry)
		requireNoError(p.T, err)
		results = append(results, res)
	}
	return results
}

func completeLesson(p *browser.Page) {
	r, err := recipe.ParseJSON([]byte(`{"version": 1, "study": "compare", "seed": 1, "pipelines": ["minmax"], "models": ["knn"], "settings": {"repeats": "1", "folds": "3"}}`))
	requireNoError(p.T, err)
	code, err := (&lesson.Lesson{Title: "Irises", Questions: []string{"How well does it do?"}, Example: "iris", Recipe: r}).EncodeLink()
	requireNoError(p.T, err)
	p.NavigateTo("#/lesson/" + code)
	p.ClickElement("#lesson-run")
	p.WaitForElement("#verdict")
	p.SetFieldValue("#answer-1", "Better than chance")
	p.SetFieldValue("#student-name", "Ada Ø")
	if _, handIn := p.CaptureDownload(func() { p.ClickElement("#hand-in") }); !strings.Contains(handIn, "Ada Ø") || !strings.Contains(handIn, "Better than chance") {
		p.T.Error("the hand-in lacks the student's name or answer")
	}
}

// runHostedExample adds an example to the site, and opens it offline after one visit.
func runHostedExample(p *browser.Page) {
	directory := p.T.TempDir()
	requireNoError(p.T, os.CopyFS(directory, os.DirFS(browser.GetArtifactPath(p.T, "dist"))))
	for name, content := range map[string]string{
		"shells.csv":    generateCSV(),
		"examples.json": `{"version": 1, "examples": [{"id": "shells", "title": "Shells", "data": "shells.csv"}]}`,
	} {
		requireNoError(p.T, os.WriteFile(filepath.Join(directory, name), []byte(content), 0o644))
	}
	p.Server.SetDirectory(directory)
	p.NavigateTo("#/")
	p.ReloadPage()
	p.WaitForElement("#hosted[data-prefetched]")
	p.GoOffline()
	p.ReloadPage()
	p.ClickElement(`#hosted a[href="#/example/shells"]`)
	p.WaitForText("45 rows")
}

// assertEqualResults requires identical verdicts and bit-identical tables, apart from measured times.
func assertEqualResults(t *testing.T, actual, expected *result.Result, referenceName string) {
	t.Helper()
	if !slices.Equal(actual.Verdict, expected.Verdict) || len(actual.Tables) != len(expected.Tables) || len(actual.Tables) == 0 {
		t.Fatalf("%d tables and the verdict %q; %s has %d and %q", len(actual.Tables), actual.Verdict, referenceName, len(expected.Tables), expected.Verdict)
	}
	for i, expectedTable := range expected.Tables {
		for j, expectedColumn := range expectedTable.Columns {
			// The shortest decimal form identifies a float64, and makes NaN equal to itself.
			actualText, expectedText := fmt.Sprint(actual.Tables[i].Columns[j]), fmt.Sprint(expectedColumn)
			if actualText != expectedText && expectedColumn.Format != result.AsSeconds {
				t.Errorf("the table %s has\n%s\nand in %s\n%s", expectedTable.Name, actualText, referenceName, expectedText)
			}
		}
	}
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
