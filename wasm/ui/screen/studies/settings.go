//go:build js && wasm

package studies

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/metric"
	"pare/core/result"
	"pare/core/table"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
)

// The setting that says how a numeric outcome is read, and its values.
const taskSetting, classification, regression = "task", "classification", "regression"

// primarySettings lists, in order, the settings that are shown outside Advanced, where a study has them.
var primarySettings = []string{"positive", "most", "metric", "clusters", "text"}

func (s *setupScreen) hasTaskSetting() bool {
	return slices.ContainsFunc(s.study.Params, func(p estimator.Param) bool { return p.Name == taskSetting })
}

// getTargetKind returns how the study will read the outcome, or 0 if it reads none.
func (s *setupScreen) getTargetKind() dataset.TargetKind {
	task := s.GetDraftRecipe(s.study.ID).Settings[taskSetting]
	switch {
	case !s.study.IsSupervised:
		return 0
	case task == regression, task != classification && s.hasTaskSetting() && s.GetRolesReport().IsNumeric:
		return dataset.NumericTarget
	}
	return dataset.ClassTarget
}

// setSetting sets or, if value is blank, deletes a setting of the draft, and deletes staleNames.
func (s *setupScreen) setSetting(name, value string, staleNames ...string) {
	r := s.GetDraftRecipe(s.study.ID)
	if r.Settings[name] = strings.TrimSpace(value); r.Settings[name] == "" {
		delete(r.Settings, name)
	}
	for _, staleName := range staleNames {
		delete(r.Settings, staleName)
	}
	s.SetRecipe(r)
}

// resetOutcomeSettings deletes the settings that were chosen for the previous outcome.
func (s *setupScreen) resetOutcomeSettings() {
	if s.hasTaskSetting() {
		s.setSetting(taskSetting, "", "metric", result.SizeSetting)
	}
}

func (s *setupScreen) newForm(params estimator.Params) components.Form {
	form := components.Form{Params: params, Columns: s.ColumnNames(), Classes: s.GetRolesReport().Classes}
	if s.planned != nil {
		form.Resolved = s.planned.Settings
	}
	return form
}

// renderPrimarySettings returns the fields of primarySettings that suit the outcome.
func (s *setupScreen) renderPrimarySettings() g.Node {
	var params estimator.Params
	kind, settings := s.getTargetKind(), s.GetDraftRecipe(s.study.ID).Settings
	for _, name := range primarySettings {
		index := slices.IndexFunc(s.study.Params, func(p estimator.Param) bool { return p.Name == name })
		if index < 0 || name == "positive" && kind == dataset.NumericTarget && settings[name] == "" {
			continue
		}
		p := s.study.Params[index]
		if name == "positive" && s.canSearch() {
			p.Help = "Sensitivity, PPV and the ROC curve refer to it."
		}
		if name == "metric" {
			p.Help = "The score by which pipelines are compared."
			p.Choices = slices.DeleteFunc(slices.Clone(p.Choices), func(id string) bool {
				m := metric.FindMetric(id, kind)
				return id != p.Default && (m == nil || !m.IsSelectionMetric)
			})
		}
		params = append(params, p)
	}
	form := s.newForm(params)
	form.ID, form.Values, form.OnChange = "setting", settings, func(name, value string) { s.setSetting(name, value) }
	return g.Group{
		form.RenderFields(),
		g.Iff(cmp.Or(settings[result.SizeSetting], result.RecommendedSize) != result.RecommendedSize, func() g.Node {
			return components.RenderCallout(components.Info, components.RenderParagraph("The result will be for the size that you chose, "+settings[result.SizeSetting]+"."),
				components.RenderTextButton("Use the recommended size", on.HandleClick(func() { s.setSetting(result.SizeSetting, "") })))
		}),
	}
}

// renderTaskPicker returns the choice between classes and a number, or nil unless the outcome can be either.
func (s *setupScreen) renderTaskPicker() g.Node {
	if outcome := s.Outcome(); outcome == nil || outcome.Kind != table.Numeric || !s.hasTaskSetting() {
		return nil
	}
	value := classification
	if s.getTargetKind() == dataset.NumericTarget {
		value = regression
	}
	return components.RenderRow(h.Label(h.For("setting-task"), g.Text("Predict it as")),
		components.RenderSelect(value, []components.Option{{Value: classification, Label: "Classes (classification)"}, {Value: regression, Label: "A number (regression)"}},
			func(task string) { s.setSetting(taskSetting, task, "metric", "positive", result.SizeSetting) }, h.ID("setting-task")))
}

func (s *setupScreen) renderAdvancedSettings() g.Node {
	r := s.GetDraftRecipe(s.study.ID)
	params := slices.DeleteFunc(slices.Clone(s.study.Params), func(p estimator.Param) bool {
		// The task is among the other settings only if renderTaskPicker cannot undo it.
		return slices.Contains(primarySettings, p.Name) || p.Name == taskSetting && (s.renderTaskPicker() != nil || r.Settings[p.Name] != regression)
	})
	download := r
	if plan, isCurrent := s.GetPlan(s.study); isCurrent && plan.Err == nil {
		download = plan.Value.Recipe
	}
	// A study whose purpose is its grid, or a recipe that brings one, starts open.
	isOpen := s.study.ModelKind != "" && (!s.canSearch() || len(r.Pipelines)+len(r.Models) > 0)
	return components.RenderCollapsibleCard(isOpen, "settings", "Advanced", describeChangedSettings(params, r),
		g.Iff(s.study.ModelKind != "", s.renderGrid),
		s.RenderRecipeForm(s.newForm(params), r, func(edited *recipe.Recipe) {
			latest := s.GetDraftRecipe(s.study.ID) // the grid may have changed since r was drawn
			latest.Settings, latest.Seed = edited.Settings, edited.Seed
			s.SetRecipe(latest)
		}),
		components.RenderRow(
			session.RenderRecipeButton("Download the recipe", download),
			session.RenderFileButton("load-recipe", "Load a recipe", s.HandleFiles, h.Accept(".json")),
			components.RenderTextButton("Back to the defaults", on.HandleClick(func() { s.SetRecipe(recipe.New(s.study.ID)); s.selectStudy(s.study.ID) })),
		),
	)
}

// describeChangedSettings lists the settings of r that differ from the defaults in params.
func describeChangedSettings(params estimator.Params, r *recipe.Recipe) string {
	var changed, titles []string
	if len(r.Pipelines)+len(r.Models) > 0 {
		changed = append(changed, "Your own grid")
	}
	for _, p := range params {
		titles = append(titles, p.Title)
		if value, isSet := r.Settings[p.Name]; isSet && value != p.Default {
			changed = append(changed, p.Title+": "+components.FormatChoice(p, value))
		}
	}
	if r.Seed != recipe.New("").Seed {
		changed = append(changed, "Seed: "+strconv.FormatUint(r.Seed, 10))
	}
	if len(changed) == 0 {
		return result.FormatList(append(titles, "Seed"), 3) + ", at their defaults"
	}
	return result.FormatList(changed, 4)
}
