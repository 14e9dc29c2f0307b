// Package clustering holds the studies that cluster rows. FindGroups tests a table for
// groups and describes them. PCAVersusSPQR and Compare run the same test, and then
// compare pipelines at the supported cluster count, by silhouettes over several starts.
package clustering

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/methods/cluster"
	"pare/core/metric"
	"pare/core/result"
	"pare/core/study"
	"pare/core/table"
	"pare/core/table/roles"
	"pare/core/task"
)

const auto = "auto"

// PCAVersusSPQR is the study of Amato and Di Lecce.
var PCAVersusSPQR = newComparisonStudy(newPaperDesign, study.Study{
	ID: "pca-vs-spqr", Title: "PCA against SPQR",
	Question: "Do a few of my own columns cluster the rows as well as principal components, or as all columns?",
	Help: "The numeric columns are taken raw and min-max scaled. Each is left whole, reduced by PCA and reduced by SPQR, which makes six variants. " +
		"Fuzzy c-means clusters each at many cluster counts, and silhouettes say how clear the clusters are. The variants are compared at the count that the data support.",
	Citation: "Amato and Di Lecce (2023). Data preprocessing impact on machine learning algorithm performance. Open Computer Science.",
	Params: slices.Concat(estimator.Params{
		{
			Name: "keep", Title: "Keep", Type: estimator.FeatureCount, Default: "0.98",
			Help: "How much PCA and SPQR keep: a share of the variance, or a number of columns.",
		},
		{
			Name: "from", Title: "Fewest clusters", Type: estimator.Int, Min: 2, Max: 1000, Choices: []string{auto}, Default: auto,
			Help: "Where the sweep of cluster counts starts. With auto it is 10, or 2 for a small table.",
		},
		{
			Name: "to", Title: "Most clusters", Type: estimator.Int, Min: 2, Max: 1000, Choices: []string{auto}, Default: auto,
			Help: "Where the sweep ends. With auto it is 50, or at most 12 for a small table.",
		},
		{Name: "by", Title: "Step between counts", Type: estimator.Int, Min: 1, Max: 1000, Default: "1", Help: "With 10, a sweep from 10 to 50 tries five counts."},
		{
			Name: "starts", Title: "Starts for each count", Type: estimator.Int, Min: 1, Max: 1000, Choices: []string{auto}, Default: auto,
			Help: "Each run is the best of this many starts. With auto it is 1, or 5 for a small table, whose few counts would not average out the luck of the start.",
		},
		{
			Name: "gaps", Title: "Missing values", Type: estimator.Choice, Choices: []string{"impute", "drop-incomplete", "drop-rows"}, Default: "impute",
			Help: "Fill each with its column's median; or drop the columns that have any, as the paper did; or drop the rows that have.",
		},
		{
			Name: "center", Title: "Centre for SPQR", Type: estimator.Bool, Default: "true",
			Help: "Centring makes SPQR's share mean what PCA's does. Without it, SPQR is as Stewart gave it.",
		},
	}, listFuzzyParams(), scoringParams),
	Data: func(job *study.Job) (*dataset.Dataset, error) { return selectFeatures(job.Env, true) },
})

// Compare compares any pipelines by clustering.
var Compare = newComparisonStudy(newGridDesign, study.Study{
	ID: "compare-clusters", Title: "Compare by clustering", ModelKind: estimator.ClustererKind,
	Question: "Which preparation finds the clearest groups in my rows, and with how few columns?",
	Help: "Each pipeline is clustered five times, at the number of groups that the data support unless you fix the count. " +
		"Its clusters are scored on all columns of the same scaling, and compared with those found without reducing. No outcome is needed.",
	Citation: "Rousseeuw (1987). Silhouettes: a graphical aid to the interpretation and validation of cluster analysis. Journal of Computational and Applied Mathematics.",
	Params:   scoringParams,
	Data:     loadExportedData,
})

// maxClusterCount bounds the setting "clusters".
const maxClusterCount = 100

var clusterCountParam = estimator.Param{
	Name: "clusters", Title: "Number of clusters", Type: estimator.Int, Min: 2, Max: maxClusterCount, Choices: []string{auto}, Default: auto,
	Help: "With auto it is the number of groups that the data support or, if there are none, the number of segments with the best silhouette.",
}

var namesParam = estimator.Param{
	Name: result.GroupNamesSetting, Title: "Names of the clusters", Type: estimator.String,
	Help: "Your names for the clusters, in order, with commas between. They appear in the tables, the charts, the exports and the saved clustering.",
}

