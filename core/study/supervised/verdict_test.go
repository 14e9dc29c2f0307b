package supervised_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/result"
	"pare/core/run/runtest"
	"pare/core/table"
)

// makeGroupedNoise returns groups of similar rows that share a class which no feature predicts.
func makeGroupedNoise(seed uint64, groupColumn string, groupCount, rowsPerGroup int) string {
	text, rng := groupColumn+",a,b,c,d,class\n", estimator.NewRand(seed)
	for group, centre := range testkit.GenerateNoise(seed, groupCount, 4) {
		for range rowsPerGroup {
			text += fmt.Sprintf("g%d", group)
			for _, value := range centre {
				text += fmt.Sprintf(",%.4f", value+0.4*rng.NormFloat64())
			}
			text += fmt.Sprintf(",%v\n", alternateClass(group))
		}
	}
	return text
}

// makeXOR returns a table whose class is the sign of x1 × x2.
func makeXOR(rowCount, columnCount int) string {
	rows := testkit.GenerateNoise(1, rowCount, columnCount)
	return runtest.FormatCSV(rows, func(i int) any { return map[bool]string{true: "same", false: "opposite"}[rows[i][0]*rows[i][1] > 0] })
}

func listChosenColumns(res *result.Result) (names []string) {
	shortlist := res.Table("shortlist")
	for i, name := range shortlist.Column("column").Text {
		if shortlist.Column("final").Text[i] == "yes" {
			names = append(names, name)
		}
	}
	return slices.Sorted(slices.Values(names))
}

// Leaving one patient out makes the other class the training majority, so a refitted baseline would score 0.
func TestBaselineIsConstant(t *testing.T) {
	res := runComparisonOn(t, makeGroupedNoise(1, "patient", 10, 6), "pipeline=none", "pipeline=anova:keep=2", "model=logistic", "model=knn")
	if baseline := runtest.FindNumber(t, res.Table("scores"), "mean", "majority", "balanced-accuracy"); baseline != 0.5 || res.Table("recommendation").Len() != 0 {
		t.Errorf("the baseline is %v, and the verdict %q", baseline, res.Verdict)
	}
	runtest.AssertContains(t, []string{res.Methods}, "None is recommended")
	runtest.AssertContains(t, []string{res.Methods}, "each group (“patient”)")
}

func TestPaddingIsNotPresentedAsChosenInAnyColumnOrder(t *testing.T) {
	rows := testkit.GenerateNoise(2, 160, 14)
	for i, row := range rows {
		row[0], row[12], row[13] = 7, row[12]+2*float64(i%2), row[13]-2*float64(i%2)
	}
	lines := strings.Split(strings.TrimSpace(runtest.FormatCSV(rows, alternateClass)), "\n")
	var verdicts [2][]string
	for k := range verdicts {
		res := runComparisonOn(t, strings.Join(lines, "\n"), "pipeline=info-gain:keep=6", "model=logistic", "repeats=1")
		if verdicts[k] = res.Verdict; !slices.Equal(listChosenColumns(res), []string{"x13", "x14"}) || slices.Contains(res.Table("shortlist").Column("column").Text, "x1") {
			t.Errorf("the shortlist is %v, of which %v are chosen", res.Table("shortlist").Column("column").Text, listChosenColumns(res))
		}
		for i, line := range lines {
			cells := strings.Split(line, ",")
			slices.Reverse(cells[:len(cells)-1])
			lines[i] = strings.Join(cells, ",")
		}
	}
	if !slices.Equal(verdicts[0], verdicts[1]) {
		t.Errorf("reversing the columns changes %q to %q", verdicts[0], verdicts[1])
	}
}

func TestMethodsParagraphFollowsTheRecommendation(t *testing.T) {
	r := runtest.NewRecipe("compare", "pipeline=class-weights", "pipeline=class-weights+anova:keep=3", "model=logistic", "most=1", "repeats=1")
	r.Exclude = []int{1, 2}
	res := runtest.RunRecipe(t, runtest.ReadCSV(t, runtest.MakePlantedCSV(200)), r)
	for _, expected := range []string{"class weights", "a limit of 1 column", "excluded 2 of the 200 rows", "“worse”"} {
		runtest.AssertContains(t, []string{res.Methods}, expected)
	}
	if strings.Contains(res.Methods, "shown to be as good") {
		t.Errorf("the paragraph claims too much: %s", res.Methods)
	}
}

func TestLimitHoldsForAGridThatLacksItsSize(t *testing.T) {
	for _, grid := range [][]string{{"pipeline=none", "pipeline=info-gain:keep=5"}, {"pipeline=none"}, {"pipeline=cfs"}, {"pipeline=pca:keep=1"}} {
		res := runComparisonOn(t, runtest.MakePlantedCSV(200), append(grid, "model=logistic", "most=1", "repeats=1")...)
		if chosen := listChosenColumns(res); len(chosen) != 1 || runtest.FindNumber(t, res.Table("recommendation"), "dimensions") != 1 {
			t.Errorf("%v: %v are chosen: %q", grid, chosen, res.Verdict)
		}
	}
}

func TestNothingWithinTheLimitBeatsTheBaseline(t *testing.T) {
	res := runComparisonOn(t, makeXOR(300, 4), "pipeline=none", "pipeline=relieff:keep=2", "model=knn:k=5", "most=1", "repeats=1")
	if runtest.AssertContains(t, res.Verdict[:1], "Nothing within the limit of 1 column beats the baseline"); res.Table("recommendation").Len() != 0 {
		t.Error("a pipeline is recommended")
	}
}

