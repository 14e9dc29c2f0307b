//go:build js && wasm

package data

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/example"
	"pare/core/format"
	"pare/core/run"
	"pare/core/study"
	"pare/core/table"
	"pare/core/table/load"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
)

const predictID, findGroupsID = "compare", "find-groups"

// listSuggestedStudies returns the studies, other than Predict and Find groups, that suit the open table, the most likely first.
func (s *screen) listSuggestedStudies() []*study.Study {
	ids := []string{"pca-vs-spqr"}
	if slices.ContainsFunc(s.Columns, func(c table.Summary) bool { return c.Kind == table.Text && c.Role == table.Feature }) {
		ids = append([]string{"text-reduction"}, ids...)
	}
	if slices.ContainsFunc(s.Data.Files, func(f format.File) bool { return load.Part(f.Part) == load.Search || session.IsFITS(f.Name) }) {
		ids = append([]string{"pca-dimensions"}, ids...)
	}
	if e, err := example.FindByID(s.Data.Example); err == nil {
		ids = append([]string{e.Study}, ids...)
	}
	var studies []*study.Study
	for _, id := range ids {
		if st, err := run.FindStudy(id); err == nil && id != predictID && id != findGroupsID && !slices.Contains(studies, st) && (!st.IsSupervised || s.Outcome() != nil) {
			studies = append(studies, st)
		}
	}
	return studies
}

// renderStudyCards returns the three choices, and under them the other studies that suit the table.
func (s *screen) renderStudyCards() g.Node {
	hasOutcome := s.Outcome() != nil
	return h.Div(h.ID("questions"), h.Class("stack"),
		h.Div(h.Class("grid questions"),
			s.renderChoiceCard(predictID, hasOutcome),
			s.renderChoiceCard(findGroupsID, !hasOutcome),
			h.Section(h.Class("card question"), h.H2(g.Text("Explore")), components.RenderParagraph("What does the table look like, and which rows stand out?"),
				components.RenderHint("Principal components, outliers, correlations and the top-ranked columns."), components.RenderRow(components.RenderLink("Explore", "#/explore", h.ID("choose-explore")))),
		),
		components.RenderRow(components.RenderHint("Or run a study:"), g.Map(s.listSuggestedStudies(), func(st *study.Study) g.Node {
			return components.RenderTextButton(st.Title, h.Title(st.Question), s.bindRunButton(st, false))
		}), h.A(h.Class("button quiet"), h.Href("#/studies"), g.Text("All studies"))),
	)
}

func (s *screen) renderChoiceCard(studyID string, isPrimary bool) g.Node {
	st, err := run.FindStudy(studyID)
	if err != nil {
		return components.RenderError(err)
	}
	plan, isCurrent := s.GetPlan(st)
	renderButton, description := components.RenderButton, components.RenderHint(plan.Value.Description)
	switch {
	case st.IsSupervised && s.Outcome() == nil:
		description = components.RenderHint("Choose an outcome above to predict it.")
	case plan.Err != nil:
		description = components.RenderMessage(components.Warning, components.FormatSentence(plan.Err.Error()))
	case isPrimary:
		renderButton = components.RenderPrimaryButton
	}
	return h.Section(h.ID("question-"+st.ID), h.Class("card question"), g.If(!isCurrent, h.Aria("busy", "true")),
		h.H2(g.Text(st.Title)),
		h.P(h.ID("asks-"+st.ID), g.Text(st.Question)),
		description,
		components.RenderRow(
			renderButton(st.Title, h.Aria("describedby", "asks-"+st.ID), s.bindRunButton(st, plan.Err != nil && isCurrent)),
			h.A(h.Class("button quiet"), h.Href(session.FormatStudyAddress(st.ID)), h.Aria("label", "Settings of "+st.Title), g.Text("Settings")),
		),
	)
}

// bindRunButton returns the attributes of a button that runs the draft recipe of st.
func (s *screen) bindRunButton(st *study.Study, isDisabled bool) g.Node {
	return g.Group{h.ID("run-" + st.ID), components.DisableIf(isDisabled || s.Reader.IsBusy()), on.HandleClick(func() { s.RunAndShow(s.Data, s.GetDraftRecipe(st.ID)) })}
}
