//go:build js && wasm

package session

import (
	"errors"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"pare/core/format/recipe"
	"pare/wasm/ui/components"
)

// RenderRecipeForm returns the fields for the settings and the seed of r. form must have its Params set. onChange
// receives a modified copy of r.
func (s *Session) RenderRecipeForm(form components.Form, r *recipe.Recipe, onChange func(*recipe.Recipe)) g.Node {
	changed := r.Clone() // shared by the fields, so that two changes between redraws both count
	form.ID, form.Values = "setting", r.Settings
	form.OnChange = func(name, value string) {
		if changed.Settings[name] = strings.TrimSpace(value); changed.Settings[name] == "" {
			delete(changed.Settings, name)
		}
		onChange(changed)
	}
	setSeed := func(text string) {
		seed, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
		if err != nil {
			s.ReportError(errors.New("the seed must be a whole number, such as 1"))
			return
		}
		changed.Seed = seed
		onChange(changed)
	}
	return form.RenderFields(components.RenderTextField("seed", "Seed", "The same seed gives the same result on every computer.",
		strconv.FormatUint(r.Seed, 10), setSeed, g.Attr("inputmode", "numeric")))
}
