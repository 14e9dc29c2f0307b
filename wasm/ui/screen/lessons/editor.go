//go:build js && wasm

package lessons

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"syscall/js"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/lesson"
	"pare/wasm/dom"
	"pare/wasm/rpc"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

type editorScreen struct {
	*session.Session
	// run is nil while loading, and if loading failed with err.
	run   *workspace.Run
	err   error
	draft *Draft
	// hostedID is the id of the entry that hosts the run's table, or "".
	hostedID   string
	copiedLink string
}

// NewEditorScreen returns the screen at "#/make-lesson/ID", which encodes the run with that id as a lesson link.
func NewEditorScreen(s *session.Session, drafts DraftStore) shell.Screen {
	current := &editorScreen{Session: s}
	return shell.Screen{Path: "make-lesson", ParentPath: "lessons", Render: func() g.Node { return current.renderScreen() }, OnEnter: func(id string) {
		m := &editorScreen{Session: s}
		current = m
		m.err = m.loadRun(id, drafts)
	}}
}

func (m *editorScreen) loadRun(id string, drafts DraftStore) error {
	run, err := m.Workspace.LoadRun(context.Background(), id)
	if err != nil {
		return err
	}
	if run.Data.Example == "" {
		_, entry, err := m.ReopenHostedData(run.Record)
		if err != nil {
			return lesson.ErrPrivateData
		}
		m.hostedID = entry.ID
	}
	m.run, m.draft = run, drafts.LoadDraft(m.Workspace, run)
	return nil
}

func (m *editorScreen) buildLesson() *lesson.Lesson {
	return &lesson.Lesson{Text: m.draft.BuildText(), Example: m.run.Data.Example, Hosted: m.hostedID, Recipe: m.run.Recipe}
}

func (m *editorScreen) renderScreen() g.Node {
	const title = "Make a lesson link"
	if m.err != nil || m.run == nil {
		return g.Group{components.RenderHeading(title, ""), components.RenderError(m.err), components.RenderRow(components.RenderLink("Lessons", "#/lessons"))}
	}
	return g.Group{
		components.RenderHeading(title, "Students start from “"+m.run.Name+"” on "+m.run.Data.Name+", with its settings and seed.",
			components.RenderLink("Back to the result", session.GetRunAddress(m.run.ID))),
		h.Div(h.Class("grid lesson-editor"),
			components.RenderCard("The lesson", m.draft.RenderFields()),
			components.RenderCard("Its link", m.renderLink()),
		),
	}
}

func (m *editorScreen) renderLink() g.Node {
	code, err := m.buildLesson().EncodeLink()
	if err != nil {
		return components.RenderError(err)
	}
	baseURL, _, _ := strings.Cut(dom.Window().Get("location").Get("href").String(), "#")
	link := baseURL + formatLessonFragment(code)
	return g.Group{
		components.RenderHint("It holds your text, the recipe and the table's name. It changes as you type, and nothing is uploaded."),
		h.Textarea(h.ID("lesson-link"), h.Aria("label", "The lesson's link"), h.ReadOnly(), h.Rows("6"), g.Text(link)),
		components.RenderRow(
			components.RenderPrimaryButton("Copy the link", on.HandleClick(func() { m.copyToClipboard(link) })),
			components.RenderLink("Try it as a student", formatLessonFragment(code)),
			h.Span(h.Role("status"), g.If(m.copiedLink == link, components.RenderBadge(components.Success, "Copied"))),
		),
		g.If(isLocalHost(), components.RenderMessage(components.Warning, "This copy of Pare is on your own computer, so others cannot open its address. "+
			"Make the link on a hosted copy, or have students add the part from “#” on to the address of their own.")),
	}
}

func isLocalHost() bool {
	host := dom.Window().Get("location").Get("hostname").String()
	return host == "" || host == "localhost" || host == "127.0.0.1" || host == "[::1]"
}

func (m *editorScreen) copyToClipboard(link string) {
	var promise js.Value
	err := rpc.CatchException(func() { promise = dom.Window().Get("navigator").Get("clipboard").Call("writeText", link) })
	if err == nil {
		_, err = rpc.AwaitPromise(promise)
	}
	if err != nil {
		dom.GetElementByID("lesson-link").Call("select")
		m.ReportError(errors.New("the browser does not let Pare copy the link: it is selected, so copy it yourself"))
		return
	}
	m.copiedLink = link
}

// renderTextArea returns a labelled textarea. onInput is called after each keystroke.
func renderTextArea(id, label, help string, rowCount int, value string, onInput func(string)) g.Node {
	// With autocomplete, the browser would store the text in its session history, which Erase cannot
	// clear. The HTML parser drops one newline after the opening tag, so one is prepended to preserve a
	// leading newline in value.
	return components.RenderField(id, label, help, h.Textarea(h.ID(id), h.Class("prose"), h.AutoComplete("off"), h.Rows(strconv.Itoa(rowCount)), h.Aria("describedby", id+"-help"), on.HandleInput(onInput), g.Text("\n"+value)))
}
