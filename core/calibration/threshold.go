package calibration

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/metric"
)

// maxTuningCellCount bounds the cost of the search, which then uses evenly spaced rows.
const maxTuningCellCount = 100_000

// TuneDecisions chooses the decision rule that maximises m on the out-of-fold
// prediction of rows with the given target. A metric that only ranks is replaced by
// balanced accuracy.
//
// The search maximises the score that the calibrated probabilities lead one to expect, which
// single rows cannot sway. The model's own rule stays unless the gain on the real labels
// exceeds what the rows that change class would give by chance.
func (c *Calibration) TuneDecisions(prediction estimator.Prediction, target dataset.Target, m *metric.Metric, positiveClass int) {
	if m.IsRankBased {
		m = metric.BalancedAccuracy
	}
	calibrated, classCount := c.CalibratePrediction(prediction), prediction.Width
	stride := 1 + len(calibrated.Values)/maxTuningCellCount
	computeExpectedScore := func(weights []float64) float64 {
		sums, trial := metric.NewAccumulator(&target), calibrated
		trial.DecisionWeights = weights
		for i := 0; i < len(target.Labels); i += stride {
			label := trial.DecideLabel(i)
			for class, p := range calibrated.Row(i) {
				sums[class].ActualCount += p
			}
			sums[label].PredictedCount++
			sums[label].TruePositives += calibrated.Row(i)[label]
		}
		return m.Compute(sums, positiveClass)
	}
	weights := c.DecisionWeights()
	best := computeExpectedScore(weights)
	for step := 4.0; step > 0.05; step /= 2 {
		for class := 1; class < classCount; class++ {
			for _, factor := range []float64{math.Exp(step), math.Exp(-step)} {
				for range 6 {
					trial := slices.Clone(weights)
					trial[class] *= factor
					score := computeExpectedScore(trial)
					if !(score > best+1e-9) {
						break
					}
					weights, best = trial, score
				}
			}
		}
	}
	tuned := calibrated
	tuned.DecisionWeights = weights
	if isGainSignificant(calibrated, tuned, target, m, positiveClass) {
		c.setDecisionWeights(weights)
	}
}

// isGainSignificant reports whether after scores more than one standard error above before.
func isGainSignificant(before, after estimator.Prediction, target dataset.Target, m *metric.Metric, positiveClass int) bool {
	var scores [2]float64
	var labels [2][]int32
	for k, prediction := range []estimator.Prediction{before, after} {
		statistics, _ := metric.ComputeRowStatistics(prediction, target, nil)
		sums := metric.NewAccumulator(&target)
		for i, label := range target.Labels {
			sums.AddClassRow(&statistics, i, label)
		}
		scores[k], labels[k] = m.Compute(sums, positiveClass), statistics.Predicted
	}
	rowEffects, variance := m.ComputeRowEffects(target.ClassCounts()), 0.0
	for i, label := range target.Labels {
		if (int(labels[0][i]) == label) != (int(labels[1][i]) == label) {
			variance += rowEffects[label] * rowEffects[label]
		}
	}
	return scores[1]-scores[0] > math.Sqrt(variance)
}
