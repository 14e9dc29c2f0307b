package run

import (
	"context"
	"slices"

	"pare/core/dataset"
	"pare/core/report"
	"pare/core/result"
	"pare/core/run/schema"
	"pare/core/table"
)

// validateOnTable returns the report of the model's performance on the rows of t with a known outcome,
// or nil if there are too few. transformed is match.Inputs after the pipeline's transformers.
func (m *Model) validateOnTable(ctx context.Context, t *table.Table, match *schema.Match, transformed *dataset.Features) (*result.Result, error) {
	if !m.PredictsOutcome() || match.Outcome == nil {
		return nil, nil
	}
	d := &dataset.Dataset{Features: dataset.NewFeatures(t.RowCount, match.Inputs), Target: m.encodeOutcome(match), Groups: m.findSubjects(t, match)}
	if d.TargetKind() == 0 {
		return nil, nil
	}
	d = d.DropUnlabelled()
	if d.RowCount < result.MinSummaryRowCount || d.Values == nil && slices.Min(d.Labels) >= len(m.File.Classes) {
		return nil, nil
	}
	if d.RowCount < t.RowCount {
		transformed = transformed.TakeRows(d.SourceRowIndex)
	}
	prediction, err := m.fitted.PredictTransformed(ctx, transformed)
	if err != nil {
		return nil, err
	}
	_, formatID := m.selectEchoedColumns(t, match).NewRowNamer()
	return report.Validation{Model: m.File, Data: d, Prediction: prediction, IsTrainingFile: t.Hash == m.File.DataHash, FormatRowID: formatID}.BuildResult(ctx), nil
}

// encodeOutcome returns the matched outcome. Its classes are the model's, and then any that the model lacks.
func (m *Model) encodeOutcome(match *schema.Match) dataset.Target {
	target := dataset.Target{Classes: slices.Clone(m.File.Classes), Values: match.Values}
	if m.File.Classes == nil {
		return target
	}
	labels := map[string]int{"": dataset.Unlabelled}
	for label, name := range target.Classes {
		labels[name] = label
	}
	target.Labels = slices.Grow(target.Labels, len(match.Classes))
	for _, name := range match.Classes {
		if _, isKnown := labels[name]; !isKnown && m.File.OneVersusRest {
			labels[name] = 0
		} else if !isKnown {
			labels[name], target.Classes = len(target.Classes), append(target.Classes, name)
		}
		target.Labels = append(target.Labels, labels[name])
	}
	return target
}

// findSubjects numbers the rows by the model's group column, or else by its id column. It returns nil if no value repeats.
func (m *Model) findSubjects(t *table.Table, match *schema.Match) []int {
	column := match.ID
	if named := t.FindColumn(m.File.GroupColumn); named != nil && m.File.GroupColumn != "" {
		column = named
	}
	if column == nil {
		return nil
	}
	subjects, names := dataset.EncodeClasses(column, t.RowCount)
	if len(names)+column.MissingCount() == t.RowCount {
		return nil
	}
	for i := range subjects {
		if subjects[i] == dataset.Unlabelled {
			subjects[i] = len(names) + i
		}
	}
	return subjects
}
