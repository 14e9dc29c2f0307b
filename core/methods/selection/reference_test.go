package selection

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/internal/testkit/reference"
	"pare/core/internal/testkit/wekasets"
)

// hasTiedNeighbors names the data sets in which some rows have several neighbors at the tenth distance. Weka and
// Pare break such ties differently.
var hasTiedNeighbors = map[string]bool{"ionosphere": true, "kdd": true}

func TestAgreesWithWeka(t *testing.T) {
	for name, file := range wekasets.Files {
		t.Run(name, func(t *testing.T) {
			type scores struct{ Scores []float64 }
			var weka struct {
				InfoGainAttributeEval, GainRatioAttributeEval, ChiSquaredAttributeEval, ReliefFAttributeEval scores

				CfsSubsetEval reference.WekaSubset
			}
			testkit.LoadSharedReference(t, "weka-"+name, &weka)
			d := wekasets.ReadDataset(t, file)
			for m, expected := range map[*estimator.Method]scores{
				InfoGain: weka.InfoGainAttributeEval, GainRatio: weka.GainRatioAttributeEval, ChiSquared: weka.ChiSquaredAttributeEval,
			} {
				actual := fitScores(t, m, d, nil)
				for j, w := range expected.Scores {
					if !(math.Abs(actual[j]-w) <= 1e-6*w+1e-12) {
						t.Errorf("%s of column %d = %v, expected %v", m.ID, j, actual[j], w)
					}
				}
			}
			checkSubset(t, d, weka.CfsSubsetEval)

			relief := testkit.FitMethod[*Ranked](t, ReliefF, d, nil)
			if len(relief.Notices()) > 0 {
				t.Errorf("ReliefF is not exact: %v", relief.Notices())
			}
			if rho := stat.Correlation(computeRanks(relief.Score), computeRanks(weka.ReliefFAttributeEval.Scores), nil); !(rho >= 0.99) {
				t.Errorf("ReliefF's Spearman correlation is %v", rho)
			}
			if !hasTiedNeighbors[name] {
				testkit.AssertNear(t, "ReliefF", relief.Score, weka.ReliefFAttributeEval.Scores, 1e-6)
			}
		})
	}
}

func checkSubset(t *testing.T, d *dataset.Dataset, weka reference.WekaSubset) {
	t.Helper()
	found := testkit.FitMethod[*Subset](t, CFS, d, estimator.Settings{"locally-predictive": "false"})
	if !slices.Equal(sortIndices(found.Columns), weka.BestFirst) {
		t.Logf("CFS found %v of merit %v, and Weka %v of merit %v", sortIndices(found.Columns), found.Merit, weka.BestFirst, weka.Merit)
		if found.Merit < weka.Merit {
			t.Fail()
		}
		return
	}
	testkit.AssertNear(t, "merit", []float64{found.Merit}, []float64{weka.Merit}, 1e-6)
	if final := sortIndices(testkit.FitMethod[*Subset](t, CFS, d, nil).Columns); !slices.Equal(final, weka.WithLocallyPredictive) {
		t.Errorf("with locally predictive columns: %v, expected %v", final, weka.WithLocallyPredictive)
	}
}

func fitScores(t testing.TB, m *estimator.Method, d *dataset.Dataset, s estimator.Settings) []float64 {
	t.Helper()
	return testkit.FitMethod[estimator.Ranking](t, m, d, s).Scores()
}

func sortIndices(columns []int) []int { return slices.Sorted(slices.Values(columns)) }

func computeRanks(scores []float64) []float64 {
	r := make([]float64, len(scores))
	for rank, j := range argsortDescending(scores) {
		r[j] = float64(rank)
	}
	return r
}
