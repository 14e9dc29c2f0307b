package papers

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/metric"
	"pare/core/report"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/study"
	"pare/core/study/supervised"
)

// FilterEnsemble is the study of "An Unsupervised Approach For Selection of Candidate Feature Set Using Filter Based Techniques".
var FilterEnsemble = &study.Study{
	ID:       "filter-ensemble",
	Title:    "Four rankers together",
	Question: "Do four rankers together choose better columns than each alone?",
	Help: "Groups the columns by their scores from four rankers and keeps the group on which a neural network errs least. That group is set " +
		"against as many top columns from each ranker, by naive Bayes, C4.5, RIPPER and nearest neighbours.",
	Citation:     "“An Unsupervised Approach For Selection of Candidate Feature Set Using Filter Based Techniques”, a thesis chapter.",
	IsSupervised: true,
	Params: supervised.ListParams(estimator.Params{
		{Name: "smote", Title: "Oversample with SMOTE", Type: estimator.Bool, Default: "auto", Choices: []string{"auto"},
			Help: "Balances the training rows first. Auto does so where the largest class is over a tenth larger than the smallest."},
	}, dataset.ClassTarget, estimator.Settings{"repeats": "1"}),
	Plan:        filterEnsemble.planStudy,
	Run:         filterEnsemble.runStudy,
	Predictions: supervised.ExportPredictions,
	Data:        supervised.LoadExportData,
	Calibrate:   supervised.CalibrateExport,
}

// The ensemble comes first, so that the rankers can match its number of columns.
var (
	ensembleSelectors   = []string{"ufs", "info-gain", "gain-ratio", "chi-squared", "relieff"}
	ensembleClassifiers = []string{"naive-bayes", "c45", "ripper", "knn"}
)

var filterEnsemble = design{
	listPipelines: func(problem evaluate.Problem, s estimator.Settings) ([]string, error) {
		if s["smote"] == "auto" {
			s["smote"] = strconv.FormatBool(problem.Data.ImbalanceRatio() > 1.1 && slices.Min(problem.Data.ClassCounts()) > 2)
		}
		var texts []string
		for _, selector := range ensembleSelectors {
			if s.Bool("smote") {
				selector = "smote+" + selector
			}
			for _, classifier := range ensembleClassifiers {
				texts = append(texts, selector+"+"+classifier)
			}
		}
		return texts, nil
	},
	matchesFeatureCount: true,
	formatPipeline:      func(candidate report.Candidate) string { return candidate.Pipeline.Reducer().Method.Title },
	addFigures:          addEnsembleFigures,
	addConclusion:       concludeFilterEnsemble,
}

func groupBySelector(run *supervised.Run) [][]report.Candidate {
	return slices.Collect(slices.Chunk(run.Candidates, len(ensembleClassifiers)))
}

func addEnsembleFigures(run *supervised.Run, res *result.Result) {
	t := res.AddTable("comparison", "Scores by selector and classifier", append(appendScoreColumns(
		[]result.Column{report.MethodColumn, report.ModelColumn, report.DimensionsColumn}, metric.Accuracy, metric.BalancedAccuracy), report.NewLeakyColumn("leaky-accuracy", metric.Accuracy.Title))...)
	columns := []result.Column{report.MethodColumn}
	for _, candidate := range groupBySelector(run)[0] {
		columns = append(columns, result.AsScore.NewColumn(candidate.Model.Method.ID, candidate.Model.Title()))
	}
	accuracyTable := res.AddTable("accuracy", "Accuracy", append(columns, result.AsScore.NewColumn("mean", "Mean"), report.NewLeakyColumn("leaky-mean", "Mean"))...)
	for _, candidates := range groupBySelector(run) {
		cells, honest, leaky := []any{run.FormatPipeline(candidates[0])}, 0.0, 0.0
		for _, candidate := range candidates {
			if !math.IsNaN(candidate.ComputeScore(run.Metric)) {
				t.AddRow(run.FormatPipeline(candidate), candidate.Model.Title(), candidate.Dimensions(), candidate.ComputeScore(metric.Accuracy), candidate.ComputeScore(metric.BalancedAccuracy), run.FindLeakyScore(candidate, metric.Accuracy))
			}
			cells, honest, leaky = append(cells, candidate.ComputeScore(metric.Accuracy)), honest+candidate.ComputeScore(metric.Accuracy), leaky+run.FindLeakyScore(candidate, metric.Accuracy)
		}
		accuracyTable.AddRow(append(cells, honest/float64(len(candidates)), leaky/float64(len(candidates)))...)
	}
	res.Sections = append(res.Sections, result.Section{
		Title: "The ensemble against each ranker", Tables: []string{accuracyTable.Name},
		Text: "In every fold, each ranker keeps as many columns as the ensemble chose there. The leaky column oversamples and selects on all rows first, as the paper did.",
		Charts: []result.Chart{{Kind: result.Bar, Title: "Accuracy by classifier", Table: t.Name, X: "model", Y: metric.Accuracy.ID, Series: "method",
			Guides: run.MakeBaselineGuide(metric.Accuracy)}},
	})
}

