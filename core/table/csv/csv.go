// Package csv reads delimited text files, detecting their dialect and layout.
//
// The layout (separator, titles, header, decimal separator) is detected from a sample, and the rows then stream into
// columns in one pass. A second pass is needed only if that detection proves wrong, as when text first occurs late
// in a numeric column.
package csv

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
)

// Source is UTF-8 text that can be read more than once.
type Source interface {
	// OpenReader returns the text from its beginning.
	OpenReader() (io.Reader, error)
	// ExpectedSize estimates the length of the whole text in bytes.
	ExpectedSize() int64
}

// ReadTable reads a table from source. With an error, it also returns the decisions made so far.
func ReadTable(source Source, settings table.Import, limits table.Limits) (*table.Reading, error) {
	verbatim := map[int]bool{}
	for {
		reader := &tableReader{source: source, settings: settings, limits: limits, needsVerbatim: verbatim, skippedExamples: map[string]string{}}
		err := reader.readFile()
		if reader.scanner != nil && reader.scanner.hasUnbalancedQuote && reader.scanner.separator == '\t' && settings.Quotes == "" {
			settings.Quotes = "none" // tab-separated text seldom uses quotes, and this file misuses them
			clear(verbatim)
			continue
		}
		if err != nil {
			return &reader.Reading, err
		}
		if reader.buildColumns() {
			return &reader.Reading, nil
		}
	}
}

// tableReader holds the state of one pass over the file.
type tableReader struct {
	table.Reading
	*layout
	source   Source
	settings table.Import
	limits   table.Limits
	// needsVerbatim marks the builders that an earlier pass found to need their text, by their keys in builderKeys: the
	// column's index or, in a transposed file, the line number.
	needsVerbatim map[int]bool
	builderKeys   []int

	scanner        *scanner
	inferrer       *cell.TypeInferrer
	columnNames    []string
	builders       []cell.ColumnBuilder
	numericRunEnds []int
	// block holds the values of the latest rows, by row, until they are moved into the builders.
	block []float64
	// rowCapacity is the number of rows that the builders can hold.
	rowCapacity            int
	bodyOffset, tokenBytes int64
	// isMarkedTable reports that marker lines enclose the table, as in GEO's files.
	isMarkedTable bool
	// hasRowNames reports that each line of a transposed file starts with its variable's name.
	hasRowNames bool
	// sampleIndex maps each column of a transposed file to its row in the table,
	// or to -1 if it holds the variables' names or annotations.
	sampleIndex []int
	sampleCount int
	// skippedExamples describes the first row of each skipped category. The two counts are of rows that were repaired.
	skippedExamples                     map[string]string
	mixedSeparatorCount, paddedRowCount int
}

var errNoTable = errors.New("the file holds no table, only empty lines: check that the export worked")

func (reader *tableReader) readFile() error {
	in, err := reader.source.OpenReader()
	if err != nil {
		return err
	}
	reader.scanner = newScanner(in, reader.limits.MaxLineBytes())
	if err := reader.detectLayout(); err != nil {
		return err
	}
	reader.skipHeader()
	if reader.columnNames, err = reader.buildColumnNames(&reader.Table); err != nil {
		return err
	}
	if err := reader.createBuilders(); err != nil {
		return err
	}
	if err := reader.readBody(); err != nil {
		return err
	}
	if reader.flushBlock(); reader.RowCount == 0 || reader.settings.Transpose && len(reader.builders) <= min(len(reader.header), 1) {
		return &table.FixError{
			Message: "the file has a header but no rows of data: check that the export worked",
			Fixes:   []table.Fix{{Title: "Read the first row as data", Setting: "header", Value: "0"}},
		}
	}
	return nil
}

