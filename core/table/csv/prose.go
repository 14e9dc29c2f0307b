package csv

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pare/core/table"
)

// textColumnNames are headers, in lower case, that announce a column of free text.
var textColumnNames = strings.Fields(`text texts message messages review reviews comment comments description descriptions
	sentence sentences tweet tweets abstract abstracts body content sms document documents response responses title titles`)

// rejectProse returns an error if the sample is running text and nothing says that
// text is expected: neither the settings, nor a model, nor a header such as "message".
// evenFraction is the fraction of rows that have the usual width.
func (reader *tableReader) rejectProse(evenFraction float64) error {
	if reader.settings.Separator != "" || reader.settings.Header != "" || reader.settings.Literal != nil || slices.Contains(slices.Collect(maps.Values(reader.settings.Kinds)), table.Text) {
		return nil
	}
	const maxLines, minEvenRows = 200, 5
	valueColumnCount := len(slices.DeleteFunc(slices.Clone(reader.isValueColumn), func(isTyped bool) bool { return !isTyped }))
	switch separator := reader.scanner.separator; {
	case separator == '\t' || separator == '|':
		return nil
	case separator == ' ' && 4*valueColumnCount < reader.width:
	case valueColumnCount > 0 && (evenFraction > 0.8 || reader.width == 1):
		return nil
	case reader.width > 1 && evenFraction == 1 && len(reader.body) >= minEvenRows:
		return nil
	}
	var lines []string
	for _, r := range reader.scanner.sampleRecords(dialect{separator: '\n'}, maxLines, 0) {
		lines = append(lines, r.cells[0])
	}
	isTable := reader.width > 1 && evenFraction == 1 && len(reader.header) > 0 && len(lines) > 0 && !isSentenceLike(lines[0])
	if isTable || len(lines) == 0 || slices.Contains(textColumnNames, strings.ToLower(strings.Trim(lines[0], `"`))) || !isRunningText(lines, reader.scanner.separator) {
		return nil
	}
	return &table.FixError{
		Message: "this is running text, not a table: give Pare rows and columns, such as cells copied from a spreadsheet, or set the separator to “none” to read each line as one message",
		Fixes:   []table.Fix{{Title: "Open it as one column of text", Setting: "separator", Value: "none"}},
	}
}

// isRunningText reports whether most of the text in lines is sentences, most lines
// differ, and separator is followed by a space, as punctuation is.
func isRunningText(lines []string, separator byte) bool {
	var byteCount, sentenceByteCount, separatorCount, spacedCount int
	distinct := map[string]bool{}
	for _, line := range lines {
		if distinct[line], byteCount = true, byteCount+len(line); isSentenceLike(line) {
			sentenceByteCount += len(line)
		}
		if separator != ' ' {
			separatorCount += strings.Count(line, string(rune(separator)))
			spacedCount += strings.Count(line+" ", string(rune(separator))+" ")
		}
	}
	return 2*sentenceByteCount > byteCount && 2*len(distinct) > len(lines) && 4*spacedCount >= 3*separatorCount
}

// isSentenceLike reports whether line is mostly letters, and has several words with
// more spaces than commas between them, or ends as a Chinese or Japanese sentence does.
func isSentenceLike(line string) bool {
	letterCount := 0
	for _, r := range line {
		if unicode.IsLetter(r) {
			letterCount++
		}
	}
	last, _ := utf8.DecodeLastRuneInString(line)
	spaceCount := len(strings.Fields(line)) - 1 - strings.Count(line, ", ") - strings.Count(line, "; ")
	return 2*letterCount > utf8.RuneCountInString(line) &&
		(spaceCount >= 3 || spaceCount >= 1 && strings.ContainsRune(".!?", last) || strings.ContainsRune("。！？", last))
}

// isMessageRow reports whether r, in a file of one column, is a message like most
// of the rows below it, and so is not their name.
func isMessageRow(r record, below []record) bool {
	sentenceCount := 0
	for _, other := range below {
		if isSentenceLike(other.cells[0]) {
			sentenceCount++
		}
	}
	return 2*sentenceCount > len(below) && (isSentenceLike(r.cells[0]) || strings.Count(r.cells[0], " ") > 1 || strings.ContainsAny(r.cells[0], "!?"))
}
