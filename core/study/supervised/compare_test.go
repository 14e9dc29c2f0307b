package supervised_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"pare/core/internal/testkit"
	"pare/core/result"
	"pare/core/run/runtest"
	"pare/core/table"
)

func TestTheSmallestPipelineThatIsAsGoodIsRecommended(t *testing.T) {
	res := runComparisonOn(t, runtest.MakePlantedCSV(600), "pipeline=none", "pipeline=info-gain:keep=1", "pipeline=info-gain:keep=3", "pipeline=info-gain:keep=8",
		"pipeline=standardize+pca:keep=2", "model=logistic", "model=c45", "permutations=19")
	runtest.AssertContains(t, res.Verdict[:1], "3 of your 12 columns predict “class”")
	runtest.AssertContains(t, res.Verdict, "0 of 19 runs with shuffled outcomes")
	shortlist := res.Table("shortlist")
	if actual := slices.Sorted(slices.Values(shortlist.Column("column").Text[:3])); !slices.Equal(actual, []string{"x1", "x2", "x3"}) {
		t.Errorf("the shortlist starts with %v", actual)
	}
	if frequency := runtest.FindNumber(t, shortlist, "folds", "x1", "x3"); frequency != 1 {
		t.Errorf("x1, with its near-duplicate, was chosen in %v of the folds", frequency)
	}
}

// The search on a sample starts the elimination on all rows early, at another size.
func TestColumnsAreChosenOnAllRowsAfterASearchOnASample(t *testing.T) {
	rows := testkit.GenerateNoise(1, 900, 8)
	text := "x1,x2,x3,x4,x5,x6,x7,x8,class\n"
	for _, x := range rows {
		text += fmt.Sprintf("%.3f,%.3f,%.3f,%.3f,%.3f,%.3f,%.3f,%.3f,%v\n", x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[2]*x[5] > 0)
	}
	res := runComparisonOn(t, text, "rows=600", "model=boosting:trees=20", "folds=3")
	runtest.AssertContains(t, res.Verdict, "2 of your 8 columns")
	runtest.AssertContains(t, res.Verdict, "Recursive elimination")
	if actual := slices.Sorted(slices.Values(res.Table("shortlist").Column("column").Text[:2])); !slices.Equal(actual, []string{"x3", "x6"}) {
		t.Errorf("the shortlist starts with %v, expected x3 and x6", actual)
	}
}

func TestALimitOnColumnsIsKept(t *testing.T) {
	res := runComparisonOn(t, runtest.MakePlantedCSV(300), "most=1", "pipeline=none", "pipeline=info-gain:keep=1", "pipeline=pca:keep=1", "model=logistic")
	runtest.AssertContains(t, res.Verdict[:1], "One of your 12 columns")
	runtest.AssertContains(t, res.Verdict[:1], "within your limit")
}

func TestTreesAreShownInTheUsersUnits(t *testing.T) {
	text := "dose,other,class\n"
	for i := range 60 {
		text += fmt.Sprintf("%d,%d,%v\n", 1000+i%30*7+i/30*500, i*i%7, makeRareClass(30)(i))
	}
	res := runComparisonOn(t, text, "pipeline=minmax", "model=c45", "repeats=1")
	index := slices.IndexFunc(res.Sections, func(s result.Section) bool { return len(s.Listings) > 0 })
	runtest.AssertContains(t, []string{res.Sections[index].Listings[0].Text}, "dose ≤ 1203")
}

