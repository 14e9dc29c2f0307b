// Package jobs tests complete research workflows in the page, from import to export. Where ../shared
// is absent, it generates tables of the same shapes.
package jobs

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pare/site/browser"
)

func TestMain(m *testing.M) { browser.RunTests(m) }

// findOrGenerateData returns the path of the named shared data file or, if that is absent, of a generated table.
func findOrGenerateData(p *browser.Page, name string, generate func(*rand.Rand) [][]string) string {
	path := filepath.Join(browser.FindRepositoryRoot(p.T), "..", "shared", "data", name)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	p.T.Logf("../shared/data/%s is absent: using a generated table of its shape", name)
	return p.WriteTempFile(strings.TrimSuffix(filepath.Base(name), ".gz"), writeCSV(generate(rand.New(rand.NewPCG(1, 2)))))
}

func writeCSV(rows [][]string) string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows)
	return text.String()
}

func readCSV(t *testing.T, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	return rows
}

// generateCells returns columnCount normal variates as text. The first eight have the mean shift × class.
func generateCells(rng *rand.Rand, columnCount, class int, shift float64) []string {
	cells := make([]string, columnCount)
	for j := range cells {
		if j == 8 {
			shift = 0
		}
		cells[j] = fmt.Sprintf("%.3f", rng.NormFloat64()+shift*float64(class))
	}
	return cells
}

func generateNames(prefix string, n int) []string {
	names := make([]string, n)
	for j := range names {
		names[j] = fmt.Sprint(prefix, j+1)
	}
	return names
}

// saveScreenshot saves a screenshot if $SCREENSHOTS is set to a directory.
func saveScreenshot(p *browser.Page, name string) {
	if directory := os.Getenv("SCREENSHOTS"); directory != "" {
		p.SaveScreenshot(filepath.Join(directory, name+".png"))
	}
}

func assertContains(t *testing.T, description, text string, expectedSubstrings ...string) {
	t.Helper()
	for _, expected := range expectedSubstrings {
		if !strings.Contains(text, expected) {
			t.Errorf("%s lacks %q:\n%.1500s", description, expected, text)
		}
	}
}

// postAdmissionColumns lists the columns that the infarction study measured after admission.
var postAdmissionColumns = strings.Fields("R_AB_1_n R_AB_2_n R_AB_3_n NA_R_1_n NA_R_2_n NA_R_3_n NOT_NA_1_n NOT_NA_2_n NOT_NA_3_n")

func generateInfarctionTable(rng *rand.Rand) [][]string {
	rows := [][]string{slices.Concat([]string{"ID"}, generateNames("sign", 102), postAdmissionColumns, []string{"FIBR_PREDS"}, generateNames("complication", 10), []string{"LET_IS"})}
	for i := range 1700 {
		class := 1 - min(1, rng.IntN(10))
		cells := generateCells(rng, 111, class, 0.5)
		for range 9 {
			cells[rng.IntN(len(cells))] = ""
		}
		cells = append(cells, fmt.Sprint(class))
		for range 11 {
			cells = append(cells, fmt.Sprint(1-min(1, rng.IntN(8))))
		}
		rows = append(rows, append([]string{fmt.Sprint(i + 1)}, cells...))
	}
	return rows
}

