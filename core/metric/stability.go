package metric

import (
	"math/rand/v2"
	"slices"
)

// ComputeStability returns Hennig's cluster-wise stability for the labels 0 to
// clusterCount − 1: a cluster's mean Jaccard similarity to the most similar cluster
// of each of resampleCount bootstrap samples, or NaN if no sample has a row of it.
//
// clusterRows clusters the rows with the given indices from scratch, and returns
// their labels. A row drawn twice is passed once, since duplicates would form modes.
func ComputeStability(labels []int, clusterCount, resampleCount int, rng *rand.Rand, clusterRows func(indices []int) ([]int, error)) ([]float64, error) {
	sums, counts := make([]float64, clusterCount), make([]float64, clusterCount)
	for range resampleCount {
		indices := make([]int, len(labels))
		for i := range indices {
			indices[i] = rng.IntN(len(labels))
		}
		slices.Sort(indices)
		indices = slices.Compact(indices)
		found, err := clusterRows(indices)
		if err != nil {
			return nil, err
		}
		sizes, foundSizes, overlaps := make([]float64, clusterCount), map[int]float64{}, map[[2]int]float64{}
		for k, i := range indices {
			sizes[labels[i]]++
			foundSizes[found[k]]++
			overlaps[[2]int{labels[i], found[k]}]++
		}
		maxJaccard := make([]float64, clusterCount)
		for pair, overlap := range overlaps {
			maxJaccard[pair[0]] = max(maxJaccard[pair[0]], overlap/(sizes[pair[0]]+foundSizes[pair[1]]-overlap))
		}
		for c, size := range sizes {
			sums[c], counts[c] = sums[c]+maxJaccard[c], counts[c]+min(size, 1)
		}
	}
	for c := range sums {
		sums[c] /= counts[c]
	}
	return sums, nil
}
