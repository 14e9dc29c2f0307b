package evaluate

import (
	"context"
	"errors"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/split"
	"pare/core/table"
	"pare/core/task"
)

// PermutationBaseline is the top score among some pipelines on one permutation of the target, or else its Failure.
type PermutationBaseline struct {
	Score   float64
	Failure string
}

type permutationInput struct {
	splitInput
	MetricID string
}

// StartPermutations starts testing pipelines, with one repeat, on the real target and on count
// permutations of it. Each run chooses its own best pipeline, so that the real one has no advantage.
// The scheduler's WaitForTasks fills in the slice, whose element 0 is for the real target.
func (e *Evaluator) StartPermutations(pipelines []pipeline.Pipeline, m *metric.Metric, count int) []PermutationBaseline {
	baselines, in := make([]PermutationBaseline, count+1), permutationInput{e.newInput(0, pipelines...), m.ID}
	in.Strategy.RepeatCount = 1
	seconds := float64(e.FoldCount) * e.Workload().EstimateSeconds(pipelines...)
	for i := range baselines {
		in.SplitIndex = i
		permutationTask.SubmitTask(e.Scheduler, in, seconds, func(score float64, err error) {
			if baselines[i].Score = score; err != nil {
				baselines[i].Failure = err.Error()
			}
		})
	}
	return baselines
}

// permutationTask takes its SplitIndex as the index of the permutation, where 0 is the identity.
var permutationTask = task.DefineKind("permute", func(ctx context.Context, env *task.Env, in permutationInput) (float64, error) {
	cv, plan, err := in.loadCrossValidation(env)
	if err != nil {
		return 0, err
	}
	strategy := in.Strategy
	cv.Data, strategy.GroupsDuplicates = plan.Data.CloneUncached(), false
	if in.SplitIndex > 0 {
		cv.Data.Target = permuteTarget(plan.Data, strategy.Seed, in.SplitIndex)
	}
	candidates, err := cv.ScoreSplits(ctx, strategy)
	if err != nil {
		return 0, err
	}
	m, best := metric.FindMetric(in.MetricID, cv.Data.TargetKind()), math.Inf(-1)
	for _, c := range candidates {
		if utility := m.ToUtility(c.ComputeScore(m)); utility > best {
			best = utility
		}
	}
	if math.IsInf(best, -1) {
		return 0, errors.New(candidates[0].Failure)
	}
	return m.ToUtility(best), nil
})

// permuteTarget exchanges outcomes between whole groups that have one outcome, and among the
// rows of each other group. A series is shifted circularly instead, which keeps its autocorrelation.
func permuteTarget(d *dataset.Dataset, seed uint64, permutationIndex int) dataset.Target {
	rng, donors := estimator.NewRand(seed, "shuffle", permutationIndex), dataset.ListIndices(d.RowCount)
	if d.Times != nil {
		order, shift := dataset.ArgsortValues(d.Times), rng.IntN(d.RowCount)
		for k, i := range order {
			donors[i] = int(order[(k+shift)%len(order)])
		}
		return d.TakeTarget(donors)
	}
	var constantGroups [][]int
	for _, group := range split.ListGroups(d) {
		if len(slices.Compact(table.TakeElements(d.Labels, group))) <= 1 && len(slices.Compact(table.TakeElements(d.Values, group))) <= 1 {
			constantGroups = append(constantGroups, group)
		} else {
			rng.Shuffle(len(group), func(a, b int) { donors[group[a]], donors[group[b]] = donors[group[b]], donors[group[a]] })
		}
	}
	for to, from := range rng.Perm(len(constantGroups)) {
		for _, i := range constantGroups[to] {
			donors[i] = constantGroups[from][0]
		}
	}
	return d.TakeTarget(donors)
}
