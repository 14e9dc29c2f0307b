package search

import (
	"cmp"
	"math"
	"slices"

	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/resample"
)

// Adaptive is the default search: early dropping from a fixed Space, within a budget of estimated seconds.
//
//  1. Screening tests each family at the probe sizes, on the first repeat or, for a large table, on its first folds.
//  2. Expansion tests the leading families at every size, on the whole first repeat.
//  3. Confirmation tests the contenders on the remaining repeats.
//  4. Refinement tests sizes between the smallest candidate within tolerance and the next size below it.
type Adaptive struct {
	space     *Space
	plan      *resample.Plan
	metric    *metric.Metric
	tolerance float64
	workload  pipeline.Workload
	// remainingSeconds is the part of the budget that no round has spent.
	remainingSeconds, budgetSeconds float64

	screened            []Family
	modelTexts          []string // of screened
	screeningPipelines  []pipeline.Pipeline
	screeningSplitCount int
	// positions maps the text of every pipeline proposed to its place in the space.
	positions           map[string]position
	expandedFamilyCount int
	roundIndex          int
}

// position identifies a candidate by its index in screened, and its size, which is 0 for a fixed pipeline.
type position struct {
	familyIndex, size int
	isScreened        bool
}

// NewAdaptive plans the screening. tolerance is that of the recommendation.
func NewAdaptive(space *Space, plan *resample.Plan, m *metric.Metric, tolerance float64) *Adaptive {
	a := &Adaptive{
		space: space, plan: plan, metric: m, tolerance: max(tolerance, 1e-12), positions: map[string]position{},
		workload: pipeline.NewWorkload(plan.Data, plan.TrainFraction()), budgetSeconds: ComputeBudget(plan.Data.Shape()),
	}
	screeningBudget, required := screeningBudgetFraction*a.budgetSeconds, space.listRequiredPipelines()
	a.screeningSplitCount = chooseScreeningSplitCount(plan, int(screeningBudget/a.workload.EstimateSeconds(required...)))
	// Where the required families exhaust the budget, those that add little to their cost are still screened.
	screeningBudget = max(screeningBudget, minOptionalCostFactor*a.estimateSeconds(required, a.screeningSplitCount))
	pipelines := required
	for i, f := range space.Families {
		own := space.listScreeningPipelines(i)
		if extended := slices.Concat(pipelines, own); !f.IsRequired && a.estimateSeconds(extended, a.screeningSplitCount) > screeningBudget {
			continue
		} else if !f.IsRequired {
			pipelines = extended
		}
		a.screened, a.screeningPipelines = append(a.screened, f), append(a.screeningPipelines, own...)
		a.modelTexts = append(a.modelTexts, f.Template.Model().String())
		a.recordPositions(len(a.screened)-1, space.listScreeningSizes(i), true)
	}
	a.remainingSeconds = a.budgetSeconds - a.estimateSeconds(a.screeningPipelines, a.screeningSplitCount)
	return a
}

func (a *Adaptive) estimateSeconds(pipelines []pipeline.Pipeline, splitCount int) float64 {
	return float64(splitCount) * a.workload.EstimateSeconds(pipelines...)
}

func (a *Adaptive) recordPositions(familyIndex int, sizes []int, isScreened bool) {
	f := a.screened[familyIndex]
	for k, p := range f.ListPipelines(sizes) {
		if _, exists := a.positions[p.String()]; !exists && f.IsFixed {
			a.positions[p.String()] = position{familyIndex, 0, isScreened}
		} else if !exists {
			a.positions[p.String()] = position{familyIndex, sizes[k], isScreened}
		}
	}
}

// EstimatedSeconds returns the estimate for the whole search.
func (a *Adaptive) EstimatedSeconds() float64 {
	var all []pipeline.Pipeline
	for _, f := range a.screened {
		all = append(all, f.ListPipelines(a.space.ProbeSizes)...)
	}
	return max(a.budgetSeconds-a.remainingSeconds, min(a.budgetSeconds, 2*a.estimateSeconds(all, a.plan.SplitCount())))
}

// ListPermutationPipelines returns the first screened family, and the others that a permutation test can afford.
// They do not depend on any score, so the test can repeat the choice among them.
func (a *Adaptive) ListPermutationPipelines() (pipelines []pipeline.Pipeline) {
	for i, f := range a.screened {
		extended := slices.Concat(pipelines, f.ListPipelines(a.space.ProbeSizes))
		if i == 0 || a.estimateSeconds(extended, a.plan.FoldCount) <= permutationBudgetFraction*a.budgetSeconds {
			pipelines = extended
		}
	}
	return pipelines
}

// ScreeningSplitCount implements inference.Screening.
func (a *Adaptive) ScreeningSplitCount() int { return a.screeningSplitCount }

