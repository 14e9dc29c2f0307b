package cell

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// GetGroupSeparator returns the comma for the point, and the point for the comma.
func GetGroupSeparator(decimalSeparator byte) byte { return '.' + ',' - decimalSeparator }

// ParseNumber parses a formatted number with the given decimal separator: "1 234,5", "(45)", "−3", "$1,200" or "12
// kg". It also returns the unit or currency sign, if there is one.
func ParseNumber(s string, decimalSeparator byte) (v float64, unit string, ok bool) {
	if v, ok := ParsePlainNumber(s, decimalSeparator); ok {
		return v, "", true
	}
	if first, _ := utf8.DecodeRuneInString(s); len(s) > 400 || unicode.IsLetter(first) {
		return 0, "", false
	}
	s = strings.Map(normalizeRune, s)
	s, negative := cutSign(s)
	if r, size := utf8.DecodeRuneInString(s); unicode.Is(unicode.Sc, r) {
		unit, s = s[:size], strings.TrimLeft(s[size:], " ")
		if !negative {
			s, negative = cutSign(s)
		}
	}
	digits, rest := cutDigits(s, decimalSeparator)
	if rest != "" {
		if unit != "" || !isUnitSuffix(rest) {
			return 0, "", false
		}
		unit = strings.TrimSpace(rest)
	}
	v, err := strconv.ParseFloat(digits, 64)
	if negative {
		v = -v
	}
	return v, unit, err == nil
}

func normalizeRune(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r == '−' || r == '–':
		return '-'
	case r == '’':
		return '\''
	case unicode.Is(unicode.Zs, r):
		return ' '
	}
	return r
}

func cutSign(s string) (rest string, negative bool) {
	last := len(s) - 1
	switch {
	case last < 1:
		return s, false
	case s[0] == '-' || s[0] == '+':
		return s[1:], s[0] == '-'
	case s[0] == '(' && s[last] == ')':
		return s[1:last], true
	case s[last] == '-':
		return s[:last], true
	}
	return s, false
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func countDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

// cutDigits returns the unsigned number at the start of s in the syntax of strconv.ParseFloat, and the rest of s.
func cutDigits(s string, decimalSeparator byte) (digits, rest string) {
	n := countDigits(s)
	digits, rest = s[:n], s[n:]
	if n >= 1 && n <= 3 && s[0] != '0' && rest != "" && (rest[0] == GetGroupSeparator(decimalSeparator) || rest[0] == ' ' || rest[0] == '\'') {
		// Groups have three digits, or in India two before the last.
		grouped, after := digits, rest
		for after != "" && after[0] == s[n] {
			size := countDigits(after[1:])
			if size != 3 && (size != 2 || s[n] != ',' || len(after) < 4 || after[3] != ',') {
				break
			}
			if grouped, after = grouped+after[1:1+size], after[1+size:]; size == 3 {
				digits, rest = grouped, after
			}
		}
	}
	isGrouped := len(digits) > n
	if rest != "" && rest[0] == decimalSeparator {
		n = 1 + countDigits(rest[1:])
		digits, rest = digits+"."+rest[1:n], rest[n:]
	}
	if len(rest) > 1 && rest[0]|0x20 == 'e' && !isGrouped { // in 1,001e+00 the comma is a decimal separator
		power := strings.TrimLeft(rest[1:], "+-")
		if n = countDigits(power); n > 0 {
			n += len(rest) - len(power)
			digits, rest = digits+rest[:n], rest[n:]
		}
	}
	return digits, rest
}

var commonUnits = strings.Fields(`% ‰ ° °c °f ℃ kg g mg µg μg ug ng lb lbs oz km m cm mm µm μm um nm ft l ml µl s sec ms min h hr
	hz khz mhz kb mb gb kw kwh kpa mmhg bpm ppm kcal mph km/h m/s mg/l mg/dl mmol/l years days months usd eur gbp`)

// IsUnit reports whether s is a common unit or a currency sign.
func IsUnit(s string) bool {
	r, size := utf8.DecodeRuneInString(s)
	if s == "" || isDigit(s[len(s)-1]) {
		return false
	}
	return size == len(s) && unicode.Is(unicode.Sc, r) || slices.Contains(commonUnits, strings.ToLower(s))
}

// isUnitSuffix reports whether rest, the text after a number, is a common unit or one word after a space. A single
// capital letter, as in seat 12G, is not.
func isUnitSuffix(rest string) bool {
	word, spaced := strings.CutPrefix(rest, " ")
	if !spaced {
		return IsUnit(word) && (len(word) > 1 || word == strings.ToLower(word))
	}
	first, _ := utf8.DecodeRuneInString(word)
	return IsUnit(word) || unicode.IsLetter(first) && len(word) <= 12 && !strings.ContainsAny(word, " ,;\t")
}

// CheckDecimalSeparators reports whether s parses as a number with a decimal point, and with a decimal comma.
func CheckDecimalSeparators(s string) (point, comma bool) {
	_, _, point = ParseNumber(s, '.')
	if strings.IndexByte(s, '.') < 0 && strings.IndexByte(s, ',') < 0 {
		return point, point
	}
	_, _, comma = ParseNumber(s, ',')
	return point, comma
}

// IsNumber reports whether s is a number in any supported format.
func IsNumber(s string) bool {
	if _, ok := ParsePlainNumber(s, '.'); ok {
		return true
	}
	point, comma := CheckDecimalSeparators(s)
	return point || comma || isInfinite(s)
}

// IsValue reports whether s is a number, a time or a duration in any supported format.
func IsValue(s string) bool {
	if IsNumber(s) {
		return true
	}
	if _, ok := ParseTime(s); ok {
		return true
	}
	_, ok := ParseDuration(s)
	return ok
}

// isDigitString reports whether s is digits that a float64 would not preserve: a postcode with a leading zero, or a
// key of over 15 digits.
func isDigitString(s string) bool {
	return countDigits(s) == len(s) && (len(s) > 15 || len(s) > 2 && s[0] == '0')
}

// DetectDecimalSeparator returns the decimal separator that more of cells require. isCertain reports whether any
// cell requires one.
func DetectDecimalSeparator(cells iter.Seq[string]) (decimalSeparator byte, isCertain bool) {
	pointCount, commaCount := 0, 0
	for s := range cells {
		if strings.IndexByte(s, '.') < 0 && strings.IndexByte(s, ',') < 0 {
			continue
		}
		s, _ = cutComparison(s)
		if point, comma := CheckDecimalSeparators(s); point && !comma {
			pointCount++
		} else if comma && !point {
			commaCount++
		}
	}
	if commaCount > pointCount {
		return ',', true
	}
	return '.', pointCount > 0
}
