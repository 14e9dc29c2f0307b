// Package cell parses the text of cells into numbers, times and missing values, and infers the types of columns.
package cell

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
)

// ScanPadding is the number of bytes that must follow the last line end in the buffer of ScanNumbers.
const ScanPadding = 24

var (
	integerPowersOfTen = [16]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}
	digitShifts        = [16]uint64{0, 1 << 56, 1 << 48, 1 << 40, 1 << 32, 1 << 24, 1 << 16, 1 << 8, 1}
	fractionMasks      = [16]uint64{1<<64 - 1, 1<<64 - 1<<8, 1<<64 - 1<<16, 1<<64 - 1<<24, 1<<64 - 1<<32, 1<<64 - 1<<40, 1<<64 - 1<<48, 1<<64 - 1<<56}
	signs              = [2]float64{1, -1}
	signedPowersOfTen  = [32]float64{1, -1, 1e1, -1e1, 1e2, -1e2, 1e3, -1e3, 1e4, -1e4, 1e5, -1e5, 1e6, -1e6, 1e7, -1e7, 1e8, -1e8}
)

// ScanNumbers parses plain numbers such as -12.5e3 from buffer[offset:] into row, correctly rounded, while each is
// followed by separator. It returns their count n and the offset next at which it stopped: the line end after a
// number (ended), or else the start of the first unparsed cell. Integers with a leading zero or over 15 digits are
// not plain, because they may be identifiers.
//
// Nearly all of a large file is parsed here. Calls and unpredictable branches are expensive, so this parses eight
// digits at a time and the sign without a branch.
func ScanNumbers(buffer []byte, offset int, row []float64, separator, decimalSeparator byte) (n, next int, ended bool) {
	for isShort := len(row) > 1; n < len(row); n++ {
		if isShort {
			if n, offset = scanShortNumbers(buffer, offset, row, n, separator, decimalSeparator); n == len(row) {
				break
			}
		}
		start := offset
		minus := (uint64(buffer[offset]^'-') - 1) >> 63
		offset += int(minus)
		first, word := offset, loadDigits(buffer, offset)
		digits, exponent := countLeadingDigits(word), 0
		mantissa := combineDigits(word, digits)
		if offset += digits; digits > 1 {
			if byte(word) == 0 {
				return n, start, false
			}
			if digits == 8 {
				word = loadDigits(buffer, offset)
				count := countLeadingDigits(word)
				if count == 8 {
					return n, start, false
				}
				mantissa, offset, digits = mantissa*integerPowersOfTen[count&15]+combineDigits(word, count), offset+count, digits+count
			}
		}
		c := buffer[offset]
		if c == decimalSeparator {
			for offset++; ; {
				word = loadDigits(buffer, offset)
				count := countLeadingDigits(word)
				mantissa = mantissa*integerPowersOfTen[count&15] + combineDigits(word, count)
				if offset, digits, exponent = offset+count, digits+count, exponent-count; count < 8 {
					break
				}
			}
			c = buffer[offset]
		}
		if c|0x20 == 'e' {
			offset, exponent = readExponent(buffer, offset, exponent)
			c = buffer[offset]
		}
		if digits == 0 || c != separator && c != '\n' && c != '\r' {
			return n, start, false
		}
		if digits <= 15 && uint(-exponent) < uint(len(powersOfTen)) {
			// Both operands are exact, so the quotient is rounded once.
			row[n] = signs[minus&1] * float64(int64(mantissa)) / powersOfTen[-exponent]
		} else if v, ok := convertLongNumber(buffer[first:offset], mantissa, digits, exponent); ok {
			row[n] = signs[minus&1] * v
		} else {
			return n, start, false
		}
		if c == '\n' || c == '\r' {
			return n + 1, offset, true
		}
		offset++
		isShort = digits <= 8 && n+2 < len(row)
	}
	return len(row), offset, false
}

// scanShortNumbers is the loop of ScanNumbers for the usual case: from row[n] on, numbers of up to eight digits with no
// exponent, each followed by separator. It returns the index and the offset of the first other cell.
//
// The offset of the next cell comes from a search for separator, not from parsing this cell, so that the processor
// parses several cells at once.
func scanShortNumbers(buffer []byte, offset int, row []float64, n int, separator, decimalSeparator byte) (int, int) {
	const ones, highBits, zeros = 0x0101010101010101, 0x8080808080808080, 0x3030303030303030
	separators := uint64(separator) * ones
	for ; uint(n) < uint(len(row)); n++ {
		window := (*[ScanPadding]byte)(buffer[offset : offset+ScanPadding : offset+ScanPadding])
		first, second := binary.LittleEndian.Uint64(window[:])^separators, binary.LittleEndian.Uint64(window[8:])^separators
		firstBit := bits.TrailingZeros64((first - ones) &^ first & highBits)
		length := (firstBit + bits.TrailingZeros64((second-ones)&^second&highBits)&-(firstBit>>6)) >> 3
		minus := int((uint64(window[0]^'-') - 1) >> 63)
		word, digits, fractionDigits := binary.LittleEndian.Uint64(window[minus&1:])^zeros, length-minus, 0
		wholeDigits := countLeadingDigits(word)
		if wholeDigits > 1 && byte(word) == 0 {
			break
		}
		if wholeDigits != digits {
			if window[(minus+wholeDigits)&15] != decimalSeparator {
				break
			}
			// The bytes after the decimal separator move down over it.
			fraction := binary.LittleEndian.Uint64(window[minus&1+1:]) ^ zeros
			word ^= (word ^ fraction) & fractionMasks[wholeDigits&15]
			digits, fractionDigits = digits-1, digits-1-wholeDigits
		}
		word <<= uint(-8*digits) & 63
		if uint(digits-1) > 7 || (word|(word+0x7676767676767676))&highBits != 0 {
			break
		}
		row[n] = float64(int64(combineEightDigits(word))) / signedPowersOfTen[(2*fractionDigits+minus)&31]
		offset += length + 1
	}
	return n, offset
}

