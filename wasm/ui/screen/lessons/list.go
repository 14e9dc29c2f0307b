//go:build js && wasm

// Package lessons implements the teaching screens: the list of built-in lessons, the student's view of
// a lesson, the lesson link editor and the table of hand-ins.
package lessons

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/lesson"
	"pare/wasm/ui/components"
	"pare/wasm/ui/shell"
)

// NewListScreen returns the screen at "#/lessons".
func NewListScreen() shell.Screen {
	return shell.Screen{Path: "lessons", NavLabel: "Lessons", Render: func() g.Node {
		return g.Group{
			components.RenderHeading("Lessons", "Run a small study, answer a few questions about it, and hand in one file. Everyone gets the same numbers.",
				components.RenderLink("Check hand-ins", handInsFragment)),
			components.RenderTileGrid(g.Map(lesson.BuiltIn, func(e *lesson.Entry) g.Node {
				return components.RenderTile(formatLessonFragment(e.ID), e.Title, e.Description)
			})),
			components.RenderCard("Make your own",
				h.Ol(h.Class("bullets"),
					h.Li(g.Text("Run any study on your own table or an example, with the settings that you want your class to start from.")),
					h.Li(g.Text("Under Export, press “Publish, with the data”, and write a title, an introduction and your questions.")),
					h.Li(g.Text("Send the HTML file, which works by double click. For an example, “Make a lesson link” gives a link that holds no data.")),
				),
				components.RenderLink("Choose a study", "#/studies"),
			),
		}
	}}
}

// formatLessonFragment returns the URL fragment of the lesson with that id or encoded content.
func formatLessonFragment(code string) string { return "#/lesson/" + code }
