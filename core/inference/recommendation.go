package inference

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"pare/core/metric"
	"pare/core/resample"
)

// Criteria are the user's terms for a recommendation.
type Criteria struct {
	// Tolerance is the largest estimated loss against the best that is accepted for fewer columns.
	Tolerance float64
	// MaxFeatureCount, if not 0, is the most columns that a recommended pipeline may require.
	MaxFeatureCount int
	// Rejected lists candidates that exceed the limit when they are fitted on all rows.
	Rejected []*resample.CandidateResult
}

// Recommendation is the choice of a comparison and its evidence. All prose about the choice is rendered from it.
type Recommendation struct {
	Criteria
	// Best has the top score, within the limit or not.
	Best *resample.CandidateResult
	// Eligible lists the candidates within the limit, best first. It may be empty.
	Eligible []*resample.CandidateResult
	// Choice is the smallest eligible candidate within the tolerance of the best eligible one, or Best if none is eligible.
	Choice *resample.CandidateResult
	// SmallestNonInferior is the smallest eligible candidate that is shown to be as good as Best, or nil.
	SmallestNonInferior *resample.CandidateResult
	ToBest              map[*resample.CandidateResult]Difference
	// Corrected is the score to expect of Choice, corrected for the search and the choice.
	Corrected Interval
	// HasSignal says that Corrected clears the baseline. Without it nothing is recommended.
	HasSignal bool
	// IsPromising says that there is no signal, although some eligible candidate on its own is shown to beat the baseline.
	IsPromising bool
	// Recommended is Choice before the user's pick among SizeOptions. ChooseSize sets both.
	Recommended *resample.CandidateResult
	SizeOptions []SizeOption
}

// linearPreference is the fraction of the tolerance within which scores tie, so that a linear model is preferred.
const linearPreference = 0.25

// Recommend chooses among the candidates that finished every split. There must be one.
func (c *Comparison) Recommend(criteria Criteria) *Recommendation {
	ranked := c.RankCandidates()
	r := &Recommendation{Criteria: criteria, Best: ranked[0], Choice: ranked[0], ToBest: c.CompareTo(ranked, ranked[0]), Corrected: undefinedInterval}
	if r.Eligible = resample.FilterCandidates(ranked, criteria.IsWithinLimit); len(r.Eligible) == 0 {
		return r
	}
	r.Choice = c.ChooseCandidate(r.Eligible, criteria.Tolerance)
	for _, a := range r.Eligible {
		if (a == r.Best || r.ToBest[a].Decision == NonInferior) && (r.SmallestNonInferior == nil || CompareSizes(a, r.SmallestNonInferior) < 0) {
			r.SmallestNonInferior = a
		}
	}
	r.Corrected = c.correctChoice(r)
	baseline := c.Metric.ToUtility(c.Baseline.ComputeScore(c.Metric))
	r.HasSignal = min(c.Metric.ToUtility(r.Corrected.Low), c.Metric.ToUtility(r.Corrected.High)) > baseline+1e-9
	r.IsPromising = !r.HasSignal && c.Metric.ToUtility(r.Corrected.Mean) > baseline && slices.ContainsFunc(c.ListAboveBaseline(), criteria.IsWithinLimit)
	return r
}

// IsWithinLimit reports whether the candidate requires at most MaxFeatureCount columns in every split.
func (c Criteria) IsWithinLimit(a *resample.CandidateResult) bool {
	return c.MaxFeatureCount == 0 || !slices.Contains(c.Rejected, a) &&
		!slices.ContainsFunc(a.SplitResults, func(r *resample.SplitResult) bool { return r.RequiredCount > float64(c.MaxFeatureCount) })
}

// ChooseCandidate returns the smallest of candidates whose score is within tolerance of the top one.
func (c *Comparison) ChooseCandidate(candidates []*resample.CandidateResult, tolerance float64) *resample.CandidateResult {
	bySize, choose := newChoiceRule(candidates, tolerance)
	utilities := make([]float64, len(bySize))
	for i, a := range bySize {
		utilities[i] = c.Metric.ToUtility(a.ComputeScore(c.Metric))
	}
	return bySize[choose(utilities)]
}

