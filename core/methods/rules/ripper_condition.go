package rules

import (
	"math"

	"pare/core/kernel"
	"pare/core/methods/internal/cellindex"
	"pare/core/table"
)

// coverage is the total weight of some negative and of some positive rows.
type coverage struct{ negative, positive float64 }

func (c coverage) add(other coverage) coverage {
	return coverage{c.negative + other.negative, c.positive + other.positive}
}

func (c coverage) subtract(other coverage) coverage {
	return coverage{c.negative - other.negative, c.positive - other.positive}
}

// convertSignedSums returns the coverage of rows whose signed weights have the given sum and sum of absolute values.
func convertSignedSums(sum, absoluteSum float64) coverage {
	return coverage{(absoluteSum - sum) / 2, (absoluteSum + sum) / 2}
}

// chunk is a range of the cells of one column, or its zeros if the range is empty.
type chunk struct {
	start, end int
	coverage
}

const chunkSize = 8

// conditionSearch finds the condition with the highest FOIL gain: the positive weight that it covers, times the
// increase in the logarithm of the rule's precision. It sums each column in chunks, and visits the cuts of only the
// chunks whose sums allow a higher gain than the best so far.
type conditionSearch struct {
	*cellindex.Index
	logs *kernel.LogTable
	// signedWeights[i] is the weight of row i, negated for a negative row. It is 0 outside the rows being searched,
	// so cells may be a superset of theirs.
	signedWeights []float64
	cells         []cellindex.Cell

	precision, negativeLogPrecision float64
	// minWeight is the weight below which a difference of sums is rounding error.
	minWeight float64
	// chunks holds the known values of column in ascending order, and known is their sum.
	column int
	chunks []chunk
	known  coverage
	best   candidate
}

// candidate is a condition on the level with key or on the cut after key, which is in chunks[chunkIndex].
type candidate struct {
	gain, positive float64
	relation       string
	column         int
	key, nextKey   int32
	chunkIndex     int
}

// findBestCondition returns the best condition for rows with the given totals, and the positive weight that it covers.
func (s *conditionSearch) findBestCondition(cells []cellindex.Cell, totals coverage) (condition, float64) {
	s.cells, s.best, s.minWeight = cells, candidate{}, 1e-10*(totals.negative+totals.positive)
	s.precision = (totals.positive + 1) / (totals.negative + totals.positive + 1)
	s.negativeLogPrecision = -math.Log(s.precision)
	for j, start := 0, 0; start < len(cells); j++ {
		j = s.FindColumn(cells[start].Key, j)
		if start = s.sumColumn(j, start, totals); s.Features.Columns[j].Kind == table.Categorical {
			s.evaluateLevels()
		} else if s.evaluateCuts(); s.best.column == j && s.best.gain > 0 {
			s.best.nextKey = s.findNextKey()
		}
	}
	best := &s.best
	if best.gain == 0 {
		return condition{}, 0
	}
	// The threshold is the largest or smallest training value on its side of the midpoint between the adjacent growing
	// rows.
	found := condition{best.column, best.relation, s.GetValue(best.column, best.key)}
	switch best.relation {
	case cellindex.AtMost:
		found.Value = s.ComputeUpperBound(best.column, best.key, best.nextKey)
	case cellindex.AtLeast:
		found.Value = s.ComputeLowerBound(best.column, best.key, best.nextKey)
	}
	return found, best.positive
}

// sumColumn sets chunks and known for column j, whose cells begin at start, and returns the end of its cells.
func (s *conditionSearch) sumColumn(j, start int, totals coverage) int {
	span := s.Columns[j]
	s.column, s.chunks = j, s.chunks[:0]
	var negatives, positives, missing coverage
	if s.cells[start].Key < span.ZeroKey {
		start, negatives = s.appendChunks(start, span.ZeroKey)
	}
	zeroIndex := len(s.chunks)
	s.chunks = append(s.chunks, chunk{start: start, end: start})
	start, positives = s.appendChunks(start, span.MissingKey)
	if knownCount := len(s.chunks); start < len(s.cells) && s.cells[start].Key == span.MissingKey {
		start, missing = s.appendChunks(start, span.MissingKey+1)
		s.chunks = s.chunks[:knownCount]
	}
	s.known = totals.subtract(missing)
	s.chunks[zeroIndex].coverage = s.known.subtract(negatives).subtract(positives)
	return start
}

