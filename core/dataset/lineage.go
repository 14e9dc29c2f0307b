package dataset

import (
	"slices"

	"pare/core/table"
)

// resetSources returns a copy of columns in which column j has the source j.
func resetSources(columns []table.Column) []table.Column {
	columns = slices.Clip(slices.Clone(columns))
	indices := make([]int32, len(columns))
	for j := range columns {
		indices[j] = int32(j)
		columns[j].Sources = indices[j : j+1 : j+1]
	}
	return columns
}

// ResetLineage returns the features with each column as its own source.
func (f *Features) ResetLineage() *Features { return f.WithColumns(resetSources(f.Columns)) }

// ListSources returns the distinct source indices of columns, in order of first use.
func ListSources(columns []table.Column) []int32 {
	var sources, previous []int32
	var isListed []bool
	for j := range columns {
		own := columns[j].Sources
		if len(own) == 0 || len(own) == len(previous) && &own[0] == &previous[0] { // components share one slice
			continue
		}
		for _, source := range own {
			if int(source) >= len(isListed) {
				isListed = append(isListed, make([]bool, 2*int(source)+1-len(isListed))...)
			}
			if !isListed[source] {
				isListed[source], sources = true, append(sources, source)
			}
		}
		previous = own
	}
	return sources
}

// GroupBySource partitions the column indices so that the columns derived from
// one source column, such as its indicators, are together. A word or a
// component is a group of its own. Groups are in order of their first column.
func (f *Features) GroupBySource() [][]int {
	groups, indices, groupIndex := make([][]int, 0, len(f.Columns)), ListIndices(len(f.Columns)), map[int32]int{}
	for j := range f.Columns {
		if c := &f.Columns[j]; len(c.Sources) == 1 && !c.IsWord && !f.IsProjected {
			if g, exists := groupIndex[c.Sources[0]]; exists {
				groups[g] = append(groups[g], j)
				continue
			}
			groupIndex[c.Sources[0]] = len(groups)
		}
		groups = append(groups, indices[j:j+1:j+1])
	}
	return groups
}

// Selection identifies the features that a selector kept, best first.
type Selection struct {
	// Columns holds the indices of source columns other than text.
	Columns []int32
	// Words holds the words kept from text columns.
	Words []string
}

// NewSelection returns the selection that consists of columns.
func NewSelection(columns []table.Column) Selection {
	var selection Selection
	for j := range columns {
		if columns[j].IsWord {
			selection.Words = append(selection.Words, columns[j].Name)
		}
	}
	if selection.Words != nil {
		columns = slices.DeleteFunc(slices.Clone(columns), func(c table.Column) bool { return c.IsWord })
	}
	selection.Columns = ListSources(columns)
	return selection
}

// Count returns the number of columns and words. It is 0 where nothing was selected.
func (s Selection) Count() int { return len(s.Columns) + len(s.Words) }

// ListNames returns the names of the selected columns of source, then the words.
func (s Selection) ListNames(source *Features) []string {
	var names []string
	for _, j := range s.Columns {
		names = append(names, source.Columns[j].Name)
	}
	return append(names, s.Words...)
}
