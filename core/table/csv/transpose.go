package csv

import (
	"slices"

	"pare/core/table/cell"
)

// selectSampleColumns decides which columns of the file are samples, and turns their
// names into the table's first column.
func (reader *tableReader) selectSampleColumns() error {
	headings := reader.columnNames[:reader.minWidth]
	reader.columnNames, reader.hasRowNames = nil, reader.detectRowNames()
	isExcluded := make([]bool, len(headings))
	if reader.hasRowNames && len(headings) > 0 {
		isExcluded[0] = true
		if len(reader.header) > 0 && len(headings) > 1 {
			isAnnotation, err := findAnnotations(headings[1:], reader.findNumericColumns()[1:len(headings)], reader.settings.Annotations, &reader.Reading)
			if err != nil {
				return err
			}
			copy(isExcluded[1:], isAnnotation)
		}
	}
	var sampleNames []string
	reader.sampleIndex = slices.Repeat([]int{-1}, len(headings))
	for j, heading := range headings {
		if !isExcluded[j] {
			reader.sampleIndex[j], sampleNames = len(sampleNames), append(sampleNames, heading)
		}
	}
	reader.sampleCount = len(sampleNames)
	if len(reader.header) > 0 {
		reader.columnNames, reader.builderKeys = []string{"sample"}, []int{0}
		reader.builders = []cell.ColumnBuilder{*cell.NewTextBuilder(reader.sampleCount, func(i int) string { return sampleNames[i] })}
	}
	return nil
}

// findNumericColumns marks every column but those that are over 80 % text. The
// samples of a table with some categorical variables are thus all marked.
func (l *layout) findNumericColumns() []bool {
	isNumeric := slices.Repeat([]bool{true}, l.width)
	for j, wordCount := range l.textCounts {
		isNumeric[j] = wordCount <= 4*l.valueCounts[j]
	}
	return isNumeric
}

// storeAsColumn stores r as a new builder, in a file that has variables as rows.
func (reader *tableReader) storeAsColumn(r *row) error {
	if err := reader.checkSize(len(reader.builders)+1, len(reader.builders)+1); err != nil {
		return err
	}
	name := ""
	if reader.hasRowNames && len(r.tokens) > 0 && r.tokens[0].column == 0 {
		name = r.firstToken()
	}
	builder := cell.ColumnBuilder{Values: make([]float64, reader.sampleCount), Verbatim: reader.needsVerbatim[r.line]}
	for j, i := range reader.sampleIndex {
		if i >= 0 {
			builder.Values[i] = r.values[j]
		}
	}
	for _, token := range r.tokens {
		if token.column >= reader.minWidth {
			return reader.newUnevenRowError(r)
		}
		if i := reader.sampleIndex[token.column]; i >= 0 {
			if err := reader.storeToken(&builder, i, r, token); err != nil {
				return err
			}
		}
	}
	reader.builders, reader.columnNames, reader.RowCount = append(reader.builders, builder), append(reader.columnNames, cell.NormalizeText(name)), len(builder.Values)
	reader.builderKeys = append(reader.builderKeys, r.line)
	return validateName(name, r.line)
}
