package format

import (
	"slices"
	"strings"
	"testing"

	"pare/core/format/recipe"
)

func newData(rowCount int, names ...string) Data {
	data := Data{Name: names[0], Rows: rowCount, Key: ComputeKey(1)}
	for _, name := range names {
		data.Files = append(data.Files, File{Name: name})
	}
	return data
}

func TestFileNamesThatNameRowsAreStoredOnlyWithTheRows(t *testing.T) {
	for name, test := range map[string]struct {
		data                  Data
		keepsRows, isExpected bool
	}{
		"one table":             {newData(100, "secret.csv"), false, true},
		"a table and labels":    {newData(100, "secret.csv", "labels.csv"), false, true},
		"one spectrum":          {newData(1, "secret.fits"), false, false},
		"three spectra":         {newData(3, "secret.fits", "b.fits", "c.fits"), false, false},
		"a file for each donor": {newData(400, "secret.csv", "b.csv", "c.csv", "d.csv"), false, false},
		"spectra that are kept": {newData(2, "secret.fits", "b.fits"), true, true},
	} {
		record := Record{Recipe: recipe.New("compare"), Data: test.data, KeepsRows: test.keepsRows}
		if actual := strings.Contains(record.EncodeJSON(), "secret"); actual != test.isExpected {
			t.Errorf("%s: the stored record is %s", name, record.EncodeJSON())
		}
	}
}

func TestMatchFilesRestoresTheOriginalOrder(t *testing.T) {
	original := newData(3, "m.fits", "z.fits", "a.fits")
	for name, test := range map[string]struct {
		data     Data
		names    []string
		expected []int
	}{
		"by name":           {original, []string{"a.fits", "m.fits", "z.fits"}, []int{1, 2, 0}},
		"one renamed":       {original, []string{"a.fits", "m.fits", "0 copy.fits"}, []int{1, 2, 0}},
		"with no name kept": {original.WithoutRows(), []string{"z.fits", "a.fits", "m.fits"}, []int{2, 0, 1}},
	} {
		if actual := test.data.MatchFiles(test.names); !slices.Equal(actual, test.expected) {
			t.Errorf("%s: MatchFiles = %v, expected %v", name, actual, test.expected)
		}
	}
}
