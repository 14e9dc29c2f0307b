package clustering

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pare/core/dataset"
	"pare/core/result"
)

// buildResult lays out what is known so far. Empty tables are left out, and with them
// their charts and any section that has nothing else.
func (r *comparisonRun) buildResult() *result.Result {
	res := &result.Result{Title: r.title}
	r.addVariantsTable(res)
	r.addComparisonsTable(res)
	r.addRunsTable(res)
	if r.isPaper {
		r.addThresholdTables(res)
		r.addSweepMeansTable(res)
	}
	reducers := addReducerTables(res)
	for _, v := range r.listVariants() {
		reducers.addSpace(v.name, v.space, len(v.reducer) > 0)
	}
	r.addTimeTable(res)
	clustersTab, comparisonTab := result.Tab("Clusters"), result.AnswerTab
	if r.isSingleClustering() {
		clustersTab, comparisonTab = result.AnswerTab, result.PipelinesTab
	}
	var clusters []result.Section
	if r.final != nil {
		res.Tables = append(res.Tables, r.final.Tables...)
		text := fmt.Sprintf("This is one clustering, the one that you can download: %s, by %s, asked for %d clusters.", r.shown.name, r.shown.model.Method.Title, r.shown.comparedCount)
		clusters = append(r.final.listSections(clustersTab, "The clusters", text, includeIf(r.hasCountControl(), "clusters")), r.final.buildScoresSection())
	}
	comparison := []result.Section{r.buildComparisonSection(comparisonTab), thresholdSection, r.buildSweepSection()}
	if r.isSingleClustering() {
		comparison, clusters = clusters, comparison
	}
	addSections(res, slices.Concat(comparison, clusters, []result.Section{reducerSection, {
		Tab: result.PipelinesTab, Title: "Time, and every run", IsCollapsed: true, Tables: []string{"time", "runs"},
		Text: "Fewer dimensions cluster faster. The second table holds the scores behind the curves.",
	}})...)
	r.addNotices(res)
	return res
}

// hasCountControl reports whether the setting "clusters" decides the count of the clustering shown.
func (r *comparisonRun) hasCountControl() bool {
	return r.evidence != nil && r.shown.model.Settings.Int("clusters") == 0
}

// isSingleClustering reports whether one clustering was asked for, rather than a comparison.
func (d *design) isSingleClustering() bool {
	return len(slices.DeleteFunc(d.listVariants(), func(v *variant) bool { return v.isImplicit })) == 1
}

func (r *comparisonRun) buildComparisonSection(tab result.Tab) result.Section {
	return result.Section{
		Tab:   tab,
		Title: "Does reducing the columns cost anything?",
		Text: "A silhouette says how clear clusters are, from 0 for no separation to 1. Each reducer is compared with keeping all columns, " +
			"and only within one scaling: raw and scaled data measure distance differently, so a higher silhouette does not make one scaling better than another.",
		Tables: []string{"variants", "comparisons"},
		Charts: []result.Chart{{
			Kind: result.Interval, Title: "Gain or loss in silhouette", Table: "comparisons", X: "comparison", Y: "difference", Low: "low", High: "high",
			Note:   "Each dot is a mean difference, with its 95 % interval. An interval wholly to the right of the margin means “at least as good”.",
			Guides: []result.Guide{{Label: "No difference", Axis: "y"}, {Label: "Margin", Axis: "y", Value: -r.margin}},
		}},
	}
}

const sweepTab result.Tab = "Sweep of counts"

var thresholdSection = result.Section{
	Tab:   sweepTab,
	Title: "The paper's sweep: how many rows sit firmly in their cluster?", Tables: []string{"sweep_means"},
	Text: "These are the paper's curves: the share of rows whose silhouette is above 0.7, 0.8 and 0.9, at each cluster count. " +
		"Each variant is measured in its own columns, which flatters those with few, so the verdict does not rest on them.",
	Charts: []result.Chart{
		{Kind: result.Line, Title: "Rows above each threshold", Table: "thresholds", X: "clusters", Y: "share", Series: "threshold", Facet: "variant", YRange: []float64{0, 1}},
		{Kind: result.Bar, Title: "Their means over all counts", Table: "threshold_means", X: "variant", Y: "share", Series: "threshold", YRange: []float64{0, 1}},
	},
}

func (r *comparisonRun) buildSweepSection() result.Section {
	if !r.hasVerdict || slices.ContainsFunc(r.families, func(g *family) bool { return len(g.sweepCounts) < 2 }) {
		return result.Section{}
	}
	chart := func(title, y string) result.Chart {
		return result.Chart{Kind: result.Line, Title: title, Table: "runs", X: "clusters", Y: y, Series: "reducer", Facet: "scaling"}
	}
	s := result.Section{
		Tab: sweepTab, Title: "Silhouettes at every count of the sweep",
		Text:   "Here every clustering is scored on all columns of its scaling. Where a reducer's line follows that of all columns, it has lost nothing.",
		Charts: []result.Chart{chart("Mean silhouette on all columns", commonColumn.Name)},
	}
	if r.data.Labels != nil {
		s.Text += " ARI shows how well the clusters match the outcome, and can be compared between scalings."
		s.Charts = append(s.Charts, chart("Agreement with the outcome", ariColumn.Name))
	}
	return s
}

