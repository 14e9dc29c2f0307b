package result

import "slices"

// ThresholdSetting is the study setting that holds the decision threshold.
const ThresholdSetting = "threshold"

// These tables have the same columns: one row for each threshold that can be chosen, and the row of the chosen one.
const (
	ThresholdsTable      = "thresholds"
	ChosenThresholdTable = "threshold"
)

// DefaultThresholdColumn is "yes" in the row of the threshold that the setting "auto" gives.
const DefaultThresholdColumn = "default"

// FindChosenThreshold returns the index in ThresholdsTable of the chosen threshold, or -1 if the result has none.
func (r *Result) FindChosenThreshold() int {
	all, chosen := r.Table(ThresholdsTable), r.Table(ChosenThresholdTable)
	if all == nil || chosen == nil || all.Len() == 0 || chosen.Len() != 1 {
		return -1
	}
	return slices.Index(all.Columns[0].Numbers, chosen.Columns[0].Numbers[0])
}

// ChooseThreshold returns a copy of the result in which the row of ThresholdsTable at rowIndex is the chosen threshold.
func (r *Result) ChooseThreshold(rowIndex int) *Result {
	chosen := NewTable(ChosenThresholdTable, "The saved model's threshold", r.Table(ThresholdsTable).Columns...)
	for j := range chosen.Columns {
		if column := &chosen.Columns[j]; column.Format == AsText {
			column.Text = []string{column.Text[rowIndex]}
		} else {
			column.Numbers = Numbers{column.Numbers[rowIndex]}
		}
	}
	changed := *r
	changed.Tables = append(slices.DeleteFunc(slices.Clone(r.Tables), func(t *Table) bool { return t.Name == chosen.Name }), chosen)
	return &changed
}
