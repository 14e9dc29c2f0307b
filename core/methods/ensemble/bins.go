package ensemble

import (
	"cmp"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/table"
)

const (
	// maxBinCount is the number of values of a bin code, missingBin included.
	maxBinCount = 256
	missingBin  = 0
	// rareLevelBin holds the levels that are too infrequent for a bin of their own.
	rareLevelBin     = 1
	minLevelRowCount = 2
)

// Quantizer maps the values of one column to bin codes. NaN maps to missingBin.
type Quantizer struct {
	// Edges ascends. A numeric value's bin is 1 plus the number of edges below it.
	Edges []float64 `json:"edges,omitempty"`
	// LevelBins[l] is the bin of level l. It is empty for a numeric column.
	LevelBins []uint8 `json:"levelBins,omitempty"`
}

// binnedColumn is a training column as bin codes. It is immutable, and depends on
// neither the target nor the row weights, so all fits on one fold can share it.
type binnedColumn struct {
	quantizer Quantizer
	codes     []uint8
	// binCount is an upper bound, exclusive, of codes.
	binCount int
}

func (c *binnedColumn) isCategorical() bool { return len(c.quantizer.LevelBins) > 0 }

// computeBinLimit returns the maximum number of bins for the known values of a numeric
// column. It grows with √rowCount, as the resolution that the rows can support does.
func computeBinLimit(rowCount int) int {
	return min(max(31, int(2*math.Sqrt(float64(rowCount)))), maxBinCount-1)
}

// binColumn quantizes a numeric or categorical column of rowCount rows.
func binColumn(column *table.Column, rowCount int, sorter *dataset.Sorter) *binnedColumn {
	values := column.DenseValues(rowCount)
	if column.Kind == table.Categorical {
		return binLevels(values, len(column.Levels))
	}
	return binNumbers(values, computeBinLimit(rowCount), sorter)
}

// binNumbers gives each distinct value a bin if there are at most binLimit, and otherwise
// makes bins of about equal frequency. A frequent value counts as at most one bin's rows,
// so that a column of mostly zeros keeps its resolution elsewhere.
func binNumbers(values []float64, binLimit int, sorter *dataset.Sorter) *binnedColumn {
	order := sorter.SortValues(values).ListIndices()
	maxRunWeight := len(order)/binLimit + 1
	runEnds := make([]int32, 0, len(order))
	remainingWeight, runStart := 0, 0
	for k, row := range order {
		if k+1 == len(order) || values[order[k+1]] != values[row] {
			runEnds = append(runEnds, int32(k+1))
			remainingWeight += min(k+1-runStart, maxRunWeight)
			runStart = k + 1
		}
	}
	codes, edges := make([]uint8, len(values)), make([]float64, 0, min(binLimit, len(runEnds)))
	binWeight, start := 0, 0
	for run, end := range runEnds {
		runWeight, remainingBins := min(int(end)-start, maxRunWeight), binLimit-len(edges)
		isFull := (2*binWeight+runWeight)*remainingBins > 2*remainingWeight
		if run > 0 && remainingBins > 1 && (isFull || len(runEnds)-run < remainingBins) {
			edges = append(edges, computeMidpoint(values[order[start-1]], values[order[start]]))
			remainingWeight, binWeight = remainingWeight-binWeight, 0
		}
		for _, row := range order[start:end] {
			codes[row] = uint8(len(edges) + 1)
		}
		binWeight, start = binWeight+runWeight, int(end)
	}
	return &binnedColumn{Quantizer{Edges: edges}, codes, len(edges) + 2}
}

// computeMidpoint returns a finite edge in [low, high), for low < high.
func computeMidpoint(low, high float64) float64 {
	if midpoint := low/2 + high/2; midpoint > low && midpoint < high {
		return midpoint
	}
	return max(low, -math.MaxFloat64)
}

// binLevels gives the most frequent levels a bin each, and the others rareLevelBin.
func binLevels(values []float64, levelCount int) *binnedColumn {
	rowCounts := make([]int, levelCount)
	for _, value := range values {
		if !math.IsNaN(value) {
			rowCounts[int(value)]++
		}
	}
	levels := dataset.ListIndices(levelCount)
	slices.SortFunc(levels, func(a, b int) int { return cmp.Or(rowCounts[b]-rowCounts[a], a-b) })
	quantizer := Quantizer{LevelBins: slices.Repeat([]uint8{rareLevelBin}, levelCount)}
	binCount := rareLevelBin + 1
	for _, level := range levels {
		if rowCounts[level] < minLevelRowCount || binCount == maxBinCount {
			break
		}
		quantizer.LevelBins[level] = uint8(binCount)
		binCount++
	}
	return &binnedColumn{quantizer, quantizer.encodeValues(values), binCount}
}

// encodeValues returns the bin code of each value.
func (q *Quantizer) encodeValues(values []float64) []uint8 {
	codes := make([]uint8, len(values))
	for i, value := range values {
		switch {
		case math.IsNaN(value):
		case len(q.LevelBins) == 0:
			edgeCount, _ := slices.BinarySearch(q.Edges, value)
			codes[i] = uint8(edgeCount + 1)
		case value >= 0 && value < float64(len(q.LevelBins)):
			codes[i] = q.LevelBins[int(value)]
		default:
			codes[i] = rareLevelBin
		}
	}
	return codes
}
