package bench

import (
	"cmp"
	"context"
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/linearmodel"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/methods/linear"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/resample"
	"pare/core/table"
)

const (
	// A lasso path has lassoStepCount penalties, spaced geometrically from the largest that matters to lassoMinFraction of that.
	lassoStepCount, lassoMinFraction = 100, 0.01
	plsComponentCount                = 20
)

// lassoPathMethod serves every step of a lasso path from one fit. The registered lasso returns only the step that it chooses.
var lassoPathMethod = &estimator.Method{
	ID: "lasso-path", Kind: estimator.PredictorKind, Targets: dataset.NumericTarget, PathParameter: "step",
	Params: estimator.Params{{Name: "step", Type: estimator.Int, Default: "1", Min: 1, Max: lassoStepCount}},
	Fit: func(ctx *estimator.FitContext, d *dataset.Dataset, settings estimator.Settings) (estimator.Model, error) {
		factors := make([]float64, len(d.Columns))
		for j := range factors {
			if deviation := stats.SummarizeColumn(&d.Columns[j], d.RowCount).ComputePopulationDeviation(); deviation > 0 {
				factors[j] = 1 / deviation
			}
		}
		design, ratio := linearmodel.NewDesign(d.Columns, d.RowCount, nil, factors), math.Pow(lassoMinFraction, 1.0/(lassoStepCount-1))
		fits, err := linearmodel.FitLassoPath(ctx, design, linearmodel.Target{Values: d.Values}, settings.Int("step"), ratio, 1)
		return &lassoPath{fits: fits}, err
	},
}

// lassoPath predicts with the last of fits.
type lassoPath struct {
	estimator.Notes
	fits []linearmodel.Fit
}

func (m *lassoPath) ModelAt(step int) estimator.Model { return &lassoPath{fits: m.fits[:step]} }

func (m *lassoPath) Predict(_ context.Context, features *dataset.Features) (estimator.Prediction, error) {
	return estimator.NewNumericValues(m.fits[len(m.fits)-1].Model.ComputeOutputs(features.Columns, features.RowCount)[0]), nil
}

func (t runContext) runLassoPath() (qualityFunc, error) {
	return t.validatePath(lassoPathMethod, lassoStepCount)
}

func (t runContext) runPLSPath() (qualityFunc, error) {
	return t.validatePath(linear.PLS, plsComponentCount)
}

// validatePath regresses the class index on the features, at each value of method's path parameter from
// 1 to stepCount. Its quality is each fold's mean squared test error, averaged over those values.
func (t runContext) validatePath(method *estimator.Method, stepCount int) (qualityFunc, error) {
	d, folds := &dataset.Dataset{Features: t.data.Features}, make([]int, t.data.RowCount)
	for i, label := range t.data.Labels {
		d.Values, folds[i] = append(d.Values, float64(label)), i%FoldCount
	}
	spec, err := registry.Resolver.CompleteSpec(method, nil)
	validation, meanErrors := resample.CrossValidation{Resolver: registry.Resolver, Data: d}, make([]float64, FoldCount)
	for step := range stepCount {
		validation.Pipelines = append(validation.Pipelines, pipeline.Pipeline{spec.WithSetting(method.PathParameter, step+1)})
	}
	var testValues []float64
	testedSplit := -1
	stopErr := validation.RunSplits(t.ctx, resample.MakeFoldSplits(folds, 1), func(p *resample.SplitPrediction) {
		if p.SplitIndex != testedSplit {
			testValues, testedSplit = table.TakeElements(d.Values, p.TestRows), p.SplitIndex
		}
		if err = cmp.Or(err, p.Err); err == nil {
			meanErrors[p.SplitIndex] += kernel.ComputeSquaredDistance(p.Values, testValues) / float64(len(p.TestRows)*stepCount)
		}
	})
	return newConstantQuality(meanErrors...), cmp.Or(stopErr, err)
}