func TestAClinicalStudy(t *testing.T) {
	p := browser.OpenPage(t, "")
	saveScreenshot(p, "home")
	path := findOrGenerateData(p, "spqr-study/myocardial_infarction.csv", generateInfarctionTable)
	p.UploadFiles("#open-files", path)
	p.WaitForText("1,700 rows")
	saveScreenshot(p, "clinical-opened")
	p.SetFieldValue("#outcome", "FIBR_PREDS")
	p.WaitForText("111 columns used · outcome: FIBR_PREDS")
	p.SetFieldValue("#column-search", strings.Join(postAdmissionColumns, ", "))
	p.WaitUntil(`document.querySelectorAll("#columns tbody tr").length === 9`)
	p.ClickElement("#columns thead input")
	p.ClickLabel("Ignore")
	p.WaitForText("102 columns used")
	saveScreenshot(p, "clinical-columns")

	p.NavigateTo("#/study/compare")
	p.SetFieldValue("#setting-most", "15")
	p.WaitUntil(`!document.querySelector("main [aria-busy]:not(.plot)")`)
	saveScreenshot(p, "clinical-setup")
	p.ClickElement("#run")
	assertContains(t, "the verdict", p.GetText("#verdict"), "of your 102 columns", "FIBR_PREDS", "always guessing")
	saveScreenshot(p, "clinical-result")
	_, report := p.CaptureDownload(func() { p.ClickElement("#report") })
	assertContains(t, "the report", report, "Nadeau and Bengio", "Shortlist of columns", "<svg", "SHA-256")

	// The second file has other patients' values for the kept columns alone, in another order.
	p.OpenResultTab("export")
	_, text := p.CaptureDownload(func() { p.ClickLabel("Reduced data") })
	secondTable := readCSV(t, text)[:101]
	if selectedColumns := secondTable[0][1 : len(secondTable[0])-1]; len(selectedColumns) > 15 || slices.ContainsFunc(selectedColumns, func(name string) bool { return slices.Contains(postAdmissionColumns, name) }) {
		t.Errorf("the pipeline keeps %v", selectedColumns)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	source, names := readCSV(t, string(content)), slices.Clone(secondTable[0][:len(secondTable[0])-1])
	slices.Reverse(names)
	for i := range secondTable {
		secondTable[i] = nil
		for _, name := range names {
			secondTable[i] = append(secondTable[i], source[i][slices.Index(source[0], name)])
		}
	}
	p.ClickElement("#apply")
	p.UploadFiles("#apply-data", p.WriteTempFile("second.csv", writeCSV(secondTable)))
	p.WaitForText("applied to the 100 rows of second.csv")
	p.WaitForText("where that class's probability is above")
	saveScreenshot(p, "clinical-applied")
	_, text = p.CaptureDownload(func() { p.ClickLabel("Download Predictions as CSV") })
	if predictions := readCSV(t, text); len(predictions) != 101 || predictions[0][0] != "ID" || predictions[0][1] != "predicted" {
		t.Errorf("%d lines, starting %v", len(predictions), predictions[0])
	}
}

// compareAndShortlist runs the default comparison, which must recommend a pipeline, and exports its
// shortlist.
func compareAndShortlist(t *testing.T, p *browser.Page, name string, rowCount int) {
	t.Helper()
	p.ClickElement("#run-compare")
	assertContains(t, "the verdict", p.GetText("#verdict"), "On new rows, expect")
	saveScreenshot(p, name+"-result")
	p.OpenResultTab("export")
	_, text := p.CaptureDownload(func() { p.ClickLabel("shortlisted columns") })
	if exported := readCSV(t, text); len(exported) != rowCount+1 || len(exported[0]) < 22 {
		t.Errorf("the export has %d lines of %d cells", len(exported), len(exported[0]))
	}
}

func TestWideData(t *testing.T) {
	p := browser.OpenPage(t, "")
	p.UploadFiles("#open-files", findOrGenerateData(p, "feature-clustering-study/colon.csv", func(rng *rand.Rand) (rows [][]string) {
		for i := range 62 {
			rows = append(rows, append(generateCells(rng, 2000, i/40, 1.6), fmt.Sprint(i/40)))
		}
		return rows
	}))
	p.WaitForText("2,000 columns used")
	saveScreenshot(p, "colon-opened")
	compareAndShortlist(t, p, "colon", 62)
	p.OpenResultTab("diagnostics")
	p.ClickLabel("Run a permutation test")
	p.WaitUntil(`/of 99 runs with shuffled outcomes, .*?\(p = 0\.0/.test(document.querySelector("main").textContent)`)
	saveScreenshot(p, "colon-permuted")
}

func TestWideDataWithRepeatedSubjects(t *testing.T) {
	p := browser.OpenPage(t, "")
	p.UploadFiles("#open-files", findOrGenerateData(p, "feature-clustering-study/pd_speech_features.csv.gz", func(rng *rand.Rand) [][]string {
		rows := [][]string{slices.Concat([]string{"id"}, generateNames("feature", 753), []string{"class"})}
		for i := range 756 {
			class := min(1, i/3%4)
			rows = append(rows, slices.Concat([]string{fmt.Sprint(i / 3)}, generateCells(rng, 753, class, 0.7), []string{fmt.Sprint(class)}))
		}
		return rows
	}))
	p.WaitForText("753 columns used")
	saveScreenshot(p, "speech-opened")
	compareAndShortlist(t, p, "speech", 756)
	assertContains(t, "the methods", p.GetText("#methods"), "keeping the rows of each group (“id”) in one fold")
}
