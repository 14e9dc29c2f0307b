package metric

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
)

// accumulateScores marks two-class scores, with class 1 as the positive one.
func accumulateScores(scores []float64, y []int) (Accumulator, *Curves) {
	var probabilities []float64
	positives := 0.0
	for i, s := range scores {
		probabilities = append(probabilities, 1-s, s)
		positives += float64(y[i])
	}
	statistics, curves := ComputeRowStatistics(estimator.NewProbabilities(probabilities, 2), dataset.Target{Labels: y, Classes: []string{"no", "yes"}}, []float64{0, 1 / positives})
	sums := make(Accumulator, 2)
	for i, class := range y {
		sums.AddClassRow(&statistics, i, class)
	}
	return sums, curves
}

func TestScoresOfARareClass(t *testing.T) {
	var scores []float64
	var y []int
	for _, cell := range []struct{ rows, class, predicted int }{{1, 1, 1}, {9, 1, 0}, {2, 0, 1}, {88, 0, 0}} {
		scores = append(scores, slices.Repeat([]float64{float64(cell.predicted)}, cell.rows)...)
		y = append(y, slices.Repeat([]int{cell.class}, cell.rows)...)
	}
	sums, _ := accumulateScores(scores, y)
	// Worked by hand from TP 1, FN 9, FP 2, TN 88.
	for score, expected := range map[*Metric]float64{
		Precision: 0.33333, Recall: 0.1, BalancedAccuracy: 0.53889, Accuracy: 0.89, Specificity: 0.97778,
		F1: 0.15385, MCC: 0.13678, ROCAUC: 0.53889, PRAUC: 0.12333, ProbabilityRMSE: 0.33166,
	} {
		testkit.AssertNear(t, score.ID, []float64{score.Compute(sums, 1)}, []float64{expected}, 1e-5)
	}
}

func TestTiedScoresCountHalfInTableAndPlot(t *testing.T) {
	sums, curves := accumulateScores([]float64{0.9, 0.8, 0.8, 0.1}, []int{1, 1, 0, 0})
	x := make([]float64, CurvePointCount)
	for i := range x {
		x[i] = ComputeCurveX(i)
	}
	actual := []float64{ROCAUC.Compute(sums, 1), integrate.Trapezoidal(x, curves.ROC[:])}
	testkit.AssertNear(t, "AUC", actual, []float64{0.875, 0.875}, 1e-12)
}

func TestAUCAgreesWithGonum(t *testing.T) {
	for seed := range uint64(20) {
		rng := estimator.NewRand(seed)
		scores, y, positive := make([]float64, 80), make([]int, 80), make([]bool, 80)
		for i := range scores {
			y[i] = min(1, i%3)
			scores[i], positive[i] = float64(rng.IntN(12)+4*y[i])/16, y[i] == 1
		}
		sums, _ := accumulateScores(scores, y)
		stat.SortWeightedLabeled(scores, positive, nil)
		tpr, fpr, _ := stat.ROC(nil, scores, positive, nil)
		testkit.AssertNear(t, "AUC", []float64{ROCAUC.Compute(sums, 1)}, []float64{integrate.Trapezoidal(fpr, tpr)}, 1e-7)
	}
}
