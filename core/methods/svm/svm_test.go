package svm

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit"
	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/internal/scaled"
)

var unnormalisedSettings = estimator.Settings{"normalise": "false"}

// The widest margin between 100 and 102 has w = 1 and b = −101. A penalised bias would not find it.
func TestSVMDoesNotPenaliseBias(t *testing.T) {
	m := testkit.FitMethod[*model](t, SVM, estimatortest.MakeColumnDataset([]int{0, 0, 0, 1, 1}, 0, 99, 100, 102, 110), unnormalisedSettings.WithValue("c", 10))
	testkit.AssertNear(t, "weight and boundary", []float64{m.Machines[0].Weights[0], -m.Machines[0].Bias / m.Machines[0].Weights[0]}, []float64{1, 101}, 0.02)
}

// A polynomial kernel of degree 1 is the linear kernel, solved by SMO.
func TestDualDescentMatchesSMO(t *testing.T) {
	for seed := range uint64(6) {
		d := estimatortest.MakeBlobs(seed, 300, 2+8*int(seed), 2, 1.5)
		for i := range d.RowCount {
			d.Weights = append(d.Weights, 0.5+float64(i%2*3))
		}
		smo := estimatortest.FitPredictor(t, SVM, d, estimator.Settings{"kernel": polynomialKernel, "degree": "1", "gamma": "1"})
		testkit.AssertNear(t, "probabilities", estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, SVM, d, nil), d), estimatortest.PredictProbabilities(t, smo, d), 0.02)
	}
}

func TestKernelSVMReportsSampling(t *testing.T) {
	d := estimatortest.MakeBlobs(1, 400, 2, 2, 5)
	m := testkit.FitMethod[*model](t, SVM, d, estimator.Settings{"kernel": rbfKernel, "rows": "30"})
	if len(m.Notices()) != 1 || !strings.Contains(m.Notices()[0], "sample of at most 30 rows") || estimatortest.ComputeAgreement(estimatortest.PredictLabels(t, m, d), d.Labels) < 0.97 {
		t.Errorf("notices %q, accuracy %v", m.Notices(), estimatortest.ComputeAgreement(estimatortest.PredictLabels(t, m, d), d.Labels))
	}
}

func TestKernelCacheStaysWithinMaxBytes(t *testing.T) {
	d, rng := estimatortest.MakeBlobs(1, 320, 3, 2, 1), estimator.NewRand(1)
	computeRow, _ := kernelFunction{Kind: rbfKernel, Gamma: 0.3}.prepareRows(scaled.FitRangeScaling(d, nil).BuildMatrix(d.Features), dataset.ListIndices(d.RowCount))
	cache := newKernelCache(320, 3*320*8, computeRow)
	for range 300 {
		i, j := rng.IntN(8), rng.IntN(320)
		row := cache.getRow(i)
		cache.getRow(rng.IntN(8))
		squaredDistance := 0.0
		for _, c := range d.Columns {
			squaredDistance += (c.Values[i] - c.Values[j]) * (c.Values[i] - c.Values[j])
		}
		testkit.AssertNear(t, "kernel value", row[j:j+1], []float64{math.Exp(-0.3 * squaredDistance)}, 5e-7)
	}
	if count := len(slices.DeleteFunc(cache.rows, func(row []float64) bool { return row == nil })); count != 3 {
		t.Errorf("%d rows are cached, expected 3", count)
	}
}

func TestLinearSVMConvergesOnFewRows(t *testing.T) {
	for seed := range uint64(3000) {
		rows := testkit.GenerateNoise(seed, 12+int(seed%25), 1+int(seed/25%4))
		labels := make([]int, len(rows))
		for i := range labels {
			labels[i] = i % 2
			rows[i][0] += float64(seed%3) * float64(labels[i])
		}
		if notices := testkit.FitMethod[*model](t, SVM, testkit.NewLabelledData(rows, labels), nil).Notices(); len(notices) > 0 {
			t.Errorf("seed %d: %q", seed, notices)
		}
	}
}

func TestSVMConvergesOnWideComponents(t *testing.T) {
	rows, y := testkit.GenerateNoise(1, 56, 5), make([]int, 56)
	for i, row := range rows {
		kernel.ScaleVector(300, row)
		y[i] = i % 2
	}
	d := testkit.NewLabelledData(rows, y)
	d.IsProjected = true
	for normalise, notices := range map[string]int{numeric.Auto: 0, "false": 1} {
		if actual := testkit.FitMethod[*model](t, SVM, d, estimator.Settings{"normalise": normalise}).Notices(); len(actual) != notices {
			t.Errorf("normalise=%s: %q", normalise, actual)
		}
	}
}
