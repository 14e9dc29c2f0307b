// Package fits reads tables and SDSS spectra from FITS files, as version 4.0 of
// the FITS standard defines them.
package fits

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
)

const (
	blockSize = 2880
	cardSize  = 80
	// maxIndexedKeywords bounds NAXIS and TFIELDS.
	maxIndexedKeywords = 999
)

// File is the header-data units of a FITS file.
type File []hdu

// hdu is a header-data unit: the header's values by keyword, and the bytes after it.
type hdu struct {
	cards map[string]string
	data  []byte
}

var errCorrupt = errors.New("the FITS file is corrupt or truncated: download it again")

// HasSignature reports whether head starts as a FITS file does.
func HasSignature(head []byte) bool { return bytes.HasPrefix(head, []byte("SIMPLE  =")) }

// Parse splits content into its units. It ignores bytes after the last one, as
// the standard allows.
func Parse(content []byte) (File, error) {
	var file File
	for HasSignature(content) || bytes.HasPrefix(content, []byte("XTENSION=")) {
		unit, rest, err := parseHeader(content)
		if err != nil {
			return nil, err
		}
		size := unit.computeDataSize()
		if size < 0 || size > float64(len(rest)) {
			return nil, errCorrupt
		}
		unit.data = rest[:int(size)]
		file, content = append(file, unit), skipBlocks(rest, len(unit.data))
	}
	if len(file) == 0 {
		return nil, errCorrupt
	}
	return file, nil
}

// skipBlocks returns content without the blocks that hold its first byteCount bytes.
func skipBlocks(content []byte, byteCount int) []byte {
	return content[min((byteCount+blockSize-1)/blockSize*blockSize, len(content)):]
}

func parseHeader(content []byte) (unit hdu, rest []byte, err error) {
	unit.cards = map[string]string{}
	previousKeyword := ""
	for offset := 0; offset+cardSize <= len(content); offset += cardSize {
		card := content[offset : offset+cardSize]
		switch keyword := bytes.TrimRight(card[:8], " "); {
		case string(keyword) == "END":
			return unit, skipBlocks(content, offset+cardSize), nil
		case card[8] == '=':
			previousKeyword = string(keyword)
			unit.cards[previousKeyword] = parseValue(card[9:])
		case string(keyword) == "CONTINUE" && len(unit.cards[previousKeyword]) < blockSize:
			if start, isContinued := strings.CutSuffix(unit.cards[previousKeyword], "&"); isContinued {
				unit.cards[previousKeyword] = start + parseValue(card[9:])
			}
		}
	}
	return unit, nil, errCorrupt
}

// parseValue returns a card's value without its comment, quotes and padding.
func parseValue(field []byte) string {
	if field = bytes.TrimSpace(field); len(field) == 0 || field[0] != '\'' {
		value, _, _ := bytes.Cut(field, []byte{'/'})
		return decodeString(value)
	}
	var value []byte
	for i := 1; i < len(field); i++ {
		if field[i] == '\'' {
			if i++; i == len(field) || field[i] != '\'' {
				break
			}
		}
		value = append(value, field[i])
	}
	return decodeString(value)
}

// decodeString returns the text before the first NUL in field, without padding.
func decodeString(field []byte) string {
	field, _, _ = bytes.Cut(field, []byte{0})
	return strings.ToValidUTF8(string(bytes.TrimSpace(field)), "\ufffd")
}

// parseFortranNumber parses a finite number whose exponent starts with E, D or
// only its sign, as in 1.5+03. If text has no point, the last impliedDecimals
// digits before the exponent are the fraction.
func parseFortranNumber(text string, impliedDecimals int) (float64, bool) {
	if text == "" {
		return 0, false
	}
	mantissa, exponent := text, 0
	if end := 1 + strings.IndexAny(text[1:], "EDed+-"); end > 0 {
		parsed, err := strconv.ParseInt(strings.TrimLeft(text[end:], "EDed"), 10, 16)
		if err != nil {
			return 0, false
		}
		mantissa, exponent = text[:end], int(parsed)
	}
	if !strings.Contains(mantissa, ".") {
		exponent -= impliedDecimals
	}
	if exponent != 0 {
		mantissa += "e" + strconv.Itoa(exponent)
	}
	value, err := strconv.ParseFloat(mantissa, 64)
	return value, err == nil && !math.IsInf(value, 0) && !math.IsNaN(value)
}

// getNumber returns the value of keyword, or defaultValue if it is absent or not a number.
func (u hdu) getNumber(keyword string, defaultValue float64) float64 {
	if value, ok := parseFortranNumber(u.cards[keyword], 0); ok {
		return value
	}
	return defaultValue
}

// getCount returns the value of keyword, or 0 if it is absent or outside the range of an int32.
func (u hdu) getCount(keyword string) int {
	if value := u.getNumber(keyword, 0); value > 0 && value <= math.MaxInt32 {
		return int(value)
	}
	return 0
}

// computeDataSize returns the bytes of data, as a float so that a corrupt header cannot overflow it.
func (u hdu) computeDataSize() float64 {
	axisCount, firstAxis := min(u.getCount("NAXIS"), maxIndexedKeywords), 1
	if axisCount == 0 {
		return 0
	}
	if u.cards["GROUPS"] == "T" && u.getCount("NAXIS1") == 0 {
		firstAxis = 2 // random groups
	}
	elementCount := 1.0
	for axis := firstAxis; axis <= axisCount; axis++ {
		elementCount = min(elementCount*float64(u.getCount("NAXIS"+strconv.Itoa(axis))), 1e18)
	}
	return math.Abs(u.getNumber("BITPIX", 8)) / 8 * float64(max(u.getCount("GCOUNT"), 1)) * (float64(u.getCount("PCOUNT")) + elementCount)
}
