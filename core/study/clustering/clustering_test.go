package clustering_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/example"
	"pare/core/format/recipe"
	"pare/core/internal/testkit"
	"pare/core/metric"
	"pare/core/result"
	"pare/core/run"
	"pare/core/run/runtest"
	"pare/core/study"
	"pare/core/study/clustering"
	"pare/core/table"
	"pare/core/task"
)

func newTable(rows [][]float64) *table.Table {
	return &table.Table{Name: "test", RowCount: len(rows), Columns: dataset.FromRows(rows).Columns}
}

func newLineTable(x ...float64) *table.Table {
	return &table.Table{RowCount: len(x), Columns: []table.Column{dataset.NewNumericColumn("x", x)}}
}

// newGroupedTable returns noise whose first three columns hold three clear groups, with those as its outcome.
func newGroupedTable(rows, columns int) *table.Table {
	x, y := testkit.GenerateNoise(1, rows, columns), make([]float64, rows)
	for i := range x {
		x[i][i%3] += 12
		y[i] = float64(i % 3)
	}
	t := newTable(x)
	t.Columns = append(t.Columns, table.Column{Name: "kind", Kind: table.Categorical, Role: table.Outcome, Values: y, Levels: []string{"a", "b", "c"}})
	return t
}

func newPaperRecipe(settings estimator.Settings) *recipe.Recipe {
	r := recipe.New("pca-vs-spqr")
	r.Settings = settings
	return r
}

func newGridRecipe(model string, pipelines ...string) *recipe.Recipe {
	r := recipe.New("compare-clusters")
	r.Pipelines, r.Models = pipelines, strings.Fields(model)
	return r
}

func tryExecute(t *testing.T, data *table.Table, r *recipe.Recipe, workers int) (*result.Result, error) {
	env := task.NewEnv(data)
	res, _, err := run.ExecuteRecipe(t.Context(), env, r, task.NewLocalRunner(env, workers), run.Watcher{})
	return res, err
}

// executeRecipe runs a recipe, and checks that the result can be drawn and read.
func executeRecipe(t *testing.T, data *table.Table, r *recipe.Recipe) *result.Result {
	t.Helper()
	res, err := tryExecute(t, data, r, 2)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range res.Sections {
		for _, c := range s.Charts {
			for _, name := range []string{c.X, c.Y, c.Low, c.High, c.Series, c.Label, c.Facet, c.Z, c.BoxLow, c.BoxHigh} {
				if name != "" && res.Table(c.Table).Column(name) == nil {
					t.Errorf("the chart %q has no column %s", c.Title, name)
				}
			}
		}
	}
	prose := strings.Join(slices.Concat(res.Verdict, res.Notices), " ") + res.Methods
	if _, err := json.Marshal(res); err != nil || len(res.Verdict) == 0 || strings.Contains(prose, "NaN") || strings.Contains(prose, "%!") {
		t.Errorf("%v: %s", err, prose)
	}
	return res
}

func assertContains(t *testing.T, sentences []string, phrases ...string) {
	t.Helper()
	for _, w := range phrases {
		if !strings.Contains(strings.Join(sentences, " "), w) {
			t.Errorf("%q is not in %q", w, sentences)
		}
	}
}

func readExport(t *testing.T, data *table.Table, r *recipe.Recipe, e result.Export) [][]string {
	t.Helper()
	env := task.NewEnv(data)
	file, err := run.ExportFile(t.Context(), env, r, task.NewLocalRunner(env, 1), e)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := file.Write(&text); err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records[1:]
}

func TestNoiseHasNoClusters(t *testing.T) {
	assertContains(t, executeRecipe(t, newTable(testkit.GenerateNoise(1, 300, 20)), newPaperRecipe(estimator.Settings{"to": "5"})).Verdict[:1], "No clusters were found")
	for seed := range uint64(12) {
		rows, columns := []int{30, 100, 300}[seed%3], []int{2, 3, 5, 10}[seed%4]
		res := executeRecipe(t, newTable(testkit.GenerateNoise(seed, rows, columns)), newGridRecipe("kmeans:clusters=3", "minmax"))
		assertContains(t, res.Verdict[:1], "No clusters were found")
	}
}

func TestAWideNoiseColumnIsNamedAndScaledDataLeads(t *testing.T) {
	data := newGroupedTable(150, 4)
	for i := range data.RowCount {
		data.Columns[3].Values[i] *= 1000
	}
	for _, r := range []*recipe.Recipe{newPaperRecipe(nil), newGridRecipe("", "none", "minmax", "minmax+pca:keep=2")} {
		res := executeRecipe(t, data, r)
		assertContains(t, res.Verdict[:1], "With min-max scaling")
		assertContains(t, res.Verdict, "x4 alone makes up 100.0 %", "The 3 clusters shown", "ARI of 1.00")
	}
}

