package selection

import "pare/core/estimator"

// InfoGain ranks columns by their mutual information with the class, in bits.
var InfoGain = newContingencyRanker(estimator.Method{
	ID:    "info-gain",
	Title: "Information gain",
	Help: "Scores each column by how many bits knowing it tells about the class, after cutting numbers into the intervals that separate the classes. " +
		"It is quick, but judges each column alone, so it keeps near-copies.",
	Citation: "Quinlan (1986). Induction of decision trees. Machine Learning 1, 81–106.",
}, func(t *contingencyTable) float64 {
	mutualInformation, _, _ := t.computeInformation()
	return mutualInformation
})
