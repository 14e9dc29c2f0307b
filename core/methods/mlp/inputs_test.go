package mlp

import (
	"math"
	"math/rand/v2"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/internal/scaled"
)

func TestSparseInputsAgreeWithDenseInputs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	d := &dataset.Dataset{Features: &dataset.Features{RowCount: batchSize}}
	for j := range 21 {
		values := make([]float64, batchSize)
		for i := range values {
			if j == 0 {
				values[i] = 1e6 + rng.NormFloat64()
			} else if rng.IntN(5) == 0 {
				values[i] = rng.NormFloat64()
			}
		}
		d.Columns = append(d.Columns, dataset.NewNumericColumn("", values))
	}
	m := &network{Scaling: scaled.FitSpreadScaling(d, estimator.Settings{"normalise": numeric.Auto})}
	m.Scaling.CenterColumns(d.Features)
	m.initializeWeights(40, rng)
	x, rows, hiddenErrors := m.encodeRows(d.Features), numeric.ListIndices(batchSize), make([]float32, batchSize*m.HiddenSize)
	for k := range hiddenErrors {
		hiddenErrors[k] = float32(rng.NormFloat64())
	}
	computeProducts := func(inputs inputLayer) []float32 {
		hidden, gradient := make([]float32, len(hiddenErrors)), make([]float32, len(m.InputWeights))
		inputs.multiplyRows(rows, hidden)
		inputs.computeGradient(rows, hiddenErrors, gradient)
		return append(hidden, gradient...)
	}
	sparse, isSparse := m.newInputLayer(x, batchSize).(*sparseInputs)
	if !isSparse {
		t.Fatal("a table with 75 % zeros has dense inputs")
	}
	actual := computeProducts(sparse)
	for k, expected := range computeProducts(m.newDenseInputs(x)) {
		if math.Abs(float64(actual[k]-expected)) > 1e-4 {
			t.Fatalf("element %d is %v, expected %v", k, actual[k], expected)
		}
	}
}
