package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/evaluate"
	"pare/core/inference"
	"pare/core/result"
)

// AddVerdict writes the verdict and the tables "recommendation" and "alternatives". refit is the choice fitted on all rows.
func (r *Report) AddVerdict(res *result.Result, rec *inference.Recommendation, refit *evaluate.RefitSummary) {
	t := res.AddTable("recommendation", "The recommended pipeline", PipelineColumn, ModelColumn, DimensionsColumn, NewScoreColumn("mean", r.Metric),
		result.AsScore.NewColumn("corrected", "Corrected for the search"), LowColumn, HighColumn)
	if !rec.HasSignal {
		r.AddNoSignalVerdict(res, rec)
		return
	}
	choice := rec.Choice
	t.AddRow(choice.Pipeline.String(), choice.Model.String(), choice.Dimensions(), r.ComputeScore(choice), rec.Corrected.Mean, rec.Corrected.Low, rec.Corrected.High)
	res.Answer = &result.Answer{PipelineTitle: formatShortTitle(choice), Size: inference.RoundSize(choice), RecommendedSize: inference.RoundSize(cmp.Or(rec.Recommended, choice))}
	for _, option := range rec.SizeOptions {
		res.Answer.SizeOptions = append(res.Answer.SizeOptions, result.SizeOption{Size: option.Size, ScoreLines: r.describeScore(option.Corrected, option.Candidate != rec.Recommended)})
	}
	res.Verdict = slices.Concat(res.Verdict, []string{r.describeChoice(rec, refit)}, r.describeScore(rec.Corrected, rec.IsUserChoice()))
	r.addColumnNames(res, choice, refit)
	res.AddDetail("The pipeline is “%s”.", r.FormatCandidate(choice))
	if rec.IsUserChoice() {
		res.AddDetail("Pare recommends %s.", r.describeSize(rec.Recommended))
		if worstEnd := min(r.Metric.ToUtility(rec.Corrected.Low), r.Metric.ToUtility(rec.Corrected.High)); worstEnd <= r.Metric.ToUtility(r.ComputeScore(r.Baseline)) {
			res.AddWarning("At the size that you chose, the pipeline is not shown to beat the baseline.")
		}
	}
	if choice != rec.Best {
		addSentence := res.AddDetail
		if rec.ToBest[choice].Decision == inference.Inferior {
			addSentence = res.AddSummary
		}
		addSentence("Against the best, %s, its estimated loss is %s: %s.", r.describeSize(rec.Best), r.formatLoss(rec.ToBest[choice]), r.describeLossDecision(rec.ToBest[choice]))
	}
	if shown := rec.SmallestNonInferior; shown != nil && shown != rec.Best && inference.CompareSizes(shown, choice) > 0 {
		res.AddDetail("The smallest pipeline that is shown to be as good as the best is %s.", r.describeSize(shown))
	}
	r.addAlternatives(res, rec)
}

// formatShortTitle names a candidate's reducer and model, without settings or preprocessing.
func formatShortTitle(c Candidate) string {
	if reducer := c.Pipeline.Reducer(); reducer != nil {
		return reducer.Method.Title + " → " + c.Model.Method.Title
	}
	return c.Model.Method.Title
}

// describeScore returns the verdict's second and third sentences: the corrected score, and its interval.
func (r *Report) describeScore(corrected inference.Interval, isUserChoice bool) []string {
	correction := ""
	if isUserChoice {
		correction = ", corrected for your choice over the whole curve"
	} else if count := len(r.Candidates); count > 1 {
		correction = ", corrected for choosing among " + result.FormatCount(count, "pipeline")
	}
	low, high := r.FormatScore(corrected.Low), r.FormatScore(corrected.High)
	interval := "Its 95 % CI is " + low + " to " + high
	if low == high {
		interval = "Both ends of its 95 % CI round to " + low
	}
	return []string{
		fmt.Sprintf("On new rows, expect %s of about %s; %s.", r.MetricName(), r.FormatScore(corrected.Mean), r.describeBaseline()),
		interval + correction + ".",
	}
}

// describeSize writes "0.912 with 8 columns".
func (r *Report) describeSize(c Candidate) string {
	size := "every word"
	if count := c.RequiredCount(); !math.IsInf(count, 1) {
		size = result.FormatCount(int(math.Round(count)), r.featureNoun())
	}
	return r.FormatScore(r.ComputeScore(c)) + " with " + size
}

func (r *Report) featureNoun() string {
	if r.Plan.Data.InputTags()&dataset.Text != 0 {
		return "word"
	}
	return "column"
}

// formatLoss writes a difference from the best as a loss, with its interval.
func (r *Report) formatLoss(d inference.Difference) string {
	return fmt.Sprintf("%s (%s)", r.FormatScore(-d.Mean), formatInterval(inference.Interval{Low: -d.High, High: -d.Low}, r.Metric))
}

func (r *Report) describeLossDecision(d inference.Difference) string {
	switch d.Decision {
	case inference.NonInferior, inference.Superior:
		return "it is as good, within a margin of " + r.FormatScore(r.Margin)
	case inference.Inferior:
		return "the loss is real"
	}
	return "the data cannot tell whether there is one"
}

