package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestL1KernelsAgreeWithScalarSums(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for axisCount := 1; axisCount < 40; axisCount++ {
		var query []L1Coordinate
		var box []L1Interval
		var norms, limits, distances, expected, boxDistances L1TileValues
		tile, queryNorm, queryLimit := make([]L1TileValues, axisCount), int32(0), rng.Int32N(int32(3*axisCount))
		for axis := range tile {
			value := max(0, rng.Int32N(12)-4)
			if queryNorm += value; value > 0 {
				query = append(query, L1Coordinate{int32(axis), value})
			}
			box = append(box, L1Interval{int32(axis), value, value + 1})
			for i := range tile[axis] {
				x := rng.Int32N(8)
				tile[axis][i], norms[i], limits[i] = x, norms[i]+x, rng.Int32N(int32(5*axisCount))
				expected[i], boxDistances[i] = expected[i]+max(x-value, value-x), boxDistances[i]+max(0, value-x, x-value-1)
			}
		}
		checkMask := func(name string, mask L1Mask, isNear func(i int) bool) {
			var isListed [L1TileSize]bool
			for mask != 0 {
				isListed[mask.PopPoint()] = true
			}
			for i, actual := range isListed {
				if actual != isNear(i) {
					t.Fatalf("%d axes: point %d is near the %s: actual %v", axisCount, i, name, actual)
				}
			}
		}
		checkMask("query", FindPointsNearQuery(query, queryNorm, queryLimit, tile, &norms, &limits, &distances), func(i int) bool { return expected[i] < max(queryLimit, limits[i]) })
		checkMask("box", FindPointsNearBox(box, tile, &limits), func(i int) bool { return boxDistances[i] < limits[i] })
		if distances != expected {
			t.Fatalf("%d axes: actual %v, expected %v", axisCount, distances, expected)
		}
	}
}

func TestAbsDifferencesAgreeWithScalarSums(t *testing.T) {
	for n := range 40 {
		x, y, sums, expected := make([]float64, n), make([]float64, n), make([]float64, n), 0.0
		for i := range x {
			x[i], y[i], sums[i] = float64(i%7), float64(i%5), 1
			expected += math.Abs(x[i] - y[i])
		}
		if actual := ComputeL1Distance(x, y); actual != expected {
			t.Fatalf("%d values: actual %v, expected %v", n, actual, expected)
		}
		AddAbsDifferences(2, x, y, sums)
		for i := range sums {
			if sums[i] != 1+2*math.Abs(x[i]-y[i]) {
				t.Fatalf("%d values: sums[%d] = %v", n, i, sums[i])
			}
		}
	}
}
