// Package hosting tests a site that a host has extended with examples.json, as docs/hosting.md describes.
package hosting

import (
	"archive/zip"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"pare/site/browser"
)

func TestMain(m *testing.M) { browser.RunTests(m) }

const soilRecipe = `{"version": 1, "study": "compare", "seed": 1, "roles": {"soil": "outcome"}, "pipelines": ["standardize"], "models": ["naive-bayes"],
	"settings": {"repeats": "1", "folds": "3"}}`

func generateSoilCSV(rowCount int) string {
	text, rng := "ph,nitrogen,moisture,soil\n", rand.New(rand.NewPCG(1, 1))
	for i := range rowCount {
		text += fmt.Sprintf("%.2f,%.2f,%.2f,%s\n", 5+float64(i%2)+0.4*rng.NormFloat64(), rng.Float64(), rng.Float64(), []string{"peat", "loam"}[i%2])
	}
	return text
}

// hostedSite is bin/pare-site.zip, unpacked into directory, with a page whose server serves it.
type hostedSite struct {
	*browser.Page
	directory string
}

func unpackSite(t *testing.T) hostedSite {
	t.Helper()
	archive, err := zip.OpenReader(browser.GetArtifactPath(t, "bin/pare-site.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	site := hostedSite{directory: t.TempDir(), Page: browser.New(t)}
	if err := os.CopyFS(site.directory, archive); err != nil {
		t.Fatal(err)
	}
	site.Server.SetDirectory(site.directory)
	return site
}

func (s hostedSite) writeFile(name, content string) {
	s.T.Helper()
	path := filepath.Join(s.directory, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.T.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		s.T.Fatal(err)
	}
}

// loadLink loads the site anew at suffix, as a link from another page does.
func (s hostedSite) loadLink(suffix string) {
	s.T.Helper()
	s.LoadURL("about:blank")
	s.NavigateTo(suffix)
}

func assertContains(t *testing.T, actual string, expectedParts ...string) {
	t.Helper()
	for _, expected := range expectedParts {
		if !strings.Contains(actual, expected) {
			t.Errorf("expected %q in:\n%s", expected, actual)
		}
	}
}

func TestAHostedExampleRunsFromItsLinkOnlineAndOffline(t *testing.T) {
	p := unpackSite(t)
	p.writeFile("data/soil.csv", generateSoilCSV(40))
	p.writeFile("data/soil.recipe.json", soilRecipe)
	p.writeFile("data/plots #2 é.csv", generateSoilCSV(24))
	p.writeFile("examples.json", `{"version": 1, "hideBuiltIn": true, "examples": [
		{"id": "soil", "title": "Soil samples", "data": "data/soil.csv", "recipe": "data/soil.recipe.json", "credit": "Field course, CC0."},
		{"id": "plots", "title": "Plots", "data": "data/plots #2 é.csv"}]}`)

	p.NavigateTo("#/example/soil/run")
	p.WaitForText("Saved in this browser")
	p.WaitForText("Field course, CC0.")
	p.NavigateTo("#/")
	p.WaitForElement("#hosted[data-prefetched]")
	if browser.EvaluateScript[bool](p.Page, `Boolean(document.querySelector("#examples, #lessons"))`) {
		t.Error("the start page has built-in examples or lessons despite hideBuiltIn")
	}
	p.AssertAccessible()

	// A visitor has no file to choose, so a saved run finds its data on the site.
	p.loadLink("#/saved")
	p.WaitForText("40 rows")
	p.ClickLabel("Run again")
	verdict := p.GetText("#verdict")

	// A returning visitor gets the changed file, and so does the offline copy.
	p.writeFile("data/plots #2 é.csv", generateSoilCSV(26))
	p.loadLink("")
	p.WaitForElement("#hosted[data-prefetched]")
	p.GoOffline()
	p.loadLink("#/example/plots")
	p.WaitForText("26 rows")
	p.loadLink("#/example/plots/run") // without a recipe, this is the default comparison
	assertContains(t, p.GetText("#verdict"), "“soil”", "balanced accuracy")
	p.loadLink("#/example/soil/run")
	if offlineVerdict := p.GetText("#verdict"); offlineVerdict != verdict {
		t.Errorf("the verdict is %q offline and %q online", offlineVerdict, verdict)
	}
}

func TestTheCompactViewRunsInAFrameWithoutTakingTheFocus(t *testing.T) {
	p := unpackSite(t)
	p.writeFile("soil.csv", generateSoilCSV(40))
	p.writeFile("recipe.json", soilRecipe)
	p.writeFile("examples.json", `{"version": 1, "examples": [{"id": "soil", "title": "Soil samples", "data": "soil.csv", "recipe": "recipe.json"}]}`)
	p.writeFile("post.html", `<!doctype html><link rel="icon" href="data:,"><input autofocus><p style="height: 200vh"></p>
		<iframe src="./?embed#/example/soil/run" width="640" height="560"></iframe>`)
	p.LoadURL(p.URL + "post.html")
	p.WaitUntil(`frames[0].document.querySelector("#verdict") && frames[0].document.querySelector("#compact-bar")`)
	for description, condition := range map[string]string{
		"shows the top bar":   `frames[0].document.querySelector("#top").checkVisibility()`,
		"scrolls sideways":    `frames[0].document.documentElement.scrollWidth > 640`,
		"took the focus":      `document.activeElement.tagName === "IFRAME"`,
		"scrolled its parent": `scrollY > 0`,
	} {
		if browser.EvaluateScript[bool](p.Page, condition) {
			t.Error("the frame", description)
		}
	}
}

func TestEachInvalidEntryIsNamedAndTheRestWorks(t *testing.T) {
	var requestCount atomic.Int32
	otherOrigin := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requestCount.Add(1) }))
	defer otherOrigin.Close()
	const title = "<img src=x onerror=alert(1)>Soil"
	p := unpackSite(t)

	// The harness fails the test on any console error, such as a logged 404.
	p.NavigateTo("#/example/soil")
	assertContains(t, p.GetText("#example-failure .bad"), `no entry "soil"`)

	p.writeFile("examples.json", "{\"version\": 1,\n\"examples\": [{\"id\": \"soil\",}]}")
	p.loadLink("")
	assertContains(t, p.GetText("#hosted"), "examples.json", "line 2")
	p.WaitForElement("#examples")

	p.writeFile("soil.csv", generateSoilCSV(40))
	p.writeFile("misfit.json", strings.Replace(soilRecipe, `"soil"`, `"clay"`, 1))
	p.writeFile("examples.json", fmt.Sprintf(`{"version": 1, "examples": [
		{"id": "absent", "title": "Absent", "data": "absent.csv"},
		{"id": "remote", "title": "Remote", "data": "%s/soil.csv"},
		{"id": "misspelt", "title": "Misspelt", "data": "soil.csv", "recipie": "a.json"},
		{"id": "misfit", "title": "Misfit", "data": "soil.csv", "recipe": "misfit.json"},
		{"id": "soil", "title": %q, "data": "soil.csv"}]}`, otherOrigin.URL, title))
	p.loadLink("")
	assertContains(t, p.GetText("#hosted[data-prefetched]"), title, `"absent"`, "absent.csv is missing", `"remote"`, "no other origin", `"misspelt"`, `"recipie"`)
	for id, expected := range map[string]string{"absent": "absent.csv is missing", "remote": "no other origin", "misfit": "clay"} {
		p.NavigateTo("#/example/" + id + "/run")
		p.WaitUntil(`((text) => text.includes(%s) && text.includes(%s))(document.querySelector("#example-failure").innerText)`, `"`+id+`"`, expected)
	}
	p.NavigateTo("#/")
	p.UploadFiles("#open-files", p.WriteTempFile("mine.csv", generateSoilCSV(20)))
	p.WaitForText("20 rows")
	p.NavigateTo("#/")
	p.ClickElement(`#hosted a[href="#/example/soil"]`)
	p.WaitForText("40 rows")
	p.WaitForText("Back to mine.csv")
	assertContains(t, p.GetText("#hosted-credit"), title)
	if requestCount.Load() > 0 {
		t.Errorf("the other origin received %d requests", requestCount.Load())
	}
}
