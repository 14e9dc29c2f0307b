package split

import "pare/core/dataset"

// GroupDuplicates returns the data set with duplicate rows in one group, merged with
// any groups that they were in, and the number of rows that repeat an earlier one.
// Rows are compared by a 64-bit hash; a collision only merges two more rows.
func GroupDuplicates(d *dataset.Dataset) (*dataset.Dataset, int) {
	parent := dataset.ListIndices(d.RowCount)
	findRoot := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	mergeEqualKeys := func(keys []uint64) (duplicateCount int) {
		firstRow := make(map[uint64]int, len(keys))
		for i, key := range keys {
			if earlier, exists := firstRow[key]; exists {
				parent[findRoot(i)] = findRoot(earlier)
				duplicateCount++
			} else {
				firstRow[key] = i
			}
		}
		return duplicateCount
	}
	keys := d.HashRows()
	duplicateCount := mergeEqualKeys(keys)
	if duplicateCount == 0 {
		return d, 0
	}
	if d.Groups != nil {
		for i, group := range d.Groups {
			keys[i] = uint64(group)
		}
		mergeEqualKeys(keys)
	}
	grouped := d.WithFeatures(d.Features)
	grouped.Groups = make([]int, d.RowCount)
	for i := range grouped.Groups {
		grouped.Groups[i] = findRoot(i)
	}
	return grouped, duplicateCount
}

// maxChanceExcess is how many times more equal pairs of rows than under independence may still be chance, given that columns are correlated.
const maxChanceExcess = 4

// AreDuplicatesByChance reports whether f has about as many pairs of equal rows as its
// columns would give by chance, as a few categories do. Such rows are separate records.
func AreDuplicatesByChance(f *dataset.Features) bool {
	if f.InputTags()&dataset.Text != 0 {
		return false // the copies themselves would be the estimate of how often two texts are equal
	}
	pairCount := float64(f.RowCount) * float64(f.RowCount-1) / 2
	observedCount, expectedCount := countEqualPairs(f.HashRows()), pairCount
	for j := 0; j < len(f.Columns) && maxChanceExcess*expectedCount >= observedCount; j++ {
		expectedCount *= countEqualPairs(f.SelectColumns([]int{j}).HashRows()) / pairCount
	}
	return maxChanceExcess*expectedCount >= observedCount
}

func countEqualPairs(keys []uint64) (pairCount float64) {
	counts := map[uint64]int{}
	for _, key := range keys {
		pairCount += float64(counts[key])
		counts[key]++
	}
	return pairCount
}
