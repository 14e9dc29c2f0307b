package neighbors

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/internal/stats"
	"pare/core/table"
)

// drawTable returns columns with many zeros, ties and near ties, missing values, and more levels than axes.
func drawTable(rng *rand.Rand, rowCount int) *dataset.Dataset {
	d := &dataset.Dataset{Features: &dataset.Features{RowCount: rowCount}}
	for range 1 + rng.IntN(8) {
		levelCount, noise, missingRate := 1+rng.IntN(3*maxLevelAxes), []float64{0, 1e-7, 1}[rng.IntN(3)], 0.1*float64(rng.IntN(2))
		c := dataset.NewNumericColumn("", make([]float64, rowCount))
		if rng.IntN(3) == 0 {
			c.Kind, c.Levels, noise = table.Categorical, make([]string, levelCount), 0
		}
		for i := range c.Values {
			if c.Values[i] = float64(rng.IntN(2)) * (float64(rng.IntN(levelCount)) + noise*rng.Float64()); rng.Float64() < missingRate {
				c.Values[i] = math.NaN()
			}
		}
		d.Columns = append(d.Columns, c)
	}
	return d
}

func TestDenseSearchAgreesWithSortingAllDistances(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 12 {
		rowCount, k := 2+rng.IntN(700), 1+rng.IntN(12)
		space, rows := NewSpace(drawTable(rng, rowCount), stats.FindMinAndRange), dataset.ListIndices(rowCount)
		if trial%3 == 0 {
			space.start = nil // as in a table of over maxStoredCoordinates
		}
		firstRows, secondRows := rows[:rowCount*2/3], rows[rowCount*2/3:]
		first := space.NewRowSet(firstRows)
		within, withinErr := first.FindNeighborsWithin(t.Context(), k)
		forward, reverse, betweenErr := first.FindNeighborsBetween(t.Context(), space.NewRowSet(secondRows), k)
		if err := cmp.Or(withinErr, betweenErr); err != nil {
			t.Fatal(err)
		}
		for lists, candidates := range map[*NeighborLists][]int{within: firstRows, forward: secondRows, reverse: firstRows} {
			for row, actual := range lists.All() {
				distances := make([]float64, len(candidates))
				for index, other := range candidates {
					if distances[index] = space.computeDistance(row, other); other == row {
						distances[index] = math.NaN()
					}
				}
				var expected []int
				for _, index := range dataset.ArgsortValues(distances) {
					expected = append(expected, candidates[index])
				}
				if expected = expected[:min(k, len(expected))]; !slices.Equal(actual, expected) {
					t.Fatalf("trial %d: the neighbors of row %d are %v, expected %v", trial, row, actual, expected)
				}
			}
		}
	}
}
