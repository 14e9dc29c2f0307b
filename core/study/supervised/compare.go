package supervised

import (
	"context"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/inference"
	"pare/core/pipeline"
	"pare/core/report"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/search"
	"pare/core/study"
)

// Compare finds the fewest columns that predict about as well as the best pipeline.
var Compare = &study.Study{
	ID:       "compare",
	Title:    "Predict",
	Question: "Which few columns predict the outcome as well as all of them?",
	Help: "Tests selectors, sizes and models on the same folds, fitting each step inside the fold, and recommends the smallest " +
		"pipeline whose estimated loss against the best is within a tolerance. The score quoted for it is corrected for the search.",
	IsSupervised: true,
	ModelKind:    estimator.PredictorKind,
	Params: ListParams(estimator.Params{
		{Name: "most", Title: "Maximum features", Type: estimator.Int, Default: "0", Max: 1e6,
			Help: "Recommend only a pipeline that needs at most this many of your columns. 0 sets no limit."},
		{Name: result.SizeSetting, Title: "Chosen size", Type: estimator.Int, Default: result.RecommendedSize, Choices: []string{result.RecommendedSize}, Min: 1, Max: 1e6,
			Help: "Your own choice of a point on the size curve: the largest with at most this many columns. Auto takes the recommended one."},
		{Name: "task", Title: "Task", Type: estimator.Choice, Default: auto, Choices: []string{auto, classification, regression},
			Help: "Auto predicts a numeric outcome as a number, unless it has at most 20 distinct integers, which are taken as classes."},
		{Name: "tolerance", Title: "Tolerance", Type: estimator.Float, Default: auto, Choices: []string{auto}, Max: 0.5,
			Help: "The estimated loss against the best that is accepted for fewer columns. Auto is 0.01 for classes and 0.02 for a number."},
		{Name: "time", Title: "Time column", Type: estimator.Column, Default: auto, Choices: []string{auto, noTime},
			Help: "Makes the folds contiguous blocks in this column's order, with a buffer. Auto does so where the outcome is autocorrelated in time."},
		{Name: "rows", Title: "Rows to search on", Type: estimator.Int, Default: auto, Choices: []string{auto}, Max: 1e9,
			Help: "Compares pipelines on a sample of about this many rows; 0 uses all. The saved model is always fitted on all. Auto samples only a large table."},
		{Name: "permutations", Title: "Permutations", Type: estimator.Int, Default: "0", Max: 9999,
			Help: "Choose the best pipeline again this many times on shuffled outcomes, to see what luck alone can score."},
		thresholdParam,
	}, dataset.AnyTarget, nil),
	Plan:        planComparison,
	Run:         runComparison,
	Data:        LoadExportData,
	Predictions: ExportPredictions,
	Calibrate:   CalibrateExport,
}

func runComparison(ctx context.Context, job *study.Job) (*result.Result, error) {
	plan, err := prepareComparison(job.Env, job.Recipe)
	if err != nil {
		return nil, err
	}
	run, settings := NewRun(job, plan.Problem), job.Recipe.Settings
	criteria := inference.Criteria{Tolerance: scaleLoss(settings.Float("tolerance"), run.Metric, run.Baseline), MaxFeatureCount: settings.Int("most")}
	// testedPipelines do not depend on any score, so a permutation test can repeat the choice among them.
	testedPipelines := pipeline.CrossPipelines(plan.prefixes, plan.models)
	var proposer search.Search = search.Grid{Pipelines: testedPipelines, SplitCount: plan.SplitCount()}
	if plan.space != nil {
		adaptive := search.NewAdaptive(plan.space, plan.Plan, run.Metric, criteria.Tolerance)
		proposer, testedPipelines, run.Screening, run.Evaluator.ScreeningSplitCount = adaptive, adaptive.ListPermutationPipelines(), adaptive, adaptive.ScreeningSplitCount()
	}
	if err := run.RunSearch(proposer, func(res *result.Result) { run.AddProvisionalResult(res, criteria) }); err != nil {
		return nil, err
	}
	evidence := run.Evaluator.StartEvidence() // beside the refit
	rec, refit, err := run.recommendAndRefit(criteria)
	if err != nil {
		return nil, err
	}

	var permutations []evaluate.PermutationBaseline
	if count := settings.Int("permutations"); count > 0 {
		permutations = run.Evaluator.StartPermutations(run.keepWithinLimit(testedPipelines, criteria), run.Metric, count)
	}
	// Other candidates are refitted only where the user named them, since the search's selectors are costly.
	others := rec.Eligible
	if plan.space != nil {
		others = nil
	}
	run.StartLeakage(resample.FilterCandidates(run.RankCandidates(), func(c report.Candidate) bool {
		return c.Model.String() == rec.Choice.Model.String() && c.Pipeline.CanLeakTarget() && (plan.space == nil || c == rec.Choice)
	}))
	shortlisted, shortlistRefit := chooseShortlisted(rec), refit
	if shortlisted != nil && shortlisted != rec.Choice && rec.HasSignal {
		shortlistRefit = run.Evaluator.StartRefit(shortlisted.Pipeline)
	}
	card := run.startModelCard(rec, evidence)
	addSpectra := run.startSpectraSection(rec.Choice, shortlisted, shortlistRefit)
	addModels := run.startModelSection(rec, refit, others)
	if err := card.inspectChoice(refit.SelectedNames); err != nil {
		return nil, err
	}

	res := &result.Result{}
	run.AddVerdict(res, rec, refit)
	run.AddSizeCurve(res, rec, settings.Int(result.SizeSetting))
	run.AddSizeChart(res, rec.Choice)
	if shortlisted != nil && rec.HasSignal {
		NoteRefitFailure(res, shortlisted.Pipeline, shortlistRefit)
		run.AddShortlistOf(res, shortlisted, shortlistRefit.SelectedNames)
	}
	if err := card.addSections(ctx, res, shortlisted); err != nil {
		return nil, err
	}
	addModels(res)
	addSpectra(res)
	run.AddLeaderboard(res, rec)
	run.AddPermutationTest(res, permutations)
	run.AddLeakage(res)
	run.FinishResult(res, rec.Choice, run.DescribeRecommendation(rec))
	return res, nil
}

