package format

import (
	"slices"
	"strings"

	"pare/core/result"
)

// maxNamedFileCount allows for a data file, a label file and a file to search.
const maxNamedFileCount = 3

// IncludesRowData reports whether the run is stored and exported with its row data.
func (r Record) IncludesRowData() bool { return r.KeepsRows || !r.Data.IsPrivate() }

// redactRowData returns the record as it may be stored or exported.
func (r Record) redactRowData() Record {
	if !r.IncludesRowData() {
		r.Data = r.Data.WithoutRows()
	}
	return r
}

// HasRowData reports whether the files' names may name rows or subjects: there
// are many files, or they hold only a few rows each, as spectra do.
func (d Data) HasRowData() bool {
	return len(d.Files) > 0 && !d.IsRedacted() && (len(d.Files) > maxNamedFileCount || d.Rows < result.MinSummaryRowCount*len(d.Files))
}

// IsRedacted reports whether WithoutRows has removed the files' names.
func (d Data) IsRedacted() bool { return len(d.Files) > 0 && d.Files[0].Name == "" }

// WithoutRows returns d without the files' names, if they are row data. Each
// file keeps its NameRank, so that the same files can be put in order again.
func (d Data) WithoutRows() Data {
	if !d.HasRowData() {
		return d
	}
	indices := make([]int, len(d.Files))
	for i := range indices {
		indices[i] = i
	}
	slices.SortStableFunc(indices, func(a, b int) int { return strings.Compare(d.Files[a].Name, d.Files[b].Name) })
	files := make([]File, len(d.Files))
	for rank, i := range indices {
		files[i] = File{Part: d.Files[i].Part, NameRank: rank}
	}
	d.Name, d.Files = result.FormatCount(len(files), "file"), files
	return d
}

// MatchFiles returns, for each of d.Files, the index in names of the file that
// takes its position. It matches by name where it can, and else by name order.
// len(names) must equal len(d.Files).
func (d Data) MatchFiles(names []string) []int {
	indicesByName := map[string][]int{}
	for i, name := range names {
		indicesByName[name] = append(indicesByName[name], i)
	}
	matches, isMatched := make([]int, len(names)), make([]bool, len(names))
	var unmatchedPositions, unmatchedIndices []int
	for position, file := range d.Files {
		if indices := indicesByName[file.Name]; len(indices) > 0 {
			matches[position], isMatched[indices[0]], indicesByName[file.Name] = indices[0], true, indices[1:]
		} else {
			unmatchedPositions = append(unmatchedPositions, position)
		}
	}
	for i := range names {
		if !isMatched[i] {
			unmatchedIndices = append(unmatchedIndices, i)
		}
	}
	slices.SortStableFunc(unmatchedPositions, func(a, b int) int { return d.Files[a].NameRank - d.Files[b].NameRank })
	slices.SortStableFunc(unmatchedIndices, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	for k, position := range unmatchedPositions {
		matches[position] = unmatchedIndices[k]
	}
	return matches
}
