package inference

import (
	"cmp"
	"math"
	"slices"

	"pare/core/dataset"
)

// AdjustHolm returns p-values adjusted for having made all of these tests. NaN counts as 1.
func AdjustHolm(p []float64) []float64 {
	adjusted := slices.Clone(p)
	for i, v := range adjusted {
		if math.IsNaN(v) {
			adjusted[i] = 1
		}
	}
	order := dataset.ListIndices(len(p))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(adjusted[a], adjusted[b]) })
	runningMax := 0.0
	for rank, i := range order {
		runningMax = max(runningMax, min(1, adjusted[i]*float64(len(p)-rank)))
		adjusted[i] = runningMax
	}
	return adjusted
}

// TestDecision is how one candidate compares with another. Its values appear in result tables.
type TestDecision string

// The decisions. A difference that is merely not significant is Inconclusive, never NonInferior.
const (
	Superior     TestDecision = "better"
	NonInferior  TestDecision = "as good"
	Inferior     TestDecision = "worse"
	Inconclusive TestDecision = "cannot tell"
)

// DecideComparison classifies a difference, in which higher is better, given its p-value
// adjusted for the other tests made. NonInferior means that the interval rules out a loss beyond margin.
func DecideComparison(difference Interval, adjustedP, margin float64) TestDecision {
	switch {
	case adjustedP < Alpha && difference.Mean > 0:
		return Superior
	case difference.Low > -margin:
		return NonInferior
	case difference.High < 0:
		return Inferior
	}
	return Inconclusive
}

// Difference is a paired difference, in which higher is better, with its decision.
type Difference struct {
	Interval
	Decision TestDecision
}

// DecideDifferences classifies differences that are examined together. Each decision agrees with its interval.
func DecideDifferences(margin float64, intervals ...Interval) []Difference {
	p := make([]float64, len(intervals))
	for i, interval := range intervals {
		p[i] = interval.P
	}
	differences := make([]Difference, len(intervals))
	for i, adjusted := range AdjustHolm(p) {
		differences[i] = Difference{intervals[i], DecideComparison(intervals[i], adjusted, margin)}
		if d := &differences[i]; d.Decision != Superior && d.Low > 0 {
			d.Low = 0 // a simultaneous interval cannot exclude what Holm's test does not reject
		}
	}
	return differences
}
