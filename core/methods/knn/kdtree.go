package knn

import (
	"math"

	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
)

// kdTree splits the distinct training rows into blocks for kernel.RunL2Prefilter.
type kdTree struct {
	embedding
	columns []trainingColumn
	root    *kdNode
	// rows lists the points' first rows, block after block.
	rows []int32
	// blocks holds each block's coordinates, axis after axis.
	blocks []kernel.L2BlockAxis
	// keys is scratch space, parallel to rows.
	keys []float32
}

// kdNode is a leaf block, or a split along axis. On that axis, bounds is its own extent and childBounds those of its
// children.
type kdNode struct {
	children              [2]*kdNode
	rowCount, axis, block int
	// threshold lies between the two childBounds.
	threshold   float32
	bounds      interval
	childBounds [2]interval
}

type interval struct{ low, high float32 }

// computeSquaredDistance returns the squared distance from x to the span.
func (s interval) computeSquaredDistance(x float32) float64 {
	distance := 0.0
	if x < s.low {
		distance = float64(s.low) - float64(x)
	} else if x > s.high {
		distance = float64(x) - float64(s.high)
	}
	return distance * distance
}

func (m *model) newTree(rows []int32) *kdTree {
	t := &kdTree{embedding: m.newEmbedding(), columns: m.Columns, rows: rows, keys: make([]float32, numeric.RoundUp(len(rows), kernel.L2BlockSize))}
	cells, infinity := make([]interval, t.dimensionCount()), float32(math.Inf(1))
	for a := range cells {
		cells[a] = interval{-infinity, infinity}
	}
	t.root = t.buildSubtree(0, len(rows), cells)

	dimensions := t.dimensionCount()
	t.blocks = make([]kernel.L2BlockAxis, (len(rows)+kernel.L2BlockSize-1)/kernel.L2BlockSize*dimensions)
	column := make([]float64, m.countRows())
	for a, ax := range t.axes {
		copy(column, m.Columns[ax.column].Values) // a sequential read fills the CPU cache faster than the gather below
		ax.projectRows(column, rows, t.keys)
		for index, from := a, 0; index < len(t.blocks); index, from = index+dimensions, from+kernel.L2BlockSize {
			t.blocks[index] = kernel.L2BlockAxis(t.keys[from:])
		}
	}
	// The padding lanes of the last block are at infinite distance from every query.
	for lane := (len(rows)-1)%kernel.L2BlockSize + 1; lane < kernel.L2BlockSize; lane++ {
		t.blocks[len(t.blocks)-dimensions][lane] = infinity
	}
	return t
}

func (t *kdTree) computeCoordinates(a int, rows []int32, out []float32) {
	t.axes[a].projectRows(t.columns[t.axes[a].column].Values, rows, out)
}

// buildSubtree builds the tree over rows[from:to]. It splits near the mean, which separates the bulk of a skewed
// column from its tail, at a multiple of the block size.
func (t *kdTree) buildSubtree(from, to int, cells []interval) *kdNode {
	const block = kernel.L2BlockSize
	if to-from <= block {
		return &kdNode{rowCount: to - from, block: from / block}
	}
	rows, keys := t.rows[from:to], t.keys[from:to]
	node := &kdNode{rowCount: len(rows), axis: t.findWidestAxis(rows)}
	t.computeCoordinates(node.axis, rows, keys)
	blocks := (len(rows) + block - 1) / block
	minBlockCount := max(1, blocks/16)
	splitIndex := block * max(minBlockCount, min((countBelowMean(keys)+block/2)/block, blocks-minBlockCount))
	selectLowest(keys, rows, splitIndex)

	node.bounds, node.childBounds = cells[node.axis], [2]interval{findBounds(keys[:splitIndex]), findBounds(keys[splitIndex:])}
	node.threshold = (node.childBounds[0].high + node.childBounds[1].low) / 2
	cells[node.axis] = node.childBounds[0]
	node.children[0] = t.buildSubtree(from, from+splitIndex, cells)
	cells[node.axis] = node.childBounds[1]
	node.children[1] = t.buildSubtree(from+splitIndex, to, cells)
	cells[node.axis] = node.bounds
	return node
}

// findWidestAxis returns the leading axis with the largest variance in a sample of rows.
func (t *kdTree) findWidestAxis(rows []int32) (widest int) {
	const sampleSize, candidates = 24, 24
	var (
		sample          [sampleSize]int32
		keys            [sampleSize]float32
		maxSumOfSquares float32
	)
	for k := range sample {
		sample[k] = rows[k*len(rows)/sampleSize]
	}
	for a := range min(len(t.axes), candidates) {
		t.computeCoordinates(a, sample[:], keys[:])
		var sum, sumOfSquares float32
		for _, key := range &keys {
			key -= keys[0]
			sum, sumOfSquares = sum+key, sumOfSquares+key*key
		}
		if squares := sumOfSquares - sum*sum/sampleSize; squares > maxSumOfSquares {
			widest, maxSumOfSquares = a, squares
		}
	}
	return widest
}

func countBelowMean(keys []float32) (below int) {
	total := 0.0
	for _, key := range keys {
		total += float64(key)
	}
	mean := float32(total / float64(len(keys)))
	for _, key := range keys {
		if key < mean {
			below++
		}
	}
	return below
}

func findBounds(keys []float32) interval {
	s := interval{keys[0], keys[0]}
	for _, key := range keys {
		if key < s.low {
			s.low = key
		} else if key > s.high {
			s.high = key
		}
	}
	return s
}

// selectLowest moves the k lowest keys, with their rows, to the front (Hoare's selection).
func selectLowest(keys []float32, rows []int32, k int) {
	for low, high := 0, len(keys)-1; low < high; {
		pivot, i, j := keys[k], low, high
		for i <= j {
			for keys[i] < pivot {
				i++
			}
			for keys[j] > pivot {
				j--
			}
			if i <= j {
				keys[i], keys[j], rows[i], rows[j] = keys[j], keys[i], rows[j], rows[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
}
