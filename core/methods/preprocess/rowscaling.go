package preprocess

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
	"pare/core/table"
)

// visitNumbers calls visit for each stored value of the numeric columns that is not missing.
func visitNumbers(d *dataset.Features, visit func(row int, v float64)) {
	for j := range d.Columns {
		c := &d.Columns[j]
		if c.Kind != table.Numeric {
			continue
		}
		for k, v := range c.Values {
			if !math.IsNaN(v) {
				visit(numeric.FindRowIndex(c, k), v)
			}
		}
	}
}

// scaleRows turns each stored number v of row i into (v - shift[i]) * factor[i].
func scaleRows(d *dataset.Features, shift, factor []float64) *dataset.Features {
	columns := slices.Clone(d.Columns)
	for j := range columns {
		c := &columns[j]
		if c.Kind != table.Numeric {
			continue
		}
		if c.Values = slices.Clone(c.Values); !c.Sparse {
			kernel.ShiftScaleEach(c.Values, shift, factor)
		}
		for k, i := range c.Index {
			c.Values[k] = (c.Values[k] - shift[i]) * factor[i]
		}
	}
	return d.WithColumns(columns)
}

// divideRows divides each stored number of row i by divisors[i]. A row whose divisor is 0 becomes zero.
func divideRows(features *dataset.Features, divisors []float64) *dataset.Features {
	factors := make([]float64, len(divisors))
	for i, divisor := range divisors {
		if divisor > 0 {
			factors[i] = 1 / divisor
		}
	}
	return scaleRows(features, make([]float64, features.RowCount), factors)
}

// listNumericColumns returns the indices of the numeric columns.
func listNumericColumns(features *dataset.Features) []int {
	return slices.DeleteFunc(dataset.ListIndices(len(features.Columns)), func(j int) bool { return features.Columns[j].Kind != table.Numeric })
}
