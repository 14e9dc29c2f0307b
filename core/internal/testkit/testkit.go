// Package testkit provides fixtures and assertions for the tests of several packages.
package testkit

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/pipeline"
)

// RequireSharedPath returns the path of name in the directory "shared" beside the checkout, which holds public data
// and reference results that cannot be committed. It skips the test if the file is absent.
func RequireSharedPath(t testing.TB, name string) string {
	t.Helper()
	root := "."
	for range 8 {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			break
		}
		root = filepath.Join(root, "..")
	}
	path := filepath.Join(root, "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("../shared/%s is absent", name)
	}
	return path
}

// LoadSharedReference decodes ../shared/reference/NAME.json.
func LoadSharedReference(t testing.TB, name string, target any) {
	t.Helper()
	text, err := os.ReadFile(RequireSharedPath(t, "reference/"+name+".json"))
	if err == nil {
		err = json.Unmarshal(text, target)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// GenerateNoise returns rows × columns standard normal values.
func GenerateNoise(seed uint64, rows, columns int) [][]float64 {
	rng := estimator.NewRand(seed, "noise")
	x := make([][]float64, rows)
	for i := range x {
		x[i] = make([]float64, columns)
		for j := range x[i] {
			x[i][j] = rng.NormFloat64()
		}
	}
	return x
}

// NewLabelledData returns rows with classes, which are named c0, c1 and so on.
func NewLabelledData(rows [][]float64, y []int) *dataset.Dataset {
	d := dataset.FromRows(rows)
	d.Labels = y
	for _, class := range y {
		for len(d.Classes) <= class {
			d.Classes = append(d.Classes, fmt.Sprintf("c%d", len(d.Classes)))
		}
	}
	return d
}

// AssertNear fails the test unless every actual[i] is within the absolute tolerance of expected[i].
func AssertNear(t testing.TB, label string, actual, expected []float64, tolerance float64) {
	t.Helper()
	if len(actual) != len(expected) {
		t.Fatalf("%s: %d values, expected %d", label, len(actual), len(expected))
	}
	for i := range actual {
		if !(math.Abs(actual[i]-expected[i]) <= tolerance) {
			t.Fatalf("%s[%d] = %v, expected %v within %v", label, i, actual[i], expected[i], tolerance)
		}
	}
}

// TryFit fits a method with seed 1. Settings not given take their defaults. others resolves its children and their adapters.
func TryFit(ctx context.Context, m *estimator.Method, d *dataset.Dataset, settings estimator.Settings, others ...*estimator.Method) (estimator.Model, error) {
	spec, err := estimator.Resolver(others).CompleteSpec(m, settings)
	if err != nil {
		return nil, err
	}
	return m.Fit(pipeline.NewFitContext(ctx, others, spec.Children, estimator.NewRand(1)), d, spec.Settings)
}

// FitMethod is TryFit for a fit that must succeed.
func FitMethod[M estimator.Model](t testing.TB, m *estimator.Method, d *dataset.Dataset, settings estimator.Settings, others ...*estimator.Method) M {
	t.Helper()
	model, err := TryFit(t.Context(), m, d, settings, others...)
	if err != nil {
		t.Fatalf("%s: %v", m.ID, err)
	}
	return model.(M)
}
