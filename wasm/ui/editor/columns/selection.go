// Package columns is the table in which a user looks over a file's columns and
// changes their types and roles. It draws one page at a time, so its cost does
// not depend on the number of columns.
package columns

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pare/core/result"
	"pare/core/table"
	"pare/wasm/ui/components"
)

// Editor holds the search, the page and the selection.
type Editor struct {
	// SetRole and SetKind change the named columns. They may block.
	SetRole func(names []string, role table.Role)
	SetKind func(names []string, kind table.Kind)

	columns  []table.Summary
	rowCount int

	search, filter string
	// matches holds the indices of the columns that match the search and the filter.
	matches []int
	pager   components.Pager

	selected map[int]bool
	// anchor is the column from which a shift-click extends.
	anchor   int
	from, to string
	// statusText is the result of the last bulk action.
	statusText string
}

// Values of Editor.filter other than a role.
const (
	filterAll     = ""
	filterMissing = "gaps"
	filterFlagged = "flagged"
)

// SetColumns sets the columns to show, of a table with that many rows. The search and the selection persist while
// the column names are unchanged.
func (e *Editor) SetColumns(columns []table.Summary, rows int) {
	if len(columns) == len(e.columns) && (len(columns) == 0 || &columns[0] == &e.columns[0]) {
		return
	}
	if !slices.EqualFunc(columns, e.columns, func(a, b table.Summary) bool { return a.Name == b.Name }) {
		*e = Editor{SetRole: e.SetRole, SetKind: e.SetKind, selected: map[int]bool{}}
	}
	e.columns, e.rowCount = columns, rows
	e.updateMatches()
}

// setFilter changes which columns are listed. It clears the selection, so that a bulk action never affects a hidden
// column.
func (e *Editor) setFilter(search, filter string) {
	e.search, e.filter, e.pager.PageIndex, e.statusText = search, filter, 0, ""
	clear(e.selected)
	e.updateMatches()
}

// updateMatches finds the columns that pass the filter and whose names or labels contain any comma-separated term of the
// search.
func (e *Editor) updateMatches() {
	var terms []string
	for term := range strings.SplitSeq(strings.ToLower(e.search), ",") {
		if term = strings.TrimSpace(term); term != "" {
			terms = append(terms, term)
		}
	}
	e.matches = e.matches[:0]
	for j := range e.columns {
		c := &e.columns[j]
		matchesName := len(terms) == 0 || slices.ContainsFunc(terms, func(term string) bool { return strings.Contains(strings.ToLower(c.Name+"\n"+c.Label), term) })
		if matchesName && e.matchesFilter(c) {
			e.matches = append(e.matches, j)
		}
	}
}

func (e *Editor) matchesFilter(c *table.Summary) bool {
	switch e.filter {
	case filterAll:
		return true
	case filterMissing:
		return c.MissingCount > 0
	case filterFlagged:
		return len(c.Flags) > 0 || c.RoleReason != ""
	}
	return string(c.Role) == e.filter
}

// setSelected selects or deselects column j or, if extend is set, all listed columns from the anchor to j.
func (e *Editor) setSelected(j int, isSelected, extend bool) {
	if !extend {
		e.anchor = j
	}
	e.selectBetween(e.anchor, j, isSelected)
	e.anchor = j
}

// selectBetween acts on the listed columns from a to b, inclusive, in either order.
func (e *Editor) selectBetween(a, b int, isSelected bool) {
	e.statusText = ""
	for _, j := range e.matches {
		switch {
		case j < min(a, b) || j > max(a, b):
		case isSelected:
			e.selected[j] = true
		default:
			delete(e.selected, j)
		}
	}
}

// selectRange selects the columns from e.from to e.to, each a name or a 1-based number. An empty bound means the
// first or the last column.
func (e *Editor) selectRange() {
	bounds := []int{0, len(e.columns) - 1}
	for k, input := range []string{e.from, e.to} {
		if input = strings.TrimSpace(input); input == "" {
			continue
		}
		if bounds[k] = e.findColumnIndex(input); bounds[k] < 0 {
			e.statusText = fmt.Sprintf("There is no column “%s”: give a name, or a number from 1 to %s.", input, result.FormatInteger(len(e.columns)))
			return
		}
	}
	if e.search != "" || e.filter != filterAll {
		e.setFilter("", filterAll)
	}
	e.selectBetween(bounds[0], bounds[1], true)
	e.pager.PageIndex = min(bounds[0], bounds[1]) / pageSize
}

// findColumnIndex returns the index of the column with that exact name, that name in any case, or that 1-based
// number, or -1.
func (e *Editor) findColumnIndex(input string) int {
	for _, isEqual := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if j := slices.IndexFunc(e.columns, func(c table.Summary) bool { return isEqual(c.Name, input) }); j >= 0 {
			return j
		}
	}
	if n, err := strconv.Atoi(strings.ReplaceAll(input, ",", "")); err == nil && n >= 1 && n <= len(e.columns) {
		return n - 1
	}
	return -1
}

// consumeSelection clears the selection and returns its column names in table order. The outcome, the group and
// identifiers are returned separately, so that a bulk action cannot change them unnoticed.
func (e *Editor) consumeSelection() (regularNames, reservedNames []string) {
	for j := range e.columns {
		switch c := &e.columns[j]; {
		case !e.selected[j]:
		case c.Role == table.Feature || c.Role == table.Ignored:
			regularNames = append(regularNames, c.Name)
		default:
			reservedNames = append(reservedNames, c.Name)
		}
	}
	clear(e.selected)
	return regularNames, reservedNames
}

func (e *Editor) applyRole(role table.Role) {
	regularNames, reservedNames := e.consumeSelection()
	e.SetRole(regularNames, role)
	e.statusText = getRoleLabel(role) + ": " + result.FormatCount(len(regularNames), "column") + "."
	if len(reservedNames) > 0 {
		e.statusText += " Not changed: " + result.FormatList(reservedNames, 3) + " (use the Role list for an outcome, a group or an identifier)."
	}
}

func (e *Editor) applyKind(kind string) {
	e.SetKind(slices.Concat(e.consumeSelection()), table.Kind(kind))
}
