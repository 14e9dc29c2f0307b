package rules

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/internal/cellindex"
	"pare/core/methods/internal/numeric"
	"pare/core/table"
)

func TestBestConditionHasTheHighestGainOfAll(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 200 {
		rowCount := 10 + rng.IntN(150)
		d := &dataset.Dataset{Features: &dataset.Features{RowCount: rowCount}}
		for range 1 + rng.IntN(4) {
			c, valueCount := dataset.NewNumericColumn("", make([]float64, rowCount)), 2+rng.IntN(40)
			offset := rng.IntN(valueCount)
			if rng.IntN(4) == 0 {
				c.Kind, c.Levels, offset = table.Categorical, make([]string, valueCount), 0
			}
			for i := range c.Values {
				if c.Values[i] = float64(min(1, rng.IntN(4)) * (rng.IntN(valueCount) - offset)); rng.IntN(12) == 0 {
					c.Values[i] = math.NaN()
				}
			}
			d.Columns = append(d.Columns, c)
		}
		index, err := cellindex.BuildIndex(t.Context(), d.Features)
		if err != nil {
			t.Fatal(err)
		}
		l := newRuleLearner(d, index, estimator.Settings{}, 0)
		rows := slices.DeleteFunc(numeric.ListIndices(rowCount), func(int32) bool { return rng.IntN(3) == 0 })
		for _, i := range rows {
			l.signedWeights[i] = math.Copysign(0.5+rng.Float64(), rng.Float64()-0.6)
		}
		copy(l.search.signedWeights, l.signedWeights)
		totals := l.sumWeights(rows)
		computeGain := func(c condition) float64 {
			covered := l.sumWeights(c.filterRows(d.Features, l.filteredRows, rows))
			return covered.positive * math.Log((covered.positive+1)/(covered.negative+covered.positive+1)*(totals.negative+totals.positive+1)/(totals.positive+1))
		}
		actual, expected := 0.0, 0.0
		for j, c := range d.Columns {
			for _, a := range rows {
				// A cut must have a known value on each side.
				if slices.ContainsFunc(rows, func(b int32) bool { return c.Kind == table.Numeric && c.Values[b] > c.Values[a] }) {
					expected = max(expected, computeGain(condition{j, cellindex.AtMost, c.Values[a]}))
				}
				if slices.ContainsFunc(rows, func(b int32) bool { return c.Kind == table.Numeric && c.Values[b] < c.Values[a] }) {
					expected = max(expected, computeGain(condition{j, cellindex.AtLeast, c.Values[a]}))
				}
				if c.Kind == table.Categorical {
					expected = max(expected, computeGain(condition{j, cellindex.Equal, c.Values[a]}))
				}
			}
		}
		if best, positive := l.search.findBestCondition(index.Cells, totals); positive > 0 {
			actual = computeGain(best)
		}
		if math.Abs(actual-expected) > 1e-5 {
			t.Errorf("trial %d: the best condition gains %v, expected %v", trial, actual, expected)
		}
	}
}
