package svm

import (
	"sync"

	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
)

const (
	// maxCacheBytes holds 640 rows of length 4,096. With the collector's headroom it fits the 100 MB that a worker may use besides its table.
	maxCacheBytes = 20 << 20
	// slabLength is the number of values in one allocation of a cache.
	slabLength = 1 << 16
)

// slabPool lets successive fits reuse the caches' memory without clearing it.
var slabPool = sync.Pool{New: func() any { return new([slabLength]float64) }}

// kernelCache keeps the most recently used rows of a kernel matrix, each padded to a multiple of kernel.L2BlockSize.
type kernelCache struct {
	// computeRow writes row i. It may leave the padding as it is, which is zero.
	computeRow func(i int, row []float64)
	rows       [][]float64
	// lastUse[i] is the clock at the latest request for row i, and cached lists the rows that are kept.
	lastUse, cached            []int
	clock, rowLength, maxBytes int
	// free is the unused end of the last of slabs.
	slabs []*[slabLength]float64
	free  []float64
}

func newKernelCache(rowCount, maxBytes int, computeRow func(i int, row []float64)) *kernelCache {
	return &kernelCache{
		computeRow: computeRow, rows: make([][]float64, rowCount), lastUse: make([]int, rowCount),
		rowLength: numeric.RoundUp(rowCount, kernel.L2BlockSize), maxBytes: maxBytes,
	}
}

// getRow returns row i, which stays valid through the next call.
func (c *kernelCache) getRow(i int) []float64 {
	c.clock++
	if c.lastUse[i] = c.clock; c.rows[i] != nil {
		return c.rows[i]
	}
	if len(c.cached) < max(2, c.maxBytes/(8*c.rowLength)) {
		c.cached, c.rows[i] = append(c.cached, i), c.allocateRow()
	} else {
		oldest, oldestUse := &c.cached[0], c.clock
		for k, row := range c.cached {
			if use := c.lastUse[row]; use < oldestUse {
				if oldest, oldestUse = &c.cached[k], use; use == 0 {
					break
				}
			}
		}
		c.rows[i], c.rows[*oldest], *oldest = c.rows[*oldest], nil, i
	}
	c.computeRow(i, c.rows[i])
	return c.rows[i]
}

// deprioritizeRow makes row i the first to be evicted, unless it is requested again.
func (c *kernelCache) deprioritizeRow(i int) { c.lastUse[i] = 0 }

func (c *kernelCache) allocateRow() []float64 {
	if c.rowLength > slabLength/4 {
		return make([]float64, c.rowLength)
	}
	if len(c.free) < c.rowLength {
		slab := slabPool.Get().(*[slabLength]float64)
		c.slabs, c.free = append(c.slabs, slab), slab[:]
	}
	row := c.free[:c.rowLength]
	c.free = c.free[c.rowLength:]
	clear(row[len(c.rows):])
	return row
}

// releaseRows returns the memory to the pool. The cache must not be used afterwards.
func (c *kernelCache) releaseRows() {
	for _, slab := range c.slabs {
		slabPool.Put(slab)
	}
}
