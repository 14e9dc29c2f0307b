package table

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// Kind is the data type of a column's cells.
type Kind string

// The kinds of column.
const (
	Numeric     Kind = "numeric"
	Categorical Kind = "categorical"
	Text        Kind = "text"
	Time        Kind = "time"
)

// Role determines how a run uses a column.
type Role string

// The roles of a column. Only features reach a method.
const (
	Feature    Role = "feature"
	Outcome    Role = "outcome"    // the classes to predict; at most one column
	Identifier Role = "identifier" // names a row in exports
	Group      Role = "group"      // rows with one value stay in one fold
	Ignored    Role = "ignored"
)

// Column is one named variable. Its slices are shared between tables and are immutable once the column is built, so
// selecting columns copies no cells.
type Column struct {
	Name string
	Kind Kind
	Role Role
	// RoleReason gives the reason for a role that the data check chose.
	RoleReason string
	// Format is nil if the reader made no decision about the cells.
	Format *CellFormat

	// Package prepare sets the next three fields, and Encode omits them.
	// OriginalName is the name in the file if Name is a label, and otherwise "".
	OriginalName string
	// Derivation is nil unless the column was computed from others.
	Derivation *Derivation
	// IsForced marks a feature that every pipeline keeps.
	IsForced bool

	// The flags are adjacent, since a wide table's columns are copied with every fold.
	// Sparse marks a numeric column with an Index, and IsWord a word count derived from text.
	Sparse, IsWord bool

	// Values holds numbers, indices into Levels, or Unix seconds. NaN is a missing value.
	Values []float64
	Levels []string
	// Text holds the cells of a Text column. An empty string is a missing value.
	Text []string

	// In a sparse column, Values[k] belongs to row Index[k], Index ascends, and every other row is 0.
	Index []int32

	// Sources holds the indices of the features that this one is or was derived
	// from; package dataset sets it.
	Sources []int32
}

// NameInFile returns the column's name before any labelling.
func (c *Column) NameInFile() string { return cmp.Or(c.OriginalName, c.Name) }

// DenseValues returns the values of all rowCount rows. The caller must not modify them.
func (c *Column) DenseValues(rowCount int) []float64 {
	if !c.Sparse {
		return c.Values
	}
	values := make([]float64, rowCount)
	for k, i := range c.Index {
		values[i] = c.Values[k]
	}
	return values
}

// At returns the value in row i of a column that is not Text.
func (c *Column) At(i int) float64 {
	if !c.Sparse {
		return c.Values[i]
	}
	if k, ok := slices.BinarySearch(c.Index, int32(i)); ok {
		return c.Values[k]
	}
	return 0
}

// MissingCount counts the missing cells.
func (c *Column) MissingCount() int {
	missingCount := 0
	for _, v := range c.Values {
		if math.IsNaN(v) {
			missingCount++
		}
	}
	for _, s := range c.Text {
		if s == "" {
			missingCount++
		}
	}
	return missingCount
}

// FormatCell returns row i as text, or "" for a missing value.
func (c *Column) FormatCell(i int) string {
	if c.Kind == Text {
		return c.Text[i]
	}
	v := c.At(i)
	switch {
	case math.IsNaN(v):
		return ""
	case c.Kind == Categorical:
		return c.Levels[int(v)]
	case c.Kind == Time:
		return formatUnixTime(v)
	}
	return FormatNumber(v)
}

// formatUnixTime formats seconds in UTC. A value within 1 January 1970 is formatted as a time of day.
func formatUnixTime(seconds float64) string {
	const day = 24 * 60 * 60
	t := time.UnixMilli(int64(math.Round(seconds * 1000))).UTC()
	switch {
	case math.Mod(seconds, day) == 0:
		return t.Format(time.DateOnly)
	case seconds > 0 && seconds < day:
		return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC().Format(time.TimeOnly + ".999999")
	}
	return t.Format(time.DateTime + ".999")
}

// TakeRows returns the given row indices, in that order, of columns that have rowCount rows. An index may be
// repeated.
func TakeRows(columns []Column, rowCount int, rows []int) []Column {
	taken := slices.Clone(columns)
	var mapping *rowMapping
	dense := make([]*Column, 0, len(taken))
	for j := range taken {
		switch c := &taken[j]; {
		case c.Sparse:
			if mapping == nil {
				mapping = newRowMapping(rowCount, rows)
			}
			c.Index, c.Values = mapping.remapSparseColumn(c.Index, c.Values)
		case c.Kind == Text:
			c.Text = TakeElements(c.Text, rows)
		default:
			dense = append(dense, c)
		}
	}
	// Every fold is copied here. Four columns share each load of a row index, and short columns share an allocation,
	// which costs more than filling it.
	const sharedCells = 1 << 15
	var buffer []float64
	for m := len(rows); len(dense) >= 4; dense, buffer = dense[4:], buffer[4*m:] {
		if len(buffer) == 0 {
			buffer = make([]float64, 4*m*min(len(dense)/4, 1+sharedCells/(4*m+1)))
		}
		takeFourColumns(buffer, (*[4]*Column)(dense), rowCount, rows)
	}
	for _, c := range dense {
		c.Values = TakeElements(c.Values, rows)
	}
	return taken
}

// takeFourColumns copies the given rows of four columns, which have rowCount rows, into buffer, and points their
// Values at it. len(buffer) must be at least 4*len(rows).
func takeFourColumns(buffer []float64, columns *[4]*Column, rowCount int, rows []int) {
	a, b, c, d := columns[0].Values[:rowCount], columns[1].Values[:rowCount], columns[2].Values[:rowCount], columns[3].Values[:rowCount]
	m := len(rows)
	w, x, y, z := buffer[:m:m], buffer[m:][:m:m], buffer[2*m:][:m:m], buffer[3*m:][:m:m]
	for k, i := range rows {
		w[k], x[k], y[k], z[k] = a[i], b[i], c[i], d[i]
	}
	columns[0].Values, columns[1].Values, columns[2].Values, columns[3].Values = w, x, y, z
}

// TakeElements returns the elements of s at the given indices, or nil if s is nil.
func TakeElements[T any](s []T, indices []int) []T {
	if s == nil {
		return nil
	}
	taken := make([]T, len(indices))
	for k, i := range indices {
		taken[k] = s[i]
	}
	return taken
}

// rowMapping holds, for each source row, a linked list of the target rows that copy it: first[source], then
// next[target] until -1.
type rowMapping struct {
	first, next []int32
	scratch     []float64
}

func newRowMapping(rowCount int, rows []int) *rowMapping {
	m := &rowMapping{slices.Repeat([]int32{-1}, rowCount), make([]int32, len(rows)), make([]float64, len(rows))}
	for to, from := range slices.Backward(rows) {
		m.next[to], m.first[from] = m.first[from], int32(to)
	}
	return m
}

func (m *rowMapping) remapSparseColumn(index []int32, values []float64) ([]int32, []float64) {
	moved := make([]int32, 0, len(index))
	for k, from := range index {
		for to := m.first[from]; to >= 0; to = m.next[to] {
			moved = append(moved, to)
			m.scratch[to] = values[k]
		}
	}
	slices.Sort(moved)
	movedValues := make([]float64, len(moved))
	for k, to := range moved {
		movedValues[k] = m.scratch[to]
	}
	return moved, movedValues
}
