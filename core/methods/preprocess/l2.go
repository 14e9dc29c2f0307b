package preprocess

import (
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
)

// L2 scales each row to unit length.
var L2 = newStatelessMethod(estimator.Method{
	ID:    "l2",
	Title: "Unit-length rows",
	Help: "Divides the numbers in each row by the row's Euclidean length. " +
		"Rows then differ in shape alone: a bright and a faint spectrum of one kind, or a long and a short text, become alike.",
	Citation:     "Salton, Wong and Yang (1975). A vector space model for automatic indexing. Communications of the ACM 18, 613–620.",
	MixesColumns: true,
}, func(d *dataset.Features) (*dataset.Features, error) {
	lengths := make([]float64, d.RowCount)
	visitNumbers(d, func(i int, value float64) { lengths[i] += value * value })
	for i, squaredLength := range lengths {
		lengths[i] = math.Sqrt(squaredLength)
	}
	return divideRows(d, lengths), nil
})
