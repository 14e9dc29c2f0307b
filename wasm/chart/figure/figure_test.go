package figure

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
)

var kinds = []result.ChartKind{result.Line, result.Bar, result.Interval, result.Scatter, result.Scatter3D, result.Heatmap, result.Profile, result.Box, result.Dendrogram, result.ClusteredHeatmap}

func newTestView(res *result.Result, width float64) View {
	return View{Width: width, Theme: Light, Styles: NewStyles(res, nil), MeasureText: func(s string) float64 { return 6 * float64(utf8.RuneCountInString(s)) }}
}

// newSampleResult returns a result whose table "t" has the numbers x, y and z, and the text "name".
func newSampleResult(rows int, row func(i int) (x, y, z float64, name string)) *result.Result {
	res := &result.Result{}
	t := res.AddTable("t", "T", result.AsNumber.NewColumn("x", "X"), result.AsScore.NewColumn("y", "Y"), result.AsNumber.NewColumn("z", "Z"), result.AsText.NewColumn("name", "Name"))
	for i := range rows {
		t.AddRow(row(i))
	}
	return res
}

func buildTestFigure(t *testing.T, res *result.Result, spec result.Chart) *Figure {
	t.Helper()
	spec.Table = "t"
	f, err := BuildFigure(res, spec, newTestView(res, 600))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestRandomChartsGiveValidJSONOrAnError(t *testing.T) {
	rng, drawn := estimator.NewRand(1), 0
	values := []float64{0, 0, 1, -1, 0.25, 3, 1e9, 1e9 + 1, 1e-12, 1e300, math.NaN(), math.Inf(1)}
	column := func(defaultName string) string {
		return []string{defaultName, defaultName, defaultName, defaultName, "", "x", "name"}[rng.IntN(7)]
	}
	pickOptional := func(name string) string { return []string{"", "", name}[rng.IntN(3)] }
	for range 3000 {
		some := values[rng.IntN(len(values)):]
		some = some[:1+rng.IntN(len(some))]
		value := func() float64 { return some[rng.IntN(len(some))] }
		res := newSampleResult(rng.IntN(12), func(int) (_, _, _ float64, _ string) {
			return value(), value(), value(), strings.Repeat("long ", 40*rng.IntN(3))
		})
		spec := result.Chart{
			Kind: kinds[rng.IntN(len(kinds))], Table: "t", X: column("x"), Y: column("y"), Z: column("z"), Low: pickOptional("x"), High: pickOptional("z"),
			Series: pickOptional("name"), Facet: pickOptional("name"), Pick: pickOptional("name"), Shade: pickOptional("z"), Arrows: pickOptional("t"),
			BoxLow: "x", BoxHigh: "z", XTree: "t", Annotations: "t",
			LogX: rng.IntN(4) == 0, Ellipses: rng.IntN(2) == 0, Guides: []result.Guide{{Label: "g", Axis: pickOptional([]string{"x", "y", "diagonal"}[rng.IntN(3)]), Value: value()}},
		}
		f, err := BuildFigure(res, spec, newTestView(res, float64(40+rng.IntN(1200))))
		if err != nil {
			continue
		}
		drawn++
		if _, err := json.Marshal(f.Option); err != nil || !(f.Height > 0) || f.FormatSummary() == "" {
			t.Fatalf("%+v of %+v: height %v, %v", spec, res.Tables[0], f.Height, err)
		}
	}
	if drawn < 1000 {
		t.Errorf("only %d charts could be drawn", drawn)
	}
}

func TestMissingTableAndRowsGiveDistinctErrors(t *testing.T) {
	res := newSampleResult(0, nil)
	for table, expected := range map[string]error{"t": ErrNoRows, "other": ErrNoTable} {
		if _, err := BuildFigure(res, result.Chart{Kind: result.Line, Table: table, X: "x", Y: "y"}, newTestView(res, 600)); !errors.Is(err, expected) {
			t.Errorf("%s: %v", table, err)
		}
	}
}

func TestTickLabelsUseMinimalPrecision(t *testing.T) {
	for _, c := range []struct {
		format    result.Format
		low, high float64
		expected  string
	}{
		{result.AsPercent, 0, 1, "0 %|20 %|40 %|60 %|80 %|100 %"},
		{result.AsScore, -0.1, 0.3, "−0.1|0|0.1|0.2|0.3"},
		{result.AsCount, 1, 3, "1|2|3"},
		{result.AsCount, 4, 4, "3|4|5"},
		{result.AsNumber, 1e6, 1e6 + 2, "1000000.0|1000000.5|1000001.0|1000001.5|1000002.0"},
		{result.AsNumber, 0, 4e-9, "0|1e−09|2e−09|3e−09|4e−09"},
	} {
		a := (&axis{column: &result.Column{Format: c.format}, min: c.low, max: c.high}).finalizeRange(5)
		if actual := strings.Join(a.labels, "|"); actual != c.expected {
			t.Errorf("%v to %v: %s, expected %s", c.low, c.high, actual, c.expected)
		}
	}
}

func TestSeriesStyleIsConsistentAcrossCharts(t *testing.T) {
	res := newSampleResult(50, func(i int) (_, _, _ float64, _ string) { return 1, 2, 3, fmt.Sprint("Cluster ", 50-i) })
	few := res.AddTable("few", "", result.AsText.NewColumn("name", ""), result.AsNumber.NewColumn("y", ""))
	few.AddRow("Cluster 10", 1)
	few.AddRow("Other", 1)
	all, some := result.Chart{Kind: result.Scatter, Table: "t", X: "x", Y: "y", Series: "name"}, result.Chart{Kind: result.Bar, Table: "few", X: "name", Y: "y", Series: "name"}
	res.Sections = []result.Section{{Charts: []result.Chart{all, some}}}
	keys, appearances := buildTestFigure(t, res, all).seriesStyles, map[string]bool{}
	for _, k := range keys {
		appearances[fmt.Sprint(k.colour, k.symbol, k.isHollow)] = true
	}
	bars, err := BuildFigure(res, some, newTestView(res, 600))
	if err != nil || len(appearances) != 50 || keys[9].name != "Cluster 10" || bars.seriesStyles[0].colour != keys[9].colour || bars.seriesStyles[1].colour == keys[9].colour {
		t.Errorf("%d distinct styles; %+v beside %+v; %v", len(appearances), keys[9], bars.seriesStyles, err)
	}
}

func TestDenseScatterIsSubsampledForDrawingOnly(t *testing.T) {
	rng := estimator.NewRand(2)
	res := newSampleResult(100000, func(int) (_, _, _ float64, _ string) { return rng.NormFloat64(), rng.NormFloat64(), 0, "" })
	xs, ys := res.Tables[0].Columns[0].Numbers, res.Tables[0].Columns[1].Numbers
	xs[77], ys[77] = 6, 6
	f := buildTestFigure(t, res, result.Chart{Kind: result.Scatter, X: "x", Y: "y"})
	if drawn := f.seriesRows[0]; len(drawn) > 20000 || !slices.Contains(drawn, 77) {
		t.Errorf("%d points are drawn", len(drawn))
	}
	from, to, outlier := f.panels[0].convertToPixels(1, -1), f.panels[0].convertToPixels(0, 0.5), f.panels[0].convertToPixels(6, 6)
	expected := slices.DeleteFunc(dataset.ListIndices(len(xs)), func(i int) bool { return xs[i] < 0 || xs[i] > 1 || ys[i] < -1 || ys[i] > 0.5 })
	if actual := f.FindRowsInRectangle(from[0], from[1], to[0], to[1]); !slices.Equal(actual, expected) {
		t.Errorf("the box holds %d rows, expected %d", len(actual), len(expected))
	}
	if near, backSigns := f.FindNearestRow(outlier[0]-3, outlier[1]+3), f.FindNearestRow(outlier[0]-30, outlier[1]); !slices.Equal(near, []int{77}) || backSigns != nil {
		t.Errorf("clicks found %v and %v", near, backSigns)
	}
	if actual := f.FormatTooltip([][2]int{{0, slices.Index(f.seriesRows[0], 77)}}); !slices.Equal(actual, []string{"X: 6", "Y: 6.000"}) {
		t.Errorf("the tooltip is %q", actual)
	}
}

func TestSubsamplingIsProportionalAndKeepsSmallSeries(t *testing.T) {
	rng := estimator.NewRand(4)
	res := newSampleResult(60100, func(i int) (_, _, _ float64, _ string) {
		return rng.NormFloat64(), rng.NormFloat64(), 0, "abc"[i/30000:][:1]
	})
	drawn := buildTestFigure(t, res, result.Chart{Kind: result.Scatter, X: "x", Y: "y", Series: "name"}).seriesRows
	if ratio := float64(len(drawn[0])) / float64(len(drawn[1])); math.Abs(ratio-1) > 0.1 || len(drawn[2]) != 100 {
		t.Errorf("%d, %d and %d points are drawn", len(drawn[0]), len(drawn[1]), len(drawn[2]))
	}
}

func TestEllipseCovers95PercentOfANormalSample(t *testing.T) {
	const n = 20000
	rng, xs, ys := estimator.NewRand(3), make([]float64, n), make([]float64, n)
	for i := range n {
		xs[i] = 1e6 + 3*rng.NormFloat64()
		ys[i] = rng.NormFloat64() - xs[i]
	}
	outline, inside := computeEllipse(xs, ys, dataset.ListIndices(n), nil), n
	for i := range n {
		for offset := 0; offset+3 < len(outline); offset += 2 { // it runs anticlockwise, so the inside is on the left of every side
			if (outline[offset+2]-outline[offset])*(ys[i]-outline[offset+1]) < (outline[offset+3]-outline[offset+1])*(xs[i]-outline[offset]) {
				inside--
				break
			}
		}
	}
	if fraction := float64(inside) / n; math.Abs(fraction-0.95) > 0.005 {
		t.Errorf("it holds %v", fraction)
	}
}

func TestProjectionPreservesLength(t *testing.T) {
	right, up, depth := newCamera(View{Azimuth: 2, Elevation: -0.7}).projectPoint([3]float64{1, 2, 2})
	if length := math.Sqrt(right*right + up*up + depth*depth); math.Abs(length-3) > 1e-12 {
		t.Errorf("a length of 3 became %v", length)
	}
}

func TestLineSortIsStable(t *testing.T) {
	xs := []float64{1, 1, 0.5, 0.5, 0}
	res := newSampleResult(5, func(i int) (_, _, _ float64, _ string) { return xs[i], float64(i), 0, "" })
	if actual := buildTestFigure(t, res, result.Chart{Kind: result.Line, X: "x", Y: "y"}).seriesRows[0]; !slices.Equal(actual, []int{4, 3, 2, 1, 0}) {
		t.Errorf("the rows are joined as %v", actual)
	}
}

func TestFittingBarLabelsAreNotTruncated(t *testing.T) {
	names := []string{"Decision tree (C4.5)", "Nearest neighbours"}
	res := newSampleResult(2, func(i int) (_, _, _ float64, _ string) { return 0, 1, 0, names[i] })
	if x := buildTestFigure(t, res, result.Chart{Kind: result.Bar, X: "name", Y: "y"}).panels[0].x; !slices.Equal(x.labels, names) || x.labelRotation != 0 {
		t.Errorf("the labels are %q, at %d degrees", x.labels, x.labelRotation)
	}
}

func TestTruncationIsReported(t *testing.T) {
	res := newSampleResult(500, func(i int) (_, _, _ float64, _ string) { return 0, 1, 0, fmt.Sprint("column\x00\n", i) })
	option, _ := json.Marshal(buildTestFigure(t, res, result.Chart{Kind: result.Bar, X: "name", Y: "y"}).Option)
	if text := string(option); !strings.Contains(text, "the first 60 of 500") || !strings.Contains(text, "column  59") || strings.Contains(text, "column  60") {
		t.Errorf("the option is %.2000s", text)
	}
}

func TestALogarithmicAxisOfManyValuesHasTicksWithinEachDecade(t *testing.T) {
	for maxValue, expected := range map[int]string{72: "1 2 5 10 20 50", 20000: "1 10 100 1,000 10,000"} {
		res := newSampleResult(maxValue, func(i int) (x, y, z float64, name string) { return float64(i + 1), 1, 0, "" })
		res.Table("t").Column("x").Format = result.AsCount
		axis := buildTestFigure(t, res, result.Chart{Kind: result.Line, X: "x", Y: "y", LogX: true}).buildXAxis()
		if actual := strings.Join(axis.labels, " "); actual != expected {
			t.Errorf("from 1 to %d, the labels are %q, expected %q", maxValue, actual, expected)
		}
	}
}
