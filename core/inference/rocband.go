package inference

import (
	"math"

	"pare/core/metric"
	"pare/core/resample"
)

// ComputeROCBand returns pointwise 95 % limits for the true-positive rates of roc, a mean curve over the plan's test rows.
// Each limit combines two Wilson limits in quadrature (Zou and Donner's MOVER): that of the rate among the
// positives, and that of the threshold among the negatives, mapped through the curve. A group of rows counts once.
func ComputeROCBand(roc []float64, plan *resample.Plan) (low, high []float64) {
	positiveCount, negativeCount := computeEffectiveCounts(plan)
	// A split's curve is a staircase. With n negatives, its value at x estimates the true curve
	// at (⌊xn⌋ + 1) / (n + 1), and averaging over splits does not remove that bias.
	stepWidth := 1 / (1 + negativeCount/computeTestedFraction(plan)*(1-plan.TrainFraction()))
	interpolateRate := func(falsePositiveRate float64) float64 {
		position := falsePositiveRate * float64(len(roc)-1)
		k := min(int(position), len(roc)-2)
		return roc[k] + (roc[k+1]-roc[k])*(position-float64(k))
	}
	for k, rate := range roc {
		rateLow, rateHigh := computeWilsonLimits(rate, positiveCount)
		x := metric.ComputeCurveX(k)
		left, right := computeWilsonLimits(x, negativeCount)
		left, right = max(0, left-(1-x)*stepWidth), min(1, right+x*stepWidth)
		low = append(low, max(0, rate-math.Hypot(rate-rateLow, rate-interpolateRate(left))))
		high = append(high, min(1, rate+math.Hypot(rateHigh-rate, interpolateRate(right)-rate)))
	}
	low[len(low)-1] = 1 // every ROC curve ends at (1, 1)
	return low, high
}

// computeEffectiveCounts returns the numbers of independent positive and negative test rows. For a weighted mean
// of one-against-rest curves, they are the counts at which a single curve has the same variance.
func computeEffectiveCounts(plan *resample.Plan) (positiveCount, negativeCount float64) {
	var totalCount, weightSum, positiveVariance, negativeVariance float64
	for _, count := range plan.IndependentCounts {
		totalCount += float64(count)
	}
	rowCounts := plan.Data.ClassCounts()
	for class, rowWeight := range plan.CurveWeights() {
		if weight, count := rowWeight*float64(rowCounts[class]), float64(plan.IndependentCounts[class]); weight > 0 {
			weightSum += weight
			positiveVariance += weight * weight / count
			negativeVariance += weight * weight / (totalCount - count)
		}
	}
	scale := computeTestedFraction(plan) * weightSum * weightSum
	return scale / positiveVariance, scale / negativeVariance
}

// computeWilsonLimits returns the 95 % score interval of a proportion among count trials.
func computeWilsonLimits(proportion, count float64) (low, high float64) {
	z := math.Sqrt2 * math.Erfinv(1-Alpha)
	shrinkage := z * z / count
	center, halfWidth := proportion+shrinkage/2, math.Sqrt(shrinkage*(max(0, proportion*(1-proportion))+shrinkage/4))
	return max(0, (center-halfWidth)/(1+shrinkage)), min(1, (center+halfWidth)/(1+shrinkage))
}
