package preprocess

import (
	"context"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/methods/internal/numeric"
	"pare/core/result"
)

// PQN is probabilistic quotient normalisation.
var PQN = &estimator.Method{
	ID:    "pqn",
	Title: "Probabilistic quotient normalisation",
	Help: "Divides each row by its median ratio to a reference, the median of the training rows after total-sum normalisation. " +
		"It removes differences of dilution and, unlike the total sum, is not misled by a few columns that change greatly.",
	Citation: "Dieterle, Ross, Schlotterbeck and Senn (2006). Probabilistic quotient normalization as robust method to account for dilution of complex biological mixtures. " +
		"Analytical Chemistry 78, 4281–4290.",
	Kind:         estimator.TransformerKind,
	Accepts:      dataset.AnyInput,
	MixesColumns: true,
	Fit:          fitPQN,
	NewModel:     func() estimator.Model { return new(quotientNormalizer) },
	Cost:         func(shape dataset.Shape, _ estimator.Settings) float64 { return shape.CellCount * 1.1e-7 },
}

type quotientNormalizer struct {
	estimator.Notes
	// Reference has a value for every column. Only the positive ones give quotients.
	Reference result.Numbers `json:"reference"`
}

func fitPQN(ctx *estimator.FitContext, d *dataset.Dataset, _ estimator.Settings) (estimator.Model, error) {
	m, normalized := &quotientNormalizer{Reference: make([]float64, len(d.Columns))}, divideRows(d.Features, sumAbsoluteValues(d.Features))
	for _, j := range listNumericColumns(normalized) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.Reference[j] = stats.SummarizeColumn(&normalized.Columns[j], d.RowCount).ComputeMedian()
	}
	return m, nil
}

// Transform implements estimator.Transformer. Zeros and missing values, which are usually below the
// detection limit, give no quotient. A row without any quotient is divided by its total sum.
func (m *quotientNormalizer) Transform(ctx context.Context, features *dataset.Features) (*dataset.Features, error) {
	quotients, divisors := make([][]float64, features.RowCount), sumAbsoluteValues(features)
	for j, reference := range m.Reference {
		if !(reference > 0) {
			continue
		}
		for entry, value := range features.Columns[j].Values {
			if i := numeric.FindRowIndex(&features.Columns[j], entry); value > 0 {
				quotients[i] = append(quotients[i], value/reference)
			}
		}
	}
	for i, values := range quotients {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(values) > 0 {
			divisors[i] = stats.SummarizeValues(values).ComputeMedian()
		}
	}
	return divideRows(features, divisors), nil
}
