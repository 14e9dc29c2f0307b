package tree

import (
	"math"
	"math/bits"
	"slices"

	"pare/core/dataset"
	"pare/core/internal/entropy"
	"pare/core/methods/internal/cellindex"
	"pare/core/methods/internal/numeric"
	"pare/core/table"
)

// splitter chooses the split of a node.
type splitter struct {
	*cellindex.Scanner
	logs          *entropy.Table
	d             *dataset.Dataset
	minLeafWeight float64
	// allHaveManyLevels is true if hasManyLevels holds for every column.
	allHaveManyLevels bool

	candidates []splitRule
	// leftWeights holds the class weights left of a cut, or in one level.
	leftWeights, partitionWeights []float64
	// terms holds each class's term in the entropy of the last scored cut, and inverseWeights the reciprocal of its
	// weight.
	terms, inverseWeights []float64
}

// splitRule is a column's best split. gain is in bits, and a numeric cut lies between lowKey and highKey.
type splitRule struct {
	column          int
	gain, ratio     float64
	lowKey, highKey int32
}

func newSplitter(d *dataset.Dataset, index *cellindex.Index, minLeafWeight float64) *splitter {
	classCount := len(d.Classes)
	s := &splitter{
		Scanner: cellindex.NewScanner(index, classCount), logs: entropy.NewTable(d.RowCount), d: d, minLeafWeight: minLeafWeight,
		leftWeights: make([]float64, classCount), terms: make([]float64, classCount), inverseWeights: make([]float64, classCount),
	}
	s.allHaveManyLevels = !slices.ContainsFunc(d.Columns, func(c table.Column) bool { return !s.hasManyLevels(&c) })
	return s
}

func (s *splitter) hasManyLevels(c *table.Column) bool {
	return float64(len(c.Levels)) >= 0.3*float64(s.d.RowCount)
}

// chooseSplit gives b the split with the highest gain ratio among those of at least average gain, and allocates
// b.Children. It reports whether there is one.
func (s *splitter) chooseSplit(b *node, cells []cellindex.Cell) bool {
	total, gainSum, gainCount := numeric.SumValues(b.Weights), 0.0, 0.0
	s.candidates = s.candidates[:0]
	s.ScanColumns(cells, b.Weights, func(j int, items []cellindex.Item) {
		column, find := &s.d.Columns[j], (*splitter).findThresholdSplit
		if column.Kind == table.Categorical {
			find = (*splitter).findLevelSplit
		}
		if q, ok := find(s, items, total); ok {
			q.column = j
			s.candidates = append(s.candidates, q)
			// A column that nearly identifies the rows would raise the average above every other gain.
			if s.allHaveManyLevels || !s.hasManyLevels(column) {
				gainSum, gainCount = gainSum+q.gain, gainCount+1
			}
		}
	})
	var best splitRule
	for _, q := range s.candidates {
		if gainCount > 0 && q.gain >= gainSum/gainCount-1e-3 && q.ratio > best.ratio+cellindex.Tolerance {
			best = q
		}
	}
	if best.ratio == 0 {
		return false
	}
	column := &s.d.Columns[best.column]
	if b.Column, b.Categorical = best.column, column.Kind == table.Categorical; b.Categorical {
		b.Children = make([]*node, len(column.Levels))
	} else {
		b.Children, b.Threshold = make([]*node, 2), s.ComputeUpperBound(best.column, best.lowKey, best.highKey)
	}
	return true
}

// scoreSplit sets q.gain and q.ratio from gain, in nats times weight, and from s.partitionWeights. Rows with missing
// values add no gain, and count as one more partition.
func (s *splitter) scoreSplit(q *splitRule, gain, total float64) {
	s.partitionWeights = append(s.partitionWeights, total-numeric.SumValues(s.partitionWeights))
	q.gain = gain / (total * math.Ln2)
	if split := s.logs.ComputeWeightedEntropy(s.partitionWeights); split > cellindex.Tolerance {
		q.ratio = gain / split
	}
}

func (s *splitter) findLevelSplit(items []cellindex.Item, total float64) (q splitRule, ok bool) {
	gain, largeChildCount := s.logs.ComputeWeightedEntropy(s.KnownWeights), 0
	s.partitionWeights = s.partitionWeights[:0]
	for len(items) > 0 {
		clear(s.leftWeights)
		for key := items[0].Key; len(items) > 0 && items[0].Key == key; items = items[1:] {
			s.leftWeights[items[0].Class] += items[0].Weight
		}
		weight := numeric.SumValues(s.leftWeights)
		if s.partitionWeights, gain = append(s.partitionWeights, weight), gain-s.logs.ComputeWeightedEntropy(s.leftWeights); weight >= s.minLeafWeight-cellindex.Tolerance {
			largeChildCount++
		}
	}
	s.scoreSplit(&q, gain, total)
	return q, largeChildCount >= 2
}

