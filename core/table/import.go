package table

import (
	"fmt"
	"slices"
)

// Import holds the import settings. An empty field leaves the setting to the reader's detection. load.Settings
// describes each field.
type Import struct {
	Encoding  string `json:"encoding,omitempty"`
	Sheet     string `json:"sheet,omitempty"`
	Hidden    string `json:"hidden,omitempty"`
	Separator string `json:"separator,omitempty"`
	Quotes    string `json:"quotes,omitempty"`
	Skip      string `json:"skip,omitempty"`
	Header    string `json:"header,omitempty"`
	Uneven    string `json:"uneven,omitempty"`
	Decimal   string `json:"decimal,omitempty"`
	Missing   string `json:"missing,omitempty"`
	Dates     string `json:"dates,omitempty"`
	Paths     string `json:"paths,omitempty"`
	Transpose bool   `json:"transpose,omitempty"`
	Join      string `json:"join,omitempty"`
	// Annotations lists the columns of a transposed file that are not samples.
	Annotations string `json:"annotations,omitempty"`
	// Totals is "keep" to read rows of totals and other statistics as data.
	Totals string `json:"totals,omitempty"`
	// Notes is "keep" to read comments, notes and repeats of the header as data.
	Notes string `json:"notes,omitempty"`
	// Censored is "missing" to read a cell such as "<0.05" as a missing value, not as its limit.
	Censored string `json:"censored,omitempty"`
	// Codes is "keep" to read numbers such as 999 as values, or "keep:A,B" to do so in the columns A and B.
	Codes string `json:"codes,omitempty"`
	// Spellings is "keep" to keep apart the levels that differ only in case or spaces.
	Spellings string `json:"spellings,omitempty"`
	// ColumnSheet names the sheet that has one row for each column, in the data's workbook or in the file of column annotations.
	ColumnSheet string `json:"columnSheet,omitempty"`
	// ColumnEncoding is the encoding of the file of column annotations.
	ColumnEncoding string `json:"columnEncoding,omitempty"`
	// Labels holds the settings of label files. Where it is nil, as in version 1, they share Encoding.
	Labels *Import `json:"labels,omitempty"`
	// Kinds overrides the kind of the named columns.
	Kinds map[string]Kind `json:"kinds,omitempty"`
	// Literal, if not nil, disables inference about values. It is not a user setting.
	Literal *Literal `json:"-"`
}

// FixError is a read error that any one of its Fixes may resolve.
type FixError struct {
	Message string
	Fixes   []Fix
}

func (e *FixError) Error() string { return e.Message }

// NewEncodingError returns the error for invalid UTF-8 in the given line, counted from 1.
func NewEncodingError(line int) error {
	return &FixError{
		Message: fmt.Sprintf("line %d is not UTF-8 text, so the file was saved in another encoding: name that encoding (Excel on Windows uses windows-1252), or save the file as “CSV UTF-8”", line),
		Fixes: []Fix{
			{"Read it as Western (Windows-1252)", "encoding", "windows-1252"},
			{"Read it as Central European (Windows-1250)", "encoding", "windows-1250"},
			{"Read it as Cyrillic (Windows-1251)", "encoding", "windows-1251"},
		},
	}
}

// Reading is a reader's output. A column has a role only if the file declares one.
type Reading struct {
	Table
	// Used holds the effective value of each import setting that applied to the file.
	Used      Import
	RowCounts []RowCategory
}

// RowCategory counts the file's rows in one category, such as "data rows" or "empty rows".
type RowCategory struct {
	Name     string
	RowCount int
}

// DataRows is the category of the rows that are in the table.
const DataRows = "data rows"

// AddRowCount adds rowCount to the named category in r.RowCounts, and appends the category if it is new.
func (r *Reading) AddRowCount(category string, rowCount int) {
	index := slices.IndexFunc(r.RowCounts, func(t RowCategory) bool { return t.Name == category })
	switch {
	case index >= 0:
		r.RowCounts[index].RowCount += rowCount
	case rowCount > 0:
		r.RowCounts = append(r.RowCounts, RowCategory{category, rowCount})
	}
}
