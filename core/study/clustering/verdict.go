package clustering

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"pare/core/inference"
	"pare/core/result"
	"pare/core/table"
)

// maxListedNames is the number of column names that a sentence lists.
const maxListedNames = 5

func (r *comparisonRun) addVerdict(res *result.Result) {
	g := r.chooseLeadingFamily()
	switch {
	case !slices.ContainsFunc(g.variants, (*variant).isValid):
		r.addFailureSummary(res, g)
	case !r.hasVerdict:
		r.addOwnScoresSummary(res, g)
	case r.evidence != nil && r.evidence.Count < 2:
		r.addEvidenceSummary(res, g)
		r.addLowScoreSummary(res, g)
		r.addReducerSummary(res, g)
		r.addFinalSummary(res)
	case r.isSingleClustering():
		r.addFinalSummary(res)
		r.addEvidenceSummary(res, g)
		r.addReducerSummary(res, g)
	default:
		r.addLowScoreSummary(res, g)
		r.addReducerSummary(res, g)
		r.addEvidenceSummary(res, g)
		r.addFinalSummary(res)
		r.addOutcomeSummary(res)
		r.offerLowerFuzziness(res, g)
	}
	r.addDominanceSummary(res)
}

func (r *comparisonRun) addFailureSummary(res *result.Result, g *family) {
	v := g.variants[len(g.variants)-1]
	switch {
	case v.err != nil:
		res.AddSummary("%s could not be clustered: %v.", v.name, v.err)
	case v.space.DistinctCount == 1:
		res.AddSummary("There is no clustering: %s leaves all rows the same.", v.name)
	case slices.ContainsFunc(v.trials, func(t trial) bool { return t.ClusterCount == 1 }):
		res.AddSummary("There is no clustering: at m = %.4g the centres of fuzzy c-means all merged into one. Set m to auto, or lower.", v.model.Settings.Float("m"))
	default:
		res.AddSummary("These clusters cannot be scored, as every row is a cluster of its own. Ask for fewer.")
	}
}

func (r *comparisonRun) addOwnScoresSummary(res *result.Result, g *family) {
	for _, v := range g.variants[1:] {
		if v.err == nil {
			res.AddSummary("%s, %s.", formatScaling(g), formatKept(v))
		}
	}
	res.AddSummary("There is no verdict on the clusters, as each variant was scored only in its own columns, where fewer columns score higher even on noise.")
	res.FollowUps = append(res.FollowUps, result.FollowUp{
		Title: "Get a verdict", Help: "Scores every clustering on all columns too.", Settings: map[string]string{"scores": "both"},
	})
}

func (r *comparisonRun) addEvidenceSummary(res *result.Result, g *family) {
	switch e := r.evidence; {
	case e == nil:
	case e.Count == g.comparedCount && !r.isSingleClustering():
		res.AddDetail("The rows form %d separate groups, and the variants are compared at that count.", e.Count)
	default:
		res.AddSummary("%s", e.formatHeadline(g.comparedCount, e.Count == g.comparedCount))
	}
}

func formatScore(score float64) string {
	return strconv.FormatFloat(math.Round(100*score)/100+0, 'f', 2, 64)
}

func formatScaling(g *family) string {
	if !g.isScaled() {
		return "Without scaling"
	}
	return "With " + lowercaseFirst(listRescalingSteps(g.scaling).Title())
}

// lowercaseFirst fits a title into a sentence. An acronym keeps its capitals.
func lowercaseFirst(title string) string {
	if len(title) < 2 || title[0] < 'A' || title[0] > 'Z' || title[1] < 'a' {
		return title
	}
	return string(title[0]-'A'+'a') + title[1:]
}

func formatKept(v *variant) string {
	kept, all, label := cmp.Or(len(v.space.SelectedNames), v.space.Dimensions), v.getUnreduced().space.SourceCount, lowercaseFirst(v.label)
	switch {
	case all == 0:
		return fmt.Sprintf("%s leaves %s", label, result.FormatCount(kept, "dimension"))
	case v.space.SelectedNames == nil:
		return fmt.Sprintf("%s blends your %s into %s", label, result.FormatCount(all, "column"), result.FormatCount(kept, "component"))
	case kept == all:
		return label + " needs every column"
	}
	return fmt.Sprintf("%s keeps %s of your %s (%s)", label, result.FormatInteger(kept), result.FormatCount(all, "column"), result.FormatList(v.space.SelectedNames, maxListedNames))
}

