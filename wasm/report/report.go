// Package report renders a result as one printable HTML file, with no scripts and no external references.
package report

import (
	"cmp"
	_ "embed"
	"errors"
	"slices"
	"strings"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/wasm/chart/figure"
	"pare/wasm/ui/components"
)

// Input is what a report is made from.
type Input struct {
	// Title replaces the result's own, if it is set.
	Title  string
	Result *result.Result
	Recipe *recipe.Recipe
	Data   Data
	// Version identifies the build that computed the result, at the time CreatedAt.
	Version   string
	CreatedAt time.Time
	// WithRows includes the tables and charts that contain row data.
	WithRows bool
	// RenderChart returns a chart as SVG, for one value of its Pick column. The page passes chart.RenderSVG.
	RenderChart func(res *result.Result, spec result.Chart, pick string) (string, error)
	// Preface, if set, comes before the verdict: a lesson's questions and answers.
	Preface g.Node
}

// Data identifies the table that was analysed. It is empty for a simulation.
type Data struct {
	Name, Hash            string
	RowCount, ColumnCount int
}

// Limits on the length of a report.
const (
	visibleRowCount = 20 // the remaining rows of a long table are collapsed
	maxRowCount     = 300
	maxPickCount    = 6
)

//go:embed report.css
var styleSheet string

// RenderHTML returns the report.
func RenderHTML(in Input) []byte {
	if !in.WithRows {
		in.Result = in.Result.WithoutRows()
	}
	res := in.Result
	title := cmp.Or(in.Title, res.Title)
	var page strings.Builder
	_ = h.Doctype(h.HTML(h.Lang("en-GB"), // writing to memory cannot fail
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content("default-src 'none'; style-src 'unsafe-inline'")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.TitleEl(g.Text(title)),
			h.StyleEl(g.Raw(styleSheet)),
		),
		h.Body(h.Main(
			h.H1(g.Text(title)),
			components.RenderHint(in.formatByline()),
			in.Preface,
			g.Iff(len(res.Verdict) > 0, func() g.Node {
				return renderTitledSection("Verdict", h.Div(h.Class("verdict"), g.Map(res.Verdict, components.RenderParagraph)))
			}),
			g.If(len(res.Notices) > 0, renderTitledSection("Notices", components.RenderBulletList(res.Notices))),
			g.If(res.Methods != "", renderTitledSection("Methods", components.RenderParagraph(res.Methods))),
			g.Map(res.Sections, in.renderSection),
			g.If(len(res.References) > 0, renderTitledSection("References", h.Div(h.Class("hint"), components.RenderBulletList(res.References)))),
			in.renderProvenance(),
		)),
	)).Render(&page)
	return []byte(page.String())
}

func renderTitledSection(title string, children ...g.Node) g.Node {
	return h.Section(h.H2(g.Text(title)), g.Group(children))
}

func (in *Input) formatByline() string {
	parts := []string{in.Data.Name, "Pare " + in.Version, in.CreatedAt.Format("2 January 2006")}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · ")
}

func (in *Input) renderSection(s result.Section) g.Node {
	var body g.Node = g.Group{g.Map(s.Charts, in.renderChartVariants), g.Map(s.Tables, in.renderTable),
		g.Map(s.Listings, renderListing)}
	if s.IsCollapsed {
		body = renderCollapsed("This section", body)
	}
	return renderTitledSection(s.Title, components.RenderParagraph(s.Text), body)
}

func renderListing(listing result.Listing) g.Node {
	if listing.IsRedacted {
		return components.RenderHint("“" + listing.Title + "” describes groups of fewer than five rows, and is left out.")
	}
	return components.RenderListing(listing.Title, listing.Text)
}

// renderCollapsed wraps children in a closed details element, which is printed only if it has been opened.
func renderCollapsed(summary string, children ...g.Node) g.Node {
	return h.Details(h.Summary(g.Text(summary), h.Span(h.Class("on-paper"), g.Text(": see the report's HTML file"))), g.Group(children))
}

// renderChartVariants renders one figure for each of the first maxPickCount values of the chart's Pick column.
func (in *Input) renderChartVariants(spec result.Chart) g.Node {
	t := in.Result.Table(spec.Table)
	if t == nil {
		return components.RenderHint("The chart “" + spec.Title + "” shows single rows of the data, and is left out.")
	}
	picks := figure.ListPickValues(t, spec)
	switch len(picks) {
	case 0:
		return in.renderFigure(spec, "")
	case 1:
		return in.renderFigure(spec, picks[0])
	}
	others := picks[1:min(len(picks), maxPickCount)]
	return g.Group{in.renderFigure(spec, picks[0]), renderCollapsed("The same chart for "+result.FormatList(others, maxPickCount),
		g.Map(others, func(pick string) g.Node { return in.renderFigure(spec, pick) }),
		g.If(len(picks) > maxPickCount, components.RenderHint("These are the first "+result.FormatInteger(maxPickCount)+" of "+result.FormatCount(len(picks), "such chart")+".")),
	)}
}

func (in *Input) renderFigure(spec result.Chart, pick string) g.Node {
	svg, err := in.RenderChart(in.Result, spec, pick)
	if errors.Is(err, figure.ErrNoRows) {
		return nil
	}
	return h.Figure(h.Class("chart"),
		g.Raw(svg),
		g.Iff(err != nil, func() g.Node { return components.RenderHint(components.FormatSentence(err.Error())) }),
		h.FigCaption(h.Strong(g.Text(spec.Title), g.If(pick != "", g.Text(": "+pick)), g.Text(". ")), g.Text(spec.Note)),
	)
}

// renderTable renders a table with its columns' help texts below it, so that they appear in print.
func (in *Input) renderTable(name string) g.Node {
	t := in.Result.Table(name)
	if t == nil {
		return components.RenderHint("The table “" + name + "” shows single rows of the data, and is left out.")
	}
	var terms g.Group
	if t.IsRedacted {
		terms = append(terms, components.RenderHint("Summaries of fewer than five distinct rows would disclose those rows, and are left out."))
	}
	for _, c := range t.Columns {
		if c.Help != "" {
			terms = append(terms, h.P(h.Class("hint"), h.Strong(g.Text(c.Title+". ")), g.Text(c.Help)))
		}
	}
	visibleCount, includedCount := t.Len(), t.Len()
	if !t.PerRow && t.Len() > visibleRowCount*3/2 { // requested row data is never truncated
		visibleCount, includedCount = visibleRowCount, min(includedCount, maxRowCount)
	}
	return g.Group{
		renderRowRange(*t, 0, visibleCount),
		g.Iff(visibleCount < includedCount, func() g.Node {
			return renderCollapsed("Rows "+result.FormatInteger(visibleCount+1)+" to "+result.FormatInteger(includedCount)+" of "+result.FormatInteger(t.Len()), h.Class("continued"), renderRowRange(*t, visibleCount, includedCount))
		}),
		h.Div(h.Class("terms"), terms),
	}
}

// renderRowRange renders rows [start, end) of t, without help texts in the header.
func renderRowRange(t result.Table, start, end int) g.Node {
	t.Columns = slices.Clone(t.Columns)
	for j := range t.Columns {
		c := &t.Columns[j]
		if c.Help = ""; c.Format == result.AsText {
			c.Text = c.Text[start:end]
		} else {
			c.Numbers = c.Numbers[start:end]
		}
	}
	return components.RenderTable(&t, nil)
}
