package inference

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pare/core/metric"
	"pare/core/resample"
)

// ComputeScoreInterval returns a candidate's score with its corrected interval, which is NaN until every split has finished.
func ComputeScoreInterval(c *resample.CandidateResult, m *metric.Metric) Interval {
	values, ratio := listSplitValues(c, m)
	minStandardError := computeMinStandardError(c.Plan, m)
	if c.Model.Method.IsBaseline {
		minStandardError = 0 // a constant's errors are known
	}
	interval := computeBoundedInterval(values, ratio, minStandardError)
	interval.Mean, interval.Low, interval.High = c.ComputeScore(m), m.Clamp(interval.Low), m.Clamp(interval.High)
	return interval
}

// ComputeDifference returns by how much a is better than b, paired by split.
func ComputeDifference(a, b *resample.CandidateResult, m *metric.Metric) Interval {
	return ComputeMeanDifference([]*resample.CandidateResult{a}, []*resample.CandidateResult{b}, m)
}

// ComputeMeanDifference returns the mean over i of by how much as[i] is better than bs[i].
func ComputeMeanDifference(as, bs []*resample.CandidateResult, m *metric.Metric) Interval {
	first, ratio := listSplitValues(as[0], m)
	mean := make([]float64, len(first))
	for i := range as {
		a, _ := listSplitValues(as[i], m)
		b, _ := listSplitValues(bs[i], m)
		if len(a) != len(mean) || len(b) != len(mean) {
			return undefinedInterval
		}
		floats.AddScaled(mean, m.ToUtility(1/float64(len(as))), floats.SubTo(a, a, b))
	}
	return computeBoundedInterval(mean, ratio, computeMinStandardError(as[0].Plan, m))
}

// computeMinStandardError returns the standard error that one misclassified independent row of
// each class would give. Folds that all agree have no spread, but a few rows still prove little.
func computeMinStandardError(plan *resample.Plan, m *metric.Metric) float64 {
	if !m.IsSelectionMetric {
		return 0
	}
	effects := m.ComputeRowEffects(plan.IndependentCounts)
	return math.Sqrt(floats.Dot(effects, effects)) / computeTestedFraction(plan)
}

// computeTestedFraction returns the number of test rows in all splits over the number of rows, up to 1.
func computeTestedFraction(plan *resample.Plan) float64 {
	return min(1, float64(plan.SplitCount())*(1-plan.TrainFraction()))
}

// listSplitValues returns the values whose spread measures the uncertainty of the
// candidate's score, and the ratio of test to training rows that corrects for their overlap.
//
// A fold's value is its jackknife pseudo-value. That is the fold's own score
// where folds are alike, and is still defined where a fold lacks a class. A
// single hold-out has one model, and only its test rows vary.
func listSplitValues(c *resample.CandidateResult, m *metric.Metric) (values []float64, testTrainRatio float64) {
	if !c.IsComplete() {
		return []float64{math.NaN()}, 0
	}
	strategy := c.Plan.Strategy
	computeScore := func(a metric.Accumulator) float64 { return m.Compute(a, strategy.PositiveClass) }
	testTrainRatio = 1/strategy.TrainFraction() - 1
	switch {
	case strategy.SplitCount() == 1:
		values, testTrainRatio = computePseudoValues(c.TestedBlocks(), computeScore), 0
	case strategy.HoldoutFraction > 0:
		for _, sums := range c.SplitSums {
			values = append(values, computeScore(sums))
		}
	default:
		for repeat := range slices.Chunk(c.SplitSums, strategy.FoldCount) {
			values = append(values, computePseudoValues(repeat, computeScore)...)
		}
	}
	floats.AddConst(c.ComputeScore(m)-floats.Sum(values)/float64(len(values)), values)
	return values, testTrainRatio
}

func computePseudoValues(parts []metric.Accumulator, computeScore func(metric.Accumulator) float64) []float64 {
	pooled := make(metric.Accumulator, len(parts[0]))
	for _, part := range parts {
		pooled.AddScaled(1, part)
	}
	partCount, pooledScore := float64(len(parts)), computeScore(pooled)
	values := make([]float64, len(parts))
	for i, part := range parts {
		pooled.AddScaled(-1, part)
		values[i] = partCount*pooledScore - (partCount-1)*computeScore(pooled)
		pooled.AddScaled(1, part)
	}
	return values
}
