package roles

import (
	"math"
	"slices"

	"pare/core/table"
)

// classLabels is an outcome as classes: classIndex[i] is the index of row i in names and counts, or -1 if its
// outcome is missing.
type classLabels struct {
	classIndex   []int32
	names        []string
	counts       []int
	indexByValue map[float64]int32
}

// maxIntegerClasses is the maximum number of distinct integers in a numeric outcome that holds classes.
const maxIntegerClasses = 20

// IsClassOutcome reports whether c, which has rowCount rows, holds classes by default
// when it is the outcome. A numeric column does if it has at most 20 distinct integers.
func IsClassOutcome(c *table.Column, rowCount int) bool {
	return c.Kind != table.Numeric || areIntegers(c.Values) && new(table.DistinctCounter).CountDistinct(c, rowCount, maxIntegerClasses+1) <= maxIntegerClasses
}

// isCodedOutcome reports whether a numeric outcome that is not classes may still have been
// recoded: it has fewer values than a group has levels, or small consecutive integers.
func isCodedOutcome(c *table.Column, rowCount int) bool {
	count := new(table.DistinctCounter).CountDistinct(c, rowCount, maxClasses+1)
	return count < minImplicitGroups || count <= maxClasses && areIntegers(c.Values) &&
		!slices.ContainsFunc(c.Values, func(v float64) bool { return v < 0 || v > float64(count) })
}

// readClasses returns nil if there is no outcome, or it is a measurement or has too many levels.
func readClasses(t *table.Table) *classLabels {
	c := t.FindByRole(table.Outcome)
	if c == nil || c.Kind == table.Text || !IsClassOutcome(c, t.RowCount) && !isCodedOutcome(c, t.RowCount) {
		return nil
	}
	index := map[float64]int32{}
	// recent is a direct-mapped cache of index, whose lookups are slow in WebAssembly.
	var recent [256]struct {
		value float64
		class int32
		isSet bool
	}
	y := &classLabels{classIndex: make([]int32, t.RowCount), indexByValue: index}
	for i, v := range c.DenseValues(t.RowCount) {
		if math.IsNaN(v) {
			y.classIndex[i] = -1
			continue
		}
		entry := &recent[math.Float64bits(v)*0x9e3779b97f4a7c15>>56]
		class, seen := entry.class, entry.isSet && entry.value == v
		if !seen {
			class, seen = index[v]
		}
		if !seen {
			if class = int32(len(y.names)); class == maxLevels {
				return nil
			}
			index[v], y.names, y.counts = class, append(y.names, c.FormatCell(i)), append(y.counts, 0)
		}
		entry.value, entry.class, entry.isSet = v, class, true
		y.classIndex[i] = class
		y.counts[class]++
	}
	return y
}

// countMinorityRows returns the sum of counts without its largest element.
func countMinorityRows(counts []int) (rows int) {
	largest := 0
	for _, n := range counts {
		rows, largest = rows+n, max(largest, n)
	}
	return rows - largest
}

// similarity classifies how well a column determines the outcome.
type similarity int

const (
	dissimilar similarity = iota
	// nearCopy has at most 2k+2 values for k classes, and predicts the class with almost no errors.
	nearCopy
	// exactCopy maps one-to-one to the classes.
	exactCopy
)

func (y *classLabels) compareColumn(c *table.Column, counter *table.DistinctCounter) similarity {
	rows, k, minorityCount := len(y.classIndex), len(y.names), countMinorityRows(y.counts)
	if c.Kind == table.Text || k < 2 || c.Sparse && 2*len(c.Values) < minorityCount {
		return dissimilar
	}
	maxDistinct := min(2*k+2, rows/2)
	if distinct := counter.CountDistinct(c, rows, maxDistinct+1); distinct > maxDistinct || distinct < 2 {
		return dissimilar
	}
	counts, missingCount := y.crossTabulate(c.DenseValues(rows), minorityCount/nearCopyErrorDivisor)
	majorityClasses := map[int]bool{}
	for _, byClass := range counts {
		majorityClasses[slices.Index(byClass, slices.Max(byClass))] = true
	}
	switch errorCount := countErrors(counts); {
	case len(majorityClasses) < 2 || 2*missingCount > rows || errorCount > minorityCount/nearCopyErrorDivisor:
		return dissimilar
	case errorCount == 0 && len(counts) == k && len(majorityClasses) == k:
		return exactCopy
	}
	return nearCopy
}

