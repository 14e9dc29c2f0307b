package supervised

import (
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/report"
	"pare/core/result"
)

// startSpectraSection starts the tasks of the Spectra tab for choice, if column names are wavelengths. The function that it
// returns adds the tab, after the scheduler's WaitForTasks. selectorRefit is the fit of selector, which may be nil, on all rows.
func (r *Run) startSpectraSection(choice, selector report.Candidate, selectorRefit *evaluate.RefitSummary) func(*result.Result) {
	spectra := report.Spectra{Axis: dataset.FindSpectralAxis(r.Plan.Data.ColumnNames()), Choice: choice, Selector: selector}
	if spectra.Axis == nil || r.Plan.Data.InputTags()&(dataset.Text|dataset.Sparse) != 0 {
		return func(*result.Result) {}
	}
	spectra.SpectraSummary = r.Evaluator.StartSpectraSummary(choice.FullPipeline())
	weighting := choice.Pipeline.DeleteSteps(func(s estimator.Spec) bool { return !s.Method.OnlyWeightsRows() })
	curve, err := r.Evaluator.StartComponentCurve(weighting.AppendSteps(evaluate.ExtractPreprocessing(choice.Pipeline)...))
	return func(res *result.Result) {
		if spectra.ComponentCurve, spectra.SelectedNames = curve, selectorRefit.SelectedNames; err != nil {
			spectra.Failure = err.Error()
		}
		r.AddSpectra(res, spectra)
	}
}
