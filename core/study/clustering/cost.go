package clustering

import (
	"fmt"
	"strings"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/result"
	"pare/core/study"
)

// All costs are seconds on one core in a browser. Each task costs at least its messages.
const taskSeconds = 0.002

func (d *design) buildEstimate() study.Estimate {
	seconds := d.estimateTrialsSeconds()
	for _, v := range d.listVariants() {
		seconds += d.estimateSummarySeconds(v)
	}
	if d.hasVerdict {
		seconds += d.newReferenceSpec().estimateSeconds(d.data)
	}
	summary := fmt.Sprintf("%s of %s and %s will be clustered %s.",
		result.FormatCount(len(d.listVariants()), "variant"), result.FormatCount(d.data.RowCount, "row"), result.FormatCount(len(d.data.Columns), "column"), d.families[0].formatTrials())
	if d.sampleSize > 0 {
		summary += fmt.Sprintf(" They will be compared on a random sample of %s.", result.FormatCount(d.sampleSize, "row"))
	}
	return study.Estimate{Seconds: seconds, Summary: summary}
}

func (g *family) formatTrials() string {
	var phrases []string
	if counts := g.sweepCounts; len(counts) == 1 {
		phrases = append(phrases, fmt.Sprintf("into %d clusters", counts[0]))
	} else if len(counts) > 1 && counts[1] == counts[0]+1 {
		phrases = append(phrases, fmt.Sprintf("at every cluster count from %d to %d", counts[0], counts[len(counts)-1]))
	} else if len(counts) > 1 {
		phrases = append(phrases, fmt.Sprintf("at %d cluster counts from %d to %d", len(counts), counts[0], counts[len(counts)-1]))
	}
	if g.comparedCount > 0 {
		phrases = append(phrases, fmt.Sprintf("%d times into %d clusters", g.repeatCount, g.comparedCount))
	} else if g.repeatCount > 0 {
		phrases = append(phrases, fmt.Sprintf("%d times at the count chosen by the test for groups", g.repeatCount))
	}
	return strings.Join(phrases, ", and ")
}

// estimateShape is the size of the variant's space: a guess, until it has been described.
func (d *design) estimateShape(v *variant) dataset.Shape {
	rows, columns := v.space.DistinctCount, v.space.Dimensions
	if columns == 0 {
		rows, columns = min(d.countComparedRows(), d.distinctCount), pipeline.NewWorkload(d.data, 1).ColumnCount()
		if len(v.reducer) > 0 {
			keep := v.reducer[0].Settings.KeepAmount("keep")
			keep.Fraction /= 2
			columns = min(rows, keep.ResolveCount(columns))
		}
	}
	if isWide(rows, columns) && d.distance != metric.Manhattan {
		columns = rows
	}
	return dataset.Shape{RowCount: float64(rows), ColumnCount: float64(columns), CellCount: float64(rows) * float64(columns)}
}

// estimateTrialsSeconds covers every task after the first stage.
func (d *design) estimateTrialsSeconds() (seconds float64) {
	for _, v := range d.listVariants() {
		seconds += d.estimateSummarySeconds(v) // workers cache only a few spaces, and compute each again
		models := d.listTrialSpecs(v)
		for _, model := range models {
			seconds += taskSeconds + model.EstimateSeconds(d.estimateShape(v))
		}
		if seconds += d.estimateScoreSeconds(v, len(models)); d.hasVerdict && len(v.reducer) > 0 {
			seconds += d.estimateScoreSeconds(v.getUnreduced(), len(models))
		}
	}
	if g := d.families[0]; d.hasVerdict {
		seconds += d.estimateFinalSeconds(g.variants[len(g.variants)-1])
	}
	return seconds
}

func (d *design) estimateSummarySeconds(v *variant) float64 {
	return taskSeconds + pipeline.NewWorkload(d.data, 1).EstimateSeconds(v.getPipeline())
}

// listTrialSpecs returns the clusterer for each of v.listTrialCounts.
func (d *design) listTrialSpecs(v *variant) (models []estimator.Spec) {
	for i, count := range v.listTrialCounts() {
		if models = append(models, v.model.WithSetting("clusters", count)); d.isPaper && i < len(v.sweepCounts) {
			models[i] = models[i].WithSetting("starts", d.startCount)
		}
	}
	return models
}

// estimateScoreSeconds is for that many labelings in the variant's space.
func (d *design) estimateScoreSeconds(v *variant, labelings int) float64 {
	return taskSeconds + estimateSilhouetteSeconds(d.estimateShape(v), labelings)
}

func estimateSilhouetteSeconds(shape dataset.Shape, labelings int) float64 {
	linearSeconds := float64(labelings) * shape.RowCount * 4e-7
	if shape.ColumnCount == 1 {
		return linearSeconds
	}
	return linearSeconds + shape.RowCount*shape.RowCount*((shape.ColumnCount+4)*1.5e-10+float64(labelings)*3e-11)
}

func (d *design) estimateFinalSeconds(v *variant) float64 {
	models := d.listTrialSpecs(v)
	shape := d.estimateShape(v)
	shape.RowCount *= float64(d.data.RowCount) / float64(d.countComparedRows())
	shape.ColumnCount = max(shape.ColumnCount, float64(v.space.Dimensions))
	return d.estimateSummarySeconds(v) + 2*models[len(models)-1].EstimateSeconds(shape) + 2*d.estimateScoreSeconds(v, 1)
}
