package report

import (
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/evaluate"
	"pare/core/inference"
	"pare/core/metric"
	"pare/core/result"
)

// Spectra holds what the Spectra tab is rendered from.
type Spectra struct {
	*evaluate.SpectraSummary
	Axis *dataset.SpectralAxis
	// Choice is the pipeline that the summary describes.
	Choice Candidate
	// ComponentCurve[k] is PLS with k + 1 components, after the preprocessing of Choice.
	ComponentCurve []Candidate
	// SelectedNames has the columns that Selector keeps on all rows. It is empty if Selector is nil.
	Selector      Candidate
	SelectedNames []string
}

// maxSamplePointCount bounds the points of each sampled spectrum, and thus the size of a result.
const maxSamplePointCount = 600

// AddSpectra adds the Spectra tab.
func (r *Report) AddSpectra(res *result.Result, s Spectra) {
	if s.Failure != "" {
		res.AddNotices("The spectra could not be charted because of " + s.Failure + ".")
		return
	}
	section := result.Section{Tab: "Spectra", Title: "Spectra", Text: fmt.Sprintf("%s, from %v to %v.",
		result.FormatCount(len(s.Axis.Wavelengths), "wavelength"), s.Axis.Wavelengths[0], s.Axis.Wavelengths[len(s.Axis.Wavelengths)-1])}
	// addChart tabulates every stride-th point of curves.
	addChart := func(name, title, note, seriesTitle, valueTitle string, curves []evaluate.Curve, stride int) *result.Chart {
		t := res.AddTable(name, title, result.AsText.NewColumn("series", seriesTitle), result.AsCount.NewColumn("curve", "Curve"),
			result.AsNumber.NewColumn("wavelength", s.Axis.Title), result.AsNumber.NewColumn("value", valueTitle))
		for curveIndex, curve := range curves {
			for k := 0; k < len(curve.Values); k += stride {
				t.AddRow(curve.Name, curveIndex+1, s.Axis.Wavelengths[k], curve.Values[k])
			}
		}
		chart := result.Chart{Kind: result.Line, Title: title, Note: note, Table: name, X: "wavelength", Y: "value", Trace: "curve"}
		if len(curves) > 1 {
			chart.Series = "series"
		}
		section.Charts = append(section.Charts, chart)
		return &section.Charts[len(section.Charts)-1]
	}
	preprocessing, strata := evaluate.ExtractPreprocessing(s.Choice.Pipeline), "by "+r.OutcomeName()
	if len(s.Raw.Means) == 1 {
		strata = "over all rows"
	}
	bandTable, stride := r.addBandTable(res, s), 1+(len(s.Axis.Wavelengths)-1)/maxSamplePointCount
	sampleNote := "A sample of " + result.FormatCount(len(s.Raw.Samples), "row") + "."
	if stride > 1 {
		sampleNote += fmt.Sprintf(" One wavelength in %d is drawn.", stride)
	}
	isPreprocessed := s.Preprocessed.Means != nil
	addChart("spectra_raw", "Raw spectra", sampleNote, r.OutcomeName(), "Signal", s.Raw.Samples, stride)
	res.Table("spectra_raw").PerRow = true
	if isPreprocessed {
		addChart("spectra_preprocessed", "Preprocessed spectra", "The same rows after “"+preprocessing.Title()+"”.", r.OutcomeName(), "Preprocessed signal", s.Preprocessed.Samples, stride)
		res.Table("spectra_preprocessed").PerRow = true
	} else if len(preprocessing) == 0 {
		section.Text += " “" + r.FormatCandidate(s.Choice) + "” starts from the raw spectra."
	}
	means := addChart("spectra_raw_mean", "Mean raw spectrum", "Means "+strata+".", r.OutcomeName(), "Mean signal", s.Raw.Means, 1)
	if bandTable != nil {
		means.Bands, means.Note, section.Tables = bandTable.Name, means.Note+" The chosen bands are shaded.", []string{bandTable.Name}
	}
	if isPreprocessed {
		addChart("spectra_preprocessed_mean", "Mean preprocessed spectrum", "Means "+strata+".", r.OutcomeName(), "Mean preprocessed signal", s.Preprocessed.Means, 1)
	}
	zeroGuide := []result.Guide{{Axis: "y"}}
	if s.Coefficients != nil {
		note := "Of “" + r.FormatCandidate(s.Choice) + "” on all rows, per unit of the model's input. A wavelength that it omits has 0."
		if class := s.Coefficients[0].Name; class != "" && len(s.Coefficients) == 1 {
			note += " Positive values favour “" + class + "”."
		}
		addChart("spectra_coefficients", "Coefficients by wavelength", note, "Class", "Coefficient", s.Coefficients, 1).Guides = zeroGuide
	}
	if s.Loadings != nil {
		addChart("spectra_loadings", "PLS loadings", "The X loadings of the first components on all rows, each scaled to unit length.", "Component", "Loading", s.Loadings, 1).Guides = zeroGuide
	}
	// Curves over all of a few rows disclose those rows.
	if result.IsSmallGroup(r.Plan.Data.Columns, dataset.ListIndices(r.Plan.Data.RowCount)) {
		for _, chart := range section.Charts {
			res.Table(chart.Table).PerRow = true
		}
	}
	if curve := slices.DeleteFunc(slices.Clone(s.ComponentCurve), func(c Candidate) bool { return !c.HasScore() }); len(curve) > 0 {
		section.Charts = append(section.Charts, r.addComponentCurve(res, curve))
	}
	res.Sections = append(res.Sections, section)
}

