package cell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"pare/core/result"
	"pare/core/table"
)

const (
	// A spelling is rare if the most frequent one has at least rarityRatio times its rows.
	rarityRatio = 4
	// minFrequentCount is the fewest rows of a spelling into which others merge.
	minFrequentCount = 3
)

// mergeSpellings merges the levels of each categorical column that differ only in
// case or spaces into the most frequent of them, and adds one notice.
func mergeSpellings(r *table.Reading) {
	var merges []string
	for j := range r.Columns {
		c := &r.Columns[j]
		if c.Kind != table.Categorical || 2*len(c.Levels) > r.RowCount+2 {
			continue // keys that nearly all differ are compared exactly
		}
		target := findSpellingTargets(c.Levels, c.LevelCounts())
		for k, to := range target {
			if to != k {
				merges = append(merges, QuoteText(c.Levels[k])+" as "+QuoteText(c.Levels[to])+" in "+QuoteText(c.Name))
			}
		}
		if target != nil {
			remapLevels(c, target)
		}
	}
	if len(merges) > 0 {
		r.Used.Spellings = "merge"
		r.AddNoticeWithFix(table.Fix{Title: "Keep the spellings apart", Setting: "spellings", Value: "keep"},
			"Spellings that differ only in letter case or spaces were read as one category: %s.", result.FormatList(merges, 4))
	}
}

// findSpellingTargets returns, for each level, the index of the level that it merges
// into, or nil if none merges. counts[k] is the number of rows in levels[k].
//
// A variant merges if it is rare, or if both are ordinary words such as "Male" and
// "male". Any other frequent variant, such as "mM" beside "mm", or any variant of a
// genotype, shows that case is significant, and then nothing in the column merges.
func findSpellingTargets(levels []string, counts []int) []int {
	keys, mostFrequent := make([]string, len(levels)), map[string]int{}
	for k, level := range levels {
		keys[k] = removeSpaces(strings.ToLower(level))
		if best, seen := mostFrequent[keys[k]]; !seen || counts[k] > counts[best] {
			mostFrequent[keys[k]] = k
		}
	}
	var target []int
	for k, level := range levels {
		best := mostFrequent[keys[k]]
		switch {
		case best == k || counts[k] == 0:
			continue
		case isGenotype(keys[k]) && removeSpaces(level) != removeSpaces(levels[best]):
			return nil
		case counts[best] < minFrequentCount || strings.IndexFunc(level, unicode.IsLetter) < 0:
			continue // "1 12" and "11 2" differ
		case rarityRatio*counts[k] > counts[best] && (!isOrdinaryWord(level) || !isOrdinaryWord(levels[best])):
			return nil
		}
		if target == nil {
			target = listIndices(len(levels))
		}
		target[k] = best
	}
	return target
}

func removeSpaces(s string) string { return strings.Join(strings.Fields(s), "") }

// isGenotype reports whether key, in lower case, is made of pairs of alleles: "aa", "aabb" or "wx/wx".
func isGenotype(key string) bool {
	if first, second, found := strings.Cut(strings.ReplaceAll(key, "|", "/"), "/"); found {
		return first == second
	}
	if half := len(key) / 2; half <= 3 && key[:half] == key[half:] {
		return true
	}
	for len(key) >= 2 && key[0] == key[1] {
		key = key[2:]
	}
	return key == ""
}

// isOrdinaryWord reports whether s is words of letters, each in lower, upper or
// title case, and too long to be a symbol such as "Co" or "CO".
func isOrdinaryWord(s string) bool {
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == ' ' || r == '-' || r == '_' }) {
		_, size := utf8.DecodeRuneInString(word)
		if strings.IndexFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) >= 0 ||
			word[size:] != strings.ToLower(word[size:]) && word != strings.ToUpper(word) {
			return false
		}
	}
	return utf8.RuneCountInString(s) >= 3 || strings.EqualFold(s, "no") || strings.EqualFold(s, "ja") || strings.EqualFold(s, "ok")
}
