//go:build js

package library

import (
	"context"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
	"pare/wasm/workspace"
)

func (v *screen) renderRun(r workspace.ListedRun) g.Node {
	description := session.FormatProvenance(r.Record)
	if r.Data.Rows > 0 {
		description += " · " + session.FormatShape(r.Data.Rows, r.Data.Columns)
	}
	return h.Li(h.ID("run-"+r.ID), h.Class("card"),
		h.Input(h.Type("checkbox"), h.Aria("label", "Choose "+r.Name+", "+components.FormatDateTime(r.Date)), g.If(slices.Contains(v.selectedIDs, r.ID), h.Checked()),
			on.HandleCheck(func(checked bool) {
				if v.selectedIDs = slices.DeleteFunc(v.selectedIDs, func(id string) bool { return id == r.ID }); checked {
					v.selectedIDs = append(v.selectedIDs, r.ID)
				}
			})),
		h.Div(h.Class("about"), components.RenderRow(v.renderName(r), renderBadges(r)), components.RenderHint(description), components.RenderParagraph(r.Headline)),
		v.renderActions(r),
	)
}

func (v *screen) renderName(r workspace.ListedRun) g.Node {
	if v.renamingID != r.ID {
		return h.H2(h.A(h.Href(session.GetRunAddress(r.ID)), g.Text(r.Name)))
	}
	return components.RenderTextInput(r.Name, h.ID("new-name"), h.Aria("label", "New name"), h.MaxLength("200"), on.HandleChange(func(name string) {
		if name = strings.TrimSpace(name); name != "" {
			v.ReportError(v.Workspace.RenameRun(r.ID, name))
		}
		v.renamingID = ""
		v.FocusElement("#run-" + r.ID + " a")
	}))
}

func renderBadges(r workspace.ListedRun) g.Node {
	return g.Group{
		g.If(r.Status == workspace.Saving, components.RenderBadge(components.Info, "Saving…")),
		g.If(r.Status == workspace.NotStored, components.RenderBadge(components.Warning, "This tab only")),
		g.If(r.Status == workspace.NotSaved, components.RenderBadge(components.Failure, "Not saved")),
		g.If(r.KeepsRows, components.RenderBadge(components.Info, "Rows kept")),
	}
}

func (v *screen) renderActions(r workspace.ListedRun) g.Node {
	renderAction := func(label string, onClick func()) g.Node {
		return components.RenderTextButton(label, h.Aria("label", label+": "+r.Name), on.HandleClick(onClick))
	}
	nameSelector, deleteID, dropRowsID := "#run-"+r.ID+" a", "delete "+r.ID, "drop rows "+r.ID
	renderConfirmedAction := func(label, id string) g.Node {
		return renderAction(label, func() { v.RequestConfirmation(id) })
	}
	switch {
	case v.Confirmation.IsPending(deleteID):
		return v.Confirmation.RenderButtons("Delete for good", "Keep it", func() {
			if !v.ReportError(v.Workspace.DeleteRun(r.Record)) {
				v.AnnounceText("Deleted " + r.Name + ".")
				v.FocusElement("main h1")
			}
		}, func() { v.FocusElement(nameSelector) })
	case v.Confirmation.IsPending(dropRowsID):
		return RenderDropRowsPrompt(v.Session, r.ID, nameSelector)
	case v.renamingID == r.ID:
		return components.RenderRow(components.RenderButton("Done", on.HandleClick(func() { v.renamingID = "" })))
	}
	return components.RenderRow(
		g.If(r.Status == workspace.NotSaved || r.Status == workspace.NotStored && !v.Workspace.Preferences().StoreNothing,
			renderAction("Save now", func() {
				if run, err := v.Workspace.LoadRun(context.Background(), r.ID); !v.ReportError(err) {
					v.ReportError(v.Workspace.SaveRuns(run))
				}
			})),
		g.If(r.KeepsRows, renderConfirmedAction("Drop rows", dropRowsID)),
		renderAction("Rename", func() { v.renamingID = r.ID; v.FocusElement("#new-name") }),
		components.RenderTextButton("Download", h.Data("download-run", r.ID), h.Aria("label", "Download as a project file: "+r.Name), on.HandleClick(func() { DownloadRuns(v.Session, r.ID) })),
		renderAction("Run again", func() { v.RerunRecord(r.Record, r.Recipe) }),
		renderConfirmedAction("Delete", deleteID),
	)
}

// RenderDropRowsPrompt returns the buttons that confirm deleting the row data of
// the run with runID. Either one then moves the focus to focusSelector.
func RenderDropRowsPrompt(s *session.Session, runID, focusSelector string) g.Node {
	return s.Confirmation.RenderButtons("Drop rows for good", "Keep them", func() {
		if run, err := s.Workspace.LoadRun(context.Background(), runID); !s.ReportError(err) {
			s.ReportError(s.Workspace.KeepRows(run, nil))
		}
		s.FocusElement(focusSelector)
	}, func() { s.FocusElement(focusSelector) })
}
