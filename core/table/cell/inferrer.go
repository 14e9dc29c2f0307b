package cell

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"pare/core/table"
)

// TypeInferrer infers the kinds of one file's columns, and records its decisions.
type TypeInferrer struct {
	// DecimalSeparator is the file's decimal separator. IsSeparatorCertain reports that the settings give it, or that
	// some number in the file parses with no other.
	DecimalSeparator   byte
	IsSeparatorCertain bool

	settings       table.Import
	missingMarkers []string
	findings       []finding
	declaredKinds  map[string]table.Kind
	// keptNA, keptDots, dateOrder and sawCensored record decisions for Reading.Used.
	keptNA, keptDots bool
	dateOrder        string
	sawCensored      bool
}

// NewTypeInferrer returns an inferrer that follows settings.
func NewTypeInferrer(settings table.Import) *TypeInferrer {
	t := &TypeInferrer{DecimalSeparator: '.', IsSeparatorCertain: settings.Decimal != "", settings: settings}
	if settings.Decimal == "comma" {
		t.DecimalSeparator = ','
	}
	if settings.Decimal == "" && settings.Literal != nil && settings.Literal.Decimal == "comma" {
		t.DecimalSeparator = ','
	}
	missingMarkers := settings.Missing
	if missingMarkers == "" {
		missingMarkers = DefaultMissingMarkers
	}
	for token := range strings.SplitSeq(missingMarkers, ",") {
		t.missingMarkers = append(t.missingMarkers, strings.TrimSpace(token))
	}
	return t
}

// RecordDecisions adds the effective settings and the notices to r.
func (t *TypeInferrer) RecordDecisions(r *table.Reading) {
	r.Used.Decimal, r.Used.Dates = "point", t.dateOrder
	if t.DecimalSeparator == ',' {
		r.Used.Decimal = "comma"
	}
	if r.Used.Missing = strings.Join(t.missingMarkers, ","); t.keptNA {
		r.Used.Missing = removeMarker(r.Used.Missing, "NA")
	}
	if t.keptDots {
		r.Used.Missing = removeMarker(r.Used.Missing, ".")
	}
	if t.sawCensored {
		r.Used.Censored = "limit"
	}
	t.AddNotices(&r.Table)
}

// removeMarker removes marker from list, a value of the setting "missing".
func removeMarker(list, marker string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(list, ","), func(other string) bool { return other == marker }), ",")
}

// DeclareKind sets the kind that the file itself declares for the named column.
// The import settings override it.
func (t *TypeInferrer) DeclareKind(name string, kind table.Kind) {
	if t.declaredKinds == nil {
		t.declaredKinds = map[string]table.Kind{}
	}
	t.declaredKinds[name] = kind
}

// BuildColumn converts builder to a column of the kind that the settings or the file declare for name, or else of
// the inferred kind. It returns false, with builder unchanged, if it needs the text of the plain numbers too; the
// caller must then supply a verbatim builder.
func (t *TypeInferrer) BuildColumn(name string, builder *ColumnBuilder) (table.Column, bool) {
	if t.settings.Literal != nil {
		return t.buildLiteralColumn(name, builder)
	}
	requestedKind := cmp.Or(t.settings.Kinds[name], t.declaredKinds[name])
	numbers := t.parseNumberTokens(builder, requestedKind == table.Numeric || requestedKind == "" && hasDurations(name, builder.tokens))
	numeric := requestedKind == table.Numeric || requestedKind == "" && numbers.isNumericColumn(builder)
	if numbers.plainCount > 0 && (!numeric || numbers.decimalSeparator != t.DecimalSeparator) {
		return table.Column{}, false
	}
	var c table.Column
	if numeric {
		c = t.buildNumericColumn(name, builder, numbers)
	} else if times := t.parseTimeTokens(builder, requestedKind == table.Time); requestedKind == table.Time || requestedKind == "" && times.isMostlyParsed() {
		c = t.buildTimeColumn(name, builder, times)
	} else {
		if requestedKind == "" {
			t.explainNonNumericColumn(name, builder, numbers)
		}
		c = t.buildStringColumn(name, builder, requestedKind)
	}
	c.Name = name
	return c, true
}

