package preprocess

import (
	"pare/core/estimator"
	"pare/core/internal/stats"
)

// MinMax scales each column to run from 0 to 1.
var MinMax = newScalingMethod(estimator.Method{
	ID:    "minmax",
	Title: "Min-max scaling",
	Help: "Stretches each numeric column to run from 0 to 1 on the training rows. " +
		"It stops a column with large units from dominating the others in distances and components, but one outlier squeezes the rest of its column.",
	Citation: "Han, Kamber and Pei (2011). Data Mining: Concepts and Techniques, 3rd edition. Morgan Kaufmann.",
}, func(s stats.Summary) (shift, divisor float64) { return s.Min, s.Range() })
