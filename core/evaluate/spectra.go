package evaluate

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/methods/linear"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/search"
	"pare/core/table"
	"pare/core/task"
)

// Curve is a named value for each wavelength of a dataset.SpectralAxis. It is NaN where there is none.
type Curve struct {
	Name   string
	Values result.Numbers
}

// SpectraView holds the spectra at one stage of a pipeline. Each curve is named after its stratum of the outcome.
type SpectraView struct {
	// Samples has single rows, and Means has one curve for each stratum.
	Samples, Means []Curve
}

// SpectraSummary describes the spectra, and a pipeline fitted on them, along the wavelength axis.
type SpectraSummary struct {
	// Preprocessed is empty if the pipeline has no preprocessing.
	Raw, Preprocessed SpectraView
	// Loadings has the X loadings of the first PLS components of the preprocessed spectra.
	Loadings []Curve
	// Coefficients has those of the pipeline's model for each output. It is nil unless the model is linear in wavelengths.
	Coefficients []Curve
	Failure      string
}

const (
	maxPLSComponentCount = 20
	loadingCount         = 3
	sampleSpectrumCount  = 24
	maxStratumCount      = 8
	// maxComponentCurveSeconds is the estimate past which the component curve uses only the first repeat.
	maxComponentCurveSeconds = 1
)

// ExtractPreprocessing returns the steps of p before its reducer or model, without those that only resample rows.
func ExtractPreprocessing(p pipeline.Pipeline) pipeline.Pipeline {
	if end := slices.IndexFunc(p, func(s estimator.Spec) bool { return s.IsReducer() || s.Method.Kind.IsFinal() }); end >= 0 {
		p = p[:end]
	}
	return p.DeleteSteps(func(s estimator.Spec) bool { return s.Method.ChangesClassPriors })
}

// StartComponentCurve starts testing prefix followed by PLS with 1, 2, 3 … components, on the plan's splits.
// One fit in each split serves every count. The candidates take no part in the search, and WaitForTasks completes them.
func (e *Evaluator) StartComponentCurve(prefix pipeline.Pipeline) ([]*resample.CandidateResult, error) {
	model, err := registry.NewSpec(linear.PLS, nil)
	if err != nil {
		return nil, err
	}
	var pipelines []pipeline.Pipeline
	for k := range max(1, min(maxPLSComponentCount, len(e.Data.Columns), int(e.TrainFraction()*float64(e.Data.RowCount))-2)) {
		pipelines = append(pipelines, prefix.AppendSteps(model.WithSetting(linear.PLS.PathParameter, k+1)))
	}
	splitCount := e.SplitCount()
	if float64(splitCount)*e.Workload().EstimateSeconds(pipelines...) > maxComponentCurveSeconds {
		splitCount /= e.RepeatCount
	}
	round := make([]search.Proposal, len(pipelines))
	for k, p := range pipelines {
		round[k] = search.Proposal{Pipeline: p, SplitCount: splitCount}
	}
	separate := &Evaluator{Problem: e.Problem, Scheduler: e.Scheduler, KeepsSplitsWhole: true}
	separate.startRound(round, func() {})
	return separate.Candidates, nil
}

// StartSpectraSummary starts summarising p, which ends in a model, on all rows. WaitForTasks fills in the summary.
func (e *Evaluator) StartSpectraSummary(p pipeline.Pipeline) *SpectraSummary {
	summary, fittedSteps := new(SpectraSummary), p
	if !p.Model().Method.IsLinear {
		fittedSteps = ExtractPreprocessing(p)
	}
	seconds := pipeline.NewWorkload(e.Data, 1).EstimateSeconds(fittedSteps)
	spectraTask.SubmitTask(e.Scheduler, refitInput{e.Source, p.FullString(), e.Seed, nil}, seconds, func(output SpectraSummary, err error) {
		if *summary = output; err != nil {
			summary.Failure = err.Error()
		}
	})
	return summary
}

var spectraTask = task.DefineKind("spectra", summarizeSpectra).MarkPerRow()

func summarizeSpectra(ctx context.Context, env *task.Env, in refitInput) (summary SpectraSummary, err error) {
	d, err := in.Source.LoadLabelled(env)
	if err != nil {
		return summary, err
	}
	p, err := registry.ParsePipeline(in.Pipeline)
	if err != nil {
		return summary, err
	}
	s := spectra{d, dataset.FindSpectralAxis(d.ColumnNames())}
	strata, preprocessing := s.listStrata(), ExtractPreprocessing(p)
	summary.Raw = s.buildView(d.Features, strata)
	preprocessed, err := registry.FitPipeline(ctx, d, preprocessing, in.Seed)
	if err != nil {
		return summary, err
	}
	if len(preprocessing) > 0 && preprocessed.Output.RowCount == d.RowCount {
		summary.Preprocessed = s.buildView(preprocessed.Output.Features, strata)
	}
	if summary.Loadings, err = s.computeLoadings(ctx, preprocessed.Output, in.Seed); err != nil || !p.Model().Method.IsLinear {
		return summary, err
	}
	fitted, err := registry.FitPipeline(ctx, d, p, in.Seed)
	if err == nil && !fitted.IsProjected {
		summary.Coefficients = s.listCoefficients(fitted)
	}
	return summary, err
}

// spectra is a data set whose column names have a spectral axis.
type spectra struct {
	*dataset.Dataset
	axis *dataset.SpectralAxis
}

