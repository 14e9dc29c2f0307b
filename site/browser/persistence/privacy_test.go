package persistence

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"pare/site/browser"
)

// assertStorageEmpty fails the test if storage has anything but Pare's own files and the storage preference.
func (p tab) assertStorageEmpty() {
	p.T.Helper()
	stored := p.readStorage()
	for key := range stored {
		isSiteFile := strings.HasPrefix(key, "cache/") && !strings.Contains(key, "trial")
		if !isSiteFile && key != "page" && key != "web/pare:store-nothing" {
			p.T.Errorf("storage holds %s", key)
		}
	}
	for _, marker := range []string{rowMarker, columnMarker, "trial"} {
		if keys := stored.findKeysContaining(marker); len(keys) > 0 {
			p.T.Errorf("%q is in %v", marker, keys)
		}
	}
}

func (p tab) selectPreference(option string) {
	p.T.Helper()
	p.NavigateTo("#/privacy")
	p.ClickElement(option)
	p.WaitForElement(option + "[checked]")
}

func TestRowsAreStoredOnlyByChoiceAndEraseRemovesEverything(t *testing.T) {
	p := openTab(t)
	p.runAndSave(clusteringRecipe)
	if stored := p.readStorage(); len(stored.findKeysContaining(columnMarker)) == 0 || len(stored.findKeysContaining(rowMarker)) > 0 {
		t.Errorf("by default, names are in %v and rows in %v; expected names and no rows", stored.findKeysContaining(columnMarker), stored.findKeysContaining(rowMarker))
	}
	p.selectPreference("#keep-rows")
	p.AssertAccessible()
	p.runAndSave(clusteringRecipe)
	if len(p.readStorage().findKeysContaining(rowMarker)) == 0 {
		t.Error("the rows were not kept")
	}

	// Another tab is in the middle of a run, and has a checkpoint.
	other := p.openSecondTab("")
	other.runScript(`sessionStorage.setItem("pare:lesson:any", "an answer")`)
	other.startSuspendedRun(comparisonRecipe)
	other.WaitUntil(`Object.keys(await spy.readStorage()).some((key) => key.startsWith("tasks/"))`)
	p.NavigateTo("#/privacy")
	p.ClickLabel("Erase everything")
	p.ClickLabel("Erase for good")
	p.WaitForText("Erased.")
	other.WaitUntil(`spy.taskCount === 0 && document.querySelector("#open-files")`)
	p.assertStorageEmpty()
	other.assertStorageEmpty()
}

func TestStoreNothingStoresNothing(t *testing.T) {
	p := openTab(t)
	p.selectPreference("#store-nothing")
	p.ReloadPage()
	p.startSuspendedRun(comparisonRecipe)
	// This exceeds the checkpoint interval.
	browser.EvaluateScript[any](p.Page, "new Promise((done) => setTimeout(done, 3000))")
	p.assertStorageEmpty()
	p.runScript("spy.resumeTasks()")
	p.waitForResult()
	p.WaitForText("Not stored, as you chose")
	p.waitForRunCount(1)
	name, project := p.CaptureDownload(func() { p.ClickLabel("Download all") })
	p.assertStorageEmpty()

	p.ReloadPage()
	p.waitForRunCount(0)
	p.UploadFiles("#open-project", p.WriteTempFile(name, project))
	p.WaitForText("in this tab only")
	p.ClickElement("#runs a")
	p.WaitForElement("#verdict")
	p.assertStorageEmpty()
}

func TestWorkersCannotReachASecondOrigin(t *testing.T) {
	var requests atomic.Int32
	second := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Access-Control-Allow-Origin", "*")
	}))
	defer second.Close()
	attempt := fmt.Sprintf(`fetch(%q).then(() => "reached", () => "blocked")`, second.URL)
	probe := injectWorkerScript(attempt + `.then((outcome) => new BroadcastChannel("probe").postMessage(outcome))`)
	const listen = `new BroadcastChannel("probe").onmessage = ({data}) => window.outcome = data`

	for _, address := range []string{"", "file://" + browser.GetArtifactPath(t, "bin/pare.html")} {
		p := instrumentPage(browser.New(t), probe, listen)
		p.AllowConsoleError(second.URL)
		if address != "" {
			p.URL = address
		}
		p.NavigateTo("")
		p.WaitUntil("window.outcome")
		inPage := browser.EvaluateScript[string](p.Page, attempt)
		if inWorker := browser.EvaluateScript[string](p.Page, "outcome"); inWorker != "blocked" || inPage != "blocked" || requests.Load() > 0 {
			t.Errorf("at %s the worker %s it and the page %s it, with %d requests", p.URL, inWorker, inPage, requests.Load())
		}
	}

	// Control: the same request succeeds from a page without the content security policy.
	plain := browser.New(t)
	plain.AllowConsoleError(second.URL)
	plain.AllowConsoleError("favicon")
	plain.LoadURL(plain.Server.URL + "offline.js")
	if outcome := browser.EvaluateScript[string](plain, attempt); outcome != "reached" || requests.Load() != 1 {
		t.Errorf("without the policy the request was %s, and %d arrived", outcome, requests.Load())
	}
}
