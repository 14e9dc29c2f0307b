package components

import (
	"cmp"
	"math"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/dataset"
	"pare/core/result"
	"pare/wasm/ui/on"
)

// TableState holds a table's page index and sort order. The zero value is the first page, unsorted.
type TableState struct {
	Pager
	sortColumn   string
	isDescending bool

	// rowOrder caches the sorted row indices of sortedTable between renders.
	rowOrder    []int
	sortedTable *result.Table
}

const tablePageSize = 10

// RenderTable returns t with its title, note and column help, and actions beside the title. With a state it
// is paginated and sortable; with a nil state, as in a report, it has every row.
func RenderTable(t *result.Table, state *TableState, actions ...g.Node) g.Node {
	var rows []int
	var pager g.Node
	if state == nil {
		rows = dataset.ListIndices(t.Len())
	} else {
		start, end := state.ClampPageBounds(t.Len(), tablePageSize)
		rows, pager = state.getRowOrder(t)[start:end], state.RenderControls(t.Title, t.Len(), tablePageSize)
	}
	// Rendering thousands of columns would block the main thread. The CSV download has them all.
	const maxColumnCount = 60
	columns := t.Columns[:min(len(t.Columns), maxColumnCount)]
	return h.Div(h.Class("table"), h.Data("table", t.Name),
		h.Div(h.Class("table-head"), h.H3(g.Text(t.Title)), RenderRow(actions...)),
		RenderHint(t.Note),
		RenderScrollRegion(t.Title, h.Table(
			h.THead(h.Tr(g.Map(columns, func(c result.Column) g.Node { return state.renderHeaderCell(t, c) }))),
			h.TBody(g.Map(rows, func(i int) g.Node {
				return h.Tr(g.Map(columns, func(c result.Column) g.Node { return renderCell(&c, i) }))
			})),
		)),
		g.If(t.Len() == 0, RenderHint("This table has no rows.")),
		g.If(len(t.Columns) > maxColumnCount, RenderHint("Showing "+result.FormatInteger(maxColumnCount)+" of "+result.FormatCount(len(t.Columns), "column")+".")),
		pager,
	)
}

// RenderScrollRegion wraps table in a focusable container that scrolls horizontally.
func RenderScrollRegion(label string, table g.Node) g.Node {
	return h.Div(h.Class("scroller"), h.TabIndex("0"), h.Role("group"), h.Aria("label", label), table)
}

// renderCell returns the td for row i of a column. The text's length selects a CSS class that controls
// wrapping and width.
func renderCell(c *result.Column, i int) g.Node {
	class, text := getAlignmentClass(c), c.FormatCell(i)
	switch {
	case c.Format != result.AsText:
	case len(text) > 70:
		class = h.Class("prose")
	case len(text) > 16:
		class = h.Class("phrase")
	}
	return h.Td(class, g.Text(text))
}

func getAlignmentClass(c *result.Column) g.Node {
	return g.If(c.Format != result.AsText, h.Class("number"))
}

func (s *TableState) renderHeaderCell(t *result.Table, c result.Column) g.Node {
	title := cmp.Or(c.Title, c.Name)
	label, sortAttribute := g.Text(title), g.Node(nil)
	if s != nil {
		label = renderButtonWithClass("sort", title, []g.Node{on.HandleClick(func() { s.cycleSortOrder(c) })})
		if s.sortColumn == c.Name {
			sortAttribute = h.Aria("sort", map[bool]string{false: "ascending", true: "descending"}[s.isDescending])
		}
	}
	return h.Th(g.Attr("scope", "col"), getAlignmentClass(&c), sortAttribute, h.Span(h.Class("column-title"), label, RenderHelpPopover("help-"+t.Name+"-"+c.Name, title, c.Help)))
}

// cycleSortOrder cycles through the column's default direction (descending for numbers), the reverse, and no
// sorting.
func (s *TableState) cycleSortOrder(c result.Column) {
	switch isDescendingByDefault := c.Format != result.AsText; {
	case s.sortColumn != c.Name:
		*s = TableState{sortColumn: c.Name, isDescending: isDescendingByDefault}
	case s.isDescending == isDescendingByDefault:
		*s = TableState{sortColumn: c.Name, isDescending: !isDescendingByDefault}
	default:
		*s = TableState{}
	}
}

func (s *TableState) getRowOrder(t *result.Table) []int {
	if s.sortedTable == t && len(s.rowOrder) == t.Len() {
		return s.rowOrder
	}
	s.sortedTable, s.rowOrder = t, dataset.ListIndices(t.Len())
	if c := t.Column(s.sortColumn); c != nil {
		slices.SortFunc(s.rowOrder, func(i, j int) int { return cmp.Or(s.compareRows(c, i, j), i-j) })
	}
	return s.rowOrder
}

// compareRows orders rows i and j by a column, with NaN last in either direction.
func (s *TableState) compareRows(c *result.Column, i, j int) int {
	if s.isDescending {
		i, j = j, i
	}
	if c.Format == result.AsText {
		return cmp.Compare(c.Text[i], c.Text[j])
	}
	a, b := c.Numbers[i], c.Numbers[j]
	if !s.isDescending && (math.IsNaN(a) || math.IsNaN(b)) {
		return cmp.Compare(b, a) // Compare puts NaN first
	}
	return cmp.Compare(a, b)
}
