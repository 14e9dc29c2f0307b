package preprocess

import (
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
)

// SNV standardises each row.
var SNV = newStatelessMethod(estimator.Method{
	ID:    "snv",
	Title: "Standard normal variate",
	Help: "Subtracts each row's mean from its numbers and divides them by the row's standard deviation. " +
		"It removes differences of baseline and gain between spectra. Sparse columns become dense.",
	Citation:     "Barnes, Dhanoa and Lister (1989). Standard normal variate transformation and de-trending of near-infrared diffuse reflectance spectra. Applied Spectroscopy 43, 772–777.",
	MixesColumns: true,
}, func(d *dataset.Features) (*dataset.Features, error) {
	d, err := MakeDense(d)
	if err != nil {
		return nil, err
	}
	counts, mean, factor := make([]float64, d.RowCount), make([]float64, d.RowCount), make([]float64, d.RowCount)
	// Welford's update, which leaves the mean of equal values exact.
	visitNumbers(d, func(i int, v float64) {
		counts[i]++
		step := v - mean[i]
		mean[i] += step / counts[i]
		factor[i] += step * (v - mean[i])
	})
	for i, squares := range factor {
		factor[i] = 0
		if deviation := math.Sqrt(squares / (counts[i] - 1)); deviation > stats.RoundingTolerance*math.Abs(mean[i]) {
			factor[i] = 1 / deviation
		}
	}
	return scaleRows(d, mean, factor), nil
})
