package fits

import (
	"slices"
	"strconv"
	"strings"
)

// tableHDU is a binary or an ASCII table.
type tableHDU struct {
	hdu
	rowCount, rowSize, heapOffset int
	fields                        []field
}

// field is one column of a table, which may hold several elements in each row.
type field struct {
	name string
	// offset and size locate the field in a row, in bytes.
	offset, size int
	// typeCode is the TFORM letter of the elements. If descriptorCode is P or Q,
	// the row holds only their count and their offset in the heap.
	typeCode, descriptorCode byte
	isASCII                  bool
	// elementCount is the number of elements in a row, or the maximum over the
	// rows if they are in the heap. A complex number or a string is one element.
	elementCount int
	// stringLength is the length of each of several strings, or 0 if the field is one string.
	stringLength int
	// impliedDecimals is the d of the ASCII formats Fw.d, Ew.d and Dw.d.
	impliedDecimals int
	scale, zero     float64
	// null is the TNULL value, and nullInteger is that value as stored, if hasNullInteger is set.
	null           string
	nullInteger    int64
	hasNullInteger bool
}

// elementSizes gives the bytes of each element type of a binary table.
var elementSizes = [256]int{'L': 1, 'X': 1, 'B': 1, 'A': 1, 'I': 2, 'J': 4, 'K': 8, 'E': 4, 'D': 8, 'C': 8, 'M': 16, 'P': 8, 'Q': 16}

// isTable is false for a compressed image, which is stored as a binary table.
func (u hdu) isTable() bool {
	return slices.Contains([]string{"BINTABLE", "A3DTABLE", "TABLE"}, u.cards["XTENSION"]) && u.cards["ZIMAGE"] != "T"
}

func newTableHDU(unit hdu) (*tableHDU, error) {
	t := &tableHDU{hdu: unit, rowCount: unit.getCount("NAXIS2"), rowSize: unit.getCount("NAXIS1")}
	if t.rowCount*t.rowSize > len(unit.data) || t.rowSize == 0 {
		return nil, errCorrupt
	}
	t.heapOffset = max(unit.getCount("THEAP"), t.rowCount*t.rowSize)
	offset := 0
	for k := range min(unit.getCount("TFIELDS"), maxIndexedKeywords) {
		suffix := strconv.Itoa(k + 1)
		f := field{name: unit.cards["TTYPE"+suffix], offset: offset, isASCII: unit.cards["XTENSION"] == "TABLE", scale: 1}
		parseFormat := f.parseBinaryFormat
		if f.isASCII {
			f.offset, parseFormat = unit.getCount("TBCOL"+suffix)-1, f.parseASCIIFormat
		}
		if !parseFormat(strings.ToUpper(unit.cards["TFORM"+suffix])) || f.offset < 0 || f.offset+f.size > t.rowSize {
			return nil, errCorrupt
		}
		if f.typeCode != 'L' && f.typeCode != 'X' {
			f.scale, f.zero = unit.getNumber("TSCAL"+suffix, 1), unit.getNumber("TZERO"+suffix, 0)
			f.setNull(unit.cards["TNULL"+suffix])
		}
		if f.descriptorCode != 0 && !t.measureHeapArrays(&f) {
			return nil, errCorrupt
		}
		f.applyDimensions(unit.cards["TDIM"+suffix])
		t.fields, offset = append(t.fields, f), offset+f.size
	}
	return t, nil
}

// parseCount parses a width or a repeat count; it returns -1 if text is not one.
func parseCount(text string) int {
	count, err := strconv.ParseUint(strings.TrimSpace(text), 10, 30)
	if err != nil {
		return -1
	}
	return int(count)
}

// parseASCIIFormat parses a TFORM such as A8, I6 or E10.4, and reports whether it is valid.
func (f *field) parseASCIIFormat(format string) bool {
	if format = strings.TrimPrefix(format, "1"); format == "" || !strings.Contains("AIFED", format[:1]) {
		return false
	}
	width, decimals, _ := strings.Cut(format[1:], ".")
	f.typeCode, f.size, f.elementCount = format[0], parseCount(width), 1
	if f.typeCode != 'I' {
		f.impliedDecimals = max(parseCount(decimals), 0)
	}
	return f.size > 0
}

