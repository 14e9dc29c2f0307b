package dataset

import (
	"slices"
	"sync"

	"pare/core/table"
)

// cache holds values derived from its owner, such as sort orders, so that
// methods fitted on one training set share that work.
type cache struct {
	mutex sync.Mutex
	// entries is a list, since there are few, and a map for each column of a wide table would outweigh its cells.
	entries []cacheEntry
}

type cacheEntry struct{ key, value any }

// Memoize returns the value of build for key, calling build once. The value
// must depend on nothing but the receiver and key. An error is not cached.
func (c *cache) Memoize[T any](key any, build func() (T, error)) (T, error) {
	type entry struct {
		sync.Mutex
		value   T
		isBuilt bool
	}
	c.mutex.Lock()
	index := slices.IndexFunc(c.entries, func(e cacheEntry) bool { return e.key == key })
	if index < 0 {
		index, c.entries = len(c.entries), append(c.entries, cacheEntry{key, new(entry)})
	}
	e := c.entries[index].value.(*entry)
	c.mutex.Unlock()
	e.Lock()
	defer e.Unlock()
	if !e.isBuilt {
		value, err := build()
		if err != nil {
			return value, err
		}
		e.value, e.isBuilt = value, true
	}
	return e.value, nil
}

// MemoizeColumn is Memoize for a value that depends only on the cells of column
// j. Every Features that holds those same cells through SelectColumns or
// WithColumns shares it, so that a fold is binned or sorted once for all subsets.
func (f *Features) MemoizeColumn[T any](j int, key any, build func() (T, error)) (T, error) {
	// The key identifies the cells too, since a caller may replace a column of a value that it has just derived.
	type cellsKey struct {
		key       any
		firstCell *float64
		cellCount int
	}
	values, fullKey := f.Columns[j].Values, cellsKey{key: key}
	if len(values) > 0 {
		fullKey.firstCell, fullKey.cellCount = &values[0], len(values)
	}
	if caches := f.columnCaches(); j < len(caches) {
		return caches[j].Memoize(fullKey, build)
	}
	return f.Memoize(fullKey, build)
}

type columnCachesKey struct{}

func (f *Features) columnCaches() []*cache {
	caches, _ := f.Memoize(columnCachesKey{}, func() ([]*cache, error) {
		storage, caches := make([]cache, len(f.Columns)), make([]*cache, len(f.Columns))
		for j := range caches {
			caches[j] = &storage[j]
		}
		return caches, nil
	})
	return caches
}

// shareColumnCaches gives column k of derived the cache of column indices[k] of f, where both hold the same cells.
func (f *Features) shareColumnCaches(derived *Features, indices []int) {
	for k, j := range indices {
		if hasSameCells(&derived.Columns[k], &f.Columns[j]) {
			caches := f.columnCaches()
			derivedCaches := derived.columnCaches()
			for ; k < len(indices); k++ {
				if indices[k] < len(caches) && hasSameCells(&derived.Columns[k], &f.Columns[indices[k]]) {
					derivedCaches[k] = caches[indices[k]]
				}
			}
			return
		}
	}
}

func hasSameCells(a, b *table.Column) bool {
	return len(a.Values) > 0 && len(a.Values) == len(b.Values) && &a.Values[0] == &b.Values[0] && a.Kind == b.Kind && a.Sparse == b.Sparse
}
