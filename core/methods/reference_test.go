package methods_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/internal/testkit"
	"pare/core/internal/testkit/reference"
	"pare/core/kernel"
	"pare/core/methods/mlp"
	"pare/core/methods/preprocess"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/table"
)

// referenceCase is written by make_case in scripts/methods.py.
type referenceCase struct {
	Step, Table, Target string
	IsWeighted          bool
	LevelCount          int
	Expected            [][]float64
	Tolerance           float64
}

// loadData returns the case's training set and test rows.
func (c referenceCase) loadData(t *testing.T) (*dataset.Dataset, *dataset.Features) {
	if c.Table == "texts" {
		texts := reference.Load[[]string](t, "methods", c.Table)
		all := &dataset.Dataset{Features: dataset.NewFeatures(len(texts), []table.Column{{Name: "text", Kind: table.Text, Text: texts}})}
		return all.TakeRows([]int{0, 1, 2}), all.Features.TakeRows([]int{3, 4})
	}
	data := reference.Load[struct {
		Columns, TestColumns []result.Numbers
		Values, Weights      []float64
		Labels               []int
	}](t, "methods", c.Table)
	makeFeatures := func(vectors []result.Numbers) *dataset.Features {
		columns := make([]table.Column, len(vectors))
		for j, values := range vectors {
			if columns[j] = dataset.NewNumericColumn(fmt.Sprint("x", j), values); c.LevelCount > 0 {
				columns[j].Kind, columns[j].Levels = table.Categorical, make([]string, c.LevelCount)
			}
		}
		return dataset.NewFeatures(len(vectors[0]), columns)
	}
	train := &dataset.Dataset{Features: makeFeatures(data.Columns)}
	switch c.Target {
	case "values":
		train.Values = data.Values
	case "labels":
		train.Labels, train.Classes = data.Labels, []string{"a", "b", "c"}[:slices.Max(data.Labels)+1]
	}
	if c.IsWeighted {
		train.Weights = data.Weights
	}
	return train, makeFeatures(data.TestColumns)
}

// fitAndApply returns the row-major prediction or transformation of test.
func fitAndApply(t *testing.T, spec estimator.Spec, seed uint64, train *dataset.Dataset, test *dataset.Features) []float64 {
	t.Helper()
	model, err := spec.Method.Fit(pipeline.NewFitContext(t.Context(), registry.Resolver, nil, estimator.NewRand(seed)), train, spec.Settings)
	if err != nil {
		t.Fatal(err)
	}
	if predictor, isPredictor := model.(estimator.Predictor); isPredictor {
		prediction, err := predictor.Predict(t.Context(), test)
		if err != nil {
			t.Fatal(err)
		}
		return prediction.Values
	}
	transformed, err := model.(estimator.Transformer).Transform(t.Context(), test)
	if err != nil {
		t.Fatal(err)
	}
	return kernel.TransposeColumns(transformed.ColumnVectors(), test.RowCount)
}

func TestMethodsMatchOutsideImplementations(t *testing.T) {
	for _, c := range reference.Load[[]referenceCase](t, "methods", "cases") {
		t.Run(c.Step+" "+c.Table+" "+c.Target, func(t *testing.T) {
			spec, err := registry.Resolver.ParseSpec(c.Step, true)
			if err != nil {
				t.Fatal(err)
			}
			train, test := c.loadData(t)
			if spec.Method == preprocess.Dense {
				test = testkit.ConvertToSparse(&dataset.Dataset{Features: test}).Features
			}
			testkit.AssertNear(t, "output", fitAndApply(t, spec, 1, train, test), slices.Concat(c.Expected...), c.Tolerance)
		})
	}
}

func TestMLPScoresAsWellAsScikitLearn(t *testing.T) {
	const seedCount, tolerance = 5, 0.05
	expected := reference.Load[struct {
		TestValues   []float64
		R2, Accuracy float64
	}](t, "methods", "mlp")
	spec, _ := registry.Resolver.CompleteSpec(mlp.MLP, nil)
	regression, test := referenceCase{Table: "nonlinear", Target: "values"}.loadData(t)
	classification, _ := referenceCase{Table: "nonlinear", Target: "labels"}.loadData(t)
	var r2, accuracy float64
	for seed := range uint64(seedCount) {
		values, probabilities := fitAndApply(t, spec, seed, regression, test), fitAndApply(t, spec, seed, classification, test)
		r2 += (1 - kernel.ComputeSquaredDistance(values, expected.TestValues)/stats.ComputeMoments(expected.TestValues, test.RowCount).SumOfSquares) / seedCount
		for i, value := range expected.TestValues {
			if (probabilities[2*i+1] > 0.5) == (value > 0) {
				accuracy += 1 / float64(seedCount*test.RowCount)
			}
		}
	}
	testkit.AssertNear(t, "R² and accuracy", []float64{r2, accuracy}, []float64{expected.R2, expected.Accuracy}, tolerance)
}

func TestResamplersMatchScikitLearn(t *testing.T) {
	expected := reference.Load[struct {
		Weights     []float64
		NearestRows [][]int
	}](t, "methods", "resamplers")
	d, _ := referenceCase{Table: "multiclass", Target: "labels"}.loadData(t)
	resampleRows := func(method *estimator.Method) *dataset.Dataset {
		resampled, err := testkit.FitMethod[estimator.Resampler](t, method, d, nil).Resample(t.Context(), d)
		if err != nil {
			t.Fatal(err)
		}
		return resampled
	}
	testkit.AssertNear(t, "class weights", resampleRows(preprocess.ClassWeights).Weights, expected.Weights, 1e-8)

	balanced := resampleRows(preprocess.SMOTE)
	if balanced.RowCount != len(d.Classes)*slices.Max(d.ClassCounts()) || balanced.RowCount == d.RowCount {
		t.Fatalf("SMOTE gives the class counts %v from %v", balanced.ClassCounts(), d.ClassCounts())
	}
	rows := slices.Collect(slices.Chunk(kernel.TransposeColumns(balanced.ColumnVectors(), balanced.RowCount), len(d.Columns)))
	computeDistance := func(a, b int) float64 { return math.Sqrt(kernel.ComputeSquaredDistance(rows[a], rows[b])) }
	for synthetic := d.RowCount; synthetic < balanced.RowCount; synthetic++ {
		isOnSegment := func(base int) bool {
			return slices.ContainsFunc(expected.NearestRows[base], func(neighbor int) bool {
				return computeDistance(base, synthetic)+computeDistance(synthetic, neighbor) < computeDistance(base, neighbor)+1e-9
			})
		}
		if !slices.ContainsFunc(d.RowsByClass()[balanced.Labels[synthetic]], isOnSegment) {
			t.Errorf("synthetic row %d is not between a row of its class and one of that row's 5 nearest", synthetic)
		}
	}
}
