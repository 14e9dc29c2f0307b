package report

import (
	"fmt"
	"math"

	"pare/core/estimator"
	"pare/core/inference"
	"pare/core/metric"
	"pare/core/resample"
	"pare/core/result"
)

// AddAllScores lists every metric and time, with pipelines written as on the command line.
func (r *Report) AddAllScores(res *result.Result) {
	scores := res.AddTable("scores", "Every score", PipelineColumn, ModelColumn, result.AsText.NewColumn("metric", "Metric"),
		result.AsScore.NewColumn("mean", "Mean"), LowColumn, HighColumn)
	times := res.AddTable("times", "Time for one split", PipelineColumn, ModelColumn, result.AsSeconds.NewColumn("reduce", "Reduce"),
		result.AsSeconds.NewColumn("fit", "Fit"), result.AsSeconds.NewColumn("predict", "Predict"))
	times.Note = "A step that pipelines share is fitted once, and counted in full for each."
	for _, c := range append(r.Candidates[:len(r.Candidates):len(r.Candidates)], r.Baseline) {
		if c.IsDropped() {
			continue
		}
		pipelineText, modelText := c.Pipeline.String(), c.Model.String()
		for _, m := range metric.ListMetrics(r.Plan.Data.TargetKind()) {
			interval := inference.ComputeScoreInterval(c, m)
			scores.AddRow(pipelineText, modelText, m.ID, interval.Mean, interval.Low, interval.High)
		}
		times.AddRow(pipelineText, modelText,
			c.AverageOverSplits(func(s *resample.SplitResult) float64 { return s.Times.Reduce }),
			c.AverageOverSplits(func(s *resample.SplitResult) float64 { return s.Times.Fit }),
			c.AverageOverSplits(func(s *resample.SplitResult) float64 { return s.Times.Predict }))
	}
	res.Sections = append(res.Sections, result.Section{Tab: result.PipelinesTab, Title: "Every score and time", Tables: []string{scores.Name, times.Name}, IsCollapsed: true})
}

// maxConfusionClassCount is the number of classes past which a confusion matrix is unreadable.
const maxConfusionClassCount = 40

// AddDiagnostics shows one candidate's metrics beside the baseline's, with its confusion matrix and curves, or its residuals.
func (r *Report) AddDiagnostics(res *result.Result, c Candidate) {
	scores := res.AddTable("detail", "Scores of "+r.FormatCandidate(c), result.AsText.NewColumn("metric", "Metric"), result.AsScore.NewColumn("mean", "Mean"),
		LowColumn, HighColumn, result.AsScore.NewColumn("baseline", "Baseline").WithHelp("The score of always predicting the largest class, or the mean."),
		result.AsText.NewColumn("meaning", "What it means"))
	for _, m := range metric.ListMetrics(r.Plan.Data.TargetKind()) {
		interval, baseline, title := inference.ComputeScoreInterval(c, m), r.Baseline.ComputeScore(m), m.Title
		if m.IsSelectionMetric && m.ToUtility(interval.Mean-baseline) < -1e-9 {
			title += map[metric.Direction]string{metric.Maximize: " (under the baseline)", metric.Minimize: " (over the baseline)"}[m.Direction]
		}
		if m.Needs == estimator.Probabilities && math.IsNaN(interval.Mean) {
			continue // the model gives decision scores
		}
		scores.AddRow(title, interval.Mean, interval.Low, interval.High, baseline, m.Help)
	}
	section := result.Section{
		Tab: result.DiagnosticsTab, Title: "Diagnostics", Tables: []string{scores.Name},
		Text: fmt.Sprintf("These are the test-row predictions of “%s”%s.", r.FormatCandidate(c), r.DescribePositiveClass()),
	}
	if classCount := len(r.Plan.Data.Classes); classCount > 0 {
		if classCount <= maxConfusionClassCount {
			section.Charts = append(section.Charts, r.addConfusionMatrix(res, c))
		}
		section.Charts = append(section.Charts, addCurves(res, c)...)
	} else {
		section.Charts = r.addResidualCharts(res, c)
	}
	res.Sections = append(res.Sections, section)
}

func (r *Report) addConfusionMatrix(res *result.Result, c Candidate) result.Chart {
	t := res.AddTable("confusion", "Confusion matrix", result.AsText.NewColumn("actual", "Actual"), result.AsText.NewColumn("predicted", "Predicted"),
		result.AsNumber.NewColumn("rows", "Rows"))
	classes := r.Plan.Data.Classes
	for actual, row := range c.Confusion {
		for predicted, count := range row {
			t.AddRow(classes[actual], classes[predicted], count/float64(r.Plan.RepeatCount))
		}
	}
	t.Note = "Rows on the diagonal were predicted correctly."
	if r.Plan.RepeatCount > 1 {
		t.Note += " Counts are averaged over the repeats."
	}
	return result.Chart{Kind: result.Heatmap, Title: t.Title, Note: t.Note, Table: t.Name, X: "predicted", Y: "actual", Z: "rows"}
}

func addCurves(res *result.Result, c Candidate) []result.Chart {
	roc := res.AddTable("roc", "ROC curve", result.AsScore.NewColumn("fpr", "False-positive rate"), result.AsScore.NewColumn("tpr", "True-positive rate"),
		LowColumn.WithHelp("The lower limit of the true-positive rate at this false-positive rate."), HighColumn)
	pr := res.AddTable("pr", "Precision-recall curve", NewScoreColumn("recall", metric.Recall), NewScoreColumn("precision", metric.Precision))
	mean := c.MeanCurves()
	low, high := inference.ComputeROCBand(mean.ROC[:], c.Plan)
	roc.AddRow(0.0, 0.0, 0.0, 0.0)
	for i := range metric.CurvePointCount {
		roc.AddRow(metric.ComputeCurveX(i), mean.ROC[i], low[i], high[i])
		pr.AddRow(metric.ComputeCurveX(i), mean.PR[i])
	}
	unitRange, auc := []float64{0, 1}, inference.ComputeScoreInterval(c, metric.ROCAUC)
	format := result.AsScore.FormatValue
	return []result.Chart{
		{Kind: result.Line, Title: "ROC curve, AUC " + format(auc.Mean), Table: roc.Name, X: "fpr", Y: "tpr", YRange: unitRange,
			Low: "low", High: "high", IsSquare: true, Inset: fmt.Sprintf("AUC %s (95 %% CI %s to %s)", format(auc.Mean), format(auc.Low), format(auc.High)),
			Note: "The mean of the folds' curves, with a pointwise 95 % band for the sampling of test rows. The further above the diagonal, the better.", Guides: []result.Guide{{Label: "Guessing", Axis: "diagonal"}}},
		{Kind: result.Line, Title: "Precision and recall, AUC " + format(c.ComputeScore(metric.PRAUC)), Table: pr.Name, X: "recall", Y: "precision", YRange: unitRange, IsSquare: true,
			Note: "How many of the rows flagged are right, as more of the class is found."},
	}
}
