package mlp

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/kernel"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/table"
)

// An epoch is a pass over the training rows, clamped to these row counts, so that a small table gets enough steps
// and a large one can stop early.
const (
	minEpochRows = 512
	maxEpochRows = 32768
)

// trainer is mini-batch Adam with early stopping.
type trainer struct {
	*network
	inputs inputLayer
	// classIndices[i] is row i's index into Present, and weights[i] its weight, scaled to a mean of 1.
	classIndices []int
	weights      []float64
	// values holds a numeric target, standardised.
	values []float64
	// Batches come from trainRows, starting at nextRow. Early stopping uses the loss on validationRows or, if that is
	// empty, the training loss.
	trainRows, validationRows []int32
	nextRow                   int
	shuffler                  numeric.Shuffler

	layers      [3]layer
	rate, ridge float64
	// meanBias and squareBias are β₁ᵗ and β₂ᵗ, for Adam's bias correction.
	meanBias, squareBias float64

	activations
	hiddenErrors, outputErrors []float32
	// errorsByOutput is outputErrors transposed.
	errorsByOutput [][batchSize]kernel.Entry32
	scores         []float64
}

// layer is one of the model's slices of weights, with its state in training.
type layer struct {
	weights, gradient, mean, square, best []float32
	// rateFactor multiplies the learning rate.
	rateFactor float64
}

func newLayer(weights []float32, rateFactor float64) layer {
	zeros := func() []float32 { return make([]float32, len(weights)) }
	return layer{weights, zeros(), zeros(), zeros(), slices.Clone(weights), rateFactor}
}

func newTrainer(m *network, d *dataset.Dataset, s estimator.Settings, rng *rand.Rand) *trainer {
	// A numeric target is one stratum.
	strata, total := [][]int{dataset.ListIndices(d.RowCount)}, float64(d.RowCount)
	if m.ClassCount > 0 {
		strata, total = table.TakeElements(classprob.ListClassRows(d), m.Present), numeric.SumValues(d.ClassWeightTotals())
	} else if d.Weights != nil {
		total = kernel.SumVector(d.Weights)
	}
	t := &trainer{
		network: m, inputs: m.newInputLayer(m.encodeRows(d.Features), d.RowCount), classIndices: make([]int, d.RowCount), weights: make([]float64, d.RowCount), shuffler: numeric.Shuffler(rng.Uint64()),
		rate: s.Float("rate"), ridge: s.Float("ridge") * classprob.ComputeWeightPerRow(d) / total, meanBias: 1, squareBias: 1,
		outputErrors: make([]float32, batchSize*m.countOutputs()), errorsByOutput: make([][batchSize]kernel.Entry32, m.countOutputs()),
		activations: m.newActivations(), hiddenErrors: make([]float32, batchSize*m.HiddenSize),
		scores: make([]float64, batchSize*m.countOutputs()),
	}
	// Adam changes every weight by about the learning rate, so a unit with many inputs needs a lower rate.
	t.layers = [...]layer{newLayer(m.InputWeights, min(1, 32/float64(m.paddedInputCount()))), newLayer(m.OutputWeights, 1), newLayer(m.Biases, 1)}
	for _, value := range d.Values {
		t.values = append(t.values, (value-m.TargetMean)/m.TargetScale)
	}
	stride := chooseValidationStride(d)
	for c, stratum := range strata {
		rows := make([]int32, len(stratum))
		for k, i := range stratum {
			rows[k], t.classIndices[i], t.weights[i] = int32(i), c, d.RowWeight(i)*float64(d.RowCount)/total
		}
		t.shuffler.ShuffleIndices(rows)
		t.validationRows, t.trainRows = append(t.validationRows, rows[:len(rows)/stride]...), append(t.trainRows, rows[len(rows)/stride:]...)
	}
	return t
}

// chooseValidationStride returns n such that one row in n is held out for validation. It returns math.MaxInt, for
// none, if the table or a class is small: training needs those rows, and their loss would be too noisy.
func chooseValidationStride(d *dataset.Dataset) int {
	const minRows, minClassRows, maxValidationRows = 1000, 50, 4000
	if d.RowCount < minRows || slices.ContainsFunc(d.ClassCounts(), func(n int) bool { return n > 0 && n < minClassRows }) {
		return math.MaxInt
	}
	return max(10, d.RowCount/maxValidationRows)
}

