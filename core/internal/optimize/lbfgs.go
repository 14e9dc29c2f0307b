// Package optimize minimises smooth functions. It stands in for gonum's optimize,
// which imports gonum's mat and would exceed the size limit of the first load.
package optimize

import (
	"context"
	"slices"

	"pare/core/kernel"
)

// MinimizeConvex moves x to the minimum of a smooth convex function by L-BFGS. It
// reports whether the squared gradient norm fell to tolerance within maxEvaluations
// calls of computeGradient. Coordinates should be scaled to about unit curvature.
//
// The function's value is never needed, which saves a logarithm per row of a log
// loss: the line search tests the slope at the end of a step (Hager and Zhang's
// approximate Wolfe condition).
func MinimizeConvex(ctx context.Context, x []float64, computeGradient func(x, gradient []float64), tolerance float64, maxEvaluations int) (bool, error) {
	vectors := kernel.NewVectors(4, len(x))
	gradient, direction, next, nextGradient := vectors[0], vectors[1], vectors[2], vectors[3]
	history := NewHistory(max(3, min(12, 4_000_000/len(x))))
	computeGradient(x, gradient)
	for kernel.Dot(gradient, gradient) > tolerance {
		history.ComputeDirection(gradient, direction, history.scaleByLastStep)
		slope := kernel.Dot(gradient, direction)
		for step := 1.0; ; {
			if maxEvaluations--; maxEvaluations < 0 || ctx.Err() != nil {
				return false, ctx.Err()
			}
			copy(next, x)
			kernel.Axpy(step, direction, next)
			computeGradient(next, nextGradient)
			factor := ComputeBacktrackingFactor(slope, kernel.Dot(nextGradient, direction))
			if factor == 1 {
				break
			}
			step *= factor
		}
		history.AddStep(x, next, gradient, nextGradient)
		copy(x, next)
		gradient, nextGradient = nextGradient, gradient
	}
	return true, nil
}

// ComputeBacktrackingFactor returns 1 if a step along a descent direction of a convex
// function is acceptable, given the slopes at its start (negative) and its end.
// Otherwise it returns the secant estimate of the factor by which to shorten the step.
func ComputeBacktrackingFactor(startSlope, endSlope float64) float64 {
	if endSlope <= -0.5*startSlope {
		return 1
	}
	return max(0.01, min(0.5, startSlope/(startSlope-endSlope)))
}

// History is the L-BFGS approximation of the inverse Hessian.
type History struct {
	capacity int
	// pairs is ordered from oldest to newest, and spare is storage for the next one.
	pairs []correctionPair
	spare correctionPair
}

type correctionPair struct {
	step, gradientChange []float64
	// curvature is Dot(step, gradientChange), and alpha is scratch for the two-loop recursion.
	curvature, alpha float64
}

// NewHistory returns a History that keeps the latest capacity steps.
func NewHistory(capacity int) *History { return &History{capacity: capacity} }

// IsEmpty reports whether no step is recorded.
func (h *History) IsEmpty() bool { return len(h.pairs) == 0 }

// ClearSteps discards all recorded steps.
func (h *History) ClearSteps() { h.pairs = nil }

// AddStep records a step from x to next. A step without positive curvature is discarded.
func (h *History) AddStep(x, next, gradient, nextGradient []float64) {
	pair := &h.spare
	pair.step, pair.gradientChange = append(pair.step[:0], next...), append(pair.gradientChange[:0], nextGradient...)
	kernel.Axpy(-1, x, pair.step)
	kernel.Axpy(-1, gradient, pair.gradientChange)
	if pair.curvature = kernel.Dot(pair.step, pair.gradientChange); !(pair.curvature > 0) {
		return
	}
	if h.pairs, h.spare = append(h.pairs, h.spare), (correctionPair{}); len(h.pairs) > h.capacity {
		h.spare = h.pairs[0]
		h.pairs = slices.Delete(h.pairs, 0, 1)
	}
}

// ComputeDirection sets direction to the quasi-Newton step for gradient, by the two-loop
// recursion. applyInitial multiplies a vector, in place, by the initial inverse Hessian.
func (h *History) ComputeDirection(gradient, direction []float64, applyInitial func(vector []float64)) {
	kernel.ShiftScale(gradient, 0, -1, direction)
	for k := range slices.Backward(h.pairs) {
		pair := &h.pairs[k]
		pair.alpha = kernel.Dot(pair.step, direction) / pair.curvature
		kernel.Axpy(-pair.alpha, pair.gradientChange, direction)
	}
	applyInitial(direction)
	for _, pair := range h.pairs {
		kernel.Axpy(pair.alpha-kernel.Dot(pair.gradientChange, direction)/pair.curvature, pair.step, direction)
	}
}

// scaleByLastStep applies the usual initial inverse Hessian: the multiple of the identity that fits the latest step.
func (h *History) scaleByLastStep(vector []float64) {
	if !h.IsEmpty() {
		last := h.pairs[len(h.pairs)-1]
		kernel.ScaleVector(last.curvature/kernel.Dot(last.gradientChange, last.gradientChange), vector)
	}
}
