// Package scaled holds the column scaling and the scaled design matrix of the linear, kernel and neural solvers.
package scaled

import (
	"slices"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/result"
)

// Matrix holds scaled rows, for the solvers that work a row at a time.
type Matrix struct {
	Rows    int `json:"rows"`
	Columns int `json:"columns"`
	// Values holds every cell, row after row, if Start is nil. Otherwise it
	// holds the cells that are not zero, as dataset.SparseRows does.
	Values result.Numbers `json:"values"`
	Start  []int          `json:"start,omitempty"`
	Column []int32        `json:"column,omitempty"`

	// vectors, if set, holds the cells by column instead, and only products work.
	vectors [][]float64
	// band and dots are the buffers of those products.
	band [][]float64
	dots []float64
}

// maxSparseDensity is the fraction of nonzero cells below which a sparse loop is faster than SIMD.
const maxSparseDensity = 0.25

// BuildMatrix returns the scaled rows of d, in the faster of the two layouts.
func (scaling Scaling) BuildMatrix(d *dataset.Features) *Matrix {
	x := &Matrix{Rows: d.RowCount, Columns: len(d.Columns)}
	if EstimateNonzeroCount(d, scaling.Shift) >= maxSparseDensity*float64(x.Rows)*float64(x.Columns) {
		x.Values = kernel.TransposeColumns(d.ColumnVectors(), d.RowCount)
		for i := range x.Rows {
			kernel.ShiftScaleEach(x.Values[i*x.Columns:][:x.Columns], scaling.Shift, scaling.Factor)
		}
		return x
	}
	columns := slices.Clone(d.Columns)
	for j, shift := range scaling.Shift {
		if shift != 0 {
			values := make([]float64, d.RowCount)
			kernel.ShiftScale(columns[j].DenseValues(d.RowCount), shift, 1, values)
			columns[j] = dataset.NewNumericColumn("", values)
		}
	}
	rows := d.WithColumns(columns).SparseRows()
	for k, j := range rows.Column {
		rows.Value[k] *= scaling.Factor[j]
	}
	x.Values, x.Start, x.Column = rows.Value, rows.Start, rows.Column
	return x
}

// BuildProductMatrix is matrix for a solver that only multiplies. A tall dense table
// stays by column, whose long vectors suit SIMD better than its short rows.
func (scaling Scaling) BuildProductMatrix(d *dataset.Features) *Matrix {
	if d.RowCount < len(d.Columns) || EstimateNonzeroCount(d, scaling.Shift) < maxSparseDensity/3*float64(d.RowCount)*float64(len(d.Columns)) {
		return scaling.BuildMatrix(d)
	}
	x := &Matrix{Rows: d.RowCount, Columns: len(d.Columns), vectors: kernel.NewVectors(len(d.Columns), d.RowCount)}
	x.band, x.dots = make([][]float64, x.Columns), make([]float64, x.Columns)
	for j, scaled := range x.vectors {
		kernel.ShiftScale(d.Columns[j].DenseValues(d.RowCount), scaling.Shift[j], scaling.Factor[j], scaled)
	}
	return x
}

// EstimateNonzeroCount estimates, from a sample of each dense column j, how many cells differ from zeroValues[j].
func EstimateNonzeroCount(d *dataset.Features, zeroValues []float64) float64 {
	nonzeroCount, step := 0, d.RowCount/256+1
	for j := range d.Columns {
		c := &d.Columns[j]
		if c.Sparse {
			nonzeroCount += len(c.Values)
			continue
		}
		for i := 0; i < d.RowCount; i += step {
			if c.Values[i] != zeroValues[j] {
				nonzeroCount += step
			}
		}
	}
	return float64(nonzeroCount)
}

// SliceRow returns the stored cells of row i, and their columns if the matrix is sparse.
func (x *Matrix) SliceRow(i int) (values []float64, columns []int32) {
	if x.Start == nil {
		return x.Values[i*x.Columns:][:x.Columns], nil
	}
	return x.Values[x.Start[i]:x.Start[i+1]], x.Column[x.Start[i]:x.Start[i+1]]
}