func TestTheMeanSilhouetteIsTheSameEverywhere(t *testing.T) {
	res := executeRecipe(t, newLineTable(0, 1, 2, 10, 14), newGridRecipe("kmeans:clusters=2", "none"))
	rows := res.Table("silhouettes").Column("silhouette").Numbers
	actual := []float64{(rows[0] + rows[1] + rows[2] + rows[3] + rows[4]) / 5, findChart(res, result.Profile).Guides[0].Value}
	for _, name := range []string{"variants", "clustering", "runs"} {
		actual = append(actual, res.Table(name).Column("silhouette").Numbers[0], res.Table(name).Column("own_silhouette").Numbers[0])
	}
	testkit.AssertNear(t, "mean", actual, slices.Repeat([]float64{0.776391}, len(actual)), 5e-7)
	assertContains(t, res.Verdict, "too few to rule them out", "2 clusters", "0.776")
}

func TestCollapseIsReportedAndNotRanked(t *testing.T) {
	x := testkit.GenerateNoise(1, 30, 200)
	for i := range x {
		for j := range 10 {
			x[i][10*(i%3)+j] += 2
		}
	}
	res := executeRecipe(t, newTable(x), newGridRecipe("fcm:clusters=3,m=2", "none"))
	assertContains(t, res.Verdict[:1], "There is no clustering")
	assertContains(t, res.Table("variants").Column("verdict").Text, "no clustering")
	res = executeRecipe(t, newTable(x), newGridRecipe("fcm:clusters=3", "none"))
	assertContains(t, res.Verdict, "put in 3 clusters")
	testkit.AssertNear(t, "sizes", res.Table("clusters").Column("rows").Numbers, []float64{10, 10, 10}, 0)
}

// The sweep works on a rotation of a wide table, which must not change a score.
func TestWideTablesKeepTheirDistances(t *testing.T) {
	data := newGroupedTable(21, 100)
	d, _ := dataset.FromTable(data)
	expected, _ := metric.ComputeSilhouettes(t.Context(), d.ColumnVectors(), [][]int{d.Labels}, metric.Euclidean)
	variants := executeRecipe(t, data, newGridRecipe("kmeans:clusters=3", "none")).Table("variants")
	actual := []float64{variants.Column("silhouette").Numbers[0], variants.Column("dimensions").Numbers[0]}
	testkit.AssertNear(t, "silhouette and dimensions", actual, []float64{expected[0].Mean(), 100}, 1e-9)
}

func TestOwnSilhouettesDoNotFoolTheVerdict(t *testing.T) {
	res := executeRecipe(t, newGroupedTable(150, 3), newGridRecipe("kmeans:clusters=3", "minmax+pca:keep=2", "minmax+spqr:keep=1"))
	if actual := res.Table("variants").Column("verdict").Text; !slices.Equal(actual, []string{"reference", "as good", "worse"}) {
		t.Errorf("the verdicts are %q", actual)
	}
	assertContains(t, res.Verdict[:1], "into 2 components", "about as well")
}

func TestResultsDoNotDependOnWorkers(t *testing.T) {
	for _, r := range []*recipe.Recipe{newPaperRecipe(nil), newGridRecipe("kmeans fcm"), newFindRecipe(), newFindRecipe("variant=hierarchical")} {
		var texts []string
		for _, workers := range []int{1, 5} {
			res, err := tryExecute(t, newGroupedTable(60, 6), r, workers)
			if err != nil {
				t.Fatal(err)
			}
			res.Tables = slices.DeleteFunc(res.Tables, func(t *result.Table) bool { return t.Name == "time" })
			text, _ := json.Marshal(res)
			texts = append(texts, string(text))
		}
		if texts[0] != texts[1] {
			t.Errorf("%s differs with five workers", r.Study)
		}
	}
}

