// Package calibration maps a classifier's output to probabilities on the training
// prevalence, and holds the decision rule apart from them.
package calibration

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/optimize"
	"pare/core/kernel"
)

// Calibration gives class c the probability softmax(Slope × score[c] + Intercepts[c]). A
// score is a decision score, or the logarithm of a probability plus Floor. It is part of
// the model file: see docs/formats.md before changing its JSON.
type Calibration struct {
	Floor      float64   `json:"floor"`
	Slope      float64   `json:"slope"`
	Intercepts []float64 `json:"intercepts"`
	// Threshold is the probability of the second of two classes above which it is predicted.
	Threshold float64 `json:"threshold,omitempty"`
	// ClassWeights, with more than two classes, multiply the probabilities before the largest is taken.
	ClassWeights []float64 `json:"classWeights,omitempty"`
}

// probabilityFloor keeps the unanimous vote of a forest or of neighbours at finite log odds.
const probabilityFloor = 1e-3

// underflowFloor only keeps the logarithm of a probability of 0 finite.
const underflowFloor = 1e-300

// minSlope keeps the order of the scores where they carry no information.
const minSlope = 1e-3

// FromPriorRatios returns the calibration that multiplies each class's probability by its ratio, and changes no decision.
func FromPriorRatios(ratios []float64) *Calibration {
	c := &Calibration{Floor: underflowFloor, Slope: 1}
	for _, ratio := range ratios {
		c.Intercepts = append(c.Intercepts, math.Log(ratio))
	}
	c.keepDecisions()
	return c
}

// FitCalibration fits Platt scaling, for any number of classes, to the out-of-fold
// prediction of rows with the given target. It changes no decision.
func FitCalibration(ctx context.Context, prediction estimator.Prediction, target dataset.Target) (*Calibration, error) {
	return fitWithFloor(ctx, prediction, target, probabilityFloor)
}

// FitLinearCalibration is FitCalibration for a linear model, whose log odds are finite without a
// floor. The calibrated log odds are then linear in the model's, and can be printed as an equation.
func FitLinearCalibration(ctx context.Context, prediction estimator.Prediction, target dataset.Target) (*Calibration, error) {
	return fitWithFloor(ctx, prediction, target, underflowFloor)
}

func fitWithFloor(ctx context.Context, prediction estimator.Prediction, target dataset.Target, floor float64) (*Calibration, error) {
	c := &Calibration{Floor: floor}
	scores, classCount, rowCount := c.computeScores(prediction), prediction.Width, float64(len(target.Labels))
	// Centred and scaled scores give every parameter a curvature near 1.
	means, sumOfSquares := make([]float64, classCount), 0.0
	for row := range slices.Chunk(scores, classCount) {
		mean := kernel.SumVector(row) / float64(classCount)
		for class := range row {
			row[class] -= mean
			means[class] += row[class] / rowCount
		}
	}
	for k := range scores {
		scores[k] -= means[k%classCount]
		sumOfSquares += scores[k] * scores[k]
	}
	scale := math.Sqrt(sumOfSquares/float64(len(scores))) + 1e-12
	kernel.ScaleVector(1/scale, scores)

	// Platt's targets add one row of the other classes, at their prevalence, to each class, so that separable scores have a finite slope.
	counts, probabilities := target.ClassCounts(), make([]float64, classCount)
	parameters, isSlopeFixed := make([]float64, classCount+1), false
	computeGradient := func(x, gradient []float64) {
		clear(gradient)
		for i, label := range target.Labels {
			row := scores[i*classCount:][:classCount]
			applySoftmax(row, x[classCount], x[:classCount], probabilities)
			smoothing := 1 / float64(counts[label]+2)
			for class, p := range probabilities {
				if class == label {
					p -= 1 - smoothing
				} else {
					p -= smoothing * float64(counts[class]) / max(1, rowCount-float64(counts[label]))
				}
				gradient[class] += p / rowCount
				if !isSlopeFixed {
					gradient[classCount] += p * row[class] / rowCount
				}
			}
		}
	}
	_, err := optimize.MinimizeConvex(ctx, parameters, computeGradient, 1e-14, 200)
	if err == nil && parameters[classCount] < minSlope {
		parameters[classCount], isSlopeFixed = minSlope, true
		_, err = optimize.MinimizeConvex(ctx, parameters, computeGradient, 1e-14, 200)
	}
	c.Slope, c.Intercepts = parameters[classCount]/max(scale, 1e-6), parameters[:classCount]
	for class, mean := range means {
		c.Intercepts[class] -= c.Slope * mean
	}
	c.keepDecisions()
	return c, err
}

// keepDecisions sets the rule under which the class with the highest score is predicted.
func (c *Calibration) keepDecisions() {
	weights := make([]float64, len(c.Intercepts))
	applySoftmax(c.Intercepts, -1, make([]float64, len(weights)), weights)
	c.setDecisionWeights(weights)
}

func (c *Calibration) setDecisionWeights(weights []float64) {
	if len(weights) == 2 {
		c.Threshold = weights[0] / (weights[0] + weights[1])
	} else {
		c.ClassWeights = weights
	}
}

// GetThreshold returns the probability of class, one of two, above which it is predicted.
func (c *Calibration) GetThreshold(class int) float64 { return c.DecisionWeights()[1-class] }

// SetThreshold makes class, one of two, the prediction where its probability is above threshold.
func (c *Calibration) SetThreshold(class int, threshold float64) {
	if c.Threshold = threshold; class == 0 {
		c.Threshold = 1 - threshold
	}
}

// DecisionWeights returns the decision rule as one weight for each class.
func (c *Calibration) DecisionWeights() []float64 {
	if len(c.Intercepts) == 2 {
		return []float64{c.Threshold, 1 - c.Threshold}
	}
	return slices.Clone(c.ClassWeights)
}

// computeScores returns a new slice of scores whose largest in each row is the class that prediction decides on.
func (c *Calibration) computeScores(prediction estimator.Prediction) []float64 {
	scores := slices.Clone(prediction.AbsorbDecisionWeights().Values)
	if prediction.Kind == estimator.Probabilities {
		for k, p := range scores {
			scores[k] = math.Log(p + c.Floor)
		}
	}
	return scores
}

// CalibratePrediction returns the calibrated probabilities with the stored decision rule.
func (c *Calibration) CalibratePrediction(prediction estimator.Prediction) estimator.Prediction {
	values := c.computeScores(prediction)
	for row := range slices.Chunk(values, prediction.Width) {
		applySoftmax(row, c.Slope, c.Intercepts, row)
	}
	calibrated := estimator.NewProbabilities(values, prediction.Width)
	calibrated.DecisionWeights = c.DecisionWeights()
	return calibrated
}

// applySoftmax sets output, which may be scores, to softmax(slope × scores + intercepts).
func applySoftmax(scores []float64, slope float64, intercepts, output []float64) {
	for class, score := range scores {
		output[class] = slope*max(-1e100, min(1e100, score)) + intercepts[class]
	}
	largest, total := slices.Max(output), 0.0
	for class := range output {
		output[class] = math.Exp(output[class] - largest)
		total += output[class]
	}
	for class := range output {
		output[class] /= total
	}
}

// Predictor is a model whose predictions are calibrated.
type Predictor struct {
	estimator.Predictor
	Calibration *Calibration
}

// Predict implements estimator.Predictor.
func (p Predictor) Predict(ctx context.Context, features *dataset.Features) (estimator.Prediction, error) {
	prediction, err := p.Predictor.Predict(ctx, features)
	if err != nil {
		return prediction, err
	}
	return p.Calibration.CalibratePrediction(prediction), nil
}
