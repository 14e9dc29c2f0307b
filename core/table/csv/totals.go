package csv

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"pare/core/kernel"
	"pare/core/table/cell"
)

const (
	// maxLabelColumns and maxVerifiedColumns bound the columns in which labels are
	// sought, besides the last, and in which statistics are verified.
	maxLabelColumns, maxVerifiedColumns = 20, 20
	// maxChance is the highest probability of a coincidence that still identifies a
	// summary. See getMaxChance for the other two.
	maxChance, maxFooterChance, maxLoneChance = 0.02, 0.25, 1e-4
	// maxUnlabelledChance is that bound for a row with no label, where each whole
	// number v is taken to equal its sum with probability 1/v.
	maxUnlabelledChance = 2e-3
	// Groups and unlabelled subtotals are sought in the first maxKeyColumns of a table
	// of up to maxScannedRows: they come from spreadsheets, not from large exports.
	maxKeyColumns, maxScannedRows = 3, 50_000
	// minSumTerms is the fewest non-zero terms of a sum that identifies a row with no label.
	minSumTerms = 4
)

// summaryCandidate is a row that may hold statistics of other rows.
type summaryCandidate struct {
	row int
	// label is the cell that announces statistics, or "" if only the values suggest sums.
	label      string
	statistics statistic
	// isAmongValues reports that the label stands in a first column of numbers or times.
	isAmongValues bool
	// isSummary and chance are the outcome of the verification.
	isSummary bool
	chance    float64
}

// summaryFinder identifies totals, subtotals and other statistics by their values.
// A label only nominates a row, since "average" or "Total" may well be a class.
type summaryFinder struct {
	rowCount int
	// columns holds functions that parse each verified column on first use.
	columns []func() []float64
	// keyBuilders holds the first few text columns, which may name groups.
	keyBuilders []*cell.ColumnBuilder
	// isSummary marks the rows that are no terms of any statistic.
	isSummary []bool
	// budget is how many more cells may be read for candidates that are not at the
	// table's end. It keeps the time linear where many rows have such labels.
	budget int
	terms  []float64
}

// removeSummaryRows deletes the summary rows from the builders, and accounts for them.
func (reader *tableReader) removeSummaryRows() {
	if reader.settings.Transpose || reader.settings.Totals == keepRows || reader.RowCount < 3 {
		return
	}
	f := reader.newSummaryFinder()
	if len(f.columns) == 0 {
		return
	}
	summaries := f.selectSummaries(f.addUnlabelledSums(reader.listLabelledRows()))
	if len(summaries) == 0 {
		return
	}
	rows := f.addAdjacentNotes(summaries)
	if len(rows) >= reader.RowCount {
		return
	}
	for j := range reader.builders {
		reader.builders[j].RemoveRows(rows)
	}
	reader.RowCount -= len(rows)
	reader.AddRowCount(totalRows, len(rows))
	first := summaries[0]
	position := "after row " + strconv.Itoa(first.row-slices.Index(rows, first.row))
	if first.row == 0 {
		position = "in the first row"
	}
	if reader.skippedExamples[totalRows] = cell.QuoteText(first.label) + ", " + position; first.label == "" {
		reader.skippedExamples[totalRows] = "the one " + position + ", which holds the sums of the rows above it"
	}
}

func (reader *tableReader) newSummaryFinder() *summaryFinder {
	f := &summaryFinder{rowCount: reader.RowCount, isSummary: make([]bool, reader.RowCount), budget: 5e5 + reader.RowCount}
	for j := range min(len(reader.builders), maxKeyColumns) {
		if !reader.isValueColumn[j] && reader.RowCount <= maxScannedRows {
			f.keyBuilders = append(f.keyBuilders, &reader.builders[j])
		}
	}
	// Columns of plain numbers come first: they need no parsing, and usually settle the matter.
	for _, hasWords := range []bool{false, true} {
		for j := len(reader.builders) - 1; j >= 0 && len(f.columns) < maxVerifiedColumns; j-- {
			if builder := &reader.builders[j]; reader.isValueColumn[j] && builder.HasTokens() == hasWords && (!reader.hasTimes[j] || !hasWords) {
				var values []float64
				f.columns = append(f.columns, func() []float64 {
					if values == nil {
						values = reader.inferrer.ParseNumbers(builder)
					}
					return values
				})
			}
		}
	}
	return f
}

