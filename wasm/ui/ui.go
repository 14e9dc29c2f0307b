//go:build js && wasm

// Package ui is the user interface. Each of its directories imports only those before it:
//
//	on          event handlers as attributes
//	components  HTML components, shared with the report
//	editor      the column table, the import settings and the grid of a comparison
//	shell       routing, rendering and banners
//	session     the open table, each study's set-up and the run in progress
//	resultview  a result on the page
//	screen      one package for each screen
package ui

import (
	"pare/wasm/ui/components"
	"pare/wasm/ui/screen/apply"
	"pare/wasm/ui/screen/data"
	"pare/wasm/ui/screen/explorer"
	"pare/wasm/ui/screen/home"
	"pare/wasm/ui/screen/hosted"
	"pare/wasm/ui/screen/lessons"
	"pare/wasm/ui/screen/library"
	"pare/wasm/ui/screen/manual"
	"pare/wasm/ui/screen/privacy"
	"pare/wasm/ui/screen/publishing"
	"pare/wasm/ui/screen/runs"
	"pare/wasm/ui/screen/studies"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

// Start shows the interface. The top bar lists the screens in this order.
func Start(w *workspace.Workspace) {
	s, drafts := session.New(w), lessons.DraftStore{}
	workspace.SetUpdateListener(func() {
		s.ShowBanner(shell.Banner{Severity: components.Info, Text: "A newer Pare is ready. It starts when you next load the page.", IsPersistent: true})
	})
	s.StartRouter(
		home.New(s),
		hosted.NewScreen(s),
		data.New(s),
		explorer.New(s),
		studies.NewListScreen(s),
		studies.NewSetupScreen(s),
		runs.NewProgressScreen(s),
		runs.NewResultScreen(s),
		apply.New(s),
		lessons.NewListScreen(),
		lessons.NewLessonScreen(s),
		lessons.NewEditorScreen(s, drafts),
		lessons.NewHandInsScreen(s),
		publishing.NewScreen(s, drafts),
		library.New(s),
		privacy.New(s),
		manual.New(s.App),
	)
}
