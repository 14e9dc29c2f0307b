package load_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/internal/testkit"
	"pare/core/table"
	"pare/core/table/cell"
	"pare/core/table/load"
)

func getSharedFile(t *testing.T, name string) load.File {
	return load.NewDiskFile(testkit.RequireSharedPath(t, "data/"+name))
}

func listSharedFiles(t *testing.T, directory, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(testkit.RequireSharedPath(t, "data/"+directory), pattern))
	if len(paths) == 0 {
		t.Fatalf("no %s in %s", pattern, directory)
	}
	return paths
}

func decodeJSONFile(t *testing.T, path string, into any) {
	t.Helper()
	b, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(b, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// The shapes, missing-value counts and classes are those that the data's README gives.
func TestPublicDataSets(t *testing.T) {
	for _, c := range []struct {
		file                                 string
		rows, columns, numeric, missingCount int
		outcome                              string
		classes, features                    int
	}{
		{"spqr-study/gender_gap_spanish_wp.csv", 4746, 21, 20, 0, "gender", 3, 18},
		{"spqr-study/TUANDROMD.csv.gz", 4464, 242, 241, 0, "Label", 2, 241},
		{"spqr-study/Occupancy_Estimation.csv", 10129, 19, 17, 0, "Room_Occupancy_Count", 4, 16},
		{"spqr-study/MI.data", 1700, 124, 124, 15974, "column 124", 8, 111},
		{"spqr-study/myocardial_infarction.csv", 1700, 124, 124, 15983, "LET_IS", 8, 111},
		{"text/SMSSpamCollection", 5574, 2, 0, 0, "column 1", 2, 1},
		{"text/spam.csv", 5572, 5, 0, 3*5572 - 50 - 12 - 6, "v1", 2, 1},
		{"text/flipkart_com-ecommerce_sample_1050.csv.gz", 1050, 15, 2, 341, "product_category_tree", 7, 5},
		{"ufs-study/biodeg.csv", 1055, 42, 41, 0, "experimental_class", 2, 41},
		{"ufs-study/sonar.csv", 208, 61, 60, 0, "column 61", 2, 60},
		{"ufs-study/sonar.arff", 208, 61, 60, 0, "Class", 2, 60},
		{"ufs-study/spambase.arff", 4601, 58, 57, 0, "class", 2, 57},
		{"ufs-study/movement_libras.dat", 360, 91, 90, 0, "Class", 15, 90},
		{"ufs-study/ionosphere.csv", 351, 35, 34, 0, "column 35", 2, 34},
		{"ufs-study/ionosphere.arff", 351, 35, 34, 0, "class", 2, 34},
		{"ufs-study/KDDTrain+_20Percent.arff.gz", 25192, 42, 34, 0, "class", 2, 41},
		{"feature-clustering-study/heart.csv", 303, 14, 14, 0, "target", 2, 13},
		{"feature-clustering-study/processed.cleveland.data", 303, 14, 14, 6, "column 14", 5, 13},
		{"feature-clustering-study/heart-c.arff", 303, 14, 6, 7, "num", 2, 13},
		{"feature-clustering-study/winequality-white-3-9_vs_5.dat", 1482, 12, 11, 0, "Class", 2, 11},
		{"feature-clustering-study/winequality-white.csv", 4898, 12, 12, 0, "quality", 7, 11},
		{"feature-clustering-study/pd_speech_features.csv.gz", 756, 755, 755, 0, "class", 2, 753},
		{"feature-clustering-study/colon.csv", 62, 2001, 2001, 0, "column 2001", 2, 2000},
		{"feature-clustering-study/wdbc.data", 569, 32, 31, 0, "column 2", 2, 30},
		{"feature-clustering-study/segmentation.data", 210, 20, 19, 0, "column 1", 7, 19},
		{"feature-clustering-study/cleveland-0_vs_4.dat", 177, 14, 13, 4, "num", 2, 13},
		{"feature-clustering-study/squash-stored.arff", 52, 25, 21, 7, "Acceptability", 3, 24},
	} {
		t.Run(c.file, func(t *testing.T) {
			actual, _ := readTable(t, map[string]string{"text/spam.csv": "encoding=latin1"}[c.file], getSharedFile(t, c.file))
			d, err := dataset.FromTable(actual)
			if err != nil || d.Labels == nil {
				t.Fatal("no features or no outcome: ", err)
			}
			found := c
			found.rows, found.columns, found.numeric, found.missingCount = actual.RowCount, len(actual.Columns), 0, 0
			found.outcome, found.classes, found.features = actual.FindByRole(table.Outcome).Name, len(d.Classes), len(d.Columns)
			for _, column := range actual.Columns {
				if found.missingCount += column.MissingCount(); column.Kind == table.Numeric {
					found.numeric++
				}
			}
			if found != c {
				t.Errorf("actual %+v, expected %+v", found, c)
			}
		})
	}
}

// assertCell compares a cell with what a reference reader gave, in JSON.
func assertCell(t *testing.T, c *table.Column, i int, expected any) {
	t.Helper()
	ok := c.FormatCell(i) == fmt.Sprint(expected)
	switch expected := expected.(type) {
	case nil:
		ok = c.FormatCell(i) == ""
	case bool:
		ok = strings.EqualFold(c.FormatCell(i), fmt.Sprint(expected))
	case float64:
		ok = c.Kind == table.Numeric && c.At(i) == expected
	case string:
		if c.Kind == table.Time {
			full := strings.Replace(expected, "T", " ", 1) + "0000-01-01 00:00:00"[len(expected):]
			ok = strings.TrimSuffix(full, " 00:00:00") == c.FormatCell(i)
		}
	}
	if !ok {
		t.Errorf("%s, row %d: actual %q, expected %#v", c.Name, i+1, c.FormatCell(i), expected)
	}
}

func assertRows(t *testing.T, actual *table.Table, rows [][]any) {
	t.Helper()
	if actual.RowCount != len(rows) || len(actual.Columns) != len(rows[0]) {
		t.Fatalf("%s is %d × %d, expected %d × %d", actual.Name, actual.RowCount, len(actual.Columns), len(rows), len(rows[0]))
	}
	for i, row := range rows {
		for j, expected := range row {
			assertCell(t, &actual.Columns[j], i, expected)
		}
	}
}

func TestCSVSpectrum(t *testing.T) {
	for _, path := range listSharedFiles(t, "formats/csv-spectrum/csvs", "*.csv") {
		var rows []map[string]any
		decodeJSONFile(t, strings.NewReplacer("csvs", "json", ".csv", ".json").Replace(path), &rows)
		actual, _ := readTable(t, "", load.NewDiskFile(path))
		if actual.RowCount != len(rows) || len(actual.Columns) != len(rows[0]) {
			t.Fatalf("%s: actual %s", actual.Name, formatTable(actual))
		}
		for i, row := range rows {
			for j, name := range actual.ColumnNames() {
				assertCell(t, &actual.Columns[j], i, row[name])
			}
		}
	}
}

func TestARFFAgreesWithWeka(t *testing.T) {
	for _, path := range listSharedFiles(t, "formats/arff", "*.arff") {
		var expected struct {
			Attributes []struct {
				Name, Type string
				Values     []string
			}
			Rows [][]any
		}
		decodeJSONFile(t, strings.TrimSuffix(path, "arff")+"expected.json", &expected)
		actual, _ := readTable(t, "", load.NewDiskFile(path))
		assertRows(t, actual, expected.Rows)
		for j, a := range expected.Attributes {
			if c := actual.Columns[j]; c.Name != a.Name || a.Type == "nominal" && !slices.Equal(c.Levels, a.Values) || (a.Type == "date") != (c.Kind == table.Time) {
				t.Errorf("%s: actual %s %s %q, expected %+v", actual.Name, c.Name, c.Kind, c.Levels, a)
			}
		}
	}
}

func TestWorkbooksAgreeWithOpenpyxl(t *testing.T) {
	for name, span := range map[string][2]int{"datasets": {0, math.MaxInt}, "deaths": {4, 15}} {
		var sheets map[string][][]any
		decodeJSONFile(t, testkit.RequireSharedPath(t, "data/formats/xlsx/"+name+".expected.json"), &sheets)
		for sheet, rows := range sheets {
			actual, report := readTable(t, "sheet="+sheet, getSharedFile(t, "formats/xlsx/"+name+".xlsx"))
			rows = rows[span[0]:min(span[1], len(rows))]
			assertRows(t, actual, rows[1:])
			if fmt.Sprint(actual.ColumnNames()) != fmt.Sprint(rows[0]) || len(findDecision(report, "sheet").Choices) != len(sheets) {
				t.Errorf("%s: names %q, sheets %q", sheet, actual.ColumnNames(), report.Sheets)
			}
		}
	}
}

func TestFITSTablesAgreeWithAstropy(t *testing.T) {
	for _, path := range listSharedFiles(t, "formats/fits", "*.fits") {
		var units []struct {
			Columns []struct {
				Name   string
				Values []any
			}
		}
		decodeJSONFile(t, strings.TrimSuffix(path, "fits")+"expected.json", &units)
		actual, _, err := tryReadTable(t, "", load.NewDiskFile(path))
		columns := units[len(units)-1].Columns
		if (err != nil) != (columns == nil) || err != nil && !strings.Contains(err.Error(), "images only") {
			t.Fatalf("%s: %v", path, err)
		}
		for _, c := range columns {
			for i, expected := range c.Values {
				elements, isVector := expected.([]any)
				for k, element := range elements {
					assertCell(t, actual.FindColumn(fmt.Sprint(c.Name, "_", k+1)), i, element)
				}
				if !isVector {
					assertCell(t, actual.FindColumn(c.Name), i, expected)
				}
			}
		}
	}
}

func TestSpectraMakeOneTable(t *testing.T) {
	index, _ := readTable(t, "", getSharedFile(t, "spectra/index.csv"))
	var files []load.File
	for i := range index.RowCount {
		files = append(files, getSharedFile(t, "spectra/"+index.FindColumn("file").FormatCell(i)))
	}
	files[len(files)-1].Part = load.Search
	actual, _ := readTable(t, "", files...)
	if actual.RowCount != 50 || describeRoles(actual) != "io---"+strings.Repeat("f", len(actual.Columns)-6)+"-" || actual.FindColumn(load.SetColumn).FormatCell(49) != load.SearchSet {
		t.Fatalf("%d rows, roles %s", actual.RowCount, describeRoles(actual))
	}
	for i, f := range files {
		assertCell(t, actual.FindColumn("file"), i, f.Name)
		class, subclass := index.FindColumn("class").FormatCell(i), index.FindColumn("subclass").FormatCell(i)
		if class == "HIZ_QSO" {
			class, subclass = "QSO", class
		} else if index.FindColumn("targeted_as").FormatCell(i) == "SKY" {
			class = ""
			assertCell(t, actual.FindColumn("zwarning"), i, 5.0)
		}
		assertCell(t, actual.FindColumn("class"), i, class)
		assertCell(t, actual.FindColumn("subclass"), i, subclass)
		if sn := index.FindColumn("sn_g").At(i); math.IsNaN(actual.FindColumn("sn").At(i)) || math.Abs(actual.FindColumn("sn").At(i)-sn) > 1e-9 {
			t.Errorf("%s: sn %v, expected %v", f.Name, actual.FindColumn("sn").At(i), sn)
		}
	}
	flux := actual.Columns[5 : len(actual.Columns)-1]
	start, _ := cell.ParsePlainNumber(flux[0].Name, '.')
	if start < slices.Max(index.FindColumn("first_wavelength").Values) || flux[len(flux)-1].Name != "9000.0" || slices.ContainsFunc(flux, func(c table.Column) bool { return c.MissingCount() > 0 }) {
		t.Errorf("the flux runs from %s to %s, or has missing values", flux[0].Name, flux[len(flux)-1].Name)
	}
	assertNotice(t, actual, "that all of them cover")

	labels := load.NewMemoryFile("labels.csv", []byte("file,class\ndr7/"+files[1].Name+",rare\n"+strings.TrimSuffix(files[0].Name, ".fit")+",common\n"))
	labelled, _ := readTable(t, "", files[0], files[1], labels.WithPart(load.Labels))
	if c := labelled.FindByRole(table.Outcome); c.Name != "class" || c.FormatCell(0) != "common" || c.FormatCell(1) != "rare" {
		t.Errorf("labels from a file: %+v", c)
	}
}
