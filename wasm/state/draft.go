package state

import (
	"maps"
	"slices"

	"pare/core/estimator"
	"pare/core/format/recipe"
)

// RemoveClassSettings deletes from draft each setting that names a class of the
// outcome. params describes the settings of the draft's study.
func RemoveClassSettings(draft *recipe.Recipe, params estimator.Params) {
	for _, param := range params {
		if param.Type == estimator.Class {
			delete(draft.Settings, param.Name)
		}
	}
}

// RemovePlannedDefaults returns a copy of planned, a finished run's recipe, without the
// defaults that planning wrote out, so that only the user's edits remain. planRecipe must
// write out a recipe's defaults for that run's table and roles; if it fails, nothing is removed.
func RemovePlannedDefaults(planned *recipe.Recipe, planRecipe func(*recipe.Recipe) (*recipe.Recipe, error)) *recipe.Recipe {
	edits, request := planned.Clone(), recipe.New(planned.Study)
	defaults, err := planRecipe(request)
	if err != nil {
		return edits
	}
	maps.DeleteFunc(edits.Settings, func(name, value string) bool { return defaults.Settings[name] == value })
	maps.Copy(request.Settings, edits.Settings)
	if defaults, err = planRecipe(request); err != nil { // the default grid depends on the settings
		return edits
	}
	if slices.Equal(edits.Pipelines, defaults.Pipelines) {
		edits.Pipelines = nil
	}
	if slices.Equal(edits.Models, defaults.Models) {
		edits.Models = nil
	}
	return edits
}
