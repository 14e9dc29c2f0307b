package ensemble

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/table"
)

type rowPredictor interface {
	predictRows(ctx context.Context, columns []table.Column, rowCount int) ([]float64, error)
}

// newTestProblem reads target as class indices if classCount is positive.
func newTestProblem(columns []table.Column, target []float64, classCount int) *problem {
	p := &problem{rowCount: len(target), classCount: classCount}
	for j := range columns {
		p.columns = append(p.columns, binColumn(&columns[j], len(target), new(dataset.Sorter)))
	}
	if classCount == 0 {
		p.values = target
		return p
	}
	for _, label := range target {
		p.labels = append(p.labels, int(label))
	}
	return p
}

// fitWithDefaults fits the model named "forest", "extra trees" or "boosting".
func fitWithDefaults(t testing.TB, name string, p *problem) (rowPredictor, *Trees) {
	t.Helper()
	if name == "boosting" {
		booster, err := fitBooster(t.Context(), p, newBoostingOptions(p.rowCount, len(p.columns)), estimator.NewRand(1))
		if err != nil {
			t.Fatal(err)
		}
		return booster, &booster.Trees
	}
	forest, err := fitForest(t.Context(), p, newForestOptions(p.rowCount, len(p.columns), p.classCount == 0, name == "extra trees"), estimator.NewRand(1))
	if err != nil {
		t.Fatal(err)
	}
	return forest, &forest.Trees
}

func predictColumns(t testing.TB, model rowPredictor, fitError error, columns []table.Column) []float64 {
	t.Helper()
	if fitError != nil {
		t.Fatal(fitError)
	}
	predictions, err := model.predictRows(t.Context(), columns, len(columns[0].Values))
	if err != nil {
		t.Fatal(err)
	}
	return predictions
}

// computeSquaredError returns the mean squared error of values, or of probabilities against class indicators.
func computeSquaredError(predictions, target []float64) (mean float64) {
	width := len(predictions) / len(target)
	for k, residual := range predictions {
		if width == 1 {
			residual -= target[k]
		} else if int(target[k/width]) == k%width {
			residual--
		}
		mean += residual * residual / float64(len(predictions))
	}
	return mean
}

// makeColumns returns uniform columns: categorical where levelCounts is positive, and otherwise in [0, 1).
func makeColumns(seed uint64, rowCount int, levelCounts ...int) []table.Column {
	rng, columns := estimator.NewRand(seed), make([]table.Column, len(levelCounts))
	for j, levelCount := range levelCounts {
		columns[j] = table.Column{Kind: table.Numeric, Values: make([]float64, rowCount)}
		for i := range rowCount {
			if columns[j].Values[i] = rng.Float64(); levelCount > 0 {
				columns[j].Values[i] = float64(rng.IntN(levelCount))
			}
		}
		if levelCount > 0 {
			columns[j].Kind, columns[j].Levels = table.Categorical, make([]string, levelCount)
		}
	}
	return columns
}

func makeTarget(rowCount int, computeValue func(i int) float64) []float64 {
	target := make([]float64, rowCount)
	for i := range target {
		target[i] = computeValue(i)
	}
	return target
}

// runForEachModel runs check for each model, with regression, two classes and three.
func runForEachModel(t *testing.T, check func(t *testing.T, name string, classCount int)) {
	for _, name := range []string{"forest", "extra trees", "boosting"} {
		for _, classCount := range []int{0, 2, 3} {
			t.Run(fmt.Sprint(name, ", ", classCount, " classes"), func(t *testing.T) { check(t, name, classCount) })
		}
	}
}

func TestImportancesIgnoreContinuousAndManyLevelNoise(t *testing.T) {
	const rowCount = 800
	columns, noise := makeColumns(1, rowCount, 2, 0, 30, 200, 5), makeColumns(2, rowCount, 0)[0].Values
	runForEachModel(t, func(t *testing.T, name string, classCount int) {
		target := makeTarget(rowCount, func(i int) float64 {
			return math.Floor((0.3*columns[0].Values[i] + 0.7*noise[i]) * float64(max(2, classCount)))
		})
		_, trees := fitWithDefaults(t, name, newTestProblem(columns, target, classCount))
		if trees.Importances[0] < 4*slices.Max(trees.Importances[1:]) {
			t.Errorf("importances = %.3f, expected the binary column 0 to dominate", trees.Importances)
		}
	})
}