// formatReducer says what a reducer keeps, and how its clustering compares.
func (r *comparisonRun) formatReducer(v *variant) string {
	c, all := r.findComparison(v, v.getUnreduced()), "all "+result.FormatInteger(v.getUnreduced().space.SourceCount)
	switch {
	case v.err != nil:
		return lowercaseFirst(v.label) + " failed"
	case !v.isValid():
		return formatKept(v) + ", but gave no clustering"
	case len(v.space.SelectedNames) == v.getUnreduced().space.SourceCount, c.decision == "":
		return formatKept(v)
	case c.decision == inference.Superior:
		return fmt.Sprintf("%s and clusters the rows better than %s do, by %s in silhouette", formatKept(v), all, formatScore(c.Mean))
	case c.decision == inference.NonInferior:
		return fmt.Sprintf("%s and clusters the rows about as well as %s do", formatKept(v), all)
	case c.decision == inference.Inferior:
		return fmt.Sprintf("%s but clusters the rows worse than %s do, by %s in silhouette", formatKept(v), all, formatScore(-c.Mean))
	}
	return fmt.Sprintf("%s, but these runs cannot tell whether it clusters the rows as well as %s do", formatKept(v), all)
}

// addReducerSummary describes the chosen variant first and, if there are exactly two reducers, the other.
func (r *comparisonRun) addReducerSummary(res *result.Result, g *family) {
	reduced := slices.Clone(g.variants[1:])
	if r.isPaper {
		slices.Reverse(reduced) // the paper's question is about SPQR, which is last
	} else if best := findMaxIndex(mapValues(reduced, func(v *variant) float64 { return computeMean(listMeans(v.commonScores)) })); best > 0 {
		reduced[0], reduced[best] = reduced[best], reduced[0]
	}
	if index := slices.Index(reduced, r.shown); index > 0 {
		reduced[0], reduced[index] = reduced[index], reduced[0]
	}
	switch {
	case len(reduced) == 0:
		if !r.isSingleClustering() {
			res.AddDetail("Silhouettes cannot rank one scaling against another, so the clusters shown are those of %s.", g.getUnreduced().name)
		}
		return
	case len(reduced) > 2 && r.shown == g.getUnreduced():
		res.AddSummary("%s, no reducer was shown to cluster the rows as well as all %s do.", formatScaling(g), result.FormatCount(g.getUnreduced().space.SourceCount, "column"))
		return
	}
	res.AddSummary("%s, %s.", formatScaling(g), r.formatReducer(reduced[0]))
	if len(reduced) != 2 {
		return
	}
	res.AddSummary("%s.", capitalize(r.formatReducer(reduced[1])))
	switch c := r.findComparison(g.variants[2], g.variants[1]); c.decision {
	case inference.Superior:
		res.AddSummary("Of the two, %s is better, by %s.", lowercaseFirst(c.variant.label), formatScore(c.Mean))
	case inference.Inferior:
		res.AddSummary("Of the two, %s is better, by %s.", lowercaseFirst(c.against.label), formatScore(-c.Mean))
	}
}

// formatSeparation words a mean silhouette, on Kaufman and Rousseeuw's scale.
func formatSeparation(silhouette float64) string {
	switch {
	case silhouette > 0.7:
		return "are well separated"
	case silhouette > 0.5:
		return "are fairly well separated"
	case silhouette > 0.25:
		return "are only weakly separated"
	}
	return "overlap heavily"
}

