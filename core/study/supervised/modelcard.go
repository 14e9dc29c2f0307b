package supervised

import (
	"context"
	"fmt"
	"slices"

	"pare/core/calibration"
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/inference"
	"pare/core/modelcard"
	"pare/core/report"
	"pare/core/result"
)

var thresholdParam = estimator.Param{
	Name: result.ThresholdSetting, Title: "Decision threshold", Type: estimator.Float, Default: auto, Choices: []string{auto}, Min: 1e-6, Max: 1 - 1e-6,
	Help: "The probability of the positive class above which the saved model predicts it. Auto suits the metric. It needs two classes.",
}

// hasThreshold reports whether the user has chosen a decision threshold.
func hasThreshold(s estimator.Settings) bool {
	return s[thresholdParam.Name] != "" && s[thresholdParam.Name] != auto
}

// checkThreshold fails if the user has chosen a decision threshold for an outcome that does not have two classes.
func checkThreshold(s estimator.Settings, d *dataset.Dataset) error {
	if hasThreshold(s) && len(d.Classes) != 2 {
		return fmt.Errorf("threshold=%s needs an outcome with two classes: set threshold=auto", s[thresholdParam.Name])
	}
	return nil
}

// fitCalibration fits the calibration of model to its out-of-fold predictions. It changes no decision.
func fitCalibration(ctx context.Context, problem evaluate.Problem, model estimator.Spec, predictions *evaluate.OutOfFold) (*calibration.Calibration, error) {
	fit, target := calibration.FitCalibration, problem.Data.TakeTarget(predictions.Rows)
	if modelcard.IsLinear(model) {
		fit = calibration.FitLinearCalibration
	}
	return fit(ctx, predictions.Prediction, target)
}

// maxInspectedCount bounds the columns that get a permutation importance, each of which costs about 1,000 predictions.
const maxInspectedCount = 30

// modelCardTasks holds the tasks behind the evidence and the model card.
type modelCardTasks struct {
	run        *Run
	rec        *inference.Recommendation
	evidence   *evaluate.Evidence
	projection *evaluate.Projection
	card       report.ModelCard
	// inspectionErr is why card has no predictions and effects.
	inspectionErr error
}

// startModelCard starts the tasks that use all rows. With a signal, evidence must be complete.
func (r *Run) startModelCard(rec *inference.Recommendation, evidence *evaluate.Evidence) *modelCardTasks {
	tasks := &modelCardTasks{run: r, rec: rec, evidence: evidence, card: report.ModelCard{Candidate: rec.Choice}}
	// PLS scores separate the classes even on noise, so they are shown only with a signal.
	if rec.HasSignal {
		tasks.projection, tasks.card.LinearFit = r.Evaluator.StartProjection(), r.Evaluator.StartLinearFit(rec.Choice.FullPipeline())
	}
	return tasks
}

// inspectChoice makes the out-of-fold predictions and effects of the recommended pipeline beside the tasks
// that are running, and waits for all. selectedNames lists the columns that it selects on all rows, if it selects.
func (t *modelCardTasks) inspectChoice(selectedNames []string) error {
	r, card := t.run, &t.card
	if !t.rec.HasSignal || modelcard.IsLinear(card.Candidate.Model) { // an equation replaces the effects
		if err := r.Job.Scheduler.WaitForTasks(); err != nil || !t.rec.HasSignal {
			return err
		}
	}
	var inspected []int
	if card.Equation == nil {
		inspected, card.OmitsColumns = t.chooseInspected(selectedNames)
	}
	if len(inspected) > 0 || !r.Source.IsNumeric {
		card.Predictions, card.Effects, t.inspectionErr = r.Evaluator.InspectOutOfFold(card.Candidate.FullPipeline(), inspected, r.Metric)
	}
	return r.Job.Scheduler.WaitForTasks()
}

// addSections adds the evidence, with the selection frequencies of selector
// if it is not nil, and the card of the recommended pipeline. It follows inspectChoice.
func (t *modelCardTasks) addSections(ctx context.Context, res *result.Result, selector report.Candidate) error {
	r := t.run
	labelled, err := r.Source.LoadLabelled(r.Job.Env)
	if err != nil {
		return err
	}
	if r.AddEvidence(res, labelled, t.evidence, selector); !t.rec.HasSignal {
		return nil
	}
	r.AddProjection(res, t.projection)
	card, err := t.card, t.inspectionErr
	if err == nil && !r.Source.IsNumeric {
		card.Calibration, err = fitCalibration(ctx, r.Evaluator.Problem, card.Candidate.Model, card.Predictions)
	}
	if err != nil {
		res.AddNotices("The model card could not be made because of " + err.Error() + ".")
		return r.Job.Scheduler.WaitForTasks()
	}
	if card.Calibration != nil {
		card.Calibration.TuneDecisions(card.Predictions.Prediction, r.Plan.Data.TakeTarget(card.Predictions.Rows), r.Metric, r.Plan.PositiveClass)
	}
	if settings := r.Job.Recipe.Settings; hasThreshold(settings) {
		card.Threshold = settings.Float(thresholdParam.Name)
	}
	r.AddModelCard(res, card)
	return nil
}

// chooseInspected returns the indices of the selected columns, or of all if there is no selection.
// If there are too many, it keeps those with the strongest evidence, and isTruncated is true.
func (t *modelCardTasks) chooseInspected(selectedNames []string) (indices []int, isTruncated bool) {
	for _, a := range t.evidence.Associations {
		if column := &t.run.Plan.Data.Columns[a.ColumnIndex]; column.MissingCount() < t.run.Plan.Data.RowCount && (selectedNames == nil || slices.Contains(selectedNames, column.Name)) {
			if len(indices) == maxInspectedCount {
				return indices, true
			}
			indices = append(indices, a.ColumnIndex)
		}
	}
	return indices, false
}
