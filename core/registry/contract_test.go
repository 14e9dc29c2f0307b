package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/methods/preprocess"
	"pare/core/table"
)

// runSubtest is t.Run, except that a panic fails only this case.
func runSubtest(t *testing.T, name string, check func(t *testing.T)) {
	t.Run(name, func(t *testing.T) {
		defer func() {
			if p := recover(); p != nil {
				t.Errorf("panic: %v\n%s", p, debug.Stack())
			}
		}()
		check(t)
	})
}

func forEachMethod(t *testing.T, check func(t *testing.T, m *estimator.Method)) {
	for _, m := range Resolver {
		runSubtest(t, m.ID, func(t *testing.T) { check(t, m) })
	}
}

func completeSettings(t *testing.T, m *estimator.Method, given estimator.Settings) estimator.Settings {
	t.Helper()
	return requireValue(m.Params.CompleteSettings(given))(t)
}

func fitMethod(t *testing.T, m *estimator.Method, d *dataset.Dataset, given estimator.Settings) estimator.Model {
	t.Helper()
	return testkit.FitMethod[estimator.Model](t, m, d, given, Resolver...)
}

// formatDataset writes out all of d, in a form in which one NaN equals another.
func formatDataset(d *dataset.Dataset) string {
	return fmt.Sprint(d.RowCount, d.Columns, d.Target, d.Weights, d.Groups, d.SourceRowIndex)
}

// assertSameRows fails unless the values agree within a relative tolerance, or are both NaN.
func assertSameRows(t *testing.T, what string, actual, expected [][]float64, tolerance float64) {
	t.Helper()
	equal := func(a, b float64) bool {
		return math.Abs(a-b) <= tolerance*(1+math.Abs(b)) || math.IsNaN(a) && math.IsNaN(b)
	}
	if len(actual) != len(expected) {
		t.Fatalf("%s gives %d rows, expected %d", what, len(actual), len(expected))
	}
	for i := range expected {
		if !slices.EqualFunc(actual[i], expected[i], equal) {
			t.Fatalf("%s changes row %d to %v from %v", what, i, actual[i], expected[i])
		}
	}
}

// roundingTolerance is how far two ways of working out one result may differ.
const roundingTolerance = 1e-6

func TestEveryMethodOnEverySample(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m *estimator.Method) {
		for _, s := range samples {
			if s.makeDataset().InputTags()&^m.Accepts == 0 {
				runSubtest(t, s.name, func(t *testing.T) { checkContract(t, m, s, nil) })
				if m.Targets&dataset.NumericTarget != 0 {
					runSubtest(t, s.name+", numeric target", func(t *testing.T) { checkContract(t, m, s.withNumericTarget(), nil) })
				}
			}
		}
	})
}

// Every word of every setting is tried, and the least of every number, which may be refused.
func TestEverySetting(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m *estimator.Method) {
		for _, p := range m.Params {
			minimum := table.FormatNumber(p.Min)
			others := map[estimator.Type][]string{
				estimator.Bool: {"true", "false"}, estimator.FeatureCount: {"1", "1000", "0.5", "50%"},
				estimator.Int: {minimum}, estimator.Float: {minimum}, estimator.Class: {"c1"},
			}[p.Type]
			for _, value := range slices.Concat(p.Choices, others) {
				for _, s := range samples {
					isTried := s.name == "ordinary" || s.name == "sparse" || s.name == "text" || s.name == "categories with missing values"
					if s.isDegenerate = value == minimum; isTried && value != p.Default && s.makeDataset().InputTags()&^m.Accepts == 0 {
						runSubtest(t, p.Name+"="+value+" "+s.name, func(t *testing.T) { checkContract(t, m, s, estimator.Settings{p.Name: value}) })
					}
				}
			}
		}
	})
}

