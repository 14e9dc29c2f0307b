package clustering

import (
	"cmp"
	"math"
	"slices"

	"pare/core/inference"
)

func listMeans(scores []silhouetteSummary) []float64 {
	return mapValues(scores, func(s silhouetteSummary) float64 { return s.Mean })
}

func (v *variant) isScored() bool { return v.err == nil && v.ownScores != nil }

// isValid reports whether most of the variant's trials are clusterings with a score.
func (v *variant) isValid() bool {
	return v.isScored() && 2*len(slices.DeleteFunc(listMeans(v.ownScores), math.IsNaN)) > len(v.ownScores)
}

func (v *variant) listARIs() []float64 {
	return mapValues(v.trials, func(t trial) float64 { return t.ARI })
}
func (v *variant) computeMeanARI() float64 { return computeMean(v.listARIs()) }

// comparison is how one variant's common-space silhouettes differ from another's, trial by trial.
type comparison struct {
	variant, against *variant
	pairCount        int
	inference.Interval
	decision inference.TestDecision
}

// compareVariants compares each reduced variant of g with the unreduced one; the two reducers with each other, if
// there are exactly two; and g's clusterer with the first one of the same scaling.
func (d *design) compareVariants(g *family) []comparison {
	var list []comparison
	var pValues []float64
	add := func(v, against *variant) {
		if !v.isValid() || !against.isValid() || v.commonScores == nil || against.commonScores == nil {
			return
		}
		differences := computePairedDifferences(v, against)
		c := comparison{variant: v, against: against, pairCount: len(differences), Interval: inference.ComputeCorrectedInterval(differences, 0)}
		list, pValues = append(list, c), append(pValues, c.P)
	}
	for _, v := range g.variants[1:] {
		add(v, g.getUnreduced())
	}
	if len(g.variants) == 3 {
		add(g.variants[2], g.variants[1])
	}
	if first := d.listRivals(g)[0]; first != g {
		add(g.getUnreduced(), first.getUnreduced())
	}
	for i, p := range inference.AdjustHolm(pValues) {
		c := &list[i]
		if c.decision = inference.DecideComparison(c.Interval, p, d.margin); c.decision == inference.Superior && c.Mean <= d.margin {
			c.decision = inference.NonInferior // a significant gain, but within the margin
		} else if c.decision == inference.Inferior && c.Mean >= -d.margin {
			c.decision = inference.Inconclusive // a significant loss, which may be within the margin
		}
	}
	return list
}

// computePairedDifferences pairs trials that found the same number of clusters: each with the trial of the same
// index if possible, or else with an unpaired one. Fewer clusters tend to score higher, so other pairs would reward
// the variant whose centres merge.
func computePairedDifferences(a, b *variant) (differences []float64) {
	pairedA, pairedB := make([]bool, len(a.trials)), make([]bool, len(b.trials))
	pair := func(i, j int) {
		difference := a.commonScores[i].Mean - b.commonScores[j].Mean
		if !pairedA[i] && !pairedB[j] && a.trials[i].ClusterCount == b.trials[j].ClusterCount && !math.IsNaN(difference) {
			differences, pairedA[i], pairedB[j] = append(differences, difference), true, true
		}
	}
	for i := range a.trials {
		pair(i, i)
	}
	for i := range a.trials {
		for j := range b.trials {
			pair(i, j)
		}
	}
	return differences
}

// listRivals returns the families, g among them, that differ from g only in their clusterers.
func (d *design) listRivals(g *family) []*family {
	return slices.DeleteFunc(slices.Clone(d.families), func(other *family) bool {
		return other.scaling.String() != g.scaling.String() || other.comparedCount != g.comparedCount
	})
}

// findComparison returns the comparison of v with against, or the zero value if there is none.
func (d *design) findComparison(v, against *variant) comparison {
	for _, c := range d.compareVariants(v.family) {
		if c.variant == v && c.against == against {
			return c
		}
	}
	return comparison{}
}

// listCandidates returns the families that the verdict may be about: the scaled ones, if there are any.
func (d *design) listCandidates() []*family {
	if scaled := slices.DeleteFunc(slices.Clone(d.families), func(g *family) bool { return !g.isScaled() }); len(scaled) > 0 {
		return scaled
	}
	return d.families
}

// chooseLeadingFamily returns the family that the verdict is about. Silhouettes cannot rank scalings, so it is
// the first candidate with a valid variant. Its clusterer is replaced only by one that is significantly better.
func (r *comparisonRun) chooseLeadingFamily() *family {
	candidates := r.listCandidates()
	lead := candidates[max(0, slices.IndexFunc(candidates, func(g *family) bool { return slices.ContainsFunc(g.variants, (*variant).isValid) }))]
	first, gain := lead.getUnreduced(), 0.0
	for _, rival := range r.listRivals(lead) {
		if c := r.findComparison(rival.getUnreduced(), first); c.decision == inference.Superior && c.Mean > gain {
			lead, gain = rival, c.Mean
		}
	}
	return lead
}

// chooseVariant returns the requested variant of g to recommend and show: the best of any that beat the unreduced
// one; else the smallest that is non-inferior; else the unreduced one. The paper's study asks about SPQR, which
// keeps original columns, so there it precedes a smaller PCA.
func (r *comparisonRun) chooseVariant(g *family) *variant {
	requested := slices.DeleteFunc(slices.Clone(g.variants), func(v *variant) bool { return v.isImplicit || v.err != nil })
	if len(requested) == 0 {
		return nil
	}
	rank := func(v *variant) (tier int, within float64) {
		smaller, c := v.space.Dimensions < g.getUnreduced().space.Dimensions, r.findComparison(v, g.getUnreduced())
		switch {
		case !v.isValid():
			return 0, 0
		case smaller && c.decision == inference.Superior:
			return 5, c.Mean
		case smaller && c.decision == inference.NonInferior && r.isPaper && v.space.SelectedNames != nil:
			return 4, 0
		case smaller && c.decision == inference.NonInferior:
			return 3, -float64(v.space.Dimensions) + min(0.5, float64(len(v.space.SelectedNames)))
		case v == g.getUnreduced():
			return 2, 0
		}
		return 1, computeMean(listMeans(v.commonScores))
	}
	return slices.MaxFunc(requested, func(a, b *variant) int {
		tierA, withinA := rank(a)
		tierB, withinB := rank(b)
		return cmp.Or(tierA-tierB, cmp.Compare(math.Round(1e9*withinA), math.Round(1e9*withinB)))
	})
}
