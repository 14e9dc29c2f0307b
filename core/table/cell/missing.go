package cell

import (
	"slices"
	"strings"
	"unicode"
)

// DefaultMissingMarkers lists the markers that mean a missing value even among categories.
// In this list and in the setting "missing", "#N/A" stands for every spreadsheet
// error, and "." for all the missing values of Stata and SAS.
const DefaultMissingMarkers = "?,NA,N/A,n/a,#N/A,<NA>,NaN,nan,NULL,null,<null>,."

// numericMissingMarkers also mean a missing value among numbers and times, in any
// letter case. Among categories, "None" and "-" may be levels.
var numericMissingMarkers = strings.Fields(strings.ToLower(strings.ReplaceAll(DefaultMissingMarkers, ",", " ")) +
	` .. ... - -- --- – — * \n n.a. n.a n.d. nd n/d -nan nat none nil missing unknown undefined blank (blank) (null) k.a. n.v.t. н/д
	#div/0! #value! #ref! #name? #num! #null! #nv`)

// IsMissing reports whether s, in a column of numbers or times, means a missing value.
func IsMissing(s string) bool {
	return s == "" || !isDigit(s[0]) && (isSpreadsheetError(s) || isDotMarker(s) || len(s) < 10 && !isDigit(s[len(s)-1]) && slices.Contains(numericMissingMarkers, strings.ToLower(s)))
}

// unpunctuatedErrors are the spreadsheet errors that end in neither ! nor ?,
// most of them translations of #N/A.
var unpunctuatedErrors = strings.Fields("#N/A #NV #N/D #N/B #I/T #Н/Д #YOK #HIÁNYZIK #NENÍ_K_DISPOZICI #Δ/Υ #GETTING_DATA #Error")

// isSpreadsheetError recognises errors by their form, such as #SPILL!, #NAME? and
// #¡VALOR!, so that those of any language and version match. It also accepts
// LibreOffice's Err:502 and the ##### of a column that was too narrow.
func isSpreadsheetError(s string) bool {
	if len(s) < 3 || len(s) > 40 || s[0] != '#' {
		return len(s) == len("Err:502") && strings.HasPrefix(s, "Err:") && countDigits(s[4:]) == 3
	}
	if last := s[len(s)-1]; last != '!' && last != '?' {
		return slices.Contains(unpunctuatedErrors, s) || strings.Trim(s, "#") == "" && len(s) > 3
	}
	return !strings.Contains(s, " ") && s == strings.ToUpper(s) && s != strings.ToLower(s)
}

// isDotMarker recognises the missing values of Stata and SAS: ".", ".a" to ".z" and "._".
func isDotMarker(s string) bool {
	return s == "." || len(s) == 2 && s[0] == '.' && (s[1]|0x20-'a' < 26 || s[1] == '_')
}

// isListedMissing reports whether markers, a list such as DefaultMissingMarkers, covers token.
func isListedMissing(token string, markers []string) bool {
	return slices.Contains(markers, token) || isSpreadsheetError(token) && slices.Contains(markers, "#N/A") ||
		isDotMarker(token) && slices.Contains(markers, ".")
}

// hasDotLevels reports whether "." or ".c" among tokens is more likely a level than a missing value: beside file
// extensions such as ".go", beside other punctuation marks, or with no other type of token at all.
func hasDotLevels(tokens []string) bool {
	dotCount := 0
	for _, token := range tokens {
		switch {
		case isDotMarker(token):
			dotCount++
		case len(token) > 2 && token[0] == '.' && unicode.IsLetter(rune(token[1])), len(token) == 1 && strings.Contains(",;:!", token):
			return true
		}
	}
	return dotCount > 1 && dotCount == len(tokens) && !slices.Contains(tokens, ".")
}

func isInfinite(s string) bool {
	s = strings.TrimLeft(s, "+-−")
	return s == "∞" || strings.EqualFold(s, "inf") || strings.EqualFold(s, "infinity")
}

// isRegionCode reports whether s is two to five capital letters, like the EU and AS that may occur beside a real NA.
func isRegionCode(s string) bool {
	return len(s) >= 2 && len(s) <= 5 && strings.Trim(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// hasRegionCodes reports whether "NA" among tokens is more likely a region than a missing value.
func hasRegionCodes(tokens, missingMarkers []string) bool {
	regionCount := 0
	for _, token := range tokens {
		switch {
		case isListedMissing(token, missingMarkers):
		case !isRegionCode(token) || token == "YES" || token == "TRUE" || token == "FALSE":
			return false
		case len(token) == 2 || token == "EMEA" || token == "APAC":
			regionCount++
		}
	}
	return regionCount > 0 && slices.Contains(tokens, "NA")
}
