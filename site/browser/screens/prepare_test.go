package screens

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"pare/site/browser"
)

// writeMetabolomicsWorkbook writes 60 samples of four classes and a sheet that annotates their five
// peaks, and returns the path. M1 separates GC from HE, M4 has a high QC_RSD, and M5 is half missing.
func writeMetabolomicsWorkbook(t *testing.T) string {
	t.Helper()
	rng := rand.New(rand.NewPCG(5, 0))
	sheets := map[string][][]any{
		"Sheet1": {{"SampleID", "Class", "age", "M1", "M2", "M3", "M4", "M5"}},
		"Peak":   {{"Idx", "Name", "Label", "QC_RSD"}, {1, "M1", "Citrate", 4.5}, {2, "M2", "Urea", 12}, {3, "M3", "Alanine", 8}, {4, "M4", "Glycine", 45}, {5, "M5", "Taurine", 9}},
	}
	for i := range 60 {
		row := []any{fmt.Sprintf("S%03d", i+1), []string{"GC", "HE", "BN", "GC", "HE", "QC"}[i%6], 10 + i*37%60, rng.Float64() + float64(i%3), 1 + rng.Float64(), 1 + rng.Float64(), rng.Float64(), rng.Float64()}
		sheets["Sheet1"] = append(sheets["Sheet1"], row[:len(row)-i%2])
	}
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "urine.xlsx")
	_, err := book.NewSheet("Peak")
	for sheet, rows := range sheets {
		for i := 0; i < len(rows) && err == nil; i++ {
			err = book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &rows[i])
		}
	}
	if err == nil {
		err = book.SaveAs(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAPreparedWorkbookGivesTheSameTableOnTheCommandLine(t *testing.T) {
	p, path := browser.OpenPage(t, "#/data"), writeMetabolomicsWorkbook(t)
	p.UploadFiles("#open-files", path)
	p.ClickElement("#prepare > summary")
	p.ClickLabel("BN (10)")
	p.ClickLabel("QC (10)")
	waitForElementText(p, "#prepare > summary", "Class in GC,HE")
	p.WaitForText("Automatic: HE")
	p.SetFieldValue("#prepare-positive", "GC")
	for filter, expected := range map[string]string{"weight > 3": "no column “weight”", "age > 200": "leaves no rows"} {
		p.SetFieldValue("#prepare-where", filter)
		waitForElementText(p, "#prepare-where-error", expected)
	}
	p.SetFieldValue("#prepare-where", "age >= 18")
	waitForElementText(p, "#prepare > summary", "age >= 18")
	p.SetFieldValue("#prepare-where", "SampleID != S002")
	waitForElementText(p, "#prepare > summary", "1 row excluded")
	p.WaitUntil(`document.querySelector("#prepare-where").value === ""`)
	p.SetFieldValue("#prepare-annotations", "Peak")
	p.SetFieldValue("#prepare-column-where", "QC_RSD < 20")
	p.SetFieldValue("#prepare-missing", "20")
	for id, value := range map[string]string{"name": "ratio", "first": "M2", "second": "M3"} {
		p.SetFieldValue("#prepare-derive-"+id, value)
	}
	p.ClickElement("#prepare-derive-add")
	p.SetFieldValue("#prepare-force", "age")
	waitForElementText(p, "#prepare > summary", "named by Label · 1 derived column · forced: age")
	p.WaitForText("5 columns used")
	p.ReloadPage() // the tab restores the preparation with the file
	p.UploadFiles("#open-files", path)
	waitForElementText(p, "#prepare > summary", "named by Label · 1 derived column · forced: age")
	p.ClickElement("#prepare > summary")
	p.SetFieldValue("#prepare-where", "sex = F")
	waitForElementText(p, "#prepare-where-error", "no column “sex”")
	p.AssertAccessible()
	for _, width := range []int64{390, 1366} {
		for _, scheme := range []string{"dark", "light"} {
			if directory := os.Getenv("SCREENSHOTS"); directory != "" {
				p.SetViewport(width, 768)
				p.SetColorScheme(scheme)
				p.SaveScreenshot(filepath.Join(directory, fmt.Sprint("prepare-", width, "-", scheme, ".png")))
			}
		}
	}

	p.NavigateTo("#/explore")
	p.WaitForElement(`#explore-look[aria-busy="false"]`)
	_, exploration := p.CaptureDownload(func() { p.ClickElement("#explore-report") })
	assertContains(t, "Explore's report", exploration, "Citrate", "“Class in GC,HE”", "We excluded 1 of the 60 rows", "<svg")
	if strings.Contains(exploration, "S001") {
		t.Error("Explore's report names a row")
	}

	shrinkGrid(p)
	p.SetFieldValue("#pipelines-text", "info-gain:keep=2")
	waitForPlans(p)
	p.ClickElement("#run")
	p.OpenResultTab("export")
	assertContains(t, "the chosen columns", p.GetText("#chosen-columns"), "age", "Citrate")
	methods := browser.EvaluateScript[string](p, `document.querySelector("#methods").textContent`)
	assertContains(t, "the methods paragraph", methods, "“ratio = M2 / M3”", "“QC_RSD < 20”", "at most 20 % missing", "forced “age”")
	_, report := p.CaptureDownload(func() { p.ClickElement("#report") })
	assertContains(t, "the report", report, "Citrate", "“ratio = M2 / M3”", "forced “age”", "<svg")
	_, recipe := p.CaptureDownload(func() { p.ClickLabel("Download the recipe") })
	_, reducedRows := p.CaptureDownload(func() { p.ClickElement(`[data-export="reduced"]`) })
	if assertContains(t, "the recipe", recipe, `"positive": "GC"`); strings.Contains(recipe, "S002") {
		t.Errorf("the recipe names a row:\n%s", recipe)
	}

	outputDirectory := t.TempDir()
	if output, err := exec.Command(browser.GetArtifactPath(t, "bin/pare"), "run", p.WriteTempFile("recipe.json", recipe), path, "--out", outputDirectory).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for name, expected := range map[string]string{"methods.txt": methods + "\n", "reduced.csv": reducedRows} {
		if actual, err := os.ReadFile(filepath.Join(outputDirectory, name)); err != nil || string(actual) != expected {
			t.Errorf("the command line's %s is (%v)\n%s\nexpected\n%s", name, err, actual, expected)
		}
	}
	checkDerivedOutcome(p)
}

// checkDerivedOutcome makes M2, cut into classes, the outcome of the prepared workbook, and then removes that column.
func checkDerivedOutcome(p *browser.Page) {
	p.NavigateTo("#/data")
	p.ClickElement("#prepare > summary")
	p.SetFieldValue("#prepare-derive", "Cut into classes")
	for id, value := range map[string]string{"name": "high", "first": "M2", "second": "1.5"} {
		p.SetFieldValue("#prepare-derive-"+id, value)
	}
	p.ClickElement("#prepare-derive-add")
	p.WaitForElement(`#outcome option[value="high"]`)
	p.SetFieldValue("#outcome", "high")
	waitForElementText(p, "#column-5", "The outcome is derived from it")
	waitForElementText(p, "#column-9", "from a source of the outcome")

	p.NavigateTo("#/explore")
	p.WaitUntil(`document.querySelector("#explore-colour")?.value === "high" && document.querySelector('#explore-look[aria-busy="false"]')`)
	p.SetFieldValue("#explore-find", "S004")
	p.ClickElement("#explore-exclude")
	p.WaitForText("2 rows excluded, here")
	p.ClickElement("#explore-undo")
	p.WaitForText("1 row excluded, here")
	p.WaitUntil(`document.activeElement.id === "explore-undo"`)

	p.NavigateTo("#/data")
	p.ClickElement("#prepare > summary")
	p.ClickElement(`[aria-label="Remove high = cut(M2, 1.5)"]`)
	p.WaitForText("5 columns used · 1 row excluded · 33 rows after filters · outcome: Class")
}
