package dataset

import (
	"math"

	"pare/core/kernel"
	"pare/core/table"
)

// InputTags is the set of things, beyond dense complete numbers, that features
// hold or that a method accepts.
type InputTags uint8

// The input tags.
const (
	Categories InputTags = 1 << iota
	MissingValues
	Sparse
	Text
	// AnyInput is what a method accepts if it passes on the columns that it does not handle.
	AnyInput = Categories | MissingValues | Sparse | Text
)

// InputTags returns what the columns hold.
func (f *Features) InputTags() InputTags {
	type key struct{}
	tags, _ := f.Memoize(key{}, func() (tags InputTags, _ error) {
		for j := range f.Columns {
			c := &f.Columns[j]
			switch {
			case c.Kind == table.Text:
				tags |= Text
				continue // an empty text has no words, and is not a missing value
			case c.Kind == table.Categorical:
				tags |= Categories
			case c.Sparse:
				tags |= Sparse
			}
			// The sum is a fast filter: it is NaN if any value is.
			if tags&MissingValues == 0 && !f.isComplete && math.IsNaN(kernel.SumVector(c.Values)) && c.MissingCount() > 0 {
				tags |= MissingValues
			}
		}
		return tags, nil
	})
	return tags
}

// Shape is the size of a problem, for cost estimates. ClassCount is 0 for a numeric target.
type Shape struct {
	RowCount, ColumnCount, ClassCount float64
	// CellCount counts the stored values: fewer than RowCount × ColumnCount for sparse data.
	CellCount float64
}

// Shape returns the size of the features.
func (f *Features) Shape() Shape {
	s := Shape{RowCount: float64(f.RowCount), ColumnCount: float64(len(f.Columns))}
	for j := range f.Columns {
		s.CellCount += float64(len(f.Columns[j].Values) + len(f.Columns[j].Text))
	}
	return s
}

// Shape returns the size of the features, with the number of classes.
func (d *Dataset) Shape() Shape {
	s := d.Features.Shape()
	s.ClassCount = float64(len(d.Classes))
	return s
}
