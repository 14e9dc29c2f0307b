// Package neighbors finds exact nearest neighbours for ReliefF and SMOTE.
//
// The distance is ReliefF's: the sum over columns of a difference in [0, 1]. Numbers differ by a fraction of the
// column's range, and levels by 0 or 1. A missing number differs from a scaled number v by max(v, 1 − v), and from
// another missing number by 1. A missing level differs from any level by 1 − 1/levelCount.
package neighbors

import (
	"math"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/table"
)

// Space holds the rows of a data set, scaled for distance computation. It is not safe for concurrent use.
type Space struct {
	data *dataset.Dataset
	// numeric and categorical hold the indices of the columns that contribute to the distance.
	numeric, categorical []int
	// The scaled numbers are in dense, row-major, or else in sparse.
	dense  []float64
	sparse *dataset.SparseRows
	// missingOffsets[i] is half the number of missing numeric values in row i. Since max(v, 1 − v) = |v − ½| + ½,
	// a missing value is stored as the midpoint of its range, and this offset adds the remainder.
	missingOffsets []float64
	// levels is row-major, with -1 for a missing value. missingCosts has one element per categorical column.
	levels       []int32
	missingCosts []float64
	// embedding is empty in a sparse space.
	embedding
}

// RangeFunc returns the minimum and the width of the range of a numeric column. A column of width 0 is ignored.
type RangeFunc func(c *table.Column, rows int) (minimum, width float64)

// NewSpace scales the rows of d by the ranges from getRange. Text columns are ignored.
func NewSpace(d *dataset.Dataset, getRange RangeFunc) *Space {
	s := &Space{data: d, missingOffsets: make([]float64, d.RowCount)}
	var minimum, width []float64
	for j := range d.Columns {
		switch c := &d.Columns[j]; c.Kind {
		case table.Categorical:
			s.categorical = append(s.categorical, j)
		case table.Numeric:
			if l, w := getRange(c, d.RowCount); w > 0 {
				s.numeric, minimum, width = append(s.numeric, j), append(minimum, l), append(width, w)
			}
		}
	}
	if numericData := d.SelectColumns(s.numeric); IsSparse(numericData.Shape()) {
		s.scaleSparse(numericData, minimum, width)
	} else {
		s.scaleDense(numericData, minimum, width)
	}
	if s.storeLevels(); s.sparse == nil {
		s.buildEmbedding()
	}
	return s
}

// IsSparse reports whether under 10 % of the cells are stored, in which case the search uses an inverted index.
func IsSparse(shape dataset.Shape) bool {
	return 10*shape.CellCount < shape.RowCount*shape.ColumnCount
}

func (s *Space) scaleDense(numericData *dataset.Dataset, minimum, width []float64) {
	s.dense = kernel.TransposeColumns(numericData.ColumnVectors(), numericData.RowCount)
	for i := range numericData.RowCount {
		row := s.getRow(i)
		for j, v := range row {
			if row[j] = (v - minimum[j]) / width[j]; math.IsNaN(v) {
				row[j] = 0.5
				s.missingOffsets[i] += 0.5
			}
		}
	}
}

// scaleSparse shifts only columns whose range excludes 0, which preserves sparsity. A shift changes no difference.
func (s *Space) scaleSparse(numericData *dataset.Dataset, minimum, width []float64) {
	rows := numericData.SparseRows()
	for i := range numericData.RowCount {
		for k := rows.Start[i]; k < rows.Start[i+1]; k++ {
			j := rows.Column[k]
			shift := max(0, minimum[j]) + min(0, minimum[j]+width[j])
			if rows.Value[k] = (rows.Value[k] - shift) / width[j]; math.IsNaN(rows.Value[k]) {
				rows.Value[k] = (minimum[j]-shift)/width[j] + 0.5
				s.missingOffsets[i] += 0.5
			}
		}
	}
	s.sparse = &rows
}

func (s *Space) storeLevels() {
	p := len(s.categorical)
	s.levels, s.missingCosts = make([]int32, s.data.RowCount*p), make([]float64, p)
	for k, j := range s.categorical {
		c := &s.data.Columns[j]
		s.missingCosts[k] = 1 - 1/float64(max(1, len(c.Levels)))
		for i, v := range c.Values {
			if math.IsNaN(v) {
				v = -1
			}
			s.levels[i*p+k] = int32(v)
		}
	}
}

func (s *Space) getRow(i int) []float64 { return s.dense[i*len(s.numeric):][:len(s.numeric)] }

func (s *Space) getLevels(i int) []int32 {
	return s.levels[i*len(s.missingCosts):][:len(s.missingCosts)]
}

// distanceQuantum is the multiple to which distances are rounded, so that equal distances tie in any summation
// order.
const distanceQuantum = 0x1p-32

// computeDistance returns the distance between rows a and b of a dense space.
func (s *Space) computeDistance(a, b int) float64 {
	sum := s.missingOffsets[a] + s.missingOffsets[b] + kernel.ComputeL1Distance(s.getRow(a), s.getRow(b))
	if len(s.missingCosts) > 0 {
		sum += s.computeLevelDistance(a, b)
	}
	return quantizeDistance(sum)
}

func (s *Space) computeLevelDistance(a, b int) (sum float64) {
	x, y := s.getLevels(a), s.getLevels(b)
	for k, cost := range s.missingCosts {
		sum += computeLevelDifference(x[k], y[k], cost)
	}
	return sum
}

func quantizeDistance(distance float64) float64 {
	return math.Floor(distance/distanceQuantum+0.5) * distanceQuantum
}

func computeLevelDifference(a, b int32, missingCost float64) float64 {
	switch {
	case a|b < 0:
		return missingCost
	case a != b:
		return 1
	}
	return 0
}
