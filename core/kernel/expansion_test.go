package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestExpansionIsAccurateAboveItsThreshold(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	var expansion distanceExpansion
	for range 200 {
		dimensionCount, rowCount, offset := 1+rng.IntN(40), 2+rng.IntN(20), math.Pow(10, float64(rng.IntN(8)))
		rows, block := make([]float64, rowCount*dimensionCount), make([]float64, BlockSize*dimensionCount)
		for i := range rows {
			rows[i] = offset + rng.NormFloat64()
		}
		for i := range block { // point l is about 10^−l from row 0 in each coordinate
			block[i] = rows[i/BlockSize] + rng.NormFloat64()*math.Pow(10, -float64(i%BlockSize))
		}
		actual, expected := make([]float64, rowCount*BlockSize), make([]float64, rowCount*BlockSize)
		expansion.setRows(rows, rowCount)
		expansion.computeSquaredDistances(block, actual)
		ComputeBlockSquaredDistances(block, rows, expected)
		for i, square := range expected {
			if bound := 1e-9 * max(square, expansion.minAccurateSquares[i%BlockSize]); !(math.Abs(actual[i]-square) <= bound) {
				t.Fatalf("%d rows of %d: squared distance %d is %g, expected %g", rowCount, dimensionCount, i, actual[i], square)
			}
		}
	}
}
