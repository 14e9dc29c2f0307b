package state

import (
	"maps"
	"slices"
	"strings"

	"pare/core/format/recipe"
	"pare/core/table"
	"pare/core/table/prepare"
)

// newTableWithoutRows returns a table with the names, types and roles in summaries.
func newTableWithoutRows(name string, summaries []table.Summary) *table.Table {
	t := &table.Table{Name: name, Columns: make([]table.Column, len(summaries))}
	for j, c := range summaries {
		t.Columns[j] = table.Column{Name: c.Name, Kind: c.Kind, Role: c.Role, RoleReason: c.RoleReason}
	}
	return t
}

// SetPreparation updates Columns with the labels and the summaries of the derived columns, which only a worker can compute.
func (v *TableView) SetPreparation(report prepare.Report) {
	v.preparation = report
	v.SetExplanations(v.explanations)
}

// listSummaries returns a new slice with the summaries of the columns as read, and then of the derived ones.
func (v *TableView) listSummaries() []table.Summary {
	summaries := slices.Clone(v.summaries)
	for _, c := range v.overridden[len(summaries):] {
		summary := table.Summary{Name: c.Name, Kind: c.Kind, IsDerived: true}
		if k := slices.IndexFunc(v.preparation.DerivedColumns, func(s table.Summary) bool { return s.Name == c.Name }); k >= 0 {
			summary = v.preparation.DerivedColumns[k]
		}
		summaries = append(summaries, summary)
	}
	for j := range summaries {
		summaries[j].Label = v.preparation.Labels[summaries[j].Name]
	}
	return summaries
}

// FindClassFilter returns the index in View.Where of the filter that lists the classes to compare, or -1, and those classes.
func (v *TableView) FindClassFilter() (index int, classes []string) {
	return v.View.FindClassFilter(&table.Table{Columns: v.overridden})
}

// ListIncludedClasses returns those of classes, the outcome's, that the class filter keeps.
func (v *TableView) ListIncludedClasses(classes []string) []string {
	index, listed := v.FindClassFilter()
	return slices.DeleteFunc(slices.Clone(classes), func(class string) bool {
		return index >= 0 && !slices.ContainsFunc(listed, func(text string) bool {
			return text == class || strings.EqualFold(text, class) && !slices.Contains(classes, text)
		})
	})
}

// ToggleClass returns View.Where with toggled, one of the outcome's classes, included or not.
// There is no class filter in it if every class is included.
func (v *TableView) ToggleClass(classes []string, toggled string, isIncluded bool) []string {
	where, previous := slices.Clone(v.View.Where), v.ListIncludedClasses(classes)
	included := slices.DeleteFunc(slices.Clone(classes), func(class string) bool {
		return class == toggled && !isIncluded || class != toggled && !slices.Contains(previous, class)
	})
	if index, _ := v.FindClassFilter(); index >= 0 {
		where = slices.Delete(where, index, index+1)
	}
	if outcome := v.Outcome(); outcome != nil && len(included) < len(classes) {
		where = slices.Insert(where, 0, prepare.FormatClassFilter(outcome.Name, included))
	}
	return where
}

// WithoutDerivation returns View without the definition at index, and without that column's role and forcing.
func (v *TableView) WithoutDerivation(index int) recipe.View {
	view, name := v.View, v.overridden[len(v.summaries)+index].Name
	view.Steps, view.Roles = view.CloneSteps(), maps.Clone(view.Roles)
	view.Derive = slices.Delete(view.Derive, index, index+1)
	view.Force = slices.DeleteFunc(view.Force, func(forced string) bool { return forced == name })
	delete(view.Roles, name)
	return view
}

// CarryView returns the roles and the steps of preparation that apply to summaries, a new reading
// of the same table, and the text of each step that does not. See CarryRoles for typesChanged.
func (v *TableView) CarryView(summaries []table.Summary, typesChanged bool) (view recipe.View, droppedSteps []string) {
	var derived *table.Table
	view.Steps, derived, droppedSteps = v.View.KeepApplicable(newTableWithoutRows(v.name, summaries))
	summaries = slices.Clone(summaries)
	for _, c := range derived.Columns[len(summaries):] {
		summaries = append(summaries, table.Summary{Name: c.Name, Kind: c.Kind, Role: c.Role})
	}
	view.Roles = v.CarryRoles(summaries, typesChanged)
	return view, droppedSteps
}
