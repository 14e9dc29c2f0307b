//go:build js && wasm

package studies

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/example"
	"pare/core/format/recipe"
	"pare/core/run"
	"pare/core/study"
	"pare/wasm/ui/components"
	"pare/wasm/ui/editor/grid"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

type setupScreen struct {
	*session.Session
	// study is nil if the address names none.
	study             *study.Study
	pipelines, models grid.Editor
	// planned is the recipe of the last successful plan. It supplies the values that the user has not set.
	planned *recipe.Recipe
}

// NewSetupScreen returns the screen at "#/study/ID".
func NewSetupScreen(s *session.Session) shell.Screen {
	u := &setupScreen{Session: s}
	s.DropHandlers["study"] = func(files []workspace.File) { u.openSource(workspace.Source{Files: files}) }
	return shell.Screen{Path: "study", ParentPath: "studies", OnEnter: u.selectStudy, Render: u.renderScreen}
}

func (s *setupScreen) selectStudy(id string) {
	st, err := run.FindStudy(id)
	if s.study, s.planned = st, nil; err != nil {
		s.RedirectTo("#/studies")
		s.ReportError(err)
		return
	}
	s.resetEditors()
}

func (s *setupScreen) resetEditors() {
	st := s.study
	s.pipelines = grid.Editor{ID: "pipelines", Supervised: st.IsSupervised, OnChange: func(texts []string) { s.setGrid(texts, nil) }}
	s.models = grid.Editor{ID: "models", Supervised: st.IsSupervised, Models: st.ModelKind, OnChange: func(texts []string) { s.setGrid(nil, texts) }}
}

func (s *setupScreen) openSource(source workspace.Source) {
	s.planned = nil
	if s.OpenSource(source) {
		s.ScrollToElement("main h1")
	}
}

func (s *setupScreen) renderScreen() g.Node {
	st := s.study
	if st == nil {
		return nil
	}
	isReady := s.Data != nil || st.CanSimulate
	if isReady {
		if plan, isCurrent := s.GetPlan(st); isCurrent && plan.Err == nil {
			s.planned = plan.Value.Recipe
		}
	}
	return g.Group{
		components.RenderHeading(st.Title, st.Question),
		h.Div(h.ID("reader"), h.Class("pinned"), s.Reader.RenderStatus()),
		g.If(isReady, h.Div(h.ID("setup"), h.Class("card stack setup"),
			g.Iff(s.Data != nil && st.IsSupervised, func() g.Node { return s.RenderOutcomePicker(s.resetOutcomeSettings, s.renderTaskPicker()) }),
			g.Iff(isReady, s.renderPrimarySettings),
			g.Iff(isReady, s.renderPlan),
		)),
		g.If(s.Data == nil, h.Div(h.ID("choose-data"), h.Class("grid"), s.RenderDropZone(), components.RenderStack(s.renderExamples()))),
		g.Iff(isReady, s.renderAdvancedSettings),
		components.RenderCard("How it works", h.ID("about"), components.RenderParagraph(st.Help), components.RenderHint(st.Citation), g.If(s.Data != nil, components.RenderTileGrid(s.renderExamples(), s.renderSimulationButton()))),
	}
}

func (s *setupScreen) renderExamples() g.Node {
	return g.Map(listExamples(s.study), func(e *example.Example) g.Node {
		return components.RenderTileButton("Use the example: "+e.Title, e.Description, h.ID("example-"+e.ID), on.HandleClick(func() { s.openSource(workspace.Source{Example: e.ID}) }))
	})
}

func (s *setupScreen) renderSimulationButton() g.Node {
	return g.If(s.study.CanSimulate, components.RenderTileButton("Use no table", "The study then simulates its own data.", on.HandleClick(func() {
		s.SetDataset(nil, recipe.View{})
		s.ScrollToElement("main h1")
	})))
}

func (s *setupScreen) renderPlan() g.Node {
	plan, isCurrent := s.GetPlan(s.study)
	data := h.P(h.Strong(g.Text("With no file, this study simulates its own data.")))
	if s.Data != nil {
		data = h.P(h.Strong(g.Text(s.Data.Name)), g.Text(" · "+s.DescribeTable()+" · "), h.A(h.Href("#/data"), h.Aria("label", "Change the outcome or columns"), g.Text("Change")))
	}
	description := components.RenderHint("Working out the plan…")
	if s.hasInvalidGrid() {
		description = components.RenderMessage(components.Warning, "Correct the marked entry under Advanced before you run.")
	} else if plan.Err != nil {
		description = components.RenderError(plan.Err)
	} else if plan.Value.Recipe != nil {
		description = components.RenderHint(plan.Value.Description)
	}
	return h.Div(h.ID("plan"), h.Class("plan"), g.If(!isCurrent, h.Aria("busy", "true")),
		components.RenderStack(data, h.Div(h.Aria("live", "polite"), description)),
		components.RenderPrimaryButton("Run", h.ID("run"), components.DisableIf(plan.Err != nil && isCurrent || s.Reader.IsBusy() || s.hasInvalidGrid()), on.HandleClick(func() {
			// A click that moves the focus out of an invalid field arrives before the button is redrawn as disabled.
			if s.hasInvalidGrid() {
				s.ScrollToElement("#grid [aria-invalid], #grid textarea")
			} else {
				s.RunAndShow(s.Data, s.GetDraftRecipe(s.study.ID))
			}
		})),
	)
}
