package fits

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"pare/core/table"
	"pare/core/table/cell"
)

// listTables returns the units that are tables with rows, and a name for each:
// its EXTNAME if that is unique, or else its index.
func (f File) listTables() (units []hdu, names []string) {
	for index, unit := range f {
		if unit.isTable() && unit.getCount("NAXIS2") > 0 && unit.getCount("TFIELDS") > 0 {
			name := unit.cards["EXTNAME"]
			if name == "" || slices.Contains(names, name) {
				name = "HDU " + strconv.Itoa(index)
			}
			units, names = append(units, unit), append(names, name)
		}
	}
	return units, names
}

// ReadTable reads the named table, or the first if name is empty, and returns the
// names of all tables. A field with several elements gives a column for each,
// such as flux_1 and flux_2, and a complex one gives z_real and z_imag.
func (f File) ReadTable(name string, limits table.Limits) (*table.Reading, []string, error) {
	units, names := f.listTables()
	if len(units) == 0 {
		return nil, nil, errors.New("the FITS file holds images only, and no table or SDSS spectrum: Pare reads binary and ASCII tables, and spSpec and spec files")
	}
	index := slices.Index(names, cmp.Or(name, names[0]))
	if index < 0 {
		return nil, names, fmt.Errorf("the FITS file has no table %s: choose from %s", cell.QuoteText(name), strings.Join(names, ", "))
	}
	if units[index].cards["ZTABLE"] == "T" {
		return nil, names, errors.New("the FITS table is tile-compressed: decompress it with funpack")
	}
	t, err := newTableHDU(units[index])
	if err != nil {
		return nil, names, err
	}
	columnCount := t.countColumns()
	if columnCount == 0 {
		return nil, names, errors.New("every field of the FITS table has zero elements: choose another table")
	}
	if err := limits.CheckSize(int64(min(columnCount, math.MaxInt32))*int64(t.rowCount), columnCount); err != nil {
		return nil, names, err
	}
	reading := &table.Reading{Table: table.Table{RowCount: t.rowCount}, Used: table.Import{Sheet: names[index]}}
	var incompleteNames []string
	for j := range t.fields {
		field := &t.fields[j]
		for k := range field.elementCount {
			reading.Columns = append(reading.Columns, t.readColumns(field, k)...)
		}
		if field.isASCII && t.hasUndeclaredMissing(field, &reading.Columns[len(reading.Columns)-1]) {
			incompleteNames = append(incompleteNames, field.name)
		}
	}
	if len(incompleteNames) > 0 {
		reading.AddNoticef("Cells of %s that are blank or hold no number were read as missing values.", cell.QuoteNames(incompleteNames))
	}
	cell.DeduplicateColumnNames(&reading.Table)
	reading.AddRowCount(table.DataRows, reading.RowCount)
	return reading, names, nil
}

func (t *tableHDU) countColumns() (count int) {
	for j := range t.fields {
		if count += t.fields[j].elementCount; t.fields[j].isComplex() {
			count += t.fields[j].elementCount
		}
	}
	return count
}

// readColumns returns the column for element k of f, or two for a complex element.
func (t *tableHDU) readColumns(f *field, k int) []table.Column {
	name := f.name
	if f.elementCount > 1 {
		name += "_" + strconv.Itoa(k+1)
	}
	if f.typeCode == 'A' {
		return []table.Column{cell.BuildStringColumn(name, "", t.rowCount, func(i int) string { return t.readString(f, i, k) })}
	}
	column := table.Column{Name: name, Kind: table.Numeric, Values: t.readNumbers(f, k)}
	switch {
	case f.isComplex():
		column.Name += "_real"
		return []table.Column{column, {Name: name + "_imag", Kind: table.Numeric, Values: t.readImaginaryParts(f, k)}}
	case f.typeCode == 'L':
		column.Kind, column.Levels = table.Categorical, []string{"false", "true"}
	case f.hasLongIntegers(column.Values):
		column = cell.BuildStringColumn(name, table.Categorical, t.rowCount, func(i int) string { return t.readExactInteger(f, i, k) })
	}
	return []table.Column{column}
}

// hasUndeclaredMissing reports whether column, read from the ASCII field f, has a
// cell that is neither a number nor TNULL. The standard reads a blank as 0, but
// catalogues use it for an unknown value, and a 0 would be taken for a measurement.
func (t *tableHDU) hasUndeclaredMissing(f *field, column *table.Column) bool {
	for i, value := range column.Values {
		if column.Kind == table.Numeric && math.IsNaN(value) && (f.null == "" || decodeString(t.getElementBytes(f, i, 0)) != f.null) {
			return true
		}
	}
	return false
}
