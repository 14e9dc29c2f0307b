// Package cellindex presorts the cells of a data set for the tree and rule learners.
package cellindex

import (
	"context"
	"math"
	"sort"
	"strconv"

	"pare/core/dataset"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/internal/scaled"
	"pare/core/table"
)

// Index lists a table's cells sorted by column and then by value. Any subsequence stays sorted, so nothing is sorted
// twice. Zeros are omitted, since their weights follow from the totals; the time to learn is then linear in the
// non-zero cells.
type Index struct {
	Features *dataset.Features
	Cells    []Cell
	// Columns holds each column's keys, which are consecutive.
	Columns []KeySpan
	// valueIndices[key] is the index, in its column's Values, of a cell with that key.
	valueIndices []int32
	// cellCounts[i] is the number of cells of row i, and flags[i] has a bit for each Group that contains it.
	cellCounts []int32
	flags      []uint8
	// flaggedRows lists the rows with flags, and flaggedCellCounts counts the cells of each Group.
	flaggedRows       []int32
	flaggedCellCounts [2]int
	splitBuffer       []Cell
}

// Cell is one stored value. Key identifies both its column and its value.
type Cell struct{ Row, Key int32 }

// KeySpan holds a column's key for 0, its last key, which is for missing values, and its number of distinct values.
type KeySpan struct{ ZeroKey, MissingKey, DistinctCount int32 }

// BuildIndex builds the index of d.
func BuildIndex(ctx context.Context, d *dataset.Features) (*Index, error) {
	capacity := int(1.05 * scaled.EstimateNonzeroCount(d, make([]float64, len(d.Columns))))
	capacity = min(capacity, d.RowCount*len(d.Columns))
	x := &Index{
		Features: d, Cells: make([]Cell, 0, capacity), valueIndices: make([]int32, 0, capacity+2*len(d.Columns)),
		cellCounts: make([]int32, d.RowCount), flags: make([]uint8, d.RowCount),
	}
	var sorter dataset.Sorter
	for j := 0; j < len(d.Columns) && ctx.Err() == nil; j++ {
		x.addColumn(&d.Columns[j], sorter.SortValues(d.Columns[j].Values))
	}
	return x, ctx.Err()
}

func (x *Index) addColumn(c *table.Column, sorted dataset.SortedValues) {
	span, first := KeySpan{}, len(x.valueIndices)
	x.addItems(c, sorted.Negative)
	span.ZeroKey, x.valueIndices = int32(len(x.valueIndices)), append(x.valueIndices, -1)
	x.addItems(c, sorted.Positive)
	span.MissingKey, x.valueIndices = int32(len(x.valueIndices)), append(x.valueIndices, -1)
	for k := 0; sorted.NaNCount > 0 && k < len(c.Values); k++ {
		if math.IsNaN(c.Values[k]) {
			x.addCell(int32(numeric.FindRowIndex(c, k)))
		}
	}
	span.DistinctCount = span.MissingKey - int32(first+numeric.BoolToInt(len(c.Values)-sorted.ZeroCount == len(x.cellCounts)))
	x.Columns = append(x.Columns, span)
}

func (x *Index) addItems(c *table.Column, items []dataset.SortItem) {
	for k, it := range items {
		if k == 0 || it.Key != items[k-1].Key {
			x.valueIndices = append(x.valueIndices, it.Index)
		}
		x.addCell(int32(numeric.FindRowIndex(c, int(it.Index))))
	}
}

// addCell appends a cell of row with the last key.
func (x *Index) addCell(row int32) {
	x.Cells = append(x.Cells, Cell{row, int32(len(x.valueIndices) - 1)})
	x.cellCounts[row]++
}

// RoundThreshold returns a number in [v, next) with few significant digits: v if it has at most 7, and otherwise v
// rounded up.
func RoundThreshold(v, next float64) float64 {
	roundToDigits := func(x float64, digits int) float64 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
		return rounded
	}
	if roundToDigits(v, 7) == v {
		return v
	}
	for digits := 5; digits < 16; digits++ {
		halfStep := 5 * math.Pow10(int(math.Floor(math.Log10(math.Abs(v))))-digits)
		if roundedUp := roundToDigits(v+halfStep, digits); roundedUp >= v && roundedUp < next {
			return roundedUp
		}
	}
	return v
}

// FindColumn returns the column of key, which is at least first.
func (x *Index) FindColumn(key int32, first int) int {
	if key <= x.Columns[first].MissingKey {
		return first
	}
	return first + sort.Search(len(x.Columns)-first, func(k int) bool { return x.Columns[first+k].MissingKey >= key })
}

// GetValue returns the value of a key of column j, other than its MissingKey.
func (x *Index) GetValue(j int, key int32) float64 {
	if key == x.Columns[j].ZeroKey {
		return 0
	}
	return x.Features.Columns[j].Values[x.valueIndices[key]]
}

// ComputeUpperBound returns a threshold between keys low and high of column j. It is at least the last value up to
// their midpoint, and below the next.
func (x *Index) ComputeUpperBound(j int, low, high int32) float64 {
	return RoundThreshold(x.findValuesAtMidpoint(j, low, high))
}

// ComputeLowerBound mirrors ComputeUpperBound.
func (x *Index) ComputeLowerBound(j int, low, high int32) float64 {
	below, above := x.findValuesAtMidpoint(j, low, high)
	return -RoundThreshold(-above, -below) + 0
}

// findValuesAtMidpoint returns the last value that is at most halfway between those of two keys, and the next.
func (x *Index) findValuesAtMidpoint(j int, low, high int32) (below, above float64) {
	a, b := x.GetValue(j, low), x.GetValue(j, high)
	key := low + int32(sort.Search(int(high-low-1), func(k int) bool { return x.GetValue(j, low+1+int32(k)) >= a+(b-a)*(0.5+1e-9) }))
	return x.GetValue(j, key), x.GetValue(j, key+1)
}
