package measures

import (
	"compress/gzip"
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pare/site/browser"
)

// readSuiteTable returns the table at path as CSV text, without its first column, which numbers the suite's test parts.
func readSuiteTable(b *testing.B, path string) string {
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	decompressed, err := gzip.NewReader(file)
	if err != nil {
		b.Fatal(err)
	}
	rows, err := csv.NewReader(decompressed).ReadAll()
	for i := range rows {
		rows[i] = rows[i][1:]
	}
	var text strings.Builder
	if err != nil || csv.NewWriter(&text).WriteAll(rows) != nil {
		b.Fatalf("cannot convert %s: %v", path, err)
	}
	return text.String()
}

// measurePredict times Predict of outcome on the CSV file at path, to the provisional answer and to the verdict.
func measurePredict(b *testing.B, p *browser.Page, path, outcome string) {
	p.UploadFiles("#open-files", path)
	p.WaitForElement("#columns")
	p.SetFieldValue("#outcome", outcome)
	p.WaitForText("outcome: " + outcome)
	p.WaitForElement("#run-compare:enabled")
	b.ReportMetric(measureSeconds(p, func() { p.ClickElement("#run-compare") }, "#provisional .headline, #verdict .headline"), "s-provisional")
	reportMetrics(b, p, waitForMatch(p, "#verdict .headline"))
	b.Log(p.GetText("#verdict .headline"))
}

// BenchmarkSuite times Predict on a generated table of 100,000 × 100, and on all rows of each table in ../shared/suite.
func BenchmarkSuite(b *testing.B) {
	b.Run("100000x100", func(b *testing.B) {
		p := openPage(b, "")
		measurePredict(b, p, tableShape{100_000, 100, false}.writeCSV(p), "class")
	})
	for _, path := range findSharedFiles(b, "../suite/*/*.csv.gz") {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".csv.gz"), func(b *testing.B) {
			p := openPage(b, "")
			measurePredict(b, p, p.WriteTempFile("table.csv", readSuiteTable(b, path)), "outcome")
		})
	}
}
