package tree

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/methods/internal/cellindex"
	"pare/core/methods/internal/numeric"
)

// collapseSubtrees replaces by a leaf each subtree whose training error is no lower than a leaf's. It returns the
// remaining training error.
func (b *node) collapseSubtrees() (errorCount float64) {
	for _, child := range b.Children {
		errorCount += child.collapseSubtrees()
	}
	if leafErrors := cellindex.SumMisclassifiedWeight(b.Weights); len(b.Children) == 0 || errorCount >= leafErrors-1e-3 {
		*b = node{Weights: b.Weights}
		return leafErrors
	}
	return errorCount
}

// pruner implements error-based pruning with subtree raising.
type pruner struct {
	d *dataset.Dataset
	// z is the normal quantile of the confidence.
	confidence, z    float64
	hasMissingValues bool
}

func newPruner(d *dataset.Dataset, confidence float64) *pruner {
	return &pruner{d, confidence, math.Sqrt2 * math.Erfinv(1-2*confidence), d.InputTags()&dataset.MissingValues != 0}
}

// pruneSubtree prunes the subtree of b bottom up, and sets its Weights and estimatedErrors from samples.
func (p *pruner) pruneSubtree(ctx context.Context, b *node, samples []sample) {
	const simplicityMargin = 0.1 // in errors, in favor of the simpler tree
	b.Weights = sumClassWeights(samples, len(b.Weights))
	leafErrors := p.estimateLeafErrors(b.Weights)
	if b.estimatedErrors = leafErrors; len(b.Children) == 0 || ctx.Err() != nil {
		return
	}
	partitions := b.partitionSamples(p.d, samples)
	subtreeErrors, largest := 0.0, 0
	for childIndex, child := range b.Children {
		p.pruneSubtree(ctx, child, partitions[childIndex])
		if subtreeErrors += child.estimatedErrors; numeric.SumValues(child.Weights) >= numeric.SumValues(b.Children[largest].Weights)-cellindex.Tolerance {
			largest = childIndex
		}
	}
	// Without missing values the largest child's own samples keep their leaves, so only the others need routing through
	// it.
	addedSamples := samples
	if !p.hasMissingValues {
		addedSamples = slices.Concat(slices.Delete(partitions, largest, largest+1)...)
	}
	switch raisedErrors := p.estimateErrorsWith(b.Children[largest], addedSamples); {
	case leafErrors <= min(subtreeErrors, raisedErrors)+simplicityMargin+cellindex.Tolerance:
		*b = node{Weights: b.Weights, estimatedErrors: leafErrors}
	case raisedErrors <= subtreeErrors+simplicityMargin+cellindex.Tolerance:
		*b = *b.Children[largest]
		p.pruneSubtree(ctx, b, samples)
	default:
		b.estimatedErrors = subtreeErrors
	}
}

// estimateErrorsWith returns the estimated errors of the pruned subtree b if it also received addedSamples.
func (p *pruner) estimateErrorsWith(b *node, addedSamples []sample) (errorCount float64) {
	if len(addedSamples) == 0 {
		if p.hasMissingValues {
			return 0
		}
		return b.estimatedErrors
	}
	if len(b.Children) == 0 {
		weights := sumClassWeights(addedSamples, len(b.Weights))
		if !p.hasMissingValues {
			numeric.AddScaled(weights, 1, b.Weights)
		}
		return p.estimateLeafErrors(weights)
	}
	for childIndex, partition := range b.partitionSamples(p.d, addedSamples) {
		errorCount += p.estimateErrorsWith(b.Children[childIndex], partition)
	}
	return errorCount
}

// estimateLeafErrors returns the upper confidence limit of the error count of a leaf with the given class weights.
func (p *pruner) estimateLeafErrors(weights []float64) float64 {
	n, errorCount := numeric.SumValues(weights), cellindex.SumMisclassifiedWeight(weights)
	switch {
	case n < cellindex.Tolerance:
		return 0
	case errorCount < 1:
		// The limit for no errors is exact. Fractions of an error are interpolated.
		zeroErrorLimit := n * (1 - math.Pow(p.confidence, 1/n))
		return zeroErrorLimit + errorCount*(p.computeUpperLimit(n, 1)-zeroErrorLimit)
	}
	return p.computeUpperLimit(n, errorCount)
}

// computeUpperLimit returns Wilson's upper limit, with a continuity correction, for errorCount errors in n rows.
func (p *pruner) computeUpperLimit(n, errorCount float64) float64 {
	if errorCount+0.5 >= n {
		return max(n, errorCount)
	}
	rate, z2 := (errorCount+0.5)/n, p.z*p.z
	return n * (rate + z2/(2*n) + p.z*math.Sqrt(rate*(1-rate)/n+z2/(4*n*n))) / (1 + z2/n)
}
