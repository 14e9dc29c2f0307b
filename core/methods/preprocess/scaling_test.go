package preprocess

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/table"
)

var missingValue = math.NaN()

func makeDataset(values ...[]float64) *dataset.Dataset {
	d := &dataset.Dataset{Features: &dataset.Features{RowCount: len(values[0]), SourceRowIndex: dataset.ListIndices(len(values[0]))}}
	for j, v := range values {
		d.Columns = append(d.Columns, dataset.NewNumericColumn(string(rune('a'+j)), v))
	}
	return d
}

func setLevels(d *dataset.Dataset, j int, levels ...string) {
	d.Columns[j].Kind, d.Columns[j].Levels = table.Categorical, levels
}

// fitAndTransform fits m on train, and returns test transformed by it, with the notices.
func fitAndTransform(t *testing.T, m *estimator.Method, s estimator.Settings, train, test *dataset.Dataset) (*dataset.Dataset, string) {
	t.Helper()
	model := testkit.FitMethod[estimator.Transformer](t, m, train, s)
	out, err := model.Transform(t.Context(), test.Features)
	if err != nil {
		t.Fatal(err)
	}
	return test.WithFeatures(out), strings.Join(model.Notices(), " ")
}

// assertColumns compares every column, rounded to four decimals, with expected, such as "a [1 NaN]; b [0.5 2]".
func assertColumns(t *testing.T, d *dataset.Dataset, expected string) {
	t.Helper()
	var actual []string
	for _, c := range d.Columns {
		values := mapValues(densifyColumn(c, d.RowCount), func(v float64) float64 { return math.Round(v*1e4)/1e4 + 0 }).Values
		actual = append(actual, fmt.Sprint(c.Name, " ", values))
	}
	if text := strings.Join(actual, "; "); text != expected {
		t.Errorf("actual   %s\nexpected %s", text, expected)
	}
}

func TestScalingsMatchWorkedExample(t *testing.T) {
	d := makeDataset([]float64{1, 3, missingValue, 11}, []float64{0, 1, 1, 0}) // a has mean 5, variance 28 and quartiles 2, 3, 7
	setLevels(d, 1, "no", "yes")
	for m, expected := range map[*estimator.Method]string{
		MinMax:      "[0 0.2 NaN 1]",
		Standardize: "[-0.7559 -0.378 NaN 1.1339]",
		Center:      "[-4 -2 NaN 6]",
		Pareto:      "[-1.7389 -0.8694 NaN 2.6083]",
		RobustScale: "[-0.4 0 NaN 1.6]",
		Log:         "[0.6931 1.3863 NaN 2.4849]",
	} {
		out, _ := fitAndTransform(t, m, nil, d, d)
		assertColumns(t, out, "a "+expected+"; b [0 1 1 0]")
	}
}

func TestRowScalingsMatchWorkedExample(t *testing.T) {
	d := makeDataset([]float64{3, 0, 0.1}, []float64{-4, 0, 0.1}, []float64{missingValue, 0, 0.1})
	for _, d := range []*dataset.Dataset{d, testkit.ConvertToSparse(d)} {
		out, _ := fitAndTransform(t, L2, nil, d, d)
		assertColumns(t, out, "a [0.6 0 0.5774]; b [-0.8 0 0.5774]; c [NaN 0 0.5774]")
		out, _ = fitAndTransform(t, SNV, nil, d, d)
		assertColumns(t, out, "a [0.7071 0 0]; b [-0.7071 0 0]; c [NaN 0 0]")
	}
}

func TestConstantColumnsBecomeZeroAndTinyOnesDoNot(t *testing.T) {
	counts, tiny, rounded := make([]float64, 10), make([]float64, 10), slices.Repeat([]float64{0.3}, 10)
	for i := range tiny {
		counts[i], tiny[i] = float64(i+1), 1e-15*float64(i+1)
	}
	rounded[4] = math.Nextafter(0.3, 1)
	d := makeDataset(slices.Repeat([]float64{0.1}, 10), tiny, rounded, counts)
	for _, m := range []*estimator.Method{Standardize, MinMax, RobustScale} {
		out, notices := fitAndTransform(t, m, nil, d, d)
		testkit.AssertNear(t, m.ID+" of constants", slices.Concat(out.Columns[0].Values, out.Columns[2].Values), make([]float64, 20), 0)
		testkit.AssertNear(t, m.ID+" of tiny values", out.Columns[1].Values, out.Columns[3].Values, 1e-12)
		if !strings.Contains(notices, "a and c") {
			t.Errorf("%s does not name the constant columns: %s", m.ID, notices)
		}
	}
}

func TestScalingUsesOnlyTheTrainingRows(t *testing.T) {
	out, _ := fitAndTransform(t, MinMax, nil, makeDataset([]float64{0, 10}, []float64{7, 7}), makeDataset([]float64{-5, 20}, []float64{1, 9}))
	assertColumns(t, out, "a [-0.5 2]; b [0 0]")
}

func TestSparseColumnsAreScaledButNotShifted(t *testing.T) {
	d := testkit.ConvertToSparse(makeDataset([]float64{0, 0, 0, 8}))
	out, notices := fitAndTransform(t, Standardize, nil, d, d)
	if assertColumns(t, out, "a [0 0 0 2]"); len(out.Columns[0].Values) != 1 || !strings.Contains(notices, "not shifted") {
		t.Errorf("%v, with the notices %q", out.Columns[0], notices)
	}
}
