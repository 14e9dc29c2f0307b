package columns

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/core/table"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

const pageSize = 25

var (
	roleOptions = []components.Option{
		{Value: string(table.Feature), Label: "Feature"},
		{Value: string(table.Ignored), Label: "Ignored"},
		{Value: string(table.Outcome), Label: "Outcome"},
		{Value: string(table.Identifier), Label: "Identifier"},
		{Value: string(table.Group), Label: "Group"},
	}
	kindOptions = []components.Option{
		{Value: string(table.Numeric), Label: "Numeric"},
		{Value: string(table.Categorical), Label: "Categorical"},
		{Value: string(table.Text), Label: "Text"},
		{Value: string(table.Time), Label: "Date or time"},
	}
	filterOptions = []components.Option{
		{Value: filterAll, Label: "All columns"},
		roleOptions[0], roleOptions[1],
		{Value: filterMissing, Label: "With missing values"},
		{Value: filterFlagged, Label: "With a remark"},
	}
)

const (
	roleHelp = "Only the columns marked Feature reach a method. The Outcome is the class or number to predict. An Identifier labels rows in charts and downloads. " +
		"Rows that share a Group, such as one patient's visits, are never split between training and testing."
	kindHelp = "A Numeric column is a measurement. A Categorical one holds a few labels, with no order, even if they are written as codes. Text is split into words."
)

func getRoleLabel(role table.Role) string {
	return roleOptions[slices.IndexFunc(roleOptions, func(o components.Option) bool { return o.Value == string(role) })].Label
}

// RenderTable returns the search, the bulk actions, and one page of columns.
func (e *Editor) RenderTable() g.Node {
	from, to := e.pager.ClampPageBounds(len(e.matches), pageSize)
	renderHeader := func(children ...g.Node) g.Node { return h.Th(g.Attr("scope", "col"), g.Group(children)) }
	return h.Div(h.ID("columns"), h.Class("columns stack"),
		e.renderSearch(),
		e.renderBulkActions(),
		components.RenderScrollRegion("Columns", h.Table(
			h.THead(h.Tr(
				renderHeader(h.Input(h.ID("select-all"), h.Type("checkbox"), h.Aria("label", "Select all "+result.FormatCount(len(e.matches), "listed column")),
					g.If(len(e.matches) > 0 && len(e.selected) >= len(e.matches), h.Checked()),
					on.HandleCheck(func(isSelected bool) { e.selectBetween(0, len(e.columns), isSelected) }))),
				renderHeader(h.Class("number"), g.Text("No.")),
				renderHeader(g.Text("Name")),
				renderHeader(g.Text("Role"), components.RenderHelpPopover("help-role", "Role", roleHelp)),
				renderHeader(g.Text("Type"), components.RenderHelpPopover("help-type", "Type", kindHelp)),
				renderHeader(g.Text("Values")),
				renderHeader(h.Class("number"), g.Text("Missing")),
			)),
			h.TBody(g.Map(e.matches[from:to], e.renderRow)),
		)),
		g.If(len(e.matches) == 0, components.RenderHint("No column matches.")),
		e.pager.RenderControls("columns", len(e.matches), pageSize),
	)
}

func (e *Editor) renderSearch() g.Node {
	renderBound := func(id, label string, input *string) g.Node {
		return components.RenderTextInput(*input, h.ID(id), h.Aria("label", label), h.Placeholder("name or no."), h.List("column-names"),
			on.HandleInput(func(text string) { *input = text }))
	}
	return h.Div(h.Class("finder"),
		components.RenderRow(
			h.Input(h.ID("column-search"), h.Type("search"), h.Value(e.search), h.Aria("label", "Search the columns"), h.AutoComplete("off"),
				h.Placeholder("Search (a, b finds both)"), on.HandleInput(func(text string) { e.setFilter(text, e.filter) })),
			components.RenderSelect(e.filter, filterOptions, func(filter string) { e.setFilter(e.search, filter) }, h.ID("column-filter"), h.Aria("label", "Which columns to list")),
		),
		components.RenderRow(
			h.Span(h.Class("hint"), g.Text("From")), renderBound("range-from", "First column of the range", &e.from),
			h.Span(h.Class("hint"), g.Text("to")), renderBound("range-to", "Last column of the range", &e.to),
			components.RenderButton("Select range", components.DisableIf(e.from+e.to == ""), on.HandleClick(e.selectRange)),
		),
		g.If(len(e.columns) <= components.MaxOptionCount, h.DataList(h.ID("column-names"),
			g.Map(e.columns[:min(len(e.columns), components.MaxOptionCount)], func(c table.Summary) g.Node { return h.Option(h.Value(c.Name)) }))),
	)
}

