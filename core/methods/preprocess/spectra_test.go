package preprocess

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
)

func TestLogSkewedIsFiniteAndMonotonicOnNewRows(t *testing.T) {
	skewed, indicator := []float64{0, 2, 2, 3, 4, 5, 8, 400}, []float64{0, 0, 0, 0, 0, 0, 0, 9}
	symmetric, signed := []float64{1, 2, 3, 4, 5, 6, 7, 8}, []float64{-1, 2, 2, 3, 4, 5, 8, 400}
	values := []float64{-1e300, -1, 0, missingValue, math.E - 1, 1e300}
	actual, _ := fitAndTransform(t, LogSkewed, nil, makeDataset(skewed, indicator, symmetric, signed), makeDataset(values, values, values, values))
	assertColumns(t, actual.SelectColumns([]int{0}), "ln(1 + a / 1) [-690.7755 -0.6931 0 NaN 1 690.7755]")
	for _, column := range actual.Columns[1:] {
		if column.Values[5] != values[5] {
			t.Errorf("column %s was transformed to %v", column.Name, column.Values)
		}
	}
}

func TestRowNormalizersRemoveGainAndKeepZeroRowsFinite(t *testing.T) {
	train := makeDataset([]float64{1, 2}, []float64{2, 4}, []float64{5, 10})
	test := makeDataset([]float64{1, 30, 0}, []float64{2, 60, 0}, []float64{5, 150, 0})
	for method, expected := range map[*estimator.Method]string{
		TotalSum: "a [0.125 0.125 0]; b [0.25 0.25 0]; c [0.625 0.625 0]",
		PQN:      "a [0.125 0.125 0]; b [0.25 0.25 0]; c [0.625 0.625 0]",
		MSC:      "a [1.5 1.5 4]; b [3 3 4]; c [7.5 7.5 4]",
	} {
		actual, _ := fitAndTransform(t, method, nil, train, test)
		assertColumns(t, actual, expected)
	}
}

func TestSavitzkyGolayOutputsDependOnTheirWindow(t *testing.T) {
	d := dataset.FromRows([][]float64{{0, 1, 4, 0, 9, 16, 25}})
	setLevels(d, 3, "only")
	actual, _ := fitAndTransform(t, SavitzkyGolay, estimator.Settings{"window": "3"}, d, d)
	assertColumns(t, actual, "x1 [0]; x2 [2]; x3 [4]; x4 [0]; x5 [6]; x6 [8]; x7 [10]")
	if sources := actual.Columns[2].Sources; !slices.Equal(sources, []int32{1, 2, 4}) {
		t.Errorf("x3 has the sources %v, expected those of x2, x3 and x5", sources)
	}
	if _, err := testkit.TryFit(t.Context(), SavitzkyGolay, d, estimator.Settings{"window": "4"}); err == nil || !strings.Contains(err.Error(), "odd window") {
		t.Errorf("an even window gives the error %v", err)
	}
}
