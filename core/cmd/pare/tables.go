package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/run"
	"pare/core/table"
	"pare/core/table/roles"
)

// The commands here fit at most one pipeline, and run no study.

func inspectTable(ctx context.Context, in *invocation) error {
	in.defineDataFlags()
	s, err := in.loadData(ctx, false)
	if err != nil {
		return err
	}
	t, res, text, count := s.env.Table, &result.Result{}, result.AsText.NewColumn, result.AsCount.NewColumn
	res.AddTable("summary", t.Name, count("rows", "Rows"), count("columns", "Columns")).AddRow(t.RowCount, len(t.Columns))
	columns := res.AddTable("columns", "Columns", text("name", "Name"), text("type", "Type"), text("role", "Role"), count("missing", "Missing"), text("why", "Why"))
	for j := range t.Columns {
		c := &t.Columns[j]
		columns.AddRow(c.Name, string(c.Kind), string(c.Role), c.MissingCount(), c.RoleReason)
	}
	if s.report != nil {
		decisions := res.AddTable("import", "Read as "+s.report.Format, text("setting", "Setting"), text("value", "Value"))
		for _, d := range s.report.Decisions {
			decisions.AddRow(d.Name, d.Value)
		}
		rowCounts := res.AddTable("account", "What became of each row", text("what", "What"), count("rows", "Rows"))
		for _, rowCount := range s.report.RowCounts {
			rowCounts.AddRow(rowCount.Name, rowCount.RowCount)
		}
	}
	res.AddNotices(t.FormatNotices()...)
	res.AddNotices(roles.ListWarnings(t)...)
	return in.printResult(res)
}

func rankColumns(ctx context.Context, in *invocation) error {
	in.defineDataFlags()
	selector := in.flags.String("by", "info-gain", "The method, after any steps that prepare for it. The default is info-gain.")
	s, err := in.loadData(ctx, false)
	if err != nil {
		return err
	}
	p, err := registry.ParsePrefix(*selector)
	if err != nil {
		return err
	}
	if len(p) == 0 || p[len(p)-1].Method.Kind != estimator.SelectorKind {
		return fmt.Errorf("%s does not select columns: pare methods lists the selectors", *selector)
	}
	last := &p[len(p)-1]
	if _, isRanking := last.Method.NewModel().(estimator.Ranking); isRanking {
		last.Settings = last.Settings.WithValue("keep", "100%")
	}
	d, err := s.loadDataset()
	if err != nil {
		return err
	}
	fitted, err := registry.FitPipeline(ctx, d.WithFeatures(d.WithoutForcing()), p, in.recipe.Seed)
	if err != nil {
		return err
	}
	res := &result.Result{}
	res.AddNotices(s.env.Table.FormatNotices()...)
	res.AddNotices(fitted.Notices()...)
	scores := slices.Repeat([]float64{math.NaN()}, len(fitted.Output.Columns))
	if ranking, ok := fitted.LastModel().(estimator.Ranking); ok {
		scores = table.TakeElements(ranking.Scores(), ranking.KeptColumns())
		if omittedCount := len(ranking.Scores()) - len(scores); omittedCount > 0 {
			res.AddNotices("The ranking omits " + result.FormatCount(omittedCount, "column") + ": a selector keeps none that is constant or adds nothing.")
		}
	} else {
		res.AddNotices(last.Method.Title + " chooses a set of columns and gives them no scores.")
	}
	t := res.AddTable("ranking", last.Method.Title, result.AsText.NewColumn("column", "Column"), result.AsNumber.NewColumn("score", "Score"))
	for k, name := range fitted.Output.ColumnNames() {
		t.AddRow(name, scores[k])
	}
	return in.printResult(res)
}

// loadDataset returns all rows, with the outcome as numbers where compare would choose regression.
func (s loadedData) loadDataset() (*dataset.Dataset, error) {
	d, err := s.env.Data()
	if outcome := s.env.Table.FindByRole(table.Outcome); err == nil && outcome != nil && !roles.IsClassOutcome(outcome, d.RowCount) {
		d = d.WithFeatures(d.Features)
		d.Target = dataset.Target{Values: outcome.DenseValues(d.RowCount)}
	}
	return d, err
}

func reduceRows(ctx context.Context, in *invocation) error {
	in.defineDataFlags()
	pipeline := in.flags.String("pipeline", "", "The pipeline, such as minmax+pca:keep=0.98.")
	s, err := in.loadData(ctx, false)
	if err != nil {
		return err
	}
	if *pipeline == "" {
		return usageError("give a --pipeline")
	}
	p, err := registry.ParsePrefix(*pipeline)
	if err != nil {
		return err
	}
	d, err := s.loadDataset()
	if err != nil {
		return err
	}
	rows, notices, err := run.FitTransformRows(ctx, s.env.Table, d, p, in.recipe.Seed)
	if err != nil {
		return err
	}
	res := &result.Result{Tables: []*result.Table{rows}}
	res.AddNotices(s.env.Table.FormatNotices()...)
	res.AddNotices(notices...)
	return in.printResult(res)
}
