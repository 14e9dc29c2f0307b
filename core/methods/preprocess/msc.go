package preprocess

import (
	"context"
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/result"
)

// MSC is multiplicative scatter correction.
var MSC = &estimator.Method{
	ID:    "msc",
	Title: "Multiplicative scatter correction",
	Help: "Regresses each row's spectrum on the mean spectrum of the training rows, and removes the fitted offset and gain. " +
		"It corrects for light scattering and path length, and keeps the spectra in their own units.",
	Citation:     "Geladi, MacDougall and Martens (1985). Linearization and scatter-correction for near-infrared reflectance spectra of meat. Applied Spectroscopy 39, 491–500.",
	Kind:         estimator.TransformerKind,
	Accepts:      dataset.Categories | dataset.Text,
	MixesColumns: true,
	Fit:          fitMSC,
	NewModel:     func() estimator.Model { return new(scatterCorrection) },
}

type scatterCorrection struct {
	estimator.Notes
	// Reference holds the training mean of each numeric column.
	Reference result.Numbers `json:"reference"`
}

func fitMSC(ctx *estimator.FitContext, d *dataset.Dataset, _ estimator.Settings) (estimator.Model, error) {
	m := new(scatterCorrection)
	for _, j := range listNumericColumns(d.Features) {
		m.Reference = append(m.Reference, kernel.SumVector(d.Columns[j].Values)/float64(d.RowCount))
	}
	return m, ctx.Err()
}

// Transform implements estimator.Transformer. A row whose gain cannot be estimated, because
// it or the reference is flat, has only its offset removed.
func (m *scatterCorrection) Transform(ctx context.Context, features *dataset.Features) (*dataset.Features, error) {
	const minGain = 1e-9
	count := float64(len(m.Reference))
	moments := stats.ComputeMoments(m.Reference, len(m.Reference))
	referenceMean, referenceSquares := moments.Mean, moments.SumOfSquares
	isFlat := !(referenceSquares > minGain*minGain*count*referenceMean*referenceMean)
	offsets, factors := make([]float64, features.RowCount), make([]float64, features.RowCount)
	for position, j := range listNumericColumns(features) {
		kernel.Axpy(1/count, features.Columns[j].Values, offsets)
		if !isFlat {
			kernel.Axpy((m.Reference[position]-referenceMean)/referenceSquares, features.Columns[j].Values, factors)
		}
	}
	for i, gain := range factors {
		if !(math.Abs(gain) > minGain) {
			gain = 1
		}
		offsets[i], factors[i] = offsets[i]-gain*referenceMean, 1/gain
	}
	return scaleRows(features, offsets, factors), ctx.Err()
}
