package neighbors

import (
	"context"

	"pare/core/dataset"
	"pare/core/kernel"
)

// searchBlock is a block with its state during a search.
type searchBlock struct {
	*block
	lists *NeighborLists
	// limits holds, by tile, the embedded distance below which a row may enter each row's list. It is 0 if there are no
	// lists.
	limits []kernel.L1TileValues
}

// denseSearch compares pairs of blocks, and reuses its buffers between pairs.
type denseSearch struct {
	*Space
	forwardRows, reverseRows []int
	box                      []kernel.L1Interval
	distances, zeroLimits    kernel.L1TileValues
}

// infiniteL1Limit exceeds every embedded distance.
const infiniteL1Limit = kernel.MaxL1Distance / 2

// searchDense visits pairs of blocks in order of centroid distance. The limits then tighten early, and few rows are
// in range of a distant block.
func searchDense(ctx context.Context, a, b *NeighborLists) error {
	s, as := &denseSearch{Space: a.space}, newSearchBlocks(a)
	bs := as
	if a != b {
		bs = newSearchBlocks(b)
	}
	pairs, distances := make([][2]int32, 0, len(as)*len(bs)), make([]float64, 0, len(as)*len(bs))
	for x := range as {
		for y := range bs {
			if a != b || x <= y {
				pairs, distances = append(pairs, [2]int32{int32(x), int32(y)}), append(distances, kernel.ComputeL1Distance(as[x].centroid, bs[y].centroid))
			}
		}
	}
	for _, index := range dataset.ArgsortValues(distances) {
		if ctx.Err() != nil {
			break
		}
		s.compareBlocks(&as[pairs[index][0]], &bs[pairs[index][1]])
	}
	return ctx.Err()
}

func newSearchBlocks(l *NeighborLists) []searchBlock {
	blocks := make([]searchBlock, len(l.blocks))
	for k := range blocks {
		b := &l.blocks[k]
		blocks[k] = searchBlock{b, l, make([]kernel.L1TileValues, len(b.norms))}
		for i := range min(b.size, b.size*l.k) {
			*blocks[k].getLimit(i) = infiniteL1Limit
		}
	}
	return blocks
}

func (x *searchBlock) getLimit(i int) *int32 {
	return &x.limits[uint(i)/kernel.L1TileSize][uint(i)%kernel.L1TileSize]
}

// compareBlocks computes each distance between x and y once, for both directions, unless it is cheaper to search
// from each block with only the rows in range of the other.
func (s *denseSearch) compareBlocks(x, y *searchBlock) {
	if x != y {
		s.forwardRows, s.reverseRows = s.appendRowsInRange(s.forwardRows[:0], x, y), s.appendRowsInRange(s.reverseRows[:0], y, x)
		if len(s.forwardRows)*len(y.norms)+len(s.reverseRows)*len(x.norms) <= min(x.size*len(y.norms), y.size*len(x.norms)) {
			for _, i := range s.forwardRows {
				s.updateNeighbors(x, i, y, false)
			}
			for _, i := range s.reverseRows {
				s.updateNeighbors(y, i, x, false)
			}
			return
		}
	}
	if x.size*len(y.norms) > y.size*len(x.norms) {
		x, y = y, x
	}
	for i := range x.size {
		s.updateNeighbors(x, i, y, true)
	}
}

// appendRowsInRange appends the indices of the rows of x that could have a nearer neighbour in y.
func (s *denseSearch) appendRowsInRange(rows []int, x, y *searchBlock) []int {
	if x.lists.k == 0 {
		return rows
	}
	box := s.box[:0]
	for axis, extent := range y.box {
		if own := &x.box[axis]; own.Low < extent.Low || own.High > extent.High {
			box = append(box, extent)
		}
	}
	s.box = box
	for tile := range x.limits {
		for mask := kernel.FindPointsNearBox(box, x.getTile(tile), &x.limits[tile]); mask != 0; {
			rows = append(rows, tile*kernel.L1TileSize+mask.PopPoint())
		}
	}
	return rows
}

// updateNeighbors inserts the rows of y into the list of row i of x and, if isMutual, that row into their lists.
func (s *denseSearch) updateNeighbors(x *searchBlock, i int, y *searchBlock, isMutual bool) {
	from, limit, first := x.lists.rows[x.start+i], x.getLimit(i), 0
	if x == y {
		first = i + 1
	}
	point, unit := s.getPoint(from), 1/s.scale
	for tile := first / kernel.L1TileSize; tile < len(y.norms); tile++ {
		reverseLimits := &s.zeroLimits
		if isMutual {
			reverseLimits = &y.limits[tile]
		}
		for mask := kernel.FindPointsNearQuery(point, s.norms[from], *limit, y.getTile(tile), &y.norms[tile], reverseLimits, &s.distances); mask != 0; {
			lane := mask.PopPoint()
			j := tile*kernel.L1TileSize + lane
			to, embedded := y.lists.rows[y.start+j], s.distances[lane]
			if from == to || j < first {
				continue
			}
			distance := float64(embedded) * unit
			if len(s.inexactColumns) > 0 {
				distance += s.computeUnderestimate(from, to)
			}
			if embedded < *limit {
				*limit = s.computeLimit(x.lists.insertNeighbor(x.start+i, neighbor{distance, int32(to), true}))
			}
			if embedded < reverseLimits[lane] {
				reverseLimits[lane] = s.computeLimit(y.lists.insertNeighbor(y.start+j, neighbor{distance, int32(from), true}))
			}
		}
	}
}

// computeLimit returns an embedded distance above that of every row that could precede a neighbor at distance.
func (e *embedding) computeLimit(distance float64) int32 {
	if limit := (distance+2*e.tolerance)*e.scale + 1; limit < infiniteL1Limit {
		return int32(limit)
	}
	return infiniteL1Limit
}
