package linear

import (
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
)

var keepParam = estimator.Param{
	Name: "keep", Title: "Keep", Type: estimator.FeatureCount, Default: "10",
	Help: "A number of columns (20), or a fraction (0.2) or percentage (20%) of them. A categorical column counts once, and is kept with all its levels.",
}

// orderedSelection is a selector that took source columns one at a time.
type orderedSelection struct {
	estimator.Selection
	// Step k took the source column Names[k], whose columns end at Columns[Ends[k]], and recorded Values[k].
	Names  []string       `json:"names"`
	Ends   []int          `json:"ends"`
	Values result.Numbers `json:"values"`
}

// addStep appends a group of columns, which is named after its first.
func (m *orderedSelection) addStep(features *dataset.Features, group []int, value float64) {
	name := features.Columns[group[0]].Name
	if len(group) > 1 {
		name += " and " + result.FormatCount(len(group)-1, "related column")
	}
	m.Columns, m.Names, m.Values = append(m.Columns, group...), append(m.Names, name), append(m.Values, value)
	m.Ends = append(m.Ends, len(m.Columns))
}

// truncateSteps returns the first keep steps, with a notice if there are fewer. Without any
// step it keeps column 0, because the next method needs a column.
func (m *orderedSelection) truncateSteps(keep int) orderedSelection {
	count := min(keep, len(m.Ends))
	truncated := orderedSelection{Names: m.Names[:count], Ends: m.Ends[:count], Values: m.Values[:count]}
	if count == 0 {
		truncated.Columns = []int{0}
		truncated.AddNoticef("No column is related to the outcome in the training rows, so the first is kept only as a placeholder.")
		return truncated
	}
	if truncated.Columns = slices.Clip(m.Columns[:m.Ends[count-1]]); count < keep {
		truncated.AddNoticef("The selection has %s, not the %s requested: no other column adds to the fit.", result.FormatCount(count, "column"), result.FormatInteger(keep))
	}
	return truncated
}

// explainSteps returns a table of the steps with the given name and title, and a chart of their values.
func (m *orderedSelection) explainSteps(name, title string, value result.Column) estimator.Explanation {
	t := result.NewTable(name, title, result.AsCount.NewColumn("step", "Columns kept"), result.AsText.NewColumn("column", "Column"), value)
	for k, column := range m.Names {
		t.AddRow(k+1, column, m.Values[k])
	}
	chart := result.Chart{Kind: result.Line, Title: title, Table: name, X: "step", Y: value.Name, Label: "column"}
	return estimator.Explanation{Tables: []*result.Table{t}, Charts: []result.Chart{chart}}
}
