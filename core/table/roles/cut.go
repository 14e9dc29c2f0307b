package roles

import (
	"cmp"
	"math"
	"slices"

	"pare/core/table"
)

// cutEvidence grades the evidence that classes were made by cutting a measurement into intervals, as "low birth
// weight" is of the weight.
type cutEvidence int

const (
	notCut cutEvidence = iota
	// possiblyCut means that the classes are adjacent intervals, as distinct populations can be too.
	possiblyCut
	// clearlyCut means that two classes also meet where the measurement is dense.
	clearlyCut
)

const (
	// maxCutClasses is the maximum number of classes that gradeCut considers.
	maxCutClasses = 8
	// minCutRows is the minimum number of rows outside the largest class. With fewer, ranges can be disjoint by chance.
	minCutRows = 20
	// maxCutGap is the maximum distance between adjacent classes, as a fraction of the wider one's range. Classes that
	// lie further apart are separate populations.
	maxCutGap = 0.1
	// minDenseCutRows is the minimum number of rows on each side of a boundary whose density is tested.
	minDenseCutRows = 30
)

// ignoreCuts ignores each feature that was clearly cut from the outcome, unless it is in overrides or the only feature.
// A feature from which the outcome was cut stays, because that rule may be what the user is looking for.
func ignoreCuts(t *table.Table, overrides map[string]table.Role) {
	outcome, featureCount := t.FindByRole(table.Outcome), 0
	for j := range t.Columns {
		if t.Columns[j].Role == table.Feature {
			featureCount++
		}
	}
	for j := range t.Columns {
		c := &t.Columns[j]
		if outcome == nil || featureCount < 2 || c.Role != table.Feature || overrides[c.Name] != "" {
			continue
		}
		if gradeCut(c, outcome) == clearlyCut {
			c.Role, c.RoleReason, featureCount = table.Ignored, reasonCutFromOutcome, featureCount-1
		}
	}
}

// classRange is the minimum and the maximum of a measurement over the rowCount rows of one class.
type classRange struct {
	class, low, high float64
	rowCount         int
}

// gradeCut grades the evidence that the values of classes are intervals of measurement.
func gradeCut(classes, measurement *table.Column) cutEvidence {
	if measurement.Kind != table.Numeric || measurement.Sparse || classes.Kind == table.Text || classes.Sparse {
		return notCut
	}
	ranges := findDisjointRanges(classes.Values, measurement.Values)
	if len(ranges) < 2 {
		return notCut
	}
	listValues := func(r classRange) []float64 {
		values := make([]float64, 0, r.rowCount)
		for i, v := range measurement.Values {
			if classes.Values[i] == r.class && !math.IsNaN(v) {
				values = append(values, v)
			}
		}
		slices.Sort(values)
		return values
	}
	counts, areAdjacent := []int{ranges[0].rowCount}, true
	for k, upper := range ranges[1:] {
		lower := ranges[k]
		if min(lower.rowCount, upper.rowCount) >= minDenseCutRows && isDenseBoundary(listValues(lower), listValues(upper)) {
			return clearlyCut
		}
		counts = append(counts, upper.rowCount)
		areAdjacent = areAdjacent && upper.low-lower.high <= maxCutGap*max(upper.high-upper.low, lower.high-lower.low)
	}
	if areAdjacent && countMinorityRows(counts) >= minCutRows {
		return possiblyCut
	}
	return notCut
}

// findDisjointRanges returns the range of values in each class, in ascending order. It returns nil if two overlap or
// there are more than maxCutClasses, which for nearly every column takes a few rows.
func findDisjointRanges(classes, values []float64) []classRange {
	var buffer [maxCutClasses]classRange
	ranges := buffer[:0]
	for i, v := range values {
		if math.IsNaN(classes[i]) || math.IsNaN(v) {
			continue
		}
		index := slices.IndexFunc(ranges, func(r classRange) bool { return r.class == classes[i] })
		if index < 0 {
			if index = len(ranges); index == maxCutClasses {
				return nil
			}
			ranges = append(ranges, classRange{class: classes[i], low: math.Inf(1), high: math.Inf(-1)})
		}
		r := &ranges[index]
		if r.rowCount++; v >= r.low && v <= r.high {
			continue
		}
		r.low, r.high = min(r.low, v), max(r.high, v)
		for k, other := range ranges {
			if k != index && other.low <= r.high && r.low <= other.high {
				return nil
			}
		}
	}
	sorted := slices.Clone(ranges)
	slices.SortFunc(sorted, func(a, b classRange) int { return cmp.Compare(a.low, b.low) })
	return sorted
}

// isDenseBoundary reports whether two classes, whose values lower and upper ascend, meet as the parts of one
// distribution do. Distinct populations that do not overlap meet in their tails, so they have a gap or a low density
// between them. In skewed ones that shows only on a logarithmic scale. It overwrites both arguments.
func isDenseBoundary(lower, upper []float64) bool {
	isPositive := lower[0] > 0
	slices.Reverse(lower)
	if hasDip := hasDensityDip(lower, upper); hasDip || !isPositive {
		return !hasDip
	}
	for _, side := range [][]float64{lower, upper} {
		for i, v := range side {
			side[i] = math.Log(v)
		}
	}
	return !hasDensityDip(lower, upper)
}

// hasDensityDip reports whether the gap between two classes would hold many rows at the density beside it, or the
// rows around it are clearly sparser than the interquartile rows of each class. lower and upper are sorted by their
// distance from the gap.
func hasDensityDip(lower, upper []float64) bool {
	const maxGapRows, nearValueCount = 11, 10
	rowCount, gap := float64(min(len(lower), len(upper))), upper[0]-lower[0]
	nearCount, nearWidth, classDensity := 0.0, 0.0, math.Inf(1)
	for _, side := range [][]float64{lower, upper} {
		// countRows returns the number of rows whose values are between from and to, inclusive.
		countRows := func(from, to float64) (count float64) {
			for _, v := range side {
				if (v-from)*(v-to) <= 0 {
					count++
				}
			}
			return count
		}
		distinct := slices.Compact(slices.Clone(side))
		last := min(len(distinct), nearValueCount) - 1
		// On a discrete scale, step is its unit, and a gap of one step is no gap.
		step := math.Abs(distinct[last]-distinct[0]) / float64(last)
		if last == 0 || (gap/step-1)*countRows(distinct[0], distinct[last])/float64(last+1) > maxGapRows {
			return true
		}
		nearEnd := side[max(8, int(math.Sqrt(rowCount)))-1]
		nearCount, nearWidth = nearCount+countRows(side[0], nearEnd), nearWidth+math.Abs(nearEnd-side[0])+gap
		from, to := side[len(side)/4], side[3*len(side)/4]
		classDensity = min(classDensity, countRows(from, to)/(math.Abs(to-from)+min(gap, step)))
	}
	// A small sample has short tails, so it must show a higher density.
	return nearCount/nearWidth < max(0.6, minDenseCutRows/rowCount)*classDensity
}
