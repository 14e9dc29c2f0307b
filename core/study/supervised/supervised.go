// Package supervised runs comparisons of pipelines by how well a model predicts
// after them: the free comparison, and what the papers' studies share with it.
package supervised

import (
	"errors"
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/format/recipe"
	"pare/core/inference"
	"pare/core/methods/baseline"
	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/report"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/search"
	"pare/core/study"
	"pare/core/table"
	"pare/core/table/roles"
)

// EstimateGrid estimates testing pipelines on every split, and the leakage meter, if it is on, for leakyPipelines.
func EstimateGrid(p evaluate.Problem, r *recipe.Recipe, pipelines, leakyPipelines []pipeline.Pipeline) study.Estimate {
	seconds := float64(p.SplitCount()) * p.Workload().EstimateSeconds(pipelines...)
	if r.Settings.Bool("leakage") {
		seconds += p.EstimateLeakageSeconds(leakyPipelines)
	}
	return study.Estimate{Seconds: seconds, Summary: fmt.Sprintf("%s on %s, by %s.",
		result.FormatCount(len(pipelines), "pipeline"), result.FormatCount(p.Data.RowCount, "row"), p.Plan)}
}

// Run is one comparison in progress.
type Run struct {
	*report.Report
	Evaluator *evaluate.Evaluator
	Job       *study.Job
}

// NewRun returns a comparison with no candidates yet.
func NewRun(job *study.Job, p evaluate.Problem) *Run {
	settings, constant := job.Recipe.Settings, baseline.Majority
	if p.IsNumeric {
		constant = &estimator.Method{ID: "mean", Title: "Mean", Kind: estimator.PredictorKind, IsBaseline: true} // only a name: the baseline is not fitted
	}
	comparison := &inference.Comparison{Metric: metric.FindMetric(settings["metric"], p.Data.TargetKind()), Baseline: p.NewBaseline(estimator.Spec{Method: constant})}
	comparison.Margin = scaleLoss(settings.Float("margin"), comparison.Metric, comparison.Baseline)
	return &Run{
		Report: &report.Report{
			Comparison: comparison, Table: job.Table(), Plan: p.Plan, Source: p.Source, FormatPipeline: report.FormatUnweighted,
		},
		Evaluator: &evaluate.Evaluator{Problem: p, Scheduler: job.Scheduler},
		Job:       job,
	}
}

// RunSearch evaluates the search's candidates, and shows what renderPartial builds meanwhile.
func (r *Run) RunSearch(s search.Search, renderPartial func(*result.Result)) error {
	err := r.Evaluator.RunSearch(s, func() {
		// Splits finish in any order and count in order. An empty result would delay the first real one by an interval.
		if !slices.ContainsFunc(r.Evaluator.Candidates, report.Candidate.HasScore) {
			return
		}
		r.Job.ShowPartial(func() *result.Result {
			res := &result.Result{}
			r.Candidates = r.Evaluator.Candidates
			renderPartial(res)
			return res
		})
	})
	if r.Candidates = r.Evaluator.Candidates; err == nil && len(r.RankCandidates()) == 0 {
		failed := resample.FilterCandidates(r.Candidates, func(c report.Candidate) bool { return c.Failure != "" })
		return errors.New("every pipeline failed; the first because of " + failed[0].Failure)
	}
	return err
}

// StartLeakage starts the leakage meter on candidates, if it is on.
func (r *Run) StartLeakage(candidates []report.Candidate) {
	if r.Job.Recipe.Settings.Bool("leakage") && len(candidates) > 0 {
		r.Leakage = r.Evaluator.StartLeakage(candidates)
	}
}

// AddShortlistOf adds the shortlist that leads with selectedNames, the selection of lead on all rows.
func (r *Run) AddShortlistOf(res *result.Result, lead report.Candidate, selectedNames []string) {
	entries := r.BuildShortlist(lead, selectedNames)
	names := make([]string, len(entries))
	for k := range entries {
		names[k] = entries[k].Name
	}
	substitutes, err := r.Evaluator.FindSubstitutes(names)
	if err != nil {
		res.AddNotices("Substitutes could not be listed because of " + err.Error() + ".")
		substitutes = make([][]string, len(names))
	}
	r.AddShortlist(res, lead, entries, substitutes)
}

