package run_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pare/core/format/modelfile"
	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/core/run/runtest"
	"pare/core/table/load"
	"pare/core/task"
)

const fixtureDirectory = "../format/testdata/v1"

// listFixtures returns the fixtures that match pattern, of which there must be expectedCount.
func listFixtures(t *testing.T, pattern string, expectedCount int) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(fixtureDirectory, pattern))
	if err != nil || len(paths) != expectedCount {
		t.Fatalf("%s matches %d files, expected %d (error: %v)", pattern, len(paths), expectedCount, err)
	}
	return paths
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// assertMatchesCSV requires identical text cells, and numbers within 1e-9.
func assertMatchesCSV(t *testing.T, actual *result.Table, expectedCSV []byte) {
	t.Helper()
	records, err := csv.NewReader(bytes.NewReader(expectedCSV)).ReadAll()
	if err != nil || actual.Len() != len(records)-1 {
		t.Fatalf("%d rows, expected %d (error: %v)", actual.Len(), len(records)-1, err)
	}
	for j, name := range records[0] {
		column := actual.Column(name)
		if column == nil {
			t.Fatalf("the output has no column %q", name)
		}
		for i, record := range records[1:] {
			if column.Format == result.AsText {
				if column.Text[i] != record[j] {
					t.Errorf("%s in row %d is %q, expected %q", name, i+1, column.Text[i], record[j])
				}
			} else if expected, err := strconv.ParseFloat(record[j], 64); err != nil || !(math.Abs(column.Numbers[i]-expected) <= 1e-9) {
				t.Errorf("%s in row %d is %v, expected %s", name, i+1, column.Numbers[i], record[j])
			}
		}
	}
}

// readExpectedOutput returns what version 1 wrote for the model at modelPath, on this architecture if that has a record of its own.
func readExpectedOutput(t *testing.T, modelPath string) []byte {
	t.Helper()
	stem := strings.TrimSuffix(modelPath, ".json")
	if content, err := os.ReadFile(stem + "." + runtime.GOARCH + ".expected.csv"); err == nil {
		return content
	}
	return readFile(t, stem+".expected.csv")
}

func TestVersion1ModelsGiveTheirRecordedOutput(t *testing.T) {
	for dataName, paths := range map[string][]string{
		"models/new.csv": listFixtures(t, "models/*.json", 47),
		"iris.csv":       listFixtures(t, "model-*.json", 8),
	} {
		data := load.NewMemoryFile("new.csv", readFile(t, filepath.Join(fixtureDirectory, dataName)))
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				res, err := runtest.ApplyModel(t.Context(), readFile(t, path), run.ApplyOptions{}, data)
				if err != nil {
					t.Fatal(err)
				}
				assertMatchesCSV(t, res.Tables[0], readExpectedOutput(t, path))
			})
		}
	}
}

// deleteStep returns the model file without step stepIndex.
func deleteStep(t *testing.T, modelText []byte, stepIndex int) []byte {
	t.Helper()
	var document map[string]any
	if err := json.Unmarshal(modelText, &document); err != nil {
		t.Fatal(err)
	}
	document["steps"] = slices.Delete(document["steps"].([]any), stepIndex, stepIndex+1)
	edited, err := json.Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	return edited
}

func TestVersion1ModelWithADeletedStepIsRefused(t *testing.T) {
	for _, name := range []string{"standardize", "pca", "smote", "fcm", "bag-of-words-tf-idf"} {
		text := readFile(t, filepath.Join(fixtureDirectory, "models", name+".json"))
		model, err := run.ParseModel(t.Context(), text)
		if err != nil {
			t.Fatal(err)
		}
		for stepIndex, step := range model.File.Steps {
			if _, err := run.ParseModel(t.Context(), deleteStep(t, text, stepIndex)); !errors.Is(err, modelfile.ErrDamaged) {
				t.Errorf("%s without %s: error %v, expected ErrDamaged", name, step.Method, err)
			}
		}
	}
}

func TestVersion1RecipesRun(t *testing.T) {
	files := []load.File{load.NewMemoryFile("train.csv", readFile(t, filepath.Join(fixtureDirectory, "models/train.csv")))}
	for _, path := range listFixtures(t, "recipes/*.json", 7) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			stored, err := recipe.ParseJSON(readFile(t, path))
			if err != nil {
				t.Fatal(err)
			}
			data, _, err := load.ReadTable(t.Context(), files, stored.Import, load.Options{})
			if err != nil {
				t.Fatal(err)
			}
			env, err := run.NewEnv(data, stored.View)
			if err != nil {
				t.Fatal(err)
			}
			res, planned, err := run.ExecuteRecipe(t.Context(), env, stored, task.NewLocalRunner(env, 1), run.Watcher{})
			if err != nil || len(res.Verdict) == 0 {
				t.Fatalf("no verdict (error: %v)", err)
			}
			for name, expected := range stored.Settings {
				if actual := planned.Settings[name]; actual != expected {
					t.Errorf("the setting %s ran as %q, expected %q", name, actual, expected)
				}
			}
			if len(planned.Pipelines) != len(stored.Pipelines) || len(planned.Models) != len(stored.Models) {
				t.Errorf("the grid ran as %q by %q", planned.Pipelines, planned.Models)
			}
		})
	}
}
