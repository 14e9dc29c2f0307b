package tree

import (
	"fmt"

	"pare/core/estimator"
	"pare/core/methods/internal/cellindex"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/result"
)

// Explain implements estimator.Explainer.
func (t *decisionTree) Explain() estimator.Explanation {
	var leafWeights [][]float64
	t.Root.visitNodes(func(b *node) {
		if len(b.Children) == 0 && numeric.SumValues(b.Weights) > 0 {
			leafWeights = append(leafWeights, b.Weights)
		}
	})
	if len(leafWeights) == 1 {
		return t.Vocabulary.BuildListing([]string{"always → " + t.Vocabulary.FormatOutcome(t.Root.Weights)}, "No split reduces the estimated error.")
	}
	return t.Vocabulary.BuildListing(t.appendLines(nil, t.Root, ""), fmt.Sprintf("%s leaves, on %s. A row with a missing value is divided among the branches.",
		result.FormatInteger(len(leafWeights)), result.FormatCount(len(t.Vocabulary.Columns), "column")), leafWeights...)
}

func (t *decisionTree) appendLines(lines []string, b *node, indent string) []string {
	hasUnseenLevel := false
	for childIndex, child := range b.Children {
		condition := t.Vocabulary.FormatCondition(b.Column, [...]string{cellindex.AtMost, cellindex.Above}[childIndex&1], b.Threshold)
		if b.Categorical {
			condition = t.Vocabulary.FormatCondition(b.Column, cellindex.Equal, float64(childIndex))
		}
		switch {
		case numeric.SumValues(child.Weights) == 0:
			hasUnseenLevel = true
		case len(child.Children) == 0:
			lines = append(lines, indent+condition+" → "+t.Vocabulary.FormatOutcome(child.Weights))
		default:
			lines = t.appendLines(append(lines, indent+condition), child, indent+"│  ")
		}
	}
	if hasUnseenLevel {
		lines = append(lines, indent+"any other "+t.Vocabulary.Columns[b.Column]+" → "+t.Vocabulary.Classes[classprob.FindArgmax(b.Weights)]+" (no rows)")
	}
	return lines
}
