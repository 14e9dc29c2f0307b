package ensemble

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"pare/core/kernel"
	"pare/core/table"
)

// boostingOptions holds the hyperparameters of gradient boosting.
type boostingOptions struct {
	treeOptions
	// roundCount is the number of trees per output.
	roundCount   int
	learningRate float64
	// sampleFraction is the probability that a row is in a round's sample.
	sampleFraction float64
}

// newBoostingOptions returns the defaults. A tree has up to about √rowCount leaves.
// It chooses among half of the columns, which decorrelates the trees and still offers an
// isolated predictor to many of them; a narrow table has no columns to spare, and in a very
// wide one the number grows with √columnCount.
func newBoostingOptions(rowCount, columnCount int) boostingOptions {
	return boostingOptions{roundCount: 100, learningRate: 0.1, sampleFraction: 0.7, treeOptions: treeOptions{
		maxDepth:       min(max(3, int(math.Round(math.Log2(float64(rowCount))/2))), 8),
		minLeafRows:    min(max(2, int(math.Sqrt(float64(rowCount))/3)), 20),
		candidateCount: min(max(min(columnCount, 16), columnCount/2), int(24*math.Sqrt(float64(columnCount)))),
		l2Penalty:      1, hasFixedCandidates: true,
	}}
}

// Booster is a fitted gradient boosting model. Its scores are Offsets + Scale × the sums of the
// leaves: the prediction for regression, the log odds of the second of two classes, and
// otherwise one logit per class.
type Booster struct {
	Trees
	// ClassCount is 0 for regression.
	ClassCount int       `json:"classCount,omitempty"`
	Offsets    []float64 `json:"offsets"`
	Scale      float64   `json:"scale"`
}

// predictRows returns one value per row for regression, and otherwise ClassCount probabilities per row.
func (b *Booster) predictRows(ctx context.Context, columns []table.Column, rowCount int) ([]float64, error) {
	outputCount := countOutputs(b.ClassCount)
	if len(b.Offsets) != outputCount {
		return nil, errInvalidTrees
	}
	scores, err := b.sumLeaves(ctx, columns, rowCount, outputCount)
	if err != nil {
		return nil, err
	}
	for k := range scores {
		scores[k] = b.Offsets[k%outputCount] + b.Scale*scores[k]
	}
	predictions := make([]float64, len(scores))
	applyInverseLink(predictions, scores, b.ClassCount)
	return expandBinaryProbabilities(predictions, b.ClassCount), nil
}

// applyInverseLink converts row-major scores to predictions of the same shape: the identity
// for regression, the logistic function for two classes and the softmax for more.
func applyInverseLink(predictions, scores []float64, classCount int) {
	switch classCount {
	case 0:
		copy(predictions, scores)
	case 1:
		for i := range predictions {
			predictions[i] = 1
		}
	case 2:
		for i, score := range scores {
			predictions[i] = math.Abs(score)
		}
		kernel.ComputeExpNeg(predictions)
		for i, score := range scores {
			predictions[i] = 0.5 + math.Copysign(1/(1+predictions[i])-0.5, score)
		}
	default:
		for start := 0; start < len(scores); start += classCount {
			row := scores[start:][:classCount]
			maxScore := row[0]
			for _, score := range row {
				if score > maxScore { // the max built-in is a function call in WebAssembly
					maxScore = score
				}
			}
			for class, score := range row {
				predictions[start+class] = maxScore - score
			}
		}
		kernel.ComputeExpNeg(predictions)
		normalizeRows(predictions, classCount)
	}
}

// boostingLeaves builds leaves by one Newton step, and adds them to the scores of all rows.
type boostingLeaves struct {
	options *boostingOptions
	// gradients and hessians are per row, weighted, for the current output.
	gradients, hessians []float64
	// scores[i × outputCount] is the score of row i for the current output.
	scores      []float64
	outputCount int
}

// maxNewtonStep bounds a leaf, before shrinkage, where the Hessians have vanished.
const maxNewtonStep = 10

