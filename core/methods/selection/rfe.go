package selection

import (
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// RFE is recursive feature elimination by the importances of a child model.
var RFE = newExplainedRanker(estimator.Method{
	ID:    "rfe",
	Title: "Recursive elimination",
	Help: "Fits a model, drops the columns that it relies on least, and repeats. " +
		"It judges columns together, so with a tree ensemble it finds those that matter only in combination, and it drops near-copies.",
	Citation: "Guyon, Weston, Barnhill and Vapnik (2002). Gene selection for cancer classification using support vector machines. Machine Learning 46, 389–422.",
	Params: estimator.Params{
		{Name: "model", Title: "Model", Type: estimator.Child, Default: "boosting", Help: "The model whose importances rank the columns: a tree ensemble or a linear model."},
		{
			Name: "step", Title: "Step", Type: estimator.Float, Default: "auto", Min: 0.001, Max: 1e9, Choices: []string{"auto"},
			Help: "The number of columns dropped after each fit or, below 1, their fraction of those that remain. Auto drops half while over 100 remain, and then 30 %.",
		},
	},
	WrapperCost: estimateRFESeconds,
}, fitRFE)

// countSurvivors returns how many of remainingCount > 1 source columns one step keeps. step is 0 for auto.
func countSurvivors(remainingCount int, step float64) int {
	switch {
	case step == 0 && remainingCount > 100:
		step = 0.5
	case step == 0:
		step = 0.3
	}
	if step < 1 {
		step *= float64(remainingCount)
	}
	return max(1, remainingCount-max(1, int(step)))
}

func estimateRFESeconds(shape dataset.Shape, spec estimator.Spec) (seconds float64) {
	for count := int(shape.ColumnCount); count > 1; count = countSurvivors(count, spec.Settings.Float("step")) {
		subset := shape
		subset.ColumnCount, subset.CellCount = float64(count), shape.CellCount*float64(count)/shape.ColumnCount
		seconds += spec.Children[0].EstimateSeconds(subset)
	}
	return seconds
}

// eliminationStep maps the columns of one fit of the child to their importances.
type eliminationStep map[int]float64

// fitRFE eliminates down to one source column whatever keepCount is, so that the subsets of all
// sizes are nested. A column's score is 1 plus the number of source columns that rank below it.
// Its evidence is a positive importance in the last fit that included it.
func fitRFE(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings, keepCount int) (*ExplainedRanking, error) {
	// sources[:count] holds the remaining source columns, and sources[count:] the eliminated ones, last first.
	sources, err := listCandidateSources(ctx, d, true)
	if err != nil {
		return nil, err
	}
	isNoise, err := findManyLevelNoise(ctx, d)
	if err != nil {
		return nil, err
	}
	// Many-level noise is eliminated first, without a fit.
	noise := slices.DeleteFunc(slices.Clone(sources), func(source []int) bool { return !isNoise[source[0]] })
	sources = slices.Concat(slices.DeleteFunc(sources, func(source []int) bool { return isNoise[source[0]] }), noise)
	// steps holds the last step on at least keepCount sources, and all later ones.
	var steps []eliminationStep
	lastImportances := make([]float64, len(d.Columns))
	for count := max(1, len(sources)-len(noise)); count > 1 || steps == nil; count = countSurvivors(count, s.Float("step")) {
		step, err := sortSourcesByChild(ctx, d, sources[:count])
		if err != nil {
			return nil, err
		}
		if count >= keepCount {
			steps = nil
		}
		steps = append(steps, step)
		for j, importance := range step {
			lastImportances[j] = importance
		}
	}
	scores := make([]float64, len(d.Columns))
	for rank, source := range sources {
		for _, j := range source {
			scores[j] = float64(len(sources) - rank)
		}
	}
	lookUpImportances := func(columns []int) (importances []float64) {
		index := len(steps) - 1
		for index > 0 && len(steps[index]) < len(columns) {
			index--
		}
		for _, j := range columns {
			importances = append(importances, steps[index][j])
		}
		return importances
	}
	ranked := newRanked(sources, scores, keepCount, func(j int) bool { return lastImportances[j] > 0 })
	return newExplainedRanking(ranked, d, lookUpImportances, "Importance",
		"The column's importance in the smallest model of the elimination that included all of the kept columns."), nil
}

// sortSourcesByChild fits the child on sources, and sorts them in place by the descending sum of their columns' importances.
func sortSourcesByChild(ctx *estimator.FitContext, d *dataset.Dataset, sources [][]int) (eliminationStep, error) {
	importances, err := ctx.Memoize(fmt.Sprint(len(sources)), func() ([]float64, error) {
		child, err := ctx.FitChild(d.SelectColumns(slices.Concat(sources...)), ctx.Children[0])
		if err != nil {
			return nil, err
		}
		return child.FeatureImportances(), nil
	})
	if err != nil {
		return nil, err
	}
	if importances == nil {
		return nil, fmt.Errorf("model=%s has no feature importances: choose a tree ensemble or a linear model, such as model=boosting", ctx.Children[0].Method.ID)
	}
	step, sums := make(eliminationStep, len(importances)), make([]float64, len(sources))
	for k, source := range sources {
		for _, j := range source {
			step[j], importances = importances[0], importances[1:]
			sums[k] += step[j]
		}
	}
	copy(sources, table.TakeElements(sources, argsortDescending(sums)))
	return step, nil
}