// parseBinaryFormat parses a TFORM such as 3E, 20A5 or PI(3), and reports whether it is valid.
func (f *field) parseBinaryFormat(format string) bool {
	codes := strings.TrimLeft(format, "0123456789")
	if codes == "" {
		return false
	}
	f.typeCode, f.elementCount = codes[0], 1
	if codes != format {
		f.elementCount = parseCount(format[:len(format)-len(codes)])
	}
	f.size = f.computeArraySize(f.elementCount)
	switch {
	case f.typeCode == 'A':
		f.stringLength = max(parseCount(codes[1:]), 0)
	case (f.typeCode == 'P' || f.typeCode == 'Q') && f.elementCount != 0:
		if len(codes) == 1 || f.elementCount > 1 || codes[1] == 'P' || codes[1] == 'Q' {
			return false
		}
		f.descriptorCode, f.typeCode = f.typeCode, codes[1]
	}
	return elementSizes[f.typeCode] > 0 && f.elementCount >= 0
}

// computeArraySize returns the bytes that count elements of the field occupy.
func (f *field) computeArraySize(count int) int {
	if f.typeCode == 'X' {
		return (count + 7) / 8
	}
	return count * elementSizes[f.typeCode]
}

// applyDimensions applies a TDIM such as (5,3). Elements beyond the product of the
// dimensions are padding. In a character field the first dimension is the length
// of each string, and elementCount changes from characters to strings.
func (f *field) applyDimensions(dimensions string) {
	if lengths := strings.Split(strings.Trim(dimensions, "()"), ","); parseCount(lengths[0]) > 0 && !f.isASCII && f.descriptorCode == 0 {
		product := 1
		for _, length := range lengths {
			product = min(product*max(parseCount(length), 1), f.elementCount)
		}
		f.elementCount, f.stringLength = product, min(parseCount(lengths[0]), product)
	}
	switch {
	case f.typeCode != 'A' || f.elementCount == 0:
	case f.stringLength > 0:
		f.elementCount = (f.elementCount + f.stringLength - 1) / f.stringLength
	default:
		f.elementCount = 1
	}
}

// measureHeapArrays sets f.elementCount, and reports whether every array is inside the heap.
func (t *tableHDU) measureHeapArrays(f *field) bool {
	f.elementCount = 0
	for i := range t.rowCount {
		count, offset := t.getDescriptor(f, i)
		if limit := 8 * len(t.data); count < 0 || count > limit ||
			count > 0 && (offset < 0 || offset > limit || t.heapOffset+offset+f.computeArraySize(count) > len(t.data)) {
			return false
		}
		f.elementCount = max(f.elementCount, count)
	}
	return true
}

// getDescriptor returns the element count and heap offset of the array of f in row i.
func (t *tableHDU) getDescriptor(f *field, i int) (count, offset int) {
	descriptor, typeCode := t.data[i*t.rowSize+f.offset:], byte('J')
	if f.descriptorCode == 'Q' {
		typeCode = 'K'
	}
	return int(decodeInteger(descriptor, typeCode)), int(decodeInteger(descriptor[f.size/2:], typeCode))
}

// getElementBytes returns element k of f in row i, or nil if the row's array is
// shorter. For a bit it returns the byte that contains it.
func (t *tableHDU) getElementBytes(f *field, i, k int) []byte {
	array := t.data[i*t.rowSize+f.offset:][:f.size]
	if f.descriptorCode != 0 {
		count, offset := t.getDescriptor(f, i)
		if k >= count {
			return nil
		}
		array = t.data[t.heapOffset+offset:][:f.computeArraySize(count)]
	}
	switch {
	case f.typeCode == 'A' && f.stringLength > 0:
		return array[k*f.stringLength : min((k+1)*f.stringLength, len(array))]
	case f.typeCode == 'A' || f.isASCII:
		return array
	case f.typeCode == 'X':
		return array[k/8:][:1]
	}
	return array[k*elementSizes[f.typeCode]:][:elementSizes[f.typeCode]]
}

// findField returns the field with the given name in any letter case, or nil if
// there is none or it has no elements.
func (t *tableHDU) findField(name string) *field {
	for k := range t.fields {
		if strings.EqualFold(t.fields[k].name, name) && t.fields[k].elementCount > 0 {
			return &t.fields[k]
		}
	}
	return nil
}
