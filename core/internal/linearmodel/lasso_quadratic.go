package linearmodel

import (
	"math"

	"pare/core/kernel"
	"pare/core/table"
)

// elasticNet is the penalty l1 × ‖β‖₁ + l2 × ‖β‖² / 2.
type elasticNet struct{ l1, l2 float64 }

// quadratic is a penalised quadratic in a working set of coefficients, solved by
// coordinate descent with Gram updates. Coefficient 0 is the intercept, which has no penalty.
type quadratic struct {
	gram [][]float64
	// gradient is that of the smooth part, without the penalty, at coefficients.
	coefficients, gradient []float64
	// isDuplicate marks columns that equal an earlier one up to sign. They stay at zero.
	isDuplicate []bool

	// factor belongs to the coefficients in factored, and to the quadratic penalty factorL2.
	// It is updated from one penalty to the next. A change of gram must set factored to nil.
	factor   cholesky
	factored []int
	factorL2 float64
}

// computeChange returns the exact change of coefficient j that minimises the objective, and its curvature.
func (q *quadratic) computeChange(j int, penalty elasticNet) (change, curvature float64) {
	diagonal := q.gram[j][j]
	if j == 0 {
		return -q.gradient[0] / diagonal, diagonal
	}
	correlation := diagonal*q.coefficients[j] - q.gradient[j]
	excess := math.Abs(correlation) - penalty.l1
	if curvature = diagonal + penalty.l2; excess <= 0 || q.isDuplicate[j] {
		return -q.coefficients[j], curvature
	}
	return math.Copysign(excess, correlation)/curvature - q.coefficients[j], curvature
}

// isOptimal reports whether every coefficient violates its optimality condition by at
// most tolerance, or else by at most standardErrors times the root of its curvature.
func (q *quadratic) isOptimal(penalty elasticNet, tolerance, standardErrors float64) bool {
	for j := range q.coefficients {
		change, curvature := q.computeChange(j, penalty)
		if math.Abs(change)*curvature > tolerance && math.Abs(change)*math.Sqrt(curvature) > standardErrors {
			return false
		}
	}
	return true
}

func (q *quadratic) countNonzeros() (count int) {
	for _, coefficient := range q.coefficients {
		if coefficient != 0 {
			count++
		}
	}
	return count
}

func (q *quadratic) applyChange(j int, change float64) {
	q.coefficients[j] += change
	kernel.Axpy(change, q.gram[j], q.gradient)
}

// minimizeObjective sweeps until no optimality condition is violated by more than tolerance.
// Coordinate descent crawls on collinear columns, so it takes Newton steps whenever the
// sweeps have cost about as much as a factorisation does, and at once if it can update a factor.
func (q *quadratic) minimizeObjective(penalty elasticNet, tolerance float64) (converged bool) {
	const maxUpdateRounds, maxNewtonRounds = 6, 50
	for round := 0; round < maxUpdateRounds && q.factored != nil && q.factorL2 == penalty.l2; round++ {
		q.takeNewtonSteps(penalty)
		if violation, _ := q.runSweep(penalty, tolerance); violation <= tolerance {
			return true
		}
	}
	for range maxNewtonRounds {
		for sweep, activeCount := 0, 0; sweep < 4+activeCount/4; sweep++ {
			var violation float64
			if violation, activeCount = q.runSweep(penalty, 0); violation <= tolerance {
				return true
			}
		}
		q.factored = nil
		q.takeNewtonSteps(penalty)
	}
	return false
}

// runSweep optimises in turn each coefficient whose violation exceeds minViolation. It returns the largest
// violation, and the number of coefficients that are nonzero or should be.
func (q *quadratic) runSweep(penalty elasticNet, minViolation float64) (maxViolation float64, activeCount int) {
	for j, coefficient := range q.coefficients {
		if coefficient == 0 && j > 0 && math.Abs(q.gradient[j]) <= penalty.l1 {
			continue
		}
		activeCount++
		change, curvature := q.computeChange(j, penalty)
		if violation := math.Abs(change) * curvature; violation > minViolation {
			if q.applyChange(j, change); violation > maxViolation {
				maxViolation = violation
			}
		}
	}
	return maxViolation, activeCount
}

// updateFactor makes factor that of the intercept and the nonzero coefficients.
func (q *quadratic) updateFactor(l2 float64) {
	isFactored, count := make([]bool, len(q.coefficients)), 0
	for a, j := range q.factored {
		if j > 0 && q.coefficients[j] == 0 && q.factor[a][a] != 0 {
			q.factor.removeVariable(a)
		}
		if q.factor[a][a] != 0 {
			isFactored[j] = true
			count++
		}
	}
	if count < len(q.factor) {
		q.dropRemovedVariables()
	}
	for j, coefficient := range q.coefficients {
		if isFactored[j] || j > 0 && coefficient == 0 {
			continue
		}
		q.factored = append(q.factored, j)
		row := table.TakeElements(q.gram[j], q.factored)
		// The small ridge turns a dependency into a long step, which ends at a zero coefficient.
		if row[len(row)-1] *= 1 + 1e-11; j > 0 {
			row[len(row)-1] += l2
		}
		q.factor = append(q.factor, row)
		q.factor.factorizeRow(len(row)-1, 0)
	}
	q.factorL2 = l2
}

// dropRemovedVariables deletes the rows and columns of factor whose diagonal is zero, or that factored does not list.
func (q *quadratic) dropRemovedVariables() {
	var kept []int
	for a := range q.factored {
		if q.factor[a][a] != 0 {
			kept = append(kept, a)
		}
	}
	for position, a := range kept {
		row := q.factor[a]
		for column, b := range kept[:position+1] {
			row[column] = row[b]
		}
		q.factor[position], q.factored[position] = row[:position+1], q.factored[a]
	}
	q.factor, q.factored = q.factor[:len(kept)], q.factored[:len(kept)]
}

// takeNewtonSteps moves to the minimum over the nonzero coefficients with their signs
// fixed. A step stops where a coefficient reaches zero, and the next one leaves that out.
func (q *quadratic) takeNewtonSteps(penalty elasticNet) {
	q.updateFactor(penalty.l2)
	direction, changes := make([]float64, len(q.factored)), make([]float64, len(q.coefficients))
	for {
		for a, j := range q.factored {
			if direction[a] = -q.gradient[j]; j > 0 {
				direction[a] -= penalty.l2*q.coefficients[j] + math.Copysign(penalty.l1, q.coefficients[j])
			}
		}
		q.factor.solveSystem(direction)
		step, blocking := 1.0, -1
		for a, j := range q.factored {
			if limit := -q.coefficients[j] / direction[a]; j > 0 && limit > 0 && limit < step {
				step, blocking = limit, a
			}
		}
		for a, j := range q.factored {
			if changes[j] = step * direction[a]; a == blocking {
				changes[j] = -q.coefficients[j]
			}
			q.coefficients[j] += changes[j]
		}
		if kernel.AddCombination(changes, q.gram, q.gradient); blocking < 0 {
			return
		}
		q.factor.removeVariable(blocking)
	}
}
