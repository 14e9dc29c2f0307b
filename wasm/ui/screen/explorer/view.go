//go:build js && wasm

package explorer

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/example"
	"pare/core/explore"
	"pare/core/registry"
	"pare/core/result"
	"pare/wasm/chart"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/resultview"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

func (e *screen) renderScreen() g.Node {
	if e.syncWithSession(); e.Data == nil {
		return e.renderEmptyState()
	}
	return g.Group{
		components.RenderHeading("Explore", e.Data.Name+" · "+e.DescribeTable(), components.RenderLink("Change roles", "#/data"), components.RenderLink("Run a study", "#/studies")),
		e.renderControls(),
		components.RenderError(e.err),
		g.If(e.result == nil && e.isLoading, session.RenderActivity("Finding the principal components…", "", -1)),
		g.Iff(e.result != nil, e.renderSections),
		e.renderSelectionBar(),
	}
}

func (e *screen) renderEmptyState() g.Node {
	examples := slices.DeleteFunc(slices.Clone(example.All), func(x *example.Example) bool { return x.IsLarge })
	return g.Group{
		components.RenderHeading("Explore", "See a table's principal components, groups, outliers and correlations before you run a study."),
		e.Reader.RenderStatus(),
		components.RenderEmptyState("Open a table first, or explore an example.", components.RenderLink("Open a file", "#/data")),
		h.Div(h.Class("row explore-examples"), g.Map(examples, func(x *example.Example) g.Node {
			return components.RenderButton(x.Title, on.HandleClick(func() { e.OpenSource(workspace.Source{Example: x.ID}) }))
		})),
	}
}

func (e *screen) renderControls() g.Node {
	var scalings []components.Option
	help := "Columns with large numbers will dominate."
	for _, text := range explore.Scalings {
		option := components.Option{Value: text, Label: "None: only centre"}
		if steps, _ := registry.ParsePipeline(text); len(steps) > 0 {
			if option.Label = steps.Title(); text == e.settings.Scaling {
				help = steps[0].Method.Help
			}
		}
		scalings = append(scalings, option)
	}
	return h.Div(h.Class("card stack"), h.ID("explore-controls"),
		h.Div(h.Class("fields"),
			components.RenderSelectField("explore-scaling", "Scaling", "", e.settings.Scaling, scalings, func(s string) { e.settings.Scaling = s; e.startLoad() }),
			e.renderColourField(),
			g.Iff(e.result != nil, e.renderComponentFields),
		),
		components.RenderHint(help),
	)
}

func (e *screen) renderColourField() g.Node {
	const id, label = "explore-colour", "Colour by"
	if len(e.Columns) > components.MaxOptionCount {
		return components.RenderTextField(id, label, "", e.colourBy, e.setColour, h.Placeholder("A column's name"))
	}
	return components.RenderSelectField(id, label, "", e.colourBy, append([]components.Option{{Label: "Nothing"}}, components.NewOptions(e.ColumnNames()...)...), e.setColour)
}

func (e *screen) renderComponentFields() g.Node {
	m := e.analysis.Model
	var counts, names []components.Option
	sum := 0.0
	for k, fraction := range m.VarianceRatios {
		sum += fraction
		counts = append(counts, components.Option{Value: strconv.Itoa(k + 1), Label: strconv.Itoa(k+1) + " (" + result.AsPercent.FormatValue(sum) + ")"})
		names = append(names, components.Option{Value: strconv.Itoa(k), Label: explore.FormatComponentName(k)})
	}
	kept := m.KeptCount
	if e.isLoading && e.settings.Components > 0 {
		kept = e.settings.Components
	}
	fields := g.Group{components.RenderSelectField("explore-components", "Components kept", "", strconv.Itoa(kept), counts, func(count string) {
		e.settings.Components, _ = strconv.Atoi(count)
		e.startLoad()
	})}
	for k, axis := range []string{"X", "Y", "Z"}[:min(3, len(m.Scores))] {
		fields = append(fields, components.RenderSelectField("explore-axis-"+axis, axis+" axis", "", strconv.Itoa(e.analysis.Axes[k]), names[:len(m.Scores)], func(component string) {
			componentIndex, _ := strconv.Atoi(component)
			if other := slices.Index(e.analysis.Axes[:], componentIndex); other >= 0 {
				e.analysis.Axes[other] = e.analysis.Axes[k]
			}
			e.analysis.Axes[k] = componentIndex
			e.rebuildResult()
		}))
	}
	return fields
}

func (e *screen) renderSections() g.Node {
	res := e.result
	renderCharts := func(section int, beside ...g.Node) g.Node {
		var nodes g.Group
		for k, spec := range res.Sections[section].Charts {
			var selection chart.Selection
			if spec.Table == explore.ScoresTable {
				selection = chart.Selection{Rows: e.selected, OnSelect: e.selectRows}
			}
			nodes = append(nodes, chart.RenderSelectableChart("explore-"+strconv.Itoa(section)+"-"+strconv.Itoa(k), res, spec, selection))
		}
		return h.Div(h.Class("grid charts"), nodes, g.Group(beside))
	}
	renderCard := func(section int, children ...g.Node) g.Node {
		return components.RenderCard(res.Sections[section].Title, children...)
	}
	option := func(id, label string, value *bool) g.Node {
		return components.RenderCheckbox(id, label, *value, func(isChecked bool) { *value = isChecked; e.rebuildResult() })
	}
	return h.Div(h.ID("explore-look"), h.Class("stack"), h.Aria("busy", strconv.FormatBool(e.isLoading)),
		renderCard(explore.ScoresSection,
			h.Div(h.Class("explore-summary"), components.RenderParagraph(res.Verdict[0]),
				components.RenderRow(option("explore-ellipses", "Group ellipses", &e.analysis.Ellipses), option("explore-biplot", "Biplot arrows", &e.analysis.Biplot))),
			renderCharts(explore.ScoresSection),
			resultview.RenderNotices("explore-notices", components.Info, res.Notices)),
		renderCard(explore.OutliersSection, components.RenderParagraph(res.Verdict[1]), renderCharts(explore.OutliersSection, e.renderSelectionControls()), e.renderSelectedRows()),
		renderCard(explore.ComponentsSection, renderCharts(explore.ComponentsSection),
			components.RenderRow(h.Span(h.Class("hint"), g.Text("The loadings of every column:")), shell.RenderCSVButton(res.Table(explore.LoadingsTable)))),
		renderCard(explore.ColumnsSection, g.If(e.isLoading, components.RenderProgressBar("Comparing the columns", -1)), renderCharts(explore.ColumnsSection),
			g.Iff(e.analysis.Rankings != nil, func() g.Node {
				return components.RenderTable(e.analysis.Rankings, nil, shell.RenderCSVButton(e.analysis.Rankings))
			})),
		components.RenderCollapsedCard("explore-methods", "Methods", "A paragraph for your paper", components.RenderParagraph(res.Methods)),
		e.renderReportCard(),
	)
}