// DotRow returns the product of row i and w.
func (x *Matrix) DotRow(i int, w []float64) (total float64) {
	values, columns := x.SliceRow(i)
	if x.Start == nil {
		return kernel.Dot(values, w)
	}
	values = values[:len(columns)]
	for k, j := range columns {
		total += values[k] * w[j]
	}
	return total
}

// AddRow adds factor × row i to w.
func (x *Matrix) AddRow(i int, factor float64, w []float64) {
	values, columns := x.SliceRow(i)
	if x.Start == nil {
		kernel.Axpy(factor, values, w)
		return
	}
	values = values[:len(columns)]
	for k, j := range columns {
		w[j] += factor * values[k]
	}
}

func (x *Matrix) ComputeSquaredNorm(i int) float64 {
	values, _ := x.SliceRow(i)
	return kernel.Dot(values, values)
}

// TakeRows returns a copy of the given rows.
func (x *Matrix) TakeRows(rows []int) *Matrix {
	taken := &Matrix{Rows: len(rows), Columns: x.Columns}
	if x.Start != nil {
		taken.Start = []int{0}
	} else {
		taken.Values = make([]float64, 0, len(rows)*x.Columns)
	}
	for _, i := range rows {
		values, columns := x.SliceRow(i)
		taken.Values, taken.Column = append(taken.Values, values...), append(taken.Column, columns...)
		if x.Start != nil {
			taken.Start = append(taken.Start, len(taken.Values))
		}
	}
	return taken
}

// SliceBand views rows from..to of a dense matrix.
func (x *Matrix) SliceBand(from, to int) kernel.Matrix {
	if x.vectors == nil {
		return kernel.ViewRowMajor(x.Values[from*x.Columns:], to-from, x.Columns)
	}
	return kernel.ViewColumns(x.sliceVectors(from, to), to-from)
}

// sliceVectors returns rows from..to of each of x.vectors. They are valid until the next call.
func (x *Matrix) sliceVectors(from, to int) [][]float64 {
	for j, v := range x.vectors {
		x.band[j] = v[from:to]
	}
	return x.band
}

// MultiplyRows sets out to rows from..to of x times w. Both have width values a row.
func (x *Matrix) MultiplyRows(from, to int, w []float64, width int, out []float64) {
	switch {
	case width == 1 && x.vectors != nil:
		clear(out)
		kernel.AddCombination(w[:x.Columns], x.sliceVectors(from, to), out[:to-from])
	case width == 1:
		for i := from; i < to; i++ {
			out[i-from] = x.DotRow(i, w)
		}
	case x.Start == nil:
		kernel.MulMatrices(kernel.ViewRowMajor(out, to-from, width), x.SliceBand(from, to), kernel.ViewRowMajor(w, x.Columns, width))
	default:
		clear(out)
		for i := from; i < to; i++ {
			values, columns := x.SliceRow(i)
			for k, j := range columns {
				kernel.Axpy(values[k], w[int(j)*width:][:width], out[(i-from)*width:])
			}
		}
	}
}

// AddTransposed adds to out the transpose of rows from..to of x times r. Both have width values a row.
func (x *Matrix) AddTransposed(from, to int, r []float64, width int, out []float64) {
	switch {
	case width == 1 && x.vectors != nil:
		kernel.ComputeDots(r[:to-from], x.sliceVectors(from, to), x.dots)
		kernel.Axpy(1, x.dots, out)
	case width == 1:
		for i := from; i < to; i++ {
			x.AddRow(i, r[i-from], out)
		}
	case x.Start == nil:
		kernel.MulAdd(kernel.ViewRowMajor(out, x.Columns, width), 1, x.SliceBand(from, to).T(), kernel.ViewRowMajor(r, to-from, width))
	default:
		for i := from; i < to; i++ {
			values, columns := x.SliceRow(i)
			for k, j := range columns {
				kernel.Axpy(values[k], r[(i-from)*width:][:width], out[int(j)*width:])
			}
		}
	}
}

// StoredCellCount returns the number of values that the matrix holds, in any layout.
func (x *Matrix) StoredCellCount() int { return len(x.Values) + len(x.vectors)*x.Rows }
