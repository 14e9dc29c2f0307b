package cellindex

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestThresholdsAreRounded(t *testing.T) {
	actual := []float64{RoundThreshold(1234.56, 2000), RoundThreshold(1.0/3, 1), RoundThreshold(-1.0/3, 1), RoundThreshold(1.0/3, 0.333334), RoundThreshold(1e9+0.25, 1e9+1), RoundThreshold(0, 1)}
	if expected := []float64{1234.56, 0.33334, -0.33333, 0.3333334, 1e9 + 0.3, 0}; !slices.Equal(actual, expected) {
		t.Errorf("the thresholds are %v, expected %v", actual, expected)
	}
}

func TestSplitCellsKeepsEachGroupInOrder(t *testing.T) {
	const rowCount = 1000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, cellCount := range []int{5000, 5 * maxSplitBufferSize} {
		// The flags of a row: in neither group, in one, or in the second case also in both.
		for _, flagCount := range []int{3, 4} {
			x := &Index{cellCounts: make([]int32, rowCount), flags: make([]uint8, rowCount)}
			for key := range int32(cellCount) {
				row := rng.Int32N(rowCount)
				x.Cells, x.cellCounts[row] = append(x.Cells, Cell{row, key}), x.cellCounts[row]+1
			}
			var expected [2][]Cell
			for row := range int32(rowCount) {
				for flags, group := rng.IntN(flagCount), FirstGroup; group <= SecondGroup; group++ {
					if flags>>group&1 == 1 {
						x.FlagRow(row, group)
					}
				}
			}
			for group := range expected {
				expected[group] = slices.DeleteFunc(slices.Clone(x.Cells), func(c Cell) bool { return x.flags[c.Row]>>group&1 == 0 })
			}
			if first, second := x.SplitCells(x.Cells); !slices.Equal(first, expected[0]) || !slices.Equal(second, expected[1]) {
				t.Errorf("%d cells with %d kinds of flag: the groups differ from the filtered cells", cellCount, flagCount)
			}
			if flagCount == 3 && len(x.splitBuffer) > maxSplitBufferSize {
				t.Errorf("the buffer has %d cells, expected at most %d", len(x.splitBuffer), maxSplitBufferSize)
			}
		}
	}
}
