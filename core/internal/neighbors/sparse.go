package neighbors

import (
	"context"
	"math"
)

// invertedIndex lists, for each column, the rows of a RowSet that store a value in it.
type invertedIndex struct {
	// The postings of column j are postings[start[j]:start[j+1]].
	start    []int
	postings []posting
	// norms holds each row's distance from the zero vector.
	norms []float64
}

type posting struct {
	rowIndex int
	value    float64
}

func (s *Space) newIndex(rows []int) *invertedIndex {
	r, next := s.sparse, make([]int, len(s.numeric)+2)
	for _, row := range rows {
		for _, j := range r.Column[r.Start[row]:r.Start[row+1]] {
			next[j+2]++
		}
	}
	for j := range s.numeric {
		next[j+2] += next[j+1]
	}
	index := &invertedIndex{next[:len(next)-1], make([]posting, next[len(next)-1]), make([]float64, len(rows))}
	for rowIndex, row := range rows {
		index.norms[rowIndex] = s.missingOffsets[row]
		for k := r.Start[row]; k < r.Start[row+1]; k++ {
			index.postings[next[r.Column[k]+1]] = posting{rowIndex, r.Value[k]}
			next[r.Column[k]+1]++
			index.norms[rowIndex] += math.Abs(r.Value[k])
		}
	}
	return index
}

// searchSparse computes numeric distances from the index: the sum of the two norms, corrected for each column in
// which both rows store a value.
func searchSparse(ctx context.Context, a, b *NeighborLists) error {
	r, index := a.space.sparse, b.index
	bounds, limits := make([]float64, len(b.rows)), make([]float64, len(b.rows))
	for j := range limits {
		if limits[j] = -1; b.k > 0 {
			limits[j] = math.Inf(1)
		}
	}
	for i, row := range a.rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		first := 0
		if a == b {
			first = i + 1
		}
		copy(bounds[first:], index.norms[first:])
		for k := r.Start[row]; k < r.Start[row+1]; k++ {
			v, postings := r.Value[k], index.postings[index.start[r.Column[k]]:index.start[r.Column[k]+1]]
			for at := len(postings) - 1; at >= 0 && postings[at].rowIndex >= first; at-- {
				p := postings[at]
				bounds[p.rowIndex] += math.Abs(v-p.value) - math.Abs(v) - math.Abs(p.value)
			}
		}
		norm, limit := a.index.norms[i]-distanceQuantum, a.getMaxDistance(i)
		for j := first; j < len(bounds); j++ {
			if bound := bounds[j] + norm; bound <= limit || bound <= limits[j] {
				limit, limits[j] = insertSparsePair(a, i, b, j, bound+distanceQuantum)
			}
		}
	}
	return nil
}

// insertSparsePair inserts row i of a and row j of b into each other's lists, given their numericDistance, and
// returns the largest distance in each list.
func insertSparsePair(a *NeighborLists, i int, b *NeighborLists, j int, numericDistance float64) (forward, reverse float64) {
	from, to := a.rows[i], b.rows[j]
	distance := quantizeDistance(numericDistance + a.space.computeLevelDistance(from, to))
	if from == to {
		distance = emptySlot.distance
	}
	return a.insertNeighbor(i, neighbor{distance: distance, row: int32(to)}), b.insertNeighbor(j, neighbor{distance: distance, row: int32(from)})
}
