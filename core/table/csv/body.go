package csv

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
)

// The categories of rows that are not data, as shown to the user.
const (
	emptyRows     = "empty rows"
	titleLines    = "lines above the table"
	headerRows    = "header rows"
	commentLines  = "comment lines"
	repeatedRows  = "repeats of the header"
	noteRows      = "notes"
	totalRows     = "rows of totals"
	trailingLines = "lines below the table"
	unevenRows    = "uneven rows left out"
)

// keepRows is the value of the settings "notes" and "totals" that reads such rows as data.
const keepRows = "keep"

// maxFooterRows bounds the rows at the end of the table that may be notes.
const maxFooterRows = 30

// readBody reads the rows below the header. A row that could be a note is buffered until it is known whether more
// data follows.
func (reader *tableReader) readBody() error {
	r := &row{values: make([]float64, reader.width)}
	var pendingRows []*row
	afterEmpty := false
	for reader.scanner.beginRow() {
		if reader.settings.Transpose {
			reader.updateNumericRunEnds()
		}
		r.scanCells(reader.scanner, reader.numericRunEnds, reader.inferrer.DecimalSeparator)
		if !reader.hasValidWidth(r) {
			reader.tryOtherSeparators(r)
		}
		if reader.isMarkedTable && len(r.tokens) > 0 && isTableMarker(r.firstToken(), "end") {
			reader.skipRemainingLines()
			break
		}
		if skipReason := reader.findSkipReason(r); skipReason != "" {
			reader.skipRow(skipReason, r)
			afterEmpty = afterEmpty || skipReason == emptyRows && len(pendingRows) == 0
			continue
		}
		if r.numberCount < reader.width && len(pendingRows) < maxFooterRows && reader.settings.Notes != keepRows && reader.mayBeNote(r) {
			pendingRows = append(pendingRows, r.clone())
			continue
		}
		if err := reader.storeRows(append(pendingRows, r)); err != nil {
			return err
		}
		pendingRows, afterEmpty = slices.Grow(pendingRows[:0], 1), false
	}
	if reader.scanner.err != nil {
		return reader.scanner.err
	}
	return reader.readFooter(pendingRows, afterEmpty)
}

func (reader *tableReader) hasValidWidth(r *row) bool {
	return r.usedCount == 0 || r.cellCount >= reader.minWidth && r.usedCount <= reader.width
}

// tryOtherSeparators rereads a row that may come from a file with another separator.
func (reader *tableReader) tryOtherSeparators(r *row) {
	if reader.width == 1 || reader.settings.Separator != "" {
		return
	}
	other := &row{values: make([]float64, reader.width)}
	if reader.scanner.retryOtherSeparators(func() bool {
		other.scanCells(reader.scanner, reader.numericRunEnds, reader.inferrer.DecimalSeparator)
		return other.cellCount == reader.width && reader.hasValue(other)
	}) {
		*r = *other
		reader.mixedSeparatorCount++
	}
}

// hasValue reports whether r has a number or a time in a column of values.
func (reader *tableReader) hasValue(r *row) bool {
	return r.numberCount > 0 || slices.ContainsFunc(r.tokens, func(token tokenSpan) bool {
		return reader.isValueColumn[token.column] && cell.IsValue(string(r.getTokenBytes(token)))
	})
}

// findSkipReason returns the category of r if it is empty, a comment or a repeated header, and "" otherwise.
func (reader *tableReader) findSkipReason(r *row) string {
	switch {
	case r.usedCount == 0:
		return emptyRows
	case len(r.tokens) == 0 || reader.settings.Notes == keepRows:
		return ""
	case r.tokens[0].column == 0 && (!reader.hasValidWidth(r) || reader.isValueColumn[0]) && startsComment(r.firstToken()):
		return commentLines
	case r.numberCount == 0 && reader.width > 1 && slices.ContainsFunc(reader.header, r.repeatsHeader):
		return repeatedRows
	}
	return ""
}

func (r *row) repeatsHeader(h record) bool {
	return len(r.tokens) == h.filledCount && len(r.tokens) > 1 && r.cellCount == len(h.cells) &&
		!slices.ContainsFunc(r.tokens, func(token tokenSpan) bool { return string(r.getTokenBytes(token)) != h.cells[token.column] })
}

