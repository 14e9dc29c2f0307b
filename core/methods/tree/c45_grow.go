package tree

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/methods/internal/cellindex"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/table"
)

// sample is a training row, or a fraction of it, in a node.
type sample struct {
	row, class int32
	weight     float64
}

func sumClassWeights(samples []sample, classCount int) []float64 {
	weights := make([]float64, classCount)
	for _, m := range samples {
		weights[m.class] += m.weight
	}
	return weights
}

// partitionSamples returns the samples of each child of b. It may reorder samples.
func (b *node) partitionSamples(d *dataset.Dataset, samples []sample) [][]sample {
	column := &d.Columns[b.Column]
	if b.Categorical || column.Sparse {
		return b.partitionFractionally(column, samples)
	}
	values, threshold, low, missing := column.Values, b.Threshold, 0, 0
	for k, m := range samples {
		v := values[m.row]
		samples[k], samples[low] = samples[low], m
		low, missing = low+numeric.BoolToInt(v <= threshold), missing+numeric.BoolToInt(math.IsNaN(v))
	}
	if missing > 0 {
		return b.partitionFractionally(column, samples)
	}
	return [][]sample{samples[:low], samples[low:]}
}

// partitionFractionally is partitionSamples for any column. A row with a missing value goes to every child, in
// proportion to the weight of the child's other rows.
func (b *node) partitionFractionally(column *table.Column, samples []sample) [][]sample {
	partitions, fractions := make([][]sample, len(b.Children)), make([]float64, len(b.Children))
	var missing []sample
	for _, m := range samples {
		if childIndex := b.findChildIndex(column.At(int(m.row))); childIndex == allChildren {
			missing = append(missing, m)
		} else {
			partitions[childIndex], fractions[childIndex] = append(partitions[childIndex], m), fractions[childIndex]+m.weight
		}
	}
	if numeric.SumValues(fractions) == 0 {
		fractions = slices.Repeat([]float64{1}, len(fractions))
	}
	for childIndex, fraction := range classprob.NormalizeSum(fractions) {
		for k := 0; fraction > 0 && k < len(missing); k++ {
			partitions[childIndex] = append(partitions[childIndex], sample{missing[k].row, missing[k].class, missing[k].weight * fraction})
		}
	}
	return partitions
}

// pendingNode is a node that is yet to be grown, with its samples.
type pendingNode struct {
	*node
	samples []sample
}

// growSubtree grows the subtree of b, whose Weights are set. It overwrites cells.
func (s *splitter) growSubtree(ctx context.Context, b pendingNode, cells []cellindex.Cell) {
	if !s.canSplit(b.node) || ctx.Err() != nil {
		return
	}
	for _, m := range b.samples {
		s.Rows[m.row] = cellindex.Item{Class: m.class, Weight: m.weight}
	}
	if !s.chooseSplit(b.node, cells) {
		return
	}
	var pendingNodes []pendingNode
	for childIndex, partition := range b.partitionSamples(s.d, b.samples) {
		if b.Children[childIndex] = (&node{Weights: sumClassWeights(partition, len(b.Weights))}); s.canSplit(b.Children[childIndex]) {
			pendingNodes = append(pendingNodes, pendingNode{b.Children[childIndex], partition})
		}
	}
	slices.SortStableFunc(pendingNodes, func(x, y pendingNode) int { return len(x.samples) - len(y.samples) })
	if len(pendingNodes) == 1 {
		s.flagRows(pendingNodes, cellindex.FirstGroup)
		cells = s.FilterCells(cells, cells)
	}
	s.growSubtrees(ctx, pendingNodes, cells)
}

func (s *splitter) canSplit(b *node) bool {
	return numeric.SumValues(b.Weights) >= 2*s.minLeafWeight-cellindex.Tolerance && cellindex.SumMisclassifiedWeight(b.Weights) > cellindex.Tolerance
}

// growSubtrees grows pendingNodes, which are in ascending order of size, from their cells or, if there are several,
// from a superset. The two halves divide cells between them, so memory is linear in the table for any depth and
// branching factor.
func (s *splitter) growSubtrees(ctx context.Context, pendingNodes []pendingNode, cells []cellindex.Cell) {
	if len(pendingNodes) == 1 {
		s.growSubtree(ctx, pendingNodes[0], cells)
	} else if half := len(pendingNodes) / 2; half > 0 {
		s.flagRows(pendingNodes[:half], cellindex.FirstGroup)
		s.flagRows(pendingNodes[half:], cellindex.SecondGroup)
		smallCells, largeCells := s.SplitCells(cells)
		s.growSubtrees(ctx, pendingNodes[:half], smallCells)
		s.growSubtrees(ctx, pendingNodes[half:], largeCells)
	}
}

func (s *splitter) flagRows(pendingNodes []pendingNode, group cellindex.Group) {
	for _, b := range pendingNodes {
		for _, m := range b.samples {
			s.FlagRow(m.row, group)
		}
	}
}
