package svm

import (
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/internal/scaled"
	"pare/core/result"
)

// trainer holds the state of one fit.
type trainer struct {
	*model
	ctx      *estimator.FitContext
	data     *dataset.Dataset
	settings estimator.Settings
	x        *scaled.Matrix
	// isSampled and isUnconverged are set once that holds for any class or machine.
	isSampled, isUnconverged bool
}

func fitSVM(ctx *estimator.FitContext, d *dataset.Dataset, settings estimator.Settings) (estimator.Model, error) {
	d = classprob.DropZeroWeightRows(d)
	t := trainer{model: &model{Scaling: fitScaling(d, settings)}, ctx: ctx, data: d, settings: settings}
	t.x = t.Scaling.BuildMatrix(d.Features)
	if t.Kernel = newKernelFunction(t.x, settings); d.TargetKind() == dataset.NumericTarget {
		t.fitValues()
	} else {
		t.fitClasses()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if t.Kernel.Kind != linearKernel {
		t.keepSupportVectors(t.x)
	}
	if t.isSampled {
		t.AddNoticef("The support vector machine learned from a random sample of at most %s of each class, or in all for a numeric outcome. Raise its setting “rows” to use more.",
			result.FormatCount(settings.Int("rows"), "row"))
	}
	if t.isUnconverged {
		t.AddConvergenceNoticef("The support vector machine has not converged within its iteration limit. Normalise the columns or lower C.")
	}
	return t.model, nil
}

func fitScaling(d *dataset.Dataset, settings estimator.Settings) scaled.Scaling {
	isStandard := settings["scaling"] == "standard" ||
		settings["scaling"] == numeric.Auto && d.TargetKind() == dataset.NumericTarget && settings["kernel"] != linearKernel
	var scaling scaled.Scaling
	if isStandard {
		scaling = scaled.FitStandardScaling(d, settings)
	} else {
		// Components of thousands of columns are so wide that they would act as an enormous C.
		scaling = scaled.FitRangeScaling(d, settings)
		kernel.ScaleVector(min(1, scaled.ComputeSharedFactor(d, settings)), scaling.Factor)
	}
	switch {
	case settings["kernel"] != polynomialKernel: // only this kernel depends on the origin
	case !numeric.ResolveFlag(settings, "normalise", !d.IsProjected):
		clear(scaling.Shift)
	case isStandard:
		scaling.CenterColumns(d.Features)
	}
	return scaling
}

// sampleRows returns a variable for each of rows, which it may reorder, with its cost as
// the upper bound. The rows of a sample cost more, so that together they weigh as much as all did.
func (t *trainer) sampleRows(rows []int) []dualVariable {
	cost := t.settings.Float("c")
	if maxCount := t.settings.Int("rows"); t.Kernel.Kind != linearKernel && len(rows) > maxCount {
		t.ctx.Rand.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		cost *= float64(len(rows)) / float64(maxCount)
		rows, t.isSampled = rows[:maxCount], true
	}
	variables := make([]dualVariable, len(rows))
	for k, i := range rows {
		variables[k] = dualVariable{row: i, target: 1, high: cost * t.data.RowWeight(i)}
	}
	return variables
}

func (t *trainer) solveProblem(variables []dualVariable, epsilon float64) (machine binarySVM) {
	problem := dualProblem{t.x, variables, epsilon}
	var converged bool
	if t.Kernel.Kind == linearKernel {
		machine, converged = solveByDualDescent(t.ctx, problem, numeric.Shuffler(t.ctx.Rand.Uint64()))
	} else {
		machine, converged = solveBySMO(t.ctx, problem, t.Kernel)
	}
	t.isUnconverged = t.isUnconverged || !converged
	return machine
}

func (t *trainer) fitClasses() {
	t.ClassCount, t.Present = len(t.data.Classes), classprob.ListPresentClasses(t.data)
	var classVariables [][]dualVariable
	for _, rows := range t.data.RowsByClass() {
		classVariables = append(classVariables, t.sampleRows(rows))
	}
	for second, secondClass := range t.Present {
		for first, firstClass := range t.Present[:second] {
			if t.ctx.Err() != nil {
				return
			}
			variables := slices.Concat(classVariables[firstClass], classVariables[secondClass])
			for k, variable := range classVariables[firstClass] {
				variables[k] = dualVariable{row: variable.row, target: -1, low: -variable.high}
			}
			machine := t.solveProblem(variables, 0)
			machine.First, machine.Second = first, second
			t.Machines = append(t.Machines, machine)
		}
	}
}

// fitValues solves for the standardised target, and converts the machine back to the target's units.
func (t *trainer) fitValues() {
	mean, deviation := stats.ComputeStandardization(t.data.Values)
	variables := t.sampleRows(dataset.ListIndices(t.data.RowCount))
	for k := range variables {
		variable := &variables[k]
		variable.target, variable.low = (t.data.Values[variable.row]-mean)/deviation, -variable.high
	}
	machine := t.solveProblem(variables, t.settings.Float("epsilon"))
	kernel.ScaleVector(deviation, machine.Weights)
	machine.Bias = mean + deviation*machine.Bias
	t.Machines = []binarySVM{machine}
}

func estimateCost(shape dataset.Shape, settings estimator.Settings) float64 {
	classCount, width := max(1, shape.ClassCount), shape.CellCount/shape.RowCount
	seconds := 1e-4 + shape.CellCount*2e-8 + shape.ColumnCount*2e-6
	if settings["kernel"] == linearKernel {
		passCount := 8 + 110*float64(numeric.BoolToInt(numeric.IsSparse(shape)))
		if shape.ClassCount == 0 {
			passCount += 25
		}
		return seconds + max(1, classCount/2)*passCount*(shape.CellCount*1.2e-9+shape.RowCount*7e-8)
	}
	rowCount := min(shape.RowCount, settings.Float("rows")*classCount)
	valueCount := rowCount * (rowCount + shape.RowCount/10)
	if classCount > 2 {
		valueCount /= 2 // most pairs of classes have few support vectors
	}
	return seconds + rowCount*2e-6 + valueCount*(5e-9+width*1.4e-10)
}
