package papers

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/inference"
	"pare/core/metric"
	"pare/core/report"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/study"
	"pare/core/study/supervised"
)

// FeatureClustering is the study of "Feature Selection through Clustering to Classify High Dimensional Data".
var FeatureClustering = &study.Study{
	ID:       "feature-clustering",
	Title:    "Clustering the columns",
	Question: "Does merging similar columns beat ranking them?",
	Help: "Groups the columns by k-means and keeps one representative of each group, against ReliefF and information gain, " +
		"at several percentages of the columns. A linear SVM judges them all on the same folds.",
	Citation:     "“Feature Selection through Clustering to Classify High Dimensional Data”, a thesis chapter.",
	IsSupervised: true,
	Params: supervised.ListParams(estimator.Params{
		{Name: "percentages", Title: "Percentages of the columns", Type: estimator.String, Default: "20,40,60,80",
			Help: "The percentages of the columns to keep, with commas between. All of the columns are always tried too."},
	}, dataset.ClassTarget, estimator.Settings{"repeats": "1"}),
	Plan:        featureClustering.planStudy,
	Run:         featureClustering.runStudy,
	Predictions: supervised.ExportPredictions,
	Data:        supervised.LoadExportData,
	Calibrate:   supervised.CalibrateExport,
}

var featureClustering = design{
	listPipelines: func(problem evaluate.Problem, s estimator.Settings) ([]string, error) {
		percentages, err := s.ParseIntegerList("percentages", 100)
		if err != nil {
			return nil, err
		}
		if len(problem.Data.Columns) < 2 {
			return nil, errors.New("there is only one feature, so there are no columns to cluster: give more columns the role “feature”")
		}
		texts := []string{"svm"}
		for _, m := range columnMethods {
			for _, percent := range percentages {
				texts = append(texts, fmt.Sprintf("%skeep=%d%%+svm", m.step, percent))
			}
		}
		return texts, nil
	},
	formatPipeline: func(candidate report.Candidate) string {
		if !candidate.IsReduced() {
			return candidate.Pipeline.Title()
		}
		return fmt.Sprintf("%s, %v %%", report.CapitalizeFirst(findColumnMethodTitle(candidate)), candidate.Pipeline[0].Settings.KeepAmount("keep").Percent)
	},
	addFigures:    addFeatureClusteringFigures,
	addConclusion: concludeFeatureClustering,
}

// columnMethods lists the four representatives, the paper's first, and then the rankers.
var columnMethods = []struct{ title, step string }{
	{"cluster centroids", "feature-kmeans:representative=centroid,"},
	{"columns nearest the centroids", "feature-kmeans:representative=nearest,"},
	{"top-ranked columns of the clusters", "feature-kmeans:representative=top,"},
	{"random columns of the clusters", "feature-kmeans:representative=random,"},
	{"ReliefF", "relieff:"},
	{"information gain", "info-gain:"},
}

func findColumnMethodTitle(candidate report.Candidate) string {
	step := candidate.Pipeline[0].Method.ID + ":"
	if representative := candidate.Pipeline[0].Settings["representative"]; representative != "" {
		step += "representative=" + representative + ","
	}
	return columnMethods[slices.IndexFunc(columnMethods, func(m struct{ title, step string }) bool { return m.step == step })].title
}

// groupByColumnMethod returns each method's candidates, by ascending percentage.
func groupByColumnMethod(run *supervised.Run) [][]report.Candidate {
	return slices.Collect(slices.Chunk(run.Candidates[1:], (len(run.Candidates)-1)/len(columnMethods)))
}

func addFeatureClusteringFigures(run *supervised.Run, res *result.Result) {
	scores := []*metric.Metric{metric.Accuracy, metric.F1, metric.ROCAUC, metric.BalancedAccuracy}
	columns := appendScoreColumns([]result.Column{report.MethodColumn, result.AsCount.NewColumn("percent", "Columns kept, %"), report.DimensionsColumn,
		result.AsNumber.NewColumn("required", "Columns needed").WithHelp("How many of your columns must be measured. A centroid needs every member of its cluster."),
	}, scores...)
	t := res.AddTable("comparison", "Scores by percentage of columns", append(columns, report.NewLeakyColumn("leaky-accuracy", metric.Accuracy.Title))...)
	for k, candidates := range groupByColumnMethod(run) {
		for _, candidate := range append(slices.Clip(candidates), run.Candidates[0]) {
			percent := 100.0
			if candidate.IsReduced() {
				percent = candidate.Pipeline[0].Settings.KeepAmount("keep").Percent
			}
			if !math.IsNaN(candidate.ComputeScore(run.Metric)) && (percent < 100 || !candidate.IsReduced()) {
				t.AddRow(append(appendScores([]any{report.CapitalizeFirst(columnMethods[k].title), percent, candidate.Dimensions(), candidate.RequiredCount()}, candidate, scores...), run.FindLeakyScore(candidate, metric.Accuracy))...)
			}
		}
	}
	section := result.Section{Title: t.Title, Tables: []string{t.Name},
		Text: "Each line is one way to choose columns; all meet at 100 %, where nothing is dropped. The leaky column fits the selection on all rows first, as the paper did."}
	for _, s := range scores {
		section.Charts = append(section.Charts, result.Chart{Kind: result.Line, Title: s.Title, Table: t.Name, X: "percent", Y: s.ID, Series: "method"})
	}
	section.Charts[0].Guides = run.MakeBaselineGuide(metric.Accuracy)
	res.Sections = append(res.Sections, section)
}

