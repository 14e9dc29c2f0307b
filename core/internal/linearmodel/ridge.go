package linearmodel

import (
	"context"
	"math"

	"pare/core/kernel"
)

// AutoPenalty asks a fit to choose its penalty by estimated leave-one-out loss.
const AutoPenalty = 0

// The range of automatic ridge penalties, relative to the largest eigenvalue of ZᵀZ.
const minRelativePenalty, maxRelativePenalty = 1e-10, 100

// Fit is the result of a penalised fit.
type Fit struct {
	Model     *Model
	Penalty   float64
	Converged bool
}

// FitRidge minimises the summed loss plus penalty × ‖β‖² / 2. The loss is half the squared
// error, as in scikit-learn's Ridge(alpha=penalty), or the log loss, as in its
// LogisticRegression(C=1/penalty). Intercepts are not penalised.
func FitRidge(ctx context.Context, d *Design, target Target, penalty float64) (Fit, error) {
	l := newLoss(d, target)
	s, err := newSpectrum(ctx, d)
	if err != nil {
		return Fit{}, err
	}
	if len(s.eigenvalues) == 0 || l.computeSumOfSquares() < kernel.Epsilon {
		return Fit{l.newModel(kernel.NewVectors(len(l.means), len(d.columns)), l.computeNullIntercepts()), penalty, true}, nil
	}
	isAutomatic := penalty == AutoPenalty
	if s.isExact() {
		problem := newLeastSquares(s, &l.response)
		if isAutomatic {
			penalty = problem.selectPenalty()
		}
		if !l.isLogistic() {
			return Fit{l.newModel(s.computeCoefficients(problem.computeCoordinates(penalty)), nil), penalty, true}, nil
		}
	} else if isAutomatic {
		penalty = kernel.SumVector(d.squaredNorms) / float64(d.rowCount)
	}
	solver, tolerance := newRidgeSolver(s, l), exactTolerance
	if isAutomatic {
		// Where the signal is weak, this is the logistic equivalent of the least-squares penalty.
		if penalty, err = solver.selectPenalty(ctx, penalty*solver.curvature); err != nil {
			return Fit{}, err
		}
		tolerance = automaticTolerance
	}
	converged, err := solver.solvePenalty(ctx, penalty, tolerance)
	return Fit{l.newModel(s.computeCoefficients(solver.coordinates), solver.intercepts), penalty, converged}, err
}

// leastSquares solves ridge regression for any penalty from one exact spectrum.
type leastSquares struct {
	*spectrum
	response *response
	// projections[k] is Vᵀ × Zᵀ × response.centered[k].
	projections [][]float64
	// minResidual is the residual sum of squares at a penalty of zero.
	minResidual float64
}

func newLeastSquares(s *spectrum, r *response) *leastSquares {
	problem := &leastSquares{s, r, kernel.NewVectors(len(r.centered), len(s.eigenvalues)), r.computeSumOfSquares()}
	s.projectVectors(r.centered, problem.projections)
	for _, projection := range problem.projections {
		for k, value := range projection {
			problem.minResidual -= value * value / s.eigenvalues[k]
		}
	}
	problem.minResidual = max(0, problem.minResidual)
	return problem
}

func (p *leastSquares) computeCoordinates(penalty float64) [][]float64 {
	coordinates := kernel.NewVectors(len(p.projections), len(p.eigenvalues))
	for output, projection := range p.projections {
		for k, value := range projection {
			coordinates[output][k] = value / (p.eigenvalues[k] + penalty)
		}
	}
	return coordinates
}

// computeLeaveOneOutError returns the sum of the squared leave-one-out residuals, or without
// left vectors its generalised cross-validation estimate.
func (p *leastSquares) computeLeaveOneOutError(penalty float64) (sum float64) {
	n, coordinates := p.design.rowCount, p.computeCoordinates(penalty)
	if p.left == nil {
		for _, vector := range coordinates {
			for k, value := range vector {
				sum += value * value * penalty * penalty / p.eigenvalues[k]
			}
		}
		inflation := 1 + convertToInfluence(p.computeFreedom(penalty)/float64(n), 1)
		return (p.minResidual + sum) * inflation * inflation
	}
	inflations, residuals := p.computeLeverages(penalty), kernel.NewVectors(len(coordinates), n)
	for i, leverage := range inflations {
		inflations[i] = 1 + convertToInfluence(leverage, 1)
	}
	p.addScores(coordinates, residuals)
	for k, residual := range residuals {
		kernel.Axpy(-1, p.response.centered[k], residual)
		kernel.MultiplyElements(residual, inflations, residual)
		sum += kernel.Dot(residual, residual)
	}
	return sum
}

// selectPenalty minimises computeLeaveOneOutError over a descending geometric grid. The
// whole grid is searched, because the error of spectra has several local minima.
func (p *leastSquares) selectPenalty() float64 {
	const ratio = 3
	largest, smallest := p.eigenvalues[0], p.eigenvalues[len(p.eigenvalues)-1]
	var losses []float64
	best, bestPenalty := 0, maxRelativePenalty*largest
	for penalty := bestPenalty; penalty >= minRelativePenalty*largest; penalty /= ratio {
		losses = append(losses, convertToGaussianLoss(p.computeLeaveOneOutError(penalty), p.design.rowCount))
		if last := len(losses) - 1; losses[last] < losses[best]-1e-3 {
			best, bestPenalty = last, penalty
		} else if penalty < smallest/100 {
			break // smaller penalties give the same fit
		}
	}
	if best == 0 || best == len(losses)-1 {
		return bestPenalty
	}
	return bestPenalty * math.Pow(ratio, -interpolateMinimum(losses[best-1], losses[best], losses[best+1]))
}

// interpolateMinimum returns the position, limited to ±1/2, of the minimum of the parabola
// with the given values at −1, 0 and 1.
func interpolateMinimum(before, center, after float64) float64 {
	curvature := before - 2*center + after
	if !(curvature > 0) {
		return 0
	}
	return max(-0.5, min(0.5, (before-after)/(2*curvature)))
}
