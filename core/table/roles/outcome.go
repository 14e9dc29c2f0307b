package roles

import (
	"cmp"
	"math"
	"slices"

	"pare/core/table"
)

// maxClasses is the maximum number of distinct values in a column that is guessed to hold classes.
const maxClasses = 50

// FindLabelOutcome returns the index of the column of a label file that is most likely the
// outcome, or -1. Failing a name that says so, it takes the column with the fewest
// classes that is not a usual covariate, and never one that names a subject.
func FindLabelOutcome(t *table.Table) int {
	k := newRoleAssigner(t)
	var candidates []int
	for j, n := range k.names {
		if len(t.Columns) == 1 || n.containsAny(outcomeWords) || !n.isSubject() && !n.isKey() {
			candidates = append(candidates, j)
		}
	}
	if j := k.findByName(candidates, false); j >= 0 {
		return j
	}
	countClasses := func(j int) int { return k.counter.CountDistinct(&t.Columns[j], t.RowCount, maxClasses+1) }
	if len(t.Columns) == 1 && countClasses(0) <= maxClasses {
		return 0
	}
	candidates = slices.DeleteFunc(candidates, func(j int) bool { return !k.hasClassValues(j) })
	if len(candidates) == 0 {
		return -1
	}
	rankName := func(j int) int {
		if k.names[j].containsAny(designWords) {
			return 0
		} else if k.names[j].containsAny(covariateWords) {
			return 2
		}
		return 1
	}
	return slices.MinFunc(candidates, func(a, b int) int {
		return cmp.Or(cmp.Compare(rankName(a), rankName(b)), cmp.Compare(countClasses(a), countClasses(b)))
	})
}

// chooseOutcome gives the role Outcome to the most likely feature, and ignores other columns that are named like an
// outcome.
func (k *roleAssigner) chooseOutcome() {
	var candidates []int
	for j := range k.Columns {
		if c := &k.Columns[j]; c.Role == table.Feature && !c.Sparse {
			candidates = append(candidates, j)
		}
	}
	inputCount := 0
	for j := range k.Columns {
		if k.Columns[j].Role == table.Feature || k.Columns[j].RoleReason == reasonText {
			inputCount++
		}
	}
	if inputCount < 2 || len(candidates) == 0 {
		return
	}
	if k.FindByRole(table.Outcome) == nil {
		last := len(k.Columns) - 1
		j, reason := k.findByName(candidates, !slices.Contains(candidates, last) || !k.hasClassValues(last)), reasonName
		if j < 0 {
			j = k.findNamedMeasurement(candidates)
		}
		if j < 0 && !slices.ContainsFunc(candidates, func(j int) bool { return k.names[j].equalsAny(outcomeWords) }) {
			j, reason = k.findByPosition(candidates)
		}
		if j >= 0 && !k.isDescriptiveCategory(j, candidates) {
			k.Columns[j].Role, k.Columns[j].RoleReason = table.Outcome, reason
		}
	}
	for _, j := range candidates {
		if c := &k.Columns[j]; c.Role == table.Feature && k.names[j].equalsAny(outcomeWords) {
			if c.Role, c.RoleReason = table.Ignored, reasonSecondOutcome; k.counter.CountDistinct(c, k.RowCount, maxClasses+1) > maxClasses || !areIntegers(c.Values) {
				c.RoleReason = reasonNumericOutcome
			}
		}
	}
	k.ignoreTrailingOutcomes(candidates)
}

// findByName returns the index, among candidates, of a column named like an outcome, or -1. Stronger words take
// precedence, and then later columns. It tries possibleOutcomeWords only if useWeakNames is set.
func (k *roleAssigner) findByName(candidates []int, useWeakNames bool) int {
	hasFewValues := func(j int) bool {
		c := &k.Columns[j]
		return c.Kind == table.Categorical || c.Kind == table.Numeric && areIntegers(c.Values) && k.counter.CountDistinct(c, k.RowCount, maxClasses+1) <= maxClasses
	}
	for _, matches := range []func(j int) bool{
		func(j int) bool { return k.names[j].equalsAny(outcomeWords) && hasFewValues(j) },
		func(j int) bool { return k.names[j].equalsAny(likelyOutcomeWords) && k.hasClassValues(j) },
		func(j int) bool { return k.names[j].endsWithAny(outcomeWords) && k.hasClassValues(j) },
		func(j int) bool {
			return useWeakNames && k.names[j].containsAny(possibleOutcomeWords) && k.hasClassValues(j)
		},
	} {
		for _, j := range slices.Backward(candidates) {
			if matches(j) {
				return j
			}
		}
	}
	return -1
}