// findThresholdSplit finds the threshold with the highest gain, and subtracts the bits that encode its index among
// the candidate cuts.
func (s *splitter) findThresholdSplit(items []cellindex.Item, total float64) (q splitRule, ok bool) {
	knownWeight := numeric.SumValues(s.KnownWeights)
	first, last, excludedCount := findCutRange(items, max(s.minLeafWeight, min(25, 0.1*knownWeight/float64(len(s.KnownWeights))))-cellindex.Tolerance)
	if first > last {
		return q, false
	}
	cuts := float64(s.DistinctCount - 1 - excludedCount)
	penalty := s.logs.ComputeTerm(cuts) / cuts
	best := s.searchCuts(items[:last+1], first, knownWeight, penalty, cellindex.Tolerance*math.Ln2*total)
	if best.index == 0 {
		return q, false
	}
	q.lowKey, q.highKey, s.partitionWeights = items[best.index-1].Key, items[best.index].Key, append(s.partitionWeights[:0], best.leftWeight, knownWeight-best.leftWeight)
	s.scoreSplit(&q, best.gain-penalty, total)
	return q, true
}

// cut lies before the item at index. leftWeight is the weight before it, and gain is in nats times weight.
type cut struct {
	index            int
	leftWeight, gain float64
}

// searchCuts returns the first cut of maximal gain from index first on, if that gain exceeds minGain. Gains are
// compared within tolerance.
func (s *splitter) searchCuts(items []cellindex.Item, first int, knownWeight, minGain, tolerance float64) (best cut) {
	// A cut's gain is offset + Σ terms − the same function of its two sides' weights.
	offset := s.logs.ComputeTerm(knownWeight)
	for c, weight := range s.KnownWeights {
		s.leftWeights[c], s.terms[c], s.inverseWeights[c] = 0, 0, 1/max(weight, 1e-300)
		offset -= s.logs.ComputeTerm(weight)
	}
	best.gain = minGain
	staleClasses := uint64(1)<<min(len(s.KnownWeights), 64) - 1 // a bit for the classes, modulo 64, whose terms are out of date
	for scan := (cutScan{}); ; {
		if staleClasses |= scan.advanceToCandidate(items, s.leftWeights, s.inverseWeights, knownWeight, best.gain); scan.index == len(items) {
			return best
		}
		if scan.index < first || scan.index > first && isInsideRun(items, scan.index) {
			continue
		}
		for ; staleClasses != 0; staleClasses &= staleClasses - 1 {
			for c := bits.TrailingZeros64(staleClasses); c < len(s.terms); c += 64 {
				term := s.logs.SumTwoTerms(s.leftWeights[c], s.KnownWeights[c]-s.leftWeights[c])
				offset, s.terms[c] = offset+term-s.terms[c], term
			}
		}
		if gain := offset - s.logs.SumTwoTerms(scan.leftWeight, knownWeight-scan.leftWeight); gain > best.gain+tolerance {
			best = cut{scan.index, scan.leftWeight, gain}
		}
	}
}

// cutScan is the position of a cut that moves along a column. squares is the sum over the classes of their squared
// weight before the cut, divided by their total weight.
type cutScan struct {
	index               int
	leftWeight, squares float64
}

// advanceToCandidate moves to the next cut between distinct values whose chi-squared exceeds gain, or to the end.
// Chi-squared needs no logarithm and is an upper bound of the gain, so most cuts are never scored. The result has a
// bit set for each class passed.
func (w *cutScan) advanceToCandidate(items []cellindex.Item, leftWeights, inverses []float64, knownWeight, gain float64) (passedClasses uint64) {
	index, left, squares := w.index, w.leftWeight, w.squares
	for index++; index < len(items); index++ {
		it := &items[index-1]
		before := leftWeights[it.Class]
		leftWeights[it.Class], passedClasses = before+it.Weight, passedClasses|1<<(it.Class&63)
		left, squares = left+it.Weight, squares+(2*before+it.Weight)*it.Weight*inverses[it.Class]
		if knownWeight*(knownWeight*squares-left*left) > gain*left*(knownWeight-left) && items[index].Key != it.Key {
			break
		}
	}
	*w = cutScan{index, left, squares}
	return passedClasses
}

// isInsideRun reports whether the cut has single rows of one class on both sides. Such a cut is never optimal
// (Fayyad and Irani, 1992), unless it is the first or last allowed.
func isInsideRun(items []cellindex.Item, index int) bool {
	return items[index].Class == items[index-1].Class && index+1 < len(items) && items[index-2].Key != items[index-1].Key && items[index+1].Key != items[index].Key
}

// findCutRange returns the first and last k at which a cut before items[k] separates distinct values and leaves at
// least minWeight on each side, and the number of cuts outside that range.
func findCutRange(items []cellindex.Item, minWeight float64) (first, last, excludedCount int) {
	partitions := func(k int) bool { return items[k].Key != items[k-1].Key }
	first, last = 1, len(items)-1
	for weight := items[0].Weight; first <= last && (weight < minWeight || !partitions(first)); first++ {
		weight, excludedCount = weight+items[first].Weight, excludedCount+numeric.BoolToInt(partitions(first))
	}
	for weight := items[last].Weight; last >= first && (weight < minWeight || !partitions(last)); last-- {
		weight, excludedCount = weight+items[last-1].Weight, excludedCount+numeric.BoolToInt(partitions(last))
	}
	return first, last, excludedCount
}
