package evaluate

import (
	"context"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evidence"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/resample"
	"pare/core/table"
	"pare/core/task"
)

// allRowsInput is the input of the tasks that use every labelled row.
type allRowsInput struct {
	Source   Source
	Strategy resample.Strategy
	Pipeline string
	Memo     pipeline.Memo
}

// loadGrouped returns the labelled rows with the groups that the strategy keeps whole.
func (in allRowsInput) loadGrouped(env *task.Env) (*dataset.Dataset, error) {
	d, err := in.Source.LoadLabelled(env)
	if err != nil {
		return nil, err
	}
	return resample.NewPlan(d, in.Strategy).Data, nil
}

// Evidence holds the test of each column on all labelled rows.
type Evidence struct {
	Associations []evidence.Association
	// UnitCount is the number of independent groups or time blocks, or 0 if the rows are independent.
	UnitCount int
	Err       error
}

var evidenceTask = task.DefineKind("evidence", func(ctx context.Context, env *task.Env, in allRowsInput) (output Evidence, err error) {
	d, err := in.loadGrouped(env)
	if err != nil {
		return output, err
	}
	if units, unitCount := evidence.AssignUnits(d); units != nil {
		output.UnitCount = unitCount
	}
	output.Associations, err = evidence.ComputeAssociations(ctx, d, in.Strategy.PositiveClass)
	return output, err
})

// StartEvidence starts testing each column. The scheduler's WaitForTasks fills in the result.
func (e *Evaluator) StartEvidence() *Evidence {
	filled := new(Evidence)
	evidenceTask.SubmitTask(e.Scheduler, allRowsInput{Source: e.Source, Strategy: e.Strategy}, 1e-8*float64(e.Data.RowCount)*float64(len(e.Data.Columns)), func(output Evidence, err error) {
		*filled = output
		filled.Err = err
	})
	return filled
}

// Projection is a PLS fit to the resampled rows. It is empty if the fit failed.
type Projection struct {
	// Scores[c][i] is row i's score on component c.
	Scores [][]float64
	estimator.Explanation
}

const projectionPipeline = "log-skewed+pls:keep=2"

var projectionTask = task.DefineKind("pls-scores", func(ctx context.Context, env *task.Env, in allRowsInput) (output Projection, err error) {
	d, err := in.Source.LoadSample(env)
	if err != nil {
		return output, err
	}
	p, err := registry.ParsePipeline(in.Pipeline)
	if err != nil {
		return output, err
	}
	// Forced columns would bypass the projection.
	columns := slices.Clone(d.Columns)
	for j := range columns {
		columns[j].IsForced = false
	}
	fitted, err := registry.FitPipeline(ctx, d.WithColumns(columns), p, in.Strategy.Seed)
	if err != nil {
		return output, err
	}
	for _, column := range fitted.Output.Columns {
		output.Scores = append(output.Scores, column.Values)
	}
	output.Explanation = fitted.LastModel().(estimator.Explainer).Explain()
	return output, nil
}).MarkPerRow()

// StartProjection starts a two-component PLS fit, unless the table has text or under three columns.
func (e *Evaluator) StartProjection() *Projection {
	filled := new(Projection)
	p, err := registry.ParsePipeline(projectionPipeline)
	if err == nil && len(e.Data.Columns) > 2 && !slices.ContainsFunc(e.Data.Columns, func(c table.Column) bool { return c.Kind == table.Text }) {
		projectionTask.SubmitTask(e.Scheduler, allRowsInput{e.Source, e.Strategy, projectionPipeline, nil}, pipeline.NewWorkload(e.Data, 1).EstimateSeconds(p), func(output Projection, _ error) { *filled = output })
	}
	return filled
}
