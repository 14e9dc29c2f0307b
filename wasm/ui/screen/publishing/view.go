//go:build js && wasm

package publishing

import (
	"fmt"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/publish"
	"pare/core/result"
	"pare/core/table/cell"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
)

// The ids of the two publish buttons, and of their confirmations.
const (
	singlePageAction = "publish-html"
	zipAction        = "publish-zip"
)

const (
	optionalColumnsPerPage = 12
	rowRangesPerPage       = 60
	maxCellBytes           = 40
)

func (v *publishScreen) renderScreen() g.Node {
	if v.run == nil {
		return g.Group{components.RenderHeading("Publish", ""), components.RenderError(v.err)}
	}
	heading := components.RenderHeading("Publish", "Make a copy of Pare that holds this table and reproduces “"+v.run.Name+"”, as a demonstration or a lesson.",
		components.RenderLink("Back to the result", session.GetRunAddress(v.run.ID)))
	switch {
	case v.err != nil:
		return g.Group{heading, components.RenderError(v.err)}
	case v.dataset == nil && v.isLoading:
		return g.Group{heading, session.RenderActivity("Listing the rows and columns…", "", -1)}
	case v.dataset == nil:
		return g.Group{heading, components.RenderEmptyState("Publishing needs the run's table.", components.RenderButton("Open the table", on.HandleClick(v.requestData)))}
	}
	return g.Group{heading, h.Div(h.Class("grid publish"),
		components.RenderCard("What goes in", h.ID("publish-inventory"),
			v.renderRows(),
			components.RenderTable(v.includedColumns, &v.includedState, shell.RenderCSVButton(v.includedColumns)),
			v.renderOptionalColumns(),
		),
		components.RenderStack(
			components.RenderCard("Title and lesson",
				components.RenderHint("With an introduction or questions, it opens as a lesson. Without, it runs the recipe."),
				v.draft.RenderFields()),
			components.RenderCard("Download", v.renderActions()),
		),
	)}
}

func (v *publishScreen) renderRows() g.Node {
	ranges := v.inventory.RowRanges
	start, end := v.rowPager.ClampPageBounds(len(ranges), rowRangesPerPage)
	var texts []string
	for _, r := range ranges[start:end] {
		texts = append(texts, r.String())
	}
	return g.Group{
		h.H3(g.Text(result.FormatInteger(v.inventory.RowCount) + " of " + result.FormatCount(v.inventory.SourceRowCount, "row"))),
		h.P(h.ID("publish-rows"), g.Text("Row numbers: "+strings.Join(texts, ", "))),
		v.rowPager.RenderControls("the ranges of rows", len(ranges), rowRangesPerPage),
	}
}

func (v *publishScreen) renderOptionalColumns() g.Node {
	if len(v.optionalColumns) == 0 {
		return nil
	}
	start, end := v.optionalPager.ClampPageBounds(len(v.optionalColumns), optionalColumnsPerPage)
	var checkboxes g.Group
	for index := start; index < end; index++ {
		c := v.optionalColumns[index]
		fallback := "left out"
		if c.Treatment == publish.Numbered {
			fallback = "numbered"
		}
		label := c.Name
		if c.FirstCell != "" {
			label += ", such as “" + cell.TruncateText(c.FirstCell, maxCellBytes) + "”"
		}
		checkboxes = append(checkboxes, components.RenderCheckbox(fmt.Sprint("publish-column-", index), label+" (otherwise "+fallback+")", v.tickedNames[c.Name],
			func(isChecked bool) { v.setTicked(c.Name, isChecked) }))
	}
	return g.Group{
		h.H3(g.Text("Also include the values of")),
		h.Div(h.Class("publish-options"), checkboxes),
		v.optionalPager.RenderControls("the optional columns", len(v.optionalColumns), optionalColumnsPerPage),
	}
}

func (v *publishScreen) renderActions() g.Node {
	isWriting := v.cancelWriting != nil
	newAttributes := func(actionID string) g.Node {
		return g.Group{h.ID(actionID), components.DisableIf(isWriting), on.HandleClick(func() { v.requestPublication(actionID) }), components.DownloadIcon.RenderSVG()}
	}
	return g.Group{
		components.RenderRow(
			components.RenderPrimaryButton("One HTML file", newAttributes(singlePageAction)),
			components.RenderButton("A zip for a static host", newAttributes(zipAction)),
		),
		v.renderConfirmation(singlePageAction), v.renderConfirmation(zipAction),
		g.If(isWriting, session.RenderActivity("Writing the file…", "", -1, components.RenderButton("Cancel", on.HandleClick(v.cancelWriting)))),
		components.RenderError(v.writeErr),
		h.Div(h.Role("status"), g.If(v.doneText != "", components.RenderMessage(components.Success, v.doneText))),
	}
}

func (v *publishScreen) renderConfirmation(actionID string) g.Node {
	if !v.Confirmation.IsPending(actionID) {
		return nil
	}
	restoreFocus := func() { v.FocusElement("#" + actionID) }
	return components.RenderCallout(components.Warning, components.RenderStack(
		components.RenderParagraph(fmt.Sprintf("Anyone who gets this file can read the %s and %s under “What goes in”. Values alone can identify a person.",
			result.FormatCount(v.inventory.RowCount, "row"), result.FormatCount(v.includedColumns.Len(), "column"))),
		v.Confirmation.RenderButtons("Publish these rows", "Cancel", func() { restoreFocus(); v.downloadPublication(actionID == singlePageAction) }, restoreFocus),
	))
}
