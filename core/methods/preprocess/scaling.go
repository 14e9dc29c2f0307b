package preprocess

import (
	"context"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/result"
	"pare/core/table"
)

// Scaling maps each value v of numeric column j to (v - Shift[j]) / Divisor[j]. A divisor of zero marks a constant
// column, which becomes zero. Missing values and non-numeric columns are unchanged.
type Scaling struct {
	estimator.Notes
	Shift   result.Numbers `json:"shift"`
	Divisor result.Numbers `json:"divisor"`
}

// scalingRule gives the shift and divisor of a column that is not constant.
type scalingRule func(s stats.Summary) (shift, divisor float64)

// newScalingMethod completes the description of a method that scales column by column.
func newScalingMethod(m estimator.Method, rule scalingRule) *estimator.Method {
	m.Kind, m.Accepts, m.ScalesColumns = estimator.TransformerKind, dataset.AnyInput, true
	m.NewModel = func() estimator.Model { return new(Scaling) }
	m.Fit = func(ctx *estimator.FitContext, d *dataset.Dataset, _ estimator.Settings) (estimator.Model, error) {
		return fitScaling(ctx, d, rule)
	}
	return &m
}

func fitScaling(ctx context.Context, d *dataset.Dataset, rule scalingRule) (estimator.Model, error) {
	m := &Scaling{Shift: make([]float64, len(d.Columns)), Divisor: make([]float64, len(d.Columns))}
	var constantNames []string
	hasUnshiftedColumn := false
	for j := range d.Columns {
		c := &d.Columns[j]
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if c.Kind != table.Numeric {
			continue
		}
		s := stats.SummarizeColumn(c, d.RowCount)
		if s.Range() == 0 {
			constantNames = append(constantNames, c.Name)
			continue
		}
		if m.Shift[j], m.Divisor[j] = rule(s); c.Sparse && m.Shift[j] != 0 {
			m.Shift[j], hasUnshiftedColumn = 0, true
		}
	}
	if len(constantNames) > 0 {
		m.AddNoticef("Scaling set %s to zero: %s.", result.FormatCount(len(constantNames), "constant column"), result.FormatList(constantNames, maxListedNames))
	}
	if hasUnshiftedColumn {
		m.AddNoticef("Sparse columns were not shifted, so that their zeros stay zeros.")
	}
	return m, nil
}

// Transform implements estimator.Transformer.
func (m *Scaling) Transform(ctx context.Context, d *dataset.Features) (*dataset.Features, error) {
	columns := slices.Clone(d.Columns)
	for j, c := range columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		shift, divisor := m.Shift[j], m.Divisor[j]
		switch {
		case c.Kind != table.Numeric:
			continue
		case divisor == 0:
			columns[j] = mapValues(c, func(float64) float64 { return 0 })
			continue
		case shift != 0:
			c = densifyColumn(c, d.RowCount)
		}
		scaled := make([]float64, len(c.Values))
		kernel.ShiftDivide(c.Values, shift, divisor, scaled)
		c.Values = scaled
		columns[j] = c
	}
	return d.WithColumns(columns), nil
}

const scalingCitation = "van den Berg, Hoefsloot, Westerhuis, Smilde and van der Werf (2006). " +
	"Centering, scaling, and transformations: improving the biological information content of metabolomics data. BMC Genomics 7, 142."
