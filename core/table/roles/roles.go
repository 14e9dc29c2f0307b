// Package roles assigns safe default roles to a table's columns, and reports properties of the data that could bias
// a run.
package roles

import (
	"math"
	"slices"

	"pare/core/table"
	"pare/core/table/cell"
)

// Reasons for a role, each of which completes "because …".
const (
	reasonEmpty           = "it has no values"
	reasonTime            = "it holds dates or times"
	reasonKey             = "it names the rows"
	reasonCounter         = "it counts the rows"
	reasonGroup           = "it is an id that several rows share"
	reasonCode            = "it is an id, not a measurement"
	reasonRareLevels      = "too few rows share each of its values"
	reasonText            = "it is free text"
	reasonName            = "its name says so"
	reasonLastColumn      = "it is the last column and has few values"
	reasonFirstColumn     = "it comes first and has few values"
	reasonNumericOutcome  = "its name suggests an outcome, but it is a measurement"
	reasonSecondOutcome   = "its name suggests another outcome"
	reasonTrailingOutcome = "it is in a final block of columns with far fewer missing values than the rest, which may be more outcomes"
	reasonCopy            = "it is the outcome under another name"
	reasonCutFromOutcome  = "its values are intervals of the outcome, as if cut from it"
	reasonOnlyInput       = "it is the only input"

	reasonImplicitGroup = "it has many levels and the outcome never varies within one, so a model could score by recognising the level"
	reasonFilledGroup   = "it is written once for each block of rows, and the empty cells were given the value above"
)

// Reasons for which package prepare ignores a column even if the user made it a feature.
const (
	ReasonOutcomeSource      = "the outcome is derived from it"
	ReasonDerivedFromOutcome = "it is derived from the outcome, or from a source of the outcome"
	ReasonAnnotationFilter   = "its annotations fail a column filter"
	ReasonMissingFilter      = "it exceeds the maximum fraction of missing values"
)

// IsOutcomeCopy reports whether c was ignored as the outcome recoded, rescaled or cut.
func IsOutcomeCopy(c *table.Column) bool {
	return c.RoleReason == reasonCopy || c.RoleReason == reasonCutFromOutcome
}

// roleAssigner holds a table, and its column names as words, while roles are assigned.
type roleAssigner struct {
	*table.Table
	names   []nameWords
	counter table.DistinctCounter
}

func newRoleAssigner(t *table.Table) *roleAssigner {
	k := &roleAssigner{Table: t, names: make([]nameWords, len(t.Columns))}
	for j := range t.Columns {
		k.names[j] = splitName(t.Columns[j].Name)
	}
	return k
}

// AssignDefaultRoles assigns a role to every column of t that has none. It modifies t, which must not be shared yet.
// ResolveRoles completes the roles once the user's overrides are known.
func AssignDefaultRoles(t *table.Table) {
	k := newRoleAssigner(t)
	for j := range t.Columns {
		if c := &t.Columns[j]; c.Role == "" {
			c.Role, c.RoleReason = k.inferRole(j)
		}
	}
	k.chooseGroup()
	k.chooseOutcome()
	ignoreCopies(t, nil)
	k.chooseTextFeature()
}

// inferRole returns the role of column j and its reason, regardless of the other columns.
func (k *roleAssigner) inferRole(j int) (table.Role, string) {
	c := &k.Columns[j]
	switch {
	case c.Sparse:
		return table.Feature, ""
	case k.counter.CountDistinct(c, k.RowCount, 1) == 0:
		return table.Ignored, reasonEmpty
	case c.Kind == table.Time || c.Kind == table.Numeric && areTimestamps(c.Values, k.names[j]):
		return table.Ignored, reasonTime
	case c.Kind == table.Text:
		return table.Ignored, reasonText
	case c.Kind == table.Numeric && !areIntegers(c.Values):
		return table.Feature, ""
	}
	return k.inferDiscreteRole(j)
}

// inferDiscreteRole is inferRole for a column of categories or integers, which may be a key.
func (k *roleAssigner) inferDiscreteRole(j int) (table.Role, string) {
	c, n := &k.Columns[j], k.names[j]
	isUnnamedFirst := j == 0 && cell.IsUnnamed(c.Name)
	isKeyColumn := n.isKey() && !n.containsAny(outcomeWords) || isUnnamedFirst && c.Kind == table.Numeric && k.hasSerialNumbers(c)
	switch {
	case c.Kind == table.Numeric && !isKeyColumn && isIncrementing(c.Values) && (k.RowCount >= 20 || isUnnamedFirst && k.RowCount >= 10 || k.isRowNames(j)):
		return table.Identifier, reasonCounter
	case c.Kind == table.Numeric && !isKeyColumn && !n.equalsAny(likelyKeyWords) && !n.isSubject():
		return table.Feature, ""
	}
	distinct, nonMissingCount := k.counter.CountDistinct(c, k.RowCount, k.RowCount), k.RowCount-c.MissingCount()
	switch {
	case (isKeyColumn || n.isSubject()) && isWrittenOncePerBlock(c.Values):
		return table.Group, reasonFilledGroup
	case distinct == nonMissingCount && 2*nonMissingCount > k.RowCount && (isKeyColumn || c.Kind == table.Numeric || nonMissingCount > 2):
		return table.Identifier, reasonKey
	case (isKeyColumn || n.isSubject()) && distinct >= minGroups && distinct < nonMissingCount:
		return table.Group, reasonGroup
	case isKeyColumn && c.Kind == table.Numeric && distinct > 2:
		return table.Ignored, reasonCode
	case c.Kind == table.Categorical && (distinct > maxLevels || 2*distinct > nonMissingCount && (distinct > 20 || 10*nonMissingCount < k.RowCount && distinct > 2)):
		return table.Ignored, reasonRareLevels
	}
	return table.Feature, ""
}

