package selection

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
	"pare/core/table"
)

// discretizedData is a training set with each column in a few bins: its levels, or the intervals between its
// accepted cuts.
type discretizedData struct {
	columns []discretizedColumn
	weights []float64
	logs    entropyTable
	// classes[i] is the class of row i. classTotals has the weight of each class, and a final 0 for missing values.
	classes     []int32
	classTotals []float64
}

// discretizedColumn lists only the rows outside modalBin, so that a pass over it is linear in the stored cells of a
// sparse column.
type discretizedColumn struct {
	// rows and totals hold the row indices and the weight of each bin. The last bin holds the missing values.
	rows     [][]int32
	totals   []float64
	modalBin int
	// hasNoCut marks a numeric column for which no cut was accepted. It has no bins.
	hasNoCut bool
	// bestGain is the information gain of a numeric column's best single cut, accepted or not.
	bestGain float64
	// levelCount is the number of levels that occur in a categorical column.
	levelCount int
}

// discretizeDataset discretizes d, and memoizes the result for all methods.
func discretizeDataset(ctx context.Context, d *dataset.Dataset) (*discretizedData, error) {
	type key struct{}
	return d.Memoize(key{}, func() (*discretizedData, error) {
		b := &discretizedData{
			columns: make([]discretizedColumn, len(d.Columns)), weights: d.Weights, logs: newEntropyTable(d.RowCount),
			classes: make([]int32, d.RowCount), classTotals: append(d.ClassWeightTotals(), 0),
		}
		for i, y := range d.Labels {
			b.classes[i] = int32(y)
		}
		discretizer, sorter := newDiscretizer(d, b), new(dataset.Sorter)
		for j := range d.Columns {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if c := &d.Columns[j]; c.Kind == table.Categorical {
				b.columns[j] = b.binLevels(d, c)
				b.columns[j].levelCount = len(b.columns[j].rows) - 1
			} else {
				sorted := sorter.SortValues(c.Values)
				upperBounds, gain := discretizer.findCuts(c, sorted)
				b.columns[j] = b.binNumbers(d, c, sorted, upperBounds)
				b.columns[j].bestGain = gain
			}
		}
		return b, nil
	})
}

func (b *discretizedData) binLevels(d *dataset.Dataset, c *table.Column) discretizedColumn {
	rows := make([][]int32, len(c.Levels))
	for i, v := range c.Values {
		if !math.IsNaN(v) {
			rows[int(v)] = append(rows[int(v)], int32(i))
		}
	}
	rows = append(slices.DeleteFunc(rows, func(r []int32) bool { return r == nil }), listMissingRows(c))
	return b.buildColumn(d, rows, findModalBin(rows))
}

// binNumbers divides the sort order of c at upperBounds.
func (b *discretizedData) binNumbers(d *dataset.Dataset, c *table.Column, sorted dataset.SortedValues, upperBounds []float64) discretizedColumn {
	if len(upperBounds) == 0 {
		return discretizedColumn{hasNoCut: true}
	}
	order := sorted.ListIndices()
	rows := make([][]int32, 0, len(upperBounds)+2)
	for _, upperBound := range append(upperBounds, math.Inf(1)) {
		n := sort.Search(len(order), func(index int) bool { return c.Values[order[index]] > upperBound })
		indices := order[:n]
		if order = order[n:]; c.Sparse {
			for k, index := range indices {
				indices[k] = c.Index[index]
			}
		}
		rows = append(rows, indices)
	}
	if rows = append(rows, listMissingRows(c)); c.Sparse {
		return b.buildColumn(d, rows, sort.SearchFloat64s(upperBounds, 0))
	}
	return b.buildColumn(d, rows, findModalBin(rows))
}

func listMissingRows(c *table.Column) (rows []int32) {
	for k, v := range c.Values {
		switch {
		case !math.IsNaN(v):
		case c.Sparse:
			rows = append(rows, c.Index[k])
		default:
			rows = append(rows, int32(k))
		}
	}
	return rows
}

// findModalBin returns the bin with the most rows, excluding the bin of missing values.
func findModalBin(bins [][]int32) (best int) {
	for bin := range len(bins) - 1 {
		if len(bins[bin]) > len(bins[best]) {
			best = bin
		}
	}
	return best
}

// buildColumn computes the bin totals. modalBin receives all rows that are in no other bin.
func (b *discretizedData) buildColumn(d *dataset.Dataset, rows [][]int32, modalBin int) discretizedColumn {
	c := discretizedColumn{rows: rows, totals: make([]float64, len(rows)), modalBin: modalBin}
	rows[modalBin] = nil
	for bin := range rows {
		if d.Weights == nil {
			c.totals[bin] = float64(len(rows[bin]))
			continue
		}
		for _, i := range rows[bin] {
			c.totals[bin] += d.Weights[i]
		}
	}
	c.totals[modalBin] = sumValues(b.classTotals) - sumValues(c.totals)
	return c
}

// scoreColumn builds in t the contingency table of column j and the classes, and applies measure. A column with no
// cut scores 0.
func (b *discretizedData) scoreColumn(j int, t *contingencyTable, measure func(t *contingencyTable) float64) float64 {
	if b.columns[j].hasNoCut {
		return 0
	}
	t.crossTabulate(&b.columns[j], b.classes, b.classTotals, b.weights)
	score := measure(t)
	if b.columns[j].levelCount > maxUncorrectedLevelCount && score > 0 {
		return b.correctForChance(&b.columns[j], score, t, measure)
	}
	return score
}

// newContingencyRanker completes the description of a ranker that applies measure to each column's contingency table
// with the classes.
func newContingencyRanker(m estimator.Method, measure func(t *contingencyTable) float64) *estimator.Method {
	m.Targets, m.Cost = dataset.ClassTarget, estimateDiscretizationSeconds
	m.Citation += " Fayyad and Irani (1993). Multi-interval discretization of continuous-valued attributes for classification learning. IJCAI, 1022–1027."
	return newRanker(m, func(ctx context.Context, d *dataset.Dataset, _ estimator.Settings, _ *rand.Rand, notes *estimator.Notes) ([]float64, error) {
		b, err := discretizeDataset(ctx, d)
		if err != nil {
			return nil, err
		}
		var uncutNames []string
		scores, t := make([]float64, len(b.columns)), contingencyTable{logs: b.logs}
		for j := range scores {
			if scores[j] = b.scoreColumn(j, &t, measure); b.columns[j].hasNoCut {
				uncutNames = append(uncutNames, d.Columns[j].Name)
			}
		}
		if len(uncutNames) > 0 {
			notes.AddNoticef("No cut separates the classes by more than chance would in %s, which therefore scored 0: %s.",
				result.FormatCount(len(uncutNames), "column"), result.FormatList(uncutNames, maxListedNames))
		}
		return scores, nil
	})
}

func estimateDiscretizationSeconds(shape dataset.Shape, _ estimator.Settings) float64 {
	return shape.CellCount*1.2e-7 + shape.ColumnCount*4e-6
}
