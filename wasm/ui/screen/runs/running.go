//go:build js && wasm

// Package runs implements the screens of a run in progress and of a finished run.
package runs

import (
	"context"
	"errors"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/resultview"
	"pare/wasm/ui/screen/library"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
)

// NewProgressScreen returns the screen at "#/running".
func NewProgressScreen(s *session.Session) shell.Screen {
	var viewer *resultview.Viewer
	onEnter := func(string) {
		viewer = resultview.NewViewer("partial")
		viewer.IsProvisional = true
	}
	return shell.Screen{Path: "running", OnEnter: onEnter, Render: func() g.Node {
		job := s.Job
		if job == nil {
			return g.Group{
				components.RenderHeading("Nothing is running", ""),
				g.Map(s.Workspace.Listing().Unfinished, func(r format.Record) g.Node { return library.RenderUnfinishedRun(s, r) }),
				components.RenderEmptyState("Finished runs are under Saved runs.", components.RenderLink("Saved runs", "#/saved"), components.RenderLink("Start again", "#/")),
			}
		}
		lead := "Simulated data"
		if job.Data != nil {
			lead = job.Data.Name + " · " + session.FormatShape(job.Data.Rows, job.Data.Columns)
		}
		if job.Err != nil {
			return g.Group{components.RenderHeading(job.Title, lead), renderStoppedRun(s, job)}
		}
		return g.Group{
			components.RenderHeading(job.Title, lead),
			h.Div(h.Class("pinned"), s.RenderJobProgress()),
			g.If(job.PartialResult == nil, components.RenderEmptyState("Charts appear here as results come in. You can look at other screens meanwhile.")),
			g.Iff(job.PartialResult != nil, func() g.Node {
				if len(job.PartialResult.Verdict) > 0 {
					return viewer.RenderAnswer("provisional", job.PartialResult)
				}
				return viewer.RenderSections(job.PartialResult, nil)
			}),
		}
	}}
}

func renderStoppedRun(s *session.Session, job *session.Job) g.Node {
	message := components.RenderError(job.Err)
	if errors.Is(job.Err, context.Canceled) {
		message = components.RenderMessage(components.Info, "The run was cancelled. Your data and settings are as you left them.")
	}
	return h.Div(h.ID("stopped"), h.Class("stack"), message, components.RenderRow(
		components.RenderPrimaryButton("Change the set-up", on.HandleClick(func() { s.EditRecipe(job.Data, job.Recipe) })),
		components.RenderButton("Run it again", on.HandleClick(func() { s.RunAndShow(job.Data, job.Recipe) })),
		g.If(s.Data != nil, components.RenderLink("Back to the data", "#/data")),
	))
}
