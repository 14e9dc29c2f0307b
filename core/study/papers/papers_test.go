package papers_test

import (
	"fmt"
	"slices"
	"testing"

	"pare/core/internal/testkit"
	"pare/core/methods/selection"
	"pare/core/run/runtest"
	"pare/core/study/papers"
)

// Each column is a noisy copy of one of four factors, so a cluster's mean beats any single copy.
func TestCentroidsWinWhereColumnsAreNoisyCopies(t *testing.T) {
	x, factors := testkit.GenerateNoise(1, 400, 40), testkit.GenerateNoise(2, 400, 4)
	for i, row := range x {
		for j := range row {
			row[j] = 1.5*row[j] + factors[i][j%4]
		}
	}
	text := runtest.FormatCSV(x, func(i int) any { return factors[i][0]+factors[i][1]+factors[i][2]+factors[i][3] > 0 })
	res := runtest.RunRecipe(t, runtest.ReadCSV(t, text), runtest.NewRecipe("feature-clustering", "percentages=10"))
	runtest.AssertContains(t, res.Verdict[:1], "better than ReliefF")
	runtest.AssertContains(t, res.Verdict[1:2], "better than columns nearest the centroids")
	if rows := res.Table("comparison").Len(); rows != 12 {
		t.Errorf("%d rows, expected six methods at two sizes", rows)
	}
	if required := runtest.FindNumber(t, res.Table("comparison"), "required", "Cluster centroids", "10"); required != 40 {
		t.Errorf("4 centroids need %v columns, expected all 40", required)
	}
	runtest.AssertContains(t, res.Verdict, "No smaller set is shown to be as good")
	if sizes := res.Table("clusters_column-groups").Column("size").Numbers; !slices.Equal(sizes, []float64{10, 10, 10, 10}) {
		t.Errorf("cluster sizes %v, expected four of 10", sizes)
	}
}

func TestFeatureClusteringNamesTheChosenColumns(t *testing.T) {
	res := runtest.RunRecipe(t, runtest.ReadCSV(t, runtest.MakePlantedCSV(300)), runtest.NewRecipe("feature-clustering", "percentages=40", "folds=5"))
	runtest.AssertContains(t, res.Verdict, "” keeps "+res.Table("shortlist").Column("column").Text[0])
	if visibleCount := len(res.Verdict) - len(res.Details); visibleCount != 3 {
		t.Errorf("%d sentences of %q are not collapsed, expected 3", visibleCount, res.Verdict)
	}
}

func TestEnsembleShortlistKeepsRunnersUpAfterALargeGroup(t *testing.T) {
	// The rankers favour 5 redundant copies of one weak signal, but the other 35 columns together predict better.
	x := testkit.GenerateNoise(3, 150, 40)
	for i, row := range x {
		for j := range slices.Backward(row) {
			if row[j] += float64(i%2) * 0.8; j < 5 {
				row[j] = row[5] + float64(i%2) + 0.05*row[j]
			}
		}
	}
	res := runtest.RunRecipe(t, runtest.ReadCSV(t, runtest.FormatCSV(x, func(i int) any { return i%2 == 0 })), runtest.NewRecipe("filter-ensemble", "folds=3", "leakage=false"))
	runtest.AssertContains(t, res.Verdict, "so stronger columns were left out")
	if isSelected := res.Table("shortlist").Column("final").Text; slices.Index(isSelected, "no") < 20 {
		t.Errorf("selection flags %v, expected at least 20 selected columns and then runners-up", isSelected)
	}
}

func TestMethodsCiteTheChaptersOfTheirStudies(t *testing.T) {
	if selection.FeatureKMeans.Citation != papers.FeatureClustering.Citation || selection.UFS.Citation != papers.FilterEnsemble.Citation {
		t.Errorf("citations %q and %q differ from those of the studies", selection.FeatureKMeans.Citation, selection.UFS.Citation)
	}
}

func TestTheEnsembleAndTheRankersKeepAsManyColumns(t *testing.T) {
	res := runtest.RunRecipe(t, runtest.ReadCSV(t, runtest.MakePlantedCSV(150)), runtest.NewRecipe("filter-ensemble", "folds=3"))
	if kept := res.Table("comparison").Column("dimensions").Numbers; len(kept) != 20 || slices.Min(kept) != slices.Max(kept) || kept[0] > 3 {
		t.Errorf("the pipelines keep %v", kept)
	}
	if accuracy := runtest.FindNumber(t, res.Table("accuracy"), "mean", "Filter ensemble"); accuracy < 0.88 {
		t.Errorf("the ensemble's accuracy is %.3f", accuracy)
	}
	runtest.AssertContains(t, res.Table("ufs_groups").Column("winner").Text, "yes")
	runtest.AssertContains(t, res.Verdict, "That group ranks 1 of ")
	runtest.AssertContains(t, res.Verdict, "The choice is stable: 3 of 3 folds")
}

func TestTextIsReducedThreeWays(t *testing.T) {
	res := runtest.RunRecipe(t, runtest.LoadExample(t, "tickets"), runtest.NewRecipe("text-reduction", "components=30"))
	arms := res.Table("comparison")
	kept := arms.Column("dimensions").Numbers
	if kept[0] < 300 || kept[1] != 30 || kept[2] > kept[0]/2 || slices.Min(arms.Column("accuracy").Numbers) < 0.7 {
		t.Errorf("the pipelines keep %v and score %v", kept, arms.Column("accuracy").Numbers)
	}
	runtest.AssertContains(t, res.Table("words").Columns[0].Text, "parcel")
}

func TestTextNeedsAColumnOfText(t *testing.T) {
	_, err := runtest.TryRecipe(t, runtest.LoadExample(t, "iris"), runtest.NewRecipe("text-reduction"), 1)
	runtest.AssertContains(t, []string{fmt.Sprint(err)}, "needs a column of free text")
}

func TestTheSimulationRunsWithoutData(t *testing.T) {
	res := runtest.RunRecipe(t, nil, runtest.NewRecipe("text-reduction", "simulated-rows=200,400", "simulated-columns=100,1000", "components=10"))
	if rows := res.Table("simulation").Len(); rows != 12 {
		t.Fatalf("%d rows, expected three pipelines on four tables", rows)
	}
	if accuracy := runtest.FindNumber(t, res.Table("simulation"), "accuracy", "1,000 columns", "400", "PCA"); accuracy < 0.7 {
		t.Errorf("PCA scores %.3f on planted classes", accuracy)
	}
}
