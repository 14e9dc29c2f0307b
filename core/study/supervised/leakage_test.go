package supervised_test

import (
	"fmt"
	"strings"
	"testing"

	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/result"
	"pare/core/run/runtest"
	"pare/core/table"
)

func runComparisonOn(t *testing.T, text string, settings ...string) *result.Result {
	t.Helper()
	return runtest.RunRecipe(t, runtest.ReadCSV(t, text), runtest.NewRecipe("compare", settings...))
}

func findMeanScore(t *testing.T, res *result.Result, metric string) float64 {
	t.Helper()
	return runtest.FindNumber(t, res.Table("scores"), "mean", metric)
}

func alternateClass(i int) any { return []string{"yes", "no"}[i%2] }

// makeRareClass puts that many rows in the class "rare".
func makeRareClass(n int) func(int) any {
	return func(i int) any { return map[bool]string{true: "rare", false: "common"}[i < n] }
}

// assertNearChance checks the mean of a figure over ten seeds.
func assertNearChance(t *testing.T, computeScore func(seed uint64) float64) {
	t.Helper()
	mean := 0.0
	for seed := range uint64(10) {
		mean += computeScore(seed) / 10
	}
	if !(mean >= 0.4 && mean <= 0.6) {
		t.Errorf("the mean over seeds is %.3f, expected 0.4 to 0.6", mean)
	}
}

func TestSelectingFromNoiseFindsNothing(t *testing.T) {
	assertNearChance(t, func(seed uint64) float64 {
		res := runComparisonOn(t, runtest.FormatCSV(testkit.GenerateNoise(seed, 40, 1000), alternateClass), "pipeline=relieff:keep=20", "model=knn:k=3", "repeats=1", "folds=5")
		runtest.AssertContains(t, res.Verdict[:1], "Nothing beats the baseline")
		if leaky := runtest.FindNumber(t, res.Table("leakage"), "leaky"); leaky < 0.7 {
			t.Errorf("seed %d: the leakage meter shows %.3f, expected an inflated figure", seed, leaky)
		}
		return findMeanScore(t, res, "accuracy")
	})
}

func TestSMOTEOnNoiseFindsNothing(t *testing.T) {
	assertNearChance(t, func(seed uint64) float64 {
		res := runComparisonOn(t, runtest.FormatCSV(testkit.GenerateNoise(seed, 100, 10), makeRareClass(10)), "pipeline=smote", "model=knn", "repeats=1")
		tested := 0.0
		for _, rows := range res.Table("confusion").Column("rows").Numbers {
			tested += rows
		}
		if tested != 100 {
			t.Errorf("%v rows were tested, expected the 100 real ones", tested)
		}
		runtest.AssertContains(t, res.Verdict, "Leakage meter")
		return findMeanScore(t, res, "balanced-accuracy")
	})
}

func TestSMOTEOnTinyClasses(t *testing.T) {
	res := runComparisonOn(t, runtest.FormatCSV(testkit.GenerateNoise(1, 46, 3), makeRareClass(6)), "pipeline=smote", "model=knn", "folds=5")
	runtest.AssertContains(t, res.Notices, "neighbours")
	_, err := runtest.TryRecipe(t, runtest.ReadCSV(t, runtest.FormatCSV(testkit.GenerateNoise(1, 41, 3), makeRareClass(1))), runtest.NewRecipe("compare", "pipeline=smote", "model=knn"), 1)
	runtest.AssertContains(t, []string{fmt.Sprint(err)}, "one row")
}

func TestCopiesOfARowStayInOneFold(t *testing.T) {
	assertNearChance(t, func(seed uint64) float64 {
		rows := testkit.GenerateNoise(seed, 100, 5)
		text := runtest.FormatCSV(append(rows, rows...), alternateClass)
		if apart := findMeanScore(t, runComparisonOn(t, text, "pipeline=none", "model=knn", "repeats=1", "twins=apart"), "accuracy"); apart < 0.85 {
			t.Errorf("split copies score %.3f, so this test shows nothing", apart)
		}
		return findMeanScore(t, runComparisonOn(t, text, "pipeline=none", "model=knn", "repeats=1"), "accuracy")
	})
}

