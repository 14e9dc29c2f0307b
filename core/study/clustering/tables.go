package clustering

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"pare/core/result"
)

const silhouetteHelp = "A row's silhouette is near 1 if it is much closer to its own cluster than to the next, near 0 on a border, and below 0 if it seems misplaced."

var (
	variantColumn = result.AsText.NewColumn("variant", "Variant")
	scalingColumn = result.AsText.NewColumn("scaling", "Scaling")
	clusterColumn = result.Column{Name: "cluster", Title: "Cluster", Format: result.AsText, HasGroupNames: true}
	countColumn   = result.AsCount.NewColumn("clusters", "Clusters asked for")

	dimensionsColumn = result.AsCount.NewColumn("dimensions", "Dimensions").WithHelp("How many columns, indicators of categories, or components were clustered.")

	commonColumn = result.AsScore.NewColumn("silhouette", "Silhouette, all columns").
			WithHelp(silhouetteHelp + " This mean measures distance on all columns of the same scaling, so it is fair between reducers, but not between scalings.")
	ownColumn = result.AsScore.NewColumn("own_silhouette", "Silhouette, own columns").
			WithHelp("The mean silhouette with distance measured on only the columns that were clustered. It rises as columns are dropped, even on noise, so it cannot rank reducers.")
	foundColumn = result.AsNumber.NewColumn("found", "Clusters found").WithHelp("How many clusters there really were, once merged and empty ones are counted out.")
	ariColumn   = result.AsScore.NewColumn("ari", "ARI").
			WithHelp("The adjusted Rand index: how well the clusters match the outcome, which they never saw. It is 1 for a perfect match and 0 by chance, and falls where there are many more clusters than classes.")
	nmiColumn = result.AsScore.NewColumn("nmi", "NMI").
			WithHelp("Normalised mutual information: how much the clusters and the outcome say about each other, from 0 to 1.")
)

func deleteColumns(t *result.Table, names ...string) {
	t.Columns = slices.DeleteFunc(t.Columns, func(c result.Column) bool { return slices.Contains(names, c.Name) })
}

// deleteUnusedColumns deletes the columns of t for which this run has no values.
func (r *comparisonRun) deleteUnusedColumns(t *result.Table) {
	if r.data.Labels == nil {
		deleteColumns(t, ariColumn.Name, nmiColumn.Name)
	}
	if !r.hasVerdict {
		deleteColumns(t, commonColumn.Name, "verdict")
	}
}

func (r *comparisonRun) listScoredVariants() []*variant {
	return slices.DeleteFunc(r.listVariants(), func(v *variant) bool { return !v.isScored() })
}

func (r *comparisonRun) formatDecision(v *variant) string {
	switch {
	case v.err != nil:
		return "failed"
	case !v.isScored():
		return "…"
	case !v.isValid():
		return "no clustering"
	case v == v.getUnreduced():
		return "reference"
	}
	return cmp.Or(string(r.findComparison(v, v.getUnreduced()).decision), "not compared")
}

func (r *comparisonRun) addVariantsTable(res *result.Result) {
	t := res.AddTable("variants", "The variants", variantColumn,
		dimensionsColumn, commonColumn,
		result.AsText.NewColumn("verdict", "Against all columns").WithHelp("How the variant compares with the unreduced variant of the same scaling."),
		ownColumn, ariColumn, nmiColumn, foundColumn)
	t.Note = "Scores are means over each variant's runs from new starts, at one cluster count. A dash marks an undefined score."
	if r.families[0].repeatCount == 0 {
		t.Note = "Scores are means over the sweep of cluster counts. A dash marks an undefined score."
	}
	for _, v := range r.listVariants() {
		var trials []trial
		if v.isScored() {
			trials = v.trials
		}
		dimensions := float64(v.space.Dimensions)
		if dimensions == 0 {
			dimensions = math.NaN()
		}
		t.AddRow(v.name, dimensions, computeMean(listMeans(v.commonScores)), r.formatDecision(v), computeMean(listMeans(v.ownScores)),
			computeMean(mapValues(trials, func(t trial) float64 { return t.ARI })), computeMean(mapValues(trials, func(t trial) float64 { return t.NMI })),
			computeMean(mapValues(trials, func(t trial) float64 { return float64(t.ClusterCount) })))
	}
	r.deleteUnusedColumns(t)
}

func (r *comparisonRun) addComparisonsTable(res *result.Result) {
	const interval = "An end of the 95 % interval of the difference, over the paired runs."
	t := res.AddTable("comparisons", "Differences in silhouette", result.AsText.NewColumn("comparison", "Comparison"),
		result.AsScore.NewColumn("difference", "Difference").WithHelp("The first variant's silhouette less the second's, on average over the pairs of runs, both measured on all columns of their scaling."),
		result.AsScore.NewColumn("low", "Low").WithHelp(interval), result.AsScore.NewColumn("high", "High").WithHelp(interval),
		result.AsCount.NewColumn("pairs", "Pairs of runs").WithHelp("Runs are compared in pairs that found the same number of clusters. An interval takes at least two pairs."),
		result.AsText.NewColumn("verdict", "Verdict").WithHelp("Better or worse: a sure difference, larger than the margin. As good: a loss beyond the margin is ruled out. Otherwise the runs cannot tell."))
	for _, g := range r.families {
		for _, c := range r.compareVariants(g) {
			against := c.against.name
			if c.against == g.getUnreduced() {
				against = "all columns"
			} else if c.against.family == g {
				against = c.against.label
			}
			t.AddRow(c.variant.name+" against "+against, c.Mean, c.Low, c.High, c.pairCount, string(c.decision))
		}
	}
}

