package selection

import (
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/internal/testkit/reference"
	"pare/core/kernel"
	"pare/core/methods/linear"
)

// newReferenceDataset returns the columns with labels as their target.
func newReferenceDataset(columns [][]float64, labels []int) *dataset.Dataset {
	return testkit.NewLabelledData(slices.Collect(slices.Chunk(kernel.TransposeColumns(columns, len(labels)), len(columns))), labels)
}

func withNumericTarget(d *dataset.Dataset, values []float64) *dataset.Dataset {
	return &dataset.Dataset{Features: d.Features, Target: dataset.Target{Values: values}}
}

func assertIndices(t *testing.T, name string, actual, expected []int) {
	t.Helper()
	if !slices.Equal(actual, expected) {
		t.Errorf("%s = %v, expected %v", name, actual, expected)
	}
}

func fitKeptColumns(t *testing.T, m *estimator.Method, d *dataset.Dataset, s estimator.Settings, children ...*estimator.Method) []int {
	t.Helper()
	return testkit.FitMethod[estimator.Selector](t, m, d, s, children...).KeptColumns()
}

func TestRankersAndCFSAgreeWithWekaOnGeneratedTables(t *testing.T) {
	for _, weka := range reference.LoadWekaTables(t) {
		d, _ := weka.SplitHalves()
		for _, m := range ensembleRankers {
			testkit.AssertNear(t, m.ID, fitScores(t, m, d, nil), weka.Scores[m.ID], 1e-6)
		}
		testkit.AssertNear(t, "RReliefF", fitScores(t, ReliefF, withNumericTarget(d, weka.Values), nil), weka.RegressionReliefF, 1e-6)
		subset := testkit.FitMethod[*Subset](t, CFS, d, estimator.Settings{"locally-predictive": "false"})
		testkit.AssertNear(t, "merit", []float64{subset.Merit}, []float64{weka.CFS.Merit}, 1e-6)
		assertIndices(t, "best-first subset", sortIndices(subset.Columns), weka.CFS.BestFirst)
		assertIndices(t, "subset", sortIndices(fitKeptColumns(t, CFS, d, nil)), weka.CFS.WithLocallyPredictive)
	}
}

func TestCompositeSelectorsAgreeWithWekaAndScikitLearn(t *testing.T) {
	expected := reference.Load[struct {
		Columns, UFSScores                [][]float64
		Labels, NearestColumns, KMeansCFS []int
		FeatureClusters, UFSClusters      [][]int
	}](t, "weka", "composites")
	d := newReferenceDataset(expected.Columns, expected.Labels)
	assertClusters := func(name string, actual, expected [][]int) {
		var sorted [][]int
		for _, cluster := range actual {
			sorted = append(sorted, sortIndices(cluster))
		}
		if slices.SortFunc(sorted, slices.Compare); !slices.EqualFunc(sorted, expected, slices.Equal) {
			t.Errorf("%s = %v, expected %v", name, sorted, expected)
		}
	}
	groups := testkit.FitMethod[representativeSelector](t, FeatureKMeans, d, estimator.Settings{"keep": "3", "representative": "nearest"})
	assertClusters("feature clusters", groups.Groups, expected.FeatureClusters)
	assertIndices(t, "nearest columns", sortIndices(groups.KeptColumns()), expected.NearestColumns)

	threeClusters := estimator.Settings{"clusters": "3"}
	assertIndices(t, "kmeans-cfs", sortIndices(fitKeptColumns(t, KMeansCFS, d, threeClusters)), expected.KMeansCFS)

	ufs := testkit.FitMethod[*Ensemble](t, UFS, d, threeClusters)
	for r, scores := range expected.UFSScores {
		testkit.AssertNear(t, ensembleRankers[r].ID, ufs.Scores[r], scores, 1e-6)
	}
	assertClusters("ufs clusters", ufs.Groups, expected.UFSClusters)
}

// selectorResults holds F statistics, and the orders of all columns.
type selectorResults struct {
	ANOVA     []float64
	MRMR, RFE []int
}

type selectionCase struct {
	Dataset                    reference.Dataset
	Variances                  []float64
	Classification, Regression selectorResults
}

func TestFiltersAgreeWithScikitLearnAndNumPy(t *testing.T) {
	for _, c := range reference.Load[[]selectionCase](t, "selection", "cases") {
		labelled := newReferenceDataset(c.Dataset.Columns, c.Dataset.Labels)
		testkit.AssertNear(t, "variance", fitScores(t, Variance, labelled, nil), c.Variances, 1e-7)
		for d, expected := range map[*dataset.Dataset]selectorResults{labelled: c.Classification, withNumericTarget(labelled, c.Dataset.Values): c.Regression} {
			testkit.AssertNear(t, "anova", fitScores(t, ANOVA, d, nil), expected.ANOVA, 1e-6)
			assertIndices(t, "mrmr", fitKeptColumns(t, MRMR, d, estimator.Settings{"keep": "100%"}), expected.MRMR)
		}
	}
}

func TestRFEWithLinearChildrenAgreesWithScikitLearn(t *testing.T) {
	for _, c := range reference.Load[[]selectionCase](t, "selection", "cases") {
		d := newReferenceDataset(c.Dataset.Columns, c.Dataset.Labels)
		settings := estimator.Settings{"keep": "100%", "step": "1", "model": "ridge:penalty=1"}
		assertIndices(t, "classes by ridge", fitKeptColumns(t, RFE, d, settings, linear.Ridge), c.Classification.RFE)
		assertIndices(t, "values by ridge", fitKeptColumns(t, RFE, withNumericTarget(d, c.Dataset.Values), settings, linear.Ridge), c.Regression.RFE)
		// Logistic divides columns by two standard deviations, so scikit-learn's C=1 on standardised columns is ridge=1/4.
		assertIndices(t, "classes by logistic", fitKeptColumns(t, RFE, d, settings.WithValue("model", "logistic:ridge=0.25"), linear.Logistic), c.Classification.RFE)
	}
}
