package groups

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pare/core/kernel"
	"pare/core/metric"
)

// newCurve has rows uniform in a parameter from 0 to 1, with normal noise of the given deviation, and noiseCount further columns.
func newCurve(name string, rowCount, groupCount, noiseCount int, deviation float64, locatePoint func(parameter float64, group int) []float64) shape {
	return newShape(name, rowCount, groupCount, func(rng *rand.Rand, i int) ([]float64, int) {
		row := locatePoint(rng.Float64(), i%groupCount)
		kernel.Axpy(deviation, drawNormals(rng, len(row), 0), row)
		return append(row, drawNormals(rng, noiseCount, 0)...), i % groupCount
	})
}

func locateOnRing(parameter float64, _ int) []float64 {
	sine, cosine := math.Sincos(2 * math.Pi * parameter)
	return []float64{cosine, sine}
}

func newRingAndBlob() shape {
	return newCurve("ring-and-blob", 1000, 2, 0, 0.05, func(parameter float64, group int) []float64 {
		if group == 1 {
			return []float64{3, 0}
		}
		return locateOnRing(parameter, group)
	})
}

func TestOneCurveHasNoGroups(t *testing.T) {
	checkShapes(t, []shape{
		newCurve("ring", 1000, 1, 0, 0.07, locateOnRing),
		newCurve("ring-among-noise", 1000, 1, 3, 0.05, locateOnRing),
		newCurve("exponential", 3000, 1, 0, 0.03, func(parameter float64, _ int) []float64 {
			return []float64{3.4 * parameter, math.Exp(5.1*parameter) / 40}
		}),
	})
}

func TestSeparatedCurvesAreGroups(t *testing.T) {
	checkShapes(t, []shape{
		newRingAndBlob(),
		newCurve("two-arcs", 2000, 2, 0, 0.05, func(parameter float64, group int) []float64 {
			return locateOnRing(0.4*parameter+0.5*float64(group), group)
		}),
	})
}

func TestCurvedGroupIsAssignedByItsArcsAndIsStable(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	columns, expected := newRingAndBlob().generateTable(rng)
	clustering, labels := fitAndAssign(t, columns, Options{}, rng)
	if ari := metric.ComputeAgreement(labels, expected).ARI; len(clustering.Mixture) <= 2 || clustering.CountClusters() != 2 || ari != 1 {
		t.Fatalf("%d components, %d clusters, ARI %v", len(clustering.Mixture), clustering.CountClusters(), ari)
	}
	stability, err := clustering.ComputeStability(t.Context(), columns, len(labels), 5, rng)
	if err != nil || len(stability) != 2 || slices.Min(stability) < 0.85 {
		t.Errorf("stability %v, error %v", stability, err)
	}
}
