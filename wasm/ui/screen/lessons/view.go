//go:build js && wasm

package lessons

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format/recipe"
	"pare/core/lesson"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/resultview"
	"pare/wasm/ui/session"
	"pare/wasm/workspace"
)

func (c *lessonScreen) renderScreen() g.Node {
	if c.lesson == nil && c.err == nil {
		return g.Group{components.RenderHeading("Lesson", ""), session.RenderActivity("Fetching the lesson…", "", -1)}
	}
	if c.lesson == nil {
		return g.Group{components.RenderHeading("This lesson cannot be opened", ""), components.RenderError(c.err), components.RenderRow(components.RenderLink("See the ready lessons", "#/lessons"))}
	}
	return g.Group{
		components.RenderHeading(c.lesson.Title, "", h.Span(h.ID("offline-status"), h.Role("status"), c.renderOfflineBadge())),
		h.Div(h.Class("lesson"),
			components.RenderStack(c.renderIntroduction(), c.renderSettings()),
			c.renderQuestions(),
			h.Div(h.ID("lesson-result"), h.Class("stack"), h.TabIndex("-1"), c.renderResult()),
		),
	}
}

func (c *lessonScreen) renderOfflineBadge() g.Node {
	if workspace.IsSingleFile() || workspace.IsAvailableOffline() && c.data.areFilesOffline {
		return components.RenderBadge(components.Success, "Ready offline")
	}
	return components.RenderBadge(components.Info, "Needs the network for now")
}

func (c *lessonScreen) renderIntroduction() g.Node {
	return components.RenderCard("", h.ID("lesson-introduction"),
		g.Map(lesson.SplitLines(c.lesson.Introduction), components.RenderParagraph),
		g.If(!c.isBuiltIn, components.RenderHint("The title, introduction and questions were written by whoever made this lesson.")),
		components.RenderHint("Study: "+c.study.Title+". Data: "+c.data.title+". "+c.data.credit),
		g.If(c.data.warning != "", components.RenderMessage(components.Warning, c.data.warning)),
		g.If(len(c.Attempts) == 0, c.renderRunButton("lesson-run", "Run the lesson")),
	)
}

func (c *lessonScreen) renderRunButton(id, label string) g.Node {
	if c.isRunning {
		label = "Running…"
	}
	return components.RenderPrimaryButton(label, h.ID(id), components.DisableIf(c.isRunning), on.HandleClick(c.runLesson))
}

func (c *lessonScreen) renderSettings() g.Node {
	r := c.Draft
	form := c.RenderRecipeForm(components.Form{Params: c.study.Params}, r, func(changed *recipe.Recipe) { c.Draft = changed; c.saveWorksheet() })
	return components.RenderCollapsedCard("lesson-settings", "Change the settings and run again", describeChanges(c.lesson.Recipe, r),
		g.Iff(c.study.ModelKind != "", func() g.Node {
			return g.Group{c.pipelineEditor.RenderCard("Feature selection and reduction", "", r.Pipelines), c.modelEditor.RenderCard("Models", "", r.Models)}
		}),
		form,
		components.RenderRow(c.renderRunButton("lesson-rerun", "Run again"),
			components.RenderTextButton("Back to the lesson's settings", on.HandleClick(func() { c.Draft = c.lesson.Recipe.Clone(); c.saveWorksheet() }))),
	)
}

// shownAttemptID identifies the badge that replaces the Show button of the selected attempt, and takes its focus.
const shownAttemptID = "shown-attempt"

func (c *lessonScreen) renderResult() g.Node {
	if c.selectedRun == nil {
		return g.Group{components.RenderError(c.err), g.If(len(c.Attempts) > 0, c.renderRunButton("lesson-run", "Run the lesson"))}
	}
	res := c.selectedRun.Result
	return g.Group{
		components.RenderError(c.err),
		resultview.RenderVerdict(res),
		g.If(len(c.Attempts) > 1, components.RenderCard("Your runs", h.ID("lesson-runs"), c.renderAttempts(func(index int) g.Node {
			if c.Attempts[index].RunID == c.selectedRun.ID {
				return h.Span(h.ID(shownAttemptID), h.TabIndex("-1"), components.RenderBadge(components.Info, "Shown"))
			}
			return components.RenderTextButton("Show", h.Aria("label", "Show run "+strconv.Itoa(index+1)), on.HandleClick(func() { c.selectAttempt(c.Attempts[index]) }))
		}))),
		c.viewer.RenderSections(res, components.RenderHint("The parts that show single rows were not stored. Run the lesson again to see them.")),
		resultview.RenderNotices("notices", components.Info, res.Notices),
	}
}

func (c *lessonScreen) renderQuestions() g.Node {
	var fields g.Group
	for index, question := range c.lesson.Questions {
		number := strconv.Itoa(index + 1)
		fields = append(fields, renderTextArea("answer-"+number, number+". "+question, "", 3, c.Answers[index], func(text string) { c.Answers[index] = text; c.saveWorksheet() }))
	}
	return components.RenderCard("Your answers", h.ID("lesson-answers"),
		h.Div(h.Class("stack questions"), fields,
			h.P(h.Class("hint"), g.Text("The file holds your answers and the result. Until you download it, your answers are only in this tab. On a shared computer, "),
				h.A(h.Href("#/privacy"), g.Text("erase your work")), g.Text(" when you have finished."))),
		h.Div(h.Class("submission"),
			components.RenderField("student-name", "Your name", "", components.RenderTextInput(c.Name, h.ID("student-name"), on.HandleInput(func(name string) { c.Name = name; c.saveWorksheet() }))),
			components.RenderPrimaryButton("Download the file to hand in", h.ID("hand-in"), components.DownloadIcon.RenderSVG(), on.HandleClick(c.downloadSubmission)),
			components.RenderError(c.submissionErr),
			h.Div(h.Role("status"), g.If(c.submissionFileName != "", components.RenderMessage(components.Success, "Hand in "+c.submissionFileName+", from your downloads."))),
		),
	)
}
