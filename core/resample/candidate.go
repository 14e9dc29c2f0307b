package resample

import (
	"math"
	"slices"

	"pare/core/estimator"
	"pare/core/metric"
	"pare/core/pipeline"
)

// CandidateResult accumulates the split results of one pipeline and predictor.
type CandidateResult struct {
	// Pipeline is the steps before Model.
	Pipeline pipeline.Pipeline
	Model    estimator.Spec
	// Failure is why the first failed split failed. A failed candidate has no scores.
	Failure string
	// SplitResults holds the leading splits that have finished, in order, without their RowStatistics.
	SplitResults []*SplitResult
	// Confusion counts the rows of each true class by predicted class, over all repeats.
	Confusion [][]float64
	// SplitSums has an accumulator for each of SplitResults. BlockSums has one for
	// each fixed set of rows, over all repeats; the bootstrap draws those.
	SplitSums, BlockSums []metric.Accumulator
	// ScreeningBlockSums is BlockSums as it was after the first ScreeningSplitCount splits, or nil before.
	ScreeningBlockSums  []metric.Accumulator
	ScreeningSplitCount int
	// Residuals holds, for a numeric target, each row's residual in the first repeat, or NaN if it was not tested.
	Residuals []float32
	Plan      *Plan

	total metric.Accumulator
	// pending holds results that arrived before an earlier split's, so that sums are added in a fixed order.
	pending map[int]*SplitResult
}

// NewCandidate returns the empty result of a pipeline that ends in a predictor.
func (p *Plan) NewCandidate(full pipeline.Pipeline) *CandidateResult {
	c := &CandidateResult{
		Pipeline: full[:len(full)-1], Model: full[len(full)-1], Plan: p,
		total: metric.NewAccumulator(&p.Data.Target), pending: map[int]*SplitResult{},
	}
	if p.Data.Values != nil {
		c.Residuals = slices.Repeat([]float32{float32(math.NaN())}, p.Data.RowCount)
	}
	for range p.Data.Classes {
		c.Confusion = append(c.Confusion, make([]float64, len(p.Data.Classes)))
	}
	for range p.blockCount() {
		c.BlockSums = append(c.BlockSums, metric.NewAccumulator(&p.Data.Target))
	}
	return c
}

// RecordSplit adds the result of the split at splitIndex. Splits may arrive in any order.
func (c *CandidateResult) RecordSplit(splitIndex int, r *SplitResult) {
	c.pending[splitIndex] = r
	for c.Failure == "" {
		next := len(c.SplitResults)
		if r = c.pending[next]; r == nil {
			return
		}
		if delete(c.pending, next); r.Failure != "" {
			c.Failure = r.Failure
			return
		}
		c.addRows(c.Plan.ListTestRows(next), &r.RowStatistics)
		r.RowStatistics, c.SplitResults = metric.RowStatistics{}, append(c.SplitResults, r)
		if len(c.SplitResults) == c.ScreeningSplitCount {
			for _, sums := range c.BlockSums {
				c.ScreeningBlockSums = append(c.ScreeningBlockSums, slices.Clone(sums))
			}
		}
	}
}

func (c *CandidateResult) addRows(testRows []int, statistics *metric.RowStatistics) {
	d, blocks := c.Plan.Data, c.Plan.getBlocks()
	sums := metric.NewAccumulator(&d.Target)
	for k, i := range testRows {
		if d.Values != nil {
			if len(c.SplitResults) < c.Plan.FoldCount {
				c.Residuals[i] = float32(statistics.Residuals[k])
			}
			sums.AddNumericRow(statistics.Residuals[k], d.Values[i]-c.Plan.targetMean)
			c.BlockSums[blocks[i]].AddNumericRow(statistics.Residuals[k], d.Values[i]-c.Plan.targetMean)
		} else {
			sums.AddClassRow(statistics, k, d.Labels[i])
			c.BlockSums[blocks[i]].AddClassRow(statistics, k, d.Labels[i])
			c.Confusion[d.Labels[i]][statistics.Predicted[k]]++
		}
	}
	c.total.AddScaled(1, sums)
	c.SplitSums = append(c.SplitSums, sums)
}

