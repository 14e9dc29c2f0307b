package xlsx_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/xuri/excelize/v2"

	"pare/core/table/worksheet"
	"pare/core/table/xlsx"
)

func ExampleExtractSheet() {
	book := excelize.NewFile()
	writeErr := errors.Join(
		book.SetSheetCol("Sheet1", "A1", &[]any{"subject", "S1"}),
		book.SetSheetCol("Sheet1", "B1", &[]any{"mass", 1.125, 1.375}),
		book.MergeCell("Sheet1", "A2", "A3"))
	content, err := book.WriteToBuffer()
	if err := errors.Join(writeErr, err); err != nil {
		log.Fatal(err)
	}

	sheet, err := xlsx.ExtractSheet(content.Bytes(), worksheet.Request{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(sheet.FormatPreview(100))
	// Output:
	// subject,mass
	// S1,1.125
	// S1,1.375
}