// stratum is a class, or a range of a numeric outcome.
type stratum struct {
	name string
	rows []int
}

// listStrata returns the classes, or the thirds of a numeric outcome. It returns one stratum
// of all rows if there would be over maxStratumCount, or if the mean of one would be row data.
func (s spectra) listStrata() (strata []stratum) {
	all := stratum{"All rows", dataset.ListIndices(s.RowCount)}
	if s.Values != nil {
		for k, i := range dataset.ArgsortValues(s.Values) {
			all.rows[k] = int(i)
		}
		for k, name := range []string{"Lowest third", "Middle third", "Highest third"} {
			strata = append(strata, stratum{name, all.rows[k*s.RowCount/3 : (k+1)*s.RowCount/3]})
		}
	} else {
		for class, rows := range s.RowsByClass() {
			strata = append(strata, stratum{s.Classes[class], rows})
		}
	}
	columns := table.TakeElements(s.Columns, s.axis.ColumnIndices)
	if len(strata) > maxStratumCount || slices.ContainsFunc(strata, func(g stratum) bool { return result.IsSmallGroup(columns, g.rows) }) {
		return []stratum{all}
	}
	return strata
}

// alignColumns returns, for each wavelength, the index of its column among columns, or -1.
// A step that renames a column keeps its only source.
func (s spectra) alignColumns(columns []table.Column) []int {
	indexByName := map[string]int{}
	for j, column := range columns {
		if len(column.Sources) == 1 {
			indexByName[s.Columns[column.Sources[0]].Name] = j + 1
		}
		indexByName[column.Name] = j + 1
	}
	indices := make([]int, len(s.axis.ColumnIndices))
	for k, j := range s.axis.ColumnIndices {
		indices[k] = indexByName[s.Columns[j].Name] - 1
	}
	return indices
}

// buildCurve evaluates computeValue at each of columnIndices, and gives missingValue where the index is -1.
func buildCurve(name string, columnIndices []int, missingValue float64, computeValue func(j int) float64) Curve {
	curve := Curve{name, slices.Repeat([]float64{missingValue}, len(columnIndices))}
	for k, j := range columnIndices {
		if j >= 0 {
			curve.Values[k] = computeValue(j)
		}
	}
	return curve
}

// buildView samples and averages features, which has the rows of s.
func (s spectra) buildView(features *dataset.Features, strata []stratum) (view SpectraView) {
	indices := s.alignColumns(features.Columns)
	for k, j := range indices {
		if j >= 0 && features.Columns[j].Kind != table.Numeric {
			indices[k] = -1
		}
	}
	for _, g := range strata {
		count := min(len(g.rows), sampleSpectrumCount/len(strata))
		for k := range count {
			row := g.rows[(2*k+1)*len(g.rows)/(2*count)]
			view.Samples = append(view.Samples, buildCurve(g.name, indices, math.NaN(), func(j int) float64 { return features.Columns[j].At(row) }))
		}
		values := make([]float64, 0, len(g.rows))
		view.Means = append(view.Means, buildCurve(g.name, indices, math.NaN(), func(j int) float64 {
			values = values[:0]
			for _, i := range g.rows {
				if v := features.Columns[j].At(i); !math.IsNaN(v) {
					values = append(values, v)
				}
			}
			return kernel.SumVector(values) / float64(len(values))
		}))
	}
	return view
}

// computeLoadings regresses each column of d on each PLS score, and scales each component's slopes to unit norm.
func (s spectra) computeLoadings(ctx context.Context, d *dataset.Dataset, seed uint64) (loadings []Curve, err error) {
	reducer, err := registry.NewSpec(linear.PLSReducer, nil)
	if err != nil {
		return nil, err
	}
	fitted, err := registry.FitPipeline(ctx, d.WithFeatures(d.WithoutForcing()), pipeline.Pipeline{reducer.WithSetting("keep", loadingCount)}, seed)
	if err != nil {
		return nil, err
	}
	// The adapters before the reducer impute and encode its input.
	adapters := pipeline.Fitted{Steps: fitted.Steps[:len(fitted.Steps)-1]}
	input, err := adapters.Transform(ctx, d.Features)
	if err != nil {
		return nil, err
	}
	indices, vectors := s.alignColumns(input.Columns), input.ColumnVectors()
	for _, score := range fitted.Output.Columns {
		mean, _ := stats.ComputeStandardization(score.Values)
		centered := make([]float64, len(score.Values))
		kernel.ShiftScale(score.Values, mean, 1, centered)
		curve := buildCurve(score.Name, indices, 0, func(j int) float64 { return kernel.Dot(vectors[j], centered) })
		if norm := math.Sqrt(kernel.Dot(curve.Values, curve.Values)); norm > 0 {
			kernel.ScaleVector(1/norm, curve.Values)
			loadings = append(loadings, curve)
		}
	}
	return loadings, nil
}

// listCoefficients returns a curve for each output of the fitted pipeline's linear model.
func (s spectra) listCoefficients(fitted *pipeline.Fitted) (curves []Curve) {
	coefficients, classes := linear.GetCoefficients(fitted.LastModel())
	indices := s.alignColumns(fitted.Output.Columns)
	for k, row := range coefficients {
		curves = append(curves, buildCurve(classes[k], indices, 0, func(j int) float64 { return row[j] }))
	}
	return curves
}
