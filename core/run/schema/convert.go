package schema

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"pare/core/format/modelfile"
	"pare/core/table"
	"pare/core/table/cell"
	"pare/core/table/load"
)

// converter converts the columns of one table.
type converter struct {
	Matcher
	rowCount int
	findings *findingList
	// missingWords are the missing-value codes of the model and of the user, and
	// missingNumbers those among them that are numbers.
	missingWords   []string
	missingNumbers []float64
}

func newConverter(m Matcher, rowCount int, findings *findingList) *converter {
	c := &converter{Matcher: m, rowCount: rowCount, findings: findings}
	for word := range strings.SplitSeq(cmp.Or(m.Model.Import.Missing, cell.DefaultMissingMarkers)+","+m.Import.Missing, ",") {
		word = strings.TrimSpace(word)
		c.missingWords = append(c.missingWords, word)
		if code, ok := cell.ParsePlainNumber(word, '.'); ok {
			c.missingNumbers = append(c.missingNumbers, code)
		}
	}
	return c
}

// columnConverter converts the cells of source to the type of input.
type columnConverter struct {
	*converter
	input  *modelfile.Input
	source *table.Column
	// decimalMark applies to a number that is valid with either mark.
	// isMarkCertain reports that the user or the new file determined it.
	decimalMark   byte
	isMarkCertain bool
	// missingCodes adds to missingNumbers the codes detected in the training column.
	missingCodes []float64
	// dateOrder is chosen when the first date is parsed.
	dateOrder string
	// plausibleRange bounds the values that are not far out of range.
	plausibleRange [2]float64
	// rowIndex is the row of the cell being converted.
	rowIndex int
}

func (c *converter) newColumnConverter(input *modelfile.Input, source *table.Column) *columnConverter {
	column := &columnConverter{converter: c, input: input, source: source, plausibleRange: computePlausibleRange(input.Range)}
	column.chooseDecimalMark()
	// The setting "codes" undoes the detected codes, as it does in an ordinary reading.
	keptNames, hasNames := strings.CutPrefix(c.Import.Codes, "keep:")
	if column.missingCodes = c.missingNumbers; c.Import.Codes != "keep" && (!hasNames || !strings.Contains(","+keptNames+",", ","+source.Name+",")) {
		column.missingCodes = slices.Concat(c.missingNumbers, input.Format.MissingCodes)
	}
	return column
}

// convertColumn returns the Kind and the cells of source as a column of the input's kind.
func (c *converter) convertColumn(input *modelfile.Input, source *table.Column) table.Column {
	column, converted := c.newColumnConverter(input, source), table.Column{Kind: input.Kind}
	if !column.hasValues() {
		c.findings.addFinding(emptyColumn, source.Name, "")
	}
	switch input.Kind {
	case table.Text:
		converted.Text = convertCells(column, column.convertText)
	case table.Categorical:
		converted.Values = column.convertLevels()
	case table.Time:
		converted.Values = column.convertTimes()
	default:
		converted = column.convertNumbers()
	}
	return converted
}

// convertCells applies convert to the text of each row of the source column,
// once for each distinct level. A missing cell has the text "".
func convertCells[T any](c *columnConverter, convert func(text string) T) []T {
	converted := make([]T, c.rowCount)
	firstRows := slices.Repeat([]int{-1}, len(c.source.Levels))
	for i := range converted {
		if c.source.Kind == table.Categorical && !math.IsNaN(c.source.Values[i]) {
			level := int(c.source.Values[i])
			if firstRows[level] >= 0 {
				converted[i] = converted[firstRows[level]]
				continue
			}
			firstRows[level] = i
		}
		c.rowIndex = i
		converted[i] = convert(c.source.FormatCell(i))
	}
	return converted
}

// reportCell records a finding with the current cell as its example.
func (c *columnConverter) reportCell(kind findingKind, detail string) {
	var example string
	if len(c.findings[kind].columnNames) == 0 {
		example = fmt.Sprintf("%s in row %d%s", cell.QuoteText(c.source.FormatCell(c.rowIndex)), c.rowIndex+1, detail)
	}
	c.findings.addFinding(kind, c.source.Name, example)
}

// hasValues reports whether any cell of the source column is not missing.
func (c *columnConverter) hasValues() bool {
	for i := range c.rowCount {
		if c.source.Kind == table.Numeric {
			if value := c.source.At(i); !math.IsNaN(value) && !c.isMissingNumber(value) {
				return true
			}
		} else if text := c.source.FormatCell(i); text != "" && (!c.isMissingText(text) || slices.Contains(c.input.Levels, text)) {
			return true
		}
	}
	return false
}

func (c *columnConverter) isMissingNumber(value float64) bool {
	return slices.Contains(c.missingCodes, value)
}

// isMissingText reports whether text is a missing-value code. Markers such as
// "-" and "none" are codes only among numbers and times.
func (c *columnConverter) isMissingText(text string) bool {
	if slices.Contains(c.missingWords, text) || (c.input.Kind == table.Numeric || c.input.Kind == table.Time) && cell.IsMissing(text) {
		return true
	}
	if c.input.Kind == table.Numeric && cmp.Or(c.Import.Censored, c.Model.Import.Censored) == "missing" && cell.IsCensored(text) {
		return true
	}
	value, ok := cell.ParsePlainNumber(text, c.decimalMark)
	return ok && c.isMissingNumber(value)
}

func (c *columnConverter) convertText(text string) string {
	if slices.Contains(c.missingWords, text) {
		return ""
	}
	return text
}

// truncatePath returns the first level of a path if the training column was truncated to it.
func (c *columnConverter) truncatePath(text string) string {
	if c.input.Format.FirstPathLevel {
		text, _ = load.CutPath(text)
	}
	return text
}

// convertTimes returns Unix seconds.
func (c *columnConverter) convertTimes() []float64 {
	if c.source.Kind == table.Time {
		return c.source.Values
	}
	return convertCells(c, func(text string) float64 {
		if c.isMissingText(text) {
			return math.NaN()
		}
		if seconds := c.parseTime(text); !math.IsNaN(seconds) {
			return seconds
		}
		if seconds, ok := cell.ParseDuration(text); ok {
			return seconds
		}
		c.reportCell(wrongType, " is not a date or time")
		return math.NaN()
	})
}

// parseTime returns Unix seconds, or NaN. A date that is valid in either order of
// day and month follows the user's setting, else the column's unambiguous dates,
// else the training data.
func (c *columnConverter) parseTime(text string) float64 {
	moment, ok := cell.ParseTime(text)
	if !ok {
		return math.NaN()
	}
	if c.dateOrder == "" {
		c.dateOrder = cmp.Or(c.Import.Dates, detectDateOrder(c.source), c.input.Format.Dates, c.Model.Import.Dates, "day-first")
	}
	if math.IsNaN(moment.DayFirst) || c.dateOrder == "month-first" && !math.IsNaN(moment.MonthFirst) {
		return moment.MonthFirst
	}
	return moment.DayFirst
}

// detectDateOrder returns the only order in which all dates of the column are valid, or "".
func detectDateOrder(column *table.Column) string {
	var needsDayFirst, needsMonthFirst bool
	for _, text := range column.Levels {
		if moment, ok := cell.ParseTime(text); ok {
			needsDayFirst = needsDayFirst || math.IsNaN(moment.MonthFirst)
			needsMonthFirst = needsMonthFirst || math.IsNaN(moment.DayFirst)
		}
	}
	switch {
	case needsDayFirst == needsMonthFirst:
		return ""
	case needsDayFirst:
		return "day-first"
	}
	return "month-first"
}
