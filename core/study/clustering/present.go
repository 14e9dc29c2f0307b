package clustering

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
)

// This file renders a finalClustering, for every study of the package.

const stabilityHelp = "The mean Jaccard similarity to the most similar cluster when bootstrap samples of the rows are clustered again. From 0.75 a cluster is stable; below 0.6 it is not."

// listSections returns the sections that describe the clusters. The first has the given tab, title and text.
// cutSetting names the study setting that a click on the dendrogram sets, or is empty.
func (f *finalClustering) listSections(tab result.Tab, title, text, cutSetting string) []result.Section {
	cutHelp := includeIf(cutSetting != "", " Click at another height to cut the tree there.")
	return []result.Section{{
		Tab: tab, Title: title, Text: text, Tables: []string{"clusters"},
		Charts: []result.Chart{
			{
				Kind: result.Scatter, Title: "Map of the rows", Table: "view", X: "x", Y: "y", Series: "cluster", Label: "row",
				Note: "Each dot is a row. Clusters that overlap here may lie apart in the dimensions that are not shown.",
			},
		},
	}, {
		Tab: tab, Title: "Tree and heat map",
		Charts: []result.Chart{
			{
				Kind: result.Dendrogram, Title: "Dendrogram", Table: "dendrogram", X: "position", Y: "height", Z: "clusters", Series: "cluster", Setting: cutSetting,
				Guides: []result.Guide{{Label: fmt.Sprintf("Cut into %d", len(f.Names)), Axis: "y", Value: f.CutHeight}},
				Note:   "The higher two branches join, the more they differ." + cutHelp,
			},
			{
				Kind: result.ClusteredHeatmap, Title: "Clustered heat map", Table: "heatmap", X: "row", Y: "column", Z: "value",
				XTree: "dendrogram", YTree: "heatmap_tree", Annotations: "heatmap_annotations",
				Note: fmt.Sprintf("Your rows run across and your columns down. Beyond %d rows, each strip is the mean of one branch; beyond %d columns, those that differ most are shown.",
					maxLeafCount, maxHeatmapColumns),
			},
		},
	}, {
		Tab: result.ColumnsTab, Title: "What sets them apart",
		Charts: []result.Chart{
			{
				Kind: result.Box, Title: "The columns that differ most", Table: "distributions", X: "cluster", Series: "cluster", Facet: "column",
				Low: "p5", BoxLow: "p25", Y: "median", BoxHigh: "p75", High: "p95",
				Note: "In your own units. A box holds the middle half of the rows, and its whiskers reach from the 5th to the 95th percentile.",
			},
			{Kind: result.Heatmap, Title: "Shares of each category", Table: "shares", X: "cluster", Y: "category", Z: "share"},
		},
	}, {
		Tab: result.ColumnsTab, Title: "Means in every column", IsCollapsed: true, Tables: []string{"centres"}, Text: "Read along a row to see how one column differs from cluster to cluster.",
	}}
}

func (f *finalClustering) buildScoresSection() result.Section {
	plot := result.Chart{
		Kind: result.Profile, Title: "Silhouette plot", Table: "silhouettes", Y: "silhouette", Series: "cluster",
		Note: "Each shape is a cluster, with its rows in order of silhouette. A full shape is a clear cluster; a tail below 0 is rows that may belong elsewhere.",
	}
	if mean := f.Scores.CommonSilhouette; !math.IsNaN(mean) {
		plot.Guides = []result.Guide{{Label: "Mean " + result.AsScore.FormatValue(mean), Axis: "y", Value: mean}}
	}
	return result.Section{Tab: result.DiagnosticsTab, Title: "Silhouettes", Tables: []string{"clustering"}, Charts: []result.Chart{plot}}
}

// addSections deletes the empty tables of res, and adds the sections without the charts and tables that it then lacks.
func addSections(res *result.Result, sections ...result.Section) {
	res.Tables = slices.DeleteFunc(res.Tables, func(t *result.Table) bool { return t.Len() == 0 })
	for _, s := range sections {
		s.Charts = slices.DeleteFunc(slices.Clone(s.Charts), func(c result.Chart) bool { return res.Table(c.Table) == nil })
		s.Tables = slices.DeleteFunc(slices.Clone(s.Tables), func(name string) bool { return res.Table(name) == nil })
		if len(s.Charts)+len(s.Tables) > 0 {
			res.Sections = append(res.Sections, s)
		}
	}
}

