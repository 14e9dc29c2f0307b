package inference

import (
	"cmp"
	"slices"

	"pare/core/metric"
	"pare/core/resample"
)

// Comparison is candidates tested on shared splits, beside a constant baseline.
type Comparison struct {
	// Candidates does not include Baseline.
	Candidates []*resample.CandidateResult
	Baseline   *resample.CandidateResult
	Metric     *metric.Metric
	// Margin is the largest loss that still counts as NonInferior.
	Margin float64
	// Screening is nil where every candidate was tested on every split.
	Screening Screening
}

// Screening is the part of a search that drops candidates by their early scores.
type Screening interface {
	// ScreeningSplitCount returns the number of leading splits whose scores it reads.
	ScreeningSplitCount() int
	// NewReplay returns a function that lowers the utility of each of candidates which
	// the search would not have reached, had the screening seen those utilities.
	NewReplay(candidates []*resample.CandidateResult) func(utilities []float64)
}

// RankCandidates returns the candidates that finished every split, best first.
func (c *Comparison) RankCandidates() []*resample.CandidateResult {
	return c.RankWhere((*resample.CandidateResult).IsComplete)
}

// RankWhere returns the candidates for which isKept is true, which must have scores, best first. A tie goes to the smaller, and then to a linear model.
func (c *Comparison) RankWhere(isKept func(*resample.CandidateResult) bool) []*resample.CandidateResult {
	ranked := resample.FilterCandidates(c.Candidates, isKept)
	// Rounding to float32 keeps the last bits from breaking a tie.
	utility := func(a *resample.CandidateResult) float32 {
		return float32(c.Metric.ToUtility(a.ComputeScore(c.Metric)))
	}
	slices.SortStableFunc(ranked, func(a, b *resample.CandidateResult) int {
		if order := cmp.Compare(utility(b), utility(a)); order != 0 {
			return order
		}
		if order := CompareSizes(a, b); order != 0 || a.Model.Method.IsLinear == b.Model.Method.IsLinear {
			return order
		} else if a.Model.Method.IsLinear {
			return -1
		}
		return 1
	})
	return ranked
}

// CompareSizes orders candidates by the columns that they require, then by the dimensions that they leave.
func CompareSizes(a, b *resample.CandidateResult) int {
	return cmp.Or(cmp.Compare(a.RequiredCount(), b.RequiredCount()), cmp.Compare(a.Dimensions(), b.Dimensions()))
}

// CompareTo returns each candidate's difference from reference.
func (c *Comparison) CompareTo(candidates []*resample.CandidateResult, reference *resample.CandidateResult) map[*resample.CandidateResult]Difference {
	intervals := make([]Interval, len(candidates))
	for i, candidate := range candidates {
		intervals[i] = ComputeDifference(candidate, reference, c.Metric)
	}
	differences := map[*resample.CandidateResult]Difference{}
	for i, difference := range DecideDifferences(c.Margin, intervals...) {
		differences[candidates[i]] = difference
	}
	return differences
}

// ListAboveBaseline returns the candidates that are shown to beat the baseline, best first.
func (c *Comparison) ListAboveBaseline() []*resample.CandidateResult {
	ranked := c.RankCandidates()
	differences := c.CompareTo(ranked, c.Baseline)
	return resample.FilterCandidates(ranked, func(a *resample.CandidateResult) bool { return differences[a].Decision == Superior })
}
