package xlsx

import (
	"testing"

	"pare/core/table"
	"pare/core/table/worksheet"
)

// FuzzExtractSheet mutates a sheet's XML, since few mutations of an archive pass its checksums.
func FuzzExtractSheet(f *testing.F) {
	f.Add(`<col min="2" max="3" hidden="1"/><row><c t="s"><v>0</v></c><c t="inlineStr"><is><t>_x0041_</t><rPh><t>a</t></rPh></is></c></row>`+
		`<row><c s="1"><v>45322.5</v></c><c s="2"><v>1.25</v></c><c s="3"><v>-0.5</v></c></row><row><c t="e"><v>#REF!</v></c><c t="b"><f>A1</f><v>1</v></c></row>`, false, false)
	f.Add(`<row r="2" hidden="1"><c r="B2"><v>1.5e-30</v></c><c t="str"><v>1,5</v></c></row><row><c><v>-0.25</v></c></row><mergeCell ref="B2:C3"/><mergeCell ref="A3:A9"/>`, true, true)
	f.Fuzz(func(t *testing.T, sheetXML string, excludeHidden, isTransposed bool) {
		book := workbook{
			sheets:        []sheetPart{{name: "data", content: []byte(sheetXML)}},
			sharedStrings: []string{"name"},
			formats:       []formatClass{numberFormat, dateFormat, timeOfDayFormat, durationFormat, classifyFormatCode(sheetXML)},
		}
		sheet, err := book.extractSheet(worksheet.Request{ExcludeHidden: excludeHidden, IsTransposed: isTransposed})
		if err != nil {
			return
		}
		reading, err := sheet.ReadTable(table.Import{Transpose: isTransposed}, table.Limits{MaxCells: 1e5, MaxColumns: 1000})
		if err == nil && len(reading.FormatHead(reading.RowCount, len(reading.Columns))) != reading.RowCount {
			t.Errorf("the columns do not have %d rows", reading.RowCount)
		}
	})
}
