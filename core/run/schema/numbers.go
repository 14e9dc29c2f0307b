package schema

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"pare/core/table"
	"pare/core/table/cell"
)

// parseDecimalMark returns the mark that the first non-empty setting names, or a point.
func parseDecimalMark(settings ...string) byte {
	if cmp.Or(settings...) == "comma" {
		return ','
	}
	return '.'
}

// chooseDecimalMark follows the user's setting, else the numbers of the column,
// else those of the new file, else the training data.
func (c *columnConverter) chooseDecimalMark() {
	fileSetting := cmp.Or(c.Import.Decimal, CopyCellFormat(c.source).Decimal)
	c.decimalMark, c.isMarkCertain = parseDecimalMark(fileSetting, c.input.Format.Decimal, c.Model.Import.Decimal), fileSetting != ""
	if c.source.Kind == table.Numeric { // Cell formats these with a point
		c.decimalMark, c.isMarkCertain = '.', true
	} else if c.Import.Decimal == "" && c.input.Kind == table.Numeric {
		if mark, isProven := cell.DetectDecimalSeparator(slices.Values(c.source.Levels)); isProven {
			c.decimalMark, c.isMarkCertain = mark, true
		}
	}
}

// convertNumbers returns a numeric column. It shares the source's values unless
// some must be parsed or replaced.
func (c *columnConverter) convertNumbers() table.Column {
	converted := table.Column{Kind: table.Numeric}
	switch source := c.source; {
	case source.Kind != table.Numeric:
		converted.Values = convertCells(c, c.parseNumber)
	case source.Sparse && c.input.Sparse && !c.isMissingNumber(0):
		converted.Values, converted.Sparse, converted.Index = source.Values, true, source.Index
	default:
		converted.Values = source.DenseValues(c.rowCount)
	}
	isCopy := false
	for k, value := range converted.Values {
		isMissing := c.isMissingNumber(value)
		if !isMissing && !c.isFarOutOfRange(value) {
			continue
		}
		if c.rowIndex = k; converted.Sparse {
			c.rowIndex = int(converted.Index[k])
		}
		if !isMissing {
			c.reportCell(outOfRange, c.describeRange())
			continue
		}
		if !isCopy {
			converted.Values, isCopy = slices.Clone(converted.Values), true
		}
		converted.Values[k] = math.NaN()
		if slices.Contains(c.missingNumbers, value) {
			c.reportCell(missingCode, "")
		} else {
			c.reportCell(detectedMissingCode, "")
		}
	}
	return converted
}

// parseNumber returns the value of one cell of a numeric input, or NaN.
func (c *columnConverter) parseNumber(text string) float64 {
	if value, ok := cell.ParsePlainNumber(text, c.decimalMark); ok {
		return value
	}
	if c.isMissingText(text) {
		return math.NaN()
	}
	parse, isCensored := cell.ParseNumber, cell.IsCensored(text)
	if isCensored {
		parse = cell.ParseCensored
	}
	value, unit, ok := parse(text, c.decimalMark)
	if !ok && c.Import.Decimal == "" {
		value, unit, ok = parse(text, cell.GetGroupSeparator(c.decimalMark))
	} else if ok && !c.isMarkCertain && c.isFarOutOfRange(value) {
		if other, _, ok := parse(text, cell.GetGroupSeparator(c.decimalMark)); ok && math.Abs(other) < math.Abs(value) && !c.isFarOutOfRange(other) {
			value = other
			c.reportCell(decimalByRange, c.describeRange())
		}
	}
	if !ok {
		return c.parseOtherNumber(text)
	}
	if isCensored {
		// "<LOD" parses as 0, which is no lower limit in a column with negative values.
		if !strings.ContainsAny(text, "0123456789") && c.input.Range != nil && c.input.Range[0] < 0 {
			return math.NaN()
		}
		c.reportCell(censoredValue, "")
	}
	switch trainingUnit := c.input.Format.Unit; {
	case unit == "" || strings.EqualFold(unit, trainingUnit):
	case trainingUnit != "":
		c.reportCell(wrongUnit, ", where training had "+cell.QuoteText(trainingUnit))
		return math.NaN()
	case c.isFarOutOfRange(value):
		c.reportCell(wrongUnit, c.describeRange())
		return math.NaN()
	default:
		c.reportCell(droppedUnit, "")
	}
	return value
}

// parseOtherNumber handles a cell of a numeric input that is not an ordinary number.
func (c *columnConverter) parseOtherNumber(text string) float64 {
	if seconds, ok := cell.ParseDurationAs(text, c.input.Format.Duration); ok && c.input.Format.Duration != "" {
		return seconds
	}
	// Version 1 stored a column of times as numeric.
	if seconds := c.parseTime(text); c.Model.Version == 1 && !math.IsNaN(seconds) {
		c.reportCell(timeAsNumber, "")
		return seconds
	}
	c.reportCell(wrongType, " is not a number")
	return math.NaN()
}

// computePlausibleRange extends the training range, which may be nil, by three
// times its width on each side. Where the training values are all positive and
// within two orders of magnitude, a value under a tenth of their minimum is
// implausible too, as kilograms are among grams.
func computePlausibleRange(trainingRange *[2]float64) [2]float64 {
	if trainingRange == nil {
		return [2]float64{math.Inf(-1), math.Inf(1)}
	}
	low, high := trainingRange[0], trainingRange[1]
	margin := 3 * cmp.Or(high-low, max(math.Abs(high), 1))
	if low > 0 && high <= 100*low {
		return [2]float64{max(low-margin, low/10), high + margin}
	}
	return [2]float64{low - margin, high + margin}
}

func (c *columnConverter) isFarOutOfRange(value float64) bool {
	return value < c.plausibleRange[0] || value > c.plausibleRange[1]
}

func (c *columnConverter) describeRange() string {
	return ", where training had " + table.FormatNumber(c.input.Range[0]) + " to " + table.FormatNumber(c.input.Range[1])
}
