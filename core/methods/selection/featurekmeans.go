package selection

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/kernel"
	"pare/core/methods/cluster"
	"pare/core/methods/preprocess"
	"pare/core/result"
	"pare/core/table"
)

// FeatureKMeans groups correlated columns, and keeps one column for each group.
var FeatureKMeans = &estimator.Method{
	ID:    "feature-kmeans",
	Title: "Feature clustering",
	Help: "Groups the standardised columns by k-means, so that columns which rise and fall together share a group, and keeps one representative of each. " +
		"It removes repetition rather than noise, and needs no outcome unless the representative is the top-ranked column.",
	Citation:        "“Feature Selection through Clustering to Classify High Dimensional Data”, a thesis chapter.",
	ReadsTargetWhen: [2]string{"representative", "top"},
	Kind:            estimator.TransformerKind,
	Accepts:         dataset.Sparse,
	Params: estimator.Params{
		newKeepParam("How many groups to make."),
		{
			Name: "representative", Title: "Representative", Type: estimator.Choice, Default: "centroid", Choices: []string{"centroid", "nearest", "top", "random"},
			Help: "The mean of a group's standardised columns; or one real column: the nearest to that mean, the top by information gain, or any.",
		},
	},
	Fit:      fitFeatureKMeans,
	NewModel: func() estimator.Model { return new(ColumnGroups) },
	Cost: func(shape dataset.Shape, s estimator.Settings) float64 {
		dims := computeVectorLength(shape)
		_, seconds := planKMeans(shape.ColumnCount, dims, float64(s.KeepAmount("keep").ResolveCount(int(shape.ColumnCount))))
		return shape.CellCount*(2e-8+min(dims, shape.ColumnCount)*1e-10) + seconds
	},
}

// ColumnGroups is the model of FeatureKMeans.
type ColumnGroups struct {
	estimator.Notes
	Names []string `json:"names"`
	// Groups lists the columns of each group.
	Groups [][]int `json:"groups"`
	// Exactly one is set: Chosen has one column index per group, or Scaling standardizes the columns to be averaged.
	Chosen  []int               `json:"chosen,omitempty"`
	Scaling *preprocess.Scaling `json:"scaling,omitempty"`
}

// representativeSelector is a ColumnGroups that keeps input columns unchanged, and so implements estimator.Selector.
type representativeSelector struct{ *ColumnGroups }

// KeptColumns implements estimator.Selector.
func (m representativeSelector) KeptColumns() []int { return slices.Clone(m.Chosen) }

func fitFeatureKMeans(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	p, err := buildFeatureVectors(ctx, d)
	if err != nil {
		return nil, err
	}
	if len(p.columns) == 0 {
		return nil, errors.New("every column is constant, so there is nothing to group: choose columns that vary")
	}
	keep := s.KeepAmount("keep").ResolveCount(len(d.Columns))
	// Fits that differ only in their representative draw the same seed, and share the clustering.
	type clustering struct {
		keep int
		seed uint64
	}
	key := clustering{keep, ctx.Rand.Uint64()}
	groups, err := d.Memoize(key, func() ([][]int, error) { return p.findGroups(ctx, keep, estimator.NewRand(key.seed)) })
	if err != nil {
		return nil, err
	}
	m := &ColumnGroups{Names: d.ColumnNames()}
	for _, points := range groups {
		m.Groups = append(m.Groups, table.TakeElements(p.columns, points))
	}
	if p.addSketchNotice(&m.Notes); len(groups) < keep {
		m.AddNoticef("Constant and repeated columns left only %s, not %s.", result.FormatCount(len(groups), "group"), result.FormatInteger(keep))
	}
	if s["representative"] == "centroid" {
		m.Scaling, err = fitDefault[*preprocess.Scaling](ctx, preprocess.Standardize, d, nil)
		return m, err
	}
	scores, err := p.scoreRepresentatives(ctx, d, groups, s["representative"], ctx.Rand)
	if err != nil {
		return nil, err
	}
	for g, points := range groups {
		m.Chosen = append(m.Chosen, m.Groups[g][argsortDescending(table.TakeElements(scores, points))[0]])
	}
	return representativeSelector{m}, nil
}

