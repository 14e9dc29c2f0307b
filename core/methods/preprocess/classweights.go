package preprocess

import (
	"context"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
)

// ClassWeights weights rows so that every class has the same total weight.
var ClassWeights = &estimator.Method{
	ID:    "class-weights",
	Title: "Class weights",
	Help: "Weights the training rows so that every class counts the same in total. " +
		"A classifier then cannot do well by ignoring a rare class, and no synthetic rows are added.",
	Citation:           "King and Zeng (2001). Logistic regression in rare events data. Political Analysis 9, 137–163.",
	ChangesClassPriors: true,
	Kind:               estimator.ResamplerKind,
	Accepts:            dataset.AnyInput,
	Targets:            dataset.ClassTarget,
	Fit:                fitClassWeights,
	NewModel:           func() estimator.Model { return new(ClassWeighter) },
	Cost:               func(shape dataset.Shape, _ estimator.Settings) float64 { return shape.RowCount * 2e-8 },
}

// ClassWeighter is the model of ClassWeights.
type ClassWeighter struct {
	estimator.Notes
	// Factors multiply the weight of each class's rows. The total weight stays the same.
	Factors result.Numbers `json:"factors"`
}

func fitClassWeights(ctx *estimator.FitContext, d *dataset.Dataset, _ estimator.Settings) (estimator.Model, error) {
	m := &ClassWeighter{Factors: make([]float64, len(d.Classes))}
	weights, total, present := d.ClassWeightTotals(), 0.0, 0.0
	for _, w := range weights {
		if w > 0 {
			total, present = total+w, present+1
		}
	}
	for y, w := range weights {
		if w > 0 {
			m.Factors[y] = total / (present * w)
		}
	}
	return m, ctx.Err()
}

// Resample implements estimator.Resampler.
func (m *ClassWeighter) Resample(ctx context.Context, d *dataset.Dataset) (*dataset.Dataset, error) {
	weighted := d.WithFeatures(d.Features)
	weighted.Weights = make([]float64, d.RowCount)
	for i, y := range d.Labels {
		weighted.Weights[i] = d.RowWeight(i) * m.Factors[y]
	}
	return weighted, ctx.Err()
}
