package result

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
)

// GroupNamesSetting is the study setting that holds the clusters' names, as written by FormatGroupNames.
const GroupNamesSetting = "names"

// Control offers to run the recipe again with another value of one study setting.
type Control struct {
	Setting string `json:"setting"`
	Title   string `json:"title"`
	// Value is the setting's value in this run.
	Value   string          `json:"value"`
	Options []ControlOption `json:"options"`
}

// ControlOption is one value of a Control.
type ControlOption struct {
	Value string `json:"value"`
	Title string `json:"title"`
}

// FormatGroupNames writes names as one CSV record.
func FormatGroupNames(names []string) string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll([][]string{names}) // writing to memory cannot fail
	return strings.TrimSuffix(text.String(), "\n")
}

// ParseGroupNames reads what FormatGroupNames wrote. A blank text has no names.
func ParseGroupNames(text string) ([]string, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.TrimLeadingSpace = true
	names, err := reader.Read()
	if err != nil {
		return nil, fmt.Errorf("%s=%s cannot be read (%w): put commas between the names, and double quotes around a name that has a comma", GroupNamesSetting, text, err)
	}
	return names, nil
}

// DescribeGroup returns what sets cluster index apart, from the table "clusters", or "" if the result does not say.
func (r *Result) DescribeGroup(index int) string {
	if t := r.Table("clusters"); t != nil && t.Column("marks") != nil && index < len(t.Column("marks").Text) {
		return t.Column("marks").Text[index]
	}
	return ""
}

// RenameGroups returns a copy of the result in which cluster i is called names[i] in
// every table and export. A blank or absent name leaves that cluster's name unchanged.
func (r *Result) RenameGroups(names []string) (*Result, error) {
	renamed := *r
	renamed.GroupNames, renamed.Tables, renamed.Exports = slices.Clone(r.GroupNames), slices.Clone(r.Tables), slices.Clone(r.Exports)
	for i, name := range names[:min(len(names), len(r.GroupNames))] {
		if name = strings.Join(strings.Fields(name), " "); name != "" {
			renamed.GroupNames[i] = name
		}
	}
	replacements := map[string]string{}
	for i, name := range renamed.GroupNames {
		if slices.Index(renamed.GroupNames, name) < i {
			return nil, fmt.Errorf("two groups are named “%s”: give each its own name", name)
		}
		replacements[r.GroupNames[i]] = name
	}
	for i, t := range renamed.Tables {
		renamed.Tables[i] = t.replaceGroupNames(replacements)
	}
	for i := range renamed.Exports {
		if renamed.Exports[i].GroupNames != nil {
			renamed.Exports[i].GroupNames = renamed.GroupNames
		}
	}
	return &renamed, nil
}

func (t *Table) replaceGroupNames(replacements map[string]string) *Table {
	replaced := *t
	replaced.Columns = slices.Clone(t.Columns)
	for j := range replaced.Columns {
		column := &replaced.Columns[j]
		if !column.HasGroupNames {
			continue
		}
		if name, found := replacements[column.Title]; found && column.Format != AsText {
			column.Title = name
		}
		column.Text = slices.Clone(column.Text)
		for i, text := range column.Text {
			if name, found := replacements[text]; found {
				column.Text[i] = name
			}
		}
	}
	return &replaced
}
