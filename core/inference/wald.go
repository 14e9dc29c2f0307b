package inference

import "math"

// normalQuantile is the standard normal quantile at 1 − Alpha/2.
var normalQuantile = math.Sqrt2 * math.Erfinv(1-Alpha)

// ComputeWaldInterval returns the t interval of estimate, or the normal one if degreesOfFreedom is +Inf.
func ComputeWaldInterval(estimate, standardError, degreesOfFreedom float64) Interval {
	switch {
	case !(degreesOfFreedom > 0) || math.IsNaN(estimate+standardError):
		return Interval{estimate, math.NaN(), math.NaN(), math.NaN()}
	case math.IsInf(degreesOfFreedom, 1):
		return Interval{estimate, estimate - normalQuantile*standardError, estimate + normalQuantile*standardError, math.Erfc(math.Abs(estimate) / standardError / math.Sqrt2)}
	}
	return computeTInterval(estimate, standardError, degreesOfFreedom)
}

// ComputeWilsonInterval returns Wilson's score interval for a proportion of count independent trials. Its P is NaN.
func ComputeWilsonInterval(proportion, count float64) Interval {
	shrinkage := normalQuantile * normalQuantile / count
	center := (proportion + shrinkage/2) / (1 + shrinkage)
	halfWidth := math.Sqrt(shrinkage*proportion*(1-proportion)+shrinkage*shrinkage/4) / (1 + shrinkage)
	return Interval{proportion, max(0, center-halfWidth), min(1, center+halfWidth), math.NaN()}
}
