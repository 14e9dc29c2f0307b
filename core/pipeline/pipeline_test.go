package pipeline_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/resample"
	"pare/core/table"
)

func parsePipelines(t *testing.T, texts ...string) []pipeline.Pipeline {
	t.Helper()
	pipelines, err := registry.ParsePipelines(texts)
	if err != nil {
		t.Fatal(err)
	}
	return pipelines
}

// makeSignal returns two classes that differ in the first three columns.
func makeSignal(seed uint64, rowCount, columnCount int) *dataset.Dataset {
	rows, labels := testkit.GenerateNoise(seed, rowCount, columnCount), make([]int, rowCount)
	for i := range rows {
		labels[i] = i % 2
		for j := range 3 {
			rows[i][j] += 1.5 * float64(labels[i])
		}
	}
	return testkit.NewLabelledData(rows, labels)
}

// scoreLastQuarter tests pipelines on the last quarter of d's rows.
func scoreLastQuarter(t *testing.T, cv resample.CrossValidation) []resample.SplitResult {
	t.Helper()
	rows := dataset.ListIndices(cv.Data.RowCount)
	cv.Resolver = registry.Resolver
	results, err := cv.FitAndScore(t.Context(), resample.Split{TrainRows: rows[:len(rows)*3/4], TestRows: rows[len(rows)*3/4:], Seed: 3}, []float64{1, 1})
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestParseNamesTheError(t *testing.T) {
	for text, expected := range map[string]string{
		"minmaks": "there is no method", "pca:keep=0": "keep=0 is not allowed", "pca:kep=2": `no setting "kep"`,
		"knn+pca": "must be the last step", "minmax++pca": "empty step", "pca:3": "name=value",
	} {
		if _, err := registry.ParsePipeline(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: the error is %v, expected %q", text, err, expected)
		}
	}
}

func TestAnyClassNameSurvivesFormatAndParse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringOfN(rapid.RuneFrom([]rune("a+,:=%235BCA()")), 1, 8, -1).Draw(t, "name")
		step, _ := registry.Resolver.NewSpec("pca", estimator.Settings{"class": name}, false)
		p, err := registry.ParsePipeline(step.FullString())
		if err != nil || p[0].Settings["class"] != name {
			t.Fatalf("%q came back as %v (%v)", name, p, err)
		}
	})
}

func TestSharingPrefixesChangesNoPrediction(t *testing.T) {
	pipelines := pipeline.CrossPipelines(parsePipelines(t, "none", "info-gain:keep=2", "info-gain:keep=50%", "info-gain:keep=99", "relieff:keep=3", "standardize+pca:keep=2",
		"standardize+pca:keep=5", "standardize+pca:keep=0.5", "standardize+spqr:keep=4", "standardize+spqr:keep=1", "random:keep=2", "random:keep=6", "smote+cfs"),
		parsePipelines(t, "knn", "logistic"))
	d := makeSignal(1, 90, 12)
	d.Columns[5].Values[7] = math.NaN()
	for i, shared := range scoreLastQuarter(t, resample.CrossValidation{Data: d, Pipelines: pipelines}) {
		alone := scoreLastQuarter(t, resample.CrossValidation{Data: d, Pipelines: pipelines[i : i+1]})[0]
		if alone.Failure != "" || alone.Dimensions != shared.Dimensions || !slices.Equal(alone.SelectedFeatures.Columns, shared.SelectedFeatures.Columns) ||
			!slices.Equal(alone.RowStatistics.Predicted, shared.RowStatistics.Predicted) {
			t.Errorf("%s: alone %d %v %q, shared %d %v", pipelines[i], alone.Dimensions, alone.SelectedFeatures, alone.Failure, shared.Dimensions, shared.SelectedFeatures)
		}
	}
}

func TestMatchedRankersKeepAsManyAsTheFirst(t *testing.T) {
	results := scoreLastQuarter(t, resample.CrossValidation{Data: makeSignal(1, 200, 20), Pipelines: parsePipelines(t, "cfs+knn", "relieff:keep=15+knn"), MatchesFeatureCount: true})
	if results[0].Dimensions > 6 || results[1].Dimensions != results[0].Dimensions {
		t.Errorf("CFS kept %d columns and ReliefF %d", results[0].Dimensions, results[1].Dimensions)
	}
}

// appendSite adds a categorical column that is 0 or 2 for class 0, and 1 for class 1.
func appendSite(d *dataset.Dataset, name string) *dataset.Dataset {
	site := table.Column{Name: name, Kind: table.Categorical, Role: table.Feature, Levels: []string{"a", "b", "c"}, Values: slices.Repeat([]float64{0, 1, 2, 1}, d.RowCount/4)}
	return d.WithFeatures(dataset.NewFeatures(d.RowCount, append(d.Columns, site)))
}

func TestAdaptersAreInsertedForMissingTestValuesAndCategories(t *testing.T) {
	d := appendSite(makeSignal(1, 40, 4), "site")
	d.Columns[0].Values[39] = math.NaN()
	results := scoreLastQuarter(t, resample.CrossValidation{Data: d, Pipelines: parsePipelines(t, "logistic", "c45")})
	if len(results[0].AdapterTitles) != 2 || results[0].Failure != "" || results[0].Dimensions != 5 || len(results[1].AdapterTitles) != 0 {
		t.Errorf("logistic has the adapters %v, and C4.5 %v", results[0].AdapterTitles, results[1].AdapterTitles)
	}
}

// The categorical column's name begins with another column's, which a name parser would confuse.
func TestRequiredColumnsFollowLineage(t *testing.T) {
	d := appendSite(makeSignal(1, 40, 4), "x1 site")
	for text, expected := range map[string][]int{
		"one-hot+info-gain:keep=1+logistic":    {4},
		"info-gain:keep=1+pca:keep=1":          {4},
		"one-hot+l2+info-gain:keep=1+logistic": {0, 1, 2, 3, 4},
		"pca:keep=3+info-gain:keep=1":          {0, 1, 2, 3, 4},
	} {
		fitted, err := registry.FitPipeline(t.Context(), d, parsePipelines(t, text)[0], 1)
		if err != nil || !slices.Equal(fitted.RequiredColumns(), expected) {
			t.Errorf("%s requires %v (%v), expected %v", text, fitted.RequiredColumns(), err, expected)
		}
	}
}

func ExampleParse() {
	p, _ := pipeline.Parse(registry.Resolver, "minmax+pca:keep=5", "knn:k=3")
	fmt.Println(p)
	fmt.Println(p.Reducer().FullString())
	// Output:
	// minmax+pca:keep=5+knn:k=3
	// pca:keep=5,center=true,class=
}