const (
	// minGroups is the minimum number of groups for grouped cross-validation.
	minGroups = 5
	// maxLevels is the maximum number of levels in a default feature.
	maxLevels = 1000
)

// isRowNames reports whether column j is the first and the only one with no
// name, as R and pandas write their row numbers.
func (k *roleAssigner) isRowNames(j int) bool {
	return j == 0 && len(k.Columns) > 1 && cell.IsUnnamed(k.Columns[0].Name) && !cell.IsUnnamed(k.Columns[1].Name)
}

// hasSerialNumbers reports whether c, an unnamed first column, holds row names, or numbers of five or more digits
// that are nearly all distinct.
func (k *roleAssigner) hasSerialNumbers(c *table.Column) bool {
	distinct := k.counter.CountDistinct(c, k.RowCount, k.RowCount)
	if k.isRowNames(0) {
		return distinct == k.RowCount
	}
	longCount := 0
	for _, v := range c.Values {
		if v >= 1e4 {
			longCount++
		}
	}
	return k.RowCount >= 20 && 10*distinct >= 9*k.RowCount && 10*longCount >= 8*k.RowCount
}

func areIntegers(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v-math.Floor(v) > 0 })
}

func isIncrementing(values []float64) bool {
	for i, v := range values {
		if v != values[0]+float64(i) {
			return false
		}
	}
	return true
}

// areTimestamps reports whether values are times written as numbers: 20170527205915 or 20170527 by their digits, and
// Unix times and spreadsheet serial days if the name n agrees.
func areTimestamps(values []float64, n nameWords) bool {
	allSatisfy := func(predicate func(float64) bool) bool {
		return !slices.ContainsFunc(values, func(v float64) bool { return !math.IsNaN(v) && !predicate(v) })
	}
	isUnix := func(v float64) bool { return v >= 6e8 && v < 4e9 || v >= 6e11 && v < 4e12 }
	if n.containsAny(timeWords) && allSatisfy(isUnix) || n.containsAny([]string{"date", "timestamp"}) && allSatisfy(func(v float64) bool { return v >= 1e4 && v < 8e4 }) {
		return true
	}
	return n.equalsAny([]string{"timestamp"}) || (len(values) >= 5 || n.containsAny(timeWords)) && allSatisfy(isPackedDate) ||
		len(values) >= 20 && allSatisfy(isUnix) && slices.IsSorted(values) && areIntegers(values)
}

// isPackedDate recognises YYYYMMDD, with or without hhmm or hhmmss after it.
func isPackedDate(v float64) bool {
	if v != math.Floor(v) || v < 19000101 || v > 21001231235959 {
		return false
	}
	digits := int64(v)
	if digits > 1e13 {
		if digits%100 > 60 {
			return false
		}
		digits /= 100
	}
	if digits > 1e11 {
		if digits%100 > 59 || digits/100%100 > 23 {
			return false
		}
		digits /= 10000
	}
	month, day := digits/100%100, digits%100
	return digits >= 19000101 && digits <= 21001231 && month >= 1 && month <= 12 && day >= 1 && day <= 31
}

// chooseGroup keeps one group column: the first that names a subject, or the first.
func (k *roleAssigner) chooseGroup() {
	best := -1
	for j := range k.Columns {
		if k.Columns[j].Role == table.Group && (best < 0 || k.names[j].isSubject() && !k.names[best].isSubject()) {
			best = j
		}
	}
	for j := range k.Columns {
		if c := &k.Columns[j]; c.Role == table.Group && j != best {
			c.Role, c.RoleReason = table.Ignored, reasonCode
		}
	}
}

// chooseTextFeature makes the text column with the most bytes a feature if the table has no other feature.
func (k *roleAssigner) chooseTextFeature() {
	if k.FindByRole(table.Feature) != nil {
		return
	}
	var best *table.Column
	maxSize := 0
	for j := range k.Columns {
		c, size := &k.Columns[j], 0
		for _, text := range c.Text {
			size += len(text)
		}
		if c.RoleReason == reasonText && size > maxSize {
			best, maxSize = c, size
		}
	}
	if best != nil {
		best.Role, best.RoleReason = table.Feature, reasonOnlyInput
	}
}