// listLabelledRows returns, by row, the candidates that have a label. A summary has
// at least two terms, so a label is a category if it is in over a third of the rows,
// or in two consecutive rows above the footer.
func (reader *tableReader) listLabelledRows() map[int]*summaryCandidate {
	candidates := map[int]*summaryCandidate{}
	for j := range reader.builders {
		if j >= maxLabelColumns && j < len(reader.builders)-1 {
			continue
		}
		rowsByLabel := map[string][]int{}
		reader.builders[j].FindTokens(func(token string, rowCount int) bool {
			return 3*rowCount <= reader.RowCount && (!reader.isValueColumn[j] || token[0] > '9' || j == 0 && len(token) == len("25%")) && parseSummaryLabel(token) != 0
		}, func(row int, token string) {
			rowsByLabel[token] = append(rowsByLabel[token], row)
		})
		for label, rows := range rowsByLabel {
			if hasConsecutiveRows(rows, reader.RowCount-maxFooterRows) {
				continue
			}
			statistics := parseSummaryLabel(label)
			for _, row := range rows {
				if c := candidates[row]; c != nil {
					c.label, c.statistics = c.label+" "+label, c.statistics|statistics
				} else {
					candidates[row] = &summaryCandidate{row: row, label: label, statistics: statistics, isAmongValues: j == 0 && reader.isValueColumn[0]}
				}
			}
		}
	}
	return candidates
}

// hasConsecutiveRows reports whether rows, which ascends, holds two consecutive indices below end.
func hasConsecutiveRows(rows []int, end int) bool {
	for k := 1; k < len(rows) && rows[k] < end; k++ {
		if rows[k] == rows[k-1]+1 {
			return true
		}
	}
	return false
}

// addUnlabelledSums adds the rows whose value in one column is the sum since the
// previous such row, and the last row. It returns all candidates in row order.
func (f *summaryFinder) addUnlabelledSums(candidates map[int]*summaryCandidate) []*summaryCandidate {
	add := func(row int) {
		if candidates[row] == nil {
			candidates[row] = &summaryCandidate{row: row, statistics: statisticSum}
		}
	}
	if len(f.columns) > 1 {
		add(f.rowCount - 1)
	}
	if len(f.columns) > 1 && f.rowCount <= maxScannedRows {
		sum, termCount := 0.0, 0
		for i, v := range f.columns[0]() {
			if termCount >= minSumTerms && v != 0 && math.Abs(v-sum) <= 1e-3*math.Abs(sum) {
				add(i)
				sum, termCount = 0, 0
			} else if math.Abs(v) > 0 {
				sum, termCount = sum+v, termCount+1
			}
		}
	}
	return slices.SortedFunc(maps.Values(candidates), func(a, b *summaryCandidate) int { return cmp.Compare(a.row, b.row) })
}

// selectSummaries returns the candidates that are summaries. A label is a category
// if over a quarter of its rows fail the verification, or if all their matches
// together could be a coincidence. The rest are then verified again without it.
func (f *summaryFinder) selectSummaries(candidates []*summaryCandidate) []*summaryCandidate {
	const maxRounds = 8
	type evidence struct {
		rowCount, matchCount int
		chance               float64
	}
	for range maxRounds {
		f.verifyCandidates(candidates)
		byLabel := map[string]evidence{}
		for _, c := range candidates {
			e, seen := byLabel[c.label]
			if e.rowCount++; !seen {
				e.chance = 1
			}
			if c.isSummary {
				e.matchCount, e.chance = e.matchCount+1, e.chance*c.chance
			}
			byLabel[c.label] = e
		}
		count, isOrdinary := len(candidates), f.findOrdinaryRows()
		candidates = slices.DeleteFunc(candidates, func(c *summaryCandidate) bool {
			e := byLabel[c.label]
			return c.label != "" && e.matchCount > 0 && 4*e.matchCount < 3*e.rowCount
		})
		if len(candidates) < count {
			continue // those false matches may have weakened the evidence for the others
		}
		candidates = slices.DeleteFunc(candidates, func(c *summaryCandidate) bool {
			e := byLabel[c.label]
			if c.label == "" {
				return c.isSummary && isOrdinary[c.row]
			}
			return e.matchCount > 0 && e.chance > f.getMaxChance(c, e.rowCount)
		})
		if len(candidates) == count {
			return slices.DeleteFunc(candidates, func(c *summaryCandidate) bool { return !c.isSummary })
		}
	}
	return nil
}

