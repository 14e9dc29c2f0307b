// Package report renders a supervised comparison as verdict text, tables and
// chart descriptions. It decides nothing: every choice comes from package inference.
package report

import (
	"math"

	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/inference"
	"pare/core/metric"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/table"
)

// Candidate abbreviates the type that every part of a report is about.
type Candidate = *resample.CandidateResult

// Report holds what the parts of a result are rendered from.
type Report struct {
	*inference.Comparison
	// Table is the user's table under the recipe's view, and Plan holds its labelled rows.
	Table  *table.Table
	Plan   *resample.Plan
	Source evaluate.Source
	// Leakage is nil where the leakage meter is off.
	Leakage map[Candidate]*evaluate.LeakageBaseline
	// FormatPipeline names a candidate's pipeline, without its model, for people.
	FormatPipeline func(Candidate) string
}

// FormatUnweighted is the default FormatPipeline. It leaves out class weights, which change no column.
func FormatUnweighted(c Candidate) string { return c.Pipeline.DeleteSteps(onlyWeightsRows).Title() }

func onlyWeightsRows(s estimator.Spec) bool { return s.Method.OnlyWeightsRows() }

// FormatCandidate names a candidate's pipeline and model.
func (r *Report) FormatCandidate(c Candidate) string {
	return r.FormatPipeline(c) + " → " + c.Model.Title()
}

// ComputeScore returns a candidate's value of the selection metric.
func (r *Report) ComputeScore(c Candidate) float64 { return c.ComputeScore(r.Metric) }

// The columns that several tables share.
var (
	PipelineColumn   = result.AsText.NewColumn("pipeline", "Pipeline")
	ModelColumn      = result.AsText.NewColumn("model", "Model")
	MethodColumn     = result.AsText.NewColumn("method", "Method")
	DimensionsColumn = result.AsNumber.NewColumn("dimensions", "Columns kept").WithHelp("How many columns or components reach the model, averaged over the folds.")
	LowColumn        = result.AsScore.NewColumn("low", "95 % CI, lower").WithHelp("The lower end of the 95 % interval, corrected for the overlap between training sets.")
	HighColumn       = result.AsScore.NewColumn("high", "95 % CI, upper").WithHelp("The upper end of the 95 % interval.")
	SecondsColumn    = result.AsSeconds.NewColumn("seconds", "Time").WithHelp("The time to reduce, fit and predict in one split.")
)

// NewScoreColumn returns a column for values of m.
func NewScoreColumn(name string, m *metric.Metric) result.Column {
	return chooseFormat(m).NewColumn(name, m.Title).WithHelp(m.Help)
}

// chooseFormat gives three decimals to a bounded metric, and significant digits to one in the outcome's units.
func chooseFormat(m *metric.Metric) result.Format {
	if math.IsInf(m.Max, 1) {
		return result.AsNumber
	}
	return result.AsScore
}

// NewLeakyColumn returns a column for the score, titled title, of a pipeline fitted before the rows were split.
func NewLeakyColumn(name, title string) result.Column {
	return result.AsScore.NewColumn(name, title+", leaky").WithHelp(
		"The score if the pipeline is fitted on all rows before they are split, as many papers do. It has seen the test rows, so do not quote it.")
}

// MakeBaselineGuide returns the baseline's line on a chart of m.
func (r *Report) MakeBaselineGuide(m *metric.Metric) []result.Guide {
	if score := r.Baseline.ComputeScore(m); !math.IsNaN(score) {
		return []result.Guide{{Label: "Baseline", Axis: "y", Value: score}}
	}
	return nil
}
