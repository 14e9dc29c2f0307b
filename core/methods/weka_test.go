package methods_test

import (
	"maps"
	"runtime"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit"
	"pare/core/internal/testkit/wekasets"
	"pare/core/methods/baseline"
	"pare/core/methods/bayes"
	"pare/core/methods/centroid"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/knn"
	"pare/core/methods/linear"
	"pare/core/methods/mlp"
	"pare/core/methods/preprocess"
	"pare/core/methods/rules"
	"pare/core/methods/svm"
	"pare/core/methods/tree"
	"pare/core/pipeline"
	"pare/core/table"
)

// folds holds ten training and test sets. Row i is tested in fold i mod 10.
type folds [10]struct{ train, test *dataset.Dataset }

func newFolds(d *dataset.Dataset) (f folds) {
	for k := range f {
		f[k].train = d.TakeRows(slices.DeleteFunc(dataset.ListIndices(d.RowCount), func(i int) bool { return i%10 == k }))
		f[k].test = d.TakeRows(slices.DeleteFunc(dataset.ListIndices(d.RowCount), func(i int) bool { return i%10 != k }))
	}
	return f
}

// predictLabels returns each row's class, as predicted after the steps that a pipeline would add.
func (f *folds) predictLabels(t *testing.T, m *estimator.Method, seed uint64) []int {
	t.Helper()
	spec, _ := preprocess.Adapters.CompleteSpec(m, nil)
	predicted := make([]int, f[0].train.RowCount+f[0].test.RowCount)
	for k, fold := range f {
		fitter := pipeline.Fitter{Resolver: preprocess.Adapters, Train: fold.train, Test: fold.test.Features, Rand: estimator.NewRand(seed, k)}
		fitter.FitAll(t.Context(), []pipeline.Pipeline{{spec}}, func(_ int, fitted *pipeline.Fitted, test *dataset.Features, err error) {
			if err != nil || len(fitted.LastModel().Notices()) > 0 {
				t.Fatalf("%s, fold %d: error %v, or a notice", m.ID, k, err)
			}
			for i, class := range estimatortest.PredictLabels(t, fitted.LastModel().(estimator.Predictor), fold.test.WithFeatures(test)) {
				predicted[10*i+k] = class
			}
		})
	}
	return predicted
}

var wekaNames = map[*estimator.Method]string{
	bayes.NaiveBayes: "bayes.NaiveBayes", knn.KNN: "lazy.IBk", svm.SVM: "functions.SMO",
	mlp.MLP: "functions.MultilayerPerceptron", tree.C45: "trees.J48", rules.RIPPER: "rules.JRip",
}

type wekaResult struct {
	Accuracy  float64
	Predicted []int
}

// The tolerances are those that accompany the shared Weka results.
func TestAgreesWithWeka(t *testing.T) {
	testkit.RequireSharedPath(t, "reference")
	differences := map[*estimator.Method][]float64{}
	for _, name := range slices.Sorted(maps.Keys(wekasets.Files)) {
		t.Run(name, func(t *testing.T) {
			if name == "kdd" && runtime.GOARCH == "wasm" {
				t.Skip("NSL-KDD is too slow for the WebAssembly run; the native run compares it")
			}
			var weka map[string]wekaResult
			testkit.LoadSharedReference(t, "weka-"+name, &weka)
			d := wekasets.ReadDataset(t, wekasets.Files[name])
			f := newFolds(d)
			for _, m := range []*estimator.Method{baseline.Majority, bayes.NaiveBayes, knn.KNN, linear.Logistic, svm.SVM, mlp.MLP, tree.C45, rules.RIPPER, centroid.KMeans} {
				expected, ok := weka[wekaNames[m]]
				plain := d.InputTags()&(dataset.Categories|dataset.MissingValues) == 0
				if ok && (m == tree.C45 || plain && (m == knn.KNN || m == svm.SVM)) {
					assertSamePredictions(t, m, d, f.predictLabels(t, m, 1), expected.Predicted, name)
				} else if ok {
					differences[m] = append(differences[m], computeAccuracyDifference(t, m, d, &f, expected.Accuracy))
				}
			}
		})
	}
	for m, difference := range differences {
		if mean := numeric.SumValues(difference) / float64(len(difference)); mean < -0.01 {
			t.Errorf("%s is on average %.1f points below Weka", m.ID, -100*mean)
		}
	}
}

func assertSamePredictions(t *testing.T, m *estimator.Method, d *dataset.Dataset, actual, expected []int, set string) {
	t.Helper()
	if set == "libras" { // its classes are numbers, which the reference sorts as text
		asText := slices.Sorted(slices.Values(d.Classes))
		for i, class := range actual {
			actual[i] = slices.Index(asText, d.Classes[class])
		}
	}
	same := estimatortest.ComputeAgreement(actual, expected)
	t.Logf("%s: %.1f %% of predictions are Weka's", m.ID, 100*same)
	if same < 0.97 && (d.RowCount >= 100 || (1-same)*float64(d.RowCount) > 2.5) {
		t.Errorf("%s: too few predictions are Weka's", m.ID)
	}
}

// computeAccuracyDifference returns the difference in accuracy. On a small table rules.RIPPER's
// accuracy swings by several points with its seed, so it is averaged over seeds.
func computeAccuracyDifference(t *testing.T, m *estimator.Method, d *dataset.Dataset, f *folds, weka float64) float64 {
	t.Helper()
	seeds := 1
	if m == rules.RIPPER && d.RowCount < 300 {
		seeds = max(4, min(24, 300_000/int(d.Shape().CellCount)))
	}
	difference := -weka
	for seed := range seeds {
		difference += estimatortest.ComputeAgreement(f.predictLabels(t, m, uint64(seed+1)), d.Labels) / float64(seeds)
	}
	t.Logf("%s: accuracy %.1f %%, Weka's %.1f %%", m.ID, 100*(weka+difference), 100*weka)
	if d.RowCount >= 200 && difference < -0.04 {
		t.Errorf("%s: over 4 points below Weka", m.ID)
	}
	return difference
}

func TestWeightedLogisticFindsARareComplication(t *testing.T) {
	all := wekasets.ReadDataset(t, "spqr-study/myocardial_infarction.csv")
	d := all.SelectColumns(dataset.ListIndices(112)[1:])
	d.Labels, d.Classes = dataset.EncodeClasses(&all.Columns[slices.IndexFunc(all.Columns, func(c table.Column) bool { return c.Name == "FIBR_PREDS" })], all.RowCount)
	d = d.DropUnlabelled()
	counts := d.ClassCounts()
	for _, y := range d.Labels {
		d.Weights = append(d.Weights, float64(d.RowCount)/float64(2*counts[y]))
	}
	f, balanced := newFolds(d), 0.0
	for i, class := range f.predictLabels(t, linear.Logistic, 1) {
		if class == d.Labels[i] {
			balanced += d.Weights[i] / float64(d.RowCount)
		}
	}
	if t.Logf("balanced accuracy %.3f", balanced); balanced < 0.63 {
		t.Error("the balanced accuracy is under 0.63")
	}
}
