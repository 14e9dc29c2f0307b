package supervised

import (
	"context"

	"pare/core/calibration"
	"pare/core/dataset"
	"pare/core/evaluate"
	"pare/core/metric"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/study"
)

// LoadExportData implements study.Study.Data: every row, with the outcome as the run read it.
func LoadExportData(job *study.Job) (*dataset.Dataset, error) {
	source, _, err := prepareSource(job.Env, job.Recipe)
	if err != nil {
		return nil, err
	}
	return source.LoadAllRows(job.Env)
}

// predictOutOfFold returns the export's predictions in the first repeat, or in all, and for classes the calibration fitted to them.
func predictOutOfFold(ctx context.Context, job *study.Job, e result.Export, usesAllRepeats bool) (evaluate.Problem, *evaluate.OutOfFold, *calibration.Calibration, error) {
	problem, err := PrepareProblem(job.Env, job.Recipe, false)
	if err != nil {
		return problem, nil, nil, err
	}
	p, err := registry.ParsePipeline(e.Pipeline, e.Model)
	if err != nil {
		return problem, nil, nil, err
	}
	repeatCount := 1
	if usesAllRepeats {
		repeatCount = problem.RepeatCount
	}
	predictions, err := problem.PredictOutOfFold(job.Scheduler, p, repeatCount)
	if err != nil || problem.IsNumeric {
		return problem, predictions, nil, err
	}
	fitted, err := fitCalibration(ctx, problem, *p.Model(), predictions)
	return problem, predictions, fitted, err
}

// ExportPredictions implements study.Study.Predictions. The predicted classes are those that
// were scored, and the probabilities are calibrated as those of the saved model are.
func ExportPredictions(ctx context.Context, job *study.Job, e result.Export) (*result.Table, error) {
	problem, predictions, fitted, err := predictOutOfFold(ctx, job, e, true)
	if err != nil {
		return nil, err
	}
	if fitted != nil {
		predictions.Prediction = fitted.CalibratePrediction(predictions.Prediction)
	}
	return problem.BuildOutOfFoldTable(job.Table(), predictions), nil
}

// CalibrateExport implements study.Study.Calibrate. The whole pipeline, selection
// included, is cross-validated, so that the calibration sees no overfitted score.
func CalibrateExport(ctx context.Context, job *study.Job, e result.Export) (*calibration.Calibration, error) {
	settings := job.Recipe.Settings
	if settings["task"] == regression {
		return nil, nil
	}
	problem, predictions, fitted, err := predictOutOfFold(ctx, job, e, false)
	if err != nil {
		return nil, err
	}
	if hasThreshold(settings) {
		fitted.SetThreshold(problem.PositiveClass, settings.Float(thresholdParam.Name))
	} else {
		fitted.TuneDecisions(predictions.Prediction, problem.Data.TakeTarget(predictions.Rows), metric.FindMetric(settings["metric"], dataset.ClassTarget), problem.PositiveClass)
	}
	return fitted, nil
}
