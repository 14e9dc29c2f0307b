package decompose

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"pare/core/estimator"
	"pare/core/kernel"
)

// A pair (λ, v) of A has converged when |A v − λ v| is at most lanczosTolerance × λ,
// or is at the level of rounding. The error of λ is of the order of the square of that.
const lanczosTolerance = 1e-6

// lanczos is the block Lanczos process with full reorthogonalisation. It builds
// an orthonormal basis V of a Krylov space of a symmetric operator A, and Vᵀ A V,
// whose leading eigenpairs approach those of A.
type lanczos struct {
	applyOperator operator
	// scale is roughly the size of A. The process works on A / scale, so that no square overflows.
	scale           float64
	size, blockSize int
	rng             *rand.Rand

	// basis ends with a block to which A has not been applied yet.
	basis [][]float64
	// projected[i][j] is basis[i]ᵀ A basis[j], for j up to i at least.
	projected [][]float64
	// residualGram is the Gram matrix of A × the last applied block, after projection out of the basis.
	residualGram []float64
}

func newLanczos(apply operator, scale float64, n, blockSize int) *lanczos {
	// The seed is fixed, because the starting block affects the last digits of the result.
	l := &lanczos{applyOperator: apply, scale: scale, size: n, blockSize: blockSize, rng: estimator.NewRand(0, "lanczos")}
	for _, v := range kernel.NewVectors(blockSize, n) {
		l.appendVector(v, 0, 0)
	}
	return l
}

// growBasis applies A until Vᵀ A V has order size or more.
func (l *lanczos) growBasis(ctx context.Context, size int) error {
	for len(l.projected) < size {
		if err := ctx.Err(); err != nil {
			return err
		}
		l.appendBlock()
	}
	return nil
}

func (l *lanczos) appendBlock() {
	m := len(l.basis)
	images, rows := kernel.NewVectors(l.blockSize, l.size), kernel.NewVectors(l.blockSize, m)
	l.applyOperator(images, l.basis[m-l.blockSize:])
	for _, v := range images {
		kernel.ScaleVector(1/l.scale, v)
	}
	// In exact arithmetic only the last two blocks overlap the images. After they are projected out, one pass over the
	// whole basis is enough.
	l.orthogonalizeVectors(images, max(0, m-2*l.blockSize), rows)
	previousNorm := make([]float64, l.blockSize)
	for k, v := range images {
		previousNorm[k] = kernel.Dot(v, v)
	}
	l.orthogonalizeVectors(images, 0, rows)
	l.projected, l.residualGram = append(l.projected, rows...), kernel.ComputeGram(kernel.ViewColumns(images, l.size))
	for k, v := range images {
		l.appendVector(v, m, previousNorm[k])
	}
}

// orthogonalizeVectors projects basis[from:] out of vectors, and adds the projection coefficients to rows.
func (l *lanczos) orthogonalizeVectors(vectors [][]float64, from int, rows [][]float64) {
	basis := kernel.ViewRows(l.basis[from:], l.size)
	overlaps := kernel.NewVectors(len(vectors), len(l.basis)-from)
	overlap := kernel.ViewRows(overlaps, len(l.basis)-from)
	kernel.MulMatrices(overlap, kernel.ViewRows(vectors, l.size), basis.T())
	kernel.MulAdd(kernel.ViewRows(vectors, l.size), -1, overlap, basis)
	for k := range overlaps {
		kernel.Axpy(1, overlaps[k], rows[k][from:])
	}
}

// appendVector normalises v and appends it to the basis. v is orthogonal to basis[:from], and had the squared norm
// previousNorm before that projection. A vector that lost most of its norm is reorthogonalised, and one that
// vanished is replaced by a random vector.
func (l *lanczos) appendVector(v []float64, from int, previousNorm float64) {
	for {
		for _, u := range l.basis[from:] {
			kernel.Axpy(-kernel.Dot(u, v), u, v)
		}
		squaredNorm := kernel.Dot(v, v)
		if squaredNorm < 1e-290 {
			for i := range v {
				v[i] = l.rng.Float64() - 0.5
			}
			from, previousNorm = 0, kernel.Dot(v, v)
			continue
		}
		kernel.ScaleVector(1/math.Sqrt(squaredNorm), v)
		if squaredNorm > 1e-3*previousNorm {
			l.basis = append(l.basis, v)
			return
		}
		from, previousNorm = 0, 1
	}
}

// ritzPairs are approximate eigenpairs, each vector given by its weights on the basis.
type ritzPairs struct {
	values  []float64
	weights [][]float64
	// eigen is the decomposition of Vᵀ A V that they come from.
	eigen *kernel.Eigen
}

// findConvergedPairs returns at most maxCount leading Ritz pairs, up to the first that has not converged.
func (l *lanczos) findConvergedPairs(maxCount int) (ritzPairs, error) {
	m := len(l.projected)
	projectedMatrix := make([]float64, m*m)
	for i, row := range l.projected {
		copy(projectedMatrix[i*m:], row[:i+1])
	}
	eigen, err := kernel.NewEigen(projectedMatrix, m)
	if err != nil {
		return ritzPairs{}, err
	}
	weights := eigen.ComputeVectors(maxCount)
	values := make([]float64, maxCount)
	kernel.ShiftScale(eigen.Values[:maxCount], 0, l.scale, values)
	for k, w := range weights {
		last, residual := w[m-l.blockSize:], 0.0
		for i, wi := range last {
			residual += wi * kernel.Dot(last, l.residualGram[i*l.blockSize:])
		}
		if math.Sqrt(max(0, residual)) > lanczosTolerance*eigen.Values[k]+16*kernel.Epsilon*eigen.Values[0] {
			return ritzPairs{values[:k], weights[:k], eigen}, nil
		}
	}
	return ritzPairs{values, weights, eigen}, nil
}

// estimateCount estimates how many eigenvalues of A remain after discarding the smallest, up to a total of
// discardedSum. The starting block is random, so its squared component along a Ritz vector estimates the fraction of
// eigenvalues near that Ritz value (stochastic Lanczos quadrature: Ubaru, Chen and Saad, 2017).
func (l *lanczos) estimateCount(eigen *kernel.Eigen, discardedSum float64) int {
	remainingCount, noise := float64(l.size), 1e-12*eigen.Values[0]
	for k, w := range slices.Backward(eigen.ComputeVectors(len(eigen.Values))) {
		count, value := float64(l.size)*kernel.Dot(w[:l.blockSize], w)/float64(l.blockSize), eigen.Values[k]*l.scale
		if eigen.Values[k] > noise {
			if count*value > discardedSum {
				return int(remainingCount - discardedSum/value)
			}
			discardedSum -= count * value
		}
		remainingCount -= count
	}
	return 0
}

// computeRitzVectors returns the linear combinations of the basis with the given weights.
func (l *lanczos) computeRitzVectors(weights [][]float64) [][]float64 {
	m, vectors := len(l.projected), kernel.NewVectors(len(weights), l.size)
	kernel.MulMatrices(kernel.ViewRows(vectors, l.size), kernel.ViewRows(weights, m), kernel.ViewRows(l.basis[:m], l.size))
	return vectors
}
