package cluster

import (
	"context"

	"pare/core/dataset"
	"pare/core/estimator"
)

// KMeansMethod is k-means on the rows of a table.
var KMeansMethod = &estimator.Method{
	ID: "kmeans", Title: "k-means", Kind: estimator.ClustererKind,
	Help: "Puts each row in the cluster with the nearest centre, and moves each centre to the mean of its rows, until the centres have all but stopped. " +
		"It is quick, and suits round clusters of similar size.",
	Citation: "Lloyd (1982), Least squares quantization in PCM; Arthur and Vassilvitskii (2007), k-means++: the advantages of careful seeding",
	Params:   estimator.Params{clustersParam, newStartsParam("10"), stepsParam},
	Fit:      fitKMeans,
	NewModel: func() estimator.Model { return new(KMeansModel) },
	Cost:     estimateKMeansSeconds,
}

// KMeansModel is a fitted k-means.
type KMeansModel struct {
	summary
	// Centres is row-major.
	Centres []float64 `json:"centres"`
	Inertia float64   `json:"inertia"`
}

func fitKMeans(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	m := &KMeansModel{summary: summary{Names: d.ColumnNames()}}
	k, err := m.chooseCount(ctx, d, s, ctx.Rand)
	if err != nil {
		return nil, err
	}
	g, err := RunKMeans(ctx, getPoints(d), k, getLimits(s), ctx.Rand)
	if err != nil {
		return nil, err
	}
	m.Centres, m.Inertia, m.Sizes = g.Centres, g.Inertia, countSizes(g.Labels)
	return m, nil
}

// AssignClusters implements estimator.Partition.
func (m *KMeansModel) AssignClusters(ctx context.Context, d *dataset.Features) ([]int, error) {
	return AssignNearest(ctx, d.ColumnVectors(), m.Centres)
}

// Explain implements estimator.Explainer.
func (m *KMeansModel) Explain() estimator.Explanation {
	return m.buildExplanation(splitRows(m.Centres, len(m.Names)))
}

func estimateKMeansSeconds(shape dataset.Shape, s estimator.Settings) float64 {
	centres, seconds := estimateCountSeconds(shape, s)
	return seconds + estimateLloydSeconds(shape, centres, s)
}

func estimateLloydSeconds(shape dataset.Shape, centres float64, s estimator.Settings) float64 {
	const passes = 15 // seeding, and what the bounds leave of the steps
	return s.Float("starts") * passes * (centres + 5) * estimatePassSeconds(shape)
}

// estimateCountSeconds returns the likely number of centres, and the seconds to choose it.
func estimateCountSeconds(shape dataset.Shape, s estimator.Settings) (centres, seconds float64) {
	if k := s.Float("clusters"); k > 0 {
		return min(k, shape.RowCount), 0
	}
	shape.RowCount = min(shape.RowCount, maxElbowRows)
	return 4, maxElbowCount * estimateLloydSeconds(shape, maxElbowCount/2, s)
}
