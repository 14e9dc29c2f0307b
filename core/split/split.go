// Package split assigns rows to folds.
package split

import (
	"cmp"
	"iter"
	"math/rand/v2"
	"slices"

	"pare/core/dataset"
	"pare/core/kernel"
)

// NeverTested is the fold of a synthetic row, which is only trained on.
const NeverTested = -1

// AssignFolds returns each row's fold, from 0 to foldCount-1. The rows of one group
// share a fold. Folds are contiguous in d.Times if that is set; otherwise each class,
// or each quantile range of a numeric target, is spread as evenly as groups allow.
// A fold is empty only if there are fewer than foldCount groups.
func AssignFolds(d *dataset.Dataset, foldCount int, rng *rand.Rand) []int {
	return AssignProportional(d, slices.Repeat([]float64{1}, foldCount), rng)
}

// AssignProportional is AssignFolds for folds whose sizes are in the given proportions.
func AssignProportional(d *dataset.Dataset, proportions []float64, rng *rand.Rand) []int {
	if d.Times != nil {
		return assignContiguous(d, ListGroups(d), proportions)
	}
	groups := shuffleGroups(d, rng)
	strata, stratumCount := listStrata(d)
	totals := make([]float64, stratumCount)
	for i, stratum := range strata {
		if !isSynthetic(d, i) {
			totals[stratum]++
		}
	}

	// Each group goes to the fold where its own strata are scarcest; among equals, to the smallest.
	foldCount, folds := len(proportions), slices.Repeat([]int{NeverTested}, d.RowCount)
	counts, sizes := make([]float64, foldCount*stratumCount), make([]float64, foldCount)
	loads, relativeSizes, groupLoad := kernel.NewVectors(stratumCount, foldCount), make([]float64, foldCount), make([]float64, foldCount)
	updateLoad := func(fold, stratum int) {
		loads[stratum][fold] = (counts[fold*stratumCount+stratum] + 0.5) / (totals[stratum] * proportions[fold])
		relativeSizes[fold] = sizes[fold] / proportions[fold]
	}
	for k := range counts {
		updateLoad(k/stratumCount, k%stratumCount)
	}
	for group := range groups {
		load := loads[strata[group[0]]]
		if len(group) > 1 {
			clear(groupLoad)
			for _, i := range group {
				kernel.Axpy(1, loads[strata[i]], groupLoad)
			}
			load = groupLoad
		}
		best := 0
		for fold, value := range load {
			if value <= load[best] && (value < load[best] || relativeSizes[fold] < relativeSizes[best]) {
				best = fold
			}
		}
		for _, i := range group {
			folds[i] = best
			counts[best*stratumCount+strata[i]]++
			sizes[best]++
			updateLoad(best, strata[i])
		}
	}
	return folds
}

// shuffleGroups returns the groups of ListGroups in random order, the largest first.
func shuffleGroups(d *dataset.Dataset, rng *rand.Rand) iter.Seq[[]int] {
	if d.Groups == nil { // a slice for each row would take four times the memory
		rows := slices.DeleteFunc(dataset.ListIndices(d.RowCount), func(i int) bool { return isSynthetic(d, i) })
		rng.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
		return slices.Chunk(rows, 1)
	}
	groups := ListGroups(d)
	rng.Shuffle(len(groups), func(a, b int) { groups[a], groups[b] = groups[b], groups[a] })
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	return slices.Values(groups)
}

func isSynthetic(d *dataset.Dataset, i int) bool {
	return d.SourceRowIndex != nil && d.SourceRowIndex[i] == dataset.SyntheticRow
}

// numericStratumCount is the number of quantile ranges that a numeric target is stratified by.
const numericStratumCount = 5

// listStrata returns each row's class, or the quantile range of its numeric outcome.
func listStrata(d *dataset.Dataset) (strata []int, stratumCount int) {
	strata = make([]int, d.RowCount)
	if d.Values != nil {
		for rank, i := range dataset.ArgsortValues(d.Values) {
			strata[i] = rank * numericStratumCount / d.RowCount
		}
		return strata, numericStratumCount
	}
	for i, label := range d.Labels {
		strata[i] = max(0, label)
	}
	return strata, max(1, len(d.Classes))
}

// assignContiguous cuts the groups, in order of their first row's time, into consecutive
// folds. Fold 0 is the latest, so that a hold-out tests on the end of the series.
func assignContiguous(d *dataset.Dataset, groups [][]int, proportions []float64) []int {
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(d.Times[b[0]], d.Times[a[0]]) })
	remainingRowCount := 0
	for _, group := range groups {
		remainingRowCount += len(group)
	}
	folds := slices.Repeat([]int{NeverTested}, d.RowCount)
	for fold := range proportions {
		capacity := float64(remainingRowCount) * proportions[fold] / kernel.SumVector(proportions[fold:])
		laterFoldCount := len(proportions) - 1 - fold
		for size := 0; len(groups) > 0 && (size == 0 || laterFoldCount == 0 || float64(size)+0.5 < capacity && len(groups) > laterFoldCount); groups = groups[1:] {
			for _, i := range groups[0] {
				folds[i] = fold
			}
			size, remainingRowCount = size+len(groups[0]), remainingRowCount-len(groups[0])
		}
	}
	return folds
}

// CountGroups returns the length of ListGroups.
func CountGroups(d *dataset.Dataset) int {
	if d.Groups == nil && !slices.Contains(d.SourceRowIndex, dataset.SyntheticRow) {
		return d.RowCount
	}
	return len(ListGroups(d))
}

// ListGroups returns the sets of real rows that must stay together: each group, or each single row.
func ListGroups(d *dataset.Dataset) [][]int {
	groups := make([][]int, 0, d.RowCount)
	rows, groupIndex := dataset.ListIndices(d.RowCount), map[int]int{}
	for i := range rows {
		if isSynthetic(d, i) {
			continue
		}
		if d.Groups != nil {
			if g, exists := groupIndex[d.Groups[i]]; exists {
				groups[g] = append(groups[g], i)
				continue
			}
			groupIndex[d.Groups[i]] = len(groups)
		}
		groups = append(groups, rows[i:i+1:i+1])
	}
	return groups
}

// PartitionRows returns the rows outside and inside one fold.
func PartitionRows(folds []int, fold int) (train, test []int) {
	train = make([]int, 0, len(folds))
	for i, rowFold := range folds {
		if rowFold == fold {
			test = append(test, i)
		} else {
			train = append(train, i)
		}
	}
	return train, test
}
