package mlp

import (
	"math"

	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
)

// inputLayer multiplies batches of encoded rows by the input weights.
type inputLayer interface {
	// multiplyRows sets hidden to the product of the given rows, at most batchSize, and InputWeights.
	multiplyRows(rows []int32, hidden []float32)
	// computeGradient sets gradient to that of InputWeights, for the batchSize rows last multiplied.
	computeGradient(rows []int32, hiddenErrors, gradient []float32)
}

// denseInputs is the inputLayer of the output of encodeRows.
type denseInputs struct {
	*network
	x, batch []float32
}

func (m *network) newDenseInputs(x []float32) *denseInputs {
	return &denseInputs{m, x, make([]float32, batchSize*m.paddedInputCount())}
}

func (in *denseInputs) multiplyRows(rows []int32, hidden []float32) {
	width := in.paddedInputCount()
	for k, i := range rows {
		copy(in.batch[k*width:][:width], in.x[int(i)*width:])
	}
	kernel.MulMatrices32(hidden, in.batch, in.InputWeights, batchSize, width, in.HiddenSize)
}

func (in *denseInputs) computeGradient(_ []int32, hiddenErrors, gradient []float32) {
	kernel.MulTransposed32(gradient, in.batch, hiddenErrors, in.paddedInputCount(), batchSize, in.HiddenSize)
}

// sparseInputs is an inputLayer that stores each row as its differences from a baseline row, the encoding of zeros.
// The baseline is multiplied once per batch.
type sparseInputs struct {
	*network
	// The differences of row i are entries[start[i]:start[i+1]].
	entries, baseline []kernel.Entry32
	start             []int
	// ones selects each row of a batch once. zeros and sum have HiddenSize elements.
	ones       [batchSize]kernel.Entry32
	zeros, sum []float32
}

// newInputLayer returns the faster inputLayer for the first rowCount rows of x, the output of encodeRows.
func (m *network) newInputLayer(x []float32, rowCount int) inputLayer {
	// A baseline further than maxBaseline standard deviations from the mean is rare, and would cost accuracy.
	const maxDensity, maxBaseline = 0.4, 2
	width := m.paddedInputCount()
	in, baseline := &sparseInputs{network: m}, make([]float32, width)
	baseline[len(m.Scaling.Shift)] = 1
	for j, shift := range m.Scaling.Shift {
		if zero := scaleValue(0, shift, m.Scaling.Factor[j]); math.Abs(float64(zero)) <= maxBaseline {
			baseline[j] = zero
		}
	}
	count, maxCount := 0, int(maxDensity*float64(rowCount*width))
	for i := range rowCount {
		for j, v := range x[i*width:][:width] {
			count += numeric.BoolToInt(v != baseline[j])
		}
		if count > maxCount {
			return m.newDenseInputs(x)
		}
	}
	entries, count := make([]kernel.Entry32, count+1), 0
	in.start, in.zeros, in.sum = make([]int, rowCount+1), make([]float32, m.HiddenSize), make([]float32, m.HiddenSize)
	for i := range rowCount {
		for j, v := range x[i*width:][:width] {
			entries[count] = kernel.Entry32{Index: uint32(j), Value: v - baseline[j]}
			count += numeric.BoolToInt(v != baseline[j])
		}
		in.start[i+1] = count
	}
	for j, v := range baseline {
		in.baseline = append(in.baseline, kernel.Entry32{Index: uint32(j), Value: v})
	}
	for k := range in.ones {
		in.ones[k] = kernel.Entry32{Index: uint32(k), Value: 1}
	}
	in.entries = entries
	return in
}

func (in *sparseInputs) multiplyRows(rows []int32, hidden []float32) {
	kernel.CombineRows32(in.sum, in.zeros, in.baseline, in.InputWeights)
	for k, i := range rows {
		kernel.CombineRows32(hidden[k*in.HiddenSize:][:in.HiddenSize], in.sum, in.entries[in.start[i]:in.start[i+1]], in.InputWeights)
	}
}

func (in *sparseInputs) computeGradient(rows []int32, hiddenErrors, gradient []float32) {
	clear(gradient)
	for k, i := range rows {
		kernel.AddOuterProduct32(gradient, in.entries[in.start[i]:in.start[i+1]], hiddenErrors[k*in.HiddenSize:][:in.HiddenSize])
	}
	kernel.CombineRows32(in.sum, in.zeros, in.ones[:], hiddenErrors)
	kernel.AddOuterProduct32(gradient, in.baseline, in.sum)
}
