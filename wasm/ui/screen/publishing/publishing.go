//go:build js && wasm

// Package publishing implements the screen that writes a run, with its table and a lesson, as a copy of Pare.
package publishing

import (
	"context"
	"errors"
	"maps"
	"slices"

	g "maragu.dev/gomponents"

	"pare/core/publish"
	"pare/core/result"
	"pare/wasm/dom"
	"pare/wasm/ui/components"
	"pare/wasm/ui/screen/lessons"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

// publishScreen is the state of one visit, so a tick never outlasts the list on which it was made.
type publishScreen struct {
	*session.Session
	run   *workspace.Run
	draft *lessons.Draft
	// err is why the run cannot be published.
	err error

	// dataset is nil until inventory is set.
	dataset   *workspace.Dataset
	inventory publish.Inventory
	// optionalColumns lists the columns that are not copied by default, and tickedNames is the set of those chosen.
	optionalColumns []publish.ColumnEntry
	tickedNames     map[string]bool
	// includedColumns has a row for each column that would be published.
	includedColumns         *result.Table
	includedState           components.TableState
	optionalPager, rowPager components.Pager

	isLoading bool
	// cancelWriting is nil unless the file is being written. writeErr or doneText is the outcome.
	cancelWriting func()
	writeErr      error
	doneText      string
}

// NewScreen returns the screen at "#/publish/ID", for the run with that id.
func NewScreen(s *session.Session, drafts lessons.DraftStore) shell.Screen {
	current := &publishScreen{Session: s}
	return shell.Screen{Path: "publish", ParentPath: "saved", Render: func() g.Node { return current.renderScreen() }, OnEnter: func(id string) {
		v := &publishScreen{Session: s, tickedNames: map[string]bool{}}
		current = v
		run, err := s.Workspace.LoadRun(context.Background(), id)
		switch {
		case err != nil:
			v.err = err
		case run.IsValidation():
			v.err = errors.New("a validation has no recipe to rerun: publish the run that made its model")
		case run.Data.Key == "":
			v.err = publish.ErrNoTable
		default:
			v.run, v.draft = run, drafts.LoadDraft(s.Workspace, run)
			v.requestData()
		}
	}}
}

func (v *publishScreen) requestData() {
	v.isLoading = true
	v.RequestData(v.run.Record, v.loadInventory)
	v.isLoading = false
}

func (v *publishScreen) loadInventory(d *workspace.Dataset) {
	v.isLoading = true
	defer func() { v.isLoading = false }()
	v.ScheduleRender()
	if v.inventory, v.err = workspace.RunTask(context.Background(), v.Workspace, d, v.run.Recipe.View, publish.InventoryTask, v.run.Recipe); v.err != nil {
		return
	}
	v.optionalColumns = slices.DeleteFunc(slices.Clone(v.inventory.Columns), func(c publish.ColumnEntry) bool { return c.Treatment == publish.Copied })
	v.dataset, v.includedColumns = d, v.inventory.BuildColumnTable(v.tickedNames)
}

func (v *publishScreen) setTicked(name string, isTicked bool) {
	if v.tickedNames[name] = true; !isTicked {
		delete(v.tickedNames, name)
	}
	v.includedColumns, v.doneText = v.inventory.BuildColumnTable(v.tickedNames), ""
	v.Confirmation.CancelAction() // the user must confirm the new list
}

// requestPublication asks the user to confirm the action with that id, if the draft is valid.
func (v *publishScreen) requestPublication(actionID string) {
	if v.doneText, v.writeErr = "", v.draft.BuildText().ValidateText(); v.writeErr == nil {
		v.RequestConfirmation(actionID)
	}
}

func (v *publishScreen) downloadPublication(isSinglePage bool) {
	ctx, cancel := context.WithCancel(context.Background())
	defer func() { cancel(); v.cancelWriting = nil }()
	v.cancelWriting = cancel
	request := publish.Request{Recipe: v.run.Recipe, TickedNames: slices.Collect(maps.Keys(v.tickedNames)), Text: v.draft.BuildText(), IsSinglePage: isSinglePage}
	blob, err := v.Workspace.PublishRun(ctx, v.dataset, request)
	if err != nil {
		if ctx.Err() == nil {
			v.writeErr = err
		}
		return
	}
	entry := publish.NewEntry(request.Text)
	fileName, advice := entry.ID+".zip", "Unpack it on any static host, and share its address followed by "+publish.FormatStartFragment(entry)
	if isSinglePage {
		fileName, advice = entry.ID+".html", "It opens by double click, with no network. For iPads and phones, host the zip."
	}
	dom.DownloadBlob(fileName, blob)
	v.doneText = fileName + " is in your downloads. " + advice
}
