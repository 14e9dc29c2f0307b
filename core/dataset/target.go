package dataset

import (
	"math"
	"slices"

	"pare/core/table"
)

// Target holds class labels or numeric values. The zero Target is no outcome.
type Target struct {
	// Labels holds each row's index into Classes, or Unlabelled.
	Labels  []int
	Classes []string
	// Values holds each row's numeric outcome, or NaN. It is nil for classes.
	Values []float64
}

// Unlabelled is the label of a row whose outcome is missing. Supervised methods
// never see it: DropUnlabelled removes such rows.
const Unlabelled = -1

// TargetKind is a set of kinds of target.
type TargetKind uint8

// The kinds of target.
const (
	ClassTarget TargetKind = 1 << iota
	NumericTarget
	AnyTarget = ClassTarget | NumericTarget
)

// TargetKind returns ClassTarget, NumericTarget, or 0 where there is no outcome.
func (t *Target) TargetKind() TargetKind {
	switch {
	case t.Values != nil:
		return NumericTarget
	case t.Labels != nil:
		return ClassTarget
	}
	return 0
}

// IsLabelled reports whether row i has an outcome.
func (t *Target) IsLabelled(i int) bool {
	if t.Values != nil {
		return !math.IsNaN(t.Values[i])
	}
	return t.Labels != nil && t.Labels[i] != Unlabelled
}

// TakeTarget returns the outcomes of the rows at the given indices.
func (t *Target) TakeTarget(indices []int) Target {
	return Target{table.TakeElements(t.Labels, indices), t.Classes, table.TakeElements(t.Values, indices)}
}

// ClassCounts returns the number of rows in each class. A class may have none.
func (t *Target) ClassCounts() []int {
	counts := make([]int, len(t.Classes))
	for _, label := range t.Labels {
		if label != Unlabelled {
			counts[label]++
		}
	}
	return counts
}

// RowsByClass returns the ascending row indices of each class. Every row must be labelled.
func (t *Target) RowsByClass() [][]int {
	rows := make([][]int, len(t.Classes))
	for class, count := range t.ClassCounts() {
		rows[class] = make([]int, 0, count)
	}
	for i, label := range t.Labels {
		rows[label] = append(rows[label], i)
	}
	return rows
}

// EncodeClasses reads rowCount rows of a column of any kind as classes: the
// values that occur, in the order of their levels, numbers or text.
func EncodeClasses(c *table.Column, rowCount int) (labels []int, names []string) {
	if c.Kind == table.Text {
		return encodeCells(c, c.Text, func(s string) bool { return s == "" })
	}
	if c.Kind != table.Categorical {
		return encodeCells(c, c.DenseValues(rowCount), math.IsNaN)
	}
	levelLabels := c.LevelCounts()
	labels, names = slices.Repeat([]int{Unlabelled}, rowCount), []string{}
	for level, count := range levelLabels {
		if levelLabels[level] = len(names); count > 0 {
			names = append(names, c.Levels[level])
		}
	}
	for i, level := range c.Values {
		if !math.IsNaN(level) {
			labels[i] = levelLabels[int(level)]
		}
	}
	return labels, names
}

func encodeCells[T string | float64](c *table.Column, cells []T, isMissing func(T) bool) (labels []int, names []string) {
	values := slices.DeleteFunc(slices.Clone(cells), isMissing)
	slices.Sort(values)
	values = slices.Compact(values)
	labels, names = make([]int, len(cells)), make([]string, len(values))
	for i, cell := range cells {
		if isMissing(cell) {
			labels[i] = Unlabelled
			continue
		}
		if labels[i], _ = slices.BinarySearch(values, cell); names[labels[i]] == "" {
			names[labels[i]] = c.FormatCell(i)
		}
	}
	return labels, names
}

// ImbalanceRatio returns the size of the largest class over that of the smallest, or 1 where there are no classes.
func (t *Target) ImbalanceRatio() float64 {
	counts := t.ClassCounts()
	if len(counts) == 0 {
		return 1
	}
	return float64(slices.Max(counts)) / float64(slices.Min(counts))
}
