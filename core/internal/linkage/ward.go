package linkage

import (
	"math"
	"slices"

	"pare/core/kernel"
)

// centroidSet computes Ward's distances from centroids and sizes, in linear memory.
// The remaining clusters fill the first slots, so a search shortens as they merge.
type centroidSet struct {
	// dimension is even: the last coordinate may be padding.
	dimension int
	// blocks holds the centroids in kernel.Block layout.
	blocks []float64
	// sizes, inverseSizes, norms and clusters are indexed by slot, and slots by cluster. norms holds squared lengths,
	// reduced by a bound on the rounding error of a squared distance that is expanded as |x|² + |y|² − 2 x · y.
	sizes, inverseSizes, norms []float64
	clusters, slots            []int
	first, second              []float64
}

func newCentroidSet(columns [][]float64) *centroidSet {
	pointCount, dimension := len(columns[0]), len(columns)+len(columns)%2
	s := &centroidSet{
		dimension: dimension, blocks: make([]float64, (pointCount+kernel.BlockSize)*dimension), sizes: slices.Repeat([]float64{1}, pointCount),
		clusters: make([]int, pointCount), slots: make([]int, pointCount), first: make([]float64, dimension), second: make([]float64, dimension),
		inverseSizes: slices.Repeat([]float64{1}, pointCount+kernel.BlockSize), norms: make([]float64, pointCount+kernel.BlockSize),
	}
	for i := range pointCount {
		for j, values := range columns {
			s.first[j] = values[i] - values[0] // a large offset would cost the centroids their precision
		}
		s.clusters[i], s.slots[i] = i, i
		s.storeCentroid(i, s.first)
	}
	return s
}

func (s *centroidSet) getBlock(slot int) []float64 {
	size := kernel.BlockSize * s.dimension
	return s.blocks[slot/kernel.BlockSize*size:][:size]
}

func (s *centroidSet) storeCentroid(slot int, centroid []float64) {
	kernel.SetLane(s.getBlock(slot), slot%kernel.BlockSize, centroid)
	s.norms[slot] = kernel.Dot(centroid, centroid) * (1 - 4*float64(s.dimension+2)*kernel.Epsilon)
}

func (s *centroidSet) loadCentroid(slot int, centroid []float64) []float64 {
	block := s.getBlock(slot)[slot%kernel.BlockSize:]
	for j := range centroid {
		centroid[j] = block[j*kernel.BlockSize]
	}
	return centroid
}

func (s *centroidSet) findNearest(a, previous int) (nearest int, distance float64) {
	ownSlot := s.slots[a]
	centroid, ownSize := s.loadCentroid(ownSlot, s.first), s.sizes[ownSlot]
	nearest, minCost := -1, math.Inf(1)
	var squares [kernel.BlockSize]float64
	searchBlock := func(from, to int) {
		kernel.ComputeBlockSquaredDistances(s.getBlock(from), centroid, squares[:])
		for slot := from; slot < to; slot++ {
			// The product of the sizes comes first, so that the cost is symmetric to the last bit.
			if cost := squares[slot%kernel.BlockSize] * (ownSize * s.sizes[slot] / (ownSize + s.sizes[slot])); (cost < minCost || nearest < 0) && slot != ownSlot {
				nearest, minCost = s.clusters[slot], cost
			}
		}
	}
	if previous >= 0 {
		searchBlock(s.slots[previous], s.slots[previous]+1)
	}
	inverseSizes := s.inverseSizes[:len(s.sizes)+kernel.BlockSize-1]
	kernel.ShiftScale(centroid, 0, -2, s.second)
	for from := 0; from < len(s.sizes) && minCost > 0; from += kernel.BlockSize {
		// The expanded distance takes two operations per coordinate instead of three, and skips most blocks.
		limit := minCost / kernel.TieFactor // so that rounding hides no smaller cost
		from += kernel.BlockSize * kernel.FindBlockByDots(s.blocks[from*s.dimension:], s.second, s.norms[from:], inverseSizes[from:], limit/ownSize-s.norms[ownSlot], limit)
		if from < len(s.sizes) {
			searchBlock(from, min(from+kernel.BlockSize, len(s.sizes)))
		}
	}
	return nearest, math.Sqrt(2 * minCost)
}

func (s *centroidSet) mergeClusters(a, b int) {
	slotA, slotB, lastSlot := s.slots[a], s.slots[b], len(s.sizes)-1
	s.sizes[slotB] += s.sizes[slotA]
	s.inverseSizes[slotB] = 1 / s.sizes[slotB]
	kernel.Axpy(-1, s.loadCentroid(slotB, s.second), s.loadCentroid(slotA, s.first))
	kernel.Axpy(s.sizes[slotA]/s.sizes[slotB], s.first, s.second)
	s.storeCentroid(slotB, s.second)

	s.storeCentroid(slotA, s.loadCentroid(lastSlot, s.first))
	s.sizes[slotA], s.inverseSizes[slotA], s.clusters[slotA] = s.sizes[lastSlot], s.inverseSizes[lastSlot], s.clusters[lastSlot]
	s.slots[s.clusters[slotA]], s.sizes = slotA, s.sizes[:lastSlot]
}
