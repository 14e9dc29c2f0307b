package table

import (
	"fmt"
	"slices"
	"strings"
)

// Fix is a change of one import setting.
type Fix struct {
	// Title is the label of a button, such as "Read it as Windows-1252".
	Title          string
	Setting, Value string
}

// FormatFlag returns the fix as a command-line flag, such as --decimal comma.
// A value that a shell could interpret is quoted.
func (f Fix) FormatFlag() string {
	const shellSafe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/"
	if f.Value == "true" || f.Value == "false" {
		return "--" + f.Setting + "=" + f.Value // a boolean flag takes no separate argument
	}
	if f.Value == "" || strings.Trim(f.Value, shellSafe) != "" {
		return fmt.Sprintf("--%s %q", f.Setting, f.Value)
	}
	return "--" + f.Setting + " " + f.Value
}

// AddNoticef adds a notice to a table that is still being built.
func (t *Table) AddNoticef(format string, args ...any) {
	t.AddNotice(fmt.Sprintf(format, args...))
}

// AddNoticeWithFix adds a notice of a decision, and the change of setting that undoes it.
func (t *Table) AddNoticeWithFix(undo Fix, format string, args ...any) {
	t.AddNotice(fmt.Sprintf(format, args...), undo)
}

// AddNotice adds a notice with any number of alternative fixes to a table that
// is still being built.
func (t *Table) AddNotice(notice string, fixes ...Fix) {
	t.Notices = append(t.Notices, notice)
	if len(fixes) == 0 {
		return
	}
	if t.NoticeFixes == nil {
		t.NoticeFixes = map[string][]Fix{}
	}
	t.NoticeFixes[notice] = fixes
}

// CopyNotices adds the notices of source, each preceded by prefix, with their fixes.
func (t *Table) CopyNotices(source *Table, prefix string) {
	for _, notice := range source.Notices {
		t.AddNotice(prefix+notice, source.NoticeFixes[notice]...)
	}
}

// FormatNotices returns the notices for the command line: each is followed by
// its fixes as flags.
func (t *Table) FormatNotices() []string {
	notices := slices.Clone(t.Notices)
	for i, notice := range t.Notices {
		for _, fix := range t.NoticeFixes[notice] {
			notices[i] += " [" + fix.Title + ": " + fix.FormatFlag() + "]"
		}
	}
	return notices
}
