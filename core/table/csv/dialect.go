package csv

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"pare/core/table"
	"pare/core/table/cell"
)

// record is one row of the sample from which a file's layout is detected.
type record struct {
	// The row occupies the lines from line up to, but excluding, endLine.
	line, endLine int
	cells         []string
	filledCount   int
}

// The sample is the scanner's first buffer, but at least minSampleLines lines and at most maxSampleRecords rows.
const (
	minSampleLines   = 6
	maxSampleRecords = 1000
)

// fillSample reads ahead to the end of the sample.
func (s *scanner) fillSample() {
	for s.fillBuffer() && s.linesEnd < s.maxLineBytes/4 {
		if lines := s.buffer[s.offset:s.linesEnd]; max(bytes.Count(lines, []byte{'\n'}), bytes.Count(lines, []byte{'\r'})) >= minSampleLines {
			return
		}
	}
}

// sampleRecords splits up to maxCount non-empty rows of the sample with dialect d. If width exceeds 1, a row that
// has width cells only with another separator is split by that separator.
func (s *scanner) sampleRecords(d dialect, maxCount, width int) (records []record) {
	lookahead := s.newLookahead(d)
	for len(records) < maxCount && lookahead.beginRow() {
		r := record{line: lookahead.line}
		r.cells = lookahead.scanRow()
		if width > 1 && len(r.cells) != width && !r.isComment() {
			lookahead.retryOtherSeparators(func() bool {
				cells := lookahead.scanRow()
				if len(cells) == width {
					r.cells = cells
				}
				return len(cells) == width
			})
		}
		for _, text := range r.cells {
			if text != "" {
				r.filledCount++
			}
		}
		if r.endLine = lookahead.line; r.filledCount > 0 {
			records = append(records, r)
		}
	}
	return records
}

func (r record) isComment() bool { return startsComment(r.cells[0]) || r.cells[0] == "sep=" }

func startsComment(text string) bool {
	return text != "" && (strings.IndexByte("#%!", text[0]) >= 0 && !cell.IsMissing(text) ||
		strings.HasPrefix(text, "//") || strings.HasPrefix(text, ";;") || strings.HasPrefix(text, "```") || strings.HasPrefix(text, "sep="))
}

// findModalWidth returns the most frequent cell count, and the fraction of records that have it. Titles usually have
// one cell, so that width has half the weight.
func findModalWidth(records []record) (width int, fraction float64) {
	if plain := slices.DeleteFunc(slices.Clone(records), record.isComment); len(plain) > 1 {
		records = plain
	}
	counts := map[int]int{}
	weight := func(w int) int { return counts[w] * min(w, 2) }
	for _, r := range records {
		w := len(r.cells)
		if counts[w]++; weight(w) >= weight(width) {
			width = w
		}
	}
	return width, float64(counts[width]) / float64(max(len(records), 1))
}

var separatorNames = []struct {
	name      string
	separator byte
}{{"tab", '\t'}, {"semicolon", ';'}, {"pipe", '|'}, {"comma", ','}, {"space", ' '}, {"none", '\n'}}

var quoteNames = map[string]byte{"double": '"', "single": '\'', "none": 0}

// formatSettings returns the dialect as values of the settings "separator" and "quotes".
func (d dialect) formatSettings() (separator, quotes string) {
	separator = string(rune(d.separator))
	for _, known := range separatorNames {
		if known.separator == d.separator {
			separator = known.name
		}
	}
	for name, quote := range quoteNames {
		if quote == d.quote {
			quotes = name
		}
	}
	return separator, quotes
}

func parseSeparator(name string) (byte, error) {
	for _, known := range separatorNames {
		if known.name == name {
			return known.separator, nil
		}
	}
	if name == `\t` {
		return '\t', nil
	}
	if len(name) != 1 || strings.ContainsAny(name, "0123456789.-+eE\"'\r\x00") {
		return 0, fmt.Errorf("the separator cannot be %q: give comma, semicolon, tab, space, pipe, none, or one other character", name)
	}
	return name[0], nil
}

// detectDialect returns the dialect that settings give, and detects any unset part from the sample.
func (s *scanner) detectDialect(settings table.Import) (d dialect, err error) {
	d.quote = '"'
	if settings.Quotes != "" {
		d.quote = quoteNames[settings.Quotes]
	} else if s.usesSingleQuotes() {
		d.quote = '\''
	}
	if settings.Separator != "" {
		d.separator, err = parseSeparator(settings.Separator)
		return d, err
	}
	best, bestScore := byte('\n'), 0.0
	for _, known := range separatorNames {
		if d.separator = known.separator; d.separator == '\n' || bytes.IndexByte(s.buffer[s.offset:s.linesEnd], d.separator) < 0 {
			continue
		}
		if score := scoreSeparator(s.sampleRecords(d, 200, 0), d.separator); score > bestScore {
			best, bestScore = d.separator, score
		}
	}
	d.separator = best
	return d, nil
}

// usesSingleQuotes reports whether single quotes, and no double ones, open and
// close cells in the sample.
func (s *scanner) usesSingleQuotes() bool {
	sample := s.buffer[s.offset:min(s.linesEnd, s.offset+16<<10)]
	opened, closed := 0, 0
	for index, c := range sample {
		if c == '\'' && (index == 0 || strings.IndexByte(",;\t\r\n", sample[index-1]) >= 0) {
			opened++
		} else if c == '\'' && strings.IndexByte(",;\t\r\n", s.buffer[s.offset+index+1]) >= 0 {
			closed++
		}
	}
	return opened >= 2 && closed >= opened-1 && closed >= 2 && bytes.IndexByte(sample, '"') < 0
}

// scoreSeparator scores separator by the fraction of records that have the modal width and, so that 1,5;2,5 is split
// at the semicolon, by the fraction of their text that parses as values.
func scoreSeparator(records []record, separator byte) float64 {
	if len(records) == 0 {
		return 0.1 // the lines hold nothing but this separator
	}
	width, fraction := findModalWidth(records)
	if width < 2 || separator == ',' && isColumnOfDecimals(records) {
		return 0
	}
	numeric, total := 0, 1
	for _, r := range records {
		for _, text := range r.cells[:min(len(r.cells), 100)] {
			if total += len(text); len(r.cells) == width && cell.IsValue(text) {
				numeric += len(text)
			}
		}
	}
	if separator == ' ' {
		if fraction < 0.6 || numeric == 0 {
			return 0 // names and sentences hold spaces too
		}
		fraction -= 0.2
	}
	return fraction + 0.3*float64(numeric)/float64(total)
}

// isColumnOfDecimals recognises one name above numbers with decimal commas.
func isColumnOfDecimals(records []record) bool {
	return len(records[0].cells) == 1 && !records[0].isComment() && !slices.ContainsFunc(records[1:], func(r record) bool {
		_, comma := cell.CheckDecimalSeparators(strings.Join(r.cells, ","))
		return !comma && !cell.IsMissing(r.cells[0])
	})
}
