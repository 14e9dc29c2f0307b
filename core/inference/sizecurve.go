package inference

import (
	"cmp"
	"math"
	"slices"

	"pare/core/resample"
)

// SizePoint is the candidate that stands for one number of required columns.
type SizePoint struct {
	Size      int
	Candidate *resample.CandidateResult
}

// RoundSize returns the number of columns that a candidate requires or, if that is every word, the number of words.
func RoundSize(c *resample.CandidateResult) int {
	if count := c.RequiredCount(); !math.IsInf(count, 1) {
		return int(math.Round(count))
	}
	return int(math.Round(c.Dimensions()))
}

// ListSizeCurve returns, by ascending size, the recommended candidate at its size and the best at every other.
func (c *Comparison) ListSizeCurve(r *Recommendation) (curve []SizePoint) {
	isListed := map[int]bool{}
	for _, a := range append([]*resample.CandidateResult{cmp.Or(r.Recommended, r.Choice)}, c.RankCandidates()...) {
		if size := RoundSize(a); !isListed[size] && !(a.IsProjected() && math.IsInf(a.RequiredCount(), 1)) {
			isListed[size], curve = true, append(curve, SizePoint{size, a})
		}
	}
	slices.SortFunc(curve, func(a, b SizePoint) int { return cmp.Compare(a.Size, b.Size) })
	return curve
}
