package persistence

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pare/site/browser"
)

// assertNotStored fails the test if any stored key or value contains text.
func (p tab) assertNotStored(text string) {
	p.T.Helper()
	if keys := p.readStorage().findKeysContaining(text); len(keys) > 0 {
		p.T.Errorf("%q is stored in %v", text, keys)
	}
}

func (p tab) downloadProject() string {
	p.T.Helper()
	p.NavigateTo("#/saved")
	_, project := p.CaptureDownload(func() { p.ClickLabel("Download all") })
	return project
}

func (p tab) downloadReport() string {
	p.T.Helper()
	_, report := p.CaptureDownload(func() { p.ClickElement("#report") })
	return report
}

func TestASmallClusterIsStoredOnlyWithTheRows(t *testing.T) {
	const secret, formattedSecret = "987654", "987,654"
	p := openTab(t)
	data := p.WriteTempFile("outlier.csv", generateCSV(1)+strings.Repeat(rowMarker+"900,"+secret+",1,1,1,1,low\n", 2))
	p.UploadFiles("#open-files", data, p.WriteTempFile("recipe.json",
		`{"version": 1, "study": "compare-clusters", "seed": 1, "pipelines": ["none"], "models": ["kmeans:clusters=2"], "roles": {"id": "identifier"}}`))
	p.ClickElement(`#run:not([aria-disabled="true"])`)
	p.waitForResult()
	p.WaitForText(savedText)
	p.assertNotStored(secret)
	if strings.Contains(p.downloadReport(), formattedSecret) {
		t.Error("the default report has the outlier's value")
	}

	// Keeping the rows of a reopened run recomputes its row data, and stores it.
	p.ReloadPage()
	p.WaitForText("were not kept")
	p.OpenResultTab("export")
	p.ClickElement("#keep-with-run")
	p.UploadFiles("#required-files", data)
	p.WaitForElement("#keep-with-run[checked]")
	p.ReloadPage()
	p.OpenResultTab("export")
	p.ClickElement("#with-rows")
	p.WaitForNoText("were not kept")
	if report := p.downloadReport(); !strings.Contains(report, formattedSecret) || strings.Contains(report, "left out") {
		t.Error("the report with rows lacks the outlier's value or a per-row chart")
	}
}

func TestAProjectFileFollowsWhatAnotherTabDropped(t *testing.T) {
	source := openTab(t)
	source.selectPreference("#keep-rows")
	source.runAndSave(clusteringRecipe)
	project := source.downloadProject()
	if !strings.Contains(project, rowMarker) {
		t.Fatal("the project lacks the rows that were kept")
	}

	p := openTab(t)
	p.UploadFiles("#open-files", p.WriteTempFile("rows.pare", project))
	p.WaitForText("now stored in this browser too")
	other := p.openSecondTab("#/saved")
	other.ClickLabel("Drop rows")
	other.ClickLabel("Drop rows for good")
	other.WaitForNoText("Rows kept")
	if strings.Contains(p.downloadProject(), rowMarker) {
		t.Error("the project has row names after another tab dropped the rows")
	}
	p.assertNotStored(rowMarker)
}

// encodeSpectrum returns a FITS file in the layout of SDSS DR7, with random flux from 3700 to 9300 Å.
func encodeSpectrum(seed uint64) string {
	const pixelCount = 41
	var header string
	for card := range strings.FieldsSeq("SIMPLE=T BITPIX=-32 NAXIS=2 NAXIS1=41 NAXIS2=4 COEFF0=3.568 COEFF1=0.01 SPEC_CLN=1") {
		keyword, value, _ := strings.Cut(card, "=")
		header += fmt.Sprintf("%-8s= %-70s", keyword, value)
	}
	rng, pixels := rand.New(rand.NewPCG(seed, 0)), make([]float32, 4*pixelCount)
	for i := range pixelCount {
		pixels[i], pixels[2*pixelCount+i] = rng.Float32(), 1 // flux and its error
	}
	return string(requireValue(binary.Append(fmt.Appendf(nil, "%-2880s", header+"END"), binary.BigEndian, pixels)))
}

func TestTheNamesOfSpectraAreRowData(t *testing.T) {
	p := openTab(t, overrideCoreCount(1))
	var paths []string
	for i := range 12 {
		paths = append(paths, p.WriteTempFile(fmt.Sprintf("%s%d.fits", rowMarker, i), encodeSpectrum(uint64(i))))
	}
	p.runScript("spy.maxTaskCount = 2")
	p.UploadFiles("#open-files", append(paths, p.WriteTempFile("recipe.json",
		`{"version": 1, "study": "compare-clusters", "seed": 1, "pipelines": ["none"], "models": ["kmeans:clusters=2"]}`))...)
	p.ClickElement(`#run:not([aria-disabled="true"])`)
	p.WaitUntil(`Object.keys(await spy.readStorage()).some((key) => key.startsWith("unfinished/"))`)
	p.assertNotStored(rowMarker)
	p.runScript("spy.resumeTasks()")
	id := p.waitForResult()
	p.WaitForText(savedText)
	p.assertNotStored(rowMarker)
	if strings.Contains(p.downloadReport()+p.downloadProject(), rowMarker) {
		t.Error("the report or the project has the name of a spectrum")
	}

	p.NavigateTo("#/run/" + id)
	p.ReloadPage()
	p.ClickLabel("Show it again")
	p.WaitForText("Open the same 12 files again")
	p.UploadFiles("#required-files", paths...)
	p.WaitForNoText("were not kept")
	if actual := p.waitForResult(); actual != id {
		t.Errorf("restoring the rows of %s made the new run %s", id, actual)
	}
}

func TestLessonAnswersDoNotReturnAfterEraseOrStoreNothing(t *testing.T) {
	const answer = "my-answer-zq"
	p := openTab(t)
	typeAnswer := func() {
		p.NavigateTo("#/lessons")
		p.ClickLabel("How leakage fools you")
		p.SetFieldValue("#answer-1", answer)
		p.WaitUntil("JSON.stringify({...sessionStorage}).includes(%s)", answer)
	}
	assertAnswerIsGone := func() {
		t.Helper()
		p.WaitUntil(`document.querySelector("#answer-1")?.value === ""`)
		p.assertNotStored(answer)
	}
	other := p.openSecondTab("#/privacy")

	typeAnswer()
	p.AllowConsoleError("favicon")
	p.LoadURL(p.Server.URL + "offline.js")
	other.ClickLabel("Erase everything")
	other.ClickLabel("Erase for good")
	other.WaitForText("Erased.")
	p.runScript("setTimeout(() => history.back())")
	assertAnswerIsGone()

	// A browser may keep the page, with its memory, in the back-forward cache.
	typeAnswer()
	p.runScript(`dispatchEvent(new PageTransitionEvent("pagehide", {persisted: true}))`)
	other.selectPreference("#store-nothing")
	p.WaitUntil(`localStorage.getItem("pare:store-nothing")`)
	p.runScript(`setTimeout(() => dispatchEvent(new PageTransitionEvent("pageshow", {persisted: true})))`)
	assertAnswerIsGone()

	p.selectPreference("#keep-results")
	typeAnswer()
	lessonFragment := browser.EvaluateScript[string](p.Page, "location.hash")
	p.selectPreference("#store-nothing")
	p.assertNotStored(answer)
	p.ReloadPage()
	p.NavigateTo(lessonFragment)
	assertAnswerIsGone()
}
