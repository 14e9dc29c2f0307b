package selection

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/mlp"
	"pare/core/methods/preprocess"
	"pare/core/pipeline"
	"pare/core/resample"
	"pare/core/split"
)

// innerValidation cross-validates a neural network within the training rows, on
// the same folds for every set of columns.
type innerValidation struct {
	data  *dataset.Dataset
	folds []int
	seed  uint64
}

// newInnerValidation returns nil if the rows cannot be divided.
func newInnerValidation(ctx *estimator.FitContext, d *dataset.Dataset, foldCount int) *innerValidation {
	d = dropSyntheticRows(d)
	if len(split.ListGroups(d)) < 2 {
		return nil
	}
	return &innerValidation{d, ctx.AssignFolds(d, foldCount), ctx.Rand.Uint64()}
}

// dropSyntheticRows leaves out the synthetic rows, and weights the rest so that each
// class keeps its weight. A synthetic row interpolates real ones, so training on
// it would show the network the rows that it is then tested on.
func dropSyntheticRows(d *dataset.Dataset) *dataset.Dataset {
	if !slices.Contains(d.SourceRowIndex, dataset.SyntheticRow) {
		return d
	}
	kept := d.TakeRows(slices.DeleteFunc(dataset.ListIndices(d.RowCount), func(i int) bool { return d.SourceRowIndex[i] == dataset.SyntheticRow }))
	before, after := d.ClassWeightTotals(), kept.ClassWeightTotals()
	weights, scale := make([]float64, kept.RowCount), sumValues(after)/sumValues(before)
	for i, label := range kept.Labels {
		weights[i] = kept.RowWeight(i) * scale * before[label] / after[label]
	}
	kept.Weights = weights
	return kept
}

// computeRMSE returns the weighted root mean squared error of the class probabilities, over all rows and classes.
func (v *innerValidation) computeRMSE(ctx context.Context, columns []int) (float64, error) {
	network, err := preprocess.Adapters.CompleteSpec(mlp.MLP, nil)
	if err != nil {
		return 0, err
	}
	d, sumOfSquares, totalWeight := v.data.SelectColumns(columns), 0.0, 0.0
	cv := resample.CrossValidation{Resolver: preprocess.Adapters, Data: d, Pipelines: []pipeline.Pipeline{{network}}}
	stopErr := cv.RunSplits(ctx, resample.MakeFoldSplits(v.folds, v.seed), func(p *resample.SplitPrediction) {
		if err = cmp.Or(err, p.Err); err != nil {
			return
		}
		for k, i := range p.TestRows {
			for class, probability := range p.Row(k) {
				if class == d.Labels[i] {
					probability--
				}
				sumOfSquares += d.RowWeight(i) * probability * probability
			}
			totalWeight += d.RowWeight(i)
		}
	})
	return math.Sqrt(sumOfSquares / (totalWeight * float64(len(d.Classes)))), cmp.Or(stopErr, err)
}
