package run

import (
	"context"
	"maps"
	"slices"

	"pare/core/dataset"
	"pare/core/pipeline"
	"pare/core/result"
	"pare/core/run/schema"
	"pare/core/table"
	"pare/core/table/cell"
)

// ApplyOptions holds the user's choices for a new file.
type ApplyOptions struct {
	// Import overrides the detected layout and the model's settings for values.
	Import table.Import
	// Mapping maps the name of a model's column to its name in the new file.
	Mapping map[string]string
	// IDColumn and OutcomeColumn, if set, replace the model's own.
	IDColumn, OutcomeColumn string
}

// NewMatcher returns the matcher that reads a new file for the model.
func (m *Model) NewMatcher(options ApplyOptions) schema.Matcher {
	file, mapping := *m.File, map[string]string{}
	maps.Copy(mapping, options.Mapping)
	if options.IDColumn != "" {
		file.IDColumn, mapping[options.IDColumn] = options.IDColumn, options.IDColumn
	}
	if options.OutcomeColumn != "" && file.Outcome != "" {
		mapping[file.Outcome] = options.OutcomeColumn
	}
	return schema.Matcher{Model: &file, Import: options.Import, Mapping: mapping}
}

// Application is the result of applying a model. Tables[0] has a row for each row
// of the new data. The notices about its values precede those of the reader.
type Application struct {
	*result.Result
	// NoticeFixes maps a notice to the changes of import setting that undo it.
	NoticeFixes map[string][]table.Fix
	// Validation is the report on the rows with a known outcome, or nil if there are too few.
	Validation *result.Result
}

// ApplyToTable applies the model to t, which the matcher for the same options should
// have read. The error is a *schema.MissingColumnsError if t lacks a needed column.
func (m *Model) ApplyToTable(ctx context.Context, t *table.Table, options ApplyOptions) (_ *Application, err error) {
	defer recoverFromDamage(&err)
	match, err := m.NewMatcher(options).MatchTable(t)
	if err != nil {
		return nil, err
	}
	transformed, err := m.fitted.Transform(ctx, dataset.NewFeatures(t.RowCount, match.Inputs))
	if err != nil {
		return nil, err
	}
	rows, err := buildRowTable(ctx, m.fitted, transformed, m.File.Classes)
	if err != nil {
		return nil, err
	}
	// In this order transformed, the validation's working memory and the echoed columns are never all live.
	sourceRows := transformed.SourceRowIndex
	validation, err := m.validateOnTable(ctx, t, match, transformed)
	if err != nil {
		return nil, err
	}
	addEchoedColumns(rows, m.selectEchoedColumns(t, match), sourceRows)
	nameMemberships(rows, m.File.GroupNames)
	res := &result.Result{Title: m.File.Title, Notices: match.Notices, Tables: []*result.Table{rows}}
	res.Sections = []result.Section{{Title: rows.Title, Tables: []string{rows.Name}}}
	if len(match.Problems) > 0 {
		res.AddSummary("Check the data before you use these results: there is %s.", result.FormatList(match.Problems, len(match.Problems)))
	}
	res.AddSummary("The saved pipeline was applied to the %s of %s.", result.FormatCount(t.RowCount, "row"), t.Name)
	if m.PredictsOutcome() && m.File.Classes == nil {
		m.scoreValues(t, match, rows.Columns[1].Numbers, res)
	} else if m.PredictsOutcome() {
		m.scoreClasses(t, match, rows.Columns[1].Text, res)
		if c := m.File.Calibration; c != nil && len(m.File.Classes) == 2 {
			res.AddSummary("It predicts %s where that class's probability is above %.3g.", cell.QuoteText(m.File.Classes[m.File.FindPositiveClass()]), c.GetThreshold(m.File.FindPositiveClass()))
		} else if c == nil && slices.ContainsFunc(m.fitted.Steps, func(s pipeline.FittedStep) bool {
			return s.Method.ChangesClassPriors
		}) {
			res.AddNotices("The pipeline evens out the classes, so its probabilities overstate a rare class. Use them to rank rows, not as risks.")
		}
	}
	res.AddNotices(t.Notices...)
	maps.Copy(match.NoticeFixes, t.NoticeFixes)
	if validation != nil {
		// The sentence on problems stays first. The next names the file, which may be row data, and the notices quote cells.
		index := min(1, len(match.Problems))
		validation.Verdict, res.Verdict = slices.Concat(res.Verdict[:index], validation.Verdict, res.Verdict[index+1:]), append(res.Verdict, validation.Verdict...)
	}
	return &Application{res, match.NoticeFixes, validation}, nil
}

// selectEchoedColumns returns t reduced to the columns that the output repeats:
// the id and the outcome. Without the model's id column, it takes the one that
// the reader detected, unless that is an input.
func (m *Model) selectEchoedColumns(t *table.Table, match *schema.Match) *table.Table {
	echoed := &table.Table{RowCount: t.RowCount, SourceRowIndex: t.SourceRowIndex}
	id := match.ID
	if detected := t.FindByRole(table.Identifier); id == nil && detected != nil && !match.UsesColumn(detected) {
		id = detected
	}
	for role, column := range map[table.Role]*table.Column{table.Identifier: id, table.Outcome: match.Outcome} {
		if column != nil {
			echoed.Columns = append(echoed.Columns, *column)
			echoed.Columns[len(echoed.Columns)-1].Role = role
		}
	}
	return echoed
}
