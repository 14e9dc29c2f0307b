// Package dataset holds what a method sees of a table: features, a target, and
// the lineage of each feature. Values are never changed in place, so their
// slices are shared freely.
package dataset

import (
	"fmt"
	"slices"

	"pare/core/table"
)

// Features holds the input columns of some rows. It has no target, so a
// transformer or a prediction cannot read test labels.
type Features struct {
	RowCount int
	// Columns each carry the indices of their source columns in Sources.
	Columns []table.Column
	// SourceRowIndex is each row's index in the table, or SyntheticRow.
	SourceRowIndex []int
	// IsProjected marks components whose relative scales matter, so that a
	// model must not rescale each to the same range.
	IsProjected bool

	// isComplete marks rows taken from features with no missing values, which need no scan.
	isComplete bool
	cache
}

// SyntheticRow is the SourceRowIndex of a row that a resampler generated.
const SyntheticRow = -1

// NewFeatures returns rowCount rows of columns, each of which is its own source.
func NewFeatures(rowCount int, columns []table.Column) *Features {
	return &Features{RowCount: rowCount, Columns: resetSources(columns), SourceRowIndex: ListIndices(rowCount)}
}

// FromRows returns an unlabelled data set with the numeric columns x1, x2 and so on, from rows of equal length.
func FromRows(rows [][]float64) *Dataset {
	columns := make([]table.Column, len(rows[0]))
	for j := range columns {
		values := make([]float64, len(rows))
		for i, row := range rows {
			values[i] = row[j]
		}
		columns[j] = NewNumericColumn(fmt.Sprintf("x%d", j+1), values)
	}
	return &Dataset{Features: NewFeatures(len(rows), columns)}
}

// NewNumericColumn returns a dense numeric feature with no Sources.
func NewNumericColumn(name string, values []float64) table.Column {
	return table.Column{Name: name, Kind: table.Numeric, Role: table.Feature, Values: values}
}

// ListIndices returns 0, 1, … count-1.
func ListIndices(count int) []int {
	indices := make([]int, count)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// WithColumns returns the same rows with other columns. The caller may set
// fields of the new value before sharing it.
func (f *Features) WithColumns(columns []table.Column) *Features {
	derived := f.cloneRows(columns)
	if len(columns) == len(f.Columns) {
		f.shareColumnCaches(derived, ListIndices(len(columns)))
	}
	return derived
}

// SelectColumns returns the columns at the given indices, in that order. It copies no cells.
func (f *Features) SelectColumns(indices []int) *Features {
	derived := f.cloneRows(table.TakeElements(f.Columns, indices))
	f.shareColumnCaches(derived, indices)
	return derived
}

// SliceColumns returns the first count columns. Unlike SelectColumns it shares the slice Columns too, which on a wide
// table can be as large as the cells, so the caller must not write to it.
func (f *Features) SliceColumns(count int) *Features {
	derived := f.cloneRows(f.Columns[:count])
	f.shareColumnCaches(derived, ListIndices(count))
	return derived
}

func (f *Features) cloneRows(columns []table.Column) *Features {
	return &Features{RowCount: f.RowCount, Columns: slices.Clip(columns), SourceRowIndex: f.SourceRowIndex, IsProjected: f.IsProjected}
}

// TakeRows returns a copy of the rows at the given indices, in that order.
func (f *Features) TakeRows(indices []int) *Features {
	return &Features{
		RowCount: len(indices), Columns: table.TakeRows(f.Columns, f.RowCount, indices), SourceRowIndex: table.TakeElements(f.SourceRowIndex, indices),
		IsProjected: f.IsProjected, isComplete: f.InputTags()&MissingValues == 0,
	}
}

// WithoutForcing returns the same features with none forced, for an analysis that is not a model.
func (f *Features) WithoutForcing() *Features {
	columns := slices.Clone(f.Columns)
	for j := range columns {
		columns[j].IsForced = false
	}
	return f.WithColumns(columns)
}

// ColumnNames returns the names of the columns.
func (f *Features) ColumnNames() []string {
	names := make([]string, len(f.Columns))
	for j := range f.Columns {
		names[j] = f.Columns[j].Name
	}
	return names
}
