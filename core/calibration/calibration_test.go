package calibration_test

import (
	"math"
	"testing"

	"pare/core/calibration"
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/metric"
)

// simulateScores returns decision scores s for which the true log odds of class 1 are slope × s + intercept.
func simulateScores(rowCount int, slope, intercept float64) (estimator.Prediction, dataset.Target) {
	rng, target := estimator.NewRand(1), dataset.Target{Classes: []string{"no", "yes"}}
	var scores []float64
	for range rowCount {
		score, label := rng.NormFloat64(), 0
		if rng.Float64() < 1/(1+math.Exp(-slope*score-intercept)) {
			label = 1
		}
		scores, target.Labels = append(scores, 0, score), append(target.Labels, label)
	}
	return estimator.NewDecisionScores(scores, 2), target
}

func TestFitRecoversTheTrueLogOddsAndKeepsDecisions(t *testing.T) {
	prediction, target := simulateScores(20_000, 2, -3)
	c, err := calibration.FitCalibration(t.Context(), prediction, target)
	if err != nil {
		t.Fatal(err)
	}
	testkit.AssertNear(t, "slope and intercept", []float64{c.Slope, c.Intercepts[1] - c.Intercepts[0]}, []float64{2, -3}, 0.1)
	calibrated := c.CalibratePrediction(prediction)
	for i := range target.Labels {
		if calibrated.DecideLabel(i) != prediction.DecideLabel(i) {
			t.Fatalf("the class of row %d changed", i)
		}
	}
}

// The Bayes threshold is the prevalence for balanced accuracy, and one half for accuracy.
func TestTunedThresholdIsNearTheBayesThreshold(t *testing.T) {
	prediction, target := simulateScores(20_000, 2, -3)
	for m, expected := range map[*metric.Metric]float64{metric.BalancedAccuracy: float64(target.ClassCounts()[1]) / 20_000, metric.Accuracy: 0.5} {
		c, _ := calibration.FitCalibration(t.Context(), prediction, target)
		c.TuneDecisions(prediction, target, m, 1)
		testkit.AssertNear(t, "log odds of the threshold for "+m.ID, []float64{math.Log(c.Threshold / (1 - c.Threshold))}, []float64{math.Log(expected / (1 - expected))}, 0.15)
	}
}

func TestSeparableAndConstantScoresGiveFiniteProbabilities(t *testing.T) {
	target := dataset.Target{Labels: []int{0, 0, 0, 0, 1, 1, 2, 2}, Classes: []string{"a", "b", "c"}}
	for _, height := range []float64{0, 50} {
		values := make([]float64, 3*len(target.Labels))
		for i, label := range target.Labels {
			values[3*i+label] = height
		}
		prediction := estimator.NewDecisionScores(values, 3)
		c, _ := calibration.FitCalibration(t.Context(), prediction, target)
		if p := c.CalibratePrediction(prediction).Row(0)[0]; !(p > 0.4 && p < 0.9) {
			t.Errorf("scores of %v give the probability %v", height, p)
		}
	}
}

func TestPriorRatiosUndoClassWeights(t *testing.T) {
	calibrated := calibration.FromPriorRatios([]float64{1.8, 0.2}).CalibratePrediction(estimator.NewProbabilities([]float64{0.4, 0.6}, 2))
	if testkit.AssertNear(t, "probabilities", calibrated.Values, []float64{6.0 / 7, 1.0 / 7}, 1e-12); calibrated.DecideLabel(0) != 1 {
		t.Error("the predicted class changed")
	}
}
