package ensemble

import (
	"context"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/internal/importance"
	"pare/core/result"
)

// RandomForest averages deep trees, each grown on a sample of the rows.
var RandomForest = &estimator.Method{
	ID:    "random-forest",
	Title: "Random forest",
	Help: "Averages many deep decision trees, each grown on a random 63 % of the rows (85 % with random splits) and choosing each split among a few random columns. " +
		"It finds interactions and non-linear effects with no tuning or scaling, and takes categories and missing values as they are.",
	Citation: "Breiman (2001). Random forests. Machine Learning 45, 5–32. " + sharedCitations,
	Kind:     estimator.PredictorKind,
	Tags:     treeTags,
	Params: newTreeParams(treeHelp{
		trees: "The number of trees. More are slower and never overfit more.",
		depth: "Auto is 64.",
		leaf:  "Auto is 1. A node of under a 5,000th of the rows is never split.",
		features: "The fraction of the p columns drawn for each split. Auto draws p / 6, between √p and 2√p, for classes, " +
			"and p / 3, at most 12√p, for a number; twice as many with random splits.",
	}),
	Fit: func(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
		p, err := newProblem(ctx, d)
		if err != nil {
			return nil, err
		}
		forest, err := fitForest(ctx, p, readForestOptions(d.Shape(), s), ctx.Rand)
		if err != nil {
			return nil, err
		}
		forest.Names = d.ColumnNames()
		return forest, nil
	},
	NewModel: func() estimator.Model { return new(Forest) },
	Cost:     estimateForestSeconds,
}

// Boosting adds shallow trees, each fitted to the residuals of those before it.
var Boosting = &estimator.Method{
	ID:    "boosting",
	Title: "Gradient boosting",
	Help: "Adds up many shallow decision trees, each fitted on a random 70 % of the rows to the errors of those before it. " +
		"It is often the most accurate model on long tables, needs no scaling, and takes categories and missing values as they are.",
	Citation: "Friedman (2002). Stochastic gradient boosting. Computational Statistics & Data Analysis 38, 367–378. " + sharedCitations,
	Kind:     estimator.PredictorKind,
	Tags:     treeTags,
	Params: append(newTreeParams(treeHelp{
		trees:    "The number of boosting rounds. With three or more classes, a round adds one tree per class.",
		depth:    "Auto is log₂ √n for n rows, from 3 to 8.",
		leaf:     "Auto is √n / 3 for n rows, from 2 to 20.",
		features: "The fraction of the p columns drawn for each tree. Auto draws p / 2, at least 16 and at most 24√p.",
	}), estimator.Param{
		Name: "rate", Title: "Learning rate", Type: estimator.Float, Default: "0.1", Min: 0.001, Max: 1,
		Help: "The factor that shrinks each tree. A smaller rate needs more trees, and overfits less.",
	}),
	Fit: func(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
		p, err := newProblem(ctx, d)
		if err != nil {
			return nil, err
		}
		booster, err := fitBooster(ctx, p, readBoostingOptions(d.Shape(), s), ctx.Rand)
		if err != nil {
			return nil, err
		}
		booster.Names = d.ColumnNames()
		return booster, nil
	},
	NewModel: func() estimator.Model { return new(Booster) },
	Cost:     estimateBoostingSeconds,
}

const sharedCitations = "Geurts, Ernst and Wehenkel (2006). Extremely randomized trees. Machine Learning 63, 3–42. " +
	"Zhou and Hooker (2021). Unbiased measurement of feature importance in tree-based methods. ACM TKDD 15, 26."

var treeTags = estimator.Tags{Accepts: dataset.Categories | dataset.MissingValues | dataset.Sparse, Targets: dataset.AnyTarget, PathParameter: "trees"}

// treeHelp holds, by setting, the help that differs between the two methods.
type treeHelp struct{ trees, depth, leaf, features string }

// newTreeParams returns the settings of both methods.
func newTreeParams(help treeHelp) estimator.Params {
	auto := []string{"auto"}
	return estimator.Params{
		{Name: "trees", Title: "Trees", Type: estimator.Int, Default: "100", Min: 1, Max: 5000, Help: help.trees},
		{
			Name: "depth", Title: "Maximum depth", Type: estimator.Int, Default: "auto", Min: 1, Max: maxTreeDepth, Choices: auto,
			Help: "The most splits from the root to a leaf. " + help.depth,
		},
		{
			Name: "leaf", Title: "Minimum leaf size", Type: estimator.Int, Default: "auto", Min: 1, Max: 1e6, Choices: auto,
			Help: "The fewest sampled rows in a leaf, counted by weight. Larger leaves smooth out noise. " + help.leaf,
		},
		{
			Name: "features", Title: "Feature fraction", Type: estimator.Float, Default: "auto", Min: 1e-6, Max: 1, Choices: auto,
			Help: help.features,
		},
		{
			Name: "splits", Title: "Thresholds", Type: estimator.Choice, Default: "best", Choices: []string{"best", "random"},
			Help: "Best tries the edges of 2√n bins of each column, for n rows, from 31 to 255. " +
				"Random tries one random threshold per column (extremely randomised trees), which suits smooth effects and noisy outcomes.",
		},
	}
}