func checkContract(t *testing.T, m *estimator.Method, s sample, given estimator.Settings) {
	d := s.makeDataset()
	model, err := testkit.TryFit(t.Context(), m, d, completeSettings(t, m, given), Resolver...)
	if err != nil {
		text := err.Error()
		if !s.isDegenerate || len(strings.Fields(text)) < 5 || strings.HasSuffix(text, ".") || unicode.IsUpper(rune(text[0])) && unicode.IsLower(rune(text[1])) {
			t.Errorf("an unexpected or unclear error: %v", err)
		}
		return
	}
	if !isOfKind(model, m.Kind) {
		t.Fatalf("a %T is not a %s", model, m.Kind)
	}
	checkExplanation(t, model)
	checkLineage(t, m, model, d)
	output := func(model estimator.Model) [][]float64 {
		return append(applyModel(t, model, d), checkResampling(t, model, d)...)
	}
	expected, saved := output(model), requireValue(json.Marshal(model))(t)

	// The second fit also meets whatever the first left memoised.
	assertSameRows(t, "fitting again with the same seed", output(fitMethod(t, m, d, given)), expected, 0)
	loaded := m.NewModel()
	if err := json.Unmarshal(saved, loaded); err != nil {
		t.Fatal(err)
	}
	assertSameRows(t, "saving and loading", output(loaded), expected, 0)
	checkExplanation(t, loaded)

	for _, rows := range [][]int{{d.RowCount - 1}, {d.RowCount / 2, 0, d.RowCount / 3}} {
		assertSameRows(t, "leaving out the other rows", applyModel(t, model, d.TakeRows(rows)), table.TakeElements(expected, rows), roundingTolerance)
	}
	if m.Accepts&dataset.Sparse != 0 {
		assertSameRows(t, "storing the columns sparse", applyModel(t, model, testkit.ConvertToSparse(d)), expected[:d.RowCount], roundingTolerance)
		assertSameRows(t, "storing the columns dense", applyModel(t, model, d.WithFeatures(requireValue(preprocess.MakeDense(d.Features))(t))), expected[:d.RowCount], roundingTolerance)
	}
	if formatDataset(d) != formatDataset(s.makeDataset()) {
		t.Error("the input was changed")
	}
	if string(requireValue(json.Marshal(model))(t)) != string(saved) {
		t.Error("using the model changed it")
	}
}

func TestNewRowsMayHoldWhatTrainingDidNot(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m *estimator.Method) {
		train, test := makeOrdinary(), makeOrdinary()
		test.Columns[2].Values[0], test.Columns[3].Values[1] = 1e9, -1e9
		if m.Accepts&dataset.Categories != 0 {
			makeCategorical(train)
			makeCategorical(test)
			test.Columns[1].Values[2] = 4
		}
		if m.Accepts&dataset.MissingValues != 0 {
			insertMissingValues(test, 0, 1, 4)
		}
		applyModel(t, fitMethod(t, m, train, nil), test)
	})
}

func TestWeightsOfOneChangeNothing(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m *estimator.Method) {
		d, weighted := makeOrdinary(), makeOrdinary()
		weighted.Weights = slices.Repeat([]float64{1}, d.RowCount)
		assertSameRows(t, "weighting every row by 1", applyModel(t, fitMethod(t, m, weighted, nil), d), applyModel(t, fitMethod(t, m, d, nil), d), roundingTolerance)
	})
}

func TestClassifiersFollowWeights(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m *estimator.Method) {
		if m.Kind != estimator.PredictorKind || m.IsBaseline || m.Targets&dataset.ClassTarget == 0 { // the baseline counts rows
			return
		}
		// The rows are alike, so only the weights speak for the smaller class.
		d := testkit.NewLabelledData(slices.Repeat([][]float64{{1, 2}}, 40), slices.Repeat([]int{0, 0, 0, 1}, 10))
		d.Weights = slices.Repeat([]float64{0.1, 0.1, 0.1, 3.7}, 10)
		if p := applyModel(t, fitMethod(t, m, d, nil), d)[0]; p[1] <= p[0] {
			t.Errorf("the class with nine tenths of the weight has probability %v", p[1])
		}
	})
}

