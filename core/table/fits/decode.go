package fits

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
)

// uint64Zero is the TZERO of a field of unsigned 64-bit integers.
const uint64Zero = 1 << 63

// decodeInteger decodes the big-endian integer of type B, I, J or K at the start of data.
func decodeInteger(data []byte, typeCode byte) int64 {
	switch typeCode {
	case 'I':
		return int64(int16(binary.BigEndian.Uint16(data)))
	case 'J':
		return int64(int32(binary.BigEndian.Uint32(data)))
	case 'K':
		return int64(binary.BigEndian.Uint64(data))
	}
	return int64(data[0])
}

// decodeFloat decodes a big-endian float32 or float64, by the length of data.
func decodeFloat(data []byte) float64 {
	if len(data) == 4 {
		return float64(math.Float32frombits(binary.BigEndian.Uint32(data)))
	}
	return math.Float64frombits(binary.BigEndian.Uint64(data))
}

func (f *field) isInteger() bool {
	return f.typeCode == 'I' || f.typeCode == 'J' || f.typeCode == 'K' || f.typeCode == 'B'
}

func (f *field) isComplex() bool { return f.typeCode == 'C' || f.typeCode == 'M' }

// setNull stores a TNULL value. It is a stored value, before TZERO is added. A
// value too large for a signed type can only be an unsigned one, and is converted.
func (f *field) setNull(null string) {
	f.null = null
	stored, err := strconv.ParseInt(null, 10, 64)
	f.nullInteger, f.hasNullInteger = stored, err == nil
	if f.isASCII || !f.isInteger() {
		return
	}
	signBit := uint64(1) << (8*elementSizes[f.typeCode] - 1)
	if unsigned, err := strconv.ParseUint(null, 10, 64); err == nil && unsigned >= signBit && f.zero == float64(signBit) {
		f.nullInteger, f.hasNullInteger = int64(unsigned-signBit), true
	}
}

// readStoredInteger returns element k of an integer field in row i, before
// scaling. ok is false if it is missing or, in an ASCII table, not an integer.
func (t *tableHDU) readStoredInteger(f *field, i, k int) (stored int64, ok bool) {
	data := t.getElementBytes(f, i, k)
	if f.isASCII {
		parsed, err := strconv.ParseInt(decodeString(data), 10, 64)
		stored, ok = parsed, err == nil
	} else if ok = data != nil; ok {
		stored = decodeInteger(data, f.typeCode)
	}
	return stored, ok && !f.isNull(stored)
}

func (f *field) isNull(stored int64) bool { return f.hasNullInteger && stored == f.nullInteger }

// readExactInteger returns, as decimal text, element k in row i of a field for
// which hasLongIntegers is true. A missing value is empty.
func (t *tableHDU) readExactInteger(f *field, i, k int) string {
	stored, ok := t.readStoredInteger(f, i, k)
	switch {
	case !ok && f.isASCII:
		return t.readString(f, i, k) // it may be too long for an int64
	case !ok:
		return ""
	case f.zero == uint64Zero:
		return strconv.FormatUint(uint64(stored)+uint64Zero, 10)
	}
	return strconv.FormatInt(stored, 10)
}

// hasLongIntegers reports whether values, which readNumbers returned for f,
// include integers that a float64 may round, such as a survey's object ids.
func (f *field) hasLongIntegers(values []float64) bool {
	if !f.isInteger() || f.scale != 1 || f.zero != 0 && f.zero != uint64Zero {
		return false
	}
	return slices.ContainsFunc(values, func(value float64) bool { return math.Abs(value) >= 1<<53 })
}

// readString returns element k of a character field in row i. A missing value is empty.
func (t *tableHDU) readString(f *field, i, k int) string {
	if text := decodeString(t.getElementBytes(f, i, k)); text != f.null {
		return text
	}
	return ""
}

// readNumbers returns element k of f in every row, scaled, with NaN for a missing
// or infinite value. Of a complex number it returns the real part.
func (t *tableHDU) readNumbers(f *field, k int) []float64 {
	// The standard defines TNULL for integers and ASCII fields only, but floats use it too.
	null, hasNull := parseFortranNumber(f.null, f.impliedDecimals)
	values := make([]float64, t.rowCount)
	isBinaryInteger, size := f.isInteger() && !f.isASCII, elementSizes[f.typeCode]
	// Most fields are numbers at a fixed offset, for which the loop avoids the general calls.
	isFixedNumber := !f.isASCII && f.descriptorCode == 0 && (isBinaryInteger || f.typeCode == 'E' || f.typeCode == 'D')
	for i := range values {
		var stored float64
		switch offset := i*t.rowSize + f.offset + k*size; {
		case isFixedNumber && isBinaryInteger:
			integer := decodeInteger(t.data[offset:], f.typeCode)
			values[i] = f.scaleInteger(integer, !f.isNull(integer))
			continue
		case isBinaryInteger:
			values[i] = f.scaleInteger(t.readStoredInteger(f, i, k))
			continue
		case isFixedNumber:
			stored = decodeFloat(t.data[offset:][:size])
		default:
			stored = f.decodeNumber(t.getElementBytes(f, i, k), k)
		}
		if hasNull && stored == null || math.IsInf(stored, 0) {
			stored = math.NaN()
		}
		values[i] = float64(stored*f.scale) + f.zero // the conversion prevents a fused multiply-add
	}
	return values
}

// scaleInteger applies TSCAL and TZERO to stored, or returns NaN if isPresent is false.
func (f *field) scaleInteger(stored int64, isPresent bool) float64 {
	switch {
	case !isPresent:
		return math.NaN()
	case f.zero == uint64Zero && f.scale == 1 && f.typeCode == 'K':
		return float64(uint64(stored) + uint64Zero) // as floats, the sum would be rounded to a multiple of 1024
	}
	return float64(float64(stored)*f.scale) + f.zero
}

// decodeNumber decodes element k, whose bytes are data, of any field but a binary
// integer one. It returns NaN if there is no number.
func (f *field) decodeNumber(data []byte, k int) float64 {
	switch {
	case f.isASCII:
		if value, ok := parseFortranNumber(decodeString(data), f.impliedDecimals); ok {
			return value
		}
	case data == nil || f.typeCode == 'A':
	case f.typeCode == 'X':
		return float64(data[0] >> (7 - k%8) & 1)
	case f.isComplex():
		return decodeFloat(data[:len(data)/2])
	case f.typeCode != 'L':
		return decodeFloat(data)
	case data[0] == 'T':
		return 1
	case data[0] == 'F':
		return 0
	}
	return math.NaN()
}

// readImaginaryParts returns the imaginary part of element k of a complex field in
// every row. TZERO is real, so only TSCAL applies.
func (t *tableHDU) readImaginaryParts(f *field, k int) []float64 {
	values := make([]float64, t.rowCount)
	for i := range values {
		values[i] = math.NaN()
		if data := t.getElementBytes(f, i, k); data != nil {
			if stored := decodeFloat(data[len(data)/2:]); !math.IsInf(stored, 0) {
				values[i] = stored * f.scale
			}
		}
	}
	return values
}
