package linear

import (
	"math"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
)

var unnormalisedSettings = estimator.Settings{"normalise": "false"}

// At the optimum, the gradient of the penalised loss is zero: for each class,
// Σ weight × (true − predicted) × column = ridge × coefficient.
func TestLogisticMeetsItsOptimalityConditions(t *testing.T) {
	for _, d := range []*dataset.Dataset{estimatortest.MakeBlobs(1, 700, 5, 2, 1), estimatortest.MakeBlobs(2, 700, 5, 4, 1), testkit.ConvertToSparse(estimatortest.MakeCounts(3, 700))} {
		for i := range d.RowCount {
			d.Weights = append(d.Weights, float64(1+i%5))
		}
		model := testkit.FitMethod[*logisticModel](t, Logistic, d, unnormalisedSettings.WithValue("ridge", 3))
		p, coefficients := estimatortest.PredictProbabilities(t, model, d), model.Explain().Tables[0]
		for row := range coefficients.Len() {
			class, gradient := slices.Index(d.Classes, coefficients.Column("class").Text[row]), 0.0
			j := slices.Index(d.ColumnNames(), coefficients.Column("column").Text[row])
			for i, y := range d.Labels {
				x := 1.0
				if j >= 0 {
					x = d.Columns[j].At(i)
				}
				gradient += d.Weights[i] * (float64(numeric.BoolToInt(y == class)) - p[i*len(d.Classes)+class]) * x
			}
			if j >= 0 {
				gradient -= 3 * classprob.ComputeWeightPerRow(d) * coefficients.Column("coefficient").Numbers[row]
			}
			testkit.AssertNear(t, "gradient", []float64{gradient}, []float64{0}, 0.15)
		}
	}
}

func TestLogisticCoefficientsAreInColumnUnits(t *testing.T) {
	// One row in four is c1 at 100, and three in four at 110: the log odds rise by 2 ln 3.
	d := estimatortest.MakeColumnDataset([]int{0, 0, 0, 1, 0, 1, 1, 1}, 100, 100, 100, 100, 110, 110, 110, 110)
	coefficients := testkit.FitMethod[*logisticModel](t, Logistic, d, estimator.Settings{"ridge": "1e-8"}).Explain().Tables[0]
	testkit.AssertNear(t, "coefficient and intercept", coefficients.Column("coefficient").Numbers, []float64{math.Log(3) / 5, -21 * math.Log(3)}, 0.02)
}
