package report

import (
	"context"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/format/modelfile"
	"pare/core/inference"
	"pare/core/kernel"
	"pare/core/metric"
	"pare/core/modelcard"
	"pare/core/result"
)

// Validation is a saved model's predictions for the labelled rows of another file.
type Validation struct {
	Model *modelfile.File
	// Data has the model's inputs. Its Classes start with the model's, and end with any that the model lacks.
	Data       *dataset.Dataset
	Prediction estimator.Prediction
	// IsTrainingFile says that the rows are those that the model was fitted on.
	IsTrainingFile bool
	// FormatRowID returns the name of a row, given its element of Data.SourceRowIndex.
	FormatRowID func(sourceRow int) string
}

// BuildResult returns the report of the validation. Its first sentence gives the AUC or R² with an interval.
func (v Validation) BuildResult(ctx context.Context) *result.Result {
	res, sample := &result.Result{Title: "External validation"}, modelcard.NewSample(v.Data)
	scores := res.AddTable("validation", "Scores on the new rows", result.AsText.NewColumn("metric", "Metric"), result.AsNumber.NewColumn("estimate", "Estimate"),
		result.AsNumber.NewColumn("low", LowColumn.Title), result.AsNumber.NewColumn("high", HighColumn.Title))
	addScore := func(title string, interval inference.Interval) {
		scores.AddRow(title, interval.Mean, interval.Low, interval.High)
	}
	res.Methods = fmt.Sprintf("We applied the saved pipeline (%s), without refitting or recalibration, to %s with a known %s. ", v.Model.Title, result.FormatCount(v.Data.RowCount, "row"), v.Model.Outcome)
	if v.Data.Values != nil {
		v.addNumericSections(res, sample, addScore)
	} else {
		v.addClassSections(ctx, res, sample, addScore)
	}
	res.Sections[0].Tables = []string{scores.Name}
	format := result.AsScore.FormatValue
	res.AddSummary("On %s, %s is %s (95 %% CI %s to %s).", result.FormatCount(v.Data.RowCount, map[bool]string{true: "training row", false: "new row"}[v.IsTrainingFile]), scores.Columns[0].Text[0],
		format(scores.Columns[1].Numbers[0]), format(scores.Columns[2].Numbers[0]), format(scores.Columns[3].Numbers[0]))
	if math.IsNaN(scores.Columns[1].Numbers[0]) {
		res.Verdict[0] = fmt.Sprintf("%s is undefined, since %s does not vary among the new rows.", scores.Columns[0].Text[0], v.Model.Outcome)
	}
	if v.Data.Groups != nil {
		res.Methods += " Rows of one subject were treated as a cluster."
	}
	v.addShifts(res)
	return res
}

func (v Validation) addNumericSections(res *result.Result, sample modelcard.Sample, addScore func(string, inference.Interval)) {
	rSquared, rmse, mae := sample.EstimateErrors(v.Prediction.Values)
	addScore("R²", rSquared)
	addScore("RMSE", rmse)
	addScore("MAE", mae)
	residuals := addResidualTable(res, "Predictions and residuals", "Row")
	for i := 0; i < v.Data.RowCount; i += 1 + v.Data.RowCount/maxPlottedRowCount {
		residuals.AddRow(v.FormatRowID(v.Data.SourceRowIndex[i]), v.Data.Values[i], v.Prediction.Values[i], v.Data.Values[i]-v.Prediction.Values[i])
	}
	res.Sections = append(res.Sections, result.Section{Title: "Performance", Tab: result.AnswerTab, Charts: describeResidualCharts(residuals)})
	res.Methods += "The 95 % intervals are by the delta method on a logarithmic scale."
}

func (v Validation) addClassSections(ctx context.Context, res *result.Result, sample modelcard.Sample, addScore func(string, inference.Interval)) {
	d, classCount, positive := v.Data, len(v.Model.Classes), v.Model.FindPositiveClass()
	predicted, scoredClasses := make([]int, d.RowCount), dataset.ListIndices(classCount)
	for i := range predicted {
		predicted[i] = v.Prediction.DecideLabel(i)
	}
	if classCount == 2 {
		scoredClasses = []int{positive}
	}
	addScore("AUC", sample.EstimateAUC(v.Prediction, scoredClasses))
	isCorrect := func(i int) bool { return predicted[i] == d.Labels[i] }
	addScore("Accuracy", sample.EstimateProportion(func(int) bool { return true }, isCorrect))
	section := result.Section{Title: "Performance", Tab: result.AnswerTab, Text: "AUC is the mean over the classes, each against the rest."}
	if classCount == 2 {
		section.Text = fmt.Sprintf("The positive class is %s. A calibration slope below 1 means that the probabilities are too extreme.", d.Classes[positive])
		addScore("Sensitivity", sample.EstimateProportion(func(i int) bool { return d.Labels[i] == positive }, isCorrect))
		addScore("Specificity", sample.EstimateProportion(func(i int) bool { return d.Labels[i] != positive }, func(i int) bool { return predicted[i] != positive }))
		addScore("PPV", sample.EstimateProportion(func(i int) bool { return predicted[i] == positive }, isCorrect))
		addScore("NPV", sample.EstimateProportion(func(i int) bool { return predicted[i] != positive }, func(i int) bool { return d.Labels[i] != positive }))
		section.Charts = v.addROCCurve(res, positive)
	}
	if v.Prediction.Kind == estimator.Probabilities {
		if classCount == 2 {
			addScore("Calibration slope", sample.EstimateCalibrationSlope(ctx, modelcard.ExtractClassScores(v.Prediction, positive), positive))
		}
		section.Charts = append(section.Charts, addCalibrationCurve(res, sample, v.Prediction, listPlottedClasses(v.Model.Classes, positive))...)
	}
	if res.Sections = append(res.Sections, section); len(d.Classes) <= maxConfusionClassCount {
		counts := kernel.NewVectors(len(d.Classes), classCount)
		for i, label := range d.Labels {
			counts[label][predicted[i]]++
		}
		t := res.AddTable("confusion", "Confusion matrix", result.AsText.NewColumn("actual", "Actual"), result.AsText.NewColumn("predicted", "Predicted"), result.AsCount.NewColumn("rows", "Rows"))
		for actual, row := range counts {
			for label, count := range row {
				t.AddRow(d.Classes[actual], d.Classes[label], count)
			}
		}
		res.Sections = append(res.Sections, result.Section{Title: t.Title, Tab: result.DiagnosticsTab,
			Charts: []result.Chart{{Kind: result.Heatmap, Title: "Predicted against actual", Table: t.Name, X: "predicted", Y: "actual", Z: "rows"}}})
	}
	res.Methods += "The 95 % interval of the AUC is DeLong's, on the logit scale, and those of proportions are Wilson's."
}

