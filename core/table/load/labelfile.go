package load

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pare/core/table"
	"pare/core/table/cell"
)

// labelPrefix starts the name of each import setting of the label files.
const labelPrefix = "labels-"

// labelSettingNames lists the settings that a label file does not share with the data.
var labelSettingNames = []string{"encoding", "sheet", "hidden", "separator", "quotes", "skip", "header", "uneven", "decimal"}

// appendLabelSettings appends the label files' counterpart of each setting in labelSettingNames.
func appendLabelSettings(settings []Setting) []Setting {
	for _, s := range settings {
		if slices.Contains(labelSettingNames, s.Name) {
			s.Name, s.Title, s.Help = labelPrefix+s.Name, "Label file: "+strings.ToLower(s.Title), "in the label file, "+s.Help
			settings = append(settings, s)
		}
	}
	return settings
}

// getLabelSettings returns a copy of imp.Labels. Version 1 had none, and read label files in the data's encoding.
func getLabelSettings(imp table.Import) table.Import {
	if imp.Labels == nil {
		return table.Import{Encoding: imp.Encoding}
	}
	return *imp.Labels
}

// makeLabelImport returns the settings with which a label file is read.
func makeLabelImport(imp table.Import) table.Import {
	own := getLabelSettings(imp)
	for _, name := range labelSettingNames {
		*getSettingField(&imp, name) = *getSettingField(&own, name)
	}
	imp.Transpose = false
	return imp
}

// prefixFixes returns the fixes of a label file's reader as changes of the label settings.
func prefixFixes(fixes []table.Fix) []table.Fix {
	fixes = slices.Clone(fixes)
	for k := range fixes {
		if slices.Contains(labelSettingNames, fixes[k].Setting) {
			fixes[k].Setting = labelPrefix + fixes[k].Setting
		}
	}
	return fixes
}

// labelFile is a label file, read and matched to the data.
type labelFile struct {
	fileContent
	matching rowMatching
}

// maxLabelSheets bounds the sheets of a workbook in which a key is sought.
const maxLabelSheets = 8

// readLabelFile reads file k. Unless a sheet is set, it takes a workbook's first sheet that
// has a key and is not the data's own sheet. Beside an error it returns what it had read.
func (l *loader) readLabelFile(data *table.Table, k int) (labelFile, error) {
	imp := makeLabelImport(l.settings)
	first, err := l.readLabelSheet(data, k, imp)
	isDataSheet := func(sheet string) bool {
		return l.Hashes[k] == l.Hashes[l.listFilesInPart(Data)[0]] && sheet == l.firstData.Used.Sheet
	}
	if imp.Sheet != "" || len(first.sheets) < 2 || first.Reading == nil || l.firstData.Reading == nil || err == nil && !isDataSheet(first.Used.Sheet) {
		return first, err
	}
	var lastErr error
	for _, imp.Sheet = range first.sheets[:min(len(first.sheets), maxLabelSheets)] {
		if imp.Sheet == first.Used.Sheet || isDataSheet(imp.Sheet) {
			continue
		}
		var other labelFile
		if other, lastErr = l.readLabelSheet(data, k, imp); lastErr == nil && other.matching.dataKey != nil {
			other.AddNoticef("The sheet %s was read, as it has a key.", cell.QuoteText(imp.Sheet))
			return other, nil
		}
	}
	if isDataSheet(first.Used.Sheet) {
		err = cmp.Or(lastErr, errors.New("none of its other sheets shares a key with the data: choose one with the setting “labels-sheet”"))
	}
	return first, err
}

// readLabelSheet reads file k, and again without a header if what was taken for one is the first label.
func (l *loader) readLabelSheet(data *table.Table, k int, imp table.Import) (f labelFile, err error) {
	if f.fileContent, err = l.readFile(k, imp); f.Reading == nil {
		return f, cmp.Or(err, errors.New("it is a spectrum: give the labels as a table"))
	}
	if fixable, ok := errors.AsType[*table.FixError](err); ok && len(fixable.Fixes) > 0 {
		err = &table.FixError{
			Message: fmt.Sprintf("%s. A label file has its own import settings, such as “%s”", fixable.Message, prefixFixes(fixable.Fixes)[0].Setting),
			Fixes:   prefixFixes(fixable.Fixes),
		}
	} else if err == nil {
		f.matching, err = findMatching(data, &f.Table, l.settings.Join)
	}
	if imp.Header != "" || f.Used.Header != "1" || f.matching.matchCount == data.RowCount {
		return f, err
	}
	imp.Header = "0"
	var headerless labelFile
	var retryErr error
	if headerless.fileContent, retryErr = l.readFile(k, imp); retryErr == nil {
		headerless.matching, retryErr = findMatching(data, &headerless.Table, l.settings.Join)
	}
	if m := headerless.matching; retryErr == nil && m.matchCount > f.matching.matchCount && slices.Contains(m.labelRows, 0) && (m.dataKey != nil || len(headerless.Columns) == 1) {
		return headerless, nil
	}
	return f, err
}
