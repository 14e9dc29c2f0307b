package csv

import (
	"bytes"
	"strings"
)

// isTableMarker recognises a line such as "!series_matrix_table_begin", with which
// GEO's matrix and SOFT files enclose their table. side is "begin" or "end".
func isTableMarker(line, side string) bool {
	return strings.HasPrefix(line, "!") && strings.HasSuffix(line, "_table_"+side)
}

// findTableMarker returns the number of the line that opens a marked table, or 0 if
// a line that is not metadata comes first. It reads ahead, but consumes nothing.
func (s *scanner) findTableMarker() int {
	for offset, lineNumber := 0, s.line; s.offset+offset < s.linesEnd || s.linesEnd < s.maxLineBytes/2 && s.fillBuffer(); lineNumber++ {
		rest := s.buffer[s.offset+offset : s.linesEnd]
		length := bytes.IndexAny(rest, "\r\n")
		line := bytes.Trim(rest[:length], " \t,;\"")
		if len(line) < 100 && isTableMarker(string(line), "begin") {
			return lineNumber
		}
		if len(line) > 0 && strings.IndexByte("!^#", line[0]) < 0 {
			break
		}
		if offset += length + 1; bytes.HasPrefix(rest[length:], []byte("\r\n")) {
			offset++
		}
	}
	return 0
}

// skipRemainingLines accounts for the closing marker, which was just read, and all that follows it.
func (reader *tableReader) skipRemainingLines() {
	lineCount := 1
	for ; reader.scanner.beginRow(); lineCount++ {
		reader.scanner.skipLine()
	}
	if reader.AddRowCount(trailingLines, lineCount); lineCount > 2 {
		reader.skippedExamples[trailingLines] = "the marker that ends the table"
	}
}
