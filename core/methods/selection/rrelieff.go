package selection

import (
	"context"
	"math"

	"pare/core/dataset"
	"pare/core/internal/neighbors"
	"pare/core/internal/stats"
	"pare/core/table"
)

// computeRegressionReliefScores is RReliefF (Robnik-Šikonja and Kononenko, 1997) with equally
// weighted neighbors. A column's score is its mean difference over the pairs of neighbors, weighted
// by their range-normalized target difference, minus the same mean weighted by 1 minus that difference.
func computeRegressionReliefScores(ctx context.Context, d *dataset.Dataset, neighborCount, sampleSize int) ([]float64, error) {
	scores := make([]float64, len(d.Columns))
	_, targetRange := stats.FindMinAndRange(&table.Column{Values: d.Values}, d.RowCount)
	if targetRange == 0 {
		return scores, nil
	}
	space := neighbors.NewSpace(d, stats.FindMinAndRange)
	pool := space.NewRowSet(dataset.ListIndices(d.RowCount))
	var lists *neighbors.NeighborLists
	var err error
	if sampleSize < d.RowCount {
		lists, err = space.NewRowSet(drawReliefSample(d.RowCount, sampleSize)).FindNeighborsIn(ctx, pool, neighborCount)
	} else {
		lists, err = pool.FindNeighborsWithin(ctx, neighborCount)
	}
	if err != nil {
		return nil, err
	}
	visitPairs := func(visit func(row, neighbor int, missWeight, hitWeight float64)) {
		for row, nearest := range lists.All() {
			for _, neighbor := range nearest {
				weight, difference := d.RowWeight(row)/float64(len(nearest)), math.Abs(d.Values[row]-d.Values[neighbor])/targetRange
				visit(row, neighbor, weight*difference, weight*(1-difference))
			}
		}
	}
	// A total of 0 has only terms of 0, so its start value only prevents 0/0.
	missTotal, hitTotal := math.SmallestNonzeroFloat64, math.SmallestNonzeroFloat64
	visitPairs(func(_, _ int, missWeight, hitWeight float64) {
		missTotal, hitTotal = missTotal+missWeight, hitTotal+hitWeight
	})
	accumulator := space.NewDifferenceAccumulator()
	visitPairs(func(row, neighbor int, missWeight, hitWeight float64) {
		accumulator.AddPair(row, neighbor, missWeight/missTotal-hitWeight/hitTotal)
	})
	for j, sum := range accumulator.ComputeColumnSums() {
		scores[j] = snapToZero(sum)
	}
	return scores, nil
}