func TestUnsupervisedMethodsIgnoreTheOutcome(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m *estimator.Method) {
		if m.IsSupervised() {
			return
		}
		d, unlabelled := makeOrdinary(), makeOrdinary()
		unlabelled.Labels, unlabelled.Classes = nil, nil
		assertSameRows(t, "removing the outcome", applyModel(t, fitMethod(t, m, unlabelled, nil), d), applyModel(t, fitMethod(t, m, d, nil), d), 0)
	})
}

func TestCutEqualsAFreshFit(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m *estimator.Method) {
		if isPath := implementsModel[estimator.Path](m.NewModel()); m.PathParameter == "" || !isPath {
			if m.PathParameter != "" {
				t.Errorf("the PathParameter is %q, but the model is not a Path", m.PathParameter)
			}
			return
		}
		for _, d := range []*dataset.Dataset{makeOrdinary(), generateClassDataset(12, 150, 2)} {
			largest := fitMethod(t, m, d, estimator.Settings{m.PathParameter: "5"}).(estimator.Path)
			before := applyModel(t, largest, d)
			for _, keep := range []int{1, 3, 5} {
				fresh := fitMethod(t, m, d, estimator.Settings{}.WithValue(m.PathParameter, keep))
				assertSameRows(t, fmt.Sprint("cutting to ", keep), applyModel(t, largest.ModelAt(keep), d), applyModel(t, fresh, d), roundingTolerance)
			}
			assertSameRows(t, "being cut", applyModel(t, largest, d), before, 0)
		}
	})
}

// A method that can take a second or more must stop when asked, and be none the worse for it.
func TestCancelling(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m *estimator.Method) {
		s, d := completeSettings(t, m, nil), makeOrdinary()
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := testkit.TryFit(ctx, m, d, s, Resolver...)
		isSlow := requireValue(NewSpec(m, nil))(t).EstimateSeconds(dataset.Shape{RowCount: 100_000, ColumnCount: 100, ClassCount: 3, CellCount: 1e7}) >= 1
		if m.Kind == estimator.PredictorKind && err == nil { // its work may all be in predicting
			large := generateClassDataset(1000, 4, 2)
			_, err = fitMethod(t, m, large, nil).(estimator.Predictor).Predict(ctx, large.Features)
		}
		if !errors.Is(err, context.Canceled) && (isSlow || err != nil) {
			t.Errorf("cancelling gives the error %v", err)
		}
		assertSameRows(t, "an earlier cancelled fit", applyModel(t, fitMethod(t, m, d, nil), d), applyModel(t, fitMethod(t, m, makeOrdinary(), nil), d), 0)
	})
}

// withNumericTarget returns the sample with an outcome that follows its classes, with an offset and some spread.
func (s sample) withNumericTarget() sample {
	makeClasses := s.makeDataset
	s.makeDataset = func() *dataset.Dataset {
		d := makeClasses()
		values := make([]float64, d.RowCount)
		for i, label := range d.Labels {
			values[i] = 1000 + 3*float64(label) + math.Sin(float64(i))
		}
		d.Target = dataset.Target{Values: values}
		return d
	}
	return s
}

// checkLineage checks that a transformer which does not mix columns says where each of its outputs comes from.
func checkLineage(t *testing.T, m *estimator.Method, model estimator.Model, d *dataset.Dataset) {
	t.Helper()
	output := d.WithFeatures(d.ResetLineage())
	if resampler, ok := model.(estimator.Resampler); ok {
		output = requireValue(resampler.Resample(t.Context(), output))(t)
	}
	if transformer, ok := model.(estimator.Transformer); ok {
		output = output.WithFeatures(requireValue(transformer.Transform(t.Context(), output.Features))(t))
	}
	for _, c := range output.Columns {
		if len(c.Sources) == 0 && !m.MixesColumns {
			t.Fatalf("the column %s has no Sources", c.Name)
		}
	}
}
