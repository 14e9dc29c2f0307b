package pipeline

import (
	"context"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// listForcedSources returns the source indices of the columns that have IsForced set.
func listForcedSources(features *dataset.Features) (sources []int32) {
	for j := range features.Columns {
		if features.Columns[j].IsForced {
			sources = append(sources, features.Columns[j].Sources...)
		}
	}
	return sources
}

// isBypassedByForced reports whether forced columns bypass spec. They pass through only the
// steps that encode or scale each column on its own, resample rows, or end the pipeline.
func isBypassedByForced(spec estimator.Spec) bool {
	m := spec.Method
	return spec.IsReducer() && !m.Kind.IsFinal() || m.Kind == estimator.TransformerKind && m.Removes == 0 && !m.ScalesColumns && !m.RecodesColumns
}

// findBypassedColumns returns the indices of the columns of input that bypass spec: those whose only source is forced.
func (t *prefixTree) findBypassedColumns(input *dataset.Features, spec estimator.Spec) (indices []int) {
	if len(t.forcedSources) == 0 || !isBypassedByForced(spec) {
		return nil
	}
	for j := range input.Columns {
		if sources := input.Columns[j].Sources; len(sources) == 1 && slices.Contains(t.forcedSources, sources[0]) {
			indices = append(indices, j)
		}
	}
	return indices
}

// countBypassedSources returns how much of the step's feature count the bypassed columns of input use up.
func (s *FittedStep) countBypassedSources(input *dataset.Features) int {
	return len(dataset.ListSources(table.TakeElements(input.Columns, s.BypassedColumns)))
}

// excludeBypassed returns the data and the settings with which the step is fitted: train without
// the bypassed columns, and a feature count that is lower by their number. The data is nil if
// that leaves nothing to choose.
func (s *FittedStep) excludeBypassed(train *dataset.Dataset) (*dataset.Dataset, estimator.Settings) {
	if s.BypassedColumns == nil {
		return train, s.Settings
	}
	settings, freeCount := s.Settings, len(train.Columns)-len(s.BypassedColumns)
	if keep := s.KeepAmount(); freeCount > 0 && (keep.Count > 0 || keep.Percent > 0) {
		freeCount = keep.ResolveCount(s.CountCandidates(train.Features)) - s.countBypassedSources(train.Features)
		settings = settings.WithValue(s.Method.FeatureCountParam(), freeCount)
	}
	if freeCount <= 0 {
		return nil, nil
	}
	return train.WithFeatures(s.selectFreeColumns(train.Features)), settings
}

func (s *FittedStep) selectFreeColumns(input *dataset.Features) *dataset.Features {
	if s.BypassedColumns == nil {
		return input
	}
	return input.SelectColumns(slices.DeleteFunc(dataset.ListIndices(len(input.Columns)), func(j int) bool {
		_, isBypassed := slices.BinarySearch(s.BypassedColumns, j)
		return isBypassed
	}))
}

// SkipFit gives the step a model that keeps no column, so that its output is only the bypassed columns.
func (s *FittedStep) SkipFit() { s.Model, s.IsSkipped = new(estimator.Selection), true }

// transformFeatures returns the bypassed columns of input, then the model's output for the
// others, with complete lineage. It returns input if the model is not a Transformer.
func (s *FittedStep) transformFeatures(ctx context.Context, input *dataset.Features) (*dataset.Features, error) {
	transformer, isTransformer := s.Model.(estimator.Transformer)
	if !isTransformer {
		return input, nil
	}
	free := s.selectFreeColumns(input)
	output, err := transformer.Transform(ctx, free)
	if err != nil {
		return nil, err
	}
	if output = completeLineage(output, free); s.BypassedColumns == nil {
		return output, nil
	}
	return output.WithColumns(slices.Concat(table.TakeElements(input.Columns, s.BypassedColumns), output.Columns)), nil
}
