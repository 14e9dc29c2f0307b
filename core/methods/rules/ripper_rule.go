package rules

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/kernel"
	"pare/core/methods/internal/cellindex"
	"pare/core/methods/internal/numeric"
)

// ruleLearner grows and prunes single rules for one class, the positive one, at a time.
type ruleLearner struct {
	*cellindex.Index
	d           *dataset.Dataset
	foldCount   int
	minCoverage float64
	random      numeric.Shuffler
	// isPositive[i] is 1 for a positive row and 0 for another, whose signedWeights[i] is negated.
	isPositive    []uint8
	signedWeights []float64

	search                        conditionSearch
	growingCells                  []cellindex.Cell
	filteredRows, partitionedRows []int32
}

func newRuleLearner(d *dataset.Dataset, index *cellindex.Index, s estimator.Settings, random numeric.Shuffler) *ruleLearner {
	n := d.RowCount
	return &ruleLearner{
		Index: index, d: d, foldCount: s.Int("folds"), minCoverage: s.Float("cover"), random: random,
		isPositive: make([]uint8, n), signedWeights: make([]float64, n), filteredRows: make([]int32, n), partitionedRows: make([]int32, n),
		search: conditionSearch{Index: index, logs: kernel.GetLogTable(), signedWeights: make([]float64, n)},
	}
}

// sumWeights returns the total weights of the negative and of the positive rows.
func (l *ruleLearner) sumWeights(rows []int32) coverage {
	var sum, absoluteSum float64
	for _, i := range rows {
		sum, absoluteSum = sum+l.signedWeights[i], absoluteSum+math.Abs(l.signedWeights[i])
	}
	return convertSignedSums(sum, absoluteSum)
}

// maxSubsetCellCount bounds the memory of each copy of cells. A larger subset is searched in place, through zero weights.
const maxSubsetCellCount = 1 << 20

// cellSubset holds the cells of rowCount rows.
type cellSubset struct {
	cells    []cellindex.Cell
	rowCount int
}

// narrowSubset makes subset hold only the cells of rows, in *buffer, if that removes enough to repay the pass
// and leaves at most maxSubsetCellCount.
func (l *ruleLearner) narrowSubset(subset *cellSubset, rows []int32, maxFraction float64, buffer *[]cellindex.Cell) {
	fraction := float64(len(rows)) / float64(subset.rowCount)
	if !(fraction <= maxFraction) || fraction*float64(len(subset.cells)) > maxSubsetCellCount {
		return
	}
	for _, i := range rows {
		l.FlagRow(i, cellindex.FirstGroup)
	}
	*buffer = l.FilterCells(*buffer, subset.cells)
	*subset = cellSubset{*buffer, len(rows)}
}

// splitGrowingAndPruning divides rows at random, stratified by class, into a growing set and a pruning set. They are
// valid until the next call.
func (l *ruleLearner) splitGrowingAndPruning(rows []int32) (growing, pruning []int32) {
	positiveCount := 0
	for _, i := range rows {
		positiveCount += int(l.isPositive[i])
	}
	// Selection sampling preserves the row order, so that later passes read memory sequentially.
	remaining, partitioned, random := [2]int{len(rows) - positiveCount, positiveCount}, l.partitionedRows[:len(rows)], l.random
	pruningQuota := [2]int{remaining[0] / l.foldCount, remaining[1] / l.foldCount}
	next := [2]int{0, len(rows) - pruningQuota[0] - pruningQuota[1]}
	for _, i := range rows {
		class := l.isPositive[i] & 1
		side := numeric.BoolToInt(random.IntN(remaining[class]) < pruningQuota[class])
		partitioned[next[side]] = i
		next[side], pruningQuota[class], remaining[class] = next[side]+1, pruningQuota[class]-side, remaining[class]-1
	}
	l.random = random
	return partitioned[:next[0]], partitioned[next[0]:]
}

// growRule adds conditions to initialConditions until the rule covers no negative row or has no improvement. subset
// must include the cells of rows.
func (l *ruleLearner) growRule(initialConditions []condition, rows []int32, subset cellSubset) *rule {
	r := &rule{Conditions: slices.Clone(initialConditions)}
	for rows = r.filterRows(l.Features, l.filteredRows, rows); ; {
		totals := l.sumWeights(rows)
		if totals.negative < cellindex.Tolerance || totals.positive < l.minCoverage-cellindex.Tolerance {
			return r
		}
		l.narrowSubset(&subset, rows, 0.4, &l.growingCells)
		for _, i := range rows {
			l.search.signedWeights[i] = l.signedWeights[i]
		}
		best, positive := l.search.findBestCondition(subset.cells, totals)
		for _, i := range rows {
			l.search.signedWeights[i] = 0
		}
		if positive < l.minCoverage-cellindex.Tolerance {
			return r
		}
		r.Conditions, rows = append(r.Conditions, best), best.filterRows(l.Features, l.filteredRows, rows)
	}
}

// pruningMetric scores a rule by the weights that it covers in the pruning set.
type pruningMetric func(coverage) float64

// computePrecision is the pruning metric of a new rule, with Laplace's correction.
func computePrecision(c coverage) float64 {
	return (c.positive + 1) / (c.negative + c.positive + 2)
}

// computeNetGain is the pruning metric of a rule within a list: the increase in correctly classified weight.
func computeNetGain(c coverage) float64 { return c.positive - c.negative }

// pruneRule truncates r to its shortest prefix with the highest score on rows. It leaves r unchanged if no prefix
// scores above minScore.
func (l *ruleLearner) pruneRule(r *rule, rows []int32, scoreRule pruningMetric, minScore float64) {
	keep := len(r.Conditions)
	for k, c := range r.Conditions {
		rows = c.filterRows(l.Features, l.filteredRows, rows)
		if value := scoreRule(l.sumWeights(rows)); value > minScore+1e-9 {
			keep, minScore = k+1, value
		}
	}
	r.Conditions = r.Conditions[:keep]
}
