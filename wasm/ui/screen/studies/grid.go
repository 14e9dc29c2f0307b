//go:build js && wasm

package studies

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// getGrid returns the user's pipelines and models or, for a list that the user has not edited, the planned one.
// A list is empty where the study searches.
func (s *setupScreen) getGrid() (pipelines, models []string) {
	r := s.GetDraftRecipe(s.study.ID)
	if s.planned == nil || s.canSearch() {
		return r.Pipelines, r.Models
	}
	if len(r.Pipelines) == 0 {
		r.Pipelines = s.planned.Pipelines
	}
	if len(r.Models) == 0 {
		r.Models = s.planned.Models
	}
	return r.Pipelines, r.Models
}

// canSearch reports whether the study searches for what its recipe's grid leaves empty.
func (s *setupScreen) canSearch() bool { return s.study.IsSupervised && s.study.ModelKind != "" }

// setGrid replaces pipelines or, if that is nil, models. It writes the other list into the draft, so that replanning
// cannot change it.
func (s *setupScreen) setGrid(pipelines, models []string) {
	r := s.GetDraftRecipe(s.study.ID)
	if r.Pipelines, r.Models = s.getGrid(); pipelines != nil {
		r.Pipelines = pipelines
	} else {
		r.Models = models
	}
	s.SetRecipe(r)
}

func (s *setupScreen) renderGrid() g.Node {
	pipelines, models := s.getGrid()
	s.pipelines.Target, s.models.Target = s.getTargetKind(), s.getTargetKind()
	return g.Group{
		g.Iff(s.canSearch(), func() g.Node { return s.renderSearchChoice(pipelines, models) }),
		g.If(len(pipelines)+len(models) > 0, h.Div(h.ID("grid"), h.Class("grid-editors"),
			g.Iff(len(pipelines) > 0, func() g.Node {
				return s.pipelines.RenderCard("Feature selection and reduction", "Ways to keep fewer columns. Each is tried at every one of its feature counts.", pipelines)
			}),
			g.Iff(len(models) > 0, func() g.Node {
				return s.models.RenderCard("Models", "Each is tried after every selection or reduction.", models)
			}),
		)),
	}
}

// renderSearchChoice returns the buttons that switch between the default search and a grid of the user's own.
func (s *setupScreen) renderSearchChoice(pipelines, models []string) g.Node {
	plan, isCurrent := s.GetPlan(s.study)
	isComplete, isEmpty := len(pipelines) > 0 && len(models) > 0, len(pipelines)+len(models) == 0
	text := "Pare searches over what this recipe leaves open."
	if isComplete {
		text = "Every pipeline below is tried with every model, in place of the default search."
	} else if isEmpty {
		text = "The default search chooses the selectors, sizes and models to try, and drops weak ones early."
	}
	return h.Div(h.Class("stack tight"), h.H3(g.Text("Pipelines to compare")), components.RenderHint(text), components.RenderRow(
		g.If(!isComplete, components.RenderButton("Use a grid of my own", h.ID("own-grid"), components.DisableIf(!isCurrent || plan.Err != nil), on.HandleClick(func() {
			if len(pipelines) == 0 {
				s.setGrid(plan.Value.SuggestedPipelines, nil)
			}
			if len(models) == 0 {
				s.setGrid(nil, plan.Value.SuggestedModels)
			}
			s.FocusElement("#default-search")
		}))),
		g.If(!isEmpty, components.RenderButton("Back to the default search", h.ID("default-search"), on.HandleClick(func() {
			r := s.GetDraftRecipe(s.study.ID)
			r.Pipelines, r.Models = nil, nil
			s.SetRecipe(r)
			s.resetEditors()
			s.FocusElement("#own-grid")
		}))),
	))
}

func (s *setupScreen) hasInvalidGrid() bool {
	return s.pipelines.HasInvalidInput() || s.models.HasInvalidInput()
}
