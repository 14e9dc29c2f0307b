package selection

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/table"
)

var contingencyRankers = []*estimator.Method{InfoGain, GainRatio, ChiSquared}

func TestPerfectCutGainsOneBit(t *testing.T) {
	var rows [][]float64
	for x := range 8 {
		rows = append(rows, []float64{float64(x + 1), float64(x % 2)})
	}
	rows[2][1] = math.NaN()
	m := testkit.FitMethod[*Ranked](t, InfoGain, testkit.NewLabelledData(rows, []int{0, 0, 0, 0, 1, 1, 1, 1}), nil)
	testkit.AssertNear(t, "gains", m.Score, []float64{1, 0}, 1e-12)
	if notices := fmt.Sprint(m.Notices()); !strings.Contains(notices, "scored 0: x2") {
		t.Errorf("the notices do not say why x2 scores 0: %s", notices)
	}
}

func TestChiSquaredIgnoresTheCoding(t *testing.T) {
	y := slices.Concat(slices.Repeat([]int{0}, 10), slices.Repeat([]int{1}, 10))
	for _, codes := range [][2]float64{{1, 0}, {0, 1}, {-5, 300}} {
		d := testkit.NewLabelledData(slices.Concat(slices.Repeat([][]float64{{codes[0]}}, 15), slices.Repeat([][]float64{{codes[1]}}, 5)), y)
		if codes[0] == 0 {
			d.Columns[0].Kind, d.Columns[0].Levels = table.Categorical, []string{"yes", "no"}
		}
		testkit.AssertNear(t, fmt.Sprint(codes), fitScores(t, ChiSquared, d, nil), []float64{20.0 / 3}, 1e-12)
	}
}

var discretizationSpecs = []datasetSpec{
	{rowCount: 400, numericCount: 6, classCount: 3, zeroFraction: 0.6, levelCounts: []int{4}, missingFraction: 0.05},
	{rowCount: 400, numericCount: 6, classCount: 2, zeroFraction: 0.3, roundingSteps: 1, isWeighted: true},
}

// checkSameResults compares the methods that use the discretization on two equivalent data sets.
func checkSameResults(t *testing.T, actual, expected *dataset.Dataset) {
	t.Helper()
	for _, m := range contingencyRankers {
		scores := fitScores(t, m, expected, nil)
		if testkit.AssertNear(t, m.ID, fitScores(t, m, actual, nil), scores, 1e-9); scores[0] == 0 {
			t.Errorf("%s: the informative column scores 0", m.ID)
		}
	}
	if a, b := testkit.FitMethod[*Subset](t, CFS, actual, nil), testkit.FitMethod[*Subset](t, CFS, expected, nil); !slices.Equal(a.Columns, b.Columns) || math.Abs(a.Merit-b.Merit) > 1e-9 {
		t.Errorf("CFS gives %v, expected %v", a, b)
	}
}

func TestSparseColumnsScoreAsDenseOnes(t *testing.T) {
	for _, m := range discretizationSpecs {
		sparse := m.generateDataset()
		dense := sparse.WithColumns(slices.Clone(sparse.Columns))
		for j := range m.numericCount {
			dense.Columns[j] = dataset.NewNumericColumn("", sparse.Columns[j].DenseValues(m.rowCount))
		}
		checkSameResults(t, sparse, dense)
		testkit.AssertNear(t, "variance", fitScores(t, Variance, sparse, nil), fitScores(t, Variance, dense, nil), 1e-9)
	}
}

func TestAWeightCountsAsRepeatedRows(t *testing.T) {
	for _, m := range discretizationSpecs {
		m.isWeighted = false
		d := m.generateDataset()
		weighted := d.WithColumns(d.Columns)
		var rows []int
		for i := range d.RowCount {
			weighted.Weights, rows = append(weighted.Weights, float64(1+i%3)), append(rows, slices.Repeat([]int{i}, 1+i%3)...)
		}
		checkSameResults(t, weighted, d.TakeRows(rows))
	}
}

func TestVariance(t *testing.T) {
	d := dataset.FromRows([][]float64{{1, 0, 5, 0}, {2, 1, 5, 1}, {3, 1, 5, 1}, {math.NaN(), 1, 5, 1}})
	d.Columns[3].Kind, d.Columns[3].Levels = table.Categorical, []string{"a", "b"}
	m := testkit.FitMethod[*Ranked](t, Variance, d, estimator.Settings{"keep": "75%"})
	if testkit.AssertNear(t, "variances", m.Score, []float64{1, 0.25, 0, 0.25}, 1e-12); !slices.Equal(m.KeptColumns(), []int{0, 1, 3}) {
		t.Errorf("kept %v", m.KeptColumns())
	}
}

func TestRandomDependsOnTheSeed(t *testing.T) {
	d, seen := dataset.FromRows(testkit.GenerateNoise(1, 3, 5)), map[int]bool{}
	for seed := range uint64(50) {
		m, err := fitDefault[*Ranked](t.Context(), Random, d, estimator.NewRand(seed))
		if err != nil {
			t.Fatal(err)
		}
		seen[m.Columns[0]] = true
	}
	if len(seen) != 5 {
		t.Errorf("only %v ever came first", seen)
	}
}

func TestRoundingBreaksNoTie(t *testing.T) {
	if order := argsortDescending([]float64{0.3, -1, 0.30000000000000004, 0.5}); !slices.Equal(order, []int{3, 0, 2, 1}) {
		t.Errorf("the order is %v", order)
	}
}
