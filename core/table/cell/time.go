package cell

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// ParsedTime is a time in Unix seconds under each order of day and month. The two are equal if the order is
// unambiguous, and one is NaN if that order gives no valid date. A time of day counts from 1 January 1970.
type ParsedTime struct{ DayFirst, MonthFirst float64 }

// ParseTime reads a date, a time of day or both: "2024-01-31T10:49:41Z",
// "31/01/24", "Jan 31, 2024 4:05 pm" or "10:49". Without a zone it is in UTC.
func ParseTime(s string) (ParsedTime, bool) {
	if len(s) < 4 || len(s) > 40 {
		return ParsedTime{}, false
	}
	date, clock := s, 0.0
	if colon := strings.IndexByte(s, ':'); colon >= 0 {
		start := strings.LastIndexAny(s[:colon], " T") + 1
		if clock = parseClock(s[start:]); start == 0 || math.IsNaN(clock) {
			return ParsedTime{clock, clock}, !math.IsNaN(clock)
		}
		date = s[:start-1]
	}
	m := parseDate(date)
	return ParsedTime{m.DayFirst + clock, m.MonthFirst + clock}, !math.IsNaN(m.DayFirst) || !math.IsNaN(m.MonthFirst)
}

// parseClock returns the seconds since midnight in UTC, or NaN.
func parseClock(s string) float64 {
	hour, s := cutNumber(s, "")
	minute, s := cutNumber(s, ":")
	second, s := cutNumber(s, ":")
	if hour < 0 || hour > 24 || minute < 0 || minute > 59 || second > 60 {
		return math.NaN()
	}
	seconds := float64(minute*60 + max(second, 0))
	if second >= 0 && len(s) > 1 && (s[0] == '.' || s[0] == ',') {
		n := 1 + countDigits(s[1:])
		fraction, _ := strconv.ParseFloat("0."+s[1:n], 64)
		seconds, s = seconds+fraction, s[n:]
	}
	switch s = strings.ToUpper(strings.TrimSpace(s)); s {
	case "", "Z", "UTC", "GMT":
	case "AM":
		hour %= 12
	case "PM":
		hour = hour%12 + 12
	default:
		zone := strings.Replace(strings.TrimSuffix(s, " UTC"), ":", "", 1)
		offset, err := strconv.Atoi(zone)
		if len(zone) == 3 {
			offset *= 100
		}
		if err != nil || isDigit(zone[0]) || len(zone) != 3 && len(zone) != 5 {
			return math.NaN()
		}
		seconds -= float64(offset/100*3600 + offset%100*60)
	}
	return seconds + float64(hour*3600)
}

// cutNumber parses prefix and then one or two digits from s, and returns their value and the rest, or -1 and s.
func cutNumber(s, prefix string) (int, string) {
	rest, ok := strings.CutPrefix(s, prefix)
	n := countDigits(rest)
	if !ok || n < 1 || n > 2 {
		return -1, s
	}
	return parseSmallInteger(rest[:n]), rest[n:]
}

// parseSmallInteger returns the value of one to four digits, or -1.
func parseSmallInteger(s string) int {
	if s == "" || len(s) > 4 || countDigits(s) != len(s) {
		return -1
	}
	v, _ := strconv.Atoi(s)
	return v
}

func parseDate(s string) ParsedTime {
	var parts [3]string
	n := 0
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '-' || r == '/' || r == '.' || r == ' ' || r == ',' }) {
		if n == len(parts) {
			return ParsedTime{math.NaN(), math.NaN()}
		}
		parts[n] = part
		n++
	}
	first, second, third := parts[0], parts[1], parts[2]
	v := math.NaN()
	switch {
	case n == 2 && len(first) == 4 && len(second) == 2 && s[4] == '-':
		v = computeDayStart(first, parseSmallInteger(second), "1")
	case n == 2 && len(second) == 4:
		v = computeDayStart(second, parseMonthName(first), "1")
	case n < 3:
	case parseMonthName(first) > 0:
		v = computeDayStart(third, parseMonthName(first), second)
	case parseMonthName(second) > 0 && len(first) == 4:
		v = computeDayStart(first, parseMonthName(second), third)
	case parseMonthName(second) > 0:
		v = computeDayStart(third, parseMonthName(second), first)
	case strings.Contains(strings.TrimRight(s, ","), ",") || strings.Count(s, s[len(first):len(first)+1]) != 2 || s[len(first)] == ' ':
	case len(first) == 4:
		v = computeDayStart(first, parseSmallInteger(second), third)
	case s[len(first)] == '.':
		if len(third) == 4 || len(s) == len("31.01.24") { // but not version 1.2.10
			v = computeDayStart(third, parseSmallInteger(second), first)
		}
	default:
		return ParsedTime{computeDayStart(third, parseSmallInteger(second), first), computeDayStart(third, parseSmallInteger(first), second)}
	}
	return ParsedTime{v, v}
}

func parseMonthName(s string) int {
	if len(s) < 3 || isDigit(s[0]) {
		return -1
	}
	for month := time.January; month <= time.December; month++ {
		if name := month.String(); len(s) <= len(name) && strings.EqualFold(s, name[:len(s)]) {
			return int(month)
		}
	}
	return -1
}

// computeDayStart returns the start of a day in Unix seconds, or NaN if there is no such day.
func computeDayStart(yearText string, month int, dayText string) float64 {
	year, dayOfMonth := parseSmallInteger(yearText), parseSmallInteger(dayText)
	if len(yearText) == 2 && year >= 0 {
		year = 1969 + (year+31)%100 // 1969 to 2068, as POSIX has it
	}
	t := time.Date(year, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC)
	if year < 1000 || int(t.Month()) != month || t.Day() != dayOfMonth {
		return math.NaN()
	}
	return float64(t.Unix())
}
