package prepare

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"pare/core/table"
	"pare/core/table/cell"
)

// The values of table.Derivation.Function.
const (
	// ageFunction takes a column of birth dates, and a column of dates or one date.
	ageFunction = "age"
	// cutFunction takes a numeric column and ascending cut points, each of which begins a class.
	cutFunction = "cut"
)

// DeriveColumns returns t with a feature appended for each definition in s.Derive. t needs no rows.
func (s Steps) DeriveColumns(t *table.Table) (*table.Table, error) {
	if len(s.Derive) == 0 {
		return t, nil
	}
	derived := *t
	derived.Columns = slices.Clip(t.Columns)
	for _, text := range s.Derive {
		definition, err := parseDerivation(&derived, text)
		if err != nil {
			return nil, fmt.Errorf("cannot derive %s: %w", cell.QuoteText(text), err)
		}
		derived.Columns = append(derived.Columns, ComputeColumn(definition, t.RowCount, derived.FindColumn))
	}
	return &derived, nil
}

func parseDerivation(t *table.Table, text string) (*table.Derivation, error) {
	name, rest := cutToken(strings.TrimSpace(text), newDelimiterTest("="))
	expression := strings.TrimSpace(strings.TrimPrefix(rest, "="))
	if name == "" || expression == "" {
		return nil, errors.New("expected a name, = and an expression, such as “ratio = a / b”, “age = age(birth, visit)” or “band = cut(bmi, 25, 30)”")
	}
	if t.FindColumn(name) != nil {
		return nil, fmt.Errorf("there is already a column %s: choose another name", cell.QuoteText(name))
	}
	d, delimiters := &table.Derivation{Name: name}, "+-*/"
	for _, function := range []string{ageFunction, cutFunction} {
		if arguments, isCall := strings.CutPrefix(expression, function+"("); isCall && strings.HasSuffix(arguments, ")") {
			d.Function, delimiters, expression = function, ",", strings.TrimSpace(strings.TrimSuffix(arguments, ")"))
		}
	}
	for {
		operand, rest, err := parseOperand(t, d, expression, newDelimiterTest(delimiters))
		if err != nil {
			return nil, err
		}
		if d.Operands = append(d.Operands, operand); rest == "" {
			return d, validateDerivation(d)
		}
		if expression = strings.TrimSpace(rest[1:]); d.Function == "" {
			d.Operators += rest[:1]
		}
	}
}

// parseOperand splits text after the next operand of d, which is a column or else a constant.
func parseOperand(t *table.Table, d *table.Derivation, text string, isEnd func(string) bool) (operand table.Operand, rest string, err error) {
	kind, mustBeConstant := table.Numeric, d.Function == cutFunction && len(d.Operands) > 0
	if d.Function == ageFunction {
		kind = table.Time
	}
	if column, rest := cutColumn(t, text, isEnd); column != nil && !mustBeConstant {
		if column.Kind != kind {
			err = fmt.Errorf("the type of %s is %s, not %s: choose another column, or change its type", cell.QuoteText(column.Name), column.Kind, kind)
		}
		return table.Operand{Column: column.Name}, rest, err
	}
	token, rest := cutToken(text, isEnd)
	operand.Value, err = parseConstant(token, kind)
	if err != nil && !mustBeConstant && (token == "" || token[0] < '0' || token[0] > '9') {
		err = newUnknownColumnError(t, token)
	}
	return operand, rest, err
}

func validateDerivation(d *table.Derivation) error {
	switch {
	case len(d.ListSources()) == 0 || d.Function != "" && d.Operands[0].Column == "":
		return errors.New("the expression must start from a column")
	case d.Function == ageFunction && len(d.Operands) != 2:
		return errors.New("age takes the date of birth and the date at which the age is measured, such as age(birth, visit) or age(birth, 2024-12-31)")
	case d.Function == cutFunction && len(d.Operands) < 2:
		return errors.New("cut takes a column and at least one cut point, such as cut(bmi, 25, 30)")
	case strings.ContainsAny(d.Operators, "+-") && strings.ContainsAny(d.Operators, "*/"):
		return errors.New("an expression cannot mix + or - with * or /: derive one part as a column of its own first")
	}
	for k := 2; d.Function == cutFunction && k < len(d.Operands); k++ {
		if d.Operands[k].Value <= d.Operands[k-1].Value {
			return errors.New("the cut points must be in ascending order, with a point as the decimal mark")
		}
	}
	return nil
}

// ComputeColumn evaluates d on rowCount rows. findColumn returns each source column by name.
// A row is missing if any operand is, or if its result is not finite or is a negative age.
func ComputeColumn(d *table.Derivation, rowCount int, findColumn func(name string) *table.Column) table.Column {
	readOperand := func(k int) []float64 {
		if d.Operands[k].Column == "" {
			return slices.Repeat([]float64{d.Operands[k].Value}, rowCount)
		}
		return findColumn(d.Operands[k].Column).DenseValues(rowCount)
	}
	column := table.Column{Name: d.Name, Kind: table.Numeric, Role: table.Feature, Derivation: d, Values: slices.Clone(readOperand(0))}
	switch d.Function {
	case cutFunction:
		cutIntoClasses(&column, d.Operands[1:])
	case ageFunction:
		for i, date := range readOperand(1) {
			column.Values[i] = computeAge(column.Values[i], date)
		}
	default:
		for k, symbol := range []byte(d.Operators) {
			for i, value := range readOperand(k + 1) {
				column.Values[i] = applyOperator(symbol, column.Values[i], value)
			}
		}
	}
	return column
}

func applyOperator(symbol byte, a, b float64) float64 {
	switch symbol {
	case '+':
		a += b
	case '-':
		a -= b
	case '*':
		a *= b
	case '/':
		a /= b
	}
	if math.IsInf(a, 0) {
		return math.NaN()
	}
	return a
}

// computeAge returns the years from birth to date, both in Unix seconds. It is a whole number exactly on a birthday.
func computeAge(birth, date float64) float64 {
	if !(date >= birth) {
		return math.NaN()
	}
	birthTime := time.Unix(int64(birth), 0).UTC()
	findBirthday := func(years int) float64 { return float64(birthTime.AddDate(years, 0, 0).Unix()) }
	years := time.Unix(int64(date), 0).UTC().Year() - birthTime.Year()
	if findBirthday(years) > date {
		years--
	}
	return float64(years) + (date-findBirthday(years))/(findBirthday(years+1)-findBirthday(years))
}

// cutIntoClasses replaces the numbers in column by the intervals that hold them.
func cutIntoClasses(column *table.Column, cutPoints []table.Operand) {
	column.Kind, column.Levels = table.Categorical, []string{"under " + table.FormatNumber(cutPoints[0].Value)}
	for k, point := range cutPoints {
		upperBound := " or more"
		if k+1 < len(cutPoints) {
			upperBound = " to under " + table.FormatNumber(cutPoints[k+1].Value)
		}
		column.Levels = append(column.Levels, table.FormatNumber(point.Value)+upperBound)
	}
	for i, value := range column.Values {
		if math.IsNaN(value) {
			continue
		}
		level := 0
		for level < len(cutPoints) && value >= cutPoints[level].Value {
			level++
		}
		column.Values[i] = float64(level)
	}
}
