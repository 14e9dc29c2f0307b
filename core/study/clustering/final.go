package clustering

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/linkage"
	"pare/core/metric"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/table"
	"pare/core/task"
)

const (
	// maxPlottedRows bounds the rows of the silhouette plot and of the map.
	maxPlottedRows = 3000
	// Stability is estimated from bootstrapCount resamples of at most maxBootstrapRows rows.
	bootstrapCount   = 20
	maxBootstrapRows = 1000
)

// fuzzyScorer is a partition with the indices of a fuzzy clustering.
type fuzzyScorer interface {
	ComputePartitionCoefficient(ctx context.Context, d *dataset.Dataset) (float64, error)
	ComputeXieBeni() float64
}

// selfDescribing is a partition that has a space of its own, in which it is resampled and mapped.
type selfDescribing interface {
	IsSeparated() bool
	ListUsedColumns() []int
	ProjectForMap(columns []table.Column, labels []int) [][]float64
	ComputeStability(ctx context.Context, columns []table.Column, rowCount, resampleCount int, rng *rand.Rand) ([]float64, error)
}

// clusteringSpec defines one clustering of all rows, and the two spaces in which it is scored.
type clusteringSpec struct {
	// Model is fitted after the pipeline of Source.
	Source spaceSpec
	Model  string
	// OwnSpace holds the columns that were clustered, and CommonSpace those of the unreduced variant.
	OwnSpace, CommonSpace spaceSpec
	Distance              metric.Distance
}

// clusteringScores holds the scores of one clustering. A silhouette is NaN where it is undefined.
type clusteringScores struct {
	ClusterCount                    int
	OwnSilhouette, CommonSilhouette float64
	// Agreement is with the outcome.
	metric.Agreement
}

// scorePartition also returns the silhouettes of the sampled rows, in the common space if that can be computed.
func (spec clusteringSpec) scorePartition(ctx context.Context, env *task.Env, fit *fittedPartition) (clusteringScores, metric.Silhouette, error) {
	labelings := [][]int{spec.Source.sampleLabels(fit.labels)}
	own, err := spec.OwnSpace.computeSilhouettes(ctx, env, labelings, spec.Distance)
	if err != nil {
		return clusteringScores{}, metric.Silhouette{}, err
	}
	scores := clusteringScores{fit.model.ClusterCount(), own[0].Mean(), own[0].Mean(), computeAgreement(fit.labels, fit.classes)}
	if spec.CommonSpace.formatKey() == spec.OwnSpace.formatKey() {
		return scores, own[0], nil
	}
	common, err := spec.CommonSpace.computeSilhouettes(ctx, env, labelings, spec.Distance)
	if err != nil { // the unreduced variant reports the cause
		scores.CommonSilhouette = math.NaN()
		return scores, own[0], ctx.Err()
	}
	scores.CommonSilhouette = common[0].Mean()
	return scores, common[0], nil
}

// finalClustering describes the clustering that is shown, fitted exactly as its exports will be.
type finalClustering struct {
	Scores clusteringScores
	// Names, Sizes and Stability have one entry per cluster.
	Names     []string
	Sizes     []int
	Stability []float64
	// Tables holds clustering and clusters and, where they apply, silhouettes, view, centres,
	// distributions, shares, and those of the dendrogram and the heat map.
	Tables []*result.Table
	// CutHeight is where the tree of a hierarchical clustering was cut.
	CutHeight float64
	Notices   []string
}

type finalInput struct {
	clusteringSpec
	// Noun begins each cluster's default name.
	Noun string
	// SupportedCount is 0 if the test for groups failed.
	SupportedCount int
}

var finalTask = task.DefineKind("clustering/picture", describeClustering).MarkPerRow()

