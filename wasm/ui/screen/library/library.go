//go:build js

// Package library implements the Saved runs screen: the run list, project import and export, and the
// comparison of two runs.
package library

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format"
	"pare/core/result"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

type screen struct {
	*session.Session
	pager components.Pager
	// selectedIDs holds the ids of the checked runs, and renamingID that of the run being renamed.
	selectedIDs []string
	renamingID  string
	comparison  *comparison
}

const pageSize = 20

// New returns the screen. At "#/saved/ID/ID" it compares two runs.
func New(s *session.Session) shell.Screen {
	v := &screen{Session: s}
	return shell.Screen{Path: "saved", NavLabel: "Saved runs", OnEnter: v.handleEnter, Render: v.renderScreen}
}

func (v *screen) handleEnter(arg string) {
	v.renamingID, v.comparison = "", nil
	if first, second, ok := strings.Cut(arg, "/"); ok {
		v.comparison = new(comparison)
		v.comparison.loadRuns(v.Workspace, first, second)
	}
}

func (v *screen) renderScreen() g.Node {
	if v.comparison != nil {
		return v.comparison.renderComparison()
	}
	listing := v.Workspace.Listing()
	var allIDs, selectedIDs []string
	for _, r := range listing.Runs {
		if allIDs = append(allIDs, r.ID); slices.Contains(v.selectedIDs, r.ID) {
			selectedIDs = append(selectedIDs, r.ID)
		}
	}
	start, end := v.pager.ClampPageBounds(len(listing.Runs), pageSize)
	return g.Group{
		components.RenderHeading("Saved runs", "They live in this browser only, and a browser may clear its storage. A project file is your archive, and carries them to another computer.",
			// No accept attribute: Safari on iPadOS disables files whose extension it does not know.
			session.RenderFileButton("open-project", "Open a project file", v.HandleFiles),
			g.If(len(allIDs) > 0, v.renderExportButton("Download all as a project file", allIDs))),
		v.renderStorageWarnings(listing),
		g.Map(listing.Unfinished, func(r format.Record) g.Node { return RenderUnfinishedRun(v.Session, r) }),
		g.If(listing.IsLoaded && len(allIDs) == 0, components.RenderEmptyState("No runs yet. Each run is saved here when it finishes.", components.RenderLink("Open some data", "#/"))),
		g.If(len(allIDs) > 1, v.renderSelectionToolbar(selectedIDs)),
		h.Ul(h.ID("runs"), h.Class("runs"), g.Map(listing.Runs[start:end], v.renderRun)),
		v.pager.RenderControls("saved runs", len(listing.Runs), pageSize),
	}
}

func (v *screen) renderStorageWarnings(listing workspace.Listing) g.Node {
	var warnings []string
	if listing.ReadErr != nil {
		warnings = append(warnings, components.FormatSentence(listing.ReadErr.Error())+" Until then, runs last only as long as this tab.")
	}
	if v.Workspace.Preferences().StoreNothing {
		warnings = append(warnings, "You chose to store nothing, so new runs last only as long as this tab. Download a project file to keep them.")
	}
	if listing.UnreadableCount > 0 {
		warnings = append(warnings, "Not listed, being damaged or from a newer Pare: "+result.FormatCount(listing.UnreadableCount, "stored run")+". Reload the page while online to update Pare.")
	}
	return components.RenderMessage(components.Warning, warnings...)
}

func (v *screen) renderSelectionToolbar(selectedIDs []string) g.Node {
	return components.RenderRow(
		components.RenderButton("Compare", components.DisableIf(len(selectedIDs) != 2), on.HandleClick(func() { v.NavigateTo("#/saved/" + selectedIDs[1] + "/" + selectedIDs[0]) })),
		g.If(len(selectedIDs) > 0, v.renderExportButton("Download "+result.FormatCount(len(selectedIDs), "run"), selectedIDs, h.ID("export-selected"))),
		g.If(len(selectedIDs) != 2, components.RenderHint("Tick runs to download only those, or two to compare them.")),
	)
}

func (v *screen) renderExportButton(label string, ids []string, attributes ...g.Node) g.Node {
	return components.RenderButton(label, g.Group(attributes), components.DownloadIcon.RenderSVG(), on.HandleClick(func() { DownloadRuns(v.Session, ids...) }))
}

// RenderUnfinishedRun returns a callout with buttons to resume or discard an interrupted run.
func RenderUnfinishedRun(s *session.Session, r format.Record) g.Node {
	actions := components.RenderRow(
		components.RenderButton("Resume", on.HandleClick(func() { s.RerunRecord(r, r.Recipe) })),
		components.RenderTextButton("Discard", on.HandleClick(func() { s.RequestConfirmation(r.ID) })),
	)
	if s.Confirmation.IsPending(r.ID) {
		actions = s.Confirmation.RenderButtons("Discard for good", "Keep it",
			func() { s.ReportError(s.Workspace.DiscardCheckpoint(r)); s.FocusElement("main h1") }, func() { s.FocusElement("#unfinished-" + r.ID + " button") })
	}
	return h.Div(h.ID("unfinished-"+r.ID), h.Class("unfinished"), components.RenderCallout(components.Info, components.RenderStack(
		h.P(h.Strong(g.Text("A run did not finish: "+session.FormatProvenance(r)+". ")),
			g.Text("Unless it is still running in another tab, it can resume from its completed tasks.")),
		actions,
	)))
}
