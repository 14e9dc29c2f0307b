package run

import (
	"context"
	"fmt"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/table"
)

// buildLabeledTable returns every column of t, whatever its role, followed by each row's cluster under p,
// which is fitted on d and ends in a clusterer. A row that p drops has no cluster.
func buildLabeledTable(ctx context.Context, t *table.Table, d *dataset.Dataset, p pipeline.Pipeline, seed uint64, groupNames []string) (*result.Table, error) {
	if float64(t.RowCount)*float64(len(t.Columns)) > maxExportedCellCount {
		return nil, fmt.Errorf("%s by %s are too many cells to export: export each row's cluster instead",
			result.FormatCount(t.RowCount, "row"), result.FormatCount(len(t.Columns), "column"))
	}
	fitted, err := registry.FitPipeline(ctx, d, p, seed)
	if err != nil {
		return nil, err
	}
	labels, err := fitted.LastModel().(estimator.Partition).AssignClusters(ctx, fitted.Output.Features)
	if err != nil {
		return nil, err
	}
	clusterNumbers := make([]float64, t.RowCount)
	for k, row := range fitted.Output.SourceRowIndex {
		clusterNumbers[row] = float64(labels[k] + 1)
	}
	rows := &result.Table{Name: string(result.LabeledRows), Title: "The table with its groups", PerRow: true}
	for j := range t.Columns {
		rows.Columns = append(rows.Columns, evaluate.ConvertColumn(&t.Columns[j], t.RowCount))
	}
	appendGroupNames(rows, clusterNumbers, groupNames)
	return rows, nil
}

// appendGroupNames appends to rows the column "group", with underscores added if that name is taken. clusterNumbers
// counts from 1; a row with any other number gets an empty cell.
func appendGroupNames(rows *result.Table, clusterNumbers []float64, groupNames []string) {
	column := result.AsText.NewColumn("group", "Group")
	for rows.Column(column.Name) != nil {
		column.Name += "_"
	}
	column.Text = make([]string, len(clusterNumbers))
	for i, number := range clusterNumbers {
		if number >= 1 && int(number) <= len(groupNames) {
			column.Text[i] = groupNames[int(number)-1]
		}
	}
	rows.Columns = append(rows.Columns, column)
}

// nameMemberships appends the clusters' names, if there are any, to a table that buildRowTable made for a clusterer.
func nameMemberships(rows *result.Table, groupNames []string) {
	if groupNames != nil {
		appendGroupNames(rows, rows.Columns[1].Numbers, groupNames)
	}
}