// A near copy makes at most 1/nearCopyErrorDivisor of the errors of the majority-class baseline.
const nearCopyErrorDivisor = 20

// crossTabulate returns counts[v][k], the number of rows with the v-th distinct value of column and class k. It
// stops early once the errors exceed maxErrors, as they do for nearly every column.
func (y *classLabels) crossTabulate(column []float64, maxErrors int) (counts [][]int, missingCount int) {
	var values []float64
	for i, v := range column {
		if i >= 64 && i&(i-1) == 0 && countErrors(counts) > maxErrors {
			break
		}
		if y.classIndex[i] < 0 {
			continue
		}
		if math.IsNaN(v) {
			missingCount++
			continue
		}
		valueIndex := slices.Index(values, v)
		if valueIndex < 0 {
			valueIndex, values, counts = len(values), append(values, v), append(counts, make([]int, len(y.names)))
		}
		counts[valueIndex][y.classIndex[i]]++
	}
	return counts, missingCount
}

// countErrors returns the number of rows that are not in the majority class of their value.
func countErrors(counts [][]int) (rows int) {
	for _, byClass := range counts {
		rows += countMinorityRows(byClass)
	}
	return rows
}

// ignoreCopies ignores each feature that is the outcome recoded or rescaled, unless
// it is in overrides. It does nothing in a table so small that a real feature could
// match the outcome by chance.
func ignoreCopies(t *table.Table, overrides map[string]table.Role) {
	outcome, y := t.FindByRole(table.Outcome), readClasses(t)
	if outcome == nil || t.RowCount < 20 || y != nil && countMinorityRows(y.counts) < 5 {
		return
	}
	var counter table.DistinctCounter
	isCopy := func(c *table.Column) bool { return y.compareColumn(c, &counter) == exactCopy }
	if y == nil {
		values := outcome.DenseValues(t.RowCount)
		maxResidual := computeResidualBound(values)
		isCopy = func(c *table.Column) bool {
			return outcome.Kind == table.Numeric && c.Kind == table.Numeric && !c.Sparse && isLinearCopy(c.Values, values, maxResidual)
		}
	}
	for j := range t.Columns {
		if c := &t.Columns[j]; c.Role == table.Feature && overrides[c.Name] == "" && isCopy(c) {
			c.Role, c.RoleReason = table.Ignored, reasonCopy
		}
	}
}

// isLinearCopy reports whether x is y in other units, up to rounding, over at least 20 rows
// that have both. It stops once the residual sum of squares of y on x exceeds maxResidual,
// which for most columns takes a few rows.
func isLinearCopy(x, y []float64, maxResidual float64) bool {
	var n, meanX, meanY, sumXX, sumYY, sumXY float64
	for i := range x {
		if math.IsNaN(x[i]) || math.IsNaN(y[i]) {
			continue
		}
		n++
		dx, dy := x[i]-meanX, y[i]-meanY
		meanX, meanY = meanX+dx/n, meanY+dy/n
		sumXX, sumYY, sumXY = sumXX+dx*(x[i]-meanX), sumYY+dy*(y[i]-meanY), sumXY+dx*(y[i]-meanY)
		if (sumYY-maxResidual)*sumXX > sumXY*sumXY { // more rows can only increase the residual
			return false
		}
	}
	return n >= 20 && sumXY*sumXY > (1-maxResidualFraction)*sumXX*sumYY
}

// maxResidualFraction is the maximum 1 - r² between a numeric outcome and a copy of it.
const maxResidualFraction = 1e-6

// computeResidualBound returns a value that no copy's residual sum of squares exceeds:
// maxResidualFraction of the sum of squares of y about its first value that is not missing.
func computeResidualBound(y []float64) (bound float64) {
	origin := math.NaN()
	for _, v := range y {
		if math.IsNaN(origin) {
			origin = v
		} else if !math.IsNaN(v) {
			bound += maxResidualFraction * (v - origin) * (v - origin)
		}
	}
	return bound
}
