package explore

import (
	"context"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/result"
	"pare/core/table"
	"pare/core/task"
)

// Colouring is one column of the table, as discrete groups or as continuous values.
type Colouring struct {
	Title string
	// Values[i] is the value of row i or, if Groups is not nil, its index in Groups.
	Values Vector
	Groups []string
}

const (
	// maxDiscreteValues is the maximum number of distinct values for which a numeric column, other than the outcome, is
	// coloured by group.
	maxDiscreteValues = 8
	// maxColourGroups is the number of groups that get their own colour. Smaller groups share one.
	maxColourGroups = 50
)

// ColouringTask returns the colouring by the named column.
var ColouringTask = task.DefineKind("explore-colour", func(_ context.Context, env *task.Env, name string) (*Colouring, error) {
	c, n := env.Table.FindColumn(name), env.Table.RowCount
	if c == nil {
		return nil, fmt.Errorf("there is no column “%s” to colour by: check its spelling and case", name)
	}
	maxCount := maxDiscreteValues
	if c.Role == table.Outcome {
		maxCount = maxColourGroups
	}
	switch isContinuous := new(table.DistinctCounter).CountDistinct(c, n, maxCount+1) > maxCount; {
	case c.Kind == table.Numeric && isContinuous:
		return &Colouring{Title: name, Values: c.DenseValues(n)}, nil
	case c.Kind == table.Time && isContinuous:
		return colourByDays(c), nil
	}
	return colourByGroups(c, n), nil
}).MarkPerRow()

func colourByDays(c *table.Column) *Colouring {
	first := slices.IndexFunc(c.Values, func(v float64) bool { return !math.IsNaN(v) })
	days := make(Vector, len(c.Values))
	for i, v := range c.Values {
		days[i] = (v - c.Values[first]) / (24 * 60 * 60)
	}
	return &Colouring{Title: "Days from " + c.FormatCell(first), Values: days}
}

func colourByGroups(c *table.Column, n int) *Colouring {
	classes, names := dataset.EncodeClasses(c, n)
	counts := (&dataset.Target{Labels: classes, Classes: names}).ClassCounts()
	kept := selectTopIndices(len(names), maxColourGroups, func(k int) float64 { return float64(counts[k]) })
	slices.Sort(kept)
	colouring := &Colouring{Title: c.Name, Values: make(Vector, n), Groups: table.TakeElements(names, kept)}
	otherLabel := "(" + result.FormatInteger(len(names)-len(kept)) + " more)"
	for i, class := range classes {
		group, found := slices.BinarySearch(kept, class)
		if class == dataset.Unlabelled {
			group = colouring.findOrAddGroup("(missing)")
		} else if !found {
			group = colouring.findOrAddGroup(otherLabel)
		}
		colouring.Values[i] = float64(group)
	}
	return colouring
}

// findOrAddGroup returns the index of name in c.Groups, and appends it if it is absent.
func (c *Colouring) findOrAddGroup(name string) int {
	if !slices.Contains(c.Groups, name) {
		c.Groups = append(c.Groups, name)
	}
	return slices.Index(c.Groups, name)
}

// ListGroupRows returns the indices of the rows in c.Groups[group].
func (c *Colouring) ListGroupRows(group int) []int {
	return slices.DeleteFunc(dataset.ListIndices(len(c.Values)), func(i int) bool { return int(c.Values[i]) != group })
}

// toResultColumn returns the colouring as the column "colour" of a result's table.
func (c *Colouring) toResultColumn() result.Column {
	if c.Groups == nil {
		return newNumberColumn(result.AsNumber, "colour", c.Title, c.Values)
	}
	names := make([]string, len(c.Values))
	for i, group := range c.Values {
		names[i] = c.Groups[int(group)]
	}
	return newTextColumn("colour", c.Title, names)
}

// selectTopIndices returns up to maxCount indices in [0, n) in descending order of weight.
func selectTopIndices(n, maxCount int, weight func(int) float64) []int {
	var indices []int
	var weights []float64
	for k := range n {
		w, position := weight(k), len(indices)
		for position > 0 && w > weights[position-1]*(1+1e-9) { // weights equal within rounding are ordered by index
			position--
		}
		if position < maxCount {
			kept := min(maxCount, len(indices)+1)
			indices, weights = slices.Insert(indices, position, k)[:kept], slices.Insert(weights, position, w)[:kept]
		}
	}
	return indices
}
