package arff

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"pare/core/table"
	"pare/core/table/cell"
)

// readRow stores one dense or sparse row.
func (r *reader) readRow(text string) (err error) {
	if r.RowCount == 0 {
		r.isSparse = text[0] == '{'
	}
	for _, j := range r.stringIndices {
		r.attributes[j].Text = append(r.attributes[j].Text, "")
	}
	var rest string
	if text[0] == '{' {
		rest, err = r.readSparseRow(text[1:])
	} else {
		rest, err = r.readDenseRow(text)
	}
	if err != nil {
		return err
	}
	if weight, ok := parseWeight(rest); ok && weight != 1 {
		r.weightedRowCount++
	} else if !ok && !isLineEnd(rest) {
		return r.newLineError("%s follows the row, where only a weight such as {2} may: correct that line", cell.QuoteText(rest))
	}
	r.RowCount++
	if !r.isSparse {
		r.storedCellCount = int64(r.RowCount) * int64(len(r.attributes))
	}
	return r.limits.CheckSize(r.storedCellCount+int64(r.RowCount)*int64(2*len(r.stringIndices)), 0)
}

// readDenseRow stores a value for each attribute, and returns the text after the last.
func (r *reader) readDenseRow(text string) (rest string, err error) {
	rest, ok := r.tokenizeDenseRow(text)
	if !ok {
		r.tokens, _ = dialects[0].splitList(r.tokens[:0], text)
		return "", r.newLineError("there are %d values for %d attributes: correct that line", len(r.tokens), len(r.attributes))
	}
	for j, t := range r.tokens {
		if err := r.storeValue(&r.attributes[j], t); err != nil {
			return "", err
		}
	}
	return rest, nil
}

// tokenizeDenseRow sets r.tokens by the first dialect that gives one token for
// each attribute. An empty token is a missing value or, failing that, a repeated
// comma, which Weka skips.
func (r *reader) tokenizeDenseRow(text string) (rest string, ok bool) {
	isEmpty := func(t token) bool { return t == token{} }
	attributeCount := len(r.attributes)
	for _, skipsEmpty := range []bool{false, true} {
		for _, d := range r.dialects {
			r.tokens, rest = d.splitList(r.tokens[:0], text)
			if skipsEmpty {
				r.tokens = slices.DeleteFunc(r.tokens, isEmpty)
			} else if len(r.tokens) == attributeCount+1 && isEmpty(r.tokens[attributeCount]) {
				r.tokens = r.tokens[:attributeCount] // a trailing comma
			}
			if len(r.tokens) == attributeCount {
				return rest, true
			}
		}
	}
	return "", false
}

// readSparseRow stores pairs of an attribute index and a value, and returns the
// text after the closing brace. An attribute with no pair is 0.
func (r *reader) readSparseRow(text string) (rest string, err error) {
	wekaDialect, commaDialect := dialect{wekaDelimiters + "}", true}, dialect{commaDelimiters + "}", true}
	skipDelimiters := func(text string) string { return trimLeadingSpace(strings.TrimPrefix(trimLeadingSpace(text), ",")) }
	previousIndex := -1
	for text = skipDelimiters(text); !strings.HasPrefix(text, "}"); text = skipDelimiters(rest) {
		indexToken, afterIndex := wekaDialect.cutToken(text)
		j, err := strconv.Atoi(indexToken.text)
		if err != nil || j <= previousIndex || j >= len(r.attributes) {
			return "", r.newLineError("%s is not the next index of a sparse row, whose indices ascend from 0 to %d and end in a brace: correct that line", cell.QuoteText(indexToken.text), len(r.attributes)-1)
		}
		a, afterIndex := &r.attributes[j], skipDelimiters(afterIndex)
		var value token
		if value, rest = wekaDialect.cutToken(afterIndex); rest != "" && rest[0] != ',' && rest[0] != '}' {
			// A space follows. It is part of an unquoted value if no index comes after it,
			// or if that value is a declared level.
			nextToken, _ := wekaDialect.cutToken(rest)
			_, err := strconv.Atoi(nextToken.text)
			if err != nil || a.wekaLevels != nil {
				longValue, longRest := commaDialect.cutToken(afterIndex)
				if _, isLevel := a.levelIndices[longValue.text]; isLevel || err != nil {
					value, rest = longValue, longRest
				}
			}
		}
		if err := r.storeValue(a, value); err != nil {
			return "", err
		}
		previousIndex = j
	}
	return skipDelimiters(text[1:]), nil
}

// storeValue stores the cell of attribute a in the current row.
func (r *reader) storeValue(a *attribute, t token) error {
	if a.Kind == table.Text {
		if !t.isMissing() {
			a.Text[r.RowCount] = strings.Clone(t.text)
		}
		return nil
	}
	value, ok := r.parseValue(a, t)
	switch {
	case !ok:
		return r.newLineError("%s is not a valid value of the %s attribute %s: correct it, or write ? for a missing value", cell.QuoteText(t.text), a.Kind, cell.QuoteText(a.Name))
	case !r.isSparse:
		a.Values = append(padWithZeros(a.Values, r.RowCount), value)
	case value != 0 || a.wekaLevels != nil: // adoptWekaLevels must see level 0 too
		a.Index, a.Values = append(a.Index, int32(r.RowCount)), append(a.Values, value)
		r.storedCellCount++
	}
	return nil
}

// padWithZeros extends values to length, for the cells that sparse rows omit.
func padWithZeros(values []float64, length int) []float64 {
	if len(values) == length {
		return values
	}
	return append(values, make([]float64, length-len(values))...)
}

// parseValue returns the number, level index or Unix time that t stands for.
func (r *reader) parseValue(a *attribute, t token) (value float64, ok bool) {
	switch {
	case t.isMissing():
		return math.NaN(), true
	case a.Kind == table.Categorical:
		levelCount := len(a.Levels)
		index := a.internLevel(t.text)
		if index == levelCount && a.firstUndeclared == "" {
			a.firstUndeclared = fmt.Sprintf("%s in %s, line %d", cell.QuoteText(t.text), cell.QuoteText(a.Name), r.lineNumber)
		}
		return float64(index), true
	case a.Kind == table.Time:
		if seconds, ok := parseDate(a.dateFields, t.text); ok {
			return seconds, true
		}
		moment, ok := cell.ParseTime(t.text) // another format is accepted if it has only one meaning
		return moment.DayFirst, ok && moment.DayFirst == moment.MonthFirst
	}
	return parseNumber(t.text)
}

// parseNumber accepts what Java's Double.valueOf does, such as 007 and 1.5f, and
// markers such as NA. A value that is not finite is missing.
func parseNumber(text string) (value float64, ok bool) {
	if value, ok := cell.ParsePlainNumber(text, '.'); ok {
		return value, true
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if last := len(text) - 1; err != nil && last > 0 && strings.IndexByte("dDfF", text[last]) >= 0 {
		value, err = strconv.ParseFloat(text[:last], 64)
	}
	if err != nil || math.IsInf(value, 0) {
		return math.NaN(), err == nil || cell.IsMissing(text)
	}
	return value, true
}
