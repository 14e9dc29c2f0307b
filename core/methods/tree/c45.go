// Package tree implements the C4.5 decision tree.
package tree

import (
	"context"
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/internal/cellindex"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/result"
)

// C45 is Quinlan's C4.5 decision tree, release 8.
var C45 = &estimator.Method{
	ID:    "c45",
	Title: "Decision tree (C4.5)",
	Help: "Splits the rows on one column at a time, choosing the highest gain ratio, and then prunes the branches that look like noise. " +
		"The tree can be read, needs no scaling, and takes categories and missing values as they are.",
	Citation:   "Quinlan (1993), C4.5: Programs for Machine Learning; Quinlan (1996), Improved use of continuous attributes in C4.5",
	Kind:       estimator.PredictorKind,
	HasListing: true,
	Params: estimator.Params{
		{
			Name: "confidence", Title: "Pruning confidence", Type: estimator.Float, Default: "0.25", Min: 1e-6, Max: 0.5,
			Help: "Smaller prunes more.",
		},
		{
			Name: "leaf", Title: "Minimum leaf size", Type: estimator.Int, Default: "2", Min: 1, Max: 1e6,
			Help: "A split must send at least this many rows down two of its branches.",
		},
		{Name: "prune", Title: "Prune", Type: estimator.Bool, Default: "true", Help: "Replaces a subtree by a leaf, or by its largest branch, where the estimated error is lower."},
	},
	Accepts:  dataset.Categories | dataset.MissingValues | dataset.Sparse,
	Targets:  dataset.ClassTarget,
	Fit:      fitC45,
	NewModel: func() estimator.Model { return new(decisionTree) },
	Cost: func(shape dataset.Shape, _ estimator.Settings) float64 {
		depth := 2 * math.Log2(shape.RowCount+1)
		if numeric.IsSparse(shape) {
			depth += shape.RowCount / 20 // sparse columns give unbalanced splits
		}
		return shape.CellCount * (1e-7 + depth*math.Sqrt(max(1, shape.ClassCount/2))*1e-8)
	},
}

type decisionTree struct {
	estimator.Notes
	Vocabulary cellindex.Vocabulary `json:"words"`
	Root       *node                `json:"root"`
}

// node is a node of a tree. An internal node tests Column: if Categorical it has a child per level, and otherwise
// one for the values up to Threshold and one for the rest.
type node struct {
	// Weights holds, per class, the weight of the training rows that reach the node.
	Weights     result.Numbers `json:"weights"`
	Children    []*node        `json:"children,omitempty"`
	Column      int            `json:"column,omitempty"`
	Categorical bool           `json:"categorical,omitempty"`
	Threshold   float64        `json:"threshold,omitempty"`

	// estimatedErrors is the subtree's pessimistic error count, valid during pruning.
	estimatedErrors float64
}

// allChildren is the child index of a missing value, whose row goes fractionally to every child.
const allChildren = -1

func (b *node) findChildIndex(v float64) int {
	switch {
	case math.IsNaN(v):
		return allChildren
	case b.Categorical:
		return int(v)
	case v <= b.Threshold:
		return 0
	}
	return 1
}

func fitC45(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	index, err := cellindex.BuildIndex(ctx, d.Features)
	if err != nil {
		return nil, err
	}
	samples := make([]sample, d.RowCount)
	for i := range samples {
		samples[i] = sample{int32(i), int32(d.Labels[i]), d.RowWeight(i)}
	}
	t := &decisionTree{Vocabulary: cellindex.NewVocabulary(d), Root: &node{Weights: sumClassWeights(samples, len(d.Classes))}}
	newSplitter(d, index, s.Float("leaf")).growSubtree(ctx, pendingNode{t.Root, samples}, index.Cells)
	t.Root.collapseSubtrees()
	if s.Bool("prune") {
		newPruner(d, s.Float("confidence")).pruneSubtree(ctx, t.Root, samples)
	}
	t.Root.visitNodes(func(b *node) {
		if len(b.Children) > 0 {
			t.Vocabulary.RecordColumn(d, b.Column)
		}
	})
	return t, ctx.Err()
}

func (b *node) visitNodes(visit func(*node)) {
	visit(b)
	for _, child := range b.Children {
		child.visitNodes(visit)
	}
}

// Predict implements estimator.Predictor.
func (t *decisionTree) Predict(ctx context.Context, d *dataset.Features) (estimator.Prediction, error) {
	classCount := len(t.Root.Weights)
	p := make([]float64, d.RowCount*classCount)
	for i := range d.RowCount {
		row := p[i*classCount:][:classCount]
		support := t.Root.accumulateLeaves(d, i, 1, row)
		for c := range row {
			row[c] *= support
		}
		classprob.ApplyLaplaceSmoothing(row, t.Root.Weights)
	}
	return estimator.NewProbabilities(p, len(t.Root.Weights)), ctx.Err()
}

// accumulateLeaves adds to p the class proportions of the leaves that the given fraction of row i reaches, and
// returns their training weight, weighted by the same fractions.
func (b *node) accumulateLeaves(d *dataset.Features, i int, fraction float64, p []float64) (support float64) {
	for len(b.Children) > 0 {
		next := b.findChildIndex(d.Columns[b.Column].At(i))
		if next == allChildren {
			for _, child := range b.Children {
				if weight := numeric.SumValues(child.Weights); weight > 0 {
					support += child.accumulateLeaves(d, i, fraction*weight/numeric.SumValues(b.Weights), p)
				}
			}
			return support
		}
		if numeric.SumValues(b.Children[next].Weights) == 0 {
			break // no training row in this node had the level
		}
		b = b.Children[next]
	}
	numeric.AddScaled(p, fraction/numeric.SumValues(b.Weights), b.Weights)
	return fraction * numeric.SumValues(b.Weights)
}
