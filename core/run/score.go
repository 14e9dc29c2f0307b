package run

import (
	"fmt"
	"math"

	"pare/core/dataset"
	"pare/core/metric"
	"pare/core/result"
	"pare/core/run/schema"
	"pare/core/table"
	"pare/core/table/cell"
)

// scoreClasses adds to res the scores of the predicted classes, over the rows
// with a known outcome. A row of a class that the model lacks is an error, or a
// negative for a one-versus-rest model.
func (m *Model) scoreClasses(t *table.Table, match *schema.Match, predicted []string, res *result.Result) {
	target := m.encodeOutcome(match)
	classes := target.Classes
	accumulator, unseenRowCount := make(metric.Accumulator, len(classes)), 0
	for i, index := range target.Labels {
		if index == dataset.Unlabelled {
			continue
		}
		if index >= len(m.File.Classes) {
			unseenRowCount++
		}
		if accumulator[index].ActualCount++; predicted[i] == classes[index] {
			accumulator[index].TruePositives++
		}
	}
	rowCount, unseenClasses := int(accumulator.RowCount()), classes[len(m.File.Classes):]
	if rowCount == 0 {
		return
	}
	if unseenRowCount == rowCount {
		res.AddNotices(fmt.Sprintf("The predictions were not scored: %s holds %s, and the model's classes are %s.",
			cell.QuoteText(match.Outcome.Name), cell.QuoteNames(unseenClasses), cell.QuoteNames(m.File.Classes)))
		return
	}
	res.AddSummary("On the %s with a known %s, balanced accuracy is %.3f and accuracy is %.3f.", result.FormatCount(rowCount, "row"), match.Outcome.Name,
		metric.BalancedAccuracy.Compute(accumulator, metric.EveryClass), metric.Accuracy.Compute(accumulator, metric.EveryClass))
	if m.File.OneVersusRest {
		res.AddSummary("Every class but %s counts as negative.", cell.QuoteText(classes[1]))
	}
	if unseenRowCount > 0 {
		res.AddSummary("That counts as errors the %s of %s, which the model was not fitted on.", result.FormatCount(unseenRowCount, "row"), cell.QuoteNames(unseenClasses))
	}
	m.warnOfTrainingFile(t, res)
}

// scoreValues adds to res the scores of the predicted values, over the rows with a known outcome.
func (m *Model) scoreValues(t *table.Table, match *schema.Match, predicted []float64, res *result.Result) {
	sums := make(metric.Accumulator, 1)
	for i, actual := range match.Values {
		if !math.IsNaN(actual) {
			sums.AddNumericRow(predicted[i]-actual, actual-predicted[0])
		}
	}
	if sums.RowCount() == 0 {
		return
	}
	res.AddSummary("On the %s with a known %s, R² is %s, RMSE is %s and MAE is %s.", result.FormatCount(int(sums.RowCount()), "row"), match.Outcome.Name,
		result.AsScore.FormatValue(metric.RSquared.Compute(sums, 0)), result.AsNumber.FormatValue(metric.RMSE.Compute(sums, 0)), result.AsNumber.FormatValue(metric.MAE.Compute(sums, 0)))
	m.warnOfTrainingFile(t, res)
}

func (m *Model) warnOfTrainingFile(t *table.Table, res *result.Result) {
	if t.Hash == m.File.DataHash {
		res.AddSummary("This is the file that the pipeline was fitted on, so those scores flatter it.")
	}
}
