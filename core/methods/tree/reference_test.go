package tree

import (
	"testing"

	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit/reference"
)

func TestPredictionsEqualJ48OnGeneratedTables(t *testing.T) {
	for index, weka := range reference.LoadWekaTables(t) {
		train, test := weka.SplitHalves()
		actual := estimatortest.PredictLabels(t, estimatortest.FitPredictor(t, C45, train, nil), test)
		if agreement := estimatortest.ComputeAgreement(actual, weka.J48Labels); agreement < 1 {
			t.Errorf("table %d: %.3f of the predictions equal J48's, expected all", index, agreement)
		}
	}
}
