package selection

import (
	"context"
	"math/rand/v2"

	"pare/core/dataset"
	"pare/core/estimator"
)

// Random selects columns uniformly at random.
var Random = newRanker(estimator.Method{
	ID:    "random",
	Title: "Random columns",
	Help: "Keeps columns chosen at random. " +
		"It is a baseline: a selector that does no better has found nothing.",
	Citation:   "Ho (1998). The random subspace method for constructing decision forests. IEEE Transactions on Pattern Analysis and Machine Intelligence 20, 832–844.",
	IsBaseline: true,
	Cost:       func(shape dataset.Shape, _ estimator.Settings) float64 { return shape.ColumnCount * 5e-7 },
}, func(_ context.Context, d *dataset.Dataset, _ estimator.Settings, rng *rand.Rand, _ *estimator.Notes) ([]float64, error) {
	scores := make([]float64, len(d.Columns))
	for j := range scores {
		if scores[j] = rng.Float64(); isConstant(d, j) {
			scores[j] = 0
		}
	}
	return scores, nil
})