// recommendAndRefit returns the recommendation with its pipeline fitted on all rows. A selector that chooses
// its own number of columns may pass the limit only in that fit, and is then rejected for the next choice.
func (r *Run) recommendAndRefit(criteria inference.Criteria) (*inference.Recommendation, *evaluate.RefitSummary, error) {
	for {
		rec := r.Recommend(criteria)
		r.ChooseSize(rec, r.Job.Recipe.Settings.Int(result.SizeSetting))
		if !rec.HasSignal {
			return rec, new(evaluate.RefitSummary), nil
		}
		refit := r.Evaluator.StartRefit(rec.Choice.FullPipeline())
		if err := r.Job.Scheduler.WaitForTasks(); err != nil || criteria.MaxFeatureCount == 0 || refit.RequiredCount <= float64(criteria.MaxFeatureCount) {
			return rec, refit, err
		}
		criteria.Rejected = append(criteria.Rejected, rec.Choice)
	}
}

// keepWithinLimit returns the pipelines whose candidates meet the limit on columns, or all if none does.
func (r *Run) keepWithinLimit(pipelines []pipeline.Pipeline, criteria inference.Criteria) []pipeline.Pipeline {
	if within := resample.FilterCandidates(r.Evaluator.AddCandidates(pipelines), criteria.IsWithinLimit); len(within) > 0 {
		return resample.ListFullPipelines(within)
	}
	return pipelines
}

// chooseShortlisted returns the candidate whose columns lead the shortlist: the choice if it selects, or else the best that does.
func chooseShortlisted(rec *inference.Recommendation) report.Candidate {
	if rec.Choice.SelectsFeatures() {
		return rec.Choice
	}
	if i := slices.IndexFunc(rec.Eligible, report.Candidate.SelectsOnMerit); i >= 0 {
		return rec.Eligible[i]
	}
	return nil
}

// startModelSection starts fitting, on all rows, the best of others for each further model that can
// explain itself. The function that it returns adds their section, after the scheduler's WaitForTasks.
func (r *Run) startModelSection(rec *inference.Recommendation, choiceRefit *evaluate.RefitSummary, others []report.Candidate) func(*result.Result) {
	if !rec.HasSignal {
		return func(*result.Result) {}
	}
	candidates, refits := []report.Candidate{rec.Choice}, []*evaluate.RefitSummary{choiceRefit}
	isListed := map[*estimator.Method]bool{rec.Choice.Model.Method: true}
	for _, c := range others {
		if c.Model.Method.HasListing && !c.IsProjected() && !isListed[c.Model.Method] {
			isListed[c.Model.Method], candidates, refits = true, append(candidates, c), append(refits, r.Evaluator.StartRefit(c.FullPipeline()))
		}
	}
	return func(res *result.Result) {
		for i, c := range candidates {
			NoteRefitFailure(res, c.FullPipeline(), refits[i])
		}
		r.AddModelSection(res, candidates, refits)
	}
}
