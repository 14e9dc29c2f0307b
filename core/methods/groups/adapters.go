package groups

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/cluster"
	"pare/core/methods/decompose"
	"pare/core/table"
)

func argsortObserved(values []float64) []int {
	order := dataset.ArgsortValues(values)
	indices := make([]int, len(order))
	for k, i := range order {
		indices[k] = int(i)
	}
	return indices
}

// runKMeans returns the label of each point and the centres, from the best of restartCount starts.
func runKMeans(ctx context.Context, points [][]float64, count, restartCount int, rng *rand.Rand) (labels []int, centers [][]float64, err error) {
	g, err := cluster.RunKMeans(ctx, cluster.NewPointsFromVectors(points, nil), count, cluster.KMeansLimits{RestartCount: restartCount, MaxIterations: 100}, rng)
	if err != nil {
		return nil, nil, err
	}
	return g.Labels, slices.Collect(slices.Chunk(g.Centres, len(points[0]))), nil
}

// fitPrincipalComponents returns at most count components of the columns, and the variance of each.
func fitPrincipalComponents(ctx context.Context, columns [][]float64, count int) (loadings [][]float64, variances []float64, err error) {
	d := &dataset.Dataset{Features: &dataset.Features{RowCount: len(columns[0]), Columns: make([]table.Column, 0, len(columns))}}
	for _, values := range columns {
		d.Columns = append(d.Columns, dataset.NewNumericColumn("", values))
	}
	model, err := decompose.PCAMethod.Fit(&estimator.FitContext{Context: ctx}, d, estimator.Settings{"keep": strconv.Itoa(count), "center": "true"})
	if err != nil {
		return nil, nil, err
	}
	pca := model.(*decompose.PCA)
	return pca.Loadings, pca.Variances[:len(pca.Loadings)], nil
}
