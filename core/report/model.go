package report

import (
	"fmt"

	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/result"
)

// AppendExplanation adds the tables and charts of e to res and to section. The tables' names get prefix, since a result has tables of its own.
func AppendExplanation(res *result.Result, section *result.Section, prefix string, e estimator.Explanation) {
	for _, t := range e.Tables {
		renamed := *t
		renamed.Name = prefix + t.Name
		res.Tables, section.Tables = append(res.Tables, &renamed), append([]string{renamed.Name}, section.Tables...)
	}
	for _, chart := range e.Charts {
		chart.Table = prefix + chart.Table
		section.Charts = append(section.Charts, chart)
	}
}

// prefixTitles returns a copy of e in which the title of each table and chart starts with prefix.
func prefixTitles(e estimator.Explanation, prefix string) (prefixed estimator.Explanation) {
	for _, t := range e.Tables {
		retitled := *t
		retitled.Title = prefix + t.Title
		prefixed.Tables = append(prefixed.Tables, &retitled)
	}
	for _, chart := range e.Charts {
		chart.Title = prefix + chart.Title
		prefixed.Charts = append(prefixed.Charts, chart)
	}
	return prefixed
}

// AddModelSection shows what the first of candidates learned from all rows, and the tree or rules of each that has them.
func (r *Report) AddModelSection(res *result.Result, candidates []Candidate, refits []*evaluate.RefitSummary) {
	section := result.Section{Tab: result.ModelTab, Title: "The model",
		Text: fmt.Sprintf("“%s” is fitted here on all rows, for reading. A score is the one that a model earned on test rows.", r.FormatCandidate(candidates[0]))}
	if res.Table("equation") != nil && len(r.Plan.Data.Classes) > 0 {
		section.IsCollapsed, section.Text = true, section.Text+" Its coefficients precede the calibration: to predict, use the equation."
	}
	AppendExplanation(res, &section, "model_", refits[0].Explanation)
	AppendExplanation(res, &section, "selector_", prefixTitles(refits[0].SelectorExplanation, "In the selector: "))
	for i, c := range candidates {
		if refits[i].Listing != "" {
			title := fmt.Sprintf("%s: %s %s", r.FormatCandidate(c), r.MetricName(), r.FormatScore(r.ComputeScore(c)))
			section.Listings = append(section.Listings, result.Listing{Title: title, Text: refits[i].Listing, PerRow: refits[i].IsListingRowData})
		}
	}
	if len(section.Listings)+len(section.Tables) > 0 {
		res.Sections = append(res.Sections, section)
	}
}
