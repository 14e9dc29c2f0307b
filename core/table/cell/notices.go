package cell

import (
	"fmt"
	"slices"
	"strings"

	"pare/core/result"
	"pare/core/table"
)

// finding is one decision that applied to some columns. message is a format
// with two verbs: the columns' names, and an example from the first column.
type finding struct {
	message, example string
	columns          []string
	undo             undoRule
}

// undoRule says how to reverse a finding: by fix, unless that is zero, and by
// giving a column the type kind, unless that is empty.
type undoRule struct {
	fix  table.Fix
	kind table.Kind
}

func undoBySetting(title, setting, value string) undoRule {
	return undoRule{fix: table.Fix{Title: title, Setting: setting, Value: value}}
}

// maxColumnFixes bounds the fixes of one notice that each name a column. With
// more columns, the column editor is the quicker way to change them.
const maxColumnFixes = 3

var kindTitles = map[table.Kind]string{table.Numeric: "numbers", table.Categorical: "categories", table.Time: "times"}

// addFinding records that message applies to column. formatExample may be nil,
// and is called only for the first column.
func (t *TypeInferrer) addFinding(message, column string, undo undoRule, formatExample func() string) {
	index := slices.IndexFunc(t.findings, func(f finding) bool { return f.message == message })
	if index < 0 {
		index, t.findings = len(t.findings), append(t.findings, finding{message: message, undo: undo})
		if formatExample != nil {
			t.findings[index].example = " (" + formatExample() + ")"
		}
	}
	t.findings[index].columns = append(t.findings[index].columns, column)
}

// addTokenFinding is addFinding with token as the example. It does nothing if token is empty.
func (t *TypeInferrer) addTokenFinding(message, column string, undo undoRule, token string) {
	if token != "" {
		t.addFinding(message, column, undo, func() string { return QuoteText(token) })
	}
}

// AddNotices adds to target one notice for each kind of finding, with its fixes.
func (t *TypeInferrer) AddNotices(target *table.Table) {
	for _, f := range t.findings {
		var fixes []table.Fix
		if f.undo.fix.Setting != "" {
			fixes = append(fixes, f.undo.fix)
		}
		if f.undo.kind != "" && len(f.columns) <= maxColumnFixes {
			for _, name := range f.columns {
				fixes = append(fixes, table.Fix{Title: "Read " + QuoteText(name) + " as " + kindTitles[f.undo.kind], Setting: "kind", Value: name + "=" + string(f.undo.kind)})
			}
		}
		target.AddNotice(fmt.Sprintf(f.message, QuoteNames(f.columns), f.example), fixes...)
	}
}

// TruncateText returns s as valid UTF-8, cut to maxBytes and then followed by an ellipsis if it is longer.
func TruncateText(s string, maxBytes int) string {
	if len(s) > maxBytes {
		return strings.ToValidUTF8(s[:maxBytes], "") + "…"
	}
	return strings.ToValidUTF8(s, "\ufffd")
}

// QuoteText truncates and quotes a user's text for a message.
func QuoteText(s string) string { return "“" + TruncateText(s, 60) + "”" }

// QuoteNames quotes the first four names for a message, and counts the rest.
func QuoteNames(names []string) string {
	const maxNameCount = 4
	quoted := slices.Clone(names)
	for k := range min(len(names), maxNameCount) {
		quoted[k] = QuoteText(names[k])
	}
	return result.FormatList(quoted, maxNameCount)
}
