package decompose

import (
	"pare/core/dataset"
	"pare/core/kernel"
)

// centeredColumns holds a table's centred columns, for products with one vector at a time.
type centeredColumns struct {
	// A dense column is a centred copy, with nil rowIndices. A sparse one shares the table's memory, and means[j] is
	// subtracted implicitly.
	values     [][]float64
	rowIndices [][]int32
	means      []float64
	allIndices []int
}

func newCenteredColumns(d *dataset.Dataset, means []float64) *centeredColumns {
	p := len(d.Columns)
	s := &centeredColumns{values: make([][]float64, p), rowIndices: make([][]int32, p), means: make([]float64, p), allIndices: dataset.ListIndices(p)}
	for j := range d.Columns {
		if c := &d.Columns[j]; isKeptSparse(c, d.RowCount) {
			s.values[j], s.rowIndices[j], s.means[j] = c.Values, c.Index, means[j]
		} else {
			s.values[j] = make([]float64, d.RowCount)
			kernel.ShiftScale(c.DenseValues(d.RowCount), means[j], 1, s.values[j])
		}
	}
	return s
}

// computeDots returns the dot product of v with each column in indices, or with every column if indices is nil.
func (s *centeredColumns) computeDots(indices []int, v []float64) []float64 {
	if indices == nil {
		indices = s.allIndices
	}
	out, sum := make([]float64, len(indices)), kernel.SumVector(v)
	for k, j := range indices {
		values := s.values[j]
		if len(values) == len(v) {
			out[k] = kernel.Dot(values, v)
			continue
		}
		dot := -s.means[j] * sum
		for entry, i := range s.rowIndices[j][:len(values)] {
			dot += values[entry] * v[i]
		}
		out[k] = dot
	}
	return out
}

// addCombination adds weights[k] × column indices[k] to v, for each k.
func (s *centeredColumns) addCombination(indices []int, weights, v []float64) {
	shift := 0.0
	for k, j := range indices {
		values, w := s.values[j], weights[k]
		if len(values) == len(v) {
			kernel.Axpy(w, values, v)
			continue
		}
		shift += w * s.means[j]
		for entry, i := range s.rowIndices[j][:len(values)] {
			v[i] += w * values[entry]
		}
	}
	if shift != 0 {
		kernel.ShiftScale(v, shift, 1, v)
	}
}
