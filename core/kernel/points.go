package kernel

import (
	"cmp"
	"math"
)

// BlockSize is the number of points that a distance kernel processes at once. A block holds BlockSize values of the
// first coordinate, then of the second, and so on.
const BlockSize = quadLen

// Points holds weighted points in blocks. The last block is padded with points of weight 0.
type Points struct {
	Count, DimensionCount int
	Weights               []float64
	values                []float64
}

// NewPoints packs the given rows of columns, and pads with the last. Weights has one value for each of those rows.
func NewPoints(columns [][]float64, rows []int, weights []float64) *Points {
	n, dims := roundUp(len(rows), BlockSize), len(columns)
	p := &Points{Count: len(rows), DimensionCount: dims, Weights: make([]float64, n), values: make([]float64, n*dims)}
	copy(p.Weights, weights)
	for b := range p.BlockCount() {
		var from [BlockSize]int
		for l := range from {
			from[l] = rows[min(b*BlockSize+l, p.Count-1)]
		}
		block := reinterpretSlice[[BlockSize]float64](p.Block(b))
		for j, column := range columns {
			for l, i := range from {
				block[j][l] = column[i]
			}
		}
	}
	return p
}

// NewZeroPoints returns points with the weights of p, at the origin of dimensionCount dimensions.
func (p *Points) NewZeroPoints(dimensionCount int) *Points {
	return &Points{Count: p.Count, DimensionCount: dimensionCount, Weights: p.Weights, values: make([]float64, len(p.Weights)*dimensionCount)}
}

// BlockCount returns the number of blocks.
func (p *Points) BlockCount() int { return len(p.Weights) / BlockSize }

// Block returns the coordinates of the BlockSize points from index b × BlockSize.
func (p *Points) Block(b int) []float64 {
	return p.values[b*BlockSize*p.DimensionCount:][:BlockSize*p.DimensionCount]
}

// CopyPoint copies the coordinates of point i to row, and returns row.
func (p *Points) CopyPoint(i int, row []float64) []float64 {
	block, l := reinterpretSlice[[BlockSize]float64](p.Block(i/BlockSize)), uint(i)%BlockSize
	row = row[:len(block)]
	coordinateGroups := reinterpretSlice[[4][BlockSize]float64](block)
	to := reinterpretSlice[[4]float64](row)[:len(coordinateGroups)]
	for j := range coordinateGroups {
		to[j][0], to[j][1], to[j][2], to[j][3] = coordinateGroups[j][0][l], coordinateGroups[j][1][l], coordinateGroups[j][2][l], coordinateGroups[j][3][l]
	}
	for j := 4 * len(coordinateGroups); j < len(block); j++ {
		row[j] = block[j][l]
	}
	return row
}

// SetLane stores row as point l of block.
func SetLane(block []float64, l int, row []float64) {
	to := reinterpretSlice[[BlockSize]float64](block)[:len(row)]
	for j, v := range row {
		to[j][uint(l)%BlockSize] = v
	}
}

// FindDistinctRows returns the index of the first row of each set of duplicate rows, in ascending order, and for
// every row the index in first of its set. Missing values compare equal.
func FindDistinctRows(columns [][]float64) (first, set []int) {
	hashes := make([]uint64, len(columns[0]))
	for j, n, last := 0, len(hashes), len(columns)-1; j <= last; j += 4 {
		a, b, c, d := columns[j][:n], columns[min(j+1, last)][:n], columns[min(j+2, last)][:n], columns[min(j+3, last)][:n]
		for i, h := range hashes {
			hashes[i] = hashValue(hashValue(hashValue(hashValue(h, a[i]), b[i]), c[i]), d[i])
		}
	}
	size := 2
	for size < 2*len(hashes) {
		size *= 2
	}
	slots := make([]int32, size) // an index into first, plus one; 0 is an empty slot
	set = make([]int, len(hashes))
	for i, h := range hashes {
		slot := int(hashValue(h, 0)>>1) & (size - 1)
		for ; slots[slot] != 0; slot = (slot + 1) & (size - 1) {
			if other := first[slots[slot]-1]; hashes[other] == h && areRowsEqual(columns, i, other) {
				break
			}
		}
		if slots[slot] == 0 {
			first = append(first, i)
			slots[slot] = int32(len(first))
		}
		set[i] = int(slots[slot] - 1)
	}
	return first, set
}

func hashValue(hash uint64, v float64) uint64 {
	hash = (hash ^ math.Float64bits(v+0)) * 0x9e3779b97f4a7c15 // adding 0 turns -0 into 0
	return hash ^ hash>>32
}

func areRowsEqual(columns [][]float64, a, b int) bool {
	for _, column := range columns {
		if cmp.Compare(column[a], column[b]) != 0 {
			return false
		}
	}
	return true
}
