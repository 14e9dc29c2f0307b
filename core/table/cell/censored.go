package cell

import (
	"math"
	"slices"
	"strings"

	"pare/core/table"
)

// cutComparison removes a leading <, <=, ≤, >, >= or ≥ from s, and reports whether there was one.
func cutComparison(s string) (rest string, found bool) {
	if s == "" || s[0] != '<' && s[0] != '>' && s[0] < 0x80 {
		return s, false
	}
	for _, operator := range []string{"<=", ">=", "<", ">", "≤", "≥", "＜", "＞"} {
		if rest, found = strings.CutPrefix(s, operator); found {
			return strings.TrimLeft(rest, " \u00a0"), true
		}
	}
	return s, false
}

// belowLimitNames are the names of detection and quantification limits that follow "<".
var belowLimitNames = strings.Fields("lod loq llod lloq dl ql mdl rl lor ld lq nwg ng bg")

// isBelowLimitMarker recognises a value below a limit that it does not state, such as "<LOD" or "BDL".
func isBelowLimitMarker(s string) bool {
	if len(s) < 3 || len(s) > 8 {
		return false
	}
	if s[0] == '<' {
		return slices.Contains(belowLimitNames, strings.ToLower(strings.TrimLeft(s[1:], " ")))
	}
	return slices.Contains([]string{"BDL", "bdl", "b.d.l.", "BLQ", "BLOQ", "BQL", "BLD"}, s)
}

// ParseCensored reads a measurement beyond a limit, with the decimal mark given:
// "<0.05" and "> 250 mg" as that limit, and "<LOD", which states none, as 0.
func ParseCensored(s string, decimalSeparator byte) (v float64, unit string, ok bool) {
	if digits, found := cutComparison(s); found {
		if v, unit, ok = ParseNumber(digits, decimalSeparator); ok {
			return v, unit, true
		}
	}
	return 0, "", isBelowLimitMarker(s)
}

// IsCensored reports whether ParseCensored accepts s with either decimal mark.
func IsCensored(s string) bool {
	digits, found := cutComparison(s)
	return found && IsNumber(digits) || isBelowLimitMarker(s)
}

// resolveCensored applies the setting "censored" to a.meanings, and records the finding.
// A marker such as "<LOD" is missing beside negative values, where 0 is not below the limit.
func (t *TypeInferrer) resolveCensored(name string, builder *ColumnBuilder, parsed numberParseResult) {
	t.sawCensored = true
	isNegative := func(v float64) bool { return v < 0 }
	blankAll := t.settings.Censored == "missing"
	blankMarkers := parsed.belowLimitExample != "" && (slices.ContainsFunc(parsed.tokenValues, isNegative) || slices.ContainsFunc(builder.Values, isNegative))
	for w, token := range builder.tokens {
		if blankAll && IsCensored(token) || blankMarkers && isBelowLimitMarker(token) {
			parsed.tokenValues[w] = math.NaN()
		}
	}
	if blankAll {
		return
	}
	undo := undoBySetting("Read them as missing values", "censored", "missing")
	t.addTokenFinding("Values beyond a limit in %s were read as that limit%s.", name, undo, parsed.censoredExample)
	if blankMarkers {
		t.addTokenFinding("Values below an unstated limit in %s were read as missing values%s.", name, undoRule{kind: table.Categorical}, parsed.belowLimitExample)
	} else {
		t.addTokenFinding("Values below an unstated limit in %s were read as 0%s.", name, undo, parsed.belowLimitExample)
	}
}
