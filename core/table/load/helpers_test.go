package load_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"pare/core/table"
	"pare/core/table/load"
	"pare/core/table/xlsx"
)

// parseSettings parses "name=value;name=value".
func parseSettings(t testing.TB, text string) (imp table.Import) {
	t.Helper()
	for pair := range strings.SplitSeq(text, ";") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			if err := load.ApplySetting(&imp, name, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	return imp
}

func tryReadTable(t testing.TB, settingsText string, files ...load.File) (*table.Table, *load.Report, error) {
	t.Helper()
	return load.ReadTable(t.Context(), files, parseSettings(t, settingsText), load.Options{Workbook: xlsx.ExtractSheet, Limits: load.PageLimits})
}

func readTable(t testing.TB, settingsText string, files ...load.File) (*table.Table, *load.Report) {
	t.Helper()
	actual, report, err := tryReadTable(t, settingsText, files...)
	if err != nil {
		t.Fatal(err)
	}
	return actual, report
}

func makeTextFile(content string) load.File { return load.NewMemoryFile("test.csv", []byte(content)) }

func compressGzip(content []byte) []byte {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	_, _ = z.Write(content)
	_ = z.Close()
	return b.Bytes()
}

// buildLines returns header followed by line(0) to line(n-1).
func buildLines(header string, n int, line func(i int) string) string {
	all := []string{header}
	for i := range n {
		all = append(all, line(i))
	}
	return strings.Join(all, "\n")
}

var kindSymbols = map[table.Kind]string{table.Numeric: "#", table.Categorical: ":", table.Text: "$", table.Time: "@"}

// formatTable formats t as "x# 1|2 / y: a|b", with a symbol for each column's kind.
func formatTable(t *table.Table) string {
	columns := make([]string, len(t.Columns))
	for j := range t.Columns {
		c, cells := &t.Columns[j], make([]string, t.RowCount)
		for i := range cells {
			cells[i] = c.FormatCell(i)
		}
		columns[j] = fmt.Sprintf("%s%s %s", c.Name, kindSymbols[c.Kind], strings.Join(cells, "|"))
	}
	return strings.Join(columns, " / ")
}

func assertNotice(t testing.TB, actual *table.Table, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(actual.Notices, "\n"), part) {
		t.Errorf("no notice has %q: %q", part, actual.Notices)
	}
}

func findDecision(report *load.Report, name string) load.Decision {
	for _, d := range report.Decisions {
		if d.Name == name {
			return d
		}
	}
	return load.Decision{}
}
