// Package schema reads a new file with the input schema of a model file.
//
// The file decides its own layout: encoding, sheet, separator and header. The
// model decides what its cells mean: types, levels and missing-value codes. Each
// cell is converted on its own, so a row's values do not depend on the other
// rows. The only exceptions are the decimal mark and the order of dates, where
// the file's cells admit just one.
package schema

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"pare/core/format/modelfile"
	"pare/core/result"
	"pare/core/table"
)

// Matcher matches files to the schema of one model.
type Matcher struct {
	Model *modelfile.File
	// Import holds the user's settings for the new file. They override the model's.
	Import table.Import
	// Mapping maps the name of a model's column to its name in the new file.
	Mapping map[string]string
}

// Match is a table converted to a model's schema.
type Match struct {
	// Inputs has a column for each input of the model, in order. Those that the
	// model does not need hold placeholder values.
	Inputs []table.Column
	// ID and Outcome are the table's columns for those of the model, or nil.
	ID, Outcome *table.Column
	// Values holds each row's outcome, or NaN, for a model without classes.
	Values []float64
	// Classes[i] is the class of row i, spelt as in the model if the model has it,
	// or "" if it is missing. It is nil if Outcome is.
	Classes []string
	// Problems holds a phrase, such as "“age” is empty", for each kind of finding
	// that makes predictions unreliable.
	Problems []string
	// Notices describes all findings, starting with those in Problems.
	Notices []string
	// NoticeFixes maps a notice to the change of import setting that undoes it.
	NoticeFixes map[string][]table.Fix

	columns map[string]*table.Column
}

// UsesColumn reports whether column, of the matched table, stands for a column of the model.
func (m *Match) UsesColumn(column *table.Column) bool {
	return slices.Contains(slices.Collect(maps.Values(m.columns)), column)
}

// MissingColumnsError reports needed inputs that match no column of a table.
type MissingColumnsError struct {
	TableName string
	// Missing names the inputs, and Unused the table's columns that match nothing.
	Missing, Unused []string
}

func (e *MissingColumnsError) Error() string {
	message := fmt.Sprintf("%s lacks %s that the pipeline needs (%s)", e.TableName, result.FormatCount(len(e.Missing), "column"), result.FormatList(e.Missing, 8))
	if len(e.Unused) == 0 {
		return message + ": add the missing columns under the same names"
	}
	return message + ": add the missing columns, or map each to one of the others (" + result.FormatList(e.Unused, 8) + ")"
}

// MatchTable converts a table that ReadTable returned, or any typed table.
func (m Matcher) MatchTable(t *table.Table) (*Match, error) {
	findings := new(findingList)
	columns, err := m.resolveColumns(t, findings)
	if err != nil {
		return nil, err
	}
	match := &Match{columns: columns, ID: columns[m.Model.IDColumn], Outcome: columns[m.Model.Outcome], Inputs: make([]table.Column, len(m.Model.Inputs))}
	zeros, blanks := make([]float64, t.RowCount), make([]string, t.RowCount)
	converter := newConverter(m, t.RowCount, findings)
	for j := range m.Model.Inputs {
		input := &m.Model.Inputs[j]
		column := table.Column{Kind: input.Kind, Values: zeros}
		if input.Needed && !input.IsDerived {
			column = converter.convertColumn(input, columns[input.Name])
		} else if input.Kind == table.Text {
			column.Values, column.Text = nil, blanks
		}
		if column.Kind == table.Time {
			column.Kind = table.Numeric
		}
		column.Name, column.Role, column.Levels = input.Name, table.Feature, input.Levels
		match.Inputs[j] = column
	}
	converter.deriveColumns(match)
	if match.Outcome != nil && m.Model.Classes == nil && match.Outcome.Kind != table.Text {
		outcome := &modelfile.Input{Name: m.Model.Outcome, Kind: table.Numeric, Format: m.Model.OutcomeFormat}
		match.Values = newConverter(m, t.RowCount, new(findingList)).convertColumn(outcome, match.Outcome).Values
	} else if match.Outcome != nil {
		match.Classes = converter.convertClasses(match.Outcome)
	}
	findings.reportFindings(match, m.Model.Import.Decimal)
	return match, nil
}

// DescribeInput returns the schema of a training column. The cell format and the
// range are stored only if the model needs the column.
func DescribeInput(column *table.Column, needed bool) modelfile.Input {
	input := modelfile.Input{Name: column.NameInFile(), Kind: column.Kind, Levels: column.Levels, Sparse: column.Sparse, IsDerived: column.Derivation != nil, Needed: needed}
	if needed {
		input.Format = CopyCellFormat(column)
	}
	if needed && column.Kind == table.Numeric {
		input.Range = computeRange(column)
	}
	return input
}

// CopyCellFormat returns the column's cell format, or the zero value if it has none.
func CopyCellFormat(column *table.Column) table.CellFormat {
	if column.Format == nil {
		return table.CellFormat{}
	}
	return *column.Format
}

// computeRange returns the extremes of a numeric column, or nil if it has no
// values. They are rounded outward to two significant digits, so that the model
// file does not disclose the values of two rows.
func computeRange(column *table.Column) *[2]float64 {
	low, high := math.Inf(1), math.Inf(-1)
	if column.Sparse {
		low, high = 0, 0
	}
	for _, value := range column.Values {
		if !math.IsNaN(value) {
			low, high = min(low, value), max(high, value)
		}
	}
	bounds := [2]float64{-roundUp(-low), roundUp(high)}
	if low > high || slices.ContainsFunc(bounds[:], func(bound float64) bool { return math.IsNaN(bound) || math.IsInf(bound, 0) }) {
		return nil
	}
	return &bounds
}

// roundUp rounds toward positive infinity to two significant digits.
func roundUp(value float64) float64 {
	if value == 0 || math.IsInf(value, 0) {
		return value
	}
	exponent := int(math.Floor(math.Log10(math.Abs(value)))) - 1
	if exponent < 0 { // a negative power of ten is inexact
		return math.Ceil(value*math.Pow10(-exponent)) / math.Pow10(-exponent)
	}
	return math.Ceil(value/math.Pow10(exponent)) * math.Pow10(exponent)
}
