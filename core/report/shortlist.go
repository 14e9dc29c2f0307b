package report

import (
	"fmt"

	"pare/core/dataset"
	"pare/core/evaluate"
	"pare/core/inference"
	"pare/core/pipeline"
	"pare/core/result"
)

// AddShortlist names the columns worth following up. substitutes[k] lists the columns that could replace entries[k].
func (r *Report) AddShortlist(res *result.Result, lead Candidate, entries []inference.ShortlistEntry, substitutes [][]string) {
	t := res.AddTable("shortlist", "Shortlist of columns", result.AsText.NewColumn("column", "Column"),
		result.AsText.NewColumn("final", "In the pipeline").WithHelp("Whether the pipeline chooses it when fitted on all rows."),
		result.AsPercent.NewColumn("folds", "Selection frequency").WithHelp("The fraction of folds in which this pipeline chose it. A low one means that the choice is mostly luck."),
		result.AsPercent.NewColumn("overall", "All selectors").WithHelp("How often it was chosen, over every fold, method and size."),
		result.AsText.NewColumn("methods", "Methods").WithHelp("The methods that chose it in at least half of the folds, at about the same size."),
		result.AsText.NewColumn("duplicates", "Substitutes").WithHelp(
			fmt.Sprintf("Columns whose correlation with it is %v or more, up to sign. They might serve as well.", evaluate.MinSubstituteCorrelation)))
	for k, e := range entries {
		t.AddRow(e.Name, map[bool]string{true: "yes", false: "no"}[e.IsSelected], e.Frequency, e.OverallFrequency, result.FormatList(e.MethodTitles, 6), result.FormatList(substitutes[k], 3))
	}
	if r.Plan.Data.InputTags()&dataset.Text == 0 {
		res.Exports = append(res.Exports, result.Export{Kind: result.ReducedRows, Name: "shortlisted-columns",
			Title: "The " + result.FormatCount(len(entries), "shortlisted column"), Pipeline: pipeline.None, Columns: t.Column("column").Text})
	}
	res.Sections = append(res.Sections, result.Section{
		Tab: result.ColumnsTab, Title: "Which columns", Tables: []string{t.Name},
		Text: fmt.Sprintf("The columns that “%s” chooses come first, then the runners-up. Trust those that most folds and several methods agree on.", r.FormatPipeline(lead)),
	})
}
