package decompose

import (
	"context"
	"errors"
	"fmt"
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/kernel"
	"pare/core/result"
)

// maxWorkspaceSize returns how many float64 values one result or workspace may hold: a gigabyte, or as many as the
// table. It is the same on every platform, so that what runs on the command line runs in the page.
func (x *centeredMatrix) maxWorkspaceSize() int { return max(1<<27, x.countStoredValues()) }

// eigensolver finds the leading eigenpairs of the Gram matrix of x.
type eigensolver struct {
	x             *centeredMatrix
	rule          stoppingRule
	columnMoments     // its total is the sum of all eigenvalues
	maxRank       int // bounds the number of positive eigenvalues

	gram []float64 // nil unless forming it is faster
	// leftVectors holds a wide table's eigenvectors if they are accurate enough to be scaled into the scores, and is
	// otherwise nil.
	leftVectors [][]float64
	// loadings holds a wide table's loadings if finding its eigenvectors produced them, and is otherwise nil.
	loadings [][]float64
}

// findComponents returns the eigenvalues that it computed, and the kept components' loadings, not normalised.
func (s *eigensolver) findComponents(ctx context.Context) (values []float64, loadings [][]float64, err error) {
	expectedCount := 30 // for a fraction, start with the leading few
	if s.rule.isCount() {
		expectedCount = min(s.rule.count, s.maxRank)
		if err := s.checkMemory(expectedCount); err != nil {
			return nil, nil, err
		}
	}
	err = errTooManyComponents
	if isLanczosFaster(float64(s.x.gramSize()), float64(expectedCount)) {
		values, loadings, err = s.runLanczos(ctx, expectedCount)
	}
	if errors.Is(err, errTooManyComponents) {
		values, loadings, err = s.decomposeGram(ctx)
	}
	if err != nil || !s.x.isWide() {
		return values, loadings, err
	}
	if s.loadings != nil {
		return values, s.loadings, nil
	}
	leftVectors := loadings
	if len(values) == s.x.gramSize() && values[len(leftVectors)-1] > 1e-6*values[0] {
		s.leftVectors = leftVectors
	}
	loadings = kernel.NewVectors(len(leftVectors), s.x.columnCount)
	s.x.multiplyTransposed(loadings, leftVectors)
	return values, loadings, nil
}

// estimateBasisSize estimates the number of Lanczos vectors needed to converge k eigenpairs.
func estimateBasisSize(k float64) float64 { return 3*k + 150 }

func isLanczosFaster(gramSize, k float64) bool { return 2*estimateBasisSize(k) < gramSize }

// decomposeGram computes every eigenvalue, and then the eigenvectors that the rule keeps.
func (s *eigensolver) decomposeGram(ctx context.Context) ([]float64, [][]float64, error) {
	n := s.x.gramSize()
	if n > s.x.maxWorkspaceSize()/n {
		return nil, nil, s.newMemoryError("so many components")
	}
	if s.gram == nil {
		s.gram = s.x.computeGram()
	}
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	eigen, err := kernel.NewEigen(s.gram, n)
	if err != nil {
		return nil, nil, err
	}
	k, _ := s.countNeeded(eigen.Values)
	if err := errors.Join(s.checkMemory(k), ctx.Err()); err != nil {
		return nil, nil, err
	}
	vectors := eigen.ComputeVectors(k)
	for i, v := range eigen.Values {
		if i >= s.maxRank || v <= s.computeNoiseFloor(eigen.Values[0]) {
			eigen.Values[i] = 0
		}
	}
	return eigen.Values, vectors, nil
}

// computeNoiseFloor returns the magnitude up to which an eigenvalue may be rounding error, given the largest one.
func (s *eigensolver) computeNoiseFloor(largest float64) float64 {
	return largest * kernel.Epsilon * (8 + math.Sqrt(float64(s.x.rowCount+s.x.columnCount)))
}

// countNeeded returns how many leading eigenvalues to keep, and whether values suffice to decide that. If they do
// not, k is a lower bound.
func (s *eigensolver) countNeeded(values []float64) (k int, isSettled bool) {
	sum := 0.0
	for k, v := range values {
		if k > 0 && v <= s.computeNoiseFloor(values[0]) {
			return k, true
		}
		if sum += v; k+1 == s.maxRank || s.rule.isMet(k+1, sum/s.total) {
			return k + 1, true
		}
	}
	switch {
	case s.rule.isCount():
		return min(s.rule.count, s.maxRank), false
	case len(values) == 0:
		return 1, false
	}
	additionalCount := (min(1, s.rule.fraction)*s.total - sum) / values[len(values)-1] // none is larger than the last
	return int(min(float64(s.maxRank), float64(len(values)+1)+max(0, additionalCount))), false
}

// checkMemory returns an error if the loadings or scores of k components exceed maxWorkspaceSize.
func (s *eigensolver) checkMemory(k int) error {
	if k > s.x.maxWorkspaceSize()/max(s.x.rowCount, s.x.columnCount) {
		return s.newMemoryError(result.FormatCount(k, "component") + " or more")
	}
	return nil
}

func (s *eigensolver) newMemoryError(description string) error {
	suggestedCount := min(200, s.x.maxWorkspaceSize()/max(s.x.rowCount, s.x.columnCount))
	return fmt.Errorf("PCA of %s by %s would need %s, which would not fit in memory: keep a smaller number, such as keep=%d",
		result.FormatCount(s.x.rowCount, "row"), result.FormatCount(s.x.columnCount, "column"), description, suggestedCount)
}

