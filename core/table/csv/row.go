package csv

import (
	"math"
	"slices"

	"pare/core/table/cell"
)

// row is the row being read. Its storage is reused for the next row.
type row struct {
	line int
	// values holds a plain number or NaN for each column, and tokens the other non-empty cells, whose bytes are in text.
	values []float64
	tokens []tokenSpan
	text   []byte
	// cellCount counts the cells, and usedCount those up to the last non-empty one.
	cellCount, usedCount int
	numberCount          int
}

type tokenSpan struct{ column, start, end int }

func (r *row) getTokenBytes(token tokenSpan) []byte { return r.text[token.start:token.end] }

// firstToken returns the text of the first token, which must exist.
func (r *row) firstToken() string { return string(r.getTokenBytes(r.tokens[0])) }

func (r *row) clone() *row {
	c := *r
	c.values, c.tokens, c.text = slices.Clone(r.values), slices.Clone(r.tokens), slices.Clone(r.text)
	return &c
}

// scanCells reads the scanner's current row. Column j is read as text if numericRunEnds[j] is j; otherwise plain
// numbers are parsed from it up to column numericRunEnds[j].
func (r *row) scanCells(s *scanner, numericRunEnds []int, decimalSeparator byte) {
	r.line, r.tokens, r.text, r.usedCount, r.numberCount = s.line, r.tokens[:0], r.text[:0], 0, 0
	j := 0
	for last := false; !last; j++ {
		numeric := j < len(numericRunEnds) && numericRunEnds[j] > j
		if numeric && decimalSeparator != s.separator {
			var n int
			if n, s.offset, last = cell.ScanNumbers(s.buffer, s.offset, r.values[j:numericRunEnds[j]], s.separator, decimalSeparator); n > 0 {
				j, r.numberCount = j+n-1, r.numberCount+n
				r.usedCount = j + 1
				if s.separator == ' ' {
					s.offset = s.skipPadding(s.offset)
					last = isLineEnd(s.buffer[s.offset])
				}
				if last {
					s.skipLineEnd()
				}
				continue
			}
		}
		var text []byte
		text, last = s.scanCell()
		r.setCell(j, text, numeric, decimalSeparator)
	}
	for r.cellCount = j; j < len(r.values) && r.usedCount > 0; j++ {
		r.values[j] = math.NaN()
	}
}

func (r *row) setCell(j int, text []byte, numeric bool, decimalSeparator byte) {
	if len(text) > 0 {
		r.usedCount = j + 1
	}
	if j >= len(r.values) {
		if _, ok := cell.ParsePlainNumber(text, decimalSeparator); ok {
			r.numberCount++ // so that a row of data that is too long cannot pass for a note
		}
		return
	}
	if numeric {
		if v, ok := cell.ParsePlainNumber(text, decimalSeparator); ok {
			r.values[j] = v
			r.numberCount++
			return
		}
	}
	if r.values[j] = math.NaN(); len(text) > 0 {
		r.tokens = append(r.tokens, tokenSpan{j, len(r.text), len(r.text) + len(text)})
		r.text = append(r.text, text...)
	}
}
