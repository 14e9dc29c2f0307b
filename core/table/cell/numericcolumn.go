package cell

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"pare/core/table"
)

// numberParseResult is the result of parsing a builder's tokens as numbers.
type numberParseResult struct {
	parseResult
	plainCount       int
	decimalSeparator byte
	unit             string
	// Each of these is an example of one type of token, or "" if the column has none.
	digitStringExample, missingExample, ambiguousExample, durationExample, censoredExample, belowLimitExample string
	// censoredCount counts the cells such as "<0.05" or "<LOD", which are included in parsedCount.
	censoredCount int
}

// parseNumberTokens parses each distinct token of builder as a number, or as a duration in seconds if allowDurations
// is set.
func (t *TypeInferrer) parseNumberTokens(builder *ColumnBuilder, allowDurations bool) numberParseResult {
	parsed := numberParseResult{parseResult: newParseResult(builder), decimalSeparator: t.DecimalSeparator}
	if len(builder.tokens) == 0 && (t.settings.Kinds == nil && t.declaredKinds == nil || builder.Verbatim) {
		return parsed // the common case: only plain numbers, so the rows need no scan
	}
	parsed.plainCount = builder.countPlainNumbers()
	parsed.parsedCount = parsed.plainCount
	isCertain := t.chooseDecimalSeparator(builder, &parsed)
	startsWithMinutes := allowDurations && usesMinutesAndSeconds(builder.tokens)
	units := make([]string, len(builder.tokens))
	for w, token := range builder.tokens {
		if IsMissing(token) || isInfinite(token) || slices.Contains(t.missingMarkers, token) {
			if !slices.Contains(t.missingMarkers, token) || token == "." {
				parsed.missingExample = token
			}
			continue
		}
		digits, isCensored := cutComparison(token)
		v, unit, ok := ParseNumber(digits, parsed.decimalSeparator)
		if !ok && t.settings.Decimal == "" && strings.ContainsAny(digits, ".,") {
			v, unit, ok = ParseNumber(digits, GetGroupSeparator(parsed.decimalSeparator))
		}
		switch {
		case ok && isCensored:
			parsed.censoredExample = token
		case ok:
			if isDigitString(token) {
				parsed.digitStringExample = token
			}
		case isBelowLimitMarker(token):
			v, ok, isCensored, parsed.belowLimitExample = 0, true, true, token
		case allowDurations:
			if v, ok = parseDuration(token, startsWithMinutes); ok {
				parsed.durationExample = token
			}
		}
		if !ok {
			parsed.recordFailure(builder, w)
			continue
		}
		parsed.tokenValues[w], units[w], parsed.parsedCount = v, unit, parsed.parsedCount+builder.tokenCounts[w]
		if isCensored {
			parsed.censoredCount += builder.tokenCounts[w]
		}
		if !isCertain && strings.Contains(token, ",") && parsed.durationExample != token {
			parsed.ambiguousExample = token
		}
	}
	parsed.resolveUnit(builder, units)
	return parsed
}

// chooseDecimalSeparator overrides the file's decimal separator in parsed if the column's tokens require the other.
// It reports whether the separator is certain.
func (t *TypeInferrer) chooseDecimalSeparator(builder *ColumnBuilder, parsed *numberParseResult) bool {
	if t.settings.Decimal != "" {
		return true
	}
	decimalSeparator, isCertain := DetectDecimalSeparator(slices.Values(builder.tokens))
	if isCertain {
		parsed.decimalSeparator = decimalSeparator
	}
	return isCertain || t.IsSeparatorCertain
}

// resolveUnit keeps the most frequent of units, which has one element per token. A number in another unit counts as
// a failure, and so does a percentage or an uncommon unit among mostly unitless numbers.
func (parsed *numberParseResult) resolveUnit(builder *ColumnBuilder, units []string) {
	cells := map[string]int{"": parsed.plainCount}
	for w, unit := range units {
		if !math.IsNaN(parsed.tokenValues[w]) {
			if cells[unit] += builder.tokenCounts[w]; unit != "" && (parsed.unit == "" || cells[unit] > cells[parsed.unit]) {
				parsed.unit = unit
			}
		}
	}
	if cells[""] > cells[parsed.unit] && (parsed.unit == "%" || len(cells) > 2 || !IsUnit(parsed.unit)) {
		parsed.unit = ""
	}
	for w, unit := range units {
		if unit != "" && unit != parsed.unit {
			parsed.tokenValues[w], parsed.parsedCount = math.NaN(), parsed.parsedCount-builder.tokenCounts[w]
			parsed.recordFailure(builder, w)
		}
	}
}

