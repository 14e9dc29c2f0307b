package preprocess

import (
	"context"

	"pare/core/dataset"
	"pare/core/estimator"
)

// statelessTransformer is the model of a method that learns nothing from the training rows.
type statelessTransformer struct {
	estimator.Notes
	apply func(d *dataset.Features) (*dataset.Features, error)
}

// newStatelessMethod completes the description of a method that only applies a function.
func newStatelessMethod(m estimator.Method, apply func(d *dataset.Features) (*dataset.Features, error)) *estimator.Method {
	m.Kind, m.Accepts = estimator.TransformerKind, dataset.AnyInput
	m.NewModel = func() estimator.Model { return &statelessTransformer{apply: apply} }
	m.Fit = func(ctx *estimator.FitContext, _ *dataset.Dataset, _ estimator.Settings) (estimator.Model, error) {
		return m.NewModel(), ctx.Err()
	}
	return &m
}

// Transform implements estimator.Transformer.
func (m *statelessTransformer) Transform(ctx context.Context, d *dataset.Features) (*dataset.Features, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return m.apply(d)
}
