// Package prepare derives columns, filters rows and columns, forces columns into every
// model and labels columns, before any study sees the table.
//
// No step estimates anything from the outcome, so all can precede cross-validation.
package prepare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"pare/core/table"
	"pare/core/table/cell"
	"pare/core/table/roles"
)

// Steps is part of the recipe: see docs/formats.md before changing its JSON. Columns are
// named as in the file, never by their labels.
type Steps struct {
	// Derive lists definitions such as "ratio = a / b". Each may use the earlier ones.
	Derive []string `json:"derive,omitempty"`
	// Where lists conditions such as "age >= 18", all of which a row must meet.
	Where []string `json:"where,omitempty"`
	// MaxMissing, if not nil, is the largest fraction of missing values in a feature.
	MaxMissing *float64 `json:"maxMissing,omitempty"`
	// ColumnWhere lists conditions on the table's column annotations, all of which an annotated feature must meet.
	ColumnWhere []string `json:"columnWhere,omitempty"`
	// ColumnLabel names the annotation that replaces the features' names in results.
	ColumnLabel string `json:"columnLabel,omitempty"`
	// Force lists the features that every pipeline keeps.
	Force []string `json:"force,omitempty"`
}

// CloneSteps returns a copy that shares no slice with s.
func (s Steps) CloneSteps() Steps {
	s.Derive, s.Where, s.ColumnWhere, s.Force = slices.Clone(s.Derive), slices.Clone(s.Where), slices.Clone(s.ColumnWhere), slices.Clone(s.Force)
	return s
}

// CountSteps returns the number of definitions, conditions and other settings in s.
func (s Steps) CountSteps() int {
	count := len(s.Derive) + len(s.Where) + len(s.ColumnWhere) + len(s.Force)
	if s.MaxMissing != nil {
		count++
	}
	if s.ColumnLabel != "" {
		count++
	}
	return count
}

// KeepApplicable returns s without the definitions, row filters and forced columns that do not
// fit the columns of t, then t with the derived columns, and the text of each step that was
// dropped. t needs no rows.
func (s Steps) KeepApplicable(t *table.Table) (kept Steps, derived *table.Table, dropped []string) {
	keepIf := func(texts []string, isApplicable func(text string) bool) (applicable []string) {
		for _, text := range texts {
			if isApplicable(text) {
				applicable = append(applicable, text)
			} else {
				dropped = append(dropped, text)
			}
		}
		return applicable
	}
	s.Derive = keepIf(s.Derive, func(text string) bool {
		extended, err := Steps{Derive: []string{text}}.DeriveColumns(t)
		t = cmp.Or(extended, t)
		return err == nil
	})
	s.Where = keepIf(s.Where, func(text string) bool {
		_, err := parseCondition(t, text)
		return err == nil
	})
	s.Force = keepIf(s.Force, func(name string) bool { return t.FindColumn(name) != nil })
	return s, t, dropped
}

// ApplySteps returns the table that a run uses, and what each step did. source is the
// result of DeriveColumns. viewed is source with the role overrides applied and without
// the excluded rows.
func (s Steps) ApplySteps(source, viewed *table.Table, overrides map[string]table.Role) (*table.Table, Report, error) {
	report := Report{Steps: s, SourceRowCount: source.RowCount, ExcludedRowCount: source.RowCount - viewed.RowCount}
	filtered, err := report.filterRows(source, viewed)
	if err != nil {
		return nil, report, err
	}
	t := resolveRoles(source, filtered, overrides)
	if err := forceColumns(t, s.Force); err != nil {
		return nil, report, err
	}
	if err := report.filterColumns(t); err != nil {
		return nil, report, err
	}
	roles.AddRoleNotices(t)
	if err := report.labelColumns(t); err != nil {
		return nil, report, err
	}
	report.describeColumns(source, t)
	return t, report, nil
}

// resolveRoles is roles.ResolveRoles, after which no relative of the outcome is a feature, whatever overrides says.
func resolveRoles(source, viewed *table.Table, overrides map[string]table.Role) *table.Table {
	// The outcome is constant within each value of its source, which must not pass for a group.
	fixedRoles := map[string]table.Role{}
	maps.Copy(fixedRoles, overrides)
	for name := range findOutcomeRelatives(viewed) {
		fixedRoles[name] = table.Ignored
	}
	t := roles.ResolveRoles(source, viewed, fixedRoles)
	reasons := findOutcomeRelatives(t) // again, since the outcome's copies are known now
	for j := range t.Columns {
		if c := &t.Columns[j]; c.Role == table.Feature && reasons[c.Name] != "" {
			c.Role, c.RoleReason = table.Ignored, reasons[c.Name]
		}
	}
	return t
}

// findOutcomeRelatives maps to a role reason each direct or indirect source of a derived
// outcome, and each column derived from the outcome, from a copy of it or from such a source.
func findOutcomeRelatives(t *table.Table) map[string]string {
	reasons, revealsOutcome := map[string]string{}, map[string]bool{}
	for j := range slices.Backward(t.Columns) { // a derived column follows its sources
		c := &t.Columns[j]
		if c.Role != table.Outcome && !revealsOutcome[c.Name] {
			continue
		}
		if revealsOutcome[c.Name] = true; c.Derivation != nil {
			for _, name := range c.Derivation.ListSources() {
				reasons[name], revealsOutcome[name] = roles.ReasonOutcomeSource, true
			}
		}
	}
	for j := range t.Columns {
		switch c := &t.Columns[j]; {
		case revealsOutcome[c.Name]:
		case c.Derivation != nil && slices.ContainsFunc(c.Derivation.ListSources(), func(name string) bool { return revealsOutcome[name] }):
			reasons[c.Name], revealsOutcome[c.Name] = roles.ReasonDerivedFromOutcome, true
		case roles.IsOutcomeCopy(c):
			revealsOutcome[c.Name] = true
		}
	}
	return reasons
}

func forceColumns(t *table.Table, names []string) error {
	for _, name := range names {
		c := t.FindColumn(name)
		switch {
		case c == nil:
			return fmt.Errorf("cannot force %s into every model: %s has no such column", cell.QuoteText(name), t.Name)
		case c.Role == table.Ignored && c.RoleReason != "":
			return fmt.Errorf("cannot force %s into every model: it is not a feature, because %s", cell.QuoteText(name), c.RoleReason)
		case c.Role != table.Feature:
			return fmt.Errorf("cannot force %s into every model: its role is %s, not feature", cell.QuoteText(name), c.Role)
		case c.Kind == table.Text:
			return fmt.Errorf("cannot force %s into every model: it is free text, which becomes many columns of words", cell.QuoteText(name))
		}
		c.IsForced = true
	}
	return nil
}
