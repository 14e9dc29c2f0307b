//go:build js && wasm

package runs

import (
	"context"
	"maps"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/resultview"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

// resultScreen is the state of a finished run's screen. Each navigation creates a new one.
type resultScreen struct {
	*session.Session
	// run is nil while loading, and if loading failed with err.
	run    *workspace.Run
	err    error
	viewer *resultview.Viewer

	controlState
	sizeState
	thresholdState
	// draftName is the text of the rename field, which is shown if isRenaming.
	draftName            string
	isRenaming, withRows bool
	// exportTitle is the title of the export in progress, or "", and cancelExport cancels it.
	exportTitle  string
	cancelExport func()
}

// NewResultScreen returns the screen at "#/run/ID".
func NewResultScreen(s *session.Session) shell.Screen {
	var currentScreen *resultScreen
	onEnter := func(id string) {
		screen := &resultScreen{Session: s, viewer: resultview.NewViewer("result")}
		screen.viewer.OnSettings = func(settings map[string]string) { s.RunAsync(func() { screen.rerunWithSettings(settings) }) }
		screen.viewer.OnChooseSize = func(size int) { s.RunAsync(func() { screen.chooseSize(size) }) }
		screen.viewer.RenderThreshold = screen.renderThresholdControl
		currentScreen = screen
		screen.run, screen.err = s.Workspace.LoadRun(context.Background(), id)
	}
	return shell.Screen{Path: "run", ParentPath: "saved", OnEnter: onEnter, Render: func() g.Node { return currentScreen.renderScreen() }}
}

func (s *resultScreen) renderScreen() g.Node {
	switch {
	case s.err != nil:
		return g.Group{components.RenderHeading("This run is not here", ""), components.RenderError(s.err),
			components.RenderEmptyState("Runs are kept only in the browser that made them. A project file carries them to another.", components.RenderLink("Saved runs", "#/saved"))}
	case s.run == nil:
		return g.Group{components.RenderHeading("Opening the run…", ""), components.RenderProgressBar("Opening the run", -1)}
	}
	res, extraPanels := s.run.Result, []resultview.ExtraPanel{{Tab: result.ExportTab, Render: s.renderExports}}
	if len(res.FollowUps) > 0 {
		extraPanels = append(extraPanels, resultview.ExtraPanel{Tab: result.DiagnosticsTab, Render: s.renderFollowUps})
	}
	return g.Group{
		components.RenderHeading(s.run.Name, session.FormatProvenance(s.run.Record)+" · took "+result.AsSeconds.FormatValue(s.run.Seconds),
			s.renderStatusBadge(),
			components.RenderTextButton("Rename", on.HandleClick(func() { s.isRenaming, s.draftName = true, s.run.Name; s.FocusElement("#run-name") })),
			g.If(!s.run.IsValidation(), components.RenderButton("Edit and rerun", on.HandleClick(func() {
				s.RequestData(s.run.Record, func(dataset *workspace.Dataset) { s.EditRecipe(dataset, s.run.Recipe) })
			}))),
			components.RenderButton("Report", h.ID("report"), h.Aria("label", "Download the report"), components.DownloadIcon.RenderSVG(),
				components.DisableIf(s.viewer.PendingSize > 0), on.HandleClick(s.downloadReport)),
		),
		h.Div(h.ID("run-state"), h.Class("stack"), g.Iff(s.isRenaming, s.renderNameField), s.renderSaveWarning()),
		s.viewer.RenderAnswer("verdict", res, s.renderControls()),
		s.renderSearchProgress(),
		g.Iff(s.draftNames != nil, s.renderNamesForm),
		resultview.RenderNotes(res, s.run.Recipe.Version == 1), // such a result does not say which notices are warnings
		g.If(slices.ContainsFunc(res.Sections, res.IsMissingRowData), h.Div(h.Class("row notes"),
			components.RenderHint("The parts of this result that show single rows were not kept."), s.renderRestoreButton(components.RenderTextButton))),
		s.viewer.RenderTabs(res, s.renderRowDataPlaceholder(), extraPanels...),
	}
}

func (s *resultScreen) renderStatusBadge() g.Node {
	severity, text := components.Warning, "Not saved"
	switch s.run.Status {
	case workspace.Saved:
		severity, text = components.Success, s.run.DescribeStatus()
	case workspace.Saving:
		severity, text = components.Info, s.run.DescribeStatus()
	}
	return h.Span(h.ID("saved-state"), h.Role("status"), components.RenderBadge(severity, text))
}

func (s *resultScreen) renderSaveWarning() g.Node {
	if s.run.Status == workspace.Saved || s.run.Status == workspace.Saving {
		return nil
	}
	return components.RenderCallout(components.Warning, components.RenderParagraph(components.FormatSentence(s.run.DescribeStatus())),
		g.If(s.run.Status == workspace.NotSaved, components.RenderButton("Try again", on.HandleClick(func() { _ = s.Workspace.SaveRuns(s.run) })))) // its Status reports a failure
}

func (s *resultScreen) renderNameField() g.Node {
	closeEditor := func() { s.isRenaming = false; s.FocusElement("main h1") }
	saveName := func() {
		if name := strings.TrimSpace(s.draftName); name != "" && name != s.run.Name && s.isRenaming {
			s.ReportError(s.Workspace.RenameRun(s.run.ID, name))
		}
		closeEditor()
	}
	return h.Form(h.Class("card outcome"), h.Method("dialog"), on.HandleEvent("submit", func(on.Event) { saveName() }),
		h.Label(h.For("run-name"), g.Text("Name of this run")),
		components.RenderTextInput(s.draftName, h.ID("run-name"), h.MaxLength("120"), on.HandleInput(func(name string) { s.draftName = name })),
		h.Button(h.Type("submit"), h.ID("save-name"), h.Class("button primary"), g.Text("Save")),
		components.RenderButton("Cancel", h.ID("cancel-name"), on.HandleClick(closeEditor)),
	)
}

// renderRowDataPlaceholder returns the placeholder for row data that was not stored, with a button to recompute it.
func (s *resultScreen) renderRowDataPlaceholder() g.Node {
	return components.RenderCallout(components.Info,
		components.RenderParagraph("Part of this section shows single rows of your data, or groups of fewer than five, which were not kept. To see it, Pare needs the file, and repeats the run."),
		s.renderRestoreButton(components.RenderButton),
	)
}

func (s *resultScreen) renderRestoreButton(renderButton func(string, ...g.Node) g.Node) g.Node {
	if s.run.IsValidation() {
		return components.RenderLink("Apply the model again", "#/apply")
	}
	label := "Show it again"
	if s.IsRunning() && s.Job.Recipe == s.run.Recipe {
		label = "Repeating the run…"
	}
	return renderButton(label, components.DisableIf(s.IsRunning()), on.HandleClick(func() { s.RestoreRows(s.run, s.run.KeepsRows) }))
}

func (s *resultScreen) renderFollowUps() g.Node {
	offers := s.run.Result.FollowUps
	return g.If(len(offers) > 0, components.RenderCard("Check further", h.ID("follow-ups"), h.TabIndex("-1"), h.Div(h.Class("follow-ups"), g.Map(offers, func(f result.FollowUp) g.Node {
		return g.Group{
			components.RenderButton(f.Title, on.HandleClick(func() {
				r := s.run.Recipe.Clone()
				maps.Copy(r.Settings, f.Settings)
				s.RerunRecord(s.run.Record, r)
			})),
			h.P(h.Class("hint"), g.Text(f.Help)),
		}
	}))))
}
