package pipeline

import (
	"context"
	"math/rand/v2"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/split"
)

// NewFitContext returns the context in which a method with those children is fitted.
func NewFitContext(ctx context.Context, resolver estimator.Resolver, children []estimator.Spec, rng *rand.Rand) *estimator.FitContext {
	return &estimator.FitContext{
		Context: ctx, Rand: rng, Children: children, Resolver: resolver,
		FitChild: func(d *dataset.Dataset, child estimator.Spec) (estimator.FittedChild, error) {
			fitted, err := Fitter{Resolver: resolver, Train: d.WithFeatures(d.ResetLineage()), Rand: rng}.FitOne(ctx, Pipeline{child})
			if err != nil {
				return nil, err
			}
			return fitted, nil
		},
		AssignFolds: func(d *dataset.Dataset, foldCount int) []int { return split.AssignFolds(d, foldCount, rng) },
		Memoize:     func(_ string, compute func() ([]float64, error)) ([]float64, error) { return compute() },
	}
}
