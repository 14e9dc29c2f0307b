package supervised_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/internal/testkit"
	"pare/core/kernel"
	"pare/core/result"
	"pare/core/run"
	"pare/core/run/runtest"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/task"
)

// These tests run the default search on simulated tables whose truth is known.

func newDefaultRecipe(settings ...string) *recipe.Recipe {
	r := runtest.NewRecipe("compare", append(settings, "leakage=false")...)
	r.Roles = map[string]table.Role{"class": table.Outcome}
	return r
}

// fitAndApply runs r on trainText, and returns its result with the saved model's predictions for testText.
func fitAndApply(t *testing.T, r *recipe.Recipe, trainText, testText string) (res, applied *result.Result) {
	t.Helper()
	data := runtest.ReadCSV(t, trainText)
	res = runtest.RunRecipe(t, data, r)
	env, err := run.NewEnv(data, r.View)
	if err != nil {
		t.Fatal(err)
	}
	export := res.Exports[slices.IndexFunc(res.Exports, func(e result.Export) bool { return e.Kind == result.FittedModel })]
	file, err := run.ExportFile(t.Context(), env, r, task.NewLocalRunner(env, 2), export)
	var modelText bytes.Buffer
	if err == nil {
		err = file.Write(&modelText)
	}
	if err == nil {
		applied, err = runtest.ApplyModel(t.Context(), modelText.Bytes(), run.ApplyOptions{}, load.NewMemoryFile("new.csv", []byte(testText)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return res, applied
}

// makeLogisticTable returns rows whose class is "yes" with the given log odds.
func makeLogisticTable(seed uint64, rowCount, columnCount int, computeLogOdds func(x []float64) float64) string {
	rows, rng := testkit.GenerateNoise(seed, rowCount, columnCount), estimator.NewRand(seed, "labels")
	return runtest.FormatCSV(rows, func(i int) any {
		return map[bool]string{true: "yes", false: "no"}[rng.Float64() < 1/(1+math.Exp(-computeLogOdds(rows[i])))]
	})
}

// makeDriftingNoise returns a date, four features and a class that are independent AR(1) series.
func makeDriftingNoise(seed uint64, rowCount int) string {
	text, state := "date,a,b,c,d,class\n", make([]float64, 5)
	for i, innovations := range testkit.GenerateNoise(seed, rowCount, len(state)) {
		for j := range state {
			state[j] = 0.93*state[j] + 0.37*innovations[j]
		}
		date := time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		text += fmt.Sprintf("%s,%.4f,%.4f,%.4f,%.4f,%v\n", date, state[0], state[1], state[2], state[3], map[bool]string{true: "high", false: "low"}[state[4] > 0])
	}
	return text
}

func TestNoiseIsNotRecommended(t *testing.T) {
	for name, makeText := range map[string]func(seed uint64) string{
		"15 per class": func(seed uint64) string { return runtest.FormatCSV(testkit.GenerateNoise(seed, 30, 6), alternateClass) },
		"3 positives": func(seed uint64) string {
			return runtest.FormatCSV(testkit.GenerateNoise(seed, 60, 6), makeRareClass(3))
		},
		"wide": func(seed uint64) string {
			return runtest.FormatCSV(testkit.GenerateNoise(seed, 30, 150), alternateClass)
		},
		"patients": func(seed uint64) string { return makeGroupedNoise(seed, "patient", 10, 6) },
		"trees":    func(seed uint64) string { return makeGroupedNoise(seed, "tree", 30, 4) },
		"drift":    func(seed uint64) string { return makeDriftingNoise(seed, 200) },
		"regression": func(seed uint64) string {
			values := testkit.GenerateNoise(seed+100, 40, 1)
			return runtest.FormatCSV(testkit.GenerateNoise(seed, 40, 60), func(i int) any { return math.Round(1e4*values[i][0]) / 1e4 })
		},
	} {
		for seed := range uint64(2) {
			if res := runtest.RunRecipe(t, runtest.ReadCSV(t, makeText(seed)), newDefaultRecipe("repeats=1")); res.Table("recommendation").Len() != 0 {
				t.Errorf("%s, seed %d: %q", name, seed, res.Verdict)
			}
		}
	}
}

func TestFoldsFollowTimeOnlyWhereTheOutcomeDrifts(t *testing.T) {
	text := makeDriftingNoise(1, 300)
	grid := []string{"pipeline=none", "model=knn", "repeats=1"}
	blocked, shuffled := runComparisonOn(t, text, grid...), runComparisonOn(t, text, append(grid, "time=none")...)
	runtest.AssertContains(t, []string{blocked.Methods}, "contiguous blocks of time with a buffer")
	if honest, leaky := findMeanScore(t, blocked, "balanced-accuracy"), findMeanScore(t, shuffled, "balanced-accuracy"); honest > 0.6 || leaky < 0.7 {
		t.Errorf("blocked folds score %.3f and random folds %.3f", honest, leaky)
	}
	// The same dates, with a class that is drawn afresh for each row.
	lines := strings.Split(strings.TrimSpace(text), "\n")
	rng := estimator.NewRand(1)
	for i := 1; i < len(lines); i++ {
		lines[i] = fmt.Sprintf("%s,%v", lines[i][:strings.LastIndex(lines[i], ",")], alternateClass(rng.IntN(2)))
	}
	runtest.AssertContains(t, []string{runComparisonOn(t, strings.Join(lines, "\n"), grid...).Methods}, "stratified 10-fold")
}

func TestSearchFindsThePlantedColumns(t *testing.T) {
	for name, c := range map[string]struct {
		text     string
		expected []string
	}{
		"interaction": {makeXOR(600, 10), []string{"x1", "x2"}},
		"3 of 150":    {makeLogisticTable(1, 240, 150, func(x []float64) float64 { return 3 * (x[10] + x[60] - x[140]) }), []string{"x11", "x141", "x61"}},
	} {
		res := runtest.RunRecipe(t, runtest.ReadCSV(t, c.text), newDefaultRecipe("repeats=1"))
		if chosen := listChosenColumns(res); len(chosen) > 2*len(c.expected) || slices.ContainsFunc(c.expected, func(name string) bool { return !slices.Contains(chosen, name) }) {
			t.Errorf("%s: %v are chosen, expected %v", name, chosen, c.expected)
		}
	}
}

func TestRegressionFromFileToApply(t *testing.T) {
	makeText := func(seed uint64, rowCount int) string {
		rows := testkit.GenerateNoise(seed, rowCount, 11)
		outcomes := make([]float64, rowCount)
		for i, x := range rows {
			outcomes[i], rows[i] = math.Round(1e3*(100+x[3]*x[3]+1.5*x[7]+0.5*x[10]))/1e3, x[:10]
		}
		return runtest.FormatCSV(rows, func(i int) any { return outcomes[i] })
	}
	res, applied := fitAndApply(t, newDefaultRecipe("repeats=1"), makeText(1, 300), makeText(2, 1000))
	if chosen := listChosenColumns(res); !slices.Equal(chosen, []string{"x4", "x8"}) || !res.Table("residuals").PerRow {
		t.Errorf("%v are chosen: %q", chosen, res.Verdict)
	}
	// The noise has variance 0.25 of a total of 4.5.
	predictions := applied.Table("predictions")
	meanSquaredError := kernel.ComputeSquaredDistance(predictions.Column("predicted").Numbers, predictions.Column("class").Numbers) / 1000
	if runtest.AssertContains(t, applied.Verdict, "R² is 0."); meanSquaredError > 0.7 {
		t.Errorf("the mean squared error on new rows is %.3f", meanSquaredError)
	}
}

func TestSavedProbabilitiesAreOnTheTrainingPrevalence(t *testing.T) {
	computeLogOdds := func(x []float64) float64 { return 1.5*x[0] + x[1] - 3.5 }
	trainText, testText := makeLogisticTable(1, 1000, 4, computeLogOdds), makeLogisticTable(2, 3000, 4, computeLogOdds)
	prevalence := float64(strings.Count(trainText, "yes")) / 1000
	for _, grid := range [][]string{
		{"pipeline=class-weights", "model=logistic"}, {"pipeline=smote", "model=knn:k=9"}, {"pipeline=class-weights", "model=svm"},
		{"pipeline=none", "model=pls"}, {"pipeline=none", "model=random-forest"},
	} {
		_, applied := fitAndApply(t, newDefaultRecipe(append(grid, "folds=5")...), trainText, testText)
		predictions := applied.Table("predictions")
		if mean := kernel.SumVector(predictions.Column("probability yes").Numbers) / 3000; math.Abs(mean/prevalence-1) > 0.25 {
			t.Errorf("%v: the mean probability is %.3f, and the prevalence %.3f", grid, mean, prevalence)
		}
		// A threshold of one half would find few of the rare class.
		score := computeBalancedAccuracy(predictions)
		for i, p := range predictions.Column("probability yes").Numbers {
			predictions.Column("predicted").Text[i] = map[bool]string{true: "yes", false: "no"}[p > 0.5]
		}
		if scoreAtOneHalf := computeBalancedAccuracy(predictions); score < scoreAtOneHalf+0.1 {
			t.Errorf("%v: balanced accuracy on new rows is %.3f, and %.3f at a threshold of one half", grid, score, scoreAtOneHalf)
		}
	}
}

func computeBalancedAccuracy(predictions *result.Table) float64 {
	rowCounts, correctCounts := map[string]float64{}, map[string]float64{}
	for i, actual := range predictions.Column("class").Text {
		if rowCounts[actual]++; predictions.Column("predicted").Text[i] == actual {
			correctCounts[actual]++
		}
	}
	return (correctCounts["yes"]/rowCounts["yes"] + correctCounts["no"]/rowCounts["no"]) / 2
}

func TestIntervalCoversTheScoreOnNewRows(t *testing.T) {
	computeLogOdds := func(x []float64) float64 { return 1.8*x[0] + 1.2*x[1] + 0.8*x[2] }
	testText, missCount := makeLogisticTable(99, 3000, 12, computeLogOdds), 0
	for seed := range uint64(8) {
		res, applied := fitAndApply(t, newDefaultRecipe("repeats=1", "folds=5"), makeLogisticTable(seed, 150, 12, computeLogOdds), testText)
		low, high := runtest.FindNumber(t, res.Table("recommendation"), "low"), runtest.FindNumber(t, res.Table("recommendation"), "high")
		if score := computeBalancedAccuracy(applied.Table("predictions")); score < low || score > high || high-low > 0.25 {
			t.Logf("seed %d: the score is %.3f, and the interval %.3f to %.3f", seed, score, low, high)
			missCount++
		}
	}
	if missCount > int(uint64(8))/8 {
		t.Errorf("%d intervals missed", missCount)
	}
}

func TestLargeTableIsSearchedOnASample(t *testing.T) {
	res := runtest.RunRecipe(t, runtest.ReadCSV(t, runtest.MakePlantedCSV(2000)), newDefaultRecipe("rows=200", "pipeline=anova:keep=3", "model=logistic", "repeats=1"))
	if testedCount := kernel.SumVector(res.Table("confusion").Column("rows").Numbers); math.Abs(testedCount-200) > 2 {
		t.Errorf("%v rows were tested", testedCount)
	}
	runtest.AssertContains(t, res.Notices, "of the 2,000 rows")
}

func TestSearchReachesASizeBetweenItsSteps(t *testing.T) {
	const plantedCount = 8 // the sizes step from 7 to 10
	rows := testkit.GenerateNoise(1, 200, 16)
	text := runtest.FormatCSV(rows, func(i int) any {
		sum := 0.0
		for _, x := range rows[i][:plantedCount] {
			sum += x
		}
		return math.Round(1e3*sum) / 1e3
	})
	res := runtest.RunRecipe(t, runtest.ReadCSV(t, text), newDefaultRecipe("repeats=1", "model=ridge"))
	if chosen := listChosenColumns(res); len(chosen) != plantedCount {
		t.Errorf("%v are chosen, expected the first %d columns", chosen, plantedCount)
	}
}