// ProposeRound implements Search.
func (a *Adaptive) ProposeRound(history []*resample.CandidateResult) []Proposal {
	scored := resample.FilterCandidates(history, (*resample.CandidateResult).HasScore)
	switch a.roundIndex++; {
	case a.roundIndex == 1:
		return makeProposals(a.screeningPipelines, a.screeningSplitCount)
	case a.roundIndex == 2 && len(scored) > 0:
		return makeProposals(a.planExpansion(scored), a.plan.FoldCount)
	case a.roundIndex == 3 && a.plan.RepeatCount > 1:
		return makeProposals(a.planConfirmation(scored), a.plan.SplitCount())
	case a.roundIndex == 2+min(2, a.plan.RepeatCount):
		return makeProposals(a.planRefinement(scored), a.plan.SplitCount())
	}
	return nil
}

func (a *Adaptive) listUtilities(candidates []*resample.CandidateResult) []float64 {
	utilities := make([]float64, len(candidates))
	for i, c := range candidates {
		utilities[i] = float64(float32(a.metric.ToUtility(c.ComputeScore(a.metric)))) // the last bits decide nothing
	}
	return utilities
}

func (a *Adaptive) listPositions(candidates []*resample.CandidateResult) []position {
	positions := make([]position, len(candidates))
	for i, c := range candidates {
		positions[i] = a.positions[c.FullPipeline().String()]
	}
	return positions
}

// computeDeficits returns the index of the top screened candidate, and by how many tolerances the best at each probe size falls short of it.
func (a *Adaptive) computeDeficits(positions []position, utilities []float64) (topIndex int, deficits []float64) {
	topIndex, envelope := -1, slices.Repeat([]float64{math.Inf(-1)}, len(a.space.ProbeSizes))
	for i, p := range positions {
		if !p.isScreened {
			continue
		}
		if topIndex < 0 || utilities[i] > utilities[topIndex] {
			topIndex = i
		}
		if k := slices.Index(a.space.ProbeSizes, p.size); k >= 0 {
			envelope[k] = max(envelope[k], utilities[i])
		}
	}
	for _, best := range envelope {
		deficits = append(deficits, (utilities[max(0, topIndex)]-best)/a.tolerance)
	}
	return topIndex, deficits
}

// rankFamilies orders the families that have a size by their weighted mean utility at the probe sizes.
// A size at which no family comes near the top score cannot be chosen, and has little weight. Where the
// top candidate keeps every column, the best family with its model comes first: it must reach that score.
func (a *Adaptive) rankFamilies(positions []position, utilities []float64) (order []int) {
	topIndex, deficits := a.computeDeficits(positions, utilities)
	sums, weights := make([]float64, len(a.screened)), make([]float64, len(a.screened))
	for i, p := range positions {
		if k := slices.Index(a.space.ProbeSizes, p.size); p.isScreened && k >= 0 {
			relativeDeficit := deficits[k] / contenderToleranceFactor
			weight := 1 / (1 + relativeDeficit*relativeDeficit)
			sums[p.familyIndex] += weight * utilities[i]
			weights[p.familyIndex] += weight
		}
	}
	for familyIndex, weight := range weights {
		if weight > 0 {
			order = append(order, familyIndex)
		}
	}
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(sums[y]/weights[y], sums[x]/weights[x]) })
	if topIndex >= 0 && positions[topIndex].size == 0 {
		topModel := a.modelTexts[positions[topIndex].familyIndex]
		if k := slices.IndexFunc(order, func(familyIndex int) bool { return a.modelTexts[familyIndex] == topModel }); k > 0 {
			order = slices.Concat(order[k:k+1], order[:k], order[k+1:])
		}
	}
	return order
}

