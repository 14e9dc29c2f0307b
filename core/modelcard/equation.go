// Package modelcard describes a fitted pipeline in numbers: its equation and odds
// ratios, what its predictions depend on, and how well they perform.
package modelcard

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pare/core/calibration"
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/pipeline"
	"pare/core/table"
)

// Equation is a linear pipeline as a function of its input columns. Output k is Intercepts[k] plus
// each term's value times its Coefficients[k]. For a numeric target there is one output.
// For classes, output k is the score of class k minus that of class 0.
type Equation struct {
	Intercepts []float64
	Columns    []ColumnTerms
}

// ColumnTerms holds the terms of one input column.
type ColumnTerms struct {
	ColumnIndex int
	// LogUnit, if not 0, is the c by which a number x enters as sign(x) × ln(1 + |x| / c).
	LogUnit float64
	// Terms has one element for a number, and one for each level but the most frequent for a category.
	Terms []Term
	// MissingContributions[k] replaces the column's terms in output k where its value is missing.
	MissingContributions []float64
}

// Term is a number, or the indicator of a level.
type Term struct {
	// Level is -1 for a number.
	Level        int
	Coefficients []float64
}

// ComputeValue returns the value of term, which is one of c.Terms, for a cell that is not missing.
func (c *ColumnTerms) ComputeValue(term Term, cell float64) float64 {
	switch {
	case term.Level >= 0 && int(cell) == term.Level:
		return 1
	case term.Level >= 0:
		return 0
	case c.LogUnit > 0:
		return math.Copysign(math.Log1p(math.Abs(cell)/c.LogUnit), cell)
	}
	return cell
}

// IsLinear reports whether spec is a predictor that can have an Equation.
func IsLinear(spec estimator.Spec) bool {
	return spec.Method.IsLinear || spec.Settings["kernel"] == "linear"
}

// maxProbeCellCount bounds the table of probes, whose size is about the product of the inputs and twice the terms.
const maxProbeCellCount = 4_000_000

// maxCheckedRowCount is the number of training rows on which an equation is verified.
const maxCheckedRowCount = 100

// DeriveEquation returns the equation of fitted, whose training rows are features, or nil if it has none.
//
// It predicts a typical row with one column changed at a time, so it depends on no step's
// internals, and then verifies the equation against the predictions of training rows.
// A pipeline that is not additive, such as one that normalises each row, fails that check.
func DeriveEquation(ctx context.Context, fitted *pipeline.Fitted, features *dataset.Features) (*Equation, error) {
	if features.InputTags()&dataset.Text != 0 {
		return nil, nil
	}
	equation, typicalRow, probes := planProbes(features, fitted.RequiredColumns())
	if float64(len(probes))*float64(len(features.Columns)) > maxProbeCellCount {
		return nil, nil
	}
	probeRows := buildProbeRows(features, typicalRow, probes)
	probeOutputs, err := predictOutputs(ctx, fitted, probeRows)
	if err != nil || slices.ContainsFunc(probeOutputs, func(row []float64) bool { return row == nil }) {
		return nil, err
	}
	checkedRows := features.TakeRows(spreadIndices(features.RowCount, maxCheckedRowCount))
	expected, err := predictOutputs(ctx, fitted, checkedRows)
	if err != nil {
		return nil, err
	}
	logUnits, err := findLogUnits(ctx, fitted, probeRows.TakeRows([]int{0}))
	if err != nil {
		return nil, err
	}
	// The step "log" learns nothing, so its model cannot be recognised. Its unit is 1 in every column.
	for _, defaultLogUnit := range []float64{0, 1} {
		for k := range equation.Columns {
			equation.Columns[k].LogUnit = cmp.Or(logUnits[equation.Columns[k].ColumnIndex], defaultLogUnit)
		}
		if equation.solveCoefficients(typicalRow, probes, probeOutputs); equation.matchesOutputs(checkedRows, expected) {
			equation.Columns = slices.DeleteFunc(equation.Columns, func(c ColumnTerms) bool { return c.isZero() })
			return equation, nil
		}
	}
	return nil, nil
}

// spreadIndices returns at most maxCount evenly spaced indices below count.
func spreadIndices(count, maxCount int) []int {
	indices := make([]int, min(count, maxCount))
	for k := range indices {
		indices[k] = k * count / len(indices)
	}
	return indices
}

// probe is the typical row with one cell replaced.
type probe struct {
	columnIndex int
	cell        float64
}

// planProbes returns an equation without coefficients, a typical row, and for each required
// column in turn a probe for each of its terms and then one for a missing value.
func planProbes(features *dataset.Features, required []int) (equation *Equation, typicalRow []float64, probes []probe) {
	equation, typicalRow = new(Equation), make([]float64, len(features.Columns))
	for _, j := range required {
		column, terms := &features.Columns[j], ColumnTerms{ColumnIndex: j}
		if column.Kind == table.Categorical {
			counts := append(column.LevelCounts(), 0)
			reference := slices.Index(counts, slices.Max(counts))
			typicalRow[j] = float64(reference)
			for level := range column.Levels {
				if level != reference && counts[level] > 0 {
					terms.Terms, probes = append(terms.Terms, Term{Level: level}), append(probes, probe{j, float64(level)})
				}
			}
		} else {
			summary := stats.SummarizeColumn(column, features.RowCount)
			typicalRow[j] = summary.ComputeMedian()
			terms.Terms, probes = []Term{{Level: -1}}, append(probes, probe{j, typicalRow[j] + cmp.Or(summary.ComputePopulationDeviation(), 1)})
		}
		equation.Columns, probes = append(equation.Columns, terms), append(probes, probe{j, math.NaN()})
	}
	return equation, typicalRow, probes
}

