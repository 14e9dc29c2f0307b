package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"pare/core/calibration"
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/modelcard"
	"pare/core/result"
	"pare/core/table"
)

// ModelCard holds what is known of the recommended pipeline.
type ModelCard struct {
	Candidate Candidate
	*evaluate.LinearFit
	// Effects is empty where there is an Equation. OmitsColumns says that the pipeline uses further columns.
	Effects      []evaluate.ColumnEffect
	OmitsColumns bool
	// For classes, Predictions is not yet calibrated, and Calibration is that of the saved model with its default decision rule.
	Predictions *evaluate.OutOfFold
	Calibration *calibration.Calibration
	// Threshold is the user's choice for the positive class, or 0.
	Threshold float64
}

// AddModelCard adds the equation or else the columns' effects and, for classes, the calibration curve and the threshold.
func (r *Report) AddModelCard(res *result.Result, card ModelCard) {
	if card.Equation != nil {
		r.addEquation(res, card)
	} else if len(card.Effects) > 0 {
		r.addColumnEffects(res, card)
	}
	if card.Calibration == nil {
		return
	}
	d := r.Plan.Data.SelectColumns(nil).TakeRows(card.Predictions.Rows)
	sample, calibrated := modelcard.NewSample(d), card.Calibration.CalibratePrediction(card.Predictions.Prediction)
	section := result.Section{Title: "Calibration", Tab: result.ModelTab, Charts: addCalibrationCurve(res, sample, calibrated, listPlottedClasses(d.Classes, r.Plan.PositiveClass)),
		Text: "These are out-of-fold probabilities, after the Platt scaling that the saved model has. That scaling was fitted to them, so only new rows can test their overall level."}
	if positive := r.Plan.PositiveClass; len(d.Classes) == 2 {
		defaultThreshold := card.Calibration.GetThreshold(positive)
		thresholds := addThresholds(res, sample, modelcard.ExtractClassScores(calibrated, positive), positive, defaultThreshold, card.Threshold)
		*res = *res.ChooseThreshold(slices.Index(thresholds.Columns[0].Numbers, cmp.Or(card.Threshold, defaultThreshold)))
		section.Title, section.Tables, section.Charts = "Threshold and calibration", []string{result.ChosenThresholdTable}, append(section.Charts, addDecisionCurve(res, thresholds, sample, positive))
		section.Text = fmt.Sprintf("The saved model predicts %s where its probability is above the threshold. PPV and NPV hold at this table's prevalence. %s", d.Classes[positive], section.Text)
	}
	if len(section.Charts) > 0 {
		res.Sections = append(res.Sections, section)
	}
}

// listPlottedClasses returns the positive class of two, or else the first few classes.
func listPlottedClasses(classes []string, positiveClass int) []int {
	if len(classes) == 2 {
		return []int{positiveClass}
	}
	return dataset.ListIndices(min(len(classes), maxPlottedClassCount))
}

// addCalibrationCurve returns the chart of the given classes, or nil if there are too few rows for two bins.
func addCalibrationCurve(res *result.Result, sample modelcard.Sample, probabilities estimator.Prediction, classes []int) []result.Chart {
	t := result.NewTable("calibration", "Calibration curve", result.AsText.NewColumn("class", "Class"), result.AsScore.NewColumn("predicted", "Predicted probability"),
		result.AsScore.NewColumn("observed", "Observed fraction"), result.AsScore.NewColumn("low", LowColumn.Title), HighColumn, result.AsCount.NewColumn("rows", "Rows"))
	for _, class := range classes {
		for _, bin := range sample.ComputeCalibrationBins(modelcard.ExtractClassScores(probabilities, class), class) {
			t.AddRow(sample.Classes[class], bin.Predicted, bin.Observed.Mean, bin.Observed.Low, bin.Observed.High, bin.RowCount)
		}
	}
	if t.Len() <= len(classes) {
		return nil
	}
	res.Tables = append(res.Tables, t)
	chart := result.Chart{Kind: result.Line, Title: t.Title, Table: t.Name, X: "predicted", Y: "observed", Series: "class", YRange: []float64{0, 1},
		Note: "Rows are binned by probability. On the diagonal, a probability means what it says.", Guides: []result.Guide{{Label: "Perfect", Axis: "diagonal"}}}
	if len(classes) == 1 {
		chart.Series, chart.Low, chart.High = "", "low", "high"
	}
	return []result.Chart{chart}
}

// addThresholds adds result.ThresholdsTable, with a row for each hundredth, for defaultThreshold, and for chosenThreshold unless it is 0.
func addThresholds(res *result.Result, sample modelcard.Sample, probabilities []float64, class int, defaultThreshold, chosenThreshold float64) *result.Table {
	t := res.AddTable(result.ThresholdsTable, "Performance by threshold", result.AsNumber.NewColumn("threshold", "Threshold"),
		result.AsPercent.NewColumn("sensitivity", "Sensitivity").WithHelp("The fraction of positive rows that are predicted positive."),
		result.AsPercent.NewColumn("specificity", "Specificity").WithHelp("The fraction of negative rows that are predicted negative."),
		result.AsPercent.NewColumn("ppv", "PPV").WithHelp("The fraction of positive predictions that are right."),
		result.AsPercent.NewColumn("npv", "NPV").WithHelp("The fraction of negative predictions that are right."),
		result.AsScore.NewColumn("net_benefit", "Net benefit").WithHelp("True positives per row, less false positives weighted by the odds of the threshold."),
		result.AsText.NewColumn(result.DefaultThresholdColumn, "Default"))
	thresholds := []float64{0.001, 0.002, 0.005, defaultThreshold, cmp.Or(chosenThreshold, defaultThreshold)}
	for percent := 1; percent < 100; percent++ {
		thresholds = append(thresholds, float64(percent)/100)
	}
	slices.Sort(thresholds)
	for _, threshold := range slices.Compact(thresholds) {
		p := sample.ComputeOperatingPoint(probabilities, class, threshold)
		t.AddRow(threshold, p.Sensitivity, p.Specificity, p.PPV, p.NPV, p.NetBenefit, map[bool]string{true: "yes", false: "no"}[threshold == defaultThreshold])
	}
	return t
}

