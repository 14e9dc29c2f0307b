// Package importance builds the explanation of a model that assigns one number to each column.
package importance

import (
	"cmp"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
)

// maxRowCount is the number of bars that stay legible in one chart.
const maxRowCount = 30

// BuildExplanation returns the table "importances", in descending order of values, and its bar
// chart. values[j] belongs to the column names[j]; title names the measure and help defines it.
func BuildExplanation(names []string, values []float64, title, help string) estimator.Explanation {
	order := dataset.ListIndices(min(len(names), len(values)))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	t := result.NewTable("importances", "Feature importances", result.AsText.NewColumn("column", "Column"), result.AsNumber.NewColumn("importance", title).WithHelp(help))
	for _, j := range order[:min(len(order), maxRowCount)] {
		t.AddRow(names[j], values[j])
	}
	if len(order) > maxRowCount {
		t.Note = "The top " + result.FormatInteger(maxRowCount) + " of " + result.FormatCount(len(order), "column") + "."
	}
	chart := result.Chart{Kind: result.Bar, Title: t.Title, Note: help, Table: t.Name, X: "column", Y: "importance"}
	return estimator.Explanation{Tables: []*result.Table{t}, Charts: []result.Chart{chart}}
}
