// Package baseline implements the constant predictors that every model has to beat.
package baseline

import (
	"context"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/internal/classprob"
	"pare/core/result"
)

// Majority is the baseline that every other classifier has to beat.
var Majority = &estimator.Method{
	ID:    "majority",
	Title: "Majority class",
	Help: "Always predicts the class with the most training rows, whatever the columns and weights say. " +
		"A model that does no better has learned nothing.",
	Citation:   "Witten, Frank and Hall (2011), Data Mining: Practical Machine Learning Tools and Techniques (ZeroR)",
	IsBaseline: true,
	Kind:       estimator.PredictorKind,
	Accepts:    dataset.AnyInput,
	Targets:    dataset.ClassTarget,
	Fit:        fitMajority,
	NewModel:   func() estimator.Model { return new(majorityModel) },
	Cost:       func(shape dataset.Shape, _ estimator.Settings) float64 { return shape.RowCount * 3e-9 },
}

type majorityModel struct {
	estimator.Notes
	Probabilities result.Numbers `json:"shares"`
}

func fitMajority(_ *estimator.FitContext, d *dataset.Dataset, _ estimator.Settings) (estimator.Model, error) {
	m := new(majorityModel)
	for _, count := range d.ClassCounts() {
		m.Probabilities = append(m.Probabilities, float64(count))
	}
	classprob.NormalizeSum(m.Probabilities)
	return m, nil
}

// Predict implements estimator.Predictor.
func (m *majorityModel) Predict(_ context.Context, d *dataset.Features) (estimator.Prediction, error) {
	return estimator.NewProbabilities(slices.Repeat(m.Probabilities, d.RowCount), len(m.Probabilities)), nil
}
