package methods_test

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit"
	"pare/core/methods/baseline"
	"pare/core/methods/bayes"
	"pare/core/methods/centroid"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/knn"
	"pare/core/methods/linear"
	"pare/core/methods/mlp"
	"pare/core/methods/rules"
	"pare/core/methods/svm"
	"pare/core/methods/tree"
)

// runForEachClassifier runs a test on every method but the baseline, and on each kernel.
func runForEachClassifier(t *testing.T, test func(t *testing.T, m *estimator.Method, s estimator.Settings)) {
	for _, m := range []*estimator.Method{baseline.Majority, bayes.NaiveBayes, knn.KNN, linear.Logistic, linear.Ridge, linear.Lasso, linear.LDA, svm.SVM, mlp.MLP, tree.C45, rules.RIPPER, centroid.KMeans} {
		if m != baseline.Majority {
			t.Run(m.ID, func(t *testing.T) { test(t, m, nil) })
		}
	}
	for _, kernel := range []string{"polynomial", "rbf"} {
		t.Run(kernel, func(t *testing.T) { test(t, svm.SVM, estimator.Settings{"kernel": kernel}) })
	}
}

func TestLearnsManyClassesAndNeverPredictsAnAbsentOne(t *testing.T) {
	relabel := func(d *dataset.Dataset) *dataset.Dataset {
		for i := range d.Labels {
			d.Labels[i]++
		}
		d.Classes = append(append([]string{"absent"}, d.Classes...), "absent too")
		return d
	}
	train, test := relabel(estimatortest.MakeBlobs(1, 300, 8, 6, 6)), relabel(estimatortest.MakeBlobs(2, 200, 8, 6, 6))
	runForEachClassifier(t, func(t *testing.T, m *estimator.Method, s estimator.Settings) {
		model := estimatortest.FitPredictor(t, m, train, s)
		if accuracy := estimatortest.ComputeAgreement(estimatortest.PredictLabels(t, model, test), test.Labels); accuracy < 0.93 {
			t.Errorf("accuracy %.3f", accuracy)
		}
		for row := range slices.Chunk(estimatortest.PredictProbabilities(t, model, test), 8) {
			if row[0] != 0 || row[7] != 0 {
				t.Fatalf("absent classes get %v and %v", row[0], row[7])
			}
		}
		if notices := model.Notices(); len(notices) > 0 {
			t.Errorf("notices: %q", notices)
		}
	})
}

func TestLearnsFromFiftyRowsInAnyUnits(t *testing.T) {
	for _, unit := range []struct{ scale, offset float64 }{{1, 0}, {1e-12, 0}, {1e30, 0}, {1, 1e9}} {
		train, test := estimatortest.MakeBlobs(3, 50, 3, 2, 5), estimatortest.MakeBlobs(4, 200, 3, 2, 5)
		for _, c := range slices.Concat(train.Columns, test.Columns) {
			for i := range c.Values {
				c.Values[i] = c.Values[i]*unit.scale + unit.offset
			}
		}
		runForEachClassifier(t, func(t *testing.T, m *estimator.Method, s estimator.Settings) {
			if accuracy := estimatortest.ComputeAgreement(estimatortest.PredictLabels(t, estimatortest.FitPredictor(t, m, train, s), test), test.Labels); accuracy < 0.93 {
				t.Errorf("units %v: accuracy %.3f", unit, accuracy)
			}
		})
	}
}

func TestDegenerateTables(t *testing.T) {
	tables := map[string]struct {
		d        *dataset.Dataset
		expected int
	}{
		"one row":   {estimatortest.MakeColumnDataset([]int{1}, 5), 1},
		"one class": {estimatortest.MakeColumnDataset([]int{2, 2, 2, 2, 2}, 1, 2, 3, 4, 5), 2},
		"constant":  {estimatortest.MakeColumnDataset([]int{0, 1, 1, 1, 0, 1, 1}, 7, 7, 7, 7, 7, 7, 7), 1},
		"zeros":     {estimatortest.MakeColumnDataset([]int{0, 1, 1, 1, 0, 1, 1}, 0, 0, 0, 0, 0, 0, 0), 1},
	}
	runForEachClassifier(t, func(t *testing.T, m *estimator.Method, s estimator.Settings) {
		for name, c := range tables {
			if actual := estimatortest.PredictLabels(t, estimatortest.FitPredictor(t, m, c.d, s), estimatortest.MakeColumnDataset(nil, 7, 0, -1e300)); !slices.Equal(actual, []int{c.expected, c.expected, c.expected}) {
				t.Errorf("%s: predicts %v, expected %d", name, actual, c.expected)
			}
		}
	})
}

