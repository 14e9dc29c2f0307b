package cell

import (
	"slices"
	"strconv"
	"strings"
)

const secondsPerDay = 24 * 60 * 60

// ParseDuration reads an elapsed time of any length as seconds: "125:30:05.25",
// "-0:45:00", "25:30" (hours and minutes), "1:02.25" (minutes and seconds), and
// "2 days 03:04:05" or "1 day, 3:04:05" as pandas and Python write it.
func ParseDuration(s string) (seconds float64, ok bool) { return parseDuration(s, false) }

// ParseDurationAs is ParseDuration for a column whose CellFormat.Duration is firstField.
func ParseDurationAs(s, firstField string) (seconds float64, ok bool) {
	return parseDuration(s, firstField == "minutes")
}

// parseDuration is ParseDuration, but reads "25:30" as minutes and seconds if startsWithMinutes is set.
func parseDuration(s string, startsWithMinutes bool) (seconds float64, ok bool) {
	if len(s) < 4 || len(s) > 60 || !isDigit(s[len(s)-1]) || !strings.Contains(s, ":") {
		return 0, false
	}
	dayText, clock, hasDays := strings.Cut(s, " day")
	if !hasDays {
		clock, isNegative := strings.CutPrefix(s, "-")
		if seconds, ok = parseSexagesimal(clock, startsWithMinutes); isNegative {
			seconds = -seconds
		}
		return seconds, ok
	}
	dayCount, err := strconv.Atoi(dayText)
	seconds, ok = parseSexagesimal(strings.TrimLeft(strings.TrimPrefix(clock, "s"), ", +"), false)
	return float64(dayCount)*secondsPerDay + seconds, ok && err == nil
}

// parseSexagesimal reads two or three fields between colons, the last with an
// optional fraction, as seconds. The result is rounded once.
func parseSexagesimal(s string, startsWithMinutes bool) (seconds float64, ok bool) {
	digitCount := countDigits(s)
	total, err := strconv.ParseInt(s[:digitCount], 10, 32)
	rest, fieldCount := s[digitCount:], 1
	for ; len(rest) >= 3 && rest[0] == ':' && countDigits(rest[1:]) == 2 && rest[1] < '6'; fieldCount++ {
		total, rest = 60*total+int64(parseSmallInteger(rest[1:3])), rest[3:]
	}
	hasFraction := len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') && countDigits(rest[1:]) == len(rest)-1
	switch {
	case err != nil || fieldCount < 2 || fieldCount > 3 || rest != "" && !hasFraction:
		return 0, false
	case hasFraction:
		seconds, err = strconv.ParseFloat(strconv.FormatInt(total, 10)+"."+rest[1:], 64)
		return seconds, err == nil
	case fieldCount == 2 && !startsWithMinutes:
		total *= 60
	}
	return float64(total), true
}

// durationNames are parts of column names, in lower case, that mean an elapsed time.
var durationNames = []string{"duration", "elapsed", "runtime", "laptime", "lap time", "lap_time", "dauer", "durée", "duree", "duración", "duracion", "durata", "duração", "duur"}

// hasDurations reports whether the times among tokens are elapsed times and not
// times of day: columnName says so, or some token is valid only as a duration.
func hasDurations(columnName string, tokens []string) bool {
	if len(tokens) == 0 {
		return false
	}
	lowerName := strings.ToLower(columnName)
	isNamed := slices.ContainsFunc(durationNames, func(part string) bool { return strings.Contains(lowerName, part) })
	return slices.ContainsFunc(tokens, func(token string) bool {
		seconds, ok := ParseDuration(token)
		if !ok || isNamed || seconds > secondsPerDay {
			return ok
		}
		_, isTimeOfDay := ParseTime(token)
		return !isTimeOfDay
	})
}

// usesMinutesAndSeconds reports whether two fields, as in "58:30", are minutes and
// seconds among tokens: some have a fraction, or all are under an hour beside
// tokens with three fields, as race results are written.
func usesMinutesAndSeconds(tokens []string) bool {
	hasThreeFields, exceedsHour := false, false
	for _, token := range tokens {
		seconds, ok := parseDuration(token, true)
		switch {
		case !ok:
		case strings.Count(token, ":") == 2:
			hasThreeFields = true
		case strings.ContainsAny(token, ".,"):
			return true
		case seconds >= 3600:
			exceedsHour = true
		}
	}
	return hasThreeFields && !exceedsHour
}
