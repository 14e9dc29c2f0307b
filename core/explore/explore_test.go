package explore

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/example"
	"pare/core/format/recipe"
	"pare/core/internal/testkit"
	"pare/core/kernel"
	"pare/core/table"
	"pare/core/task"
)

// tryTask runs a task as a worker does, including the encoding of its input and output.
func tryTask[In, Out any](t *testing.T, data *table.Table, kind task.Kind[In, Out], in In) (out Out, err error) {
	t.Helper()
	return kind.RunTask(task.NewScheduler(t.Context(), task.NewLocalRunner(task.NewEnv(data), 1), nil), in, 0)
}

func runTask[In, Out any](t *testing.T, data *table.Table, kind task.Kind[In, Out], in In) Out {
	t.Helper()
	out, err := tryTask(t, data, kind, in)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func newExecutor(t *testing.T, env *task.Env) func(task.Call) ([]byte, error) {
	return func(call task.Call) ([]byte, error) { return task.ExecuteCall(t.Context(), env, call) }
}

// fetchModel also checks that the model is the same if each of its parts comes from a new worker.
func fetchModel(t *testing.T, data *table.Table, settings Settings) *Model {
	t.Helper()
	m, err := FetchModel(settings, newExecutor(t, task.NewEnv(data)))
	if err != nil {
		t.Fatal(err)
	}
	other, err := FetchModel(settings, func(call task.Call) ([]byte, error) { return newExecutor(t, task.NewEnv(data))(call) })
	if err != nil || !reflect.DeepEqual(other, m) {
		t.Fatalf("new workers give another model, or the error %v", err)
	}
	return m
}

func loadExample(t *testing.T, id string) *table.Table {
	t.Helper()
	e, err := example.FindByID(id)
	if err != nil {
		t.Fatal(err)
	}
	data, err := e.LoadTable()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func makeTable(rows [][]float64) *table.Table {
	return &table.Table{RowCount: len(rows), Columns: dataset.FromRows(rows).Columns}
}

var defaultSettings = Settings{Scaling: Scalings[0]}

// The figures are from R 4.2: prcomp(wine, scale. = TRUE), qbeta, median, mad, qnorm and cor.
func TestWineAgreesWithR(t *testing.T) {
	wine := loadExample(t, "wine")
	m, rows := fetchModel(t, wine, Settings{"standardize", 3}), []int{0, 59, 121}
	testkit.AssertNear(t, "shares", m.VarianceRatios[:3], []float64{0.361988480999, 0.192074902570, 0.111236305362}, 1e-10)
	testkit.AssertNear(t, "scores", []float64{m.Scores[0][0], m.Scores[1][0], math.Abs(m.Scores[2][0])}, []float64{3.307420974289, 1.439402253182, 0.165272829782}, 1e-8)
	testkit.AssertNear(t, "T²", table.TakeElements(m.T2, rows), []float64{3.17320561529, 18.40025645521, 20.05106090787}, 1e-8)
	testkit.AssertNear(t, "Q", table.TakeElements(m.Q, rows), []float64{2.87522358342, 2.96999807062, 7.56578684973}, 1e-8)
	limitT2, limitQ := m.ComputeLimits(0.99)
	testkit.AssertNear(t, "limits", []float64{limitT2, limitQ}, []float64{11.0789567156, 8.36861189404}, 1e-7)
	if beyondT2, _, _ := m.FindOutliers(0.99); !slices.Equal(beyondT2, rows[1:]) {
		t.Errorf("beyond T²: %v", beyondT2)
	}
	pairs, r := runTask(t, wine, CorrelationsTask, "standardize"), map[string]float64{}
	for i := range pairs.Len() {
		r[pairs.Columns[0].Text[i]+"/"+pairs.Columns[1].Text[i]] = pairs.Columns[2].Numbers[i]
	}
	testkit.AssertNear(t, "r", []float64{r["alcohol/proline"], r["hue/malic acid"], r["ash/ash"]}, []float64{0.643720037178, -0.561295688665, 1}, 1e-10)
}

func TestDistancesObeyTheirIdentitiesOnEveryShape(t *testing.T) {
	withMissing := makeTable(testkit.GenerateNoise(2, 200, 6))
	withMissing.Columns[1].Values[7] = math.NaN()
	withMissing.Columns = append(withMissing.Columns, table.Column{Name: "site", Kind: table.Categorical, Role: table.Feature, Levels: []string{"a", "b"}, Values: slices.Repeat([]float64{0, 1}, 100)})
	for name, data := range map[string]*table.Table{"wide": makeTable(testkit.GenerateNoise(1, 60, 20000)), "missing values and categories": withMissing, "sparse words": loadExample(t, "tickets")} {
		m, n := fetchModel(t, data, defaultSettings), float64(data.RowCount)
		kept := kernel.SumVector(m.VarianceRatios[:m.KeptCount])
		total := kernel.Dot(m.Scores[0], m.Scores[0]) / m.VarianceRatios[0]
		testkit.AssertNear(t, name, []float64{kernel.SumVector(m.T2) / (n - 1), kernel.SumVector(m.Q) / total}, []float64{float64(m.KeptCount), 1 - kept}, 1e-6)
		if pairs := runTask(t, data, CorrelationsTask, defaultSettings.Scaling); pairs.Len() > 40*40 || (len(m.Columns) > 40) != strings.Contains(pairs.Note, "40 of the") {
			t.Errorf("%s: %d correlations, with the note %q", name, pairs.Len(), pairs.Note)
		}
	}
}

func TestLimitsHaveNominalCoverage(t *testing.T) {
	beyondT2, beyondQ, _ := fetchModel(t, makeTable(testkit.GenerateNoise(3, 20000, 8)), Settings{"none", 3}).FindOutliers(0.95)
	testkit.AssertNear(t, "shares beyond", []float64{float64(len(beyondT2)) / 20000, float64(len(beyondQ)) / 20000}, []float64{0.05, 0.05}, 0.006)
}

func TestEachKindOfOutlierIsFoundAndCanBeExcluded(t *testing.T) {
	rows := testkit.GenerateNoise(4, 100, 4)
	for _, row := range rows { // near a line
		row[1], row[2], row[3] = row[0]+row[1]/10, row[0]+row[2]/10, row[0]+row[3]/10
	}
	rows[10], rows[20] = []float64{7, 7, 7, 7}, []float64{0, 0, 2, -0.5}
	data, one := makeTable(rows), Settings{"none", 1}
	if beyondT2, beyondQ, both := fetchModel(t, data, one).FindOutliers(0.999); !slices.Equal(beyondT2, []int{10}) || !slices.Equal(beyondQ, []int{20}) || both != nil {
		t.Errorf("beyond T² %v, Q %v, both %v", beyondT2, beyondQ, both)
	}
	reduced, preparation, err := recipe.View{Exclude: []int{11}}.PrepareTable(data)
	if err != nil {
		t.Fatal(err)
	}
	m := fetchModel(t, reduced, one)
	m.Preparation = preparation
	if methods := (Analysis{Model: m, ConfidenceLevel: 0.99}).BuildResult().Methods; !strings.Contains(methods, "excluded 1 of the 100 rows") {
		t.Errorf("the methods paragraph is %q", methods)
	}
	found, err := m.FindRows("21, 9-12,")
	if err != nil || !slices.Equal(found, []int{8, 9, 10, 19}) {
		t.Errorf("found %v, %v", found, err)
	}
	if _, err := m.FindRows("11"); err == nil {
		t.Error("an excluded row was found")
	}
	shown := runTask(t, reduced, RowsTask, RowsRequest{"none", []int{19}})
	if actual := fmt.Sprint(shown.Column("row").Numbers, shown.Column("x3").Numbers, shown.Column("unusual").Text); !strings.HasPrefix(actual, "[21] [2] [x3 (high)") {
		t.Errorf("row 21 is shown as %s", actual)
	}
}

func TestRelatedColumnsAreSideBySide(t *testing.T) {
	rows := testkit.GenerateNoise(5, 300, 12)
	for _, row := range rows {
		for j := 3; j < 12; j++ {
			row[j] = row[j]/2 - row[j%3]
		}
	}
	var groups []int
	for _, name := range runTask(t, makeTable(rows), CorrelationsTask, "none").Column("second").Text[:12] {
		groups = append(groups, slices.Index(dataset.FromRows(rows).ColumnNames(), name)%3)
	}
	if len(slices.Compact(slices.Clone(groups))) != 3 {
		t.Errorf("the groups come as %v", groups)
	}
}

func TestRankingsIncludeSPQRAndFilters(t *testing.T) {
	rows := testkit.GenerateNoise(6, 120, 5)
	class := table.Column{Name: "y", Kind: table.Categorical, Role: table.Outcome, Levels: []string{"a", "b"}}
	for i, row := range rows {
		row[1], row[3], class.Values = 50*row[1], row[3]+5*float64(i%2), append(class.Values, float64(i%2))
	}
	data := makeTable(rows)
	if alone := runTask(t, data, RankingsTask, "none"); len(alone.Columns) != 2 || alone.Len() != 5 {
		t.Errorf("without an outcome: %+v", alone)
	}
	data.Columns = append(data.Columns, class)
	var first []string
	for _, c := range runTask(t, data, RankingsTask, "none").Columns[1:] {
		first = append(first, c.Text[0])
	}
	if !slices.Equal(first, []string{"x2", "x4", "x4", "x4", "x4"}) {
		t.Errorf("the first choices are %v", first)
	}
}

func TestColouringSuitsTheColumn(t *testing.T) {
	data := makeTable(testkit.GenerateNoise(7, 120, 2))
	names := table.Column{Name: "name", Kind: table.Text, Role: table.Identifier, Text: make([]string, 120)}
	for i := range 119 {
		names.Text[i], data.Columns[1].Values[i] = fmt.Sprint("n", min(i, 99)), float64(i%3)
	}
	data.Columns[1].Values[119], data.Columns = math.NaN(), append(data.Columns, names)
	if c := runTask(t, data, ColouringTask, "x1"); c.Groups != nil || !slices.Equal(c.Values, data.Columns[0].Values) {
		t.Errorf("a measurement gave the groups %v", c.Groups)
	}
	if c := runTask(t, data, ColouringTask, "x2"); !slices.Equal(c.Groups, []string{"0", "1", "2", "(missing)"}) || !slices.Equal(c.ListGroupRows(3), []int{119}) {
		t.Errorf("codes gave the groups %v", c.Groups)
	}
	if c := runTask(t, data, ColouringTask, "name"); len(c.Groups) != 52 || !slices.Contains(c.Groups, "n99") || !slices.Contains(c.Groups, "(50 more)") {
		t.Errorf("100 names gave the groups %v", c.Groups)
	}
}

func TestTinyTablesGiveAResultOrAnError(t *testing.T) {
	for expected, rows := range map[string][][]float64{
		"at least 3 rows":           {{1, 2}, {3, 4}},
		"no feature varies":         {{1, 2}, {1, 2}, {1, 2}},
		"The one component holds":   {{1}, {2}, {4}},
		"first two components hold": {{1, 5, 2}, {2, 3, 2}, {4, 4, 9}},
	} {
		m, err := FetchModel(Settings{"standardize", 9}, newExecutor(t, task.NewEnv(makeTable(rows))))
		actual := fmt.Sprint(err)
		if err == nil {
			res := Analysis{Model: m, Axes: [3]int{0, 1, 2}, ConfidenceLevel: 0.99, Ellipses: true, Biplot: true}.BuildResult()
			if actual = res.Verdict[0]; slices.Max(m.Q) != 0 || !strings.Contains(res.Sections[OutliersSection].Charts[0].Note, "keep fewer") {
				t.Errorf("with every component kept, Q is %v", m.Q)
			}
		}
		if !strings.Contains(actual, expected) {
			t.Errorf("actual %q, expected %q", actual, expected)
		}
	}
}

func TestFindPrefersIdentifiersToRowNumbers(t *testing.T) {
	for _, c := range []struct {
		ids      Names
		list     string
		expected []int
	}{
		{Names{"5", "4", "3", "2", "1"}, "1", []int{4}},
		{Names{"50", "40", "30", "20", "10"}, "10-20, 50", []int{0, 3, 4}},
		{Names{"50", "40", "30", "20", "10"}, "1", nil},
		{Names{"a", "1", "2-3", "d", "e"}, "1, 2-3, 5", []int{1, 2, 4}},
		{nil, "1, 4-9", []int{0, 3, 4}},
	} {
		model := Model{RowNumbers: Vector{1, 2, 3, 4, 5}, IDs: c.ids}
		if actual, err := model.FindRows(c.list); !slices.Equal(actual, c.expected) || (err != nil) != (c.expected == nil) {
			t.Errorf("%q among %q: %v, %v; expected %v", c.list, c.ids, actual, err, c.expected)
		}
	}
}
