package linearmodel

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pare/core/kernel"
)

const (
	// dependenceTolerance is the fraction of its squared norm below which a column's residual is rounding error.
	dependenceTolerance = 1e-10
	// maxExactGroupSize is the size up to which a group's gain allows for the correlations
	// within it. The indicators of more levels than that are nearly orthogonal.
	maxExactGroupSize = 64
	// maxForwardWork bounds rank² × p, the work of the QR updates.
	maxForwardWork = 2e9
	// tieTolerance is the relative lead that a later group needs over an earlier one.
	tieTolerance = 1e-9
)

// ForwardStep is one choice of forward selection.
type ForwardStep struct {
	Group int
	// Explained is the fraction of the target's sum of squares that the groups so far explain on the training rows.
	Explained float64
}

// forwardSolver updates the factor R of a QR decomposition of the chosen columns. Like SPQR it never forms Q.
type forwardSolver struct {
	design *Design
	groups [][]int
	// gram is ZᵀZ, or nil if its rows are computed on demand.
	gram [][]float64
	// factorRows[k] is Zᵀ × column k of Q.
	factorRows [][]float64
	// Of the columns' residuals after projection on Q: their squared norms, their products
	// with each output, and the Gram matrices of the groups of 2 to maxExactGroupSize columns.
	residualNorms []float64
	correlations  [][]float64
	groupGrams    map[int][][]float64
	// residualSum is the outputs' residual sum of squares, and outputRank the number of independent outputs.
	residualSum, outputRank float64
}

// SelectForward chooses up to count groups by greedy least squares, on indicators if the
// target is classes. groups partitions the columns. Each step takes the group whose partial
// F-test has the smallest p-value, so that a group gains nothing from its size. A smaller
// count gives a prefix of the result. It ends early if the fit is exact or no group adds rank.
func SelectForward(ctx context.Context, d *Design, target Target, groups [][]int, count int) ([]ForwardStep, error) {
	s := newForwardSolver(d, target, groups)
	totalSum, maxRank := s.residualSum, int(math.Sqrt(maxForwardWork/float64(len(d.columns))))
	remaining := make([]int, len(groups))
	for g := range remaining {
		remaining[g] = g
	}
	var steps []ForwardStep
	for len(steps) < count && s.residualSum > dependenceTolerance*totalSum && ctx.Err() == nil {
		best := s.findBestGroup(remaining)
		if best < 0 {
			break
		}
		if len(s.factorRows)+len(groups[remaining[best]]) > maxRank {
			for _, g := range s.rankGroups(remaining) {
				steps = append(steps, ForwardStep{g, math.NaN()})
			}
			break
		}
		for _, j := range groups[remaining[best]] {
			s.addColumn(j)
		}
		steps = append(steps, ForwardStep{remaining[best], 1 - s.residualSum/totalSum})
		remaining = slices.Delete(remaining, best, best+1)
	}
	return steps[:min(count, len(steps))], ctx.Err()
}

func newForwardSolver(d *Design, target Target, groups [][]int) *forwardSolver {
	r := d.newResponse(target)
	s := &forwardSolver{
		design: d, groups: groups, residualNorms: slices.Clone(d.squaredNorms), correlations: kernel.NewVectors(len(r.centered), len(d.columns)),
		groupGrams: map[int][][]float64{}, residualSum: r.computeSumOfSquares(), outputRank: float64(max(1, len(r.centered)-1)),
	}
	d.multiplyTransposed(r.centered, s.correlations)
	if d.isTall() && len(d.columns) <= MaxFullGramSize {
		s.gram = d.computeGramRows(0, nil)
	}
	for g, group := range groups {
		if len(group) > 1 && len(group) <= maxExactGroupSize {
			var view Design
			view.assignColumns(d, group)
			s.groupGrams[g] = view.computeGramRows(0, nil)
		}
	}
	return s
}

func (s *forwardSolver) isIndependent(j int) bool {
	return s.residualNorms[j] > dependenceTolerance*s.design.squaredNorms[j] && s.design.squaredNorms[j] > 0
}

