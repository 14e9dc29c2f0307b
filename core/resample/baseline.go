package resample

import (
	"slices"

	"pare/core/estimator"
	"pare/core/metric"
	"pare/core/pipeline"
)

// NewBaseline returns the result of predicting the class prevalences, or the mean, of all
// rows for every test row. model only names it. A constant that is fitted on each training
// set would vary against its test set, and score below chance on small or grouped data.
func (p *Plan) NewBaseline(model estimator.Spec) *CandidateResult {
	baseline, constant := p.NewCandidate(pipeline.Pipeline{model}), estimator.NewNumericValues([]float64{p.targetMean})
	if counts := p.Data.ClassCounts(); len(counts) > 0 {
		constant = estimator.NewProbabilities(nil, len(counts))
		for _, count := range counts {
			constant.Values = append(constant.Values, float64(count)/float64(p.Data.RowCount))
		}
	}
	for splitIndex := range p.SplitCount() {
		testRows, prediction := p.ListTestRows(splitIndex), constant
		prediction.Values = slices.Repeat(constant.Values, len(testRows))
		r := &SplitResult{Dimensions: len(p.Data.Columns)}
		r.RowStatistics, r.Curves = metric.ComputeRowStatistics(prediction, p.Data.TakeTarget(testRows), p.CurveWeights())
		baseline.RecordSplit(splitIndex, r)
	}
	return baseline
}
