package cluster

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/kernel"
)

// A run ends once the squared shifts of all centres sum to this fraction of the mean variance of a coordinate.
const convergenceTolerance = 1e-4

// isLarge reports whether the points exceed 2 MB, and so a processor's L2 cache.
func isLarge(p *kernel.Points) bool { return p.Count*p.DimensionCount > 1<<18 }

// lloydSolver is one run of Lloyd's algorithm. Hamerly's bounds skip the nearest-centre search for most points.
type lloydSolver struct {
	points  *kernel.Points
	centres []float64
	labels  []int
	// Point i is at most upperBounds[i] from its centre, and at least lowerBounds[i] from any other.
	upperBounds, lowerBounds []float64
	// sums, weights and sizes total each cluster's points.
	sums, weights []float64
	sizes         []int
	centerShifts  []float64
	centerBounds  []centerBound
	// lastShift is the sum of the squared centerShifts, after iterationCount iterations.
	lastShift      float64
	iterationCount int

	// allIndices lists every point, and unresolved has the same capacity.
	allIndices, unresolved []int
	// pending lists the points queued for searchPending. The rest is scratch space.
	pending                      []int
	block, squaredDistances, row []float64
}

func newLloydSolver(s *seeder) *lloydSolver {
	p, k := s.points, s.countCenters()
	r := &lloydSolver{
		points: p, centres: s.centerRows, labels: s.nearest, upperBounds: s.minDistances, lowerBounds: s.secondDistances,
		sums: make([]float64, k*p.DimensionCount), weights: make([]float64, k), sizes: make([]int, k), centerShifts: make([]float64, k), centerBounds: make([]centerBound, k),
		allIndices: dataset.ListIndices(p.Count), unresolved: make([]int, p.Count),
		block: make([]float64, p.DimensionCount*kernel.BlockSize), squaredDistances: make([]float64, k*kernel.BlockSize), row: make([]float64, p.DimensionCount),
	}
	for i, c := range r.labels {
		r.upperBounds[i], r.lowerBounds[i] = math.Sqrt(r.upperBounds[i]), math.Sqrt(r.lowerBounds[i])
		r.updateTotals(i, c, 1)
		if r.upperBounds[i] > r.centerBounds[c].radius {
			r.centerBounds[c].radius = r.upperBounds[i]
		}
	}
	return r
}

func (r *lloydSolver) getCenter(c int) []float64 {
	return r.centres[c*r.points.DimensionCount:][:r.points.DimensionCount]
}

// updateTotals adds point i to the totals of cluster c or, with sign -1, subtracts it.
func (r *lloydSolver) updateTotals(i, c, sign int) {
	w := float64(sign) * r.points.Weights[i]
	kernel.Axpy(w, r.points.CopyPoint(i, r.row), r.sums[c*r.points.DimensionCount:])
	r.weights[c] += w
	r.sizes[c] += sign
}

// runToConvergence may be called again, with a lower tolerance, to continue the run.
func (r *lloydSolver) runToConvergence(ctx context.Context, steps int, tolerance float64) (solution, error) {
	for r.iterationCount < max(1, steps) && (r.iterationCount == 0 || r.lastShift > tolerance) {
		if err := ctx.Err(); err != nil {
			return solution{}, err
		}
		r.lastShift = r.moveCentres()
		r.reassignPoints()
		r.iterationCount++
	}
	found := solution{labels: r.labels, clusterCount: len(r.sizes), getCenter: r.getCenter}
	for i, c := range r.labels {
		found.inertia += r.points.Weights[i] * kernel.ComputeSquaredDistance(r.points.CopyPoint(i, r.row), r.getCenter(c))
	}
	found.resume = func(tolerance float64) (solution, error) { return r.runToConvergence(ctx, steps, tolerance) }
	return found, nil
}

// moveCentres puts each centre on the mean of its points, and returns the sum of the squared moves.
func (r *lloydSolver) moveCentres() (moved float64) {
	for c, weight := range r.weights {
		if r.centerShifts[c] = 0; r.sizes[c] == 0 || weight <= 0 {
			continue
		}
		kernel.ShiftScale(r.sums[c*len(r.row):][:len(r.row)], 0, 1/weight, r.row)
		squaredDistance := kernel.ComputeSquaredDistance(r.row, r.getCenter(c))
		copy(r.getCenter(c), r.row)
		r.centerShifts[c] = math.Sqrt(squaredDistance)
		moved += squaredDistance
	}
	return moved
}

// centerBound bounds the distances from one cluster's points to the other centres after an update.
type centerBound struct {
	// radius is the distance of the cluster's farthest point at the start. It only classifies centres as near or far:
	// the bounds hold for any value.
	radius float64
	// maxNearShift is the largest shift of a near centre.
	maxNearShift float64
	// minCenterDistance is the distance to the nearest other centre, and minFarDistance that to the nearest far one.
	minCenterDistance, minFarDistance float64
}

