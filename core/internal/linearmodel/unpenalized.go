package linearmodel

import (
	"context"
	"errors"
	"math"
	"slices"

	"pare/core/internal/stats"
	"pare/core/kernel"
)

// The reasons for which a logistic regression has no maximum likelihood estimate.
var (
	ErrCollinear = errors.New("a term is constant or a linear combination of the others")
	ErrSeparated = errors.New("the terms separate the classes, completely or in part, so an estimate would be infinite")
)

// maxNewtonStepCount is far more than a finite estimate needs. Under separation the steps never shrink.
const maxNewtonStepCount = 30

// FitUnpenalizedLogistic returns the maximum likelihood coefficients of columns, fitted with an intercept to
// outcomes of 0 and 1, and their standard errors. If units is not nil, units[i] is the
// independent set, below unitCount, of row i, and the errors are cluster-robust.
// It standardises columns in place.
func FitUnpenalizedLogistic(ctx context.Context, columns [][]float64, outcomes []float64, units []int, unitCount int) (coefficients, standardErrors []float64, err error) {
	rowCount, size := len(outcomes), len(columns)+1
	design, scales := append(slices.Clip(columns), slices.Repeat([]float64{1}, rowCount)), make([]float64, len(columns))
	for j, column := range columns {
		var mean float64
		mean, scales[j] = stats.ComputeStandardization(column)
		kernel.ShiftDivide(column, mean, scales[j], column)
	}
	estimates, step, hessian := make([]float64, size), make([]float64, size), cholesky(kernel.NewVectors(size, size))
	residuals, weights, weighted := make([]float64, rowCount), make([]float64, rowCount), make([]float64, rowCount)
	for stepIndex := 0; ; stepIndex++ {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		clear(residuals)
		kernel.AddCombination(estimates, design, residuals)
		for i, logOdds := range residuals {
			probability, complement := 1/(1+math.Exp(-logOdds)), 1/(1+math.Exp(logOdds))
			residuals[i], weights[i] = outcomes[i]*complement-(1-outcomes[i])*probability, probability*complement
		}
		for j, column := range design {
			kernel.MultiplyElements(weights, column, weighted)
			kernel.ComputeDots(weighted, design[:j+1], hessian[j][:j+1])
		}
		rank := hessian.factorizeMatrix(slices.Repeat([]float64{1e-11 * float64(rowCount)}, size))
		if rank < size && stepIndex == 0 {
			return nil, nil, ErrCollinear
		} else if rank < size || stepIndex == maxNewtonStepCount {
			return nil, nil, ErrSeparated
		}
		kernel.ComputeDots(residuals, design, step)
		hessian.solveSystem(step)
		if kernel.Axpy(1, step, estimates); kernel.Dot(step, step) < 1e-16 {
			break
		}
	}
	for j, scale := range scales {
		inverseRow := make([]float64, size)
		inverseRow[j] = 1
		hessian.solveSystem(inverseRow)
		variance := inverseRow[j]
		if units != nil {
			clear(weighted)
			kernel.AddCombination(inverseRow, design, weighted)
			kernel.MultiplyElements(weighted, residuals, weighted)
			variance = stats.ComputeClusterVariance(weighted, units, unitCount)
		}
		coefficients, standardErrors = append(coefficients, estimates[j]/scale), append(standardErrors, math.Sqrt(variance)/scale)
	}
	return coefficients, standardErrors, nil
}
