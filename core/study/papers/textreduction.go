package papers

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/format/recipe"
	"pare/core/metric"
	"pare/core/report"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/study"
	"pare/core/study/supervised"
	"pare/core/table"
	"pare/core/task"
)

// TextReduction is the study of Mathivanan, Md.Ghani and Janor (2019).
var TextReduction = &study.Study{
	ID:       "text-reduction",
	Title:    "Reducing text",
	Question: "Can texts be classified as well from components, or from a few words, as from all words?",
	Help: "Turns a text column into word counts and classifies by the nearest neighbour: on all words, after PCA, and after k-means with CFS. " +
		"With no data, it runs the paper's simulation of growing sparse tables.",
	Citation:        "Mathivanan, Md.Ghani and Janor (2019), “A comparative study on dimensionality reduction between principal component analysis and k-means clustering”.",
	IsSupervised:    true,
	CanSimulate:     true,
	IgnoresFeatures: true,
	Params: supervised.ListParams(estimator.Params{
		{Name: "text", Title: "Text column", Type: estimator.Column, Help: "The column of texts. Empty takes the one with the most words."},
		{Name: "components", Title: "Components", Type: estimator.Int, Default: "200", Min: 1, Max: 2000, Help: "How many principal components to keep."},
		{Name: "weighting", Title: "Word weights", Type: estimator.Choice, Default: "counts", Choices: []string{"counts", "binary", "tf-idf"},
			Help: "What a cell holds: how often the word occurs, whether it does, or its count discounted for common words."},
		{Name: "simulated-rows", Title: "Simulated rows", Type: estimator.String, Default: "250,500,1000,2000", Help: "With no data: the numbers of rows to simulate."},
		{Name: "simulated-columns", Title: "Simulated columns", Type: estimator.String, Default: "100,1000,10000", Help: "With no data: the numbers of columns to simulate."},
	}, dataset.ClassTarget, estimator.Settings{"holdout": "0.3", "repeats": "1"}),
	Plan: func(ctx context.Context, env *task.Env, r *recipe.Recipe) (study.Estimate, error) {
		if env.Table == nil {
			return planSimulation(r)
		}
		if err := chooseTextColumn(env.Table, r.Settings); err != nil {
			return study.Estimate{}, err
		}
		return textReduction.planStudy(ctx, env, r)
	},
	Run: func(ctx context.Context, job *study.Job) (*result.Result, error) {
		if job.Table() == nil {
			return runSimulations(job)
		}
		return textReduction.runStudy(ctx, job)
	},
	Predictions: supervised.ExportPredictions,
	Data:        supervised.LoadExportData,
	Calibrate:   supervised.CalibrateExport,
}

// textCandidateTitles names the three pipelines, in the order of listTextPipelines.
var textCandidateTitles = []string{"All words", "PCA", "k-means with CFS"}

func listTextPipelines(before string, s estimator.Settings) []string {
	return []string{before + "knn", fmt.Sprintf("%spca:keep=%d+knn", before, s.Int("components")), before + "kmeans-cfs+knn"}
}

var textReduction = design{
	listPipelines: func(_ evaluate.Problem, s estimator.Settings) ([]string, error) {
		return listTextPipelines("bag-of-words:weighting="+s["weighting"]+"+", s), nil
	},
	formatPipeline: func(candidate report.Candidate) string {
		switch r := candidate.Pipeline.Reducer(); {
		case r == nil:
			return textCandidateTitles[0]
		case r.Method.Kind == estimator.SelectorKind:
			return textCandidateTitles[2]
		}
		return textCandidateTitles[1]
	},
	addFigures:    addTextFigures,
	addConclusion: concludeText,
}

// chooseTextColumn checks the "text" setting, or fills it with the column that has the most spaces.
func chooseTextColumn(t *table.Table, s estimator.Settings) error {
	isUsable := func(c *table.Column) bool {
		return (c.Kind == table.Text || c.Kind == table.Categorical) && c.Role != table.Outcome && c.Role != table.Group
	}
	if name := s["text"]; name != "" {
		if c := t.FindColumn(name); c == nil || !isUsable(c) {
			return fmt.Errorf("%q is not a column of text, besides the outcome: choose another text column", name)
		}
		return nil
	}
	maxSpaceCount := 0
	for j := range t.Columns {
		if c := &t.Columns[j]; isUsable(c) {
			spaceCount := 0
			for i := range min(t.RowCount, 2000) {
				spaceCount += strings.Count(c.FormatCell(i), " ")
			}
			if spaceCount > maxSpaceCount && (c.Kind == table.Text || spaceCount > 2*min(t.RowCount, 2000)) {
				maxSpaceCount, s["text"] = spaceCount, c.Name
			}
		}
	}
	if maxSpaceCount == 0 {
		return errors.New("this study needs a column of free text, and the table has none: name the text column, or compare selectors instead")
	}
	return nil
}

