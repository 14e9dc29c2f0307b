package knn

import (
	"context"
	"math"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
)

// treeSearch finds exact neighbors. It searches by float32 distances, with a tolerance for their rounding, and
// recomputes ambiguous candidates in float64. Queries descend the tree in batches, so that a block is read once for
// many.
type treeSearch struct {
	*kdTree
	points  distinctPoints
	k       int
	values  [][]float64 // the queries' columns
	queries []query
	// stack holds the active queries of each node on the current path.
	stack     []activeQuery
	deferred  []deferredNode
	distances kernel.L2BlockAxis
}

type query struct {
	neighborList
	coordinates []float32
	// entries holds the coordinates in the order of orderCoordinates.
	entries []kernel.Entry32
	// limit is radius, rounded up to a float32.
	limit float32
}

// activeQuery is a query with its squared distance from a node's bounding box.
type activeQuery struct {
	query           int
	squaredDistance float64
}

// searchTree accumulates the votes for each query. No training column may be sparse.
func (m *model) searchTree(ctx context.Context, queries *dataset.Features, votes []float64) error {
	p := m.findDistinctPoints()
	s := &treeSearch{kdTree: m.newTree(p.firstRows), points: p, k: m.K, values: queries.ColumnVectors()}
	s.initializeQueries(queries.RowCount)
	if err := s.searchSubtree(ctx, s.root, s.stack); err != nil {
		return err
	}
	merged := map[int32][]float64{} // caches the votes of duplicate rows
	for q := range s.queries {
		row := votes[q*m.voteWidth():][:m.voteWidth()]
		for _, n := range s.refineNeighbors(q, m.Labels) {
			if n.rowCount == 1 {
				m.addVote(row, n.point)
				continue
			}
			if merged[n.point] == nil {
				weights := make([]float64, m.voteWidth())
				for i := n.point; i >= 0; i = p.nextRows[i] {
					m.addVote(weights, i)
				}
				merged[n.point] = weights
			}
			numeric.AddScaled(row, 1, merged[n.point])
		}
	}
	return nil
}

// initializeQueries computes the coordinates of n queries, and pushes them on the stack for the root.
func (s *treeSearch) initializeQueries(n int) {
	const maxCoordinate = 1e15 // clamping keeps lower bounds valid and squares finite
	dimensions := s.dimensionCount()
	coordinates, entries := make([]float32, n*dimensions), make([]kernel.Entry32, n*dimensions+1)
	s.queries = make([]query, n)
	storage := make([]neighbor, 2*n)
	for i := range s.queries {
		q := &s.queries[i]
		q.coordinates, q.limit = coordinates[i*dimensions:][:dimensions], math.MaxFloat32
		norm := 0.0
		for a := range s.axes {
			x := s.axes[a].projectValue(s.values[s.axes[a].column][i])
			if math.Abs(x) > maxCoordinate {
				x = math.Copysign(maxCoordinate, x)
			}
			q.coordinates[a], norm = float32(x), norm+x*x
		}
		q.entries = orderCoordinates(entries[i*dimensions:], q.coordinates, float32(norm/float64(dimensions)))
		// Summation has a relative error of 2⁻²⁴ per axis. Rounding the coordinates changes a distance by 2⁻²³ of
		// their norm, which the remaining terms cover once it is squared.
		q.neighbors = storage[2*i : 2*i : 2*i+2]
		q.resetList(s.k, 0x1p-22*float64(dimensions)+1e-4, 1e-8*norm+1e-30)
		s.stack = append(s.stack, activeQuery{query: i})
	}
}

// orderCoordinates returns coordinates in buffer, which needs one spare element. Those furthest from the centre of the
// training rows come first, since they add most to the distance from most rows.
func orderCoordinates(buffer []kernel.Entry32, coordinates []float32, meanSquare float32) []kernel.Entry32 {
	count, high := 0, float32(math.Inf(1))
	for _, low := range [...]float32{6 * meanSquare, meanSquare, -1} {
		for a, x := range coordinates {
			buffer[count] = kernel.Entry32{Index: uint32(a), Value: x}
			count += numeric.BoolToInt(x*x > low) & numeric.BoolToInt(!(x*x > high))
		}
		high = low
	}
	return buffer[:count]
}

// maxCachedCoordinates is the size of a subtree that stays in the CPU cache while successive queries search it.
const maxCachedCoordinates = 1 << 16