// Among pipelines that are equally good, the top score is luck; what is quoted should not be.
func TestTheQuotedScoreAllowsForTheChoice(t *testing.T) {
	const truth = 0.6915 // one column whose classes are a standard deviation apart
	top, quoted := 0.0, 0.0
	for seed := range uint64(8) {
		x := testkit.GenerateNoise(seed, 200, 30)
		for i, row := range x {
			for j := range row {
				row[j] += float64(i % 2)
			}
		}
		settings := []string{"model=naive-bayes", "repeats=1", "leakage=false"}
		for _, scaling := range []string{"center", "minmax", "standardize"} {
			for _, selector := range []string{"info-gain", "relieff", "variance", "spqr", "gain-ratio"} {
				settings = append(settings, "pipeline="+scaling+"+"+selector+":keep=1")
			}
		}
		chosen := runComparisonOn(t, runtest.FormatCSV(x, alternateClass), settings...).Table("recommendation")
		top, quoted = top+runtest.FindNumber(t, chosen, "mean")/8, quoted+runtest.FindNumber(t, chosen, "corrected")/8
	}
	if top < truth+0.02 || quoted > top-0.01 || quoted < truth-0.03 {
		t.Errorf("the top score averages %.3f and the quoted one %.3f, where the truth is %.3f", top, quoted, truth)
	}
}

func TestAccuracyUnderTheBaselineIsMarked(t *testing.T) {
	res := runComparisonOn(t, runtest.FormatCSV(testkit.GenerateNoise(1, 100, 4), makeRareClass(10)), "pipeline=none", "model=knn")
	if baseline := runtest.FindNumber(t, res.Table("detail"), "baseline", "Accuracy (under the baseline)"); baseline != 0.9 {
		t.Errorf("the baseline is %v, expected 0.9", baseline)
	}
}

func TestAFailedPipelineIsShown(t *testing.T) {
	res := runComparisonOn(t, runtest.MakePlantedCSV(60), "pipeline=none", "pipeline=pca:class=absent", "model=knn", "repeats=1")
	runtest.AssertContains(t, res.Notices, "1 pipeline failed")
	runtest.AssertContains(t, res.Table("leaderboard").Column("standing").Text, "failed")
}

func TestEveryDesignGivesAnIntervalAroundItsScore(t *testing.T) {
	for _, design := range [][]string{{"folds=3"}, {"holdout=0.3", "repeats=1"}, {"holdout=0.3", "repeats=4"}, {"metric=roc-auc"}, {"metric=mcc"}} {
		board := runComparisonOn(t, runtest.MakePlantedCSV(120), append(design, "pipeline=info-gain:keep=1", "model=knn")...).Table("leaderboard")
		low, mean, high := runtest.FindNumber(t, board, "low"), runtest.FindNumber(t, board, "mean"), runtest.FindNumber(t, board, "high")
		if !(0.5 < low && low < mean && mean < high && high <= 1) {
			t.Errorf("%v: %v is not inside %v to %v", design, mean, low, high)
		}
	}
}

func TestTheDefaultGridIsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	var texts [2]string
	for i, workers := range []int{1, 5} {
		res, err := runtest.TryRecipe(t, runtest.ReadCSV(t, runtest.MakePlantedCSV(80)), runtest.NewRecipe("compare", "folds=3", "repeats=1"), workers)
		if err != nil {
			t.Fatal(err)
		}
		res.Tables = slices.DeleteFunc(res.Tables, func(t *result.Table) bool { return t.Name == "times" })
		text, _ := json.Marshal(res)
		texts[i] = string(text)
	}
	if texts[0] != texts[1] || len(texts[0]) < 10_000 {
		t.Errorf("results of %d and %d bytes differ", len(texts[0]), len(texts[1]))
	}
}

func TestUnsuitableOutcomesAreRefused(t *testing.T) {
	for expected, class := range map[string]func(int) any{
		"fewer than two classes":       func(int) any { return "same" },
		"measurement or an identifier": func(i int) any { return float64(i) * 1.37 },
	} {
		r := runtest.NewRecipe("compare", "task=classification")
		r.Roles = map[string]table.Role{"class": table.Outcome}
		_, err := runtest.TryRecipe(t, runtest.ReadCSV(t, runtest.FormatCSV(testkit.GenerateNoise(1, 40, 2), class)), r, 1)
		runtest.AssertContains(t, []string{fmt.Sprint(err)}, expected)
	}
}
