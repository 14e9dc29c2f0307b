package load

import (
	"fmt"
	"math"
	"slices"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
	"pare/core/table/roles"
)

const (
	reasonLabelFile = "it is in the label file"
	reasonJoinKey   = "it is the key of the label file"
)

// joinLabels appends the columns of file k to the data, and returns their number.
func (l *loader) joinLabels(data *table.Reading, k int) (columnCount int, err error) {
	labels, err := l.readLabelFile(&data.Table, k)
	if l.lastLabels = labels.fileContent; err != nil {
		return 0, err
	}
	m, name := labels.matching, l.files[k].Name
	if m.conflictingKey != "" {
		return 0, fmt.Errorf("%s has two different rows for %s: keep one of them", cell.QuoteText(m.labelKey.Name), cell.QuoteText(m.conflictingKey))
	}
	var columns []table.Column
	for j := range labels.Columns {
		if c := &labels.Columns[j]; c != m.labelKey {
			columns = append(columns, takeRowsOrMissing(c, m.labelRows))
		}
	}
	if len(columns) == 0 { // a list of keys marks the members of one class
		columns = append(columns, cell.BuildStringColumn("listed", table.Categorical, data.RowCount, func(i int) string {
			return [...]string{"no", "yes"}[min(m.labelRows[i]+1, 1)]
		}))
	}
	for _, notice := range labels.Notices {
		data.AddNotice(name+": "+notice, prefixFixes(labels.NoticeFixes[notice])...)
	}
	if data.Used.Join = m.String(); m.dataKey == nil {
		data.AddNoticef("The labels in %s were joined to the rows in order, without a key.", name)
	} else {
		data.AddNoticef("The labels in %s were joined to %s of %s, by its %s and the data's %s.",
			name, result.FormatInteger(m.matchCount), result.FormatCount(data.RowCount, "row"), cell.QuoteText(m.labelKey.Name), cell.QuoteText(m.dataKey.Name))
		// A numeric key would otherwise be a feature, and ids often follow the class.
		if key := m.dataKey; key.Role == "" && key.Kind == table.Numeric && new(table.DistinctCounter).CountDistinct(key, data.RowCount, data.RowCount) == data.RowCount {
			key.Role, key.RoleReason = table.Identifier, reasonJoinKey
		}
	}
	usedRowCount := len(slices.Compact(slices.Sorted(slices.Values(append(m.labelRows, -1))))) - 1
	data.AddRowCount("labels that match no row", labels.RowCount-usedRowCount)
	addColumns(data, columns...)
	return len(columns), nil
}

// takeRowsOrMissing returns the given rows of c, with a missing value for the index -1.
func takeRowsOrMissing(c *table.Column, rows []int) table.Column {
	taken := table.Column{Name: c.Name, Kind: c.Kind, Levels: c.Levels, Format: c.Format}
	for _, i := range rows {
		switch {
		case c.Kind == table.Text && i < 0:
			taken.Text = append(taken.Text, "")
		case c.Kind == table.Text:
			taken.Text = append(taken.Text, c.Text[i])
		case i < 0:
			taken.Values = append(taken.Values, math.NaN())
		default:
			taken.Values = append(taken.Values, c.At(i))
		}
	}
	return taken
}

// assignRoles gives every column of t a role. Its last labelCount columns came from label
// files: one of those becomes the outcome, one may be the group, and none is a feature.
func assignRoles(t *table.Table, labelCount int) {
	labels := table.Table{RowCount: t.RowCount, Columns: t.Columns[len(t.Columns)-labelCount:]}
	if labels.FindByRole(table.Outcome) == nil && labelCount > 0 {
		if j := roles.FindLabelOutcome(&labels); j >= 0 {
			if previous := t.FindByRole(table.Outcome); previous != nil {
				previous.Role, previous.RoleReason = table.Ignored, "the label file gives the outcome"
			}
			labels.Columns[j].Role, labels.Columns[j].RoleReason = table.Outcome, reasonLabelFile
		}
	}
	ignoreLabels := func(shouldIgnore func(*table.Column) bool) {
		for j := range labels.Columns {
			if c := &labels.Columns[j]; shouldIgnore(c) {
				c.Role, c.RoleReason = table.Ignored, reasonLabelFile
			}
		}
	}
	ignoreLabels(func(c *table.Column) bool { return c.Role == "" && !roles.IsSubjectName(c.Name) })
	roles.AssignDefaultRoles(t)
	ignoreLabels(func(c *table.Column) bool { return c.Role == table.Feature })
}