func (e *Editor) renderBulkActions() g.Node {
	status, isEmpty := e.statusText, len(e.selected) == 0
	switch {
	case status != "":
	case isEmpty:
		status = "Tick columns to change many at once. Shift-click ticks a range."
	default:
		status = result.FormatCount(len(e.selected), "column") + " selected"
	}
	renderRoleButton := func(label string, role table.Role) g.Node {
		return components.RenderButton(label, components.DisableIf(isEmpty), on.HandleClick(func() { e.applyRole(role) }))
	}
	return h.Div(h.Class("bulk"), g.If(!isEmpty, h.Data("active", "")),
		h.P(h.ID("selection"), h.Role("status"), g.Text(status)),
		components.RenderRow(
			renderRoleButton("Ignore", table.Ignored),
			renderRoleButton("Use as features", table.Feature),
			components.RenderSelect("", append([]components.Option{{Label: "Set type…"}}, kindOptions...), e.applyKind,
				h.ID("bulk-type"), h.Aria("label", "Set the type of the selected columns"), g.If(isEmpty, h.Disabled())),
			components.RenderTextButton("Clear", components.DisableIf(isEmpty), on.HandleClick(func() { clear(e.selected) })),
		),
	)
}

func (e *Editor) renderRow(j int) g.Node {
	c, id := &e.columns[j], "column-"+strconv.Itoa(j+1)
	name := []string{c.Name}
	missingText := "–"
	if c.MissingCount > 0 {
		missingText = result.FormatInteger(c.MissingCount) + " (" + result.AsPercent.FormatValue(float64(c.MissingCount)/float64(e.rowCount)) + ")"
	}
	return h.Tr(h.ID(id), h.Data("role", string(c.Role)), g.If(e.selected[j], h.Class("selected")),
		h.Td(h.Input(h.Type("checkbox"), h.Aria("label", "Select "+c.Name), g.If(e.selected[j], h.Checked()),
			on.HandleEvent("click", func(event on.Event) { e.setSelected(j, !e.selected[j], event.HasShiftKey()) }))),
		h.Td(h.Class("number hint"), g.Text(result.FormatInteger(j+1))),
		h.Th(g.Attr("scope", "row"), g.Text(c.Name), g.If(c.Label != "", h.Span(h.Class("hint"), g.Text(" "+c.Label))),
			g.If(c.IsDerived, components.RenderBadge(components.Info, "derived")), g.Map(c.Flags, func(flag string) g.Node { return components.RenderBadge(components.Warning, flag) }), components.RenderHint(components.FormatSentence(c.RoleReason))),
		h.Td(components.RenderSelect(string(c.Role), roleOptions, func(role string) { e.SetRole(name, table.Role(role)) }, h.ID(id+"-role"), h.Aria("label", "Role of "+c.Name))),
		h.Td(components.RenderSelect(string(c.Kind), kindOptions, func(kind string) { e.SetKind(name, table.Kind(kind)) }, h.ID(id+"-type"), h.Aria("label", "Type of "+c.Name), g.If(c.IsDerived, h.Disabled()))),
		h.Td(h.Div(h.Class("values"), renderHistogram(c.Counts), h.Span(g.Text(describeValues(c))))),
		h.Td(h.Class("number"), g.Text(missingText)),
	)
}

// describeValues returns the range or the most frequent levels of c.
func describeValues(c *table.Summary) string {
	switch {
	case c.Kind == table.Numeric && c.DistinctCount > 0:
		return result.AsNumber.FormatValue(c.Min) + " to " + result.AsNumber.FormatValue(c.Max)
	case c.Range != "":
		return c.Range
	case c.DistinctCount >= table.DistinctLimit:
		return result.FormatInteger(c.DistinctCount) + " or more different values"
	case len(c.Levels) == 0:
		return result.FormatCount(c.DistinctCount, "different value")
	}
	var levels []string
	for k, level := range c.Levels[:min(len(c.Levels), 3)] {
		levels = append(levels, level+" ("+result.FormatInteger(c.Counts[k])+")")
	}
	if remainingCount := c.DistinctCount - len(levels); remainingCount > 0 {
		return strings.Join(levels, ", ") + " and " + result.FormatInteger(remainingCount) + " more"
	}
	return strings.Join(levels, ", ")
}

// renderHistogram draws counts as one SVG path. Every non-empty bin is at least one unit high.
func renderHistogram(counts []int) g.Node {
	const height = 20
	var path strings.Builder
	for k, n := range counts {
		if n > 0 {
			bar := max(1, n*height/slices.Max(counts))
			path.WriteString("M" + strconv.Itoa(6*k) + " " + strconv.Itoa(height) + "h5v-" + strconv.Itoa(bar) + "h-5z")
		}
	}
	return g.El("svg", h.Class("histogram"), g.Attr("viewBox", "0 0 72 "+strconv.Itoa(height)), h.Aria("hidden", "true"), g.El("path", g.Attr("d", path.String())))
}
