package schema

import (
	"slices"

	"pare/core/format/modelfile"
	"pare/core/table"
	"pare/core/table/prepare"
)

// DescribeDerivations adds to file, whose Inputs and Outcome describe columns of t, the
// derivations of its needed inputs and of its outcome, and the columns that those read.
func DescribeDerivations(file *modelfile.File, t *table.Table) {
	isInput, isNeeded, isOutcomeSource := map[string]bool{}, map[string]bool{}, map[string]bool{file.Outcome: true}
	for _, input := range file.Inputs {
		isInput[input.Name], isNeeded[input.Name] = true, input.Needed
	}
	for j := range slices.Backward(t.Columns) { // a derived column follows its sources
		column := &t.Columns[j]
		name := column.NameInFile()
		if column.Derivation != nil {
			file.ColumnCount--
		}
		if !isNeeded[name] && !isOutcomeSource[name] {
			continue
		}
		if column.Derivation != nil {
			file.Derivations = append(file.Derivations, *column.Derivation)
			for _, source := range column.Derivation.ListSources() {
				isNeeded[source], isOutcomeSource[source] = isNeeded[source] || isNeeded[name], isOutcomeSource[source] || isOutcomeSource[name]
			}
		} else if name != file.Outcome && !isInput[name] {
			file.Sources = append(file.Sources, DescribeInput(column, true))
			file.Sources[len(file.Sources)-1].Needed = isNeeded[name]
		}
	}
	slices.Reverse(file.Derivations)
	slices.Reverse(file.Sources)
	for j, input := range file.Inputs {
		if isNeeded[input.Name] && !input.Needed && !input.IsDerived {
			file.Inputs[j] = DescribeInput(t.FindColumn(input.Name), true)
		}
	}
}

// deriveColumns fills in the derived columns among match.Inputs. If the table has no column for
// a derived outcome but has its sources, it also sets match.Outcome.
func (c *converter) deriveColumns(match *Match) {
	if len(c.Model.Derivations) == 0 {
		return
	}
	available := map[string]*table.Column{}
	for j, input := range c.Model.Inputs {
		if input.Needed && !input.IsDerived {
			available[input.Name] = &match.Inputs[j]
		}
	}
	for j := range c.Model.Sources {
		if source := &c.Model.Sources[j]; match.columns[source.Name] != nil {
			available[source.Name] = new(c.convertColumn(source, match.columns[source.Name]))
		}
	}
	findColumn := func(name string) *table.Column { return available[name] }
	for k := range c.Model.Derivations {
		d := &c.Model.Derivations[k]
		if !slices.ContainsFunc(d.ListSources(), func(name string) bool { return available[name] == nil }) {
			available[d.Name] = new(prepare.ComputeColumn(d, c.rowCount, findColumn))
		}
	}
	for j, input := range c.Model.Inputs {
		if input.Needed && input.IsDerived {
			match.Inputs[j].Values = available[input.Name].Values
		}
	}
	if match.Outcome == nil {
		match.Outcome = available[c.Model.Outcome]
	}
}
