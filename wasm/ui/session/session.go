//go:build js && wasm

// Package session connects package state to the page and the workers. It holds what the screens share: the open
// table, each study's draft recipe, and the run in progress. Methods that call the workspace block, so call them
// from event handlers and never while rendering.
package session

import (
	"sync"
	"syscall/js"

	g "maragu.dev/gomponents"

	"pare/core/format/recipe"
	"pare/core/run"
	"pare/core/table"
	"pare/wasm/state"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

// Session is one tab's state.
type Session struct {
	*shell.App
	Workspace *workspace.Workspace

	// Data is the open table, or nil. Change it with OpenSource or SetDataset.
	Data *workspace.Dataset
	// TableView holds the user's View of Data, and its Columns with the roles that a run uses.
	state.TableView
	// Revision is incremented whenever Data, View or a draft recipe changes.
	Revision int
	Reader   Reader

	// Hosted holds the examples that the site's host has added.
	Hosted HostedCatalog

	// Job is the run in progress, or the one that has just failed, or nil.
	Job *Job
	// Model is the saved pipeline for the Apply screen, if it has a Name.
	Model workspace.File
	// DropHandlers maps a screen's path to its own handler for dropped data files.
	DropHandlers map[string]func(files []workspace.File)

	choices *state.ChoiceStore
	drafts  map[string]*recipe.Recipe
	// inheritedStudyID identifies the draft that is a finished run's recipe, with the defaults for that run's outcome
	// written out.
	inheritedStudyID string
	plans            map[string]*AsyncResult[Plan]
	rolesReport      *AsyncResult[run.TableReport]
	// viewLock serialises ChangeView.
	viewLock sync.Mutex
	// pendingRecipe is a recipe that was loaded before its data.
	pendingRecipe *recipe.Recipe
	fileRequest   *fileRequest
	// previousTable is the user's table that another has replaced, so that opening an example loses nothing.
	previousTable *previousTable
	// pendingImport is the import settings with which Data is being read again, or nil.
	pendingImport *table.Import
}

// New returns a session with nothing open.
func New(w *workspace.Workspace) *Session {
	s := &Session{App: new(shell.App), Workspace: w, choices: state.NewChoiceStore(w), DropHandlers: map[string]func([]workspace.File){}}
	s.Reader = NewReader(s)
	s.SetDataset(nil, recipe.View{})
	s.RenderStatus = func() g.Node { return g.Group{s.renderFileRequest(), s.renderJobStatusBar()} }
	s.OnFilesReceived = func(files []js.Value) { s.HandleFiles(NewSortedFiles(files)) }
	w.SetChangeListener(s.ScheduleRender)
	s.startLoadingManifest()
	return s
}

// AsyncResult caches the result of a worker request that rendering depends on.
type AsyncResult[T any] struct {
	Value T
	Err   error

	isPending, hasValue bool
	revision            int
}

// RefreshIfStale calls compute in the background if s.Revision has changed since the last result, and reports
// whether the result is current. Until it is, Value and Err are the previous ones.
func (a *AsyncResult[T]) RefreshIfStale(s *Session, compute func() (T, error)) bool {
	if a.hasValue && a.revision == s.Revision {
		return true
	}
	if !a.isPending {
		a.isPending = true
		s.RunAsync(func() {
			defer func() { a.isPending = false }()
			revision := s.Revision
			a.Value, a.Err = compute()
			a.hasValue, a.revision = true, revision
		})
	}
	return false
}