func describeClustering(ctx context.Context, env *task.Env, in finalInput) (*finalClustering, error) {
	fit, err := in.Source.loadPartition(ctx, env, in.Model)
	if err != nil {
		return nil, err
	}
	final := &finalClustering{Notices: fit.model.Notices()}
	for c := range fit.model.ClusterCount() {
		final.Names = append(final.Names, fmt.Sprint(in.Noun, " ", c+1))
	}
	scores, silhouette, err := in.scorePartition(ctx, env, fit)
	if err != nil {
		return nil, err
	}
	sampledLabels := in.Source.sampleLabels(fit.labels)
	if final.Scores = scores; silhouette.Undefined != nil {
		final.Notices = append(final.Notices, fmt.Sprintf("The clustering shown has no silhouette: %v.", silhouette.Undefined))
	} else {
		final.addSilhouetteTable(sampledLabels, silhouette.Scores)
	}
	if final.Stability, err = estimateStability(ctx, fit, in.Source.Seed); err != nil {
		return nil, err
	}
	if err := final.addSummaryTable(ctx, fit, in.SupportedCount); err != nil {
		return nil, err
	}
	described, err := selectDescribedFeatures(ctx, env)
	if err != nil {
		return nil, err
	}
	profile := newProfile(described, fit.Output.SourceRowIndex, fit.labels, final.Names)
	for _, rows := range profile.members {
		final.Sizes = append(final.Sizes, len(rows))
	}
	final.Tables = append(final.Tables, profile.buildTables(final.Stability, computeClusterMeans(sampledLabels, silhouette.Scores, len(final.Names)))...)
	if model, ok := fit.model.(interface{ Tree() linkage.Tree }); ok {
		if err := final.addTreeTables(ctx, env.Table, profile, fit, model.Tree()); err != nil {
			return nil, err
		}
	}
	return final, final.addMapTable(ctx, env.Table, fit, in.Source.Seed)
}

// estimateStability returns the bootstrap stability of each cluster. The steps before the model are not refitted.
func estimateStability(ctx context.Context, fit *fittedPartition, seed uint64) ([]float64, error) {
	rng, count := estimator.NewRand(seed, "stability"), fit.model.ClusterCount()
	if count < 2 {
		return []float64{math.NaN()}, nil
	}
	if model, ok := fit.model.(selfDescribing); ok {
		return model.ComputeStability(ctx, fit.Output.Columns, fit.Output.RowCount, bootstrapCount, rng)
	}
	const maxCellCount = 200_000
	rows := sampleRows(fit.Output.RowCount, max(100, min(maxBootstrapRows, maxCellCount/len(fit.Output.Columns))), seed)
	sample, spec := fit.Output.TakeRows(rows), fit.Steps[len(fit.Steps)-1].WithSetting("clusters", count)
	return metric.ComputeStability(table.TakeElements(fit.labels, rows), count, bootstrapCount, rng, func(indices []int) ([]int, error) {
		_, labels, err := fitPartition(ctx, sample.TakeRows(indices), spec, rng)
		return labels, err
	})
}

func (f *finalClustering) addSummaryTable(ctx context.Context, fit *fittedPartition, supportedCount int) error {
	t := result.NewTable("clustering", "Scores of this clustering", result.AsCount.NewColumn("clusters", "Clusters"),
		result.AsCount.NewColumn("supported_clusters", "Supported by the data").
			WithHelp("The largest number of groups that all have a gap in density between them. It is 1 where there is no group structure."),
		commonColumn, ownColumn)
	cells := []any{f.Scores.ClusterCount, supportedCount, f.Scores.CommonSilhouette, f.Scores.OwnSilhouette}
	if supportedCount == 0 {
		cells[1] = math.NaN()
	}
	if fit.Output.Labels != nil {
		t.Columns, cells = append(t.Columns, ariColumn, nmiColumn), append(cells, f.Scores.ARI, f.Scores.NMI)
	}
	if model, ok := fit.model.(fuzzyScorer); ok {
		coefficient, err := model.ComputePartitionCoefficient(ctx, fit.Output)
		if err != nil {
			return err
		}
		t.Columns = append(t.Columns,
			result.AsScore.NewColumn("partition_coefficient", "Partition coefficient").
				WithHelp("How crisp the memberships are: 1 if every row is wholly in one cluster, and one over the number of clusters if all rows are shared evenly."),
			result.AsNumber.NewColumn("xie_beni", "Xie–Beni index").
				WithHelp("The spread within clusters over the squared distance between the two nearest centres. Lower is better."))
		cells = append(cells, coefficient, model.ComputeXieBeni())
	}
	t.AddRow(cells...)
	f.Tables = append(f.Tables, t)
	return nil
}

