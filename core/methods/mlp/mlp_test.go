package mlp

import (
	"math"
	"testing"

	"pare/core/estimator"
	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit"
	"pare/core/methods/internal/numeric"
)

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	d := estimatortest.MakeBlobs(1, batchSize, 5, 3, 1)
	s, _ := MLP.Params.CompleteSettings(estimator.Settings{"epochs": "1", "hidden": "7"})
	m := testkit.FitMethod[*network](t, MLP, d, s)
	train, rows := newTrainer(m, d, s, estimator.NewRand(1)), numeric.ListIndices(batchSize)
	loss := func() (mean float64) {
		train.predictBatch(rows)
		for i, y := range d.Labels {
			mean -= math.Log(train.scores[3*i+y]) / batchSize
		}
		return mean
	}
	loss()
	train.runBackward(rows)
	for _, l := range train.layers {
		for index, w := range l.weights {
			if w == 0 {
				continue // padding
			}
			const step = 1e-3
			l.weights[index] = w + step
			difference := loss()
			l.weights[index] = w - step
			difference -= loss()
			l.weights[index] = w
			testkit.AssertNear(t, "gradient", []float64{float64(l.gradient[index])}, []float64{difference / (2 * step)}, 5e-3)
		}
	}
}
