package arff

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// defaultDatePattern applies to a date attribute that declares no format.
const defaultDatePattern = "yyyy-MM-dd'T'HH:mm:ss"

// dateField is one element of a pattern of Java's SimpleDateFormat: a run of
// width equal letters or, if letter is 0, literal text. Go's layouts cannot
// express these patterns: they have no quoting, and their widths are fixed.
type dateField struct {
	letter  byte
	width   int
	literal string
}

func isLetter(character rune) bool { return 'a' <= character|0x20 && character|0x20 <= 'z' }

func compileDatePattern(pattern string) (fields []dateField) {
	inQuotes := false
	for pattern != "" {
		length := 1
		switch {
		case strings.HasPrefix(pattern, "''"):
			fields, length = append(fields, dateField{literal: "'"}), 2
		case pattern[0] == '\'':
			inQuotes = !inQuotes
		case !inQuotes && isLetter(rune(pattern[0])):
			length = len(pattern) - len(strings.TrimLeft(pattern, pattern[:1]))
			fields = append(fields, dateField{letter: pattern[0], width: length})
		default:
			fields = append(fields, dateField{literal: pattern[:1]})
		}
		pattern = pattern[length:]
	}
	return fields
}

func (f dateField) isNumeric() bool {
	return strings.IndexByte("ydDHkKhmsS", f.letter) >= 0 || f.letter == 'M' && f.width < 3
}

// dateParts holds the fields of one date as they are parsed.
type dateParts struct {
	year, month, day, dayOfYear, hour, minute, second int
	// halfDayHour is 12 after a PM marker, and applies if usesHalfDay is set.
	halfDayHour int
	usesHalfDay bool
	// extraSeconds is the fraction of a second minus the offset of the time zone.
	extraSeconds float64
}

// parseDate returns text in Unix seconds. Without a time zone it is in UTC.
func parseDate(fields []dateField, text string) (seconds float64, ok bool) {
	parts := dateParts{year: 1970, month: 1, day: 1, dayOfYear: 1}
	for i, field := range fields {
		switch {
		case field.letter == 0:
			text, ok = strings.CutPrefix(text, field.literal)
		case field.isNumeric():
			text = trimLeadingSpace(text)
			length := len(text) - len(strings.TrimLeft(text, "0123456789"))
			if i+1 < len(fields) && fields[i+1].isNumeric() {
				length = min(length, field.width) // the width only separates adjacent numbers
			}
			text, ok = text[length:], parts.setNumber(field, text[:length])
		default:
			text, ok = parts.cutName(field.letter, trimLeadingSpace(text))
		}
		if !ok {
			return 0, false
		}
	}
	if parts.usesHalfDay {
		parts.hour += parts.halfDayHour
	}
	instant := time.Date(parts.year, time.Month(parts.month), parts.day+parts.dayOfYear-1, parts.hour, parts.minute, parts.second, 0, time.UTC)
	isValidDay := instant.Year() == parts.year && (parts.dayOfYear > 1 || instant.Day() == parts.day)
	return float64(instant.Unix()) + parts.extraSeconds, isValidDay && text == ""
}

// setNumber stores a numeric field, and reports whether digits is in its range.
func (p *dateParts) setNumber(field dateField, digits string) bool {
	value, err := strconv.Atoi(digits)
	if err != nil {
		return false
	}
	inRange := func(minimum, maximum int) bool { return minimum <= value && value <= maximum }
	switch field.letter {
	case 'y':
		if p.year = value; field.width <= 2 && len(digits) == 2 {
			p.year = 1950 + (value+50)%100 // Java's century moves with the current date, and results must not
		}
		return inRange(0, 9999)
	case 'M':
		p.month = value
		return inRange(1, 12)
	case 'd':
		p.day = value
		return inRange(1, 31)
	case 'D':
		p.dayOfYear = value
		return inRange(1, 366)
	case 'H', 'k':
		p.hour = value % 24
		return inRange(0, 23) || value == 24 && field.letter == 'k'
	case 'h', 'K':
		p.hour, p.usesHalfDay = value%12, true
		return inRange(0, 12)
	case 'm':
		p.minute = value
	case 's':
		p.second = value
	case 'S': // milliseconds; Weka refuses more than three digits, which are a fraction
		p.extraSeconds += float64(value) / math.Pow10(max(3, len(digits)))
		return true
	}
	return inRange(0, 59)
}

// zoneHours gives the offset from UTC of the zone names that are accepted.
var zoneHours = map[string]float64{
	"": 0, "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9,
	"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}

// cutName parses the English month, weekday, AM or PM marker or time zone at the start of text.
func (p *dateParts) cutName(letter byte, text string) (rest string, ok bool) {
	rest = strings.TrimLeftFunc(text, isLetter)
	name := strings.ToUpper(text[:len(text)-len(rest)])
	switch letter {
	case 'M':
		for month := time.January; month <= time.December; month++ {
			if len(name) >= 3 && strings.HasPrefix(strings.ToUpper(month.String()), name) {
				p.month = int(month)
				return rest, true
			}
		}
	case 'E':
		return rest, name != ""
	case 'a':
		if name == "PM" {
			p.halfDayHour = 12
		}
		return rest, name == "AM" || name == "PM"
	case 'z', 'Z', 'X':
		hours, isKnown := zoneHours[name]
		p.extraSeconds -= 3600 * hours
		if rest == "" || rest[0] != '+' && rest[0] != '-' {
			return rest, isKnown && name != ""
		}
		end := len(rest) - len(strings.TrimLeft(rest[1:], "0123456789:"))
		for _, layout := range []string{"-07:00", "-0700", "-07"} {
			if zoned, err := time.Parse(layout, rest[:end]); err == nil {
				_, offsetSeconds := zoned.Zone()
				p.extraSeconds -= float64(offsetSeconds)
				return rest[end:], isKnown
			}
		}
	}
	return "", false
}