// errTooManyComponents says that a full decomposition of the Gram matrix is faster than Lanczos.
var errTooManyComponents = errors.New("too many components to iterate for")

// runLanczos finds the kept eigenpairs by block Lanczos.
func (s *eigensolver) runLanczos(ctx context.Context, expectedCount int) ([]float64, [][]float64, error) {
	if s.isPolynomialFilterFaster(expectedCount) {
		if values, vectors, err := s.runFilteredLanczos(ctx, expectedCount); values != nil || err != nil {
			return values, vectors, err
		}
	}
	n, initialSize := s.x.gramSize(), 5*expectedCount/2+40
	// A narrow block converges in the fewest vectors, but a pass over a dense
	// matrix costs the same for several.
	apply, blockSize := s.x.newGramOperator(), 3
	if s.x.isDense() && s.isExplicitGramFaster(expectedCount) {
		s.gram, blockSize = s.x.computeGram(), 6
		apply = func(out, in [][]float64) {
			kernel.MulMatrices(kernel.ViewColumns(out, n), kernel.ViewRowMajor(s.gram, n, n), kernel.ViewColumns(in, n))
		}
	} else if s.x.isDense() {
		blockSize = 6
		if values, vectors, err := s.runMixedLanczos(ctx, blockSize, initialSize); values != nil || err != nil {
			return values, vectors, err
		}
	} else if 2*len(s.x.sparse.Entries) < s.x.countStoredValues() {
		blockSize = 12
	}
	for ; ; blockSize *= 4 {
		values, vectors, err := s.growUntilConverged(ctx, newLanczos(apply, s.total, n, blockSize), initialSize)
		if err != nil || findMaxMultiplicity(values) < blockSize {
			return values, vectors, err
		}
	}
}

// isExplicitGramFaster reports whether forming the Gram matrix of a dense table costs less than the passes over the
// table that k eigenpairs need. For a fraction, k may grow, and decomposeGram may then need the matrix.
func (s *eigensolver) isExplicitGramFaster(k int) bool {
	factor := 6.0
	if s.rule.isCount() {
		factor = 3
	}
	return float64(s.x.gramSize()) < factor*estimateBasisSize(float64(k))
}

// growUntilConverged grows the basis, first to size vectors, until the converged pairs meet the rule.
func (s *eigensolver) growUntilConverged(ctx context.Context, l *lanczos, size int) ([]float64, [][]float64, error) {
	n := s.x.gramSize()
	for isFirstRound := true; ; isFirstRound = false {
		if 2*(size+l.blockSize) > n || size > s.x.maxWorkspaceSize()/n {
			return nil, nil, errTooManyComponents
		}
		if err := l.growBasis(ctx, size); err != nil {
			return nil, nil, err
		}
		pairs, err := l.findConvergedPairs(min(s.rule.count, size/2))
		if err != nil {
			return nil, nil, err
		}
		k, isSettled := s.countNeeded(pairs.values)
		if isFirstRound && !isSettled && !s.rule.isCount() {
			// Halving allows for the estimate's error. Refusing early saves minutes on a table that cannot fit.
			k = max(k, l.estimateCount(pairs.eigen, (1-min(1, s.rule.fraction))*s.total)/2)
		}
		if err := s.checkMemory(k); err != nil {
			return nil, nil, err
		}
		if isSettled {
			return pairs.values[:k], l.computeRitzVectors(pairs.weights[:k]), nil
		}
		if !s.rule.isCount() && !isLanczosFaster(float64(n), float64(k)) {
			return nil, nil, errTooManyComponents
		}
		// Each further pair takes about two more vectors. A convergence test costs O(size³), so size grows geometrically,
		// by 1.25 to 2.
		size += min(max(2*(k-len(pairs.values)), size/4), size)
	}
}

// findMaxMultiplicity returns the longest run of values that are equal within the solver's tolerance, excluding the
// last run. A block of b vectors finds at most b copies of an eigenvalue, so a run of length b may be incomplete.
func findMaxMultiplicity(values []float64) int {
	maxMultiplicity, start := 0, 0
	for i, v := range values {
		if values[start]-v > 10*lanczosTolerance*v {
			maxMultiplicity, start = max(maxMultiplicity, i-start), i
		}
	}
	return maxMultiplicity
}

// estimatePCACost counts the operations of the algorithm that findComponents would choose.
func estimatePCACost(shape dataset.Shape, s estimator.Settings) float64 {
	const perProduct, perEigen, perSparse = 1 / 12e9, 1 / 5e9, 1 / 1.5e9 // seconds per operation
	gramSize, k := min(shape.RowCount, shape.ColumnCount), estimateKeptCount(shape, s)
	perPass, gramSeconds := 2*shape.CellCount*perProduct, shape.CellCount*gramSize*perProduct
	if 2*shape.CellCount < shape.RowCount*shape.ColumnCount {
		perPass = 2 * shape.CellCount * perSparse
		gramSeconds = 2 * gramSize * perPass
	}
	seconds := shape.CellCount*4e-9 + 2*k*perPass
	if !isLanczosFaster(gramSize, k) {
		return seconds + gramSeconds + gramSize*gramSize*(4*gramSize/3+4*k)*perEigen
	}
	m := estimateBasisSize(k)
	return seconds + min(gramSeconds+2*gramSize*gramSize*m*perProduct, 2*m*perPass) + 2*gramSize*m*(m+k)*perProduct + 3*m*m*m*perEigen
}