func TestLevelSubsetsAndMissingValuesAreLearned(t *testing.T) {
	const rowCount = 600
	runForEachModel(t, func(t *testing.T, name string, classCount int) {
		makeRows := func(seed uint64) ([]table.Column, []float64) {
			columns := makeColumns(seed, rowCount, 24, 0)
			return columns, makeTarget(rowCount, func(i int) float64 {
				if i%5 == 0 {
					columns[1].Values[i] = math.NaN()
					return 0
				}
				return float64(int(columns[0].Values[i]) % max(2, classCount))
			})
		}
		columns, target := makeRows(1)
		model, _ := fitWithDefaults(t, name, newTestProblem(columns, target, classCount))
		columns, target = makeRows(2)
		if actual := computeSquaredError(predictColumns(t, model, nil, columns), target); !(actual < 0.02) {
			t.Errorf("test error = %.4f on a noiseless target, expected less than 0.02", actual)
		}
	})
}

func TestZeroWeightRowsHaveNoEffect(t *testing.T) {
	const rowCount = 100
	columns := makeColumns(1, rowCount, 0, 4)
	runForEachModel(t, func(t *testing.T, name string, classCount int) {
		target := makeTarget(rowCount, func(i int) float64 { return float64(i % 2) })
		p := newTestProblem(columns, target, classCount)
		p.weights = target
		model, _ := fitWithDefaults(t, name, p)
		if actual := computeSquaredError(predictColumns(t, model, nil, columns), slices.Repeat([]float64{1}, rowCount)); !(actual < 1e-12) {
			t.Errorf("error = %v against the only target of positive weight", actual)
		}
	})
}

func TestRegressionIsEquivariantToOffsetAndScale(t *testing.T) {
	columns := makeColumns(1, 100, 0, 0)
	for _, name := range []string{"forest", "boosting"} {
		for _, c := range []struct{ offset, scale float64 }{{1e12, 1}, {0, 1e-200}, {0, 1e200}} {
			target := makeTarget(100, func(i int) float64 { return c.offset + c.scale*math.Floor(4*columns[0].Values[i]) })
			model, _ := fitWithDefaults(t, name, newTestProblem(columns, target, 0))
			predictions := predictColumns(t, model, nil, columns)
			residuals := makeTarget(100, func(i int) float64 { return (predictions[i] - target[i]) / c.scale })
			if actual := computeSquaredError(residuals, make([]float64, 100)); !(actual < 0.1) {
				t.Errorf("%s, %+v: training error = %v, expected less than 0.1", name, c, actual)
			}
		}
	}
}

// With one tree, a row's out-of-bag prediction is that tree's. This checks that the saved rules
// route rows as the grower did, for every kind of rule.
func TestOutOfBagPredictionsEqualThoseOfTheSavedTree(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		seed, rowCount, classCount := rapid.Uint64().Draw(r, "seed"), rapid.IntRange(20, 300).Draw(r, "rowCount"), rapid.IntRange(0, 4).Draw(r, "classCount")
		columns, rng := makeColumns(seed, rowCount, 0, 3, 12, 0), estimator.NewRand(seed, "missing")
		target := makeTarget(rowCount, func(i int) float64 {
			value := int(columns[2].Values[i]+3*columns[0].Values[i]) % max(1, classCount, 5-5*classCount)
			if j := rng.IntN(10); j < 3 {
				columns[j].Values[i] = math.NaN()
			}
			return float64(value)
		})
		options := newForestOptions(rowCount, len(columns), classCount == 0, rapid.Bool().Draw(r, "hasRandomThresholds"))
		options.treeCount = 1
		forest, err := fitForest(t.Context(), newTestProblem(columns, target, classCount), options, rng)
		if err != nil {
			r.Fatal(err)
		}
		var loaded Forest
		text, err := json.Marshal(forest)
		if err == nil {
			err = json.Unmarshal(text, &loaded)
		}
		for k, expected := range predictColumns(t, &loaded, err, columns) {
			if actual := forest.OutOfBagPredictions()[k]; !math.IsNaN(actual) && actual != expected {
				r.Fatalf("out-of-bag prediction %d = %v, expected %v", k, actual, expected)
			}
		}
	})
}

func TestOutOfBagErrorEstimatesTestError(t *testing.T) {
	const rowCount = 1000
	makeRows := func(seed uint64) ([]table.Column, []float64) {
		columns := makeColumns(seed, rowCount, 0, 0, 0, 0)
		return columns[:3], makeTarget(rowCount, func(i int) float64 { return math.Round((columns[0].Values[i] + columns[3].Values[i]) / 2) })
	}
	columns, target := makeRows(1)
	model, _ := fitWithDefaults(t, "forest", newTestProblem(columns, target, 2))
	outOfBagError := computeSquaredError(model.(*Forest).OutOfBagPredictions(), target)
	columns, target = makeRows(2)
	testkit.AssertNear(t, "error", []float64{outOfBagError}, []float64{computeSquaredError(predictColumns(t, model, nil, columns), target)}, 0.025)
}

