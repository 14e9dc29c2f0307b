package clustering

import (
	"context"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/groups"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/task"
)

// A spaceSpec with IsMemoryBounded is sampled if indicators could add more than
// maxIndicatorCells values to the table. The sample has that many balanced values.
const maxIndicatorCells = 2_000_000

// fittedPipeline is a pipeline that was fitted on input or, if balance is not nil, on a sample of its rows.
type fittedPipeline struct {
	// Fitted omits the step balance if the field balance holds it.
	*pipeline.Fitted
	input   *dataset.Dataset
	balance *groups.BalanceModel
}

// countFittedRows returns the number of rows of d on which the steps after balance are fitted.
func (s spaceSpec) countFittedRows(d *dataset.Dataset) int {
	coordinateCount := groups.CountMaxCoordinates(d.Columns)
	if !s.IsMemoryBounded || coordinateCount-len(d.Columns) <= maxIndicatorCells/d.RowCount {
		return d.RowCount
	}
	return min(d.RowCount, max(s.SampleSize, maxIndicatorCells/coordinateCount))
}

// fitPipeline fits the pipeline, and then the model if there is one.
func (s spaceSpec) fitPipeline(ctx context.Context, env *task.Env, model string) (fit fittedPipeline, err error) {
	if fit.input, err = s.loadFeatures(env); err != nil {
		return fit, err
	}
	steps, err := registry.ParsePipeline(s.Pipeline, model)
	if err != nil {
		return fit, err
	}
	train := fit.input
	if rowCount := s.countFittedRows(train); rowCount < train.RowCount {
		fit.balance, steps = groups.FitBalance(train.Features), steps[1:]
		if train, err = transformDataset(ctx, fit.balance.Transform, train.TakeRows(sampleRows(train.RowCount, rowCount, s.Seed))); err != nil {
			return fit, err
		}
	}
	fit.Fitted, err = registry.FitPipeline(ctx, train, steps, s.Seed)
	return fit, err
}

// transformDataset passes the features of d through transform.
func transformDataset(ctx context.Context, transform func(context.Context, *dataset.Features) (*dataset.Features, error), d *dataset.Dataset) (*dataset.Dataset, error) {
	features, err := transform(ctx, d.Features)
	return d.WithFeatures(features), err
}

// transformRows returns the pipeline's output for the given rows of input. It requires balance.
func (f fittedPipeline) transformRows(ctx context.Context, rows []int) (*dataset.Dataset, error) {
	balanced, err := transformDataset(ctx, f.balance.Transform, f.input.TakeRows(rows))
	if err != nil {
		return nil, err
	}
	return transformDataset(ctx, f.Transform, balanced)
}

// fittedPartition is a fitted pipeline that ends in model.
type fittedPartition struct {
	*pipeline.Fitted
	model estimator.Partition
	// labels and classes hold each row's cluster and outcome. The rows are those of Output, unless that is a sample.
	labels, classes []int
}

// loadPartition fits the pipeline and the clusterer model and assigns all rows, or returns a recent fit.
func (s spaceSpec) loadPartition(ctx context.Context, env *task.Env, model string) (*fittedPartition, error) {
	return task.GetCached(env, "clustering", s.formatKey()+model, func() (*fittedPartition, error) {
		fitted, err := s.fitPipeline(ctx, env, model)
		if err != nil {
			return nil, err
		}
		fit := &fittedPartition{Fitted: fitted.Fitted, model: fitted.LastModel().(estimator.Partition), classes: fitted.Output.Labels}
		if fitted.balance == nil {
			fit.labels, err = fit.model.AssignClusters(ctx, fit.Output.Features)
			return fit, err
		}
		fit.classes = fitted.input.Labels
		for rows := range slices.Chunk(dataset.ListIndices(fitted.input.RowCount), s.SampleSize) {
			block, err := fitted.transformRows(ctx, rows)
			if err != nil {
				return nil, err
			}
			labels, err := fit.model.AssignClusters(ctx, block.Features)
			if err != nil {
				return nil, err
			}
			fit.labels = append(fit.labels, labels...)
		}
		return fit, nil
	})
}
