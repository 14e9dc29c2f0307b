package rules

import (
	"context"
	"math"
	"slices"

	"pare/core/methods/internal/cellindex"
	"pare/core/table"
)

// ruleSet holds the rules of one class, with the statistics of their description length.
type ruleSet struct {
	*ruleLearner
	rules []*rule
	// rows lists the rows that no rule of an earlier class covers.
	rows []int32
	// totals and coveredWeights hold the negative and positive weights of rows, and of those that a rule covers.
	totals, coveredWeights [2]float64
	// coverCounts[i] is the number of rules that cover row i.
	coverCounts []int32
	// conditionCount is the number of possible conditions, and ruleBits the description length of the rules.
	conditionCount, ruleBits float64

	// uncoveredRows lists the rows that no rule so far in the current pass covers, and uncovered includes their cells.
	uncoveredRows []int32
	uncovered     cellSubset
	cellBuffer    []cellindex.Cell
}

// learnClass returns the rules that separate class from the other classes among rows.
func learnClass(ctx context.Context, l *ruleLearner, class int, rows []int32, optimizationCount int) []*rule {
	for _, i := range rows {
		if l.isPositive[i], l.signedWeights[i] = 0, -l.d.RowWeight(int(i)); l.d.Labels[i] == class {
			l.isPositive[i], l.signedWeights[i] = 1, -l.signedWeights[i]
		}
	}
	totals := l.sumWeights(rows)
	s := &ruleSet{ruleLearner: l, rows: rows, totals: [2]float64{totals.negative, totals.positive}, coverCounts: make([]int32, l.d.RowCount)}
	for j, span := range l.Columns {
		if c := &l.d.Columns[j]; c.Kind == table.Categorical {
			s.conditionCount += float64(len(c.Levels))
		} else {
			s.conditionCount += 2 * float64(span.DistinctCount)
		}
	}
	for pass := 0; pass <= optimizationCount && ctx.Err() == nil; pass++ {
		s.uncoveredRows, s.uncovered = append(s.uncoveredRows[:0], rows...), cellSubset{l.Cells, l.d.RowCount}
		s.narrowUncoveredCells()
		for index := 0; index < len(s.rules) && ctx.Err() == nil; index++ {
			s.optimizeRule(index)
		}
		s.addRules(ctx)
		if pass > 0 || optimizationCount == 0 {
			s.rules = removeSubsequence(s.rules, s.removeUnprofitableRules(s.rules))
		}
	}
	return s.rules
}

// addRules adds rules for the uncovered rows until one has an error rate of at least 50 %, or the description length
// exceeds its minimum by 64 bits.
func (s *ruleSet) addRules(ctx context.Context) {
	const maxExcessBits = 64
	for minBits := s.computeBits(); s.totals[1]-s.coveredWeights[1] > cellindex.Tolerance && ctx.Err() == nil; {
		growing, pruning := s.splitGrowingAndPruning(s.uncoveredRows)
		r := s.growRule(nil, growing, s.uncovered)
		s.pruneRule(r, pruning, computePrecision, computePrecision(s.sumWeights(pruning)))
		covered := s.sumWeights(r.filterRows(s.Features, s.filteredRows, s.uncoveredRows))
		if len(r.Conditions) == 0 || covered.negative >= covered.positive-cellindex.Tolerance {
			return
		}
		r.covered = slices.Clone(r.filterRows(s.Features, s.filteredRows, s.rows))
		if s.updateCoverage(r, 1); s.computeBits() > minBits+maxExcessBits {
			s.updateCoverage(r, -1)
			return
		}
		s.rules, minBits = append(s.rules, r), min(minBits, s.computeBits())
		s.markCovered(r)
	}
}

// markCovered removes the rows that r covers from uncoveredRows.
func (s *ruleSet) markCovered(r *rule) {
	s.uncoveredRows = removeSubsequence(s.uncoveredRows, r.filterRows(s.Features, s.filteredRows, s.uncoveredRows))
	s.narrowUncoveredCells()
}

func (s *ruleSet) narrowUncoveredCells() {
	s.narrowSubset(&s.uncovered, s.uncoveredRows, 0.85, &s.cellBuffer)
}

