package preprocess

import (
	"pare/core/estimator"
	"pare/core/internal/stats"
)

// RobustScale scales each column by its median and interquartile range.
var RobustScale = newScalingMethod(estimator.Method{
	ID:    "robust-scale",
	Title: "Robust scaling",
	Help: "Subtracts each numeric column's median and divides by its interquartile range, so a few outliers do not set the scale. " +
		"A column whose middle half is all one value is divided by its standard deviation instead.",
	Citation: "Tukey (1977). Exploratory Data Analysis. Addison-Wesley.",
}, func(s stats.Summary) (shift, divisor float64) {
	q := s.ComputeQuantiles(0.25, 0.5, 0.75)
	if interquartileRange := (stats.Summary{Min: q[0], Max: q[2]}).Range(); interquartileRange > 0 {
		return q[1], interquartileRange
	}
	return q[1], s.ComputeDeviation()
})
