package prepare

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"pare/core/table"
	"pare/core/table/cell"
)

// QuoteName returns a column name or a value as it must be written in a condition or a definition.
func QuoteName(name string) string {
	if name != "" && name == strings.TrimSpace(name) && !strings.ContainsAny(name, `,=<>!+*/()"'“≥≤≠`) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// cutQuoted splits text after a leading quoted string, in which a doubled closing mark stands for itself.
func cutQuoted(text string) (value, rest string, isQuoted bool) {
	opening, size := utf8.DecodeRuneInString(text)
	closing := map[rune]string{'"': `"`, '\'': "'", '“': "”"}[opening]
	for rest = text[size:]; closing != ""; value += closing {
		part, after, isClosed := strings.Cut(rest, closing)
		if !isClosed {
			break
		}
		var isDoubled bool
		value += part
		if rest, isDoubled = strings.CutPrefix(after, closing); !isDoubled {
			return value, rest, true
		}
	}
	return "", text, false
}

// cutColumn splits text after the name of a column of t: a quoted name, or else the longest
// name after which isEnd holds, so that a name such as HDL-C needs no quotes. Letter case
// matters only between names of equal length. The column is nil if there is none.
func cutColumn(t *table.Table, text string, isEnd func(rest string) bool) (column *table.Column, rest string) {
	if name, rest, isQuoted := cutQuoted(text); isQuoted && isEnd(rest) {
		return t.FindColumn(name), strings.TrimSpace(rest)
	}
	length := 0
	for j := range t.Columns {
		name := t.Columns[j].Name
		if len(name) < length || len(name) > len(text) || !strings.EqualFold(name, text[:len(name)]) {
			continue
		}
		if (len(name) > length || strings.HasPrefix(text, name)) && isEnd(text[len(name):]) {
			column, length = &t.Columns[j], len(name)
		}
	}
	return column, strings.TrimSpace(text[length:])
}

// cutToken splits text after a leading quoted string, or else at the first offset from 1 where isEnd holds.
func cutToken(text string, isEnd func(rest string) bool) (token, rest string) {
	if token, rest, isQuoted := cutQuoted(text); isQuoted && isEnd(rest) {
		return token, strings.TrimSpace(rest)
	}
	for offset := range text {
		if offset > 0 && isEnd(text[offset:]) {
			return strings.TrimSpace(text[:offset]), strings.TrimSpace(text[offset:])
		}
	}
	return text, ""
}

// newDelimiterTest returns an isEnd function that holds at the end of the text and before any of delimiters.
func newDelimiterTest(delimiters string) func(rest string) bool {
	return func(rest string) bool {
		rest = strings.TrimSpace(rest)
		return rest == "" || strings.IndexByte(delimiters, rest[0]) >= 0
	}
}

func newUnknownColumnError(t *table.Table, name string) error {
	if name == "" {
		return errors.New("a column name is missing")
	}
	return fmt.Errorf("there is no column %s in %s, whose columns are %s", cell.QuoteText(name), t.Name, cell.QuoteNames(t.ColumnNames()))
}

// parseConstant parses a finite number or, if kind is table.Time, a date as Unix seconds.
func parseConstant(text string, kind table.Kind) (float64, error) {
	if kind == table.Time {
		for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02 15:04"} {
			if moment, err := time.Parse(layout, text); err == nil {
				return float64(moment.Unix()), nil
			}
		}
		return 0, fmt.Errorf("%s is not a date such as 2024-12-31", cell.QuoteText(text))
	}
	if value, ok := cell.ParsePlainNumber(text, '.'); ok && !math.IsInf(value, 0) && !math.IsNaN(value) {
		return value, nil
	}
	return 0, fmt.Errorf("%s is not a number such as 18 or 0.5", cell.QuoteText(text))
}
