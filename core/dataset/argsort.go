package dataset

import (
	"math"
	"math/bits"
	"slices"

	"pare/core/kernel"
)

// ArgsortValues returns the indices of the values that are not NaN, by ascending
// value. Equal values keep their order.
func ArgsortValues(values []float64) []int32 {
	return new(Sorter).SortValues(values).ListIndices()
}

// Sorter sorts one slice of values after another, reusing its buffers.
type Sorter struct {
	nonzeros       []int32
	items, scratch []SortItem
	// bucketEnds is a stack with the buckets of each level of the recursion.
	bucketEnds []int32
}

// SortItem is a value with its index.
type SortItem struct {
	// Key orders as the value does.
	Key   uint64
	Index int32
}

// ZeroSortKey is the Key of 0.
const ZeroSortKey = 1 << 63

// Value returns the value that Key encodes.
func (it SortItem) Value() float64 {
	return math.Float64frombits(it.Key ^ (uint64(int64(^it.Key)>>63) | 1<<63))
}

// SortedValues is the result of a sort. It is valid until the Sorter's next one.
type SortedValues struct {
	// Negative and Positive are in stable ascending order. Zeros fill most of many columns, so they are only counted.
	Negative, Positive  []SortItem
	ZeroCount, NaNCount int
	values              []float64
}

// SortValues sorts values, without modifying them.
func (s *Sorter) SortValues(values []float64) SortedValues {
	s.nonzeros = kernel.ListNonzeros(slices.Grow(s.nonzeros[:0], len(values))[:len(values)], values)
	negativeCount, positiveCount, zeroCount := 0, 0, len(values)-len(s.nonzeros)
	for _, i := range s.nonzeros {
		negativeCount, positiveCount = negativeCount+convertBool(values[i] < 0), positiveCount+convertBool(values[i] > 0)
	}
	// Each part has a spare item, so that both can be written without a branch.
	count := negativeCount + positiveCount
	s.items, s.scratch = slices.Grow(s.items[:0], count+2), slices.Grow(s.scratch[:0], count+2)
	unsorted, items, nextNegative, nextPositive := s.scratch[:count+2], s.items[:count], 0, negativeCount+1
	for _, i := range s.nonzeros {
		v := values[i]
		b := math.Float64bits(v)
		unsorted[nextNegative], unsorted[nextPositive] = SortItem{^b, i}, SortItem{b | 1<<63, i}
		nextNegative, nextPositive = nextNegative+convertBool(v < 0), nextPositive+convertBool(v > 0)
	}
	// The signs are sorted apart, because the keys between them belong to tiny values that rarely occur.
	s.distributeItems(items[:negativeCount], unsorted[:negativeCount])
	s.distributeItems(items[negativeCount:], unsorted[negativeCount+1:count+1])
	sortByInsertion(items)
	return SortedValues{items[:negativeCount], items[negativeCount:], zeroCount, len(values) - count - zeroCount, values}
}

func convertBool(isSet bool) int {
	if isSet {
		return 1
	}
	return 0
}

// ListIndices returns the result of ArgsortValues.
func (s SortedValues) ListIndices() []int32 {
	next := len(s.Negative)
	indices := make([]int32, next+s.ZeroCount+len(s.Positive))
	for k, it := range s.Negative {
		indices[k] = it.Index
	}
	for i, end := 0, next+s.ZeroCount; next < end; i++ {
		indices[next] = int32(i)
		next += convertBool(s.values[i] == 0)
	}
	for k, it := range s.Positive {
		indices[next+k] = it.Index
	}
	return indices
}

const (
	maxInsertionSortCount = 16
	maxBucketBits         = 12
)

// distributeItems writes source to target in nearly ascending order: an item is out of order only within a bucket of
// at most maxInsertionSortCount. It overwrites source. It is a stable radix sort from the top bits down, in which
// each level spreads the span of its own keys over about as many buckets as it has items.
func (s *Sorter) distributeItems(target, source []SortItem) {
	low, high := uint64(math.MaxUint64), uint64(0)
	for i := range source {
		low, high = min(low, source[i].Key), max(high, source[i].Key)
	}
	if len(source) <= maxInsertionSortCount || low == high {
		copy(target, source)
		return
	}
	shift := uint(max(0, bits.Len64(high-low)-min(bits.Len(uint(len(source)))+1, maxBucketBits))) & 63
	stackSize := len(s.bucketEnds)
	s.bucketEnds = append(s.bucketEnds, make([]int32, (high-low)>>shift+1)...)
	next := s.bucketEnds[stackSize:]
	for i := range source {
		next[(source[i].Key-low)>>shift]++
	}
	start, maxCount := int32(0), int32(0)
	for b, count := range next {
		next[b], start, maxCount = start, start+count, max(maxCount, count)
	}
	for i := range source {
		key := source[i].Key
		offset := &next[(key-low)>>shift]
		it := &target[*offset]
		it.Key, it.Index, *offset = key, source[i].Index, *offset+1
	}
	if start = 0; maxCount > maxInsertionSortCount {
		for _, end := range next {
			if end-start > maxInsertionSortCount {
				copy(source[start:end], target[start:end])
				s.distributeItems(target[start:end], source[start:end])
			}
			start = end
		}
	}
	s.bucketEnds = s.bucketEnds[:stackSize]
}

func sortByInsertion(items []SortItem) {
	for k := 1; k < len(items); k++ {
		key := items[k].Key
		if items[k-1].Key <= key {
			continue
		}
		index, offset := items[k].Index, k
		for ; offset > 0 && items[offset-1].Key > key; offset-- {
			items[offset].Key, items[offset].Index = items[offset-1].Key, items[offset-1].Index
		}
		items[offset].Key, items[offset].Index = key, index
	}
}
