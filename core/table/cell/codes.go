package cell

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"pare/core/kernel"
	"pare/core/result"
	"pare/core/table"
)

// primaryCodes are the conventional missing-value codes. secondaryCodes, such as
// 998 for "don't know", count only in a column that has a primary one.
var primaryCodes, secondaryCodes = listConventionalCodes()

func listConventionalCodes() (primary, secondary []float64) {
	primary = []float64{-9, 99.9, -99.9, 99.99, -99.99, 999.9, -999.9, 999.99, -999.99, 9999.9, -9999.9, 9999.99, -9999.99, -999.25, -32767, -32768}
	secondary = []float64{-8, -7}
	for nines := 99.0; nines < 1e9; nines = 10*nines + 9 {
		primary = append(primary, nines, -nines)
		for _, code := range []float64{nines - 1, nines - 2, nines / 9 * 8, nines / 9 * 7, nines / 9 * 6} {
			secondary = append(secondary, code, -code)
		}
	}
	slices.Sort(primary)
	slices.Sort(secondary)
	return primary, secondary
}

func isPrimaryCode(v float64) bool {
	_, found := slices.BinarySearch(primaryCodes, v)
	return found
}

// codeEndings marks the last two digits of the whole part of every conventional code.
var codeEndings = func() (isEnding [100]bool) {
	for _, code := range slices.Concat(primaryCodes, secondaryCodes) {
		isEnding[int(math.Abs(code))%100] = true
	}
	return isEnding
}()

func isConventionalCode(v float64) bool {
	if magnitude := math.Abs(v); !(magnitude < 1e9) || !codeEndings[int(magnitude)%100] {
		return false
	}
	_, found := slices.BinarySearch(secondaryCodes, v)
	return found || isPrimaryCode(v)
}

// codeCandidate is a column's conventional codes that lie far from its other values.
type codeCandidate struct {
	column *table.Column
	// codes ascends, and cellCount counts the cells that hold any of them.
	codes     []float64
	cellCount int
}

// replaceMissingCodes replaces missing-value codes by NaN, records them in each
// column's Format, and adds one notice. setting is the value of table.Import.Codes.
//
// A code must be repeated in its column, or else in enough other columns. Among
// thousands of columns a few outliers equal 99 by chance, so those need more cells.
func replaceMissingCodes(r *table.Reading, setting string) {
	const wideColumnCount, columnsPerRepeat = 1000, 50
	minCellCount := 2
	if len(r.Columns) > wideColumnCount {
		minCellCount = 3
	}
	keptNames := strings.TrimPrefix(setting, "keep:")
	var candidates []codeCandidate
	repeatCounts := map[float64]int{}
	for j := range r.Columns {
		c := &r.Columns[j]
		if candidate := findCodes(c); candidate.cellCount > 0 && (keptNames == setting || !strings.Contains(","+keptNames+",", ","+c.Name+",")) {
			candidates = append(candidates, candidate)
			for _, code := range candidate.codes {
				if candidate.cellCount >= minCellCount {
					repeatCounts[code]++
				}
			}
		}
	}
	candidates = slices.DeleteFunc(candidates, func(candidate codeCandidate) bool {
		return candidate.cellCount < minCellCount &&
			!slices.ContainsFunc(candidate.codes, func(code float64) bool { return columnsPerRepeat*repeatCounts[code] >= len(r.Columns) })
	})
	if len(candidates) == 0 {
		return
	}
	fixes := []table.Fix{{Title: "Keep them as values", Setting: "codes", Value: "keep"}}
	descriptions := make([]string, len(candidates))
	for k, candidate := range candidates {
		candidate.replaceCodes()
		name, codes := candidate.column.Name, make([]string, len(candidate.codes))
		for i, code := range candidate.codes {
			codes[i] = table.FormatNumber(code)
		}
		descriptions[k] = strings.Join(codes, ", ") + " in " + QuoteText(name) + " (" + result.FormatCount(candidate.cellCount, "cell") + ")"
		if len(candidates) > 1 && len(candidates) <= maxColumnFixes {
			value := "keep:" + name
			if keptNames != setting {
				value = setting + "," + name
			}
			fixes = append(fixes, table.Fix{Title: "Keep only in " + QuoteText(name), Setting: "codes", Value: value})
		}
	}
	r.Used.Codes = "missing"
	r.AddNotice("Missing-value codes, far from the other values of their column, were read as missing values: "+result.FormatList(descriptions, 4)+".", fixes...)
}

func (candidate codeCandidate) replaceCodes() {
	c := candidate.column
	format := *cmp.Or(c.Format, new(table.CellFormat))
	format.MissingCodes, c.Format = candidate.codes, &format
	if c.Kind == table.Numeric {
		for _, code := range candidate.codes {
			replaceByNaN(c.Values, code)
		}
		return
	}
	target := listIndices(len(c.Levels))
	for k, level := range c.Levels {
		if v, ok := ParsePlainNumber(level, '.'); ok && slices.Contains(candidate.codes, v) {
			target[k] = -1
		}
	}
	remapLevels(c, target)
}

