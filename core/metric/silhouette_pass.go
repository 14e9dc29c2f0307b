package metric

import (
	"context"
	"math"
	"slices"

	"pare/core/kernel"
)

// The pass over distances takes one block of points at a time, with two optimisations.
//
// A point's mean distance to a cluster is at least its distance to the centroid, and exceeds that by a bounded
// amount. That excludes all but a few clusters as its neighbour, and distances are computed only to those and to its
// own.
//
// The distances are then summed over spans of spanLength consecutive points. A cluster's sum takes one term for each
// span that lies wholly in it, and single points only from the spans that its boundary crosses.
const spanLength = 8

// silhouettePass holds the merged points, row by row.
type silhouettePass struct {
	dimension       int
	points, weights []float64
	// computeDistances gives distances, or their squares if squared is set.
	computeDistances func(block, rows, out []float64)
	isSquared        bool

	block []float64
	// terms holds the block's weighted distances to each point, then to each span.
	terms []float64
	// neededSpans has a bit for each span to which the block's distances are needed.
	neededSpans []uint64
}

func newSilhouettePass(columns [][]float64, rows []int, weights []float64, distance Distance) *silhouettePass {
	s := &silhouettePass{dimension: len(columns), weights: weights, computeDistances: kernel.ComputeBlockSquaredDistances, isSquared: true}
	if distance == Manhattan {
		s.computeDistances, s.isSquared = kernel.ComputeBlockL1Distances, false
	}
	// Moving the origin to a point keeps centroids exact under a large offset.
	s.points = make([]float64, len(rows)*s.dimension)
	for j, column := range columns {
		for index, i := range rows {
			s.points[index*s.dimension+j] = column[i] - column[0]
		}
	}
	spans := (len(rows) + spanLength - 1) / spanLength
	s.block, s.neededSpans = make([]float64, s.dimension*kernel.BlockSize), make([]uint64, (spans+63)/64)
	s.terms = make([]float64, (len(rows)+spans)*kernel.BlockSize)
	return s
}

func (s *silhouettePass) getPoint(i int) []float64 { return s.points[i*s.dimension:][:s.dimension] }

// clusterIndex holds the centroids and spans of one labeling's clusters.
type clusterIndex struct {
	*labeling
	centroids []float64
	// spread is a cluster's mean distance to its centroid, squared if isSquared. Added to a point's distance to the
	// centroid, it bounds the point's mean distance to the cluster.
	spread []float64
	terms  [][]int32
	spans  [][]uint64

	bounds []float64
	// candidates lists the clusters that the current block needs.
	candidates []int32
}

func (s *silhouettePass) indexClusters(l *labeling) *clusterIndex {
	k, n := len(l.sizes), len(l.labels)
	c := &clusterIndex{
		labeling: l, centroids: make([]float64, k*s.dimension), spread: make([]float64, k),
		terms: make([][]int32, k), spans: make([][]uint64, k), bounds: make([]float64, k*kernel.BlockSize),
	}
	for i, label := range l.labels {
		kernel.Axpy(s.weights[i]/l.sizes[label], s.getPoint(i), c.centroids[label*s.dimension:])
	}
	for i, label := range l.labels {
		c.spread[label] += s.weights[i] / l.sizes[label] * s.computeDistance(s.getPoint(i), c.centroids[label*s.dimension:])
	}
	for label := range c.spans {
		c.spans[label] = make([]uint64, len(s.neededSpans))
	}
	for index := 0; index*spanLength < n; index++ {
		labels := l.labels[index*spanLength : min(n, (index+1)*spanLength)]
		isPure := slices.Min(labels) == slices.Max(labels)
		for i, label := range labels {
			c.spans[label][index/64] |= 1 << (index % 64)
			if isPure {
				c.terms[label] = append(c.terms[label], int32(n+index))
				break
			}
			c.terms[label] = append(c.terms[label], int32(index*spanLength+i))
		}
	}
	return c
}

func (s *silhouettePass) computeDistance(x, y []float64) (distance float64) {
	if s.isSquared {
		return kernel.ComputeSquaredDistance(x, y)
	}
	for j, v := range x {
		distance += math.Abs(v - y[j])
	}
	return distance
}

func (s *silhouettePass) scoreLabelings(ctx context.Context, labelings []*labeling) error {
	all := make([]*clusterIndex, len(labelings))
	for k, l := range labelings {
		all[k] = s.indexClusters(l)
	}
	for from := 0; from < len(s.weights); from += kernel.BlockSize {
		if err := ctx.Err(); err != nil {
			return err
		}
		n := min(kernel.BlockSize, len(s.weights)-from)
		for l := range n {
			kernel.SetLane(s.block, l, s.getPoint(from+l))
		}
		clear(s.neededSpans)
		for _, c := range all {
			s.findCandidateClusters(c, c.labels[from:from+n])
		}
		s.computeNeededDistances()
		for _, c := range all {
			s.scoreBlock(c, from, n)
		}
	}
	return nil
}

// findCandidateClusters lists the clusters that hold a point of the block, or may be the nearest other cluster of
// one, and marks their spans in neededSpans.
func (s *silhouettePass) findCandidateClusters(c *clusterIndex, labels []int) {
	s.computeDistances(s.block, c.centroids, c.bounds)
	for l, label := range labels {
		c.bounds[label*kernel.BlockSize+l] = math.Inf(1)
	}
	var limits [kernel.BlockSize]float64
	kernel.FindMinWithOffsets(c.bounds, c.spread, &limits)
	for l, label := range labels {
		c.bounds[label*kernel.BlockSize+l] = -1
		limits[l] = limits[l]*(1+1e-9) + 1e-300
	}
	clear(limits[len(labels):])
	c.candidates = kernel.AppendRowsWithinLimits(c.candidates[:0], c.bounds, &limits)
	for _, label := range c.candidates {
		for word, bits := range c.spans[label] {
			s.neededSpans[word] |= bits
		}
	}
}

func (s *silhouettePass) computeNeededDistances() {
	n := len(s.weights)
	for index := 0; index*spanLength < n; index++ {
		if s.neededSpans[index/64]&(1<<(index%64)) != 0 {
			from, to := index*spanLength, min(n, (index+1)*spanLength)
			distances := s.terms[from*kernel.BlockSize : to*kernel.BlockSize]
			s.computeDistances(s.block, s.points[from*s.dimension:], distances)
			kernel.ApplyDistanceWeights(distances, s.weights[from:], s.isSquared, s.terms[(n+index)*kernel.BlockSize:])
		}
	}
}

func (s *silhouettePass) scoreBlock(c *clusterIndex, from, n int) {
	var totals, own, other [kernel.BlockSize]float64
	for l := range other {
		other[l] = math.Inf(1)
	}
	for _, candidate := range c.candidates {
		kernel.SumTerms(s.terms, c.terms[candidate], &totals)
		for l, label := range c.labels[from : from+n] {
			if label == int(candidate) {
				own[l] = totals[l]
			} else if mean := totals[l] / c.sizes[candidate]; mean < other[l] {
				other[l] = mean
			}
		}
	}
	for l := range n {
		c.setScore(from+l, own[l], other[l])
	}
}