// planExpansion returns the best fixed pipeline, and as many of the leading families as the budget allows, but at least one.
func (a *Adaptive) planExpansion(scored []*resample.CandidateResult) []pipeline.Pipeline {
	positions, utilities := a.listPositions(scored), a.listUtilities(scored)
	order := sortDescending(utilities)
	var pipelines []pipeline.Pipeline
	fixedCount := 0
	for _, i := range order {
		// The runner-up is kept where it is close, since a partial screening is noisy.
		if positions[i].size == 0 && (fixedCount == 0 || fixedCount == 1 && utilities[order[0]]-utilities[i] < a.tolerance) {
			pipelines, fixedCount = append(pipelines, scored[i].FullPipeline()), fixedCount+1
		}
	}
	// Sizes far above that of the top candidate cannot be the smallest within tolerance.
	sizes := a.space.Sizes
	if topSize := positions[order[0]].size; topSize > 0 {
		sizes = slices.DeleteFunc(slices.Clone(sizes), func(size int) bool { return size > 2*max(topSize, slices.Max(a.space.ProbeSizes)) })
		pipelines = append(pipelines, scored[order[0]].FullPipeline())
	}
	_, deficits := a.computeDeficits(positions, utilities)
	budget := a.remainingSeconds
	if a.plan.RepeatCount > 1 {
		budget *= expansionBudgetFraction
	}
	for _, familyIndex := range a.rankFamilies(positions, utilities) {
		extended := slices.Concat(pipelines, a.screened[familyIndex].ListPipelines(sizes))
		if a.expandedFamilyCount > 0 && (a.estimateSeconds(extended, a.plan.FoldCount) > budget || a.expandedFamilyCount == maxExpandedFamilyCount) {
			break
		}
		pipelines, a.expandedFamilyCount = extended, a.expandedFamilyCount+1
		a.recordPositions(familyIndex, sizes, false)
		// The first family draws the whole curve. The others skip the sizes that cannot be chosen.
		for k, probe := range a.space.ProbeSizes {
			if deficits[k] > 2*contenderToleranceFactor {
				sizes = slices.DeleteFunc(slices.Clone(sizes), func(size int) bool { return size <= probe })
			}
		}
	}
	a.remainingSeconds -= a.estimateSeconds(pipelines, a.plan.FoldCount)
	return pipelines
}

// planConfirmation returns the top candidate at each size and then, while the budget allows, the other leaders.
func (a *Adaptive) planConfirmation(scored []*resample.CandidateResult) (pipelines []pipeline.Pipeline) {
	scored = resample.FilterCandidates(scored, func(c *resample.CandidateResult) bool { return len(c.SplitResults) >= a.plan.FoldCount })
	positions, utilities := a.listPositions(scored), a.listUtilities(scored)
	order, isSizeCovered := sortDescending(utilities), map[int]bool{}
	var others []pipeline.Pipeline
	for _, i := range order {
		isOversized := positions[order[0]].size > 0 && positions[i].size > 2*max(positions[order[0]].size, slices.Max(a.space.ProbeSizes))
		if size := positions[i].size; !isSizeCovered[size] && !isOversized {
			isSizeCovered[size], pipelines = true, append(pipelines, scored[i].FullPipeline())
		} else if utilities[order[0]]-utilities[i] < contenderToleranceFactor*a.tolerance {
			others = append(others, scored[i].FullPipeline())
		}
	}
	for _, p := range others {
		if extended := append(slices.Clip(pipelines), p); a.estimateSeconds(extended, a.plan.SplitCount()-a.plan.FoldCount) <= a.remainingSeconds {
			pipelines = extended
		}
	}
	return pipelines
}

// planRefinement returns the family of the smallest candidate within tolerance, at sizes that divide the step below it.
// Without it, the step of the sizes alone would add a fifth to the columns kept.
func (a *Adaptive) planRefinement(scored []*resample.CandidateResult) []pipeline.Pipeline {
	scored = resample.FilterCandidates(scored, func(c *resample.CandidateResult) bool { return len(c.SplitResults) == a.plan.SplitCount() })
	positions, utilities := a.listPositions(scored), a.listUtilities(scored)
	order := sortDescending(utilities)
	smallest := position{size: math.MaxInt}
	for _, i := range order {
		if p := positions[i]; p.size > 0 && p.size < smallest.size && utilities[order[0]]-utilities[i] <= a.tolerance {
			smallest = p
		}
	}
	k := slices.Index(a.space.Sizes, smallest.size)
	if k < 1 {
		return nil
	}
	var sizes []int
	for part, lower := 1, a.space.Sizes[k-1]; part < refinementPartCount; part++ {
		if size := lower + (smallest.size-lower)*part/refinementPartCount; size > lower {
			sizes = append(sizes, size)
		}
	}
	sizes = slices.Compact(sizes)
	a.recordPositions(smallest.familyIndex, sizes, false)
	return a.screened[smallest.familyIndex].ListPipelines(sizes)
}

// NewReplay implements inference.Screening.
func (a *Adaptive) NewReplay(candidates []*resample.CandidateResult) func(utilities []float64) {
	positions := a.listPositions(candidates)
	return func(utilities []float64) {
		order := a.rankFamilies(positions, utilities)
		expanded := order[:min(len(order), a.expandedFamilyCount)]
		for i, p := range positions {
			if !p.isScreened && !slices.Contains(expanded, p.familyIndex) {
				utilities[i] = -math.MaxFloat64
			}
		}
	}
}

// sortDescending returns the indices of values from the highest to the lowest. Equal values keep their order.
func sortDescending(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(values[y], values[x]) })
	return order
}
