package cell

import (
	"math"
	"slices"

	"pare/core/table"
)

// CleanColumns makes the decisions that depend on the distribution of a whole
// column, in a table of any format that is still being built: it replaces
// missing-value codes such as 999, and merges variant spellings of a level.
// It follows imp.Codes and imp.Spellings, and does nothing under imp.Literal.
func CleanColumns(r *table.Reading, settings table.Import) {
	if settings.Literal != nil {
		return
	}
	if settings.Codes != "keep" {
		replaceMissingCodes(r, settings.Codes)
	}
	if settings.Spellings != "keep" {
		mergeSpellings(r)
	}
}

// remapLevels replaces each level k of c by the level target[k], or by a missing
// value if that is -1, and drops the levels that are replaced. A level that is a
// target must be its own.
func remapLevels(c *table.Column, target []int) {
	var levels []string
	newIndex := slices.Repeat([]float64{math.NaN()}, len(target))
	for k, level := range c.Levels {
		if target[k] == k {
			newIndex[k], levels = float64(len(levels)), append(levels, level)
		}
	}
	for k, to := range target {
		if to >= 0 {
			newIndex[k] = newIndex[to]
		}
	}
	for i, v := range c.Values {
		if !math.IsNaN(v) {
			c.Values[i] = newIndex[int(v)]
		}
	}
	c.Levels = levels
}

// listIndices returns 0 to n-1.
func listIndices(n int) []int {
	indices := make([]int, n)
	for k := range indices {
		indices[k] = k
	}
	return indices
}
