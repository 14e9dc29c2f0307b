package arff

import (
	"fmt"
	"slices"
	"strings"

	"pare/core/table"
	"pare/core/table/cell"
)

// attribute is a declared column with the cells read so far.
type attribute struct {
	table.Column
	levelIndices map[string]int
	// wekaLevels is set if the declaration has unquoted spaces between commas, as
	// in {a b, c}. It lists the levels that Weka reads; Levels splits at commas only.
	wekaLevels []string
	// firstUndeclared describes the first value that is not among the declared levels.
	firstUndeclared string
	// hasUnquotedPercent reports a level such as 50%, so that % in a row need not start a comment.
	hasUnquotedPercent bool
	dateFields         []dateField
}

// HasSignature reports whether head starts as an ARFF or KEEL file does.
func HasSignature(head string) bool {
	for line := range strings.FieldsFuncSeq(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '%' && !strings.HasPrefix(line, "```") {
			keyword, _ := cutKeyword(line)
			return keyword == "@relation" || keyword == "@attribute"
		}
	}
	return false
}

// cutKeyword returns the first word of line in lower case, and the rest without padding.
func cutKeyword(line string) (keyword, rest string) {
	end := strings.IndexAny(line+" ", whitespace+"%[{")
	return strings.ToLower(line[:end]), strings.TrimSpace(line[end:])
}

// readHeader reads the declarations up to @data, and returns the rest of that line.
func (r *reader) readHeader() (afterData string, err error) {
	for r.scanLine() {
		r.AddRowCount("header lines", 1)
		switch keyword, rest := cutKeyword(string(r.line)); keyword {
		case "@relation", "@input", "@inputs":
		case "@output", "@outputs":
			r.outputNames, _ = dialect{wekaDelimiters, true}.splitList(nil, rest)
		case "@attribute":
			declared, err := parseAttribute(rest)
			if err != nil {
				return "", r.newLineError("%w", err)
			}
			if r.attributes = append(r.attributes, declared); len(r.attributes) > r.limits.MaxColumns {
				return "", r.limits.CheckSize(0, len(r.attributes))
			}
		case "@data":
			if len(r.attributes) == 0 {
				return "", r.newLineError("@data comes before any @attribute: declare the columns above it")
			}
			return rest, nil
		default:
			return "", r.newLineError("expected @attribute or @data, but found %s: correct that line", cell.QuoteText(string(r.line)))
		}
	}
	if r.err != nil {
		return "", r.err
	}
	return "", r.newLineError("the file ends without @data: check that it is complete")
}

// parseAttribute parses the text after @attribute. A weight after the type is ignored.
func parseAttribute(text string) (attribute, error) {
	name, declaration := dialect{whitespace + "{", true}.cutToken(text)
	a := attribute{Column: table.Column{Name: name.text, Kind: table.Numeric}}
	if list, ok := strings.CutPrefix(declaration, "{"); ok {
		return a, a.declareLevels(list)
	}
	switch typeName, rest := cutKeyword(declaration); typeName {
	case "numeric", "real", "integer":
	case "string":
		a.Kind = table.Text
	case "date":
		pattern, _ := dialect{}.cutToken(rest)
		if pattern.text == "" {
			pattern.text = defaultDatePattern
		}
		a.Kind, a.dateFields = table.Time, compileDatePattern(pattern.text)
	default:
		return a, fmt.Errorf("%s has the type %s: Pare reads numeric, string, date and nominal attributes", cell.QuoteText(a.Name), cell.QuoteText(declaration))
	}
	return a, nil
}

// declareLevels parses the values of a nominal attribute; list starts after the opening brace.
func (a *attribute) declareLevels(list string) error {
	splitLevels := func(delimiters string) (levels []string, isClosed bool) {
		tokens, rest := dialect{delimiters + "}", true}.splitList(nil, list)
		for _, level := range tokens {
			if level.text != "" || level.isQuoted {
				levels = append(levels, level.text)
				a.hasUnquotedPercent = a.hasUnquotedPercent || !level.isQuoted && strings.Contains(level.text, "%")
			}
		}
		return levels, strings.HasPrefix(rest, "}")
	}
	levels, isClosed := splitLevels(wekaDelimiters)
	if !isClosed {
		return fmt.Errorf("the values of %s have no closing brace: put them all on that line", cell.QuoteText(a.Name))
	}
	if commaLevels, _ := splitLevels(commaDelimiters); !slices.Equal(levels, commaLevels) {
		a.wekaLevels, levels = levels, commaLevels
	}
	a.Kind, a.levelIndices = table.Categorical, map[string]int{}
	for _, level := range levels {
		a.internLevel(level)
	}
	return nil
}

// internLevel returns the index of a level, which it appends if it is new.
func (a *attribute) internLevel(text string) int {
	index, ok := a.levelIndices[text]
	if !ok {
		index, text = len(a.Levels), strings.Clone(text)
		a.Levels, a.levelIndices[text] = append(a.Levels, text), index
	}
	return index
}

// adoptWekaLevels replaces Levels by wekaLevels, if those include every value in the data.
func (a *attribute) adoptWekaLevels() {
	if a.wekaLevels == nil {
		return
	}
	weka := attribute{levelIndices: map[string]int{}}
	for _, level := range a.wekaLevels {
		weka.internLevel(level)
	}
	values := slices.Clone(a.Values)
	for i, value := range values {
		if value >= 0 { // not NaN
			index, isDeclared := weka.levelIndices[a.Levels[int(value)]]
			if !isDeclared {
				return
			}
			values[i] = float64(index)
		}
	}
	a.Levels, a.Values, a.firstUndeclared = weka.Levels, values, ""
}
