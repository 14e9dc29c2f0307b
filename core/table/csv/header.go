package csv

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pare/core/table"
	"pare/core/table/cell"
)

// isNameRow reports whether r names the columns by itself: its cells are distinct, only the outer ones are empty,
// and they are not units.
func isNameRow(r record) bool {
	seen := make(map[string]bool, len(r.cells))
	for _, text := range r.cells {
		seen[text] = true
	}
	delete(seen, "")
	first := slices.IndexFunc(r.cells, func(text string) bool { return text != "" })
	return len(seen) == r.filledCount && !isUnitRow(r) && first <= 1 &&
		!slices.Contains(r.cells[first:first+r.filledCount], "") && 2*r.filledCount >= len(r.cells)
}

// isUnitRow reports whether at least half of the cells of r are units, or are
// metadata in brackets or JSON.
func isUnitRow(r record) bool {
	return 2*countCells(r, func(text string) bool {
		return len(text) > 1 && cell.IsUnit(text) || strings.IndexByte("([{-%", text[0]) >= 0
	}) >= r.filledCount
}

// countCells counts the non-empty cells of r that satisfy match.
func countCells(r record, match func(text string) bool) (count int) {
	for _, text := range r.cells {
		if text != "" && match(text) {
			count++
		}
	}
	return count
}

// describesNames reports whether r, a header row below the row above, only adds
// to its names: with numbers, compound units, or longer labels such as questions.
func describesNames(r, above record) bool {
	if above.filledCount < r.filledCount || 2*countCells(r, cell.IsNumber) > r.filledCount {
		return above.filledCount >= r.filledCount
	}
	if r.filledCount < 3 || countCells(above, cell.IsValue) > 0 {
		return false // above may be a title such as "Operator,Ann"
	}
	isCompoundUnit := func(text string) bool { return len(text) < 10 && strings.Contains(text, "/") || cell.IsUnit(text) }
	isPhrase := func(text string) bool { return strings.Contains(text, " ") && !strings.HasSuffix(text, ")") }
	return 3*countCells(r, isCompoundUnit) > r.filledCount ||
		3*countCells(r, isPhrase) >= r.filledCount && 2*countCells(above, isPhrase) < countCells(r, isPhrase)
}

// isQualtricsRow recognises the third row of a Qualtrics header, which follows the names and the questions.
func isQualtricsRow(r record) bool {
	return slices.ContainsFunc(r.cells, func(text string) bool { return strings.Contains(text, "ImportId") })
}

// completesQuestions recognises the second row of a header as SurveyMonkey writes it:
// it is empty below the first columns, and names the options of each question above.
func completesQuestions(r, above record) bool {
	if len(r.cells) != len(above.cells) || len(r.cells) < 2 || r.cells[0] != "" || above.cells[0] == "" {
		return false
	}
	for j, text := range r.cells {
		if text == "" && above.cells[j] == "" {
			return false
		}
	}
	return above.filledCount < len(above.cells) || slices.Contains(r.cells, "Response")
}

// buildColumnNames returns a name for each column, which may be empty or repeated, and adds its notices to t.
func (l *layout) buildColumnNames(t *table.Table) ([]string, error) {
	if len(l.header) == 0 {
		t.AddNoticeWithFix(table.Fix{Title: "Read the first row as names", Setting: "header", Value: "1"}, "The first row looks like data, so the columns are named by number.")
		return make([]string, l.width), nil
	}
	for _, h := range l.header {
		if slices.ContainsFunc(h.cells, func(text string) bool { return !utf8.ValidString(text) }) {
			return nil, table.NewEncodingError(h.line)
		}
	}
	names := l.selectNames(t)
	if l.hasNumericHeader && len(l.header) == 1 {
		t.AddNoticeWithFix(table.Fix{Title: "Read it as data", Setting: "header", Value: "0"}, "Line %d holds numbers but is unlike the rows below it, so it was read as the header.", l.header[0].line)
	}
	if first := names[0]; len(first) > 1 && first[0] == '#' && !strings.HasPrefix(first, "# of") {
		names[0] = strings.TrimSpace(first[1:])
	}
	switch {
	case len(names) < l.minWidth && len(names) == l.width-1:
		t.AddNoticef("The header is one name short, so its names were given to the columns after the first, as R writes them.")
		names = slices.Insert(names, 0, "")
	case len(names) > l.width && names[l.width] != "":
		t.AddNoticef("The header has more names than the rows have cells, so the last went unused: %s. Check that each name stands over the right column.", cell.QuoteNames(names[l.width:]))
	}
	names = append(names, make([]string, max(l.width-len(names), 0))...)[:l.width]
	for j, name := range names {
		if strings.ContainsAny(name, "\r\n") {
			name = strings.Join(strings.Fields(name), " ")
		}
		names[j] = cell.NormalizeText(name)
	}
	return names, nil
}

