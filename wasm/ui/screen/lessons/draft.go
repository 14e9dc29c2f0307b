//go:build js && wasm

package lessons

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/lesson"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/workspace"
)

// Draft is the text that a teacher has typed for one run. It is stored as JSON in the tab state, so its fields' names
// must not change.
type Draft struct {
	Title, Introduction, Questions string

	save func()
}

// DraftStore maps a run's id to its draft, which the link editor and the Publish screen share.
type DraftStore map[string]*Draft

// LoadDraft returns the draft for run: the one in memory, else the one in the tab state, else one titled as the run.
func (drafts DraftStore) LoadDraft(w *workspace.Workspace, run *workspace.Run) *Draft {
	if drafts[run.ID] == nil {
		draft, key := &Draft{Title: run.Name}, "lesson-draft:"+run.ID
		w.LoadTabState(key, draft)
		draft.save = func() { w.SaveTabState(key, draft) }
		drafts[run.ID] = draft
	}
	return drafts[run.ID]
}

// BuildText returns the draft as a lesson's text.
func (d *Draft) BuildText() lesson.Text {
	return lesson.Text{Title: strings.TrimSpace(d.Title), Introduction: strings.TrimSpace(d.Introduction), Questions: lesson.SplitLines(d.Questions)}
}

// RenderFields returns the draft's three fields.
func (d *Draft) RenderFields() g.Node {
	newSetter := func(field *string) func(string) { return func(text string) { *field = text; d.save() } }
	return g.Group{
		components.RenderField("lesson-title", "Title", "", components.RenderTextInput(d.Title, h.ID("lesson-title"), on.HandleInput(newSetter(&d.Title)))),
		renderTextArea("lesson-introduction", "Introduction", "What students should read first. Plain text.", 5, d.Introduction, newSetter(&d.Introduction)),
		renderTextArea("lesson-questions", "Questions", "One on each line, up to "+strconv.Itoa(lesson.MaxQuestionCount)+".", 5, d.Questions, newSetter(&d.Questions)),
	}
}