// optimizeRule keeps whichever of s.rules[index], a revision of it and a replacement gives the shortest description.
func (s *ruleSet) optimizeRule(index int) {
	current := s.rules[index]
	minBits := s.computeReducedBits(s.rules[index+1:])
	s.updateCoverage(current, -1)
	growing, pruning := s.splitGrowingAndPruning(s.uncoveredRows)
	// The rows that a later rule covers get this class regardless of this rule.
	pruning = slices.DeleteFunc(pruning, func(i int32) bool { return s.coverCounts[i] > 0 })
	for _, initialConditions := range [][]condition{current.Conditions, nil} {
		variant := s.growRule(initialConditions, growing, s.uncovered)
		s.pruneRule(variant, pruning, computeNetGain, computeNetGain(s.sumWeights(pruning)))
		if len(variant.Conditions) == 0 || slices.Equal(variant.Conditions, current.Conditions) {
			continue
		}
		variant.covered = slices.Clone(variant.filterRows(s.Features, s.filteredRows, s.rows))
		s.updateCoverage(variant, 1)
		if bits := s.computeReducedBits(s.rules[index+1:]); bits < minBits-cellindex.Tolerance {
			s.rules[index], minBits = variant, bits
		}
		s.updateCoverage(variant, -1)
	}
	s.updateCoverage(s.rules[index], 1)
	s.markCovered(s.rules[index])
}

// removeUnprofitableRules removes from the coverage statistics, last to first, each rule that increases the
// description length. It returns those rules in their original order.
func (s *ruleSet) removeUnprofitableRules(rules []*rule) (dropped []*rule) {
	for _, r := range slices.Backward(rules) {
		bitsWithRule := s.computeBits()
		if s.updateCoverage(r, -1); s.computeBits() < bitsWithRule-cellindex.Tolerance {
			dropped = append(dropped, r)
		} else {
			s.updateCoverage(r, 1)
		}
	}
	slices.Reverse(dropped)
	return dropped
}

// computeReducedBits returns the description length after removeUnprofitableRules, and leaves s unchanged.
func (s *ruleSet) computeReducedBits(rules []*rule) float64 {
	dropped := s.removeUnprofitableRules(rules)
	bits := s.computeBits()
	for _, r := range dropped {
		s.updateCoverage(r, 1)
	}
	return bits
}

// updateCoverage adds r to the coverage statistics if sign is 1, and removes it if sign is −1.
func (s *ruleSet) updateCoverage(r *rule, sign int32) {
	for _, i := range r.covered {
		if s.coverCounts[i] += sign; s.coverCounts[i] == (1+sign)/2 {
			s.coveredWeights[s.isPositive[i]&1] += float64(sign) * math.Abs(s.signedWeights[i])
		}
	}
	// A rule is encoded as its length and a subset of the conditions. The total is halved for their redundancy.
	k := float64(len(r.Conditions))
	length := math.Log2(k)
	if k > 1 {
		length += 2 * math.Log2(length)
	}
	s.ruleBits += float64(sign) * (length + computeSubsetBits(s.conditionCount, k, k)) / 2
}

// computeBits returns the description length of the rules and of their exceptions, by Quinlan's (1995) encoding. On
// the larger of the covered and uncovered sides, the expected errors are proportional to the class weights.
func (s *ruleSet) computeBits() float64 {
	total, covered := s.totals[0]+s.totals[1], s.coveredWeights[0]+s.coveredWeights[1]
	falsePositives, falseNegatives := s.coveredWeights[0], s.totals[1]-s.coveredWeights[1]
	expectedPositives, expectedNegatives := falsePositives, falseNegatives
	if errors := falsePositives + falseNegatives; covered > total-covered {
		expectedPositives = errors * s.totals[1] / total
	} else {
		expectedNegatives = errors * s.totals[0] / total
	}
	return s.ruleBits + computeSubsetBits(covered, falsePositives, expectedPositives) + computeSubsetBits(total-covered, falseNegatives, expectedNegatives)
}

// computeSubsetBits returns the bits that encode a subset of k of n elements, given the expected subset size.
func computeSubsetBits(n, k, expected float64) float64 {
	if n < cellindex.Tolerance {
		return 0
	}
	p := max(1e-12, min(expected/n, 1-1e-12))
	return -k*math.Log2(p) - (n-k)*math.Log2(1-p)
}
