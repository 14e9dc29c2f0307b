package report

import (
	"slices"

	"pare/core/evaluate"
	"pare/core/result"
)

const permutationBinCount = 20

// AddPermutationTest reports runs, whose element 0 is for the real outcome, or offers the test if there are none.
func (r *Report) AddPermutationTest(res *result.Result, runs []evaluate.PermutationBaseline) {
	if len(runs) == 0 {
		res.FollowUps = append(res.FollowUps, result.FollowUp{Title: "Run a permutation test", Settings: map[string]string{"permutations": "99"},
			Help: "Chooses the best pipeline again 99 times with the outcomes shuffled, to see how often luck alone scores as well."})
		return
	}
	var scores []float64
	observed, exceedCount := runs[0].Score, 0
	for i, run := range runs {
		if run.Failure != "" {
			if res.AddNotices("A permutation failed, and is not counted, because of " + run.Failure + "."); i == 0 {
				return
			}
		} else if i > 0 {
			if scores = append(scores, run.Score); r.Metric.ToUtility(run.Score-observed) > -1e-12 {
				exceedCount++
			}
		}
	}
	p := float64(exceedCount+1) / float64(len(scores)+1)
	res.AddSummary("Permutation test: in %d of %d runs with shuffled outcomes, the best pipeline reached the top score with the real ones (p = %s).",
		exceedCount, len(scores), result.AsPValue.FormatValue(p))
	res.AddTable("permutation_test", "Permutation test", NewScoreColumn("observed", r.Metric), result.AsCount.NewColumn("runs", "Runs"),
		result.AsPValue.NewColumn("p", "p")).AddRow(observed, len(scores), p)
	low, high := slices.Min(append(scores, observed)), slices.Max(append(scores, observed))
	width, counts := max(high-low, 1e-9)/permutationBinCount, make([]int, permutationBinCount+1)
	for _, score := range scores {
		counts[int((score-low)/width+0.5)]++
	}
	t := res.AddTable("permutations", "Top scores with shuffled outcomes", NewScoreColumn("score", r.Metric), result.AsCount.NewColumn("runs", "Runs"))
	for bin, count := range counts {
		t.AddRow(low+float64(bin)*width, count)
	}
	res.Sections = append(res.Sections, result.Section{
		Tab: result.DiagnosticsTab, Title: "Permutation test", Text: "Shuffling the outcomes destroys any real link with the columns, so these are the scores of luck alone. Each run chooses its own best pipeline, from your grid or from the quicker families of the search.",
		Charts: []result.Chart{{Kind: result.Line, Title: t.Title, Table: t.Name, X: "score", Y: "runs",
			Guides: []result.Guide{{Label: "Real outcomes", Axis: "x", Value: observed}}}},
	})
}
