package resample

import (
	"context"
	"errors"
	"math"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/metric"
)

// SplitResult is one pipeline fitted and scored on one split.
type SplitResult struct {
	// Failure is the error's text. A failed result has nothing else.
	Failure       string
	RowStatistics metric.RowStatistics
	Curves        *metric.Curves
	// Dimensions, IsProjected and IsUnconverged are those of pipeline.Fitted, and SelectedFeatures is its SupportedFeatures.
	Dimensions       int
	SelectedFeatures dataset.Selection
	IsProjected      bool
	IsUnconverged    bool
	// RequiredCount is pipeline.Fitted.CountRequired.
	RequiredCount float64
	AdapterTitles []string
	Notices       []string
	Times         Times
}

// Times are in seconds. A step that pipelines share counts in full for each.
type Times struct {
	Reduce, Fit, Predict float64
}

// Total returns the sum of the times.
func (t Times) Total() float64 { return t.Reduce + t.Fit + t.Predict }

// FitAndScore returns each pipeline's result on one split. curveWeights is that of metric.ComputeRowStatistics.
func (cv CrossValidation) FitAndScore(ctx context.Context, s Split, curveWeights []float64) ([]SplitResult, error) {
	results, target := make([]SplitResult, len(cv.Pipelines)), cv.Data.TakeTarget(s.TestRows)
	err := cv.RunSplits(ctx, []Split{s}, func(p *SplitPrediction) {
		r, fitted := &results[p.PipelineIndex], p.Fitted
		if sum := kernel.SumVector(p.Values); p.Err == nil && math.IsNaN(sum) {
			p.Err = errors.New("a prediction is not a number")
		}
		if p.Err != nil {
			r.Failure = p.Err.Error()
			return
		}
		r.RowStatistics, r.Curves = metric.ComputeRowStatistics(p.Prediction, target, curveWeights)
		r.Dimensions, r.SelectedFeatures, r.IsProjected = fitted.Dimensions, fitted.SupportedFeatures, fitted.IsProjected
		r.Notices, r.IsUnconverged, r.Times.Predict = fitted.Notices(), fitted.IsUnconverged(), p.PredictSeconds
		r.RequiredCount = fitted.CountRequired(cv.Data.Features)
		for _, step := range fitted.Steps {
			r.Times.Reduce += r.Times.Fit
			r.Times.Fit = step.Seconds
			if step.IsAdapter {
				r.AdapterTitles = append(r.AdapterTitles, step.Method.Title)
			}
		}
	})
	return results, err
}

// ScoreSplits runs every split of the strategy in this goroutine, and returns each pipeline's result.
func (cv CrossValidation) ScoreSplits(ctx context.Context, strategy Strategy) ([]*CandidateResult, error) {
	plan := NewPlan(cv.Data, strategy)
	cv.Data, cv.MatchesFeatureCount = plan.Data, strategy.MatchesFeatureCount
	candidates := make([]*CandidateResult, len(cv.Pipelines))
	for i, p := range cv.Pipelines {
		candidates[i] = plan.NewCandidate(p)
	}
	for splitIndex := range strategy.SplitCount() {
		results, err := cv.FitAndScore(ctx, plan.MakeSplit(splitIndex), plan.CurveWeights())
		if err != nil {
			return nil, err
		}
		for i, c := range candidates {
			c.RecordSplit(splitIndex, &results[i])
		}
	}
	return candidates, nil
}