// listsAllRequiredColumns reports whether the selected names are all that the refitted choice reads.
func listsAllRequiredColumns(choice Candidate, refit *evaluate.RefitSummary) bool {
	return !choice.IsProjected() && len(refit.SelectedNames) > 0 && refit.RequiredCount <= float64(len(refit.SelectedNames)+refit.UnsupportedCount)
}

// describeChoice returns the headline, which says what to keep.
func (r *Report) describeChoice(rec *inference.Recommendation, refit *evaluate.RefitSummary) string {
	unit := "of your " + r.formatColumnCount()
	if r.featureNoun() == "word" {
		unit = "of the words"
	}
	quality := "about as well as the best pipeline"
	switch {
	case len(r.Candidates) == 1:
		quality = "better than guessing"
	case rec.Choice == rec.Best:
		quality = "best of all that was tried"
	case -rec.ToBest[rec.Choice].Mean > rec.Tolerance+1e-9:
		quality = "about as well as any within your limit"
	}
	count, isSelection := len(refit.SelectedNames)+refit.UnsupportedCount, listsAllRequiredColumns(rec.Choice, refit)
	components := result.FormatCount(int(math.Round(rec.Choice.Dimensions())), "component")
	switch {
	case rec.IsUserChoice() && isSelection:
		return fmt.Sprintf("You chose %s %s to predict %s.", result.FormatInteger(count), unit, r.OutcomeName())
	case rec.IsUserChoice():
		return fmt.Sprintf("You chose a pipeline that needs %s to predict %s.", result.FormatCount(inference.RoundSize(rec.Choice), r.featureNoun()), r.OutcomeName())
	case rec.Choice.IsProjected():
		return fmt.Sprintf("Reduced to %s, your data predict %s %s.", components, r.OutcomeName(), quality)
	case isSelection && count == 1:
		return fmt.Sprintf("One %s, %s, predicts %s %s.", unit, refit.SelectedNames[0], r.OutcomeName(), quality)
	case isSelection:
		return fmt.Sprintf("%s %s predict %s %s.", result.FormatInteger(count), unit, r.OutcomeName(), quality)
	case slices.ContainsFunc(r.Candidates, Candidate.IsReduced):
		return fmt.Sprintf("Keep all of your columns: no smaller set predicts %s within %s of the best score.", r.OutcomeName(), r.FormatScore(rec.Tolerance))
	}
	return fmt.Sprintf("“%s” predicts %s %s.", formatShortTitle(rec.Choice), r.OutcomeName(), quality)
}

// addColumnNames names the selected columns, in res.Answer and in the verdict.
func (r *Report) addColumnNames(res *result.Result, choice Candidate, refit *evaluate.RefitSummary) {
	if !listsAllRequiredColumns(choice, refit) {
		return
	}
	res.Answer.ColumnNames = refit.SelectedNames
	switch names := result.FormatList(refit.SelectedNames, 12); {
	case refit.UnsupportedCount > 0:
		res.AddSummary("The evidence is for %s; the pipeline takes %s only to fill its size.", names, result.FormatCount(refit.UnsupportedCount, "further "+r.featureNoun()))
	case len(refit.SelectedNames) > 1:
		res.AddDetail("The %ss are %s.", r.featureNoun(), names)
	default:
		res.AddDetail("The %s is %s.", r.featureNoun(), names)
	}
}

// addAlternatives sets the choice beside the smallest that is shown to be as good, the best, and the best on all columns.
func (r *Report) addAlternatives(res *result.Result, rec *inference.Recommendation) {
	if len(r.Candidates) == 1 {
		return
	}
	t := res.AddTable("alternatives", "The recommendation and its alternatives", result.AsText.NewColumn("option", "Option"), PipelineColumn, ModelColumn,
		result.AsNumber.NewColumn("columns", "Columns needed"), NewScoreColumn("mean", r.Metric),
		result.AsScore.NewColumn("loss", "Loss").WithHelp("The estimated loss against the best, paired by fold."), LowColumn, HighColumn, result.AsText.NewColumn("standing", "Against the best"))
	addRow := func(option string, c Candidate) {
		d, decision := rec.ToBest[c], string(rec.ToBest[c].Decision)
		if c == rec.Best {
			d.Low, d.High, decision = math.NaN(), math.NaN(), "the best"
		}
		count := c.RequiredCount()
		if math.IsInf(count, 1) {
			count = c.Dimensions()
		}
		t.AddRow(option, r.FormatPipeline(c), c.Model.Title(), count, r.ComputeScore(c), 0-d.Mean, 0-d.High, 0-d.Low, decision)
	}
	if rec.IsUserChoice() {
		addRow("Your choice", rec.Choice)
	}
	addRow("Recommended", cmp.Or(rec.Recommended, rec.Choice))
	if rec.SmallestNonInferior != nil {
		addRow("Smallest shown to be as good", rec.SmallestNonInferior)
	}
	addRow("Best", rec.Best)
	ranked := r.RankCandidates()
	if i := slices.IndexFunc(ranked, func(c Candidate) bool { return !c.IsReduced() }); i >= 0 {
		addRow("Best on all columns", ranked[i])
	}
	res.Sections = append(res.Sections, result.Section{Tab: result.PipelinesTab, Title: "Alternatives", Tables: []string{t.Name},
		Text: fmt.Sprintf("The recommended pipeline is the smallest whose estimated loss is within the tolerance of %s. “As good” is stricter: the interval rules out a loss above %s.",
			r.FormatScore(rec.Tolerance), r.FormatScore(r.Margin))})
}

