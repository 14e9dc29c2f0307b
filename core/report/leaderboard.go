package report

import (
	"slices"

	"pare/core/inference"
	"pare/core/resample"
	"pare/core/result"
)

// chartedCandidateCount is how many of the top candidates the leaderboard's chart shows.
const chartedCandidateCount = 10

// AddLeaderboard ranks the candidates.
func (r *Report) AddLeaderboard(res *result.Result, recommendation *inference.Recommendation) {
	score := NewScoreColumn("mean", r.Metric)
	t := res.AddTable("leaderboard", "Leaderboard", PipelineColumn, ModelColumn, DimensionsColumn, score, LowColumn, HighColumn,
		result.AsText.NewColumn("standing", "Against the best").WithHelp(
			"“As good” means that the data rule out a loss beyond the margin. “Cannot tell” means that they neither show a loss nor rule one out."))
	t.Note = "★ marks the chosen pipeline. The top scores are optimistic, being the top of many. The verdict's figure is corrected for that."
	top := res.AddTable("leaders", "The leading pipelines", PipelineColumn, score, LowColumn, HighColumn)
	failed := resample.FilterCandidates(r.Candidates, func(c Candidate) bool { return c.Failure != "" })
	for rank, c := range slices.Concat(r.RankCandidates(), r.RankWhere(Candidate.IsDropped), failed, []Candidate{r.Baseline}) {
		interval, title, name, decision := inference.ComputeScoreInterval(c, r.Metric), r.FormatPipeline(c), r.FormatCandidate(c), ""
		isChosen := recommendation.HasSignal && c == recommendation.Choice
		switch {
		case c == r.Baseline:
			title = "Baseline"
		case c.Failure != "":
			decision = "failed"
		case c.IsDropped():
			decision = "dropped after " + result.FormatCount(len(c.SplitResults), "split")
		case c == recommendation.Best:
			decision = "the best"
		default:
			decision = string(recommendation.ToBest[c].Decision)
		}
		if isChosen {
			name, title = "★ "+name, "★ "+title
		}
		t.AddRow(title, c.Model.Title(), c.Dimensions(), interval.Mean, interval.Low, interval.High, decision)
		if c != r.Baseline && c.IsComplete() && (rank < chartedCandidateCount || isChosen) {
			top.AddRow(name, interval.Mean, interval.Low, interval.High)
		}
	}
	res.Sections = append(res.Sections, result.Section{
		Tab: result.PipelinesTab, Title: "Leaderboard", Tables: []string{t.Name},
		Text: "Each pipeline is scored on rows that it has never seen. Where intervals overlap widely, the order is mostly luck.",
		Charts: []result.Chart{{Kind: result.Interval, Title: top.Title, Table: top.Name, X: "pipeline", Y: "mean", Low: "low", High: "high",
			Guides: r.makeNearbyBaselineGuide(top.Column("mean").Numbers)}},
	})
}

// makeNearbyBaselineGuide returns the baseline's line, unless it is so far from scores that it would compress their chart.
func (r *Report) makeNearbyBaselineGuide(scores []float64) []result.Guide {
	if len(scores) == 0 {
		return nil
	}
	low, high, baseline := slices.Min(scores), slices.Max(scores), r.ComputeScore(r.Baseline)
	if max(low-baseline, baseline-high) > max(0.15, high-low) {
		return nil
	}
	return r.MakeBaselineGuide(r.Metric)
}
