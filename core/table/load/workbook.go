package load

import (
	"errors"

	"pare/core/table"
	"pare/core/table/cell"
	"pare/core/table/worksheet"
)

// readWorkbook reads the sheet that settings name, or the default sheet.
func (l *loader) readWorkbook(s *fileSource, settings table.Import) (c fileContent, err error) {
	c.format = "Excel workbook"
	if l.Workbook == nil {
		return c, errors.New("workbooks cannot be read here: save the sheet as CSV")
	}
	book, err := s.readAll()
	if err != nil {
		return c, err
	}
	sheet, err := l.Workbook(book, worksheet.Request{Name: settings.Sheet, ExcludeHidden: settings.Hidden == "exclude", IsTransposed: settings.Transpose})
	if c.sheets = sheet.Names; err != nil {
		return c, err
	}
	c.lines = extractFirstLines(sheet.FormatPreview(headSize))
	c.Reading, err = sheet.ReadTable(settings, l.Limits)
	if settings.Sheet == "" {
		notifyDefaultSheet(&c.Table, "sheet", sheet.Names)
	}
	return c, err
}

// notifyDefaultSheet adds a notice that names[0] was read, and offers the next few names.
// noun is "sheet" for a workbook and "table" for a FITS file.
func notifyDefaultSheet(t *table.Table, noun string, names []string) {
	const maxFixCount = 3
	if len(names) < 2 {
		return
	}
	var fixes []table.Fix
	for _, name := range names[1:min(len(names), 1+maxFixCount)] {
		fixes = append(fixes, table.Fix{Title: "Read " + cell.QuoteText(name), Setting: "sheet", Value: name})
	}
	t.AddNotice("The "+noun+" "+cell.QuoteText(names[0])+" was read. The import setting “sheet” chooses another: "+cell.QuoteNames(names[1:])+".", fixes...)
}
