package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"pare/core/table/cell"
)

// partScanner reads the elements of a sheet or of the shared strings as a stream.
// excelize's row iterator returns neither cell types nor merged ranges, and its
// other accessors hold the whole sheet in memory at several times the size.
type partScanner struct {
	decoder *xml.Decoder
	depth   int
	// err is the first error. The end of a complete document is not one.
	err error
}

func newPartScanner(content []byte) *partScanner {
	return &partScanner{decoder: xml.NewDecoder(bytes.NewReader(content))}
}

// readToken returns the next token, or nil at the end or after an error.
func (s *partScanner) readToken() xml.Token {
	if s.err != nil {
		return nil
	}
	token, err := s.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		s.depth++
	case xml.EndElement:
		s.depth--
	}
	if !errors.Is(err, io.EOF) {
		s.err = err
	} else if s.depth > 0 {
		s.err = io.ErrUnexpectedEOF
	}
	return token
}

// readText consumes the rest of the current element, a cell or a shared string.
// It returns the text of the v and t elements in it, except phonetic guides, and
// whether there is a formula.
func (s *partScanner) readText() (text string, hasFormula bool) {
	var content []byte
	inValue, inPhoneticGuide := false, false
	for depth := s.depth; s.depth >= depth; {
		switch token := s.readToken().(type) {
		case nil:
			return "", false
		case xml.StartElement:
			name := token.Name.Local
			if name == "is" {
				content = content[:0] // an inline string replaces a value
			}
			inValue, inPhoneticGuide, hasFormula = name == "v" || name == "t", inPhoneticGuide || name == "rPh", hasFormula || name == "f"
		case xml.EndElement:
			inValue, inPhoneticGuide = false, inPhoneticGuide && token.Name.Local != "rPh"
		case xml.CharData:
			if inValue && !inPhoneticGuide {
				content = append(content, token...)
			}
		}
	}
	return unescapeText(string(content)), hasFormula
}

// unescapeText decodes the sequences, such as _x000D_, that stand for control characters.
func unescapeText(text string) string {
	var decoded strings.Builder
	for {
		before, after, found := strings.Cut(text, "_x")
		if !found {
			return decoded.String() + text
		}
		if code, err := strconv.ParseUint(after[:min(4, len(after))], 16, 16); err == nil && len(after) > 4 && after[4] == '_' {
			decoded.WriteString(before + string(rune(code)))
			text = after[5:]
		} else {
			decoded.WriteString(before + "_x")
			text = after
		}
	}
}

func getAttribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// getIntAttribute returns 0 if the attribute is absent or is not an integer.
func getIntAttribute(element xml.StartElement, name string) (value int) {
	if text := getAttribute(element, name); text != "" {
		value, _ = strconv.Atoi(text)
	}
	return value
}

func isTrue(text string) bool { return text == "1" || text == "true" }

// isHidden reports whether a row or col element is hidden or has a size of zero.
func isHidden(element xml.StartElement, sizeAttribute string) bool {
	return isTrue(getAttribute(element, "hidden")) || getAttribute(element, sizeAttribute) == "0"
}

func parseSharedStrings(content []byte) (sharedStrings []string, err error) {
	scanner := newPartScanner(content)
	for token := scanner.readToken(); token != nil; token = scanner.readToken() {
		if element, ok := token.(xml.StartElement); ok && element.Name.Local == "si" {
			text, _ := scanner.readText()
			sharedStrings = append(sharedStrings, text)
		}
	}
	return sharedStrings, scanner.err
}

// sheetParser fills a grid from the XML of one sheet.
type sheetParser struct {
	*partScanner
	book *workbook
	grid *grid
	// rowNumber and columnNumber are the position of the last cell, from 1.
	rowNumber, columnNumber int
}

// parseSheet parses the cells of a sheet until shouldStop, which is called before
// each row, returns true.
func (w *workbook) parseSheet(content []byte, shouldStop func(*grid) bool) (*grid, error) {
	if content == nil {
		return nil, newCorruptError("the part of a sheet is absent")
	}
	p := &sheetParser{partScanner: newPartScanner(content), book: w, grid: newGrid()}
	for token := p.readToken(); token != nil; token = p.readToken() {
		element, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		switch element.Name.Local {
		case "col":
			p.parseColumnRange(element)
		case "row":
			if shouldStop(p.grid) {
				return p.grid, nil
			}
			p.startRow(element)
		case "c":
			if err := p.parseCell(element); err != nil {
				return nil, err
			}
		case "mergeCell":
			p.parseMergedRange(getAttribute(element, "ref"))
		}
	}
	if p.err != nil {
		return nil, newCorruptError(p.err)
	}
	return p.grid, nil
}

func (p *sheetParser) parseColumnRange(element xml.StartElement) {
	if isHidden(element, "width") {
		for number := max(getIntAttribute(element, "min"), 1); number <= min(getIntAttribute(element, "max"), excelize.MaxColumns); number++ {
			p.grid.isColumnHidden[number-1] = true
		}
	}
}

// startRow advances to the row that element numbers or, if it has no number, to the next one.
func (p *sheetParser) startRow(element xml.StartElement) {
	p.rowNumber, p.columnNumber = p.rowNumber+1, 0
	if number := getIntAttribute(element, "r"); number > 0 {
		p.rowNumber = number
	}
	if isHidden(element, "ht") {
		p.grid.isRowHidden[p.rowNumber-1] = true
	}
}

func (p *sheetParser) parseCell(element xml.StartElement) error {
	p.columnNumber++
	if reference := getAttribute(element, "r"); reference != "" {
		p.columnNumber, _ = excelize.ColumnNameToNumber(strings.TrimRight(reference, "0123456789")) // -1 on error
	}
	if p.rowNumber < 1 || p.rowNumber > excelize.TotalRows || p.columnNumber < 1 || p.columnNumber > excelize.MaxColumns {
		return newCorruptError(fmt.Sprintf("row %d, column %d is outside the sheet", p.rowNumber, p.columnNumber))
	}
	cellType := getAttribute(element, "t")
	text, hasFormula := p.readText()
	value := gridCell{text, textCell}
	switch {
	case text == "":
		if hasFormula && cellType != "str" {
			p.grid.uncomputedFormulaCount++
		}
	case cellType == "s":
		index, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || index < 0 || index >= len(p.book.sharedStrings) {
			return newCorruptError(fmt.Sprintf("row %d refers to shared string %s of %d", p.rowNumber, cell.QuoteText(text), len(p.book.sharedStrings)))
		}
		value.text = p.book.sharedStrings[index]
	case cellType == "b":
		value.text = strings.ToUpper(strconv.FormatBool(isTrue(text)))
	case cellType == "d":
		value.kind = timeCell // ISO 8601 already
	case cellType == "e" && !cell.IsMissing(text):
		value.text = "#N/A"
	case cellType == "" || cellType == "n":
		value = p.book.convertNumber(strings.TrimSpace(text), getIntAttribute(element, "s"))
	}
	if value.text == "" {
		return nil
	}
	return p.grid.setCell(p.rowNumber-1, p.columnNumber-1, value)
}

// parseMergedRange records a reference such as A2:B4, and ignores any other.
func (p *sheetParser) parseMergedRange(reference string) {
	first, last, _ := strings.Cut(reference, ":")
	left, top, firstErr := excelize.CellNameToCoordinates(first)
	right, bottom, lastErr := excelize.CellNameToCoordinates(last)
	if firstErr == nil && lastErr == nil && left <= right && top <= bottom {
		p.grid.mergedRanges = append(p.grid.mergedRanges, cellRange{top - 1, left - 1, bottom - 1, right - 1})
	}
}
