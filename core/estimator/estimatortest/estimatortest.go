// Package estimatortest holds the data sets and checks that the tests of several methods share.
package estimatortest

import (
	"math"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/kernel"
	"pare/core/table"
)

func FitPredictor(t testing.TB, m *estimator.Method, d *dataset.Dataset, s estimator.Settings) estimator.Predictor {
	t.Helper()
	return testkit.FitMethod[estimator.Predictor](t, m, d, s)
}

// PredictProbabilities returns the probabilities for the rows of d, and checks that they are such.
func PredictProbabilities(t testing.TB, model estimator.Predictor, d *dataset.Dataset) []float64 {
	t.Helper()
	prediction, err := model.Predict(t.Context(), d.Features)
	p := prediction.Values
	if err != nil {
		t.Fatal(err)
	}
	for row := range slices.Chunk(p, len(p)/d.RowCount) {
		if !(math.Abs(kernel.SumVector(row)-1) < 1e-9 && slices.Min(row) >= 0) {
			t.Fatalf("%v are not probabilities", row)
		}
	}
	return p
}

func PredictLabels(t testing.TB, model estimator.Predictor, d *dataset.Dataset) (classes []int) {
	t.Helper()
	p := PredictProbabilities(t, model, d)
	for row := range slices.Chunk(p, len(p)/d.RowCount) {
		classes = append(classes, slices.Index(row, slices.Max(row)))
	}
	return classes
}

func ComputeAgreement(a, b []int) float64 {
	same := 0
	for i := range a {
		if a[i] == b[i] {
			same++
		}
	}
	return float64(same) / float64(len(a))
}

// MakeBlobs returns normal rows in which class c is moved along column c.
func MakeBlobs(seed uint64, rows, columns, classes int, distance float64) *dataset.Dataset {
	x, y := testkit.GenerateNoise(seed, rows, columns), make([]int, rows)
	for i := range x {
		y[i] = i % classes
		x[i][y[i]] += distance
	}
	return testkit.NewLabelledData(x, y)
}

// MakeColumnDataset returns data of one column.
func MakeColumnDataset(y []int, values ...float64) *dataset.Dataset {
	rows := make([][]float64, len(values))
	for i := range rows {
		rows[i] = values[i : i+1]
	}
	return testkit.NewLabelledData(rows, y)
}

// MakeCounts returns blobs rounded to small counts, most of them zero.
func MakeCounts(seed uint64, rows int) *dataset.Dataset {
	d := MakeBlobs(seed, rows, 30, 3, 4)
	for _, c := range d.Columns {
		for i, v := range c.Values {
			c.Values[i] = max(0, math.Floor(v))
		}
	}
	return d
}

func MakeCategoricalColumn(name string, levels []string, values ...float64) table.Column {
	return table.Column{Name: name, Kind: table.Categorical, Levels: levels, Values: values}
}

func FitListing(t *testing.T, m *estimator.Method, d *dataset.Dataset) string {
	t.Helper()
	return testkit.FitMethod[interface {
		estimator.Model
		estimator.Explainer
	}](t, m, d, nil).Explain().Listing
}
