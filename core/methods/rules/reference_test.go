package rules

import (
	"testing"

	"pare/core/estimator"
	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit/reference"
)

// RIPPER splits its rows at random, so the mean accuracies over seeds are compared. One seed's
// accuracy has a standard deviation of about 0.025, and a difference of two means one of 0.008.
func TestMeanAccuracyMatchesJRipOnGeneratedTables(t *testing.T) {
	settings, err := RIPPER.Params.CompleteSettings(nil)
	if err != nil {
		t.Fatal(err)
	}
	for index, weka := range reference.LoadWekaTables(t) {
		train, test := weka.SplitHalves()
		actual, expected, seedCount := 0.0, 0.0, float64(len(weka.JRipAccuracies))
		for seed, accuracy := range weka.JRipAccuracies {
			model, err := RIPPER.Fit(&estimator.FitContext{Context: t.Context(), Rand: estimator.NewRand(uint64(seed))}, train, settings)
			if err != nil {
				t.Fatal(err)
			}
			actual += estimatortest.ComputeAgreement(estimatortest.PredictLabels(t, model.(estimator.Predictor), test), test.Labels) / seedCount
			expected += accuracy / seedCount
		}
		if t.Logf("table %d: accuracy %.3f, JRip's %.3f", index, actual, expected); !(actual > expected-0.02) {
			t.Fail()
		}
	}
}
