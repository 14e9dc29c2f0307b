package cluster

import (
	"context"
	"math/rand/v2"
)

// FindElbow runs k-means for every count from 1 to maxCount, or to the number of distinct points. It returns the
// result at the elbow, and the curve, which has the inertia of k clusters at index k − 1.
func FindElbow(ctx context.Context, p *Points, maxCount int, limits KMeansLimits, rng *rand.Rand) (*KMeansResult, []float64, error) {
	results := make([]*KMeansResult, max(1, min(maxCount, p.DistinctCount())))
	curve := make([]float64, len(results))
	for i := range results {
		g, err := RunKMeans(ctx, p, i+1, limits, rng)
		if err != nil {
			return nil, nil, err
		}
		results[i], curve[i] = g, g.Inertia
	}
	return results[FindElbowIndex(curve)], curve, nil
}

// FindElbowIndex returns the index at which a decreasing curve lies farthest below the chord between its ends; ties
// go to the first. For a curve of two points it returns the last index.
func FindElbowIndex(curve []float64) int {
	last := len(curve) - 1
	elbowIndex, maxDepth := last, 0.0
	for i := 1; i < last; i++ {
		chord := curve[0] + (curve[last]-curve[0])*float64(i)/float64(last)
		if depth := chord - curve[i]; i == 1 || depth > maxDepth+1e-9*curve[0] {
			elbowIndex, maxDepth = i, depth
		}
	}
	return elbowIndex
}
