package bayes

import (
	"math"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit"
)

var missingValue = math.NaN()

func TestBayesWithAConstantClassAndAHugeColumn(t *testing.T) {
	y := []int{0, 0, 0, 1, 1, 1}
	model, test := estimatortest.FitPredictor(t, NaiveBayes, estimatortest.MakeColumnDataset(y, 0, 0, 0, 1, 2, 3), nil), estimatortest.MakeColumnDataset(nil, 0, 2)
	if actual := estimatortest.PredictLabels(t, model, test); !slices.Equal(actual, []int{0, 1}) {
		t.Errorf("0 and 2 get classes %v", actual)
	}
	wide := testkit.NewLabelledData([][]float64{{0, -1e9}, {0, 0}, {0, 1e9}, {1, -1e9}, {2, 0}, {3, 1e9}}, y)
	actual := estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, NaiveBayes, wide, nil), dataset.FromRows([][]float64{{0, 1e9}, {2, -5}}))
	testkit.AssertNear(t, "probabilities", actual, estimatortest.PredictProbabilities(t, model, test), 1e-12)
}

func TestBayesMatchesWorkedExample(t *testing.T) {
	d := estimatortest.MakeColumnDataset([]int{0, 0, 0, 1, 1}, 1, 3, missingValue, 4, 8)
	levels := []string{"red", "green", "never seen"}
	d.Columns = append(d.Columns, estimatortest.MakeCategoricalColumn("colour", levels, 0, 0, 1, 1, missingValue))
	test := estimatortest.MakeColumnDataset(nil, 3, missingValue, missingValue)
	test.Columns = append(test.Columns, estimatortest.MakeCategoricalColumn("colour", levels, 0, 1, 2))
	// Priors are 4 : 3. The normals are N(2, 1) and N(6, 4). Red is 3/5 and 1/3 likely.
	var expected []float64
	for _, odds := range []float64{4.0 / 3 * math.Exp(-0.5) / (math.Exp(-9.0/8) / 2) * 9 / 5, 4.0 / 3 * 3 / 5, 4.0 / 3} {
		expected = append(expected, odds/(1+odds), 1/(1+odds))
	}
	testkit.AssertNear(t, "probabilities", estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, NaiveBayes, d, nil), test), expected, 1e-11)
}

// The example is 13.1 of Manning, Raghavan and Schütze's Introduction to Information Retrieval.
func TestBayesIsMultinomialForSparseCounts(t *testing.T) {
	d := testkit.NewLabelledData([][]float64{{2, 1, 0, 0, 0, 0}, {2, 0, 1, 0, 0, 0}, {1, 0, 0, 1, 0, 0}, {1, 0, 0, 0, 1, 1}}, []int{0, 0, 0, 1})
	p := estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, NaiveBayes, testkit.ConvertToSparse(d), nil), dataset.FromRows([][]float64{{3, 0, 0, 0, 1, 1}}))
	const smoothedPriors = 4.0 / 2
	testkit.AssertNear(t, "odds", []float64{p[0] / p[1]}, []float64{smoothedPriors * 27 / 343 / 14 / 14 / math.Pow(2.0/9, 5)}, 1e-9)
}

func TestVeryConfidentRowsKeepTheirOrder(t *testing.T) {
	p := estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, NaiveBayes, estimatortest.MakeColumnDataset([]int{0, 0, 1, 1}, -1, 1, 9, 11), nil), estimatortest.MakeColumnDataset(nil, 10, 12, 15))
	if !(p[1] < p[3] && p[3] < p[5]) {
		t.Errorf("the probabilities %v do not rise", p)
	}
}
