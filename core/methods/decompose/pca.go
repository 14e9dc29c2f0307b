package decompose

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"weak"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/kernel"
	"pare/core/result"
	"pare/core/table"
)

// PCAMethod is principal component analysis.
var PCAMethod = &estimator.Method{
	ID:    "pca",
	Title: "PCA",
	Help: "Principal component analysis replaces the columns with a few linear combinations of them that hold most of the variance. " +
		"It keeps more than any other linear reduction of the same size, but every column must still be measured. " +
		"Scale the columns first unless they share a unit.",
	Citation:      "Jolliffe (2002), Principal Component Analysis, 2nd edition, Springer",
	MixesColumns:  true,
	PathParameter: "keep",
	Kind:          estimator.TransformerKind,
	Accepts:       dataset.Sparse,
	Params: estimator.Params{
		newKeepParam("A fraction of the variance (0.98), a number of components (20), or a percentage of the number of columns (20%)."),
		newCenterParam("Subtract each column's mean first. Without this, the first component mostly points at the mean."),
		{Name: "class", Title: "Fit on one class", Type: estimator.Class, Help: "Find the components from this class's rows alone, then project every row on them."},
	},
	Fit:      fitPCA,
	NewModel: func() estimator.Model { return new(PCA) },
	Cost:     estimatePCACost,
}

// PCA is a fitted principal component analysis.
type PCA struct {
	estimator.Notes
	// Variances holds the eigenvalues, largest first, as sample variances (over
	// n − 1). There is one for each kept component, and then those of the others
	// where the whole spectrum was computed.
	Variances []float64 `json:"variances"`
	// Total is the sum of the columns' variances, and so of all eigenvalues.
	Total float64 `json:"total"`
	// Means are subtracted before projecting. They are zero in an uncentred fit.
	Means []float64 `json:"means"`
	// Loadings[k][j] is the weight of column j in component k. Each component has
	// length 1, and its largest loading is positive.
	Loadings [][]float64 `json:"loadings"`

	// scores holds the scores of trainingFeatures if the eigensolver produced them, and is otherwise nil.
	scores           [][]float64
	trainingFeatures weak.Pointer[dataset.Features]
}

func fitPCA(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	d, err := selectClassRows(d, s["class"])
	if err != nil {
		return nil, err
	}
	moments, err := computeColumnMoments(d, s.Bool("center"))
	if err != nil {
		return nil, err
	}
	p := &PCA{Means: moments.means}
	rule := newStoppingRule(s.KeepAmount("keep"), len(d.Columns))
	if moments.total == 0 { // later steps still need a column
		p.Variances, p.Loadings = []float64{0}, kernel.NewVectors(1, len(d.Columns))
		p.Loadings[0][0] = 1
		p.addShortfallNotice(rule)
		return p, nil
	}
	search := eigensolver{x: newCenteredMatrix(d.Features, moments.means), rule: rule, columnMoments: moments, maxRank: min(d.RowCount, len(d.Columns))}
	if s.Bool("center") {
		search.maxRank = min(search.maxRank, d.RowCount-1)
	}
	if p.Variances, p.Loadings, err = search.findComponents(ctx); err != nil {
		return nil, err
	}
	for k, loading := range p.Loadings {
		if sign := normalizeLoading(loading); search.leftVectors != nil {
			kernel.ScaleVector(sign*math.Sqrt(p.Variances[k]), search.leftVectors[k])
		}
	}
	p.scores, p.trainingFeatures = search.leftVectors, weak.Make(d.Features)
	varianceFactor := 1 / float64(max(1, d.RowCount-1))
	kernel.ScaleVector(varianceFactor, p.Variances)
	p.Total = moments.total * varianceFactor
	p.addShortfallNotice(rule)
	return p, nil
}

func selectClassRows(d *dataset.Dataset, name string) (*dataset.Dataset, error) {
	if name == "" {
		return d, nil
	}
	if d.Labels == nil {
		return nil, errors.New("fitting PCA on one class needs an outcome: choose one, or remove the setting “class”")
	}
	class := slices.Index(d.Classes, name)
	if class < 0 {
		return nil, fmt.Errorf("there is no class “%s”: the classes are %s", name, result.FormatList(d.Classes, 10))
	}
	rows := slices.DeleteFunc(dataset.ListIndices(d.RowCount), func(i int) bool { return d.Labels[i] != class })
	if len(rows) == 0 {
		return nil, fmt.Errorf("no training row has the class “%s”: choose another, or remove the setting “class”", name)
	}
	return d.TakeRows(rows), nil
}