// The table has gaps and a category, and is compared on a sample.
func TestTheExportIsTheClusteringShown(t *testing.T) {
	data := newGroupedTable(200, 5)
	data.Columns[0].Values[7] = math.NaN()
	site := data.Columns[5]
	site.Name, site.Role = "site", table.Feature
	data.Columns = append(data.Columns, site)
	sampled := newGridRecipe("fcm:clusters=7", "standardize+pca:keep=3")
	sampled.Settings["sample"] = "100"
	for _, r := range []*recipe.Recipe{newPaperRecipe(estimator.Settings{"from": "6", "to": "8", "sample": "100"}), newPaperRecipe(estimator.Settings{"to": "4", "gaps": "drop-rows"}), sampled} {
		res := executeRecipe(t, data, r)
		if r.Settings["sample"] != "" {
			assertContains(t, res.Notices, "random sample of 100 of the 200 rows")
		}
		view, exported := res.Table("view"), map[string]string{}
		for _, record := range readExport(t, data, r, res.Exports[0]) {
			exported[record[0]] = "Cluster " + record[1]
		}
		if len(exported) != view.Len() {
			t.Fatalf("%d rows are exported, and %d shown", len(exported), view.Len())
		}
		for i, row := range view.Column("row").Text {
			if shown := view.Column("cluster").Text[i]; shown != exported[row] {
				t.Fatalf("row %s is shown in %s and exported in %s", row, shown, exported[row])
			}
		}
		if actual, expected := len(readExport(t, data, r, findExport(res, result.ReducedRows))[0])-2, res.Table("variants").Column("dimensions").Numbers[1]; float64(actual) != expected {
			t.Errorf("the reduced table has %d columns, not %v", actual, expected)
		}
	}
}

func TestRefusals(t *testing.T) {
	categories := &table.Table{RowCount: 3, Columns: []table.Column{{Name: "w", Kind: table.Categorical, Role: table.Feature, Values: []float64{0, 1, 0}, Levels: []string{"a", "b"}}}}
	for expected, c := range map[string]struct {
		data *table.Table
		r    *recipe.Recipe
	}{
		"needs columns of numbers": {categories, newPaperRecipe(nil)},
		"only 2 rows":              {newLineTable(1, 2), newPaperRecipe(nil)},
		"all rows are the same":    {newLineTable(1, 1, 1), newGridRecipe("")},
		"ask for at most 29":       {newGroupedTable(30, 3), newPaperRecipe(estimator.Settings{"to": "40"})},
		"from 5 down to 3":         {newGroupedTable(30, 3), newPaperRecipe(estimator.Settings{"from": "5", "to": "3"})},
		"reads the outcome":        {newGroupedTable(30, 3), newGridRecipe("", "info-gain:keep=1")},
		"is not a clusterer":       {newGroupedTable(30, 3), newGridRecipe("knn")},
	} {
		_, err := tryExecute(t, c.data, c.r, 1)
		assertContains(t, []string{fmt.Sprint(err)}, expected)
	}
}

func TestAwkwardTablesStillGiveAResult(t *testing.T) {
	assertContains(t, executeRecipe(t, newLineTable(1, 1, 1, 9, 9, 9), newGridRecipe("fcm:clusters=3", "none")).Notices, "only 2 distinct rows")
	assertContains(t, executeRecipe(t, newLineTable(1, 2, 9), newGridRecipe("kmeans:clusters=3", "none")).Verdict, "a cluster of its own")
	for _, data := range []*table.Table{newLineTable(1, 2, 9), newLineTable(1, 1, 1, 9), newTable([][]float64{{1, 7}, {2, 7}, {9, 7}, {math.NaN(), 7}}), newTable(testkit.GenerateNoise(1, 5, 300))} {
		executeRecipe(t, data, newPaperRecipe(nil))
		executeRecipe(t, data, newFindRecipe())
		executeRecipe(t, data, newFindRecipe("variant=hierarchical", "clusters=3"))
		executeRecipe(t, data, newGridRecipe("groups hierarchical"))
		executeRecipe(t, data, newGridRecipe("kmeans fcm:distance=mahalanobis"))
	}
}

// failingRunner is a runner on which the tasks that mention some words fail.
type failingRunner struct {
	task.Runner
	words []string
}

func (f failingRunner) Start(ctx context.Context, call task.Call, done func([]byte, error)) {
	if slices.ContainsFunc(f.words, func(w string) bool { return !strings.Contains(call.Kind+string(call.Input), w) }) {
		f.Runner.Start(ctx, call, done)
	} else {
		done(nil, errors.New("the worker died"))
	}
}