// isNumericColumn reports whether the column should be numeric. Digit strings should not, nor should an ordinal
// scale such as 0, 1, 2, "3+", which loses no information as categories.
func (parsed *numberParseResult) isNumericColumn(builder *ColumnBuilder) bool {
	if parsed.failureCount == 0 && parsed.digitStringExample == "" && parsed.censoredCount == 0 {
		return parsed.parsedCount > 0 || !hasDotLevels(builder.tokens) && !slices.ContainsFunc(builder.tokens, func(token string) bool { return len(token) > 3 && !isSpreadsheetError(token) })
	}
	if !parsed.isMostlyParsed() || parsed.parsedCount <= parsed.censoredCount {
		return false
	}
	numbers := table.Column{Values: parsed.tokenValues}
	if !builder.Verbatim {
		numbers.Values = slices.Concat(parsed.tokenValues, builder.Values)
	}
	if slices.ContainsFunc(numbers.Values, func(v float64) bool { return v-math.Floor(v) > 0 }) {
		return true
	}
	const maxScaleLevels = 12
	distinct := new(table.DistinctCounter).CountDistinct(&numbers, 0, maxScaleLevels+1)
	return parsed.digitStringExample == "" && (distinct > maxScaleLevels || parsed.failureCount+parsed.censoredCount == 1 || 3*distinct > parsed.parsedCount)
}

func (t *TypeInferrer) buildNumericColumn(name string, builder *ColumnBuilder, parsed numberParseResult) table.Column {
	asCategories := undoRule{kind: table.Categorical}
	t.addFailureFinding("Some cells of %s are not numbers and were read as missing values%s.", name, table.Categorical, builder, parsed.parseResult)
	t.addTokenFinding("Marks that stand for no finite number in %s were read as missing values%s.", name, asCategories, parsed.missingExample)
	t.addTokenFinding("The unit beside the numbers in %s was dropped%s.", name, asCategories, parsed.unit)
	t.addTokenFinding("The durations in %s were read as seconds%s.", name, undoRule{kind: table.Time}, parsed.durationExample)
	if parsed.decimalSeparator == ',' {
		t.addTokenFinding("The comma in %s could group thousands, but was read as a decimal mark%s.", name, undoBySetting("Read it as grouping thousands", "decimal", "point"), parsed.ambiguousExample)
	} else {
		t.addTokenFinding("The comma in %s could be a decimal mark, but was read as grouping thousands%s.", name, undoBySetting("Read it as a decimal mark", "decimal", "comma"), parsed.ambiguousExample)
	}
	if parsed.censoredCount > 0 {
		t.resolveCensored(name, builder, parsed)
	}
	c := builder.buildColumn(table.Numeric, parsed.tokenValues)
	format := table.CellFormat{Unit: parsed.unit}
	if parsed.decimalSeparator == ',' {
		format.Decimal = "comma"
	}
	if parsed.durationExample != "" {
		format.Duration = map[bool]string{false: "hours", true: "minutes"}[usesMinutesAndSeconds(builder.tokens)]
	}
	if format.Unit+format.Decimal+format.Duration != "" {
		c.Format = new(format)
	}
	return c
}

// ParseNumbers returns the value of each row of builder, or NaN where it holds no number. builder is unchanged, and
// the result may share its storage.
func (t *TypeInferrer) ParseNumbers(builder *ColumnBuilder) []float64 {
	if len(builder.tokens) == 0 {
		return builder.Values
	}
	parsed, values := t.parseNumberTokens(builder, false), slices.Clone(builder.Values)
	builder.forEachToken(func(row, token int) { values[row] = parsed.tokenValues[token] })
	return values
}

// ReplaceListedCodes sets to NaN the values, such as -999, that the setting "missing" lists.
func (t *TypeInferrer) ReplaceListedCodes(values []float64) {
	for _, token := range t.missingMarkers {
		if code, ok := ParsePlainNumber(token, '.'); ok {
			replaceByNaN(values, code)
		}
	}
}

// explainNonNumericColumn adds a finding if a column that is largely numbers was not made numeric.
func (t *TypeInferrer) explainNonNumericColumn(name string, builder *ColumnBuilder, parsed numberParseResult) {
	switch {
	case parsed.digitStringExample != "" && parsed.isMostlyParsed():
		t.addTokenFinding("The digits in %s look like codes, so they were kept as written and not read as numbers%s.", name, undoRule{kind: table.Numeric}, parsed.digitStringExample)
	case parsed.failureCount > 0 && parsed.parsedCount >= parsed.failureCount:
		t.addFailureFinding("Numbers and words are mixed in %s, so the cells were read as categories%s.", name, table.Numeric, builder, parsed.parseResult)
	case parsed.failureCount == 0 && parsed.parsedCount > parsed.censoredCount:
		t.addTokenFinding("The few values of %s include a bound, as on a scale, so they were read as categories%s.", name, undoRule{kind: table.Numeric}, cmp.Or(parsed.censoredExample, parsed.belowLimitExample))
	}
}