// addColumn extends the decomposition by column j, unless that depends on the chosen columns.
func (s *forwardSolver) addColumn(j int) {
	if !s.isIndependent(j) {
		return
	}
	d := s.design
	row, overlaps := make([]float64, len(d.columns)), make([]float64, len(s.factorRows))
	if s.gram != nil {
		copy(row, s.gram[j])
	} else {
		column := make([]float64, d.rowCount)
		d.copyColumn(j, column)
		d.multiplyTransposed([][]float64{column}, [][]float64{row})
	}
	for k, earlier := range s.factorRows {
		overlaps[k] = -earlier[j]
	}
	kernel.AddCombination(overlaps, s.factorRows, row)
	length := math.Sqrt(s.residualNorms[j])
	kernel.ScaleVector(1/length, row)
	s.factorRows = append(s.factorRows, row)
	for _, correlations := range s.correlations {
		projection := correlations[j] / length
		s.residualSum = max(0, s.residualSum-projection*projection)
		kernel.Axpy(-projection, row, correlations)
	}
	squares := make([]float64, len(row))
	kernel.MultiplyElements(row, row, squares)
	kernel.Axpy(-1, squares, s.residualNorms)
	s.residualNorms[j] = 0
	for g, gram := range s.groupGrams {
		for a, first := range s.groups[g] {
			for b, second := range s.groups[g][:a+1] {
				gram[a][b] -= row[first] * row[second]
			}
		}
	}
}

// computeGain returns the fall in residualSum if group g were chosen, and the rank that it would add.
func (s *forwardSolver) computeGain(g int) (gain float64, rank int) {
	group := s.groups[g]
	if len(group) == 1 || len(group) > maxExactGroupSize {
		for _, j := range group {
			if s.isIndependent(j) {
				for _, correlations := range s.correlations {
					gain += correlations[j] * correlations[j] / s.residualNorms[j]
				}
				rank++
			}
		}
		return gain, rank
	}
	factor, vector := cholesky(kernel.NewVectors(len(group), len(group))), make([]float64, len(group))
	for a, j := range group {
		copy(factor[a], s.groupGrams[g][a])
		vector[a] = dependenceTolerance * s.design.squaredNorms[j]
	}
	rank = factor.factorizeMatrix(vector)
	for _, correlations := range s.correlations {
		for a, j := range group {
			vector[a] = correlations[j]
		}
		factor.solveLower(vector)
		gain += kernel.Dot(vector, vector)
	}
	return gain, rank
}

// computeScore returns the normal deviate of the partial F-test of a gain, or −Inf if there is no test.
func (s *forwardSolver) computeScore(gain float64, rank int) float64 {
	residualFreedom := s.design.rowCount - 1 - len(s.factorRows) - rank
	if rank == 0 || residualFreedom < 1 {
		return math.Inf(-1)
	}
	return computeBetaDeviate(gain/s.residualSum, float64(rank)*s.outputRank/2, float64(residualFreedom)*s.outputRank/2)
}

// findBestGroup returns the position in candidates of the group with the best score, or −1 if none has one.
func (s *forwardSolver) findBestGroup(candidates []int) int {
	best, bestScore, bestGain, bestRank := -1, math.Inf(-1), 0.0, 0
	for position, g := range candidates {
		gain, rank := s.computeGain(g)
		if rank == bestRank && gain <= bestGain*(1+tieTolerance) {
			continue
		}
		if score := s.computeScore(gain, rank); score > bestScore || rank == bestRank {
			best, bestScore, bestGain, bestRank = position, score, gain, rank
		}
	}
	return best
}

// rankGroups returns the candidates that have a score, by descending score.
func (s *forwardSolver) rankGroups(candidates []int) []int {
	scores := make([]float32, len(s.groups))
	for _, g := range candidates {
		scores[g] = float32(s.computeScore(s.computeGain(g)))
	}
	candidates = slices.DeleteFunc(candidates, func(g int) bool { return math.IsInf(float64(scores[g]), -1) })
	slices.SortStableFunc(candidates, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return candidates
}

// computeBetaDeviate returns the standard normal quantile that has the tail probability
// of x under Beta(a, b), by Barndorff-Nielsen's r*. Unlike a p-value, it does not underflow.
func computeBetaDeviate(x, a, b float64) float64 {
	x = max(1e-300, min(x, 1-dependenceTolerance))
	mean := a / (a + b)
	root := math.Copysign(math.Sqrt(max(0, 2*(a*math.Log(mean/x)+b*math.Log((1-mean)/(1-x))))), x-mean)
	if math.Abs(root) < 1e-3 {
		return root + (b-a)/(3*math.Sqrt(a*b*(a+b))) // the limit of the correction
	}
	return root + math.Log((x-mean)*math.Sqrt((a+b)/(mean*(1-mean)))/root)/root
}
