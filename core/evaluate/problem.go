package evaluate

import (
	"maps"

	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/resample"
	"pare/core/task"
)

// Problem is a data set with its resampling plan, and what a worker needs to rebuild both.
type Problem struct {
	Source
	*resample.Plan
}

// splitInput is the input of the tasks that test pipelines.
type splitInput struct {
	Source     Source
	Strategy   resample.Strategy
	SplitIndex int
	Pipelines  []string
	// Memo comes from earlier tasks on the same training rows.
	Memo pipeline.Memo
}

// newInput returns the input that tests pipelines on the split at splitIndex, with an empty memo.
func (p Problem) newInput(splitIndex int, pipelines ...pipeline.Pipeline) splitInput {
	return splitInput{Source: p.Source, Strategy: p.Strategy, SplitIndex: splitIndex, Pipelines: pipeline.FormatPipelines(pipelines)}
}

// makeSplit returns the input's split of plan, with a memo that is not nil.
func (in splitInput) makeSplit(plan *resample.Plan) resample.Split {
	split := plan.MakeSplit(in.SplitIndex)
	split.Memo = mergeMemos(in.Memo, nil)
	return split
}

// mergeMemos adds the entries of source to target, which it allocates if it is nil, and returns it.
func mergeMemos(target, source pipeline.Memo) pipeline.Memo {
	if target == nil {
		target = pipeline.Memo{}
	}
	maps.Copy(target, source)
	return target
}

func (in splitInput) loadCrossValidation(env *task.Env) (resample.CrossValidation, *resample.Plan, error) {
	pipelines, err := registry.ParsePipelines(in.Pipelines)
	if err != nil {
		return resample.CrossValidation{}, nil, err
	}
	d, err := in.Source.LoadSample(env)
	if err != nil {
		return resample.CrossValidation{}, nil, err
	}
	plan := resample.NewPlan(d, in.Strategy)
	return resample.CrossValidation{Resolver: registry.Resolver, Data: plan.Data, Pipelines: pipelines, MatchesFeatureCount: in.Strategy.MatchesFeatureCount}, plan, nil
}