// detectLayout detects the dialect, the layout and the decimal separator from the sample.
func (reader *tableReader) detectLayout() (err error) {
	if reader.scanner.fillSample(); reader.scanner.err != nil {
		return reader.scanner.err
	}
	skip, _ := strconv.Atoi(reader.settings.Skip)
	if markerLine := reader.scanner.findTableMarker(); markerLine > 0 {
		if reader.isMarkedTable = true; reader.settings.Skip == "" {
			skip, reader.skippedExamples[titleLines] = markerLine, "line 1; the table starts below the marker in line "+strconv.Itoa(markerLine)
		}
	}
	for reader.scanner.line <= skip && reader.scanner.beginRow() {
		reader.scanner.skipLine()
		reader.AddRowCount(titleLines, 1)
	}
	if reader.scanner.beginRow(); skip > 0 {
		reader.scanner.fillSample()
	}
	if reader.scanner.dialect, err = reader.scanner.detectDialect(reader.settings); err != nil {
		return err
	}
	reader.Used.Separator, reader.Used.Quotes = reader.scanner.formatSettings()
	records := reader.scanner.sampleRecords(reader.scanner.dialect, maxSampleRecords, 0)
	if len(records) == 0 {
		return errors.Join(reader.scanner.err, errNoTable)
	}
	width, fraction := findModalWidth(records)
	if err := reader.limits.CheckSize(0, width); err != nil && !reader.settings.Transpose {
		return err
	}
	if fraction < 1 && reader.settings.Separator == "" {
		records = reader.scanner.sampleRecords(reader.scanner.dialect, maxSampleRecords, width)
	}
	headerRowCount, err := strconv.Atoi(reader.settings.Header)
	if err != nil {
		headerRowCount = -1
	}
	reader.layout = inferLayout(records, width, headerRowCount, reader.settings.Skip != "")
	if reader.settings.Transpose && headerRowCount < 0 && len(reader.header) > 1 {
		reader.layout = inferLayout(records, width, 1, reader.settings.Skip != "") // the rest are variables, such as the class
	}
	reader.Used.Skip, reader.Used.Header, reader.Used.Uneven = strconv.Itoa(reader.skippedLineCount), strconv.Itoa(len(reader.header)), "stop"
	if err := reader.rejectProse(fraction); err != nil {
		return err
	}
	reader.detectDecimalSeparator()
	return nil
}

func (reader *tableReader) detectDecimalSeparator() {
	if reader.inferrer = cell.NewTypeInferrer(reader.settings); reader.inferrer.IsSeparatorCertain {
		return
	}
	hasComma, hasPoint, fallbackMark := false, false, reader.inferrer.DecimalSeparator
	reader.inferrer.DecimalSeparator, reader.inferrer.IsSeparatorCertain = cell.DetectDecimalSeparator(func(yield func(string) bool) {
		for _, r := range reader.body[:min(len(reader.body), 2+5000/reader.width)] {
			for j, text := range r.cells {
				if !reader.isValueColumn[j] || !cell.IsNumber(text) && !cell.IsCensored(text) {
					continue
				}
				if hasComma, hasPoint = hasComma || strings.Contains(text, ","), hasPoint || strings.Contains(text, "."); !yield(text) {
					return
				}
			}
		}
	})
	switch {
	case reader.inferrer.IsSeparatorCertain:
	case reader.settings.Literal != nil && reader.settings.Literal.Decimal != "":
		reader.inferrer.DecimalSeparator = fallbackMark
	case reader.scanner.separator != ';':
	case hasComma:
		reader.inferrer.DecimalSeparator = ',' // the usual reason why a file has semicolons
	case hasPoint:
		reader.AddNoticeWithFix(table.Fix{Title: "Read it as grouping thousands", Setting: "decimal", Value: "comma"},
			"The point in numbers such as 1.234 could group thousands, but was read as a decimal mark.")
	}
}

// skipHeader advances the scanner to the first row below the header.
func (reader *tableReader) skipHeader() {
	for reader.scanner.line <= reader.skippedLineCount && reader.scanner.beginRow() {
		line := reader.scanner.line
		reader.scanner.skipLine()
		if text := trimPadding(reader.scanner.buffer[reader.scanner.rowStart:reader.scanner.offset]); reader.skippedExamples[titleLines] == "" && len(text) > 0 {
			reader.skippedExamples[titleLines] = "line " + strconv.Itoa(line) + ", " + cell.QuoteText(string(text))
		}
		reader.AddRowCount(titleLines, 1)
	}
	for _, h := range reader.header {
		for reader.scanner.line < h.line && reader.scanner.beginRow() {
			reader.scanner.skipLine()
			reader.AddRowCount(emptyRows, 1)
		}
		for reader.scanner.line < h.endLine && reader.scanner.beginRow() {
			reader.scanner.skipLine()
		}
		reader.AddRowCount(headerRows, 1)
	}
	reader.bodyOffset = reader.scanner.discardedBytes + int64(reader.scanner.offset)
}

