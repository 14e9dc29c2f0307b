package selection

import (
	"context"
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// ANOVA ranks columns by the F statistic of their association with the target.
var ANOVA = newExplainedRanker(estimator.Method{
	ID:    "anova",
	Title: "F-test (ANOVA)",
	Help: "Scores each column by the F statistic of its class means, or of its linear correlation with a numeric outcome. " +
		"A categorical column gets the F of an equally significant numeric one, so many levels are no advantage. " +
		"It is the fastest filter, but judges each column alone, so it keeps near-copies and misses interactions.",
	Citation: "Fisher (1925). Statistical Methods for Research Workers. Oliver and Boyd.",
	Cost:     estimateANOVASeconds,
}, func(ctx *estimator.FitContext, d *dataset.Dataset, _ estimator.Settings, keepCount int) (*ExplainedRanking, error) {
	sources, err := listCandidateSources(ctx, d, true)
	if err != nil {
		return nil, err
	}
	return newFStatisticRanking(ctx, d, sources, keepCount)
})

func estimateANOVASeconds(shape dataset.Shape, _ estimator.Settings) float64 {
	return 1e-4 + shape.CellCount*2e-8 + shape.ColumnCount*2.5e-6
}

// computeFStatistics returns each column's F statistic against the target. It memoizes the result, which must not be modified.
func computeFStatistics(ctx context.Context, d *dataset.Dataset) ([]float64, error) {
	type key struct{}
	return d.Memoize(key{}, func() ([]float64, error) {
		target := newTargetVariable(d)
		statistics, modelDegrees := make([]float64, len(d.Columns)), target.degreesOfFreedom()
		residualDegrees, a := max(1, float64(d.RowCount-1)-modelDegrees), newAssociator(target, d.RowCount)
		for j := 0; j < len(statistics) && ctx.Err() == nil; j++ {
			if fraction := snapToZero(a.measureColumn(d, j)); fraction > 0 {
				statistics[j] = fraction / max(1-fraction, minResidualFraction) * residualDegrees / modelDegrees
			}
		}
		return statistics, ctx.Err()
	})
}

// computeCriticalF returns the null quantile of a column's F statistic that corresponds to the
// normal quantile z, by Wilson and Hilferty's approximation for many rows.
func computeCriticalF(d *dataset.Dataset, z float64) float64 {
	variance := 2 / (9 * float64(max(1, len(d.Classes)-1)))
	return math.Pow(1-variance+z*math.Sqrt(variance), 3)
}

// newFStatisticRanking keeps the first keepCount of sources, with F statistics as scores and importances.
// An F statistic is evidence above its 95th percentile under the null hypothesis.
func newFStatisticRanking(ctx context.Context, d *dataset.Dataset, sources [][]int, keepCount int) (*ExplainedRanking, error) {
	statistics, err := computeFStatistics(ctx, d)
	if err != nil {
		return nil, err
	}
	criticalValue := computeCriticalF(d, 1.645)
	ranked := newRanked(sources, statistics, keepCount, func(j int) bool { return statistics[j] > criticalValue })
	return newExplainedRanking(ranked, d, func(columns []int) []float64 { return table.TakeElements(statistics, columns) }, "F statistic",
		"The variance that the column explains on its own over the variance that it leaves, per degree of freedom. A column unrelated to the outcome scores about 1."), nil
}
