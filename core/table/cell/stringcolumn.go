package cell

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"pare/core/table"
)

// NormalizeText removes the apostrophe that escapes a formula such as =1+1 in a spreadsheet, and applies Unicode
// normalization form C.
func NormalizeText(s string) string {
	if rest, ok := strings.CutPrefix(s, "'"); ok && strings.IndexAny(strings.TrimLeft(rest, " "), "=+-@\t\r\n") == 0 {
		s = rest
	}
	return norm.NFC.String(s)
}

// buildStringColumn builds a column of requestedKind, Categorical or Text, or of the inferred one if that is empty.
func (t *TypeInferrer) buildStringColumn(name string, builder *ColumnBuilder, requestedKind table.Kind) table.Column {
	tokens := t.clearMissingTokens(name, builder.tokens)
	if requestedKind == table.Text || requestedKind == "" && isFreeText(tokens, builder.tokenCounts) {
		c := table.Column{Kind: table.Text, Text: make([]string, len(builder.Values))}
		builder.forEachToken(func(row, token int) { c.Text[row] = tokens[token] })
		return c
	}
	levels, tokenValues := sortLevels(tokens)
	c := builder.buildColumn(table.Categorical, tokenValues)
	c.Levels = levels
	return c
}

// clearMissingTokens returns the normalized tokens of the named column, with "" for each that means a missing value.
// Unless the setting "missing" is given, "NA" and "." remain where the other tokens suggest that they are levels.
func (t *TypeInferrer) clearMissingTokens(name string, tokens []string) []string {
	isDefault, markers := t.settings.Missing == "", strings.Join(t.missingMarkers, ",")
	keepNA := isDefault && hasRegionCodes(tokens, t.missingMarkers)
	keepDots := isDefault && slices.ContainsFunc(tokens, isDotMarker) && hasDotLevels(tokens)
	readAsMissing := undoBySetting("Read it as a missing value", "missing", markers)
	if keepNA {
		t.keptNA = true
		t.addFinding("“NA” in %s stands among other short codes, so it was read as a category and not as a missing value%s.", name, readAsMissing, nil)
	}
	if keepDots {
		t.keptDots = true
		t.addTokenFinding("A dot in %s stands among similar signs, so it was read as a category and not as a missing value%s.", name, readAsMissing, tokens[slices.IndexFunc(tokens, isDotMarker)])
	}
	tidied := make([]string, len(tokens))
	var dotExample, errorExample string
	for w, token := range tokens {
		switch {
		case !isListedMissing(token, t.missingMarkers) || keepNA && token == "NA" || keepDots && isDotMarker(token):
			tidied[w] = NormalizeText(token)
		case !isDefault:
		case token == "NA":
			t.addFinding("“NA” among the words of %s was read as a missing value%s.", name, undoBySetting("Keep “NA” as a category", "missing", removeMarker(markers, "NA")), nil)
		case isDotMarker(token):
			dotExample = token
		case isSpreadsheetError(token):
			errorExample = token
		}
	}
	t.addTokenFinding("Dots among the words of %s were read as missing values, as Stata, SAS and SPSS write them%s.", name,
		undoBySetting("Keep them as categories", "missing", removeMarker(markers, ".")), dotExample)
	t.addTokenFinding("Spreadsheet errors among the words of %s were read as missing values%s.", name,
		undoBySetting("Keep them as categories", "missing", removeMarker(markers, "#N/A")), errorExample)
	return tidied
}

// isFreeText reports whether tokens, which occur in counts rows each, are long and varied enough to be free text.
func isFreeText(tokens []string, counts []int) bool {
	cells, spaceCount, size := 0, 0, 0
	for w, token := range tokens {
		cells, spaceCount, size = cells+counts[w], spaceCount+strings.Count(token, " "), size+len(token)
	}
	n := len(tokens)
	return n > 1 && (spaceCount >= 3*n || size > 60*n) && (2*n > cells || n > 100)
}

// sortLevels returns the distinct tokens in order, numerically if all are numbers, and each token's index among
// them. An empty token has the index NaN.
func sortLevels(tokens []string) (levels []string, tokenValues []float64) {
	order := make([]int32, 0, len(tokens))
	tokenValues = make([]float64, len(tokens))
	numeric := true
	for w, token := range tokens {
		if token == "" {
			tokenValues[w] = math.NaN()
			continue
		}
		if order = append(order, int32(w)); numeric {
			tokenValues[w], numeric = ParsePlainNumber(token, '.')
		}
	}
	slices.SortFunc(order, func(i, j int32) int {
		if numeric && tokenValues[i] != tokenValues[j] {
			return cmp.Compare(tokenValues[i], tokenValues[j])
		}
		return strings.Compare(tokens[i], tokens[j])
	})
	for _, w := range order {
		if len(levels) == 0 || levels[len(levels)-1] != tokens[w] {
			levels = append(levels, tokens[w])
		}
		tokenValues[w] = float64(len(levels) - 1)
	}
	return levels, tokenValues
}

// BuildStringColumn returns rowCount cells as a column of the given kind, Categorical or Text, or of the inferred
// one if kind is empty. Only an empty cell is missing.
func BuildStringColumn(name string, kind table.Kind, rowCount int, text func(i int) string) table.Column {
	t := TypeInferrer{settings: table.Import{Missing: ","}}
	c := t.buildStringColumn(name, NewTextBuilder(rowCount, text), kind)
	c.Name = name
	return c
}
