// Package bayes implements naive Bayes.
package bayes

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/result"
	"pare/core/table"
)

// NaiveBayes multiplies the likelihoods of the columns, assuming that they are independent within a class.
var NaiveBayes = &estimator.Method{
	ID:    "naive-bayes",
	Title: "Naive Bayes",
	Help: "Treats each column as independent within a class: a normal distribution per class for a number, frequencies for a category or a word. " +
		"It is very fast and needs few rows, but counts correlated columns twice, so selection often helps it.",
	Citation: "John and Langley (1995), Estimating continuous distributions in Bayesian classifiers; " +
		"McCallum and Nigam (1998), A comparison of event models for naive Bayes text classification",
	Kind: estimator.PredictorKind,
	Params: estimator.Params{{
		Name: "counts", Title: "Numbers are counts", Type: estimator.Bool, Default: numeric.Auto, Choices: []string{numeric.Auto},
		Help: "Models columns without negative values as counts of words (multinomial). Auto does so for sparse columns.",
	}},
	Accepts:  dataset.Categories | dataset.MissingValues | dataset.Sparse,
	Targets:  dataset.ClassTarget,
	Fit:      fitNaiveBayes,
	NewModel: func() estimator.Model { return new(model) },
	Cost: func(shape dataset.Shape, _ estimator.Settings) float64 {
		return shape.CellCount*(3e-9+3e-10*shape.ClassCount) + shape.ColumnCount*shape.ClassCount*1e-6
	},
}

// minRelativeVariance is the floor of a class's variance in a column, as a fraction of the column's variance.
// Without it, a class that is constant in one column dominates the posterior.
const minRelativeVariance = 1e-3

type model struct {
	estimator.Notes
	LogPriors result.Numbers `json:"logPriors"`
	Columns   []likelihood   `json:"columns"`
}

// likelihood is the distribution of one column in each class. At most one of Means, Levels and Count is set; a
// constant column has none.
type likelihood struct {
	Means      result.Numbers `json:"means,omitempty"`
	Deviations result.Numbers `json:"deviations,omitempty"`
	// Levels[level × classCount + class] is the log probability of that level in that class.
	Levels result.Numbers `json:"levels,omitempty"`
	// Count[class] is the multinomial log probability of this column's word in that class.
	Count result.Numbers `json:"count,omitempty"`
}

func fitNaiveBayes(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	m := &model{LogPriors: d.ClassWeightTotals(), Columns: make([]likelihood, len(d.Columns))}
	for c, weight := range m.LogPriors {
		m.LogPriors[c] = math.Inf(-1)
		if weight > 0 {
			m.LogPriors[c] = math.Log(weight + 1)
		}
	}
	rows := classprob.ListClassRows(d)
	var countColumns []result.Numbers
	for j := range d.Columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		switch c := &d.Columns[j]; {
		case c.Kind == table.Categorical:
			m.Columns[j].Levels = fitCategoricalLikelihood(d, c)
		case numeric.ResolveFlag(s, "counts", c.Sparse) && !slices.ContainsFunc(c.Values, func(v float64) bool { return v < 0 }):
			m.Columns[j].Count = sumCountsByClass(d, c)
			countColumns = append(countColumns, m.Columns[j].Count)
		default:
			m.Columns[j] = fitGaussianLikelihood(c.DenseValues(d.RowCount), d.Weights, rows)
		}
	}
	convertToLogFrequencies(countColumns, len(d.Classes))
	return m, nil
}

// convertToLogFrequencies replaces outcomes[k][class], a weight, by the Laplace-smoothed log probability of outcome
// k in that class.
func convertToLogFrequencies(outcomes []result.Numbers, classCount int) {
	for c := range classCount {
		total := 0.0
		for _, weights := range outcomes {
			total += weights[c] + 1
		}
		logNormalizer := -math.Log(total)
		for _, weights := range outcomes {
			if weights[c] > 0 {
				weights[c] = math.Log(weights[c] + 1)
			}
			weights[c] += logNormalizer
		}
	}
}

