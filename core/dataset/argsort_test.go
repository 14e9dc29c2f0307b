package dataset

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOrderAgreesWithAStableComparisonSort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	odd := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 5e-324, -1, 1}
	draws := map[string]func() float64{
		"normal":     rng.NormFloat64,
		"offset":     func() float64 { return 1e9 + rng.Float64()*1e-5 },
		"few values": func() float64 { return float64(rng.IntN(5) - 2) },
		"any bits":   func() float64 { return math.Float64frombits(rng.Uint64()) },
		"odd values": func() float64 { return odd[rng.IntN(len(odd))] },
	}
	var sorter Sorter
	for name, draw := range draws {
		for _, n := range []int{0, 1, 16, 17, 40, 300, 5000} {
			values, expected := make([]float64, n), []int32{}
			for i := range values {
				if values[i] = draw(); !math.IsNaN(values[i]) {
					expected = append(expected, int32(i))
				}
			}
			slices.SortStableFunc(expected, func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
			sorted := sorter.SortValues(values)
			if slices.ContainsFunc(slices.Concat(sorted.Negative, sorted.Positive), func(it SortItem) bool { return it.Value() != values[it.Index] }) {
				t.Errorf("%s, %d values: a key does not encode its value", name, n)
			}
			if !slices.Equal(sorted.ListIndices(), expected) || sorted.NaNCount != n-len(expected) {
				t.Errorf("%s, %d values: wrong order", name, n)
			}
		}
	}
}
