package neighbors

import (
	"math"
	"slices"

	"pare/core/kernel"
)

// block is a leaf of the k-d tree: rows[start:start+size] of its RowSet.
type block struct {
	start, size int
	// tiles holds the points by tile and axis, and norms their norms by tile.
	tiles, norms []kernel.L1TileValues
	centroid     []float64
	// box is the bounding box of the points, with an element per axis.
	box []kernel.L1Interval
}

func (b *block) getTile(tile int) []kernel.L1TileValues {
	return b.tiles[tile*len(b.box):][:len(b.box)]
}

const (
	// A block has at most targetBlockSize rows, or more if there would be over about maxBlockCount blocks, since every
	// pair of blocks is listed. No split leaves fewer than minBlockSize rows.
	targetBlockSize, minBlockSize = 192, 16
	maxBlockCount                 = 500
	// splitSampleSize is the number of rows from which a split is chosen.
	splitSampleSize = 48
)

// partitionRows reorders set.rows[start:end] into blocks, the leaves of a k-d tree.
func (set *RowSet) partitionRows(start, end int) {
	s, rows := set.space, set.rows[start:end]
	if len(rows) <= max(targetBlockSize, len(set.rows)/maxBlockCount) {
		set.blocks = append(set.blocks, s.newBlock(start, rows))
		return
	}
	axis, mean := s.findWidestAxis(rows)
	splitIndex := 0
	for k, row := range rows {
		if s.findCoordinate(row, axis) < mean {
			rows[k], rows[splitIndex] = rows[splitIndex], row
			splitIndex++
		}
	}
	minSize := max(minBlockSize, len(rows)/splitSampleSize)
	splitIndex = start + max(minSize, min(splitIndex, len(rows)-minSize))
	set.partitionRows(start, splitIndex)
	set.partitionRows(splitIndex, end)
}

func (s *Space) findCoordinate(row int, axis int32) float64 {
	if int(axis) < len(s.numeric) {
		return math.Floor(s.getRow(row)[axis] * s.scale)
	}
	for _, c := range slices.Backward(s.getPoint(row)) {
		if c.Axis == axis {
			return float64(c.Value)
		} else if c.Axis < axis {
			break
		}
	}
	return 0
}

// findWidestAxis returns the axis with the largest mean absolute deviation in a sample of rows, and its mean.
func (s *Space) findWidestAxis(rows []int) (axis int32, mean float64) {
	// The absolute deviation is twice the sum of the deviations above the mean, to which zeros add nothing.
	means, spreads := make([]float64, s.axisCount), make([]float64, s.axisCount)
	for k := range splitSampleSize {
		for _, c := range s.getPoint(rows[k*len(rows)/splitSampleSize]) {
			means[c.Axis] += float64(c.Value) / splitSampleSize
		}
	}
	for k := range splitSampleSize {
		for _, c := range s.getPoint(rows[k*len(rows)/splitSampleSize]) {
			if deviation := float64(c.Value) - means[c.Axis]; deviation > 0 {
				spreads[c.Axis] += deviation
			}
		}
	}
	widest := slices.Index(spreads, slices.Max(spreads))
	return int32(widest), means[widest]
}

func (s *Space) newBlock(start int, rows []int) block {
	const tileSize = kernel.L1TileSize
	tileCount := (len(rows) + tileSize - 1) / tileSize
	b := block{
		start: start, size: len(rows), tiles: make([]kernel.L1TileValues, tileCount*s.axisCount), norms: make([]kernel.L1TileValues, tileCount),
		centroid: make([]float64, s.axisCount), box: make([]kernel.L1Interval, s.axisCount),
	}
	for axis := range b.box {
		b.box[axis] = kernel.L1Interval{Axis: int32(axis), Low: kernel.MaxL1Distance}
	}
	nonzeroCounts := make([]int, s.axisCount)
	for i, row := range rows {
		tile, lane := b.getTile(i/tileSize), uint(i)%tileSize
		b.norms[i/tileSize][lane] = s.norms[row]
		for _, c := range s.getPoint(row) {
			extent := &b.box[c.Axis]
			tile[c.Axis][lane], extent.Low, extent.High = c.Value, min(extent.Low, c.Value), max(extent.High, c.Value)
			b.centroid[c.Axis] += float64(c.Value)
			nonzeroCounts[c.Axis]++
		}
	}
	for axis, count := range nonzeroCounts {
		if b.centroid[axis] /= float64(len(rows)); count < len(rows) {
			b.box[axis].Low = 0
		}
	}
	for i := len(rows); i%tileSize != 0; i++ {
		b.norms[i/tileSize][i%tileSize] = infiniteL1Limit // padding is within no limit
	}
	return b
}
