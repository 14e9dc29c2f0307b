package format

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pare/core/result"
)

// ListDifferences returns a table with a row for each recipe or data field that differs between a and b.
func ListDifferences(a, b Record) *result.Table {
	t := result.NewTable("differences", "What was set differently",
		result.AsText.NewColumn("what", "What"), result.AsText.NewColumn("first", "First run"), result.AsText.NewColumn("second", "Second run"))
	first, second := a.describeInputs(), b.describeInputs()
	allInputs := maps.Clone(first)
	maps.Copy(allInputs, second)
	for _, label := range slices.Sorted(maps.Keys(allInputs)) {
		if first[label] != second[label] {
			t.AddRow(label, formatOrDash(first[label]), formatOrDash(second[label]))
		}
	}
	return t
}

func formatOrDash(text string) string {
	if text == "" {
		return "–"
	}
	return text
}

// describeInputs returns, by label, the formatted value of every input that determines the run's result.
func (r Record) describeInputs() map[string]string {
	choices := map[string]string{
		"Study":     r.Recipe.Study,
		"Seed":      strconv.FormatUint(r.Recipe.Seed, 10),
		"Pipelines": strings.Join(r.Recipe.Pipelines, ", "),
		"Models":    strings.Join(r.Recipe.Models, ", "),
	}
	if r.Data.Hash != "" {
		choices["Data"] = fmt.Sprintf("%d × %d, SHA-256 %.12s…", r.Data.Rows, r.Data.Columns, r.Data.Hash)
	}
	if rows := r.Recipe.Exclude; len(rows) > 0 {
		choices["Excluded rows"] = strings.Trim(fmt.Sprint(rows), "[]")
	}
	if text, _ := json.Marshal(r.Recipe.Import); string(text) != "{}" { // an Import always encodes
		choices["Import settings"] = string(text)
	}
	if text, _ := json.Marshal(r.Recipe.Steps); string(text) != "{}" { // decoded Steps always encode
		choices["Preparation"] = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(text))
	}
	for name, value := range r.Recipe.Settings {
		choices["Setting "+name] = value
	}
	for column, role := range r.Recipe.Roles {
		choices["Role of "+column] = string(role)
	}
	return choices
}
