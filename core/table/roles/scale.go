package roles

import (
	"slices"

	"pare/core/table"
)

// FindScaleItemOutcome returns the index of t's outcome if it was guessed from its
// position alone and takes the same values as the two nearest features, as the last
// item of a questionnaire does. Otherwise it returns -1.
func FindScaleItemOutcome(t *table.Table) int {
	const neighborCount, minJaccard = 2, 0.6 // a neighbour may lack the extremes of the scale
	index := slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Role == table.Outcome })
	if index < 0 || t.Columns[index].RoleReason != reasonLastColumn && t.Columns[index].RoleReason != reasonFirstColumn {
		return -1
	}
	step := 1
	if t.Columns[index].RoleReason == reasonLastColumn {
		step = -1
	}
	scale, matchCount := listScaleValues(&t.Columns[index], t.RowCount), 0
	for j := index + step; j >= 0 && j < len(t.Columns) && matchCount < neighborCount; j += step {
		if t.Columns[j].Role != table.Feature {
			continue
		}
		values, sharedCount := listScaleValues(&t.Columns[j], t.RowCount), 0
		for value := range values {
			if scale[value] {
				sharedCount++
			}
		}
		if float64(sharedCount) < minJaccard*float64(len(scale)+len(values)-sharedCount) {
			return -1
		}
		matchCount++
	}
	if matchCount < neighborCount {
		return -1
	}
	return index
}

// listScaleValues returns the set of a column's cells as text. It stops at a size that no outcome's scale can match.
func listScaleValues(column *table.Column, rowCount int) map[string]bool {
	values := map[string]bool{}
	for i := 0; i < rowCount && len(values) <= 2*maxClasses; i++ {
		values[column.FormatCell(i)] = true
	}
	delete(values, "")
	return values
}
