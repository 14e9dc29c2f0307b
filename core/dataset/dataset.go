package dataset

import (
	"errors"
	"slices"

	"pare/core/table"
)

// Dataset is what a method is fitted on: features with their target, and the
// weight and the dependence of the rows.
type Dataset struct {
	*Features
	Target
	// Weights is nil where every row has weight 1.
	Weights []float64
	// Groups numbers the rows that must stay in one fold, or is nil.
	Groups []int
	// Times is each row's time where folds must be contiguous in time, or nil.
	Times []float64

	cache
}

// FromTable returns all rows of the table's features, with its groups and with its outcome as classes.
func FromTable(t *table.Table) (*Dataset, error) {
	columns := make([]table.Column, 0, len(t.Columns))
	for _, c := range t.Columns {
		if c.Role != table.Feature {
			continue
		}
		if c.Kind == table.Time {
			c.Kind = table.Numeric
		}
		columns = append(columns, c)
	}
	if len(columns) == 0 {
		return nil, errors.New("no column is a feature: give at least one column the role “feature”")
	}
	d := &Dataset{Features: NewFeatures(t.RowCount, columns)}
	if c := t.FindByRole(table.Outcome); c != nil {
		d.Labels, d.Classes = EncodeClasses(c, t.RowCount)
	}
	if c := t.FindByRole(table.Group); c != nil {
		var names []string
		d.Groups, names = EncodeClasses(c, t.RowCount)
		for i, group := range d.Groups {
			if group == Unlabelled {
				d.Groups[i] = len(names) + i
			}
		}
	}
	return d, nil
}

// WithFeatures returns the same rows with other features. The caller may set
// fields of the new Dataset, but not of features, before sharing it.
func (d *Dataset) WithFeatures(features *Features) *Dataset {
	return &Dataset{Features: features, Target: d.Target, Weights: d.Weights, Groups: d.Groups, Times: d.Times}
}

// WithColumns returns the same rows with other columns. The caller may set any
// field of the new value before sharing it.
func (d *Dataset) WithColumns(columns []table.Column) *Dataset {
	return d.WithFeatures(d.Features.WithColumns(columns))
}

// SelectColumns returns the columns at the given indices, in that order. It copies no cells.
func (d *Dataset) SelectColumns(indices []int) *Dataset {
	return d.WithFeatures(d.Features.SelectColumns(indices))
}

// TakeRows returns a copy of the rows at the given indices, in that order.
func (d *Dataset) TakeRows(indices []int) *Dataset {
	return &Dataset{
		Features: d.Features.TakeRows(indices), Target: d.TakeTarget(indices),
		Weights: table.TakeElements(d.Weights, indices), Groups: table.TakeElements(d.Groups, indices), Times: table.TakeElements(d.Times, indices),
	}
}

// DropUnlabelled returns the rows that have an outcome, or d itself if it has no target.
func (d *Dataset) DropUnlabelled() *Dataset {
	if d.TargetKind() == 0 {
		return d
	}
	for i := range d.RowCount {
		if !d.IsLabelled(i) {
			return d.TakeRows(slices.DeleteFunc(ListIndices(d.RowCount), func(i int) bool { return !d.IsLabelled(i) }))
		}
	}
	return d
}

// RowWeight returns the weight of row i.
func (d *Dataset) RowWeight(i int) float64 {
	if d.Weights == nil {
		return 1
	}
	return d.Weights[i]
}

// ClassWeightTotals returns the total weight of each class's rows. Every row must be labelled.
func (d *Dataset) ClassWeightTotals() []float64 {
	totals := make([]float64, len(d.Classes))
	for i, label := range d.Labels {
		totals[label] += d.RowWeight(i)
	}
	return totals
}

// CloneUncached returns the same data set with empty caches, so that what a fit caches is freed with the clone.
func (d *Dataset) CloneUncached() *Dataset { return d.WithFeatures(d.cloneRows(d.Columns)) }