// addBandTable lists the runs of adjacent wavelengths among s.SelectedNames, or returns nil if there is none.
func (r *Report) addBandTable(res *result.Result, s Spectra) *result.Table {
	isSelected := map[string]bool{}
	for _, name := range s.SelectedNames {
		isSelected[name] = true
	}
	t := result.NewTable("spectra_bands", "Chosen bands", result.AsNumber.NewColumn("from", "From"), result.AsNumber.NewColumn("to", "To"), result.AsCount.NewColumn("columns", "Columns"))
	for start := 0; start < len(s.Axis.Wavelengths); {
		end := start
		for end < len(s.Axis.Wavelengths) && isSelected[r.Plan.Data.Columns[s.Axis.ColumnIndices[end]].Name] {
			end++
		}
		if end > start {
			t.AddRow(s.Axis.Wavelengths[start], s.Axis.Wavelengths[end-1], end-start)
		}
		start = end + 1
	}
	if t.Len() == 0 {
		return nil
	}
	t.Note = "The adjacent wavelengths that “" + r.FormatPipeline(s.Selector) + "” keeps on all rows."
	if s.Selector != s.Choice {
		t.Note += " It is the best pipeline that selects, and is not the recommended one."
	}
	res.Tables = append(res.Tables, t)
	return t
}

// addComponentCurve charts RMSECV or, for classes, the selection metric. curve must not be empty.
func (r *Report) addComponentCurve(res *result.Result, curve []Candidate) result.Chart {
	m, score := r.Metric, NewScoreColumn("score", r.Metric)
	if r.Plan.Data.Values != nil {
		m, score = metric.RMSE, NewScoreColumn("score", metric.RMSE)
		score.Title = "RMSECV"
	}
	low, high := LowColumn, HighColumn
	low.Format, high.Format = score.Format, score.Format
	t := res.AddTable("spectra_components", score.Title+" by PLS component count", result.AsCount.NewColumn("components", "PLS components"), score, low, high)
	bestCount, bestUtility := 0, math.Inf(-1)
	for _, c := range curve {
		interval, count := inference.ComputeScoreInterval(c, m), c.Model.ResolvePathValue(len(r.Plan.Data.Columns))
		if t.AddRow(count, interval.Mean, interval.Low, interval.High); m.ToUtility(interval.Mean) > bestUtility {
			bestCount, bestUtility = count, m.ToUtility(interval.Mean)
		}
	}
	t.Note = "PLS after “" + r.FormatPipeline(curve[0]) + "”"
	if len(evaluate.ExtractPreprocessing(curve[0].Pipeline)) == 0 {
		t.Note = "PLS on the raw spectra"
	}
	if curve[0].IsComplete() {
		t.Note += ", on the comparison's folds, with a 95 % band."
	} else {
		t.Note += ", on the first repeat of the comparison's folds."
	}
	t.Note += " The best point is chosen on those folds, so its score is optimistic."
	return result.Chart{Kind: result.Line, Title: t.Title, Note: t.Note, Table: t.Name, X: "components", Y: "score", Low: "low", High: "high",
		Guides: []result.Guide{{Label: fmt.Sprint("Best: ", bestCount), Axis: "x", Value: float64(bestCount)}}}
}
