// Package centroid implements the classifier that labels k-means clusters.
package centroid

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/cluster"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/internal/scaled"
	"pare/core/result"
	"pare/core/table"
)

// KMeans clusters the rows without their labels, and then labels each cluster with the class distribution of its
// training rows.
var KMeans = &estimator.Method{
	ID:    "kmeans-classifier",
	Title: "k-means classifier",
	Help: "Clusters the training rows without looking at their classes, and then names each cluster after the commonest class in it. " +
		"It does well only where the classes are natural groups, which makes it a test of that.",
	Citation: "MacQueen (1967), Some methods for classification and analysis of multivariate observations",
	Kind:     estimator.PredictorKind,
	Params: estimator.Params{
		{
			Name: "clusters", Title: "Clusters", Type: estimator.Int, Default: numeric.Auto, Choices: []string{numeric.Auto}, Min: 1, Max: 10000,
			Help: "Auto is the square root of half the rows, at most 50, but at least twice the classes.",
		},
		{Name: "starts", Title: "Starts", Type: estimator.Int, Default: "1", Min: 1, Max: 100, Help: "The tightest clustering of this many is kept."},
		scaled.NewNormaliseParam(scaled.RangeHelp),
	},
	Targets:  dataset.ClassTarget,
	Fit:      fitKMeans,
	NewModel: func() estimator.Model { return new(labelledClusters) },
	Cost: func(shape dataset.Shape, s estimator.Settings) float64 {
		return s.Float("starts") * 30 * (shape.CellCount*float64(resolveClusterCount(s, shape))*3e-10 + shape.RowCount*2e-8)
	},
}

type labelledClusters struct {
	estimator.Notes
	Scaling scaled.Scaling `json:"scaling"`
	// Centres is row-major, with one row of scaled values per cluster. Probabilities[k] holds cluster k's class
	// probabilities.
	Centres       result.Numbers   `json:"centres"`
	Probabilities []result.Numbers `json:"shares"`
}

func resolveClusterCount(s estimator.Settings, shape dataset.Shape) int {
	if s["clusters"] != numeric.Auto {
		return s.Int("clusters")
	}
	return int(max(1, 2*shape.ClassCount, min(50, math.Sqrt(shape.RowCount/2))))
}

func fitKMeans(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	m := &labelledClusters{Scaling: scaled.FitRangeScaling(d, s)}
	shape := d.Shape()
	shape.ClassCount = float64(len(classprob.ListPresentClasses(d)))
	points := cluster.NewScaledPoints(d.ColumnVectors(), m.Scaling.Shift, m.Scaling.Factor, d.Weights)
	clustering, err := cluster.RunKMeans(ctx, points, resolveClusterCount(s, shape), cluster.KMeansLimits{RestartCount: s.Int("starts"), MaxIterations: 30}, ctx.Rand)
	if err != nil {
		return nil, err
	}
	m.Centres = clustering.Centres
	for range clustering.ClusterCount {
		m.Probabilities = append(m.Probabilities, make(result.Numbers, len(d.Classes)))
	}
	for i, label := range clustering.Labels {
		m.Probabilities[label][d.Labels[i]] += d.RowWeight(i)
	}
	classTotals := d.ClassWeightTotals()
	for _, weights := range m.Probabilities {
		classprob.ApplyLaplaceSmoothing(weights, classTotals)
	}
	return m, nil
}

// Predict implements estimator.Predictor.
func (m *labelledClusters) Predict(ctx context.Context, d *dataset.Features) (estimator.Prediction, error) {
	labels, err := cluster.AssignNearest(ctx, m.Scaling.ScaleColumns(d), m.Centres)
	return estimator.NewProbabilities(slices.Concat(table.TakeElements(m.Probabilities, labels)...), len(m.Probabilities[0])), err
}
