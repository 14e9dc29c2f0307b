// Package linearmodel holds the solvers of the linear methods: ridge, lasso, partial
// least squares, linear discriminant analysis and forward selection.
//
// Each takes a Design, which is the centred, scaled and weighted training matrix, and
// a Target. Below, n is the row count, p the column count, and Z the n × p design matrix.
package linearmodel

import (
	"math"
	"slices"

	"pare/core/kernel"
	"pare/core/table"
)

// MaxExpandedCells is the largest n × p at which sparse columns are expanded.
const MaxExpandedCells = 1 << 20

// Design is the matrix Z[i][j] = sqrt(weight[i]) × (x[i][j] − means[j]) × factors[j],
// with weights scaled to a mean of 1. It is not safe for concurrent use.
type Design struct {
	rowCount       int
	means, factors []float64
	// squaredNorms[j] is the squared norm of column j of Z. It is 0 for a constant column.
	squaredNorms []float64
	// deviations holds the standard deviations in the columns' own units. All models of the design share it.
	deviations []float64
	// rootWeights holds sqrt(weight[i]). It is the intercept's column, and is orthogonal to the others.
	rootWeights []float64
	isWeighted  bool

	// Column j of Z is multipliers[j] × (columns[j] − offsets[j] × rootWeights), so the products centre and scale, and
	// columns[j] can be the table's own values. A sparse one holds the values at rowIndices[j].
	// rowIndices is nil if every column is dense.
	columns              [][]float64
	multipliers, offsets []float64
	rowIndices           [][]int32
	// scratch is the buffer of addProducts.
	scratch [][]float64
}

// NewDesign takes numeric columns without missing values, and never writes to them. weights is nil, or positive for
// every row. factors[j] scales column j, and must be 0 if that is constant.
func NewDesign(columns []table.Column, rowCount int, weights, factors []float64) *Design {
	p := len(columns)
	d := &Design{
		rowCount: rowCount, means: make([]float64, p), factors: factors, squaredNorms: make([]float64, p), deviations: make([]float64, p),
		rootWeights: slices.Repeat([]float64{1}, rowCount), isWeighted: weights != nil,
		columns: make([][]float64, p), multipliers: slices.Clone(factors), offsets: make([]float64, p),
	}
	if d.isWeighted {
		meanWeight := kernel.SumVector(weights) / float64(rowCount)
		for i, weight := range weights {
			d.rootWeights[i] = math.Sqrt(weight / meanWeight)
		}
	}
	for j := range columns {
		if column := &columns[j]; column.Sparse && rowCount > MaxExpandedCells/p {
			d.setSparseColumn(j, column)
		} else {
			d.setDenseColumn(j, column.DenseValues(rowCount))
		}
		if factors[j] != 0 {
			d.deviations[j] = math.Sqrt(d.squaredNorms[j]/float64(rowCount)) / factors[j]
		}
	}
	return d
}

func (d *Design) setDenseColumn(j int, values []float64) {
	// A mean up to this many deviations is subtracted after a product, at the cost of under two digits.
	const maxOffset = 30
	factor, n := d.factors[j], float64(d.rowCount)
	if !d.isWeighted && factor < 1e50 {
		// Shifting by one of the values keeps a large mean from costing accuracy.
		sum, squares := kernel.ComputeMoments(values, values[0])
		mean, squares := values[0]+sum/n, squares-sum*sum/n
		if squares > 1e-100 && squares < 1e100 && n*mean*mean <= maxOffset*maxOffset*squares {
			d.columns[j], d.offsets[j], d.means[j], d.squaredNorms[j] = values, mean, mean, squares*factor*factor
			return
		}
	}
	z := make([]float64, d.rowCount)
	if d.columns[j], d.multipliers[j] = z, 1; factor != 0 {
		kernel.ShiftScale(values, values[0], factor, z)
		d.applyRootWeights(z)
		d.means[j] = values[0] + d.centerVector(z)/factor
		d.squaredNorms[j] = kernel.Dot(z, z)
	}
}

func (d *Design) setSparseColumn(j int, column *table.Column) {
	if d.rowIndices == nil {
		d.rowIndices = make([][]int32, len(d.columns))
	}
	if d.rowIndices[j] = []int32{}; d.factors[j] == 0 {
		return
	}
	z, sum := make([]float64, len(column.Values)), 0.0
	for entry, i := range column.Index {
		z[entry] = column.Values[entry] * d.factors[j] * d.rootWeights[i]
		sum += z[entry] * d.rootWeights[i]
	}
	mean := sum / float64(d.rowCount)
	d.rowIndices[j], d.columns[j], d.multipliers[j], d.offsets[j] = column.Index, z, 1, mean
	d.means[j], d.squaredNorms[j] = mean/d.factors[j], max(0, kernel.Dot(z, z)-mean*sum)
}

// ownColumns replaces each column of a dense design by a copy of that of Z, which may be overwritten.
func (d *Design) ownColumns() {
	for j := range d.columns {
		z := make([]float64, d.rowCount)
		d.copyColumn(j, z)
		d.columns[j], d.multipliers[j], d.offsets[j] = z, 1, 0
	}
}

// applyRootWeights multiplies an n-vector by rootWeights.
func (d *Design) applyRootWeights(vector []float64) {
	if d.isWeighted {
		kernel.MultiplyElements(vector, d.rootWeights, vector)
	}
}

// centerVector removes the component along rootWeights from a weighted n-vector, and returns the weighted mean.
func (d *Design) centerVector(vector []float64) float64 {
	mean := kernel.Dot(vector, d.rootWeights) / float64(d.rowCount)
	kernel.Axpy(-mean, d.rootWeights, vector)
	return mean
}

func (d *Design) isDense() bool { return d.rowIndices == nil }

// isTall reports whether Z is dense with n ≥ p.
func (d *Design) isTall() bool { return d.isDense() && d.rowCount >= len(d.columns) }