// addDecisionCurve plots the net benefits of the table thresholds, beside those of predicting class for all rows and for none.
func addDecisionCurve(res *result.Result, thresholds *result.Table, sample modelcard.Sample, class int) result.Chart {
	t := res.AddTable("decision_curve", "Decision curve", result.AsText.NewColumn("strategy", "Strategy"), result.AsNumber.NewColumn("threshold", "Threshold probability"), result.AsScore.NewColumn("net_benefit", "Net benefit"))
	prevalence := float64(sample.ClassCounts()[class]) / float64(len(sample.Labels))
	for k, threshold := range thresholds.Columns[0].Numbers {
		for strategy, benefit := range []float64{thresholds.Column("net_benefit").Numbers[k], prevalence - (1-prevalence)*threshold/(1-threshold), 0} {
			// Net benefit has no lower bound, and far below 0 it would flatten the useful range.
			if benefit > -0.2*prevalence {
				t.AddRow([]string{"Model", "Treat all", "Treat none"}[strategy], threshold, benefit)
			}
		}
	}
	return result.Chart{Kind: result.Line, Title: t.Title, Table: t.Name, X: "threshold", Y: "net_benefit", Series: "strategy",
		Note: "The model is useful at the thresholds where its curve is above both of the others."}
}

// maxDependenceCount is the number of columns whose partial dependence is shown.
const maxDependenceCount = 8

func (r *Report) addColumnEffects(res *result.Result, card ModelCard) {
	d := r.Plan.Data
	effects := slices.SortedStableFunc(slices.Values(card.Effects), func(a, b evaluate.ColumnEffect) int { return cmp.Compare(b.Importance, a.Importance) })
	importances := res.AddTable("importance", "Permutation importance", result.AsText.NewColumn("column", "Column"), chooseFormat(r.Metric).NewColumn("importance", "Loss in "+r.MetricName()))
	for _, effect := range effects {
		importances.AddRow(d.Columns[effect.ColumnIndex].Name, effect.Importance)
	}
	section := result.Section{Title: "What the model relies on", Tab: result.ModelTab,
		Text: fmt.Sprintf("Importance is the loss in %s on out-of-fold rows when one column's values are replaced by those of random rows; correlated columns hide each other's. "+
			"Partial dependence is the mean prediction when every row is given one value.", r.MetricName()),
		Charts: []result.Chart{{Kind: result.Bar, Title: importances.Title, Table: importances.Name, X: "column", Y: "importance"}}}
	if card.OmitsColumns {
		section.Text += fmt.Sprintf(" Only the %d columns with the strongest evidence were examined.", len(effects))
	}
	outputNames, outputs, title := []string{r.OutcomeName()}, []int{0}, "Mean predicted "+r.OutcomeName()
	if card.Calibration != nil {
		outputNames, outputs, title = d.Classes, listPlottedClasses(d.Classes, r.Plan.PositiveClass), "Mean probability"
	}
	shared := []result.Column{result.AsText.NewColumn("column", "Column"), result.AsText.NewColumn("output", "Output"), result.AsNumber.NewColumn("prediction", title)}
	byValue := result.NewTable("dependence", "Partial dependence", append(shared, result.AsNumber.NewColumn("value", "Value"))...)
	byLevel := result.NewTable("dependence_by_level", "Partial dependence on categories", append(shared, result.AsText.NewColumn("value", "Level"))...)
	for _, effect := range effects[:min(len(effects), maxDependenceCount)] {
		column := &d.Columns[effect.ColumnIndex]
		for gridIndex, value := range effect.Grid {
			for _, output := range outputs {
				if mean := averageDependence(effect, card.Calibration, gridIndex, output); column.Kind == table.Categorical {
					byLevel.AddRow(column.Name, outputNames[output], mean, column.Levels[int(value)])
				} else {
					byValue.AddRow(column.Name, outputNames[output], mean, value)
				}
			}
		}
		// The quantiles of a column with few values are those of single rows.
		byValue.PerRow = byValue.PerRow || column.Kind == table.Numeric && d.RowCount-column.MissingCount() < len(effect.Grid)*result.MinSummaryRowCount
	}
	for k, t := range []*result.Table{byValue, byLevel} {
		if t.Len() > 0 {
			res.Tables = append(res.Tables, t)
			section.Charts = append(section.Charts, result.Chart{Kind: []result.ChartKind{result.Line, result.Bar}[k], Title: t.Title, Table: t.Name, X: "value", Y: "prediction", Series: "output", Pick: "column"})
		}
	}
	res.Sections = append(res.Sections, section)
}

// averageDependence returns the mean of one output, calibrated unless fitted is nil, over the rows that have effect.Grid[gridIndex].
func averageDependence(effect evaluate.ColumnEffect, fitted *calibration.Calibration, gridIndex, output int) float64 {
	sum, count := 0.0, 0.0
	for _, prediction := range effect.Dependence {
		length := len(prediction.Values) / len(effect.Grid)
		if prediction.Values = prediction.Values[gridIndex*length:][:length]; fitted != nil {
			prediction = fitted.CalibratePrediction(prediction)
		}
		for _, value := range modelcard.ExtractClassScores(prediction, output) {
			sum, count = sum+value, count+1
		}
	}
	return sum / math.Max(1, count)
}
