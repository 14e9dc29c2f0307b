package prepare

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
	"pare/core/table/roles"
)

// FilterRows applies s.Where alone. viewed is source without the excluded rows.
func (s Steps) FilterRows(source, viewed *table.Table) (*table.Table, error) {
	return (&Report{Steps: s}).filterRows(source, viewed)
}

// filterRows returns the rows of viewed that meet every condition of r.Steps.Where. source holds all rows as read.
func (r *Report) filterRows(source, viewed *table.Table) (*table.Table, error) {
	classFilterIndex, _ := r.Steps.FindClassFilter(viewed)
	// classRows are the rows that meet every condition but the class filter.
	var rows, classRows []int
	if len(r.Steps.Where) > 0 {
		rows, classRows = listIndices(viewed.RowCount), listIndices(viewed.RowCount)
	}
	for k, text := range r.Steps.Where {
		matches, err := r.applyCondition(source, viewed, k)
		isRejected := func(i int) bool { return !matches[viewed.SourceRow(i)] }
		if err == nil {
			if rows = slices.DeleteFunc(rows, isRejected); len(rows) == 0 && slices.Contains(matches, true) {
				err = errors.New("it leaves no rows, together with the other filters and the excluded rows")
			} else if len(rows) == 0 {
				err = fmt.Errorf("it leaves no rows, since none of the %s meets it", result.FormatInteger(source.RowCount))
			}
		}
		if err != nil {
			return nil, fmt.Errorf("cannot filter rows by %s: %w", cell.QuoteText(text), err)
		}
		if k != classFilterIndex {
			classRows = slices.DeleteFunc(classRows, isRejected)
		}
	}
	if outcome := viewed.FindByRole(table.Outcome); outcome != nil && roles.IsClassOutcome(outcome, viewed.RowCount) {
		counted := &table.Table{RowCount: viewed.RowCount, Columns: []table.Column{*outcome}}
		if classRows != nil {
			counted = counted.TakeRows(classRows)
		}
		r.Classes, r.ClassRowCounts = roles.CountClasses(counted.Columns[0], counted.RowCount)
	}
	if r.RowCount = viewed.RowCount; rows == nil || len(rows) == viewed.RowCount {
		return viewed, nil
	}
	r.RowCount = len(rows)
	filtered := viewed.TakeRows(rows)
	for j := range filtered.Columns {
		if c := &filtered.Columns[j]; c.Kind == table.Categorical && c.Role == table.Feature {
			dropUnusedLevels(c)
		}
	}
	return filtered, nil
}

// applyCondition returns whether each row of source meets r.Steps.Where[k], and records the condition if it is row data.
func (r *Report) applyCondition(source, viewed *table.Table, k int) ([]bool, error) {
	c, err := parseCondition(source, r.Steps.Where[k])
	if err != nil {
		return nil, err
	}
	viewedColumn := viewed.FindColumn(c.column.Name)
	role := viewedColumn.Role
	if role == table.Group {
		c.column = roles.FillGroupBlocks(c.column)
	}
	matches, minRowCount, err := c.matchRows(source.RowCount)
	if err != nil {
		return nil, err
	}
	namesClasses := role == table.Outcome && roles.IsClassOutcome(viewedColumn, viewed.RowCount)
	namesSubjects := role == table.Identifier || role == table.Group || roles.IsSubjectName(c.column.Name)
	if c.relation == "in" && !namesClasses && (namesSubjects || minRowCount < result.MinSummaryRowCount) {
		r.RowDataFilters = append(r.RowDataFilters, r.Steps.Where[k])
		for i, isMatch := range matches {
			if !isMatch {
				r.RowDataExclusions = append(r.RowDataExclusions, i+1)
			}
		}
	}
	return matches, nil
}

func listIndices(count int) []int {
	indices := make([]int, count)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// dropUnusedLevels recodes c, whose Values are not shared, so that no model is fitted with a level that no row has.
func dropUnusedLevels(c *table.Column) {
	var levels []string
	newIndices := make([]float64, len(c.Levels))
	for level, count := range c.LevelCounts() {
		if newIndices[level] = float64(len(levels)); count > 0 {
			levels = append(levels, c.Levels[level])
		}
	}
	if len(levels) == 0 {
		return
	}
	for i, value := range c.Values {
		if !math.IsNaN(value) {
			c.Values[i] = newIndices[int(value)]
		}
	}
	c.Levels = levels
}
