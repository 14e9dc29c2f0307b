package csv

import (
	"math"
	"slices"
	"strings"

	"pare/core/table/cell"
)

var commonColumnNames = strings.Fields("id name sample class label target gene country file")

func isCommonColumnName(text string) bool {
	return slices.Contains(commonColumnNames, strings.ToLower(text))
}

// countNumericHeaderRows returns how many rows from records[first] on belong to the header
// although they hold numbers, as wavenumbers above wavelengths do. A row below a row
// of names needs far more evidence than the first row of a file.
func (l *layout) countNumericHeaderRows(records []record, first int) int {
	const minOrderedCount = 8
	if l.isBelowNames(records, first) {
		r, below := records[first], records[first+1:]
		if count, _ := measureMonotonicity(r); count >= minOrderedCount && l.compareWithBody(r, below).isFar && !hasRecurringToken(r, below) {
			return 1
		}
		return 0
	}
	for rowCount := min(maxHeaderRows-1, len(records)-first-1); rowCount > 0; rowCount-- {
		rows, below := records[first:first+rowCount], records[first+rowCount:]
		isData := func(r record) bool {
			count, _ := measureMonotonicity(r)
			return !l.isNumericHeader(r, below) || (count < minOrderedCount || len(below) < minBodyRows) && !l.compareWithBody(r, below).isFar
		}
		if l.isNumericHeader(rows[0], below) && !slices.ContainsFunc(rows[1:], isData) {
			return rowCount
		}
	}
	return 0
}

// isNumericHeader recognises a header whose names are mostly numbers, such as
// wavelengths, years or 0, 1, 2.
func (l *layout) isNumericHeader(r record, below []record) bool {
	if len(below) == 0 || r.isComment() || hasRecurringToken(r, below) {
		return false
	}
	// Text above a numeric column may be a data-entry error, so it needs further evidence.
	_, textCount := l.countValuesAndText(r)
	monotoneCount, isEvenlySpaced := measureMonotonicity(r)
	for j, text := range r.cells[:min(len(r.cells), l.width)] {
		if isName(text) && (isCommonColumnName(text) || l.hasOnlyValues[j] && textCount > 0 && monotoneCount > 1) {
			return true
		}
	}
	contrast := l.compareWithBody(r, below)
	if contrast.isHeader() || l.hasIntervalNames(r, below) || isAboveIndex(r, below) {
		return true
	}
	if monotoneCount >= 2 && endsInYear(r) && !endsInYear(below[0]) && isEvenlySpaced {
		return true
	}
	if monotoneCount < 2 || slices.ContainsFunc(below[:min(len(below), 20)], func(other record) bool {
		otherMonotoneCount, isOtherEvenlySpaced := measureMonotonicity(other)
		return otherMonotoneCount >= monotoneCount && (isOtherEvenlySpaced || !isEvenlySpaced)
	}) {
		return false
	}
	hasEnoughEvidence := len(below) > 3 || slices.ContainsFunc(r.cells, isName)
	return monotoneCount >= 8 || isEvenlySpaced && (r.cells[0] == "" && (!contrast.isInRange || !slices.ContainsFunc(r.cells, hasFraction)) || monotoneCount >= 3 && hasEnoughEvidence && l.isDistinctSequence(r, below[0], contrast))
}

// hasIntervalNames recognises names such as "<18" and ">65": r has no plain value, and
// no row below it has a bound.
func (l *layout) hasIntervalNames(r record, below []record) bool {
	hasBound := func(other record) bool { return slices.ContainsFunc(other.cells, cell.IsCensored) }
	valueCount, _ := l.countValuesAndText(r)
	return valueCount == 0 && hasBound(r) && isNameRow(r) && !slices.ContainsFunc(below, hasBound)
}

// isAboveIndex recognises a header as pandas and R write it above row names: its first
// cell is empty, its other cells are distinct, and the first column below it holds
// distinct keys, none of them missing or a fraction.
func isAboveIndex(r record, below []record) bool {
	if r.cells[0] != "" || r.filledCount != len(r.cells)-1 || r.filledCount < 2 || len(below) < minBodyRows || !isNameRow(r) {
		return false
	}
	seen := map[string]bool{}
	return !slices.ContainsFunc(below, func(other record) bool {
		key := other.cells[0]
		isInvalid := seen[key] || cell.IsMissing(key) || cell.IsNumber(key) && hasFraction(key)
		seen[key] = true
		return isInvalid
	})
}

func hasFraction(text string) bool { return strings.ContainsAny(text, ".,") }

func endsInYear(r record) bool { return isYear(r.cells[len(r.cells)-1]) }

func isYear(text string) bool {
	year, _ := cell.ParsePlainNumber(text, '.')
	return len(text) == 4 && year >= 1900 && year <= 2100
}

func isName(text string) bool {
	return !strings.ContainsAny(text, "0123456789") && !cell.IsMissing(text)
}

// isDistinctSequence reports whether r, a row of evenly spaced numbers, is unlike the data: it counts from 0, or it
// is integers above fractions, unless they are few and all within the ranges of their columns.
func (l *layout) isDistinctSequence(r, next record, contrast rowContrast) bool {
	return r.cells[0] == "0" && r.cells[1] == "1" && l.width > 3 ||
		!slices.ContainsFunc(r.cells, hasFraction) && slices.ContainsFunc(next.cells, hasFraction) && (!contrast.isInRange || r.filledCount > 4)
}

// measureMonotonicity counts the numbers in r if they are strictly monotone, and returns 0 otherwise. It also
// reports whether they are evenly spaced.
func measureMonotonicity(r record) (count int, isEvenlySpaced bool) {
	var last, step float64
	isEvenlySpaced = true
	for _, text := range r.cells {
		v, _, ok := cell.ParseNumber(strings.Replace(text, ",", ".", 1), '.')
		if !ok {
			continue
		}
		if count == 1 {
			step = v - last
		}
		if count > 0 && (v-last)*step <= 0 {
			return 0, false
		}
		isEvenlySpaced = isEvenlySpaced && (count == 0 || math.Abs(v-last-step) <= 1e-6*math.Abs(step))
		last, count = v, count+1
	}
	return count, isEvenlySpaced
}
