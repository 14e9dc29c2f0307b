package pipeline

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/task"
)

// From largeCellCount cells, a garbage collection before a step costs little beside it, and lets the step's output
// reuse the memory of an earlier copy.
const largeCellCount = 1 << 22

// Fitter fits pipelines on training rows, and passes test rows through them.
type Fitter struct {
	// Resolver supplies the adapters.
	Resolver estimator.Resolver
	Train    *dataset.Dataset
	// Test may be nil. No step is fitted on it.
	Test *dataset.Features
	// Seed and a step's index in its pipeline decide that step's random numbers.
	Seed uint64
	// Rand, if not nil, replaces Seed: every step draws from it in turn.
	Rand *rand.Rand
	// ExpectsMissingValues prepares the pipelines for missing values in future rows.
	ExpectsMissingValues bool
	// MatchesFeatureCount makes each ranker keep as many columns as the first pipeline's reducer chose.
	MatchesFeatureCount bool
	// Memo, if not nil, is read and extended. It must come from fits with the same Train and Seed, and with no Rand.
	Memo Memo
}

// Visitor receives pipeline i, fitted, with the test rows transformed by it, or else its error.
type Visitor func(i int, fitted *Fitted, test *dataset.Features, err error)

// FitOne fits a single pipeline.
func (f Fitter) FitOne(ctx context.Context, p Pipeline) (fitted *Fitted, err error) {
	f.FitAll(ctx, []Pipeline{p}, func(_ int, one *Fitted, _ *dataset.Features, fitErr error) { fitted, err = one, fitErr })
	return fitted, err
}

// FitAll visits each pipeline once. A common prefix is fitted once, and so are
// steps that differ only in their PathParameter; each pipeline still comes out
// as it would alone. The data of only one path from the root is alive at a time.
func (f Fitter) FitAll(ctx context.Context, pipelines []Pipeline, visit Visitor) {
	root := node{
		fitted:             &Fitted{Output: f.Train, Dimensions: len(f.Train.Columns), inputCount: len(f.Train.Columns)},
		test:               f.Test,
		mayHaveMissingTest: f.ExpectsMissingValues || f.Test != nil && f.Test.InputTags()&dataset.MissingValues != 0,
	}
	tree := &prefixTree{Fitter: f, ctx: ctx, pipelines: pipelines, visit: visit, forcedSources: listForcedSources(f.Train.Features)}
	tree.Train, tree.Test = nil, nil // only root refers to them, so that they can be collected after the first step
	tree.visitNode(root, dataset.ListIndices(len(pipelines)))
}

// node is the state after a prefix of steps.
type node struct {
	fitted *Fitted
	test   *dataset.Features
	// depth counts the pipeline's own steps so far, without adapters.
	depth int
	// mayHaveMissingTest says that rows other than the training rows may still have missing values.
	mayHaveMissingTest bool
}

// prefixTree traverses depth first the tree that pipelines form by sharing prefixes.
type prefixTree struct {
	Fitter
	ctx       context.Context
	pipelines []Pipeline
	visit     Visitor
	// matchedCount is the number of columns to match, once it is known.
	matchedCount int
	// forcedSources lists the source columns that every pipeline keeps.
	forcedSources []int32
}

// edge is one fit, and the pipelines that continue from it.
type edge struct {
	step            FittedStep
	pipelineIndices []int
	// pathValues has each pipeline's value of the step's PathParameter, or zeros.
	pathValues []int
}

