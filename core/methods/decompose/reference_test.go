package decompose

import (
	"math"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
)

type referencePivots struct {
	Order []int
	Kept  []float64
}

type scipyResults struct {
	PCA struct {
		Components int `json:"components_for_98"`
		Variances  []float64
		Total      float64
	}
	Centred   referencePivots `json:"pivoted_qr_centred"`
	Uncentred referencePivots `json:"pivoted_qr_uncentred"`
}

func TestAgreesWithSciPy(t *testing.T) {
	for name := range testkit.UnsupervisedFiles {
		t.Run(name, func(t *testing.T) {
			var reference struct{ Raw, Minmax scipyResults }
			testkit.LoadSharedReference(t, "unsupervised-"+name, &reference)
			tables := testkit.LoadUnsupervisedData(t, name)
			for scaling, expected := range map[string]scipyResults{"raw": reference.Raw, "minmax": reference.Minmax} {
				for _, d := range []*dataset.Dataset{tables[scaling], convertToSparse(tables[scaling])} {
					p := mustFitPCA(t, d, nil)
					if len(p.Loadings) != expected.PCA.Components {
						t.Errorf("%s: %d components, expected %d", scaling, len(p.Loadings), expected.PCA.Components)
					}
					tolerance := 1e-9 * expected.PCA.Variances[0]
					testkit.AssertNear(t, scaling+" variances", p.Variances[:len(expected.PCA.Variances)], expected.PCA.Variances, tolerance)
					testkit.AssertNear(t, scaling+" total", []float64{p.Total}, []float64{expected.PCA.Total}, tolerance)
					checkPivots(t, d, true, expected.Centred)
					checkPivots(t, d, false, expected.Uncentred)
				}
			}
		})
	}
}

// checkPivots allows a pivot other than LAPACK's only where the two are tied, and stops at the first tie between
// columns that explain different fractions.
func checkPivots(t *testing.T, d *dataset.Dataset, center bool, expected referencePivots) {
	t.Helper()
	actual := mustFitSPQR(t, d, estimator.Settings{}.WithValue("center", center))
	residuals := copyColumns(d, center)
	for k, j := range expected.Order {
		if k == len(actual.Columns) {
			t.Fatalf("%d columns, expected %d", k, len(expected.Order))
		}
		actualNorm, expectedNorm := computeSquaredNorm(residuals[actual.Columns[k]]), computeSquaredNorm(residuals[j])
		if math.Abs(actualNorm-expectedNorm) > 1e-9*expectedNorm {
			t.Fatalf("step %d takes column %d, expected %d", k, actual.Columns[k], j)
		}
		if math.Abs(actual.ExplainedFractions[k]-expected.Kept[k]) > 1e-8 {
			if actual.Columns[k] != j {
				return
			}
			t.Fatalf("step %d keeps %v, expected %v", k, actual.ExplainedFractions[k], expected.Kept[k])
		}
		projectOutColumn(residuals, actual.Columns[k])
	}
	if len(actual.Columns) != len(expected.Order) {
		t.Errorf("%d columns, expected %d", len(actual.Columns), len(expected.Order))
	}
}
