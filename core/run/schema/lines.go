package schema

import (
	"slices"
	"strings"

	"pare/core/table"
)

// textHeadings are the usual names of a column of free text.
var textHeadings = strings.Fields("text texts message messages sms review reviews comment comments body content sentence document description tweet")

// proposeOneTextPerLine returns the settings for a plain list of texts, if the
// model needs only a text and the file's separators are punctuation, or else nil.
func (m Matcher) proposeOneTextPerLine(detected readResult) layoutChange {
	input := findLoneTextInput(m.Model)
	if input == nil || detected.findSetting("separator") == "" || len(detected.report.Lines) == 0 || m.Mapping[input.Name] != "" {
		return nil
	}
	lines := detected.report.Lines
	if heading := foldName(strings.Trim(lines[0], "\"\ufeff")); heading == foldName(input.Name) || slices.Contains(textHeadings, heading) {
		return layoutChange{"separator": "none", "skip": "0", "header": "1"}
	}
	hasNamedColumn := detected.err == nil && !isPositional(m.Model) && detected.table.FindColumn(input.Name) != nil
	if hasNamedColumn || !isPunctuation(detected.findSetting("separator"), lines) {
		return nil
	}
	return layoutChange{"separator": "none", "skip": "0", "header": "0", "quotes": "none"}
}

// isPunctuation reports whether the named separator belongs to the text of the
// lines. In a table of labels and texts, the first one on a line follows a word
// or a closing quote and no space follows it.
func isPunctuation(separator string, lines []string) bool {
	mark := map[string]string{"comma": ",", "semicolon": ";", "pipe": "|", "tab": "\t"}[separator]
	if mark == "" {
		return separator == "space" || separator == "none"
	}
	delimitedCount := 0
	for _, line := range lines {
		before, after, found := strings.Cut(line, mark)
		isSentence := strings.HasPrefix(after, " ") || strings.Contains(before, " ") && strings.Contains(after, " ")
		if found && (mark == "\t" || !isSentence || strings.Contains(line, `"`+mark)) {
			delimitedCount++
		}
	}
	return 2*delimitedCount <= len(lines)
}

// hasTextAsHeader reports whether a lone text input matched a column whose name is
// itself a sentence. In a file with no numbers, the first row passes for a header.
func (m Matcher) hasTextAsHeader(t *table.Table) bool {
	input := findLoneTextInput(m.Model)
	if input == nil {
		return false
	}
	columns, err := m.resolveColumns(t, new(findingList))
	if err != nil {
		return false
	}
	name := columns[input.Name].Name
	return foldName(name) != foldName(input.Name) && m.Mapping[input.Name] == "" && strings.Count(name, " ") >= 2
}