// newChoiceRule returns the candidates by ascending size, and the function that chooses among them by their utilities.
func newChoiceRule(candidates []*resample.CandidateResult, tolerance float64) ([]*resample.CandidateResult, func([]float64) int) {
	bySize := slices.Clone(candidates)
	slices.SortStableFunc(bySize, CompareSizes)
	isSameSize, bonuses := make([]bool, len(bySize)), make([]float64, len(bySize))
	for i, a := range bySize {
		if isSameSize[i] = i > 0 && CompareSizes(bySize[i-1], a) == 0; a.Model.Method.IsLinear {
			bonuses[i] = linearPreference*tolerance + 2e-9
		}
	}
	return bySize, func(utilities []float64) int {
		threshold := floats.Max(utilities) - tolerance - 1e-9
		chosen := slices.IndexFunc(utilities, func(u float64) bool { return u >= threshold })
		for i := chosen + 1; i < len(bySize) && isSameSize[i]; i++ {
			if utilities[i] >= threshold && utilities[i]+bonuses[i] > utilities[chosen]+bonuses[chosen]+1e-9 {
				chosen = i
			}
		}
		return chosen
	}
}

// correctChoice corrects the score of r.Choice for the choice, and for any screening before it.
//
// Where the screening used a whole repeat, each draw replays it among every candidate of that
// repeat. Where it used some folds, the draws choose among the survivors, and only the rows of
// the other folds score the choice.
func (c *Comparison) correctChoice(r *Recommendation) Interval {
	plan, candidates, screeningSplitCount := r.Choice.Plan, r.Eligible, 0
	if c.Screening != nil {
		screeningSplitCount = c.Screening.ScreeningSplitCount()
	}
	isReplayed := screeningSplitCount == plan.FoldCount
	if isReplayed {
		candidates = resample.FilterCandidates(c.Candidates, func(a *resample.CandidateResult) bool {
			return a.Failure == "" && a.ScreeningBlockSums != nil && r.IsWithinLimit(a)
		})
	}
	if len(candidates) == 1 && screeningSplitCount == 0 {
		return ComputeScoreInterval(r.Choice, c.Metric)
	}
	bySize, choose := newChoiceRule(candidates, r.Tolerance)
	blocks := make([]BlockSums, len(bySize))
	for i, a := range bySize {
		switch {
		case isReplayed:
			blocks[i] = BlockSums{a.ScreeningBlockSums, a.ScreeningBlockSums}
		case screeningSplitCount > 0:
			blocks[i] = BlockSums{a.BlockSums, subtractBlocks(a.BlockSums, a.ScreeningBlockSums)}
		default:
			blocks[i] = BlockSums{a.BlockSums, a.BlockSums}
		}
	}
	replayAndChoose := choose
	if isReplayed {
		replay := c.Screening.NewReplay(bySize)
		replayAndChoose = func(utilities []float64) int { replay(utilities); return choose(utilities) }
	}
	corrected, m := CorrectSelectionBias(plan, blocks, c.Metric, replayAndChoose), c.Metric
	corrected.Mean = m.ToUtility(min(m.ToUtility(corrected.Mean), m.ToUtility(r.Choice.ComputeScore(m))))
	halfWidth := 2 * computeMinStandardError(plan, m)
	corrected.Low, corrected.High = m.Clamp(min(corrected.Low, corrected.Mean-halfWidth)), m.Clamp(max(corrected.High, corrected.Mean+halfWidth))
	return corrected
}

func subtractBlocks(all, part []metric.Accumulator) []metric.Accumulator {
	remainder := make([]metric.Accumulator, len(all))
	for b := range all {
		remainder[b] = slices.Clone(all[b])
		remainder[b].AddScaled(-1, part[b])
	}
	return remainder
}
