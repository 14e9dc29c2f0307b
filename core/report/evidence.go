package report

import (
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/evaluate"
	"pare/core/evidence"
	"pare/core/inference"
	"pare/core/internal/stats"
	"pare/core/result"
	"pare/core/table"
)

// AddEvidence adds the table "evidence" for the columns of d, which holds all labelled rows,
// with its volcano and box plots. selector may be nil; it gives the selection frequencies.
func (r *Report) AddEvidence(res *result.Result, d *dataset.Dataset, tests *evaluate.Evidence, selector Candidate) {
	if tests.Err != nil {
		res.AddNotices("The columns could not be tested one by one because of " + tests.Err.Error() + ".")
	}
	if len(tests.Associations) == 0 {
		return
	}
	t := res.AddTable("evidence", "Evidence for each column", result.AsText.NewColumn("column", "Column"), result.AsText.NewColumn("direction", "Direction"),
		result.AsScore.NewColumn("effect", "Effect size").WithHelp("Cohen's d is a difference between two classes in standard deviations. r, η and Cramér's V are at most 1."),
		result.AsText.NewColumn("measure", "Measure"),
		result.AsNumber.NewColumn("log2_fold_change", "log₂ fold change").WithHelp("Of the positive class's mean over the other's, for a column with no negative value."),
		result.AsPValue.NewColumn("p", "p"),
		result.AsPValue.NewColumn("fdr", "FDR").WithHelp("The Benjamini–Hochberg adjusted p: the expected fraction of false findings among this column and those above it."),
		result.AsPercent.NewColumn("frequency", "Selection frequency").WithHelp("The fraction of folds in which the shortlist's pipeline chose the column."))
	t.Note = "A dash marks a number that does not apply, or a column that is constant or has too few values to test."
	var pooledNames []string
	frequencies, discoveryCount := map[string]float64{}, 0
	if selector != nil {
		frequencies = inference.ComputeSelectionFrequencies(selector)
	}
	for _, a := range tests.Associations {
		column, frequency := &d.Columns[a.ColumnIndex], math.NaN()
		if selector != nil {
			frequency = frequencies[column.Name]
		}
		if t.AddRow(column.Name, r.formatDirection(a, column), a.Effect, string(a.Measure), a.Log2FoldChange, a.P, a.FDR, frequency); a.FDR < inference.Alpha {
			discoveryCount++
		}
		if a.HasPooledLevels {
			pooledNames = append(pooledNames, "“"+column.Name+"”")
		}
	}
	if len(pooledNames) > 0 {
		t.Note += " In " + result.FormatList(pooledNames, 4) + ", the rarer levels count as one, also for the direction and the effect size."
	}
	if len(d.Classes) != 2 {
		t.Columns = slices.DeleteFunc(t.Columns, func(c result.Column) bool { return c.Name == "log2_fold_change" })
	}
	section := result.Section{Title: "Evidence for each column", Tab: result.ColumnsTab, Tables: []string{t.Name},
		Text: fmt.Sprintf("Tested one at a time, %s of %s had an FDR below 0.05. %s A column can help a model without evidence of its own, and a strong one can be redundant.",
			result.FormatInteger(discoveryCount), result.FormatCount(t.Len(), "column"), describeTests(d, tests.UnitCount))}
	numeric := slices.DeleteFunc(slices.Clone(tests.Associations), func(a evidence.Association) bool {
		return math.IsNaN(a.P) || d.Columns[a.ColumnIndex].Kind != table.Numeric
	})
	if len(numeric) > 0 {
		section.Charts = append([]result.Chart{r.addVolcanoPlot(res, d, numeric)}, r.addBoxPlots(res, d, numeric)...)
	}
	res.Sections = append(res.Sections, section)
}

