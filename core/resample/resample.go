// Package resample holds the only cross-validation loop, the strategies that
// choose its splits, and the results that it accumulates. It is below the
// methods, so that a method can cross-validate another.
package resample

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/pipeline"
	"pare/core/split"
)

// Split is one division of rows into a training set and a test set.
type Split struct {
	TrainRows, TestRows []int
	// Seed, Rand and Memo are those of pipeline.Fitter.
	Seed uint64
	Rand *rand.Rand
	Memo pipeline.Memo
}

// CrossValidation fits pipelines that end in predictors on the training rows of splits, and predicts their test rows.
type CrossValidation struct {
	Resolver  estimator.Resolver
	Data      *dataset.Dataset
	Pipelines []pipeline.Pipeline
	// MatchesFeatureCount is that of pipeline.Fitter.
	MatchesFeatureCount bool
}

// SplitPrediction is one pipeline's prediction of one split's test rows, or else its Err.
type SplitPrediction struct {
	SplitIndex, PipelineIndex int
	TestRows                  []int
	Fitted                    *pipeline.Fitted
	estimator.Prediction
	PredictSeconds float64
	Err            error
}

// RunSplits visits each pipeline once for each split that has test rows, split by split.
// It returns only the context's error; a pipeline's own is in its SplitPrediction.
func (cv CrossValidation) RunSplits(ctx context.Context, splits []Split, visit func(*SplitPrediction)) error {
	for splitIndex, s := range splits {
		if len(s.TestRows) == 0 || ctx.Err() != nil {
			continue
		}
		fitter := pipeline.Fitter{
			Resolver: cv.Resolver, Train: cv.Data.TakeRows(s.TrainRows), Test: cv.Data.Features.TakeRows(s.TestRows),
			Seed: s.Seed, Rand: s.Rand, Memo: s.Memo, MatchesFeatureCount: cv.MatchesFeatureCount,
		}
		fitter.FitAll(ctx, cv.Pipelines, func(i int, fitted *pipeline.Fitted, test *dataset.Features, err error) {
			p, startTime := &SplitPrediction{SplitIndex: splitIndex, PipelineIndex: i, TestRows: s.TestRows, Fitted: fitted, Err: err}, time.Now()
			if err == nil {
				p.Prediction, p.Err = fitted.PredictTransformed(ctx, test)
			}
			p.PredictSeconds = time.Since(startTime).Seconds()
			visit(p)
		})
	}
	return ctx.Err()
}

// MakeFoldSplits returns one split for each fold, where folds[i] is the fold of row i. Each has its own generator, from seed.
func MakeFoldSplits(folds []int, seed uint64) []Split {
	splits := make([]Split, slices.Max(folds)+1)
	for fold := range splits {
		splits[fold].TrainRows, splits[fold].TestRows = split.PartitionRows(folds, fold)
		splits[fold].Rand = estimator.NewRand(seed, fold)
	}
	return splits
}
