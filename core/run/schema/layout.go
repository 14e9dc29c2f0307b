package schema

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"pare/core/format/modelfile"
	"pare/core/table"
	"pare/core/table/cell"
	"pare/core/table/csv"
	"pare/core/table/load"
)

// ReadFunc reads the new files with the given settings, as load.Read does.
type ReadFunc func(table.Import) (*table.Table, *load.Report, error)

// readResult is the outcome of one call of a ReadFunc.
type readResult struct {
	settings table.Import
	table    *table.Table
	report   *load.Report
	err      error
	// hasColumns reports that table has the model's needed columns.
	hasColumns bool
}

// findSetting returns the value that was used for an import setting, or "".
func (r readResult) findSetting(name string) string {
	if k := slices.IndexFunc(r.report.Decisions, func(d load.Decision) bool { return d.Name == name }); k >= 0 {
		return r.report.Decisions[k].Value
	}
	return ""
}

// layoutChange overrides import settings, by name, that the user left to the reader.
type layoutChange map[string]string

// ReadTable reads the new files without inference about their values. The reader
// detects the layout from the cells, which a few rows cannot always decide, so
// the model arbitrates: the layout must yield its columns, and no row that holds
// one of its values may be set aside.
func (m Matcher) ReadTable(read ReadFunc) (*table.Table, *load.Report, error) {
	current := readResult{settings: m.Import}
	current.settings.Kinds, current.settings.Literal = nil, m.newLiteral()
	if m.hasSummaryLevel() {
		current.settings.Totals = cmp.Or(m.Import.Totals, "keep")
	}
	if current = m.readWith(read, current.settings); current.report == nil {
		return current.table, nil, current.err
	}
	for _, change := range m.listLayoutChanges(current) {
		if next := m.readAgain(read, current, change); next.hasColumns && (change["header"] != "0" || m.startsWithData(next.table)) {
			if sheet := change["sheet"]; sheet != "" {
				next.table.AddNoticef("The sheet %s was read, because it is the first with the model's columns.", cell.QuoteText(sheet))
			}
			current = next
			break
		}
	}
	for _, change := range m.listRowRecoveries(current) {
		if next := m.readAgain(read, current, change); m.countDataRows(next) > m.countDataRows(current) {
			current = next
		}
	}
	for k := range current.report.Decisions {
		decision := &current.report.Decisions[k]
		decision.IsUserSet = load.GetSetting(m.Import, decision.Name) != ""
	}
	return current.table, current.report, current.err
}

var errNoChange = errors.New("the change sets only settings that are already set")

func (m Matcher) readWith(read ReadFunc, settings table.Import) readResult {
	r := readResult{settings: settings}
	if r.table, r.report, r.err = read(settings); r.err == nil {
		_, err := m.resolveColumns(r.table, new(findingList))
		r.hasColumns = err == nil
	}
	return r
}

// readAgain reads with a change of the settings that r still left to the reader.
func (m Matcher) readAgain(read ReadFunc, r readResult, change layoutChange) readResult {
	next := readResult{settings: r.settings, err: errNoChange}
	for name, value := range change {
		if load.GetSetting(r.settings, name) == "" {
			if next.err = load.ApplySetting(&next.settings, name, value); next.err != nil {
				return next
			}
		}
	}
	if next.err == nil {
		return m.readWith(read, next.settings)
	}
	return next
}

// hasSummaryLevel reports whether a class or level, such as "average", could pass for the label of a row of totals.
func (m Matcher) hasSummaryLevel() bool {
	return slices.ContainsFunc(m.Model.Classes, csv.IsSummaryLabel) ||
		slices.ContainsFunc(m.Model.Inputs, func(input modelfile.Input) bool { return slices.ContainsFunc(input.Levels, csv.IsSummaryLabel) })
}

func (m Matcher) newLiteral() *table.Literal {
	isVerbatim, isNeeded := map[string]bool{}, make(map[string]bool, len(m.Model.Inputs))
	keepText := func(name string) { isVerbatim[foldName(cmp.Or(m.Mapping[name], name))] = true }
	keepText(m.Model.IDColumn)
	if !areCanonical(m.Model.Classes) {
		keepText(m.Model.Outcome)
	}
	for _, input := range m.Model.ListNeededInputs() {
		isNeeded[input.Name] = true
		if input.Kind == table.Text || !areCanonical(input.Levels) {
			keepText(input.Name)
		}
	}
	// The position of a column in a file without a header is not known yet.
	keepsUnnamed := isPositional(m.Model) && slices.ContainsFunc(m.Model.Inputs, func(input modelfile.Input) bool { return isVerbatim[input.Name] })
	return &table.Literal{
		Decimal:  m.Model.Import.Decimal,
		Verbatim: func(name string) bool { return isVerbatim[foldName(name)] || keepsUnnamed && cell.IsUnnamed(name) },
		Needed:   func(name string) bool { return isNeeded[name] },
	}
}