// addROCCurve returns the chart for the positive class against all others, or nil if either has no rows.
func (v Validation) addROCCurve(res *result.Result, positive int) []result.Chart {
	if count := v.Data.ClassCounts()[positive]; count == 0 || count == v.Data.RowCount {
		return nil
	}
	target, weights := dataset.Target{Classes: v.Model.Classes, Labels: slices.Repeat([]int{1 - positive}, v.Data.RowCount)}, make([]float64, 2)
	for i, label := range v.Data.Labels {
		if label == positive {
			target.Labels[i] = positive
		}
	}
	weights[positive] = 1
	_, curves := metric.ComputeRowStatistics(v.Prediction, target, weights)
	t := res.AddTable("roc", "ROC curve", result.AsScore.NewColumn("fpr", "False-positive rate"), result.AsScore.NewColumn("tpr", "True-positive rate"))
	t.AddRow(0.0, 0.0)
	for k, height := range curves.ROC {
		t.AddRow(metric.ComputeCurveX(k), height/curves.ROC[metric.CurvePointCount-1])
	}
	return []result.Chart{{Kind: result.Line, Title: "ROC curve, AUC " + result.AsScore.FormatValue(res.Table("validation").Columns[1].Numbers[0]), Table: t.Name, X: "fpr", Y: "tpr",
		YRange: []float64{0, 1}, Guides: []result.Guide{{Label: "Guessing", Axis: "diagonal"}}}}
}

// addShifts compares each needed column with the model's training rows, and names those that differ in the verdict.
func (v Validation) addShifts(res *result.Result) {
	var indices []int
	shifts, neededCount := make([]modelcard.Shift, len(v.Model.Inputs)), max(1, len(v.Model.ListNeededInputs()))
	for j, input := range v.Model.Inputs {
		if input.Distribution == nil {
			continue
		}
		if fresh := modelcard.DescribeDistribution(&v.Data.Columns[j], v.Data.RowCount); fresh != nil {
			indices, shifts[j] = append(indices, j), modelcard.FindShift(input.Distribution, fresh, neededCount)
		}
	}
	if len(indices) == 0 {
		res.AddNotices("Shifts in the columns were not checked, since the model file has no summary of a numeric or categorical column. A model exported again from its result has one.")
		return
	}
	slices.SortStableFunc(indices, func(a, b int) int { return modelcard.CompareShifts(shifts[a], shifts[b]) })
	t := res.AddTable("shift", "The columns, in training and now", result.AsText.NewColumn("column", "Column"), result.AsText.NewColumn("statistic", "Statistic"),
		result.AsNumber.NewColumn("training", "Training rows"), result.AsNumber.NewColumn("new", "New rows"),
		result.AsScore.NewColumn("size", "Standardised difference").WithHelp("In pooled standard deviations. For a standard deviation it is half the logarithm of the ratio."),
		result.AsText.NewColumn("shifted", "Shifted"))
	var shiftedNames []string
	statistics := map[modelcard.ShiftKind]string{modelcard.MeanShift: "mean", modelcard.DeviationShift: "standard deviation", modelcard.MissingShift: "fraction missing"}
	for _, j := range indices {
		input, shift, column := v.Model.Inputs[j], shifts[j], &v.Data.Columns[j]
		statistic := statistics[shift.Kind]
		if shift.Kind == modelcard.LevelShift {
			statistic = "fraction " + input.Levels[shift.Level]
		}
		if t.AddRow(input.Name, statistic, shift.Training, shift.New, shift.Size, map[bool]string{true: "yes", false: "no"}[shift.IsNotable]); shift.IsNotable {
			shiftedNames = append(shiftedNames, input.Name)
		}
		if min(v.Data.RowCount-column.MissingCount(), input.Distribution.RowCount-input.Distribution.MissingCount) < result.MinSummaryRowCount {
			t.MarkRowData(t.Len()-1, "training", "new", "size")
		}
	}
	t.PerRow = result.IsSmallGroup(v.Data.Columns, dataset.ListIndices(v.Data.RowCount))
	if len(shiftedNames) > 0 {
		res.AddSummary("The distribution has shifted since training in %s.", result.FormatList(shiftedNames, 6))
	} else {
		res.AddSummary("No column's distribution has clearly shifted since training.")
	}
	res.Sections = append(res.Sections, result.Section{Title: "Shifted columns", Tab: result.ColumnsTab, Tables: []string{t.Name},
		Text: "A column has shifted if its mean, a level's fraction or its fraction missing differs by at least 0.25 standard deviations and by more than chance, or its standard deviation by a factor of 3."})
}
