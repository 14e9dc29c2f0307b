package decompose

import (
	"context"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/result"
	"pare/core/table"
)

const (
	// Squared norms within this relative difference are tied.
	tieTolerance = 1e-9
	// A residual this small, relative to the columns that it is computed from, is rounding error: quasi-Gram–Schmidt
	// cannot keep it orthogonal.
	rankTolerance = 1e-7
	// Downdating may leave this much error in a squared norm, relative to its last recomputed value.
	downdateError = 1e-11
)

// pivotedQR is the state of Stewart's semi-pivoted QR. With A the centred table and X its pivot columns, X = Q R.
// Only R is stored: Q is X R⁻¹.
type pivotedQR struct {
	data *dataset.Dataset
	columnMoments

	pivots             []int
	explainedFractions []float64
	r                  upperTriangular
	// residualNorms[j] is the squared norm of column j after projection out of X, within ± errorBounds[j]. It is −∞
	// once j is a pivot or is linearly dependent on the pivots.
	residualNorms, errorBounds []float64
	explainedSum               float64
}

func newPivotedQR(d *dataset.Dataset, s columnMoments) *pivotedQR {
	q := &pivotedQR{data: d, columnMoments: s, residualNorms: slices.Clone(s.sumsOfSquares), errorBounds: make([]float64, len(s.sumsOfSquares))}
	for j, squares := range s.sumsOfSquares {
		q.errorBounds[j] = downdateError * squares
		if math.Sqrt(squares) <= q.computeRoundingBound(j) {
			q.residualNorms[j] = math.Inf(-1)
		}
	}
	return q
}

// computeRoundingBound returns the norm up to which a vector computed from column j may be rounding error.
func (q *pivotedQR) computeRoundingBound(j int) float64 {
	return rankTolerance*math.Sqrt(q.sumsOfSquares[j]) + 2*kernel.Epsilon*math.Abs(q.means[j])*math.Sqrt(float64(q.data.RowCount))
}

// selectPivots adds pivots until rule is met, the numerical rank is reached, or there are maxCount.
func (q *pivotedQR) selectPivots(ctx context.Context, rule stoppingRule, maxCount int) error {
	maxCount = min(maxCount, len(q.residualNorms))
	isDone := func() bool {
		return len(q.pivots) >= maxCount || rule.isMet(len(q.pivots), q.explainedSum/q.total) && len(q.pivots) > 0 || ctx.Err() != nil
	}
	dense := !slices.ContainsFunc(q.data.Columns, func(c table.Column) bool { return isKeptSparse(&c, q.data.RowCount) })
	if dense && isGramFaster(float64(q.data.RowCount), float64(len(q.residualNorms)), float64(min(rule.count, maxCount))) {
		q.pivotByGram(isDone)
	}
	var columns *centeredColumns
	for !isDone() {
		if q.findBestColumn() < 0 {
			break
		}
		if columns == nil {
			columns = newCenteredColumns(q.data, q.means)
		}
		if err := q.checkMemory(rule, maxCount); err != nil {
			return err
		}
		q.pivotByColumns(ctx, columns)
	}
	return ctx.Err()
}

// isGramFaster reports whether Aᵀ A is smaller than the table, and faster to form than k passes over it.
func isGramFaster(rows, columns, k float64) bool { return columns <= rows && columns <= 12*k }

// findBestColumn returns the first column with the largest residual norm, or −1 if there is none.
func (q *pivotedQR) findBestColumn() int {
	best, threshold := -1, math.Inf(-1)
	for j, residualNorm := range q.residualNorms {
		if residualNorm > threshold {
			best, threshold = j, residualNorm+tieTolerance*math.Abs(residualNorm)
		}
	}
	return best
}

