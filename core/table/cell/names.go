package cell

import (
	"strconv"
	"strings"

	"pare/core/table"
)

const unnamedPrefix = "column "

// IsUnnamed reports whether name is one that DeduplicateNames generates for an empty name.
func IsUnnamed(name string) bool {
	number, ok := strings.CutPrefix(name, unnamedPrefix)
	return ok && countDigits(number) == len(number)
}

// DeduplicateNames makes names distinct, in place, and adds a notice to t about those that were repeated. An empty
// name becomes "column 3", and a second "q" becomes "q_2", or the next such name that no column has.
func DeduplicateNames(names []string, t *table.Table) {
	next := make(map[string]int, len(names)) // 1 until a name is assigned, then its next suffix
	for _, name := range names {
		next[name] = 1
	}
	var repeated []string
	for j, name := range names {
		if name == "" {
			if name = unnamedPrefix + strconv.Itoa(j+1); next[name] == 0 {
				names[j], next[name] = name, 2
				continue
			}
		} else if next[name] == 1 {
			next[name] = 2
			continue
		}
		suffix := max(next[name], 2)
		for next[name+"_"+strconv.Itoa(suffix)] > 0 {
			suffix++
		}
		if next[name] > 1 {
			next[name] = suffix + 1
		}
		names[j] = name + "_" + strconv.Itoa(suffix)
		next[names[j]], repeated = 2, append(repeated, names[j])
	}
	if len(repeated) > 0 {
		t.AddNoticef("Columns that repeated a name were given new ones: %s.", QuoteNames(repeated))
	}
}

// DeduplicateColumnNames applies DeduplicateNames to the columns of a table that is being built.
func DeduplicateColumnNames(t *table.Table) {
	names := t.ColumnNames()
	DeduplicateNames(names, t)
	for j, name := range names {
		t.Columns[j].Name = name
	}
}
