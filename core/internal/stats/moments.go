// Package stats holds the descriptive statistics of one column. It stands in for gonum's
// stat, which imports gonum's mat and would exceed the size limit of the first load.
package stats

import (
	"cmp"
	"math"
	"slices"

	"pare/core/kernel"
)

// Moments describes weighted values. SumOfSquares is about Mean.
type Moments struct{ Weight, Mean, SumOfSquares float64 }

// ComputeMoments describes count values of weight 1: those given, none of which is NaN,
// and as many zeros as a sparse column leaves out. A constant has exactly its own mean.
func ComputeMoments(values []float64, count int) Moments {
	n, zeroCount := float64(count), float64(count-len(values))
	if len(values) == 0 {
		return Moments{Weight: n}
	}
	// If the first value is typical, one pass about it loses at most a digit of the squares.
	origin := values[0]
	sum, squares := kernel.ComputeMoments(values, origin)
	sum, squares = sum-zeroCount*origin, squares+zeroCount*origin*origin
	mean := origin + sum/n
	if sum/n*sum <= 0.9*squares {
		return Moments{n, mean, squares - sum/n*sum}
	}
	_, squares = kernel.ComputeMoments(values, mean)
	return Moments{n, mean, squares + zeroCount*mean*mean}
}

// ComputeRowMoments describes the values at the given rows, skipping NaN. weights may be nil.
func ComputeRowMoments(values, weights []float64, rows []int) Moments {
	m := computeCompleteMoments(values, weights, rows)
	if math.IsNaN(m.Mean) {
		return computeCompleteMoments(values, weights, slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return math.IsNaN(values[i]) }))
	}
	return m
}

// computeCompleteMoments makes one pass, about the first value so that a large offset costs no accuracy.
func computeCompleteMoments(values, weights []float64, rows []int) Moments {
	if len(rows) == 0 {
		return Moments{}
	}
	origin := values[rows[0]]
	var totalWeight, sum, squares float64
	for ; weights == nil && len(rows) >= 4; rows = rows[4:] {
		a, b, c, d := values[rows[0]]-origin, values[rows[1]]-origin, values[rows[2]]-origin, values[rows[3]]-origin
		totalWeight += 4
		sum += (a + b) + (c + d)
		squares += (a*a + b*b) + (c*c + d*d)
	}
	for _, i := range rows {
		value, weight := values[i]-origin, 1.0
		if weights != nil {
			weight = weights[i]
		}
		totalWeight, sum, squares = totalWeight+weight, sum+weight*value, squares+weight*value*value
	}
	return Moments{totalWeight, origin + sum/totalWeight, max(0, squares-sum*sum/totalWeight)}
}

// MergeWith makes m describe the values of other too.
func (m *Moments) MergeWith(other Moments) {
	if other.Weight == 0 {
		return
	}
	difference, fraction := other.Mean-m.Mean, other.Weight/(m.Weight+other.Weight)
	m.SumOfSquares += other.SumOfSquares + m.Weight*fraction*difference*difference
	m.Mean += fraction * difference
	m.Weight += other.Weight
}

// Variance returns the population variance.
func (m Moments) Variance() float64 { return m.SumOfSquares / m.Weight }

// ComputeStandardization returns the mean and the population standard deviation of values.
// The deviation of a constant is returned as 1, so that it can be a divisor.
func ComputeStandardization(values []float64) (mean, deviation float64) {
	summary := SummarizeValues(values)
	return summary.Mean, cmp.Or(summary.ComputePopulationDeviation(), 1)
}
