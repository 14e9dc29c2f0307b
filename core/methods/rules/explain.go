package rules

import (
	"fmt"
	"strings"

	"pare/core/estimator"
	"pare/core/result"
)

// Explain implements estimator.Explainer.
func (m *ruleList) Explain() estimator.Explanation {
	var lines []string
	ruleWeights := [][]float64{m.DefaultWeights}
	for _, r := range m.Rules {
		ruleWeights = append(ruleWeights, r.Weights)
		var conditions []string
		for _, c := range r.Conditions {
			conditions = append(conditions, m.Vocabulary.FormatCondition(c.Column, c.Relation, c.Value))
		}
		lines = append(lines, "if "+strings.Join(conditions, " and ")+" → "+m.Vocabulary.FormatOutcome(r.Weights))
	}
	if len(lines) == 0 {
		return m.Vocabulary.BuildListing([]string{"always → " + m.Vocabulary.FormatOutcome(m.DefaultWeights)}, "No rule shortens the description length.")
	}
	return m.Vocabulary.BuildListing(append(lines, "otherwise → "+m.Vocabulary.FormatOutcome(m.DefaultWeights)),
		fmt.Sprintf("%s, on %s. The first rule that matches a row decides, and a missing value matches no condition.",
			result.FormatCount(len(m.Rules), "rule"), result.FormatCount(len(m.Vocabulary.Columns), "column")), ruleWeights...)
}
