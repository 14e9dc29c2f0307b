// Package mlp implements the multilayer perceptron.
package mlp

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/internal/scaled"
)

// MLP is a multilayer perceptron with one hidden layer of rectified units.
var MLP = &estimator.Method{
	ID:    "mlp",
	Title: "Neural network",
	Help: "A multilayer perceptron with one hidden layer, which can learn how columns act together. " +
		"It is trained in small batches until it stops improving, judged on rows held back from training where the table is large enough.",
	Citation: "Rumelhart, Hinton and Williams (1986), Learning representations by back-propagating errors; " +
		"Kingma and Ba (2015), Adam: a method for stochastic optimization",
	Kind: estimator.PredictorKind,
	Params: estimator.Params{
		{
			Name: "hidden", Title: "Hidden units", Type: estimator.Int, Default: numeric.Auto, Choices: []string{numeric.Auto}, Min: 1, Max: 1024,
			Help: "Auto is half the sum of the columns and the classes, rounded up to a multiple of 16: at most 64, and fewer on very wide tables.",
		},
		{
			Name: "epochs", Title: "Maximum epochs", Type: estimator.Int, Default: "200", Min: 1, Max: 100000,
			Help: "The limit on passes over the training rows. A table of under 512 rows counts as one of 512, and one of over 32,768 as one of 32,768.",
		},
		{Name: "rate", Title: "Learning rate", Type: estimator.Float, Default: "0.01", Min: 1e-6, Max: 1, Help: "The size of the first steps."},
		scaled.RidgeParam,
		scaled.NewNormaliseParam("Divides each centred column by its standard deviation, or by half its range if it has only two values."),
	},
	Targets:  dataset.AnyTarget,
	Fit:      fitMLP,
	NewModel: func() estimator.Model { return new(network) },
	Cost: func(shape dataset.Shape, s estimator.Settings) float64 {
		hidden := float64(resolveHiddenSize(s, int(shape.ColumnCount), int(shape.ClassCount)))
		rows := min(s.Float("epochs"), 16) * max(minEpochRows, min(shape.RowCount, maxEpochRows))
		return shape.CellCount*1e-8 + rows*(1e-7+hidden*(shape.ColumnCount+4*shape.ClassCount)*3e-10)
	},
}

type network struct {
	estimator.Notes
	// Scaling centres each column.
	Scaling    scaled.Scaling `json:"scaling"`
	ClassCount int            `json:"classes"`
	// Present lists the indices of the classes that had training rows.
	Present []int `json:"present"`
	// HiddenSize is the width of the hidden layer, padded for the kernels with units whose weights are zero.
	HiddenSize int `json:"hidden"`
	// InputWeights has a row of HiddenSize weights for each input: the columns, a constant 1, and padding.
	InputWeights []float32 `json:"first"`
	// OutputWeights has a row of HiddenSize weights for each output, and padding.
	OutputWeights []float32 `json:"second"`
	Biases        []float32 `json:"biases"`
	// A numeric target, for which ClassCount is 0, is TargetMean plus TargetScale times the single output.
	TargetMean  float64 `json:"targetMean,omitempty"`
	TargetScale float64 `json:"targetScale,omitempty"`
}

func resolveHiddenSize(s estimator.Settings, columns, outputCount int) int {
	if s["hidden"] != numeric.Auto {
		return s.Int("hidden")
	}
	const maxUnits, maxWeights = 64, 100_000
	return numeric.RoundUp(max(1, min((columns+outputCount)/2, maxUnits, maxWeights/max(1, columns))), kernel.NetworkWidthMultiple)
}

func fitMLP(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	m := &network{Scaling: scaled.FitSpreadScaling(d, s), ClassCount: len(d.Classes), Present: classprob.ListPresentClasses(d)}
	m.Scaling.CenterColumns(d.Features)
	if d.TargetKind() == dataset.NumericTarget {
		m.TargetMean, m.TargetScale = stats.ComputeStandardization(d.Values)
	}
	m.initializeWeights(resolveHiddenSize(s, len(d.Columns), m.countOutputs()), ctx.Rand)
	if len(m.Present) == 1 {
		return m, nil
	}
	converged, err := newTrainer(m, d, s, ctx.Rand).trainNetwork(ctx, s.Int("epochs"))
	if err != nil {
		return nil, err
	}
	if !converged {
		m.AddConvergenceNoticef("The neural network has not converged after %d epochs. Raise its setting “epochs” to train it longer.", s.Int("epochs"))
	}
	return m, nil
}

// countOutputs returns the number of output units, without padding.
func (m *network) countOutputs() int { return max(1, len(m.Present)) }

