package knn

import (
	"math"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit"
	"pare/core/methods/internal/classprob"
	"pare/core/table"
)

// generateMixedTable draws columns of many kinds: smooth, skewed, coarse, far from zero and categorical.
func generateMixedTable(seed uint64, rows, columns int) *dataset.Dataset {
	rng := estimator.NewRand(seed, rows)
	d := &dataset.Dataset{Features: &dataset.Features{RowCount: rows}, Classes: []string{"a", "b", "c"}}
	for j := range columns {
		c := dataset.NewNumericColumn("x", make([]float64, rows))
		kind := (j + int(seed)) % 6
		levels := map[int]int{4: 2, 5: 13}[kind]
		if levels > 0 {
			c.Kind, c.Levels = table.Categorical, make([]string, levels)
		}
		for i := range c.Values {
			v := rng.NormFloat64()
			c.Values[i] = [...]float64{v, max(0, math.Exp(2*v)-2), math.Round(v), 1e3 + v/100, float64(rng.IntN(2)), float64(rng.IntN(13))}[kind]
		}
		d.Columns = append(d.Columns, c)
	}
	for range rows {
		d.Labels, d.Weights = append(d.Labels, rng.IntN(3)), append(d.Weights, 0.5+rng.Float64())
	}
	return d
}

// computeBruteForceVotes implements the method's definition directly.
func computeBruteForceVotes(train, test *dataset.Dataset, k int, normalise bool) (votes []float64) {
	ranges := make([]float64, len(train.Columns))
	for j, c := range train.Columns {
		if ranges[j] = slices.Max(c.Values) - slices.Min(c.Values); !normalise && ranges[j] > 0 {
			ranges[j] = 1
		}
	}
	for q := range test.RowCount {
		distances := make([]float64, train.RowCount)
		for j, c := range train.Columns {
			for i, v := range c.Values {
				if difference := v - test.Columns[j].Values[q]; difference != 0 && c.Kind == table.Categorical {
					distances[i]++
				} else if ranges[j] > 0 {
					distances[i] += difference * difference / (ranges[j] * ranges[j])
				}
			}
		}
		last, row := slices.Sorted(slices.Values(distances))[min(k, train.RowCount)-1], make([]float64, len(train.Classes))
		for i, distance := range distances {
			if distance <= last*(1+tieTolerance) {
				row[train.Labels[i]] += train.Weights[i]
			}
		}
		votes = append(votes, classprob.NormalizeSum(row)...)
	}
	return votes
}

func TestNeighborsMatchBruteForce(t *testing.T) {
	for seed := range uint64(36) {
		rng := estimator.NewRand(seed)
		columns, k, normalise := []int{1, 2, 3, 7, 30}[rng.IntN(5)], []int{1, 1, 4, 25}[rng.IntN(4)], seed%4 > 0
		train, test := generateMixedTable(seed, 20+rng.IntN(1200), columns), generateMixedTable(seed, 19, columns)
		s, expected := estimator.Settings{}.WithValue("k", k).WithValue("normalise", normalise), computeBruteForceVotes(train, test, k, normalise)
		testkit.AssertNear(t, "tree", estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, KNN, train, s), test), expected, 1e-9)
		// Dot products lose the precision of a column with a large offset, which a word column never has.
		mixed := testkit.ConvertToSparse(train)
		for j := range mixed.Columns {
			if (j+int(seed))%6 == 3 {
				mixed.Columns[j] = train.Columns[j]
			}
		}
		testkit.AssertNear(t, "inverted index", estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, KNN, mixed, s), test), expected, 1e-9)
	}
}

func TestAllTiedNeighboursVoteInAnyRowOrder(t *testing.T) {
	y := append(make([]int, 10), slices.Repeat([]int{1}, 90)...)
	for range 2 {
		model := estimatortest.FitPredictor(t, KNN, estimatortest.MakeColumnDataset(y, slices.Repeat([]float64{3}, 100)...), estimator.Settings{"k": "5"})
		testkit.AssertNear(t, "votes", estimatortest.PredictProbabilities(t, model, estimatortest.MakeColumnDataset(nil, 3)), []float64{0.1, 0.9}, 1e-12)
		slices.Reverse(y)
	}
}

func TestComponentsAreNotRescaled(t *testing.T) {
	d, test := testkit.NewLabelledData([][]float64{{0, 0}, {10, 0.001}}, []int{0, 1}), dataset.FromRows([][]float64{{3, 0.001}})
	for expected, projected := range []bool{true, false} {
		if d.IsProjected = projected; estimatortest.PredictLabels(t, estimatortest.FitPredictor(t, KNN, d, nil), test)[0] != expected {
			t.Errorf("projected is %v, and the class is not %d", projected, expected)
		}
	}
}
