package scaled

import (
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
	"pare/core/result"
)

// NewNormaliseParam is the setting that turns a classifier's own scaling on or off.
func NewNormaliseParam(help string) estimator.Param {
	return estimator.Param{
		Name: "normalise", Title: "Normalise columns", Type: estimator.Bool, Default: numeric.Auto, Choices: []string{numeric.Auto},
		Help: help + " Auto does so except for components, whose relative sizes matter, and for sparse word columns.",
	}
}

// RangeHelp describes FitRangeScaling.
const RangeHelp = "Scales each column to the range 0 to 1 on the training rows."

// Scaling maps a value v of column j to (v − Shift[j]) × Factor[j]. The factor
// of a constant column is 0, and a sparse column is never shifted.
type Scaling struct {
	Shift  result.Numbers `json:"shift"`
	Factor result.Numbers `json:"factor"`
}

// FitRangeScaling divides columns by their ranges, if the setting "normalise" says so. It
// always shifts a dense column to start at 0, so that a large offset costs no accuracy.
func FitRangeScaling(d *dataset.Dataset, settings estimator.Settings) Scaling {
	return fitScaling(d, settings, stats.Summary.Range)
}

// FitSpreadScaling is FitRangeScaling with two standard deviations in place of the range of a
// column that has more than two values (Gelman, 2008). Outliers then do not compress a
// measurement, and a rare indicator is not inflated. Components get ComputeSharedFactor.
func FitSpreadScaling(d *dataset.Dataset, settings estimator.Settings) Scaling {
	scaling := fitScaling(d, settings, func(summary stats.Summary) float64 {
		if !summary.HasInteriorValue() {
			return summary.Range()
		}
		return 2 * summary.ComputePopulationDeviation()
	})
	kernel.ScaleVector(ComputeSharedFactor(d, settings), scaling.Factor)
	return scaling
}

// FitStandardScaling gives every column a standard deviation of 1 if the setting "normalise"
// is true. If it is auto, the factors are twice those of FitSpreadScaling.
func FitStandardScaling(d *dataset.Dataset, settings estimator.Settings) Scaling {
	if settings["normalise"] != numeric.Auto {
		return fitScaling(d, settings, stats.Summary.ComputePopulationDeviation)
	}
	scaling := FitSpreadScaling(d, settings)
	kernel.ScaleVector(2, scaling.Factor)
	return scaling
}

// ComputeSharedFactor returns the one factor that gives components a mean variance of 1/4, which
// keeps their relative scales. It is 1 for other columns, and unless "normalise" is auto.
func ComputeSharedFactor(d *dataset.Dataset, settings estimator.Settings) float64 {
	if !d.IsProjected || settings["normalise"] != numeric.Auto {
		return 1
	}
	totalVariance := 0.0
	for j := range d.Columns {
		totalVariance += stats.ComputeMoments(d.Columns[j].Values, d.RowCount).Variance()
	}
	if totalVariance == 0 {
		return 1
	}
	return 0.5 / math.Sqrt(totalVariance/float64(len(d.Columns)))
}

func fitScaling(d *dataset.Dataset, settings estimator.Settings, computeDivisor func(stats.Summary) float64) Scaling {
	scaling := Scaling{make(result.Numbers, len(d.Columns)), make(result.Numbers, len(d.Columns))}
	isForced, isAutomatic := settings.Bool("normalise"), settings["normalise"] == numeric.Auto && !d.IsProjected
	for j := range d.Columns {
		column := &d.Columns[j]
		summary := stats.SummarizeColumn(column, d.RowCount)
		if !column.Sparse {
			scaling.Shift[j] = summary.Min
		}
		switch {
		case summary.Range() == 0:
		case isForced || isAutomatic && !column.Sparse:
			if factor := 1 / computeDivisor(summary); !math.IsInf(factor, 1) {
				scaling.Factor[j] = factor
			}
		default:
			scaling.Factor[j] = 1
		}
	}
	return scaling
}

// RidgeParam is the quadratic penalty of logistic regression and of the neural network.
var RidgeParam = estimator.Param{
	Name: "ridge", Title: "Ridge", Type: estimator.Float, Default: "1", Min: 1e-8, Max: 1e8,
	Help: "The penalty on half the sum of the squared weights, against the summed loss. Larger gives a simpler model. " +
		"Weighted rows count as their effective number.",
}

// ScaleColumns returns the scaled columns of d.
func (scaling Scaling) ScaleColumns(d *dataset.Features) [][]float64 {
	scaled := kernel.NewVectors(len(d.Columns), d.RowCount)
	for j, values := range d.ColumnVectors() {
		kernel.ShiftScale(values, scaling.Shift[j], scaling.Factor[j], scaled[j])
	}
	return scaled
}

// CenterColumns sets the shift of each dense column to its mean.
func (scaling Scaling) CenterColumns(features *dataset.Features) {
	for j := range features.Columns {
		if column := &features.Columns[j]; !column.Sparse {
			scaling.Shift[j] = kernel.SumVector(column.Values) / float64(features.RowCount)
		}
	}
}
