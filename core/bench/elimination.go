package bench

import (
	"cmp"
	"fmt"
	"slices"

	"pare/core/registry"
	"pare/core/resample"
)

const eliminationFoldCount, eliminationStep = 5, 10

// runElimination does the work of scikit-learn's RFECV with a random forest: it cross-validates every size of the
// elimination, and fits the best on all rows. Its quality is the mean accuracy over the folds and sizes.
func (t runContext) runElimination() (qualityFunc, error) {
	d := t.data
	validation, folds := resample.CrossValidation{Resolver: registry.Resolver, Data: d}, make([]int, d.RowCount)
	for i := range folds {
		folds[i] = i % eliminationFoldCount
	}
	for size := len(d.Columns); size > 1-eliminationStep; size -= eliminationStep {
		p, err := registry.ParsePipeline(fmt.Sprintf("rfe:keep=%d,step=%d,model=random-forest+random-forest", max(1, size), eliminationStep))
		if err != nil {
			return nil, err
		}
		validation.Pipelines = append(validation.Pipelines, p)
	}
	var err error
	accuracies := make([]float64, len(validation.Pipelines))
	stopErr := validation.RunSplits(t.ctx, resample.MakeFoldSplits(folds, 1), func(p *resample.SplitPrediction) {
		if err = cmp.Or(err, p.Err); err == nil {
			accuracies[p.PipelineIndex] += computeAccuracy(d, p) / eliminationFoldCount
		}
	})
	if err = cmp.Or(stopErr, err); err == nil {
		_, err = registry.FitPipeline(t.ctx, d, validation.Pipelines[slices.Index(accuracies, slices.Max(accuracies))], 1)
	}
	return newConstantQuality(computeMean(accuracies)), err
}
