//go:build js && wasm

package explorer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/explore"
	"pare/core/result"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

// maxListedRows is the maximum number of selected rows whose cells are shown.
const maxListedRows = 300

// selectRows replaces the selection with rows or, if add is set, extends it. Adding a single row that is already
// selected deselects it.
func (e *screen) selectRows(rows []int, add bool) {
	switch {
	case add && len(rows) == 1 && slices.Contains(e.selected, rows[0]):
		rows = slices.DeleteFunc(slices.Clone(e.selected), func(i int) bool { return i == rows[0] })
	case add:
		rows = slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.selected, rows))))
	}
	e.selected, e.paging, e.findInput, e.findErr = rows, components.TableState{}, "", nil
	e.AnnounceText(result.FormatCount(len(rows), "row") + " selected.")
	e.fetchRows()
}

// carrySelection keeps the selection for a new model of the same rows.
func (e *screen) carrySelection(next *explore.Model) {
	if e.analysis.Model == nil || !slices.Equal(e.analysis.Model.RowNumbers, next.RowNumbers) {
		e.selection = selection{}
	}
}

func (e *screen) fetchRows() {
	selected, model := e.selected, e.analysis.Model
	if len(selected) == 0 {
		e.rows = nil
		return
	}
	request := explore.RowsRequest{Scaling: e.settings.Scaling, Rows: selected[:min(len(selected), maxListedRows)]}
	e.RunAsync(func() {
		t, err := workspace.RunTask(context.Background(), e.Workspace, e.data, e.view, explore.RowsTask, request)
		if e.analysis.Model != model || !slices.Equal(selected, e.selected) || e.ReportError(err) {
			return
		}
		if e.rows = t; len(selected) > maxListedRows {
			t.Title = "The first " + strconv.Itoa(maxListedRows) + " selected rows"
		}
	})
}

func (e *screen) excludeSelected() {
	if len(e.selected) > len(e.analysis.Model.RowNumbers)-3 {
		e.ReportError(errors.New("that would leave fewer than 3 rows: select fewer"))
		return
	}
	excluded := slices.Clone(e.View.Exclude)
	for _, i := range e.selected {
		excluded = append(excluded, int(e.analysis.Model.RowNumbers[i]))
	}
	slices.Sort(excluded)
	e.pushExcluded(slices.Compact(excluded))
	e.FocusElement("#explore-undo")
}

// pushExcluded sets the excluded rows and pushes the previous ones on the undo stack.
func (e *screen) pushExcluded(excluded []int) {
	e.undoStack = append(e.undoStack, e.View.Exclude)
	e.setExcluded(excluded)
}

func (e *screen) undoChange() {
	last := len(e.undoStack) - 1
	e.setExcluded(e.undoStack[last])
	if e.undoStack = e.undoStack[:last]; last == 0 && len(e.View.Exclude) == 0 {
		e.FocusElement("#explore-find") // the Undo button has disappeared
	}
}

func (e *screen) setExcluded(excluded []int) {
	e.selected, e.rows = nil, nil
	view := e.View
	if view.Exclude = excluded; !e.ReportError(e.SetView(view)) {
		e.AnnounceText(result.FormatCount(len(excluded), "row") + " excluded in all.")
	}
}