// NoteRefitFailure adds a notice if fitting p on all rows failed.
func NoteRefitFailure(res *result.Result, p pipeline.Pipeline, summary *evaluate.RefitSummary) {
	if summary.Failure != "" {
		res.AddWarning("“" + p.Title() + "” could not be fitted on all rows because of " + summary.Failure + ".")
	}
}

// FinishResult adds what every comparison reports, with details of lead. design is a sentence on what was compared.
func (r *Run) FinishResult(res *result.Result, lead report.Candidate, design string) {
	r.AddDiagnostics(res, lead)
	r.AddAllScores(res)
	warnings, leaks := roles.ListWarningsAndLeaks(r.Table)
	res.AddNotices(warnings...)
	for _, leak := range leaks {
		res.AddWarning(leak)
	}
	if len(leaks) == 0 && r.isNearlyPerfect(lead) {
		res.AddWarning("The predictions are almost perfect, which is rare with measured data. Check that no column is computed from the outcome, or known only after it.")
	}
	r.addDataNotices(res)
	r.AddNotices(res, lead)
	r.AddMethods(res, lead, design)
	prefix, model := lead.Pipeline.FullString(), lead.Model.FullString()
	if lead.IsReduced() {
		res.Exports = append(res.Exports, result.Export{Kind: result.ReducedRows, Name: "reduced", Title: "Reduced data", Pipeline: prefix})
	}
	res.Exports = append(res.Exports,
		result.Export{Kind: result.Predictions, Name: "predictions", Title: "Out-of-fold predictions", Pipeline: prefix, Model: model},
		result.Export{Kind: result.FittedModel, Name: "pipeline", Title: "Fitted pipeline, to apply to a new file", Pipeline: prefix, Model: model})
}

// isNearlyPerfect reports whether the balanced accuracy or the R² of c rounds to 1.00.
func (r *Run) isNearlyPerfect(c report.Candidate) bool {
	const minScore = 0.995
	if len(r.Plan.Data.Classes) > 0 {
		return c.ComputeScore(metric.BalancedAccuracy) >= minScore
	}
	return c.ComputeScore(metric.RSquared) >= minScore
}

// addDataNotices says how the outcome was read, and which rows were left out or kept together.
func (r *Run) addDataNotices(res *result.Result) {
	env, outcome := r.Job.Env, r.Table.FindByRole(table.Outcome)
	if d, err := r.Evaluator.LoadSample(env); err == nil {
		res.AddNotices(r.Plan.ListNotices(d)...)
	}
	if classes := r.Plan.Data.Classes; len(classes) > 0 {
		_, allClasses := dataset.EncodeClasses(outcome, r.Table.RowCount)
		if singletons := slices.DeleteFunc(allClasses, func(name string) bool { return slices.Contains(classes, name) }); len(singletons) > 0 {
			res.AddWarning("A class with one row cannot be both learned and tested, so it is left out of the score: " + result.FormatList(singletons, 6) + ".")
		}
		if outcome.Kind == table.Numeric && len(classes) > 2 && r.Job.Recipe.Settings["task"] != "" {
			res.AddNotices(fmt.Sprintf("The %d values of %s were predicted as classes. Set the task to regression to predict them as a number.", len(classes), r.OutcomeName()))
		}
	}
	if name := r.Source.TimeColumn; name != "" {
		res.AddNotices(fmt.Sprintf("The folds are contiguous blocks of “%s”, since rows that are close in time would reveal each other's outcomes. Set the time column to none for random folds.", name))
	}
	if labelled, err := r.Source.LoadLabelled(env); err == nil && labelled.RowCount > r.Plan.Data.RowCount {
		res.AddNotices(fmt.Sprintf("Pipelines were compared on a sample of %s of the %s. The chosen columns and the saved model come from all of them.",
			result.FormatInteger(r.Plan.Data.RowCount), result.FormatCount(labelled.RowCount, "row")))
	}
}
