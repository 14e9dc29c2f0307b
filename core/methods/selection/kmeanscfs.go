package selection

import (
	"context"
	"math/rand/v2"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/cluster"
	"pare/core/methods/preprocess"
	"pare/core/result"
	"pare/core/table"
)

// KMeansCFS applies CFS, clusters the result, and applies CFS within each cluster.
var KMeansCFS = &estimator.Method{
	ID:    "kmeans-cfs",
	Title: "K-means with CFS",
	Help: "Selects columns by CFS, clusters what is left by k-means, runs CFS again within each cluster, and keeps all that any cluster chose. " +
		"It was proposed for text, where it leaves a short list of real words.",
	Citation: "Mathivanan, Md.Ghani and Janor (2019). A comparative study on dimensionality reduction between principal component analysis and k-means clustering. " +
		"Indonesian Journal of Electrical Engineering and Computer Science 16, 752–758.",
	Kind:    estimator.SelectorKind,
	Accepts: dataset.Sparse,
	Targets: dataset.ClassTarget,
	Params: estimator.Params{
		{
			Name: "over", Title: "Cluster the", Type: estimator.Choice, Default: "columns", Choices: []string{"columns", "rows"},
			Help: "Whether k-means groups the columns or the rows. The paper can be read either way. Clusters of rows that already separate the classes leave little for CFS to find in them.",
		},
		newClustersParam("How many clusters to make."),
	},
	Fit:      fitKMeansCFS,
	NewModel: func() estimator.Model { return new(estimator.Selection) },
	Cost: func(shape dataset.Shape, s estimator.Settings) float64 {
		kept := min(shape.ColumnCount, 100)
		if s["over"] == "rows" {
			return 2*estimateCFSSeconds(shape, s) + shape.RowCount*kept*3e-7
		}
		return estimateCFSSeconds(shape, s) + shape.RowCount*kept*2e-8 + kept*kept*2e-6
	},
}

func fitKMeansCFS(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	first, err := fitDefault[*Subset](ctx, CFS, d, ctx.Rand)
	if err != nil {
		return nil, err
	}
	m := &first.Selection
	if len(m.Columns) == 1 {
		return m, nil
	}
	refine := refineByColumns
	if s["over"] == "rows" {
		refine = refineByRows
	}
	subsets, err := refine(ctx, d.SelectColumns(m.Columns), s, ctx.Rand, &m.Notes)
	if err != nil {
		return nil, err
	}
	union := slices.Concat(subsets...)
	if len(union) == 0 {
		m.AddNoticef("No column correlates with the class within any of the clusters, so all that the first CFS chose were kept.")
		return m, nil
	}
	slices.Sort(union)
	union = slices.Compact(union)
	m.AddNoticef("CFS chose %s, and %s kept %s of them.", result.FormatCount(len(m.Columns), "column"), result.FormatCount(len(subsets), "cluster"), result.FormatInteger(len(union)))
	m.Columns = table.TakeElements(m.Columns, union)
	return m, nil
}

// refineByColumns returns the column indices that CFS selects within each cluster of columns.
func refineByColumns(ctx context.Context, d *dataset.Dataset, s estimator.Settings, rng *rand.Rand, notes *estimator.Notes) ([][]int, error) {
	p, err := buildFeatureVectors(ctx, d)
	if err != nil || len(p.columns) == 0 {
		return nil, err
	}
	p.addSketchNotice(notes)
	g, _, err := clusterPoints(ctx, p.points, s, fullKMeansOptions, rng)
	if err != nil {
		return nil, err
	}
	return selectPerCluster(g, func(points []int) (*Subset, error) {
		return findBestSubset(ctx, d, table.TakeElements(p.columns, points), true)
	})
}

// refineByRows returns the column indices that CFS selects within each cluster of min-max scaled rows.
func refineByRows(ctx context.Context, d *dataset.Dataset, s estimator.Settings, rng *rand.Rand, _ *estimator.Notes) ([][]int, error) {
	dense, err := preprocess.MakeDense(d.Features)
	if err != nil {
		return nil, err
	}
	scaled, err := fitAndTransform(ctx, preprocess.MinMax, d.WithFeatures(dense))
	if err != nil {
		return nil, err
	}
	options, _ := planKMeans(float64(d.RowCount), float64(len(d.Columns)), maxClusterCount*maxClusterCount/2) // the sum of the cluster counts on the elbow curve
	g, _, err := clusterPoints(ctx, cluster.NewPointsFromColumns(scaled.ColumnVectors(), d.Weights), s, options, rng)
	if err != nil {
		return nil, err
	}
	return selectPerCluster(g, func(rows []int) (*Subset, error) {
		return findBestSubset(ctx, d.TakeRows(rows), dataset.ListIndices(len(d.Columns)), true)
	})
}

func selectPerCluster(g *cluster.KMeansResult, selectSubset func(points []int) (*Subset, error)) ([][]int, error) {
	var subsets [][]int
	for _, points := range listClusterMembers(g) {
		subset, err := selectSubset(points)
		if err != nil {
			return nil, err
		}
		subsets = append(subsets, subset.Columns)
	}
	return subsets, nil
}
