package evaluate

import (
	"context"
	"slices"

	"pare/core/estimator"
	"pare/core/pipeline"
	"pare/core/resample"
	"pare/core/search"
	"pare/core/task"
)

type splitOutput struct {
	Results []resample.SplitResult
	Memo    pipeline.Memo
}

var splitTask = task.DefineKind("trials", func(ctx context.Context, env *task.Env, in splitInput) (splitOutput, error) {
	cv, plan, err := in.loadCrossValidation(env)
	if err != nil {
		return splitOutput{}, err
	}
	split := in.makeSplit(plan)
	results, err := cv.FitAndScore(ctx, split, plan.CurveWeights())
	return splitOutput{results, split.Memo}, err
})

// Evaluator runs the rounds of a search on a task graph.
type Evaluator struct {
	Problem
	Scheduler *task.Scheduler
	// Candidates has every candidate proposed so far, in the order of their first proposals.
	Candidates []*resample.CandidateResult
	// KeepsSplitsWhole runs each split in one task however long it takes, for pipelines that share much of their work.
	KeepsSplitsWhole bool

	// ScreeningSplitCount is that of every candidate.
	ScreeningSplitCount int

	candidateByText map[string]*resample.CandidateResult
	// splitMemos, by split index, and refitMemo, for all labelled rows, pass the work of finished tasks to later ones.
	splitMemos map[int]pipeline.Memo
	refitMemo  pipeline.Memo
}

// RunSearch evaluates rounds until the search proposes nothing, and calls onProgress after each task.
func (e *Evaluator) RunSearch(s search.Search, onProgress func()) error {
	for {
		round := s.ProposeRound(e.Candidates)
		if len(round) == 0 {
			return nil
		}
		if e.SampleRowCount > 0 && len(e.Candidates) > 0 && e.refitMemo == nil {
			e.prefetchRefit(round)
		}
		e.startRound(round, onProgress)
		if err := e.Scheduler.WaitForTasks(); err != nil {
			return err
		}
	}
}

// prefetchRefit starts the round's leading selector on all rows, if it wraps a model. After a search on a sample that
// fit is the longest task, and would leave the other workers idle. Its memo serves StartRefit if the selector is chosen.
func (e *Evaluator) prefetchRefit(round []search.Proposal) {
	for _, proposal := range round {
		if k := slices.IndexFunc(proposal.Pipeline, estimator.Spec.IsReducer); k >= 0 {
			if len(proposal.Pipeline[k].Children) > 0 {
				e.StartRefit(proposal.Pipeline[:k+1])
			}
			return
		}
	}
}

// startRound adds a task for each split that a proposal's candidate does not have yet.
func (e *Evaluator) startRound(round []search.Proposal, onProgress func()) {
	// Residuals are the user's outcomes up to a constant, so they are not checkpointed.
	kind := splitTask
	if e.IsNumeric {
		kind = kind.MarkPerRow()
	}
	if e.splitMemos == nil {
		e.splitMemos = map[int]pipeline.Memo{}
	}
	for _, b := range e.planBatches(round) {
		in := b.input
		in.Memo = e.splitMemos[in.SplitIndex]
		kind.SubmitTask(e.Scheduler, in, b.seconds, func(output splitOutput, err error) {
			e.splitMemos[in.SplitIndex] = mergeMemos(e.splitMemos[in.SplitIndex], output.Memo)
			for i, c := range b.candidates {
				if err != nil {
					c.RecordSplit(in.SplitIndex, &resample.SplitResult{Failure: err.Error()})
				} else {
					c.RecordSplit(in.SplitIndex, &output.Results[i])
				}
			}
			onProgress()
		})
	}
}

// AddCandidates returns the candidate of each pipeline, which has no splits until a round proposes it.
func (e *Evaluator) AddCandidates(pipelines []pipeline.Pipeline) []*resample.CandidateResult {
	candidates := make([]*resample.CandidateResult, len(pipelines))
	for i, p := range pipelines {
		candidates[i] = e.findOrAddCandidate(p)
	}
	return candidates
}

func (e *Evaluator) findOrAddCandidate(p pipeline.Pipeline) *resample.CandidateResult {
	text := p.String()
	if e.candidateByText == nil {
		e.candidateByText = map[string]*resample.CandidateResult{}
	}
	if e.candidateByText[text] == nil {
		e.candidateByText[text] = e.NewCandidate(p)
		e.candidateByText[text].ScreeningSplitCount = e.ScreeningSplitCount
		e.Candidates = append(e.Candidates, e.candidateByText[text])
	}
	return e.candidateByText[text]
}

// Workload returns the cost model of one split.
func (p Problem) Workload() pipeline.Workload { return pipeline.NewWorkload(p.Data, p.TrainFraction()) }
