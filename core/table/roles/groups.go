package roles

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"pare/core/table"
)

const (
	// minImplicitGroups is the minimum number of repeated levels in a column that is
	// a group by its values alone. With fewer, it is a predictive category.
	minImplicitGroups = 10
	// maxFalseGroupRate bounds the probability that any column of a table passes
	// for a group although the outcome is independent of it.
	maxFalseGroupRate = 1e-3
)

// level describes the rows that share one value of a candidate group column.
type level struct {
	value, outcome float64
	rowCount       int
}

// groupCandidate is a column within whose levels the outcome is constant.
type groupCandidate struct {
	index  int
	values []float64
	levels []level
	// isCode is false for integers that may be a measurement of each subject, such as an income.
	isCode bool
}

// assignImplicitGroup gives the role Group to a many-levelled column within whose
// levels the outcome is constant. A model that sees rows of one level in both the
// training and the test set scores by recognizing the level. Of several such columns
// it takes the coarsest. Columns in overrides keep their roles. source is t
// before any row was excluded.
func assignImplicitGroup(t, source *table.Table, overrides map[string]table.Role) {
	outcome, current := t.FindByRole(table.Outcome), t.FindByRole(table.Group)
	if outcome == nil || outcome.Kind == table.Text || current != nil && (overrides[current.Name] != "" || current.Kind == table.Text) {
		return
	}
	y := outcome.DenseValues(t.RowCount)
	var candidates []groupCandidate
	for j := range t.Columns {
		c := &t.Columns[j]
		if c.Role != table.Feature && c.Role != table.Ignored || overrides[c.Name] != "" || c.Sparse || c.Kind == table.Text || c.RoleReason == reasonCopy {
			continue
		}
		// The first rows reject most measurements, which spares a pass over each.
		if c.Kind == table.Numeric && !areIntegers(c.Values[:min(t.RowCount, 32)]) {
			continue
		}
		values := c.Values
		if c.Kind == table.Categorical {
			values, _ = fillBlocks(t, source, j)
		}
		if levels := collectLevels(values, y); len(levels) >= minImplicitGroups && (c.Kind != table.Numeric || areIntegers(values)) {
			candidates = append(candidates, groupCandidate{j, values, levels, c.Kind == table.Categorical || isConsecutive(levels)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b groupCandidate) int {
		if a.isCode == b.isCode {
			return cmp.Compare(len(a.levels), len(b.levels))
		} else if a.isCode {
			return -1
		}
		return 1
	})
	for _, candidate := range candidates {
		if !candidate.isGroup(t, outcome, current) {
			continue
		}
		if current != nil {
			current.Role, current.RoleReason = table.Ignored, reasonCode
		}
		t.Columns[candidate.index].Role, t.Columns[candidate.index].RoleReason = table.Group, reasonImplicitGroup
		return
	}
}

// collectLevels returns the levels of values in ascending order, or nil if y varies
// within one or a long column has no repeat. Rows in which either is missing are skipped.
func collectLevels(values, y []float64) []level {
	const checkedLevelCount = 2000
	levels := map[float64]level{}
	// A stride finds a level with two outcomes early, even where rows are sorted by outcome.
	stride := len(values)/32 + 1
	for offset := range stride {
		for i := offset; i < len(values); i += stride {
			if math.IsNaN(values[i]) || math.IsNaN(y[i]) {
				continue
			}
			previous, seen := levels[values[i]]
			if seen && previous.outcome != y[i] {
				return nil
			}
			levels[values[i]] = level{values[i], y[i], previous.rowCount + 1}
			// A long column of times or serial numbers would fill the map, though it cannot be a group.
			if !seen && len(levels) == checkedLevelCount && isAllDifferent(values) {
				return nil
			}
		}
	}
	return slices.SortedFunc(maps.Values(levels), func(a, b level) int { return cmp.Compare(a.value, b.value) })
}

// isAllDifferent reports whether no value but NaN is repeated.
func isAllDifferent(values []float64) bool {
	c := &table.Column{Values: values}
	return new(table.DistinctCounter).CountDistinct(c, len(values), len(values))+c.MissingCount() == len(values)
}

// isGroup tests the candidate against chance, against a measurement that predicts
// the outcome, and against current, which is the group found by name or nil.
func (g groupCandidate) isGroup(t *table.Table, outcome, current *table.Column) bool {
	levels, y := g.levels, outcome.DenseValues(t.RowCount)
	if current != nil {
		groups := current.DenseValues(t.RowCount)
		switch {
		case isConstantWithin(groups, g.values): // current already keeps each level in one fold
			return false
		case isConstantWithin(g.values, groups): // the rows of one group are one observation
			levels = collectLevels(keepFirstOfEach(g.values, groups), y)
		case IsSubjectName(current.Name):
			return false
		}
	}
	if !isConstancySignificant(levels, IsClassOutcome(outcome, t.RowCount), len(t.Columns)) {
		return false
	}
	if t.Columns[g.index].Kind == table.Numeric && isOutcomeSmooth(levels, outcome.Kind == table.Categorical) && !isSerialNumber(g.values, g.levels) {
		return false
	}
	// Where no feature varies within a level, its rows are duplicates, and the splitter keeps those together.
	return slices.ContainsFunc(t.Columns, func(c table.Column) bool {
		return c.Role == table.Feature && (c.Kind == table.Text || !isConstantWithin(c.DenseValues(t.RowCount), g.values))
	})
}

// isConstancySignificant reports whether enough levels repeat, and whether independent
// outcomes would be constant within them too seldom for one of columnCount columns to be so.
func isConstancySignificant(levels []level, isClassOutcome bool, columnCount int) bool {
	outcomeCounts, levelsBySize := map[float64]int{}, map[int]int{}
	rowCount := 0
	for _, l := range levels {
		outcomeCounts[l.outcome] += l.rowCount
		levelsBySize[l.rowCount]++
		rowCount += l.rowCount
	}
	// With about one level per class, grouped folds would test on classes that they never trained on.
	if len(levels)-levelsBySize[1] < minImplicitGroups || isClassOutcome && len(levels) < 2*len(outcomeCounts) {
		return false
	}
	counts, logProbability := slices.Sorted(maps.Values(outcomeCounts)), 0.0
	for _, size := range slices.Sorted(maps.Keys(levelsBySize)) {
		if 2*size > rowCount {
			return false
		}
		probability := 0.0
		for _, count := range counts {
			probability += math.Pow(float64(count)/float64(rowCount), float64(size))
		}
		logProbability += float64(levelsBySize[size]) * math.Log(probability)
	}
	return logProbability < math.Log(maxFalseGroupRate/float64(columnCount))
}

// isOutcomeSmooth reports whether neighbouring levels have more similar outcomes than
// arbitrary pairs of levels do (von Neumann's ratio), as they have for a threshold or a trend.
func isOutcomeSmooth(levels []level, isCategorical bool) bool {
	const maxRatio = 0.4
	n := float64(len(levels))
	counts := map[float64]int{}
	mean, neighborSum, expectedSum := 0.0, 0.0, 0.0
	for _, l := range levels {
		counts[l.outcome]++
		mean += l.outcome / n
	}
	for k, l := range levels {
		step := l.outcome - levels[max(k-1, 0)].outcome
		if isCategorical {
			neighborSum, expectedSum = neighborSum+min(math.Abs(step), 1), expectedSum+1-float64(counts[l.outcome])/n
		} else {
			neighborSum, expectedSum = neighborSum+step*step, expectedSum+2*(l.outcome-mean)*(l.outcome-mean)
		}
	}
	return neighborSum < maxRatio*expectedSum
}

// isConsecutive reports whether the levels fill at least four fifths of their range.
func isConsecutive(levels []level) bool {
	return 4*(levels[len(levels)-1].value-levels[0].value+1) <= 5*float64(len(levels))
}

// isSerialNumber recognizes subjects that were numbered class by class: consecutive
// integers from 1, 101, 1001 …, with equally many rows or with adjacent rows each.
func isSerialNumber(values []float64, levels []level) bool {
	if !isConsecutive(levels) || math.Mod(levels[0].value, 100) > 1 {
		return false
	}
	return len(slices.Compact(slices.Clone(values))) == len(levels) ||
		!slices.ContainsFunc(levels, func(l level) bool { return l.rowCount != levels[0].rowCount })
}

// isConstantWithin reports whether rows with equal keys have equal values. Missing cells are skipped.
func isConstantWithin(values, keys []float64) bool { return collectLevels(keys, values) != nil }

// keepFirstOfEach returns a copy of values that is missing in all but the first row of each key.
func keepFirstOfEach(values, keys []float64) []float64 {
	kept, seen := slices.Clone(values), map[float64]bool{}
	for i, key := range keys {
		if seen[key] {
			kept[i] = math.NaN()
		}
		seen[key] = true
	}
	return kept
}

// isWrittenOncePerBlock recognizes merged cells that were saved as text: the first
// row has a value, no value repeats, and most values are followed by a missing cell.
func isWrittenOncePerBlock(values []float64) bool {
	if len(values) == 0 || math.IsNaN(values[0]) {
		return false
	}
	seen, blockCount := map[float64]bool{}, 0
	for i, v := range values {
		if seen[v] {
			return false
		} else if !math.IsNaN(v) {
			seen[v] = true
		} else if !math.IsNaN(values[i-1]) {
			blockCount++
		}
	}
	return blockCount >= minGroups && 3*blockCount >= 2*len(seen)
}

// fillBlocks returns the values of column j of t. If they are written once per block in
// source, the table before any row was excluded, each missing cell gets the value above it.
func fillBlocks(t, source *table.Table, j int) (values []float64, isFilled bool) {
	if c := &source.Columns[j]; c.Sparse || !isWrittenOncePerBlock(c.Values) {
		return t.Columns[j].Values, false
	}
	values = slices.Clone(source.Columns[j].Values)
	for i := 1; i < len(values); i++ {
		if math.IsNaN(values[i]) {
			values[i] = values[i-1]
		}
	}
	if t.RowCount != source.RowCount {
		values = table.TakeElements(values, t.SourceRowIndex)
	}
	return values, true
}

// fillGroupBlocks applies fillBlocks to the group column of t.
func fillGroupBlocks(t, source *table.Table) {
	if j := slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Role == table.Group }); j >= 0 {
		if values, isFilled := fillBlocks(t, source, j); isFilled {
			t.Columns[j].Values, t.Columns[j].RoleReason = values, reasonFilledGroup
		}
	}
}

// FillGroupBlocks returns the group column c, with all its rows as read, as ResolveRoles fills it.
func FillGroupBlocks(c *table.Column) *table.Column {
	alone := &table.Table{Columns: []table.Column{*c}}
	alone.Columns[0].Values, _ = fillBlocks(alone, alone, 0)
	return &alone.Columns[0]
}
