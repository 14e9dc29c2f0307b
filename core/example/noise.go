package example

import (
	"fmt"
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// simulateNoise returns a table with far more columns than rows, so that some correlate with the labels by chance.
func simulateNoise() *table.Table {
	const rowCount, columnCount = 60, 1000
	rng := estimator.NewRand(1, "noise")
	t := &table.Table{RowCount: rowCount}
	for j := range columnCount {
		values := make([]float64, rowCount)
		for i := range values {
			values[i] = math.Round(rng.NormFloat64()*1000) / 1000
		}
		t.Columns = append(t.Columns, dataset.NewNumericColumn(fmt.Sprintf("noise %d", j+1), values))
	}
	labels := make([]float64, rowCount)
	for i := range labels {
		labels[i] = float64(i % 2)
	}
	t.Columns = append(t.Columns, newOutcomeColumn("coin", []string{"heads", "tails"}, labels))
	return t
}
