package inference_test

import (
	"math"
	"testing"

	"pare/core/dataset"
	"pare/core/inference"
	"pare/core/internal/testkit"
	"pare/core/registry"
	"pare/core/resample"
)

// With one column whose classes are 1.5 standard deviations apart, every linear model has the binormal ROC curve.
func TestROCBandCoversTheBinormalCurve(t *testing.T) {
	const separation, rowCount, trialCount = 1.5, 150, 300
	pipelines, err := registry.ParsePipelines([]string{"lda"})
	if err != nil {
		t.Fatal(err)
	}
	coverage := map[int]float64{10: 0, 20: 0, 50: 0}
	for seed := range uint64(trialCount) {
		rows, labels := testkit.GenerateNoise(seed, rowCount, 1), make([]int, rowCount)
		for i := range rowCount / 3 {
			labels[i], rows[i][0] = 1, rows[i][0]+separation
		}
		d := dataset.FromRows(rows)
		d.Labels, d.Classes = labels, []string{"control", "case"}
		validation := resample.CrossValidation{Resolver: registry.Resolver, Data: d, Pipelines: pipelines}
		candidates, err := validation.ScoreSplits(t.Context(), resample.Strategy{FoldCount: 5, RepeatCount: 1, Seed: seed, PositiveClass: 1})
		if err != nil {
			t.Fatal(err)
		}
		low, high := inference.ComputeROCBand(candidates[0].MeanCurves().ROC[:], candidates[0].Plan)
		for k := range coverage {
			if expected := (1 + math.Erf(separation/math.Sqrt2+math.Erfinv(float64(k)/50-1))) / 2; low[k] <= expected && expected <= high[k] {
				coverage[k] += 1.0 / trialCount
			}
		}
	}
	t.Log(coverage)
	for k, actual := range coverage {
		if actual < 0.91 || actual > 0.99 { // 0.95 ± 3 standard errors
			t.Errorf("coverage at a false-positive rate of %d %% is %.3f, expected 0.95", k, actual)
		}
	}
}
