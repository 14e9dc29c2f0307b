package xlsx

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"pare/core/table/worksheet"
)

// formatClass is the quantity that a number format displays. A workbook stores
// dates, times of day and durations as numbers of days.
type formatClass uint8

const (
	numberFormat formatClass = iota
	dateFormat
	timeOfDayFormat
	durationFormat
)

const secondsPerDay = 86400

// classifyStyles returns the format class of each cell style.
func classifyStyles(file *excelize.File) []formatClass {
	if file.Styles == nil || file.Styles.CellXfs == nil {
		return nil
	}
	codes := map[int]string{}
	if file.Styles.NumFmts != nil {
		for _, format := range file.Styles.NumFmts.NumFmt {
			codes[format.NumFmtID] = format.FormatCode
		}
	}
	classes := make([]formatClass, len(file.Styles.CellXfs.Xf))
	for i, style := range file.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		if code, isCustom := codes[*style.NumFmtID]; isCustom {
			classes[i] = classifyFormatCode(code)
		} else {
			classes[i] = classifyBuiltInFormat(*style.NumFmtID)
		}
	}
	return classes
}

// classifyBuiltInFormat covers the ids of ECMA-376 part 1, 18.8.30. Ids 27 to 36
// and 50 to 58 are East Asian, and 71 to 81 are Thai.
func classifyBuiltInFormat(id int) formatClass {
	inRange := func(first, last int) bool { return first <= id && id <= last }
	switch {
	case inRange(45, 47), inRange(78, 80):
		return durationFormat
	case inRange(18, 21), inRange(32, 35), inRange(55, 56), inRange(75, 76):
		return timeOfDayFormat
	case inRange(14, 22), inRange(27, 36), inRange(50, 58), inRange(71, 81):
		return dateFormat
	}
	return numberFormat
}

// classifyFormatCode classifies the first section of a custom format. Elapsed
// units, as in [h]:mm, and minutes and seconds without hours are durations.
func classifyFormatCode(code string) formatClass {
	symbols := removeLiterals(strings.ReplaceAll(strings.ToLower(code), "general", "0"))
	symbols, _, _ = strings.Cut(symbols, ";")
	hasDigits := strings.ContainsAny(strings.TrimRight(symbols, "0"), "0#?") // trailing zeros are fractions of a second
	switch {
	case strings.Contains(symbols, "["):
		return durationFormat
	case hasDigits && !strings.Contains(symbols, ":"):
		return numberFormat // such as 0.0 mg/dl with the unit unquoted
	case strings.ContainsAny(symbols, "dy"):
		return dateFormat
	case strings.Contains(symbols, "h"):
		return timeOfDayFormat
	case strings.Contains(symbols, "s"):
		return durationFormat
	case strings.Contains(symbols, "m"):
		return dateFormat
	}
	return numberFormat
}

// removeLiterals removes the quoted, escaped and bracketed parts of a lower-case
// format code. An elapsed unit, such as [mm], leaves its opening bracket.
func removeLiterals(code string) string {
	var symbols []byte
	for i := 0; i < len(code); i++ {
		switch symbol := code[i]; symbol {
		case '\\', '_', '*':
			i++
		case '"':
			i += 1 + strings.IndexByte(code[i+1:], '"')
		case '[':
			length := strings.IndexByte(code[i+1:], ']')
			if length > 0 && strings.Trim(code[i+1:][:length], "hms") == "" {
				symbols = append(symbols, symbol)
			}
			i += 1 + length
		default:
			symbols = append(symbols, symbol)
		}
	}
	return string(symbols)
}

// convertNumber returns the cell for the stored text of a number with the given style.
func (w *workbook) convertNumber(stored string, style int) gridCell {
	// maxSerial is 1 January 10000. From minTimestampSerial, a number displayed as
	// a time of day is a timestamp and not a sum of hours.
	const maxSerial, minTimestampSerial = 2958466, 10000
	value, err := strconv.ParseFloat(stored, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return gridCell{stored, textCell}
	}
	class := numberFormat
	if style >= 0 && style < len(w.formats) && math.Abs(value) < maxSerial {
		class = w.formats[style]
	}
	switch {
	case class == numberFormat && isLongInteger(stored):
		return gridCell{stored, numberCell}
	case class == numberFormat:
		return gridCell{worksheet.FormatNumber(value), numberCell}
	case class == dateFormat || class == timeOfDayFormat && math.Abs(value) >= minTimestampSerial:
		return gridCell{w.formatTimestamp(value), timeCell}
	case class == durationFormat:
		return gridCell{worksheet.FormatNumber(convertDaysToSeconds(value)), durationCell}
	}
	return gridCell{formatClock(value), timeCell}
}

// isLongInteger reports whether text is an integer with more than the 15
// significant digits that Excel writes: an identifier, which a float64 may round.
func isLongInteger(text string) bool {
	return len(strings.TrimRight(text, "0")) > 15 && strings.Trim(text, "0123456789") == ""
}

// convertDaysToSeconds rounds to 13 significant digits, which removes the error
// of a day count that was written with 15.
func convertDaysToSeconds(days float64) float64 {
	seconds, _ := strconv.ParseFloat(strconv.FormatFloat(days*secondsPerDay, 'e', 12, 64), 64)
	return seconds
}

// formatClock returns days as hh:mm:ss, with any number of hours, to the microsecond.
func formatClock(days float64) string {
	elapsed, sign := time.Duration(math.Round(math.Abs(days)*secondsPerDay*1e6))*time.Microsecond, ""
	if days < 0 {
		sign = "-"
	}
	return fmt.Sprintf("%s%02d:%s", sign, elapsed/time.Hour, time.Time{}.Add(elapsed).Format("04:05.999999"))
}

// formatTimestamp returns a serial date to the millisecond, which is Excel's resolution.
func (w *workbook) formatTimestamp(serial float64) string {
	unixEpochSerial := 25569.0
	switch {
	case w.uses1904Epoch:
		unixEpochSerial = 24107
	case serial >= 0 && serial < 60:
		serial++ // serial 60 is 29 February 1900, which did not exist
	}
	milliseconds := math.Round((serial - unixEpochSerial) * secondsPerDay * 1000)
	return time.UnixMilli(int64(milliseconds)).UTC().Format("2006-01-02 15:04:05.999")
}
