package stats

import "pare/core/kernel"

// ComputeClusterVariance returns the variance of an estimate whose error is about the sum of influences, which
// is 0. units[i] is the independent set, below unitCount, of row i. If units is nil, each row is its own.
func ComputeClusterVariance(influences []float64, units []int, unitCount int) float64 {
	sums := influences
	if units != nil {
		sums = make([]float64, unitCount)
		for i, unit := range units {
			sums[unit] += influences[i]
		}
	}
	return kernel.Dot(sums, sums) * float64(len(sums)) / float64(len(sums)-1)
}
