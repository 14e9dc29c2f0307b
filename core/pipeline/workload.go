package pipeline

import (
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// Workload estimates the time that pipelines take on data of some shape.
type Workload struct {
	shape dataset.Shape
	tags  dataset.InputTags
	// encodingFactor is the mean number of columns that one-hot encoding makes of each.
	encodingFactor float64
}

// NewWorkload describes fitting on rowFraction of d's rows. Text counts as the words that it will become.
func NewWorkload(d *dataset.Dataset, rowFraction float64) Workload {
	w := Workload{shape: d.Shape(), tags: d.InputTags()}
	extraColumnCount := 0.0
	for j := range d.Columns {
		c := &d.Columns[j]
		extraColumnCount += max(0, float64(len(c.Levels)-2))
		if c.Kind == table.Text {
			wordCount := 0.0
			for _, text := range c.Text {
				wordCount += float64(len(text)) / 9 // bytes for each word that is kept
			}
			w.shape.CellCount += wordCount
			w.shape.ColumnCount += min(wordCount, 30*math.Sqrt(wordCount)) // Heaps' law
		}
	}
	w.encodingFactor = 1 + extraColumnCount/w.shape.ColumnCount
	w.shape.RowCount *= rowFraction
	w.shape.CellCount *= rowFraction
	return w
}

// ColumnCount returns the number of columns, or an estimate of the number of words.
func (w Workload) ColumnCount() int { return int(w.shape.ColumnCount) }

// EstimateSeconds estimates the time to fit and test the pipelines once, sharing work as Fitter.FitAll does.
func (w Workload) EstimateSeconds(pipelines ...Pipeline) float64 {
	type fitKey struct{ prefix, step string }
	costs := map[fitKey]float64{}
	total := w.shape.CellCount * 5e-9 // to copy the rows
	for _, p := range pipelines {
		shape, prefix := w.shape, ""
		total += 1e-4 + shape.RowCount*(1+shape.ClassCount)*2e-8 // to score the prediction
		for _, step := range p {
			text := step.String()
			input, key := shape, fitKey{prefix, text}
			if w.tags&^step.Method.Accepts&dataset.Categories != 0 {
				input.ColumnCount, input.CellCount = shape.ColumnCount*w.encodingFactor, shape.CellCount*w.encodingFactor
			}
			if step.ResolvePathValue(int(shape.ColumnCount)) > 0 {
				key.step = step.WithSetting(step.Method.PathParameter, "any").String()
			}
			cost := step.EstimateSeconds(input)
			total += max(0, cost-costs[key])
			costs[key] = max(cost, costs[key])
			shape, prefix = estimateOutputShape(step, shape), prefix+"+"+text
		}
	}
	return total
}

func estimateOutputShape(step estimator.Spec, shape dataset.Shape) dataset.Shape {
	if step.Method.AddsRows {
		shape.RowCount, shape.CellCount = 1.4*shape.RowCount, 1.4*shape.CellCount
	}
	if !step.IsReducer() {
		return shape
	}
	columnCount := min(shape.ColumnCount, 2*math.Sqrt(shape.ColumnCount))
	if keep := step.KeepAmount(); keep != (estimator.KeepAmount{}) {
		columnCount = float64(keep.ResolveCount(int(shape.ColumnCount)))
	}
	if step.Method.Kind == estimator.SelectorKind {
		shape.CellCount = min(shape.CellCount, columnCount*shape.RowCount)
	} else {
		shape.CellCount = columnCount * shape.RowCount
	}
	shape.ColumnCount = columnCount
	return shape
}