func (t *prefixTree) visitNode(n node, pipelineIndices []int) {
	type edgeKey struct {
		text      string
		isAdapter bool
	}
	var edges []*edge
	edgeByKey := map[edgeKey]*edge{}
	for _, i := range pipelineIndices {
		if n.depth == len(t.pipelines[i]) {
			t.visit(i, n.fitted, n.test, nil)
			continue
		}
		step := t.chooseNextStep(n, t.pipelines[i][n.depth])
		pathValue, keySpec := step.ResolvePathValue(step.CountCandidates(n.fitted.Output.Features)), step.Spec
		if pathValue > 0 {
			keySpec = keySpec.WithSetting(step.Method.PathParameter, "any")
		}
		key := edgeKey{keySpec.String(), step.IsAdapter}
		e := edgeByKey[key]
		if e == nil {
			e = &edge{step: step}
			edges, edgeByKey[key] = append(edges, e), e
		} else if pathValue > slices.Max(e.pathValues) {
			e.step = step
		}
		e.pipelineIndices, e.pathValues = append(e.pipelineIndices, i), append(e.pathValues, pathValue)
	}
	if len(edges) == 0 {
		return
	}
	for _, e := range edges[:len(edges)-1] {
		t.visitEdge(n, e)
	}
	t.visitEdge(n, edges[len(edges)-1]) // outside the loop, so that n's data can be collected during the call
}

func (t *prefixTree) visitEdge(parent node, e *edge) {
	if t.matchedCount > 0 && e.pathValues[0] > 0 && e.step.IsReducer() {
		e.step.Spec = e.step.WithSetting(e.step.Method.PathParameter, t.matchedCount)
		e.pathValues = slices.Repeat([]int{t.matchedCount}, len(e.pathValues))
	}
	largest, err := t.fitStep(parent, e.step)
	if err != nil {
		t.failPipelines(e.pipelineIndices, e.step, err)
		return
	}
	if t.MatchesFeatureCount && t.matchedCount == 0 && e.step.IsReducer() {
		t.matchedCount = largest.fitted.Dimensions
	}
	values := slices.Compact(slices.Sorted(slices.Values(e.pathValues)))
	for _, value := range values[:len(values)-1] {
		indices := e.listPipelines(value)
		t.visitNode(truncatePath(parent, largest, t.pipelines[indices[0]][parent.depth], value), indices)
	}
	t.visitNode(largest, e.listPipelines(values[len(values)-1])) // as in visitNode, parent is no longer live
}

// listPipelines returns the indices of the pipelines that have pathValue.
func (e *edge) listPipelines(pathValue int) (indices []int) {
	for k, i := range e.pipelineIndices {
		if e.pathValues[k] == pathValue {
			indices = append(indices, i)
		}
	}
	return indices
}

func (t *prefixTree) failPipelines(indices []int, step FittedStep, err error) {
	for _, i := range indices {
		t.visit(i, nil, nil, fmt.Errorf("%s: %w", step.Method.ID, err))
	}
}

// chooseNextStep returns spec, or the adapter that has to come before it.
func (t *prefixTree) chooseNextStep(n node, spec estimator.Spec) FittedStep {
	present := n.fitted.Output.InputTags()
	if n.mayHaveMissingTest {
		present |= dataset.MissingValues
	}
	if adapters := t.Resolver.ListAdapters(present, spec.Method.Accepts); len(adapters) > 0 {
		return FittedStep{Spec: adapters[0], IsAdapter: true}
	}
	return FittedStep{Spec: spec}
}

// truncatePath returns the child of parent for spec, whose path value is smaller than that of the child largest.
func truncatePath(parent, largest node, spec estimator.Spec, value int) node {
	step, output := largest.fitted.Steps[len(largest.fitted.Steps)-1], largest.fitted.Output
	if step.Spec = spec; spec.Method.PathParameter == spec.Method.FeatureCountParam() {
		value -= step.countBypassedSources(parent.fitted.Output.Features)
	}
	if value <= 0 || step.IsSkipped {
		step.SkipFit()
	} else {
		step.Model = step.Model.(estimator.Path).ModelAt(value)
	}
	if _, transforms := step.Model.(estimator.Transformer); transforms {
		columnCount := min(value, len(output.Columns)-len(step.BypassedColumns))
		if selector, ok := step.Model.(estimator.Selector); ok {
			columnCount = len(selector.KeptColumns()) // a source column may have several indicators
		}
		columnCount += len(step.BypassedColumns)
		if output = output.WithFeatures(output.SliceColumns(columnCount)); largest.test != nil {
			largest.test = largest.test.SliceColumns(columnCount)
		}
	}
	largest.fitted = parent.fitted.appendStep(step, output)
	return largest
}

