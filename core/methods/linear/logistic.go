package linear

import (
	"context"
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/linearmodel"
	"pare/core/internal/optimize"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/internal/scaled"
	"pare/core/result"
)

// Logistic is multinomial logistic regression with a ridge penalty.
var Logistic = &estimator.Method{
	ID:    "logistic",
	Title: "Logistic regression",
	Help: "Adds up the columns, each with a weight, to give the odds of each class. " +
		"A ridge penalty keeps the weights small, so it copes with many columns, and the weights can be read.",
	Citation: "le Cessie and van Houwelingen (1992), Ridge estimators in logistic regression",
	IsLinear: true,
	Kind:     estimator.PredictorKind,
	Params: estimator.Params{
		scaled.RidgeParam,
		scaled.NewNormaliseParam("Divides each column by two standard deviations, or by its range if it has only two values."),
	},
	Accepts:  dataset.Sparse,
	Targets:  dataset.ClassTarget,
	Fit:      fitLogistic,
	NewModel: func() estimator.Model { return new(logisticModel) },
	Cost: func(shape dataset.Shape, _ estimator.Settings) float64 {
		return 60 * (shape.CellCount*(4e-10+5e-10*shape.ClassCount) + (shape.RowCount+2*shape.ColumnCount)*shape.ClassCount*1.5e-8)
	},
}

const maxLogisticEvaluations = 500

type logisticModel struct {
	estimator.Notes
	Scaling scaled.Scaling `json:"scaling"`
	schema
	// Weights has a row for each scaled column and then one of intercepts. A row
	// has a value for each present class or, if there are two, for the second alone.
	Weights result.Numbers `json:"weights"`
}

func (m *logisticModel) countOutputs() int {
	if len(m.Present) == 2 {
		return 1
	}
	return len(m.Present)
}

func fitLogistic(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	m := &logisticModel{Scaling: scaled.FitSpreadScaling(d, s), schema: schema{d.ColumnNames(), d.Classes, classprob.ListPresentClasses(d)}}
	m.Weights = make(result.Numbers, (len(d.Columns)+1)*m.countOutputs())
	if len(m.Present) == 1 {
		return m, nil
	}
	loss := newLogLoss(m, d, s)
	point := make([]float64, len(m.Weights))
	converged, err := optimize.MinimizeConvex(ctx, point, loss.computeGradient, loss.tolerance, maxLogisticEvaluations)
	if err != nil {
		return nil, err
	}
	loss.setWeights(point)
	if !converged {
		m.AddConvergenceNoticef("Logistic regression has not converged after %d steps. Normalise the columns or raise the ridge.", maxLogisticEvaluations)
	}
	return m, nil
}

// logLoss is the penalised loss as a function of the weights of the centred columns, divided by units so that each
// has about unit curvature.
type logLoss struct {
	model              *logisticModel
	data               *dataset.Dataset
	x                  *scaled.Matrix
	ridge, totalWeight float64
	means, units       []float64
	scores             []float64
	// indicators[i] is 1 if row i is in the second of two classes, and otherwise 0.
	indicators []float64
	// tolerance is the squared gradient norm at which the fit has converged.
	tolerance float64
}

func newLogLoss(m *logisticModel, d *dataset.Dataset, s estimator.Settings) *logLoss {
	l := &logLoss{
		model: m, data: d, x: m.Scaling.BuildProductMatrix(d.Features), ridge: s.Float("ridge") * classprob.ComputeWeightPerRow(d), totalWeight: numeric.SumValues(d.ClassWeightTotals()),
		scores: make([]float64, numeric.BlockRowCount*len(m.Present)),
	}
	curvature := 0.25 * l.totalWeight / float64(len(m.Present))
	// With more columns than rows the Hessian's largest eigenvalue exceeds its diagonal by about this factor.
	collinearityFactor := 1 + float64(l.x.StoredCellCount())/float64(d.RowCount)/float64(d.RowCount)
	// The factor shrinks the gradient, and not the error that it stands for.
	l.tolerance = 1e-8 * l.totalWeight / collinearityFactor
	if len(m.Present) == 2 {
		l.indicators = make([]float64, d.RowCount)
		for i, label := range d.Labels {
			l.indicators[i] = float64(numeric.BoolToInt(label == m.Present[1]))
		}
	}
	for j, factor := range m.Scaling.Factor {
		moments := stats.ComputeMoments(d.Columns[j].Values, d.RowCount)
		l.means = append(l.means, (moments.Mean-m.Scaling.Shift[j])*factor)
		l.units = append(l.units, 1/math.Sqrt(collinearityFactor*(curvature*moments.Variance()*factor*factor+l.ridge)))
	}
	l.units = append(l.units, 1/math.Sqrt(curvature))
	return l
}

// setWeights converts point to the model's weights.
func (l *logLoss) setWeights(point []float64) {
	w, outputCount := l.model.Weights, l.model.countOutputs()
	intercepts := w[len(w)-outputCount:]
	kernel.ShiftScale(point[len(w)-outputCount:], 0, l.units[len(l.means)], intercepts)
	for j, mean := range l.means {
		for c := range intercepts {
			w[j*outputCount+c] = point[j*outputCount+c] * l.units[j]
			intercepts[c] -= mean * w[j*outputCount+c]
		}
	}
}

