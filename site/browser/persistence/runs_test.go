package persistence

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	cdpstorage "github.com/chromedp/cdproto/storage"

	"pare/core/format"
	"pare/site/browser"
)

func TestRunsAreNamedRerunComparedAndDeletedOffline(t *testing.T) {
	p := openTab(t)
	p.GoOffline()
	p.ReloadPage()
	first := p.runAndSave(comparisonRecipe)
	p.waitForRunCount(1)
	p.ClickLabel("Rename")
	p.SetFieldValue("#new-name", "<b>Pilot</b>")
	p.WaitUntil(`document.querySelector("#runs a")?.innerText === "<b>Pilot</b>"`)

	p.ReloadPage()
	p.ClickLabel("Run again: <b>Pilot</b>")
	p.UploadFiles("#required-files", p.WriteTempFile("trial.csv", generateCSV(2)))
	p.WaitForText("is not the file that the run used")
	p.UploadFiles("#required-files", p.WriteTempFile("a copy.csv", generateCSV(1)))
	second := p.waitForResult()
	p.WaitForText(savedText)
	assertSameResult(t, "a rerun", p.readStoredResult(second), p.readStoredResult(first))

	third := p.runAndSave(strings.Replace(comparisonRecipe, `"seed": 1`, `"seed": 77`, 1))
	p.waitForRunCount(3)
	p.ClickElement("#run-" + first + " input")
	p.ClickElement("#run-" + third + " input")
	p.WaitForNoText("Tick two runs")
	p.AssertAccessible()
	p.SetViewport(390, 844)
	p.ClickLabel("Compare")
	p.WaitUntil(`((e) => e.scrollWidth <= e.clientWidth)(document.querySelector("[data-table=differences] .scroller"))`)
	if differences := strings.Fields(p.GetText(`[data-table="differences"] tbody`)); strings.Join(differences, " ") != "Seed 1 77" {
		t.Errorf("the differences are %q, expected only the seed", differences)
	}
	p.AssertAccessible()

	p.waitForRunCount(3)
	p.ClickLabel("Delete: <b>Pilot</b>")
	p.ClickLabel("Delete for good")
	p.waitForRunCount(2)
	if keys := p.readStorage().findKeysContaining(first); len(keys) > 0 {
		t.Errorf("the deleted run left %v", keys)
	}
}

func TestAProjectFileCarriesEverythingAndADamagedOneChangesNothing(t *testing.T) {
	p := openTab(t)
	id := p.runAndSave(clusteringRecipe)
	p.OpenResultTab("export")
	p.ClickElement("#keep-with-run")
	p.NavigateTo("#/saved")
	p.WaitForText("Rows kept")
	name, project := p.CaptureDownload(func() { p.ClickLabel("Download all") })

	other := openTab(t)
	other.GoOffline()
	other.runAndSave(comparisonRecipe)
	other.waitForRunCount(1)
	before := other.readStorage()
	corrupted := []byte(project)
	corrupted[len(corrupted)/2] ^= 1
	for _, invalidProject := range []string{project[:len(project)-40], string(corrupted)} {
		other.UploadFiles("#open-project", other.WriteTempFile(name, invalidProject))
		if message := other.GetText("#banners .bad"); !strings.Contains(message, "is damaged or is not a Pare project") {
			t.Errorf("the page says %q", message)
		}
		other.ClickLabel("Dismiss")
		other.WaitUntil(`!document.querySelector("#banners .bad")`)
	}
	if !maps.Equal(other.readStorage(), before) {
		t.Error("a damaged project changed what is stored")
	}

	other.UploadFiles("#open-project", other.WriteTempFile(name, project))
	other.WaitForText("Added 1 run")
	other.ReloadPage()
	other.waitForRunCount(2)
	other.ClickElement("#run-" + id + ` [aria-label^="Run again"]`) // needs no file, since the rows came too
	again := other.waitForResult()
	other.WaitForText(savedText)
	assertSameResult(t, "a rerun on carried rows", other.readStoredResult(again), p.readStoredResult(id).WithoutRows())

	other.NavigateTo("#/saved")
	other.UploadFiles("#open-project", other.WriteTempFile(name, project))
	other.WaitForText("Nothing was added")
	other.ClickLabel("Drop rows")
	other.ClickLabel("Drop rows for good")
	other.WaitForNoText("Rows kept")
	if keys := other.readStorage().findKeysContaining(rowMarker); len(keys) > 0 {
		t.Errorf("dropping the rows left them in %v", keys)
	}
}

