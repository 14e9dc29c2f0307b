package roles

import (
	"maps"
	"slices"

	"pare/core/table"
)

// Report describes a table with its final roles, for a caller that does not hold its cells.
type Report struct {
	Warnings     []string
	Explanations []Explanation
	// Outcome is the name of the outcome column, or "".
	Outcome string
	// IsNumeric reports that the outcome is a measurement by default. See IsClassOutcome.
	IsNumeric bool
	// Classes lists the outcome's values in ascending order, unless there are too many
	// for classes, and Counts[k] is the number of rows in Classes[k].
	Classes []string
	Counts  []int
}

// NewReport describes t, which Resolve returned.
func NewReport(t *table.Table) Report {
	report := Report{Warnings: ListWarnings(t), Explanations: ExplainRoles(t)}
	if outcome := t.FindByRole(table.Outcome); outcome != nil {
		report.Outcome, report.IsNumeric = outcome.Name, !IsClassOutcome(outcome, t.RowCount)
		report.Classes, report.Counts = CountClasses(*outcome, t.RowCount)
	}
	return report
}

// CountClasses returns the values of outcome, which has that role and rowCount rows, in ascending
// order, and the number of rows with each. Both are nil if there are too many for classes.
func CountClasses(outcome table.Column, rowCount int) (classes []string, counts []int) {
	if y := readClasses(&table.Table{RowCount: rowCount, Columns: []table.Column{outcome}}); y != nil {
		for _, value := range slices.Sorted(maps.Keys(y.indexByValue)) {
			class := y.indexByValue[value]
			classes, counts = append(classes, y.names[class]), append(counts, y.counts[class])
		}
	}
	return classes, counts
}