func (l *logLoss) computeGradient(point, gradient []float64) {
	l.setWeights(point)
	clear(gradient)
	outputCount := l.model.countOutputs()
	intercepts := gradient[len(gradient)-outputCount:]
	for from := 0; from < l.x.Rows; from += numeric.BlockRowCount {
		to := min(from+numeric.BlockRowCount, l.x.Rows)
		residuals := l.computeResiduals(from, to)
		l.x.AddTransposed(from, to, residuals, outputCount, gradient)
		if outputCount == 1 {
			intercepts[0] += kernel.SumVector(residuals)
			continue
		}
		for i := range to - from {
			numeric.AddScaled(intercepts, 1, residuals[i*outputCount:])
		}
	}
	for j, mean := range l.means {
		for c, total := range intercepts {
			index := j*outputCount + c
			gradient[index] = (gradient[index] - mean*total + l.ridge*l.model.Weights[index]) * l.units[j]
		}
	}
	kernel.ScaleVector(l.units[len(l.means)], intercepts)
}

// computeResiduals returns weight × (probability − indicator) for rows from to to − 1, row-major with one value
// per output.
func (l *logLoss) computeResiduals(from, to int) []float64 {
	present, outputCount := l.model.Present, l.model.countOutputs()
	if outputCount == 1 {
		return l.computeBinaryResiduals(from, to)
	}
	scores := l.scores[:(to-from)*outputCount]
	l.model.computeScores(l.x, from, to, scores)
	classprob.SubtractFromRowMax(scores, outputCount)
	classprob.ApplySoftmax(scores, outputCount)
	for i, y := range l.data.Labels[from:to] {
		weight := l.data.RowWeight(from + i)
		for c, class := range present {
			p := scores[i*outputCount+c]
			if class == y {
				p--
			}
			scores[i*outputCount+c] = weight * p
		}
	}
	return scores
}

// computeBinaryResiduals is residuals for two classes, which need one exponential a row.
func (l *logLoss) computeBinaryResiduals(from, to int) []float64 {
	weights, residuals := l.model.Weights, l.scores[:to-from]
	l.x.MultiplyRows(from, to, weights, 1, residuals)
	kernel.ShiftScale(residuals, -weights[len(weights)-1], 1, residuals)
	kernel.ApplySigmoid(residuals, l.scores[to-from:])
	kernel.Axpy(-1, l.indicators[from:to], residuals)
	if l.data.Weights != nil {
		kernel.MultiplyElements(residuals, l.data.Weights[from:to], residuals)
	}
	return residuals
}

// computeScores sets scores to the row-major log scores of the present classes, for rows from to to − 1 of x.
func (m *logisticModel) computeScores(x *scaled.Matrix, from, to int, scores []float64) {
	outputCount := m.countOutputs()
	intercepts := m.Weights[len(m.Weights)-outputCount:]
	x.MultiplyRows(from, to, m.Weights, outputCount, scores[:(to-from)*outputCount])
	for i := to - from - 1; i >= 0; i-- {
		if len(m.Present) == 2 {
			scores[2*i], scores[2*i+1] = 0, scores[i]+intercepts[0]
		} else {
			numeric.AddScaled(scores[i*outputCount:][:outputCount], 1, intercepts)
		}
	}
}

// Predict implements estimator.Predictor.
func (m *logisticModel) Predict(ctx context.Context, d *dataset.Features) (estimator.Prediction, error) {
	scores := make([]float64, d.RowCount*len(m.Present))
	m.computeScores(m.Scaling.BuildProductMatrix(d), 0, d.RowCount, scores)
	return estimator.NewProbabilities(classprob.ExpandClassScores(scores, m.Present, len(m.Classes)), len(m.Classes)), ctx.Err()
}

// convertToLinear returns the coefficients in the columns' own units. Its Deviations are the model's column scales.
func (m *logisticModel) convertToLinear() *linearmodel.Model {
	outputCount, columnCount := m.countOutputs(), len(m.Names)
	model := &linearmodel.Model{Means: m.Scaling.Shift, Deviations: make([]float64, columnCount), Intercepts: m.Weights[columnCount*outputCount:]}
	for k := range outputCount {
		coefficients := make([]float64, columnCount)
		for j, factor := range m.Scaling.Factor {
			if factor != 0 {
				coefficients[j], model.Deviations[j] = m.Weights[j*outputCount+k]*factor, 1/factor
			}
		}
		model.Coefficients = append(model.Coefficients, coefficients)
	}
	return model
}

// FeatureImportances implements estimator.ImportanceModel.
func (m *logisticModel) FeatureImportances() []float64 {
	return m.convertToLinear().ComputeImportances()
}

// Explain implements estimator.Explainer.
func (m *logisticModel) Explain() estimator.Explanation {
	t := m.tabulateCoefficients(m.convertToLinear(), logOddsUnit, "The ridge shrinks coefficients towards zero, and correlated columns share their effect.")
	t.Title = "Logistic regression's coefficients"
	return estimator.Explanation{Tables: []*result.Table{t}}
}
