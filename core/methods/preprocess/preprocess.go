// Package preprocess scales, imputes, encodes, filters and rebalances data.
package preprocess

import (
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// maxListedNames is the number of names that a notice lists.
const maxListedNames = 5

// mapValues returns a copy of c with f applied to each stored value that is not missing. For a sparse column, f(0)
// must be 0.
func mapValues(c table.Column, f func(v float64) float64) table.Column {
	values := make([]float64, len(c.Values))
	for k, v := range c.Values {
		if !math.IsNaN(v) {
			v = f(v)
		}
		values[k] = v
	}
	c.Values = values
	return c
}

// densifyColumn returns the column with all n rows stored.
func densifyColumn(c table.Column, n int) table.Column {
	c.Values, c.Sparse, c.Index = c.DenseValues(n), false, nil
	return c
}

// Adapters resolves the methods that a pipeline inserts where a step does not accept its input.
var Adapters = estimator.Resolver{BagOfWords, Impute, OneHot, Dense}

// deriveColumn returns a dense numeric column with the lineage of source.
func deriveColumn(source *table.Column, name string, values []float64) table.Column {
	c := dataset.NewNumericColumn(name, values)
	c.Sources = source.Sources
	return c
}
