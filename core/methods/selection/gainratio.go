package selection

import "pare/core/estimator"

// GainRatio ranks columns by information gain divided by their own entropy.
var GainRatio = newContingencyRanker(estimator.Method{
	ID:    "gain-ratio",
	Title: "Gain ratio",
	Help: "Divides each column's information gain by the column's own entropy. " +
		"That removes the advantage of having many levels, but favours columns that single out a few rows.",
	Citation: "Quinlan (1993). C4.5: Programs for Machine Learning. Morgan Kaufmann.",
}, func(t *contingencyTable) float64 {
	mutualInformation, columnEntropy, _ := t.computeInformation()
	if mutualInformation == 0 {
		return 0
	}
	return mutualInformation / columnEntropy
})
