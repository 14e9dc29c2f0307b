package xlsx

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"pare/core/table/cell"
	"pare/core/table/worksheet"
)

type cellKind uint8

const (
	emptyCell cellKind = iota
	textCell           // also a boolean or an error
	numberCell
	durationCell // in seconds
	timeCell
)

// gridCell holds a value in the notation of a text file.
type gridCell struct {
	text string
	kind cellKind
}

// grid holds the cells of one sheet. Row and column indices start at 0.
type grid struct {
	// rows ends at the last row that is not empty, and each row at its last cell.
	rows           [][]gridCell
	columnCount    int
	isRowHidden    map[int]bool
	isColumnHidden []bool
	mergedRanges   []cellRange

	textByteCount                       int
	nonEmptyRowCount, multiCellRowCount int
	uncomputedFormulaCount              int
	// lastRowCellCount counts the cells that were set in the current row.
	lastRowCellCount int
}

func newGrid() *grid {
	return &grid{isRowHidden: map[int]bool{}, isColumnHidden: make([]bool, excelize.MaxColumns)}
}

func (g *grid) getCell(i, j int) gridCell {
	if i < len(g.rows) && j < len(g.rows[i]) {
		return g.rows[i][j]
	}
	return gridCell{}
}

// setCell stores a value that is not empty. It fails if the sheet, as a dense
// table at eight bytes a cell, would exceed MaxUncompressedBytes.
func (g *grid) setCell(i, j int, value gridCell) error {
	g.columnCount, g.textByteCount = max(g.columnCount, j+1), g.textByteCount+len(value.text)
	if byteCount := g.textByteCount + 8*g.columnCount*max(len(g.rows), i+1); byteCount > MaxUncompressedBytes {
		return newSizeError(float64(byteCount))
	}
	if i >= len(g.rows) {
		g.rows = append(g.rows, make([][]gridCell, i+1-len(g.rows))...)
	}
	if g.rows[i] == nil {
		g.rows[i] = make([]gridCell, 0, g.lastRowCellCount)
		g.nonEmptyRowCount, g.lastRowCellCount = g.nonEmptyRowCount+1, 0
	}
	if g.lastRowCellCount++; g.lastRowCellCount == 2 {
		g.multiCellRowCount++
	}
	if j >= len(g.rows[i]) {
		g.rows[i] = append(g.rows[i], make([]gridCell, j+1-len(g.rows[i]))...)
	}
	g.rows[i][j] = value
	return nil
}

// findNonEmptyColumns returns, for each column, whether it has a cell.
func (g *grid) findNonEmptyColumns() []bool {
	hasCell := make([]bool, g.columnCount)
	for _, row := range g.rows {
		for j, value := range row {
			hasCell[j] = hasCell[j] || value.kind != emptyCell
		}
	}
	return hasCell
}

// containsCell reports whether any cell satisfies matches.
func (g *grid) containsCell(matches func(gridCell) bool) bool {
	return slices.ContainsFunc(g.rows, func(row []gridCell) bool { return slices.ContainsFunc(row, matches) })
}

// isDecimalText reports whether value is text whose meaning depends on the
// decimal separator, such as "1,5" or "<0.05".
func isDecimalText(value gridCell) bool {
	if value.kind != textCell || !strings.ContainsAny(value.text, ".,") {
		return false
	}
	return cell.IsNumber(strings.TrimSpace(strings.TrimLeft(value.text, "<>≤≥= ")))
}

// serializeCells sets the text and the counts of sheet.
func (g *grid) serializeCells(sheet *worksheet.Sheet, excludeHidden bool) {
	sheet.HasDecimalText, sheet.UncomputedFormulaCount = g.containsCell(isDecimalText), g.uncomputedFormulaCount
	var columnIndices []int
	for j, hasCell := range g.findNonEmptyColumns() {
		if hasCell && g.isColumnHidden[j] {
			sheet.HiddenColumnCount++
		}
		if !excludeHidden || !g.isColumnHidden[j] {
			columnIndices = append(columnIndices, j)
		}
	}
	text := bytes.NewBuffer(make([]byte, 0, g.textByteCount+len(g.rows)*g.columnCount))
	writer, record := csv.NewWriter(text), make([]string, len(columnIndices))
	for i, row := range g.rows {
		if row != nil && g.isRowHidden[i] {
			sheet.HiddenRowCount++
		}
		if excludeHidden && g.isRowHidden[i] {
			continue
		}
		for k, j := range columnIndices {
			value := g.getCell(i, j)
			record[k] = value.text
			if value.kind == durationCell {
				sheet.DurationCount++
			}
			if sheet.HasDecimalText && (value.kind == numberCell || value.kind == durationCell) {
				record[k] = worksheet.EscapeNumber(value.text)
			}
		}
		_ = writer.Write(record) // a bytes.Buffer returns no error
	}
	writer.Flush()
	sheet.Text = text.Bytes()
}