// FullPipeline returns the pipeline with its model.
func (c *CandidateResult) FullPipeline() pipeline.Pipeline { return c.Pipeline.AppendSteps(c.Model) }

// HasScore reports whether a split has finished, and none has failed.
func (c *CandidateResult) HasScore() bool { return c.Failure == "" && len(c.SplitResults) > 0 }

// IsDropped reports whether the candidate has a score from only some of the splits.
func (c *CandidateResult) IsDropped() bool { return c.HasScore() && !c.IsComplete() }

// IsComplete reports whether every split has succeeded.
func (c *CandidateResult) IsComplete() bool { return len(c.SplitResults) == c.Plan.SplitCount() }

// ComputeScore returns the score of all predictions so far, pooled, or NaN. Pooling
// scores a rare class even where some folds hold none of it.
func (c *CandidateResult) ComputeScore(m *metric.Metric) float64 {
	if !c.HasScore() {
		return math.NaN()
	}
	return m.Compute(c.total, c.Plan.PositiveClass)
}

// TestedBlocks returns the BlockSums that have rows.
func (c *CandidateResult) TestedBlocks() []metric.Accumulator {
	return slices.DeleteFunc(slices.Clone(c.BlockSums), func(a metric.Accumulator) bool { return a.RowCount() == 0 })
}

// AverageOverSplits returns the mean of a statistic over SplitResults.
func (c *CandidateResult) AverageOverSplits(statistic func(*SplitResult) float64) float64 {
	sum := 0.0
	for _, r := range c.SplitResults {
		sum += statistic(r)
	}
	return sum / float64(len(c.SplitResults))
}

// Dimensions returns the mean number of columns that reached the predictor.
func (c *CandidateResult) Dimensions() float64 {
	return c.AverageOverSplits(func(r *SplitResult) float64 { return float64(r.Dimensions) })
}

// RequiredCount returns the mean number of columns, or words, that must be measured.
func (c *CandidateResult) RequiredCount() float64 {
	return c.AverageOverSplits(func(r *SplitResult) float64 { return r.RequiredCount })
}

// Seconds returns the mean time to reduce, fit and predict in one split.
func (c *CandidateResult) Seconds() float64 {
	return c.AverageOverSplits(func(r *SplitResult) float64 { return r.Times.Total() })
}

// IsReduced reports whether the pipeline has a reducer.
func (c *CandidateResult) IsReduced() bool { return c.Pipeline.Reducer() != nil }

// SelectsFeatures reports whether the pipeline keeps named columns or words.
func (c *CandidateResult) SelectsFeatures() bool {
	return len(c.SplitResults) > 0 && c.SplitResults[0].SelectedFeatures.Count() > 0
}

// SelectsOnMerit is SelectsFeatures by a reducer that is not a baseline.
func (c *CandidateResult) SelectsOnMerit() bool {
	return c.SelectsFeatures() && c.IsReduced() && !c.Pipeline.Reducer().Method.IsBaseline
}

// IsProjected reports whether the predictor sees components rather than columns.
func (c *CandidateResult) IsProjected() bool {
	return len(c.SplitResults) > 0 && c.SplitResults[0].IsProjected
}

// MeanCurves returns the mean of the splits' curves. The target must be classes.
func (c *CandidateResult) MeanCurves() *metric.Curves {
	var sum, mean metric.Curves
	for _, r := range c.SplitResults {
		if r.Curves != nil {
			sum.AddScaled(1, r.Curves)
		}
	}
	mean.AddScaled(1/sum.ROC[metric.CurvePointCount-1], &sum)
	return &mean
}

// FilterCandidates returns the candidates for which isKept is true.
func FilterCandidates(candidates []*CandidateResult, isKept func(*CandidateResult) bool) []*CandidateResult {
	return slices.DeleteFunc(slices.Clone(candidates), func(c *CandidateResult) bool { return !isKept(c) })
}

// ListFullPipelines returns the FullPipeline of each candidate.
func ListFullPipelines(candidates []*CandidateResult) []pipeline.Pipeline {
	pipelines := make([]pipeline.Pipeline, len(candidates))
	for i, c := range candidates {
		pipelines[i] = c.FullPipeline()
	}
	return pipelines
}
