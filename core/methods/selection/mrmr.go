package selection

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// MRMR selects columns greedily for maximum relevance and minimum redundancy.
var MRMR = newExplainedRanker(estimator.Method{
	ID:    "mrmr",
	Title: "Minimum redundancy (mRMR)",
	Help: "Adds columns one at a time, each with the highest F statistic divided by its mean absolute correlation with those already chosen. " +
		"Unlike the F-test alone, it prefers columns that add something new to near-copies. After 200 columns, the rest follow in the order of their last quotients.",
	Citation: "Ding and Peng (2005). Minimum redundancy feature selection from microarray gene expression data. Journal of Bioinformatics and Computational Biology 3, 185–205.",
	Cost: func(shape dataset.Shape, s estimator.Settings) float64 {
		stepCount := min(maxGreedyStepCount, s.KeepAmount("keep").ResolveCount(int(shape.ColumnCount)))
		return 1.6*estimateANOVASeconds(shape, s) + float64(stepCount)*(shape.CellCount*3e-10+shape.ColumnCount*1e-7)
	},
}, fitMRMR)

const (
	// minRedundancy is the least absolute correlation that a pair counts as, which keeps the quotient finite.
	minRedundancy = 0.001
	// maxGreedyStepCount bounds the passes over the table. The mean correlations have converged
	// by then, and later columns follow in the order of the last quotients.
	maxGreedyStepCount = 200
)

// fitMRMR uses the F-test correlation quotient. A source column is represented by its most relevant derived column.
func fitMRMR(ctx *estimator.FitContext, d *dataset.Dataset, _ estimator.Settings, keepCount int) (*ExplainedRanking, error) {
	statistics, err := computeFStatistics(ctx, d)
	if err != nil {
		return nil, err
	}
	sources, err := listCandidateSources(ctx, d, true)
	if err != nil {
		return nil, err
	}
	representatives, variables := findBestColumns(sources, statistics), make([]*variable, len(sources))
	for k, j := range representatives {
		variables[k] = newColumnVariable(d, j)
	}
	// A selected source's quotient is -1. Sums of redundancies order the sources as their means do.
	quotients, redundancies := table.TakeElements(statistics, representatives), make([]float64, len(sources))
	var order []int
	for len(order) < min(keepCount, len(sources), maxGreedyStepCount) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		threshold := slices.Max(quotients) * (1 - tieTolerance)
		selected := slices.IndexFunc(quotients, func(quotient float64) bool { return quotient >= threshold })
		order, quotients[selected] = append(order, selected), -1
		a := newAssociator(variables[selected], d.RowCount)
		for k, j := range representatives {
			if quotients[k] >= 0 {
				redundancies[k] += max(minRedundancy, math.Sqrt(a.measureAssociation(variables[k])))
				quotients[k] = statistics[j] / redundancies[k]
			}
		}
	}
	order = append(order, argsortDescending(quotients)[:len(sources)-len(order)]...)
	return newFStatisticRanking(ctx, d, table.TakeElements(sources, order), keepCount)
}
