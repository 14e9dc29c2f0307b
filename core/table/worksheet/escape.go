package worksheet

import (
	"slices"
	"strconv"
	"strings"

	"pare/core/table"
	"pare/core/table/cell"
)

// escapeMarker starts the exponent of an escaped number. The zero padding
// distinguishes it from a number that a user typed as text.
const escapeMarker = "e-0000"

// EscapeNumber rewrites a number in Go's notation without a decimal separator:
// "1.125" becomes "1125e-00003". The result has the same value under either
// separator, and is no evidence for either.
func EscapeNumber(number string) string {
	mantissa, exponentText, _ := strings.Cut(number, "e")
	integer, fraction, hasFraction := strings.Cut(mantissa, ".")
	if !hasFraction {
		return number
	}
	exponent, _ := strconv.Atoi(exponentText) // 0 if absent
	exponent -= len(fraction)
	magnitude, sign := integer, ""
	if integer[0] == '-' {
		magnitude, sign = integer[1:], "-"
	}
	digits := sign + strings.TrimLeft(magnitude+fraction, "0")
	if exponent >= 0 {
		return digits + "e" + strconv.Itoa(exponent)
	}
	return digits + escapeMarker + strconv.Itoa(-exponent)
}

// FormatNumber returns the shortest text that parses to value. From 1e15 it uses
// an exponent, since the text reader takes 16 or more digits for an identifier.
func FormatNumber(value float64) string {
	if magnitude := max(value, -value); magnitude >= 1e15 || magnitude > 0 && magnitude < 1e-20 {
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// unescapeNumbers restores the ordinary notation of every escaped number in text.
func unescapeNumbers(text string) string {
	const digits = "0123456789"
	var restored strings.Builder
	for {
		before, after, found := strings.Cut(text, escapeMarker)
		if !found {
			return restored.String() + text
		}
		start, end := len(strings.TrimRight(before, digits)), len(text)-len(strings.TrimLeft(after, digits))
		if value, err := strconv.ParseFloat(text[start:end], 64); err == nil {
			restored.WriteString(text[:start] + FormatNumber(value))
		} else {
			restored.WriteString(text[:end])
		}
		text = text[end:]
	}
}

// unescapeTable restores the numeric cells that became part of a column name, a
// notice, or a categorical or text column. If literal is not nil, the caller will
// parse the cells of columns that are not verbatim, so those stay escaped.
func unescapeTable(t *table.Table, literal *table.Literal) {
	isEscaped := func(text string) bool { return strings.Contains(text, escapeMarker) }
	for j := range t.Columns {
		column := &t.Columns[j]
		column.Name = unescapeNumbers(column.Name)
		staysText := literal == nil || literal.Verbatim != nil && literal.Verbatim(column.Name)
		if staysText && (slices.ContainsFunc(column.Levels, isEscaped) || slices.ContainsFunc(column.Text, isEscaped)) {
			restored := cell.BuildStringColumn(column.Name, column.Kind, t.RowCount, func(i int) string { return unescapeNumbers(column.FormatCell(i)) })
			column.Values, column.Levels, column.Text = restored.Values, restored.Levels, restored.Text
		}
	}
	notices, fixes := t.Notices, t.NoticeFixes
	t.Notices, t.NoticeFixes = nil, nil
	for _, notice := range notices {
		t.AddNotice(unescapeNumbers(notice), fixes[notice]...)
	}
	cell.DeduplicateColumnNames(t) // a restored name may equal the name in a text cell
}
