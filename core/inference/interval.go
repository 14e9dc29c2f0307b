// Package inference turns resampling results into intervals, decisions and a
// recommendation. It returns numbers, and writes no prose.
package inference

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// Alpha is the error rate of every interval and test.
const Alpha = 0.05

// Interval is a mean with its 95 % interval, and the two-sided p-value against
// zero. With fewer than two values, all but the mean are NaN.
type Interval struct {
	Mean, Low, High, P float64
}

var undefinedInterval = Interval{math.NaN(), math.NaN(), math.NaN(), math.NaN()}

// ComputeCorrectedInterval returns the t interval for the mean of scores from
// overlapping training sets, with Nadeau and Bengio's correction. testTrainRatio is
// test rows over training rows; 0 gives the plain interval for independent values.
func ComputeCorrectedInterval(values []float64, testTrainRatio float64) Interval {
	return computeBoundedInterval(values, testTrainRatio, 0)
}

// computeBoundedInterval is ComputeCorrectedInterval with a standard error of at least minStandardError.
func computeBoundedInterval(values []float64, testTrainRatio, minStandardError float64) Interval {
	count := float64(len(values))
	mean := floats.Sum(values) / count
	if count < 2 || math.IsNaN(mean) {
		return Interval{mean, math.NaN(), math.NaN(), math.NaN()}
	}
	sumOfSquares := 0.0
	for _, v := range values {
		sumOfSquares += (v - mean) * (v - mean)
	}
	return computeTInterval(mean, max(minStandardError, math.Sqrt(sumOfSquares/(count-1)*(1/count+testTrainRatio))), count-1)
}

// computeTInterval uses the incomplete beta function, since gonum's distuv would bring mat and stat into the first load.
func computeTInterval(mean, standardError, degreesOfFreedom float64) Interval {
	halfWidth := standardError * math.Sqrt(degreesOfFreedom*(1/mathext.InvRegIncBeta(degreesOfFreedom/2, 0.5, Alpha)-1))
	p := 1.0
	if math.Abs(mean) > 1e-12 {
		p = mathext.RegIncBeta(degreesOfFreedom/2, 0.5, degreesOfFreedom/(degreesOfFreedom+mean*mean/(standardError*standardError)))
	}
	return Interval{mean, mean - halfWidth, mean + halfWidth, p}
}

// ComputePairedInterval is ComputeCorrectedInterval for the differences a - b.
func ComputePairedInterval(a, b []float64, testTrainRatio float64) Interval {
	return ComputeCorrectedInterval(floats.SubTo(make([]float64, len(a)), a, b), testTrainRatio)
}
