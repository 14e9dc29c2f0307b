package selection

import "pare/core/estimator"

// ChiSquared ranks columns by Pearson's statistic against the class.
var ChiSquared = newContingencyRanker(estimator.Method{
	ID:    "chi-squared",
	Title: "Chi-squared",
	Help: "Scores each column by how far its counts in each class are from what independence would give, after cutting numbers into intervals. " +
		"It judges each column alone, and does not depend on how values are coded.",
	Citation: "Liu and Setiono (1995). Chi2: feature selection and discretization of numeric attributes. ICTAI, 388–391.",
}, func(t *contingencyTable) float64 {
	fraction := 0.0 // the statistic per unit of weight
	for r, rowSum := range t.rowSums {
		for c, observed := range t.getRow(r) {
			if expected := rowSum * t.columnSums[c] / t.total; expected > 0 {
				fraction += (observed - expected) * (observed - expected) / (expected * t.total)
			}
		}
	}
	return snapToZero(fraction) * t.total
})
