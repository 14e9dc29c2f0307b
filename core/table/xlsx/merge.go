package xlsx

import "slices"

// cellRange is a rectangle of cells. All four indices are inclusive.
type cellRange struct{ top, left, bottom, right int }

// fillMergedRanges copies the value of each merged range to the cells that it
// covers, and returns the number of cells that changed.
//
// Merging is also used for layout, where a copy would create data. These cells
// therefore stay empty:
//   - those in a row or column with no cell of its own, where ranges only make a
//     record taller or a column wider;
//   - those in a row whose cells all span several columns, such as a note;
//   - those above the table, such as a title;
//   - those below a name that spans several header rows.
//
// If isTransposed is set, any row with two cells or ranges is a variable, and is filled.
func (g *grid) fillMergedRanges(isTransposed bool) (filledCount int, err error) {
	if len(g.mergedRanges) == 0 {
		return 0, nil
	}
	cellCounts, hasCell := g.countCells(), g.findNonEmptyColumns()
	minHeaderCellCount := 2
	if !isTransposed {
		g.discountWideRanges(cellCounts, hasCell)
		minHeaderCellCount = (slices.Max(cellCounts) + 1) / 2
	}
	headerRow := max(slices.IndexFunc(cellCounts, func(count int) bool { return count >= minHeaderCellCount }), 0)
	firstDataRow := g.findFirstTypedRow(headerRow)
	visitedCount := 0
	for _, merged := range g.mergedRanges {
		value := g.getCell(merged.top, merged.left)
		if value.kind == emptyCell {
			continue
		}
		bottom := min(merged.bottom, len(g.rows)-1)
		if merged.top <= headerRow && bottom < firstDataRow {
			bottom = merged.top
		}
		for i := max(merged.top, headerRow); i <= bottom; i++ {
			for j := merged.left; j <= min(merged.right, g.columnCount-1); j++ {
				if visitedCount++; visitedCount > len(g.rows)*g.columnCount {
					return 0, newCorruptError("its merged ranges overlap")
				}
				if cellCounts[i] == 0 || isTransposed && cellCounts[i] == 1 || !hasCell[j] || g.getCell(i, j) == value {
					continue
				}
				if err := g.setCell(i, j, value); err != nil {
					return 0, err
				}
				filledCount++
			}
		}
	}
	return filledCount, nil
}

// countCells counts the cells that are not empty in each row.
func (g *grid) countCells() []int {
	counts := make([]int, len(g.rows))
	for i, row := range g.rows {
		for _, value := range row {
			if value.kind != emptyCell {
				counts[i]++
			}
		}
	}
	return counts
}

// discountWideRanges subtracts from cellCounts each range that spans several of
// the columns for which hasCell is true.
func (g *grid) discountWideRanges(cellCounts []int, hasCell []bool) {
	for _, merged := range g.mergedRanges {
		if g.getCell(merged.top, merged.left).kind != emptyCell && slices.Contains(hasCell[merged.left+1:min(merged.right+1, len(hasCell))], true) {
			cellCounts[merged.top] = max(cellCounts[merged.top]-1, 0)
		}
	}
}

// findFirstTypedRow returns the index of the first row from start that has a
// number or a time, or start if there is none.
func (g *grid) findFirstTypedRow(start int) int {
	return start + max(0, slices.IndexFunc(g.rows[start:], func(row []gridCell) bool {
		return slices.ContainsFunc(row, func(value gridCell) bool { return value.kind > textCell })
	}))
}