// selectNames takes the lowest header row that holds names and does not merely
// describe those of the row above it, or else joins the rows.
func (l *layout) selectNames(t *table.Table) []string {
	last := len(l.header) - 1
	if last == 0 {
		return slices.Clone(l.header[0].cells)
	}
	undo := table.Fix{Title: "Read only the first row as the header", Setting: "header", Value: "1"}
	if l.countOrangeRows(l.header) > 0 {
		t.AddNoticeWithFix(undo, "The header has %d rows, as Orange writes it: the names, then the columns' types and roles, which were applied.", len(l.header))
		return slices.Clone(l.header[0].cells)
	}
	hasIndexNames := last > 1 && isIndexNameRow(l.header[last])
	hasOptions := completesQuestions(l.header[last], l.header[last-1]) && l.header[last].cells[1] == "" && l.header[last-1].filledCount < l.minWidth
	for k, h := range slices.Backward(l.header) {
		if hasIndexNames || hasOptions || !isNameRow(h) || k > 0 && isNameRow(l.header[k-1]) && (describesNames(h, l.header[k-1]) || isQualtricsRow(l.header[last])) {
			continue
		}
		t.AddNoticeWithFix(undo, "The header has %d rows. The names were taken from line %d, and the rest, such as units or titles of groups, was set aside.", len(l.header), h.line)
		return slices.Clone(h.cells)
	}
	t.AddNoticeWithFix(undo, "The header has %d rows, which were joined where that tells columns apart.", len(l.header))
	if !hasIndexNames {
		return joinHeaderRows(l.header, hasOptions)
	}
	names, indexNames := joinHeaderRows(l.header[:last], true), l.header[last]
	copy(names, indexNames.cells[:indexNames.filledCount])
	return names
}

// joinHeaderRows starts from the last of rows, and prefixes each name with the title
// above it, row by row, while it is empty or repeated, or always if joinAll is set.
// A title extends to the right over empty cells.
func joinHeaderRows(rows []record, joinAll bool) []string {
	names := slices.Clone(rows[len(rows)-1].cells)
	for _, upper := range slices.Backward(rows[:len(rows)-1]) {
		useCounts, title := map[string]int{}, ""
		for _, name := range names {
			useCounts[name]++
		}
		for j, name := range names[:min(len(names), len(upper.cells))] {
			if upper.cells[j] != "" || name == "" {
				title = upper.cells[j]
			}
			if joinAll || name == "" || useCounts[name] > 1 {
				names[j] = strings.TrimSpace(title + " " + name)
			}
		}
	}
	return names
}

// detectRowNames reports whether each line of a transposed file starts with its variable's name.
func (l *layout) detectRowNames() bool {
	if !l.isValueColumn[0] {
		return true
	}
	seen := map[string]bool{}
	for _, r := range l.body {
		seen[r.cells[0]] = true
	}
	if len(l.header) == 0 || len(seen) < len(l.body) {
		return false
	}
	// Numbers may be names too, such as wavelengths, unless their column's heading has the same stem as the next
	// sample's.
	h := l.header[0].cells
	stem := func(name string) string { return strings.TrimRight(name, "0123456789") }
	return len(h) < l.width || len(h) < 2 || stem(h[0]) != stem(h[1]) || h[0] == ""
}
