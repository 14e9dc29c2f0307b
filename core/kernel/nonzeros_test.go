package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestListNonzerosAtEveryLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	choices := []float64{0, 0, math.Copysign(0, -1), math.NaN(), -1, 5e-324}
	for n := range 3*maskLen + 2 {
		x, expected := make([]float64, n), []int32{}
		for i := range x {
			if x[i] = choices[rng.IntN(len(choices))]; x[i] != 0 {
				expected = append(expected, int32(i))
			}
		}
		if actual := ListNonzeros(make([]int32, n), x); !slices.Equal(actual, expected) {
			t.Fatalf("%d values: actual %v, expected %v", n, actual, expected)
		}
		expected = slices.DeleteFunc(expected, func(i int32) bool { return math.Abs(x[i]) < 0.5 })
		if actual := ListAbove(make([]int32, n), x, 0.5); !slices.Equal(actual, expected) {
			t.Fatalf("%d values above 0.5: actual %v, expected %v", n, actual, expected)
		}
	}
}
