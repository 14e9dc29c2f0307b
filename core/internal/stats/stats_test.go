package stats

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"pare/core/table"
)

func TestSummaryMatchesGonum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{math.NaN(), 0, 0, 0, -3, -0.5, 1, 2, 2.5, 40}), 1, 60).Draw(t, "values")
		sorted := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(values), math.IsNaN)))
		distinctCount := len(slices.Compact(slices.Clone(sorted)))
		if distinctCount < 2 {
			return
		}
		expected := []float64{
			sorted[0], sorted[len(sorted)-1], stat.Mean(sorted, nil), stat.StdDev(sorted, nil),
			stat.Moment(3, sorted, nil) / math.Pow(stat.PopStdDev(sorted, nil), 3),
		}
		for _, probability := range []float64{0.25, 0.5, 0.75} {
			rank := probability * float64(len(sorted)-1)
			low, high := sorted[int(rank)], sorted[int(math.Ceil(rank))]
			expected = append(expected, low+(high-low)*(rank-math.Floor(rank)))
		}
		sparse := table.Column{Sparse: true, Values: slices.DeleteFunc(slices.Clone(values), func(value float64) bool { return value == 0 })}
		for _, s := range []Summary{SummarizeValues(values), SummarizeColumn(&sparse, len(values))} {
			actual := append([]float64{s.Min, s.Max, s.Mean, s.ComputeDeviation(), s.ComputeSkewness()}, s.ComputeQuantiles(0.25, 0.5, 0.75)...)
			if !floats.EqualApprox(actual, expected, 1e-10) || s.HasInteriorValue() != (distinctCount > 2) {
				t.Fatalf("statistics = %v, expected %v; HasInteriorValue = %v for %d distinct values", actual, expected, s.HasInteriorValue(), distinctCount)
			}
		}
	})
}

func TestDeviationIsAccurateAtAnyScaleAndOffset(t *testing.T) {
	for _, c := range []struct{ scale, offset float64 }{{1e-200, 0}, {1e200, 0}, {1, 1e12}} {
		_, deviation := ComputeStandardization([]float64{c.offset + c.scale, c.offset + 5*c.scale})
		if math.Abs(deviation/c.scale-2) > 1e-12 {
			t.Errorf("deviation at %+v = %v, expected twice the scale", c, deviation)
		}
	}
}

func TestMergedRowMomentsMatchGonum(t *testing.T) {
	values, weights := []float64{3, 1, 4, math.NaN(), 5, 9, 2}, []float64{1, 2, 0.5, 7, 1, 3, 2}
	actual := ComputeRowMoments(values, weights, []int{0, 1, 3})
	actual.MergeWith(ComputeRowMoments(values, weights, []int{2, 4, 5, 6}))
	mean, variance := stat.PopMeanVariance(slices.Delete(values, 3, 4), slices.Delete(weights, 3, 4))
	if !floats.EqualApprox([]float64{actual.Mean, actual.Variance()}, []float64{mean, variance}, 1e-12) {
		t.Errorf("moments = %+v, expected the mean %v and the variance %v", actual, mean, variance)
	}
}

func ExampleSummarizeValues() {
	summary := SummarizeValues([]float64{1, 3, math.NaN(), 11})
	fmt.Printf("%d values, mean %v, median %v, deviation %.2f\n", summary.Count, summary.Mean, summary.ComputeMedian(), summary.ComputeDeviation())
	// Output: 3 values, mean 5, median 3, deviation 5.29
}
