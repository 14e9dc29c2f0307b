//go:build js && wasm

// Package studies lists the studies and sets one up. All that it shows comes
// from their descriptions.
package studies

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/example"
	"pare/core/run"
	"pare/core/study"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
)

// NewListScreen returns the screen of all studies.
func NewListScreen(s *session.Session) shell.Screen {
	return shell.Screen{Path: "studies", NavLabel: "Studies", Render: func() g.Node {
		description := "Each study answers one question. Set it up for your own data, or see it run on an example."
		if s.Data != nil {
			description = "Each study answers one question. Set it up for " + s.Data.Name + ", or see it run on an example."
		}
		return g.Group{
			components.RenderHeading("Studies", description, components.RenderLink("Apply a saved model", "#/apply")),
			renderStudyGroup(s, "From five papers", run.PaperStudies),
			renderStudyGroup(s, "For any table", slices.DeleteFunc(slices.Clone(run.Studies), func(st *study.Study) bool { return slices.Contains(run.PaperStudies, st) })),
		}
	}}
}

func renderStudyGroup(s *session.Session, title string, studies []*study.Study) g.Node {
	return h.Section(h.Class("shelf stack"), h.H2(g.Text(title)), h.Div(h.Class("grid questions"), g.Map(studies, func(st *study.Study) g.Node { return renderStudyCard(s, st) })))
}

func renderStudyCard(s *session.Session, st *study.Study) g.Node {
	return h.Section(h.Class("card question"),
		h.H3(g.Text(st.Title)),
		components.RenderParagraph(st.Question),
		g.If(st.IsSupervised, components.RenderHint("Needs an outcome.")),
		components.RenderRow(
			components.RenderLink("Set up", session.FormatStudyAddress(st.ID), h.Aria("label", "Set up "+st.Title)),
			g.Map(listExamples(st), func(e *example.Example) g.Node {
				return g.If(!e.IsLarge, components.RenderTextButton("Example: "+e.Title, h.ID("example-"+e.ID), h.Title(e.Description), on.HandleClick(func() { s.RunExample(e) })))
			}),
		),
	)
}

func listExamples(st *study.Study) []*example.Example {
	return slices.DeleteFunc(slices.Clone(example.All), func(e *example.Example) bool { return e.Study != st.ID })
}