func concludeFeatureClustering(run *supervised.Run, res *result.Result) (report.Candidate, string) {
	candidates := groupByColumnMethod(run)
	names := func(from, to int) (titles []string) {
		for _, m := range columnMethods[from:to] {
			titles = append(titles, m.title)
		}
		return titles
	}
	addPairedComparison(run, res, "averaged over the sizes, ", "merging columns into centroids", candidates[0], names(4, 6), candidates[4:])
	addPairedComparison(run, res, "among the representatives, ", "the centroid", candidates[0], names(1, 4), candidates[1:4])
	differences, lead := run.CompareTo(run.Candidates[1:], run.Candidates[0]), run.Candidates[0]
	for _, candidate := range run.ListAboveBaseline() {
		if s := differences[candidate].Decision; candidate.SelectsFeatures() && (s == inference.NonInferior || s == inference.Superior) && candidate.RequiredCount() < lead.RequiredCount() {
			lead = candidate
		}
	}
	if lead.IsReduced() {
		res.AddSummary("The fewest columns shown to be as good as all %s (%s) are the %.0f of “%s” (%s).",
			result.FormatInteger(len(run.Plan.Data.Columns)), result.AsScore.FormatValue(run.Candidates[0].ComputeScore(run.Metric)), lead.RequiredCount(), run.FormatPipeline(lead), result.AsScore.FormatValue(lead.ComputeScore(run.Metric)))
	} else {
		res.AddSummary("No smaller set is shown to be as good as all %s (%s).", result.FormatCount(len(run.Plan.Data.Columns), "column"), result.AsScore.FormatValue(lead.ComputeScore(run.Metric)))
	}
	addColumnClusters(run, res, lead, slices.Concat(candidates[:4]...))
	return lead, fmt.Sprintf("We clustered the standardised columns by k-means, represented each cluster in four ways, and compared these with ReliefF and "+
		"information gain at %s %% of the columns, by a linear support vector machine.", run.Job.Recipe.Settings["percentages"])
}

// addColumnClusters names the columns that lead selects on all rows, and lists the clusters
// of lead if it is one of clusterings, or else those of the best of clusterings that selects columns.
func addColumnClusters(run *supervised.Run, res *result.Result, lead report.Candidate, clusterings []report.Candidate) {
	ranked := resample.FilterCandidates(run.RankCandidates(), func(c report.Candidate) bool { return c.SelectsFeatures() && slices.Contains(clusterings, c) })
	if len(ranked) == 0 {
		return
	}
	clustered := ranked[0]
	if slices.Contains(ranked, lead) {
		clustered = lead
	}
	clusterRefit := run.Evaluator.StartRefit(clustered.Pipeline)
	selector, selectorRefit := clustered, clusterRefit
	if lead.IsReduced() && lead != clustered {
		selector, selectorRefit = lead, run.Evaluator.StartRefit(lead.Pipeline)
	}
	if run.Job.Scheduler.WaitForTasks() != nil {
		return // runStudy returns the error
	}
	supervised.NoteRefitFailure(res, clustered.Pipeline, clusterRefit)
	supervised.NoteRefitFailure(res, selector.Pipeline, selectorRefit)
	if names := selectorRefit.SelectedNames; len(names) > 0 {
		res.AddDetail("On all rows, “%s” keeps %s.", run.FormatPipeline(selector), result.FormatList(names, 8))
		run.AddShortlistOf(res, selector, names)
	}
	res.AddDetail("A centroid is the mean of its cluster, so it needs every member to be measured, and saves no columns.")
	section := result.Section{Title: "The clusters of columns", Tab: result.ColumnsTab,
		Text: fmt.Sprintf("These are the clusters of “%s”. This fit uses all rows and is not scored.", run.FormatPipeline(clustered))}
	if report.AppendExplanation(res, &section, "clusters_", clusterRefit.Explanation); len(section.Tables) > 0 {
		res.Sections = append(res.Sections, section)
	}
}