func (f *finalClustering) formatSizes() string {
	const maxListedSizes = 8
	if len(f.Sizes) > maxListedSizes {
		return fmt.Sprintf("They have from %s to %s rows.", result.FormatInteger(slices.Min(f.Sizes)), result.FormatInteger(slices.Max(f.Sizes)))
	}
	var sizes []string
	for _, size := range f.Sizes {
		sizes = append(sizes, result.FormatInteger(size))
	}
	return "They have " + result.FormatList(sizes, maxListedSizes) + " rows."
}

// formatStability words the least stable cluster's score on Hennig's scale.
func (f *finalClustering) formatStability() string {
	const stable, unstable = 0.75, 0.6
	scores := slices.DeleteFunc(slices.Clone(f.Stability), math.IsNaN)
	if len(scores) == 0 {
		return ""
	}
	lowest, highest := slices.Min(scores), slices.Max(scores)
	switch {
	case lowest >= stable:
		return fmt.Sprintf("All are stable under resampling (lowest Jaccard similarity %s).", formatScore(lowest))
	case highest < unstable:
		return fmt.Sprintf("None is stable under resampling (highest Jaccard similarity %s): another sample would be divided differently.", formatScore(highest))
	}
	return fmt.Sprintf("Not all are stable under resampling (Jaccard similarity %s to %s).", formatScore(lowest), formatScore(highest))
}

// addExports sets the result's group names, and offers the clustering that spec defines.
func (f *finalClustering) addExports(res *result.Result, spec clusteringSpec) {
	res.GroupNames = f.Names
	for _, e := range []result.Export{
		spec.Source.newExport(result.Memberships, "memberships", "Each row's cluster", spec.Model),
		spec.Source.newExport(result.LabeledRows, "table-with-groups", "Your table, with the group appended", spec.Model),
		spec.Source.newExport(result.FittedModel, "clustering-model", "The clustering, to apply to new rows", spec.Model),
	} {
		e.GroupNames = f.Names
		res.Exports = append(res.Exports, e)
	}
}

// applyGroupNames returns res with the names in the study's settings.
func applyGroupNames(res *result.Result, settings estimator.Settings) (*result.Result, error) {
	names, err := result.ParseGroupNames(settings[result.GroupNamesSetting])
	if err != nil || names == nil || res.GroupNames == nil {
		return res, err
	}
	if len(names) != len(res.GroupNames) {
		res.AddWarning(fmt.Sprintf("You gave %s for %s. Check that each name still fits its cluster.", result.FormatCount(len(names), "name"), result.FormatCount(len(res.GroupNames), "cluster")))
	}
	return res.RenameGroups(names)
}

// newCountControl offers the values of the setting "clusters", which is now value.
func newCountControl(value string, e *evidence, rowCount int) result.Control {
	const usualMaxCount = 20
	control := result.Control{Setting: "clusters", Title: "Number of clusters", Value: value, Options: []result.ControlOption{{Value: auto, Title: "Automatic"}}}
	if value == auto {
		control.Options[0].Title += fmt.Sprintf(" (%d)", e.ClusterCount)
	}
	for count := 2; count <= max(min(usualMaxCount, rowCount-1), e.Count, e.ClusterCount); count++ {
		control.Options = append(control.Options, result.ControlOption{Value: strconv.Itoa(count), Title: strconv.Itoa(count) + includeIf(count == e.Count, " (supported)")})
	}
	return control
}

func formatClosingMethods(d *dataset.Dataset, seed uint64, hasStability bool) string {
	return fmt.Sprintf("%s%sThe analysis was done in Pare with seed %d.",
		includeIf(hasStability, fmt.Sprintf("Stability is the mean Jaccard similarity over %d bootstrap samples (Hennig, 2007). ", bootstrapCount)),
		includeIf(d.Labels != nil, "The outcome was not clustered, and served only for the adjusted Rand index and normalised mutual information. "), seed)
}

// capitalize takes a text that starts with an ASCII character.
func capitalize(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