// trainNetwork trains until the loss reaches its second plateau, with a lower learning rate after the first. It
// leaves the network with the weights of the lowest loss.
func (t *trainer) trainNetwork(ctx context.Context, epochs int) (converged bool, err error) {
	const maxIdleEpochs, minImprovement = 3, 0.002
	best, idleEpochs, plateauCount := math.Inf(1), 0, 0
	for epoch := 0; epoch < epochs && plateauCount < 2; epoch++ {
		loss := t.runEpoch(ctx)
		if ctx.Err() != nil {
			return false, ctx.Err()
		}
		if idleEpochs++; loss < best-minImprovement {
			idleEpochs = 0
		}
		if loss < best {
			best = loss
			for _, l := range t.layers {
				copy(l.best, l.weights)
			}
		}
		if idleEpochs == maxIdleEpochs {
			idleEpochs, plateauCount, t.rate = 0, plateauCount+1, t.rate/4
		}
	}
	for _, l := range t.layers {
		copy(l.weights, l.best)
	}
	return plateauCount == 2, nil
}

// runEpoch trains on one epoch's batches, and returns the mean loss.
func (t *trainer) runEpoch(ctx context.Context) (loss float64) {
	var batch [batchSize]int32
	batches := max(minEpochRows, min(len(t.trainRows), maxEpochRows)) / batchSize
	for b := 0; b < batches && ctx.Err() == nil; b++ {
		for k := range batch {
			if t.nextRow == 0 {
				t.shuffler.ShuffleIndices(t.trainRows)
			}
			if batch[k], t.nextRow = t.trainRows[t.nextRow], t.nextRow+1; t.nextRow == len(t.trainRows) {
				t.nextRow = 0
			}
		}
		t.predictBatch(batch[:])
		if len(t.validationRows) == 0 {
			loss += t.computeLoss(batch[:]) / float64(batches*batchSize)
		}
		t.runBackward(batch[:])
		t.updateWeights()
	}
	for rows := range slices.Chunk(t.validationRows, batchSize) {
		t.predictBatch(rows)
		loss += t.computeLoss(rows) / float64(len(t.validationRows))
	}
	return loss
}

// predictBatch sets scores to the class probabilities, or the standardised values, of at most batchSize rows.
func (t *trainer) predictBatch(rows []int32) {
	t.runForward(t.inputs, rows, &t.activations, t.scores)
	if t.values == nil {
		classprob.SubtractFromRowMax(t.scores, t.countOutputs())
		classprob.ApplySoftmax(t.scores, t.countOutputs())
	}
}

// computeLoss returns the weighted squared error or log loss of the batch last predicted. The log loss is bounded,
// so that one outlier cannot stop the training.
func (t *trainer) computeLoss(rows []int32) (loss float64) {
	for k, i := range rows {
		if t.values != nil {
			loss += t.weights[i] * (t.scores[k] - t.values[i]) * (t.scores[k] - t.values[i])
			continue
		}
		loss -= t.weights[i] * math.Log(t.scores[k*t.countOutputs()+t.classIndices[i]]+1e-3)
	}
	return loss
}

// runBackward sets the layers' gradients for the batch just predicted.
func (t *trainer) runBackward(rows []int32) {
	const minResidual = 1e-9 // smaller errors would only make subnormal products
	first, second, biases := t.layers[0].gradient, t.layers[1].gradient, t.layers[2].gradient
	outputCount := t.countOutputs()
	clear(biases)
	clear(second)
	for k, i := range rows {
		if t.values != nil {
			t.scores[k] -= t.values[i]
		} else {
			t.scores[k*outputCount+t.classIndices[i]]--
		}
		for c, residual := range t.scores[k*outputCount:][:outputCount] {
			if math.Abs(residual) < minResidual {
				residual = 0
			}
			e := float32(residual * t.weights[i] / batchSize)
			t.outputErrors[k*outputCount+c], t.errorsByOutput[c][k] = e, kernel.Entry32{Index: uint32(k), Value: e}
			biases[c] += e
		}
	}
	for c := range t.errorsByOutput {
		gradient := second[c*t.HiddenSize:][:t.HiddenSize]
		kernel.CombineRows32(gradient, gradient, t.errorsByOutput[c][:], t.hidden)
	}
	kernel.MulMatrices32(t.hiddenErrors, t.outputErrors, t.OutputWeights, batchSize, outputCount, t.HiddenSize)
	kernel.ApplyReLUMask(t.hiddenErrors, t.hidden)
	t.inputs.computeGradient(rows, t.hiddenErrors, first)
}

func (t *trainer) updateWeights() {
	t.meanBias, t.squareBias = t.meanBias*kernel.AdamBeta1, t.squareBias*kernel.AdamBeta2
	rate := t.rate * math.Sqrt(1-t.squareBias) / (1 - t.meanBias)
	for _, l := range t.layers {
		kernel.ApplyAdamStep(l.weights, l.gradient, l.mean, l.square, float32(rate*l.rateFactor), float32(t.ridge))
	}
}
