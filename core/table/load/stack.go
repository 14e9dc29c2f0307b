package load

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"pare/core/table"
	"pare/core/table/cell"
)

// fileTable is a file and the table read from it.
type fileTable struct {
	file File
	*table.Reading
}

// stackTables concatenates the rows of tables, with columns matched by name.
func stackTables(tables []fileTable, imp table.Import) (*table.Reading, error) {
	first := tables[0]
	if len(tables) == 1 {
		return first.Reading, nil
	}
	r := &table.Reading{Used: first.Used}
	chunks := make([][]columnChunk, len(first.Columns))
	var parts []Part
	for _, s := range tables {
		columns, err := matchColumns(first, s, r)
		if err != nil {
			return nil, err
		}
		for j, c := range columns {
			chunks[j] = append(chunks[j], columnChunk{c, s.RowCount})
		}
		r.RowCount, parts = r.RowCount+s.RowCount, append(parts, slices.Repeat([]Part{s.file.Part}, s.RowCount)...)
		for _, tally := range s.RowCounts {
			r.AddRowCount(tally.Name, tally.RowCount)
		}
		r.CopyNotices(&s.Table, s.file.Name+": ")
	}
	typist := cell.NewTypeInferrer(table.Import{Missing: imp.Missing, Literal: imp.Literal})
	for _, column := range chunks {
		r.Columns = append(r.Columns, concatenateChunks(column, r.RowCount, typist))
	}
	typist.AddNotices(&r.Table)
	addSetColumn(r, parts)
	return r, nil
}

// matchColumns returns the column of s for each column of first. A Search file may lack a few, such as the outcome,
// and those are nil.
func matchColumns(first, s fileTable, r *table.Reading) ([]*table.Column, error) {
	byName := make(map[string]*table.Column, len(s.Columns))
	for j := range s.Columns {
		byName[s.Columns[j].Name] = &s.Columns[j]
	}
	columns := make([]*table.Column, len(first.Columns))
	var absentNames []string
	for j, name := range first.ColumnNames() {
		if columns[j] = byName[name]; columns[j] == nil {
			absentNames = append(absentNames, name)
		}
		delete(byName, name)
	}
	extraNames := slices.DeleteFunc(s.ColumnNames(), func(name string) bool { return byName[name] == nil })
	switch search := s.file.Part == Search; {
	case len(absentNames) > 0 && (!search || 2*len(absentNames) > len(columns)):
		return nil, fmt.Errorf("%s lacks %s, which %s has: files that are read together need the same columns, unless one is added as labels", s.file.Name, cell.QuoteNames(absentNames), first.file.Name)
	case len(extraNames) > 0 && !search:
		return nil, fmt.Errorf("%s has %s, which %s lacks: files that are read together need the same columns, unless one is added as labels", s.file.Name, cell.QuoteNames(extraNames), first.file.Name)
	}
	if len(absentNames) > 0 {
		r.AddNoticef("%s lacks %s, so its rows have missing values there.", s.file.Name, cell.QuoteNames(absentNames))
	}
	if len(extraNames) > 0 {
		r.AddNoticef("Only %s has %s, which was not read.", s.file.Name, cell.QuoteNames(extraNames))
	}
	return columns, nil
}

// columnChunk is one file's rows of a column. A nil Column stands for missing values.
type columnChunk struct {
	*table.Column
	rows int
}

// concatenateChunks joins chunks into one column. Unless all are numeric or all are times, it infers the type from
// their text.
func concatenateChunks(chunks []columnChunk, rows int, typist *cell.TypeInferrer) table.Column {
	first := chunks[0].Column
	c := table.Column{Name: first.Name, Kind: first.Kind}
	sameKind := !slices.ContainsFunc(chunks, func(p columnChunk) bool { return p.Column != nil && p.Kind != c.Kind })
	switch {
	case !slices.ContainsFunc(chunks, func(p columnChunk) bool { return p.Column == nil || !p.Sparse }):
		c.Sparse, rows = true, 0
		for _, p := range chunks {
			for _, i := range p.Index {
				c.Index = append(c.Index, i+int32(rows))
			}
			c.Values, rows = append(c.Values, p.Values...), rows+p.rows
		}
	case sameKind && (c.Kind == table.Numeric || c.Kind == table.Time):
		c.Values = make([]float64, 0, rows)
		for _, p := range chunks {
			if p.Column == nil {
				c.Values = append(c.Values, slices.Repeat([]float64{math.NaN()}, p.rows)...)
			} else {
				c.Values = append(c.Values, p.DenseValues(p.rows)...)
				p.Values = nil // so that the table is not held twice
			}
		}
	case sameKind:
		cells := formatChunkCells(chunks, rows)
		c = cell.BuildStringColumn(c.Name, c.Kind, rows, func(i int) string { return cells[i] })
	default:
		cells := formatChunkCells(chunks, rows)
		c, _ = typist.BuildColumn(c.Name, cell.NewTextBuilder(rows, func(i int) string { return cells[i] }))
	}
	c.Role, c.RoleReason, c.Format = first.Role, first.RoleReason, cmp.Or(c.Format, first.Format)
	return c
}

func formatChunkCells(chunks []columnChunk, rows int) []string {
	cells, offset := make([]string, rows), 0
	for _, p := range chunks {
		for i := 0; i < p.rows && p.Column != nil; i++ {
			cells[offset+i] = p.FormatCell(i)
		}
		offset += p.rows
	}
	return cells
}

// addSetColumn adds SetColumn if any element of parts, one per row, is Search.
func addSetColumn(r *table.Reading, parts []Part) {
	if !slices.Contains(parts, Search) {
		return
	}
	c := table.Column{
		Name: SetColumn, Kind: table.Categorical, Levels: []string{TrainSet, SearchSet}, Values: make([]float64, len(parts)),
		Role: table.Ignored, RoleReason: "it only marks the rows to search",
	}
	for i, part := range parts {
		if part == Search {
			c.Values[i] = 1
		}
	}
	addColumns(r, c)
}

// addColumns appends columns to r. An existing column with the same name is renamed "name (data)" and ignored.
func addColumns(r *table.Reading, columns ...table.Column) {
	added := map[string]bool{}
	for _, c := range columns {
		added[c.Name] = true
	}
	for j := range r.Columns {
		if old := &r.Columns[j]; added[old.Name] {
			old.Name, old.Role, old.RoleReason = old.Name+" (data)", table.Ignored, "a column that was added has its name"
		}
	}
	r.Columns = append(r.Columns, columns...)
	cell.DeduplicateColumnNames(&r.Table)
}
