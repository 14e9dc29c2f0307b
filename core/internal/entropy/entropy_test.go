package entropy

import (
	"math"
	"testing"

	"pare/core/estimator"
	"pare/core/internal/testkit"
)

func TestEntropyAgreesWithTheLogarithm(t *testing.T) {
	e, rng := NewTable(100), estimator.NewRand(1)
	for range 2000 {
		a, b := float64(1+rng.IntN(200)), math.Exp(4*rng.NormFloat64())
		testkit.AssertNear(t, "x ln x", []float64{e.SumTwoTerms(a, b), e.ComputeTerm(a)}, []float64{a*math.Log(a) + b*math.Log(b), a * math.Log(a)}, 1e-13*(a+b))
	}
}
