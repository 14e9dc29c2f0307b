// Package table holds a user's data as typed, named columns with roles.
package table

import (
	"slices"
	"strconv"
)

// Table is a data set as read from a file. It is immutable once built.
type Table struct {
	// Name is the file's name, for display.
	Name string
	// Hash is the SHA-256, in hex, of the bytes that were read.
	Hash     string
	RowCount int
	Columns  []Column
	// Annotations, if not nil, has one row for each annotated column. Its Identifier holds that column's name.
	Annotations *Table
	// SourceRowIndex[i] is the index of row i in the table as it was read. It is nil until rows are excluded.
	SourceRowIndex []int
	// Notices describe the decisions of the reader and of role detection.
	Notices []string
	// NoticeFixes maps a notice to the changes of import settings that undo or
	// alter its decision. Encode omits it, since a stored table cannot be read again.
	NoticeFixes map[string][]Fix
}

// FindColumn returns the column with that name or original name, or nil.
func (t *Table) FindColumn(name string) *Column {
	return t.findFirstColumn(func(c *Column) bool { return c.Name == name || c.NameInFile() == name })
}

// FindByRole returns the first column that has the role, or nil.
func (t *Table) FindByRole(role Role) *Column {
	return t.findFirstColumn(func(c *Column) bool { return c.Role == role })
}

func (t *Table) findFirstColumn(match func(*Column) bool) *Column {
	for j := range t.Columns {
		if match(&t.Columns[j]) {
			return &t.Columns[j]
		}
	}
	return nil
}

// SourceRow returns the index that row i had in the table as it was read.
func (t *Table) SourceRow(i int) int {
	if t.SourceRowIndex == nil {
		return i
	}
	return t.SourceRowIndex[i]
}

// NewRowNamer returns a heading for the user's names of the rows, and a function that returns the name of row i: its
// cell in the first identifier column, or else its number from 1.
func (t *Table) NewRowNamer() (heading string, formatID func(i int) string) {
	if c := t.FindByRole(Identifier); c != nil {
		return c.Name, c.FormatCell
	}
	return "row", func(i int) string { return strconv.Itoa(t.SourceRow(i) + 1) }
}

// RowIDs returns the heading of NewRowNamer, and the name of every row.
func (t *Table) RowIDs() (heading string, ids []string) {
	heading, formatID := t.NewRowNamer()
	ids = make([]string, t.RowCount)
	for i := range ids {
		ids[i] = formatID(i)
	}
	return heading, ids
}

// TakeRows returns a table of the rows at the given indices, which may be repeated.
func (t *Table) TakeRows(rows []int) *Table {
	taken := *t
	taken.RowCount, taken.Columns = len(rows), TakeRows(t.Columns, t.RowCount, rows)
	taken.SourceRowIndex = slices.Clone(rows)
	for k, i := range rows {
		taken.SourceRowIndex[k] = t.SourceRow(i)
	}
	return &taken
}

// ColumnNames returns the names of the columns.
func (t *Table) ColumnNames() []string {
	names := make([]string, len(t.Columns))
	for j := range t.Columns {
		names[j] = t.Columns[j].Name
	}
	return names
}
