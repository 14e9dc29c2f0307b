package neighbors

import (
	"context"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/split"
)

// RowSet is a subset of the rows of a Space, indexed for searching.
type RowSet struct {
	space *Space
	rows  []int
	// A dense space has blocks, and a sparse one an index.
	blocks []block
	index  *invertedIndex
}

// NewRowSet indexes rows, which may be empty.
func (s *Space) NewRowSet(rows []int) *RowSet {
	set := &RowSet{space: s, rows: slices.Clone(rows)}
	// In a sorted table each candidate would be the nearest so far and pass the prefilter, so the rows are shuffled.
	estimator.NewRand(0).Shuffle(len(rows), func(a, b int) { set.rows[a], set.rows[b] = set.rows[b], set.rows[a] })
	if s.sparse != nil {
		set.index = s.newIndex(set.rows)
	} else if len(rows) > 0 {
		set.partitionRows(0, len(rows))
	}
	return set
}

// FindNeighborsIn returns, for each row of set, its k nearest other rows in candidates.
func (set *RowSet) FindNeighborsIn(ctx context.Context, candidates *RowSet, k int) (*NeighborLists, error) {
	a := newNeighborLists(set, k)
	return a, searchNeighbors(ctx, a, newNeighborLists(candidates, 0))
}

// FindNeighborsWithin is FindNeighborsIn with set as the candidates. It computes each distance once.
func (set *RowSet) FindNeighborsWithin(ctx context.Context, k int) (*NeighborLists, error) {
	a := newNeighborLists(set, k)
	return a, searchNeighbors(ctx, a, a)
}

// FindNeighborsBetween is FindNeighborsIn in both directions, for disjoint sets. It computes each distance once.
func (set *RowSet) FindNeighborsBetween(ctx context.Context, other *RowSet, k int) (forward, reverse *NeighborLists, err error) {
	forward, reverse = newNeighborLists(set, k), newNeighborLists(other, k)
	return forward, reverse, searchNeighbors(ctx, forward, reverse)
}

// searchNeighbors fills the lists of a from the rows of b, and the reverse.
func searchNeighbors(ctx context.Context, a, b *NeighborLists) error {
	if a.index != nil {
		return searchSparse(ctx, a, b)
	}
	return searchDense(ctx, a, b)
}

// FindRepresentatives returns, for each row of d, a row with the same k nearest rows in each class. That is the row
// itself, unless k+1 duplicates of it in its class come first. Only rows that represent themselves need to be
// searched.
func FindRepresentatives(d *dataset.Dataset, k int) []int {
	representatives := dataset.ListIndices(d.RowCount)
	duplicates, duplicateCount := split.GroupDuplicates(&dataset.Dataset{Features: &dataset.Features{RowCount: d.RowCount, Columns: d.Columns}})
	if duplicateCount <= k {
		return representatives
	}
	type copies struct{ count, last int }
	seen := map[[2]int]copies{}
	for i, duplicateGroup := range duplicates.Groups {
		key := [2]int{duplicateGroup, d.Labels[i]}
		if c := seen[key]; c.count > k {
			representatives[i] = c.last
		} else {
			seen[key] = copies{c.count + 1, i}
		}
	}
	return representatives
}

// EstimateSeconds estimates the time to search the given number of row pairs in a table of the given shape.
func EstimateSeconds(shape dataset.Shape, pairs float64) float64 {
	if IsSparse(shape) {
		return pairs * (4e-9 + shape.CellCount/shape.RowCount*1e-10)
	}
	return pairs * (shape.ColumnCount + 10) * 1.2e-10
}
