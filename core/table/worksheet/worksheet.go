// Package worksheet turns one sheet of a workbook into a table.
//
// Package xlsx serialises the sheet as CSV text, so that titles, headers and
// totals are detected by the same code as in a text file. This package is the
// receiving side, and does not import the workbook library.
package worksheet

import (
	"bytes"
	"io"
	"strings"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
	"pare/core/table/csv"
)

// Request selects the part of a workbook to extract.
type Request struct {
	// Name is the name of the sheet. If it is empty, the first of Sheet.Names is extracted.
	Name string
	// ExcludeHidden omits hidden rows and columns.
	ExcludeHidden bool
	// IsTransposed says that each row is a variable, so that no row of merged ranges is a group of names.
	IsTransposed bool
}

// Sheet is one extracted sheet. It is plain data, which the page sends between workers.
type Sheet struct {
	Name     string
	IsHidden bool
	// Names lists the sheets that have cells: visible tables, other visible
	// sheets, then hidden sheets, each group in workbook order.
	Names []string
	// Text is comma-separated and double-quoted, with the same cell count in every row.
	Text []byte
	// HasDecimalText reports whether a text cell is a number that contains a point
	// or a comma. If so, the decimal separator has to be detected, and Text holds
	// numeric cells as EscapeNumber writes them. Otherwise they use a point.
	HasDecimalText bool
	// HiddenRowCount and HiddenColumnCount count hidden lines that are not empty.
	HiddenRowCount, HiddenColumnCount int
	// FilledCellCount counts the cells that received the value of their merged range.
	FilledCellCount int
	// DurationCount counts the cells with a duration format, which Text holds in seconds.
	DurationCount int
	// UncomputedFormulaCount counts the formulas that have no saved result.
	UncomputedFormulaCount int
}

// textSource is a csv.Source in memory.
type textSource []byte

func (t textSource) OpenReader() (io.Reader, error) { return bytes.NewReader(t), nil }
func (t textSource) ExpectedSize() int64            { return int64(len(t)) }

// ReadTable parses the sheet. With an error it returns the settings detected so far.
func (s *Sheet) ReadTable(settings table.Import, limits table.Limits) (*table.Reading, error) {
	settings.Separator, settings.Quotes = "comma", "double"
	if !s.HasDecimalText {
		settings.Decimal = "point" // the setting applies to text cells only
	}
	reading, err := csv.ReadTable(textSource(s.Text), settings, limits)
	reading.Used.Sheet, reading.Used.Separator, reading.Used.Quotes, reading.Used.Uneven = s.Name, "", "", ""
	if !s.HasDecimalText {
		reading.Used.Decimal = ""
	}
	if s.HiddenRowCount+s.HiddenColumnCount > 0 {
		reading.Used.Hidden = "include"
	}
	if err != nil {
		return reading, err
	}
	if s.HasDecimalText {
		unescapeTable(&reading.Table, settings.Literal)
	}
	s.addNotices(reading, settings)
	return reading, nil
}

// FormatPreview returns at most maxBytes of Text, with numeric cells in ordinary notation.
func (s *Sheet) FormatPreview(maxBytes int) string {
	return unescapeNumbers(string(s.Text[:min(len(s.Text), maxBytes)]))
}

func (s *Sheet) addNotices(reading *table.Reading, settings table.Import) {
	if s.IsHidden && settings.Sheet == "" {
		reading.AddNoticef("The sheet %s is hidden in the workbook. It was read because no visible sheet has cells.", cell.QuoteText(s.Name))
	}
	switch hidden := s.describeHiddenLines(); {
	case hidden == "":
	case settings.Hidden == "exclude":
		reading.AddRowCount("hidden rows", s.HiddenRowCount)
		reading.AddNoticeWithFix(table.Fix{Title: "Include them", Setting: "hidden", Value: "include"}, "Excluded from the sheet: %s.", hidden)
	default:
		reading.AddNoticeWithFix(table.Fix{Title: "Exclude them", Setting: "hidden", Value: "exclude"}, "The table includes %s of the sheet.", hidden)
	}
	if s.FilledCellCount > 0 {
		reading.AddNoticef("The value of each merged range was copied to the cells that it covers: %s.", result.FormatCount(s.FilledCellCount, "cell"))
	}
	if s.DurationCount > 0 {
		reading.AddNoticef("Durations were read in seconds: %s.", result.FormatCount(s.DurationCount, "cell"))
	}
	if s.UncomputedFormulaCount > 0 {
		reading.AddNoticef("Formulas with no saved result were read as missing values: %s. To compute them, open the workbook in a spreadsheet program and save it.",
			result.FormatCount(s.UncomputedFormulaCount, "cell"))
	}
}

// describeHiddenLines returns text such as "6 hidden rows and 1 hidden column", or "" if there are none.
func (s *Sheet) describeHiddenLines() string {
	var counts []string
	if s.HiddenRowCount > 0 {
		counts = append(counts, result.FormatCount(s.HiddenRowCount, "hidden row"))
	}
	if s.HiddenColumnCount > 0 {
		counts = append(counts, result.FormatCount(s.HiddenColumnCount, "hidden column"))
	}
	return strings.Join(counts, " and ")
}
