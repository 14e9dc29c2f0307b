// Package explore computes an exploratory analysis of a table: principal components, outliers, correlations, and
// column rankings. Its tasks run in the worker that holds the table, and an Analysis converts their outputs to a
// result.
package explore

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/kernel"
	"pare/core/methods/decompose"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/task"
)

// Scalings lists the pipelines that are offered before PCA, the usual one first.
var Scalings = []string{"standardize", "minmax", "robust-scale", "pareto", "log+standardize", "snv", "l2", pipeline.None}

// MaxComponents is how many components are computed.
const MaxComponents = 20

// seed is fixed, so that randomized methods give a reproducible analysis.
const seed = 1

// fittedPCA is the preprocessed table and its PCA, which all tasks share.
type fittedPCA struct {
	scaling string
	scaled  *dataset.Dataset
	pca     *decompose.PCA
	// steps is the pipeline that produced scaled, including automatically inserted steps.
	steps   pipeline.Pipeline
	notices []string
	// pendingModel is the model whose parts FetchModel is requesting, or nil.
	pendingModel atomic.Pointer[Model]
}

// getFittedPCA caches only the latest scaling, since each holds a copy of the table.
func getFittedPCA(ctx context.Context, env *task.Env, scaling string) (*fittedPCA, error) {
	latest, _ := task.GetCached(env, "explore", "pca", func() (*atomic.Pointer[fittedPCA], error) { return new(atomic.Pointer[fittedPCA]), nil })
	if s := latest.Load(); s != nil && s.scaling == scaling {
		return s, nil
	}
	if latest.Swap(nil) != nil {
		task.CollectGarbage()
	}
	s, err := fitPCA(ctx, env, scaling)
	if err == nil {
		latest.Store(s)
	}
	return s, err
}

func fitPCA(ctx context.Context, env *task.Env, scaling string) (*fittedPCA, error) {
	d, err := env.Data()
	if err != nil {
		return nil, err
	}
	if d.RowCount < 3 {
		return nil, errors.New("exploring needs at least 3 rows: open a longer table, or include the excluded rows")
	}
	s := &fittedPCA{scaling: scaling, scaled: d.WithFeatures(d.WithoutForcing())}
	if err := s.applySteps(ctx, scaling); err != nil {
		return nil, err
	}
	for _, adapter := range registry.Resolver.ListAdapters(s.scaled.InputTags(), dataset.Sparse) {
		if err := s.applySteps(ctx, adapter.String()); err != nil {
			return nil, err
		}
	}
	if s.pca, err = fitSingleStep[*decompose.PCA](ctx, s.scaled, fmt.Sprint("pca:keep=", MaxComponents)); err == nil && s.pca.Total == 0 {
		err = errors.New("no feature varies from row to row, so there is nothing to explore: give the role “feature” to a column that does")
	}
	return s, err
}

func (s *fittedPCA) applySteps(ctx context.Context, steps string) error {
	p, err := registry.ParsePipeline(steps)
	if err != nil {
		return err
	}
	fitted, err := registry.FitPipeline(ctx, s.scaled, p, seed)
	if err == nil {
		s.scaled, s.steps, s.notices = fitted.Output, s.steps.AppendSteps(fitted.Pipeline()...), append(s.notices, fitted.Notices()...)
	}
	return err
}

// fitSingleStep fits step on d, which must meet its input requirements, without transforming d.
func fitSingleStep[M estimator.Model](ctx context.Context, d *dataset.Dataset, step string) (model M, err error) {
	p, err := registry.ParsePipeline(step)
	if err != nil {
		return model, err
	}
	fitted, err := p[0].Method.Fit(pipeline.NewFitContext(ctx, registry.Resolver, p[0].Children, estimator.NewRand(seed)), d, p[0].Settings)
	if err != nil {
		return model, err
	}
	return fitted.(M), nil
}

// Vector is a slice that gob encodes as raw bytes. Gob's own encoding of a million values would block the page.
type Vector []float64

// GobEncode implements gob.GobEncoder.
func (v Vector) GobEncode() ([]byte, error) { return kernel.ViewBytes(v), nil }

// GobDecode implements gob.GobDecoder.
func (v *Vector) GobDecode(raw []byte) error {
	*v = make(Vector, len(raw)/8)
	copy(kernel.ViewBytes(*v), raw)
	return nil
}

// Names is a slice of strings that gob encodes as one byte sequence, for the same reason as Vector.
type Names []string

// GobEncode implements gob.GobEncoder.
func (n Names) GobEncode() (raw []byte, _ error) {
	raw = binary.AppendUvarint(raw, uint64(len(n)))
	for _, name := range n {
		raw = append(binary.AppendUvarint(raw, uint64(len(name))), name...)
	}
	return raw, nil
}

// GobDecode implements gob.GobDecoder. All the names share one string.
func (n *Names) GobDecode(raw []byte) error {
	count, offset := binary.Uvarint(raw)
	*n = slices.Grow((*n)[:0], int(count))
	for all := string(raw); offset < len(raw); {
		length, width := binary.Uvarint(raw[offset:])
		offset += width + int(length)
		*n = append(*n, all[offset-int(length):offset])
	}
	return nil
}
