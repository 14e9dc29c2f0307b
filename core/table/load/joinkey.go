package load

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
	"pare/core/table/roles"
)

// joinByOrder is the value of the setting “join” that pairs rows by position.
const joinByOrder = "order"

// rowMatching pairs each row of the data with a row of a label file.
type rowMatching struct {
	// dataKey and labelKey are nil for a join by position.
	dataKey, labelKey *table.Column
	// labelRows[i] is the label row of data row i, or -1.
	labelRows  []int
	matchCount int
	// conflictingKey is a key that two different label rows have, or "".
	conflictingKey string
	evidence       keyEvidence
}

// keyEvidence ranks the reasons to believe that two columns are the key.
type keyEvidence int

const (
	// rowCounter is a column that numbers the rows of its own file, so it matches whatever their order.
	rowCounter keyEvidence = iota
	// unnamedIntegers is a label column of distinct integers that is not named as a key, so it
	// may be a rank or a run order. Like a row counter, it is offered but never chosen.
	unnamedIntegers
	// sequentialKey looks like a row counter, but its name or the lack of any other key speaks for it.
	sequentialKey
	equalValues
	equalNames
)

// String returns the value of the setting “join” that gives this matching.
func (m rowMatching) String() string {
	switch {
	case m.dataKey == nil:
		return joinByOrder
	case m.dataKey.Name == m.labelKey.Name:
		return m.dataKey.Name
	}
	return m.dataKey.Name + "=" + m.labelKey.Name
}

func (m rowMatching) toFix() table.Fix {
	return table.Fix{Title: "Join " + cell.QuoteText(m.dataKey.Name) + " to " + cell.QuoteText(m.labelKey.Name), Setting: "join", Value: m.String()}
}

// includesPairs reports whether m makes every pair that other makes.
func (m rowMatching) includesPairs(other rowMatching) bool {
	return slices.EqualFunc(m.labelRows, other.labelRows, func(row, otherRow int) bool { return otherRow < 0 || row == otherRow })
}

// findMatching follows join, the setting, or else chooses the key from the evidence.
func findMatching(data, labels *table.Table, join string) (rowMatching, error) {
	if join != "" && join != joinByOrder {
		return matchNamedKeys(data, labels, join)
	}
	var candidates []rowMatching
	if join == "" {
		candidates = listKeyCandidates(data, labels)
	}
	if len(candidates) > 0 && candidates[0].evidence >= sequentialKey {
		return chooseMatching(candidates)
	}
	if data.RowCount == labels.RowCount && (join == joinByOrder || len(labels.Columns) == 1) {
		m := rowMatching{labelRows: make([]int, data.RowCount), matchCount: data.RowCount}
		for i := range m.labelRows {
			m.labelRows[i] = i
		}
		return m, nil
	}
	return rowMatching{}, newNoKeyError(data, labels, candidates)
}

func matchNamedKeys(data, labels *table.Table, join string) (rowMatching, error) {
	dataName, labelName, hasBoth := strings.Cut(join, "=")
	if !hasBoth || data.FindColumn(join) != nil {
		dataName, labelName = join, join
	}
	reset := []table.Fix{{Title: "Detect the key", Setting: "join"}}
	if data.FindColumn(dataName) == nil || labels.FindColumn(labelName) == nil {
		return rowMatching{}, &table.FixError{Fixes: reset,
			Message: fmt.Sprintf("the join needs %s in the data and %s in the labels: check the names", cell.QuoteText(dataName), cell.QuoteText(labelName))}
	}
	if m := matchRows(data, labels, data.FindColumn(dataName), labels.FindColumn(labelName)); m.matchCount > 0 {
		return m, nil
	}
	return rowMatching{}, &table.FixError{Fixes: reset,
		Message: fmt.Sprintf("no value of its %s is in the data's %s: choose other columns to join by", cell.QuoteText(labelName), cell.QuoteText(dataName))}
}

// newNoKeyError offers the joins that are possible but unsafe, given candidates with weak evidence.
func newNoKeyError(data, labels *table.Table, candidates []rowMatching) error {
	err := &table.FixError{Message: fmt.Sprintf("it shares no key with the data, and has %s for the data's %s: give both files a column of the same ids",
		result.FormatCount(labels.RowCount, "row"), result.FormatInteger(data.RowCount))}
	if data.RowCount == labels.RowCount {
		err.Message = "it shares no key with the data: name the columns to join by, or join the rows in order"
		err.Fixes = []table.Fix{{Title: "Join the rows in order", Setting: "join", Value: joinByOrder}}
	}
	if len(candidates) > 0 {
		err.Message += ". Only row numbers match, as they would in any order"
	}
	for _, candidate := range candidates[:min(len(candidates), 3)] {
		err.Fixes = append(err.Fixes, candidate.toFix())
	}
	headings := cell.BuildStringColumn("", table.Text, len(data.Columns), func(j int) string { return data.Columns[j].Name })
	for _, key := range listLabelKeys(labels) {
		if 2*matchRows(&table.Table{RowCount: len(data.Columns)}, labels, &headings, key).matchCount > labels.RowCount {
			return &table.FixError{
				Message: fmt.Sprintf("its %s names the data's columns, not its rows: transpose the data", cell.QuoteText(key.Name)),
				Fixes:   []table.Fix{{Title: "Transpose the data", Setting: "transpose", Value: "true"}},
			}
		}
	}
	return err
}

