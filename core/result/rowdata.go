package result

import (
	"math"
	"slices"

	"pare/core/table"
)

// Row data is anything that discloses single rows of the user's table: their
// values, their names, or a summary of too few of them. It is stored or put in a
// report only on request. A study marks it with Table.MarkPerRow, Listing.MarkPerRow,
// Table.MarkRowData or Result.MarkSentenceAsRowData, and WithoutRows removes it.

// MinSummaryRowCount is the smallest number of distinct rows whose summary is not row data.
const MinSummaryRowCount = 5

// IsSmallGroup reports whether rowIndices selects fewer than MinSummaryRowCount
// rows that differ in columns. Two missing values are equal.
func IsSmallGroup(columns []table.Column, rowIndices []int) bool {
	var distinctRows []int
	for _, row := range rowIndices {
		if !slices.ContainsFunc(distinctRows, func(other int) bool { return areRowsEqual(columns, row, other) }) {
			if distinctRows = append(distinctRows, row); len(distinctRows) == MinSummaryRowCount {
				return false
			}
		}
	}
	return true
}

func areRowsEqual(columns []table.Column, rowA, rowB int) bool {
	for j := range columns {
		column := &columns[j]
		if column.Kind == table.Text {
			if column.Text[rowA] != column.Text[rowB] {
				return false
			}
		} else if a, b := column.At(rowA), column.At(rowB); a != b && (!math.IsNaN(a) || !math.IsNaN(b)) {
			return false
		}
	}
	return true
}

// MarkRowData marks the cells at rowIndex in the named columns as row data.
func (t *Table) MarkRowData(rowIndex int, columnNames ...string) {
	for _, name := range columnNames {
		column := t.Column(name)
		column.RowDataIndices = append(column.RowDataIndices, rowIndex)
	}
}

// Redaction is a sentence that holds row data, and its replacement that holds none.
type Redaction struct {
	Sentence    string `json:"sentence"`
	Replacement string `json:"replacement"`
}

// MarkSentenceAsRowData makes WithoutRows substitute replacement for sentence in
// the verdict, the notices, the methods paragraph and the sections' texts.
// Neither may be empty.
func (r *Result) MarkSentenceAsRowData(sentence, replacement string) {
	r.Redactions = append(r.Redactions, Redaction{sentence, replacement})
}

// WithoutRows returns a copy of the result with no row data. Sections still name
// the tables and listings that were removed, so that a viewer can say what is missing.
func (r *Result) WithoutRows() *Result {
	redacted := r.replaceSentences(r.Redactions, false)
	redacted.Redactions, redacted.Tables = nil, nil
	for _, t := range r.Tables {
		if !t.PerRow {
			redacted.Tables = append(redacted.Tables, t.redactCells())
		}
	}
	for _, section := range redacted.Sections {
		for i, listing := range section.Listings {
			if listing.PerRow {
				section.Listings[i] = Listing{Title: listing.Title, IsRedacted: true}
			}
		}
	}
	return redacted
}

// HasRowData reports whether WithoutRows would remove anything.
func (r *Result) HasRowData() bool {
	return len(r.Redactions) > 0 ||
		slices.ContainsFunc(r.Tables, func(t *Table) bool { return t.PerRow || t.hasMarkedCells() }) ||
		slices.ContainsFunc(r.Sections, func(s Section) bool {
			return slices.ContainsFunc(s.Listings, func(l Listing) bool { return l.PerRow })
		})
}

// IsMissingRowData reports whether WithoutRows has removed any part of section.
func (r *Result) IsMissingRowData(section Section) bool {
	return slices.ContainsFunc(section.listTableNames(), r.isTableIncomplete) ||
		slices.ContainsFunc(section.Listings, func(l Listing) bool { return l.IsRedacted })
}

func (r *Result) isTableIncomplete(name string) bool {
	t := r.Table(name)
	return t == nil || t.IsRedacted
}

// listTableNames returns the names of the tables that the section shows or plots.
func (s Section) listTableNames() []string {
	names := slices.Clone(s.Tables)
	for _, chart := range s.Charts {
		names = append(names, chart.Table)
	}
	return names
}

func (t *Table) hasMarkedCells() bool {
	return slices.ContainsFunc(t.Columns, func(c Column) bool { return len(c.RowDataIndices) > 0 })
}

// redactCells returns a copy in which marked numbers are NaN and marked texts
// are a dash, or t itself if no cell is marked.
func (t *Table) redactCells() *Table {
	if !t.hasMarkedCells() {
		return t
	}
	redacted := *t
	redacted.IsRedacted, redacted.Columns = true, slices.Clone(t.Columns)
	for j := range redacted.Columns {
		column := &redacted.Columns[j]
		column.Numbers, column.Text = slices.Clone(column.Numbers), slices.Clone(column.Text)
		for _, i := range column.RowDataIndices {
			if column.Format == AsText {
				column.Text[i] = "–"
			} else {
				column.Numbers[i] = math.NaN()
			}
		}
		column.RowDataIndices = nil
	}
	return &redacted
}