// applySettings overrides the defaults with the settings that are not auto.
func (o *treeOptions) applySettings(s estimator.Settings, columnCount float64) {
	o.hasRandomThresholds = s["splits"] == "random"
	if depth := s.Int("depth"); depth > 0 {
		o.maxDepth = depth
	}
	if rowCount := s.Int("leaf"); rowCount > 0 {
		o.minLeafRows = rowCount
	}
	if fraction := s.Float("features"); fraction > 0 {
		o.candidateCount = max(1, int(math.Round(fraction*columnCount)))
	}
}

func readForestOptions(shape dataset.Shape, s estimator.Settings) forestOptions {
	options := newForestOptions(int(shape.RowCount), int(shape.ColumnCount), shape.ClassCount == 0, s["splits"] == "random")
	options.applySettings(s, shape.ColumnCount)
	options.treeCount = s.Int("trees")
	return options
}

func readBoostingOptions(shape dataset.Shape, s estimator.Settings) boostingOptions {
	options := newBoostingOptions(int(shape.RowCount), int(shape.ColumnCount))
	options.applySettings(s, shape.ColumnCount)
	options.roundCount, options.learningRate = s.Int("trees"), s.Float("rate")
	return options
}

// maxCellCount bounds the bin codes, which take one byte per cell of a sparse column too.
const maxCellCount = 1 << 29

// newProblem quantizes the columns of d, or reuses the bins of an earlier fit on the same cells.
func newProblem(ctx context.Context, d *dataset.Dataset) (*problem, error) {
	if d.RowCount*len(d.Columns) > maxCellCount {
		return nil, fmt.Errorf("%s × %s exceed the limit of %s cells: select fewer columns first",
			result.FormatCount(d.RowCount, "row"), result.FormatCount(len(d.Columns), "column"), result.FormatInteger(maxCellCount))
	}
	p := &problem{
		columns: make([]*binnedColumn, len(d.Columns)), rowCount: d.RowCount,
		labels: d.Labels, classCount: len(d.Classes), values: d.Values, weights: d.Weights,
	}
	type key struct{}
	var sorter dataset.Sorter
	for j := range d.Columns {
		var err error
		p.columns[j], err = d.MemoizeColumn(j, key{}, func() (*binnedColumn, error) { return binColumn(&d.Columns[j], d.RowCount, &sorter), ctx.Err() })
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

// newPrediction wraps the output of predictRows.
func newPrediction(values []float64, classCount int) estimator.Prediction {
	if classCount == 0 {
		return estimator.NewNumericValues(values)
	}
	return estimator.NewProbabilities(values, classCount)
}

// Predict implements estimator.Predictor.
func (f *Forest) Predict(ctx context.Context, features *dataset.Features) (estimator.Prediction, error) {
	values, err := f.predictRows(ctx, features.Columns, features.RowCount)
	return newPrediction(values, f.ClassCount), err
}

// Predict implements estimator.Predictor.
func (b *Booster) Predict(ctx context.Context, features *dataset.Features) (estimator.Prediction, error) {
	values, err := b.predictRows(ctx, features.Columns, features.RowCount)
	return newPrediction(values, b.ClassCount), err
}

// ModelAt implements estimator.Path.
func (f *Forest) ModelAt(treeCount int) estimator.Model {
	if treeCount >= len(f.Roots) {
		return f
	}
	prefix := *f
	prefix.Trees, prefix.outOfBag = f.truncateTrees(treeCount), nil
	return &prefix
}

// ModelAt implements estimator.Path.
func (b *Booster) ModelAt(roundCount int) estimator.Model {
	prefix := *b
	if treeCount := roundCount * len(b.Offsets); treeCount < len(b.Roots) {
		prefix.Trees = b.truncateTrees(treeCount)
	}
	return &prefix
}

// Notices implements estimator.Model.
func (*Trees) Notices() []string { return nil }

// FeatureImportances implements estimator.ImportanceModel. A column unrelated to the target can have a negative one.
func (t *Trees) FeatureImportances() []float64 { return slices.Clone(t.Importances) }

// Explain implements estimator.Explainer.
func (t *Trees) Explain() estimator.Explanation {
	return importance.BuildExplanation(t.Names, t.Importances, "Importance",
		"The column's fraction of the error reduction, measured on the rows that each tree was grown without. A column unrelated to the outcome scores about 0.")
}