// appendChunks appends the chunks of the cells from start on whose key is below endKey, and returns their end and sum.
func (s *conditionSearch) appendChunks(start int, endKey int32) (end int, total coverage) {
	cells, weights, chunks := s.cells, s.signedWeights, s.chunks
	for ; start+chunkSize <= len(cells) && cells[start+chunkSize-1].Key < endKey; start += chunkSize {
		c := (*[chunkSize]cellindex.Cell)(cells[start:])
		w0, w1, w2, w3, w4, w5, w6, w7 := weights[c[0].Row], weights[c[1].Row], weights[c[2].Row], weights[c[3].Row], weights[c[4].Row], weights[c[5].Row], weights[c[6].Row], weights[c[7].Row]
		sums := convertSignedSums((w0+w1+w2+w3)+(w4+w5+w6+w7),
			(math.Abs(w0)+math.Abs(w1)+math.Abs(w2)+math.Abs(w3))+(math.Abs(w4)+math.Abs(w5)+math.Abs(w6)+math.Abs(w7)))
		chunks, total = append(chunks, chunk{start, start + chunkSize, sums}), total.add(sums)
	}
	var sum, absoluteSum float64
	for end = start; end < len(cells) && cells[end].Key < endKey; end++ {
		sum, absoluteSum = sum+weights[cells[end].Row], absoluteSum+math.Abs(weights[cells[end].Row])
	}
	if end > start {
		sums := convertSignedSums(sum, absoluteSum)
		chunks, total = append(chunks, chunk{start, end, sums}), total.add(sums)
	}
	s.chunks = chunks
	return end, total
}

// canImprove tests two upper bounds of the gain that need no logarithm: ln x is at most x − 1, and a precision is
// at most 1. It holds too for any larger positive or smaller negative.
func (s *conditionSearch) canImprove(negative, positive float64) bool {
	expected := s.precision * (negative + positive + 1)
	return positive*s.negativeLogPrecision > s.best.gain && positive*(positive+1-expected) > s.best.gain*expected
}

func (s *conditionSearch) computeGain(negative, positive float64) float64 {
	return positive * (s.logs.ComputeLog((positive+1)/(negative+positive+1)) + s.negativeLogPrecision)
}

func (s *conditionSearch) evaluateCuts() {
	known := s.known
	var before coverage
	for index := range s.chunks {
		after := before.add(s.chunks[index].coverage)
		// No cut in the chunk is better than one that has all of its positive weight and none of its negative weight.
		if s.canImprove(before.negative, after.positive) && s.computeGain(before.negative, after.positive) > s.best.gain ||
			s.canImprove(known.negative-after.negative, known.positive-before.positive) && s.computeGain(known.negative-after.negative, known.positive-before.positive) > s.best.gain {
			s.visitKeys(index, before, func(key int32, left coverage) {
				if right := known.subtract(left); left.negative+left.positive > s.minWeight && right.negative+right.positive > s.minWeight {
					s.evaluateCondition(left, cellindex.AtMost, key, index)
					s.evaluateCondition(right, cellindex.AtLeast, key, index)
				}
			})
		}
		before = after
	}
}

func (s *conditionSearch) evaluateLevels() {
	var before, beforeLevel coverage
	for index := range s.chunks {
		s.visitKeys(index, before, func(key int32, left coverage) {
			s.evaluateCondition(left.subtract(beforeLevel), cellindex.Equal, key, index)
			beforeLevel = left
		})
		before = before.add(s.chunks[index].coverage)
	}
}

// visitKeys calls visit at each key that ends in a chunk, with the coverage up to it. left is that before the chunk.
func (s *conditionSearch) visitKeys(chunkIndex int, left coverage, visit func(key int32, left coverage)) {
	c, cells := &s.chunks[chunkIndex], s.cells
	if c.start == c.end {
		visit(s.Columns[s.column].ZeroKey, left.add(c.coverage))
	}
	for k := c.start; k < c.end; k++ {
		weight := s.signedWeights[cells[k].Row]
		if left = left.add(convertSignedSums(weight, math.Abs(weight))); k+1 == len(cells) || cells[k+1].Key != cells[k].Key {
			visit(cells[k].Key, left)
		}
	}
}

func (s *conditionSearch) evaluateCondition(c coverage, relation string, key int32, chunkIndex int) {
	if !s.canImprove(c.negative, c.positive) {
		return
	}
	if gain := s.computeGain(c.negative, c.positive); gain > s.best.gain+cellindex.Tolerance {
		s.best = candidate{gain, c.positive, relation, s.column, key, key, chunkIndex}
	}
}

// findNextKey returns the first key after the best cut that a row with weight has in the current column.
func (s *conditionSearch) findNextKey() int32 {
	zeroKey := s.Columns[s.column].ZeroKey
	for _, c := range s.chunks[s.best.chunkIndex:] {
		if c.start == c.end && zeroKey > s.best.key && c.negative+c.positive > s.minWeight {
			return zeroKey
		}
		for _, cell := range s.cells[c.start:c.end] {
			if cell.Key > s.best.key && s.signedWeights[cell.Row] != 0 {
				return cell.Key
			}
		}
	}
	return s.best.key + 1
}
