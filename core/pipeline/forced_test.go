package pipeline_test

import (
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/resample"
	"pare/core/table"
)

// makeForcedSignal forces a column of noise, with index 7, and a categorical column, with index 12.
func makeForcedSignal() *dataset.Dataset {
	d := appendSite(makeSignal(1, 80, 12), "site")
	d.Columns[7].IsForced, d.Columns[12].IsForced = true, true
	return d
}

func TestEveryReducerKeepsForcedColumnsWithinItsCount(t *testing.T) {
	d := makeForcedSignal()
	for _, method := range registry.Resolver {
		if method.Kind.IsFinal() || method.Kind != estimator.SelectorKind && method.FeatureCountParam() == "" {
			continue
		}
		p, err := pipeline.ParsePrefix(registry.Resolver, method.ID)
		if err != nil {
			t.Fatal(err)
		}
		if name := method.FeatureCountParam(); name != "" {
			p[0] = p[0].WithSetting(name, 4)
		}
		fitted, err := registry.FitPipeline(t.Context(), d, p, 1)
		if err != nil {
			t.Fatal(err)
		}
		output := fitted.Output
		if !slices.Equal(output.Columns[0].Values, d.Columns[7].Values) || !slices.Equal(output.Columns[1].Sources, []int32{12}) {
			t.Errorf("%s returned %v", p, output.ColumnNames())
		}
		if count := fitted.SelectedFeatures.Count(); method.FeatureCountParam() != "" && count > 4 {
			t.Errorf("%s kept %d columns", p, count)
		}
	}
}

func TestForcedColumnsCountAlongASharedPath(t *testing.T) {
	d := makeForcedSignal()
	d.Columns = d.Columns[:12]
	pipelines := pipeline.CrossPipelines(parsePipelines(t, "anova:keep=1", "anova:keep=3", "anova:keep=50%", "anova:keep=99",
		"snv+pca:keep=1", "snv+pca:keep=2", "snv+pca:keep=5", "smote+pca:keep=4+anova:keep=2"), parsePipelines(t, "logistic"))
	expectedDimensions := []int{1, 3, 6, 12, 1, 2, 5, 2}
	for i, shared := range scoreLastQuarter(t, resample.CrossValidation{Data: d, Pipelines: pipelines}) {
		alone := scoreLastQuarter(t, resample.CrossValidation{Data: d, Pipelines: pipelines[i : i+1]})[0]
		if shared.Dimensions != expectedDimensions[i] || alone.Dimensions != shared.Dimensions || alone.RequiredCount != shared.RequiredCount ||
			!slices.Equal(alone.RowStatistics.Predicted, shared.RowStatistics.Predicted) {
			t.Errorf("%s: %d dimensions alone and %d shared, expected %d (%s)", pipelines[i], alone.Dimensions, shared.Dimensions, expectedDimensions[i], shared.Failure)
		}
		if shared.Dimensions == 1 && (shared.RequiredCount != 1 || !slices.Equal(shared.SelectedFeatures.Columns, []int32{7})) && !shared.IsProjected {
			t.Errorf("%s selected %v", pipelines[i], shared.SelectedFeatures)
		}
	}
}

func TestForcedColumnsAreScaledAndEncodedLikeTheOthers(t *testing.T) {
	forced := makeForcedSignal()
	for _, p := range parsePipelines(t, "balance", "standardize+one-hot", "minmax") {
		actual, err := registry.FitPipeline(t.Context(), forced, p, 1)
		expected, expectedErr := registry.FitPipeline(t.Context(), forced.WithFeatures(forced.WithoutForcing()), p, 1)
		if err != nil || expectedErr != nil {
			t.Fatal(err, expectedErr)
		}
		if !slices.EqualFunc(actual.Output.Columns, expected.Output.Columns, func(a, b table.Column) bool { return slices.Equal(a.Values, b.Values) }) {
			t.Errorf("%s gives other values if columns are forced", p)
		}
	}
}

func TestAPercentageCountsACategoricalColumnOnce(t *testing.T) {
	for _, isForced := range []bool{false, true} {
		d := appendSite(makeSignal(1, 80, 9), "site")
		d.Columns[9].IsForced = isForced
		for i := range d.RowCount {
			d.Columns[9].Values[i] = float64(i / 4 % 3) // a site that determined the class would end a linear path
		}
		for _, selector := range []string{"forward", "lasso", "one-hot+anova", "one-hot+info-gain"} {
			pipelines := pipeline.CrossPipelines(parsePipelines(t, selector+":keep=50%", selector+":keep=80%"), parsePipelines(t, "logistic"))
			for _, grid := range [][]pipeline.Pipeline{pipelines[:1], pipelines} {
				if count := scoreLastQuarter(t, resample.CrossValidation{Data: d, Pipelines: grid})[0].RequiredCount; count != 5 {
					t.Errorf("%s among %d pipelines, with IsForced=%v, kept %v of 10 columns, expected 5", grid[0], len(grid), isForced, count)
				}
			}
		}
	}
}
