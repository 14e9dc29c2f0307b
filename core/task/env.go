package task

import (
	"slices"
	"sync"

	"pare/core/dataset"
	"pare/core/table"
	"pare/core/table/prepare"
)

// Env is a worker's state between tasks: the table, with the recipe's roles applied, and an LRU cache of
// intermediate values.
type Env struct {
	// Table is nil for a study that simulates its data.
	Table *table.Table
	// Preparation describes how Table was prepared from the table as read.
	Preparation prepare.Report
	// Data returns all rows of the table's features.
	Data func() (*dataset.Dataset, error)

	mu           sync.Mutex
	cacheOwner   string
	cacheEntries []cacheEntry
}

type cacheEntry struct {
	key      string
	getValue func() (any, error)
}

// maxCacheEntryCount is small because one value may be as large as the table.
const maxCacheEntryCount = 3

// NewEnv returns the environment for tasks on a table.
func NewEnv(t *table.Table) *Env {
	return &Env{Table: t, Data: sync.OnceValues(func() (*dataset.Dataset, error) { return dataset.FromTable(t) })}
}

// GetCached returns the cached value for key, or calls build and caches its result. The value must depend only on
// the table and key. owner names the analysis that uses it. The values of other owners are evicted, so that an
// analysis never adds its copies of the table to those of the one before.
func GetCached[T any](e *Env, owner, key string, build func() (T, error)) (T, error) {
	entry := cacheEntry{key, sync.OnceValues(func() (any, error) { return build() })}
	e.mu.Lock()
	if owner != e.cacheOwner && len(e.cacheEntries) > 0 {
		e.cacheEntries = nil
		CollectGarbage()
	}
	e.cacheOwner = owner
	if i := slices.IndexFunc(e.cacheEntries, func(c cacheEntry) bool { return c.key == key }); i >= 0 {
		entry = e.cacheEntries[i]
		e.cacheEntries = slices.Delete(e.cacheEntries, i, i+1)
	} else if len(e.cacheEntries) == maxCacheEntryCount {
		e.cacheEntries = slices.Delete(e.cacheEntries, 0, 1)
	}
	e.cacheEntries = append(e.cacheEntries, entry)
	e.mu.Unlock()
	value, err := entry.getValue()
	return value.(T), err
}
