package report

import (
	"fmt"
	"slices"
	"strings"

	"pare/core/estimator"
	"pare/core/result"
	"pare/core/table"
)

// AddMethods writes the paragraph and references for a paper. design is a sentence
// on what was compared, and lead is the candidate that the result is about.
func (r *Report) AddMethods(res *result.Result, lead Candidate, design string) {
	d := r.Plan.Data
	outcome, baseline := "a number", "the mean"
	if d.Values == nil {
		var classes []string
		for class, count := range d.ClassCounts() {
			classes = append(classes, fmt.Sprintf("%s: %s", d.Classes[class], result.FormatInteger(count)))
		}
		outcome, baseline = result.FormatList(classes, 8), "the majority class"
	}
	sampled, weighted := "", ""
	if r.Source.SampleRowCount > 0 {
		sampled = " (a stratified sample)"
	}
	if slices.ContainsFunc(lead.Pipeline, func(s estimator.Spec) bool { return s.Method.OnlyWeightsRows() }) {
		weighted = " Training rows had class weights, so that every class counted the same."
	}
	res.Methods = strings.Join([]string{
		fmt.Sprintf("We predicted %s (%s) from %s of %s%s.", r.OutcomeName(), outcome, r.formatColumnCount(), result.FormatCount(d.RowCount, "row"), sampled),
		design + weighted,
		fmt.Sprintf("Pipelines were tested on the same splits, by %s (seed %d)%s.", r.Plan, r.Plan.Seed, r.describeGrouping()),
		"Every step, including imputation, scaling, weighting, oversampling and selection, was fitted on training rows only.",
		fmt.Sprintf("The selection metric was %s, pooled over the test rows%s and compared with that of always predicting %s.", r.MetricName(), r.DescribePositiveClass(), baseline),
		fmt.Sprintf("Intervals are 95 %% t intervals, corrected for overlapping training sets after Nadeau and Bengio; claims of “better” carry Holm's correction, "+
			"and “as good” means that the interval of the paired difference rules out a loss above %.3g.", r.Margin),
	}, " ")
	for _, c := range append([]Candidate{lead}, r.Candidates...) {
		addReferences(res, c.FullPipeline())
	}
}

// addReferences cites each method of specs, and of their children, once.
func addReferences(res *result.Result, specs []estimator.Spec) {
	for _, s := range specs {
		if text := s.Method.Title + ": " + strings.TrimSuffix(s.Method.Citation, ".") + "."; s.Method.Citation != "" && !slices.Contains(res.References, text) {
			res.References = append(res.References, text)
		}
		addReferences(res, s.Children)
	}
}

func (r *Report) describeGrouping() (text string) {
	if r.Source.TimeColumn != "" {
		text = ", in the order of “" + r.Source.TimeColumn + "”"
	}
	if group := r.Table.FindByRole(table.Group); group != nil {
		return text + ", keeping the rows of each group (“" + group.Name + "”) in one fold"
	}
	if r.Plan.GroupsDuplicates {
		return text + ", keeping any identical rows in one fold"
	}
	return text
}