func TestRandomThresholdsGiveTheSameTreeWithAndWithoutHistograms(t *testing.T) {
	const rowCount = 500
	columns := makeColumns(2, rowCount, 0, 0, 9, 0, 0, 0)
	target := makeTarget(rowCount, func(i int) float64 { return columns[0].Values[i]*columns[2].Values[i] + columns[5].Values[i] })
	for i := 0; i < rowCount; i += 7 {
		columns[1].Values[i] = math.NaN()
	}
	growRules := func(minDenseSampleCount int) []int32 {
		weights := slices.Repeat([]float64{1}, rowCount)
		leaves := &boostingLeaves{&boostingOptions{}, target, weights, make([]float64, rowCount), 1}
		g := newGrower(newTestProblem(columns, target, 0), newForestOptions(rowCount, len(columns), true, true).treeOptions, leaves, estimator.NewRand(1))
		g.minDenseSampleCount = minDenseSampleCount
		return growOneTree(t, g, target, weights)
	}
	if actual, expected := growRules(rowCount), growRules(0); !slices.Equal(actual, expected) || len(expected) < 200 {
		t.Errorf("columns and rules without histograms = %v, expected %v", actual, expected)
	}
}

// growOneTree returns the columns and the rules of a tree on all rows.
func growOneTree(t *testing.T, g *grower, target, weights []float64) []int32 {
	t.Helper()
	g.quantizeGradients(target, weights)
	g.drawRows(weights)
	if err := g.growTree(t.Context()); err != nil {
		t.Fatal(err)
	}
	return slices.Concat(g.trees.Columns, g.trees.Rules)
}

func TestSiblingSubtractionGivesTheSameTree(t *testing.T) {
	const rowCount = 3000
	columns := makeColumns(1, rowCount, 0, 0, 9, 0, 0, 0)
	target := makeTarget(rowCount, func(i int) float64 { return columns[0].Values[i]*columns[2].Values[i] + columns[5].Values[i] })
	growRules := func(minRetainedRows int) []int32 {
		weights := slices.Repeat([]float64{1}, rowCount)
		leaves := &boostingLeaves{&boostingOptions{}, target, weights, make([]float64, rowCount), 1}
		g := newGrower(newTestProblem(columns, target, 0), newBoostingOptions(rowCount, len(columns)).treeOptions, leaves, estimator.NewRand(1))
		g.minRetainedRows = minRetainedRows
		return growOneTree(t, g, target, weights)
	}
	if actual, expected := growRules(0), growRules(math.MaxInt); !slices.Equal(actual, expected) || len(expected) < 50 {
		t.Errorf("columns and rules with subtraction = %v, expected %v", actual, expected)
	}
}

func TestBinCodesAreMonotoneAndMatchTheQuantizer(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(1, 1+1e-15), rapid.SampledFrom([]float64{0, math.NaN()}))
	rapid.Check(t, func(r *rapid.T) {
		values, binLimit := rapid.SliceOfN(value, 1, 200).Draw(r, "values"), rapid.IntRange(2, 40).Draw(r, "binLimit")
		column := binNumbers(values, binLimit, new(dataset.Sorter))
		distinctCount := len(slices.Compact(slices.DeleteFunc(slices.Sorted(slices.Values(values)), math.IsNaN)))
		if actual := len(column.quantizer.Edges) + 1; actual != max(1, min(distinctCount, binLimit)) || !slices.IsSorted(column.quantizer.Edges) {
			r.Fatalf("edges = %v for %d distinct values", column.quantizer.Edges, distinctCount)
		}
		if actual := column.quantizer.encodeValues(values); !slices.Equal(actual, column.codes) {
			r.Fatalf("codes = %v, expected %v", actual, column.codes)
		}
	})
}

func TestCorruptTreesReturnAnError(t *testing.T) {
	columns := makeColumns(1, 50, 0, 3)
	for name, corrupt := range map[string]func(*Trees){
		"cycle":        func(trees *Trees) { trees.Left[0] = 0 },
		"leaf offset":  func(trees *Trees) { trees.Values = nil },
		"column index": func(trees *Trees) { trees.Columns[0] = 2 },
		"level set":    func(trees *Trees) { trees.Rules[0] = 1 << 30 },
		"no trees":     func(trees *Trees) { trees.Roots = nil },
	} {
		model, trees := fitWithDefaults(t, "boosting", newTestProblem(columns, columns[0].Values, 0))
		corrupt(trees)
		if _, err := model.predictRows(t.Context(), columns, 50); !errors.Is(err, errInvalidTrees) {
			t.Errorf("%s: error = %v, expected errInvalidTrees", name, err)
		}
	}
}
