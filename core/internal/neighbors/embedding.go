package neighbors

import (
	"math"

	"pare/core/kernel"
)

// embedding maps the rows of a dense space to points with non-negative integer coordinates. A number has one axis. A
// level is ½ on its own axis, so distinct levels are 1 apart. The L1 distance of two points, over scale, is then the
// distance of their rows to within tolerance, except that it underestimates the differences in inexactColumns.
type embedding struct {
	// The nonzero coordinates of row i are coordinates[start[i]:start[i+1]]. In a large table start is nil, and
	// coordinates is a buffer for one point.
	coordinates []kernel.L1Coordinate
	start       []int
	// norms holds the sum of each row's coordinates, plus its missing-value offset.
	norms []int32
	// firstAxes holds the first axis of each categorical column.
	firstAxes        []int32
	axisCount        int
	scale, tolerance float64
	// inexactColumns lists the categorical columns that have missing values, or more levels than axes.
	inexactColumns []int
}

// maxLevelAxes limits the axes of one categorical column. Levels that are equal modulo maxLevelAxes share one.
const maxLevelAxes = 16

// maxStoredCoordinates bounds the memory of the points. Beyond it, a point is computed each time it is needed.
const maxStoredCoordinates = 1 << 21

func (s *Space) buildEmbedding() {
	rowCount, columnCount := s.data.RowCount, len(s.numeric)+len(s.categorical)
	s.norms, s.axisCount = make([]int32, rowCount), len(s.numeric)
	s.scale = 2 * math.Floor(kernel.MaxL1Distance/8/float64(columnCount+1)) // even, so that ½ is exact
	s.tolerance = 2*float64(len(s.numeric))/s.scale + 2*distanceQuantum
	for k, j := range s.categorical {
		c := &s.data.Columns[j]
		s.firstAxes, s.axisCount = append(s.firstAxes, int32(s.axisCount)), s.axisCount+min(len(c.Levels), maxLevelAxes)
		if len(c.Levels) > 1 && (len(c.Levels) > maxLevelAxes || math.IsNaN(kernel.SumVector(c.Values))) {
			s.inexactColumns = append(s.inexactColumns, k)
		}
	}
	s.axisCount = max(1, s.axisCount)
	count := len(s.levels)
	for _, v := range s.dense {
		count += isPositive(v)
	}
	if count <= maxStoredCoordinates {
		s.start = make([]int, rowCount+1)
	} else {
		count = 0
	}
	s.coordinates, count = make([]kernel.L1Coordinate, count+columnCount), 0
	for i := range rowCount {
		point, norm := s.embedRow(i, s.coordinates[count:]), int32(s.missingOffsets[i]*s.scale)
		for _, c := range point {
			norm += c.Value
		}
		if s.norms[i] = norm; s.start != nil {
			count += len(point)
			s.start[i+1] = count
		}
	}
}

// embedRow returns the nonzero coordinates of row, in buffer, which must have an element per column.
func (s *Space) embedRow(row int, buffer []kernel.L1Coordinate) []kernel.L1Coordinate {
	count, scale := 0, s.scale
	for j, v := range s.getRow(row) {
		buffer[count] = kernel.L1Coordinate{Axis: int32(j), Value: int32(v * scale)}
		count += isPositive(v)
	}
	for k, level := range s.getLevels(row) {
		if level >= 0 && s.missingCosts[k] > 0 {
			buffer[count] = kernel.L1Coordinate{Axis: s.firstAxes[k] + level%maxLevelAxes, Value: int32(scale / 2)}
			count++
		}
	}
	return buffer[:count]
}

// isPositive returns 1 or 0, so that a loop can count without a mispredicted branch.
func isPositive(v float64) int {
	if v > 0 {
		return 1
	}
	return 0
}

// getPoint returns the nonzero coordinates of row, which are valid until the next call.
func (s *Space) getPoint(row int) []kernel.L1Coordinate {
	if s.start == nil {
		return s.embedRow(row, s.coordinates)
	}
	return s.coordinates[s.start[row]:s.start[row+1]]
}

// computeUnderestimate returns the part of the distance between rows a and b that the embedding omits.
func (s *Space) computeUnderestimate(a, b int) (sum float64) {
	x, y := s.getLevels(a), s.getLevels(b)
	for _, k := range s.inexactColumns {
		switch p, q := x[k], y[k]; {
		case p&q < 0:
			sum += s.missingCosts[k]
		case p|q < 0:
			sum += s.missingCosts[k] - 0.5
		case p != q && (p^q)%maxLevelAxes == 0:
			sum++
		}
	}
	return sum
}
