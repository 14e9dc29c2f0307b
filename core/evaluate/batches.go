package evaluate

import (
	"cmp"
	"slices"

	"pare/core/resample"
	"pare/core/search"
)

// batch is the candidates of one task.
type batch struct {
	candidates []*resample.CandidateResult
	input      splitInput
	seconds    float64
}

// maxTaskSeconds is the estimate past which a split is divided among workers. maxBoundaryTaskSeconds applies to a
// round's first split, for an early partial result, and to its last, so that the workers finish together.
const maxTaskSeconds, maxBoundaryTaskSeconds = 1.5, 0.25

// planBatches returns the tasks of a round, in the order in which to start them. No result depends on either.
func (e *Evaluator) planBatches(round []search.Proposal) (batches []batch) {
	bySplit := make([][]*resample.CandidateResult, e.SplitCount())
	for _, proposal := range round {
		c := e.findOrAddCandidate(proposal.Pipeline)
		for splitIndex := len(c.SplitResults); splitIndex < proposal.SplitCount && c.Failure == ""; splitIndex++ {
			bySplit[splitIndex] = append(bySplit[splitIndex], c)
		}
	}
	var activeSplits []int
	for splitIndex, candidates := range bySplit {
		if candidates != nil {
			activeSplits = append(activeSplits, splitIndex)
		}
	}
	workload, isFirstRound := e.Workload(), len(e.splitMemos) == 0
	newBatch := func(candidates []*resample.CandidateResult) batch {
		pipelines := resample.ListFullPipelines(candidates)
		return batch{candidates, e.newInput(0, pipelines...), workload.EstimateSeconds(pipelines...)}
	}
	var whole batch
	var parts []batch
	for k, splitIndex := range activeSplits {
		if !slices.Equal(bySplit[splitIndex], whole.candidates) {
			whole, parts = newBatch(bySplit[splitIndex]), nil
		}
		maxSeconds, own := maxTaskSeconds, []batch{whole}
		if k == 0 && isFirstRound || k == len(activeSplits)-1 {
			maxSeconds = maxBoundaryTaskSeconds
		}
		if !e.KeepsSplitsWhole && (len(activeSplits) < 4 || whole.seconds > maxSeconds) {
			if parts == nil {
				for _, group := range groupByReducer(whole.candidates) {
					parts = append(parts, newBatch(group))
				}
			}
			own = parts
		}
		for _, b := range own {
			b.input.SplitIndex = splitIndex
			batches = append(batches, b)
		}
	}
	// Longest first leaves workers idle least. In the first round that waits for the last two
	// splits, and for the first task, since partial results need the splits in order.
	start := 0
	if isFirstRound && len(batches) > 0 {
		start = max(1, slices.IndexFunc(batches, func(b batch) bool { return b.input.SplitIndex >= len(activeSplits)-2 }))
	}
	slices.SortStableFunc(batches[start:], func(a, b batch) int { return cmp.Compare(b.seconds, a.seconds) })
	return batches
}

// groupByReducer groups the candidates that share a reducing method and, unless one fit
// serves every size, a size. A candidate with no reducer shares little, and is alone.
func groupByReducer(candidates []*resample.CandidateResult) [][]*resample.CandidateResult {
	var groups [][]*resample.CandidateResult
	groupIndex := map[string]int{}
	for _, c := range candidates {
		key := c.FullPipeline().String()
		if reducer := c.Pipeline.Reducer(); reducer != nil {
			if key = reducer.Method.ID; reducer.ResolvePathValue(1) == 0 {
				key += reducer.Settings[reducer.Method.FeatureCountParam()]
			}
		}
		if _, exists := groupIndex[key]; !exists {
			groupIndex[key], groups = len(groups), append(groups, nil)
		}
		groups[groupIndex[key]] = append(groups[groupIndex[key]], c)
	}
	return groups
}
