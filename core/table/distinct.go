package table

import (
	"math"
	"math/bits"
	"slices"
)

// DistinctCounter counts distinct values. It reuses its hash table between columns. The zero value is ready to use.
type DistinctCounter struct{ slots []uint64 }

// CountDistinct counts the distinct non-missing values in c, which has rowCount rows. It stops at limit.
func (counter *DistinctCounter) CountDistinct(c *Column, rowCount, limit int) int {
	if c.Kind == Text {
		return countDistinctStrings(c.Text, limit)
	}
	// A hash set with open addressing. A slot holds a value's inverted bits, so 0 marks an empty slot: only a NaN would
	// be stored as 0.
	shift := 63 - bits.Len(uint(min(limit, len(c.Values))))
	size := 1 << (64 - shift)
	counter.slots = slices.Grow(counter.slots[:0], size)[:size]
	clear(counter.slots)
	count, sawZero := 0, len(c.Values) < rowCount
	if sawZero {
		count++
	}
	for _, v := range c.Values {
		if count >= limit {
			break
		}
		if v == 0 && !sawZero {
			sawZero = true
			count++
		}
		if v == 0 || math.IsNaN(v) {
			continue
		}
		key := ^math.Float64bits(v)
		slot := int((key ^ key>>32) * 0x9e3779b97f4a7c15 >> shift)
		for counter.slots[slot] != 0 && counter.slots[slot] != key {
			slot = (slot + 1) & (size - 1)
		}
		if counter.slots[slot] == 0 {
			counter.slots[slot] = key
			count++
		}
	}
	return count
}

func countDistinctStrings(cells []string, limit int) int {
	seen := map[string]bool{}
	for _, s := range cells {
		if len(seen) == limit {
			break
		}
		if s != "" {
			seen[s] = true
		}
	}
	return len(seen)
}