func addTextFigures(run *supervised.Run, res *result.Result) {
	scores := []*metric.Metric{metric.Accuracy, metric.Precision, metric.Recall, metric.F1, metric.BalancedAccuracy}
	columns := appendScoreColumns([]result.Column{report.MethodColumn, report.DimensionsColumn}, scores...)
	t := res.AddTable("comparison", "Scores of the three pipelines", append(columns, report.SecondsColumn, report.NewLeakyColumn("leaky-accuracy", metric.Accuracy.Title))...)
	bars := res.AddTable("comparison_bars", t.Title, report.MethodColumn, result.AsText.NewColumn("metric", "Measure"), result.AsScore.NewColumn("score", "Score"))
	for _, candidate := range resample.FilterCandidates(run.Candidates, func(candidate report.Candidate) bool { return !math.IsNaN(candidate.ComputeScore(run.Metric)) }) {
		t.AddRow(append(appendScores([]any{run.FormatPipeline(candidate), candidate.Dimensions()}, candidate, scores...), candidate.Seconds(), run.FindLeakyScore(candidate, metric.Accuracy))...)
		for _, s := range scores {
			bars.AddRow(run.FormatPipeline(candidate), s.Title, candidate.ComputeScore(s))
		}
	}
	res.Sections = append(res.Sections, result.Section{
		Title: "All words, components or chosen words", Tables: []string{t.Name},
		Text: fmt.Sprintf("Each test text takes the class of its nearest training text%s. The vocabulary comes from training rows, except in the leaky column.", run.DescribePositiveClass()),
		Charts: []result.Chart{
			{Kind: result.Bar, Title: "Scores", Table: bars.Name, X: "metric", Y: "score", Series: "method", YRange: []float64{0, 1}},
			{Kind: result.Bar, Title: "Time", Table: t.Name, X: "method", Y: "seconds"},
		},
	})
}

func concludeText(run *supervised.Run, res *result.Result) (report.Candidate, string) {
	all, components, words := run.Candidates[0], run.Candidates[1], run.Candidates[2]
	count := func(candidate report.Candidate) string { return result.AsCount.FormatValue(candidate.Dimensions()) }
	against := []string{"all " + count(all) + " words"}
	addPairedComparison(run, res, "", "choosing "+count(words)+" words by k-means with CFS", run.Candidates[2:], against, [][]report.Candidate{{all}})
	addPairedComparison(run, res, "", "reducing to "+count(components)+" components by PCA", run.Candidates[1:2], against, [][]report.Candidate{{all}})
	res.AddSummary("Accuracy is %s on all words, %s after PCA and %s on the chosen words, against %s for always guessing the largest class.",
		result.AsScore.FormatValue(all.ComputeScore(metric.Accuracy)), result.AsScore.FormatValue(components.ComputeScore(metric.Accuracy)), result.AsScore.FormatValue(words.ComputeScore(metric.Accuracy)), result.AsScore.FormatValue(run.Baseline.ComputeScore(metric.Accuracy)))
	if splits := words.SplitResults; len(splits) > 0 {
		t := res.AddTable("words", "Chosen words", result.AsText.NewColumn("word", "Word, stemmed"))
		t.Columns[0].Text = splits[0].SelectedFeatures.ListNames(run.Plan.Data.Features)
		res.Sections = append(res.Sections, result.Section{Title: t.Title, Text: "What k-means with CFS chose on the first split's training rows.", Tables: []string{t.Name}, IsCollapsed: true})
	}
	return run.RankCandidates()[0], fmt.Sprintf("We turned the texts in %s into a bag of stemmed words without stop words, and classified them by one nearest neighbour: "+
		"on all words, on %s principal components, and on the words chosen by CFS within k-means clusters.", run.Evaluator.TextColumn, count(components))
}
