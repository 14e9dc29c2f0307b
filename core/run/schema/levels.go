package schema

import (
	"math"
	"slices"

	"pare/core/format/modelfile"
	"pare/core/table"
	"pare/core/table/cell"
)

// Results of findLevel besides an index.
const (
	missingLevel = -1
	unknownLevel = -2
)

// levelIndex finds the levels of one input by their text, folded text and numeric value.
type levelIndex struct {
	*columnConverter
	exact, folded map[string]int
	numeric       map[float64]int
}

func (c *columnConverter) newLevelIndex() levelIndex {
	index := levelIndex{c, map[string]int{}, map[string]int{}, map[float64]int{}}
	trainingMark := parseDecimalMark(c.input.Format.Decimal, c.Model.Import.Decimal)
	for level, name := range c.input.Levels {
		index.exact[name] = level
		addUniqueKey(index.folded, foldName(name), level)
		if value, ok := parseBareNumber(name, trainingMark); ok {
			addUniqueKey(index.numeric, value, level)
		}
	}
	return index
}

// maxExactInteger is the magnitude from which distinct integer codes can share a float64.
const maxExactInteger = 1 << 53

// parseBareNumber parses a number that has no unit and that a float64 identifies.
func parseBareNumber(text string, decimalMark byte) (float64, bool) {
	value, unit, ok := cell.ParseNumber(text, decimalMark)
	if !ok {
		value, unit, ok = cell.ParseNumber(text, cell.GetGroupSeparator(decimalMark))
	}
	return value, ok && unit == "" && math.Abs(value) < maxExactInteger
}

// findLevel returns the index of the level that text spells: exactly, or else
// unambiguously without case and surrounding spaces, or as a number, since a
// spreadsheet turns "01" into 1. An exact level such as "NA" is never a missing value.
func (index levelIndex) findLevel(text string) int {
	text = index.truncatePath(text)
	if level, found := index.exact[text]; found && text != "" {
		return level
	}
	if index.isMissingText(text) {
		return missingLevel
	}
	if level, found := index.folded[foldName(text)]; found && level != ambiguous {
		return level
	}
	if value, ok := parseBareNumber(text, index.decimalMark); ok {
		if level, found := index.numeric[value]; found && level != ambiguous {
			return level
		}
	}
	return unknownLevel
}

// convertLevels returns each row's index in the input's levels, or NaN.
func (c *columnConverter) convertLevels() []float64 {
	index := c.newLevelIndex()
	var unseen []string
	isListed, hasKnownLevel := map[string]bool{}, false
	values := convertCells(c, func(text string) float64 {
		level := index.findLevel(text)
		if level == unknownLevel && !isListed[text] {
			unseen, isListed[text] = append(unseen, text), true
		}
		if level < 0 {
			return math.NaN()
		}
		hasKnownLevel = true
		return float64(level)
	})
	if len(unseen) > 0 && hasKnownLevel {
		c.findings.addFinding(unseenLevel, c.source.Name, cell.QuoteNames(unseen))
	} else if len(unseen) > 0 {
		c.findings.addFinding(noKnownLevel, c.source.Name, cell.QuoteNames(unseen)+", where training had "+cell.QuoteNames(c.input.Levels))
	}
	return values
}

// convertClasses returns the class of each row of the outcome column: see Match.Classes.
func (c *converter) convertClasses(source *table.Column) []string {
	outcome := &modelfile.Input{Kind: table.Categorical, Levels: c.Model.Classes, Format: c.Model.OutcomeFormat}
	column := c.newColumnConverter(outcome, source)
	index := column.newLevelIndex()
	return convertCells(column, func(text string) string {
		level := index.findLevel(text)
		switch {
		case level >= 0:
			return outcome.Levels[level]
		case level == missingLevel || isMissingClass(text):
			return ""
		}
		return column.truncatePath(text)
	})
}

// isMissingClass reports whether text, which is no class of the model, marks an
// unknown outcome, as "." and "unknown" do. "None" is a plausible class.
func isMissingClass(text string) bool {
	return cell.IsMissing(text) && !slices.Contains([]string{"none", "nil"}, foldName(text))
}