func TestAgreeingFoldsOfFewRowsProveNoEquivalence(t *testing.T) {
	for rowCount, expected := range map[int]string{40: "cannot tell", 600: "as good"} {
		rows := testkit.GenerateNoise(1, rowCount, 3)
		for i, row := range rows {
			row[0], row[1] = row[0]+20*float64(i%2), row[1]+20*float64(i%2)
		}
		r := runtest.NewRecipe("compare", "pipeline=none", "pipeline=anova:keep=1", "model=logistic", "repeats=1")
		r.Roles = map[string]table.Role{"x1": table.Feature, "x2": table.Feature}
		res := runtest.RunRecipe(t, runtest.ReadCSV(t, runtest.FormatCSV(rows, alternateClass)), r)
		if decision, low := res.Table("leaderboard").Column("standing").Text[1], runtest.FindNumber(t, res.Table("recommendation"), "low"); decision != expected || !(low < 1) {
			t.Errorf("%d rows: the decision is %q, expected %q, and the interval starts at %v", rowCount, decision, expected, low)
		}
	}
}

// A p-value that ignored the choice among these 12 pipelines would average about 0.15.
func TestPermutationPValueIsUniformOnNoise(t *testing.T) {
	const tableCount = 24
	settings := []string{"model=naive-bayes", "model=knn", "repeats=1", "folds=3", "leakage=false", "permutations=9"}
	for _, size := range []int{1, 2, 3} {
		settings = append(settings, fmt.Sprint("pipeline=anova:keep=", size), fmt.Sprint("pipeline=variance:keep=", size))
	}
	mean := 0.0
	for seed := range uint64(tableCount) {
		res := runComparisonOn(t, runtest.FormatCSV(testkit.GenerateNoise(seed, 60, 8), alternateClass), settings...)
		mean += runtest.FindNumber(t, res.Table("permutation_test"), "p") / tableCount
	}
	// The expected value is 0.55, or a little more with ties, and the standard error 0.06.
	if math.Abs(mean-0.57) > 0.17 {
		t.Errorf("the mean p-value is %.3f", mean)
	}
}

func TestClassOfOneRowIsLeftOutOfTheScore(t *testing.T) {
	lines := strings.SplitAfter(runtest.MakePlantedCSV(120), "\n")
	lines[5] = lines[5][:strings.LastIndex(lines[5], ",")] + ",unsure\n"
	res := runComparisonOn(t, strings.Join(lines, ""), "pipeline=none", "model=logistic", "repeats=1")
	if runtest.AssertContains(t, res.Notices, "left out of the score: unsure"); findMeanScore(t, res, "balanced-accuracy") < 0.9 {
		t.Errorf("the verdict is %q", res.Verdict)
	}
}

func TestCoincidingCategoriesAreNotDuplicates(t *testing.T) {
	text, rng := "drug,strain,class\n", estimator.NewRand(1)
	for range 280 {
		drug, strain := rng.IntN(6), rng.IntN(5)
		text += fmt.Sprintf("d%d,s%d,%v\n", drug, strain, alternateClass(drug*strain+drug/2+strain))
	}
	if score := findMeanScore(t, runComparisonOn(t, text, "pipeline=none", "model=knn", "repeats=1"), "balanced-accuracy"); score < 0.95 {
		t.Errorf("the score is %.3f, as if every combination were new", score)
	}
}

func TestUnsuitableRegressionsAreRefused(t *testing.T) {
	computeValue := func(i int) any { return 1.37 * float64(i*i%23) }
	for expected, c := range map[string]struct {
		rowCount int
		outcome  func(int) any
		settings []string
	}{
		"is 2.5 in every row":              {40, func(int) any { return 2.5 }, nil},
		"regression needs at least 10":     {8, computeValue, nil},
		"c45: it needs classes":            {40, computeValue, []string{"model=c45"}},
		"metric=f1 does not suit":          {40, computeValue, []string{"metric=f1"}},
		"needs a numeric outcome":          {40, alternateClass, []string{"task=regression"}},
		"time=absent is not a column of d": {40, computeValue, []string{"time=absent"}},
	} {
		r := runtest.NewRecipe("compare", c.settings...)
		r.Roles = map[string]table.Role{"class": table.Outcome}
		_, err := runtest.TryRecipe(t, runtest.ReadCSV(t, runtest.FormatCSV(testkit.GenerateNoise(1, c.rowCount, 2), c.outcome)), r, 1)
		runtest.AssertContains(t, []string{fmt.Sprint(err)}, expected)
	}
}

func TestCopiesOfATextStayInOneFold(t *testing.T) {
	text, rng := "message,class\n", estimator.NewRand(1)
	for range 200 {
		row := ""
		for range 8 {
			row += fmt.Sprintf("word%d ", rng.IntN(300))
		}
		text += strings.Repeat(row+"end,"+[]string{"ham", "spam"}[rng.IntN(2)]+"\n", 2)
	}
	res := runtest.RunRecipe(t, runtest.ReadCSV(t, text), runtest.NewRecipe("compare", "pipeline=none", "model=knn", "repeats=1"))
	if score := runtest.FindNumber(t, res.Table("scores"), "mean", "knn", "accuracy"); score > 0.65 {
		t.Errorf("the accuracy on random classes is %v, expected about 0.5", score)
	}
}