// addRunsTable has one row for each clustering of a variant's sweep or, if it has none, for each repeat.
func (r *comparisonRun) addRunsTable(res *result.Result) {
	t := res.AddTable("runs", "Every run", variantColumn, scalingColumn, result.AsText.NewColumn("reducer", "Reducer"),
		countColumn, foundColumn, commonColumn, ownColumn, ariColumn, nmiColumn)
	for _, v := range r.listScoredVariants() {
		set := v.sweep
		if len(set.trials) == 0 {
			set = v.trialSet
		}
		for i, trial := range set.trials {
			common := math.NaN()
			if set.commonScores != nil {
				common = set.commonScores[i].Mean
			}
			t.AddRow(v.name, v.getUnreduced().name, v.label, set.counts[i], trial.ClusterCount, common, set.ownScores[i].Mean, trial.ARI, trial.NMI)
		}
	}
	r.deleteUnusedColumns(t)
}

// addSweepMeansTable has the paper's summary of each variant.
func (r *comparisonRun) addSweepMeansTable(res *result.Result) {
	t := res.AddTable("sweep_means", "Means over the sweep of cluster counts", variantColumn, commonColumn, ownColumn)
	t.Note = "These are means over every count of the sweep, as in the paper. The verdict does not rest on them."
	for _, v := range r.listScoredVariants() {
		t.AddRow(v.name, computeMean(listMeans(v.sweep.commonScores)), computeMean(listMeans(v.sweep.ownScores)))
	}
	r.deleteUnusedColumns(t)
}

// addThresholdTables adds the paper's curves, and their means.
func (r *comparisonRun) addThresholdTables(res *result.Result) {
	threshold := result.AsText.NewColumn("threshold", "Silhouette")
	share := result.AsPercent.NewColumn("share", "Share of rows").WithHelp("The share of rows whose silhouette, in the variant's own columns, is above the threshold.")
	curves := res.AddTable("thresholds", "Rows above each threshold", variantColumn, countColumn, threshold, share)
	summary := res.AddTable("threshold_means", "Rows above each threshold, on average", variantColumn, threshold, share)
	for _, v := range r.listScoredVariants() {
		for k, limit := range thresholds {
			shares, name := mapValues(v.sweep.ownScores, func(s silhouetteSummary) float64 { return s.FractionsAbove[k] }), fmt.Sprint("above ", limit)
			for i, share := range shares {
				curves.AddRow(v.name, v.sweepCounts[i], name, share)
			}
			summary.AddRow(v.name, name, computeMean(shares))
		}
	}
}

// reducerTables show what PCA and SPQR kept, and name the columns of any other selector.
type reducerTables struct{ scree, pivots, chosen *result.Table }

func addReducerTables(res *result.Result) reducerTables {
	kept := result.AsPercent.NewColumn("kept", "Variance kept").WithHelp("The share of the table's variance that this and the earlier ones can rebuild.")
	scree := res.AddTable("scree", "Variance of each component", variantColumn, result.AsCount.NewColumn("component", "Component"),
		result.AsPercent.NewColumn("share", "Share of the variance").WithHelp("How much of the table's variance lies along this component."), kept)
	step, name := result.AsCount.NewColumn("step", "Columns kept"), result.AsText.NewColumn("column", "Column")
	pivots := res.AddTable("spqr", "The columns that SPQR keeps, in order", variantColumn, step, name, kept,
		result.AsPercent.NewColumn("residual", "Residual").WithHelp("The share of the variance that the columns so far cannot rebuild."))
	chosen := res.AddTable("chosen", "The columns that other selectors keep", variantColumn, name)
	return reducerTables{scree, pivots, chosen}
}

// addSpace adds the rows of one variant. Unless hasReducer, its selection is no more than dropped incomplete columns.
func (t reducerTables) addSpace(variantName string, space spaceSummary, hasReducer bool) {
	sum := 0.0
	for k, fraction := range space.ComponentFractions {
		sum += fraction
		t.scree.AddRow(variantName, k+1, fraction, min(1, sum))
	}
	for k, column := range space.OutputNames {
		if len(space.PivotFractions) == len(space.OutputNames) {
			t.pivots.AddRow(variantName, k+1, column, space.PivotFractions[k], max(0, 1-space.PivotFractions[k]))
		} else if hasReducer {
			t.chosen.AddRow(variantName, column)
		}
	}
}

func (r *comparisonRun) addTimeTable(res *result.Result) {
	t := res.AddTable("time", "Time", variantColumn, result.AsText.NewColumn("pipeline", "Pipeline"),
		result.AsSeconds.NewColumn("prepare_seconds", "Preparing").WithHelp("The time to scale and reduce all rows once."),
		result.AsSeconds.NewColumn("cluster_seconds", "Clustering").WithHelp("The time for all of the variant's runs, added up over the cores."))
	for _, v := range r.listScoredVariants() {
		trials := v.listTrials()
		t.AddRow(v.name, v.getPipeline().String(), v.space.Seconds, float64(len(trials))*computeMean(mapValues(trials, func(t trial) float64 { return t.Seconds })))
	}
}
