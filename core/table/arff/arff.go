// Package arff reads Weka's ARFF files, dense or sparse, and KEEL's variant.
package arff

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
)

type reader struct {
	table.Reading
	limits     table.Limits
	attributes []attribute
	// outputNames holds the attributes that KEEL's @outputs lists.
	outputNames []token

	scanner *bufio.Scanner
	// line is the current line, without padding.
	line       []byte
	lineNumber int
	err        error

	// dialects lists the tokenizations to try on a dense row, in order.
	dialects []dialect
	// isSparse reports that the first row was sparse, so columns store only cells that are not 0.
	isSparse bool
	// stringIndices lists the string attributes, which store a cell for every row in any case.
	stringIndices    []int
	storedCellCount  int64
	weightedRowCount int
	tokens           []token
}

// Read reads UTF-8 text. Levels keep their declared order.
func Read(input io.Reader, limits table.Limits) (*table.Reading, error) {
	r := &reader{limits: limits, scanner: bufio.NewScanner(input), dialects: dialects}
	r.scanner.Buffer(make([]byte, 64<<10), limits.MaxLineBytes())
	r.scanner.Split(splitLines)
	afterData, err := r.readHeader()
	if err != nil {
		return nil, err
	}
	for j := range r.attributes {
		if r.attributes[j].Kind == table.Text {
			r.stringIndices = append(r.stringIndices, j)
		}
		if r.attributes[j].hasUnquotedPercent {
			r.dialects = percentDialects
		}
	}
	if !isLineEnd(afterData) {
		err = r.readRow(afterData)
	}
	for err == nil && r.scanLine() {
		err = r.readRow(string(r.line))
	}
	if err := cmp.Or(err, r.err); err != nil {
		return nil, err
	}
	if r.RowCount == 0 {
		return nil, errors.New("the file declares its columns but has no rows of data: check that it is complete")
	}
	return &r.Reading, r.buildTable()
}

// splitLines is a bufio.SplitFunc that ends a line at \n, \r\n or \r.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for end, character := range data {
		switch {
		case character > '\r' || character != '\n' && character != '\r':
		case character == '\r' && end+1 == len(data) && !atEOF:
		case character == '\r' && end+1 < len(data) && data[end+1] == '\n':
			return end + 2, data[:end], nil
		default:
			return end + 1, data[:end], nil
		}
	}
	return bufio.ScanLines(data, atEOF)
}

// scanLine advances to the next line that is neither empty nor a comment. It
// returns false at the end of the input, or after it sets r.err.
func (r *reader) scanLine() bool {
	for r.scanner.Scan() {
		r.lineNumber++
		switch r.line = bytes.TrimSpace(r.scanner.Bytes()); {
		case len(r.line) == 0:
			r.AddRowCount("empty rows", 1)
		case r.line[0] == '%' || bytes.HasPrefix(r.line, []byte("```")):
			r.AddRowCount("comment lines", 1)
		case r.scanner.Err() != nil: // the line may be truncated
		case !utf8.Valid(r.line):
			r.err = table.NewEncodingError(r.lineNumber)
			return false
		default:
			return true
		}
	}
	if r.err = r.scanner.Err(); errors.Is(r.err, bufio.ErrTooLong) {
		r.err = fmt.Errorf("line %d is longer than the limit of %d bytes: check that this is an ARFF file", r.lineNumber+1, r.limits.MaxLineBytes())
	}
	return false
}

func (r *reader) newLineError(format string, args ...any) error {
	return fmt.Errorf("in line %d, %w", r.lineNumber, fmt.Errorf(format, args...))
}

// buildTable converts the attributes to columns.
func (r *reader) buildTable() error {
	names := make([]string, len(r.attributes))
	for j := range r.attributes {
		names[j] = r.attributes[j].Name
		r.attributes[j].adoptWekaLevels()
	}
	outcomeIndex := r.findOutcome(names)
	cell.DeduplicateNames(names, &r.Table)
	// A table stays sparse if at most a quarter of its cells are stored.
	staysSparse := r.isSparse && 4*r.storedCellCount <= int64(r.RowCount)*int64(len(names))
	cellCount := r.storedCellCount
	for j := range r.attributes {
		column := r.attributes[j].Column
		switch {
		case column.Kind == table.Text:
			column = cell.BuildStringColumn("", "", r.RowCount, func(i int) string { return column.Text[i] })
		case !r.isSparse:
			column.Values = padWithZeros(column.Values, r.RowCount)
		case staysSparse && j != outcomeIndex && (column.Kind == table.Numeric || slices.Equal(column.Levels, []string{"0", "1"})):
			column.Kind, column.Levels, column.Sparse = table.Numeric, nil, true
		default:
			cellCount += int64(r.RowCount - len(column.Values))
			if err := r.limits.CheckSize(cellCount, 0); err != nil {
				return err
			}
			column.Sparse = true
			column.Values, column.Index, column.Sparse = column.DenseValues(r.RowCount), nil, false
		}
		if column.Kind == table.Categorical && len(column.Levels) == 0 {
			column.Kind = table.Numeric
		}
		if column.Name = names[j]; j == outcomeIndex {
			column.Role, column.RoleReason = table.Outcome, "it is the file's class attribute"
		}
		r.Columns = append(r.Columns, column)
	}
	r.AddRowCount(table.DataRows, r.RowCount)
	r.addNotices()
	return nil
}

// findOutcome returns the index of the attribute that KEEL's @outputs names, else
// of the one called class, else by Weka's convention of the last. It returns -1
// if that attribute is not nominal.
func (r *reader) findOutcome(names []string) int {
	j := slices.IndexFunc(names, func(name string) bool {
		if len(r.outputNames) > 0 {
			return name == r.outputNames[0].text
		}
		return strings.EqualFold(strings.Trim(name, "@_"), "class")
	})
	if j < 0 && r.hasClassLast() {
		j = len(names) - 1
	}
	if j < 0 || r.attributes[j].Kind != table.Categorical || len(names) == 1 {
		return -1
	}
	return j
}

// hasClassLast is false for a sparse file whose first attribute is its class, as
// Weka writes a bag of words.
func (r *reader) hasClassLast() bool {
	count := len(r.attributes)
	return !r.isSparse || count < 2 || r.attributes[0].Kind != table.Categorical || slices.Equal(r.attributes[0].Levels, r.attributes[count-2].Levels)
}

func (r *reader) addNotices() {
	if j := slices.IndexFunc(r.attributes, func(a attribute) bool { return a.firstUndeclared != "" }); j >= 0 {
		r.AddNoticef("The rows hold values that the header does not declare, such as %s. They were added as categories.", r.attributes[j].firstUndeclared)
	}
	if r.weightedRowCount > 0 {
		r.AddNoticef("The file gives weights other than 1 to %s. Pare does not use weights: every row counts once.", result.FormatCount(r.weightedRowCount, "row"))
	}
}
