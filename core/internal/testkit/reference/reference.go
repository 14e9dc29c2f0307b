// Package reference loads the committed results of outside implementations
// (scikit-learn, SciPy and others) on small generated data sets.
//
// scripts/NAME.py writes data/NAME.json, which holds the inputs as well as the
// expected outputs, so tests need neither Python nor any file outside the
// repository. To regenerate one file, run
//
//	python core/internal/testkit/reference/scripts/NAME.py
package reference

import (
	"embed"
	"encoding/json"
	"testing"
)

//go:embed data/*.json
var files embed.FS

// Load decodes the value of key in data/NAME.json as a T. Missing values are
// written as null, which a result.Numbers field decodes as NaN.
func Load[T any](t testing.TB, name, key string) T {
	t.Helper()
	text, err := files.ReadFile("data/" + name + ".json")
	if err != nil {
		t.Fatalf("reference %s: %v", name, err)
	}
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(text, &entries); err != nil {
		t.Fatalf("reference %s: %v", name, err)
	}
	entry, found := entries[key]
	if !found {
		t.Fatalf("reference %s has no key %q", name, key)
	}
	var value T
	if err := json.Unmarshal(entry, &value); err != nil {
		t.Fatalf("reference %s, key %q: %v", name, key, err)
	}
	return value
}

// Dataset is a table made by make_dataset in scripts/common.py.
type Dataset struct {
	// Columns[j][i] is feature j of training row i, and TestColumns[j][i] that of test row i.
	Columns, TestColumns [][]float64
	// Values holds a numeric target, and Labels a class index, for each training row.
	Values []float64
	Labels []int
	// Weights holds a positive weight for each training row, for the cases that use weights.
	Weights []float64
}
