//go:build js && wasm

// Package chart renders a result's charts on the page and exports them. Package figure computes their layout, and
// site/src/charts.ts paints them.
package chart

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/wasm/chart/figure"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/shell"
)

// Selection enables point selection in a scatter plot.
type Selection struct {
	// Rows holds the selected row indices of the chart's table. To change them, replace the slice.
	Rows []int
	// OnSelect receives the rows under a click or a drag, and whether to add them to the current selection. It must not
	// block.
	OnSelect func(rows []int, isAdditive bool)
}

// plot is the state of one chart on the page.
type plot struct {
	id        string
	res       *result.Result
	spec      result.Chart
	selection Selection
	// version changes whenever a repaint is needed.
	version int
	view    figure.View
	figure  *figure.Figure
	// dragStartView is the view at the start of a rotation drag, or nil.
	dragStartView  *figure.View
	pickValues     []string
	needsFullWidth bool

	// dataTable is the table shown under the chart, or nil if it is closed.
	dataTable  *result.Table
	tableState components.TableState
	menu       exportMenu
}

// plots holds the charts on the page, by the ids of their elements.
var plots = map[string]*plot{}

// RenderChart renders one of a result's charts, with its data table and export menu. Call it on every render:
// the chart is repainted only if res or spec has changed. scope distinguishes results that are on the page together.
func RenderChart(scope string, res *result.Result, spec result.Chart) g.Node {
	return RenderSelectableChart(FormatID(scope, spec), res, spec, Selection{})
}

// FormatID returns the element id that Node gives to the chart.
func FormatID(scope string, spec result.Chart) string {
	name := fnv.New64a()
	_, _ = fmt.Fprintln(name, scope, spec.Kind, spec.Title, spec.Table, spec.X, spec.Y, spec.Series) // a hash never fails to write
	return "chart-" + strconv.FormatUint(name.Sum64(), 36)
}

// RenderSelectableChart is RenderChart with an explicit element id and point selection.
func RenderSelectableChart(id string, res *result.Result, spec result.Chart, selection Selection) g.Node {
	title := h.H3(g.Text(spec.Title))
	switch t := res.Table(spec.Table); {
	case t == nil:
		return h.Figure(h.Class("chart"), h.FigCaption(title), components.RenderHint(components.FormatSentence(figure.ErrNoTable.Error())))
	case t.Len() == 0:
		return nil
	}
	if plots[id] == nil {
		plots[id] = &plot{id: id}
	}
	p := plots[id]
	p.updateInputs(res, spec, selection)
	return h.Figure(h.Class("chart"), h.Data("chart", spec.Table), g.If(p.needsFullWidth, h.Data("wide", "")),
		h.FigCaption(title, p.renderToolbar()),
		h.Div(h.Class("stack"), p.renderExportMenu(), p.renderPickSelector()),
		h.Div(h.Class("plot"), h.Role("img"), h.Aria("label", spec.Title), h.Data("drag", p.getDragMode()), shell.MountElement(id, strconv.Itoa(p.version), p.schedulePaint)),
		p.renderRotationButtons(),
		components.RenderHint(spec.Note),
		g.Iff(p.dataTable != nil, func() g.Node { return components.RenderTable(p.dataTable, &p.tableState) }),
	)
}

// latestVersion is shared by all plots, so that no version number is reused.
var latestVersion int

func (p *plot) incrementVersion() {
	latestVersion++
	p.version = latestVersion
}

func (p *plot) updateInputs(res *result.Result, spec result.Chart, selection Selection) {
	if p.res != res || fmt.Sprint(p.spec) != fmt.Sprint(spec) {
		p.res, p.spec, p.figure = res, spec, nil
		p.pickValues = figure.ListPickValues(res.Table(spec.Table), spec)
		p.setPickValue(p.view.Pick)
		p.needsFullWidth = figure.NeedsFullWidth(res, spec)
	}
	if !slices.Equal(p.selection.Rows, selection.Rows) {
		p.incrementVersion()
	}
	p.selection = selection
}

func (p *plot) setPickValue(value string) {
	if len(p.pickValues) > 0 && !slices.Contains(p.pickValues, value) {
		value = p.pickValues[0]
	}
	if p.view.Pick = value; p.dataTable != nil {
		p.dataTable = p.buildDataTable()
	}
	p.incrementVersion()
}

func (p *plot) buildDataTable() *result.Table {
	t := figure.ExtractPlottedData(p.res, p.spec, p.view.Pick)
	t.Name = p.id
	return t
}

func (p *plot) renderToolbar() g.Node {
	toggleDataTable := func() {
		if p.dataTable == nil {
			p.dataTable = p.buildDataTable()
		} else {
			p.dataTable = nil
		}
	}
	return components.RenderRow(
		components.RenderTextButton("Numbers", h.Aria("label", "Numbers of "+p.spec.Title), h.Aria("expanded", strconv.FormatBool(p.dataTable != nil)), on.HandleClick(toggleDataTable)),
		p.renderExportButton(),
	)
}

func (p *plot) renderPickSelector() g.Node {
	if len(p.pickValues) == 0 {
		return nil
	}
	title := p.res.Table(p.spec.Table).Column(p.spec.Pick).Title
	return h.Label(h.Class("chart-pick"), h.Span(g.Text(title)), components.RenderSelect(p.view.Pick, components.NewOptions(p.pickValues...), p.setPickValue))
}

// renderRotationButtons provides the keyboard equivalent of dragging a 3-D chart.
func (p *plot) renderRotationButtons() g.Node {
	if p.spec.Kind != result.Scatter3D {
		return nil
	}
	const step = 0.25 // radians
	renderButton := func(label string, azimuth, elevation float64) g.Node {
		return components.RenderTextButton(label, on.HandleClick(func() { p.rotateView(p.view, azimuth, elevation); p.incrementVersion() }))
	}
	return components.RenderRow(components.RenderHint("Drag to rotate, or"),
		renderButton("Turn left", step, 0), renderButton("Turn right", -step, 0), renderButton("Tilt up", 0, -step), renderButton("Tilt down", 0, step))
}

func (p *plot) rotateView(from figure.View, azimuth, elevation float64) {
	p.view.Azimuth, p.view.Elevation = from.Azimuth+azimuth, max(-figure.MaxElevation, min(figure.MaxElevation, from.Elevation+elevation))
}

func (p *plot) getDragMode() string {
	switch {
	case p.spec.Kind == result.Scatter3D:
		return "turn"
	case p.selection.OnSelect != nil && p.spec.Kind == result.Dendrogram:
		return "cut"
	case p.selection.OnSelect != nil && p.spec.Kind == result.Line:
		return "pick"
	case p.selection.OnSelect != nil:
		return "select"
	}
	return ""
}
