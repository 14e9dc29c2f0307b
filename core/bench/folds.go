package bench

import (
	"cmp"
	"context"

	"pare/core/dataset"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/resample"
	"pare/core/task"
)

// FoldCount is the number of folds. Row i is in test fold i mod FoldCount, which every peer can reproduce.
const FoldCount = 10

type foldInput struct {
	Pipeline string
	Fold     int
}

var foldTask = task.DefineKind("bench-fold", func(ctx context.Context, env *task.Env, in foldInput) (float64, error) {
	d, err := env.Data()
	if err != nil {
		return 0, err
	}
	p, err := registry.ParsePipeline(in.Pipeline)
	if err != nil {
		return 0, err
	}
	return computeTestAccuracy(ctx, d, p, in.Fold, in.Fold+1)
})

func (t runContext) runCrossValidation() (qualityFunc, error) {
	scheduler, accuracies := task.NewScheduler(t.ctx, t.runner, nil), make([]float64, FoldCount)
	var firstErr error
	for fold := range FoldCount {
		foldTask.SubmitTask(scheduler, foldInput{t.workload.Pipeline, fold}, 1, func(accuracy float64, err error) {
			accuracies[fold], firstErr = accuracy, cmp.Or(firstErr, err)
		})
	}
	err := scheduler.WaitForTasks()
	return newConstantQuality(accuracies...), cmp.Or(err, firstErr)
}

// computeTestAccuracy returns the accuracy on the folds in [firstFold, endFold), after fitting on the others.
func computeTestAccuracy(ctx context.Context, d *dataset.Dataset, p pipeline.Pipeline, firstFold, endFold int) (accuracy float64, err error) {
	split := resample.Split{Seed: 1}
	for i := range d.RowCount {
		if fold := i % FoldCount; fold >= firstFold && fold < endFold {
			split.TestRows = append(split.TestRows, i)
		} else {
			split.TrainRows = append(split.TrainRows, i)
		}
	}
	cv := resample.CrossValidation{Resolver: registry.Resolver, Data: d, Pipelines: []pipeline.Pipeline{p}}
	stopErr := cv.RunSplits(ctx, []resample.Split{split}, func(prediction *resample.SplitPrediction) {
		accuracy, err = computeAccuracy(d, prediction), prediction.Err
	})
	return accuracy, cmp.Or(stopErr, err)
}

func computeAccuracy(d *dataset.Dataset, p *resample.SplitPrediction) float64 {
	correctCount := 0
	for k := range p.RowCount() {
		if p.DecideLabel(k) == d.Labels[p.TestRows[k]] {
			correctCount++
		}
	}
	return float64(correctCount) / float64(len(p.TestRows))
}