func concludeFilterEnsemble(run *supervised.Run, res *result.Result) (report.Candidate, string) {
	candidates := groupBySelector(run)
	var rankers []string
	for _, ranker := range candidates[1:] {
		rankers = append(rankers, run.FormatPipeline(ranker[0]))
	}
	addPairedComparison(run, res, "averaged over four classifiers, ", "the ensemble", candidates[0], rankers, candidates[1:])
	lead := candidates[0][0]
	if scored := resample.FilterCandidates(run.RankCandidates(), func(candidate report.Candidate) bool { return slices.Contains(candidates[0], candidate) }); len(scored) > 0 {
		lead = scored[0]
		addEnsembleStages(run, res, lead)
	}
	return lead, "We grouped the columns by k-means on their scores from information gain, gain ratio, chi-squared and ReliefF, kept the group with the lowest " +
		"cross-validated RMSE of a multilayer perceptron, and compared it with as many top columns from each ranker, by naive Bayes, C4.5, RIPPER and one nearest neighbour."
}

// addEnsembleStages shows the ensemble's working when it is fitted on all rows.
func addEnsembleStages(run *supervised.Run, res *result.Result, lead report.Candidate) {
	refit := run.Evaluator.StartRefit(lead.Pipeline)
	if run.Job.Scheduler.WaitForTasks() != nil || refit.SelectedNames == nil {
		supervised.NoteRefitFailure(res, lead.Pipeline, refit)
		return
	}
	chosen := refit.SelectedNames
	res.AddSummary("On all rows it keeps %s of your %s (%s); inside the folds, %.0f on average.",
		result.FormatInteger(len(chosen)), result.FormatCount(len(run.Plan.Data.Columns), "column"), result.FormatList(chosen, 4), lead.Dimensions())
	section := result.Section{Title: "How the ensemble chose",
		Text: "Four rankers score every column; k-means groups the columns by those scores, with the number of groups at the elbow; the group with the lowest error wins. This fit uses all rows and is not scored."}
	report.AppendExplanation(res, &section, "ufs_", refit.Explanation)
	res.Sections = append(res.Sections, section)
	describeWinningGroup(run, res, lead, chosen)
	run.AddShortlistOf(res, lead, refit.SelectedNames)
}

// describeWinningGroup adds to the verdict the rank of the group chosen on all rows, from
// the table "ufs_groups", and the number of lead's splits that chose a similar group.
func describeWinningGroup(run *supervised.Run, res *result.Result, lead report.Candidate, chosen []string) {
	groups := res.Table("ufs_groups")
	winner, rmse := slices.Index(groups.Column("winner").Text, "yes"), groups.Column("rmse").Numbers
	sentence := fmt.Sprintf("That group ranks %d of %d by the rankers' scores", winner+1, groups.Len())
	if winner > 0 {
		sentence += fmt.Sprintf(", so stronger columns were left out: its RMSE is %.3f, against %.3f for the top group", rmse[winner], rmse[0])
	}
	isChosen, agreementCount := map[string]bool{}, 0
	for _, name := range chosen {
		isChosen[name] = true
	}
	for _, split := range lead.SplitResults {
		names := split.SelectedFeatures.ListNames(run.Plan.Data.Features)
		sharedCount := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isChosen[name] }))
		if 2*sharedCount >= len(names)+len(chosen)-sharedCount {
			agreementCount++
		}
	}
	stability := "stable"
	if 5*agreementCount < 4*len(lead.SplitResults) {
		stability = "unstable"
	}
	res.AddDetail("%s. The choice is %s: %d of %s chose a similar group (Jaccard index of at least 0.5).", sentence, stability, agreementCount, result.FormatCount(len(lead.SplitResults), "fold"))
}
