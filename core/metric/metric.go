package metric

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
)

// Direction is +1 for a metric that is maximised, and -1 for one that is minimised.
type Direction float64

// The directions.
const (
	Maximize Direction = 1
	Minimize Direction = -1
)

// Metric summarises predictions in one number.
type Metric struct {
	ID, Title, Help string
	// Needs is the least that a prediction must be.
	Needs     estimator.PredictionKind
	Direction Direction
	// Min and Max bound the metric, and may be infinite.
	Min, Max float64
	// IsSelectionMetric marks a metric by which pipelines can be ranked: a constant prediction cannot make it perfect.
	IsSelectionMetric bool
	// IsRankBased marks a metric that no decision threshold changes.
	IsRankBased bool
	// WeighsRowsEqually is false for a metric in which a row of a rare class counts for more.
	WeighsRowsEqually bool
	Compute           func(a Accumulator, positiveClass int) float64
}

// ComputeRowEffects returns about how much one row of each class can change the metric, given the class sizes.
func (m *Metric) ComputeRowEffects(classCounts []int) []float64 {
	effects, rowCount := make([]float64, len(classCounts)), 0
	for _, count := range classCounts {
		rowCount += count
	}
	for class, count := range classCounts {
		if effects[class] = 1 / float64(max(1, count)*len(classCounts)); m.WeighsRowsEqually {
			effects[class] = 1 / float64(rowCount)
		}
	}
	return effects
}

func (m *Metric) markRankBased() *Metric { m.IsRankBased = true; return m }

func (m *Metric) markEqualRowWeights() *Metric { m.WeighsRowsEqually = true; return m }

// Clamp limits v to the metric's range.
func (m *Metric) Clamp(v float64) float64 { return max(m.Min, min(m.Max, v)) }

// ToUtility returns a score, or a difference of scores, on a scale where higher is better. It is its own inverse.
func (m *Metric) ToUtility(v float64) float64 { return float64(m.Direction) * v }

func newClassMetric(id, title, help string, isSelectionMetric bool, compute func(Accumulator, int) float64) *Metric {
	return &Metric{ID: id, Title: title, Help: help, Needs: estimator.DecisionScores, Direction: Maximize, Max: 1, IsSelectionMetric: isSelectionMetric, Compute: compute}
}

func averageOverClasses(statistic func(*Sums) float64) func(Accumulator, int) float64 {
	return func(a Accumulator, positiveClass int) float64 { return a.computeForClass(positiveClass, statistic) }
}

func computeRecall(s *Sums) float64 { return s.TruePositives / s.ActualCount }

func computeRMSE(a Accumulator, _ int) float64 {
	return math.Sqrt(max(0, a.sumOverClasses(func(s *Sums) float64 { return s.SquaredError })) / a.RowCount())
}

// The metrics for classes.
var (
	BalancedAccuracy = newClassMetric("balanced-accuracy", "Balanced accuracy",
		"The fraction of each class that is predicted correctly, averaged over the classes. A rare class counts as much as a common one; guessing gives 1 over the number of classes.",
		true, func(a Accumulator, _ int) float64 { return a.computeForClass(EveryClass, computeRecall) })
	Accuracy = newClassMetric("accuracy", "Accuracy",
		"The fraction of rows predicted correctly. It can be high while a rare class is missed entirely, so read it beside the baseline.",
		true, func(a Accumulator, _ int) float64 {
			return a.sumOverClasses(func(s *Sums) float64 { return s.TruePositives }) / a.RowCount()
		}).markEqualRowWeights()
	Precision = newClassMetric("precision", "Precision (PPV)",
		"Of the rows predicted as the positive class, the fraction that belong to it; 0 if there are none. With more than two classes, the mean over them.",
		false, averageOverClasses(func(s *Sums) float64 { return s.TruePositives / max(1, s.PredictedCount) }))
	Recall = newClassMetric("recall", "Sensitivity (recall)",
		"Of the rows of the positive class, the fraction that were found. With more than two classes, the mean over them.",
		false, averageOverClasses(computeRecall))
	Specificity = newClassMetric("specificity", "Specificity",
		"Of the rows outside the positive class, the fraction that were kept out of it. With more than two classes, the mean over them.",
		false, computeSpecificity)
	F1 = newClassMetric("f1", "F1",
		"The harmonic mean of precision and recall: high only when both are. With more than two classes, the mean over them.",
		true, averageOverClasses(func(s *Sums) float64 { return 2 * s.TruePositives / (s.ActualCount + s.PredictedCount) }))
	MCC = &Metric{ID: "mcc", Title: "MCC", Help: "Matthews' correlation between the predicted and the true classes: 1 is perfect and 0 is guessing.",
		Needs: estimator.DecisionScores, Direction: Maximize, Min: -1, Max: 1, IsSelectionMetric: true, Compute: computeMCC}
	ROCAUC = newClassMetric("roc-auc", "ROC AUC",
		"The chance that a row of the positive class is scored above a row from outside it: 1 is perfect and 0.5 is guessing. With more than two classes, the mean over them.",
		true, averageOverClasses(func(s *Sums) float64 { return s.Placement / s.ActualCount })).markRankBased()
	PRAUC = newClassMetric("pr-auc", "PR AUC",
		"Average precision: the area under the precision-recall curve. Guessing gives about the prevalence of the positive class.",
		true, averageOverClasses(func(s *Sums) float64 { return s.Precision / s.ActualCount })).markRankBased()
	ProbabilityRMSE = &Metric{ID: "rmse", Title: "RMSE", Help: "The root mean squared error of the predicted probabilities. Lower is better.",
		Needs: estimator.Probabilities, Direction: Minimize, Max: 1, Compute: computeRMSE}
)