// findNamedMeasurement returns the index of the last candidate that is named like a numeric outcome, or -1.
func (k *roleAssigner) findNamedMeasurement(candidates []int) int {
	for _, j := range slices.Backward(candidates) {
		if k.names[j].equalsAny(numericOutcomeWords) {
			return j
		}
	}
	return -1
}

// findByPosition returns the index of the last or the first candidate and the reason, or -1. The first takes
// precedence if it is the only categorical column among columns of small integers.
func (k *roleAssigner) findByPosition(candidates []int) (int, string) {
	first, last := candidates[0], candidates[len(candidates)-1]
	isFirstDistinctive := k.Columns[first].Kind == table.Categorical && len(candidates) > 2 &&
		!slices.ContainsFunc(candidates[1:], func(j int) bool { return k.Columns[j].Kind == table.Categorical || !k.hasClassValues(j) }) &&
		k.counter.CountDistinct(&k.Columns[last], k.RowCount, 3) > 2
	switch {
	case k.hasClassValues(last) && !isFirstDistinctive && first != last:
		return last, reasonLastColumn
	case k.hasClassValues(first):
		return first, reasonFirstColumn
	}
	return -1, ""
}

// isDescriptiveCategory reports whether column j has many levels, and is one of several categorical candidates, as a
// city or a building class is. It is then the outcome only if it is last, has an outcome's whole name, or is the only
// one with part of such a name.
func (k *roleAssigner) isDescriptiveCategory(j int, candidates []int) bool {
	const minLevelCount, minCategoricalCount = 6, 3
	words := slices.Concat(outcomeWords, possibleOutcomeWords)
	hasRivalName := slices.ContainsFunc(candidates, func(index int) bool { return index != j && k.names[index].containsAny(words) })
	if n := k.names[j]; j == candidates[len(candidates)-1] || n.equalsAny(words) || n.equalsAny(likelyOutcomeWords) || n.containsAny(words) && !hasRivalName {
		return false
	}
	categorical := slices.DeleteFunc(slices.Clone(candidates), func(index int) bool { return k.Columns[index].Kind != table.Categorical })
	return len(categorical) >= minCategoricalCount && slices.Contains(categorical, j) &&
		k.counter.CountDistinct(&k.Columns[j], k.RowCount, minLevelCount) >= minLevelCount
}

// hasClassValues reports whether column j has few distinct values, each repeated, that are categories or small
// integers.
func (k *roleAssigner) hasClassValues(j int) bool {
	c := &k.Columns[j]
	minRepeats := 2
	if c.Kind != table.Categorical {
		minRepeats = 4
		if c.Kind != table.Numeric || slices.ContainsFunc(c.Values, func(v float64) bool { return v < -1 || v > maxClasses || v-math.Floor(v) > 0 }) {
			return false
		}
	}
	distinct, nonMissingCount := k.counter.CountDistinct(c, k.RowCount, maxClasses+1), k.RowCount-c.MissingCount()
	return distinct >= 2 && distinct <= maxClasses && minRepeats*distinct <= nonMissingCount && (c.Kind == table.Categorical || distinct <= 30)
}

// ignoreTrailingOutcomes handles tables that end in several outcomes, as clinical ones often do. Names do not
// identify those, but missing values do: where nearly every input has some, a final run of coded columns with almost
// none was recorded by another process.
func (k *roleAssigner) ignoreTrailingOutcomes(candidates []int) {
	if k.Columns[candidates[len(candidates)-1]].Role != table.Outcome || k.RowCount < 100 {
		return
	}
	start := len(candidates) - 1
	for index := start - 1; index >= max(start-2, 0) && k.hasClassValues(candidates[index]); index-- {
		if 500*k.Columns[candidates[index]].MissingCount() <= k.RowCount {
			start = index // the run may skip single columns with more missing values
		}
	}
	if len(candidates)-start < 3 || start < 20 {
		return
	}
	completeCount := 0
	for _, j := range candidates[:start] {
		if !slices.ContainsFunc(k.Columns[j].Values, math.IsNaN) {
			if completeCount++; 10*completeCount > start {
				return
			}
		}
	}
	for _, j := range candidates[start : len(candidates)-1] {
		k.Columns[j].Role, k.Columns[j].RoleReason = table.Ignored, reasonTrailingOutcome
	}
}