func TestExtremeRowGetsProbabilities(t *testing.T) {
	runForEachClassifier(t, func(t *testing.T, m *estimator.Method, s estimator.Settings) {
		estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, m, estimatortest.MakeBlobs(1, 90, 3, 3, 4), s), dataset.FromRows([][]float64{{1e40, -1e40, 0}, {1e200, 1e200, -1e200}}))
	})
}

func TestWeightsShiftEveryLearner(t *testing.T) {
	x, y := testkit.GenerateNoise(5, 400, 2), make([]int, 400)
	for i := 0; i < len(x); i += 8 {
		x[i][0], y[i] = x[i][0]+1.2, 1
	}
	plain := testkit.NewLabelledData(x, y)
	weighted := plain.WithColumns(plain.Columns)
	for _, class := range y {
		weighted.Weights = append(weighted.Weights, []float64{4.0 / 7, 4}[class])
	}
	test := dataset.FromRows(testkit.GenerateNoise(6, 500, 2))
	runForEachClassifier(t, func(t *testing.T, m *estimator.Method, s estimator.Settings) {
		if m == knn.KNN {
			s = s.WithValue("k", 7)
		}
		computeMinorityFraction := func(d *dataset.Dataset) float64 {
			return estimatortest.ComputeAgreement(estimatortest.PredictLabels(t, estimatortest.FitPredictor(t, m, d, s), test), slices.Repeat([]int{1}, test.RowCount))
		}
		if before, after := computeMinorityFraction(plain), computeMinorityFraction(weighted); after < before+0.05 {
			t.Errorf("the rare class is predicted for %.2f of the rows, and for %.2f with weights", before, after)
		}
	})
	weighted.Weights[0] = 1000
	if actual := estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, baseline.Majority, weighted, nil), estimatortest.MakeColumnDataset(nil, 0)); !slices.Equal(actual, []float64{0.875, 0.125}) {
		t.Errorf("the baseline gives %v", actual)
	}
}

func TestSparseAndDenseColumnsAgree(t *testing.T) {
	train, test := estimatortest.MakeCounts(7, 150), estimatortest.MakeCounts(8, 60)
	runForEachClassifier(t, func(t *testing.T, m *estimator.Method, s estimator.Settings) {
		if m.Accepts&dataset.Sparse == 0 {
			return
		}
		for _, p := range m.Params {
			if p.Name == "normalise" || p.Name == "counts" {
				s = s.WithValue(p.Name, true)
			}
		}
		expected := estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, m, train, s), test)
		testkit.AssertNear(t, "sparse test rows", estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, m, train, s), testkit.ConvertToSparse(test)), expected, 1e-9)
		testkit.AssertNear(t, "sparse training rows", estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, m, testkit.ConvertToSparse(train), s), test), expected, 0.01)
	})
}

func TestSavedModelsPredictTheSame(t *testing.T) {
	runForEachClassifier(t, func(t *testing.T, m *estimator.Method, s estimator.Settings) {
		tables := []*dataset.Dataset{estimatortest.MakeBlobs(9, 80, 4, 3, 2), estimatortest.MakeColumnDataset([]int{1, 1}, 0, 0)}
		if m.Accepts&dataset.Sparse != 0 {
			tables = append(tables, testkit.ConvertToSparse(estimatortest.MakeCounts(9, 80)))
		}
		for _, d := range tables {
			model, loaded := estimatortest.FitPredictor(t, m, d, s), m.NewModel()
			text, err := json.Marshal(model)
			if err == nil {
				err = json.Unmarshal(text, loaded)
			}
			if err != nil {
				t.Fatal(err)
			}
			testkit.AssertNear(t, "probabilities", estimatortest.PredictProbabilities(t, loaded.(estimator.Predictor), d), estimatortest.PredictProbabilities(t, model, d), 0)
		}
	})
}