func TestAFailedTaskIsShownAndStopsNoOther(t *testing.T) {
	for _, phrase := range [][]string{{"spqr"}, {"trial", "pca", "clusters=3"}, {"score", `"minmax"`}, {"describe", `"minmax"`}, {"minmax"}, {"support"}, {"picture"}} {
		env := task.NewEnv(newGroupedTable(40, 4))
		res, _, err := run.ExecuteRecipe(t.Context(), env, newPaperRecipe(nil), failingRunner{task.NewLocalRunner(env, 2), phrase}, run.Watcher{})
		if err != nil {
			t.Fatal(phrase, err)
		}
		assertContains(t, res.Notices, "the worker died")
		assertContains(t, res.Table("runs").Column("variant").Text, "Raw")
		if len(res.Verdict) == 0 {
			t.Errorf("no verdict when %q fails", phrase)
		}
	}
}

func TestChartsFillInWhileTheRunGoesOn(t *testing.T) {
	env := task.NewEnv(newGroupedTable(60, 4))
	plan, err := run.PlanRecipe(t.Context(), env, newPaperRecipe(nil))
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := run.PlanRecipe(t.Context(), env, plan.Recipe); !reflect.DeepEqual(again, plan) {
		t.Errorf("planning twice gives %+v, not %+v", again, plan)
	}
	var variants []int
	job := &study.Job{Recipe: plan.Recipe, Env: env, Scheduler: task.NewScheduler(t.Context(), task.NewLocalRunner(env, 1), nil)}
	job.ShowPartial = func(build func() *result.Result) {
		if means := build().Table("threshold_means"); means != nil {
			variants = append(variants, means.Len()/3)
		}
	}
	if _, err := clustering.PCAVersusSPQR.Run(t.Context(), job); err != nil || !slices.Equal(slices.Compact(variants), []int{1, 2, 3, 4, 5, 6}) {
		t.Errorf("the partial results had %v variants: %v", variants, err)
	}
}

func TestExamples(t *testing.T) {
	for id, expected := range map[string]string{"wine": "proline alone makes up 99.8 %", "iris": "petal length"} {
		e, _ := example.FindByID(id)
		data, _ := e.LoadTable()
		assertContains(t, executeRecipe(t, data, recipe.New(e.Study)).Verdict, expected)
	}
}

func TestDimensionsAgreeWithSciPy(t *testing.T) {
	for _, name := range []string{"myocardial", "occupancy"} {
		type counts struct {
			PCA struct {
				N float64 `json:"components_for_98"`
			}
			QR struct {
				N float64 `json:"columns_for_98"`
			} `json:"pivoted_qr_centred"`
		}
		var expected struct{ Raw, Minmax counts }
		testkit.LoadSharedReference(t, "unsupervised-"+name, &expected)
		d := testkit.LoadUnsupervisedData(t, name)["raw"]
		res := executeRecipe(t, &table.Table{RowCount: d.RowCount, Columns: d.Columns}, newPaperRecipe(estimator.Settings{"to": "2", "scores": "own", "sample": "200"}))
		all := float64(len(d.Columns))
		testkit.AssertNear(t, name, res.Table("variants").Column("dimensions").Numbers, []float64{all, expected.Minmax.PCA.N, expected.Minmax.QR.N, all, expected.Raw.PCA.N, expected.Raw.QR.N}, 0)
	}
}

func TestOneOutlierIsNotCalledWellSeparated(t *testing.T) {
	rows := testkit.GenerateNoise(1, 200, 4)
	rows[0] = []float64{60, 60, 60, 60}
	verdict := executeRecipe(t, newTable(rows), newPaperRecipe(estimator.Settings{"to": "3"})).Verdict
	assertContains(t, verdict, "No clusters were found", "outlying rows")
	if text := strings.Join(verdict, " "); strings.Contains(text, "well separated") {
		t.Errorf("the verdict contradicts itself: %s", text)
	}
}

func TestOnlyAnOutcomeOfClassesIsMatchedToTheClusters(t *testing.T) {
	for _, isMeasured := range []bool{false, true} {
		data := runtest.ReadCSV(t, formatRows("a,b,target", 60, func(rng *rand.Rand, i int) string {
			target := map[bool]float64{false: float64(i % 2), true: rng.Float64()}[isMeasured]
			return fmt.Sprintf("%.3f,%.3f,%.3f", rng.NormFloat64()+float64(i%2*10), rng.NormFloat64(), target)
		}))
		for _, r := range []*recipe.Recipe{newFindRecipe(), newGridRecipe("kmeans:clusters=2", "none")} {
			if verdict := strings.Join(executeRecipe(t, data, r).Verdict, " "); strings.Contains(verdict, "ARI") == isMeasured {
				t.Errorf("%s, with a measured outcome: %v; the verdict is %q", r.Study, isMeasured, verdict)
			}
		}
	}
}
