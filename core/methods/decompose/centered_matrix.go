package decompose

import (
	"errors"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/table"
)

// columnMoments holds each column's mean (zero if uncentred), its sum of squares about that mean, and the total of
// those sums.
type columnMoments struct {
	means, sumsOfSquares []float64
	total                float64
}

func computeColumnMoments(d *dataset.Dataset, center bool) (columnMoments, error) {
	s := columnMoments{means: make([]float64, len(d.Columns)), sumsOfSquares: make([]float64, len(d.Columns))}
	for j := range d.Columns {
		if values := d.Columns[j].Values; center {
			moments := stats.ComputeMoments(values, d.RowCount)
			s.means[j], s.sumsOfSquares[j] = moments.Mean, moments.SumOfSquares
		} else {
			s.sumsOfSquares[j] = kernel.Dot(values, values)
		}
	}
	if s.total = kernel.SumVector(s.sumsOfSquares); math.IsNaN(s.total) || s.total > 1e300 {
		return s, errors.New("some values are too large to square: scale the columns first")
	}
	return s, nil
}

// isKeptSparse reports whether a column's mean may be subtracted after a product instead of before. That is accurate
// if at least half of the column is zero, since the mean is then no larger than the standard deviation.
func isKeptSparse(c *table.Column, rows int) bool { return c.Sparse && 2*len(c.Values) <= rows }

// centeredMatrix is the table minus its column means, as an implicit matrix X that supports only products.
type centeredMatrix struct {
	rowCount, columnCount int
	// dense holds the columns listed in denseIndices, which are centred as they are read.
	dense        kernel.Matrix
	denseIndices []int
	// sparse holds the other columns uncentred, and sparseMeans their means, with zero for a dense column.
	sparse      kernel.SparseMatrix
	sparseMeans []float64
}

func newCenteredMatrix(d *dataset.Features, means []float64) *centeredMatrix {
	x := &centeredMatrix{rowCount: d.RowCount, columnCount: len(d.Columns)}
	x.denseIndices = make([]int, 0, x.columnCount)
	vectors, storedCount := make([][]float64, 0, x.columnCount), 0
	for j := range d.Columns {
		if c := &d.Columns[j]; isKeptSparse(c, d.RowCount) {
			storedCount += len(c.Values)
		} else {
			vectors, x.denseIndices = append(vectors, c.DenseValues(d.RowCount)), append(x.denseIndices, j)
		}
	}
	x.dense = kernel.ViewColumns(vectors, d.RowCount).WithMeansSubtracted(table.TakeElements(means, x.denseIndices))
	if x.isDense() {
		return x
	}
	x.sparse.Entries, x.sparseMeans = make([]kernel.SparseEntry, 0, storedCount), make([]float64, x.columnCount)
	for j := range d.Columns {
		if c := &d.Columns[j]; isKeptSparse(c, d.RowCount) {
			x.sparseMeans[j] = means[j]
			for k, i := range c.Index {
				x.sparse.Entries = append(x.sparse.Entries, kernel.SparseEntry{Position: [2]int32{i, int32(j)}, Value: c.Values[k]})
			}
		}
	}
	return x
}

func (x *centeredMatrix) isDense() bool { return len(x.denseIndices) == x.columnCount }

// countStoredValues returns the number of dense cells plus sparse entries.
func (x *centeredMatrix) countStoredValues() int {
	return len(x.sparse.Entries) + x.rowCount*len(x.denseIndices)
}

// multiplyVectors sets out[k] to X × v[k]. Each out[k] must hold rowCount zeros.
func (x *centeredMatrix) multiplyVectors(out, v [][]float64) {
	denseWeights := v
	if !x.isDense() {
		denseWeights = make([][]float64, len(v))
		for k := range v {
			denseWeights[k] = table.TakeElements(v[k], x.denseIndices)
		}
	}
	kernel.MulAdd(kernel.ViewColumns(out, x.rowCount), 1, x.dense, kernel.ViewColumns(denseWeights, len(x.denseIndices)))
	if x.isDense() {
		return
	}
	x.sparse.MulAdd(out, v, 0)
	for k := range out {
		kernel.ShiftScale(out[k], kernel.Dot(x.sparseMeans, v[k]), 1, out[k])
	}
}

