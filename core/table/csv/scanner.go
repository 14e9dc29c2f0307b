package csv

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"pare/core/table/cell"
)

// dialect defines how a line is split into cells. A separator ' ' is any run of spaces and tabs, and '\n' is no
// separator; a quote 0 is no quoting.
type dialect struct{ separator, quote byte }

// scanner splits text into cells. Its buffer holds whole lines up to linesEnd, so only a quoted cell needs to check
// for the end of the buffer.
type scanner struct {
	dialect
	reader io.Reader
	buffer []byte
	// These index buffer: offset is the next byte to read, rowStart the current row's first byte, linesEnd the end of
	// the last whole line, and dataEnd the end of the bytes received.
	offset, rowStart, linesEnd, dataEnd int
	// discardedBytes counts the bytes that have been removed from the buffer.
	discardedBytes int64
	// line and startLine are the line numbers, from 1, of offset and rowStart.
	line, startLine int
	maxLineBytes    int
	eof             bool
	err             error
	// hasUnbalancedQuote is set once a quote has opened a cell and not closed it properly.
	hasUnbalancedQuote bool
	// These are reused between cells and between rows.
	unquoted, rowText []byte
	cellEnds          []int
}

const bufferSize = 256 << 10

func newScanner(in io.Reader, maxLineBytes int) *scanner {
	return &scanner{reader: in, buffer: make([]byte, bufferSize+cell.ScanPadding+1), line: 1, maxLineBytes: maxLineBytes}
}

// newLookahead returns a scanner with dialect d over the lines that are already in the buffer.
func (s *scanner) newLookahead(d dialect) *scanner {
	return &scanner{dialect: d, buffer: s.buffer, offset: s.offset, linesEnd: s.linesEnd, dataEnd: s.linesEnd, line: s.line, eof: true}
}

// fillBuffer reads at least one more line, and keeps the current row in the buffer. It returns false at the end of
// the input or on an error.
func (s *scanner) fillBuffer() bool {
	if s.eof {
		return false
	}
	s.dataEnd = copy(s.buffer, s.buffer[s.rowStart:s.dataEnd])
	s.discardedBytes, s.offset, s.linesEnd, s.rowStart = s.discardedBytes+int64(s.rowStart), s.offset-s.rowStart, s.linesEnd-s.rowStart, 0
	for old := s.linesEnd; s.linesEnd == old; {
		capacity := len(s.buffer) - cell.ScanPadding - 1
		if s.dataEnd > s.maxLineBytes {
			s.eof, s.err = true, fmt.Errorf("line %d exceeds the limit of %d MB without a line end, or has an unclosed quote: check that this is a table", s.line, s.maxLineBytes>>20)
			return false
		}
		if 2*s.dataEnd > capacity {
			s.buffer = append(s.buffer, make([]byte, capacity)...)
			capacity *= 2
		}
		var err error
		for s.dataEnd < capacity && err == nil {
			var n int
			n, err = s.reader.Read(s.buffer[s.dataEnd:capacity])
			s.dataEnd += n
		}
		if err != nil {
			s.handleReadError(err)
			return s.linesEnd > old
		}
		// A final \r may be the first half of \r\n, so it is not a line end until the next byte arrives.
		s.linesEnd = max(old, bytes.LastIndexAny(bytes.TrimSuffix(s.buffer[:s.dataEnd], []byte{'\r'}), "\r\n")+1)
	}
	return true
}

func (s *scanner) handleReadError(err error) {
	s.eof = true
	if !errors.Is(err, io.EOF) {
		s.err = err
		return
	}
	if s.dataEnd > s.linesEnd && s.buffer[s.dataEnd-1] != '\n' {
		s.buffer[s.dataEnd] = '\n'
		s.dataEnd++
	}
	s.linesEnd = s.dataEnd
}

// beginRow moves to the start of a row, and reports whether there is one.
func (s *scanner) beginRow() bool {
	s.rowStart, s.startLine = s.offset, s.line
	return s.offset < s.linesEnd || s.fillBuffer()
}

// rewindRow returns to the start of the current row.
func (s *scanner) rewindRow() { s.offset, s.line = s.rowStart, s.startLine }

// skipLineEnd advances past the line end at offset.
func (s *scanner) skipLineEnd() {
	if s.buffer[s.offset] == '\r' && s.offset+1 < s.linesEnd && s.buffer[s.offset+1] == '\n' {
		s.offset++
	}
	s.offset++
	s.line++
}

