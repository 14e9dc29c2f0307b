package cluster

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"pare/core/kernel"
)

// seeder holds the state of k-means++: each new centre is a point, drawn with probability proportional to its weight
// times its squared distance from the centres so far.
type seeder struct {
	points *kernel.Points
	pairs  [][]float64 // from computePairwiseDistances, or nil
	// chosen lists the points that are centres.
	chosen []int
	// centerRows holds their coordinates, row-major, unless pairs is set.
	centerRows []float64
	// nearest, least and second give each point's centre, and its squared
	// distances from that one and from the next nearest.
	nearest                       []int
	minDistances, secondDistances []float64

	cumulativeWeights []float64 // running totals of the sampling weights, at the end of each chunk
	candidates        []int
	rows              []float64          // the candidates' coordinates
	squaredDistances  []float64          // from each block to every candidate
	costs             [batchSize]float64 // the weighted sum of squared distances, if each candidate became a centre
	blocks            []seedBlock
}

// seedBlock lets the triangle inequality exclude a candidate for a whole block of points that share a centre.
type seedBlock struct {
	label int
	// A candidate whose squared distance from centre label exceeds nearestReach is no point's nearest centre, and past
	// secondReach it is not the second nearest either. Both are infinite if the points' centres differ.
	nearestReach, secondReach float64
	// measuredMask has bit c set if squaredDistances holds the block's distances to candidate c.
	measuredMask uint
}

// Up to maxGreedyCount centres, each is the best of a few candidates. With more, one poor centre matters little, and
// each batch of batchSize candidates gives several centres.
const (
	maxGreedyCount = 100
	batchSize      = 8
)

// seedCenters picks k centres, or fewer if every point coincides with one.
func seedCenters(ctx context.Context, p *kernel.Points, pairs [][]float64, k int, rng *rand.Rand) (*seeder, error) {
	infinities := slices.Repeat([]float64{math.Inf(1)}, len(p.Weights))
	clear(infinities[p.Count:]) // no centre is nearer to the padding of the last block
	s := &seeder{points: p, pairs: pairs, nearest: make([]int, p.Count), minDistances: infinities, secondDistances: slices.Clone(infinities)}
	s.blocks = slices.Repeat([]seedBlock{{nearestReach: math.Inf(1), secondReach: math.Inf(1)}}, p.BlockCount())
	s.drawCandidates(1, rng)
	s.acceptCandidate(0)
	for s.countCenters() < k && ctx.Err() == nil {
		if k <= maxGreedyCount {
			if !s.drawCandidates((3+int(math.Log(float64(k))))/2*2, rng) {
				break
			}
			s.acceptCandidate(s.findBestCandidate())
		} else if s.drawCandidates(min(batchSize, k-s.countCenters()), rng) {
			s.acceptBatch(rng)
		} else {
			break
		}
	}
	return s, ctx.Err()
}

func (s *seeder) countCenters() int { return len(s.chosen) }

// copyPoints returns the listed points as a row-major matrix, reusing buffer if it has the capacity.
func copyPoints(p *kernel.Points, list []int, buffer []float64) []float64 {
	rows := slices.Grow(buffer[:0], len(list)*p.DimensionCount)[:len(list)*p.DimensionCount]
	for c, i := range list {
		p.CopyPoint(i, rows[c*p.DimensionCount:])
	}
	return rows
}

// drawCandidates draws n candidates and computes their distances to the points that they may be nearest to. It reports
// false if every point coincides with a centre.
func (s *seeder) drawCandidates(n int, rng *rand.Rand) bool {
	p, total := s.points, 0.0
	s.cumulativeWeights = s.cumulativeWeights[:0]
	for from := 0; from < p.Count; from += chunkSize {
		total += s.sumSamplingWeights(from, min(from+chunkSize, p.Count))
		s.cumulativeWeights = append(s.cumulativeWeights, total)
	}
	if s.countCenters() > 0 && !(total > 0) {
		return false
	}
	s.candidates = s.candidates[:0]
	for range n {
		s.candidates = append(s.candidates, s.findPointAt(rng.Float64()*total))
	}
	if s.pairs == nil {
		s.rows = copyPoints(p, s.candidates, s.rows)
	}
	s.squaredDistances = slices.Grow(s.squaredDistances[:0], n*len(p.Weights))[:n*len(p.Weights)]
	s.scoreCandidates(total)
	return true
}

// scoreCandidates sets costs, and the distances from each candidate to the blocks that may be nearest to it.
// totalCost is the weighted sum of minDistances.
func (s *seeder) scoreCandidates(totalCost float64) {
	p, n := s.points, len(s.candidates)
	centerDistances := make([][batchSize]float64, max(1, s.countCenters()))
	for c := range n {
		for label, distance := range s.measureCenters(c) {
			centerDistances[label][c] = distance
		}
	}
	var changes [batchSize]kernel.PartialSum
	for b := range s.blocks {
		block, mask := &s.blocks[b], uint(0)
		for c, distance := range centerDistances[block.label][:n] {
			if distance <= block.nearestReach {
				mask |= 1 << (c & 63)
			}
		}
		if block.measuredMask = mask; mask != 0 {
			from := b * kernel.BlockSize
			kernel.AddDistanceReductions(s.measureBlock(b, mask), mask, s.minDistances[from:], p.Weights[from:], changes[:])
		}
	}
	for c := range n {
		s.costs[c] = totalCost + changes[c].Total()
	}
}