// The metrics for a numeric target.
var (
	RSquared = &Metric{ID: "r2", Title: "R²", Help: "The fraction of the outcome's variance that the predictions explain: 1 is perfect, and predicting the mean gives 0.",
		Needs: estimator.NumericValues, Direction: Maximize, Min: math.Inf(-1), Max: 1, IsSelectionMetric: true,
		Compute: func(a Accumulator, _ int) float64 {
			if a.IsDegenerate() {
				return math.NaN()
			}
			return 1 - a[0].SquaredError/a[0].computeTotalSquares()
		}}
	RMSE = &Metric{ID: "rmse", Title: "RMSE", Help: "The root mean squared error, in the outcome's units. Lower is better.",
		Needs: estimator.NumericValues, Direction: Minimize, Max: math.Inf(1), IsSelectionMetric: true, Compute: computeRMSE}
	MAE = &Metric{ID: "mae", Title: "MAE", Help: "The mean absolute error, in the outcome's units. Lower is better.",
		Needs: estimator.NumericValues, Direction: Minimize, Max: math.Inf(1), IsSelectionMetric: true,
		Compute: func(a Accumulator, _ int) float64 { return a[0].AbsoluteError / a[0].ActualCount }}
)

// ListMetrics returns every metric for a kind of target, the default selection metric first.
func ListMetrics(kind dataset.TargetKind) []*Metric {
	if kind == dataset.NumericTarget {
		return []*Metric{RSquared, RMSE, MAE}
	}
	return []*Metric{BalancedAccuracy, Accuracy, Precision, Recall, Specificity, F1, MCC, ROCAUC, PRAUC, ProbabilityRMSE}
}

// FindMetric returns the metric with that id for a kind of target, or nil.
func FindMetric(id string, kind dataset.TargetKind) *Metric {
	metrics := ListMetrics(kind)
	if i := slices.IndexFunc(metrics, func(m *Metric) bool { return m.ID == id }); i >= 0 {
		return metrics[i]
	}
	return nil
}

func computeSpecificity(a Accumulator, positiveClass int) float64 {
	rowCount := a.RowCount()
	return a.computeForClass(positiveClass, func(s *Sums) float64 {
		return 1 - (s.PredictedCount-s.TruePositives)/(rowCount-s.ActualCount)
	})
}

// computeMCC is Gorodkin's form, for any number of classes.
func computeMCC(a Accumulator, _ int) float64 {
	var rowCount, correctCount, crossProduct, actualSquares, predictedSquares float64
	for _, s := range a {
		rowCount, correctCount = rowCount+s.ActualCount, correctCount+s.TruePositives
		crossProduct += s.ActualCount * s.PredictedCount
		actualSquares += s.ActualCount * s.ActualCount
		predictedSquares += s.PredictedCount * s.PredictedCount
	}
	varianceProduct := (rowCount*rowCount - actualSquares) * (rowCount*rowCount - predictedSquares)
	if varianceProduct <= 0 {
		return 0
	}
	return (correctCount*rowCount - crossProduct) / math.Sqrt(varianceProduct)
}
