// Package state holds a tab's choices about its tables and studies: roles, excluded
// rows, import settings and draft recipes. It calls neither the browser nor a worker,
// so its rules are tested natively. Package ui/session connects it to the page.
package state

import (
	"maps"
	"slices"

	"pare/core/dataset"
	"pare/core/format/recipe"
	"pare/core/table"
	"pare/core/table/prepare"
	"pare/core/table/roles"
)

// TableView is the description of a table's columns under the user's choices.
// Its zero value describes no table.
type TableView struct {
	// View holds the user's role overrides, excluded rows and steps of preparation. Change it with SetView.
	View recipe.View
	// Columns holds the column summaries with the roles that a run uses. Every change allocates a new slice.
	Columns []table.Summary

	name      string
	summaries []table.Summary
	// overridden holds the columns, without cells, after View.Roles alone.
	overridden   []table.Column
	explanations []roles.Explanation
	preparation  prepare.Report
	// displacedRoles maps a column that was made the outcome or the group to its previous override.
	displacedRoles map[string]table.Role
}

// NewTableView describes the named table, whose summaries have their default roles.
func NewTableView(name string, summaries []table.Summary) TableView {
	v := TableView{name: name, summaries: summaries, displacedRoles: map[string]table.Role{}}
	_ = v.SetView(recipe.View{}) // an empty view fits any table
	return v
}

// SetView replaces the view. It changes nothing if view.Roles or view.Derive does not fit the table.
func (v *TableView) SetView(view recipe.View) error {
	withoutCells, err := view.DeriveColumns(newTableWithoutRows(v.name, v.summaries))
	if err != nil {
		return err
	}
	viewed, err := recipe.View{Roles: view.Roles}.ApplyToTable(withoutCells)
	if err != nil {
		return err
	}
	v.View, v.overridden = view, viewed.Columns
	v.SetExplanations(v.explanations) // the previous ones apply until a worker has checked the new view
	return nil
}

// SetExplanations updates Columns with the roles that depend on the outcome's cells,
// which only a worker can find. Explanations never change the outcome, and only those of preparation change an overridden column.
func (v *TableView) SetExplanations(explanations []roles.Explanation) {
	explanationByColumn := map[string]*roles.Explanation{}
	for k := range explanations {
		for _, name := range explanations[k].Columns {
			explanationByColumn[name] = &explanations[k]
		}
	}
	v.explanations, v.Columns = explanations, v.listSummaries()
	for j, c := range v.overridden {
		if e := explanationByColumn[c.Name]; e != nil && e.Role != table.Outcome && c.Role != table.Outcome && (v.View.Roles[c.Name] == "" || c.Role == table.Feature && e.OverridesUser()) {
			c.Role, c.RoleReason = e.Role, e.Reason
		}
		v.Columns[j].Role, v.Columns[j].RoleReason = c.Role, c.RoleReason
	}
}

// AssignRole gives role to the named columns. Only one column is the outcome and one
// the group, so the one chosen earlier returns to its previous role. Only a feature stays forced.
func (v *TableView) AssignRole(names []string, role table.Role) error {
	isExclusive := func(role table.Role) bool { return role == table.Outcome || role == table.Group }
	overrides := map[string]table.Role{}
	for name, held := range v.View.Roles {
		if held != role || !isExclusive(role) {
			overrides[name] = held
		} else if previous := v.displacedRoles[name]; previous != "" && !isExclusive(previous) {
			overrides[name] = previous
		}
	}
	for _, name := range names {
		if isExclusive(role) {
			v.displacedRoles[name] = overrides[name]
		}
		overrides[name] = role
	}
	view := v.View
	if view.Roles = overrides; role != table.Feature {
		view.Force = slices.DeleteFunc(slices.Clone(view.Force), func(name string) bool { return slices.Contains(names, name) })
	}
	return v.SetView(view)
}

// CarryRoles returns the overrides to apply to summaries, a new reading of the same
// table: those of the columns that it still has. If typesChanged, it adds the overrides
// that keep every automatic role, except that a retyped column may move between
// Feature and Ignored as its new type requires.
func (v *TableView) CarryRoles(summaries []table.Summary, typesChanged bool) map[string]table.Role {
	overrides := map[string]table.Role{}
	for _, c := range summaries {
		if role, isOverridden := v.View.Roles[c.Name]; isOverridden {
			overrides[c.Name] = role
		}
	}
	next := NewTableView(v.name, summaries)
	if !typesChanged || next.SetView(recipe.View{Roles: maps.Clone(overrides)}) != nil {
		return overrides
	}
	isFeatureOrIgnored := func(role table.Role) bool { return role == table.Feature || role == table.Ignored }
	for j := range min(len(v.overridden), len(next.overridden)) {
		before, after := &v.overridden[j], &next.overridden[j]
		if before.Name == after.Name && before.Role != after.Role && (before.Kind == after.Kind || !isFeatureOrIgnored(before.Role) || !isFeatureOrIgnored(after.Role)) {
			overrides[before.Name] = before.Role
		}
	}
	return overrides
}

// Outcome returns the column to predict, or nil.
func (v *TableView) Outcome() *table.Summary {
	for j := range v.Columns { // by index, since copying thousands of summaries would slow every render
		if v.Columns[j].Role == table.Outcome {
			return &v.Columns[j]
		}
	}
	return nil
}

// ColumnNames returns the names of the columns in order.
func (v *TableView) ColumnNames() []string {
	names := make([]string, len(v.Columns))
	for j := range v.Columns {
		names[j] = v.Columns[j].Name
	}
	return names
}

// ListOutcomeCandidates returns the names of the categorical and numeric columns that vary
// and are not identifiers. Of more than maxCount it keeps those that can hold classes first,
// and then those nearest to either end of the table, where outcomes usually are.
func (v *TableView) ListOutcomeCandidates(maxCount int) []string {
	const maxClassCount = 30
	var indices []int
	for j := range v.Columns {
		if c := &v.Columns[j]; c.DistinctCount >= 2 && c.Role != table.Identifier && (c.Kind == table.Categorical || c.Kind == table.Numeric) {
			indices = append(indices, j)
		}
	}
	if len(indices) > maxCount {
		rankColumn := func(j int) int {
			const alwaysKeptCount = 10
			distanceFromEnd := min(j, len(v.Columns)-1-j)
			if c := &v.Columns[j]; c.Kind == table.Numeric && c.DistinctCount > maxClassCount && distanceFromEnd >= alwaysKeptCount {
				return len(v.Columns) + distanceFromEnd
			}
			return distanceFromEnd
		}
		ranks := make([]float64, len(indices))
		for k, j := range indices {
			ranks[k] = float64(rankColumn(j))
		}
		ranked := make([]int, maxCount)
		for rank, k := range dataset.ArgsortValues(ranks)[:maxCount] {
			ranked[rank] = indices[k]
		}
		indices = ranked
		slices.Sort(indices)
	}
	return table.TakeElements(v.ColumnNames(), indices)
}