// chooseMatching takes the first of the sorted candidates, or one that extends it. It
// returns an error if another with comparable evidence pairs the rows differently.
func chooseMatching(candidates []rowMatching) (rowMatching, error) {
	best := candidates[0]
	for _, other := range candidates[1:] {
		switch {
		case other.evidence == rowCounter || other.conflictingKey != "" || best.includesPairs(other):
		case other.includesPairs(best):
			best = other
		case best.isContestedBy(other):
			return rowMatching{}, &table.FixError{
				Message: fmt.Sprintf("two keys pair its rows with the data differently, %s and %s: choose one with the setting “join”",
					cell.QuoteText(best.String()), cell.QuoteText(other.String())),
				Fixes: []table.Fix{best.toFix(), other.toFix()},
			}
		}
	}
	return best, nil
}

// isContestedBy reports whether other, which has at most the evidence of m, is too plausible to overrule.
func (m rowMatching) isContestedBy(other rowMatching) bool {
	switch {
	case 2*other.matchCount < m.matchCount:
		return false
	case other.evidence == unnamedIntegers:
		return m.evidence == sequentialKey && !strings.EqualFold(m.dataKey.Name, m.labelKey.Name)
	}
	hasCounter := roles.IsRowCounter(m.dataKey) || roles.IsRowCounter(m.labelKey)
	return other.evidence == m.evidence || other.matchCount > 2*m.matchCount || hasCounter && other.evidence >= equalValues
}

// maxKeyColumns bounds the columns of each file that are tried against every key of the other.
const maxKeyColumns = 8

// listKeyCandidates returns the pairs of columns that could be the key, the most likely first.
func listKeyCandidates(data, labels *table.Table) []rowMatching {
	var dataKeys []*table.Column
	byName := map[string]*table.Column{}
	for j := range data.Columns {
		c := &data.Columns[j]
		if name := strings.ToLower(c.Name); byName[name] == nil && !cell.IsUnnamed(c.Name) {
			byName[name] = c
		}
		if len(dataKeys) < maxKeyColumns && canBeKey(data, c) && (j == 0 || roles.IsKeyName(c.Name) || isMostlyDistinct(c, data.RowCount)) {
			dataKeys = append(dataKeys, c)
		}
	}
	var candidates []rowMatching
	labelKeys := listLabelKeys(labels)
	tryPair := func(dataKey, labelKey *table.Column, haveEqualNames bool) {
		m := matchRows(data, labels, dataKey, labelKey)
		// Numbers in unrelated columns agree by chance, so nearly all must match unless the names vouch for them.
		isVouchedFor := dataKey.Kind != table.Numeric || haveEqualNames && (roles.IsKeyName(dataKey.Name) || labelKey == &labels.Columns[0])
		if m.matchCount > 0 && (isVouchedFor || 10*m.matchCount >= 9*min(data.RowCount, labels.RowCount)) {
			m.evidence = m.weighEvidence(haveEqualNames, data.RowCount == labels.RowCount && len(labelKeys) == 1)
			if !haveEqualNames && !slices.Contains(labelKeys, labelKey) {
				m.evidence = min(m.evidence, unnamedIntegers)
			}
			candidates = append(candidates, m)
		}
	}
	for j, sharedCount := 0, 0; j < len(labels.Columns); j++ {
		labelKey := &labels.Columns[j]
		namesake := cmp.Or(data.FindColumn(labelKey.Name), byName[strings.ToLower(labelKey.Name)])
		if cell.IsUnnamed(labelKey.Name) {
			namesake = nil
		}
		if namesake != nil && sharedCount < maxKeyColumns && isMostlyDistinct(labelKey, labels.RowCount) {
			sharedCount++
			tryPair(namesake, labelKey, true)
		}
		hasDistinctNumbers := j < maxKeyColumns && labelKey.Kind == table.Numeric && new(table.DistinctCounter).CountDistinct(labelKey, labels.RowCount, labels.RowCount) == labels.RowCount
		for _, dataKey := range dataKeys {
			if dataKey != namesake && (slices.Contains(labelKeys, labelKey) || hasDistinctNumbers && dataKey.Kind == table.Numeric) {
				tryPair(dataKey, labelKey, false)
			}
		}
	}
	// A measurement that both files have, such as an age, repeats; the key does not.
	rank := func(m rowMatching) int {
		if m.conflictingKey != "" && m.evidence > sequentialKey && !roles.IsKeyName(m.labelKey.Name) && m.labelKey != &labels.Columns[0] {
			return 2*int(sequentialKey) - 1
		}
		return 2 * int(m.evidence)
	}
	slices.SortStableFunc(candidates, func(a, b rowMatching) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(b.matchCount, a.matchCount))
	})
	return candidates
}

