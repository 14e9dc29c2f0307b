// Package numeric holds the small numerical routines that the predictors share.
package numeric

import (
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// Auto is the value of a setting that Fit derives from the data.
const Auto = "auto"

// ResolveFlag returns a Bool setting, or automatic if it is auto.
func ResolveFlag(s estimator.Settings, name string, automatic bool) bool {
	return s.Bool(name) || s[name] == Auto && automatic
}

// IsSparse reports whether most cells of a table are not stored.
func IsSparse(shape dataset.Shape) bool {
	return shape.CellCount < shape.RowCount*shape.ColumnCount/2
}

// FindRowIndex returns the row that a column's k-th stored value belongs to.
func FindRowIndex(c *table.Column, k int) int {
	if c.Sparse {
		return int(c.Index[k])
	}
	return k
}

// AddScaled adds factor × x to a slice that is too short to repay a call of kernel.Axpy.
func AddScaled(to []float64, factor float64, x []float64) {
	for c := range to {
		to[c] += factor * x[c]
	}
}

// BoolToInt returns 1 or 0, so that a loop can count without a mispredicted branch.
func BoolToInt(set bool) int {
	if set {
		return 1
	}
	return 0
}

// SumValues adds values in order, for a slice that is too short to repay a call of kernel.SumVector.
func SumValues(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

// RoundUp returns the least multiple of step that is at least n.
func RoundUp(n, step int) int { return (n + step - 1) / step * step }

// BlockRowCount is how many rows are scored at a time, so that they stay in the cache.
const BlockRowCount = 512
