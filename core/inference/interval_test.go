package inference

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"pare/core/internal/testkit"
	"pare/core/metric"
)

func TestCorrectedAgreesWithSciPy(t *testing.T) {
	i := ComputeCorrectedInterval([]float64{.02, .05, -.01, .04, .03, .06, 0, .02, .03, .05}, 1.0/9)
	testkit.AssertNear(t, "interval", []float64{i.Mean, i.Low, i.High, i.P}, []float64{0.029, 0.005784382716518856, 0.052215617283481154, 0.019858268750480794}, 1e-10)
}

func TestHolm(t *testing.T) {
	testkit.AssertNear(t, "p", AdjustHolm([]float64{0.01, 0.04, 0.03, 0.005}), []float64{0.03, 0.06, 0.06, 0.02}, 1e-12)
}

func TestNotSignificantIsNotAsGood(t *testing.T) {
	for expected, d := range map[TestDecision]Interval{
		Superior: {0.05, 0.01, 0.09, 0.01}, NonInferior: {0, -0.015, 0.015, 1}, Inferior: {-0.1, -0.15, -0.05, 0.001}, Inconclusive: {-0.1, -0.22, 0.02, 0.1},
	} {
		if actual := DecideComparison(d, d.P, 0.02); actual != expected {
			t.Errorf("%v is %q, expected %q", d, actual, expected)
		}
	}
}

func TestPseudoValuesOfEqualFoldsAreTheirScores(t *testing.T) {
	folds := []metric.Accumulator{{{ActualCount: 8, TruePositives: 8}, {ActualCount: 2, TruePositives: 1}}, {{ActualCount: 8, TruePositives: 4}, {ActualCount: 2, TruePositives: 2}}, {{ActualCount: 8, TruePositives: 6}, {ActualCount: 2}}}
	actual := computePseudoValues(folds, func(t metric.Accumulator) float64 { return metric.BalancedAccuracy.Compute(t, 1) })
	testkit.AssertNear(t, "values", actual, []float64{0.75, 0.75, 0.375}, 1e-12)
}

func TestEveryDecisionAgreesWithItsInterval(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		intervals := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Interval {
			return computeTInterval(rapid.Float64Range(-0.4, 0.4).Draw(t, "mean"), rapid.Float64Range(0.001, 0.1).Draw(t, "standard error"), 3)
		}), 1, 40).Draw(t, "intervals")
		for _, d := range DecideDifferences(0.02, intervals...) {
			if !map[TestDecision]bool{
				Superior: d.Low > 0, NonInferior: d.Low > -0.02 && d.Low <= 0, Inferior: d.High < 0, Inconclusive: d.Low <= -0.02 && d.High >= 0,
			}[d.Decision] {
				t.Fatalf("%q stands beside %v to %v", d.Decision, d.Low, d.High)
			}
		}
	})
}

func ExampleDecideDifferences() {
	small := ComputeCorrectedInterval([]float64{0.004, -0.003, 0.001, -0.002, 0}, 0.25)
	noisy := ComputeCorrectedInterval([]float64{0.08, -0.1, 0.05, -0.07, 0.04}, 0.25)
	for _, d := range DecideDifferences(0.02, small, noisy) {
		fmt.Println(d.Decision)
	}
	// Output:
	// as good
	// cannot tell
}
