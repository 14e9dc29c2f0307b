//go:build js && wasm

// Package hosted shows the examples that a site's host lists in examples.json: their section of the start page, the
// screen that follows a link to one, and the compact view for an iframe.
package hosted

import (
	"cmp"
	"fmt"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format/manifest"
	"pare/core/format/recipe"
	"pare/wasm/dom"
	"pare/wasm/ui/components"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

// linkScreen is shown while a link's files load, and if that fails.
type linkScreen struct {
	*session.Session
	// visit is the latest navigation to the screen.
	visit *visit
}

type visit struct {
	fragment   string
	entry      manifest.Entry
	isFetching bool
	err        error
}

// NewScreen returns the screen at "#/example/ID" and "#/example/ID/ACTION". It also adds the title and credit of an
// open hosted table to the status bar, and applies the compact view if the URL requests it.
func NewScreen(s *session.Session) shell.Screen {
	v := &linkScreen{Session: s, visit: new(visit)}
	renderStatus, renderCompactBar := s.RenderStatus, applyCompactView()
	s.RenderStatus = func() g.Node { return g.Group{renderCompactBar(), v.renderCredit(), renderStatus()} }
	return shell.Screen{Path: manifest.RoutePath, Render: v.renderScreen, OnEnter: func(arg string) {
		current := &visit{fragment: dom.GetFragment(), isFetching: true}
		v.visit = current
		s.Reader.ResetStatus()
		current.err = v.followLink(current, arg)
		current.isFetching = false
	}}
}

// isCurrent reports whether the user is still waiting on that visit.
func (v *linkScreen) isCurrent(current *visit) bool {
	return v.visit == current && dom.GetFragment() == current.fragment
}

// followLink performs the action in arg, "ID" or "ID/ACTION". It replaces the link's history entry, so that Back does
// not repeat the action.
func (v *linkScreen) followLink(current *visit, arg string) (err error) {
	id, actionText, _ := strings.Cut(strings.TrimRight(arg, "/.,;)"), "/") // a link copied from a sentence may include trailing punctuation
	if current.entry, err = v.FindHostedEntry(id); err != nil || !v.isCurrent(current) {
		return err
	}
	action := manifest.Action(actionText)
	switch action {
	case manifest.OpenLesson:
		v.RedirectTo("#/lesson/hosted/" + id)
		return nil
	case manifest.OpenTable, manifest.RunRecipe:
	default:
		return fmt.Errorf("this link ends in %.40q: after the example's id it may have only /%s or /%s", actionText, manifest.RunRecipe, manifest.OpenLesson)
	}
	v.ScheduleRender()
	example, err := v.LoadHostedExample(id)
	if err != nil || !v.isCurrent(current) {
		return err
	}
	current.isFetching = false
	r := cmp.Or(example.Recipe, recipe.New(""))
	v.Reader.ReadSource(example.Source, r.Import, func(d *workspace.Dataset) {
		if v.isCurrent(current) {
			current.err = v.showExample(example, d, action)
		}
	})
	return current.err
}

// showExample makes d, the example's table, the open table. The visitor's earlier choices for the same file are not
// restored, so a link gives everyone the same numbers.
func (v *linkScreen) showExample(example *session.HostedExample, d *workspace.Dataset, action manifest.Action) error {
	v.SetDataset(d, recipe.View{})
	v.Hosted.EntryByDataHash[d.Hash] = example.Entry
	studyID := "find-groups"
	if r := example.Recipe; r != nil {
		if err := v.SetView(r.View); err != nil {
			return &manifest.EntryError{ID: example.ID, Err: fmt.Errorf("its recipe %s does not fit %s: %w", example.RecipePath, example.DataPath, err)}
		}
		v.SetRecipe(r)
		studyID = r.Study
	} else if v.Outcome() != nil {
		studyID = "compare"
	}
	v.RedirectTo("#/data")
	if action == manifest.RunRecipe {
		v.RunAndShow(d, v.GetDraftRecipe(studyID))
	}
	return nil
}

func (v *linkScreen) renderScreen() g.Node {
	current := v.visit
	heading := components.RenderHeading(cmp.Or(current.entry.Title, "Example"), current.entry.Description)
	if current.isFetching {
		return g.Group{heading, session.RenderActivity("Fetching the example…", "", -1)}
	}
	return g.Group{
		heading,
		h.Div(h.ID("example-failure"), h.Class("stack"), components.RenderError(current.err), v.Reader.RenderStatus()),
		g.If(!v.Reader.IsBusy(), components.RenderRow(components.RenderLink("Go to the start page", "#/"))),
	}
}

// renderCredit returns the title and credit of the hosted table that the current screen is about, or nil.
func (v *linkScreen) renderCredit() g.Node {
	var dataHash string
	switch path, arg := v.CurrentRoute(); path {
	case "data", "explore", "study":
		if v.Data != nil {
			dataHash = v.Data.Hash
		}
	case "run":
		for _, r := range v.Workspace.Listing().Runs {
			if r.ID == arg {
				dataHash = r.Data.Hash
			}
		}
	}
	entry, ok := v.Hosted.EntryByDataHash[dataHash]
	return g.If(ok, h.P(h.ID("hosted-credit"), h.Class("hint"), h.Strong(g.Text(entry.Title)), g.If(entry.Credit != "", g.Text(" · "+entry.Credit))))
}
