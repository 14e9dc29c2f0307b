package evaluate

import (
	"context"
	"math"
	"slices"

	"pare/core/kernel"
	"pare/core/table"
	"pare/core/task"
)

// MinSubstituteCorrelation is the absolute correlation from which one column can replace another.
const MinSubstituteCorrelation = 0.9

type substitutesInput struct {
	Source Source
	Names  []string
}

// FindSubstitutes returns, for each named numeric column, the others that are highly correlated with it, highest first.
func (e *Evaluator) FindSubstitutes(names []string) ([][]string, error) {
	return substitutesTask.RunTask(e.Scheduler, substitutesInput{e.Source, names}, e.Data.Shape().CellCount*3e-8)
}

var substitutesTask = task.DefineKind("near-duplicates", func(ctx context.Context, env *task.Env, in substitutesInput) ([][]string, error) {
	d, err := in.Source.LoadLabelled(env)
	if err != nil {
		return nil, err
	}
	type match struct {
		name        string
		correlation float64
	}
	unitVectors, matches := make([][]float64, len(in.Names)), make([][]match, len(in.Names))
	for j := range d.Columns {
		if k := slices.Index(in.Names, d.Columns[j].Name); k >= 0 {
			unitVectors[k] = normalizeColumn(&d.Columns[j], make([]float64, d.RowCount))
		}
	}
	scratch := make([]float64, d.RowCount)
	for j := range d.Columns {
		vector := normalizeColumn(&d.Columns[j], scratch)
		for k := range unitVectors {
			if vector == nil || unitVectors[k] == nil || d.Columns[j].Name == in.Names[k] {
				continue
			}
			if correlation := math.Abs(kernel.Dot(vector, unitVectors[k])); correlation >= MinSubstituteCorrelation {
				matches[k] = append(matches[k], match{d.Columns[j].Name, correlation})
			}
		}
	}
	substitutes := make([][]string, len(in.Names))
	for k := range matches {
		slices.SortStableFunc(matches[k], func(a, b match) int { return int(math.Round(1e9 * (b.correlation - a.correlation))) })
		for _, m := range matches[k] {
			substitutes[k] = append(substitutes[k], m.name)
		}
	}
	return substitutes, ctx.Err()
})

// normalizeColumn writes a dense column to output, centred and scaled to length 1, with
// missing values at the mean. It returns nil where a correlation is undefined.
func normalizeColumn(c *table.Column, output []float64) []float64 {
	if c.Sparse || c.Kind == table.Text || len(c.Levels) > 2 {
		return nil
	}
	sum, knownCount := 0.0, 0.0
	for _, v := range c.Values {
		if !math.IsNaN(v) {
			sum, knownCount = sum+v, knownCount+1
		}
	}
	for i, v := range c.Values {
		if output[i] = v - sum/knownCount; math.IsNaN(v) {
			output[i] = 0
		}
	}
	length := math.Sqrt(kernel.Dot(output, output))
	if length <= 1e-12*math.Abs(sum) {
		return nil
	}
	kernel.ScaleVector(1/length, output)
	return output
}
