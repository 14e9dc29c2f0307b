package evaluate

import (
	"cmp"
	"context"

	"pare/core/estimator"
	"pare/core/pipeline"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/table"
	"pare/core/task"
)

var predictionTask = task.DefineKind("predict", func(ctx context.Context, env *task.Env, in splitInput) (prediction estimator.Prediction, err error) {
	cv, plan, err := in.loadCrossValidation(env)
	if err != nil {
		return prediction, err
	}
	stopErr := cv.RunSplits(ctx, []resample.Split{plan.MakeSplit(in.SplitIndex)}, func(p *resample.SplitPrediction) { prediction, err = p.Prediction, p.Err })
	return prediction, cmp.Or(stopErr, err)
}).MarkPerRow()

// OutOfFold holds predictions of test rows, by repeat and then by row. Each split has its own
// decision weights, so they are absorbed: the probabilities are not on the training prevalence.
type OutOfFold struct {
	estimator.Prediction
	// Rows and SplitIndices give each prediction's row of the data set and its split.
	Rows, SplitIndices []int
}

// PredictOutOfFold returns the predictions that a pipeline is scored on in the first repeatCount repeats.
func (p Problem) PredictOutOfFold(graph *task.Scheduler, full pipeline.Pipeline, repeatCount int) (*OutOfFold, error) {
	predictions := make([]estimator.Prediction, repeatCount*p.FoldCount)
	errs, seconds := make([]error, len(predictions)), p.Workload().EstimateSeconds(full)
	for i := range predictions {
		predictionTask.SubmitTask(graph, p.newInput(i, full), seconds, func(output estimator.Prediction, err error) {
			predictions[i], errs[i] = output.AbsorbDecisionWeights(), err
		})
	}
	if err := cmp.Or(graph.WaitForTasks(), cmp.Or(errs...)); err != nil {
		return nil, err
	}
	return p.mergeSplits(predictions), nil
}

// mergeSplits joins the predictions of the splits of whole repeats.
func (p Problem) mergeSplits(predictions []estimator.Prediction) *OutOfFold {
	all := &OutOfFold{Prediction: predictions[0]}
	count := 0
	for _, prediction := range predictions {
		count += prediction.RowCount()
	}
	all.Values, all.Rows, all.SplitIndices = make([]float64, 0, count*all.Width), make([]int, 0, count), make([]int, 0, count)
	type location struct{ splitIndex, rowNumber int32 } // rowNumber is from 1, and 0 for a row that is not tested
	locations := make([]location, p.Data.RowCount)
	for repeat := range len(predictions) / p.FoldCount {
		clear(locations)
		for splitIndex := repeat * p.FoldCount; splitIndex < (repeat+1)*p.FoldCount; splitIndex++ {
			for k, i := range p.ListTestRows(splitIndex) {
				locations[i] = location{int32(splitIndex), int32(k + 1)}
			}
		}
		for i, l := range locations {
			if l.rowNumber > 0 {
				all.Values = append(all.Values, predictions[l.splitIndex].Row(int(l.rowNumber-1))...)
				all.Rows, all.SplitIndices = append(all.Rows, i), append(all.SplitIndices, int(l.splitIndex))
			}
		}
	}
	return all
}

// BuildOutOfFoldTable lists out-of-fold predictions under the row ids of t, the table that the data set came from.
func (p Problem) BuildOutOfFoldTable(t *table.Table, predictions *OutOfFold) *result.Table {
	heading, formatID := t.NewRowNamer()
	d, count := p.Data, len(predictions.Rows)
	ids, repeats, folds := result.AsText.NewColumn(heading, heading), result.AsCount.NewColumn("repeat", "Repeat"), result.AsCount.NewColumn("fold", "Fold")
	ids.Text, repeats.Numbers, folds.Numbers = make([]string, count), make([]float64, count), make([]float64, count)
	for k, i := range predictions.Rows {
		splitIndex := predictions.SplitIndices[k]
		ids.Text[k], repeats.Numbers[k], folds.Numbers[k] = formatID(d.SourceRowIndex[i]), float64(splitIndex/p.FoldCount+1), float64(splitIndex%p.FoldCount+1)
	}
	actual := result.AsNumber.NewColumn("actual", "Measured")
	if p.IsNumeric {
		actual.Numbers = table.TakeElements(d.Values, predictions.Rows)
	} else {
		actual = result.AsText.NewColumn("actual", "Actual")
		actual.Text = table.TakeElements(d.Classes, table.TakeElements(d.Labels, predictions.Rows))
	}
	rows := result.NewTable("predictions", "Out-of-fold predictions", ids, repeats, folds, actual)
	rows.Columns, rows.PerRow = append(rows.Columns, BuildPredictionColumns(predictions.Prediction, d.Classes)...), true
	return rows
}

// BuildPredictionColumns returns each row's predicted value, or its predicted class and its probability or score for each class.
func BuildPredictionColumns(prediction estimator.Prediction, classes []string) []result.Column {
	if prediction.Kind == estimator.NumericValues {
		predicted := result.AsNumber.NewColumn("predicted", "Predicted")
		predicted.Numbers = prediction.Values
		return []result.Column{predicted}
	}
	predicted, prefix := result.AsText.NewColumn("predicted", "Predicted"), "probability "
	predicted.Text = make([]string, prediction.RowCount())
	for i := range predicted.Text {
		predicted.Text[i] = classes[prediction.DecideLabel(i)]
	}
	if prediction.Kind == estimator.DecisionScores {
		prefix = "score "
	}
	return append([]result.Column{predicted}, BuildScoreColumns(prefix, classes, prediction.Values)...)
}

// BuildScoreColumns returns a column for each name, from values that has len(names) numbers for each row.
func BuildScoreColumns(prefix string, names []string, values []float64) []result.Column {
	columns := make([]result.Column, len(names))
	for j, name := range names {
		columns[j] = result.AsScore.NewColumn(prefix+name, prefix+name)
		columns[j].Numbers = make([]float64, len(values)/len(names))
		for i := range columns[j].Numbers {
			columns[j].Numbers[i] = values[i*len(names)+j]
		}
	}
	return columns
}

// ConvertColumn returns a data column of rowCount rows as a result column.
func ConvertColumn(c *table.Column, rowCount int) result.Column {
	if c.Kind == table.Numeric {
		column := result.AsNumber.NewColumn(c.Name, c.Name)
		column.Numbers = c.DenseValues(rowCount)
		return column
	}
	column := result.AsText.NewColumn(c.Name, c.Name)
	column.Text = FormatCells(c, rowCount)
	return column
}

// FormatCells returns the rowCount cells of a column as text.
func FormatCells(c *table.Column, rowCount int) []string {
	cells := make([]string, rowCount)
	for i := range cells {
		cells[i] = c.FormatCell(i)
	}
	return cells
}
