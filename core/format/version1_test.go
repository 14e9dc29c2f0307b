package format

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io/fs"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pare/core/table"
)

// assertSameJSON fails the test unless value encodes to a document equal to expectedText.
func assertSameJSON(t *testing.T, value any, expectedText []byte) {
	t.Helper()
	actualText, err := json.Marshal(value)
	var actual, expected any
	if err != nil || json.Unmarshal(actualText, &actual) != nil || json.Unmarshal(expectedText, &expected) != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("decoding and encoding changed the JSON (error %v):\n%.500s\nexpected:\n%.500s", err, actualText, expectedText)
	}
}

func TestVersion1ProjectsOpenWhole(t *testing.T) {
	for name, expected := range map[string]struct{ runCount, studyCount, tableCount int }{"without-rows.pare": {8, 7, 0}, "with-rows.pare": {3, 3, 3}} {
		project := readFixture(t, name)
		records, parts, err := readProjectBytes(project)
		if err != nil || len(records) != expected.runCount || len(parts) != expected.runCount+expected.tableCount {
			t.Fatalf("%s has %d records and %d parts, error %v; expected %+v", name, len(records), len(parts), err, expected)
		}
		assertSameJSON(t, map[string]any{"format": projectFormat, "version": 1, "runs": records}, readManifestText(t, project))
		partNames, studies := ListPartNames(records...), map[string]bool{}
		for _, record := range records {
			studies[record.Recipe.Study] = true
			text := parts[slices.Index(partNames, record.ResultPartName())]
			res, err := ParseResult(bytes.NewReader(text))
			if err != nil {
				t.Fatal(err)
			}
			assertSameJSON(t, res, text)
			if record.KeepsRows {
				assertTableMatchesCSV(t, parts[slices.Index(partNames, record.Data.TablePartName())], record.Data.Name)
			}
		}
		if len(studies) != expected.studyCount {
			t.Errorf("%s has runs of %v, expected %d studies", name, studies, expected.studyCount)
		}
	}
}

func readManifestText(t *testing.T, project []byte) []byte {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(project), int64(len(project)))
	if err != nil {
		t.Fatal(err)
	}
	text, err := fs.ReadFile(archive, manifestName)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// assertTableMatchesCSV compares every cell of an encoded table with the fixture that it was read from.
func assertTableMatchesCSV(t *testing.T, encodedTable []byte, csvName string) {
	t.Helper()
	decoded, err := table.Decode(bytes.NewReader(encodedTable))
	if err != nil {
		t.Fatal(err)
	}
	lines, err := csv.NewReader(bytes.NewReader(readFixture(t, "tables/"+csvName))).ReadAll()
	if err != nil || decoded.RowCount != len(lines)-1 || !slices.Equal(decoded.ColumnNames(), lines[0]) {
		t.Fatalf("%s has %d rows and the columns %q, error %v", csvName, decoded.RowCount, decoded.ColumnNames(), err)
	}
	for i, line := range lines[1:] {
		for j, expected := range line {
			if number, err := strconv.ParseFloat(expected, 64); err == nil {
				expected = table.FormatNumber(number)
			}
			if actual := decoded.Columns[j].FormatCell(i); actual != expected {
				t.Fatalf("%s[%d][%d] = %q, expected %q", csvName, i, j, actual, expected)
			}
		}
	}
}