// computeClusterMeans returns the mean of the values in each of count clusters, ignoring NaN.
func computeClusterMeans(labels []int, values []float64, count int) []float64 {
	sums, counts := make([]float64, count), make([]float64, count)
	for i, value := range values {
		if !math.IsNaN(value) {
			sums[labels[i]] += value
			counts[labels[i]]++
		}
	}
	for c := range sums {
		sums[c] /= counts[c]
	}
	return sums
}

// addSilhouetteTable lists scores by cluster, each in descending order, thinned evenly to maxPlottedRows.
func (f *finalClustering) addSilhouetteTable(labels []int, scores []float64) {
	t := result.NewTable("silhouettes", "Silhouettes of the rows", clusterColumn, result.AsScore.NewColumn("silhouette", "Silhouette").WithHelp(silhouetteHelp))
	t.PerRow = true
	order := dataset.ListIndices(len(labels))
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(labels[a]-labels[b], cmp.Compare(scores[b], scores[a])) })
	stride := (len(order)-1)/maxPlottedRows + 1
	if stride > 1 {
		t.Note = fmt.Sprintf("One row in %d is shown.", stride)
	}
	for rank := stride / 2; rank < len(order); rank += stride {
		t.AddRow(f.Names[labels[order[rank]]], scores[order[rank]])
	}
	f.Tables = append(f.Tables, t)
}

// addMapTable adds the table "view": a sample of rows in two dimensions. With one dimension, the second is the row number.
func (f *finalClustering) addMapTable(ctx context.Context, source *table.Table, fit *fittedPartition, seed uint64) error {
	rows := sampleRows(fit.Output.RowCount, maxPlottedRows, seed)
	slices.SortStableFunc(rows, func(a, b int) int { return fit.labels[a] - fit.labels[b] })
	labels := table.TakeElements(fit.labels, rows)
	axes, err := projectToPlane(ctx, fit.model, fit.Output.TakeRows(rows), labels, seed)
	if err != nil {
		f.Notices = append(f.Notices, fmt.Sprintf("There is no map of the clusters: %v.", err))
		return ctx.Err()
	}
	sourceRows := table.TakeElements(fit.Output.SourceRowIndex, rows)
	if len(axes) == 1 {
		axes = append(axes[:1:1], dataset.NewNumericColumn("Row", mapValues(sourceRows, func(i int) float64 { return float64(source.SourceRow(i) + 1) })))
	}
	heading, ids := source.RowIDs()
	t := result.NewTable("view", "The rows in two dimensions",
		result.AsText.NewColumn("row", heading), clusterColumn, result.AsNumber.NewColumn("x", axes[0].Name), result.AsNumber.NewColumn("y", axes[1].Name))
	if t.PerRow = true; len(rows) < fit.Output.RowCount {
		t.Note = fmt.Sprintf("A random %s of the %s rows are shown.", result.FormatInteger(len(rows)), result.FormatInteger(fit.Output.RowCount))
	}
	for i, row := range sourceRows {
		t.AddRow(ids[row], f.Names[labels[i]], axes[0].Values[i], axes[1].Values[i])
	}
	f.Tables = append(f.Tables, t)
	return nil
}

// projectToPlane returns the clustered columns of d if they are at most two numeric
// ones, and otherwise their first two principal components or linear discriminants.
func projectToPlane(ctx context.Context, model estimator.Partition, d *dataset.Dataset, labels []int, seed uint64) ([]table.Column, error) {
	axisName, clustered := "PC", d
	found, isGroups := model.(selfDescribing)
	if isGroups = isGroups && model.ClusterCount() > 1; isGroups {
		clustered = d.SelectColumns(found.ListUsedColumns())
	}
	if len(clustered.Columns) <= 2 && clustered.InputTags() == 0 {
		return clustered.Columns, nil
	}
	if isGroups {
		if d = dataset.FromRows(found.ProjectForMap(d.Columns, labels)); found.IsSeparated() {
			axisName = "Discriminant "
		}
	}
	steps, _ := registry.ParsePipeline("pca:keep=2") // a constant that parses
	fitted, err := registry.FitPipeline(ctx, d, steps, seed)
	if err != nil {
		return nil, err
	}
	axes := slices.Clone(fitted.Output.Columns)
	for k := range axes {
		axes[k].Name = fmt.Sprint(axisName, k+1)
	}
	return axes, nil
}
