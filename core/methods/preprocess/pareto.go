package preprocess

import (
	"math"

	"pare/core/estimator"
	"pare/core/internal/stats"
)

// Pareto divides each centred column by the root of its standard deviation.
var Pareto = newScalingMethod(estimator.Method{
	ID:    "pareto",
	Title: "Pareto scaling",
	Help: "Centres each numeric column and divides it by the square root of its standard deviation. " +
		"Large columns count for less than before, but small noisy ones are not inflated as they are by standardising.",
	Citation: scalingCitation,
}, func(s stats.Summary) (shift, divisor float64) { return s.Mean, math.Sqrt(s.ComputeDeviation()) })