func TestCancelling(t *testing.T) {
	runForEachClassifier(t, func(t *testing.T, m *estimator.Method, given estimator.Settings) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		d := estimatortest.MakeBlobs(1, 300, 4, 2, 1)
		s, _ := m.Params.CompleteSettings(given)
		model, err := testkit.TryFit(ctx, m, d, s)
		if err == nil {
			_, err = model.(estimator.Predictor).Predict(ctx, d.Features)
		}
		if err == nil {
			t.Error("a cancelled run went to its end")
		}
	})
}

var unnormalisedSettings = estimator.Settings{"normalise": "false"}

func TestCurvedBoundaries(t *testing.T) {
	generateRing := func(seed uint64) *dataset.Dataset {
		x, y := testkit.GenerateNoise(seed, 400, 2), make([]int, 400)
		for i, row := range x {
			y[i] = numeric.BoolToInt(math.Hypot(row[0], row[1]) > 1.18)
		}
		return testkit.NewLabelledData(x, y)
	}
	train, test := generateRing(1), generateRing(2)
	for name, model := range map[string]estimator.Predictor{
		"rbf":        estimatortest.FitPredictor(t, svm.SVM, train, estimator.Settings{"kernel": "rbf"}),
		"polynomial": estimatortest.FitPredictor(t, svm.SVM, train, estimator.Settings{"kernel": "polynomial", "c": "1000"}),
		"mlp":        estimatortest.FitPredictor(t, mlp.MLP, train, nil),
	} {
		if accuracy := estimatortest.ComputeAgreement(estimatortest.PredictLabels(t, model, test), test.Labels); accuracy < 0.93 {
			t.Errorf("%s: accuracy %.3f", name, accuracy)
		}
	}
}

func TestSolversReportNonConvergence(t *testing.T) {
	x, y := testkit.GenerateNoise(1, 200, 4), make([]int, 200)
	for i, row := range x {
		row[0], row[1], row[2], row[3], y[i] = 1e7*row[0], 1e7*row[1], 1e-3*row[2], 1e-3*row[3], i%2
	}
	d := testkit.NewLabelledData(x, y)
	for name, model := range map[string]estimator.Predictor{
		"linear": estimatortest.FitPredictor(t, svm.SVM, d, unnormalisedSettings),
		"smo":    estimatortest.FitPredictor(t, svm.SVM, d, unnormalisedSettings.WithValue("kernel", "polynomial").WithValue("gamma", 1)),
		"mlp":    estimatortest.FitPredictor(t, mlp.MLP, d, estimator.Settings{"epochs": "2"}),
	} {
		if estimatortest.PredictProbabilities(t, model, d); !strings.Contains(strings.Join(model.Notices(), ""), "not converged") {
			t.Errorf("%s: the notices are %q", name, model.Notices())
		}
	}
}

// Zeros are left implicit, so moving every value must change nothing.
func TestTreesAndRulesAreShiftInvariant(t *testing.T) {
	for seed := range uint64(8) {
		d, rng := estimatortest.MakeBlobs(seed, 300, 5, 4, 2), estimator.NewRand(seed)
		shifted := d.WithColumns(nil)
		for _, c := range d.Columns {
			values := make([]float64, d.RowCount)
			for i, v := range c.Values {
				if c.Values[i] = math.Round(2 * v); seed%2 == 1 && rng.IntN(12) == 0 {
					c.Values[i] = math.NaN()
				}
				values[i] = c.Values[i] + 100
			}
			shifted.Columns = append(shifted.Columns, dataset.NewNumericColumn(c.Name, values))
		}
		testkit.AssertNear(t, "tree", estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, tree.C45, d, nil), d), estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, tree.C45, shifted, nil), shifted), 1e-9)
		testkit.AssertNear(t, "rules", estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, rules.RIPPER, d, nil), d), estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, rules.RIPPER, shifted, nil), shifted), 1e-9)
	}
}
