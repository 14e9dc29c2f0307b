package preprocess

import (
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
)

// TotalSum scales each row so that its absolute values sum to 1.
var TotalSum = newStatelessMethod(estimator.Method{
	ID:    "total-sum",
	Title: "Total-sum normalisation",
	Help: "Divides the numbers in each row by the sum of their absolute values, so that they become fractions of the sample. " +
		"It removes differences of dilution or sequencing depth, unless a few large columns dominate the sum.",
	Citation:     "Craig, Cloarec, Holmes, Nicholson and Lindon (2006). Scaling and normalization effects in NMR spectroscopic metabonomic data sets. Analytical Chemistry 78, 2262–2267.",
	MixesColumns: true,
}, func(features *dataset.Features) (*dataset.Features, error) {
	return divideRows(features, sumAbsoluteValues(features)), nil
})

// sumAbsoluteValues returns each row's sum over the numeric columns, skipping missing values.
func sumAbsoluteValues(features *dataset.Features) []float64 {
	sums := make([]float64, features.RowCount)
	visitNumbers(features, func(i int, value float64) { sums[i] += math.Abs(value) })
	return sums
}