func listLabelKeys(labels *table.Table) (keys []*table.Column) {
	for j := range labels.Columns {
		if c := &labels.Columns[j]; len(keys) < maxKeyColumns && canBeKey(labels, c) && isMostlyDistinct(c, labels.RowCount) {
			keys = append(keys, c)
		}
	}
	return keys
}

// canBeKey rejects numbers and times, unless c is the first column of t or is named as a key.
func canBeKey(t *table.Table, c *table.Column) bool {
	return c == &t.Columns[0] || c.Kind == table.Categorical || c.Kind == table.Text || !c.Sparse && roles.IsKeyName(c.Name)
}

func isMostlyDistinct(c *table.Column, rowCount int) bool {
	return 2*new(table.DistinctCounter).CountDistinct(c, rowCount, rowCount) > rowCount
}

// weighEvidence ranks m. isOnlyKey is true if the files have equally many rows and
// the label file has no other column that could identify them.
func (m rowMatching) weighEvidence(haveEqualNames, isOnlyKey bool) keyEvidence {
	dataCounts, labelCounts := roles.IsRowCounter(m.dataKey), roles.IsRowCounter(m.labelKey)
	switch {
	case haveEqualNames && (!dataCounts || !labelCounts):
		return equalNames
	case !dataCounts && !labelCounts:
		return equalValues
	case (!dataCounts || roles.IsKeyName(m.dataKey.Name)) && (!labelCounts || roles.IsKeyName(m.labelKey.Name)),
		isOnlyKey && (dataCounts && labelCounts || cell.IsUnnamed(m.dataKey.Name) && cell.IsUnnamed(m.labelKey.Name)):
		return sequentialKey
	}
	return rowCounter
}

// matchRows pairs rows whose keys are equal. It then pairs those left over whose keys
// differ only as normalizeKey allows, where exactly one spelling on each side does so.
func matchRows(data, labels *table.Table, dataKey, labelKey *table.Column) rowMatching {
	m := rowMatching{dataKey: dataKey, labelKey: labelKey, labelRows: slices.Repeat([]int{-1}, data.RowCount)}
	rowByKey := map[string]int{}
	for i := range labels.RowCount {
		key := trimFITSPath(labelKey.FormatCell(i))
		if first, seen := rowByKey[key]; !seen {
			rowByKey[key] = i
		} else if key != "" && m.conflictingKey == "" && slices.ContainsFunc(labels.Columns, func(c table.Column) bool { return c.FormatCell(i) != c.FormatCell(first) }) {
			m.conflictingKey = key
		}
	}
	delete(rowByKey, "")
	dataKeys := make([]string, data.RowCount)
	for i := range dataKeys {
		dataKeys[i] = trimFITSPath(dataKey.FormatCell(i))
		if row, found := rowByKey[dataKeys[i]]; found {
			m.labelRows[i] = row
			m.matchCount++
		}
	}
	if m.matchCount == data.RowCount {
		return m
	}
	dataSpellings, labelSpellings := indexSpellings(slices.Values(dataKeys)), indexSpellings(maps.Keys(rowByKey))
	for i, key := range dataKeys {
		if m.labelRows[i] >= 0 {
			continue
		}
		if normalized := normalizeKey(key); dataSpellings[normalized] != "" && labelSpellings[normalized] != "" {
			m.labelRows[i] = rowByKey[labelSpellings[normalized]]
			m.matchCount++
		}
	}
	return m
}

// indexSpellings maps each normalized key to its spelling, or to "" if it has several.
func indexSpellings(keys iter.Seq[string]) map[string]string {
	spellings := map[string]string{}
	for key := range keys {
		normalized := normalizeKey(key)
		if spelling, seen := spellings[normalized]; seen && spelling != key {
			key = ""
		}
		spellings[normalized] = key
	}
	return spellings
}

// normalizeKey removes what programs change in an id: letter case, the leading zeros
// that a spreadsheet drops, and what R changes in a heading: it turns hyphens and spaces
// into points, and puts an X before a digit.
func normalizeKey(key string) string {
	if len(key) > 1 && key[0] == 'X' && key[1] >= '0' && key[1] <= '9' {
		key = key[1:]
	}
	return strings.Map(func(r rune) rune {
		if r == '-' || r == ' ' || r == '_' {
			return '.'
		}
		return unicode.ToLower(r)
	}, cmp.Or(strings.TrimLeft(key, "0"), key[:min(len(key), 1)]))
}

// trimFITSPath removes the directory and the extension from the name of a FITS file.
func trimFITSPath(key string) string {
	for _, extension := range []string{".fits", ".fit"} {
		if stem, ok := strings.CutSuffix(strings.TrimSuffix(key, ".gz"), extension); ok {
			return stem[strings.LastIndexAny(stem, `/\`)+1:]
		}
	}
	return key
}
