//go:build js && wasm

package lessons

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format/recipe"
	"pare/core/lesson"
	"pare/core/registry"
	"pare/wasm/ui/components"
	"pare/wasm/workspace"
)

// worksheet is a student's input for one lesson. It is stored as JSON, so its fields' names must not
// change.
type worksheet struct {
	Name    string
	Answers []string
	// Draft is the lesson's recipe, with the student's changes.
	Draft    *recipe.Recipe
	Attempts []attempt
}

// attempt is one run of the lesson.
type attempt struct{ RunID, Changes, Headline string }

// loadWorksheet returns the worksheet in the tab state under key, or an empty one. Tab state is deleted
// with the tab, so the next user of a shared computer cannot read it.
func loadWorksheet(w *workspace.Workspace, key string, l *lesson.Lesson) *worksheet {
	if stored := new(worksheet); w.LoadTabState(key, stored) && stored.Draft != nil && len(stored.Answers) == len(l.Questions) {
		return stored
	}
	return &worksheet{Answers: make([]string, len(l.Questions)), Draft: l.Recipe.Clone()}
}

// describeChanges lists the pipelines, models, settings and seed in which modified differs from original.
func describeChanges(original, modified *recipe.Recipe) string {
	var changed []string
	for _, list := range [][2][]string{{original.Pipelines, modified.Pipelines}, {original.Models, modified.Models}} {
		before, after := listPipelineTitles(list[0]), listPipelineTitles(list[1])
		for _, title := range slices.Concat(after, before) {
			if !slices.Contains(before, title) {
				changed = append(changed, "with "+title)
			} else if !slices.Contains(after, title) {
				changed = append(changed, "without "+title)
			}
		}
	}
	settings := maps.Clone(original.Settings)
	maps.Copy(settings, modified.Settings)
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if value := modified.Settings[name]; value != original.Settings[name] {
			changed = append(changed, name+" = "+value)
		}
	}
	if modified.Seed != original.Seed {
		changed = append(changed, "seed "+strconv.FormatUint(modified.Seed, 10))
	}
	if len(changed) == 0 {
		return "As the lesson sets it"
	}
	return "Changed: " + strings.Join(changed, "; ")
}

func listPipelineTitles(pipelines []string) []string {
	var list []string
	for _, text := range pipelines {
		p, _ := registry.ParsePipeline(text) // lessons and editors contain only valid pipelines
		list = append(list, p.Title())
	}
	return list
}

// renderAttempts returns the list of attempts. renderAction, if non-nil, returns a control for the
// attempt at an index.
func (s *worksheet) renderAttempts(renderAction func(index int) g.Node) g.Node {
	var items g.Group
	for index, a := range s.Attempts {
		items = append(items, h.Li(h.Strong(g.Text(a.Changes+". ")), g.Text(a.Headline+" "), g.Iff(renderAction != nil, func() g.Node { return renderAction(index) })))
	}
	return h.Ol(h.Class("bullets"), items)
}

// renderPreface returns the answers and attempts as the preface of a report on the attempt at attemptIndex.
func (s *worksheet) renderPreface(l *lesson.Lesson, attemptIndex int) g.Node {
	var answers g.Group
	for index, question := range l.Questions {
		answer := components.RenderHint("Not answered.")
		if text := strings.TrimSpace(s.Answers[index]); text != "" {
			answer = h.P(h.Class("typed"), g.Text(text))
		}
		answers = append(answers, h.H3(g.Text(strconv.Itoa(index+1)+". "+question)), h.Div(h.Class("answer"), answer))
	}
	return g.Group{
		h.P(g.Text("Handed in by "), h.Strong(g.Text(s.Name))),
		g.Map(lesson.SplitLines(l.Introduction), components.RenderParagraph),
		g.If(len(answers) > 0, h.Section(h.H2(g.Text("Answers")), answers)),
		h.Section(h.H2(g.Text("Runs")), s.renderAttempts(nil), components.RenderHint("The rest of this report is the result of run "+strconv.Itoa(attemptIndex+1)+".")),
	}
}
