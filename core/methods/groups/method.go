package groups

import (
	"context"
	"errors"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
	"pare/core/table"
)

// Method is FitClustering as a clusterer.
var Method = &estimator.Method{
	ID: "groups", Title: "Separated groups", Kind: estimator.ClustererKind,
	Help: "Finds up to 48 groups that all have a gap in density between them. They may be elongated and unequal in size. The arcs of a clearly curved cloud are one group. " +
		"Where there are none, it divides the rows into segments by k-means. It scales the columns itself, and takes categories and missing values.",
	Citation: "Dümbgen and Walther (2008), Multiscale inference about a density; Celeux and Govaert (1992), A classification EM algorithm for clustering and two stochastic versions",
	Tags:     estimator.Tags{Accepts: dataset.Categories | dataset.MissingValues},
	Params: estimator.Params{
		{
			Name: "clusters", Title: "Clusters", Type: estimator.Int, Min: 2, Max: 1000, Choices: []string{"auto"}, Default: "auto",
			Help: "With auto it is the number of separated groups or, if there are none, the number of segments with the best silhouette. A number other than that of the groups gives segments.",
		},
		{Name: "scale", Title: "Scale the columns", Type: estimator.Bool, Default: "true", Help: "Weighs the columns as balance does. Turn it off after PCA, or after another scaling."},
		{Name: "test", Title: "Test for groups", Type: estimator.Bool, Default: "true", Help: "Without the test, the result is always a segmentation."},
	},
	Fit:      fitModel,
	NewModel: func() estimator.Model { return new(Model) },
	Cost: func(shape dataset.Shape, _ estimator.Settings) float64 {
		sampleSize, dimension := min(shape.RowCount, maxSampleRows), min(shape.ColumnCount, maxDimension)
		return 0.02 + sampleSize*(dimension+8)*2e-5 + min(shape.CellCount, maxSampleCells)*1e-6 + shape.CellCount*1e-7
	},
}

// Model is a fitted Method.
type Model struct {
	estimator.Notes
	*Clustering
}

func fitModel(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	options := Options{ClusterCount: s.Int("clusters"), KeepScales: !s.Bool("scale"), SkipTest: !s.Bool("test")}
	clustering, err := FitClustering(ctx, d.Columns, d.RowCount, options, ctx.Rand)
	model := &Model{Clustering: clustering}
	switch {
	case errors.Is(err, errNoVariation):
		model.Clustering = &Clustering{Support: Support{Count: 1, RowCount: d.RowCount}}
		model.AddNoticef("No column varies enough to cluster the rows, so all are in one cluster.")
	case err != nil:
		return nil, err
	case model.ClusterCount() < options.ClusterCount:
		model.AddNoticef("The rows differ enough for only %s, not the %d asked for.", result.FormatCount(model.ClusterCount(), "cluster"), options.ClusterCount)
	}
	return model, nil
}

// ClusterCount implements estimator.Partition.
func (m *Model) ClusterCount() int { return max(1, m.CountClusters()) }

// AssignClusters implements estimator.Partition.
func (m *Model) AssignClusters(ctx context.Context, features *dataset.Features) ([]int, error) {
	if len(m.Mixture) == 0 {
		return make([]int, features.RowCount), nil
	}
	return m.AssignRows(ctx, features.Columns, features.RowCount)
}

// Balance is FitEncoding as a transformer.
var Balance = &estimator.Method{
	ID: "balance", Title: "Balanced scaling", Kind: estimator.TransformerKind,
	Help: "Scales numeric and categorical columns for clustering, so that no category outweighs a standardised number. " +
		"It takes the logarithm of skewed non-negative columns, limits extreme values, and gives only frequent levels an indicator. A missing value becomes the mean.",
	Citation: "Hennig and Liao (2013), How to find an appropriate clustering for mixed-type variables with application to socio-economic stratification",
	Tags:     estimator.Tags{Accepts: dataset.Categories | dataset.MissingValues, RecodesColumns: true},
	Fit: func(ctx *estimator.FitContext, d *dataset.Dataset, _ estimator.Settings) (estimator.Model, error) {
		return FitBalance(d.Features), ctx.Err()
	},
	NewModel: func() estimator.Model { return new(BalanceModel) },
	Cost:     func(shape dataset.Shape, _ estimator.Settings) float64 { return shape.CellCount * 1e-7 },
}

// BalanceModel is a fitted Balance.
type BalanceModel struct {
	estimator.Notes
	Encoding Encoding `json:"encoding"`
}

// FitBalance fits Balance to numeric and categorical features, without transforming them.
func FitBalance(features *dataset.Features) *BalanceModel {
	model := &BalanceModel{Encoding: FitEncoding(features.Columns, features.RowCount)}
	if len(model.Encoding) == 0 {
		model.Encoding = Encoding{{}} // later steps need a column, and this one is 0
	}
	return model
}

// Transform implements estimator.Transformer.
func (m *BalanceModel) Transform(_ context.Context, features *dataset.Features) (*dataset.Features, error) {
	columns := make([]table.Column, 0, len(m.Encoding))
	for j, values := range fillWithMeans(m.Encoding.EncodeColumns(features.Columns, features.RowCount)) {
		input := &features.Columns[m.Encoding[j].Column]
		column := dataset.NewNumericColumn(input.Name, values)
		if level := m.Encoding[j].Level; level != nil {
			column.Name += "=" + input.Levels[*level]
		}
		column.Sources = input.Sources
		columns = append(columns, column)
	}
	return features.WithColumns(columns), nil
}
