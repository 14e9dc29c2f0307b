package decompose

import (
	"context"
	"math"

	"pare/core/kernel"
)

// mixedOperator multiplies successive Lanczos blocks by the Gram matrix of a dense table: in float64 until the basis
// holds the dominant eigenvectors, and then in float32, whose error is proportional to the norm of the product.
type mixedOperator struct {
	x          *centeredMatrix
	applyExact operator
	total      float64
	blockCount int
	// remainingFraction is the fraction of total, the matrix's trace, that lies outside the blocks so far.
	remainingFraction float64
	approximation     *kernel.Float32Gram
}

func (m *mixedOperator) applyOperator(out, in [][]float64) {
	if m.approximation != nil {
		m.approximation.MulVectors(out, in)
		return
	}
	m.applyExact(out, in)
	largestFraction := 0.0
	for k, v := range in {
		fraction := kernel.Dot(v, out[k]) / m.total
		m.remainingFraction, largestFraction = m.remainingFraction-fraction, max(largestFraction, fraction)
	}
	// A random block has small Rayleigh quotients whatever the spectrum, so the first never decides.
	if m.blockCount++; m.blockCount > 2 && m.remainingFraction > 1e-4 && largestFraction < 0.03*m.remainingFraction {
		m.approximation = kernel.NewFloat32Gram(m.x.getGramFactor(), math.Sqrt(m.total))
	}
}

// runMixedLanczos is growUntilConverged with a mixedOperator. It returns no pairs if those that it finds miss
// lanczosTolerance in float64, or may lack a copy of a repeated eigenvalue.
func (s *eigensolver) runMixedLanczos(ctx context.Context, blockSize, size int) ([]float64, [][]float64, error) {
	m := &mixedOperator{x: s.x, applyExact: s.x.newGramOperator(), total: s.total, remainingFraction: 1}
	values, vectors, err := s.growUntilConverged(ctx, newLanczos(m.applyOperator, s.total, s.x.gramSize(), blockSize), size)
	if err == nil && m.approximation != nil {
		values, vectors, err = s.refinePairs(vectors)
	}
	if err != nil || findMaxMultiplicity(values) >= blockSize {
		s.leftVectors, s.loadings = nil, nil
		return nil, nil, err
	}
	return values, vectors, nil
}

// refinePairs returns the Ritz pairs of the Gram matrix in the span of the orthonormal basis, or none if one has not
// converged. For a wide table its two products also give leftVectors and loadings, which it sets.
func (s *eigensolver) refinePairs(basis [][]float64) ([]float64, [][]float64, error) {
	k, n, length := len(basis), len(basis[0]), max(s.x.rowCount, s.x.columnCount)
	intermediate, images, projected := kernel.NewVectors(k, length), kernel.NewVectors(k, n), make([]float64, k*k)
	first, second := s.x.getGramProducts()
	first(intermediate, basis)
	second(images, intermediate)
	kernel.MulMatrices(kernel.ViewRowMajor(projected, k, k), kernel.ViewRows(basis, n), kernel.ViewColumns(images, n))
	eigen, err := kernel.NewEigen(projected, k)
	if err != nil {
		return nil, nil, err
	}
	weights, vectors, ritzImages := kernel.ViewRows(eigen.ComputeVectors(k), k), kernel.NewVectors(k, n), kernel.NewVectors(k, n)
	kernel.MulMatrices(kernel.ViewRows(vectors, n), weights, kernel.ViewRows(basis, n))
	kernel.MulMatrices(kernel.ViewRows(ritzImages, n), weights, kernel.ViewRows(images, n))
	for i, value := range eigen.Values {
		kernel.ScaleVector(1/value, ritzImages[i])
		if !(kernel.ComputeSquaredDistance(ritzImages[i], vectors[i]) <= lanczosTolerance*lanczosTolerance) {
			return nil, nil, nil
		}
	}
	if s.x.isWide() {
		s.leftVectors, s.loadings = ritzImages, kernel.NewVectors(k, length)
		kernel.MulMatrices(kernel.ViewRows(s.loadings, length), weights, kernel.ViewRows(intermediate, length))
	}
	return eigen.Values, vectors, nil
}
