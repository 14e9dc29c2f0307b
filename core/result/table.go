package result

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Format specifies the type of a column's cells and how they are displayed.
type Format string

// The formats of a column.
const (
	AsText    Format = "text"
	AsCount   Format = "count"
	AsNumber  Format = "number"  // about four significant digits
	AsScore   Format = "score"   // three decimals
	AsPercent Format = "percent" // a fraction in [0, 1]
	AsPValue  Format = "p-value" // four significant digits, or a bound below MinPValue
	AsSeconds Format = "seconds" // a measured duration: the only non-deterministic values
)

// MinPValue is the smallest p-value that is displayed. Smaller ones lose digits, and then underflow to 0.
const MinPValue = 1e-300

// Table is a named table, stored by column.
type Table struct {
	Name    string   `json:"name"`
	Title   string   `json:"title"`
	Note    string   `json:"note,omitempty"`
	Columns []Column `json:"columns"`
	// PerRow marks the table as row data, which is stored or put in a report only on request.
	PerRow bool `json:"perRow,omitempty"`
	// IsRedacted says that WithoutRows has blanked some cells.
	IsRedacted bool `json:"redacted,omitempty"`
}

// Column holds Text if its format is AsText, and Numbers otherwise.
type Column struct {
	Name    string   `json:"name"`
	Title   string   `json:"title"`
	Help    string   `json:"help,omitempty"`
	Format  Format   `json:"format"`
	Numbers Numbers  `json:"numbers,omitempty"`
	Text    []string `json:"text,omitempty"`
	// HasGroupNames is true if the cells, or for numbers the title, are among Result.GroupNames.
	HasGroupNames bool `json:"groupNames,omitempty"`
	// RowDataIndices lists the cells that are row data.
	RowDataIndices []int `json:"rowData,omitempty"`
}

// NewColumn returns an empty column of this format. name is its key in CSV and JSON, and title its display label.
func (f Format) NewColumn(name, title string) Column {
	return Column{Name: name, Title: title, Format: f}
}

// WithHelp returns a copy of the column with the given help text.
func (c Column) WithHelp(help string) Column {
	c.Help = help
	return c
}

// FormatValue formats v for display. NaN is displayed as a dash.
func (f Format) FormatValue(v float64) string {
	switch {
	case math.IsNaN(v):
		return "–"
	case math.Abs(v) < 1e15 && (f == AsCount || f == AsNumber && math.Abs(v) >= 1e4):
		return FormatInteger(int(math.Round(v)))
	case f == AsPValue && v < MinPValue:
		return "< " + f.FormatValue(MinPValue)
	case f == AsScore:
		return strconv.FormatFloat(math.Round(v*1000)/1000+0, 'f', 3, 64) // adding 0 drops the sign of -0
	case f == AsPercent:
		return strconv.FormatFloat(100*v, 'f', 1, 64) + " %"
	case f == AsSeconds && v < 1:
		return strconv.FormatFloat(1000*v, 'f', 0, 64) + " ms"
	case f == AsSeconds:
		return strconv.FormatFloat(v, 'f', 1, 64) + " s"
	}
	return strconv.FormatFloat(v, 'g', 4, 64)
}

// FormatCell formats the cell in row i for display.
func (c *Column) FormatCell(i int) string {
	if c.Format == AsText {
		return c.Text[i]
	}
	return c.Format.FormatValue(c.Numbers[i])
}

// NewTable returns a table of the given columns.
func NewTable(name, title string, columns ...Column) *Table {
	return &Table{Name: name, Title: title, Columns: slices.Clone(columns)}
}

// Len returns the number of rows.
func (t *Table) Len() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return max(len(t.Columns[0].Text), len(t.Columns[0].Numbers))
}

// Column returns the named column, or nil.
func (t *Table) Column(name string) *Column {
	if j := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == name }); j >= 0 {
		return &t.Columns[j]
	}
	return nil
}

// RowContains reports whether each of values equals the formatted text of some cell in row i.
func (t *Table) RowContains(i int, values ...string) bool {
	return !slices.ContainsFunc(values, func(value string) bool {
		return !slices.ContainsFunc(t.Columns, func(c Column) bool { return c.FormatCell(i) == value })
	})
}

// AddRow appends a row. cells must have a string for each text column, and an int or a float64 for each other. An
// undefined number is NaN, which the table's note or a notice should explain.
func (t *Table) AddRow(cells ...any) {
	if len(cells) != len(t.Columns) {
		panic(fmt.Sprintf("result: %d cells for the %d columns of %s", len(cells), len(t.Columns), t.Name))
	}
	for j, cell := range cells {
		c := &t.Columns[j]
		if c.Format == AsText {
			c.Text = append(c.Text, cell.(string))
		} else if n, ok := cell.(int); ok {
			c.Numbers = append(c.Numbers, float64(n))
		} else {
			c.Numbers = append(c.Numbers, cell.(float64))
		}
	}
}
