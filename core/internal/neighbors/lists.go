package neighbors

import (
	"iter"
	"math"
	"slices"
)

// NeighborLists holds the k nearest rows found for each row of a RowSet. Ties are broken by the lower row index.
type NeighborLists struct {
	*RowSet
	k int
	// The neighbours of rows[i] are slots[i*k:][:k], nearest first, followed by any empty slots.
	slots []neighbor
}

type neighbor struct {
	distance float64
	row      int32
	// isApproximate is true while distance comes from the embedding.
	isApproximate bool
}

var emptySlot = neighbor{distance: math.Inf(1), row: -1}

func newNeighborLists(set *RowSet, k int) *NeighborLists {
	return &NeighborLists{set, k, slices.Repeat([]neighbor{emptySlot}, len(set.rows)*k)}
}

// getMaxDistance returns the distance in the last slot of list i, which a candidate must not exceed.
func (l *NeighborLists) getMaxDistance(i int) float64 {
	if l.k == 0 {
		return -1
	}
	return l.slots[(i+1)*l.k-1].distance
}

// insertNeighbor inserts n into list i if it is among the k nearest, and returns getMaxDistance. It computes exact
// distances only where the approximate ones are too close to decide the order.
func (l *NeighborLists) insertNeighbor(i int, n neighbor) float64 {
	list, margin := l.slots[i*l.k:][:l.k], 2*l.space.tolerance
	index := len(list)
	for ; index > 0; index-- {
		other := &list[index-1]
		if difference := other.distance - n.distance; !(difference > margin) {
			if difference < -margin {
				break
			}
			if n, *other = l.refineDistance(i, n), l.refineDistance(i, *other); n.distance > other.distance || n.distance == other.distance && n.row > other.row {
				break
			}
		}
		if index < len(list) {
			list[index] = *other
		}
	}
	if index < len(list) {
		list[index] = n
	}
	return l.getMaxDistance(i)
}

// refineDistance returns n, a neighbor in list i, with its exact distance.
func (l *NeighborLists) refineDistance(i int, n neighbor) neighbor {
	if n.isApproximate {
		return neighbor{distance: l.space.computeDistance(l.rows[i], int(n.row)), row: n.row}
	}
	return n
}

// All yields each row with its neighbours, nearest first, in a reused slice. There are fewer than k if there were
// fewer candidates.
func (l *NeighborLists) All() iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		rows := make([]int, 0, l.k)
		for i, row := range l.rows {
			rows = rows[:0]
			for _, n := range l.slots[i*l.k:][:l.k] {
				if n.row >= 0 {
					rows = append(rows, int(n.row))
				}
			}
			if !yield(row, rows) {
				return
			}
		}
	}
}
