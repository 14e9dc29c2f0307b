package cluster

import (
	"context"
	"math"
	"slices"

	"pare/core/internal/optimize"
	"pare/core/kernel"
)

// fcmSolver is one run of fuzzy c-means.
//
// Bezdek's update is a gradient step on the objective, scaled by each centre's mass, and converges slowly near the
// minimum. So where a run stops by tolerance, that update is the preconditioner of L-BFGS, whose step is accepted
// only if it lowers the objective. The run still ends where Bezdek's own update changes no membership.
type fcmSolver struct {
	points         *kernel.Points
	fuzzy          *kernel.FuzzyCMeans
	iterationCount int
	// lastChangedBlock is the block whose memberships changed most recently, and the first that hasConverged checks.
	lastChangedBlock int
	before, after    []float64
	history          *optimize.History
}

// iterate holds row-major centres, and the means, masses and objective of Bezdek's update from them.
type iterate struct {
	centres, means, masses []float64
	objective              float64
}

const (
	// warmUpIterations is the number of unaccelerated updates at the start of a run.
	warmUpIterations = 4
	// historySize is the number of correction pairs that L-BFGS keeps.
	historySize = 10
)

// solveFCM runs at most steps iterations from centres: exactly that many of Bezdek's if tolerance is 0. The solution
// is the means of the returned iterate.
func solveFCM(ctx context.Context, p *kernel.Points, centres []float64, m float64, steps int, tolerance float64) (current *iterate, converged bool, err error) {
	size := len(centres) / p.DimensionCount * kernel.BlockSize
	d := &fcmSolver{points: p, fuzzy: kernel.NewFuzzyCMeans(m), before: make([]float64, size), after: make([]float64, size), history: optimize.NewHistory(historySize)}
	for current = d.evaluateCenters(centres); ctx.Err() == nil; {
		if converged = tolerance > 0 && d.hasConverged(current, tolerance); converged || d.iterationCount >= steps {
			return current, converged, nil
		}
		if tolerance == 0 || d.iterationCount < warmUpIterations || d.iterationCount+1 == steps {
			current = d.evaluateCenters(current.means)
		} else {
			current = d.takeStep(current)
		}
	}
	return nil, false, ctx.Err()
}

func (d *fcmSolver) evaluateCenters(centres []float64) *iterate {
	current := &iterate{centres: centres, means: make([]float64, len(centres)), masses: make([]float64, len(centres)/d.points.DimensionCount)}
	current.objective = d.fuzzy.UpdateCentres(d.points, centres, current.means, current.masses)
	d.iterationCount++
	return current
}

// hasConverged reports whether Bezdek's update changes no membership by more than tolerance. Before convergence, the
// first block checked usually decides.
func (d *fcmSolver) hasConverged(current *iterate, tolerance float64) bool {
	for range d.points.BlockCount() {
		block := d.points.Block(d.lastChangedBlock)
		kernel.ComputeBlockSquaredDistances(block, current.centres, d.before)
		kernel.ComputeBlockSquaredDistances(block, current.means, d.after)
		d.fuzzy.ComputeMemberships(d.before)
		d.fuzzy.ComputeMemberships(d.after)
		for i, u := range d.before {
			if math.Abs(u-d.after[i]) > tolerance {
				return false
			}
		}
		d.lastChangedBlock = (d.lastChangedBlock + 1) % d.points.BlockCount()
	}
	return true
}

// takeStep takes an L-BFGS step or, if that raises the objective, Bezdek's update, which never does.
func (d *fcmSolver) takeStep(current *iterate) *iterate {
	gradient := current.computeGradient()
	var next *iterate
	if !d.history.IsEmpty() {
		if next = d.evaluateCenters(d.extrapolateCenters(current, gradient)); !(next.objective <= current.objective*(1+1e-13)) {
			next = nil
			d.history.ClearSteps()
		}
	}
	if next == nil {
		next = d.evaluateCenters(current.means)
	}
	d.history.AddStep(current.centres, next.centres, gradient, next.computeGradient())
	return next
}

// computeGradient returns half the objective's gradient.
func (current *iterate) computeGradient() []float64 {
	gradient, dimension := slices.Clone(current.centres), len(current.centres)/len(current.masses)
	kernel.Axpy(-1, current.means, gradient)
	for c, mass := range current.masses {
		kernel.ScaleVector(mass, gradient[c*dimension:][:dimension])
	}
	return gradient
}

// extrapolateCenters returns the centres after the step from the L-BFGS two-loop recursion.
func (d *fcmSolver) extrapolateCenters(current *iterate, gradient []float64) []float64 {
	step := make([]float64, len(gradient))
	d.history.ComputeDirection(gradient, step, func(vector []float64) {
		for c, mass := range current.masses {
			kernel.ScaleVector(1/mass, vector[c*d.points.DimensionCount:][:d.points.DimensionCount])
		}
	})
	kernel.Axpy(1, current.centres, step)
	return step
}