// listUncertainColumns returns the columns whose squared residual norm is inexact and may reach threshold.
func (q *pivotedQR) listUncertainColumns(threshold float64) (columns []int) {
	threshold *= 1 - tieTolerance
	for j, residualNorm := range q.residualNorms {
		if errorBound := q.errorBounds[j]; residualNorm+errorBound >= threshold && errorBound > tieTolerance*residualNorm {
			columns = append(columns, j)
		}
	}
	return columns
}

// pivotByGram adds pivots by a pivoted Cholesky factorisation of Aᵀ A, which gives the same R without passes over
// the rows. It returns at the first step that is not accurate enough, and pivotByColumns continues.
func (q *pivotedQR) pivotByGram(isDone func() bool) {
	p := len(q.residualNorms)
	gram := kernel.ComputeGram(kernel.ViewColumns(q.data.ColumnVectors(), q.data.RowCount).WithMeansSubtracted(q.means))
	var rows [][]float64 // of Qᵀ A; each overwrites its pivot's row of gram
	for !isDone() {
		j := q.findBestColumn()
		if j < 0 || slices.ContainsFunc(q.listUncertainColumns(q.residualNorms[j]), func(i int) bool { return i != j }) {
			return
		}
		coordinates := make([]float64, len(rows), len(rows)+1)
		for i, row := range rows {
			coordinates[i] = row[j]
		}
		if !isAccurate(q.residualNorms[j], q.computeResidualBound(j, q.r.solveSystem(coordinates))) {
			return
		}
		row, length := gram[j*p:][:p], math.Sqrt(q.residualNorms[j])
		for i, weight := range coordinates {
			kernel.Axpy(-weight, rows[i], row)
		}
		kernel.ScaleVector(1/length, row)
		rows = append(rows, row)
		q.addPivot(j, append(coordinates, length), row)
	}
}

// isAccurate reports whether a residual with that squared norm and rounding bound can be computed from dot products
// of columns alone. Each has an error of about ε |aᵢ| |aⱼ|. So if column j is X w plus the residual, the
// squared norm has an error of about ε (|aⱼ| + Σ |wᵢ| |aᵢ|)², which must be well within tieTolerance.
func isAccurate(squaredLength, noise float64) bool {
	errorScale := noise / rankTolerance
	return kernel.Epsilon*errorScale*errorScale <= tieTolerance/10*squaredLength
}

// computeResidualBound bounds the rounding error of column j minus the pivot columns times weights.
func (q *pivotedQR) computeResidualBound(j int, weights []float64) float64 {
	sum := q.computeRoundingBound(j)
	for i, w := range weights {
		sum += math.Abs(w) * q.computeRoundingBound(q.pivots[i])
	}
	return sum
}

// pivotByColumns takes one step of quasi-Gram–Schmidt. If recomputing the uncertain norms changes the best column,
// it only corrects them.
func (q *pivotedQR) pivotByColumns(ctx context.Context, columns *centeredColumns) {
	best := q.findBestColumn()
	residual, coordinates := q.recomputeResidual(columns, best)
	for _, j := range q.listUncertainColumns(max(0, q.residualNorms[best])) {
		if ctx.Err() != nil {
			return
		}
		q.recomputeResidual(columns, j)
	}
	if q.findBestColumn() != best {
		return
	}
	length := math.Sqrt(q.residualNorms[best])
	kernel.ScaleVector(1/length, residual)
	q.addPivot(best, append(coordinates, length), columns.computeDots(nil, residual))
}

