package metric

import (
	"math"

	"pare/core/kernel"
)

// Distance names a metric on rows.
type Distance string

// The distances.
const (
	Euclidean   Distance = "euclidean"
	Manhattan   Distance = "manhattan"
	Mahalanobis Distance = "mahalanobis" // by the covariance of all rows
)

// Whitening maps rows so that Euclidean distances between them are the Mahalanobis
// distances of the rows it was fitted on. It is Gram–Schmidt on the centred columns.
type Whitening struct {
	Axes []Axis `json:"axes"`
}

// Axis is one whitened column: a column less its mean, less Parts of the axes
// before it, times Scale.
type Axis struct {
	Column int       `json:"column"`
	Mean   float64   `json:"mean"`
	Parts  []float64 `json:"parts"`
	Scale  float64   `json:"scale"`
}

// NewWhitening fits a Whitening. A column that is constant, or that earlier
// columns explain, gives no axis, which amounts to a pseudo-inverse.
func NewWhitening(columns [][]float64) *Whitening {
	w, n := &Whitening{}, len(columns[0])
	var axes [][]float64
	for j, column := range columns {
		if len(axes) == n-1 {
			break
		}
		axis := Axis{Column: j, Mean: kernel.SumVector(column) / float64(n), Parts: make([]float64, len(axes))}
		residual := make([]float64, n)
		kernel.ShiftScale(column, axis.Mean, 1, residual)
		totalSquares := kernel.Dot(residual, residual)
		for k, earlier := range axes {
			axis.Parts[k] = kernel.Dot(residual, earlier) / float64(n-1)
			kernel.Axpy(-axis.Parts[k], earlier, residual)
		}
		rounding := 1e-26 * float64(n) * axis.Mean * axis.Mean
		if residualSquares := kernel.Dot(residual, residual); residualSquares > 1e-14*totalSquares+rounding {
			axis.Scale = math.Sqrt(float64(n-1) / residualSquares)
			kernel.ScaleVector(axis.Scale, residual)
			w.Axes, axes = append(w.Axes, axis), append(axes, residual)
		}
	}
	return w
}

// WhitenColumns returns the whitened columns: one of zeros if there is no axis.
func (w *Whitening) WhitenColumns(columns [][]float64) [][]float64 {
	axes := make([][]float64, max(1, len(w.Axes)))
	for k := range axes {
		axes[k] = make([]float64, len(columns[0]))
	}
	for k, axis := range w.Axes {
		// Plain loops round every row alike, so equal rows stay equal.
		for i, v := range columns[axis.Column] {
			axes[k][i] = (v - axis.Mean) * axis.Scale
		}
		for earlier, part := range axis.Parts {
			to, factor := axes[k], part*axis.Scale
			for i, v := range axes[earlier][:len(to)] {
				to[i] -= factor * v
			}
		}
	}
	return axes
}