func TestARepeatedIDGroupsTheFolds(t *testing.T) {
	assertNearChance(t, func(seed uint64) float64 {
		text, rng := "subject_id,a,b,c,class\n", estimator.NewRand(seed)
		for subject, row := range testkit.GenerateNoise(seed, 20, 3) {
			for range 3 {
				text += fmt.Sprintf("%d,%.4f,%.4f,%.4f,%v\n", subject+1, row[0]+rng.Float64()/100, row[1], row[2], alternateClass(subject))
			}
		}
		return findMeanScore(t, runComparisonOn(t, text, "pipeline=none", "model=knn", "repeats=1"), "accuracy")
	})
}

func TestAnIDAndACopyOfTheOutcomeAreKeptOut(t *testing.T) {
	text := "id,weight,code,class\n"
	for i, row := range testkit.GenerateNoise(1, 60, 1) {
		text += fmt.Sprintf("%d,%.4f,%d,%v\n", i+1, row[0], 7+i/30, makeRareClass(30)(i))
	}
	runtest.AssertContains(t, runComparisonOn(t, text, "pipeline=none", "model=c45").Verdict, "Nothing beats the baseline")
	r := runtest.NewRecipe("compare", "pipeline=none", "model=c45")
	r.Roles = map[string]table.Role{"code": table.Feature}
	res := runtest.RunRecipe(t, runtest.ReadCSV(t, text), r)
	if runtest.AssertContains(t, res.Notices, "code"); findMeanScore(t, res, "accuracy") != 1 {
		t.Error("the copy was not used when asked for")
	}
}

func TestAColumnThatIsEmptyOrConstantInOneFold(t *testing.T) {
	text := "lonely,flat,signal,noise,class\n"
	for i, row := range testkit.GenerateNoise(1, 40, 2) {
		text += fmt.Sprintf("%s,%d,%.4f,%.4f,%v\n", map[int]string{3: "2.5"}[i], 7+min(1, i), row[0]+8*float64(i%2), row[1], alternateClass(i))
	}
	res := runComparisonOn(t, text, "pipeline=standardize+pca:keep=2", "pipeline=info-gain:keep=1", "pipeline=spqr:keep=2", "model=logistic", "model=naive-bayes", "repeats=1")
	if notices := strings.Join(res.Notices, " "); strings.Contains(notices, "failed") {
		t.Error(notices)
	}
	runtest.AssertContains(t, res.Verdict[:1], "One of your 4 columns, signal, predicts “class”")
}

func TestANearlyPerfectScoreHasOneWarning(t *testing.T) {
	rows := testkit.GenerateNoise(1, 80, 3)
	for name, c := range map[string]struct {
		makeOutcome     func(i int) any
		expectedWarning string
	}{
		"a sum":        {func(i int) any { return rows[i][0] + rows[i][1] }, "linear function of “x1” and “x2”"},
		"a close fit":  {func(i int) any { return rows[i][0] + 0.05*rows[(i+1)%80][2] }, "almost perfect"},
		"a looser fit": {func(i int) any { return rows[i][0] + 0.3*rows[(i+1)%80][2] }, ""},
	} {
		r := runtest.NewRecipe("compare", "pipeline=none", "model=ridge", "repeats=1")
		r.Roles = map[string]table.Role{"class": table.Outcome}
		res := runtest.RunRecipe(t, runtest.ReadCSV(t, runtest.FormatCSV(rows, c.makeOutcome)), r)
		if len(res.Warnings) != min(1, len(c.expectedWarning)) || !strings.Contains(strings.Join(res.Warnings, ""), c.expectedWarning) {
			t.Errorf("%s: the warnings are %q, expected %q", name, res.Warnings, c.expectedWarning)
		}
	}
}
