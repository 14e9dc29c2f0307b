package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pare/core/table"
	"pare/core/table/cell"
)

// applyKinds converts, through their text, the columns whose kind differs from that in imp.Kinds.
func applyKinds(r *table.Reading, imp table.Import) error {
	unmatchedKinds, typist := maps.Clone(imp.Kinds), cell.NewTypeInferrer(imp)
	for j := range r.Columns {
		c := &r.Columns[j]
		delete(unmatchedKinds, c.Name)
		if imp.Missing != "" && c.Kind == table.Numeric {
			typist.ReplaceListedCodes(c.Values)
		}
		if kind := imp.Kinds[c.Name]; kind != "" && kind != c.Kind {
			converted, _ := typist.BuildColumn(c.Name, cell.NewTextBuilder(r.RowCount, c.FormatCell))
			converted.Role, converted.RoleReason = c.Role, c.RoleReason
			*c = converted
		}
	}
	if len(unmatchedKinds) > 0 {
		name := slices.Min(slices.Collect(maps.Keys(unmatchedKinds)))
		return &table.FixError{
			Message: fmt.Sprintf("a type is set for %s, but %s has no such column: check the name's spelling and case", cell.QuoteText(name), r.Name),
			Fixes:   []table.Fix{{Title: "Forget the types that were set", Setting: "kind"}},
		}
	}
	typist.AddNotices(&r.Table)
	return nil
}

// assignOutcomeIgnoringKinds gives the role Outcome to the column that would have it if
// imp set no types, so that changing a column's type never moves the outcome.
func assignOutcomeIgnoringKinds(t *table.Table, imp table.Import, labelCount int) {
	if len(imp.Kinds) == 0 || imp.Literal != nil {
		return
	}
	inferred, typist := table.Table{RowCount: t.RowCount, Columns: slices.Clone(t.Columns)}, cell.NewTypeInferrer(table.Import{})
	for j := range t.Columns {
		if c := &t.Columns[j]; imp.Kinds[c.Name] != "" && !c.Sparse {
			inferred.Columns[j], _ = typist.BuildColumn(c.Name, cell.NewTextBuilder(t.RowCount, c.FormatCell))
			inferred.Columns[j].Role, inferred.Columns[j].RoleReason = c.Role, c.RoleReason
		}
	}
	assignRoles(&inferred, labelCount)
	for j, c := range inferred.Columns {
		if c.Role == table.Outcome || t.Columns[j].Role == table.Outcome {
			t.Columns[j].Role, t.Columns[j].RoleReason = c.Role, c.RoleReason
		}
	}
}

// cutPaths replaces each column of paths, such as ["Baby Care >> Bibs"], by their
// first level. Whole paths are nearly all different, and of no use as classes.
func cutPaths(r *table.Reading, imp table.Import) {
	var names []string
	for j := range r.Columns {
		c := &r.Columns[j]
		if imp.Literal != nil || !containsPaths(c) {
			continue
		}
		if r.Used.Paths = "first"; imp.Paths == "whole" || imp.Paths == "" && imp.Kinds[c.Name] == table.Text {
			continue
		}
		*c = cell.BuildStringColumn(c.Name, table.Categorical, r.RowCount, func(i int) string {
			first, _ := CutPath(c.FormatCell(i))
			return first
		})
		c.Format, names = &table.CellFormat{FirstPathLevel: true}, append(names, c.Name)
	}
	if len(names) > 0 {
		r.AddNoticeWithFix(table.Fix{Title: "Keep the whole paths", Setting: "paths", Value: "whole"}, "The paths in %s were cut to their first level.", cell.QuoteNames(names))
	}
}

// CutPath returns a path's first level, and whether it has another.
func CutPath(path string) (first string, hasSublevel bool) {
	first, _, hasSublevel = strings.Cut(path, ">>")
	if !hasSublevel {
		first, _, hasSublevel = strings.Cut(path, " > ")
	}
	return strings.Trim(first, `[]"' `), hasSublevel
}

// containsPaths reports whether at least 90 % of the distinct cells of c are paths, with at most half as many first
// levels as paths.
func containsPaths(c *table.Column) bool {
	cells := c.Levels
	if c.Kind == table.Text {
		cells = c.Text
	}
	firstLevels, paths, others := map[string]bool{}, 0, 0
	for _, text := range cells {
		if first, hasSublevel := CutPath(text); hasSublevel {
			firstLevels[first] = true
			paths++
		} else if text != "" {
			if others++; 10*others > len(cells) {
				return false
			}
		}
	}
	return len(firstLevels) > 1 && 2*len(firstLevels) <= paths && paths >= 9*others
}
