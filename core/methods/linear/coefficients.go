package linear

import (
	"cmp"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/internal/linearmodel"
	"pare/core/kernel"
	"pare/core/result"
)

const (
	// maxListedColumns bounds the rows of an explanation for each output.
	maxListedColumns = 200
	logOddsUnit      = "log odds"
)

// listLargest returns the indices of the nonzero values of largest magnitude, descending, and at most maxListedColumns.
func listLargest(values []float64) []int {
	indices := slices.DeleteFunc(dataset.ListIndices(len(values)), func(j int) bool { return values[j] == 0 })
	slices.SortStableFunc(indices, func(a, b int) int { return cmp.Compare(math.Abs(values[b]), math.Abs(values[a])) })
	return indices[:min(len(indices), maxListedColumns)]
}

// describeListLimit returns the sentence that says which of columnCount columns listLargest leaves out, or "".
func describeListLimit(columnCount int) string {
	if columnCount <= maxListedColumns {
		return ""
	}
	return " At most the " + result.FormatInteger(maxListedColumns) + " largest are listed."
}

// tabulateCoefficients returns the table "coefficients" of model, in the columns' own units.
// classUnit names what an output measures for a class. Zero coefficients are left out.
func (s *schema) tabulateCoefficients(model *linearmodel.Model, classUnit, note string) *result.Table {
	quantity, columns := "the outcome", []result.Column{}
	if len(s.Classes) > 0 {
		quantity, columns = "the class's "+classUnit, append(columns, result.AsText.NewColumn("class", "Class"))
	}
	t := result.NewTable("coefficients", "Coefficients", append(columns,
		result.AsText.NewColumn("column", "Column"),
		result.AsNumber.NewColumn("coefficient", "Coefficient").WithHelp("The change in "+quantity+" for one unit of the column."),
		result.AsNumber.NewColumn("effect", "Scaled effect").WithHelp("The change for a typical difference in the column, for comparing columns."),
	)...)
	t.Note = note + describeListLimit(len(s.Names))
	for k, coefficients := range model.Coefficients {
		var class []any
		if len(s.Classes) > 0 {
			class = []any{s.Classes[s.Present[len(s.Present)-len(model.Coefficients)+k]]}
		}
		effects := make([]float64, len(coefficients))
		kernel.MultiplyElements(coefficients, model.Deviations, effects)
		for _, j := range listLargest(effects) {
			t.AddRow(append(class, s.Names[j], coefficients[j], effects[j])...)
		}
		t.AddRow(append(class, "(intercept)", model.Intercepts[k]-kernel.Dot(coefficients, model.Means), math.NaN())...)
	}
	return t
}
