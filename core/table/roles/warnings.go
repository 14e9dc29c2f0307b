package roles

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
)

// minClassSize is the number of rows below which a class causes a warning.
const minClassSize = 10

// ListWarnings returns sentences about what could bias a run on t with its final roles: copies of the outcome,
// formulas for it, constant columns, duplicate rows, missing outcomes or groups, and classes that are small or differ only in letter
// case.
func ListWarnings(t *table.Table) []string {
	warnings, _ := ListWarningsAndLeaks(t)
	return warnings
}

// ListWarningsAndLeaks is ListWarnings, and also returns those of the warnings whose cause would inflate a score.
func ListWarningsAndLeaks(t *table.Table) (warnings, leaks []string) {
	var constant, copies, nearCopies, formulaTerms []string
	addWarning := func(names []string, format string) {
		if len(names) > 0 {
			warnings = append(warnings, fmt.Sprintf(format, cell.QuoteNames(names)))
		}
	}
	var counter table.DistinctCounter
	var features []*table.Column
	outcome, y := t.FindByRole(table.Outcome), readClasses(t)
	for j := range t.Columns {
		c := &t.Columns[j]
		if c.Role != table.Feature {
			continue
		}
		features = append(features, c)
		if counter.CountDistinct(c, t.RowCount, 2) < 2 && t.RowCount > 1 {
			constant = append(constant, c.Name)
			continue
		}
		match := dissimilar
		if y != nil {
			match = y.compareColumn(c, &counter)
		}
		if match == exactCopy {
			copies = append(copies, c.Name)
		} else if match == nearCopy || outcome != nil && (gradeCut(outcome, c) != notCut || gradeCut(c, outcome) != notCut) {
			nearCopies = append(nearCopies, c.Name)
		}
	}
	if outcome != nil && len(copies)+len(nearCopies) == 0 {
		for _, c := range findFormulaTerms(outcome, features) {
			formulaTerms = append(formulaTerms, c.Name)
		}
	}
	addWarning(copies, "The outcome is copied, under another name, in %s. Any score that uses a copy is meaningless: leave it out unless it is known before the outcome.")
	addWarning(nearCopies, "The outcome is all but given away by %s. Check that this is known before the outcome is.")
	addWarning(formulaTerms, "The outcome is almost exactly a sum, mean or other linear function of %s. If one was computed from the other, the score is meaningless: leave out what is not known before the outcome.")
	leaks = slices.Clone(warnings)
	addWarning(constant, "Every row has the same value in %s, which can tell nothing apart.")
	if n := countDuplicateRows(features, t.RowCount); n > 0 {
		warnings = append(warnings, fmt.Sprintf("In %s of %s, every feature is the same as in an earlier row.", result.FormatInteger(n), result.FormatCount(t.RowCount, "row")))
	}
	if group := t.FindByRole(table.Group); group != nil && group.MissingCount() > 0 {
		warnings = append(warnings, fmt.Sprintf("The group %s is missing in %s. Each counts as a group of its own, so scores are too high if some of them belong together: fill in the file, or exclude those rows.",
			cell.QuoteText(group.Name), result.FormatCount(group.MissingCount(), "row")))
		leaks = append(leaks, warnings[len(warnings)-1])
	}
	if y != nil && IsClassOutcome(outcome, t.RowCount) {
		addWarning(y.listSmallClasses(), "There are fewer than ten rows in the class %s, so scores for it are rough.")
		addWarning(y.listSimilarNames(), "The classes %s differ only in letter case or punctuation, and count as different classes. If they are one class, correct the file.")
	}
	if outcome != nil && outcome.MissingCount() > 0 {
		warnings = append(warnings, fmt.Sprintf("The outcome is missing in %s, which no model can learn from or be scored on.", result.FormatCount(outcome.MissingCount(), "row")))
	}
	return warnings, leaks
}

func (y *classLabels) listSmallClasses() (names []string) {
	for class, n := range y.counts {
		if n < minClassSize {
			names = append(names, y.names[class])
		}
	}
	return names
}

func (y *classLabels) listSimilarNames() (names []string) {
	spellings := map[string]int{}
	normalizeName := func(name string) string { return strings.Trim(strings.ToLower(norm.NFKC.String(name)), ".!*") }
	for _, name := range y.names {
		spellings[normalizeName(name)]++
	}
	for _, name := range y.names {
		if spellings[normalizeName(name)] > 1 {
			names = append(names, name)
		}
	}
	return names
}

// countDuplicateRows returns the number of rows that equal an earlier row, compared by 53-bit hashes. It stops as
// soon as all hashes differ, which in most tables takes a few columns.
func countDuplicateRows(columns []*table.Column, rows int) int {
	hashes := make([]uint64, rows)
	hashColumnView := table.Column{Values: make([]float64, rows)}
	var counter table.DistinctCounter
	minRepeats := 0
	for j, c := range columns {
		hashColumn(hashes, c, uint64(j))
		if j != 1 && j != 7 && j != len(columns)-1 {
			continue
		}
		for i, h := range hashes {
			hashColumnView.Values[i] = float64(h >> 11)
		}
		if minRepeats = rows - counter.CountDistinct(&hashColumnView, rows, rows); minRepeats == 0 {
			break
		}
	}
	return minRepeats
}

// hashColumn mixes c, the j-th column, into each row's hash. It skips zeros, so the cost for a sparse column is
// proportional to its stored values.
func hashColumn(hashes []uint64, c *table.Column, j uint64) {
	mixHash := func(h, v uint64) uint64 {
		h = (h + j + 1 ^ v ^ v>>32) * 0x9e3779b97f4a7c15
		return (h ^ h>>29) * 0xbf58476d1ce4e5b9
	}
	for i, text := range c.Text {
		for k := range len(text) {
			hashes[i] = mixHash(hashes[i], uint64(text[k]))
		}
	}
	for k, v := range c.Values {
		i := k
		if c.Sparse {
			i = int(c.Index[k])
		}
		if math.IsNaN(v) {
			hashes[i] = mixHash(hashes[i], math.MaxUint64)
		} else if v != 0 {
			hashes[i] = mixHash(hashes[i], math.Float64bits(v))
		}
	}
}
