// Package entropy computes entropies quickly, for trees, rules and rankers.
package entropy

import "pare/core/kernel"

// Table computes x ln x.
type Table struct {
	logTable *kernel.LogTable
	// integerTerms[n] is n ln n. Counts are integers unless rows have weights or missing values.
	integerTerms []float64
}

// NewTable returns a table that caches the terms of counts up to maxCount.
func NewTable(maxCount int) *Table {
	e := &Table{kernel.GetLogTable(), make([]float64, min(maxCount, 1<<21)+1)}
	for n := 2; n < len(e.integerTerms); n++ {
		e.integerTerms[n] = float64(n) * e.logTable.ComputeLog(float64(n))
	}
	return e
}

// IntegerTerms returns n ln n for each cached n, for a loop that cannot afford a call per term.
func (e *Table) IntegerTerms() []float64 { return e.integerTerms }

// ComputeTerm returns x ln x.
func (e *Table) ComputeTerm(x float64) float64 {
	if i := uint(int(x)); float64(int(i)) == x && i < uint(len(e.integerTerms)) {
		return e.integerTerms[i]
	}
	return x * e.logTable.ComputeLog(x)
}

// SumTwoTerms returns a ln a + b ln b.
func (e *Table) SumTwoTerms(a, b float64) float64 {
	if i, j := uint(int(a)), uint(int(b)); float64(int(i)) == a && float64(int(j)) == b && i < uint(len(e.integerTerms)) && j < uint(len(e.integerTerms)) {
		return e.integerTerms[i] + e.integerTerms[j]
	}
	// Subtracting weights can leave a tiny negative value in place of 0; the logarithm ignores its sign.
	return a*e.logTable.ComputeLog(a) + b*e.logTable.ComputeLog(b)
}

// ComputeWeightedEntropy returns the entropy of the distribution weights, in nats, times their sum.
func (e *Table) ComputeWeightedEntropy(weights []float64) float64 {
	total, terms := 0.0, 0.0
	for _, w := range weights {
		total, terms = total+w, terms+e.ComputeTerm(w)
	}
	return e.ComputeTerm(total) - terms
}