// findGroups returns the vector indices of each of at most k clusters.
func (p *featureVectors) findGroups(ctx context.Context, k int, rng *rand.Rand) ([][]int, error) {
	if k >= len(p.columns) {
		return listClusterMembers(&cluster.KMeansResult{ClusterCount: len(p.columns), Labels: dataset.ListIndices(len(p.columns))}), nil
	}
	options, _ := planKMeans(float64(len(p.columns)), float64(len(p.vectors[0])), float64(k))
	g, err := cluster.RunKMeans(ctx, p.points, k, options, rng)
	if err != nil {
		return nil, err
	}
	return listClusterMembers(g), nil
}

// scoreRepresentatives returns a score per vector. The highest in a group marks its representative.
func (p *featureVectors) scoreRepresentatives(ctx context.Context, d *dataset.Dataset, groups [][]int, representative string, rng *rand.Rand) ([]float64, error) {
	if representative == "nearest" {
		return p.computeCentroidSimilarity(groups), nil
	}
	ranker := Random
	if representative == "top" {
		if ranker, d = InfoGain, d.DropUnlabelled(); d.Labels == nil || d.RowCount == 0 {
			return nil, errors.New("the top-ranked column needs an outcome: choose one, or set representative=nearest")
		}
	}
	ranked, err := fitDefault[*Ranked](ctx, ranker, d, rng)
	if err != nil {
		return nil, err
	}
	return table.TakeElements(ranked.Score, p.columns), nil
}

// computeCentroidSimilarity returns each vector's dot product with the sum of its group. All vectors have the same
// norm, so the largest product is the nearest to the centroid.
func (p *featureVectors) computeCentroidSimilarity(groups [][]int) []float64 {
	similarities, total := make([]float64, len(p.columns)), make([]float64, len(p.vectors[0]))
	for _, points := range groups {
		clear(total)
		for _, point := range points {
			kernel.Axpy(1, p.vectors[point], total)
		}
		for _, point := range points {
			similarities[point] = kernel.Dot(p.vectors[point], total)
		}
	}
	return similarities
}

// Transform implements estimator.Transformer.
func (m *ColumnGroups) Transform(ctx context.Context, d *dataset.Features) (*dataset.Features, error) {
	if m.Scaling == nil {
		return d.SelectColumns(m.Chosen), nil
	}
	scaled, err := m.Scaling.Transform(ctx, d)
	if err != nil {
		return nil, err
	}
	columns, scratch := make([]table.Column, len(m.Groups)), make([]float64, d.RowCount)
	for g, group := range m.Groups {
		columns[g] = computeMeanColumn(m.formatGroupName(g), table.TakeElements(scaled.Columns, group), scratch)
	}
	return d.WithColumns(columns), nil
}

// formatGroupName returns the name of the output column of group g.
func (m *ColumnGroups) formatGroupName(g int) string {
	switch {
	case m.Scaling == nil:
		return m.Names[m.Chosen[g]]
	case len(m.Groups[g]) == 1:
		return m.Names[m.Groups[g][0]]
	}
	return "mean of " + result.FormatList(table.TakeElements(m.Names, m.Groups[g]), 2)
}

// computeMeanColumn returns the mean of columns, sparse if all of them are. scratch has one zero per row, before and
// after.
func computeMeanColumn(name string, columns []table.Column, scratch []float64) table.Column {
	mean, fraction := dataset.NewNumericColumn(name, nil), 1/float64(len(columns))
	mean.Sparse, mean.Sources = true, dataset.ListSources(columns)
	for _, c := range columns {
		if !c.Sparse {
			kernel.Axpy(fraction, c.Values, scratch)
			mean.Sparse = false
		}
		for k, i := range c.Index {
			scratch[i] += fraction * c.Values[k]
		}
		mean.Index = append(mean.Index, c.Index...)
	}
	if !mean.Sparse {
		mean.Values, mean.Index = slices.Clone(scratch), nil
		clear(scratch)
		return mean
	}
	slices.Sort(mean.Index)
	mean.Index = slices.Compact(mean.Index)
	for _, i := range mean.Index {
		mean.Values, scratch[i] = append(mean.Values, scratch[i]), 0
	}
	return mean
}

// Explain implements estimator.Explainer.
func (m *ColumnGroups) Explain() estimator.Explanation {
	t := result.NewTable("column-groups", "Groups of columns",
		result.AsText.NewColumn("representative", "Representative"), result.AsCount.NewColumn("size", "Columns"), result.AsText.NewColumn("members", "Members"))
	const maxListedMembers = 30
	for g, group := range m.Groups {
		t.AddRow(m.formatGroupName(g), len(group), result.FormatList(table.TakeElements(m.Names, group), maxListedMembers))
	}
	return estimator.Explanation{Tables: []*result.Table{t}}
}
