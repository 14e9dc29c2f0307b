// Package linear holds the methods that are linear in their inputs. Their solvers,
// except that of logistic, are in package linearmodel.
package linear

import (
	"context"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/linearmodel"
	"pare/core/kernel"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/internal/scaled"
	"pare/core/result"
)

var normaliseParam = estimator.Param{
	Name: "normalise", Title: "Normalise columns", Type: estimator.Bool, Default: numeric.Auto, Choices: []string{numeric.Auto},
	Help: "Divides each centred column by its standard deviation. Auto does so too, but divides a two-valued column by half its range, " +
		"and keeps the relative sizes of components and of sparse word columns.",
}

// newPenaltyParam returns the setting whose value auto is linearmodel.AutoPenalty.
func newPenaltyParam(help string) estimator.Param {
	return estimator.Param{
		Name: "penalty", Title: "Penalty", Type: estimator.Float, Default: numeric.Auto, Choices: []string{numeric.Auto}, Min: 1e-9, Max: 1e12,
		Help: help + " Larger gives a simpler model. Auto chooses it by an estimate of the leave-one-out error on the training rows.",
	}
}

// schema names the inputs and outputs of a model.
type schema struct {
	Names []string `json:"names"`
	// Classes is empty for a numeric target. Present lists the indices of the classes that had training rows.
	Classes []string `json:"classes,omitempty"`
	Present []int    `json:"present,omitempty"`
}

// problem is a training set in the solvers' terms.
type problem struct {
	schema
	design *linearmodel.Design
	target linearmodel.Target
}

// newProblem drops the rows of zero weight and the classes without rows, and scales the columns as the setting "normalise" says.
func newProblem(d *dataset.Dataset, settings estimator.Settings) problem {
	d = classprob.DropZeroWeightRows(d)
	design := linearmodel.NewDesign(d.Columns, d.RowCount, d.Weights, scaled.FitStandardScaling(d, settings).Factor)
	p := problem{schema{Names: d.ColumnNames()}, design, linearmodel.Target{Values: d.Values}}
	if d.TargetKind() == dataset.NumericTarget {
		return p
	}
	p.Classes, p.Present = d.Classes, classprob.ListPresentClasses(d)
	if p.target.Labels, p.target.ClassCount = d.Labels, len(p.Present); len(p.Present) == 1 {
		p.target = linearmodel.Target{Values: make([]float64, d.RowCount)} // a constant, so that every coefficient is zero
	} else if len(p.Present) < len(d.Classes) {
		p.target.Labels = make([]int, d.RowCount)
		for i, label := range d.Labels {
			p.target.Labels[i], _ = slices.BinarySearch(p.Present, label)
		}
	}
	return p
}

// predictor is a fitted linear model whose outputs are the numeric target, or log odds.
type predictor struct {
	estimator.Notes
	schema
	Linear linearmodel.Model `json:"linear"`
}

// Predict implements estimator.Predictor.
func (m *predictor) Predict(ctx context.Context, features *dataset.Features) (estimator.Prediction, error) {
	outputs := m.Linear.ComputeOutputs(features.Columns, features.RowCount)
	if len(m.Classes) == 0 {
		return estimator.NewNumericValues(outputs[0]), ctx.Err()
	}
	if len(m.Present) == 2 {
		outputs = [][]float64{make([]float64, features.RowCount), outputs[0]}
	}
	probabilities := classprob.ExpandClassScores(kernel.TransposeColumns(outputs, features.RowCount), m.Present, len(m.Classes))
	return estimator.NewProbabilities(probabilities, len(m.Classes)), ctx.Err()
}

// FeatureImportances implements estimator.ImportanceModel.
func (m *predictor) FeatureImportances() []float64 { return m.Linear.ComputeImportances() }

// penalizedPredictor is the model of Ridge and of Lasso.
type penalizedPredictor struct {
	predictor
	Penalty float64 `json:"penalty"`
}

func newPenalizedPredictor(p problem, fit linearmodel.Fit) *penalizedPredictor {
	m := &penalizedPredictor{predictor{schema: p.schema, Linear: *fit.Model}, fit.Penalty}
	if !fit.Converged {
		m.AddConvergenceNoticef("The linear model has not converged at penalty=%s. Normalise the columns or raise the penalty.", result.AsNumber.FormatValue(fit.Penalty))
	}
	return m
}

// Explain implements estimator.Explainer.
func (m *penalizedPredictor) Explain() estimator.Explanation {
	note := "The penalty, " + result.AsNumber.FormatValue(m.Penalty) + ", shrinks coefficients towards zero, and correlated columns share their effect."
	return estimator.Explanation{Tables: []*result.Table{m.tabulateCoefficients(&m.Linear, logOddsUnit, note)}}
}
