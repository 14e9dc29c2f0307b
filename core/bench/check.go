package bench

import (
	"fmt"
	"math"

	"pare/core/kernel"
)

// ComparisonRule is the relation that Pare's quality values must have to a peer's.
type ComparisonRule int

// The comparison rules. Tolerance is absolute for AtLeast and Correlated, and relative for the others.
const (
	AtLeast ComparisonRule = iota
	AtMost
	Equal
	// Correlated compares the two lists element by element; the other rules compare their means.
	Correlated
)

// QualityCheck decides whether two results have equal quality, which is the precondition for comparing their times.
type QualityCheck struct {
	MetricName string
	Rule       ComparisonRule
	Tolerance  float64
	// Minimum, for AtLeast, is the mean that Pare must reach regardless of the peer.
	Minimum float64
}

// CompareQuality compares Pare's values, actual, with those of a peer on the parts that the peer ran, and returns a
// one-line summary.
func (c QualityCheck) CompareQuality(actual, peer []float64) (ok bool, summary string) {
	if len(actual) == 0 || len(peer) == 0 || c.Rule == Correlated && len(actual) != len(peer) {
		return false, "no quality values to compare"
	}
	if c.Rule == Correlated {
		r := computeCorrelation(actual, peer)
		return r >= 1-c.Tolerance, fmt.Sprintf("%s %.4f", c.MetricName, r)
	}
	a, b := computeMean(actual[:min(len(actual), len(peer))]), computeMean(peer)
	switch c.Rule {
	case AtLeast:
		ok = a >= b-c.Tolerance && computeMean(actual) >= c.Minimum
	case AtMost:
		ok = a <= b*(1+c.Tolerance)
	default:
		ok = math.Abs(a-b) <= c.Tolerance*math.Abs(b)
	}
	return ok, fmt.Sprintf("%s %.4g against %.4g", c.MetricName, a, b)
}

func computeMean(x []float64) float64 { return kernel.SumVector(x) / float64(len(x)) }

func computeCorrelation(x, y []float64) float64 {
	g := kernel.ComputeGram(kernel.ViewColumns([][]float64{x, y}, len(x)).WithMeansSubtracted([]float64{computeMean(x), computeMean(y)}))
	return g[1] / math.Sqrt(g[0]*g[3])
}