func replaceByNaN(values []float64, code float64) {
	for i, v := range values {
		if v == code {
			values[i] = math.NaN()
		}
	}
}

func findCodes(c *table.Column) codeCandidate {
	switch {
	case c.Kind == table.Categorical:
		return findLevelCodes(c)
	case c.Kind != table.Numeric || c.Sparse:
		return codeCandidate{}
	}
	// A code is an extreme, so one cheap pass rules out nearly every column.
	low, high := kernel.FindMinMax(c.Values)
	if !isConventionalCode(low) && !isConventionalCode(high) {
		return codeCandidate{}
	}
	return findNumericCodes(c)
}

// findLevelCodes finds codes such as -99 among levels that otherwise have no digit.
func findLevelCodes(c *table.Column) codeCandidate {
	candidate := codeCandidate{column: c}
	var levelIndices []int
	for k, level := range c.Levels {
		if v, ok := ParsePlainNumber(level, '.'); ok && isConventionalCode(v) {
			candidate.codes, levelIndices = append(candidate.codes, v), append(levelIndices, k)
		} else if strings.ContainsAny(level, "0123456789") {
			return codeCandidate{}
		}
	}
	if !slices.ContainsFunc(candidate.codes, isPrimaryCode) || len(c.Levels)-len(levelIndices) < 2 {
		return codeCandidate{}
	}
	for _, count := range table.TakeElements(c.LevelCounts(), levelIndices) {
		candidate.cellCount += count
	}
	slices.Sort(candidate.codes)
	return candidate
}

// priceNames are parts of column names, in lower case, in which 99 or 999 is a usual value.
var priceNames = []string{"price", "preis", "prix", "precio", "prezzo", "preço", "prijs", "msrp"}

// valueRange describes the values of a column that are not codes.
type valueRange struct {
	low, high float64
	count     int
}

func (r *valueRange) addValues(v float64, count int) {
	r.low, r.high, r.count = min(r.low, v), max(r.high, v), r.count+count
}

// hasPrices reports whether c is named as a price, or whether most of its first values
// that are not codes end in 9 or .99.
func hasPrices(c *table.Column) bool {
	const maxSampleSize = 200
	valueCount, nineCount := 0, 0
	for _, v := range c.Values[:min(len(c.Values), maxSampleSize)] {
		if v > 0 && v < 1e12 && !isConventionalCode(v) {
			if cents := int64(math.Round(100 * v)); cents%1000 == 900 || cents%100 == 99 {
				nineCount++
			}
			valueCount++
		}
	}
	lowerName := strings.ToLower(c.Name)
	return 2*nineCount > valueCount || slices.ContainsFunc(priceNames, func(part string) bool { return strings.Contains(lowerName, part) })
}

// isFarFrom reports whether code is at least twice the nearest value and 1.5 ranges
// beyond it, or is negative where no value is.
func (r *valueRange) isFarFrom(code float64) bool {
	const minDistance, minCountForOneDigit = 1.5, 10
	span := r.high - r.low
	switch {
	case code > 0:
		return code-r.high > minDistance*span && code >= 2*r.high
	case code > -10 && r.count < minCountForOneDigit:
		return false
	}
	return r.low >= 0 || r.low-code > minDistance*span && code <= 2*r.low && code < -10
}

func findNumericCodes(c *table.Column) codeCandidate {
	const minValueCount = 4
	values, counts := valueRange{low: math.Inf(1), high: math.Inf(-1)}, map[float64]int{}
	// Most columns have one code, so its repeats are counted without a lookup.
	latestCode, repeatCount := math.NaN(), 0
	for _, v := range c.Values {
		switch {
		case v >= values.low && v <= values.high:
			values.count++
		case v == latestCode:
			repeatCount++
		case isConventionalCode(v):
			if counts[v]++; repeatCount > 0 {
				counts[latestCode] += repeatCount
			}
			latestCode, repeatCount = v, 0
		case !math.IsNaN(v):
			values.addValues(v, 1)
		}
	}
	if repeatCount > 0 {
		counts[latestCode] += repeatCount
	}
	if values.count < minValueCount || values.low == values.high {
		return codeCandidate{}
	}
	isPrice := hasPrices(c)
	// Nearest first, so that a real 99 widens the range against which 999 is tested.
	candidate := codeCandidate{column: c}
	for _, code := range slices.SortedFunc(maps.Keys(counts), func(x, y float64) int { return cmp.Or(cmp.Compare(math.Abs(x), math.Abs(y)), cmp.Compare(x, y)) }) {
		if values.isFarFrom(code) && (code < 0 || !isPrice) {
			candidate.codes, candidate.cellCount = append(candidate.codes, code), candidate.cellCount+counts[code]
		} else {
			values.addValues(code, counts[code])
		}
	}
	if !slices.ContainsFunc(candidate.codes, isPrimaryCode) {
		return codeCandidate{}
	}
	slices.Sort(candidate.codes)
	return candidate
}
