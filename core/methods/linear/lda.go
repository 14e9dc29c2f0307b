package linear

import (
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/linearmodel"
	"pare/core/methods/internal/numeric"
	"pare/core/result"
)

// LDA is linear discriminant analysis with a shrunk covariance.
var LDA = &estimator.Method{
	ID:    "lda",
	Title: "Linear discriminant analysis",
	Help: "Models the classes as normal distributions that share one covariance, which gives linear boundaries. " +
		"Shrinking that covariance lets it work with more columns than rows, and it does well on spectra and on small tables.",
	Citation: "Fisher (1936), The use of multiple measurements in taxonomic problems; " +
		"Ledoit and Wolf (2004), A well-conditioned estimator for large-dimensional covariance matrices",
	Kind: estimator.PredictorKind,
	Params: estimator.Params{
		{
			Name: "shrinkage", Title: "Shrinkage", Type: estimator.Float, Default: numeric.Auto, Choices: []string{numeric.Auto}, Min: 0, Max: 1,
			Help: "From 0, the sample covariance, to 1, which ignores the correlations between columns. Auto is the Ledoit–Wolf estimate for each class.",
		},
		normaliseParam,
	},
	Targets:  dataset.ClassTarget,
	IsLinear: true,
	Fit:      fitLDA,
	NewModel: func() estimator.Model { return new(discriminant) },
	Cost: func(shape dataset.Shape, _ estimator.Settings) float64 {
		size := min(shape.RowCount, shape.ColumnCount)
		return 3*estimateDesignCost(shape) + 2*estimateGramCost(shape) + size*size*(size/6*secondsPerProduct+1e-8)
	},
}

type discriminant struct {
	predictor
	// Shrinkage is the mean over the classes, weighted by their priors.
	Shrinkage float64 `json:"shrinkage"`
}

func fitLDA(ctx *estimator.FitContext, d *dataset.Dataset, settings estimator.Settings) (estimator.Model, error) {
	p, shrinkage := newProblem(d, settings), settings.Float("shrinkage")
	if settings["shrinkage"] == numeric.Auto {
		shrinkage = linearmodel.AutoShrinkage
	}
	if len(p.Present) == 1 {
		p.target = linearmodel.Target{Labels: make([]int, len(p.target.Values)), ClassCount: 1}
	}
	model, shrinkage, err := linearmodel.FitLDA(ctx, p.design, p.target, shrinkage)
	if err != nil {
		return nil, err
	}
	return &discriminant{predictor{schema: p.schema, Linear: *model}, shrinkage}, nil
}

// Explain implements estimator.Explainer.
func (m *discriminant) Explain() estimator.Explanation {
	note := "The covariance was shrunk by " + result.AsNumber.FormatValue(m.Shrinkage) + ". Correlated columns share their effect."
	return estimator.Explanation{Tables: []*result.Table{m.tabulateCoefficients(&m.Linear, logOddsUnit, note)}}
}
