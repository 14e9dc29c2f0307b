package csv

import (
	"slices"
	"strings"

	"pare/core/table"
)

// orangeKinds maps the type keywords in the second row of an Orange header to
// kinds. A string column, like one with no keyword, is left to inference.
var orangeKinds = map[string]table.Kind{
	"c": table.Numeric, "continuous": table.Numeric, "d": table.Categorical, "discrete": table.Categorical,
	"t": table.Time, "time": table.Time, "s": "", "string": "", "text": "", "": "",
}

// orangeRoles maps the flags in the third row of an Orange header to roles.
var orangeRoles = map[string]table.Role{
	"c": table.Outcome, "class": table.Outcome, "m": table.Ignored, "meta": table.Ignored,
	"i": table.Ignored, "ignore": table.Ignored, "w": table.Ignored, "weight": table.Ignored,
}

// parseOrangeKind also accepts a list of levels, separated by spaces.
func parseOrangeKind(text string) (table.Kind, bool) {
	if kind, ok := orangeKinds[text]; ok {
		return kind, true
	}
	return table.Categorical, strings.Contains(text, " ")
}

// countOrangeRows returns how many of the first records are the header of an Orange
// .tab file: names, types and flags, or only the first two if the flags' row is
// empty. It returns 0 for any other file.
func (l *layout) countOrangeRows(records []record) int {
	if len(records) < 2 || len(records[1].cells) != l.width || l.width < 2 || records[0].endLine != records[1].line || !isNameRow(records[0]) {
		return 0
	}
	hasKeyword := false
	for j, text := range records[1].cells {
		kind, ok := parseOrangeKind(text)
		if !ok || kind == table.Numeric && !l.isValueColumn[j] && l.textCounts[j] > 0 {
			return 0
		}
		hasKeyword = hasKeyword || kind == table.Numeric || text == "discrete" || text == "string"
	}
	if len(records) > 2 && records[1].endLine == records[2].line && !slices.ContainsFunc(records[2].cells, isNotOrangeFlags) &&
		(hasKeyword || slices.Contains(records[2].cells, "class")) {
		return 3
	}
	if hasKeyword && records[1].filledCount > 1 && (len(records) == 2 || records[1].endLine < records[2].line) {
		return 2
	}
	return 0
}

func isNotOrangeFlags(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(flag string) bool { return orangeRoles[flag] == "" && !strings.Contains(flag, "=") })
}

// declaredRole is the role that a file gives a column, if any, with its Column.Why.
type declaredRole struct {
	role   table.Role
	reason string
}

// applyOrangeHeader declares the types of an Orange header for inference, and
// returns each column's role. It returns nil for any other header.
func (reader *tableReader) applyOrangeHeader() []declaredRole {
	rowCount := reader.countOrangeRows(reader.header)
	if reader.settings.Transpose || rowCount == 0 {
		return nil
	}
	for j, text := range reader.header[1].cells {
		kind, _ := parseOrangeKind(text)
		reader.inferrer.DeclareKind(reader.columnNames[j], kind)
	}
	if rowCount < 3 {
		return nil
	}
	roles, hasOutcome := make([]declaredRole, len(reader.header[2].cells)), false
	for j, text := range reader.header[2].cells {
		for flag := range strings.FieldsSeq(text) {
			switch role := orangeRoles[flag]; {
			case role == table.Outcome && !hasOutcome:
				roles[j], hasOutcome = declaredRole{role, "the file's header marks it as the class"}, true
			case role != "":
				roles[j] = declaredRole{table.Ignored, "the file's header marks it as not a feature"}
			}
		}
	}
	return roles
}
