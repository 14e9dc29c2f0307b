package load

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
)

// The names of the import settings of the column annotations.
const (
	ColumnSheetSetting    = "column-sheet"
	ColumnEncodingSetting = "column-encoding"
)

// joinColumnAnnotations sets data.Annotations from the Columns file or, without one, from
// the sheet of the first data file that the setting "column-sheet" names.
func (l *loader) joinColumnAnnotations(data *table.Table) error {
	files, k := l.listFilesInPart(Columns), l.listFilesInPart(Data)[0]
	switch {
	case len(files) > 1:
		return errors.New("several files hold column annotations: give one")
	case len(files) == 1:
		k = files[0]
	case l.settings.ColumnSheet == "":
		return nil
	case len(l.firstData.sheets) == 0:
		return fmt.Errorf("%s has no sheets, so the setting “%s” does not apply: give the column annotations as a file", l.files[k].Name, ColumnSheetSetting)
	}
	content, err := l.readFile(k, table.Import{Sheet: l.settings.ColumnSheet, Encoding: l.settings.ColumnEncoding})
	l.columnSheets = content.sheets
	if err == nil && content.Reading == nil {
		err = errors.New("it is a spectrum, not a table")
	}
	if err == nil {
		content.Name = cmp.Or(content.Used.Sheet, l.files[k].Name)
		err = attachAnnotations(data, &content.Table)
	}
	if err == nil || errors.Is(err, l.ctx.Err()) {
		return err
	}
	failure := &table.FixError{Message: fmt.Sprintf("cannot read the column annotations in %s: %v", l.files[k].Name, err)}
	if fixable, ok := errors.AsType[*table.FixError](err); ok {
		for _, fix := range fixable.Fixes {
			if fix.Setting == "encoding" {
				failure.Fixes = append(failure.Fixes, table.Fix{Title: fix.Title, Setting: ColumnEncodingSetting, Value: fix.Value})
			}
		}
	}
	for _, sheet := range content.sheets[:min(len(content.sheets), maxLabelSheets)] {
		if content.Reading != nil && sheet != content.Used.Sheet && (len(files) == 1 || sheet != l.firstData.Used.Sheet) {
			failure.Fixes = append(failure.Fixes, table.Fix{Title: "Read them from " + cell.QuoteText(sheet), Setting: ColumnSheetSetting, Value: sheet})
		}
	}
	return failure
}

// attachAnnotations finds the key of annotations, the first column that names the most columns of
// data, and sets data.Annotations to the rows that name one.
func attachAnnotations(data, annotations *table.Table) error {
	nameByKey := map[string]string{}
	for j := range data.Columns {
		nameByKey[foldColumnName(data.Columns[j].Name)] = data.Columns[j].Name
	}
	for j := range data.Columns { // an exact match takes precedence
		nameByKey[data.Columns[j].Name] = data.Columns[j].Name
	}
	keyIndex, maxDistinctCount := 0, 0
	var rows []int
	var names []string
	for j := range annotations.Columns {
		var matchedRows []int
		var matchedNames []string
		for i := range annotations.RowCount {
			text := annotations.Columns[j].FormatCell(i)
			if name := cmp.Or(nameByKey[text], nameByKey[foldColumnName(text)]); text != "" && name != "" {
				matchedRows, matchedNames = append(matchedRows, i), append(matchedNames, name)
			}
		}
		if count := len(slices.Compact(slices.Sorted(slices.Values(matchedNames)))); count > maxDistinctCount {
			keyIndex, maxDistinctCount, rows, names = j, count, matchedRows, matchedNames
		}
	}
	if len(rows) == 0 {
		return fmt.Errorf("no column of %s lists the data's column names (%s): it needs one row for each column", cell.QuoteText(annotations.Name), cell.QuoteNames(data.ColumnNames()))
	}
	keyName, isSeen := annotations.Columns[keyIndex].Name, map[string]bool{}
	for _, name := range names {
		if isSeen[name] {
			return fmt.Errorf("several rows have %s in %s: keep one row for each column", cell.QuoteText(name), cell.QuoteText(keyName))
		}
		isSeen[name] = true
	}
	data.Annotations = &table.Table{Name: annotations.Name, RowCount: len(rows), Columns: table.TakeRows(annotations.Columns, annotations.RowCount, rows)}
	for j := range data.Annotations.Columns {
		data.Annotations.Columns[j].Role = table.Feature
	}
	data.Annotations.Columns[keyIndex] = table.Column{Name: keyName, Kind: table.Text, Role: table.Identifier, Text: names}
	notice := fmt.Sprintf("%s annotates %s, matched by %s.", cell.QuoteText(annotations.Name), result.FormatCount(len(rows), "column"), cell.QuoteText(keyName))
	if unmatchedCount := annotations.RowCount - len(rows); unmatchedCount > 0 {
		notice += " It has " + result.FormatCount(unmatchedCount, "row") + " that matched no column."
	}
	data.AddNotice(notice)
	return nil
}

// foldColumnName removes differences of case, surrounding spaces and, as in the wavelength "900.0", number format.
func foldColumnName(name string) string {
	name = strings.TrimSpace(name)
	if value, ok := cell.ParsePlainNumber(name, '.'); ok && !math.IsNaN(value) {
		return table.FormatNumber(value)
	}
	return strings.ToLower(name)
}