func (m *network) paddedInputCount() int {
	return numeric.RoundUp(len(m.Scaling.Shift)+1, kernel.NetworkRowMultiple)
}
func (m *network) paddedOutputCount() int {
	return numeric.RoundUp(m.countOutputs(), kernel.NetworkRowMultiple)
}

func (m *network) initializeWeights(unitCount int, rng *rand.Rand) {
	m.HiddenSize = numeric.RoundUp(unitCount, kernel.NetworkWidthMultiple)
	layer := func(rows, usedRowCount, fanIn int) []float32 {
		weights, bound := make([]float32, rows*m.HiddenSize), math.Sqrt(3/float64(fanIn))
		for row := range usedRowCount {
			for unit := range unitCount {
				weights[row*m.HiddenSize+unit] = float32(bound * (2*rng.Float64() - 1))
			}
		}
		return weights
	}
	columns := len(m.Scaling.Shift)
	m.InputWeights, m.OutputWeights = layer(m.paddedInputCount(), columns+1, columns+unitCount), layer(m.paddedOutputCount(), m.countOutputs(), unitCount)
	m.Biases = make([]float32, numeric.RoundUp(m.countOutputs(), kernel.NetworkWidthMultiple))
}

// scaleValue returns the input for a value of a column with the given scaling.
func scaleValue(value, shift, factor float64) float32 {
	const maxInput = 1e12 // keeps every sum, and its square, within a float32
	// 2 gives a standard deviation of 1.
	if value = (value - shift) * (2 * factor); math.Abs(value) > maxInput {
		value = math.Copysign(maxInput, value)
	}
	return float32(value)
}

// encodeRows returns the row-major scaled inputs for the rows of d.
func (m *network) encodeRows(d *dataset.Features) []float32 {
	width, columns := m.paddedInputCount(), d.ColumnVectors()
	x := make([]float32, d.RowCount*width)
	for from := 0; from < d.RowCount; from += numeric.BlockRowCount {
		to := min(from+numeric.BlockRowCount, d.RowCount)
		for j, values := range columns {
			shift, factor := m.Scaling.Shift[j], m.Scaling.Factor[j]
			for i, v := range values[from:to] {
				x[(from+i)*width+j] = scaleValue(v, shift, factor)
			}
		}
		for i := from; i < to; i++ {
			x[i*width+len(columns)] = 1
		}
	}
	return x
}

// batchSize is the number of rows in one step of training.
const batchSize = 32

// activations holds the intermediate values of one batch.
type activations struct {
	// transposedWeights is OutputWeights transposed. It and output have outputWidth columns.
	hidden, transposedWeights, output []float32
	outputWidth                       int
}

func (m *network) newActivations() activations {
	width := numeric.RoundUp(m.countOutputs(), kernel.NetworkTileWidth)
	return activations{make([]float32, batchSize*m.HiddenSize), make([]float32, m.HiddenSize*width), make([]float32, batchSize*width), width}
}

// runForward sets the activations, and scores (row-major, one per output), for at most batchSize rows of inputs.
func (m *network) runForward(inputs inputLayer, rows []int32, a *activations, scores []float64) {
	outputCount, width := m.countOutputs(), a.outputWidth
	for c := range outputCount {
		for unit, weight := range m.OutputWeights[c*m.HiddenSize:][:m.HiddenSize] {
			a.transposedWeights[unit*width+c] = weight
		}
	}
	inputs.multiplyRows(rows, a.hidden)
	kernel.ApplyReLUMask(a.hidden, a.hidden)
	kernel.MulMatrices32(a.output, a.hidden, a.transposedWeights, batchSize, m.HiddenSize, width)
	for c, bias := range m.Biases[:outputCount] {
		for i := range batchSize {
			scores[i*outputCount+c] = float64(a.output[i*width+c] + bias)
		}
	}
}

// Predict implements estimator.Predictor.
func (m *network) Predict(ctx context.Context, d *dataset.Features) (estimator.Prediction, error) {
	inputs, a, outputCount := m.newDenseInputs(m.encodeRows(d)), m.newActivations(), m.countOutputs()
	scores := make([]float64, numeric.RoundUp(d.RowCount, batchSize)*outputCount)
	for rows := range slices.Chunk(numeric.ListIndices(d.RowCount), batchSize) {
		m.runForward(inputs, rows, &a, scores[int(rows[0])*outputCount:])
	}
	if m.ClassCount == 0 {
		for i, score := range scores {
			scores[i] = m.TargetMean + m.TargetScale*score
		}
		return estimator.NewNumericValues(scores[:d.RowCount]), ctx.Err()
	}
	return estimator.NewProbabilities(classprob.ExpandClassScores(scores[:d.RowCount*outputCount], m.Present, m.ClassCount), m.ClassCount), ctx.Err()
}