// searchSubtree searches node for activeQueries. Each query visits its nearer child first.
func (s *treeSearch) searchSubtree(ctx context.Context, node *kdNode, activeQueries []activeQuery) error {
	if node.rowCount*s.dimensionCount() <= maxCachedCoordinates || node.children[0] == nil {
		for _, v := range activeQueries {
			s.searchForQuery(node, v)
		}
		return ctx.Err()
	}
	// Round 0 searches child 0 for the queries nearer to it, round 1 child 1 for all, and round 2 child 0 for the rest.
	stackStart := len(s.stack)
	for round := range 3 {
		side := round & 1
		for _, v := range activeQueries {
			q := &s.queries[v.query]
			x := q.coordinates[node.axis]
			if side == 0 && (x <= node.threshold) != (round == 0) {
				continue
			}
			if v.squaredDistance += node.childBounds[side].computeSquaredDistance(x) - node.bounds.computeSquaredDistance(x); v.squaredDistance < float64(q.limit) {
				s.stack = append(s.stack, v)
			}
		}
		if len(s.stack) > stackStart {
			if err := s.searchSubtree(ctx, node.children[side], s.stack[stackStart:]); err != nil {
				return err
			}
			s.stack = s.stack[:stackStart]
		}
	}
	return nil
}

// deferredNode is a subtree that a query has yet to search, with its squared distance from the query.
type deferredNode struct {
	node            *kdNode
	squaredDistance float64
}

// searchForQuery searches a subtree for one query.
func (s *treeSearch) searchForQuery(node *kdNode, v activeQuery) {
	q, distance, deferred := &s.queries[v.query], v.squaredDistance, s.deferred[:0]
	for {
		if distance < float64(q.limit) && node.children[0] != nil {
			x := q.coordinates[node.axis]
			nearSide := numeric.BoolToInt(x > node.threshold) & 1
			distance -= node.bounds.computeSquaredDistance(x)
			if farDistance := distance + node.childBounds[1-nearSide].computeSquaredDistance(x); farDistance < float64(q.limit) {
				deferred = append(deferred, deferredNode{node.children[1-nearSide], farDistance})
			}
			node, distance = node.children[nearSide], distance+node.childBounds[nearSide].computeSquaredDistance(x)
			continue
		}
		if distance < float64(q.limit) && kernel.RunL2Prefilter(q.entries, s.blocks[node.block*len(q.coordinates):][:len(q.coordinates)], q.limit, &s.distances) {
			s.collectBlock(v.query, s.rows[node.block*kernel.L2BlockSize:])
		}
		if len(deferred) == 0 {
			s.deferred = deferred
			return
		}
		last := deferred[len(deferred)-1]
		node, distance, deferred = last.node, last.squaredDistance, deferred[:len(deferred)-1]
	}
}

// collectBlock inserts into query i's list those of rows whose entry in distances is below its limit.
func (s *treeSearch) collectBlock(i int, rows []int32) {
	for lane := 0; lane < kernel.L2BlockSize; lane += 4 {
		d, limit := (*[4]float32)(s.distances[lane:]), s.queries[i].limit
		if d[0] < limit || d[1] < limit || d[2] < limit || d[3] < limit {
			s.collectCandidates(i, d, rows[lane:])
		}
	}
}

func (s *treeSearch) collectCandidates(i int, distances *[4]float32, rows []int32) {
	q := &s.queries[i]
	for lane, approximate := range distances {
		if approximate >= q.limit {
			continue
		}
		distance, row := float64(approximate), rows[lane]
		for _, j := range s.hashedColumns {
			if a, b := int(s.columns[j].Values[row]), int(s.values[j][i]); a != b && a%maxLevelAxes == b%maxLevelAxes {
				distance += s.scale * s.scale
			}
		}
		if distance > q.radius {
			continue
		}
		if q.insertNeighbor(neighbor{distance, row, s.points.rowCounts[row]}); q.radius < math.MaxFloat32/2 {
			q.limit = float32(q.radius * (1 + 0x1p-22))
		}
	}
}

// refineNeighbors returns the neighbors of query i after the search, recomputing ambiguous distances in float64.
// It leaves ambiguous neighbors that all have one class in labels, since any of them give the same prediction.
func (s *treeSearch) refineNeighbors(i int, labels []int) []neighbor {
	q := &s.queries[i]
	candidates, rows, isUnanimous := q.neighbors, 0, len(labels) > 0
	for _, n := range candidates {
		rows, isUnanimous = rows+int(n.rowCount), isUnanimous && n.rowCount == 1 && labels[n.point] == labels[candidates[0].point]
	}
	if len(candidates) == 1 || rows <= s.k || isUnanimous {
		return candidates
	}
	q.resetList(s.k, tieTolerance, 0) // it overwrites candidates only behind the read position
	for _, n := range candidates {
		n.distance = 0
		for j := range s.columns {
			c := &s.columns[j]
			n.distance += c.computeSquaredDistance(c.Values[n.point], s.values[j][i])
		}
		if n.distance <= q.radius {
			q.insertNeighbor(n)
		}
	}
	return q.neighbors
}