// getMaxChance returns the highest probability of a coincidence at which c, whose
// label occurs in labelRowCount rows, is a summary. A lone "N", "SE" or "Max" is more
// often a category than a statistic, and a sum or mean at the table's end less often.
func (f *summaryFinder) getMaxChance(c *summaryCandidate, labelRowCount int) float64 {
	isAlone := (c.row == 0 || !f.isSummary[c.row-1]) && (c.row == f.rowCount-1 || !f.isSummary[c.row+1])
	switch {
	case isAlone && c.statistics&(statisticSum|statisticMean|statisticMedian) == 0:
		return maxLoneChance
	case labelRowCount == 1 && !slices.Contains(f.isSummary[c.row:], false):
		return maxFooterChance
	}
	return maxChance
}

// findOrdinaryRows marks the summaries that have, in every one of f.keyBuilders, a token
// that a row of data has too. It marks none if there is no such column.
func (f *summaryFinder) findOrdinaryRows() map[int]bool {
	isOrdinary, sharedCounts := map[int]bool{}, map[int]int{}
	if !slices.Contains(f.isSummary, true) {
		return nil
	}
	for _, builder := range f.keyBuilders {
		summaryKeys, dataKeys := map[int]string{}, map[string]bool{}
		builder.FindTokens(func(_ string, rowCount int) bool { return rowCount > 1 }, func(row int, key string) {
			if f.isSummary[row] {
				summaryKeys[row] = key
			} else {
				dataKeys[key] = true
			}
		})
		for row, key := range summaryKeys {
			if dataKeys[key] {
				sharedCounts[row]++
				isOrdinary[row] = sharedCounts[row] == len(f.keyBuilders)
			}
		}
	}
	return isOrdinary
}

// verifyCandidates sets isSummary and chance in each candidate, in row order. It
// compares a row with the rows since each earlier block of summaries, nearest first.
func (f *summaryFinder) verifyCandidates(candidates []*summaryCandidate) {
	const maxGroupsBack = 50
	clear(f.isSummary)
	groupStarts, blockEnd := []int{0}, 0 // blockEnd is the row after the latest summary
	var blockLabels []string
	for _, c := range candidates {
		isInBlock := c.row == blockEnd && blockEnd > 0
		if !isInBlock && blockEnd > groupStarts[len(groupStarts)-1] {
			groupStarts = append(groupStarts, blockEnd)
		}
		isAtEnd := c.row >= f.rowCount-maxFooterRows
		if c.isSummary = false; !isInBlock {
			blockLabels = blockLabels[:0]
		}
		if isAtEnd && c.label != "" {
			c.chance, c.isSummary = f.verifyByKey(c)
		}
		if !c.isSummary && c.label != "" && slices.Contains(blockLabels, c.label) {
			continue // the same rows are not summarised twice in the same way
		}
		if c.row == 0 && c.statistics&statisticSum != 0 {
			c.chance, c.isSummary = f.verifyRow(&summaryCandidate{statistics: statisticSum, label: c.label}, iterateRange(1, f.rowCount))
		}
		for k := len(groupStarts) - 1; k >= 0 && !c.isSummary && (f.budget > 0 || isAtEnd); k-- {
			if k == 0 || k >= len(groupStarts)-maxGroupsBack && f.budget > 0 {
				c.chance, c.isSummary = f.verifyRow(c, iterateRange(groupStarts[k], c.row))
			}
		}
		if isInBlock && c.label != "" && (c.isSummary || c.statistics&statisticOther != 0) || c.label != "" && c.row == f.rowCount-1 && (c.isAmongValues || !f.hasNumber(c.row)) && c.statistics&(statisticSum|statisticMean) != 0 {
			c.isSummary, c.chance = true, 0
		}
		if c.isSummary {
			f.isSummary[c.row], blockEnd, blockLabels = true, c.row+1, append(blockLabels, c.label)
		}
	}
}

// verifyByKey compares the candidate with each group of earlier rows whose key it names,
// in its label ("Mean control") or in the key's own column.
func (f *summaryFinder) verifyByKey(c *summaryCandidate) (chance float64, matches bool) {
	for _, builder := range f.keyBuilders {
		rowsByKey, ownKey := map[string][]int{}, ""
		builder.FindTokens(func(_ string, rowCount int) bool { return rowCount > 1 }, func(row int, key string) {
			if row < c.row {
				rowsByKey[key] = append(rowsByKey[key], row)
			} else if row == c.row {
				ownKey = key
			}
		})
		for _, key := range slices.Sorted(maps.Keys(rowsByKey)) {
			if key != c.label && (key == ownKey || strings.Contains(c.label, key)) {
				if chance, matches = f.verifyRow(c, slices.Values(rowsByKey[key])); matches {
					return chance, true
				}
			}
		}
	}
	return 1, false
}

