package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVectorKernelsMatchScalarLoops(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for length := range 40 {
		vectors, coefficients := NewVectors(7, length), []float64{1, 0, -2, 0.5, 3, 4, -1}
		for _, vector := range vectors {
			for i := range vector {
				vector[i] = 8 * rng.NormFloat64()
			}
		}
		assertClose := func(name string, actual, expected float64) {
			if !(math.Abs(actual-expected) <= 1e-10*(1+math.Abs(expected))) {
				t.Fatalf("%s at length %d: %v, expected %v", name, length, actual, expected)
			}
		}
		products, sigmoids, combination := make([]float64, length), make([]float64, length), slices.Clone(vectors[0])
		softmax, dots := NewVectors(len(vectors), length), make([]float64, len(vectors))
		MultiplyElements(vectors[0], vectors[1], products)
		ComputeSigmoid(vectors[0], sigmoids)
		ComputeSoftmax(vectors, softmax, make([]float64, length))
		AddCombination(coefficients, vectors, combination)
		ComputeDots(vectors[0], vectors, dots)
		for i, x := range vectors[0] {
			sum, exponentialSum := x, 0.0
			for k, vector := range vectors {
				sum, exponentialSum = sum+coefficients[k]*vector[i], exponentialSum+math.Exp(vector[i])
			}
			assertClose("MultiplyElements", products[i], x*vectors[1][i])
			assertClose("ComputeSigmoid", sigmoids[i], 1/(1+math.Exp(-x)))
			assertClose("ComputeSoftmax", softmax[3][i], math.Exp(vectors[3][i])/exponentialSum)
			assertClose("AddCombination", combination[i], sum)
		}
		for k, vector := range vectors {
			assertClose("ComputeDots", dots[k], Dot(vectors[0], vector))
		}
	}
}