func (r *comparisonRun) addFinalSummary(res *result.Result) {
	if r.final == nil || math.IsNaN(r.final.Scores.OwnSilhouette) {
		return
	}
	scores := r.final.Scores
	subject := fmt.Sprintf("The %d clusters shown (%s)", scores.ClusterCount, r.shown.name)
	if r.isSingleClustering() {
		subject = fmt.Sprintf("The rows were put in %d clusters, which", scores.ClusterCount)
	}
	match := ""
	if !math.IsNaN(scores.ARI) {
		match = fmt.Sprintf(", and match %s with an ARI of %s (0 is chance, 1 is perfect)", r.getOutcomeName(), formatScore(scores.ARI))
	}
	if math.IsNaN(scores.CommonSilhouette) {
		res.AddSummary("%s have a mean silhouette of %s in their own columns%s.", subject, result.AsScore.FormatValue(scores.OwnSilhouette), match)
	} else if r.evidence != nil && r.evidence.Count < 2 && scores.CommonSilhouette > 0.5 {
		res.AddSummary("%s have a mean silhouette of %s%s. A few outlying rows, or cuts through a continuum, can score that high.",
			subject, result.AsScore.FormatValue(scores.CommonSilhouette), match)
	} else {
		res.AddSummary("%s %s, with a mean silhouette of %s%s.", subject, formatSeparation(scores.CommonSilhouette), result.AsScore.FormatValue(scores.CommonSilhouette), match)
	}
}

func (r *comparisonRun) getOutcomeName() string { return r.job.Table().FindByRole(table.Outcome).Name }

// offerLowerFuzziness offers a lower m if most centres of the sweep have merged.
func (r *comparisonRun) offerLowerFuzziness(res *result.Result, g *family) {
	v := g.getUnreduced()
	requested := computeMean(mapValues(g.sweepCounts, func(k int) float64 { return float64(k) }))
	if found := computeMean(mapValues(v.sweep.trials, func(t trial) float64 { return float64(t.ClusterCount) })); r.isPaper && v.isScored() && found < requested/2 {
		m := (1 + g.model.Settings.Float("m")) / 2
		res.FollowUps = append(res.FollowUps, result.FollowUp{
			Title: "Try crisper clusters", Settings: map[string]string{"m": table.FormatNumber(max(m, 1.001))},
			Help: fmt.Sprintf("Most centres merged: on average %.0f clusters were asked for and %.0f found. A lower fuzziness, m = %.3g, keeps more of them apart.", requested, found, m),
		})
	}
}

// addLowScoreSummary warns where the silhouettes are too low for any reducer to lose by the margin.
func (r *comparisonRun) addLowScoreSummary(res *result.Result, g *family) {
	const minSilhouette = 0.05
	if scores := listMeans(g.getUnreduced().commonScores); len(g.variants) > 1 && findMaxIndex(scores) >= 0 && scores[findMaxIndex(scores)] < minSilhouette {
		res.AddSummary("The rows hardly separate at this cluster count: even with all columns the mean silhouette is %s, so there is little for a reducer to lose.", formatScore(computeMean(scores)))
	}
}

// addOutcomeSummary compares scalings by the outcome, which silhouettes cannot do, if they surely differ by much.
func (r *comparisonRun) addOutcomeSummary(res *result.Result) {
	const minGain = 0.05
	var unreduced []*variant
	for _, g := range r.families {
		if v := g.getUnreduced(); v.isValid() && !math.IsNaN(v.computeMeanARI()) && g.comparedCount == r.families[0].comparedCount {
			unreduced = append(unreduced, v)
		}
	}
	if len(unreduced) < 2 {
		return
	}
	best := unreduced[findMaxIndex(mapValues(unreduced, (*variant).computeMeanARI))]
	worst := unreduced[findMaxIndex(mapValues(unreduced, func(v *variant) float64 { return -v.computeMeanARI() }))]
	if gain := inference.ComputePairedInterval(best.listARIs(), worst.listARIs(), 0); gain.Mean > minGain && gain.Low > 0 {
		res.AddDetail("Over all runs, “%s” matches %s better than “%s” does (mean ARI %s against %s).", best.name, r.getOutcomeName(), worst.name, formatScore(best.computeMeanARI()), formatScore(worst.computeMeanARI()))
	}
}

// addDominanceSummary names a column that outweighs the others in the raw distances.
func (r *comparisonRun) addDominanceSummary(res *result.Result) {
	for _, g := range r.families {
		if d := g.getUnreduced().space.Dominance; !g.isScaled() && d.isDominant() {
			res.AddSummary("Without scaling, %s alone makes up %s of the squared distances between rows, so the raw results mostly describe that one column.",
				d.Name, result.AsPercent.FormatValue(d.Fraction))
			return
		}
	}
}