func describeTests(d *dataset.Dataset, unitCount int) string {
	switch {
	case d.Times != nil:
		return fmt.Sprintf("So that drift is not taken for evidence, p comes from a cluster-robust score test within %d detrended blocks of time; effect sizes describe the rows as they are.", unitCount)
	case unitCount > 0:
		return fmt.Sprintf("Rows of one group, or copies of one row, are not independent, so they count as %s: p comes from the units' means where each has one outcome, and otherwise from a cluster-robust score test.", result.FormatCount(unitCount, "unit"))
	case d.Values != nil:
		return "The tests are Pearson's correlation for numbers and one-way ANOVA for categories."
	case len(d.Classes) == 2:
		return "The tests are Welch's t-test for numbers and the chi-squared test for categories."
	}
	return "The tests are one-way ANOVA for numbers and the chi-squared test for categories."
}

func (r *Report) formatDirection(a evidence.Association, column *table.Column) string {
	classes, level, comparative := r.Plan.Data.Classes, "rare levels", "higher"
	if a.Level >= 0 {
		level = column.Levels[a.Level]
	}
	if a.Effect < 0 {
		comparative = "lower"
	}
	switch {
	case math.IsNaN(a.Effect) || a.Effect == 0:
		return "–"
	case a.Measure == evidence.CohensD:
		return comparative + " in " + classes[r.Plan.PositiveClass]
	case a.Measure == evidence.PearsonR:
		return comparative + " with higher " + r.OutcomeName()
	case a.Measure == evidence.CramersV:
		return level + ": more often " + classes[a.Class]
	case a.Class >= 0:
		return "highest in " + classes[a.Class]
	}
	return level + ": highest " + r.OutcomeName()
}

// maxVolcanoPointCount bounds the plot, which then shows the columns with the smallest p.
const maxVolcanoPointCount = 10_000

// addVolcanoPlot plots associations, which are of numeric columns and so share one measure.
func (r *Report) addVolcanoPlot(res *result.Result, d *dataset.Dataset, associations []evidence.Association) result.Chart {
	effectTitle := string(associations[0].Measure)
	if associations[0].Measure == evidence.CohensD {
		effectTitle += " (above 0: higher in " + d.Classes[r.Plan.PositiveClass] + ")"
	}
	t := res.AddTable("volcano", "Volcano plot", result.AsText.NewColumn("column", "Column"), result.AsScore.NewColumn("effect", effectTitle),
		result.AsNumber.NewColumn("minus_log10_p", "−log₁₀ p"), result.AsText.NewColumn("significance", "Significance"))
	for _, a := range associations[:min(len(associations), maxVolcanoPointCount)] {
		significance := "FDR ≥ 0.05"
		if a.FDR < inference.Alpha {
			significance = "FDR < 0.05"
		}
		if !math.IsInf(a.Effect, 0) {
			t.AddRow(d.Columns[a.ColumnIndex].Name, a.Effect, -math.Log10(max(a.P, result.MinPValue)), significance)
		}
	}
	note := "Each point is a numeric column. Higher is stronger evidence."
	if associations[0].P < result.MinPValue {
		note += " The points at the top have p " + result.AsPValue.FormatValue(0) + "."
	}
	return result.Chart{Kind: result.Scatter, Title: t.Title, Table: t.Name, X: "effect", Y: "minus_log10_p", Series: "significance", Label: "column",
		Note: note, Guides: []result.Guide{{Label: "p = 0.05", Axis: "y", Value: -math.Log10(inference.Alpha)}}}
}

const maxBoxPlotCount, maxPlottedClassCount = 6, 8

