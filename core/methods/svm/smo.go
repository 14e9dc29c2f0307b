package svm

import (
	"context"
	"math"
	"slices"

	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
	"pare/core/table"
)

const (
	// excludedOffset keeps a variable at its bound from being chosen to move past it.
	excludedOffset = 1e30
	// minPairCurvature stands for the curvature between two equal rows.
	minPairCurvature = 1e-12
	// minLargeSize is the number of variables from which shrinking and float32 distances repay their copies.
	minLargeSize = 256
)

// smoSolver is sequential minimal optimisation with second-order pair selection (Fan, Chen
// and Lin, 2005). Its vectors are padded to a multiple of kernel.L2BlockSize.
type smoSolver struct {
	cache     *kernelCache
	variables []dualVariable
	epsilon   float64
	// residuals[i] is row i's target less its decision value without the bias. Adding upOffsets[i]
	// gives the gain per unit of raising its weight, and adding downOffsets[i] the cost of lowering it.
	residuals, upOffsets, downOffsets []float64
	diagonal, scratch                 []float64
}

func newSMOSolver(cache *kernelCache, variables []dualVariable, epsilon float64, residuals, diagonal []float64) *smoSolver {
	length := numeric.RoundUp(len(variables), kernel.L2BlockSize)
	padding := make([]float64, length-len(variables))
	s := &smoSolver{
		cache: cache, variables: variables, epsilon: epsilon, residuals: append(residuals, padding...), diagonal: append(diagonal, padding...),
		upOffsets: slices.Repeat([]float64{-excludedOffset}, length), downOffsets: slices.Repeat([]float64{excludedOffset}, length),
		scratch: make([]float64, length),
	}
	for i, variable := range variables {
		s.setWeight(i, variable.weight)
	}
	return s
}

func solveBySMO(ctx context.Context, problem dualProblem, function kernelFunction) (machine binarySVM, converged bool) {
	n := len(problem.variables)
	rowIndices, residuals := make([]int, n), make([]float64, n)
	for i, variable := range problem.variables {
		rowIndices[i], residuals[i] = variable.row, variable.target
	}
	computeRow, diagonal := function.prepareRows(problem.x, rowIndices)
	s := newSMOSolver(newKernelCache(n, maxCacheBytes, computeRow), problem.variables, problem.epsilon, residuals, diagonal)
	defer s.cache.releaseRows()
	remainingSteps := 100_000 + 200*min(n, 2000)
	converged = s.solveDual(ctx, &remainingSteps)
	if top, bottom := s.findExtremes(); top > -excludedOffset/2 && bottom < excludedOffset/2 && !math.IsInf(top+bottom, 0) {
		machine.Bias = (top + bottom) / 2
	}
	for _, variable := range s.variables {
		machine.addTerm(variable.row, variable.weight)
	}
	return machine, converged
}

// setWeight also updates the offsets of variable i.
func (s *smoSolver) setWeight(i int, weight float64) {
	variable, epsilon := &s.variables[i], s.epsilon
	variable.weight, s.upOffsets[i], s.downOffsets[i] = weight, -epsilon, epsilon
	if weight >= variable.high {
		s.upOffsets[i] = -excludedOffset
	} else if weight < 0 {
		s.upOffsets[i] = epsilon
	}
	if weight <= variable.low {
		s.downOffsets[i] = excludedOffset
	} else if weight > 0 {
		s.downOffsets[i] = -epsilon
	}
}

// findExtremes returns the largest gain of raising a weight and the smallest cost of lowering
// one. At the optimum the bias lies between them.
func (s *smoSolver) findExtremes() (top, bottom float64) {
	top, bottom = -excludedOffset, excludedOffset
	for i, residual := range s.residuals {
		top, bottom = max(top, residual+s.upOffsets[i]), min(bottom, residual+s.downOffsets[i])
	}
	return top, bottom
}