func iterateRange(start, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := start; i < end; i++ {
			if !yield(i) {
				return
			}
		}
	}
}

// verifyRow compares the candidate with the statistics of the given rows.
// At least half of a labelled row's numbers must match, since a year or a
// rate is not summed. With no label all must, and two must be sums of several terms.
func (f *summaryFinder) verifyRow(c *summaryCandidate, rows iter.Seq[int]) (chance float64, matches bool) {
	chance, unlabelledChance := 1, 1.0
	var matchCount, mismatchCount, longSumCount, cellCount int
	for _, getValues := range f.columns {
		values := getValues()
		v := values[c.row]
		if math.IsNaN(v) {
			continue
		}
		terms := f.collectTerms(values, rows)
		if len(terms) < 2 {
			continue
		}
		cellCount += len(terms)
		sum := kernel.SumVector(terms)
		columnChance, ok := estimateChance(v, terms, c.statistics)
		switch {
		case !ok && c.label != "" && c.statistics&statisticSum != 0 && isPlausibleSum(v, sum, terms):
			matchCount, chance = matchCount+1, chance*maxChance*2
		case !ok && c.label != "" && v == slices.Min(terms) && v == slices.Max(terms): // the group's key
		case !ok:
			mismatchCount++
		case columnChance < 0.5: // any row would match the rounded mean of zeros and ones
			matchCount, chance = matchCount+1, chance*columnChance
			if math.Abs(v) > 1.2*max(slices.Max(terms), -slices.Min(terms)) && len(slices.DeleteFunc(terms, func(term float64) bool { return term == 0 })) >= minSumTerms {
				// A row of data is as likely to come this close as the discrepancy is large, whatever tolerance let it match.
				discrepancy := max(getRoundingError(v), math.Abs(v-sum))
				longSumCount, unlabelledChance = longSumCount+1, unlabelledChance*2*discrepancy/math.Abs(v)
			}
		}
		if c.label == "" && mismatchCount > 0 || mismatchCount > matchCount+3 {
			break
		}
	}
	if c.label == "" {
		matches = mismatchCount == 0 && longSumCount >= 2 && unlabelledChance <= maxUnlabelledChance
	} else {
		matches = matchCount > 0 && matchCount >= mismatchCount
	}
	if !matches {
		f.budget -= cellCount + 1
	}
	// The matching columns could have been any of those compared.
	return chance * math.Pow(float64(matchCount+mismatchCount), float64(mismatchCount)), matches
}

// collectTerms returns the numbers in those of rows that are data, valid until the next call.
func (f *summaryFinder) collectTerms(values []float64, rows iter.Seq[int]) []float64 {
	f.terms = slices.Grow(f.terms[:0], f.rowCount)
	for i := range rows {
		if !f.isSummary[i] && !math.IsNaN(values[i]) {
			f.terms = append(f.terms, values[i])
		}
	}
	return f.terms
}

// isPlausibleSum accepts a total that is out of date, or that covers rows which were
// filtered out: it is near the sum of the terms, and over twice the largest.
func isPlausibleSum(v, sum float64, terms []float64) bool {
	return len(terms) >= minSumTerms && slices.Min(terms) >= 0 && v > 2*slices.Max(terms) && v > 0.7*sum && v < 3*sum
}

func (f *summaryFinder) hasNumber(row int) bool {
	return slices.ContainsFunc(f.columns, func(getValues func() []float64) bool { return !math.IsNaN(getValues()[row]) })
}

// addAdjacentNotes returns the ascending rows of the summaries and, if they end the
// table, of the rows without numbers around them, such as a heading "Statistics".
func (f *summaryFinder) addAdjacentNotes(summaries []*summaryCandidate) (rows []int) {
	footerStart := f.rowCount
	for footerStart > max(f.rowCount-maxFooterRows, 0) && (f.isSummary[footerStart-1] || !f.hasNumber(footerStart-1)) {
		footerStart--
	}
	if first := slices.Index(f.isSummary[footerStart:], true); first < 0 {
		footerStart = f.rowCount
	} else if len(f.columns) < 3 || first > 1 {
		footerStart += first // with so few numbers, a row of data may lack them all
	}
	for _, c := range summaries {
		if c.row < footerStart {
			rows = append(rows, c.row)
		}
	}
	for row := footerStart; row < f.rowCount; row++ {
		rows = append(rows, row)
	}
	return rows
}
