package preprocess

import (
	"pare/core/estimator"
	"pare/core/internal/stats"
)

// Center subtracts each column's mean.
var Center = newScalingMethod(estimator.Method{
	ID:             "center",
	KeepsDistances: true,
	Title:          "Centring",
	Help: "Subtracts each numeric column's mean and leaves its spread alone. " +
		"It suits columns in one unit whose sizes matter, such as the points of a spectrum.",
	Citation: scalingCitation,
}, func(s stats.Summary) (shift, divisor float64) { return s.Mean, 1 })