var reducerSection = result.Section{
	Tab:   result.PipelinesTab,
	Title: "What the reducers kept",
	Text: "PCA blends all columns into components, so you must still measure them all. SPQR picks some of your columns and leaves them as they are. " +
		"The faster a curve falls, the fewer dimensions the data need.",
	Tables: []string{"spqr", "chosen"},
	Charts: []result.Chart{
		{Kind: result.Line, Title: "Scree plot: the variance in each component", Table: "scree", X: "component", Y: "share", Series: "variant"},
		{Kind: result.Line, Title: "What is left after each of SPQR's columns", Table: "spqr", X: "step", Y: "residual", Series: "variant", Label: "column"},
	},
}

// addConclusion adds what only a finished run has.
func (r *comparisonRun) addConclusion(res *result.Result) {
	r.addVerdict(res)
	res.Methods = r.formatMethods()
	if r.final != nil {
		if r.final.addExports(res, r.finalSpec); r.hasCountControl() {
			res.Controls = []result.Control{newCountControl(r.clusterCount, r.evidence, r.data.RowCount)}
		}
	}
	for _, v := range r.chooseLeadingFamily().variants {
		if v.err == nil && len(v.reducer) > 0 && (r.isPaper || v == r.shown) {
			res.Exports = append(res.Exports, r.newSpaceSpec(v.getPipeline()).newExport(result.ReducedRows, "reduced-"+v.reducer[0].Method.ID, "The reduced table: "+v.name, ""))
		}
	}
}

func (r *comparisonRun) formatMethods() string {
	var text strings.Builder
	write := func(format string, args ...any) { _, _ = fmt.Fprintf(&text, format+" ", args...) } // a builder never fails
	var pipelines, models []string
	for _, v := range r.listVariants() {
		model := fmt.Sprintf("by %s %s", r.formatTrialModel(v), v.formatTrials())
		if p := v.getPipeline().Title(); !slices.Contains(pipelines, p) {
			pipelines = append(pipelines, p)
		}
		if !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	write("We prepared %s of %s in %s: %s.", result.FormatCount(r.data.RowCount, "row"), result.FormatCount(len(r.data.Columns), "column"),
		result.FormatCount(len(pipelines), "way"), strings.Join(pipelines, "; "))
	if r.data.InputTags()&(dataset.MissingValues|dataset.Categories) != 0 {
		write("Any missing values that remained were filled with the column's median or mode, and any categories were coded as indicators.")
	}
	if r.sampleSize > 0 {
		write("The preparations were fitted on all rows and compared on a random sample of %s.", result.FormatInteger(r.sampleSize))
	}
	if r.evidence != nil {
		write("%s", r.evidence.formatMethods())
	}
	write("Each variant was clustered %s.", strings.Join(models, ", and "))
	write("Exact silhouettes (Rousseeuw, 1987) were computed with %s distance in the columns that were clustered%s.",
		strings.ToUpper(string(r.distance[:1]))+string(r.distance[1:]), includeIf(r.hasVerdict, ", and in the unreduced columns of the same scaling"))
	if r.hasVerdict && len(r.listVariants()) > len(r.families) {
		write("Within each scaling, differences in the latter were paired between the repeated runs that found equally many clusters, and given 95 %% t intervals, with Holm's correction and a margin of %v. "+
			"The intervals cover the choice of start on these rows, not the sampling of rows.", r.margin)
	}
	write("%s", formatClosingMethods(r.data, r.seed, r.final != nil))
	return strings.TrimSpace(text.String())
}

func (r *comparisonRun) formatTrialModel(v *variant) string {
	model := r.listTrialSpecs(v)[0]
	if !hasRestarts(model) {
		return lowercaseFirst(v.model.Title())
	}
	s := model.Settings
	details := fmt.Sprintf("%s from k-means++, at most %s", result.FormatCount(s.Int("starts"), "start"), result.FormatCount(s.Int("steps"), "step"))
	if _, fuzzy := s["m"]; fuzzy {
		details += fmt.Sprintf(", m = %.4g, %s distance, tolerance %s%s", cmp.Or(s.Float("m"), r.fuzziness), s["distance"], s["tolerance"],
			includeIf(s.Float("tolerance") > 0, ", accelerated by L-BFGS"))
	}
	return fmt.Sprintf("%s (%s)", strings.ToLower(model.Method.Title), details)
}

// includeIf returns phrase if it applies, and otherwise the empty string.
func includeIf(applies bool, phrase string) string {
	if applies {
		return phrase
	}
	return ""
}