func (t *prefixTree) fitStep(n node, step FittedStep) (child node, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("a fault in Pare stopped this step: %v", p)
		}
	}()
	output, startTime := n.fitted.Output, time.Now()
	if isLarge := output.Shape().CellCount >= largeCellCount; isLarge && step.Method.Kind.IsFinal() {
		task.ReleaseGarbage() // a model's own structures seldom fit the freed copies
	} else if isLarge {
		task.CollectGarbage()
	}
	train, err := selectTrainingRows(output, step.Spec)
	if err != nil {
		return n, err
	}
	if err = t.ctx.Err(); err != nil {
		return n, err
	}
	rng := t.Rand
	if rng == nil {
		rng = estimator.NewRand(t.Seed, n.depth, step.Method.ID)
	}
	step.BypassedColumns = t.findBypassedColumns(train.Features, step.Spec)
	fitContext := NewFitContext(t.ctx, t.Resolver, step.Children, rng)
	if t.Memo != nil {
		fitContext.Memoize = t.Memo.bindStep(n.fitted, step)
	}
	if free, settings := step.excludeBypassed(train); free == nil {
		step.SkipFit()
	} else if step.Model, err = step.Method.Fit(fitContext, free, settings); err != nil {
		return n, err
	}
	if resampler, ok := step.Model.(estimator.Resampler); ok {
		if output, err = resampler.Resample(t.ctx, train); err != nil {
			return n, err
		}
	}
	if _, ok := step.Model.(estimator.Transformer); ok {
		features, err := step.transformFeatures(t.ctx, output.Features)
		if err == nil && n.test != nil {
			n.test, err = step.transformFeatures(t.ctx, n.test)
		}
		if err != nil {
			return n, err
		}
		output = output.WithFeatures(features)
	}
	step.Seconds = time.Since(startTime).Seconds()
	n.fitted = n.fitted.appendStep(step, output)
	n.mayHaveMissingTest = n.mayHaveMissingTest && step.Method.Removes != dataset.MissingValues
	if !step.IsAdapter {
		n.depth++
	}
	return n, nil
}

// selectTrainingRows returns the rows of d that spec is fitted on, or why it cannot be fitted.
func selectTrainingRows(d *dataset.Dataset, spec estimator.Spec) (*dataset.Dataset, error) {
	if spec.Method.IsSupervised() {
		if err := CheckTarget(spec, d.TargetKind()); err != nil {
			return nil, err
		}
		d = d.DropUnlabelled()
	}
	if d.RowCount == 0 || len(d.Columns) == 0 {
		return nil, fmt.Errorf("the input has %d rows and %d columns after the steps before it", d.RowCount, len(d.Columns))
	}
	return d, spec.CheckRowCount(d.RowCount)
}

// CheckTarget returns an error unless spec can be fitted on a target of that kind.
func CheckTarget(spec estimator.Spec, kind dataset.TargetKind) error {
	switch {
	case spec.SupportsTarget(kind):
		return nil
	case kind == 0:
		return errors.New("it needs an outcome: choose the column to predict")
	case kind == dataset.NumericTarget:
		return errors.New("it needs classes, and the outcome is numeric: use a method for regression or, if the numbers are class codes, set task=classification or the outcome's kind to categorical")
	}
	return errors.New("it needs a numeric outcome, and the outcome is classes: use a method for classification, or set task=regression")
}

// completeLineage gives each column of output that has no Sources those of all of input.
func completeLineage(output, input *dataset.Features) *dataset.Features {
	first := 0
	for first < len(output.Columns) && output.Columns[first].Sources != nil {
		first++
	}
	if first == len(output.Columns) {
		return output
	}
	columns, sources := slices.Clone(output.Columns), dataset.ListSources(input.Columns)
	for j := first; j < len(columns); j++ {
		if columns[j].Sources == nil {
			columns[j].Sources = sources
		}
	}
	return output.WithColumns(columns)
}