func fitCategoricalLikelihood(d *dataset.Dataset, c *table.Column) result.Numbers {
	classCount := len(d.Classes)
	weights := make(result.Numbers, len(c.Levels)*classCount)
	for i, level := range c.Values {
		if !math.IsNaN(level) {
			weights[int(level)*classCount+d.Labels[i]] += d.RowWeight(i)
		}
	}
	// A level without training rows keeps its zeros, so it does not change the posterior.
	levels := slices.Collect(slices.Chunk(weights, classCount))
	convertToLogFrequencies(slices.DeleteFunc(levels, func(level result.Numbers) bool { return numeric.SumValues(level) == 0 }), classCount)
	return weights
}

func sumCountsByClass(d *dataset.Dataset, c *table.Column) result.Numbers {
	totals := make(result.Numbers, len(d.Classes))
	for k, v := range c.Values {
		if i := numeric.FindRowIndex(c, k); v > 0 {
			totals[d.Labels[i]] += v * d.RowWeight(i)
		}
	}
	return totals
}

func fitGaussianLikelihood(values, weights []float64, classRows [][]int) likelihood {
	classes := make([]stats.Moments, len(classRows))
	var pooled stats.Moments
	for c, rows := range classRows {
		classes[c] = stats.ComputeRowMoments(values, weights, rows)
		pooled.MergeWith(classes[c])
	}
	if deviation := math.Sqrt(pooled.Variance()); !(deviation > stats.RoundingTolerance*math.Abs(pooled.Mean)) || math.IsInf(deviation, 1) {
		return likelihood{}
	}
	e := likelihood{Means: make(result.Numbers, len(classes)), Deviations: make(result.Numbers, len(classes))}
	for c, class := range classes {
		if class.Weight == 0 {
			class = pooled
		}
		e.Means[c], e.Deviations[c] = class.Mean, math.Sqrt(max(class.Variance(), minRelativeVariance*pooled.Variance()))
	}
	return e
}

// Predict implements estimator.Predictor.
func (m *model) Predict(ctx context.Context, d *dataset.Features) (estimator.Prediction, error) {
	classCount := len(m.LogPriors)
	scores := slices.Repeat(m.LogPriors, d.RowCount)
	logDensities := kernel.NewVectors(classCount, d.RowCount)
	for j, e := range m.Columns {
		if err := ctx.Err(); err != nil {
			return estimator.Prediction{}, err
		}
		switch c := &d.Columns[j]; {
		case len(e.Means) > 0:
			e.addGaussianLogDensity(logDensities, c.DenseValues(d.RowCount))
		case len(e.Levels) > 0:
			for i, level := range c.Values {
				if !math.IsNaN(level) {
					numeric.AddScaled(scores[i*classCount:][:classCount], 1, e.Levels[int(level)*classCount:])
				}
			}
		case len(e.Count) > 0:
			for k, count := range c.Values {
				if count > 0 {
					numeric.AddScaled(scores[numeric.FindRowIndex(c, k)*classCount:][:classCount], count, e.Count)
				}
			}
		}
	}
	kernel.Axpy(1, kernel.TransposeColumns(logDensities, d.RowCount), scores)
	return estimator.NewProbabilities(classprob.ConvertLogScores(scores, classCount), classCount), nil
}

// addGaussianLogDensity adds to sums[c][i] the log density of values[i] in class c, less a constant.
func (e likelihood) addGaussianLogDensity(sums [][]float64, values []float64) {
	const maxSquare = 1e200 // keeps a sum of squares finite
	for c, mean := range e.Means {
		kernel.SubtractSquares(values, mean, math.Sqrt(0.5)/e.Deviations[c], math.Log(e.Deviations[c]), maxSquare, sums[c])
	}
}
