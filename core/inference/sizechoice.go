package inference

import (
	"slices"

	"pare/core/resample"
)

// SizeOption is a point of the size curve that the user can choose in place of the recommendation.
type SizeOption struct {
	SizePoint
	// Corrected is the score to expect of the point's candidate, given that it was chosen from the curve.
	Corrected Interval
}

// ChooseSize fills in r.SizeOptions and r.Recommended. If size is not 0, it makes the largest option of
// at most size columns, or else the smallest option, the choice of r. It does nothing without a signal.
//
// The rule by which a user picks a point is unknown, so each point is corrected for the most
// biased one, picking the top score: see shiftByOptimism.
func (c *Comparison) ChooseSize(r *Recommendation, size int) {
	if !r.HasSignal {
		return
	}
	r.Recommended = r.Choice
	var top *Recommendation
	for _, point := range c.ListSizeCurve(r) {
		option := SizeOption{point, r.Corrected}
		if point.Candidate != r.Recommended {
			if !r.IsWithinLimit(point.Candidate) {
				continue
			}
			if top == nil {
				criteria := r.Criteria
				criteria.Tolerance = 0
				top = c.Recommend(criteria)
			}
			option.Corrected = c.shiftByOptimism(point.Candidate, top)
		}
		r.SizeOptions = append(r.SizeOptions, option)
	}
	if size == 0 || len(r.SizeOptions) == 0 {
		return
	}
	index := len(r.SizeOptions) - 1
	if larger := slices.IndexFunc(r.SizeOptions, func(o SizeOption) bool { return o.Size > size }); larger >= 0 {
		index = max(0, larger-1)
	}
	r.Choice, r.Corrected = r.SizeOptions[index].Candidate, r.SizeOptions[index].Corrected
}

// shiftByOptimism returns candidate's score less the optimism of top, the choice of the top score, which
// CorrectSelectionBias has estimated. The interval covers candidate's own and that of top, both centred there.
func (c *Comparison) shiftByOptimism(candidate *resample.CandidateResult, top *Recommendation) Interval {
	m, own := c.Metric, ComputeScoreInterval(candidate, c.Metric)
	mean := own.Mean - (top.Choice.ComputeScore(m) - top.Corrected.Mean)
	corrected := top.Corrected
	corrected.Mean = m.Clamp(mean)
	corrected.Low = m.Clamp(mean - max(own.Mean-own.Low, top.Corrected.Mean-top.Corrected.Low))
	corrected.High = m.Clamp(mean + max(own.High-own.Mean, top.Corrected.High-top.Corrected.Mean))
	return corrected
}

// IsUserChoice reports whether Choice is a size that the user picked in place of the recommended one.
func (r *Recommendation) IsUserChoice() bool {
	return r.Recommended != nil && r.Choice != r.Recommended
}