func (reader *tableReader) createBuilders() error {
	reader.numericRunEnds = make([]int, reader.width)
	if reader.settings.Transpose {
		if err := reader.selectSampleColumns(); err != nil {
			return err
		}
	} else {
		reader.builders = make([]cell.ColumnBuilder, reader.width)
		for j := range reader.builders {
			reader.builderKeys = append(reader.builderKeys, j)
			holdsWord := func(r record) bool { return !cell.IsMissing(r.cells[j]) }
			reader.builders[j].Verbatim = reader.needsVerbatim[j] || !reader.isValueColumn[j] && slices.ContainsFunc(reader.body, holdsWord)
		}
	}
	reader.updateNumericRunEnds()
	return nil
}

func validateName(name string, line int) error {
	if !utf8.ValidString(name) {
		return table.NewEncodingError(line)
	}
	return nil
}

// buildColumns infers the columns' types and builds them. It returns false if some column needs another pass.
func (reader *tableReader) buildColumns() bool {
	unnamed := make([]bool, len(reader.columnNames))
	for j, name := range reader.columnNames {
		unnamed[j] = name == ""
	}
	cell.DeduplicateNames(reader.columnNames, &reader.Table)
	for j := range reader.builders {
		reader.builders[j].Values = reader.builders[j].Values[:reader.RowCount:reader.RowCount]
	}
	reader.removeSummaryRows()
	declarations := reader.applyOrangeHeader()
	done := true
	reader.Columns = make([]table.Column, 0, len(reader.builders))
	for j := range reader.builders {
		c, ok := reader.inferrer.BuildColumn(reader.columnNames[j], &reader.builders[j])
		if j < len(declarations) && declarations[j].role != "" {
			c.Role, c.RoleReason = declarations[j].role, declarations[j].reason
		}
		if !ok {
			reader.needsVerbatim[reader.builderKeys[j]], done = true, false
		}
		// Trailing separators create empty unnamed columns, which are dropped.
		if !unnamed[j] || !isAllMissing(&c) || len(reader.header) == 0 && j < reader.minWidth {
			reader.Columns = append(reader.Columns, c)
		}
	}
	reader.reportRowCounts()
	return done
}

// reportRowCounts adds the notices about skipped and repaired rows, and counts the data rows.
func (reader *tableReader) reportRowCounts() {
	for _, category := range reader.RowCounts {
		if example := reader.skippedExamples[category.Name]; example != "" {
			reader.AddNotice(fmt.Sprintf("Set aside as %s: %s (%s).", category.Name, result.FormatInteger(category.RowCount), formatExample(example, category.RowCount)), reader.listUndoFixes(category.Name)...)
		}
	}
	if reader.mixedSeparatorCount > 0 {
		reader.AddNoticeWithFix(table.Fix{Title: "Use one separator throughout", Setting: "separator", Value: reader.Used.Separator},
			"Another separator was used in %s, and was followed there.", result.FormatCount(reader.mixedSeparatorCount, "row"))
	}
	if reader.paddedRowCount > 0 {
		reader.AddNoticef("Missing values were added at the end of %s.", result.FormatCount(reader.paddedRowCount, "short row"))
	}
	if reader.settings.Transpose {
		reader.AddRowCount("rows read as columns", len(reader.builders)-min(len(reader.header), 1))
	} else {
		reader.AddRowCount(table.DataRows, reader.RowCount)
	}
	reader.inferrer.RecordDecisions(&reader.Reading)
}

// listUndoFixes returns the fix, if any, that restores the rows skipped for reason,
// and records the setting concerned in p.Used.
func (reader *tableReader) listUndoFixes(reason string) []table.Fix {
	switch reason {
	case titleLines:
		return []table.Fix{{Title: "Start at line 1", Setting: "skip", Value: "0"}}
	case totalRows:
		reader.Used.Totals = "skip"
		return []table.Fix{{Title: "Read them as data", Setting: "totals", Value: keepRows}}
	case commentLines, noteRows, repeatedRows:
		reader.Used.Notes = "skip"
		return []table.Fix{{Title: "Read them as data", Setting: "notes", Value: keepRows}}
	case unevenRows:
		return []table.Fix{{Title: "Stop at an uneven row", Setting: "uneven", Value: "stop"}}
	}
	return nil
}

func formatExample(example string, n int) string {
	if n > 1 {
		return "the first is " + example
	}
	return example
}
