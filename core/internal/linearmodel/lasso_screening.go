package linearmodel

import (
	"math"

	"pare/core/kernel"
)

// gradientScreen tracks the products of the columns with row gradients that change a little at a time. Most columns
// are far from entering a lasso, and for those a bound replaces the product.
type gradientScreen struct {
	// columnGradients[k][j] is the derivative of the loss by coefficient j of output k, to within errorBounds[j].
	columnGradients    [][]float64
	errorBounds, norms []float64
	// previous holds the row gradients of the last update.
	previous [][]float64

	// The rest are buffers.
	sizes, zeros     []float64
	exceedingIndices []int32
	indices          []int
	products         [][]float64
	view             Design
}

func newGradientScreen(d *Design, rowGradients [][]float64) gradientScreen {
	outputCount, p := len(rowGradients), len(d.columns)
	s := gradientScreen{
		columnGradients: kernel.NewVectors(outputCount, p), errorBounds: make([]float64, p), norms: make([]float64, p),
		previous: kernel.NewVectors(outputCount, d.rowCount), sizes: make([]float64, p), zeros: make([]float64, p), exceedingIndices: make([]int32, p), products: kernel.NewVectors(outputCount, p),
	}
	for j, squaredNorm := range d.squaredNorms {
		s.norms[j] = math.Sqrt(squaredNorm)
	}
	for k, gradients := range rowGradients {
		copy(s.previous[k], gradients)
	}
	d.multiplyTransposed(rowGradients, s.columnGradients)
	return s
}

// updateGradients follows rowGradients. Every column gradient whose size could exceed threshold becomes exact.
func (s *gradientScreen) updateGradients(d *Design, rowGradients [][]float64, threshold float64) {
	// The new row gradients are factor times the previous ones, plus a vector of length at most distance.
	var product, squaredNorm, distance float64
	for k, previous := range s.previous {
		product, squaredNorm = product+kernel.Dot(previous, rowGradients[k]), squaredNorm+kernel.Dot(previous, previous)
	}
	factor := max(0, product/max(squaredNorm, math.SmallestNonzeroFloat64))
	for k, previous := range s.previous {
		kernel.ScaleVector(factor, previous)
		kernel.ScaleVector(factor, s.columnGradients[k])
		distance = max(distance, math.Sqrt(kernel.ComputeSquaredDistance(previous, rowGradients[k])))
		copy(previous, rowGradients[k])
	}
	kernel.ScaleVector(factor, s.errorBounds)
	kernel.Axpy(distance, s.norms, s.errorBounds)
	copy(s.sizes, s.errorBounds)
	kernel.AddAbsDifferences(1, s.columnGradients[0], s.zeros, s.sizes)
	for _, gradients := range s.columnGradients[1:] {
		for j, gradient := range gradients {
			if size := math.Abs(gradient) + s.errorBounds[j]; size > s.sizes[j] {
				s.sizes[j] = size
			}
		}
	}
	s.indices = s.indices[:0]
	for _, j := range kernel.ListAbove(s.exceedingIndices, s.sizes, threshold) {
		s.indices = append(s.indices, int(j))
	}
	s.recomputeGradients(d, s.indices)
}

// recomputeGradients makes the gradients of the columns at indices exact.
func (s *gradientScreen) recomputeGradients(d *Design, indices []int) {
	if 3*len(indices) > 2*len(d.columns) {
		d.multiplyTransposed(s.previous, s.columnGradients)
		clear(s.errorBounds)
		return
	}
	s.view.assignColumns(d, indices)
	s.view.multiplyTransposed(s.previous, s.products)
	for k, gradients := range s.columnGradients {
		for position, product := range s.products[k][:len(indices)] {
			gradients[indices[position]] = product
		}
	}
	for _, j := range indices {
		s.errorBounds[j] = 0
	}
}