// solveDual takes steps, counting down remainingSteps, until no pair violates the optimality
// conditions by more than marginTolerance. It shrinks the problem at intervals.
func (s *smoSolver) solveDual(ctx context.Context, remainingSteps *int) (converged bool) {
	for *remainingSteps > 0 && ctx.Err() == nil {
		for step := 0; step < max(minLargeSize, len(s.variables)/2) && (step%64 > 0 || ctx.Err() == nil); step++ {
			up := kernel.FindMaxSum(s.residuals, s.upOffsets, s.scratch)
			upRow := s.cache.getRow(up)
			down := s.selectPartner(up, upRow)
			if down < 0 {
				top, bottom := s.findExtremes() // NaN if the kernel has overflowed
				return top-bottom <= marginTolerance
			}
			amount := s.movePair(up, down, upRow[down])
			s.subtractRow(amount, upRow)
			s.subtractRow(-amount, s.cache.getRow(down))
			for _, i := range [...]int{up, down} {
				// A weight at a bound seldom moves again.
				if v := &s.variables[i]; v.weight == 0 || v.weight >= v.high || v.weight <= v.low {
					s.cache.deprioritizeRow(i)
				}
			}
			*remainingSteps--
		}
		s.solveShrunkProblem(ctx, remainingSteps)
	}
	return false
}

// selectPartner returns the variable that gains most from moving weight to variable up, or −1
// if none violates the optimality conditions with it by more than marginTolerance.
func (s *smoSolver) selectPartner(up int, upRow []float64) int {
	top := s.residuals[up] + s.upOffsets[up]
	findBest := func(minSlope float64) int {
		return kernel.FindBestPair(s.residuals, s.downOffsets, s.diagonal, upRow, top, s.diagonal[up], minSlope, minPairCurvature)
	}
	down := findBest(0)
	if down >= 0 && top-(s.residuals[down]+s.downOffsets[down]) <= marginTolerance && findBest(marginTolerance) < 0 {
		return -1
	}
	return down
}

// subtractRow updates the residuals for a change of the weight that has that kernel row.
func (s *smoSolver) subtractRow(change float64, row []float64) {
	kernel.Axpy(-change, row[:len(s.variables)], s.residuals)
}

// movePair moves the optimal amount of weight from variable down to variable up, and returns
// it. It stops at a bound, or at zero, where the slope of the ε-insensitive loss changes.
func (s *smoSolver) movePair(up, down int, kernelValue float64) float64 {
	rising, falling := s.variables[up], s.variables[down]
	if rising.weight < 0 {
		rising.high = 0
	}
	if falling.weight > 0 {
		falling.low = 0
	}
	slope := (s.residuals[up] + s.upOffsets[up]) - (s.residuals[down] + s.downOffsets[down])
	curvature := max(minPairCurvature, s.diagonal[up]+s.diagonal[down]-2*kernelValue)
	rise, fall := rising.high-rising.weight, falling.weight-falling.low
	amount := min(slope/curvature, rise, fall)
	// Counting back from the bounds lands on them exactly.
	s.setWeight(up, rising.high-(rise-amount))
	s.setWeight(down, falling.low+(fall-amount))
	return amount
}

// solveShrunkProblem solves for the variables that are in a violating pair, with the others
// fixed, if they are few enough. Their kernel rows are gathered from this problem's.
func (s *smoSolver) solveShrunkProblem(ctx context.Context, remainingSteps *int) {
	top, bottom := s.findExtremes()
	var active []int
	for i := range s.variables {
		if s.residuals[i]+s.upOffsets[i] >= bottom || s.residuals[i]+s.downOffsets[i] <= top {
			active = append(active, i)
		}
	}
	if len(s.variables) < minLargeSize || len(active) > len(s.variables)/3 || len(active) < 2 {
		return
	}
	cache := newKernelCache(len(active), s.cache.maxBytes/4, func(k int, row []float64) {
		fullRow := s.cache.getRow(active[k])
		for position, i := range active {
			row[position] = fullRow[i]
		}
	})
	defer cache.releaseRows()
	shrunk := newSMOSolver(cache, table.TakeElements(s.variables, active), s.epsilon, table.TakeElements(s.residuals, active), table.TakeElements(s.diagonal, active))
	shrunk.solveDual(ctx, remainingSteps)
	for k, i := range active {
		if change := shrunk.variables[k].weight - s.variables[i].weight; change != 0 {
			s.subtractRow(change, s.cache.getRow(i))
			s.setWeight(i, shrunk.variables[k].weight)
		}
	}
}
