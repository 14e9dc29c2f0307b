// Package result defines the output of a run: a verdict, named tables, and charts over those tables. The page, the
// report and the command line all render this one value, and none of them refers to a method by name.
package result

import (
	"fmt"
	"slices"
)

// Result is a stored format: see docs/formats.md before changing its JSON.
type Result struct {
	Title string `json:"title"`
	// Verdict holds the summary sentences, computed from the tables. Verdict[0] is the headline.
	Verdict []string `json:"verdict"`
	// Details holds those of Verdict that are secondary. See AddDetail.
	Details []string `json:"details,omitempty"`
	// Answer is nil unless the result chooses a pipeline.
	Answer  *Answer  `json:"answer,omitempty"`
	Notices []string `json:"notices"`
	// Warnings holds those of Notices that change the answer. See AddWarning.
	Warnings []string `json:"warnings,omitempty"`
	// Methods is a paragraph for the methods section of a paper.
	Methods string `json:"methods,omitempty"`
	// References gives the source of each method that was used.
	References []string   `json:"references,omitempty"`
	Tables     []*Table   `json:"tables"`
	Sections   []Section  `json:"sections,omitempty"`
	Exports    []Export   `json:"exports,omitempty"`
	FollowUps  []FollowUp `json:"followUps,omitempty"`
	// Controls are settings that the page offers beside the verdict.
	Controls []Control `json:"controls,omitempty"`
	// GroupNames holds the name of each cluster, if the result has a clustering.
	GroupNames []string `json:"groupNames,omitempty"`
	// Redactions lists the sentences that hold row data.
	Redactions []Redaction `json:"redactions,omitempty"`
}

// Section is one part of the result page. A table that no section lists can still be plotted and exported.
type Section struct {
	Title    string    `json:"title"`
	Text     string    `json:"text,omitempty"`
	Charts   []Chart   `json:"charts,omitempty"`
	Tables   []string  `json:"tables,omitempty"`
	Listings []Listing `json:"listings,omitempty"`
	// Tab is where the page shows the section. See Result.ArrangeSections for the empty value.
	Tab Tab `json:"tab,omitempty"`
	// IsCollapsed makes the section initially collapsed.
	IsCollapsed bool `json:"folded,omitempty"`
}

// Listing is preformatted text, such as a tree or a list of rules.
type Listing struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	// PerRow marks Text as row data. IsRedacted says that WithoutRows has removed it.
	PerRow     bool `json:"perRow,omitempty"`
	IsRedacted bool `json:"redacted,omitempty"`
}

// ExportKind names a file that can be made from the data and the recipe.
type ExportKind string

// The kinds of export.
const (
	ReducedRows ExportKind = "reduced"     // Pipeline, fitted on all rows, applied to them
	Memberships ExportKind = "memberships" // Pipeline, then the clustering Model
	LabeledRows ExportKind = "labeled"     // as Memberships, with all of the table's columns
	Predictions ExportKind = "predictions" // out-of-fold, by Pipeline and Model
	FittedModel ExportKind = "model"       // Pipeline and Model fitted on all rows, as a model file
)

// Export describes a file that is generated on demand, so that a stored result contains no row data.
type Export struct {
	Kind ExportKind `json:"kind"`
	// Name is the file name without its extension.
	Name     string `json:"name"`
	Title    string `json:"title"`
	Pipeline string `json:"pipeline"`
	Model    string `json:"model,omitempty"`
	// Columns, if not nil, restricts the pipeline's input to the named features.
	Columns []string `json:"columns,omitempty"`
	// GroupNames, if set, holds the name of each cluster of Model.
	GroupNames []string `json:"groupNames,omitempty"`
}

// FollowUp offers to run the recipe again with some study settings changed.
type FollowUp struct {
	Title    string            `json:"title"`
	Help     string            `json:"help"`
	Settings map[string]string `json:"settings"`
}

// Table returns the named table, or nil.
func (r *Result) Table(name string) *Table {
	if i := slices.IndexFunc(r.Tables, func(t *Table) bool { return t.Name == name }); i >= 0 {
		return r.Tables[i]
	}
	return nil
}

// AddTable adds an empty table to the result and returns it.
func (r *Result) AddTable(name, title string, columns ...Column) *Table {
	t := NewTable(name, title, columns...)
	r.Tables = append(r.Tables, t)
	return t
}

// AddSummary appends a formatted sentence to the verdict.
func (r *Result) AddSummary(format string, args ...any) {
	r.Verdict = append(r.Verdict, fmt.Sprintf(format, args...))
}

// AddNotices appends the notices that are not already present.
func (r *Result) AddNotices(notices ...string) {
	for _, notice := range notices {
		if !slices.Contains(r.Notices, notice) {
			r.Notices = append(r.Notices, notice)
		}
	}
}