// loadDigits returns eight bytes from offset, little-endian, with each ASCII digit replaced by its value.
func loadDigits(buffer []byte, offset int) uint64 {
	return binary.LittleEndian.Uint64(buffer[offset:offset+8:offset+8]) ^ 0x3030303030303030
}

// countLeadingDigits counts the bytes of word, a result of loadDigits, before the first that exceeds 9.
func countLeadingDigits(word uint64) int {
	return bits.TrailingZeros64((word|(word+0x7676767676767676))&0x8080808080808080) >> 3
}

// combineDigits returns the integer formed by the first count digits of word.
func combineDigits(word uint64, count int) uint64 {
	return combineEightDigits(word * digitShifts[count&15])
}

// combineEightDigits combines the digits of word in groups of two, four and eight.
func combineEightDigits(word uint64) uint64 {
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

// readExponent parses the exponent after the "e" at buffer[offset], and returns the offset after it and its sum with
// exponent. If no digit follows, it returns both unchanged.
func readExponent(buffer []byte, offset, exponent int) (int, int) {
	end, sign, value := offset+1, 1, 0
	if buffer[end] == '-' {
		sign = -1
	}
	if buffer[end] == '-' || buffer[end] == '+' {
		end++
	}
	if buffer[end]-'0' > 9 {
		return offset, exponent
	}
	for ; buffer[end]-'0' <= 9 && value < 1e6; end++ {
		value = value*10 + int(buffer[end]-'0')
	}
	return end, exponent + sign*value
}

// convertLongNumber correctly rounds mantissa × 10^exponent, which text represents, where a single division would
// not.
func convertLongNumber(text []byte, mantissa uint64, digits, exponent int) (float64, bool) {
	if digits <= 15 && uint(exponent) < uint(len(powersOfTen)) {
		return float64(int64(mantissa)) * powersOfTen[exponent], true
	}
	for _, c := range text[:max(digits-17, 0)] {
		if c != '0' && isDigit(c) {
			break
		}
		if c == '0' {
			digits-- // leading zeros use no digits of the mantissa
		}
	}
	if (digits <= 18 || digits == 19 && mantissa < 9e18) && uint(-exponent) < uint(len(powersOfTen)) {
		// Divide, compute the remainder exactly, and correct by it. The result is accepted unless it is so near a tie that
		// the correction's own error matters.
		high, divisor := float64(int64(mantissa)), powersOfTen[-exponent]
		quotient := high / divisor
		product, lost := multiplyExactly(quotient, divisor)
		correction := (high - product - lost + float64(int64(mantissa)-int64(high))) / divisor
		if v := quotient + float64(correction*(1+1e-9)); v == quotient+float64(correction*(1-1e-9)) {
			return v, true
		}
	}
	if bytes.IndexByte(text, ',') >= 0 {
		text = bytes.Replace(text, []byte{','}, []byte{'.'}, 1)
	}
	v, err := strconv.ParseFloat(string(text), 64)
	return v, err == nil
}

// powersOfTen holds every power of ten that a float64 represents exactly.
var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// multiplyExactly is Dekker's algorithm: x×y = product + lost exactly. The conversions prevent fused multiply-add.
func multiplyExactly(x, y float64) (product, lost float64) {
	const splitter = 1<<27 + 1
	as, bs := float64(x*splitter), float64(y*splitter)
	aHigh, bHigh := as-(as-x), bs-(bs-y)
	aLow, bLow := x-aHigh, y-bHigh
	product = float64(x * y)
	return product, aHigh*bHigh - product + aHigh*bLow + aLow*bHigh + aLow*bLow
}

// ParsePlainNumber parses text that is exactly one plain number, as ScanNumbers would.
func ParsePlainNumber[T string | []byte](text T, decimalSeparator byte) (float64, bool) {
	var line [40 + ScanPadding]byte
	var v [1]float64
	if len(text) == 0 || len(text) >= 40 || text[0] > '9' {
		return 0, false
	}
	line[copy(line[:], text)] = '\n'
	_, next, ended := ScanNumbers(line[:], 0, v[:], '\n', decimalSeparator)
	return v[0], ended && next == len(text)
}
