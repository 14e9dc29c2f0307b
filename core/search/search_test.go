package search_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/internal/testkit"
	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/resample"
	"pare/core/search"
)

func makeTwoClasses(rows [][]float64) *dataset.Dataset {
	return testkit.NewLabelledData(rows, slices.Repeat([]int{0, 1}, len(rows)/2))
}

// listScreened returns the pipelines of the first round on d, one to a line.
func listScreened(t *testing.T, d *dataset.Dataset) string {
	t.Helper()
	space, err := search.NewSpace(d, 0, true, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	plan := resample.NewPlan(d, resample.Strategy{FoldCount: 5, RepeatCount: 1})
	var lines []string
	for _, proposal := range search.NewAdaptive(space, plan, metric.BalancedAccuracy, 0.01).ProposeRound(nil) {
		lines = append(lines, proposal.Pipeline.String())
	}
	return "\n" + strings.Join(lines, "\n")
}

func TestEveryFamilyIsScreenedAtEveryTableSize(t *testing.T) {
	for _, shape := range [][2]int{{20, 3}, {2000, 20}, {40, 5000}, {30_000, 30}} {
		screened := listScreened(t, makeTwoClasses(testkit.GenerateNoise(1, shape[0], shape[1])))
		for _, expected := range []string{"\nridge", "pca:", "spqr:", "anova:", "forward:", "rfe:", "+ridge", "kernel=rbf", "+boosting"} {
			if !strings.Contains(screened, expected) {
				t.Errorf("%v: %q is not in:%s", shape, expected, screened)
			}
		}
		if strings.Contains(screened, "log-skewed") || strings.Contains(screened, "snv") {
			t.Errorf("%v: normal noise gets preprocessing:%s", shape, screened)
		}
	}
}

func TestPreprocessingFollowsTheTable(t *testing.T) {
	skewed, spectra := testkit.GenerateNoise(1, 60, 40), testkit.GenerateNoise(2, 60, 40)
	for i := range skewed {
		offset, height := spectra[i][0], spectra[i][1]
		for j := range skewed[i] {
			skewed[i][j], spectra[i][j] = math.Exp(skewed[i][j]), offset+height*math.Sin(float64(j)/8)
		}
	}
	for expected, rows := range map[string][][]float64{"log-skewed+": skewed, "snv+savitzky-golay+lda": spectra, "\npls": spectra} {
		if screened := listScreened(t, makeTwoClasses(rows)); !strings.Contains(screened, expected) {
			t.Errorf("%q is not in:%s", expected, screened)
		}
	}
}

func TestOnlyALongTableIsSampled(t *testing.T) {
	for rowCount, expected := range map[int][2]int{7000: {0, 0}, 40_000: {4000, 8000}} {
		d := makeTwoClasses(testkit.GenerateNoise(1, rowCount, 100))
		space, err := search.NewSpace(d, 0, true, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		if actual := space.ChooseRowCount(d); actual < expected[0] || actual > expected[1] {
			t.Errorf("the sample of %d rows has %d, expected %d to %d", rowCount, actual, expected[0], expected[1])
		}
	}
}

func TestGridProposesOneRound(t *testing.T) {
	grid := search.Grid{Pipelines: []pipeline.Pipeline{{}, {}}, SplitCount: 3}
	if round := grid.ProposeRound(nil); len(round) != 1 || round[0].SplitCount != 3 || grid.ProposeRound([]*resample.CandidateResult{{Failure: "failed"}}) != nil {
		t.Errorf("the first round is %v", round)
	}
}

func ExampleListFeatureCounts() {
	fmt.Println(search.ListFeatureCounts(60, 0))
	fmt.Println(search.ListFeatureCounts(60, 8))
	// Output:
	// [1 2 3 4 5 7 10 14 19 26 36 50]
	// [1 2 3 4 5 7 8]
}
