package resample_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"pare/core/dataset"
	"pare/core/internal/testkit"
	"pare/core/metric"
	"pare/core/registry"
	"pare/core/resample"
)

// makeLine returns rows whose numeric target is 1e6 plus the sum of their two columns and some noise.
func makeLine(rowCount int) *dataset.Dataset {
	rows, values := testkit.GenerateNoise(1, rowCount, 3), make([]float64, rowCount)
	for i, row := range rows {
		values[i], rows[i] = 1e6+row[0]+row[1]+row[2]/2, row[:2]
	}
	d := dataset.FromRows(rows)
	d.Values = values
	return d
}

// Workers share a plan and its data set, and finish in any order.
func TestConcurrentSplitsGiveTheSequentialResult(t *testing.T) {
	pipelines, _ := registry.ParsePipelines([]string{"anova:keep=2+knn:k=3"})
	d, strategy := makeLine(120), resample.Strategy{Seed: 1, FoldCount: 4, RepeatCount: 3, GroupsDuplicates: true, PositiveClass: metric.EveryClass}
	cv := resample.CrossValidation{Resolver: registry.Resolver, Data: d, Pipelines: pipelines}
	results := make([]resample.SplitResult, strategy.SplitCount())
	var workers sync.WaitGroup
	for splitIndex := range results {
		workers.Go(func() {
			own, _ := cv.FitAndScore(t.Context(), resample.NewPlan(d, strategy).MakeSplit(splitIndex), nil)
			results[splitIndex] = own[0]
		})
	}
	workers.Wait()
	reversed := resample.NewPlan(d, strategy).NewCandidate(pipelines[0])
	for splitIndex := range slices.Backward(results) {
		reversed.RecordSplit(splitIndex, &results[splitIndex])
	}
	sequential, err := cv.ScoreSplits(t.Context(), strategy)
	if actual := reversed.ComputeScore(metric.RSquared); err != nil || !(actual > 0.5) || actual != sequential[0].ComputeScore(metric.RSquared) {
		t.Errorf("R² is %v, and %v in order (%v)", actual, sequential[0].ComputeScore(metric.RSquared), err)
	}
}

func TestRegressionMetricsAgreeWithTheirDefinitions(t *testing.T) {
	pipelines, _ := registry.ParsePipelines([]string{"knn:k=5"})
	d, strategy := makeLine(90), resample.Strategy{Seed: 1, FoldCount: 3, RepeatCount: 1}
	cv, plan := resample.CrossValidation{Resolver: registry.Resolver, Data: d, Pipelines: pipelines}, resample.NewPlan(d, strategy)
	var squaredError, absoluteError, totalSquares, mean float64
	for _, v := range d.Values {
		mean += v / 90
	}
	_ = cv.RunSplits(t.Context(), []resample.Split{plan.MakeSplit(0), plan.MakeSplit(1), plan.MakeSplit(2)}, func(p *resample.SplitPrediction) {
		for k, i := range p.TestRows {
			residual, deviation := p.Values[k]-d.Values[i], d.Values[i]-mean
			squaredError += residual * residual
			absoluteError += math.Abs(residual)
			totalSquares += deviation * deviation
		}
	})
	candidates, _ := cv.ScoreSplits(t.Context(), strategy)
	c := candidates[0]
	testkit.AssertNear(t, "R², RMSE, MAE and the baseline's R²",
		[]float64{c.ComputeScore(metric.RSquared), c.ComputeScore(metric.RMSE), c.ComputeScore(metric.MAE), plan.NewBaseline(c.Model).ComputeScore(metric.RSquared)},
		[]float64{1 - squaredError/totalSquares, math.Sqrt(squaredError / 90), absoluteError / 90, 0}, 1e-8)
}

func TestTimeFoldsAreContiguousWithABuffer(t *testing.T) {
	d := makeLine(200)
	for i := range d.Values {
		time := float64(i * 37 % 200)
		d.Times, d.Values[i] = append(d.Times, time), math.Sin(time/5)
	}
	plan, testedCount := resample.NewPlan(d, resample.Strategy{FoldCount: 5, RepeatCount: 1}), 0
	if plan.BufferLength < 5 || plan.BufferLength > 12 { // the autocorrelation is cos(lag/5)
		t.Errorf("the buffer is %d rows", plan.BufferLength)
	}
	for splitIndex := range 5 {
		s := plan.MakeSplit(splitIndex)
		first, last := math.Inf(1), math.Inf(-1)
		for _, i := range s.TestRows {
			first, last, testedCount = min(first, d.Times[i]), max(last, d.Times[i]), testedCount+1
		}
		buffer := float64(plan.BufferLength)
		if last-first != 39 || len(s.TrainRows) < 160-2*plan.BufferLength ||
			slices.ContainsFunc(s.TrainRows, func(i int) bool { return d.Times[i] >= first-buffer && d.Times[i] <= last+buffer }) {
			t.Errorf("split %d tests on times %v to %v, and trains on %d rows", splitIndex, first, last, len(s.TrainRows))
		}
	}
	if testedCount != 200 {
		t.Errorf("%d rows were tested", testedCount)
	}
}

func ExampleCrossValidation_ScoreSplits() {
	pipelines, _ := registry.ParsePipelines([]string{"ridge", "anova:keep=1+ridge"})
	cv := resample.CrossValidation{Resolver: registry.Resolver, Data: makeLine(500), Pipelines: pipelines}
	candidates, _ := cv.ScoreSplits(context.Background(), resample.Strategy{Seed: 1, FoldCount: 5, RepeatCount: 1})
	for _, c := range candidates {
		fmt.Printf("%s: R² %.1f\n", c.FullPipeline(), c.ComputeScore(metric.RSquared))
	}
	// Output:
	// ridge: R² 0.9
	// anova:keep=1+ridge: R² 0.4
}
