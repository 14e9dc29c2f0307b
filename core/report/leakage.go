package report

import (
	"math"
	"slices"

	"pare/core/metric"
	"pare/core/resample"
	"pare/core/result"
)

// FindLeakyScore returns a candidate's score when its pipeline is fitted on all rows, which for an empty pipeline is its own.
func (r *Report) FindLeakyScore(c Candidate, m *metric.Metric) float64 {
	if len(c.Pipeline) == 0 && r.Leakage != nil {
		return c.ComputeScore(m)
	}
	return r.Leakage[c].FindScore(m)
}

// chartedLeakCount is how many of the most inflated candidates the leakage chart shows.
const chartedLeakCount = 6

// AddLeakage sets each leaky score beside the honest one, and adds to the verdict where the inflation passes the margin.
func (r *Report) AddLeakage(res *result.Result) {
	computeInflation := func(c Candidate) float64 {
		return r.Metric.ToUtility(r.Leakage[c].FindScore(r.Metric) - r.ComputeScore(c))
	}
	for _, c := range r.Candidates {
		if baseline := r.Leakage[c]; baseline != nil && baseline.Failure != "" && c.Failure == "" {
			res.AddNotices("Part of the leakage meter failed because of " + baseline.Failure + ".")
		}
	}
	measured := resample.FilterCandidates(r.Candidates, func(c Candidate) bool { return !math.IsNaN(computeInflation(c)) })
	if len(measured) == 0 {
		return
	}
	slices.SortStableFunc(measured, func(a, b Candidate) int { return int(math.Round(1e6 * (computeInflation(b) - computeInflation(a)))) })
	t := res.AddTable("leakage", "Honest and leaky scores", PipelineColumn, ModelColumn, NewScoreColumn("honest", r.Metric),
		NewLeakyColumn("leaky", r.Metric.Title), result.AsScore.NewColumn("inflation", "Inflation"))
	bars := res.AddTable("leakage_bars", t.Title, PipelineColumn, result.AsText.NewColumn("way", "Fitted"), NewScoreColumn("score", r.Metric))
	for i, c := range measured {
		honest, leaky := r.ComputeScore(c), r.Leakage[c].FindScore(r.Metric)
		t.AddRow(r.FormatPipeline(c), c.Model.Title(), honest, leaky, computeInflation(c))
		if i < chartedLeakCount {
			bars.AddRow(r.FormatCandidate(c), "Inside each fold (honest)", honest)
			bars.AddRow(r.FormatCandidate(c), "On all rows (leaky)", leaky)
		}
	}
	if i := slices.IndexFunc(measured, func(c Candidate) bool { return c.Pipeline.CanLeakTarget() }); i >= 0 && computeInflation(measured[i]) > r.Margin {
		worst := measured[i]
		addSentence := res.AddSummary
		if res.Answer != nil || len(res.Details) > 0 {
			addSentence = res.AddDetail
		}
		addSentence("Leakage meter: fitted on all rows before splitting, “%s” would seem to score %s, where its honest score is %s.",
			r.FormatCandidate(worst), r.FormatScore(r.Leakage[worst].FindScore(r.Metric)), r.FormatScore(r.ComputeScore(worst)))
	}
	res.Sections = append(res.Sections, result.Section{
		Tab: result.DiagnosticsTab, Title: "Leakage meter", Tables: []string{t.Name},
		Text: "Choosing columns or oversampling before the rows are split lets a pipeline see its test rows. " +
			"Pare does that here on purpose, to show how much it would inflate the score. No other figure is made this way.",
		Charts: []result.Chart{{Kind: result.Bar, Title: "Where leakage inflates most", Table: bars.Name, X: "pipeline", Y: "score", Series: "way",
			Guides: r.MakeBaselineGuide(r.Metric)}},
	})
}
