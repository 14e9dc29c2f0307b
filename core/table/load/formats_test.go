package load_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"pare/core/table"
	"pare/core/table/load"
	"pare/core/table/xlsx"
)

// drawColumn returns a column of rowCount cells. One cell after the first few may be missing.
func drawColumn(t *rapid.T, name string, kind table.Kind, rowCount int) table.Column {
	column := table.Column{Name: name, Kind: kind, Values: make([]float64, rowCount)}
	var values *rapid.Generator[float64]
	scaleInteger := func(maximum int, divisor float64) *rapid.Generator[float64] {
		return rapid.Map(rapid.IntRange(-maximum, maximum), func(n int) float64 { return float64(n) / divisor })
	}
	switch kind {
	case table.Numeric:
		// Three decimals look like digit grouping under the other separator. The ranges exclude missing-value codes.
		values = rapid.SampledFrom([]*rapid.Generator[float64]{scaleInteger(8, 1), scaleInteger(8999, 1000), rapid.Float64Range(-8, 8)}).Draw(t, "distribution")
	case table.Time:
		values = scaleInteger(2e9, 1)
	default:
		column.Levels = []string{"50% off", "a, b", "it's", `say "no"`, "{x}", "é"}
		values = rapid.Map(rapid.IntRange(0, len(column.Levels)-1), func(n int) float64 { return float64(n) })
	}
	for i := range column.Values {
		column.Values[i] = values.Draw(t, "value")
	}
	if i := rapid.IntRange(3, 2*rowCount).Draw(t, "missing row"); i < rowCount-1 && name != "class" {
		column.Values[i] = math.NaN()
	}
	return column
}

// encodeRows returns one line for each row, with the cells that formatCell returns.
func encodeRows(source *table.Table, separator string, formatCell func(column *table.Column, text string) string) string {
	lines := make([]string, source.RowCount)
	for i := range lines {
		cells := make([]string, len(source.Columns))
		for j := range cells {
			cells[j] = formatCell(&source.Columns[j], source.Columns[j].FormatCell(i))
		}
		lines[i] = strings.Join(cells, separator)
	}
	return strings.Join(lines, "\n")
}

func encodeCSV(source *table.Table) []byte {
	return []byte(strings.Join(source.ColumnNames(), ",") + "\n" + encodeRows(source, ",", func(column *table.Column, text string) string {
		if column.Kind != table.Categorical {
			return text
		}
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}))
}

func encodeARFF(source *table.Table, separator string) []byte {
	header := "@relation generated\n"
	for _, column := range source.Columns {
		declaration := map[table.Kind]string{table.Numeric: "numeric", table.Time: `date "yyyy-MM-dd HH:mm:ss"`}[column.Kind]
		if column.Kind == table.Categorical {
			declaration = fmt.Sprintf("%q", column.Levels)
			declaration = "{" + declaration[1:len(declaration)-1] + "}"
		}
		header += "@attribute " + column.Name + " " + declaration + "\n"
	}
	return []byte(header + "@data\n" + encodeRows(source, separator, func(column *table.Column, text string) string {
		switch {
		case text == "":
			return "?"
		case column.Kind == table.Numeric:
			return text
		}
		return strconv.Quote(text)
	}))
}

// encodeWorkbook stores the first column, which is numeric, as text with a decimal comma if usesCommaText is set.
func encodeWorkbook(source *table.Table, usesCommaText bool) ([]byte, error) {
	const sheet = "Sheet1"
	book := excelize.NewFile()
	if err := book.SetSheetRow(sheet, "A1", new(source.ColumnNames())); err != nil {
		return nil, err
	}
	for j, column := range source.Columns {
		for i, value := range column.Values {
			reference, err := excelize.CoordinatesToCellName(j+1, i+2)
			switch {
			case err != nil || math.IsNaN(value):
			case column.Kind == table.Categorical:
				err = book.SetCellStr(sheet, reference, column.FormatCell(i))
			case column.Kind == table.Time:
				err = book.SetCellValue(sheet, reference, time.Unix(int64(value), 0).UTC())
			case j == 0 && usesCommaText:
				err = book.SetCellStr(sheet, reference, strings.Replace(strconv.FormatFloat(value, 'e', -1, 64), ".", ",", 1))
			default:
				err = book.SetCellDefault(sheet, reference, column.FormatCell(i)) // SetCellValue would round to 15 digits
			}
			if err != nil {
				return nil, err
			}
		}
	}
	content, err := book.WriteToBuffer()
	return content.Bytes(), err
}

func TestOneTableReadsTheSameAsCSVWorkbookAndARFF(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		source := &table.Table{RowCount: rapid.IntRange(6, 30).Draw(t, "row count")}
		kinds := rapid.SliceOfN(rapid.SampledFrom([]table.Kind{table.Numeric, table.Categorical, table.Time}), 0, 4).Draw(t, "kinds")
		for j, kind := range slices.Concat([]table.Kind{table.Numeric}, kinds) {
			source.Columns = append(source.Columns, drawColumn(t, fmt.Sprint("x", j), kind, source.RowCount))
		}
		outcome := drawColumn(t, "class", table.Categorical, source.RowCount)
		copy(outcome.Values, []float64{0, 1, 0, 1}) // an outcome needs two classes
		source.Columns = append(source.Columns, outcome)
		workbook, err := encodeWorkbook(source, rapid.Bool().Draw(t, "comma text"))
		if err != nil {
			t.Fatal(err)
		}
		files := []load.File{
			load.NewMemoryFile("table.csv", encodeCSV(source)),
			load.NewMemoryFile("table.xlsx", workbook),
			load.NewMemoryFile("table.arff", encodeARFF(source, rapid.SampledFrom([]string{",", "\t", " , "}).Draw(t, "separator"))),
		}
		var csvTable *table.Table
		for _, file := range files {
			actual, _, err := load.ReadTable(t.Context(), []load.File{file}, table.Import{}, load.Options{Workbook: xlsx.ExtractSheet})
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(actual.ColumnNames(), source.ColumnNames()) || actual.RowCount != source.RowCount {
				t.Fatalf("%s: actual %d rows of %q, expected %d of %q; notices %q; table:\n%s",
					file.Name, actual.RowCount, actual.ColumnNames(), source.RowCount, source.ColumnNames(), actual.Notices, encodeCSV(source))
			}
			if csvTable == nil {
				csvTable = actual
			}
			for j, expected := range source.Columns {
				column := &actual.Columns[j]
				if column.Kind != expected.Kind || column.Role != csvTable.Columns[j].Role {
					t.Fatalf("%s, %s: actual %s %s, expected %s %s", file.Name, column.Name, column.Kind, column.Role, expected.Kind, csvTable.Columns[j].Role)
				}
				for i := range source.RowCount {
					if column.FormatCell(i) != expected.FormatCell(i) {
						t.Fatalf("%s, %s, row %d: actual %q, expected %q", file.Name, column.Name, i, column.FormatCell(i), expected.FormatCell(i))
					}
				}
			}
		}
	})
}
