// Package xlsx extracts a sheet from an Excel workbook. Its library is large, so
// the page loads it on demand, and package load calls it through a function value.
package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"pare/core/table/worksheet"
)

// MaxUncompressedBytes limits the size of a workbook's parts: about ten million cells.
const MaxUncompressedBytes = 400_000_000

// workbook holds the parts of a file that all its sheets share.
type workbook struct {
	sheets        []sheetPart
	sharedStrings []string
	// formats[i] is the class of the number format of cell style i.
	formats       []formatClass
	uses1904Epoch bool
}

// sheetPart is a sheet before its cells are parsed.
type sheetPart struct {
	name     string
	isHidden bool
	content  []byte
}

// ExtractSheet is a load.Workbook. Numbers keep their stored value whatever their
// format, and formulas give their saved results. With an error, sheet.Names is
// set if the sheets could be listed.
func ExtractSheet(content []byte, request worksheet.Request) (sheet worksheet.Sheet, err error) {
	book, err := openWorkbook(content)
	if err != nil {
		return sheet, err
	}
	return book.extractSheet(request)
}

func (w *workbook) extractSheet(request worksheet.Request) (sheet worksheet.Sheet, err error) {
	parts := w.listSheets()
	for _, part := range parts {
		sheet.Names = append(sheet.Names, part.name)
	}
	if len(parts) == 0 {
		return sheet, errors.New("the workbook has no sheet with cells: check that it was saved with its data")
	}
	index := slices.Index(sheet.Names, cmp.Or(request.Name, parts[0].name))
	if index < 0 {
		return sheet, fmt.Errorf("the workbook has no sheet %q with cells: choose from %s", request.Name, strings.Join(sheet.Names, ", "))
	}
	sheet.Name, sheet.IsHidden = parts[index].name, parts[index].isHidden
	cells, err := w.parseSheet(parts[index].content, func(*grid) bool { return false })
	if err != nil {
		return sheet, err
	}
	if sheet.FilledCellCount, err = cells.fillMergedRanges(request.IsTransposed); err != nil {
		return sheet, err
	}
	cells.serializeCells(&sheet, request.ExcludeHidden)
	return sheet, nil
}

func newCorruptError(cause any) error {
	return fmt.Errorf("the workbook cannot be read (%v): save it again as xlsx, or as CSV", cause)
}

func newSizeError(byteCount float64) error {
	return fmt.Errorf("the workbook unpacks to %.0f MB or more, and the limit is %d MB: save the sheet as CSV, which the page and the command line read at far larger sizes", byteCount/1e6, MaxUncompressedBytes/1_000_000)
}

// findWorkbookPart returns the path of the main part, and checks the size of the
// archive. It trusts the directory, since package zip fails on a part that is
// longer than its entry states.
func findWorkbookPart(content []byte) (partPath string, err error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return "", newCorruptError(err)
	}
	byteCount := 0.0
	for _, part := range archive.File {
		byteCount += float64(part.UncompressedSize64)
		if strings.HasSuffix(part.Name, "workbook.xml") {
			partPath = strings.ReplaceAll(part.Name, `\`, "/")
		}
	}
	switch {
	case partPath == "":
		return "", errors.New("this is a zip archive but not an xlsx workbook: unpack it, or save the table as xlsx or CSV")
	case byteCount > MaxUncompressedBytes:
		return "", newSizeError(byteCount)
	}
	return partPath, nil
}

func openWorkbook(content []byte) (book *workbook, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = newCorruptError(cause) // excelize can panic on a corrupt workbook
		}
	}()
	workbookPath, err := findWorkbookPart(content)
	if err != nil {
		return nil, err
	}
	// With equal limits excelize writes no temporary file, which a browser cannot do.
	file, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: MaxUncompressedBytes, UnzipXMLSizeLimit: MaxUncompressedBytes})
	if err != nil {
		return nil, newCorruptError(err)
	}
	defer file.Close()
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return nil, newCorruptError(err)
	}
	book = &workbook{formats: classifyStyles(file), uses1904Epoch: properties.Date1904 != nil && *properties.Date1904}
	if err := book.loadParts(file, workbookPath); err != nil {
		return nil, newCorruptError(err)
	}
	return book, nil
}

// loadParts follows the relationships of the main part to the sheets and the shared strings.
func (w *workbook) loadParts(file *excelize.File, workbookPath string) error {
	directory, fileName := path.Split(workbookPath)
	readPart := func(target string) (content []byte) {
		partPath := path.Join(directory, target)
		if path.IsAbs(target) {
			partPath = target[1:]
		}
		for name, part := range file.Pkg.Range {
			if strings.EqualFold(name.(string), partPath) { // part names are case-insensitive
				content, _ = part.([]byte)
			}
		}
		return content
	}
	var index struct {
		Relationships []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	if err := xml.Unmarshal(readPart("_rels/"+fileName+".rels"), &index); err != nil {
		return err
	}
	targets := map[string]string{}
	for _, relationship := range index.Relationships {
		targets[relationship.ID] = strings.ReplaceAll(relationship.Target, `\`, "/")
		if path.Base(relationship.Type) == "sharedStrings" {
			var err error
			if w.sharedStrings, err = parseSharedStrings(readPart(targets[relationship.ID])); err != nil {
				return err
			}
		}
	}
	for _, sheet := range file.WorkBook.Sheets.Sheet {
		w.sheets = append(w.sheets, sheetPart{sheet.Name, sheet.State == "hidden" || sheet.State == "veryHidden", readPart(targets[sheet.ID])})
	}
	return nil
}

// listSheets returns the sheets that have cells: visible tables, then visible
// sheets with no table, such as a cover sheet, then hidden sheets. A table has
// two rows of several cells among its first maxSampleRows. A corrupt sheet counts
// as a table, so that it causes an error and no other sheet is read in its place.
func (w *workbook) listSheets() []sheetPart {
	const maxSampleRows = 1000
	var tables, notes, hidden []sheetPart
	for _, part := range w.sheets {
		sample, err := w.parseSheet(part.content, func(g *grid) bool { return g.multiCellRowCount >= 2 || g.nonEmptyRowCount >= maxSampleRows })
		switch {
		case err == nil && sample.nonEmptyRowCount == 0:
		case part.isHidden:
			hidden = append(hidden, part)
		case err != nil || sample.multiCellRowCount >= 2:
			tables = append(tables, part)
		default:
			notes = append(notes, part)
		}
	}
	return slices.Concat(tables, notes, hidden)
}
