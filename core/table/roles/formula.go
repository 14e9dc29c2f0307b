package roles

import (
	"math"
	"slices"

	"pare/core/kernel"
	"pare/core/table"
)

const (
	// maxFormulaRows is the number of evenly spaced rows in which a formula is sought.
	maxFormulaRows = 200
	// maxFormulaTerms is the maximum number of columns in a formula.
	maxFormulaTerms = 12
	// minRowsPerTerm keeps a formula from fitting by chance, even among very many columns.
	minRowsPerTerm = 10
	// maxFormulaCells bounds the cells that are read for all terms after the second.
	maxFormulaCells = 4_000_000
	// maxFormulaError is the maximum root mean square residual, as a fraction of the outcome's interquartile range,
	// which unlike its variance no outlier inflates. For a normal outcome it is an R² of 0.999.
	maxFormulaError = 0.025
)

// findFormulaTerms returns a few of features of which outcome is almost exactly a linear function, as a total is of
// its parts, or nil. It selects them by forward stepwise least squares, and then drops those that are not needed.
func findFormulaTerms(outcome *table.Column, features []*table.Column) []*table.Column {
	isUnusable := func(c *table.Column) bool { return c.Kind != table.Numeric || c.Sparse }
	if isUnusable(outcome) {
		return nil
	}
	var rows []int
	stride := (len(outcome.Values)-outcome.MissingCount())/maxFormulaRows + 1
	for i := 0; i < len(outcome.Values); i++ {
		if !math.IsNaN(outcome.Values[i]) {
			rows, i = append(rows, i), i+stride-1
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(features), isUnusable)
	maxTermCount := min(maxFormulaTerms, 2+maxFormulaCells/(1+len(rows)*len(candidates)))
	var terms []*table.Column
	for fit := fitLeastSquares(outcome, nil, rows); !fit.isExact; fit = fitLeastSquares(outcome, terms, rows) {
		if len(terms) == maxTermCount || len(fit.rows) < minRowsPerTerm*max(2, len(terms)+1) {
			return nil
		}
		best := fit.findBestTerm(candidates)
		if best == nil {
			return nil
		}
		terms = append(terms, best)
	}
	for k := range slices.Backward(terms) {
		if others := slices.Delete(slices.Clone(terms), k, k+1); fitLeastSquares(outcome, others, rows).isExact {
			terms = others
		}
	}
	return terms
}

// leastSquaresFit is the regression of an outcome on some columns, over the rows in which none is missing.
type leastSquaresFit struct {
	rows []int
	// basis is an orthonormal basis of the centred columns.
	basis    [][]float64
	residual []float64
	// isExact reports that residual is within maxFormulaError, on enough rows.
	isExact bool
}

func fitLeastSquares(outcome *table.Column, terms []*table.Column, rows []int) *leastSquaresFit {
	fit := &leastSquaresFit{rows: slices.DeleteFunc(slices.Clone(rows), func(i int) bool {
		return slices.ContainsFunc(terms, func(c *table.Column) bool { return math.IsNaN(c.Values[i]) })
	})}
	rowCount := len(fit.rows)
	if rowCount < minRowsPerTerm*max(2, len(terms)) {
		return fit
	}
	fit.residual = make([]float64, rowCount)
	fit.orthogonalizeColumn(outcome, fit.residual)
	sorted := slices.Sorted(slices.Values(fit.residual))
	maxError := maxFormulaError * (sorted[3*rowCount/4] - sorted[rowCount/4])
	for _, c := range terms {
		vector := make([]float64, rowCount)
		if squares := fit.orthogonalizeColumn(c, vector); squares > 0 {
			kernel.ScaleVector(1/math.Sqrt(squares), vector)
			fit.basis = append(fit.basis, vector)
		}
	}
	fit.isExact = fit.orthogonalizeColumn(outcome, fit.residual) < maxError*maxError*float64(rowCount-len(terms)-1)
	return fit
}

// orthogonalizeColumn writes to vector the part of c that the intercept and the basis do not explain, with the mean
// for a missing value. It returns its sum of squares, or 0 if that is only rounding error.
func (fit *leastSquaresFit) orthogonalizeColumn(c *table.Column, vector []float64) float64 {
	sum, count := 0.0, 0.0
	for k, i := range fit.rows {
		if vector[k] = c.Values[i]; !math.IsNaN(vector[k]) {
			sum, count = sum+vector[k], count+1
		}
	}
	mean := sum / count
	for k, v := range vector {
		if vector[k] = v - mean; math.IsNaN(v) {
			vector[k] = 0
		}
	}
	totalSquares := kernel.Dot(vector, vector)
	for _, axis := range fit.basis {
		kernel.Axpy(-kernel.Dot(axis, vector), axis, vector)
	}
	if squares := kernel.Dot(vector, vector); squares > 1e-16*totalSquares {
		return squares
	}
	return 0
}

// findBestTerm returns the first of candidates that would reduce the residual most, or nil if none would.
func (fit *leastSquaresFit) findBestTerm(candidates []*table.Column) (best *table.Column) {
	vector, maxReduction := make([]float64, len(fit.rows)), 0.0
	for _, c := range candidates {
		if squares := fit.orthogonalizeColumn(c, vector); squares > 0 {
			if dot := kernel.Dot(vector, fit.residual); dot*dot/squares > maxReduction*(1+1e-9) {
				best, maxReduction = c, dot*dot/squares
			}
		}
	}
	return best
}
