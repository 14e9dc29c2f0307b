package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"pare/core/inference"
	"pare/core/resample"
	"pare/core/result"
)

// AddSizeCurve draws the best score at each number of required columns, with its interval.
// requestedSize is the value of result.SizeSetting, or 0.
func (r *Report) AddSizeCurve(res *result.Result, rec *inference.Recommendation, requestedSize int) {
	if size := inference.RoundSize(rec.Choice); requestedSize > 0 && rec.HasSignal && size != requestedSize {
		res.AddWarning(fmt.Sprintf("The size curve has no point to choose at %s, so this result is for %s.", result.FormatCount(requestedSize, r.featureNoun()), result.FormatInteger(size)))
	}
	curve := r.ListSizeCurve(rec)
	if len(curve) < 2 {
		return
	}
	t := res.AddTable("size_curve", "Best score by number of columns", sizeColumn, NewScoreColumn("mean", r.Metric), LowColumn, HighColumn, PipelineColumn, ModelColumn)
	for _, point := range curve {
		interval := inference.ComputeScoreInterval(point.Candidate, r.Metric)
		t.AddRow(point.Size, interval.Mean, interval.Low, interval.High, point.Candidate.Pipeline.String(), point.Candidate.Model.String())
	}
	chart := r.newSizeCurveChart(t)
	chart.Low, chart.High, chart.Note = "low", "high", "The best pipeline at each size, with its 95 % CI, before the correction for choosing."
	if rec.HasSignal {
		chart.Guides = append(chart.Guides, result.Guide{Label: "Recommended", Axis: "x", Value: float64(inference.RoundSize(cmp.Or(rec.Recommended, rec.Choice)))})
	}
	if rec.IsUserChoice() {
		chart.Guides = append(chart.Guides, result.Guide{Label: "Your choice", Axis: "x", Value: float64(inference.RoundSize(rec.Choice))})
	}
	if len(rec.SizeOptions) > 1 {
		chart.Setting = result.SizeSetting
	}
	res.Sections = slices.Insert(res.Sections, 0, result.Section{Tab: result.AnswerTab, Title: sizeCurveTitle, Charts: []result.Chart{chart}})
}

const sizeCurveTitle = "How many columns it takes"

var sizeColumn = result.AsCount.NewColumn("columns", "Columns needed")

func (r *Report) newSizeCurveChart(t *result.Table) result.Chart {
	return result.Chart{Kind: result.Line, Title: t.Title, Table: t.Name, X: "columns", Y: "mean", LogX: true, Guides: r.makeNearbyBaselineGuide(t.Column("mean").Numbers)}
}

// addProvisionalCurve draws the best score so far at each size. leaders must be ranked, best first.
func (r *Report) addProvisionalCurve(res *result.Result, leaders []Candidate) {
	t := result.NewTable("size_curve", "Best score so far by number of columns", sizeColumn, NewScoreColumn("mean", r.Metric))
	for _, c := range leaders {
		if size := inference.RoundSize(c); !slices.Contains(t.Columns[0].Numbers, float64(size)) {
			t.AddRow(size, r.ComputeScore(c))
		}
	}
	if t.Len() > 1 {
		res.Tables = append(res.Tables, t)
		res.Sections = append(res.Sections, result.Section{Tab: result.AnswerTab, Title: sizeCurveTitle, Charts: []result.Chart{r.newSizeCurveChart(t)}})
	}
}

// AddSizeChart draws the score against the number of columns, for each method and model. It opens on the model of lead.
func (r *Report) AddSizeChart(res *result.Result, lead Candidate) {
	// A score from a few folds is not comparable with the others.
	splitCount := 0
	for _, c := range r.Candidates {
		splitCount = max(splitCount, min(len(c.SplitResults), r.Plan.FoldCount))
	}
	isShown := func(c Candidate) bool { return c.HasScore() && 2*len(c.SplitResults) > splitCount }
	shown := resample.FilterCandidates(r.Candidates, isShown)
	if !slices.ContainsFunc(shown, Candidate.IsReduced) {
		return
	}
	t := res.AddTable("by_size", "Score by number of columns", MethodColumn, ModelColumn, DimensionsColumn, NewScoreColumn("mean", r.Metric))
	if r.Screening != nil {
		slices.SortStableFunc(shown, func(a, b Candidate) int { return int(math.Round(a.Dimensions() - b.Dimensions())) })
	}
	// The chart opens on the model of the table's first row.
	leadingModel := lead.Model.String()
	for _, isLeading := range []bool{true, false} {
		for _, c := range shown {
			if (c.Model.String() == leadingModel) == isLeading {
				t.AddRow(c.Pipeline.DeleteSteps(onlyWeightsRows).FamilyTitle(), c.Model.Title(), c.Dimensions(), r.ComputeScore(c))
			}
		}
	}
	res.Sections = append(res.Sections, result.Section{
		Tab: result.PipelinesTab, Title: "Selectors compared",
		Text: "Each line is one way to keep fewer columns, under the chosen model.",
		Charts: []result.Chart{{Kind: result.Line, Title: t.Title, Table: t.Name, X: "dimensions", Y: "mean", Series: "method", Pick: "model",
			LogX: true, Guides: r.makeNearbyBaselineGuide(t.Column("mean").Numbers)}},
	})
}
