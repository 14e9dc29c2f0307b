package prepare

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"pare/core/table"
	"pare/core/table/cell"
)

// operator is one spelling of a comparison.
type operator struct {
	spelling string
	// relation is "<", "<=", ">", ">=", "in" or "missing".
	relation          string
	isNegated, isList bool
}

// operators is ordered so that a spelling precedes its prefixes.
var operators = []operator{
	{">=", ">=", false, false}, {"≥", ">=", false, false}, {"<=", "<=", false, false}, {"≤", "<=", false, false},
	{"!=", "in", true, false}, {"<>", "in", true, false}, {"≠", "in", true, false}, {"==", "in", false, false}, {"=", "in", false, false},
	{">", ">", false, false}, {"<", "<", false, false}, {"not in ", "in", true, true}, {"in ", "in", false, true},
	{"is not missing", "missing", true, false}, {"is missing", "missing", false, false},
}

// cutOperator splits text after a leading operator, or returns nil.
func cutOperator(text string) (*operator, string) {
	text = strings.TrimSpace(text)
	for k := range operators {
		if length := len(operators[k].spelling); len(text) >= length && strings.EqualFold(text[:length], operators[k].spelling) {
			return &operators[k], strings.TrimSpace(text[length:])
		}
	}
	return nil, text
}

// startsWithOperator requires a space before a word, so that "protein > 1" is not split at "in".
func startsWithOperator(rest string) bool {
	o, _ := cutOperator(rest)
	return o != nil && (rest[0] == ' ' || !strings.Contains(o.spelling, " "))
}

// condition is a parsed filter.
type condition struct {
	*operator
	column *table.Column
	values []string
}

// parseCondition reads only the names of t's columns.
func parseCondition(t *table.Table, text string) (c condition, err error) {
	text = strings.TrimSpace(text)
	column, rest := cutColumn(t, text, startsWithOperator)
	if column == nil {
		if name, rest := cutToken(text, startsWithOperator); rest != "" {
			return c, newUnknownColumnError(t, name)
		}
		return c, errors.New("expected a column, a comparison (=, !=, <, <=, >, >=, in, not in, is missing, is not missing) and a value, such as “age >= 18” or “class in A,B”")
	}
	c.column = column
	c.operator, rest = cutOperator(rest)
	if (rest == "") != (c.relation == "missing") {
		return c, fmt.Errorf("expected %s after “%s”", map[bool]string{true: "a value", false: "nothing"}[rest == ""], strings.TrimSpace(c.spelling))
	}
	isEnd := newDelimiterTest(map[bool]string{true: ","}[c.isList])
	for rest != "" {
		var value string
		value, rest = cutToken(rest, isEnd)
		c.values, rest = append(c.values, value), strings.TrimSpace(strings.TrimPrefix(rest, ","))
	}
	return c, nil
}

// matchRows returns whether each of the column's rowCount rows meets the condition. A
// missing value meets only "is missing". minRowCount is the smallest number of rows
// that hold any one of the listed values, or rowCount if the relation is not "in".
func (c condition) matchRows(rowCount int) (matches []bool, minRowCount int, err error) {
	column := c.column
	if column.Kind == table.Text {
		column = new(cell.BuildStringColumn(column.Name, table.Categorical, rowCount, column.FormatCell))
	}
	constants := make([]float64, len(c.values))
	for k, text := range c.values {
		if constants[k], err = c.encodeValue(column, text); err != nil {
			return nil, 0, err
		}
	}
	const secondsPerDay = 24 * 60 * 60
	comparesDays := column.Kind == table.Time && !strings.Contains(strings.Join(c.values, ""), ":")
	matches, rowCounts := make([]bool, rowCount), map[float64]int{}
	if c.relation == "in" {
		for _, constant := range constants {
			rowCounts[constant] = 0
		}
	}
	for i, value := range column.DenseValues(rowCount) {
		if comparesDays {
			value = math.Floor(value/secondsPerDay) * secondsPerDay
		}
		switch c.relation {
		case "missing":
			matches[i] = math.IsNaN(value) != c.isNegated
		case "in":
			_, isListed := rowCounts[value]
			if matches[i] = isListed != c.isNegated && !math.IsNaN(value); isListed {
				rowCounts[value]++
			}
		case "<":
			matches[i] = value < constants[0]
		case "<=":
			matches[i] = value <= constants[0]
		case ">":
			matches[i] = value > constants[0]
		case ">=":
			matches[i] = value >= constants[0]
		}
	}
	minRowCount = rowCount
	for _, count := range rowCounts {
		minRowCount = min(minRowCount, count)
	}
	return matches, minRowCount, nil
}

// encodeValue returns text as an element of column.Values. A category matches exactly, or
// else without letter case if that is unambiguous.
func (c condition) encodeValue(column *table.Column, text string) (float64, error) {
	if column.Kind != table.Categorical {
		return parseConstant(text, column.Kind)
	}
	if c.relation != "in" {
		return 0, fmt.Errorf("%s is not numeric, so “%s” does not apply: use =, !=, in or not in, or change its type", cell.QuoteText(column.Name), c.spelling)
	}
	level := slices.Index(column.Levels, text)
	if level < 0 {
		isEqualFold := func(name string) bool { return strings.EqualFold(name, text) }
		if level = slices.IndexFunc(column.Levels, isEqualFold); level < 0 || slices.ContainsFunc(column.Levels[level+1:], isEqualFold) {
			return 0, fmt.Errorf("%s has no value %s: its values are %s", cell.QuoteText(column.Name), cell.QuoteText(text), cell.QuoteNames(column.Levels))
		}
	}
	return float64(level), nil
}

// FormatClassFilter returns the condition that keeps the given classes of the named column.
func FormatClassFilter(column string, classes []string) string {
	quoted := make([]string, len(classes))
	for k, class := range classes {
		quoted[k] = QuoteName(class)
	}
	return QuoteName(column) + " in " + strings.Join(quoted, ",")
}

// FindClassFilter returns the index in s.Where of the first condition that lists the classes
// to keep of t's outcome, and those classes. The index is -1 if there is none. t needs no rows.
func (s Steps) FindClassFilter(t *table.Table) (index int, classes []string) {
	for k, text := range s.Where {
		if c, err := parseCondition(t, text); err == nil && c.column.Role == table.Outcome && c.relation == "in" && !c.isNegated {
			return k, c.values
		}
	}
	return -1, nil
}