// AddNoSignalVerdict writes the verdict where nothing is recommended.
func (r *Report) AddNoSignalVerdict(res *result.Result, rec *inference.Recommendation) {
	limit := ""
	if rec.MaxFeatureCount > 0 {
		limit = " within the limit of " + result.FormatCount(rec.MaxFeatureCount, r.featureNoun())
	}
	switch {
	case len(rec.Eligible) == 0:
		res.AddSummary("No pipeline is%s: add a selector that keeps that many, or raise the limit.", limit)
		return
	case rec.IsPromising:
		res.AddSummary("The data cannot tell whether %s can be predicted%s: the top scores are promising, but too few rows stand behind them for so many tries.", r.OutcomeName(), limit)
	default:
		res.AddSummary("Nothing%s beats the baseline: no pipeline is shown to predict %s better than guessing.", limit, r.OutcomeName())
	}
	if len(r.Candidates) == 1 {
		res.AddSummary("Its %s is %s (%s); %s.", r.MetricName(), r.FormatScore(rec.Corrected.Mean), formatInterval(rec.Corrected, r.Metric), r.describeBaseline())
		return
	}
	res.AddSummary("The top %s%s is %s, and %s once corrected for choosing among %s (%s); %s.", r.MetricName(), limit, r.FormatScore(r.ComputeScore(rec.Eligible[0])),
		r.FormatScore(rec.Corrected.Mean), result.FormatCount(len(r.Candidates), "pipeline"), formatInterval(rec.Corrected, r.Metric), r.describeBaseline())
	if rec.Best != rec.Eligible[0] {
		res.AddSummary("Without the limit, the top score is %s.", r.describeSize(rec.Best))
	}
}

// DescribeRecommendation returns the sentences of the methods paragraph on what was compared and what was chosen.
func (r *Report) DescribeRecommendation(rec *inference.Recommendation) string {
	text := "We tested " + result.FormatCount(len(r.Candidates), "pipeline")
	if r.Screening != nil {
		text += fmt.Sprintf(" of feature selectors, sizes and models, of which %d were tested on every split and the rest were dropped early", len(r.RankCandidates()))
	}
	if rec.MaxFeatureCount > 0 {
		text += ", with a limit of " + result.FormatCount(rec.MaxFeatureCount, r.featureNoun())
	}
	const correction = "by the bootstrap of Tsamardinos, Greasidou and Borboudakis (2018)"
	switch {
	case len(rec.Eligible) == 0:
		return text + ". None was within the limit, so none is recommended."
	case !rec.HasSignal:
		return text + ". None is recommended: the interval of the score, corrected for the choice " + correction + ", did not clear the baseline."
	}
	if rec.IsUserChoice() {
		text += fmt.Sprintf(". We chose the best pipeline of %s (%s) after seeing the score at each size; its score is lowered by the optimism of choosing the top score over all sizes, estimated %s.",
			result.FormatCount(inference.RoundSize(rec.Choice), r.featureNoun()), rec.Choice.FullPipeline().Title(), correction)
	} else {
		text += fmt.Sprintf(". We recommend the smallest whose estimated loss against the best%s was at most %s (%s); its score is corrected for that choice %s.",
			map[bool]string{true: " within the limit"}[rec.MaxFeatureCount > 0], r.FormatScore(rec.Tolerance), rec.Choice.FullPipeline().Title(), correction)
	}
	if rec.Choice != rec.Best {
		text += fmt.Sprintf(" Its loss against the best was %s; the decision of that comparison was “%s”.", r.formatLoss(rec.ToBest[rec.Choice]), rec.ToBest[rec.Choice].Decision)
	}
	return text
}

// AddProvisionalResult shows the answer so far, from the candidates that have finished the most splits.
func (r *Report) AddProvisionalResult(res *result.Result, criteria inference.Criteria) {
	splitCount := 0
	for _, c := range r.Candidates {
		if c.HasScore() && criteria.IsWithinLimit(c) {
			splitCount = max(splitCount, min(len(c.SplitResults), r.Plan.FoldCount))
		}
	}
	if splitCount == 0 {
		return
	}
	leaders := r.RankWhere(func(c Candidate) bool {
		return c.HasScore() && 2*len(c.SplitResults) > splitCount && criteria.IsWithinLimit(c)
	})
	choice := r.ChooseCandidate(leaders, criteria.Tolerance)
	res.AddSummary("So far, %s reaches %s.", r.MetricName(), r.describeSize(choice))
	res.AddSummary("The leading pipeline is “%s”.", formatShortTitle(choice))
	res.AddSummary("This is provisional, and not yet corrected for the search; %s.", r.describeBaseline())
	r.addProvisionalCurve(res, leaders)
}