// skipLine advances past the rest of the line, ignoring quotes.
func (s *scanner) skipLine() {
	s.offset += bytes.IndexAny(s.buffer[s.offset:s.linesEnd], "\r\n")
	s.skipLineEnd()
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

func (s *scanner) endsCell(c byte) bool {
	return c == s.separator || isLineEnd(c) || c == '\t' && s.separator == ' '
}

// skipPadding returns the index of the first byte from position on that is not padding.
func (s *scanner) skipPadding(position int) int {
	for s.buffer[position] == ' ' || s.buffer[position] == '\t' && s.separator != '\t' {
		position++
	}
	return position
}

// scanCell returns the next cell without its quotes and padding, and whether it ends the row. text is valid until
// the next call.
func (s *scanner) scanCell() (text []byte, last bool) {
	s.offset = s.skipPadding(s.offset)
	quoted := false
	if s.buffer[s.offset] == s.quote && s.quote != 0 {
		text, quoted = s.scanQuotedCell()
	}
	if !quoted {
		end := s.offset
		for !s.endsCell(s.buffer[end]) {
			end++
		}
		text, s.offset = s.buffer[s.offset:end], end
	}
	if s.separator == ' ' {
		s.offset = s.skipPadding(s.offset)
	}
	if last = isLineEnd(s.buffer[s.offset]); last {
		s.skipLineEnd()
	} else if s.separator != ' ' {
		s.offset++
	}
	return trimPadding(text), last
}

// trimPadding removes padding: any space, and the NUL and Ctrl-Z that old programs leave.
func trimPadding(text []byte) []byte {
	if n := len(text); n == 0 || text[0]-'!' < 94 && text[n-1]-'!' < 94 {
		return text
	}
	return bytes.Trim(text, " \t\r\n\x00\x1a\u00a0\u200b\u3000\ufeff")
}

// scanQuotedCell reads from an opening quote to the closing quote that ends the cell. An unescaped quote within is
// kept, but the cell must then close on its first line; otherwise the opening quote is literal, ok is false and
// offset is unchanged.
func (s *scanner) scanQuotedCell() (text []byte, ok bool) {
	text = s.unquoted[:0]
	lines, hasLoneQuote := 0, false
	for offset := 1; ; offset++ {
		if s.offset+offset >= s.linesEnd && !s.fillBuffer() {
			s.hasUnbalancedQuote = true
			return nil, false
		}
		position := s.offset + offset
		c := s.buffer[position]
		switch {
		case c == '\n' || c == '\r' && s.buffer[position+1] != '\n':
			lines++
		case c != s.quote:
		case s.buffer[position+1] == s.quote:
			offset++
		default:
			if s.separator != ' ' {
				position = s.skipPadding(position+1) - 1
			}
			if s.endsCell(s.buffer[position+1]) {
				s.offset, s.line, s.unquoted = position+1, s.line+lines, text
				s.hasUnbalancedQuote = s.hasUnbalancedQuote || lines > 0 && s.separator == '\t' && bytes.IndexByte(text, '\t') >= 0
				return text, true
			}
			hasLoneQuote, s.hasUnbalancedQuote = true, true
		}
		if hasLoneQuote && lines > 0 {
			return nil, false
		}
		text = append(text, c)
	}
}

// scanRow returns the cells of the current row.
func (s *scanner) scanRow() []string {
	all, ends := s.rowText[:0], s.cellEnds[:0]
	for last := false; !last; {
		var text []byte
		text, last = s.scanCell()
		all, ends = append(all, text...), append(ends, len(all)+len(text))
	}
	s.rowText, s.cellEnds = all, ends
	joined, cells, from := string(all), make([]string, len(ends)), 0
	for j, end := range ends {
		cells[j], from = joined[from:end], end
	}
	return cells
}

// retryOtherSeparators rescans the current row with each other common separator until read returns true. If it never
// does, the scanner's state is restored.
func (s *scanner) retryOtherSeparators(read func() bool) bool {
	ownSeparator, length, line, hadUnbalancedQuote := s.separator, s.offset-s.rowStart, s.line, s.hasUnbalancedQuote
	defer func() { s.separator, s.hasUnbalancedQuote = ownSeparator, hadUnbalancedQuote }()
	for _, s.separator = range []byte("\t;|,") {
		if s.separator != ownSeparator && bytes.IndexByte(s.buffer[s.rowStart:s.rowStart+length], s.separator) >= 0 {
			if s.rewindRow(); read() {
				return true
			}
		}
	}
	s.offset, s.line = s.rowStart+length, line
	return false
}
