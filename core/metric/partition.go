package metric

import (
	"math"
	"slices"

	"pare/core/kernel"
)

// ComputePartitionCoefficient is the mean sum of a row's squared memberships: 1 where
// every row is wholly in one of the k clusters, and 1/k where all are shared evenly.
func ComputePartitionCoefficient(memberships []float64, k int) float64 {
	return kernel.Dot(memberships, memberships) / float64(len(memberships)/k)
}

// ComputeXieBeni is fuzzy c-means' objective for each row, over the least squared
// distance between two centres. Lower is better. It is NaN unless there are two
// centres or more, all different.
func ComputeXieBeni(objective, rows float64, centres [][]float64) float64 {
	minDistance := math.Inf(1)
	for i, a := range centres {
		for _, b := range centres[:i] {
			minDistance = min(minDistance, kernel.ComputeSquaredDistance(a, b))
		}
	}
	if minDistance == 0 || len(centres) < 2 {
		return math.NaN()
	}
	return objective / (rows * minDistance)
}

// Agreement says how alike two labelings are, whatever their labels are called.
// Both scores are 1 where they are the same.
type Agreement struct {
	// ARI is Hubert and Arabie's adjusted Rand index, which is 0 by chance.
	ARI float64
	// NMI is the mutual information over the mean of the two entropies.
	NMI float64
}

// ComputeAgreement compares two labelings on the rows where neither is negative. With fewer
// than two such rows, the scores are NaN.
func ComputeAgreement(a, b []int) Agreement {
	inA, inB := make([]float64, slices.Max(a)+2), make([]float64, slices.Max(b)+2)
	inBoth, n := make([]float64, len(inA)*len(inB)), 0.0
	for i := range a {
		if a[i] >= 0 && b[i] >= 0 {
			inA[a[i]]++
			inB[b[i]]++
			inBoth[a[i]*len(inB)+b[i]]++
			n++
		}
	}
	if n < 2 {
		return Agreement{math.NaN(), math.NaN()}
	}
	pairsA, entropyA := computePairsAndEntropy(inA, n)
	pairsB, entropyB := computePairsAndEntropy(inB, n)
	pairsBoth, entropyBoth := computePairsAndEntropy(inBoth, n)
	if pairsA == pairsBoth && pairsB == pairsBoth {
		return Agreement{1, 1}
	}
	expectedPairs := pairsA * pairsB / (n * (n - 1) / 2)
	return Agreement{
		ARI: (pairsBoth - expectedPairs) / ((pairsA+pairsB)/2 - expectedPairs),
		NMI: max(0, 2-2*entropyBoth/(entropyA+entropyB)),
	}
}

// computePairsAndEntropy takes the sizes of groups that hold n rows in all, and counts the pairs within groups.
func computePairsAndEntropy(sizes []float64, n float64) (pairs, entropy float64) {
	for _, size := range sizes {
		if size > 0 {
			pairs += size * (size - 1) / 2
			entropy -= size / n * math.Log(size/n)
		}
	}
	return pairs, entropy
}
