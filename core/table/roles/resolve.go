package roles

import (
	"slices"

	"pare/core/table"
)

// ResolveRoles returns the table that a run uses. viewed is source with the user's
// overrides and excluded rows applied. Resolve assigns the roles that depend on the
// final outcome, which are those of its copies, its cuts and an implicit group, and adds
// a notice for each automatic role. Columns in overrides keep their roles.
func ResolveRoles(source, viewed *table.Table, overrides map[string]table.Role) *table.Table {
	resolved := *viewed
	resolved.Columns, resolved.Notices = slices.Clone(viewed.Columns), slices.Clone(viewed.Notices)
	ignoreCopies(&resolved, overrides)
	fillGroupBlocks(&resolved, source)
	assignImplicitGroup(&resolved, source, overrides)
	fillGroupBlocks(&resolved, source)
	ignoreCuts(&resolved, overrides)
	AddRoleNotices(&resolved)
	return &resolved
}

// AddRoleNotices adds to t, which must not be shared yet, each explanation of a role that its notices lack.
func AddRoleNotices(t *table.Table) {
	for _, explanation := range ExplainRoles(t) {
		if !slices.Contains(t.Notices, explanation.Text) {
			t.AddNotice(explanation.Text)
		}
	}
}
