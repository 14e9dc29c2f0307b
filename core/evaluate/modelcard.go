package evaluate

import (
	"cmp"
	"context"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/metric"
	"pare/core/modelcard"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/resample"
	"pare/core/table"
	"pare/core/task"
)

// LinearFit describes a linear pipeline fitted on all rows, as its model file is.
type LinearFit struct {
	// Equation is nil if the pipeline has none. It is not calibrated.
	Equation *modelcard.Equation
	// With an Equation and two classes, either OddsRatios or OddsRatioFailure is set.
	OddsRatios       *modelcard.OddsRatios
	OddsRatioFailure string
}

var linearFitTask = task.DefineKind("equation", func(ctx context.Context, env *task.Env, in allRowsInput) (fit LinearFit, err error) {
	d, err := in.Source.LoadLabelled(env)
	if err != nil {
		return fit, err
	}
	p, err := registry.ParsePipeline(in.Pipeline)
	if err != nil {
		return fit, err
	}
	fitted, err := pipeline.Fitter{Resolver: registry.Resolver, Train: d, Seed: in.Strategy.Seed, ExpectsMissingValues: true, Memo: in.Memo}.FitOne(ctx, p)
	if err != nil {
		return fit, err
	}
	if fit.Equation, err = modelcard.DeriveEquation(ctx, fitted, d.Features); fit.Equation == nil || len(d.Classes) != 2 {
		return fit, err
	}
	if fit.OddsRatios, err = modelcard.FitOddsRatios(ctx, fit.Equation, resample.NewPlan(d, in.Strategy).Data, in.Strategy.PositiveClass); err != nil {
		fit.OddsRatioFailure = err.Error()
	}
	return fit, ctx.Err()
})

// StartLinearFit starts deriving the equation of a pipeline whose model is linear. The scheduler's WaitForTasks fills in the result.
func (e *Evaluator) StartLinearFit(full pipeline.Pipeline) *LinearFit {
	filled := new(LinearFit)
	if modelcard.IsLinear(*full.Model()) {
		// A failed fit is reported from StartRefit, which makes the same one.
		linearFitTask.SubmitTask(e.Scheduler, allRowsInput{e.Source, e.Strategy, full.FullString(), e.refitMemo}, pipeline.NewWorkload(e.Data, 1).EstimateSeconds(full), func(output LinearFit, _ error) { *filled = output })
	}
	return filled
}

type inspectionInput struct {
	Split splitInput
	Plan  modelcard.InspectionPlan
}

type inspectionOutput struct {
	Prediction estimator.Prediction
	modelcard.Inspection
}

var inspectionTask = task.DefineKind("inspect", func(ctx context.Context, env *task.Env, in inspectionInput) (output inspectionOutput, err error) {
	cv, plan, err := in.Split.loadCrossValidation(env)
	if err != nil {
		return output, err
	}
	split := in.Split.makeSplit(plan)
	stopErr := cv.RunSplits(ctx, []resample.Split{split}, func(p *resample.SplitPrediction) {
		if output.Prediction, err = p.AbsorbDecisionWeights(), p.Err; err == nil && len(in.Plan.ColumnIndices) > 0 {
			output.Inspection, err = modelcard.InspectPipeline(ctx, p.Fitted, cv.Data.Features, split.TrainRows, split.TestRows, in.Plan, estimator.NewRand(split.Seed, "inspect"))
		}
	})
	return output, cmp.Or(stopErr, err)
}).MarkPerRow()

// ColumnEffect describes how out-of-fold predictions depend on one column.
type ColumnEffect struct {
	ColumnIndex int
	// Importance is the loss in score when the column's values are replaced by those of random rows.
	Importance float64
	// Grid is that of modelcard.BuildGrid. Dependence predicts, split by split, rows that have each of its values in turn.
	Grid       []float64
	Dependence []estimator.Prediction
}

// These are the numbers of rows predicted over all folds, for each inspected column and for each value of its grid.
const permutedRowCount, dependenceRowCount = 600, 50

// InspectOutOfFold returns the predictions of PredictOutOfFold for one repeat and, from
// the same fits, the effect of each of columnIndices, with importances measured by m.
func (e *Evaluator) InspectOutOfFold(full pipeline.Pipeline, columnIndices []int, m *metric.Metric) (*OutOfFold, []ColumnEffect, error) {
	plan := modelcard.InspectionPlan{ColumnIndices: columnIndices, PermutedRowCount: permutedRowCount/e.FoldCount + 1, DependenceRowCount: dependenceRowCount/e.FoldCount + 1}
	effects := make([]ColumnEffect, len(columnIndices))
	for k, j := range columnIndices {
		effects[k] = ColumnEffect{ColumnIndex: j, Grid: modelcard.BuildGrid(&e.Data.Columns[j], e.Data.RowCount)}
		plan.Grids = append(plan.Grids, effects[k].Grid)
	}
	predictions, inspections, errs := make([]estimator.Prediction, e.FoldCount), make([]modelcard.Inspection, e.FoldCount), make([]error, e.FoldCount)
	for fold := range e.FoldCount {
		input := inspectionInput{e.newInput(fold, full), plan}
		input.Split.Memo = e.splitMemos[fold]
		inspectionTask.SubmitTask(e.Scheduler, input, e.Workload().EstimateSeconds(full), func(output inspectionOutput, err error) {
			predictions[fold], inspections[fold], errs[fold] = output.Prediction, output.Inspection, err
		})
	}
	if err := cmp.Or(e.Scheduler.WaitForTasks(), cmp.Or(errs...)); err != nil {
		return nil, nil, err
	}
	// Both scores are of the same rows, so that their difference has little noise.
	var rows []int
	original, permuted := estimator.Prediction{Kind: predictions[0].Kind, Width: predictions[0].Width}, make([][]float64, len(effects))
	for fold, inspection := range inspections {
		rows = append(rows, table.TakeElements(e.ListTestRows(fold), inspection.Rows)...)
		for _, i := range inspection.Rows {
			original.Values = append(original.Values, predictions[fold].Row(i)...)
		}
		for k := range inspection.Permuted {
			permuted[k], effects[k].Dependence = append(permuted[k], inspection.Permuted[k].Values...), append(effects[k].Dependence, inspection.Dependence[k])
		}
	}
	target := e.Data.TakeTarget(rows)
	for k := range effects {
		changed := estimator.Prediction{Kind: original.Kind, Width: original.Width, Values: permuted[k]}
		effects[k].Importance = m.ToUtility(ScorePrediction(original, target, m, e.PositiveClass) - ScorePrediction(changed, target, m, e.PositiveClass))
	}
	return e.mergeSplits(predictions), effects, nil
}

// ScorePrediction returns m for a prediction of target.
func ScorePrediction(prediction estimator.Prediction, target dataset.Target, m *metric.Metric, positiveClass int) float64 {
	statistics, _ := metric.ComputeRowStatistics(prediction, target, nil)
	sums, mean := metric.NewAccumulator(&target), stats.SummarizeValues(target.Values).Mean
	for i, value := range target.Values {
		sums.AddNumericRow(statistics.Residuals[i], value-mean)
	}
	for i, label := range target.Labels {
		sums.AddClassRow(&statistics, i, label)
	}
	return m.Compute(sums, positiveClass)
}
