package kernel

import (
	"math"
	"slices"
	"testing"
)

func TestLikelihoodKernelsAtEveryLength(t *testing.T) {
	all := []float64{-800, -3, 0, 0.5, 40, 2, -1e-9, 800, 1, -20, 7}
	for n := range all {
		x := all[:n+1]
		probabilities := slices.Clone(x)
		ApplySigmoid(probabilities, make([]float64, len(x)))
		sums := make([]float64, len(x)+1)
		SubtractSquares(append([]float64{math.NaN()}, x...), 1, 2, 3, 1000, sums)
		for i, v := range x {
			if expected := 1 / (1 + math.Exp(-v)); math.Abs(probabilities[i]-expected) > 1e-12*expected {
				t.Errorf("the sigmoid of %v is %v, expected %v", v, probabilities[i], expected)
			}
			if expected := -min(1000, 4*(v-1)*(v-1)+3); math.Abs(sums[i+1]-expected) > 1e-12 || sums[0] != 0 {
				t.Errorf("%d values: the sums are %v, expected 0 first and %v for %v", len(x), sums, expected, v)
			}
		}
	}
}
