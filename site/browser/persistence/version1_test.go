package persistence

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"

	"pare/core/format"
	"pare/site/browser"
)

func getFixturePath(t *testing.T, name string) string {
	return filepath.Join(browser.FindRepositoryRoot(t), "core/format/testdata/v1", name)
}

// restoreStorageScript writes a browser-storage.json, given as %s, to the origin's storage.
const restoreStorageScript = `(async (snapshot) => {
	const decodeValue = ({type, value, items, base64, mimeType}) =>
		type === "Blob" ? new Blob([Uint8Array.fromBase64(base64)], {type: mimeType}) : type === "Array" ? items.map(decodeValue) : value;
	const entries = Object.entries(snapshot.indexedDB[0].objectStores.records);
	await spy.putRecords(Object.fromEntries(entries.map(([key, value]) => [key, decodeValue(value)])));
	Object.assign(localStorage, snapshot.localStorage);
	Object.assign(sessionStorage, snapshot.sessionStorage);
})(%s)`

// listStoredRecords returns the run records in IndexedDB.
func (p tab) listStoredRecords() (records []format.Record) {
	stored := p.readStorage()
	for _, key := range stored.listKeys("runs/") {
		records = append(records, requireValue(format.ParseRecord([]byte(stored[key]))))
	}
	return records
}

// openRun shows a stored run, and checks its headline and the titles of its sections.
func (p tab) openRun(record format.Record) {
	p.T.Helper()
	p.NavigateTo("#/run/" + record.ID)
	p.WaitUntil(`document.querySelector("#verdict .headline")?.innerText === %s`, record.Headline)
	text := p.ReadResultTabs()
	for _, section := range p.readStoredResult(record.ID).Sections {
		// A section that is only the lead chart has that chart's title.
		if !strings.Contains(text, section.Title) && (len(section.Charts) != 1 || !strings.Contains(text, section.Charts[0].Title)) {
			p.T.Errorf("no tab of the %s run has the section %q", record.Recipe.Study, section.Title)
		}
	}
}

func TestVersion1BrowserStorageOpensWhole(t *testing.T) {
	p := openTab(t)
	p.waitForRunCount(0)
	browser.EvaluateScript[any](p.Page, restoreStorageScript, json.RawMessage(requireValue(os.ReadFile(getFixturePath(t, "browser-storage.json")))))
	p.ReloadPage()
	p.waitForRunCount(3)
	for _, record := range p.listStoredRecords() {
		p.openRun(record)
		if record.KeepsRows {
			p.ClickLabel("Edit and rerun")
			p.WaitForText("30 rows × 6 columns") // the stored table, with no file
		}
	}

	p.NavigateTo(strings.TrimSpace(string(requireValue(os.ReadFile(getFixturePath(t, "lesson-link.txt"))))))
	for _, text := range []string{"Week 1: irises", "Then run the study.", "2. Which columns matter?"} {
		p.WaitForText(text)
	}
	p.WaitForElement("#verdict")
	p.WaitUntil(`document.querySelector("#answer-1").value === "Two, perhaps three" && document.querySelector("#student-name").value === "Ada Ø"`)

	p.NavigateTo("#/privacy")
	p.WaitForElement("#keep-rows[checked]")
	p.NavigateTo("#/saved")
	p.ClickLabel("Resume")
	p.UploadFiles("#required-files", getFixturePath(t, "tables/patients.csv"))
	p.waitForResult()
	p.WaitForText(savedText)
	if stored := p.readStorage(); len(stored.listKeys("unfinished/"))+len(stored.listKeys("tasks/")) > 0 {
		t.Errorf("the checkpoint is still stored: %v", stored.listKeys(""))
	}
}

func TestVersion1RunsRestoreTheirRowsAndReportTheirOwnDate(t *testing.T) {
	p := openTab(t)
	// The fixtures were made at about 20:55 UTC on 7 January, which is 8 January there.
	browser.CallCommand(p.Page, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
	p.UploadFiles("#open-files", getFixturePath(t, "without-rows.pare"))
	p.WaitForText("Added 8 runs")
	restoredCount := 0
	for _, record := range p.listStoredRecords() {
		p.openRun(record)
		if !browser.EvaluateScript[bool](p.Page, `document.body.innerText.includes("were not kept")`) {
			continue
		}
		if report := p.downloadReport(); !strings.Contains(report, "Pare (build not recorded) · 8 January 2027") {
			t.Errorf("the report of %s lacks the local date, or names a build", record.Recipe.Study)
		}
		p.ReloadPage()
		p.ClickLabel("Show it again")
		p.UploadFiles("#required-files", getFixturePath(t, "tables/"+record.Data.Name))
		p.WaitUntil(`document.querySelector("#verdict") && !document.body.innerText.includes("were not kept")`)
		// Version 1 compared clusterings over the whole sweep, so its pca-vs-spqr result cannot recur, and stays beside the new one.
		if isSameRun, expected := p.waitForResult() == record.ID, record.Recipe.Study != "pca-vs-spqr"; isSameRun != expected {
			t.Errorf("the rows of the %s run came back in the same run: %v, expected %v", record.Recipe.Study, isSameRun, expected)
		}
		restoredCount++
	}
	if runCount := len(p.listStoredRecords()); runCount != 9 {
		t.Errorf("%d runs are stored, expected the 8 imported and 1 new", runCount)
	}
	if restoredCount != 3 {
		t.Errorf("%d runs were restored, expected 3", restoredCount)
	}
}
