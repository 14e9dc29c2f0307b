package linear

import (
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/linearmodel"
	"pare/core/result"
)

const lassoCitation = "Tibshirani (1996), Regression shrinkage and selection via the lasso; " +
	"Friedman, Hastie and Tibshirani (2010), Regularization paths for generalized linear models via coordinate descent"

var mixParam = estimator.Param{
	Name: "mix", Title: "Elastic-net mix", Type: estimator.Float, Default: "1", Min: 0.01, Max: 1,
	Help: "The fraction of the penalty that is on absolute coefficients. The rest is on their squares, which keeps correlated columns together.",
}

// Lasso is least squares, or logistic regression for classes, with an elastic-net penalty.
var Lasso = &estimator.Method{
	ID:    "lasso",
	Title: "Lasso",
	Help: "Predicts a number, or the log odds of each class, as a weighted sum of columns, with a penalty that sets many coefficients to zero. " +
		"It does well where a few of many columns matter. It tunes the penalty itself.",
	Citation: lassoCitation,
	Kind:     estimator.PredictorKind,
	Params: estimator.Params{
		newPenaltyParam("The weight of the coefficients against the mean loss: lambda in glmnet, and alpha in scikit-learn's Lasso."),
		mixParam, normaliseParam,
	},
	Accepts:  dataset.Sparse,
	Targets:  dataset.AnyTarget,
	IsLinear: true,
	Fit:      fitLasso,
	NewModel: func() estimator.Model { return new(penalizedPredictor) },
	Cost: func(shape dataset.Shape, _ estimator.Settings) float64 {
		return estimateLassoCost(shape, min(shape.RowCount/3, shape.ColumnCount, 100))
	},
}

// LassoSelector keeps columns in the order in which they enter the lasso path.
var LassoSelector = &estimator.Method{
	ID:    "lasso",
	Title: "Lasso selection",
	Help: "Lowers the lasso's penalty step by step, and keeps columns in the order in which their coefficients leave zero. " +
		"It is less greedy than forward selection, and so more stable on few rows.",
	Citation:      lassoCitation,
	Kind:          estimator.SelectorKind,
	Params:        estimator.Params{keepParam, mixParam, normaliseParam},
	Accepts:       dataset.Sparse,
	Targets:       dataset.AnyTarget,
	PathParameter: keepParam.Name,
	KeepsSources:  true,
	Fit:           fitLassoSelector,
	NewModel:      func() estimator.Model { return new(lassoSelection) },
	Cost: func(shape dataset.Shape, settings estimator.Settings) float64 {
		return estimateLassoCost(shape, min(shape.RowCount, float64(settings.KeepAmount(keepParam.Name).ResolveCount(int(shape.ColumnCount))))) /
			countOutputs(shape) // a column enters with its first output
	},
}

func fitLasso(ctx *estimator.FitContext, d *dataset.Dataset, settings estimator.Settings) (estimator.Model, error) {
	p := newProblem(d, settings)
	fit, err := linearmodel.FitLasso(ctx, p.design, p.target, settings.Float("penalty"), settings.Float(mixParam.Name))
	if err != nil {
		return nil, err
	}
	return newPenalizedPredictor(p, fit), nil
}

// lassoSelection records for each step the penalty at which it entered.
type lassoSelection struct{ orderedSelection }

func fitLassoSelector(ctx *estimator.FitContext, d *dataset.Dataset, settings estimator.Settings) (estimator.Model, error) {
	p, groups := newProblem(d, settings), d.GroupBySource()
	keep := settings.KeepAmount(keepParam.Name).ResolveCount(len(groups))
	entries, err := linearmodel.OrderByLassoEntry(ctx, p.design, p.target, groups, keep, settings.Float(mixParam.Name))
	if err != nil {
		return nil, err
	}
	var m lassoSelection
	for _, entry := range entries {
		m.addStep(d.Features, groups[entry.Group], entry.Penalty)
	}
	return m.ModelAt(keep), nil
}

// ModelAt implements estimator.Path.
func (m *lassoSelection) ModelAt(keep int) estimator.Model {
	return &lassoSelection{m.truncateSteps(keep)}
}

// Explain implements estimator.Explainer.
func (m *lassoSelection) Explain() estimator.Explanation {
	return m.explainSteps("lasso", "Columns in order of entry into the lasso",
		result.AsNumber.NewColumn("penalty", "Penalty at entry").WithHelp("The largest penalty at which the column has a coefficient."))
}

// estimateLassoCost returns the seconds of a path that ends with activeCount nonzero coefficients.
func estimateLassoCost(shape dataset.Shape, activeCount float64) float64 {
	n, p, outputCount := shape.RowCount, shape.ColumnCount, countOutputs(shape)
	stepCount := 10 + 24*min(1, max(activeCount/min(n, p), activeCount/200))
	seconds := estimateDesignCost(shape) + stepCount*outputCount*activeCount*(1e-6+activeCount*2e-8)
	if shape.ClassCount == 0 && !isSparse(shape) && p <= min(n, linearmodel.MaxFullGramSize) {
		return seconds + 2*estimateGramCost(shape)
	}
	seconds += 1.5 * stepCount * outputCount * (estimatePassCost(shape) + p*5e-8)
	if shape.ClassCount > 0 {
		stepSeconds := estimateLogisticCost(shape) + n*activeCount*(3*secondsPerProduct+activeCount/20*secondsPerTiledProduct)
		seconds += stepCount * 2 * outputCount * min(outputCount, 3) * stepSeconds
	}
	return seconds
}