// updateCenterBounds recomputes centerBounds. With more centre pairs than points, their distances would cost more
// than they save, and every centre counts as near.
func (r *lloydSolver) updateCenterBounds() {
	maxShift, k := slices.Max(r.centerShifts), len(r.centerShifts)
	for c := range r.centerBounds {
		o := &r.centerBounds[c]
		if o.maxNearShift, o.minCenterDistance, o.minFarDistance = maxShift, 0, math.Inf(1); k*k > len(r.labels) {
			continue
		}
		o.maxNearShift, o.minCenterDistance = 0, math.Inf(1)
		for other, move := range r.centerShifts {
			if other == c {
				continue
			}
			distance := math.Sqrt(kernel.ComputeSquaredDistance(r.getCenter(c), r.getCenter(other)))
			if o.minCenterDistance = min(o.minCenterDistance, distance); distance > 2*o.radius {
				o.minFarDistance = min(o.minFarDistance, distance)
			} else {
				o.maxNearShift = max(o.maxNearShift, move)
			}
		}
	}
}

// tieMargin sends a near tie to searchCenters, which breaks it by index.
const tieMargin = 1 + 1e-9

// reassignPoints gives each point its nearest centre.
func (r *lloydSolver) reassignPoints() {
	r.updateCenterBounds()
	extractionCost := 8
	if isLarge(r.points) {
		extractionCost = 32
	}
	for unresolved := r.loosenBounds(); len(unresolved) > 0; {
		b, n := unresolved[0]/kernel.BlockSize, 1
		for n < len(unresolved) && unresolved[n]/kernel.BlockSize == b {
			n++
		}
		// Extracting a point from its block costs about as much as its distances to a few centres, or to many if it is
		// not in the cache.
		if k := len(r.centerShifts); n*(k+extractionCost) > kernel.BlockSize*k {
			r.searchCenters(r.points.Block(b), r.allIndices[b*kernel.BlockSize:min((b+1)*kernel.BlockSize, len(r.allIndices))])
		} else {
			r.tightenBounds(unresolved[:n])
		}
		unresolved = unresolved[n:]
	}
	r.searchPending()
}

// tightenBounds computes each point's distance to its own centre, and queues those whose assignment is still
// unproven.
func (r *lloydSolver) tightenBounds(points []int) {
	for _, i := range points {
		c := r.labels[i]
		r.upperBounds[i] = math.Sqrt(kernel.ComputeSquaredDistance(r.points.CopyPoint(i, r.row), r.getCenter(c)))
		if r.centerBounds[c].provesAssignment(r.upperBounds[i], r.lowerBounds[i]) {
			continue
		}
		kernel.SetLane(r.block, len(r.pending), r.row)
		if r.pending = append(r.pending, i); len(r.pending) == kernel.BlockSize {
			r.searchPending()
		}
	}
}

func (r *lloydSolver) searchPending() {
	r.searchCenters(r.block, r.pending)
	r.pending = r.pending[:0]
}

// provesAssignment reports whether the bounds upper and lower prove that a point keeps its centre.
func (o *centerBound) provesAssignment(upper, lower float64) bool {
	return upper*tieMargin <= lower || 2*upper*tieMargin <= o.minCenterDistance
}

// loosenBounds widens each point's bounds by the centres' shifts, and returns the points whose assignment they do
// not prove.
func (r *lloydSolver) loosenBounds() []int {
	uppers, lowers, n := r.upperBounds[:len(r.labels)], r.lowerBounds[:len(r.labels)], 0
	for i, c := range r.labels {
		o := &r.centerBounds[c]
		upper, lower := uppers[i]+r.centerShifts[c], lowers[i]-o.maxNearShift
		if o.minFarDistance-upper < lower {
			lower = o.minFarDistance - upper
		}
		if uppers[i], lowers[i] = upper, lower; !o.provesAssignment(upper, lower) {
			r.unresolved[n] = i
			n++
		}
	}
	return r.unresolved[:n]
}

// searchCenters assigns the listed points, whose coordinates are in block, to their nearest centres.
func (r *lloydSolver) searchCenters(block []float64, points []int) {
	var closest kernel.NearestRows
	kernel.ComputeBlockSquaredDistances(block, r.centres, r.squaredDistances)
	closest.FindNearest(r.squaredDistances)
	for l, i := range points {
		r.upperBounds[i], r.lowerBounds[i] = math.Sqrt(closest.MinDistance[l]), math.Sqrt(closest.SecondMinDistance[l])
		if c := int(closest.RowIndex[l]); c != r.labels[i] {
			r.updateTotals(i, r.labels[i], -1)
			r.updateTotals(i, c, 1)
			r.labels[i] = c
		}
	}
}
