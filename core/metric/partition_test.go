package metric

import (
	"math"
	"testing"

	"pare/core/internal/testkit"
	"pare/core/internal/testkit/reference"
)

func TestAgreement(t *testing.T) {
	for name, c := range map[string]struct {
		a, b     []int
		ari, nmi float64
	}{
		"as scikit-learn gives":         {[]int{0, 0, 0, 1, 1, 1, 2, 2, 2, 2}, []int{1, 1, 0, 0, 0, 0, 2, 2, 1, 3}, 0.28, 0.568241032922968},
		"renamed, with a missing label": {[]int{0, 0, 1, 1, 1}, []int{4, 4, 2, 2, -1}, 1, 1},
		"crossed":                       {[]int{0, 0, 1, 1}, []int{0, 1, 0, 1}, -0.5, 0},
		"one cluster":                   {[]int{0, 0, 0, 0}, []int{0, 1, 0, 1}, 0, 0},
	} {
		actual := ComputeAgreement(c.a, c.b)
		testkit.AssertNear(t, name, []float64{actual.ARI, actual.NMI}, []float64{c.ari, c.nmi}, 1e-12)
	}
	if actual := ComputeAgreement([]int{0, 1}, []int{-1, -1}); !math.IsNaN(actual.ARI) {
		t.Errorf("no labelled row gives %v", actual)
	}
}

func TestFuzzyIndices(t *testing.T) {
	actual := []float64{ComputePartitionCoefficient([]float64{1, 0, 0.5, 0.5}, 2), ComputeXieBeni(50, 4, [][]float64{{0, 0}, {9, 9}, {3, 4}})}
	testkit.AssertNear(t, "indices", actual, []float64{0.75, 0.5}, 1e-15)
	if !math.IsNaN(ComputeXieBeni(1, 1, [][]float64{{2}})) {
		t.Error("one centre has an index")
	}
}

func TestAgreementAgreesWithScikitLearn(t *testing.T) {
	expected := reference.Load[struct {
		A, B []int
		Agreement
	}](t, "cluster", "agreement")
	actual := ComputeAgreement(expected.A, expected.B)
	testkit.AssertNear(t, "ARI and NMI", []float64{actual.ARI, actual.NMI}, []float64{expected.ARI, expected.NMI}, 1e-9)
}