// areCanonical reports whether every level is a number as Column.Cell formats it,
// so that reading the column as numbers loses nothing.
func areCanonical(levels []string) bool {
	return !slices.ContainsFunc(levels, func(level string) bool {
		value, ok := cell.ParsePlainNumber(level, '.')
		return !ok || table.FormatNumber(value) != level
	})
}

// startsWithData reports whether the first row of t, which has the model's
// columns, has the model's types, as a header would not.
func (m Matcher) startsWithData(t *table.Table) bool {
	findings := new(findingList)
	columns, _ := m.resolveColumns(t, findings)
	converter := newConverter(m, 1, findings)
	for _, input := range m.Model.ListNeededInputs() {
		converter.convertColumn(input, &table.TakeRows([]table.Column{*columns[input.Name]}, t.RowCount, []int{0})[0])
	}
	return len(findings[wrongType].columnNames)+len(findings[noKnownLevel].columnNames) == 0
}

// countDataRows counts the rows in which most values of the needed inputs are
// known levels or plausible numbers, unlike a row of units or wavelengths or a
// note. For a model that needs only text, it counts all rows.
func (m Matcher) countDataRows(r readResult) int {
	if r.err != nil {
		return 0
	}
	match, err := m.MatchTable(r.table)
	if err != nil {
		return 0
	}
	// balance[i] is the number of plausible values in row i, less the implausible ones.
	balance, needsOnlyText := make([]int, r.table.RowCount), true
	for j := range match.Inputs {
		input := &m.Model.Inputs[j]
		if !input.Needed || input.Kind == table.Text {
			continue
		}
		needsOnlyText = false
		bounds := computePlausibleRange(input.Range)
		for i, value := range match.Inputs[j].DenseValues(r.table.RowCount) {
			if value < bounds[0] || value > bounds[1] {
				balance[i]--
			} else if !math.IsNaN(value) {
				balance[i]++
			}
		}
	}
	return len(slices.DeleteFunc(balance, func(count int) bool { return count <= 0 && !needsOnlyText }))
}

// listRowRecoveries returns the changes that would restore rows that r set aside.
// A first row of words can pass for units, and a sparse last row for a note.
func (m Matcher) listRowRecoveries(r readResult) (changes []layoutChange) {
	if !r.hasColumns {
		return nil
	}
	if header := r.findSetting("header"); m.hasTextAsHeader(r.table) {
		changes = append(changes, layoutChange{"header": "0"})
	} else if header != "" && header != "0" && header != "1" {
		changes = append(changes, layoutChange{"header": "1"})
	}
	if r.findSetting("notes") != "" {
		changes = append(changes, layoutChange{"notes": "keep"})
	}
	return changes
}

// listLayoutChanges returns the alternatives to the detected layout that are worth
// another pass over the file, most plausible first.
func (m Matcher) listLayoutChanges(detected readResult) (changes []layoutChange) {
	if change := m.proposeOneTextPerLine(detected); change != nil {
		return []layoutChange{change}
	}
	if detected.hasColumns {
		return nil
	}
	header, skip := detected.findSetting("header"), detected.findSetting("skip")
	expectedHeader := "1"
	if isPositional(m.Model) {
		expectedHeader = "0"
	}
	if header != "" && header != expectedHeader {
		changes = append(changes, layoutChange{"header": expectedHeader})
	}
	if skip != "" && skip != "0" {
		changes = append(changes, layoutChange{"header": expectedHeader, "skip": "0"})
	}
	if header != "" && detected.err == nil && m.hasInputsAsRows(detected.table) {
		changes = append(changes, layoutChange{"transpose": "true"})
	}
	for _, sheet := range detected.report.Sheets {
		if sheet != detected.findSetting("sheet") {
			changes = append(changes, layoutChange{"sheet": sheet})
		}
	}
	return changes
}

// hasInputsAsRows reports whether the first column of t holds the name of a needed input.
func (m Matcher) hasInputsAsRows(t *table.Table) bool {
	needed := m.Model.ListNeededInputs()
	if len(needed) == 0 || len(t.Columns) == 0 {
		return false
	}
	name := foldName(needed[len(needed)-1].Name)
	for i := range t.RowCount {
		if foldName(t.Columns[0].FormatCell(i)) == name {
			return true
		}
	}
	return false
}
