package neighbors

import (
	"math"

	"pare/core/kernel"
)

// DifferenceAccumulator sums, for each column, the weighted differences between pairs of rows.
type DifferenceAccumulator struct {
	space                *Space
	numeric, categorical []float64
	// rowWeights[i] is the total weight of the pairs that include row i.
	rowWeights []float64
}

// NewDifferenceAccumulator returns an empty accumulator.
func (s *Space) NewDifferenceAccumulator() *DifferenceAccumulator {
	return &DifferenceAccumulator{s, make([]float64, len(s.numeric)), make([]float64, len(s.categorical)), make([]float64, s.data.RowCount)}
}

// AddPair adds the differences between rows a and b, multiplied by weight.
func (t *DifferenceAccumulator) AddPair(a, b int, weight float64) {
	s := t.space
	if s.sparse == nil {
		kernel.AddAbsDifferences(weight, s.getRow(a), s.getRow(b), t.numeric)
	} else {
		t.addSparse(a, b, weight)
	}
	x, y := s.getLevels(a), s.getLevels(b)
	for k, cost := range s.missingCosts {
		t.categorical[k] += weight * computeLevelDifference(x[k], y[k], cost)
	}
	t.rowWeights[a] += weight
	t.rowWeights[b] += weight
}

func (t *DifferenceAccumulator) addSparse(a, b int, weight float64) {
	r := t.space.sparse
	x, xEnd, y, yEnd := r.Start[a], r.Start[a+1], r.Start[b], r.Start[b+1]
	for x < xEnd || y < yEnd {
		switch {
		case y == yEnd || x < xEnd && r.Column[x] < r.Column[y]:
			t.numeric[r.Column[x]] += weight * math.Abs(r.Value[x])
			x++
		case x == xEnd || r.Column[y] < r.Column[x]:
			t.numeric[r.Column[y]] += weight * math.Abs(r.Value[y])
			y++
		default:
			t.numeric[r.Column[x]] += weight * math.Abs(r.Value[x]-r.Value[y])
			x, y = x+1, y+1
		}
	}
}

// ComputeColumnSums returns the accumulated sum for every column of the data.
func (t *DifferenceAccumulator) ComputeColumnSums() []float64 {
	d := t.space.data
	sums := make([]float64, len(d.Columns))
	for k, j := range t.space.categorical {
		sums[j] = t.categorical[k]
	}
	for k, j := range t.space.numeric {
		sums[j] = t.numeric[k]
		c := &d.Columns[j]
		for index, v := range c.Values {
			if math.IsNaN(v) {
				if c.Sparse {
					index = int(c.Index[index])
				}
				sums[j] += 0.5 * t.rowWeights[index]
			}
		}
	}
	return sums
}