// buildProbeRows returns typicalRow and then a row for each of probes.
func buildProbeRows(features *dataset.Features, typicalRow []float64, probes []probe) *dataset.Features {
	columns := slices.Clone(features.Columns)
	for j := range columns {
		columns[j].Values, columns[j].Sparse, columns[j].Index = slices.Repeat(typicalRow[j:j+1], len(probes)+1), false, nil
	}
	for k, p := range probes {
		columns[p.columnIndex].Values[k+1] = p.cell
	}
	return dataset.NewFeatures(len(probes)+1, columns)
}

// predictOutputs returns, for each row, what an Equation of fitted must give. It is nil for a row whose probabilities underflow.
func predictOutputs(ctx context.Context, fitted *pipeline.Fitted, features *dataset.Features) ([][]float64, error) {
	prediction, err := fitted.Predict(ctx, features)
	if err != nil {
		return nil, err
	}
	prediction = prediction.AbsorbDecisionWeights()
	outputs := make([][]float64, features.RowCount)
	for i := range outputs {
		row := slices.Clone(prediction.Row(i))
		if prediction.Kind == estimator.Probabilities {
			if slices.Min(row) < 1e-280 {
				continue
			}
			for class := range row {
				row[class] = math.Log(row[class])
			}
		}
		for class := len(row) - 1; class >= 0 && prediction.Kind != estimator.NumericValues; class-- {
			row[class] -= row[0]
		}
		outputs[i] = row
	}
	return outputs, nil
}

// findLogUnits returns the ColumnTerms.LogUnit of each input column that a step has learned one for.
func findLogUnits(ctx context.Context, fitted *pipeline.Fitted, features *dataset.Features) (map[int]float64, error) {
	units := map[int]float64{}
	for index, step := range fitted.Steps {
		if model, ok := step.Model.(interface{ LogUnits() []float64 }); ok {
			input, err := (&pipeline.Fitted{Steps: fitted.Steps[:index]}).Transform(ctx, features)
			if err != nil {
				return nil, err
			}
			for j, unit := range model.LogUnits() {
				if sources := input.Columns[j].Sources; unit > 0 && len(sources) == 1 {
					units[int(sources[0])] = unit
				}
			}
		}
	}
	return units, nil
}

// solveCoefficients sets every number of e from the outputs of the rows of buildProbeRows.
func (e *Equation) solveCoefficients(typicalRow []float64, probes []probe, outputs [][]float64) {
	e.Intercepts = slices.Clone(outputs[0])
	probeIndex := 0
	computeNextChange := func() []float64 {
		probeIndex++
		changes := slices.Clone(outputs[probeIndex])
		for k, typical := range outputs[0] {
			if changes[k] -= typical; math.Abs(changes[k]) < 1e-13*math.Abs(typical) {
				changes[k] = 0
			}
		}
		return changes
	}
	for index := range e.Columns {
		c := &e.Columns[index]
		typicalContributions := make([]float64, len(e.Intercepts))
		for t, term := range c.Terms {
			typicalValue := c.ComputeValue(term, typicalRow[c.ColumnIndex])
			valueChange := c.ComputeValue(term, probes[probeIndex].cell) - typicalValue
			coefficients := computeNextChange()
			for k := range coefficients {
				coefficients[k] /= valueChange
				typicalContributions[k] += coefficients[k] * typicalValue
			}
			c.Terms[t].Coefficients = coefficients
		}
		c.MissingContributions = computeNextChange()
		for k, contribution := range typicalContributions {
			c.MissingContributions[k] += contribution
			e.Intercepts[k] -= contribution
		}
	}
}

// matchesOutputs reports whether e gives expected for features, up to rounding error.
func (e *Equation) matchesOutputs(features *dataset.Features, expected [][]float64) bool {
	largestError, scale := 0.0, 0.0
	for i, row := range expected {
		for k, expectedOutput := range row {
			actual := e.Intercepts[k]
			for _, c := range e.Columns {
				if cell := features.Columns[c.ColumnIndex].At(i); math.IsNaN(cell) {
					actual += c.MissingContributions[k]
				} else {
					for _, term := range c.Terms {
						actual += term.Coefficients[k] * c.ComputeValue(term, cell)
					}
				}
			}
			largestError, scale = max(largestError, math.Abs(actual-expectedOutput)), max(scale, math.Abs(expectedOutput))
		}
	}
	return largestError < 1e-8*scale
}

// listVectors returns the slices that hold one number for each output.
func (c *ColumnTerms) listVectors() [][]float64 {
	vectors := [][]float64{c.MissingContributions}
	for _, term := range c.Terms {
		vectors = append(vectors, term.Coefficients)
	}
	return vectors
}

func (c *ColumnTerms) isZero() bool {
	return !slices.ContainsFunc(slices.Concat(c.listVectors()...), func(v float64) bool { return v != 0 })
}

// ApplyCalibration changes the outputs to the calibrated log odds of each class against
// referenceClass. fitted must come from calibration.FitLinearCalibration.
func (e *Equation) ApplyCalibration(fitted *calibration.Calibration, referenceClass int) {
	vectors := [][]float64{e.Intercepts}
	for _, c := range e.Columns {
		vectors = append(vectors, c.listVectors()...)
	}
	for _, vector := range vectors {
		reference := vector[referenceClass]
		for class := range vector {
			vector[class] = fitted.Slope * (vector[class] - reference)
		}
	}
	for class, intercept := range fitted.Intercepts {
		e.Intercepts[class] += intercept - fitted.Intercepts[referenceClass]
	}
}
