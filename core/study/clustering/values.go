package clustering

import "math"

func mapValues[T any](list []T, getValue func(T) float64) []float64 {
	values := make([]float64, len(list))
	for i, item := range list {
		values[i] = getValue(item)
	}
	return values
}

// computeMean returns the mean of the values that are not NaN, or NaN if there is none.
func computeMean(values []float64) float64 {
	sum, count := 0.0, 0.0
	for _, value := range values {
		if !math.IsNaN(value) {
			sum, count = sum+value, count+1
		}
	}
	return sum / count
}

// findMaxIndex returns the index of the first of the largest values, or -1 if all are NaN.
func findMaxIndex(values []float64) int {
	best := -1
	for i, value := range values {
		if !math.IsNaN(value) && (best < 0 || value > values[best]+1e-9) {
			best = i
		}
	}
	return best
}
