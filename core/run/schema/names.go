package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pare/core/format/modelfile"
	"pare/core/table"
	"pare/core/table/cell"
)

// foldName returns the form in which names and levels are compared when they are not identical.
func foldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// ambiguous is the index of a key that several entries share.
const ambiguous = -1

// addUniqueKey maps key to index, or to ambiguous if the key is already present.
func addUniqueKey[K comparable](indices map[K]int, key K, index int) {
	if _, found := indices[key]; found {
		index = ambiguous
	}
	indices[key] = index
}

// listColumnNames returns the names of the model's inputs, outcome and id column.
func listColumnNames(model *modelfile.File) []string {
	names := make([]string, 0, len(model.Inputs)+2)
	for _, input := range model.ListFileColumns() {
		names = append(names, input.Name)
	}
	return slices.DeleteFunc(append(names, model.Outcome, model.IDColumn), func(name string) bool { return name == "" })
}

// resolver assigns the columns of a table to the names in a model.
type resolver struct {
	table *table.Table
	// columns holds the assignments, by the model's name; assigned is indexed like table.Columns.
	columns  map[string]*table.Column
	assigned []bool
}

func (r *resolver) assignColumn(name string, index int) {
	r.columns[name], r.assigned[index] = &r.table.Columns[index], true
}

// resolveColumns returns the table's column for each name in the model that has
// one: by the user's mapping, then by the exact name, then by the name without
// case or surrounding spaces. It fails if a needed input has none.
func (m Matcher) resolveColumns(t *table.Table, findings *findingList) (map[string]*table.Column, error) {
	r := resolver{t, make(map[string]*table.Column, len(t.Columns)), make([]bool, len(t.Columns))}
	names, indices := listColumnNames(m.Model), make(map[string]int, len(t.Columns))
	for j := range t.Columns {
		indices[t.Columns[j].Name] = j
	}
	for _, name := range slices.Sorted(maps.Keys(m.Mapping)) {
		index, found := indices[m.Mapping[name]]
		switch {
		case !slices.Contains(names, name):
			return nil, fmt.Errorf("cannot map %s: the model's columns are %s", cell.QuoteText(name), cell.QuoteNames(names))
		case !found:
			return nil, fmt.Errorf("cannot map %s: %s has no column %s", cell.QuoteText(name), t.Name, cell.QuoteText(m.Mapping[name]))
		}
		r.assignColumn(name, index)
	}
	if isPositional(m.Model) && areGenerated(t.ColumnNames()) {
		indices = alignPositions(m.Model, len(t.Columns))
	}
	for _, name := range names {
		if index, found := indices[name]; found && r.columns[name] == nil && !r.assigned[index] {
			r.assignColumn(name, index)
		}
	}
	if !isPositional(m.Model) {
		r.assignFoldedNames(names, findings)
	}
	if input := findLoneTextInput(m.Model); input != nil && r.columns[input.Name] == nil {
		r.assignTextColumn(input.Name, findings)
	}
	return r.columns, r.checkNeeded(m.Model)
}

// assignFoldedNames assigns a column to a name where, among those still
// unassigned, exactly one of each has the same folded form.
func (r *resolver) assignFoldedNames(names []string, findings *findingList) {
	columnIndices, nameIndices := map[string]int{}, map[string]int{}
	for j := range r.table.Columns {
		if !r.assigned[j] {
			addUniqueKey(columnIndices, foldName(r.table.Columns[j].Name), j)
		}
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return r.columns[name] != nil })
	for k, name := range names {
		addUniqueKey(nameIndices, foldName(name), k)
	}
	for _, name := range names {
		key := foldName(name)
		if index, found := columnIndices[key]; found && index != ambiguous && nameIndices[key] != ambiguous {
			r.assignColumn(name, index)
			findings.addFinding(renamedColumn, r.table.Columns[index].Name, "as "+cell.QuoteText(name))
		}
	}
}

// assignTextColumn assigns the table's only column, or its only column of free text, to name.
func (r *resolver) assignTextColumn(name string, findings *findingList) {
	var candidates []int
	for j := range r.table.Columns {
		if column := &r.table.Columns[j]; !r.assigned[j] && (len(r.table.Columns) == 1 || holdsSentences(column)) {
			candidates = append(candidates, j)
		}
	}
	if len(candidates) == 1 {
		r.assignColumn(name, candidates[0])
		if len(r.table.Columns) > 1 {
			findings.addFinding(loneTextColumn, r.columns[name].Name, "as "+cell.QuoteText(name))
		}
	}
}

// holdsSentences reports whether the column's distinct cells average three words or more.
func holdsSentences(column *table.Column) bool {
	cells, spaceCount := slices.Concat(column.Levels, column.Text), 0
	for _, text := range cells {
		spaceCount += strings.Count(text, " ")
	}
	return len(cells) > 0 && spaceCount >= 2*len(cells)
}

func (r *resolver) checkNeeded(model *modelfile.File) error {
	err := &MissingColumnsError{TableName: r.table.Name}
	for _, input := range model.ListNeededInputs() {
		if r.columns[input.Name] == nil {
			err.Missing = append(err.Missing, input.Name)
		}
	}
	if len(err.Missing) == 0 {
		return nil
	}
	for j := range r.table.Columns {
		if !r.assigned[j] {
			err.Unused = append(err.Unused, r.table.Columns[j].Name)
		}
	}
	return err
}

// findLoneTextInput returns the model's only needed input if it is text, or nil.
func findLoneTextInput(model *modelfile.File) *modelfile.Input {
	if needed := model.ListNeededInputs(); len(needed) == 1 && needed[0].Kind == table.Text {
		return needed[0]
	}
	return nil
}

// areGenerated reports whether all names were generated for a file without a header.
func areGenerated(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !cell.IsUnnamed(name) })
}

// isPositional reports whether the model's training file had no header.
func isPositional(model *modelfile.File) bool {
	return !slices.ContainsFunc(model.ListFileColumns(), func(input *modelfile.Input) bool { return !cell.IsUnnamed(input.Name) })
}

// alignPositions returns the index of each of a positional model's columns in a
// file of columnCount columns that has no header either. The file must have the
// training file's columns, those without the outcome, or only the inputs; for
// any other width the result is empty, since a shifted column would go unnoticed.
func alignPositions(model *modelfile.File, columnCount int) map[string]int {
	indices := map[string]int{}
	trainingCount := model.ColumnCount
	for _, name := range listColumnNames(model) {
		var position int
		if _, err := fmt.Sscanf(name, "column %d", &position); err == nil && position > 0 {
			indices[name], trainingCount = position-1, max(trainingCount, position)
		}
	}
	outcomeIndex, hasOutcome := indices[model.Outcome]
	switch {
	case columnCount == trainingCount || model.ColumnCount == 0 && columnCount > trainingCount:
	case columnCount == trainingCount-1 && hasOutcome:
		delete(indices, model.Outcome)
		for name, index := range indices {
			if index > outcomeIndex {
				indices[name]--
			}
		}
	case columnCount == len(model.Inputs) && len(model.Derivations) == 0:
		clear(indices)
		for j := range model.Inputs {
			indices[model.Inputs[j].Name] = j
		}
	default:
		clear(indices)
	}
	return indices
}
