package preprocess

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// Log maps x to sign(x) × ln(1 + |x|).
var Log = newStatelessMethod(estimator.Method{
	ID:    "log",
	Title: "Logarithm",
	Help: "Replaces each number x by ln(1 + x), and a negative one by −ln(1 − x), so zero stays zero. " +
		"It compresses counts, concentrations and other columns with a long tail of large values.",
	Citation:      "John and Draper (1980). An alternative family of transformations. Applied Statistics 29, 190–197.",
	ScalesColumns: true,
}, func(d *dataset.Features) (*dataset.Features, error) {
	columns := slices.Clone(d.Columns)
	for j, c := range columns {
		if c.Kind == table.Numeric {
			columns[j] = mapValues(c, func(v float64) float64 { return math.Copysign(math.Log1p(math.Abs(v)), v) })
		}
	}
	return d.WithColumns(columns), nil
})
