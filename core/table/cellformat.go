package table

// CellFormat records how the reader interpreted the cells of one column, so that
// a model can interpret a new file in the same way. It is part of the stored
// table and of the model file: see docs/formats.md before changing its JSON.
type CellFormat struct {
	// Decimal is "comma" or "point". Empty means a point in an ordinary reading,
	// and under Literal that no cell in the file determines the decimal mark.
	Decimal string `json:"decimal,omitempty"`
	// Unit is the unit or currency sign that was removed from the numbers.
	Unit string `json:"unit,omitempty"`
	// MissingCodes lists the numbers, such as 999, that were detected as
	// missing-value codes in this column.
	MissingCodes []float64 `json:"missingCodes,omitempty"`
	// Dates is "day-first" or "month-first", or empty if no cell depended on it.
	Dates string `json:"dates,omitempty"`
	// Duration is set if cells were read as elapsed times. It is "hours" or
	// "minutes": the unit of the first field in a cell such as "25:30".
	Duration string `json:"duration,omitempty"`
	// FirstPathLevel reports that paths such as "Toys >> Cars" were truncated to their first level.
	FirstPathLevel bool `json:"firstPathLevel,omitempty"`
}

// Literal makes a reader detect the layout of a file and infer nothing about its
// values, which the caller then converts cell by cell with a known schema.
//
// A column is Numeric if Verbatim is false for its name and every cell is a plain
// number or a marker such as "NA". Any other column is Categorical, with each
// distinct cell as a level and only empty cells missing. Formats that declare
// their types (ARFF, FITS) keep them. Spectra keep the whole wavelength grid,
// with the nearest flux where a file has no coverage.
type Literal struct {
	// Decimal, "point" or "comma", applies if no cell determines the file's decimal mark.
	Decimal string
	// Verbatim reports whether the named column must keep its text, as "01" must.
	Verbatim func(columnName string) bool
	// Needed reports whether the caller uses the named wavelength of a spectrum.
	Needed func(columnName string) bool
}
