package preprocess

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/methods/internal/numeric"
	"pare/core/result"
	"pare/core/table"
)

// Impute replaces missing values by a statistic of the training rows.
var Impute = &estimator.Method{
	ID:    "impute",
	Title: "Imputation",
	Help: "Replaces each missing value by its column's median or most frequent level in the training rows. " +
		"No row or column is lost.",
	Citation: "Little and Rubin (2019). Statistical Analysis with Missing Data, 3rd edition. Wiley.",
	Removes:  dataset.MissingValues,
	Kind:     estimator.TransformerKind,
	Accepts:  dataset.AnyInput,
	Params: estimator.Params{{
		Name: "indicators", Title: "Missing-value indicators", Type: estimator.Bool, Default: "false",
		Help: "Adds a column of zeros and ones for each column with missing values. It helps where being missing says something.",
	}, {
		Name: "strategy", Title: "Numeric fill", Type: estimator.Choice, Default: "median", Choices: []string{"median", "half-minimum"},
		Help: "Half-minimum fills a non-negative column with half its smallest positive value, for values that are missing because they are below the detection limit. " +
			"Other numeric columns get the median.",
	}},
	Fit:      fitImpute,
	NewModel: func() estimator.Model { return new(Imputer) },
	Cost:     func(shape dataset.Shape, _ estimator.Settings) float64 { return shape.CellCount * 4e-8 },
}

// Imputer is the model of Impute.
type Imputer struct {
	estimator.Notes
	// FillValues has a value for every column, since any column of new rows may have missing values.
	FillValues result.Numbers `json:"fill"`
	// IndicatedColumns lists the columns that get an indicator.
	IndicatedColumns []int `json:"marked,omitempty"`
}

func fitImpute(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	m := &Imputer{FillValues: make([]float64, len(d.Columns))}
	var emptyNames []string
	for j := range d.Columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c := &d.Columns[j]
		if c.Kind == table.Text {
			continue
		}
		summary := stats.SummarizeColumn(c, d.RowCount)
		if c.Kind == table.Categorical {
			m.FillValues[j] = findMode(c)
		} else if s["strategy"] == "half-minimum" && summary.Min >= 0 {
			m.FillValues[j] = summary.SummarizePositive().Min / 2
		} else {
			m.FillValues[j] = summary.ComputeMedian()
		}
		if summary.Count == 0 {
			emptyNames = append(emptyNames, c.Name)
		}
		if summary.Count < d.RowCount && s.Bool("indicators") {
			m.IndicatedColumns = append(m.IndicatedColumns, j)
		}
	}
	if len(emptyNames) > 0 {
		m.AddNoticef("The training rows had no value for %s, so missing values there were replaced by a constant.", result.FormatList(emptyNames, maxListedNames))
	}
	return m, nil
}

// Transform implements estimator.Transformer.
func (m *Imputer) Transform(ctx context.Context, d *dataset.Features) (*dataset.Features, error) {
	columns := slices.Clone(d.Columns)
	for j := range columns {
		c := &columns[j]
		if !slices.ContainsFunc(c.Values, math.IsNaN) {
			continue
		}
		c.Values = slices.Clone(c.Values)
		for k, v := range c.Values {
			if math.IsNaN(v) {
				c.Values[k] = m.FillValues[j]
			}
		}
		if c.Kind == table.Categorical && len(c.Levels) == 0 {
			c.Levels = []string{"missing"}
		}
	}
	for _, j := range m.IndicatedColumns {
		columns = append(columns, newMissingIndicator(&d.Columns[j], d.RowCount))
	}
	return d.WithColumns(columns), ctx.Err()
}

func newMissingIndicator(c *table.Column, n int) table.Column {
	indicator := make([]float64, n)
	for k, v := range c.Values {
		if math.IsNaN(v) {
			indicator[numeric.FindRowIndex(c, k)] = 1
		}
	}
	return deriveColumn(c, c.Name+" is missing", indicator)
}

// findMode returns the first most frequent level of a categorical column, or 0 if it has no levels.
func findMode(column *table.Column) float64 {
	counts := append(column.LevelCounts(), 0)
	return float64(slices.Index(counts, slices.Max(counts)))
}
