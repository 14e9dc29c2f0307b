package split_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/split"
)

func TestEveryClassIsSpreadEvenly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		y, k := rapid.SliceOfN(rapid.IntRange(0, 4), 12, 200).Draw(t, "y"), rapid.IntRange(2, 12).Draw(t, "k")
		d := testkit.NewLabelledData(testkit.GenerateNoise(1, len(y), 1), y)
		counts, sizes := make([][]int, len(d.Classes)), make([]int, k)
		for class := range counts {
			counts[class] = make([]int, k)
		}
		for i, f := range split.AssignFolds(d, k, estimator.NewRand(1)) {
			counts[y[i]][f]++
			sizes[f]++
		}
		for class, byFold := range counts {
			if slices.Max(byFold)-slices.Min(byFold) > 1 {
				t.Fatalf("class %d is spread as %v", class, byFold)
			}
		}
		if slices.Min(sizes) == 0 {
			t.Fatalf("a fold is empty: %v", sizes)
		}
	})
}

func TestGroupsAndTwinsStayTogether(t *testing.T) {
	rows := testkit.GenerateNoise(1, 60, 3)
	rows[59] = rows[0]
	d := testkit.NewLabelledData(rows, slices.Repeat([]int{0, 1}, 30))
	d.Groups = make([]int, d.RowCount)
	for i := range d.Groups {
		d.Groups[i] = i / 3
	}
	joined, repeats := split.GroupDuplicates(d)
	if repeats != 1 || len(split.ListGroups(joined)) != 19 {
		t.Fatalf("%d repeats and %d groups, expected 1 and 19", repeats, len(split.ListGroups(joined)))
	}
	for seed := range uint64(10) {
		folds := split.AssignFolds(joined, 5, estimator.NewRand(seed))
		for i, f := range folds {
			if f != folds[i/3*3] || folds[57] != folds[2] {
				t.Fatalf("seed %d parts a group: %v", seed, folds)
			}
		}
	}
}

func TestMadeUpRowsAreNeverTested(t *testing.T) {
	d := testkit.NewLabelledData(testkit.GenerateNoise(1, 20, 1), slices.Repeat([]int{0, 1}, 10))
	d.SourceRowIndex[4] = dataset.SyntheticRow
	folds := split.AssignFolds(d, 3, estimator.NewRand(1))
	for f := range 3 {
		if train, test := split.PartitionRows(folds, f); slices.Contains(test, 4) || !slices.Contains(train, 4) {
			t.Errorf("fold %d trains on %v and tests on %v", f, train, test)
		}
	}
}

func TestHoldOutTakesItsShareOfEachClass(t *testing.T) {
	y := append(make([]int, 900), slices.Repeat([]int{1}, 100)...)
	d := testkit.NewLabelledData(testkit.GenerateNoise(1, len(y), 1), y)
	_, test := split.PartitionRows(split.AssignProportional(d, []float64{0.3, 0.7}, estimator.NewRand(1)), 0)
	if actual := d.TakeRows(test).ClassCounts(); !slices.Equal(actual, []int{270, 30}) {
		t.Errorf("tests %v, expected [270 30]", actual)
	}
}