// normalizeLoading scales loading to unit length with its largest-magnitude element positive, and returns the sign
// applied. Among elements equal within a relative 1e-6, the first counts as the largest.
func normalizeLoading(loading []float64) float64 {
	low, high := kernel.FindMinMax(loading)
	largest, threshold := high+low, max(high, -low)*(1-1e-6)
	if min(high, -low) >= threshold {
		largest = loading[slices.IndexFunc(loading, func(v float64) bool { return math.Abs(v) >= threshold })]
	}
	kernel.ScaleVector(math.Copysign(1/math.Sqrt(kernel.Dot(loading, loading)), largest), loading)
	return math.Copysign(1, largest)
}

func (p *PCA) addShortfallNotice(rule stoppingRule) {
	if p.Total == 0 {
		p.AddNoticef("No column varies in the rows that PCA was fitted on, so its one component holds nothing.")
	} else if rule.isCount() && rule.count > len(p.Loadings) {
		p.AddNoticef("PCA keeps %s, not the %s asked for: the rows vary in no more directions than that.",
			result.FormatCount(len(p.Loadings), "component"), result.FormatInteger(rule.count))
	}
}

// Transform returns the scores, in columns PC1, PC2 and so on.
func (p *PCA) Transform(_ context.Context, d *dataset.Features) (*dataset.Features, error) {
	scores, err := p.computeScores(d)
	if err != nil {
		return nil, err
	}
	columns := make([]table.Column, len(scores))
	for k, values := range scores {
		columns[k] = dataset.NewNumericColumn("PC"+strconv.Itoa(k+1), values)
	}
	out := d.WithColumns(columns)
	out.IsProjected = true
	return out, nil
}

func (p *PCA) computeScores(d *dataset.Features) ([][]float64, error) {
	if p.scores != nil && p.trainingFeatures.Value() == d {
		return p.scores[:len(p.Loadings)], nil
	}
	x := newCenteredMatrix(d, p.Means)
	if len(p.Loadings) > x.maxWorkspaceSize()/max(1, d.RowCount) {
		return nil, fmt.Errorf("%s of %s would not fit in memory: keep fewer",
			result.FormatCount(len(p.Loadings), "component"), result.FormatCount(d.RowCount, "row"))
	}
	scores := kernel.NewVectors(len(p.Loadings), d.RowCount)
	x.multiplyVectors(scores, p.Loadings)
	return scores, nil
}

// ListVarianceFractions returns the fraction of the variance in each kept component and, where they are known, in up
// to extraCount more.
func (p *PCA) ListVarianceFractions(extraCount int) []float64 {
	fractions := slices.Clone(p.Variances[:min(len(p.Variances), len(p.Loadings)+extraCount)])
	kernel.ScaleVector(1/p.Total, fractions)
	return fractions
}

// ModelAt implements estimator.Path.
func (p *PCA) ModelAt(keep int) estimator.Model {
	truncated := &PCA{Variances: p.Variances, Total: p.Total, Means: p.Means, Loadings: p.Loadings[:min(keep, len(p.Loadings))], scores: p.scores, trainingFeatures: p.trainingFeatures}
	truncated.addShortfallNotice(stoppingRule{count: keep})
	return truncated
}

// Explain returns the table "scree": the kept components and, where their variances are known, up to 20 more.
func (p *PCA) Explain() estimator.Explanation {
	scree := result.NewTable("scree", "Variance of each component",
		result.AsCount.NewColumn("component", "Component"),
		result.AsNumber.NewColumn("variance", "Variance"),
		result.AsPercent.NewColumn("share", "Fraction of the variance"),
		result.AsPercent.NewColumn("cumulative", "Cumulative fraction"))
	kept, sum := len(p.Loadings), 0.0
	for k, variance := range p.Variances[:min(len(p.Variances), kept+20)] {
		sum += variance
		scree.AddRow(k+1, variance, variance/p.Total, min(1, sum/p.Total))
	}
	chart := result.Chart{
		Kind: result.Line, Title: "Scree plot", Table: scree.Name, X: "component", Y: "share",
		Guides: []result.Guide{{Label: result.FormatInteger(kept) + " kept", Axis: "x", Value: float64(kept)}},
	}
	return estimator.Explanation{Tables: []*result.Table{scree}, Charts: []result.Chart{chart}}
}
