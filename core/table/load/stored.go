package load

import (
	"errors"
	"slices"

	"pare/core/table"
)

// readStoredTable reads the output of table.Encode, which declares every type, value and role.
func (l *loader) readStoredTable(s *fileSource) (c fileContent, err error) {
	c.format = "Pare table"
	t, err := table.Decode(s.bytes)
	if err != nil {
		return c, err
	}
	if _, err := s.readAll(); err != nil { // completes the hash
		return c, err
	}
	if t.RowCount == 0 || len(t.Columns) == 0 {
		return c, errors.New("the table has no rows or no columns: publish it again")
	}
	c.Reading = &table.Reading{Table: *t}
	c.AddRowCount(table.DataRows, t.RowCount)
	c.isComplete = !slices.ContainsFunc(t.Columns, func(column table.Column) bool { return column.Role == "" })
	return c, l.Limits.CheckSize(max(countStoredCells(t), int64(t.RowCount)), len(t.Columns))
}
