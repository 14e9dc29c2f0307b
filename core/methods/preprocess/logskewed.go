package preprocess

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/result"
	"pare/core/table"
)

// minLogSkewness is the skewness above which a distribution is conventionally called highly skewed.
const minLogSkewness = 1

// LogSkewed takes the logarithm of the columns that are non-negative and skewed to the right.
var LogSkewed = &estimator.Method{
	ID:    "log-skewed",
	Title: "Logarithm of skewed columns",
	Help: "Replaces x by ln(1 + x / c) in each column that is non-negative, with more than two values and a skewness above 1, in the training rows; other columns stay as they are. " +
		"c is half the 5th percentile of the column's positive values, so its units do not matter and zero stays zero. A new negative value keeps its sign.",
	Citation:      "Bartlett (1947). The use of transformations. Biometrics 3, 39–52.",
	Kind:          estimator.TransformerKind,
	Accepts:       dataset.AnyInput,
	ScalesColumns: true,
	Fit:           fitLogSkewed,
	NewModel:      func() estimator.Model { return new(skewCorrection) },
	Cost:          func(shape dataset.Shape, _ estimator.Settings) float64 { return shape.CellCount * 1.5e-8 },
}

type skewCorrection struct {
	estimator.Notes
	// Units holds c for each column, or 0 for one that is not transformed.
	Units result.Numbers `json:"units"`
}

// LogUnits returns Units, for writing a pipeline as an equation.
func (m *skewCorrection) LogUnits() []float64 { return m.Units }

// IsSkewed reports whether LogSkewed transforms a column with rowCount training rows.
func IsSkewed(column *table.Column, rowCount int) bool {
	if column.Kind != table.Numeric {
		return false
	}
	summary := stats.SummarizeColumn(column, rowCount)
	// A logarithm would only rescale a column of two values.
	return summary.Min >= 0 && summary.ComputeSkewness() > minLogSkewness && summary.HasInteriorValue()
}

func fitLogSkewed(ctx *estimator.FitContext, d *dataset.Dataset, _ estimator.Settings) (estimator.Model, error) {
	m := &skewCorrection{Units: make([]float64, len(d.Columns))}
	for j := range d.Columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if IsSkewed(&d.Columns[j], d.RowCount) {
			m.Units[j] = stats.SummarizeColumn(&d.Columns[j], d.RowCount).SummarizePositive().ComputeQuantiles(0.05)[0] / 2
		}
	}
	return m, nil
}

// Transform implements estimator.Transformer. A transformed column is named by its formula,
// so that a coefficient of it is not read as one in the original units.
func (m *skewCorrection) Transform(ctx context.Context, features *dataset.Features) (*dataset.Features, error) {
	columns, logarithms := slices.Clone(features.Columns), kernel.GetLogTable()
	for j, unit := range m.Units {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if unit > 0 {
			origin := logarithms.ComputeLog(unit)
			columns[j] = mapValues(columns[j], func(value float64) float64 {
				return math.Copysign(logarithms.ComputeLog(unit+math.Abs(value))-origin, value)
			})
			if column := &columns[j]; !column.IsWord { // a word is identified by its name
				column.Name = "ln(1 + " + column.Name + " / " + result.AsNumber.FormatValue(unit) + ")"
			}
		}
	}
	return features.WithColumns(columns), nil
}