// measureCenters returns the squared distances from candidate c to the centres, or one zero if there is no centre.
func (s *seeder) measureCenters(c int) []float64 {
	distances, n := make([]float64, max(1, len(s.chosen))), s.points.DimensionCount
	for label, i := range s.chosen {
		if s.pairs != nil {
			distances[label] = s.pairs[s.candidates[c]][i]
		} else {
			distances[label] = kernel.ComputeSquaredDistance(s.rows[c*n:][:n], s.centerRows[label*n:])
		}
	}
	return distances
}

// measureBlock returns the squared distances from block b to all candidates, after updating those to each candidate c
// for which mask has bit c set.
func (s *seeder) measureBlock(b int, mask uint) []float64 {
	distances := s.getBlockDistances(b)
	if s.pairs == nil {
		kernel.ComputeSelectedSquaredDistances(s.points.Block(b), s.rows, mask, distances)
		return distances
	}
	for c, i := range s.candidates {
		*(*[kernel.BlockSize]float64)(distances[c*kernel.BlockSize:]) = [kernel.BlockSize]float64(s.pairs[i][b*kernel.BlockSize:])
	}
	return distances
}

func (s *seeder) getBlockDistances(b int) []float64 {
	size := len(s.candidates) * kernel.BlockSize
	return s.squaredDistances[b*size:][:size]
}

// chunkSize is the number of points per entry of cumulativeWeights.
const chunkSize = 256

// sumSamplingWeights sums the sampling weights of the points in [from, to).
func (s *seeder) sumSamplingWeights(from, to int) float64 {
	if s.countCenters() == 0 {
		return kernel.SumVector(s.points.Weights[from:to])
	}
	return kernel.Dot(s.points.Weights[from:to], s.minDistances[from:to])
}

// findPointAt returns the first point at which the cumulative sampling weight exceeds threshold.
func (s *seeder) findPointAt(threshold float64) int {
	k := sort.Search(len(s.cumulativeWeights)-1, func(k int) bool { return s.cumulativeWeights[k] > threshold })
	if k > 0 {
		threshold -= s.cumulativeWeights[k-1]
	}
	from := k * chunkSize
	return from + sort.Search(min(chunkSize, s.points.Count-from)-1, func(l int) bool { return s.sumSamplingWeights(from, from+l+1) > threshold })
}

// findBestCandidate returns the index of the candidate that minimises the sum of squared distances.
func (s *seeder) findBestCandidate() int {
	best, tolerance := 0, (1-kernel.TieFactor)*s.cumulativeWeights[len(s.cumulativeWeights)-1]
	for c, cost := range s.costs[:len(s.candidates)] {
		if cost < s.costs[best]-tolerance {
			best = c
		}
	}
	return best
}

// acceptBatch accepts each candidate with the fraction of its sampling weight that remains after the earlier ones,
// which is equivalent to drawing them one at a time.
func (s *seeder) acceptBatch(rng *rand.Rand) {
	before := make([]float64, len(s.candidates))
	for c, i := range s.candidates {
		before[c] = s.minDistances[i]
	}
	for c, i := range s.candidates {
		if uniform := rng.Float64(); c == 0 || uniform*before[c] < s.minDistances[i] {
			s.acceptCandidate(c)
		}
	}
}

// acceptCandidate makes candidate c a centre.
func (s *seeder) acceptCandidate(c int) {
	p, label, centerDistances := s.points, s.countCenters(), s.measureCenters(c)
	if s.chosen = append(s.chosen, s.candidates[c]); s.pairs == nil {
		s.centerRows = append(s.centerRows, s.rows[c*p.DimensionCount:][:p.DimensionCount]...)
	}
	for b := range s.blocks {
		if centerDistances[s.blocks[b].label] > s.blocks[b].secondReach {
			continue
		}
		if s.blocks[b].measuredMask&(1<<c) == 0 {
			s.measureBlock(b, 1<<c)
		}
		distances := (*[kernel.BlockSize]float64)(s.getBlockDistances(b)[c*kernel.BlockSize:])
		if kernel.IsAnyBelowLimit(distances, (*[kernel.BlockSize]float64)(s.secondDistances[b*kernel.BlockSize:])) {
			s.updateBlock(b, label, distances)
		}
	}
}

// updateBlock takes the squared distances from block b to the new centre label.
func (s *seeder) updateBlock(b, label int, distances *[kernel.BlockSize]float64) {
	from := b * kernel.BlockSize
	nearest := s.nearest[from:min(from+kernel.BlockSize, len(s.nearest))]
	first, second := (*[kernel.BlockSize]float64)(s.minDistances[from:]), (*[kernel.BlockSize]float64)(s.secondDistances[from:])
	var maxFirst, maxSecond float64
	for l, d := range distances[:len(nearest)] {
		switch {
		case d >= second[l]:
		case d < first[l]*kernel.TieFactor:
			nearest[l], first[l], second[l] = label, d, first[l]
		default:
			second[l] = d
		}
		if nearest[l] != nearest[0] {
			maxFirst = math.Inf(1)
		} else if first[l] > maxFirst {
			maxFirst = first[l]
		}
		if second[l] > maxSecond {
			maxSecond = second[l]
		}
	}
	block, reach := &s.blocks[b], math.Sqrt(maxFirst)+math.Sqrt(maxSecond)
	block.label, block.nearestReach, block.secondReach = nearest[0], 4*maxFirst*tieMargin, reach*reach*tieMargin
}
