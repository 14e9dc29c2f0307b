package explore

import (
	"context"
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/decompose"
	"pare/core/methods/selection"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/task"
)

const (
	maxRankedColumns = 15
	// Where ReliefF would be slow, it has targetCount target rows, and seeks their neighbours among about
	// maxNeighborCells cells, of which it makes several copies.
	targetCount, maxNeighborCells = 200, 2_000_000
)

// RankingsTask returns, for a scaling, the table "choices": the first columns that SPQR selects and, if the outcome
// has classes, the top columns of each filter.
var RankingsTask = task.DefineKind("explore-choices", func(ctx context.Context, env *task.Env, scaling string) (*result.Table, error) {
	s, err := getFittedPCA(ctx, env, scaling)
	if err != nil {
		return nil, err
	}
	spqr, err := fitSingleStep[*decompose.SPQR](ctx, s.scaled, fmt.Sprint("spqr:keep=", maxRankedColumns))
	if err != nil {
		return nil, err
	}
	t := result.NewTable("choices", "The columns that each method puts first", result.AsCount.NewColumn("place", "Rank"),
		newTextColumn("spqr", "SPQR", spqr.Names).WithHelp("Takes, each time, the column that those above it explain worst. It does not look at the outcome."))
	t.Note = "Choose an outcome that has classes to see the rankers beside SPQR."
	if d, _ := env.Data(); len(d.Classes) >= 2 && len(d.Classes) <= maxColourGroups {
		t.Note = "The rankers saw the outcome of every row, so testing these columns on the same rows would flatter them. A comparison study ranks inside each fold."
		if err := addRankers(ctx, t, d); err != nil {
			return nil, err
		}
	}
	rankCount := 0
	for _, c := range t.Columns {
		rankCount = max(rankCount, len(c.Text))
	}
	for j := 1; j < len(t.Columns); j++ {
		t.Columns[j].Text = append(t.Columns[j].Text, make([]string, rankCount-len(t.Columns[j].Text))...)
	}
	for rank := range rankCount {
		t.Columns[0].Numbers = append(t.Columns[0].Numbers, float64(rank+1))
	}
	return t, nil
})

// addRankers adds to t a column for each filter, with the names of its top columns that have a positive score.
func addRankers(ctx context.Context, t *result.Table, d *dataset.Dataset) error {
	for _, m := range []*estimator.Method{selection.InfoGain, selection.GainRatio, selection.ChiSquared, selection.ReliefF} {
		step, err := registry.NewSpec(m, estimator.Settings{"keep": fmt.Sprint(maxRankedColumns)})
		if err != nil {
			return err
		}
		input := d
		if _, samplesRows := step.Settings["rows"]; samplesRows && d.RowCount > targetCount && step.EstimateSeconds(d.Shape()) > 1 {
			others := "the rest"
			if rowCount := max(maxNeighborCells/len(d.Columns), 10*targetCount); rowCount < d.RowCount {
				rows := estimator.NewRand(seed).Perm(d.RowCount)[:rowCount]
				slices.Sort(rows)
				input, others = d.TakeRows(rows), "a sample of "+result.FormatInteger(rowCount)
			}
			step.Settings = step.Settings.WithValue("rows", targetCount)
			t.Note += fmt.Sprintf(" %s compared a sample of %d rows with %s.", m.Title, targetCount, others)
		}
		fitted, err := registry.FitPipeline(ctx, input, pipeline.Pipeline{step}, seed)
		if err != nil {
			return err
		}
		ranking, column := fitted.LastModel().(estimator.Ranking), result.AsText.NewColumn(m.ID, m.Title).WithHelp(m.Help)
		scores := ranking.Scores()
		for rank, j := range ranking.KeptColumns() {
			if scores[j] > 0 {
				column.Text = append(column.Text, fitted.Output.Columns[rank].Name)
			}
		}
		t.Columns = append(t.Columns, column)
	}
	return nil
}
