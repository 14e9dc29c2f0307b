package evaluate

import (
	"context"
	"slices"

	"pare/core/estimator"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/task"
)

// RefitSummary describes a pipeline fitted on all rows, for reading and not for scoring.
type RefitSummary struct {
	// SelectedNames has the columns or words that selection kept.
	SelectedNames []string
	// UnsupportedCount is the number of further ones that only fill the selector's size.
	UnsupportedCount int
	// RequiredCount is that of resample.SplitResult.
	RequiredCount float64
	// Explanation is the last step's.
	estimator.Explanation
	// SelectorExplanation is that of the last selector before a model.
	SelectorExplanation estimator.Explanation
	Failure             string
	// Memo is that of the fit.
	Memo pipeline.Memo
}

type refitInput struct {
	Source   Source
	Pipeline string
	Seed     uint64
	Memo     pipeline.Memo
}

// StartRefit starts fitting a pipeline on all rows. The graph's Wait fills in the summary.
func (e *Evaluator) StartRefit(p pipeline.Pipeline) *RefitSummary {
	summary := new(RefitSummary)
	refitTask.SubmitTask(e.Scheduler, refitInput{e.Source, p.FullString(), e.Seed, e.refitMemo}, pipeline.NewWorkload(e.Data, 1).EstimateSeconds(p), func(output RefitSummary, err error) {
		if *summary = output; err != nil {
			summary.Failure = err.Error()
		}
		e.refitMemo = mergeMemos(e.refitMemo, output.Memo)
	})
	return summary
}

var refitTask = task.DefineKind("account", func(ctx context.Context, env *task.Env, in refitInput) (RefitSummary, error) {
	d, err := in.Source.LoadLabelled(env)
	if err != nil {
		return RefitSummary{}, err
	}
	p, err := registry.ParsePipeline(in.Pipeline)
	if err != nil {
		return RefitSummary{}, err
	}
	// A model that has no explanation adds nothing to the summary, so only the steps before it are fitted.
	steps, memo := p, mergeMemos(in.Memo, nil)
	if model := p.Model(); model != nil {
		if _, isExplainer := model.Method.NewModel().(estimator.Explainer); !isExplainer {
			steps = p[:len(p)-1]
		}
	}
	fitted, err := pipeline.Fitter{Resolver: registry.Resolver, Train: d.CloneUncached(), Seed: in.Seed, Memo: memo}.FitOne(ctx, steps)
	if err != nil {
		return RefitSummary{}, err
	}
	summary := RefitSummary{
		SelectedNames: fitted.SupportedFeatures.ListNames(d.Features), UnsupportedCount: fitted.SelectedFeatures.Count() - fitted.SupportedFeatures.Count(),
		RequiredCount: fitted.CountRequired(d.Features), Memo: memo,
	}
	for _, step := range fitted.Steps {
		if explainer, ok := step.Model.(estimator.Explainer); ok && step.Method.Kind == estimator.SelectorKind && p.Model() != nil {
			summary.SelectorExplanation = explainer.Explain()
		}
	}
	scalesColumns := func(s estimator.Spec) bool { return s.Method.ScalesColumns }
	if model := p.Model(); model != nil && model.Method.HasListing && !fitted.IsProjected && slices.ContainsFunc(p, scalesColumns) {
		// Trees and rules split the same rows in any units, so they are fitted again in the user's.
		unscaled := p.DeleteSteps(func(s estimator.Spec) bool { return scalesColumns(s) || s.IsReducer() })
		if fitted, err = registry.FitPipeline(ctx, d.SelectColumns(fitted.RequiredColumns()), unscaled, in.Seed); err != nil {
			return RefitSummary{}, err
		}
	}
	if explainer, ok := fitted.LastModel().(estimator.Explainer); ok && len(steps) == len(p) {
		summary.Explanation = explainer.Explain()
	}
	return summary, nil
}).MarkPerRow() // a tree's leaves may describe single rows