// mayBeNote reports whether r has only text, in at most half as many cells as a row of data.
func (reader *tableReader) mayBeNote(r *row) bool {
	if len(r.tokens) == 0 || reader.width == 1 {
		return false
	}
	if !reader.hasValidWidth(r) {
		return r.tokens[0].column == 0 && (!reader.hasValue(r) || 2*r.cellCount <= reader.width && reader.isValueColumn[0] && !cell.IsValue(r.firstToken()))
	}
	return 2*len(r.tokens) <= reader.medianFilledCount && !reader.hasValue(r) && !cell.IsMissing(r.firstToken())
}

// readFooter classifies pendingRows, the last rows of the file. They are notes if an empty row precedes them or if
// any could not be data, such as text in a numeric column.
func (reader *tableReader) readFooter(pendingRows []*row, afterEmpty bool) error {
	notes := afterEmpty || slices.ContainsFunc(pendingRows, func(r *row) bool {
		return slices.ContainsFunc(r.tokens, func(token tokenSpan) bool {
			return reader.isValueColumn[token.column] || reader.isBeyondHeader(token.column) || token.column == 0 && (bytes.Count(r.getTokenBytes(token), []byte{' '}) >= 2 || bytes.ContainsAny(r.getTokenBytes(token), ":*"))
		})
	})
	if !notes || reader.RowCount == 0 {
		return reader.storeRows(pendingRows)
	}
	for _, r := range pendingRows {
		reader.skipRow(noteRows, r)
	}
	return nil
}

// isBeyondHeader reports whether a column lies beyond the last name in the header.
func (reader *tableReader) isBeyondHeader(column int) bool {
	return len(reader.header) > 0 && !reader.settings.Transpose && !slices.ContainsFunc(reader.columnNames[column:], func(name string) bool { return name != "" })
}

// storeRows stores rows as data, and applies the setting "uneven" to those of the wrong width.
func (reader *tableReader) storeRows(rows []*row) error {
	for _, r := range rows {
		switch {
		case reader.hasValidWidth(r):
		case r.cellCount < reader.width && reader.settings.Notes == keepRows && (reader.mayBeNote(r) || len(r.tokens) > 0 && startsComment(r.firstToken())):
		case r.cellCount < reader.width && len(r.tokens) > 0 && !reader.settings.Transpose && parseSummaryLabel(r.firstToken()) != 0:
			if reader.settings.Totals != keepRows {
				reader.skipRow(totalRows, r)
				continue
			}
		case r.cellCount == 1 && reader.width > 2 && reader.mayBeNote(r) && (reader.isValueColumn[0] || strings.Contains(r.firstToken(), " ")):
			reader.skipRow(noteRows, r)
			continue
		case reader.settings.Uneven == "skip":
			reader.skipRow(unevenRows, r)
			continue
		case reader.settings.Uneven == "pad" && r.cellCount < reader.width:
			reader.paddedRowCount++
		default:
			return reader.newUnevenRowError(r)
		}
		if err := reader.storeRow(r); err != nil {
			return err
		}
	}
	return nil
}

func (reader *tableReader) newUnevenRowError(r *row) error {
	cause := "a cell may contain an unquoted separator"
	fixes := []table.Fix{{Title: "Leave out such rows", Setting: "uneven", Value: "skip"}}
	if r.cellCount < reader.width {
		cause = "a cell may be missing, or the file truncated"
		fixes = slices.Insert(fixes, 0, table.Fix{Title: "Pad short rows with missing values", Setting: "uneven", Value: "pad"})
	}
	if reader.width <= 2 {
		fixes = append(fixes, table.Fix{Title: "Read each line as one cell", Setting: "separator", Value: "none"})
	}
	return &table.FixError{Fixes: fixes, Message: fmt.Sprintf(
		"line %d has %s where the table has %d (%s): correct that line, or set “uneven” to pad or skip",
		r.line, result.FormatCount(r.cellCount, "cell"), reader.width, cause)}
}

// skipRow counts r under skipReason, and records it as the example if it is the first.
func (reader *tableReader) skipRow(skipReason string, r *row) {
	reader.AddRowCount(skipReason, 1)
	if reader.skippedExamples[skipReason] == "" {
		if reader.skippedExamples[skipReason] = fmt.Sprintf("line %d", r.line); len(r.tokens) > 0 && skipReason != unevenRows {
			reader.skippedExamples[skipReason] += ", " + cell.QuoteText(r.firstToken())
		}
	}
}
