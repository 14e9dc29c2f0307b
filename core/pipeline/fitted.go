package pipeline

import (
	"context"
	"errors"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// FittedStep is a step with its model.
type FittedStep struct {
	estimator.Spec
	Model estimator.Model
	// IsAdapter marks a step that the Fitter inserted, because the next one does not accept its input.
	IsAdapter bool
	// BypassedColumns lists the ascending indices of the forced input columns that Model never sees.
	// They are the first columns of the step's output, and count towards its feature count.
	BypassedColumns []int
	// IsSkipped says that the bypassed columns left the method nothing to choose. See SkipFit.
	IsSkipped bool
	// Seconds is the time to fit the step and to transform the training and test rows.
	Seconds float64
}

// Fitted is a pipeline after fitting.
type Fitted struct {
	Steps []FittedStep
	// Output is the training data after every step but a final clusterer or predictor.
	Output *dataset.Dataset
	// Dimensions counts the columns left by the last step that changed them on
	// purpose; columns that an adapter derives from them are not counted.
	Dimensions int
	// SelectedFeatures is what selection kept. It is empty if no step selected.
	SelectedFeatures dataset.Selection
	// SupportedFeatures is SelectedFeatures without those for which the selector found no evidence.
	SupportedFeatures dataset.Selection
	// IsProjected says that the output's columns are combinations of several inputs.
	IsProjected bool

	// PriorRatios holds each class's prevalence in the training rows over that after weighting
	// or oversampling. It is nil where no step changed the priors.
	PriorRatios []float64

	inputCount int
	// mixedSources lists the sources read by steps that mix columns, which a later selection cannot spare.
	mixedSources []int32
}

// LastModel returns the model of the last step, or nil for the empty pipeline.
func (f *Fitted) LastModel() estimator.Model {
	if len(f.Steps) == 0 {
		return nil
	}
	return f.Steps[len(f.Steps)-1].Model
}

// Pipeline returns the steps that ran, adapters included.
func (f *Fitted) Pipeline() Pipeline {
	p := make(Pipeline, len(f.Steps))
	for i, step := range f.Steps {
		p[i] = step.Spec
	}
	return p
}

// Notices returns the notices of all steps.
func (f *Fitted) Notices() []string {
	var notices []string
	for _, step := range f.Steps {
		notices = append(notices, step.Model.Notices()...)
	}
	return notices
}

// IsUnconverged reports whether the solver of any step stopped at its iteration limit.
func (f *Fitted) IsUnconverged() bool {
	return slices.ContainsFunc(f.Steps, func(step FittedStep) bool {
		model, ok := step.Model.(interface{ IsUnconverged() bool })
		return ok && model.IsUnconverged()
	})
}

// RequiredColumns returns the ascending indices of the source columns that must be measured to use the pipeline.
func (f *Fitted) RequiredColumns() []int {
	sources := append(dataset.ListSources(f.Output.Columns), f.mixedSources...)
	indices := make([]int, len(sources))
	for k, source := range sources {
		indices[k] = int(source)
	}
	slices.Sort(indices)
	return slices.Compact(indices)
}

// CountRequired returns the number of RequiredColumns of input or, where that has text, of
// selected words and columns. It is +Inf for every word.
func (f *Fitted) CountRequired(input *dataset.Features) float64 {
	switch {
	case input.InputTags()&dataset.Text == 0:
		return float64(len(f.RequiredColumns()))
	case f.SelectedFeatures.Count() == 0:
		return math.Inf(1)
	}
	return float64(f.SelectedFeatures.Count())
}

// Transform passes new rows through every transformer.
func (f *Fitted) Transform(ctx context.Context, features *dataset.Features) (*dataset.Features, error) {
	for k := range f.Steps {
		var err error
		if features, err = f.Steps[k].transformFeatures(ctx, features); err != nil {
			return nil, err
		}
	}
	return features, nil
}

// Predict transforms new rows and predicts their target.
func (f *Fitted) Predict(ctx context.Context, features *dataset.Features) (estimator.Prediction, error) {
	transformed, err := f.Transform(ctx, features)
	if err != nil {
		return estimator.Prediction{}, err
	}
	return f.PredictTransformed(ctx, transformed)
}

// PredictTransformed predicts the target of rows that Transform has returned.
func (f *Fitted) PredictTransformed(ctx context.Context, transformed *dataset.Features) (estimator.Prediction, error) {
	predictor, ok := f.LastModel().(estimator.Predictor)
	if !ok {
		return estimator.Prediction{}, errors.New("the pipeline does not end in a model that predicts")
	}
	prediction, err := predictor.Predict(ctx, transformed)
	if err != nil || f.PriorRatios == nil || prediction.Kind != estimator.Probabilities {
		return prediction, err
	}
	return restorePriors(prediction, f.PriorRatios), nil
}

// updatePriorRatios returns ratios, which may be nil, after a step that turned input into output.
func updatePriorRatios(ratios []float64, input, output *dataset.Dataset) []float64 {
	before, updated := input.DropUnlabelled().ClassWeightTotals(), output.ClassWeightTotals()
	for class, after := range updated {
		if updated[class] = 1; after > 0 {
			updated[class] = before[class] / after
		}
		if ratios != nil {
			updated[class] *= ratios[class]
		}
	}
	return updated
}

// FeatureImportances returns the last model's importances summed by source
// column, or nil if it has none. A component's is divided among its sources.
func (f *Fitted) FeatureImportances() []float64 {
	model, ok := f.LastModel().(estimator.ImportanceModel)
	if !ok {
		return nil
	}
	own := model.FeatureImportances()
	if own == nil {
		return nil
	}
	importances := make([]float64, f.inputCount)
	for j, importance := range own {
		sources := f.Output.Columns[j].Sources
		for _, source := range sources {
			importances[source] += importance / float64(len(sources))
		}
	}
	return importances
}

// appendStep returns the fitted pipeline with one more step, whose output is given.
func (f *Fitted) appendStep(step FittedStep, output *dataset.Dataset) *Fitted {
	next := *f
	next.Steps, next.Output = append(slices.Clip(f.Steps), step), output
	if step.Method.MixesColumns && !step.IsSkipped {
		next.mixedSources = slices.Concat(f.mixedSources, dataset.ListSources(f.Output.Columns))
	}
	if step.Method.ChangesClassPriors {
		next.PriorRatios = updatePriorRatios(f.PriorRatios, f.Output, output)
	}
	_, isSelector := step.Model.(estimator.Selector)
	switch {
	case step.Method.Kind.IsFinal():
	case step.IsAdapter:
		if step.Method.Removes == dataset.Text {
			next.Dimensions = len(output.Columns) // the words replace the text
		}
	case !step.IsReducer() && len(output.Columns) >= len(f.Output.Columns):
		next.Dimensions += len(output.Columns) - len(f.Output.Columns)
	case output.IsProjected || !isSelector:
		next.Dimensions, next.IsProjected = len(output.Columns), true
	default:
		if next.Dimensions = len(output.Columns); !f.IsProjected {
			next.SelectedFeatures = dataset.NewSelection(output.Columns)
			next.SupportedFeatures = next.SelectedFeatures
			if model, ok := step.Model.(estimator.PaddedSelector); ok && len(model.UninformativeColumns()) > 0 {
				isUninformative := map[int]bool{}
				for _, j := range model.UninformativeColumns() {
					isUninformative[j] = true
				}
				supported := slices.DeleteFunc(model.KeptColumns(), func(j int) bool { return isUninformative[j] })
				next.SupportedFeatures = dataset.NewSelection(slices.Concat(
					output.Columns[:len(step.BypassedColumns)], table.TakeElements(step.selectFreeColumns(f.Output.Features).Columns, supported)))
			}
		}
	}
	return &next
}

// restorePriors returns probabilities on the training prevalence, with the decision weights that keep every predicted class.
func restorePriors(p estimator.Prediction, ratios []float64) estimator.Prediction {
	p.DecisionWeights = ratios
	p = p.AbsorbDecisionWeights()
	for _, ratio := range ratios {
		p.DecisionWeights = append(p.DecisionWeights, 1/ratio)
	}
	return p
}
