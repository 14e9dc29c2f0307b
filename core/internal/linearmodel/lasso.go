package linearmodel

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pare/core/kernel"
)

const (
	// pathRatio is the ratio of successive penalties on a path, and minPathFraction that of its last to its first.
	pathRatio, minPathFraction = 0.8, 1e-5
	// maxActiveCount ends a path, and bounds the memory of its Gram matrices.
	maxActiveCount = 1000
	// minSignal is the first penalty of a path below which no column is correlated with the target.
	minSignal = 1e-12
)

// FitLasso minimises the mean loss (see FitRidge) plus
//
//	penalty × (mix × ‖β‖₁ + (1 − mix) × ‖β‖² / (2 × s))
//
// where 0 < mix ≤ 1, and s is the standard deviation of a numeric target, or 1 for
// classes. That is glmnet's objective and, at mix = 1, scikit-learn's Lasso(alpha=penalty).
func FitLasso(ctx context.Context, d *Design, target Target, penalty, mix float64) (Fit, error) {
	s := newLassoSolver(d, target, mix)
	if penalty == AutoPenalty {
		return s.selectPenalty(ctx)
	}
	for step := s.computeMaxPenalty() / 2; step > penalty/s.loss.scale; step /= 2 {
		if _, err := s.solvePenalty(ctx, step, pathAccuracy); err != nil {
			return Fit{}, err
		}
	}
	converged, err := s.solvePenalty(ctx, penalty/s.loss.scale, exactAccuracy)
	return Fit{s.buildModel(), penalty, converged}, err
}

// FitLassoPath returns the solutions of FitLasso, to pathAccuracy, for stepCount penalties. The first is
// the smallest at which all coefficients are zero, and each later one is ratio times the one before.
func FitLassoPath(ctx context.Context, d *Design, target Target, stepCount int, ratio, mix float64) ([]Fit, error) {
	s, fits := newLassoSolver(d, target, mix), make([]Fit, stepCount)
	penalty := s.computeMaxPenalty()
	for step := range fits {
		converged, err := s.solvePenalty(ctx, penalty, pathAccuracy)
		if err != nil {
			return nil, err
		}
		fits[step] = Fit{s.buildModel(), penalty * s.loss.scale, converged}
		penalty *= ratio
	}
	return fits, nil
}

// followPath solves for each penalty of the path, and calls visit until that returns false
// or the fit is saturated. The path does not depend on visit.
func (s *lassoSolver) followPath(ctx context.Context, visit func(penalty float64) bool) error {
	maxPenalty, nullLoss := s.computeMaxPenalty(), s.measureMisfit()
	for penalty := maxPenalty * pathRatio; maxPenalty > minSignal && penalty > maxPenalty*minPathFraction; penalty *= pathRatio {
		if _, err := s.solvePenalty(ctx, penalty, pathAccuracy); err != nil {
			return err
		}
		if count, _ := s.countActive(); !visit(penalty) || count >= maxActiveCount || s.measureMisfit() < 1e-6*nullLoss {
			break
		}
	}
	return ctx.Err()
}

// measureMisfit returns the sum of the squared residuals, of the values or of the class probabilities.
func (s *lassoSolver) measureMisfit() (sum float64) {
	if !s.loss.isLogistic() {
		return s.residualSum
	}
	for _, gradient := range s.gradients {
		sum += kernel.Dot(gradient, gradient)
	}
	return sum
}

// countActive returns the number of nonzero coefficients, and the degrees of freedom per
// independent output. That is exact for the lasso (Zou, Hastie and Tibshirani, 2007); the
// quadratic penalty is allowed for as if the columns were uncorrelated.
func (s *lassoSolver) countActive() (count int, freedom float64) {
	for _, block := range s.blocks {
		for j, coefficient := range block.coefficients {
			if j > 0 && coefficient != 0 {
				count++
				freedom += block.gram[j][j] / (block.gram[j][j] + s.penalty.l2)
			}
		}
	}
	return count, 1 + freedom/float64(max(1, len(s.blocks)-1))
}

