package kernel

import (
	"math/rand/v2"
	"testing"
)

// All inputs are eighths, so sums are exact, and ties and zero curvatures are frequent.
func TestFindBestPairAgreesWithAScalarSearch(t *testing.T) {
	const minCurvature = 1e-12
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 500 {
		vectors := NewVectors(4, L2BlockSize*(1+trial%5))
		for _, vector := range vectors {
			for i := range vector {
				vector[i] = float64(rng.IntN(9)) / 8
			}
		}
		top, ownDiagonal, minSlope := float64(rng.IntN(9))/8, float64(trial%4), float64(trial%3)/8
		expected, bestGain := -1, 0.0
		for i, residual := range vectors[0] {
			slope := top - residual - vectors[1][i]
			if gain := slope * slope / max(minCurvature, ownDiagonal+vectors[2][i]-2*vectors[3][i]); slope > minSlope && gain > bestGain {
				expected, bestGain = i, gain
			}
		}
		if actual := FindBestPair(vectors[0], vectors[1], vectors[2], vectors[3], top, ownDiagonal, minSlope, minCurvature); actual != expected {
			t.Fatalf("trial %d: index = %d, expected %d", trial, actual, expected)
		}
	}
}
