package selection

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/internal/testkit"
	"pare/core/table"
)

// computeNaiveReliefF is Kononenko's algorithm as published, with a full sort of the distances.
func computeNaiveReliefF(d *dataset.Dataset, k int, sampleSize []int) []float64 {
	columns, differences := d.ColumnVectors(), make([]func(a, b float64) float64, len(d.Columns))
	for j := range d.Columns {
		differences[j] = newDifferenceFunc(&d.Columns[j], d.RowCount)
	}
	scores, priors, total := make([]float64, len(columns)), d.ClassWeightTotals(), 0.0
	for _, i := range sampleSize {
		total += d.RowWeight(i)
	}
	for _, i := range sampleSize {
		distances := make([]float64, d.RowCount)
		for other := range distances {
			for j, x := range columns {
				distances[other] += differences[j](x[i], x[other])
			}
			distances[other] = math.Round(distances[other] * 1e9)
		}
		for class, rows := range d.RowsByClass() {
			rows = slices.DeleteFunc(rows, func(other int) bool { return other == i })
			slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(distances[a], distances[b]), a-b) })
			rows = rows[:min(k, len(rows))]
			factor := -1.0
			if class != d.Labels[i] {
				factor = priors[class] / (sumValues(priors) - priors[d.Labels[i]])
			}
			for _, other := range rows {
				for j, x := range columns {
					scores[j] += factor * differences[j](x[i], x[other]) / float64(len(rows)) * d.RowWeight(i) / total
				}
			}
		}
	}
	return scores
}

func newDifferenceFunc(c *table.Column, n int) func(a, b float64) float64 {
	minValue, width := stats.FindMinAndRange(c, n)
	return func(a, b float64) float64 {
		if math.IsNaN(a) {
			a, b = b, a
		}
		switch {
		case c.Kind == table.Categorical && math.IsNaN(b):
			return 1 - 1/float64(len(c.Levels))
		case c.Kind == table.Categorical:
			return min(1, math.Abs(a-b))
		case width == 0:
			return 0
		case math.IsNaN(a):
			return 1
		case math.IsNaN(b):
			return max((a-minValue)/width, 1-(a-minValue)/width)
		}
		return math.Abs(a-b) / width
	}
}

// datasetSpec describes a random data set.
type datasetSpec struct {
	rowCount, numericCount, classCount int
	// levelCounts has the number of levels of each categorical column.
	levelCounts []int
	// roundingSteps, if not 0, rounds numbers so that distances tie. The fractions are of the cells.
	roundingSteps, zeroFraction, missingFraction float64
	isWeighted                                   bool
}

func (m datasetSpec) generateDataset() *dataset.Dataset {
	rng, y := estimator.NewRand(3), make([]int, m.rowCount)
	x := testkit.GenerateNoise(3, m.rowCount, m.numericCount+len(m.levelCounts))
	for i, row := range x {
		y[i] = rng.IntN(m.classCount)
		row[0] += 2 * float64(y[i])
		for j := range row {
			switch {
			case rng.Float64() < m.missingFraction:
				row[j] = math.NaN()
			case j >= m.numericCount:
				row[j] = float64(rng.IntN(1 + (m.levelCounts[j-m.numericCount]-1)/(1+y[i])))
			case rng.Float64() < m.zeroFraction:
				row[j] = 0
			case m.roundingSteps > 0:
				row[j] = math.Round(row[j] * m.roundingSteps)
			}
		}
	}
	d := testkit.NewLabelledData(x, y)
	for k, levels := range m.levelCounts {
		c := &d.Columns[m.numericCount+k]
		c.Kind, c.Levels = table.Categorical, make([]string, levels)
	}
	for i := 0; m.isWeighted && i < m.rowCount; i++ {
		d.Weights = append(d.Weights, 0.2+rng.Float64())
	}
	if m.zeroFraction > 0 {
		return testkit.ConvertToSparse(d)
	}
	return d
}

func TestReliefFEqualsTheNaiveImplementation(t *testing.T) {
	for _, m := range []datasetSpec{
		{rowCount: 30, numericCount: 21, classCount: 7},
		{rowCount: 900, numericCount: 3, classCount: 2},
		{rowCount: 600, numericCount: 2, classCount: 2, roundingSteps: 1, isWeighted: true},
		{rowCount: 600, numericCount: 4, classCount: 2, levelCounts: []int{1, 2, 5, 40}, missingFraction: 0.1},
		{rowCount: 500, numericCount: 1, classCount: 1, levelCounts: []int{3}, roundingSteps: 3},
		{rowCount: 150, numericCount: 60, classCount: 3, zeroFraction: 0.95, roundingSteps: 1},
		{rowCount: 150, numericCount: 60, classCount: 3, zeroFraction: 0.95, levelCounts: []int{4}, missingFraction: 0.02, isWeighted: true},
		{rowCount: 100, numericCount: 6, classCount: 2, zeroFraction: 0.5},
	} {
		t.Run(fmt.Sprint(m), func(t *testing.T) {
			d := m.generateDataset()
			testkit.AssertNear(t, "all rows", fitScores(t, ReliefF, d, nil), computeNaiveReliefF(d, 10, dataset.ListIndices(d.RowCount)), 1e-11)

			sampled := testkit.FitMethod[*Ranked](t, ReliefF, d, estimator.Settings{"rows": "25", "neighbours": "3"})
			testkit.AssertNear(t, "a sample", sampled.Score, computeNaiveReliefF(d, 3, drawReliefSample(d.RowCount, 25)), 1e-11)
			if !strings.Contains(fmt.Sprint(sampled.Notices()), "a sample of 25") {
				t.Errorf("the sample is not labelled: %q", sampled.Notices())
			}
		})
	}
}

func TestReliefFWorkedExample(t *testing.T) {
	d := testkit.NewLabelledData([][]float64{{0, 0, 7}, {0, 1, 7}, {1, 0, 7}, {1, 1, 7}, {2, 0, 7}, {2, 1, 7}}, []int{0, 0, 1, 1, 2, 2})
	testkit.AssertNear(t, "scores", fitScores(t, ReliefF, d, estimator.Settings{"neighbours": "1"}), []float64{2.0 / 3, -1, 0}, 1e-12)
}

func TestReliefFFindsAnInteraction(t *testing.T) {
	x, y := testkit.GenerateNoise(1, 400, 10), make([]int, 400)
	for i, row := range x {
		if row[3]*row[7] > 0 {
			y[i] = 1
		}
	}
	if kept := testkit.FitMethod[*Ranked](t, ReliefF, testkit.NewLabelledData(x, y), estimator.Settings{"keep": "2"}).KeptColumns(); !slices.Equal(sortIndices(kept), []int{3, 7}) {
		t.Errorf("kept %v, expected 3 and 7", kept)
	}
}

func TestReliefFSamplesOnlyVeryLargeTables(t *testing.T) {
	for _, c := range []struct {
		rows, columns float64
		exact         bool
	}{{27_000, 41, true}, {60, 20_000, true}, {100_000, 100, false}, {1e6, 10, false}} {
		sampleSize := computeReliefSampleSize(dataset.Shape{RowCount: c.rows, ColumnCount: c.columns, CellCount: c.rows * c.columns}, estimator.Settings{"rows": "auto"})
		if (sampleSize == int(c.rows)) != c.exact || !c.exact && sampleSize < minSampleSize {
			t.Errorf("%v: %d targets", c, sampleSize)
		}
	}
}