// recomputeResidual computes the residual of column j from the column itself, and its coordinates in Q. It returns
// nil for a linearly dependent column.
func (q *pivotedQR) recomputeResidual(columns *centeredColumns, j int) (residual, coordinates []float64) {
	residual, coordinates = make([]float64, q.data.RowCount), make([]float64, len(q.pivots), len(q.pivots)+1)
	columns.addCombination([]int{j}, []float64{1}, residual)
	weights, previousNorm := make([]float64, len(q.pivots)), q.sumsOfSquares[j]
	for pass := 0; len(q.pivots) > 0; pass++ {
		projection := q.r.solveTransposed(columns.computeDots(q.pivots, residual))
		w := q.r.solveSystem(projection)
		kernel.Axpy(1, projection, coordinates)
		kernel.ScaleVector(-1, w)
		kernel.Axpy(1, w, weights)
		columns.addCombination(q.pivots, w, residual)
		squaredNorm, noise := kernel.Dot(residual, residual), q.computeResidualBound(j, weights)
		if math.Sqrt(squaredNorm) <= noise {
			q.residualNorms[j] = math.Inf(-1)
			return nil, nil
		}
		isSettled := isAccurate(squaredNorm, noise) || pass > 0 && squaredNorm > previousNorm/2 // or else reorthogonalise
		if previousNorm = squaredNorm; isSettled {
			break
		}
	}
	q.residualNorms[j], q.errorBounds[j] = previousNorm, downdateError*previousNorm
	return residual, coordinates
}

// addPivot appends pivot j, given its column of R and the new row of Qᵀ A.
func (q *pivotedQR) addPivot(j int, column, row []float64) {
	q.pivots, q.r = append(q.pivots, j), append(q.r, column)
	for i, v := range row {
		q.residualNorms[i] -= v * v
	}
	q.residualNorms[j] = math.Inf(-1)
	q.explainedSum += kernel.Dot(row, row)
	q.explainedFractions = append(q.explainedFractions, min(1, q.explainedSum/q.total))
}

// checkMemory returns an error if R would exceed both the table's size and 100 MB.
func (q *pivotedQR) checkMemory(rule stoppingRule, maxCount int) error {
	const window = 128
	k := len(q.pivots)
	if k%window != 0 {
		return nil
	}
	limit, neededCount := int(math.Sqrt(2*max(12.5e6, q.data.Shape().CellCount))), rule.count
	if !rule.isCount() {
		if neededCount = k; k > 0 && maxCount > limit {
			neededCount += q.estimateRemainingSteps(rule, window)
		}
	}
	if min(neededCount, maxCount) <= limit {
		return nil
	}
	return fmt.Errorf("SPQR would keep more than %s of this table, which would not fit in memory: keep a number of them, such as keep=200",
		result.FormatCount(limit, "column"))
}

// estimateRemainingSteps estimates the steps needed to reach rule's fraction, so that checkMemory fails early. A
// step explains its pivot's residual and part of the others; the ratio of the two is extrapolated from the last
// windowSize steps.
func (q *pivotedQR) estimateRemainingSteps(rule stoppingRule, windowSize int) int {
	k, pivotSum, explainedSum := len(q.pivots), 0.0, q.explainedSum
	for _, column := range q.r[k-windowSize:] {
		pivotSum += column[len(column)-1] * column[len(column)-1]
	}
	if k > windowSize {
		explainedSum -= q.explainedFractions[k-windowSize-1] * q.total
	}
	unexplainedSum, steps := min(1, rule.fraction)*q.total-q.explainedSum, 0
	for _, residualNorm := range slices.Backward(slices.Sorted(slices.Values(q.residualNorms))) {
		if unexplainedSum <= 0 || residualNorm <= 0 {
			break
		}
		unexplainedSum, steps = unexplainedSum-residualNorm*explainedSum/pivotSum, steps+1
	}
	return steps
}

// upperTriangular is stored by column: column k has k+1 values.
type upperTriangular [][]float64

// solveSystem returns R⁻¹ b.
func (r upperTriangular) solveSystem(b []float64) []float64 {
	x := slices.Clone(b)
	for k, column := range slices.Backward(r) {
		x[k] /= column[k]
		kernel.Axpy(-x[k], column[:k], x)
	}
	return x
}

// solveTransposed replaces b by R⁻ᵀ b, and returns it.
func (r upperTriangular) solveTransposed(b []float64) []float64 {
	for k, column := range r {
		b[k] = (b[k] - kernel.Dot(column[:k], b)) / column[k]
	}
	return b
}
