package linear

import (
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/linearmodel"
)

// Ridge is least squares, or logistic regression for classes, with a quadratic penalty.
var Ridge = &estimator.Method{
	ID:    "ridge",
	Title: "Ridge regression",
	Help: "Predicts a number, or the log odds of each class, as a weighted sum of all the columns. " +
		"A penalty keeps the coefficients small, so it copes with correlated columns and with more columns than rows. It tunes the penalty itself.",
	Citation: "Hoerl and Kennard (1970), Ridge regression: biased estimation for nonorthogonal problems; " +
		"Rad and Maleki (2020), A scalable estimate of the out-of-sample prediction error via approximate leave-one-out cross-validation",
	Kind: estimator.PredictorKind,
	Params: estimator.Params{
		newPenaltyParam("The weight of the squared coefficients: alpha in scikit-learn's Ridge, and 1 / C in its LogisticRegression."),
		normaliseParam,
	},
	Accepts:  dataset.Sparse,
	Targets:  dataset.AnyTarget,
	IsLinear: true,
	Fit:      fitRidge,
	NewModel: func() estimator.Model { return new(penalizedPredictor) },
	Cost:     estimateRidgeCost,
}

func fitRidge(ctx *estimator.FitContext, d *dataset.Dataset, settings estimator.Settings) (estimator.Model, error) {
	p := newProblem(d, settings)
	fit, err := linearmodel.FitRidge(ctx, p.design, p.target, settings.Float("penalty"))
	if err != nil {
		return nil, err
	}
	return newPenalizedPredictor(p, fit), nil
}

func estimateRidgeCost(shape dataset.Shape, _ estimator.Settings) float64 {
	n, p := shape.RowCount, shape.ColumnCount
	size := min(n, p)
	if isSparse(shape) || size > linearmodel.MaxDecomposedSize {
		return estimateDesignCost(shape) + (80+400*countOutputs(shape))*estimatePassCost(shape) + 100*estimateLogisticCost(shape)
	}
	seconds := estimateDesignCost(shape) + estimateGramCost(shape) + size*size*(size*1.1e-9+3e-7)
	if p > n || linearmodel.HasExactLeverages(n, p) {
		seconds += 2*n*size*size*secondsPerTiledProduct + 20*n*(2*size*secondsPerProduct+1e-8)
	}
	if shape.ClassCount > 0 {
		evaluationCount := 55 + 25*(countOutputs(shape)-1)
		seconds += evaluationCount * (2*n*size*countOutputs(shape)*secondsPerProduct + estimateLogisticCost(shape))
	}
	return seconds
}
