package decompose

import (
	"context"
	"math"
	"slices"

	"pare/core/kernel"
)

// isPolynomialFilterFaster reports whether a product with the table costs much less than reorthogonalising the
// Lanczos basis, as it does for a bag of words.
func (s *eigensolver) isPolynomialFilterFaster(k int) bool {
	return s.rule.isCount() && 3*s.x.countStoredValues() < s.x.gramSize()*k
}

// runFilteredLanczos finds k eigenpairs of the Gram matrix A as those of B = A × (A − cutoff), which has the same
// eigenvectors. Eigenvalues below cutoff map to zero or less and the rest are spread apart, so the basis is a third
// smaller. Since A + λ − cutoff is at least λ − cutoff, a pair that meets the tolerance for B meets it for A.
//
// cutoff is estimated from the columns' sums of squares. If it is too high, or B is too ill-conditioned, no pairs
// are returned.
func (s *eigensolver) runFilteredLanczos(ctx context.Context, k int) (values []float64, vectors [][]float64, err error) {
	const blockSize, maxConditionNumber = 3, 1e8
	n, gram := s.x.gramSize(), s.x.newGramOperator()
	cutoff := 0.7 * slices.Sorted(slices.Values(s.sumsOfSquares))[len(s.sumsOfSquares)-k] / s.total
	intermediate := kernel.NewVectors(blockSize, n)
	l := newLanczos(func(out, in [][]float64) {
		gram(intermediate, in)
		for i, v := range intermediate {
			kernel.ScaleVector(1/s.total, v)
			kernel.Axpy(-cutoff, in[i], v)
		}
		gram(out, intermediate)
	}, s.total, n, blockSize)
	for size := 3*k/2 + 50; float64(size) <= estimateBasisSize(float64(k)) && size <= s.x.maxWorkspaceSize()/n; size += size / 4 {
		if err := l.growBasis(ctx, size); err != nil {
			return nil, nil, err
		}
		pairs, err := l.findConvergedPairs(k)
		if err != nil || !(maxConditionNumber*pairs.eigen.Values[k-1] > math.Abs(pairs.eigen.Values[0])) {
			return nil, nil, err
		}
		if len(pairs.values) < k {
			continue
		}
		if findMaxMultiplicity(pairs.values) >= blockSize {
			break
		}
		for _, v := range pairs.eigen.Values[:k] {
			values = append(values, s.total*(cutoff+math.Sqrt(cutoff*cutoff+4*v))/2)
		}
		return values, l.computeRitzVectors(pairs.weights), nil
	}
	return nil, nil, nil
}
