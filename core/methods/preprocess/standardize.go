package preprocess

import (
	"pare/core/estimator"
	"pare/core/internal/stats"
)

// Standardize turns each column into z-scores.
var Standardize = newScalingMethod(estimator.Method{
	ID:    "standardize",
	Title: "Standardising",
	Help: "Subtracts each numeric column's mean and divides by its sample standard deviation. " +
		"Every column then varies equally, which suits columns in different units.",
	Citation: scalingCitation,
}, func(s stats.Summary) (shift, divisor float64) { return s.Mean, s.ComputeDeviation() })
