package cluster

import (
	"context"
	"slices"
	"sync"

	"pare/core/kernel"
)

// Points holds vectors packed for clustering. Equal vectors are merged into one point with their total weight.
type Points struct {
	distinct *kernel.Points
	// distinctIndex gives each vector's index among the distinct ones.
	distinctIndex []int
	// getPairwiseDistances computes the squared distances between distinct points once, for all cluster counts.
	getPairwiseDistances func() [][]float64
	// getCovarianceEigen likewise finds their principal components.
	getCovarianceEigen func() (*kernel.Eigen, error)
}

// NewPointsFromColumns returns one point for each row of the columns, of which there is
// at least one. Weights is nil where every point weighs 1.
func NewPointsFromColumns(columns [][]float64, weights []float64) *Points {
	first, distinctIndex := kernel.FindDistinctRows(columns)
	merged := make([]float64, len(first))
	for i, index := range distinctIndex {
		if weights == nil {
			merged[index]++
		} else {
			merged[index] += weights[i]
		}
	}
	distinct := kernel.NewPoints(columns, first, merged)
	return &Points{
		distinct: distinct, distinctIndex: distinctIndex,
		getPairwiseDistances: sync.OnceValue(func() [][]float64 { return computePairwiseDistances(distinct) }),
		getCovarianceEigen:   sync.OnceValues(func() (*kernel.Eigen, error) { return decomposeCovariance(distinct) }),
	}
}

// NewScaledPoints is NewPointsFromColumns for the values (columns[j][i] − shifts[j]) × factors[j], with no scaled copy
// of the columns.
func NewScaledPoints(columns [][]float64, shifts, factors, weights []float64) *Points {
	columns, zeros := slices.Clone(columns), make([]float64, len(columns[0]))
	for j, factor := range factors {
		if factor == 0 {
			columns[j] = zeros // so that rows that differ only here are merged
		}
	}
	p := NewPointsFromColumns(columns, weights)
	for b := range p.distinct.BlockCount() {
		for j, factor := range factors {
			values := p.distinct.Block(b)[j*kernel.BlockSize:][:kernel.BlockSize]
			kernel.ShiftScale(values, shifts[j], factor, values)
		}
	}
	return p
}

// NewPointsFromVectors returns one point for each of the vectors, which have one length.
func NewPointsFromVectors(vectors [][]float64, weights []float64) *Points {
	columns := make([][]float64, len(vectors[0]))
	return NewPointsFromColumns(splitRows(kernel.TransposeColumns(vectors, len(columns)), len(vectors)), weights)
}

// DistinctCount returns the number of distinct points, which bounds the cluster count.
func (p *Points) DistinctCount() int { return p.distinct.Count }

// splitRows returns the rows of a row-major matrix, without copying them.
func splitRows(matrix []float64, width int) [][]float64 {
	rows := make([][]float64, len(matrix)/width)
	for i := range rows {
		rows[i] = matrix[i*width : (i+1)*width : (i+1)*width]
	}
	return rows
}

// visitBlocks calls visit with the squared distances from each block of rows to
// the centres, the block's first row, and how many rows it has.
func visitBlocks(ctx context.Context, columns [][]float64, centres []float64, visit func(from, n int, squaredDistances []float64)) error {
	block := make([]float64, len(columns)*kernel.BlockSize)
	squaredDistances := make([]float64, len(centres)/len(columns)*kernel.BlockSize)
	for from, rows := 0, len(columns[0]); from < rows; from += kernel.BlockSize {
		if from%(256*kernel.BlockSize) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for j, column := range columns {
			copy(block[j*kernel.BlockSize:][:kernel.BlockSize], column[from:])
		}
		kernel.ComputeBlockSquaredDistances(block, centres, squaredDistances)
		visit(from, min(kernel.BlockSize, rows-from), squaredDistances)
	}
	return nil
}

// AssignNearest returns, for each row of the columns, the first of the nearest
// centres. The centres are the rows of a row-major matrix.
func AssignNearest(ctx context.Context, columns [][]float64, centres []float64) ([]int, error) {
	labels := make([]int, len(columns[0]))
	var closest kernel.NearestRows
	err := visitBlocks(ctx, columns, centres, func(from, n int, squaredDistances []float64) {
		closest.FindNearest(squaredDistances)
		for l, row := range closest.RowIndex[:n] {
			labels[from+l] = int(row)
		}
	})
	return labels, err
}

// computeMoments returns the weighted mean of the points, and their mean squared distance from it.
func computeMoments(p *kernel.Points) (mean []float64, variance float64) {
	mean = make([]float64, p.DimensionCount)
	weight := kernel.SumVector(p.Weights)
	for b := range p.BlockCount() {
		block, weights := p.Block(b), p.Weights[b*kernel.BlockSize:][:kernel.BlockSize]
		for j := range mean {
			mean[j] += kernel.Dot(weights, block[j*kernel.BlockSize:])
		}
	}
	kernel.ScaleVector(1/weight, mean)
	squaredDistances := make([]float64, kernel.BlockSize)
	for b := range p.BlockCount() {
		kernel.ComputeBlockSquaredDistances(p.Block(b), mean, squaredDistances)
		variance += kernel.Dot(squaredDistances, p.Weights[b*kernel.BlockSize:])
	}
	return mean, variance / weight
}
