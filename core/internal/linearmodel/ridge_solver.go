package linearmodel

import (
	"context"
	"math"
	"slices"

	"pare/core/internal/optimize"
	"pare/core/kernel"
)

// Tolerances on the mean squared error of the scores: while comparing penalties, at the
// chosen one, and at a penalty that the caller gave.
const searchTolerance, automaticTolerance, exactTolerance = 2e-5, 2e-6, 1e-13

// ridgeSolver minimises a ridge objective by L-BFGS, preconditioned by the diagonal that
// the Hessian would have if every row had the same curvature.
type ridgeSolver struct {
	spectrum *spectrum
	loss     *loss
	// The solution so far, which starts the next solve.
	coordinates [][]float64
	intercepts  []float64
	// scores, gradients and curvature (see estimateUniformCurvature) belong to that solution.
	scores, gradients [][]float64
	curvature         float64
}

func newRidgeSolver(s *spectrum, l *loss) *ridgeSolver {
	outputCount, n := len(l.means), s.design.rowCount
	solver := &ridgeSolver{
		spectrum: s, loss: l, coordinates: kernel.NewVectors(outputCount, len(s.getSquaredNorms())), intercepts: l.computeNullIntercepts(),
		scores: kernel.NewVectors(outputCount, n), gradients: kernel.NewVectors(outputCount, n),
	}
	solver.updateGradients()
	solver.curvature = kernel.Dot(l.computeRowCurvatures()) / float64(n)
	return solver
}

func (s *ridgeSolver) updateGradients() {
	for k, scores := range s.scores {
		kernel.ShiftScale(s.spectrum.design.rootWeights, 0, s.intercepts[k], scores)
	}
	s.spectrum.addScores(s.coordinates, s.scores)
	s.loss.computeGradients(s.scores, s.gradients)
}

// solvePenalty restarts L-BFGS with a new preconditioner until the curvature is stable.
// On separable classes the curvature falls by orders of magnitude along the way.
func (s *ridgeSolver) solvePenalty(ctx context.Context, penalty, tolerance float64) (bool, error) {
	const maxRestarts = 12
	for restart := range maxRestarts {
		converged, err := s.runLBFGS(ctx, penalty, tolerance, 50*(restart+1))
		if err != nil {
			return false, err
		}
		previous := s.curvature
		s.curvature, _ = s.loss.estimateUniformCurvature(func(curvature float64) float64 {
			return s.spectrum.computeFreedom(penalty / curvature)
		})
		if converged && s.curvature > previous/4 {
			return true, nil
		}
	}
	return false, nil
}

func (s *ridgeSolver) runLBFGS(ctx context.Context, penalty, tolerance float64, maxEvaluations int) (bool, error) {
	d, size := s.spectrum.design, len(s.coordinates[0])
	totalCurvature := s.curvature * float64(d.rowCount)
	// A point has, for each output, the coordinates and then the intercept, divided by units.
	units := slices.Concat(s.spectrum.getSquaredNorms(), []float64{1 / math.Sqrt(totalCurvature)})
	for k, squaredNorm := range units[:size] {
		units[k] = 1 / math.Sqrt(s.curvature*squaredNorm+penalty)
	}
	point := make([]float64, 0, len(s.coordinates)*len(units))
	for output, coordinates := range s.coordinates {
		for k, value := range coordinates {
			point = append(point, value/units[k])
		}
		point = append(point, s.intercepts[output]/units[size])
	}
	isStart := true // the gradients at the start are already known
	moveToPoint := func(point []float64) {
		for output, part := range splitRows(point, len(units)) {
			kernel.MultiplyElements(part[:size], units, s.coordinates[output])
			s.intercepts[output] = part[size] * units[size]
		}
		s.updateGradients()
	}
	converged, err := optimize.MinimizeConvex(ctx, point, func(point, gradient []float64) {
		if !isStart {
			moveToPoint(point)
		}
		isStart = false
		parts := splitRows(gradient, len(units))
		s.spectrum.projectVectors(s.gradients, parts)
		for output, part := range parts {
			kernel.Axpy(penalty, s.coordinates[output], part)
			part[size] = kernel.Dot(s.gradients[output], d.rootWeights)
			kernel.MultiplyElements(part, units, part)
		}
	}, tolerance*totalCurvature, maxEvaluations)
	if !converged {
		moveToPoint(point) // the last evaluation may have been a rejected step
	}
	return converged, err
}

// estimateLoss solves for penalty, and returns the approximate leave-one-out loss.
func (s *ridgeSolver) estimateLoss(ctx context.Context, penalty float64) (float64, error) {
	if _, err := s.solvePenalty(ctx, penalty, searchTolerance); err != nil {
		return 0, err
	}
	influences := s.spectrum.computeLeverages(penalty / s.curvature)
	for i, leverage := range influences {
		influences[i] = convertToInfluence(leverage, s.curvature)
	}
	return s.loss.estimateLeaveOneOutLoss(s.scores, s.gradients, influences), nil
}

// selectPenalty moves from start in geometric steps, down or else up, while the
// approximate leave-one-out loss improves.
func (s *ridgeSolver) selectPenalty(ctx context.Context, start float64) (float64, error) {
	const minImprovement = 0.1 // of the log-likelihood
	largest := s.spectrum.eigenvalues[0] * s.curvature
	penalty, ratio, previousLoss := start, 0.25, math.NaN()
	bestLoss, err := s.estimateLoss(ctx, penalty)
	for err == nil && penalty*ratio >= minRelativePenalty*largest && penalty*ratio <= maxRelativePenalty*largest {
		var nextLoss float64
		switch nextLoss, err = s.estimateLoss(ctx, penalty*ratio); {
		case nextLoss < bestLoss-minImprovement:
			penalty, previousLoss, bestLoss = penalty*ratio, bestLoss, nextLoss
		case !math.IsNaN(previousLoss):
			return penalty * math.Pow(ratio, interpolateMinimum(previousLoss, bestLoss, nextLoss)), err
		case nextLoss <= bestLoss+minImprovement:
			return penalty * ratio, err // the loss is flat here, and the solver is already at this penalty
		default:
			ratio, previousLoss = 1/ratio, nextLoss
		}
	}
	return penalty, err
}
