package stats

import (
	"math"
	"slices"

	"pare/core/kernel"
	"pare/core/table"
)

// RoundingTolerance is the relative difference that rounding alone can cause.
const RoundingTolerance = 16 * kernel.Epsilon

// Summary describes the values of a column that are not missing, including the zeros that a sparse column omits.
type Summary struct {
	// Count is the number of values. If it is 0, so are the other fields.
	Count          int
	Min, Max, Mean float64

	// stored holds the values except zeroCount implicit zeros.
	stored    []float64
	zeroCount int
}

// SummarizeColumn describes a numeric or categorical column of rowCount rows.
func SummarizeColumn(column *table.Column, rowCount int) Summary {
	s, sum := Summary{stored: column.Values, zeroCount: rowCount - len(column.Values)}, kernel.SumVector(column.Values)
	if math.IsNaN(sum) {
		s.stored = slices.DeleteFunc(slices.Clone(column.Values), math.IsNaN)
		sum = kernel.SumVector(s.stored)
	}
	if s.Count = s.zeroCount + len(s.stored); s.Count == 0 {
		return s
	}
	if s.Min, s.Max = kernel.FindMinMax(s.stored); s.zeroCount > 0 {
		s.Min, s.Max = min(0, s.Min), max(0, s.Max)
	}
	s.Mean = max(s.Min, min(s.Max, sum/float64(s.Count)))
	return s
}

// SummarizeValues describes values, skipping NaN.
func SummarizeValues(values []float64) Summary {
	return SummarizeColumn(&table.Column{Values: values}, len(values))
}

// SummarizePositive describes only the positive values.
func (s Summary) SummarizePositive() Summary {
	return SummarizeValues(slices.DeleteFunc(slices.Clone(s.stored), func(value float64) bool { return value <= 0 }))
}

// FindMinAndRange returns the Min and the Range of a numeric column of rowCount rows.
func FindMinAndRange(column *table.Column, rowCount int) (minimum, valueRange float64) {
	s := SummarizeColumn(column, rowCount)
	return s.Min, s.Range()
}

// Range returns Max − Min, or 0 if they are equal within RoundingTolerance.
func (s Summary) Range() float64 {
	if valueRange := s.Max - s.Min; valueRange > RoundingTolerance*max(-s.Min, s.Max) {
		return valueRange
	}
	return 0
}

// HasInteriorValue reports whether any value lies strictly between Min and Max. An indicator has none.
func (s Summary) HasInteriorValue() bool {
	return s.zeroCount > 0 && s.Min < 0 && s.Max > 0 || slices.ContainsFunc(s.stored, func(value float64) bool { return value > s.Min && value < s.Max })
}

// ComputePopulationDeviation returns the standard deviation with the divisor Count. It is 0 where Range is.
func (s Summary) ComputePopulationDeviation() float64 {
	values, unit := s.stored, 1.0
	switch valueRange := s.Range(); {
	case valueRange == 0:
		return 0
	case valueRange < 1e-100 || valueRange > 1e100: // the squares would underflow or overflow
		values, unit = make([]float64, len(s.stored)), valueRange
		kernel.ShiftDivide(s.stored, 0, unit, values)
	}
	return unit * math.Sqrt(ComputeMoments(values, s.Count).Variance())
}

// ComputeDeviation returns the sample standard deviation, with the divisor Count − 1. It is 0 where Range is.
func (s Summary) ComputeDeviation() float64 {
	return s.ComputePopulationDeviation() * math.Sqrt(float64(s.Count)/float64(max(1, s.Count-1)))
}

// ComputeSkewness returns the population skewness. It is 0 where Range is.
func (s Summary) ComputeSkewness() float64 {
	deviation := s.ComputePopulationDeviation()
	if deviation == 0 {
		return 0
	}
	zeroScore := -s.Mean / deviation
	sum := float64(s.zeroCount) * zeroScore * zeroScore * zeroScore
	for _, value := range s.stored {
		score := (value - s.Mean) / deviation
		sum += score * score * score
	}
	return sum / float64(s.Count)
}

// ComputeMedian returns the median, or 0 if there are no values.
func (s Summary) ComputeMedian() float64 { return s.ComputeQuantiles(0.5)[0] }

// ComputeQuantiles returns the quantiles at the given probabilities, interpolated linearly
// as R and NumPy do by default. Each takes time linear in the number of stored values.
func (s Summary) ComputeQuantiles(probabilities ...float64) []float64 {
	quantiles := make([]float64, len(probabilities))
	if s.Count == 0 {
		return quantiles
	}
	values, negativeCount := slices.Clone(s.stored), 0
	for _, value := range values {
		if value < 0 {
			negativeCount++
		}
	}
	findValue := func(rank int) float64 {
		switch {
		case rank < negativeCount:
			return selectNthSmallest(values, rank)
		case rank < negativeCount+s.zeroCount:
			return 0
		}
		return selectNthSmallest(values, rank-s.zeroCount)
	}
	for k, probability := range probabilities {
		rank, fraction := math.Modf(probability * float64(s.Count-1))
		if quantiles[k] = findValue(int(rank)); fraction > 0 {
			quantiles[k] += fraction * (findValue(int(rank)+1) - quantiles[k])
		}
	}
	return quantiles
}

// selectNthSmallest returns the value of rank n, from 0, by Hoare's selection. It reorders values.
func selectNthSmallest(values []float64, n int) float64 {
	for low, high := 0, len(values)-1; low < high; {
		pivot, i, j := values[n], low, high
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < n {
			low = i
		}
		if n < i {
			high = j
		}
	}
	return values[n]
}
