package csv

import (
	"math"
	"slices"

	"pare/core/table"
	"pare/core/table/cell"
)

// storeRow appends a row of data to the builders.
func (reader *tableReader) storeRow(r *row) error {
	if reader.settings.Transpose {
		return reader.storeAsColumn(r)
	}
	i := reader.RowCount
	if i == reader.rowCapacity {
		if err := reader.growBuilders(); err != nil {
			return err
		}
	}
	reader.RowCount++
	for _, token := range r.tokens {
		builder := &reader.builders[token.column]
		if err := reader.storeToken(builder, i, r, token); err != nil {
			return err
		}
		r.values[token.column] = builder.Values[i]
	}
	if reader.block = append(reader.block, r.values...); len(reader.block) >= max(blockCellCount, minBlockRowCount*reader.width) {
		reader.flushBlock()
	}
	return nil
}

// Rows are buffered until there are blockCellCount cells and minBlockRowCount rows. Storing one row in every column at
// a time would miss the processor's cache.
const blockCellCount, minBlockRowCount = 16 << 10, 8

// flushBlock moves the buffered rows into the builders.
func (reader *tableReader) flushBlock() {
	block, width := reader.block, reader.width
	if len(block) == 0 {
		return
	}
	firstRow := reader.RowCount - len(block)/width
	for j := range reader.builders {
		values, index := reader.builders[j].Values[firstRow:reader.RowCount], j
		for i := range values {
			values[i] = block[index]
			index += width
		}
	}
	reader.block = block[:0]
}

// storeToken stores a token of r in row i of builder, and counts its memory against MaxCells at eight bytes per
// cell.
func (reader *tableReader) storeToken(builder *cell.ColumnBuilder, i int, r *row, token tokenSpan) error {
	size, ok := builder.SetToken(i, r.getTokenBytes(token))
	if !ok {
		return table.NewEncodingError(r.line)
	}
	if reader.tokenBytes += int64(size); reader.tokenBytes/8 > reader.limits.MaxCells {
		return reader.limits.CheckSize(reader.tokenBytes/8, 0)
	}
	return nil
}

// estimateRowCount extrapolates the total row count from rows and the fraction of the text read so far.
func (reader *tableReader) estimateRowCount(rows int) float64 {
	read := reader.scanner.discardedBytes + int64(reader.scanner.offset)
	return float64(rows) * float64(reader.source.ExpectedSize()-reader.bodyOffset) / float64(max(read-reader.bodyOffset, 1))
}

// minProjectionBytes is the length of text that must be read before its rows are taken as representative.
const minProjectionBytes = 1 << 20

// checkSize returns an error if the table exceeds the limits, or is projected to.
func (reader *tableReader) checkSize(rows, columns int) error {
	expected := float64(rows)
	if reader.scanner.discardedBytes >= minProjectionBytes {
		expected = max(expected, 0.9*reader.estimateRowCount(rows))
	}
	return reader.limits.CheckSize(int64(min(expected*float64(reader.width), 1e18)), columns)
}

// growBuilders increases rowCapacity: at first slightly, and then to the estimated row count, so that a large table
// is allocated about once.
func (reader *tableReader) growBuilders() error {
	if err := reader.checkSize(reader.RowCount+1, reader.width); err != nil {
		return err
	}
	expected := 1.03*reader.estimateRowCount(reader.RowCount+1) + 2
	if reader.scanner.discardedBytes < minProjectionBytes {
		expected = min(expected, float64(8*reader.RowCount+64))
	}
	maxCount := float64(reader.limits.MaxCells / int64(reader.width))
	reader.rowCapacity = int(min(max(expected, 1.25*float64(reader.RowCount)+1), maxCount))
	cells := make([]float64, reader.rowCapacity*reader.width) // in one piece, since WebAssembly's memory is slow to grow
	reader.block = slices.Grow(reader.block, min(len(cells), blockCellCount+minBlockRowCount*reader.width)-len(reader.block))
	for j := range reader.builders {
		values := cells[j*reader.rowCapacity:][:reader.rowCapacity]
		copy(values, reader.builders[j].Values)
		reader.builders[j].Values = values
	}
	return nil
}

// updateNumericRunEnds marks which cells of the next row must be kept as text.
func (reader *tableReader) updateNumericRunEnds() {
	stop, isVerbatimRow := reader.width, reader.needsVerbatim[reader.scanner.line]
	for j := reader.width - 1; j >= 0; j-- {
		if reader.settings.Transpose && (isVerbatimRow || j == 0 && reader.hasRowNames) || !reader.settings.Transpose && reader.builders[j].Verbatim {
			stop = j
		}
		reader.numericRunEnds[j] = stop
	}
}

// isAllMissing reports whether c has only missing values.
func isAllMissing(c *table.Column) bool {
	return c.Kind == table.Numeric && !slices.ContainsFunc(c.Values, func(v float64) bool { return !math.IsNaN(v) })
}