// renderSelectionBar returns the sticky bar that is shown while rows are selected or excluded.
func (e *screen) renderSelectionBar() g.Node {
	excluded, selected := e.View.Exclude, len(e.selected)
	if selected+len(excluded)+len(e.undoStack) == 0 {
		return nil
	}
	status := "No rows are excluded."
	if len(excluded) > 0 {
		const maxNamedRows = 5
		numbers := make([]string, len(excluded))
		for k, row := range excluded[:min(len(excluded), maxNamedRows)] {
			numbers[k] = strconv.Itoa(row)
		}
		status = result.FormatCount(len(excluded), "row") + " excluded, here and in later runs: row " + result.FormatList(numbers, maxNamedRows) + "."
	}
	return h.Div(h.ID("selection-bar"), h.Role("group"), h.Aria("label", "Selected and excluded rows"),
		g.If(selected > 0, components.RenderRow(
			h.Strong(g.Text(result.FormatCount(selected, "row")+" selected")),
			components.RenderPrimaryButton("Exclude", h.ID("explore-exclude"), on.HandleClick(e.excludeSelected)),
			components.RenderTextButton("Show rows", on.HandleClick(func() { e.ScrollToElement("#selected-rows") })),
			components.RenderTextButton("Clear", on.HandleClick(func() { e.selectRows(nil, false) })),
		)),
		g.If(len(excluded)+len(e.undoStack) > 0, components.RenderRow(
			h.Span(g.Text(status)),
			components.RenderTextButton("Undo", h.ID("explore-undo"), components.DisableIf(len(e.undoStack) == 0), on.HandleClick(e.undoChange)),
			components.RenderTextButton("Include all rows", components.DisableIf(len(excluded) == 0), on.HandleClick(func() { e.pushExcluded(nil) })),
		)),
	)
}

// renderSelectionControls returns the controls that select rows without a pointer.
func (e *screen) renderSelectionControls() g.Node {
	renderOutlierButton := func(label string, rows []int) g.Node {
		return components.RenderButton(label+" ("+result.FormatInteger(len(rows))+")", components.DisableIf(len(rows) == 0), on.HandleClick(func() { e.selectRows(rows, false) }))
	}
	levels := []components.Option{{Value: "0.95", Label: "95 %"}, {Value: "0.99", Label: "99 %"}, {Value: "0.999", Label: "99.9 %"}}
	return components.RenderStack(
		h.H3(g.Text("Select rows")),
		components.RenderHint("Click a point or drag a box round several; hold Shift to add. An unusual row is not a wrong one: exclude it only for a reason that you would report."),
		components.RenderRow(renderOutlierButton("Beyond T²", e.beyondT2), renderOutlierButton("Beyond Q", e.beyondQ), renderOutlierButton("Beyond both", e.beyondBoth)),
		components.RenderFieldGrid(
			components.RenderSelectField("explore-level", "Confidence level", "The fraction of ordinary rows within each.", strconv.FormatFloat(e.analysis.ConfidenceLevel, 'f', -1, 64), levels, func(level string) {
				e.analysis.ConfidenceLevel, _ = strconv.ParseFloat(level, 64)
				e.rebuildResult()
			}),
			components.RenderTextField("explore-find", "By "+cmp.Or(e.analysis.Model.IDName, "row number"), "Values or ranges, such as 3, 10-20. Then press Enter.", e.findInput, func(list string) {
				rows, err := e.analysis.Model.FindRows(list)
				e.selectRows(rows, false)
				e.findInput, e.findErr = list, err
			}),
			e.renderGroupSelector(),
		),
		components.RenderError(e.findErr),
	)
}

func (e *screen) renderGroupSelector() g.Node {
	c := e.analysis.Colouring
	if c == nil || c.Groups == nil {
		return nil
	}
	groups := []components.Option{{Label: "Choose…"}}
	for k, name := range c.Groups {
		groups = append(groups, components.Option{Value: strconv.Itoa(k), Label: name})
	}
	return components.RenderSelectField("explore-group", "By "+c.Title, "", "", groups, func(value string) {
		if group, err := strconv.Atoi(value); err == nil {
			e.selectRows(c.ListGroupRows(group), false)
		}
	})
}

func (e *screen) renderSelectedRows() g.Node {
	return h.Div(h.ID("selected-rows"), h.TabIndex("-1"), g.If(len(e.selected) == 0, h.Hidden("")),
		g.Iff(e.rows != nil, func() g.Node { return components.RenderTable(e.rows, &e.paging, shell.RenderCSVButton(e.rows)) }))
}
