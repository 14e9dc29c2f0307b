// Package papers holds the studies whose classification pipelines a paper has fixed.
package papers

import (
	"context"
	"fmt"
	"math"
	"strings"

	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/format/recipe"
	"pare/core/inference"
	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/report"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/search"
	"pare/core/study"
	"pare/core/study/supervised"
	"pare/core/task"
)

// design is a comparison with fixed pipelines. The papers fitted their reducers
// on all rows, so the leakage meter reruns every pipeline that has steps.
type design struct {
	// listPipelines writes the pipelines, each with its classifier. It may fill in an "auto" of s.
	listPipelines func(p evaluate.Problem, s estimator.Settings) ([]string, error)
	// matchesFeatureCount is that of pipeline.Fitter.
	matchesFeatureCount bool
	formatPipeline      func(report.Candidate) string
	// addFigures adds the paper's tables and charts. It is also called while the run is in progress.
	addFigures func(run *supervised.Run, res *result.Result)
	// addConclusion writes the verdict, and returns the candidate to show in detail and a sentence on the design.
	addConclusion func(run *supervised.Run, res *result.Result) (lead report.Candidate, sentence string)
}

func (d design) preparePipelines(env *task.Env, r *recipe.Recipe) (evaluate.Problem, []pipeline.Pipeline, error) {
	problem, err := supervised.PrepareProblem(env, r, d.matchesFeatureCount)
	if err != nil {
		return problem, nil, err
	}
	texts, err := d.listPipelines(problem, r.Settings)
	if err != nil {
		return problem, nil, err
	}
	pipelines, err := registry.ParsePipelines(texts)
	return problem, pipelines, err
}

func (d design) planStudy(_ context.Context, env *task.Env, r *recipe.Recipe) (study.Estimate, error) {
	problem, pipelines, err := d.preparePipelines(env, r)
	if err != nil {
		return study.Estimate{}, err
	}
	return supervised.EstimateGrid(problem, r, pipelines, pipelines), nil
}

func (d design) runStudy(_ context.Context, job *study.Job) (*result.Result, error) {
	problem, pipelines, err := d.preparePipelines(job.Env, job.Recipe)
	if err != nil {
		return nil, err
	}
	run := supervised.NewRun(job, problem)
	run.FormatPipeline, run.Evaluator.KeepsSplitsWhole = d.formatPipeline, d.matchesFeatureCount || problem.SplitCount() >= 4
	// The meter does not depend on the scores, so its tasks run beside theirs.
	run.StartLeakage(resample.FilterCandidates(run.Evaluator.AddCandidates(pipelines), func(c report.Candidate) bool { return len(c.Pipeline) > 0 }))
	if err := run.RunSearch(search.Grid{Pipelines: pipelines, SplitCount: problem.SplitCount()}, func(res *result.Result) { d.addFigures(run, res) }); err != nil {
		return nil, err
	}
	res := &result.Result{}
	if rec := run.Recommend(inference.Criteria{}); !rec.HasSignal {
		run.AddNoSignalVerdict(res, rec)
	}
	d.addFigures(run, res)
	lead, sentence := d.addConclusion(run, res)
	if lead.Failure != "" {
		lead = run.RankCandidates()[0]
	}
	run.AddLeakage(res)
	run.FinishResult(res, lead, sentence)
	return res, job.Scheduler.WaitForTasks()
}

// appendScoreColumns appends a column for each metric, named by its id.
func appendScoreColumns(columns []result.Column, metrics ...*metric.Metric) []result.Column {
	for _, m := range metrics {
		columns = append(columns, report.NewScoreColumn(m.ID, m))
	}
	return columns
}

// appendScores appends the candidate's value of each metric.
func appendScores(cells []any, c report.Candidate, metrics ...*metric.Metric) []any {
	for _, m := range metrics {
		cells = append(cells, c.ComputeScore(m))
	}
	return cells
}

// formatMeanScore writes the mean of the selection metric over candidates.
func formatMeanScore(run *supervised.Run, candidates []report.Candidate) string {
	sum := 0.0
	for _, c := range candidates {
		sum += run.ComputeScore(c)
	}
	return run.FormatScore(sum / float64(len(candidates)))
}

// addPairedComparison compares the candidates of subject with those of each of names, pair by pair, in one sentence.
func addPairedComparison(run *supervised.Run, res *result.Result, opening, subject string, candidates []report.Candidate, names []string, others [][]report.Candidate) {
	intervals := make([]inference.Interval, len(names))
	for i := range names {
		intervals[i] = inference.ComputeMeanDifference(candidates, others[i], run.Metric)
	}
	t := res.Table("differences")
	if t == nil {
		t = res.AddTable("differences", "Paired differences in "+run.MetricName(), report.MethodColumn, result.AsText.NewColumn("against", "Against"),
			result.AsScore.NewColumn("difference", "Difference"), report.LowColumn, report.HighColumn, result.AsText.NewColumn("standing", "Decision"))
		res.Sections = append(res.Sections, result.Section{Title: "Is the difference real?", Tables: []string{t.Name},
			Text: "“As good” means that the interval rules out a loss beyond the margin. “Cannot tell” means that it neither shows a loss nor rules one out."})
	}
	byDecision := map[inference.TestDecision][]string{}
	for i, d := range inference.DecideDifferences(run.Margin, intervals...) {
		t.AddRow(report.CapitalizeFirst(subject), report.CapitalizeFirst(names[i]), d.Mean, d.Low, d.High, string(d.Decision))
		if !math.IsNaN(d.Mean) {
			byDecision[d.Decision] = append(byDecision[d.Decision], fmt.Sprintf("%s (%s)", names[i], formatMeanScore(run, others[i])))
		}
	}
	var clauses []string
	for _, decision := range []inference.TestDecision{inference.Superior, inference.NonInferior, inference.Inferior, inference.Inconclusive} {
		if objects := byDecision[decision]; len(objects) > 0 {
			clauses = append(clauses, report.FormatDecision("it", decision, result.FormatList(objects, len(objects))))
		}
	}
	if len(clauses) == 0 {
		res.AddSummary("%s could not be compared, because a pipeline failed.", report.CapitalizeFirst(subject))
		return
	}
	res.AddSummary("%s scores %s in %s: %s.", report.CapitalizeFirst(opening+subject), formatMeanScore(run, candidates), run.MetricName(), strings.Join(clauses, "; "))
}
