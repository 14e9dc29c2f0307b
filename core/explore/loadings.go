package explore

import (
	"math"
	"slices"
	"strconv"

	"pare/core/dataset"
	"pare/core/result"
	"pare/core/table"
)

// LoadingsTable has the weight of every column in every component.
const LoadingsTable = "loadings"

const (
	arrowsTable = "arrows"
	maxArrows   = 8
	maxBars     = 13
)

// buildComponentsSection adds the scree and loadings tables to res, and returns their section.
func (a Analysis) buildComponentsSection(res *result.Result) result.Section {
	m := a.Model
	scree := res.AddTable("scree", "Variance of each component",
		result.AsCount.NewColumn("component", "Component"), result.AsText.NewColumn("measure", "Measure"), result.AsPercent.NewColumn("share", "Explained variance"))
	sum := 0.0
	for k, ratio := range m.VarianceRatios {
		sum += ratio
		scree.AddRow(k+1, "Each component", ratio)
		scree.AddRow(k+1, "Cumulative", min(1, sum))
	}
	all := res.AddTable(LoadingsTable, "Loadings", newTextColumn("column", "Column", m.Columns))
	arrows := res.AddTable(arrowsTable, "The largest loadings", newTextColumn("column", "Column", nil))
	topColumns := selectTopIndices(len(m.Columns), maxBars, func(j int) float64 { return math.Hypot(m.Loadings[a.Axes[0]][j], m.Loadings[a.Axes[1]][j]) })
	arrowColumns := topColumns[:min(len(topColumns), maxArrows)]
	arrows.Columns[0].Text = table.TakeElements(m.Columns, arrowColumns)
	for k, loadings := range m.Loadings {
		all.Columns = append(all.Columns, newNumberColumn(result.AsScore, FormatComponentName(k), FormatComponentName(k), loadings))
		arrows.Columns = append(arrows.Columns, newNumberColumn(result.AsScore, FormatComponentName(k), FormatComponentName(k), table.TakeElements(loadings, arrowColumns)))
	}
	return result.Section{Title: "Components", Charts: []result.Chart{
		{
			Kind: result.Line, Title: "Scree plot", Note: "Components after the bend add little.",
			Table: scree.Name, X: "component", Y: "share", Series: "measure", YRange: []float64{0, min(1, sum)},
			Guides: []result.Guide{{Label: strconv.Itoa(m.KeptCount) + " kept", Axis: "x", Value: float64(m.KeptCount)}},
		},
		a.buildLoadingsChart(res, topColumns),
	}}
}

// buildLoadingsChart charts the loadings of the two plotted components: as curves for a spectrum, or else as bars
// for topColumns.
func (a Analysis) buildLoadingsChart(res *result.Result, topColumns []int) result.Chart {
	m := a.Model
	chart := result.Chart{
		Kind: result.Line, Title: "Loadings", Note: "How much each column weighs in the plotted components.",
		Table: "plotted-loadings", X: "column", Y: "loading", Series: "component",
	}
	wavelengthValues := dataset.ParseWavelengths(m.Columns)
	x, components, weights := newNumberColumn(result.AsNumber, "column", "Wavelength", nil), []string{}, []float64{}
	if wavelengthValues == nil {
		chart.Kind, x = result.Bar, newTextColumn("column", "Column", nil)
		if len(topColumns) < len(m.Columns) {
			chart.Note = "The " + result.FormatCount(len(topColumns), "column") + " that weigh most in the plotted components."
		}
	}
	for _, k := range slices.Compact([]int{a.Axes[0], a.Axes[1]}) {
		if wavelengthValues == nil {
			x.Text, weights = append(x.Text, table.TakeElements(m.Columns, topColumns)...), append(weights, table.TakeElements(m.Loadings[k], topColumns)...)
		} else {
			x.Numbers, weights = append(x.Numbers, wavelengthValues...), append(weights, m.Loadings[k]...)
		}
		components = append(components, slices.Repeat([]string{FormatComponentName(k)}, len(weights)-len(components))...)
	}
	res.AddTable(chart.Table, chart.Title, x, newTextColumn("component", "Component", components), newNumberColumn(result.AsScore, "loading", "Loading", weights))
	return chart
}
