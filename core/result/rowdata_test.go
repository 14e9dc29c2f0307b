package result

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"pare/core/table"
)

func TestIsSmallGroupCountsDistinctRows(t *testing.T) {
	nan := math.NaN()
	columns := []table.Column{
		{Kind: table.Numeric, Values: []float64{1, 2, 3, nan, nan, nan, 1}},
		{Kind: table.Text, Text: []string{"a", "a", "a", "a", "a", "b", "a"}},
	}
	for _, test := range []struct {
		rowIndices []int
		expected   bool
	}{{nil, true}, {[]int{0, 1, 2, 3, 4, 6}, true}, {[]int{0, 1, 2, 3, 5}, false}} {
		if actual := IsSmallGroup(columns, test.rowIndices); actual != test.expected {
			t.Errorf("IsSmallGroup(%v) = %v, expected %v", test.rowIndices, actual, test.expected)
		}
	}
}

// newMarkedResult returns a result in which "SECRET" and 987654 occur only in row data.
func newMarkedResult() *Result {
	const sentence = "The outlier is SECRET."
	r := &Result{Verdict: []string{sentence}, Notices: []string{sentence}, Methods: "We clustered. " + sentence}
	r.MarkSentenceAsRowData(sentence, "One row is an outlier.")
	means := r.AddTable("means", "", AsText.NewColumn("label", ""), AsNumber.NewColumn("mean", ""), AsSeconds.NewColumn("time", ""))
	means.AddRow("large", 1.5, 0.25)
	means.AddRow("SECRET", 987654, 0.5)
	means.MarkRowData(1, "label", "mean")
	points := r.AddTable("points", "", AsText.NewColumn("id", ""))
	points.AddRow("SECRET")
	points.PerRow = true
	r.Sections = []Section{{
		Text: sentence, Tables: []string{"means"}, Charts: []Chart{{Table: "points", Label: "id"}},
		Listings: []Listing{{Title: "Tree", Text: "SECRET", PerRow: true}},
	}}
	return r
}

func encodeResult(t *testing.T, r *Result) string {
	t.Helper()
	text, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestWithoutRowsRemovesEveryKindOfRowData(t *testing.T) {
	original := newMarkedResult()
	redacted := original.WithoutRows()
	if text := encodeResult(t, redacted); strings.Contains(text, "SECRET") || strings.Contains(text, "987654") || !strings.Contains(text, "1.5") {
		t.Errorf("the redacted result is %s", text)
	}
	if redacted.HasRowData() || !redacted.IsMissingRowData(redacted.Sections[0]) || !original.HasRowData() || original.IsMissingRowData(original.Sections[0]) {
		t.Error("HasRowData or IsMissingRowData does not tell the redacted result from the original")
	}
	if encodeResult(t, original) != encodeResult(t, newMarkedResult()) {
		t.Error("WithoutRows modified its receiver")
	}
}

func TestRestoreRowDataComparesNumbersAndIgnoresWording(t *testing.T) {
	stored := newMarkedResult().WithoutRows()
	if restored, ok := stored.RestoreRowData(newMarkedResult()); !ok || encodeResult(t, restored) != encodeResult(t, newMarkedResult()) {
		t.Errorf("the restored result is %+v, expected the original", restored)
	}
	for name, test := range map[string]struct {
		modify   func(*Result)
		expected bool
	}{
		"other wording":   {func(r *Result) { r.Verdict, r.Tables[0].Columns[0].Text[0] = []string{"Reworded."}, "big" }, true},
		"other time":      {func(r *Result) { r.Tables[0].Columns[2].Numbers[0] = 9 }, true},
		"rounding error":  {func(r *Result) { r.Tables[0].Columns[1].Numbers[0] += 1e-9 }, true},
		"other number":    {func(r *Result) { r.Tables[0].Columns[1].Numbers[0] = 1.6 }, false},
		"other row count": {func(r *Result) { r.Tables[0].AddRow("third", 1, 1) }, false},
		"renamed table":   {func(r *Result) { r.Tables[1].Name = "dots" }, false},
		"renamed column":  {func(r *Result) { r.Tables[1].Columns[0].Name = "name" }, false},
		"no listing":      {func(r *Result) { r.Sections = nil }, false},
	} {
		recomputed := newMarkedResult()
		test.modify(recomputed)
		if _, actual := stored.RestoreRowData(recomputed); actual != test.expected {
			t.Errorf("%s: ok = %v, expected %v", name, actual, test.expected)
		}
	}
}
