package svm

import (
	"pare/core/methods/internal/scaled"
	"pare/core/result"
)

// marginTolerance is the violation of the optimality conditions at which a solver stops,
// in units of the margin or of the target's standard deviation.
const marginTolerance = 5e-3

// dualProblem is the dual of one machine, for two classes or for a numeric target: minimise
//
//	wᵀKw / 2 − Σ target[i] × w[i] + epsilon × Σ |w[i]|
//
// subject to Σ w[i] = 0 and low[i] ≤ w[i] ≤ high[i], where K is the kernel matrix of rows of x.
type dualProblem struct {
	x         *scaled.Matrix
	variables []dualVariable
	epsilon   float64
}

// dualVariable belongs to one row of x. For two classes the target is −1 or 1, and the bound on the other side is 0.
type dualVariable struct {
	row                       int
	target, low, high, weight float64
}

// binarySVM is one solution. Its decision value is Bias plus its weighted sum, and favours Second over First where it is positive.
type binarySVM struct {
	// First and Second are indices into the model's Present.
	First  int     `json:"first"`
	Second int     `json:"second"`
	Bias   float64 `json:"bias"`
	// Terms are the indices of the columns (linear kernel) or of the support vectors that Weights belong to.
	Terms   []int32        `json:"terms"`
	Weights result.Numbers `json:"weights"`
}

// addTerm appends a weight unless it is zero.
func (m *binarySVM) addTerm(term int, weight float64) {
	if weight != 0 {
		m.Terms, m.Weights = append(m.Terms, int32(term)), append(m.Weights, weight)
	}
}

// expandWeights returns the weights of all termCount terms.
func (m *binarySVM) expandWeights(termCount int) []float64 {
	weights := make([]float64, termCount)
	for k, term := range m.Terms {
		weights[term] = m.Weights[k]
	}
	return weights
}

// sumTerms returns the weighted sum of values, which has one element for every term.
func (m *binarySVM) sumTerms(values []float64) (sum float64) {
	terms, weights := m.Terms, m.Weights
	for ; len(terms) >= 4 && len(weights) >= 4; terms, weights = terms[4:], weights[4:] {
		sum += (weights[0]*values[terms[0]] + weights[1]*values[terms[1]]) + (weights[2]*values[terms[2]] + weights[3]*values[terms[3]])
	}
	for k, term := range terms {
		sum += weights[k] * values[term]
	}
	return sum
}
