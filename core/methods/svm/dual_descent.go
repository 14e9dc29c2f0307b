package svm

import (
	"context"
	"math"

	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/internal/scaled"
)

// dualDescent is dual coordinate descent for the linear kernel. Updating one dual weight at
// a time cannot keep their sum at zero, as an unpenalised bias requires, so that constraint
// is an augmented Lagrangian whose multiplier is the bias. It reaches SMO's solution in far less work.
//
// Rows are centred, which speeds up convergence, but only implicitly, so that they stay
// sparse: the primal coefficients are uncentered − weightSum × center.
type dualDescent struct {
	x                  *scaled.Matrix
	variables          []descentVariable
	uncentered, center []float64
	// weightSum is the sum of the dual weights, and sumPenalty the factor of its quadratic penalty.
	weightSum, sumPenalty, epsilon               float64
	uncenteredDotCenter, centerSquaredNorm, bias float64
}

type descentVariable struct {
	dualVariable
	dotCenter, curvature float64
}

func newDualDescent(problem dualProblem) *dualDescent {
	x, n := problem.x, float64(len(problem.variables))
	s := &dualDescent{
		x: x, variables: make([]descentVariable, len(problem.variables)), epsilon: problem.epsilon,
		uncentered: make([]float64, x.Columns), center: make([]float64, x.Columns),
	}
	for _, variable := range problem.variables {
		x.AddRow(variable.row, 1/n, s.center)
	}
	s.centerSquaredNorm = kernel.Dot(s.center, s.center)
	var variance, totalCost float64
	for k, variable := range problem.variables {
		dotCenter := x.DotRow(variable.row, s.center)
		squaredDistance := max(0, x.ComputeSquaredNorm(variable.row)-2*dotCenter+s.centerSquaredNorm)
		s.variables[k] = descentVariable{variable, dotCenter, squaredDistance}
		variance, totalCost = variance+squaredDistance/n, totalCost+max(variable.high, -variable.low)
	}
	s.sumPenalty = max(variance/10, 1/totalCost)
	for k := range s.variables {
		s.variables[k].curvature += s.sumPenalty
	}
	return s
}

// solveByDualDescent shrinks the problem: variables that are held at a bound are skipped until
// the rest meet a goal, and then a full pass sets a tighter one. On a few rows the bias can
// oscillate between such passes for ever, so shrinking ends once they stop making progress.
func solveByDualDescent(ctx context.Context, problem dualProblem, shuffler numeric.Shuffler) (machine binarySVM, converged bool) {
	// A variable is skipped if its slack exceeds shrinkFraction of the last violation, and a goal is goalFraction of it.
	const maxStalledPasses, shrinkFraction, goalFraction = 50, 0.1, 0.1
	s, n := newDualDescent(problem), len(problem.variables)
	order := numeric.ListIndices(n)
	active, shrinkThreshold, goal := order, math.Inf(1), 0.0
	bestViolation, stalledPasses, isOrdered := math.Inf(1), 0, false
	for budget := min(1_000_000+1000*n, 20_000_000+50*n); budget > 0 && !converged && ctx.Err() == nil; {
		budget -= len(active) + 1
		if !isOrdered {
			shuffler.ShuffleIndices(active)
		}
		isFullPass := len(active) == n
		keptCount, violation := s.runPass(active, shrinkThreshold)
		s.bias += s.sumPenalty * s.weightSum
		violation = max(violation, math.Abs(s.sumPenalty*s.weightSum))
		if isFullPass {
			converged, goal = violation <= marginTolerance, max(violation*goalFraction, marginTolerance/2)
			if stalledPasses++; violation < bestViolation*0.9 && stalledPasses <= maxStalledPasses {
				bestViolation, stalledPasses = violation, 0
			}
		}
		active, shrinkThreshold, isOrdered = active[:keptCount], violation*shrinkFraction, false
		if violation <= goal || keptCount == 0 || stalledPasses > maxStalledPasses {
			// A full pass that will update few variables reads the rows in memory order, which avoids cache misses.
			active, isOrdered = order, keptCount < n/4 && stalledPasses == 0
			for k := 0; isOrdered && k < n; k++ {
				order[k] = int32(k)
			}
		}
	}
	kernel.Axpy(-s.weightSum, s.center, s.uncentered)
	machine.Bias = s.bias - kernel.Dot(s.uncentered, s.center)
	for j, coefficient := range s.uncentered {
		machine.addTerm(j, coefficient)
	}
	return machine, converged
}

// runPass optimises each active variable in turn. It moves to the end of active those that
// their gradient holds in place by more than shrinkThreshold, and returns the number of the
// others and the largest violation of the optimality conditions that it met.
func (s *dualDescent) runPass(active []int32, shrinkThreshold float64) (keptCount int, maxViolation float64) {
	for position, k := range active {
		v := &s.variables[k]
		decision := s.x.DotRow(v.row, s.uncentered) - s.uncenteredDotCenter + s.weightSum*(s.centerSquaredNorm-v.dotCenter+s.sumPenalty) + s.bias
		// A weight moves within one side of zero: its own or, from zero, the side that the residual favours.
		residual, low, high := v.target-decision, v.low, v.high
		if v.weight > 0 || v.weight == 0 && high > 0 && (residual > 0 || low == 0) {
			residual, low = residual-s.epsilon, 0
		} else {
			residual, high = residual+s.epsilon, 0
		}
		slack := 0.0
		switch v.weight {
		case low:
			slack = -residual
		case high:
			slack = residual
		}
		if slack > shrinkThreshold {
			continue
		}
		active[position], active[keptCount] = active[keptCount], k
		keptCount++
		if slack > 0 {
			continue
		}
		if math.Abs(residual) > maxViolation {
			maxViolation = math.Abs(residual)
		}
		weight := v.weight + residual/v.curvature
		if !(weight > low) {
			weight = low
		} else if weight > high {
			weight = high
		}
		step := weight - v.weight
		s.x.AddRow(v.row, step, s.uncentered)
		v.weight, s.weightSum, s.uncenteredDotCenter = weight, s.weightSum+step, s.uncenteredDotCenter+step*v.dotCenter
	}
	return keptCount, maxViolation
}
