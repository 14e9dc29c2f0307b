//go:build js && wasm

// Package home is the first screen: what Pare does, and the ways to start.
package home

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/example"
	"pare/core/format"
	"pare/core/lesson"
	"pare/core/run"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/screen/hosted"
	"pare/wasm/ui/screen/library"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

// tilesPerRow is the number of tiles that fit in one row on a laptop screen.
const tilesPerRow = 4

// New returns the screen.
func New(s *session.Session) shell.Screen {
	return shell.Screen{NavLabel: "Start", Render: func() g.Node {
		hasBuiltIn := !s.Hosted.HideBuiltIn
		return g.Group{renderUnfinishedRuns(s), renderHero(s), hosted.RenderSection(s), g.If(hasBuiltIn, renderExamples(s)), renderRecentRuns(s), g.If(hasBuiltIn, renderLessons())}
	}}
}

func renderUnfinishedRuns(s *session.Session) g.Node {
	return h.Div(h.ID("unfinished"), h.Class("stack"), g.Map(s.Workspace.Listing().Unfinished, func(r format.Record) g.Node { return library.RenderUnfinishedRun(s, r) }))
}

func renderHero(s *session.Session) g.Node {
	return h.Div(h.ID("hero"), h.Class("hero"),
		components.RenderStack(
			h.H1(h.TabIndex("-1"), g.Text("Find the few columns that matter")),
			h.P(h.Class("lead"), g.Text("Give Pare a table. It names the columns that predict an outcome or set groups apart, and says how sure that is.")),
			s.RenderDropZone(),
			h.P(h.Class("promise"), components.LockIcon.RenderSVG(),
				h.Span(g.Text("Your data stays in this browser. "), h.A(h.Href("#/privacy"), g.Text("What is stored")))),
		),
		h.Div(h.Class("result-picture"), h.Role("img"), h.Aria("label", "A result for the example Breast tumours: the chosen columns, beside a curve of score against number of columns")),
	)
}

func renderTileSection(id, title string, aside g.Node, tiles ...g.Node) g.Node {
	return h.Section(h.ID(id), h.Class("shelf stack"), h.Div(h.Class("shelf-head"), h.H2(g.Text(title)), h.Span(h.Class("hint"), aside)), components.RenderTileGrid(tiles...))
}

// renderExamples returns the examples of Predict and Find groups, and then one for each paper's study.
func renderExamples(s *session.Session) g.Node {
	var generalTiles, paperTiles g.Group
	for _, st := range run.Studies {
		for _, e := range example.All {
			switch {
			case e.Study != st.ID || e.IsLarge:
			case slices.Contains(run.PaperStudies, st):
				paperTiles = append(paperTiles, renderExampleTile(s, e, st.Title, e.Title))
			default:
				generalTiles = append(generalTiles, renderExampleTile(s, e, e.Title, st.Title))
			}
		}
	}
	return g.Group{
		renderTileSection("examples", "Or try an example", g.Text("Each runs in one click."), generalTiles...),
		renderTileSection("paper-examples", "Studies from five papers", h.A(h.Href("#/studies"), g.Text("Set one up for your data")), paperTiles...),
	}
}

func renderExampleTile(s *session.Session, e *example.Example, title, footer string) g.Node {
	return components.RenderTileButton(title, e.Description, h.ID("example-"+e.ID), on.HandleClick(func() { s.RunExample(e) }), h.Span(h.Class("foot"), g.Text(footer)))
}

func renderLessons() g.Node {
	return renderTileSection("lessons", "Learn by doing", h.A(h.Href("#/lessons"), g.Text("All lessons")),
		g.Map(lesson.BuiltIn[:min(len(lesson.BuiltIn), tilesPerRow)], func(e *lesson.Entry) g.Node { return components.RenderTile("#/lesson/"+e.ID, e.Title, e.Description) }))
}

func renderRecentRuns(s *session.Session) g.Node {
	runs := s.Workspace.Listing().Runs
	if len(runs) == 0 {
		return nil
	}
	return renderTileSection("recent", "Recent runs", h.A(h.Href("#/saved"), g.Text("All saved runs")),
		g.Map(runs[:min(len(runs), tilesPerRow)], func(r workspace.ListedRun) g.Node {
			return components.RenderTile(session.GetRunAddress(r.ID), r.Name, r.Headline, h.Span(h.Class("foot"), g.Text(session.FormatProvenance(r.Record))))
		}))
}