var scoringParams = estimator.Params{
	clusterCountParam,
	{
		Name: "scores", Title: "Silhouettes", Type: estimator.Choice, Choices: []string{"both", "own"}, Default: "both",
		Help: "Score each clustering both in its own columns and in all columns. With own, there are only the first scores, and so no test for groups, no verdict and no clustering to show.",
	},
	{
		Name: "silhouette", Title: "Distance for silhouettes", Type: estimator.Choice, Default: string(metric.Euclidean),
		Choices: []string{string(metric.Euclidean), string(metric.Manhattan), string(metric.Mahalanobis)},
		Help:    "How the distance between two rows is measured when clusters are scored.",
	},
	{
		Name: "margin", Title: "Margin", Type: estimator.Float, Min: 0, Max: 1, Default: "0.02",
		Help: "A difference in mean silhouette smaller than this does not matter.",
	},
	{
		Name: "sample", Title: "Rows to compare on", Type: estimator.Int, Min: 100, Max: 1e9, Choices: []string{auto, "all"}, Default: auto,
		Help: "Silhouettes take time in proportion to the square of the rows, so a very large table is compared on a random sample. " +
			"Reducers, and the clustering that is shown and exported, always use every row.",
	},
	namesParam,
}

// listFuzzyParams are the settings that the paper's study passes on to fuzzy c-means.
func listFuzzyParams() estimator.Params {
	return slices.DeleteFunc(slices.Clone(cluster.FCMMethod.Params), func(p estimator.Param) bool { return p.Name == "clusters" || p.Name == "starts" })
}

// newComparisonStudy completes a study whose design comes from layOutDesign.
func newComparisonStudy(layOutDesign func(*task.Env, *recipe.Recipe) (*design, error), s study.Study) *study.Study {
	s.Plan = func(_ context.Context, env *task.Env, r *recipe.Recipe) (study.Estimate, error) {
		d, err := layOutDesign(env, r)
		if err != nil {
			return study.Estimate{}, err
		}
		return d.buildEstimate(), nil
	}
	s.Run = func(_ context.Context, job *study.Job) (*result.Result, error) {
		d, err := layOutDesign(job.Env, job.Recipe)
		if err != nil {
			return nil, err
		}
		return (&comparisonRun{design: d, job: job, title: s.Title}).runTasks()
	}
	return &s
}

// loadClusteredData returns the table's features, together with an outcome that is only the last item of a scale.
func loadClusteredData(env *task.Env) (*dataset.Dataset, error) {
	d, err := env.Data()
	if err != nil {
		return nil, err
	}
	type key struct{}
	return d.Memoize(key{}, func() (*dataset.Dataset, error) {
		index := roles.FindScaleItemOutcome(env.Table)
		if index < 0 {
			return dropMeasuredTarget(d, env.Table), nil
		}
		withItem := *env.Table
		withItem.Columns = slices.Clone(withItem.Columns)
		withItem.Columns[index].Role = table.Feature
		return dataset.FromTable(&withItem)
	})
}

// dropMeasuredTarget returns d without its target if t's outcome is a measurement, whose values are not classes that
// clusters could match.
func dropMeasuredTarget(d *dataset.Dataset, t *table.Table) *dataset.Dataset {
	if outcome := t.FindByRole(table.Outcome); outcome != nil && outcome.Kind == table.Numeric {
		if classes, _ := roles.CountClasses(*outcome, t.RowCount); classes == nil {
			d = d.WithFeatures(d.Features)
			d.Target = dataset.Target{}
		}
	}
	return d
}

func loadExportedData(job *study.Job) (*dataset.Dataset, error) { return loadClusteredData(job.Env) }

func addScaleItemNotice(res *result.Result, t *table.Table) {
	if index := roles.FindScaleItemOutcome(t); index >= 0 {
		res.AddWarning(fmt.Sprintf("“%s” was clustered too: only its position suggested an outcome, and it is on the same scale as its neighbours. "+
			"Choose it as the outcome to leave it out.", t.Columns[index].Name))
	}
}

// selectFeatures returns the clustered features, or only the numeric ones.
func selectFeatures(env *task.Env, isNumericOnly bool) (*dataset.Dataset, error) {
	d, err := loadClusteredData(env)
	if err != nil || !isNumericOnly {
		return d, err
	}
	kept := slices.DeleteFunc(dataset.ListIndices(len(d.Columns)), func(j int) bool { return !isNumeric(d.Columns[j]) })
	if len(kept) == 0 {
		return nil, errors.New("this study needs columns of numbers, and no feature is one: check how the file was read, or use “Compare by clustering”, which takes categories")
	}
	return d.SelectColumns(kept), nil
}

func isNumeric(c table.Column) bool { return c.Kind == table.Numeric }

func listNonTextColumns(d *dataset.Dataset) []int {
	return slices.DeleteFunc(dataset.ListIndices(len(d.Columns)), func(j int) bool { return d.Columns[j].Kind == table.Text })
}

// checkClusterable returns the number of distinct rows of d, or an error if d or the names in settings are unusable.
func checkClusterable(d *dataset.Dataset, settings estimator.Settings) (distinctCount int, err error) {
	if d.RowCount < 3 {
		return 0, fmt.Errorf("the table has only %s: scoring clusters takes at least 3", result.FormatCount(d.RowCount, "row"))
	}
	if distinctCount = countDistinct(d); distinctCount < 2 {
		return 0, errors.New("all rows are the same, so there is nothing to cluster: choose features whose values vary")
	}
	_, err = result.ParseGroupNames(settings[result.GroupNamesSetting])
	return distinctCount, err
}
