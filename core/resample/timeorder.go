package resample

import (
	"math"

	"pare/core/dataset"
	"pare/core/internal/stats"
)

// ComputeAutocorrelation returns the correlation between the outcomes of rows that are lag
// apart in order, and the number of such pairs. For classes it is Cohen's kappa. Pairs
// within one group are left out, since grouped folds already keep those together.
func ComputeAutocorrelation(d *dataset.Dataset, order []int32, lag int) (correlation float64, pairCount int) {
	computeProduct := func(a, b int32) float64 {
		if d.Labels[a] == d.Labels[b] {
			return 1
		}
		return 0
	}
	expected, maximum := 0.0, 1.0
	for _, count := range d.ClassCounts() {
		expected += math.Pow(float64(count)/float64(d.RowCount), 2)
	}
	if d.Values != nil {
		moments := stats.ComputeMoments(d.Values, d.RowCount)
		mean := moments.Mean
		maximum = moments.SumOfSquares / float64(d.RowCount)
		computeProduct = func(a, b int32) float64 { return (d.Values[a] - mean) * (d.Values[b] - mean) }
	}
	sum := 0.0
	for k := lag; k < len(order); k++ {
		if a, b := order[k-lag], order[k]; d.Groups == nil || d.Groups[a] != d.Groups[b] {
			sum, pairCount = sum+computeProduct(a, b), pairCount+1
		}
	}
	return (sum/float64(pairCount) - expected) / (maximum - expected), pairCount
}

// minAutocorrelation is the correlation below which rows count as independent.
const minAutocorrelation = 0.1

// IsAutocorrelated reports whether outcomes that are adjacent in order are correlated, by more than three standard errors.
func IsAutocorrelated(d *dataset.Dataset, order []int32) bool {
	correlation, pairCount := ComputeAutocorrelation(d, order, 1)
	return correlation > max(minAutocorrelation, 3/math.Sqrt(float64(pairCount)))
}

// chooseBufferLength returns the lag, in rows, from which the outcome is no longer
// autocorrelated in time. It is at most half a fold, so that training rows remain.
func chooseBufferLength(d *dataset.Dataset, foldCount int) int {
	order, limit := dataset.ArgsortValues(d.Times), d.RowCount/(2*max(4, foldCount))
	lag := 1
	for ; lag < limit; lag += 1 + lag/3 {
		if correlation, _ := ComputeAutocorrelation(d, order, lag); correlation < minAutocorrelation {
			break
		}
	}
	return min(lag, limit)
}

// withholdBuffer sets isWithheld for the rows within bufferLength rows, in time, of a row for which it is set.
func withholdBuffer(times []float64, bufferLength int, isWithheld []bool) {
	order := dataset.ArgsortValues(times)
	isTest := make([]bool, len(order))
	for k, i := range order {
		isTest[k] = isWithheld[i]
	}
	forwardDistance, backwardDistance := len(order), len(order)
	for k := range order {
		mirrored := len(order) - 1 - k
		if forwardDistance++; isTest[k] {
			forwardDistance = 0
		}
		if backwardDistance++; isTest[mirrored] {
			backwardDistance = 0
		}
		isWithheld[order[k]] = isWithheld[order[k]] || forwardDistance <= bufferLength
		isWithheld[order[mirrored]] = isWithheld[order[mirrored]] || backwardDistance <= bufferLength
	}
}
