package selection

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"pare/core/dataset"
	"pare/core/internal/stats"
	"pare/core/table"
)

// listCandidateSources returns the column indices of each source column that is not constant, or
// of all if every one is. Selectors break ties in this order, which does not depend on that of the
// columns: by descending F statistic if readsTarget, and then by name.
func listCandidateSources(ctx context.Context, d *dataset.Dataset, readsTarget bool) ([][]int, error) {
	sources := slices.DeleteFunc(d.GroupBySource(), func(source []int) bool {
		return !slices.ContainsFunc(source, func(j int) bool { return !isConstant(d, j) })
	})
	if len(sources) == 0 {
		sources = d.GroupBySource()
	}
	statistics := make([]float64, len(d.Columns))
	if readsTarget {
		var err error
		if statistics, err = computeFStatistics(ctx, d); err != nil {
			return nil, err
		}
	}
	return table.TakeElements(sources, argsortWithTies(table.TakeElements(statistics, findBestColumns(sources, statistics)), func(a, b int) int {
		return cmp.Or(strings.Compare(d.Columns[sources[a][0]].Name, d.Columns[sources[b][0]].Name), a-b)
	})), nil
}

// isConstant reports whether column j has one value, up to rounding, or is missing in every row.
// A column that is missing in only some rows is not constant.
func isConstant(d *dataset.Dataset, j int) bool {
	values := d.Columns[j].Values
	if len(values) > 1 && math.Abs(values[0]-values[1]) > 1e-9*math.Abs(values[0]) {
		return false // decides most columns without a pass over them
	}
	summary := stats.SummarizeColumn(&d.Columns[j], d.RowCount)
	return summary.Range() == 0 && (summary.Count == 0 || summary.Count == d.RowCount)
}

// sortSources returns sources in descending order of their best column's score. Ties keep their order.
func sortSources(sources [][]int, scores []float64) [][]int {
	return table.TakeElements(sources, argsortDescending(table.TakeElements(scores, findBestColumns(sources, scores))))
}

// findBestColumns returns the index of each source's column with the highest score.
func findBestColumns(sources [][]int, scores []float64) []int {
	best := make([]int, len(sources))
	for k, source := range sources {
		best[k] = source[0]
		for _, j := range source[1:] {
			if scores[j] > scores[best[k]] {
				best[k] = j
			}
		}
	}
	return best
}
