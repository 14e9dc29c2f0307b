package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"pare/core/inference"
	"pare/core/metric"
	"pare/core/result"
	"pare/core/table"
)

// FormatScore writes a value of the selection metric.
func (r *Report) FormatScore(v float64) string { return chooseFormat(r.Metric).FormatValue(v) }

// MetricName is the selection metric's title for the middle of a sentence.
func (r *Report) MetricName() string {
	if title := r.Metric.Title; title != strings.ToUpper(title) {
		return strings.ToLower(title)
	}
	return r.Metric.Title
}

// OutcomeName is quoted, since a name such as "class" or "y" would read as part of the sentence.
func (r *Report) OutcomeName() string { return "“" + r.Table.FindByRole(table.Outcome).Name + "”" }

// formatInterval writes an interval's ends, to follow its mean.
func formatInterval(i inference.Interval, m *metric.Metric) string {
	if math.IsNaN(i.Low) {
		return "too few rows for an interval"
	}
	return fmt.Sprintf("95 %% interval %s to %s", chooseFormat(m).FormatValue(i.Low), chooseFormat(m).FormatValue(i.High))
}

// FormatDecision writes a clause such as "A is better than B".
func FormatDecision(subject string, decision inference.TestDecision, object string) string {
	return fmt.Sprintf(map[inference.TestDecision]string{
		inference.Superior:     "%s is better than %s",
		inference.NonInferior:  "%s is as good as %s",
		inference.Inferior:     "%s is worse than %s",
		inference.Inconclusive: "the data cannot tell whether %s is as good as %s",
	}[decision], subject, object)
}

// FormatDifference is FormatDecision with the difference in m and its interval.
func FormatDifference(subject string, d inference.Difference, object string, m *metric.Metric) string {
	sign := ""
	if d.Mean >= 0.0005 {
		sign = "+"
	}
	return FormatDecision(subject, d.Decision, object) + fmt.Sprintf(" (%s%s, %s)", sign, chooseFormat(m).FormatValue(d.Mean), formatInterval(d.Interval, m))
}

// CapitalizeFirst returns a sentence with its first letter, which is ASCII, in upper case. sentence may be empty.
func CapitalizeFirst(sentence string) string {
	end := min(1, len(sentence))
	return strings.ToUpper(sentence[:end]) + sentence[end:]
}

// describeBaseline says what the baseline does and scores.
func (r *Report) describeBaseline() string {
	d, score := r.Plan.Data, r.FormatScore(r.ComputeScore(r.Baseline))
	if d.Values != nil {
		return "always predicting the mean gives " + score
	}
	counts := d.ClassCounts()
	return fmt.Sprintf("always guessing “%s” gives %s", d.Classes[slices.Index(counts, slices.Max(counts))], score)
}

// DescribePositiveClass returns a phrase that names the positive class, with a leading space, or "".
func (r *Report) DescribePositiveClass() string {
	if r.Plan.PositiveClass == metric.EveryClass {
		return ""
	}
	return fmt.Sprintf(" with “%s” as the positive class", r.Plan.Data.Classes[r.Plan.PositiveClass])
}

// formatColumnCount returns "30 columns" for the features of the data set.
func (r *Report) formatColumnCount() string {
	return result.FormatCount(len(r.Plan.Data.Columns), "column")
}
