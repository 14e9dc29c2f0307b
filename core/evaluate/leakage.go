package evaluate

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/resample"
	"pare/core/task"
)

// LeakageBaseline is a candidate's result when its pipeline is fitted on all rows before they are split.
type LeakageBaseline struct {
	// Scores maps a metric's id to its value.
	Scores  map[string]float64
	Failure string
}

// FindScore returns the leaky score, or NaN if the baseline is nil or failed.
func (b *LeakageBaseline) FindScore(m *metric.Metric) float64 {
	if b == nil || b.Scores == nil {
		return math.NaN()
	}
	return b.Scores[m.ID]
}

// StartLeakage starts the leakage meter: each candidate's pipeline is fitted once on
// all rows, synthetic rows then count as real ones, and only the predictor is
// cross-validated. The graph's Wait fills in the map.
func (e *Evaluator) StartLeakage(candidates []*resample.CandidateResult) map[*resample.CandidateResult]*LeakageBaseline {
	baselines := map[*resample.CandidateResult]*LeakageBaseline{}
	groups := [][]*resample.CandidateResult{candidates}
	if !e.MatchesFeatureCount {
		groups = groupByReducer(candidates)
	}
	for _, group := range groups {
		pipelines := resample.ListFullPipelines(group)
		in := e.newInput(0, pipelines...)
		if e.SampleRowCount == 0 && e.Data.Groups == nil { // otherwise the refit had other rows, or may have had other groups
			in.Memo = e.refitMemo
		}
		leakageTask.SubmitTask(e.Scheduler, in, e.EstimateLeakageSeconds(pipelines), func(output []LeakageBaseline, err error) {
			for i, c := range group {
				if err != nil {
					baselines[c] = &LeakageBaseline{Failure: err.Error()}
				} else {
					baselines[c] = &output[i]
				}
			}
		})
	}
	return baselines
}

// EstimateLeakageSeconds estimates the leakage meter's time for pipelines that end in predictors.
func (p Problem) EstimateLeakageSeconds(pipelines []pipeline.Pipeline) float64 {
	workload, prefixes := p.Workload(), make([]pipeline.Pipeline, len(pipelines))
	for i, full := range pipelines {
		prefixes[i] = full[:len(full)-1]
	}
	prefixSeconds := workload.EstimateSeconds(prefixes...)
	return prefixSeconds + float64(p.SplitCount())*max(0, workload.EstimateSeconds(pipelines...)-prefixSeconds)
}

var leakageTask = task.DefineKind("leak", func(ctx context.Context, env *task.Env, in splitInput) ([]LeakageBaseline, error) {
	cv, _, err := in.loadCrossValidation(env)
	if err != nil {
		return nil, err
	}
	var prefixes []pipeline.Pipeline
	var pipelineIndices [][]int
	for i, p := range cv.Pipelines {
		k := slices.IndexFunc(prefixes, func(prefix pipeline.Pipeline) bool { return prefix.String() == p[:len(p)-1].String() })
		if k < 0 {
			k, prefixes, pipelineIndices = len(prefixes), append(prefixes, p[:len(p)-1]), append(pipelineIndices, nil)
		}
		pipelineIndices[k] = append(pipelineIndices[k], i)
	}
	baselines, strategy := make([]LeakageBaseline, len(cv.Pipelines)), in.Strategy
	strategy.GroupsDuplicates = false // the groups are set; rows that are equal only after selection are not duplicates
	// A fresh Dataset keeps what the fits cache from outliving this task.
	fitter := pipeline.Fitter{Resolver: cv.Resolver, Train: cv.Data.CloneUncached(), Seed: strategy.Seed, Memo: in.Memo, MatchesFeatureCount: strategy.MatchesFeatureCount}
	fitter.FitAll(ctx, prefixes, func(k int, fitted *pipeline.Fitted, _ *dataset.Features, err error) {
		var candidates []*resample.CandidateResult
		if err == nil {
			inner := resample.CrossValidation{Resolver: cv.Resolver, Data: treatSyntheticAsReal(fitted.Output)}
			for _, i := range pipelineIndices[k] {
				inner.Pipelines = append(inner.Pipelines, cv.Pipelines[i][len(prefixes[k]):])
			}
			candidates, err = inner.ScoreSplits(ctx, strategy)
		}
		for m, i := range pipelineIndices[k] {
			if err != nil {
				baselines[i].Failure = err.Error()
			} else if baselines[i].Failure = candidates[m].Failure; baselines[i].Failure == "" {
				baselines[i].Scores = map[string]float64{}
				for _, each := range metric.ListMetrics(cv.Data.TargetKind()) {
					baselines[i].Scores[each.ID] = candidates[m].ComputeScore(each)
				}
			}
		}
	})
	return baselines, ctx.Err()
})

func treatSyntheticAsReal(d *dataset.Dataset) *dataset.Dataset {
	if !slices.Contains(d.SourceRowIndex, dataset.SyntheticRow) {
		return d
	}
	d = d.WithColumns(d.Columns)
	d.SourceRowIndex, d.Groups, d.Times = dataset.ListIndices(d.RowCount), nil, nil
	return d
}
