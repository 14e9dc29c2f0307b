package modelcard

import (
	"context"
	"math/rand/v2"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/pipeline"
	"pare/core/table"
)

// Inspection holds a fitted pipeline's predictions for test rows in which one column at a time is replaced.
type Inspection struct {
	// Rows indexes the test rows that Permuted predicts. A row may repeat.
	Rows []int
	// Permuted[k] predicts Rows with the k-th inspected column taken from random training rows.
	Permuted []estimator.Prediction
	// Dependence[k] predicts, for each value of the k-th column's grid in turn, the same few test rows with that value.
	Dependence []estimator.Prediction
}

// maxGridSize is the number of values at which partial dependence is computed.
const maxGridSize = 8

// BuildGrid returns the values at which the partial dependence on column is computed: its
// most frequent levels, or its distinct quantiles from the 5th to the 95th percentile.
func BuildGrid(column *table.Column, rowCount int) (grid []float64) {
	if column.Kind == table.Categorical {
		counts := column.LevelCounts()
		levels := dataset.ListIndices(len(counts))
		slices.SortStableFunc(levels, func(a, b int) int { return counts[b] - counts[a] })
		for _, level := range levels[:min(len(levels), maxGridSize)] {
			grid = append(grid, float64(level))
		}
		return grid
	}
	for k := range maxGridSize {
		grid = append(grid, 0.05+0.9*float64(k)/(maxGridSize-1))
	}
	return slices.Compact(stats.SummarizeColumn(column, rowCount).ComputeQuantiles(grid...))
}

// InspectionPlan says what to predict in one split.
type InspectionPlan struct {
	// ColumnIndices lists the inspected columns, and Grids has the BuildGrid of each.
	ColumnIndices []int
	Grids         [][]float64
	// PermutedRowCount and DependenceRowCount are the numbers of test rows used, which bound the cost.
	PermutedRowCount, DependenceRowCount int
}

// InspectPipeline runs plan on fitted. The replacements come from trainRows of features, since
// a test set that is one group or one period may hardly vary.
func InspectPipeline(ctx context.Context, fitted *pipeline.Fitted, features *dataset.Features, trainRows, testRows []int, plan InspectionPlan, rng *rand.Rand) (Inspection, error) {
	var inspection Inspection
	order, donorRows := rng.Perm(len(testRows)), make([]int, plan.PermutedRowCount)
	for k := range donorRows {
		inspection.Rows, donorRows[k] = append(inspection.Rows, order[k%len(order)]), trainRows[rng.IntN(len(trainRows))]
	}
	base, donors, grid := features.TakeRows(table.TakeElements(testRows, inspection.Rows)), features.TakeRows(donorRows), buildGridRows(features, plan)
	predict := fitted.Predict
	// Where each output has one source, the rows are transformed once, and outputs are replaced instead of inputs.
	if !slices.ContainsFunc(fitted.Steps, func(s pipeline.FittedStep) bool { return s.Method.MixesColumns }) &&
		!slices.ContainsFunc(fitted.Output.Columns, func(c table.Column) bool { return len(c.Sources) != 1 }) {
		for _, rows := range []**dataset.Features{&base, &donors, &grid} {
			var err error
			if *rows, err = fitted.Transform(ctx, *rows); err != nil {
				return inspection, err
			}
		}
		predict = fitted.PredictTransformed
	}
	predictReplaced := func(rows, replacements *dataset.Features, source int) (estimator.Prediction, error) {
		columns := slices.Clone(rows.Columns)
		for j := range columns {
			if int(columns[j].Sources[0]) == source {
				columns[j] = replacements.Columns[j]
			}
		}
		prediction, err := predict(ctx, rows.WithColumns(columns))
		return prediction.AbsorbDecisionWeights(), err
	}
	for k, source := range plan.ColumnIndices {
		var baseRows, gridRows []int
		for gridIndex := range plan.Grids[k] {
			for i := range min(plan.DependenceRowCount, base.RowCount) {
				baseRows, gridRows = append(baseRows, i), append(gridRows, gridIndex)
			}
		}
		permuted, err := predictReplaced(base, donors, source)
		if err != nil {
			return inspection, err
		}
		dependence, err := predictReplaced(base.TakeRows(baseRows), grid.TakeRows(gridRows), source)
		if err != nil {
			return inspection, err
		}
		inspection.Permuted, inspection.Dependence = append(inspection.Permuted, permuted), append(inspection.Dependence, dependence)
	}
	return inspection, nil
}

// buildGridRows returns maxGridSize rows in which each inspected column starts with its grid.
func buildGridRows(features *dataset.Features, plan InspectionPlan) *dataset.Features {
	columns := slices.Clone(features.TakeRows(make([]int, maxGridSize)).Columns)
	for k, j := range plan.ColumnIndices {
		columns[j].Values, columns[j].Sparse, columns[j].Index = make([]float64, maxGridSize), false, nil
		copy(columns[j].Values, plan.Grids[k])
	}
	return dataset.NewFeatures(maxGridSize, columns)
}
