package selection

import (
	"context"
	"math"
	"math/rand/v2"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/table"
)

// Variance ranks columns by their sample variance.
var Variance = newRanker(estimator.Method{
	ID:    "variance",
	Title: "Variance",
	Help: "Keeps the columns that vary most, without looking at the outcome. " +
		"Units matter, so use it on columns in one unit or after min-max scaling. A categorical column scores the largest variance of its one-hot columns.",
	Citation: "Guyon and Elisseeff (2003). An introduction to variable and feature selection. Journal of Machine Learning Research 3, 1157–1182.",
}, func(_ context.Context, d *dataset.Dataset, _ estimator.Settings, _ *rand.Rand, notes *estimator.Notes) ([]float64, error) {
	scores := make([]float64, len(d.Columns))
	for j := range d.Columns {
		if c := &d.Columns[j]; c.Kind == table.Categorical {
			scores[j] = computeLevelVariance(c)
		} else {
			deviation := stats.SummarizeColumn(c, d.RowCount).ComputeDeviation()
			scores[j] = deviation * deviation
		}
	}
	if order := argsortDescending(scores); len(order) > 1 && scores[order[len(order)-1]] >= scores[order[0]]*(1-tieTolerance) {
		notes.AddNoticef("All columns have the same variance, as they do after standardising, so they were kept in the order of their names.")
	}
	return scores, nil
})

// computeLevelVariance returns the largest sample variance of a level's indicator, which for two
// levels is the variance of their codes. A sum over the levels would grow with their number.
func computeLevelVariance(c *table.Column) (variance float64) {
	counts, knownCount := make([]float64, len(c.Levels)), 0.0
	for _, v := range c.Values {
		if !math.IsNaN(v) {
			counts[int(v)]++
			knownCount++
		}
	}
	for _, count := range counts {
		variance = max(variance, count*(knownCount-count)/max(1, knownCount*(knownCount-1)))
	}
	return variance
}
