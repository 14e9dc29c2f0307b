package reference

import (
	"fmt"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/result"
	"pare/core/table"
)

// WekaTable is a generated table with the results of Weka's methods on its first half.
type WekaTable struct {
	Columns []result.Numbers
	// LevelCounts[j] is the number of levels of column j, or 0 if it is numeric.
	LevelCounts []int
	Labels      []int
	// Values is a numeric target of the first half, for RegressionReliefF.
	Values, RegressionReliefF []float64
	// Scores is keyed by method id.
	Scores map[string][]float64
	// J48Labels holds predictions of the second half, and JRipAccuracies the accuracy on it for each of several seeds.
	J48Labels      []int
	JRipAccuracies []float64
	CFS            WekaSubset
}

// WekaSubset is the result of CFS: ascending column indices before and after the locally predictive ones are added.
type WekaSubset struct {
	BestFirst             []int `json:"best_first"`
	Merit                 float64
	WithLocallyPredictive []int `json:"with_locally_predictive"`
}

// LoadWekaTables returns a numeric table of two classes, and one of three with categorical columns and missing values.
func LoadWekaTables(t testing.TB) []WekaTable {
	t.Helper()
	return Load[[]WekaTable](t, "weka", "tables")
}

// SplitHalves returns the training half and the test half.
func (w *WekaTable) SplitHalves() (train, test *dataset.Dataset) {
	var columns []table.Column
	for j, values := range w.Columns {
		column := dataset.NewNumericColumn(fmt.Sprint("a", j), values)
		for level := range w.LevelCounts[j] {
			column.Kind, column.Levels = table.Categorical, append(column.Levels, fmt.Sprint(level))
		}
		columns = append(columns, column)
	}
	d, rows := &dataset.Dataset{Features: dataset.NewFeatures(len(w.Labels), columns)}, dataset.ListIndices(len(w.Labels))
	d.Labels, d.Classes = w.Labels, []string{"c0", "c1", "c2"}[:slices.Max(w.Labels)+1]
	return d.TakeRows(rows[:len(rows)/2]), d.TakeRows(rows[len(rows)/2:])
}
