package supervised

import (
	"context"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/format/recipe"
	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/search"
	"pare/core/study"
	"pare/core/task"
)

// comparisonPlan is what a free comparison will test.
type comparisonPlan struct {
	evaluate.Problem
	// space is nil where the recipe names both pipelines and models, which are then crossed in full.
	space            *search.Space
	prefixes, models []pipeline.Pipeline
}

// prepareComparison fills in the recipe's settings, unless they have been, and returns the plan that they define.
func prepareComparison(env *task.Env, r *recipe.Recipe) (plan comparisonPlan, err error) {
	s := r.Settings
	source, d, err := prepareSource(env, r)
	if err != nil {
		return plan, err
	}
	if s["tolerance"] == auto {
		s["tolerance"] = map[bool]string{false: "0.01", true: "0.02"}[source.IsNumeric]
	}
	if plan.prefixes, plan.models, err = registry.ParseGrid(r.Pipelines, r.Models, estimator.PredictorKind); err != nil {
		return plan, err
	}
	r.Pipelines, r.Models = pipeline.FormatPipelines(plan.prefixes), pipeline.FormatPipelines(plan.models)
	for _, step := range slices.Concat(slices.Concat(plan.prefixes, plan.models)...) {
		if err := pipeline.CheckTarget(step, d.TargetKind()); err != nil {
			return plan, fmt.Errorf("%s: %w", step, err)
		}
	}
	foldCount, rowCount := resample.DefaultFoldCount, 0
	if len(plan.prefixes) > 0 && len(plan.models) > 0 {
		plan.prefixes, err = addLimitSize(plan.prefixes, s.Int("most"), d)
	} else if plan.space, err = search.NewSpace(d, s.Int("most"), !metric.FindMetric(s["metric"], d.TargetKind()).WeighsRowsEqually, plan.prefixes, plan.models); err == nil {
		foldCount, rowCount = plan.space.ChooseFoldCount(d), plan.space.ChooseRowCount(d)
	}
	if err != nil {
		return plan, err
	}
	if s["rows"] == auto {
		s["rows"] = fmt.Sprint(rowCount)
	}
	source.SampleRowCount, source.SampleSeed = s.Int("rows"), r.Seed
	plan.Problem, err = planResampling(env, r, source, foldCount, false)
	return plan, err
}

// addLimitSize returns prefixes with each selector also at maxFeatureCount columns, or with a filter at that size if there is no selector.
func addLimitSize(prefixes []pipeline.Pipeline, maxFeatureCount int, d *dataset.Dataset) ([]pipeline.Pipeline, error) {
	if maxFeatureCount == 0 || maxFeatureCount >= pipeline.NewWorkload(d, 1).ColumnCount() {
		return prefixes, nil
	}
	selectors := slices.DeleteFunc(slices.Clone(prefixes), func(p pipeline.Pipeline) bool {
		reducer := p.Reducer()
		return reducer == nil || reducer.Method.Kind != estimator.SelectorKind || reducer.Method.FeatureCountParam() == "" ||
			slices.ContainsFunc(p, func(step estimator.Spec) bool { return step.Method.MixesColumns })
	})
	if len(selectors) == 0 {
		filter, err := registry.ParsePrefix("anova")
		if err != nil {
			return nil, err
		}
		selectors = append(selectors, prefixes[0].DeleteSteps(func(step estimator.Spec) bool { return step.IsReducer() || step.Method.MixesColumns }).AppendSteps(filter...))
	}
	for _, p := range selectors {
		sized := search.Family{Template: p}.AtSize(maxFeatureCount)
		if !slices.ContainsFunc(prefixes, func(listed pipeline.Pipeline) bool { return listed.String() == sized.String() }) {
			prefixes = append(prefixes, sized)
		}
	}
	return prefixes, nil
}

// scaleLoss returns a margin or tolerance in the metric's units: for an error in the outcome's units it is a fraction of the baseline's.
func scaleLoss(loss float64, m *metric.Metric, baseline *resample.CandidateResult) float64 {
	if math.IsInf(m.Max, 1) {
		return loss * baseline.ComputeScore(m)
	}
	return loss
}

func planComparison(_ context.Context, env *task.Env, r *recipe.Recipe) (estimate study.Estimate, err error) {
	plan, err := prepareComparison(env, r)
	if err != nil {
		return estimate, err
	}
	rows := result.FormatCount(plan.Data.RowCount, "row")
	if plan.SampleRowCount > 0 {
		rows = "a sample of " + rows
	}
	var permuted []pipeline.Pipeline
	if plan.space != nil {
		adaptive := search.NewAdaptive(plan.space, plan.Plan, metric.FindMetric(r.Settings["metric"], plan.Data.TargetKind()), r.Settings.Float("tolerance"))
		estimate.Seconds, permuted = adaptive.EstimatedSeconds(), adaptive.ListPermutationPipelines()
		estimate.SuggestedPipelines, estimate.SuggestedModels = plan.space.SuggestGrid()
		estimate.Summary = fmt.Sprintf("A search for %s over selectors, sizes and models, on %s by %s.", r.Settings["task"], rows, plan.Plan)
	} else {
		leaky := slices.DeleteFunc(slices.Clone(plan.prefixes), func(p pipeline.Pipeline) bool { return !p.CanLeakTarget() })
		permuted = pipeline.CrossPipelines(plan.prefixes, plan.models)
		estimate = EstimateGrid(plan.Problem, r, permuted, pipeline.CrossPipelines(leaky, plan.models[:1]))
		estimate.Summary = fmt.Sprintf("%s to choose columns, each with %s for %s, on %s by %s.",
			result.FormatCount(len(plan.prefixes), "way"), result.FormatCount(len(plan.models), "model"), r.Settings["task"], rows, plan.Plan)
	}
	if count := r.Settings.Float("permutations"); count > 0 {
		estimate.Seconds += (count + 1) * float64(plan.FoldCount) * plan.Workload().EstimateSeconds(permuted...)
	}
	return estimate, nil
}
