package selection

import (
	"context"
	"math/rand/v2"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/cluster"
	"pare/core/methods/preprocess"
	"pare/core/pipeline"
)

// fullKMeansOptions has the restart and iteration limits for a small set of points.
var fullKMeansOptions = cluster.KMeansLimits{RestartCount: 10, MaxIterations: 100}

// planKMeans returns the k-means options, with fewer restarts where each is slow, and the estimated seconds.
func planKMeans(points, dims, clusters float64) (cluster.KMeansLimits, float64) {
	const maxSeconds = 0.1
	steps := min(40, 2+points/clusters)
	start := steps * points * dims * (clusters + 4) * 2e-10
	starts := int(max(1, min(float64(fullKMeansOptions.RestartCount), maxSeconds/start)))
	return cluster.KMeansLimits{RestartCount: starts, MaxIterations: fullKMeansOptions.MaxIterations}, float64(starts) * start
}

// maxClusterCount is the largest cluster count on the elbow curve.
const maxClusterCount = 10

func newClustersParam(help string) estimator.Param {
	return estimator.Param{
		Name: "clusters", Title: "Clusters", Type: estimator.Int, Default: "auto", Min: 1, Max: 1000, Choices: []string{"auto"},
		Help: help + " Auto takes the elbow of the within-cluster sum of squares, from 1 to 10.",
	}
}

// clusterPoints runs k-means with the setting "clusters". It also returns the elbow curve, which is nil for a fixed
// count.
func clusterPoints(ctx context.Context, p *cluster.Points, s estimator.Settings, options cluster.KMeansLimits, rng *rand.Rand) (*cluster.KMeansResult, []float64, error) {
	if s["clusters"] == "auto" {
		return cluster.FindElbow(ctx, p, maxClusterCount, options, rng)
	}
	g, err := cluster.RunKMeans(ctx, p, s.Int("clusters"), options, rng)
	return g, nil, err
}

// listClusterMembers returns the ascending point indices of each cluster.
func listClusterMembers(g *cluster.KMeansResult) [][]int {
	groups := make([][]int, g.ClusterCount)
	for point, label := range g.Labels {
		groups[label] = append(groups[label], point)
	}
	return groups
}

// fitDefault fits a method that another is built from, with its default settings.
func fitDefault[M estimator.Model](ctx context.Context, m *estimator.Method, d *dataset.Dataset, rng *rand.Rand) (M, error) {
	var none M
	s, err := m.Params.CompleteSettings(nil)
	if err != nil {
		return none, err
	}
	model, err := m.Fit(pipeline.NewFitContext(ctx, preprocess.Adapters, nil, rng), d, s)
	if err != nil {
		return none, err
	}
	return model.(M), nil
}

// fitAndTransform returns the features of d after a transformer that is fitted on d with its default settings.
func fitAndTransform(ctx context.Context, m *estimator.Method, d *dataset.Dataset) (*dataset.Features, error) {
	model, err := fitDefault[estimator.Transformer](ctx, m, d, nil)
	if err != nil {
		return nil, err
	}
	return model.Transform(ctx, d.Features)
}
