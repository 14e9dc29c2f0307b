package evaluate

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/resample"
	"pare/core/table"
)

// timeWords are the words in a name by which a sorted numeric column counts as a time.
var timeWords = []string{"time", "timestamp", "date", "datetime", "day", "days", "week", "month", "quarter", "year", "hour", "minute", "period", "epoch"}

// DetectTimeColumn returns the name of the first time column of t in whose order the
// outcome of d, which holds labelled rows of t, is autocorrelated. It returns "" if there is none.
func DetectTimeColumn(t *table.Table, d *dataset.Dataset) string {
	for j := range t.Columns {
		c := &t.Columns[j]
		if c.Role == table.Outcome || c.Kind != table.Time && (c.Kind != table.Numeric || !hasTimeName(c.Name)) || 10*c.MissingCount() > t.RowCount {
			continue
		}
		times := table.TakeElements(fillTimes(c.DenseValues(t.RowCount)), d.SourceRowIndex)
		if c.Kind != table.Time && !isMonotonic(times) {
			continue // a duration or an age, such as a survival time
		}
		// Equal times are put in a random order, so that a file sorted by class within one date shows nothing.
		shuffled := estimator.NewRand(0, "time ties").Perm(d.RowCount)
		order := dataset.ArgsortValues(table.TakeElements(times, shuffled))
		for k, position := range order {
			order[k] = int32(shuffled[position])
		}
		if resample.IsAutocorrelated(d, order) {
			return c.Name
		}
	}
	return ""
}

func hasTimeName(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(timeWords, word) })
}

func isMonotonic(values []float64) bool {
	reversed := slices.Clone(values)
	slices.Reverse(reversed)
	return slices.IsSorted(values) || slices.IsSorted(reversed)
}

// fillTimes returns times with each missing one replaced by that of the row before, or else of the first row that has one.
func fillTimes(times []float64) []float64 {
	filled, previous := slices.Clone(times), 0.0
	if first := slices.IndexFunc(times, func(v float64) bool { return !math.IsNaN(v) }); first >= 0 {
		previous = times[first]
	}
	for i, v := range filled {
		if math.IsNaN(v) {
			filled[i] = previous
		}
		previous = filled[i]
	}
	return filled
}
