package components

import (
	"math"
	"time"

	"pare/core/result"
)

// FormatDurationEstimate formats an estimated duration, rounded to a plausible precision.
func FormatDurationEstimate(d time.Duration) string {
	formatApproximate := func(n float64, unit string) string { return "about " + result.FormatCount(int(math.Round(n)), unit) }
	switch {
	case d < 5*time.Second:
		return "a few seconds"
	case d < 55*time.Second:
		return formatApproximate(5*math.Round(d.Seconds()/5), "second")
	case d < 90*time.Minute:
		return formatApproximate(d.Minutes(), "minute")
	}
	return formatApproximate(d.Hours(), "hour")
}

// FormatDateTime formats t in the user's time zone.
func FormatDateTime(t time.Time) string { return ConvertToLocalTime(t).Format("2 Jan 2006, 15:04") }