// addBoxPlots plots the first numeric columns of associations by class, or by quartile of a numeric outcome.
func (r *Report) addBoxPlots(res *result.Result, d *dataset.Dataset, associations []evidence.Association) []result.Chart {
	classes := d.Target
	if d.Values != nil {
		classes = dataset.Target{Classes: []string{"Lowest quarter", "Second quarter", "Third quarter", "Highest quarter"}}
		quartiles := stats.SummarizeValues(d.Values).ComputeQuantiles(0.25, 0.5, 0.75)
		for _, value := range d.Values {
			label, _ := slices.BinarySearch(quartiles, value)
			classes.Labels = append(classes.Labels, label)
		}
	} else if len(d.Classes) > maxPlottedClassCount {
		return nil
	}
	names := []string{"p5", "p25", "median", "p75", "p95"}
	t := res.AddTable("boxes", "The columns with the strongest evidence", result.AsText.NewColumn("column", "Column"), result.AsText.NewColumn("class", r.OutcomeName()))
	for k, title := range []string{"5th percentile", "Lower quartile", "Value", "Upper quartile", "95th percentile"} {
		t.Columns = append(t.Columns, result.AsNumber.NewColumn(names[k], title))
	}
	rowsByClass := classes.RowsByClass()
	for _, a := range associations[:min(len(associations), maxBoxPlotCount)] {
		values := d.Columns[a.ColumnIndex].DenseValues(d.RowCount)
		for class, rows := range rowsByClass {
			if rows = slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return math.IsNaN(values[i]) }); len(rows) == 0 {
				continue
			}
			q := stats.SummarizeValues(table.TakeElements(values, rows)).ComputeQuantiles(0.05, 0.25, 0.5, 0.75, 0.95)
			if t.AddRow(d.Columns[a.ColumnIndex].Name, classes.Classes[class], q[0], q[1], q[2], q[3], q[4]); result.IsSmallGroup(d.Columns, rows) {
				t.MarkRowData(t.Len()-1, names...)
			}
		}
	}
	return []result.Chart{{Kind: result.Box, Title: t.Title, Table: t.Name, X: "class", Series: "class", Facet: "column", Low: "p5", BoxLow: "p25", Y: "median", BoxHigh: "p75", High: "p95",
		Note: "A box holds the middle half of the rows, and its whiskers reach from the 5th to the 95th percentile."}}
}

// maxPlottedVIPCount is the number of bars in the chart of VIP scores.
const maxPlottedVIPCount = 15

// AddProjection adds the scores plot and the VIP scores of a two-component PLS fit, if it has both components.
func (r *Report) AddProjection(res *result.Result, projection *evaluate.Projection) {
	if len(projection.Scores) != 2 {
		return
	}
	d, vip := r.Plan.Data, *projection.Tables[0]
	heading, formatID := r.Table.NewRowNamer()
	scores := res.AddTable("pls_scores", "PLS scores", result.AsText.NewColumn("row", heading), result.AsNumber.NewColumn("pls1", "Component 1"),
		result.AsNumber.NewColumn("pls2", "Component 2"), result.AsText.NewColumn("outcome", r.OutcomeName()))
	scores.PerRow = true
	chart := result.Chart{Kind: result.Scatter, Title: scores.Title, Table: scores.Name, X: "pls1", Y: "pls2", Label: "row", Series: "outcome", Ellipses: true}
	if d.Values != nil {
		scores.Columns[3].Format, chart.Series, chart.Shade, chart.Ellipses = result.AsNumber, "", "outcome", false
	}
	for i := 0; i < d.RowCount; i += 1 + d.RowCount/maxPlottedRowCount {
		if d.Values != nil {
			scores.AddRow(formatID(d.SourceRowIndex[i]), projection.Scores[0][i], projection.Scores[1][i], d.Values[i])
		} else {
			scores.AddRow(formatID(d.SourceRowIndex[i]), projection.Scores[0][i], projection.Scores[1][i], d.Classes[d.Labels[i]])
		}
	}
	vip.Name = "pls_vip"
	res.Tables = append(res.Tables, &vip)
	largest := res.AddTable("pls_largest_vip", "The largest VIP scores", result.AsText.NewColumn("column", "Column"), result.AsNumber.NewColumn("vip", "VIP"))
	for k := range min(vip.Len(), maxPlottedVIPCount) {
		largest.AddRow(vip.Column("column").Text[k], vip.Column("vip").Numbers[k])
	}
	res.Sections = append(res.Sections, result.Section{Title: "PLS scores and VIP", Tab: result.ColumnsTab, IsCollapsed: true, Tables: []string{vip.Name},
		Text: "Two partial least squares components of the standardised columns, after a logarithm of the skewed ones. They are fitted to the outcome of these same rows, " +
			"so with many columns the plot shows a separation even on noise: quote the cross-validated score instead.",
		Charts: []result.Chart{chart, {Kind: result.Bar, Title: largest.Title, Table: largest.Name, X: "column", Y: "vip", Guides: []result.Guide{{Label: "Average", Axis: "y", Value: 1}}}}})
}