// multiplyTransposed sets out[k] to Xᵀ × u[k]. Each out[k] must hold columnCount zeros.
func (x *centeredMatrix) multiplyTransposed(out, u [][]float64) {
	if x.isDense() {
		kernel.MulAdd(kernel.ViewRows(out, x.columnCount), 1, kernel.ViewRows(u, x.rowCount), x.dense)
		return
	}
	dense := kernel.NewVectors(len(u), len(x.denseIndices))
	kernel.MulMatrices(kernel.ViewRows(dense, len(x.denseIndices)), kernel.ViewRows(u, x.rowCount), x.dense)
	for k := range out {
		kernel.ShiftScale(x.sparseMeans, 0, -kernel.SumVector(u[k]), out[k])
		for entry, j := range x.denseIndices {
			out[k][j] = dense[k][entry]
		}
	}
	x.sparse.MulAdd(out, u, 1)
}

// isWide reports whether X × Xᵀ is smaller than Xᵀ × X. The two have the same positive eigenvalues, and "the
// Gram matrix" in this package is the smaller one.
func (x *centeredMatrix) isWide() bool { return x.rowCount < x.columnCount }

// gramSize returns the order of the Gram matrix.
func (x *centeredMatrix) gramSize() int { return min(x.rowCount, x.columnCount) }

// getGramFactor returns the matrix A for which Aᵀ × A is the Gram matrix of a dense table.
func (x *centeredMatrix) getGramFactor() kernel.Matrix {
	if x.isWide() {
		return x.dense.T()
	}
	return x.dense
}

// computeGram returns the Gram matrix, row-major.
func (x *centeredMatrix) computeGram() []float64 {
	if x.isDense() {
		return kernel.ComputeGram(x.getGramFactor())
	}
	const blockSize = 6
	n, apply := x.gramSize(), x.newGramOperator()
	gram, unitVectors, rows := make([]float64, n*n), kernel.NewVectors(blockSize, n), make([][]float64, blockSize)
	for from := 0; from < n; from += blockSize {
		count := min(blockSize, n-from)
		for k := range count {
			clear(unitVectors[k])
			unitVectors[k][from+k], rows[k] = 1, gram[(from+k)*n:][:n]
		}
		apply(rows[:count], unitVectors[:count])
	}
	return gram
}

// operator sets each out[k] to a symmetric matrix times in[k].
type operator func(out, in [][]float64)

// getGramProducts returns the two products that, in turn, multiply by the Gram matrix.
func (x *centeredMatrix) getGramProducts() (first, second func(out, in [][]float64)) {
	if x.isWide() {
		return x.multiplyTransposed, x.multiplyVectors
	}
	return x.multiplyVectors, x.multiplyTransposed
}

// newGramOperator returns an operator that multiplies by the Gram matrix without forming it.
func (x *centeredMatrix) newGramOperator() operator {
	if x.isDense() && x.isWide() {
		return func(out, in [][]float64) {
			for _, v := range out {
				clear(v)
			}
			kernel.MulGram(out, x.getGramFactor(), in)
		}
	}
	if len(x.denseIndices) == 0 {
		return x.newSparseGramOperator()
	}
	first, second := x.getGramProducts()
	var intermediate [][]float64
	return func(out, in [][]float64) {
		if len(intermediate) < len(in) {
			intermediate = kernel.NewVectors(len(in), max(x.rowCount, x.columnCount))
		}
		for k := range in {
			clear(intermediate[k])
			clear(out[k])
		}
		first(intermediate[:len(in)], in)
		second(out, intermediate[:len(in)])
	}
}

// newSparseGramOperator is newGramOperator for a table with no dense column. The table, or its transpose if it is
// tall, is S − a bᵀ, where one of a and b holds the means and the other ones. So with t = S b, the Gram matrix is
// S Sᵀ − t aᵀ − a (t − |b|² a)ᵀ.
func (x *centeredMatrix) newSparseGramOperator() operator {
	a, b, side := slices.Repeat([]float64{1}, x.rowCount), x.sparseMeans, 0
	if !x.isWide() {
		a, b, side = b, a, 1
	}
	t, squaredNorm := make([]float64, len(a)), kernel.Dot(b, b)
	x.sparse.MulAdd([][]float64{t}, [][]float64{b}, side)
	return func(out, in [][]float64) {
		x.sparse.MulGram(out, in, side, len(b))
		for k, v := range in {
			overlap := kernel.Dot(a, v)
			kernel.Axpy(-overlap, t, out[k])
			kernel.Axpy(squaredNorm*overlap-kernel.Dot(t, v), a, out[k])
		}
	}
}
