//go:build js && wasm

// Package resultview renders a result's verdict, notices and sections. It depends on chart kinds, but
// on no study or method.
package resultview

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/core/table"
	"pare/wasm/chart"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/shell"
)

// Viewer holds the view state of one result: each table's page and order, and the expanded sections.
type Viewer struct {
	idPrefix    string
	tableStates map[string]*components.TableState
	// expandedSections holds the titles of collapsible sections that have been opened. The others' bodies
	// are not rendered.
	expandedSections map[string]bool
	// OnSettings, if not nil, receives the study setting that a click on a chart asks for. It must not block.
	OnSettings func(settings map[string]string)
	// OnChooseSize, if not nil, receives the user's choice among the answer's size options. It must not block.
	OnChooseSize func(size int)
	// RenderThreshold, if not nil, renders the control that replaces the table of the chosen threshold.
	RenderThreshold func() g.Node
	// PendingSize is the size that is being fitted, or 0.
	PendingSize int
	// OpenTab is the tab to show. If the result lacks it, the first is shown.
	OpenTab result.Tab
	// IsProvisional labels the verdict as that of a run in progress.
	IsProvisional bool

	// layout is that of arrangedResult.
	layout         result.Layout
	arrangedResult *result.Result
}

// NewViewer returns a Viewer whose element ids start with idPrefix, which must be unique in the
// document.
func NewViewer(idPrefix string) *Viewer {
	return &Viewer{idPrefix: idPrefix, tableStates: map[string]*components.TableState{}, expandedSections: map[string]bool{}}
}

// RenderVerdict returns the headline and the other sentences of the verdict, or nil if there are none.
func RenderVerdict(res *result.Result) g.Node {
	if len(res.Verdict) == 0 {
		return nil
	}
	return h.Section(h.ID("verdict"), h.Class("card stack verdict"),
		renderEyebrow("Verdict"), renderHeadline(res.Verdict[0]),
		g.Map(res.Verdict[1:], components.RenderParagraph),
	)
}

// RenderNotices returns a callout of notices. A long list is collapsed after its first few.
func RenderNotices(id string, severity components.Severity, notices []string) g.Node {
	const visibleCount = 3
	if len(notices) <= visibleCount+1 {
		return h.Div(h.ID(id), g.If(len(notices) == 0, h.Hidden("")), components.RenderMessage(severity, notices...))
	}
	return h.Div(h.ID(id), components.RenderCallout(severity, h.Div(components.RenderBulletList(notices[:visibleCount]),
		h.Details(h.ID(id+"-more"), h.Class("more"), h.Summary(g.Text(result.FormatInteger(len(notices)-visibleCount)+" more")), components.RenderBulletList(notices[visibleCount:])))))
}

// RenderSections returns all sections of res, without tabs. placeholder is appended to each one whose row data is missing.
func (v *Viewer) RenderSections(res *result.Result, placeholder g.Node) g.Node {
	return g.Map(res.Sections, func(section result.Section) g.Node { return v.renderSection(res, section, placeholder, false) })
}

func (v *Viewer) renderSection(res *result.Result, section result.Section, placeholder g.Node, hidesTitle bool) g.Node {
	id := v.idPrefix + "-section-" + strconv.Itoa(1+slices.IndexFunc(res.Sections, func(s result.Section) bool { return s.Title == section.Title }))
	var body g.Node
	if !section.IsCollapsed || v.expandedSections[section.Title] {
		body = g.Group{v.renderSectionBody(res, section), g.If(res.IsMissingRowData(section), placeholder)}
	}
	if section.IsCollapsed {
		return h.Div(on.HandleEvent("toggle", func(on.Event) { v.expandedSections[section.Title] = true }), components.RenderCollapsedCard(id, section.Title, "", body))
	}
	return components.RenderCard("", h.ID(id), h.H2(g.If(hidesTitle, h.Class("visually-hidden")), g.Text(section.Title)), body)
}

func (v *Viewer) renderSectionBody(res *result.Result, s result.Section) g.Node {
	charts := slices.DeleteFunc(slices.Clone(s.Charts), func(c result.Chart) bool { return res.Table(c.Table) == nil })
	var thresholdControl g.Node
	if v.RenderThreshold != nil && slices.Contains(s.Tables, result.ChosenThresholdTable) {
		thresholdControl, s.Tables = v.RenderThreshold(), nil
	}
	return g.Group{
		components.RenderParagraph(s.Text),
		thresholdControl,
		g.If(len(charts) > 0, h.Div(h.Class("grid charts"), g.Map(charts, func(c result.Chart) g.Node { return v.renderChart(res, c) }))),
		g.Map(s.Tables, func(name string) g.Node { return v.renderTable(res.Table(name)) }),
		g.Map(s.Listings, func(l result.Listing) g.Node { return g.If(!l.IsRedacted, components.RenderListing(l.Title, l.Text)) }),
	}
}

func (v *Viewer) renderChart(res *result.Result, c result.Chart) g.Node {
	if c.Setting == result.SizeSetting && v.canChooseSize(res) {
		return v.renderSizeCurve(res, c)
	}
	values := res.Table(c.Table).Column(c.Z)
	if c.Setting == "" || v.OnSettings == nil || values == nil {
		return chart.RenderChart(v.idPrefix, res, c)
	}
	return chart.RenderSelectableChart(chart.FormatID(v.idPrefix, c), res, c, chart.Selection{OnSelect: func(rows []int, _ bool) {
		if len(rows) > 0 {
			v.OnSettings(map[string]string{c.Setting: table.FormatNumber(values.Numbers[rows[0]])})
		}
	}})
}

func (v *Viewer) renderTable(t *result.Table) g.Node {
	if t == nil {
		return nil
	}
	if v.tableStates[t.Name] == nil {
		v.tableStates[t.Name] = new(components.TableState)
	}
	return components.RenderTable(t, v.tableStates[t.Name], shell.RenderCSVButton(t))
}