// estimateLoss returns the approximate leave-one-out loss of the current solution, with the mean leverage for every row.
func (s *lassoSolver) estimateLoss(freedom float64) float64 {
	n := s.loss.design.rowCount
	if !s.loss.isLogistic() {
		inflation := 1 + convertToInfluence(freedom/float64(n), 1)
		return convertToGaussianLoss(s.residualSum*inflation*inflation, n)
	}
	_, influence := s.loss.estimateUniformCurvature(func(float64) float64 { return freedom })
	estimate := s.loss.estimateLeaveOneOutLoss(s.scores, s.gradients, slices.Repeat([]float64{influence}, n))
	s.loss.updateProbabilities(s.scores)
	return estimate
}

// selectPenalty returns the fit on the path with the least approximate leave-one-out loss.
func (s *lassoSolver) selectPenalty(ctx context.Context) (Fit, error) {
	const (
		// The path is abandoned this many steps past the best fit, once the log-likelihood
		// is worse by clearLoss or no column is left to enter.
		minStepsPastBest, clearLoss = 4, 4
		minImprovement              = 0.1
		// Near interpolation the estimate is too noisy to use.
		maxLeverage = 0.9
		// Generalised cross-validation sometimes overfits severely, which inflating the
		// degrees of freedom prevents at little cost (Kim and Gu, 2004).
		freedomFactor = 1.4
	)
	d := s.loss.design
	best := Fit{s.buildModel(), s.computeMaxPenalty() * s.loss.scale, true}
	bestLoss, stepsPastBest := s.estimateLoss(1), 0
	err := s.followPath(ctx, func(penalty float64) bool {
		count, freedom := s.countActive()
		if freedom = 1 + freedomFactor*(freedom-1); freedom > maxLeverage*float64(d.rowCount) {
			return false
		}
		loss := s.estimateLoss(freedom)
		if stepsPastBest++; loss < bestLoss-minImprovement {
			best.Model, best.Penalty, bestLoss, stepsPastBest = s.buildModel(), penalty*s.loss.scale, loss, 0
		}
		return stepsPastBest < minStepsPastBest || loss < bestLoss+clearLoss && count < len(d.columns)*max(1, len(s.blocks)-1)
	})
	return best, err
}

// LassoEntry says where on the lasso path a group of columns first has a nonzero coefficient.
type LassoEntry struct {
	Group int
	// Penalty is interpolated between the steps of the path.
	Penalty float64
}

// OrderByLassoEntry returns the first count groups to enter the lasso path, in order.
// groups partitions the columns. A smaller count gives a prefix of the result. Groups that
// never enter are left out, and duplicate columns enter only once.
func OrderByLassoEntry(ctx context.Context, d *Design, target Target, groups [][]int, count int, mix float64) ([]LassoEntry, error) {
	s := newLassoSolver(d, target, mix)
	groupIndices, hasEntered := make([]int, len(d.columns)), make([]bool, len(groups))
	for g, group := range groups {
		for _, j := range group {
			groupIndices[j] = g
		}
	}
	var entries []LassoEntry
	previousPenalty, previousGradients := s.computeMaxPenalty(), kernel.NewVectors(len(s.blocks), len(d.columns))
	saveGradients := func() {
		for k, gradients := range s.columnGradients {
			copy(previousGradients[k], gradients)
		}
	}
	saveGradients()
	err := s.followPath(ctx, func(penalty float64) bool {
		var candidates []LassoEntry
		for k, block := range s.blocks {
			for position, j := range block.indices {
				if position == 0 || block.coefficients[position] == 0 || hasEntered[groupIndices[j]] {
					continue
				}
				// The gradient was short of the threshold by deficit, and would now pass it by excess.
				deficit := max(0, s.penalty.l1/pathRatio-math.Abs(previousGradients[k][j]))
				excess := math.Abs(block.coefficients[position]) * (block.gram[position][position] + s.penalty.l2)
				candidates = append(candidates, LassoEntry{groupIndices[j], (previousPenalty + (penalty-previousPenalty)*deficit/(deficit+excess)) * s.loss.scale})
			}
		}
		slices.SortFunc(candidates, func(a, b LassoEntry) int {
			return cmp.Or(cmp.Compare(float32(b.Penalty), float32(a.Penalty)), a.Group-b.Group)
		})
		for _, entry := range candidates {
			if !hasEntered[entry.Group] {
				entries, hasEntered[entry.Group] = append(entries, entry), true
			}
		}
		previousPenalty = penalty
		saveGradients()
		return len(entries) < min(count, len(groups))
	})
	return entries[:min(count, len(entries))], err
}
