package testkit

import (
	"slices"
	"strings"
	"testing"

	"pare/core/table"
)

// AssertColumns compares the columns of t with expected, which has one element
// for each column in the form "name kind: cell|cell". A missing cell is empty.
func AssertColumns(tb testing.TB, t *table.Table, expected ...string) {
	tb.Helper()
	actual := make([]string, len(t.Columns))
	for j := range t.Columns {
		column, cells := &t.Columns[j], make([]string, t.RowCount)
		for i := range cells {
			cells[i] = column.FormatCell(i)
		}
		actual[j] = column.Name + " " + string(column.Kind) + ": " + strings.Join(cells, "|")
	}
	if !slices.Equal(actual, expected) {
		tb.Errorf("columns:\nactual   %q\nexpected %q", actual, expected)
	}
}

// AssertNotice checks that a notice of t contains substring or, if isExpected is false, that none does.
func AssertNotice(tb testing.TB, t *table.Table, substring string, isExpected bool) {
	tb.Helper()
	if notices := t.FormatNotices(); strings.Contains(strings.Join(notices, "\n"), substring) != isExpected {
		tb.Errorf("a notice that contains %q: expected %t, actual notices %q", substring, isExpected, notices)
	}
}
