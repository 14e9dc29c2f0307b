package dataset

import (
	"slices"

	"pare/core/kernel"
)

// ColumnVectors returns each column's values for all rows. Dense columns are shared,
// not copied.
func (f *Features) ColumnVectors() [][]float64 {
	vectors := make([][]float64, len(f.Columns))
	for j := range f.Columns {
		vectors[j] = f.Columns[j].DenseValues(f.RowCount)
	}
	return vectors
}

// SparseRows holds the cells that are not zero, row by row: those of row i are
// at Start[i] up to Start[i+1], by ascending column.
type SparseRows struct {
	Start  []int
	Column []int32
	Value  []float64
}

// SparseRows returns a fresh row-wise copy of the cells that are not zero.
func (f *Features) SparseRows() SparseRows {
	// indices[ends[j]:ends[j+1]] lists the nonzero values of column j.
	var indices []int32
	ends := make([]int, len(f.Columns)+1)
	for j := range f.Columns {
		values := f.Columns[j].Values
		if cap(indices) < ends[j]+len(values) {
			indices = slices.Grow(indices, ends[j]+len(values))
		}
		ends[j+1] = ends[j] + len(kernel.ListNonzeros(indices[ends[j]:cap(indices)], values))
		indices = indices[:ends[j+1]]
	}
	visitNonzeros := func(visit func(i int32, j int, v float64)) {
		for j := range f.Columns {
			values, rows := f.Columns[j].Values, f.Columns[j].Index
			for _, k := range indices[ends[j]:ends[j+1]] {
				i := k
				if len(rows) > 0 {
					i = rows[k]
				}
				visit(i, j, values[k])
			}
		}
	}
	start := make([]int, f.RowCount+2)
	visitNonzeros(func(i int32, _ int, _ float64) { start[i+2]++ })
	for i := range f.RowCount {
		start[i+2] += start[i+1]
	}
	columns, values := make([]int32, len(indices)), make([]float64, len(indices))
	visitNonzeros(func(i int32, j int, v float64) {
		offset := start[i+1]
		columns[offset], values[offset], start[i+1] = int32(j), v, offset+1
	})
	return SparseRows{start[:f.RowCount+1], columns, values}
}
