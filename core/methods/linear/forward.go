package linear

import (
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/linearmodel"
	"pare/core/result"
)

// Forward is greedy forward selection by least squares.
var Forward = &estimator.Method{
	ID:    "forward",
	Title: "Forward selection",
	Help: "Adds one column at a time: the one that most improves a linear fit to the outcome, given those already kept. " +
		"It skips columns that repeat what is known, so it needs few. It cannot see columns that matter only together.",
	Citation: "Chen, Billings and Luo (1989), Orthogonal least squares methods and their application to non-linear system identification; " +
		"Miller (2002), Subset Selection in Regression",
	Kind:          estimator.SelectorKind,
	Params:        estimator.Params{keepParam},
	Accepts:       dataset.Sparse,
	Targets:       dataset.AnyTarget,
	PathParameter: keepParam.Name,
	KeepsSources:  true,
	Fit:           fitForward,
	NewModel:      func() estimator.Model { return new(forwardSelection) },
	Cost:          estimateForwardCost,
}

// forwardSelection records for each step the fraction of the target's sum of squares explained so far.
type forwardSelection struct{ orderedSelection }

func fitForward(ctx *estimator.FitContext, d *dataset.Dataset, settings estimator.Settings) (estimator.Model, error) {
	p, groups := newProblem(d, estimator.Settings{"normalise": "true"}), d.GroupBySource()
	keep := settings.KeepAmount(keepParam.Name).ResolveCount(len(groups))
	steps, err := linearmodel.SelectForward(ctx, p.design, p.target, groups, keep)
	if err != nil {
		return nil, err
	}
	var m forwardSelection
	for _, step := range steps {
		m.addStep(d.Features, groups[step.Group], step.Explained)
	}
	return m.ModelAt(keep), nil
}

// ModelAt implements estimator.Path.
func (m *forwardSelection) ModelAt(keep int) estimator.Model {
	return &forwardSelection{m.truncateSteps(keep)}
}

// Explain implements estimator.Explainer.
func (m *forwardSelection) Explain() estimator.Explanation {
	return m.explainSteps("forward", "Columns in the order of forward selection",
		result.AsPercent.NewColumn("explained", "Variance explained").WithHelp("By a linear fit on this column and those above it, on the training rows. New rows give less."))
}

func estimateForwardCost(shape dataset.Shape, settings estimator.Settings) float64 {
	p := shape.ColumnCount
	keep := min(shape.RowCount, float64(settings.KeepAmount(keepParam.Name).ResolveCount(int(p))))
	seconds := estimateDesignCost(shape) + keep*p*(5e-8+keep/2*secondsPerProduct)
	if !isSparse(shape) && p <= min(shape.RowCount, linearmodel.MaxFullGramSize) {
		return seconds + estimateGramCost(shape)
	}
	return seconds + keep*estimatePassCost(shape)
}