func (*boostingLeaves) isPure([]sample) bool { return false }

func (l *boostingLeaves) buildLeaf(t *Trees, inBag, outOfBag []sample) int {
	gradient, hessian := 0.0, l.options.l2Penalty+1e-100
	gradients, hessians := l.gradients, l.hessians[:len(l.gradients)]
	for _, row := range inBag {
		gradient += gradients[row]
		hessian += hessians[row]
	}
	value := float32(l.options.learningRate * max(-maxNewtonStep, min(gradient/hessian, maxNewtonStep)))
	t.Values = append(t.Values, value)
	addLeaf(l.scores, l.outputCount, inBag, t.Values[len(t.Values)-1:])
	addLeaf(l.scores, l.outputCount, outOfBag, t.Values[len(t.Values)-1:])
	return len(t.Values) - 1
}

// computeGradients sets the gradients and, for the log loss, the Hessians. targets and predictions have the layout of l.scores.
func (l *boostingLeaves) computeGradients(weights, targets, predictions []float64, isLogLoss bool) {
	gradients, hessians, targets, stride := l.gradients[:len(weights)], l.hessians[:len(weights)], targets[:len(predictions)], l.outputCount
	for i, weight := range weights {
		prediction := predictions[i*stride]
		if gradients[i] = weight * (targets[i*stride] - prediction); isLogLoss {
			hessians[i] = weight * prediction * (1 - prediction)
		}
	}
}

// fitBooster minimizes the squared error or the log loss by stochastic gradient boosting.
func fitBooster(ctx context.Context, p *problem, options boostingOptions, rng *rand.Rand) (*Booster, error) {
	weights, outputCount := p.normalizeWeights(), countOutputs(p.classCount)
	booster := &Booster{ClassCount: p.classCount, Offsets: make([]float64, outputCount), Scale: 1}
	var targets, scores []float64
	if p.labels == nil {
		targets, booster.Offsets[0], booster.Scale = p.standardizeValues(weights)
		scores = make([]float64, p.rowCount)
	} else {
		targets, booster.Offsets = encodeLabels(p, weights)
		scores = slices.Repeat(booster.Offsets, p.rowCount)
	}
	leaves := &boostingLeaves{options: &options, gradients: make([]float64, p.rowCount), hessians: slices.Clone(weights), outputCount: outputCount}
	g := newGrower(p, options.treeOptions, leaves, rng)
	g.trees.isSequential = true
	predictions, probabilities := make([]float64, len(scores)), make([]float64, p.rowCount)
	for i, weight := range weights {
		if weight > 0 {
			probabilities[i] = options.sampleFraction
		}
	}
	for range options.roundCount {
		applyInverseLink(predictions, scores, p.classCount)
		g.drawRows(probabilities)
		for output := range outputCount {
			leaves.computeGradients(weights, targets[output:], predictions[output:], p.labels != nil)
			leaves.scores = scores[output:]
			g.quantizeGradients(leaves.gradients, leaves.hessians)
			if err := g.growTree(ctx); err != nil {
				return nil, err
			}
		}
	}
	booster.Trees = g.finishTrees()
	return booster, nil
}

// encodeLabels returns the row-major class indicators of the outputs, and the scores that
// predict the weighted class frequencies.
func encodeLabels(p *problem, weights []float64) (indicators, priorScores []float64) {
	outputCount := countOutputs(p.classCount)
	firstClass := p.classCount - outputCount
	// The initial weight keeps the score of a class without rows finite.
	indicators, priorScores = make([]float64, p.rowCount*outputCount), slices.Repeat([]float64{1e-9}, p.classCount)
	for i, label := range p.labels {
		if priorScores[label] += weights[i]; label >= firstClass {
			indicators[i*outputCount+label-firstClass] = 1
		}
	}
	firstWeight := priorScores[0]
	for class, weight := range priorScores {
		priorScores[class] = math.Log(weight / firstWeight)
	}
	return indicators, priorScores[firstClass:]
}