// parseResult is the result of parsing a builder's tokens as one kind. tokenValues has one element per token.
type parseResult struct {
	tokenValues []float64
	// parsedCount and failureCount count the cells that do and do not parse, and firstFailedToken is the index of the
	// first token that does not.
	parsedCount, failureCount, firstFailedToken int
}

func newParseResult(builder *ColumnBuilder) parseResult {
	return parseResult{tokenValues: slices.Repeat([]float64{math.NaN()}, len(builder.tokens))}
}

func (parsed *parseResult) recordFailure(builder *ColumnBuilder, token int) {
	if parsed.failureCount == 0 {
		parsed.firstFailedToken = token
	}
	parsed.failureCount += builder.tokenCounts[token]
}

// isMostlyParsed reports whether the failures are few enough to be data-entry errors: one per ten parsed cells, or a
// single one.
func (parsed *parseResult) isMostlyParsed() bool {
	return parsed.parsedCount > 0 && (parsed.failureCount*10 <= parsed.parsedCount || parsed.failureCount == 1 && parsed.parsedCount >= 3)
}

func (t *TypeInferrer) isMissing(token string) bool {
	return IsMissing(token) || slices.Contains(t.missingMarkers, token)
}

func (t *TypeInferrer) addFailureFinding(message, name string, undoKind table.Kind, builder *ColumnBuilder, parsed parseResult) {
	if parsed.failureCount > 0 {
		t.addFinding(message, name, undoRule{kind: undoKind}, func() string {
			return fmt.Sprintf("%s in row %d", QuoteText(builder.tokens[parsed.firstFailedToken]), builder.findFirstRow(parsed.firstFailedToken)+1)
		})
	}
}

type timeParseResult struct {
	parseResult
	monthFirst []float64
	// These count the tokens that are valid in only one order, or are a different date in each.
	dayFirstCount, monthFirstCount, ambiguousCount int
}

func (t *TypeInferrer) parseTimeTokens(builder *ColumnBuilder, isRequested bool) timeParseResult {
	parsed := timeParseResult{parseResult: newParseResult(builder)}
	parsed.monthFirst = slices.Clone(parsed.tokenValues)
	for w, token := range builder.tokens {
		if t.isMissing(token) {
			continue
		}
		m, ok := ParseTime(token)
		if !ok && isRequested {
			m.DayFirst, ok = ParseDuration(token)
			m.MonthFirst = m.DayFirst
		}
		if !ok {
			parsed.recordFailure(builder, w)
			continue
		}
		parsed.tokenValues[w], parsed.monthFirst[w], parsed.parsedCount = m.DayFirst, m.MonthFirst, parsed.parsedCount+builder.tokenCounts[w]
		switch {
		case math.IsNaN(m.MonthFirst):
			parsed.dayFirstCount++
		case math.IsNaN(m.DayFirst):
			parsed.monthFirstCount++
		case m.DayFirst != m.MonthFirst:
			parsed.ambiguousCount++
		}
	}
	return parsed
}

func (t *TypeInferrer) buildTimeColumn(name string, builder *ColumnBuilder, parsed timeParseResult) table.Column {
	order := t.settings.Dates
	switch {
	case order != "" || parsed.dayFirstCount+parsed.monthFirstCount+parsed.ambiguousCount == 0:
	case parsed.monthFirstCount > parsed.dayFirstCount:
		order = "month-first"
	case parsed.dayFirstCount > 0:
		order = "day-first"
	case t.dateOrder != "":
		order = t.dateOrder
	default:
		order = "day-first"
		t.addFinding("The dates in %s could have the day or the month first, and were read with the day first%s.", name, undoBySetting("Read the month first", "dates", "month-first"), nil)
	}
	chosen, other := parsed.tokenValues, parsed.monthFirst
	if order == "month-first" {
		chosen, other = other, chosen
	}
	for w := range chosen {
		if math.IsNaN(chosen[w]) && !math.IsNaN(other[w]) {
			parsed.recordFailure(builder, w)
		}
	}
	if order != "" {
		t.dateOrder = order
	}
	t.addFailureFinding("Some cells of %s are not dates and were read as missing values%s.", name, table.Categorical, builder, parsed.parseResult)
	c := builder.buildColumn(table.Time, chosen)
	if order != "" {
		c.Format = &table.CellFormat{Dates: order}
	}
	return c
}