func TestAFullDiskIsReportedAndLosesNothing(t *testing.T) {
	p := openTab(t)
	p.WaitUntil("navigator.serviceWorker.controller")
	setQuota := func(bytes *float64) {
		browser.CallCommand(p.Page, cdpstorage.OverrideQuotaForOrigin, cdpstorage.OverrideQuotaForOriginParams{Origin: p.Server.Origin, QuotaSize: bytes})
	}
	setQuota(new(browser.EvaluateScript[float64](p.Page, "(await navigator.storage.estimate()).usage") + 2e6))
	first := p.runAndSave(comparisonRecipe)
	setQuota(new(1.0))
	// Chromium caches the available quota until a write exceeds it.
	p.WaitUntil(`spy.seedRecords({filler: {base64: "A".repeat(4e6)}}).then(() => false, () => true)`)
	p.startRun(comparisonRecipe)
	second := p.waitForResult()
	p.WaitForText("has no room left")
	if state := p.GetText("#saved-state"); state != "Not saved" {
		t.Errorf("the page says %q", state)
	}
	if stored := p.readStorage(); len(stored.listKeys("runs/"+first)) != 1 || len(stored.listKeys("results/")) != 1 || len(stored.listKeys("runs/")) != 1 {
		t.Errorf("storage holds %v, expected only the first run", stored.listKeys("r"))
	}
	p.NavigateTo("#/saved")
	for range 2 { // the second attempt must not count the unsaved runs as stored
		p.UploadFiles("#open-project", getFixturePath(t, "with-rows.pare"))
		p.WaitForText("Nothing from with-rows.pare was stored, because the browser has no room left")
		p.ClickLabel("Dismiss")
		p.WaitForNoText("was stored")
	}
	setQuota(nil)
	p.UploadFiles("#open-project", getFixturePath(t, "with-rows.pare"))
	p.WaitForText("Added 3 runs")
	p.NavigateTo("#/run/" + second)
	p.ClickLabel("Try again")
	p.WaitForText(savedText)
	assertSameResult(t, "saved at last", p.readStoredResult(second), p.readStoredResult(first))
}

func TestARunAndTheDeletionOfItsCheckpointShareATransaction(t *testing.T) {
	// This stops all later transactions, as a reload just after the commit would.
	p := openTab(t, `{
		const {put} = IDBObjectStore.prototype;
		IDBObjectStore.prototype.put = function (value, key) {
			if (key.startsWith("runs/")) this.transaction.addEventListener("complete", () => (IDBDatabase.prototype.transaction = null, window.hasCommitted = true));
			return put.call(this, value, key);
		};
	}`)
	p.startSuspendedRun(comparisonRecipe)
	p.WaitUntil(`Object.keys(await spy.readStorage()).some((key) => key.startsWith("tasks/"))`)
	p.runScript("spy.resumeTasks()")
	p.WaitUntil("window.hasCommitted")
	p.ReloadPage()
	p.waitForRunCount(1)
	if stored := p.readStorage(); len(stored.listKeys("unfinished/"))+len(stored.listKeys("tasks/")) > 0 {
		t.Errorf("the checkpoint is still stored: %v", stored.listKeys(""))
	}
}

func TestBlockedStorageStillRunsAndOffersAProjectFile(t *testing.T) {
	p := openTab(t, `for (const name of ["indexedDB", "localStorage"]) {
		Object.defineProperty(window, name, {get() { throw new DOMException("Access is denied.", "SecurityError") }});
	}`)
	p.startRun(comparisonRecipe)
	id := p.waitForResult()
	p.WaitForText("does not let Pare store anything")
	p.WaitForNoText(savedText)
	p.waitForRunCount(1)
	if _, project := p.CaptureDownload(func() { p.ClickLabel("Download all") }); !strings.Contains(project, "results/"+id) {
		t.Error("the project file lacks the run")
	}
}

func TestTwoTabsSeeEachOtherAndOneClosedDuringASaveStoresNoPartialRun(t *testing.T) {
	p := openTab(t)
	p.waitForRunCount(0)
	other := p.openSecondTab("")
	first := other.runAndSave(comparisonRecipe)
	p.waitForRunCount(1)
	p.ClickLabel("Rename")
	p.SetFieldValue("#new-name", "Named elsewhere")
	other.WaitForText("Named elsewhere")
	before := p.readStorage()

	other.runScript("spy.shouldBlockSave = true")
	other.startRun(clusteringRecipe)
	other.waitForResult()
	other.WaitUntil("spy.isSaveBlocked")
	if state := other.GetText("#saved-state"); state != "Saving…" {
		t.Errorf("before the commit the page says %q", state)
	}
	other.Close()
	p.ReloadPage()
	p.waitForRunCount(1)
	after := p.readStorage()
	if len(after.listKeys("results/")) != 1 || after["runs/"+first] != before["runs/"+first] {
		t.Errorf("storage holds %v, expected the first run as it was", after.listKeys("r"))
	}
	p.ClickLabel("Named elsewhere")
	p.WaitForElement("#verdict")
}

func TestVersionOneRecordsOpenAndNewerOnesArePreserved(t *testing.T) {
	project := requireValue(zip.OpenReader(filepath.Join(browser.FindRepositoryRoot(t), "core/format/testdata/v1/project.pare")))
	defer project.Close()
	var manifest struct{ Runs []json.RawMessage }
	requireValue(0, json.Unmarshal(requireValue(fs.ReadFile(project, "project.json")), &manifest))
	record := requireValue(format.ParseRecord(manifest.Runs[0]))
	const newer = `{"version": 99}`
	records := map[string]any{"runs/" + record.ID: string(manifest.Runs[0]), "runs/newer": newer}
	for _, name := range format.ListPartNames(record) {
		records[name] = map[string][]byte{"base64": requireValue(fs.ReadFile(project, name))}
	}

	p := openTab(t)
	p.waitForRunCount(0)
	browser.EvaluateScript[any](p.Page, "spy.seedRecords(%s)", records)
	p.ReloadPage()
	p.WaitForText("from a newer Pare: 1 stored run")
	p.ClickLabel(record.Name)
	p.WaitForText(record.Headline)
	p.NavigateTo("#/saved")
	p.ClickLabel("Run again")
	p.waitForResult()
	p.waitForRunCount(2)
	if actual := p.readStorage()["runs/newer"]; actual != newer {
		t.Errorf("the newer record is now %q", actual)
	}
}
