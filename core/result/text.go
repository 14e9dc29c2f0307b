package result

import (
	"strconv"
	"strings"
)

// FormatInteger formats n with thousands separators, as in "12,345".
func FormatInteger(n int) string {
	digits := strconv.Itoa(n)
	for offset := len(digits) - 3; offset > 0 && digits[offset-1] != '-'; offset -= 3 {
		digits = digits[:offset] + "," + digits[offset:]
	}
	return digits
}

// FormatCount formats n with the singular or plural of a regular noun, as in "1 column" or "1,200 columns".
func FormatCount(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "s"):
		return FormatInteger(n) + " " + noun + "es"
	}
	return FormatInteger(n) + " " + noun + "s"
}

// FormatList joins names as "A, B and C", or as "A, B and 5 more" if there are more than maxCount.
func FormatList(names []string, maxCount int) string {
	switch {
	case len(names) > maxCount:
		return strings.Join(names[:maxCount], ", ") + " and " + FormatInteger(len(names)-maxCount) + " more"
	case len(names) < 2:
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
