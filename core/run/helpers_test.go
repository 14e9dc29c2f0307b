package run_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/core/run/runtest"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/task"
)

// generateCSV returns header and rowCount lines from formatRow, which gets a seeded generator.
func generateCSV(header string, rowCount int, formatRow func(i int, rng *rand.Rand) string) string {
	rng := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	if header != "" {
		fmt.Fprintln(&text, header)
	}
	for i := range rowCount {
		fmt.Fprintln(&text, formatRow(i, rng))
	}
	return text.String()
}

// training describes a model to fit. Its zero value is logistic regression on all features.
type training struct {
	settings        table.Import
	roles           map[string]table.Role
	pipeline, model string
}

// exportFile makes one export of a recipe on files.
func exportFile(t testing.TB, r *recipe.Recipe, export result.Export, files ...load.File) (name string, content []byte) {
	t.Helper()
	data, _, err := load.ReadTable(t.Context(), files, r.Import, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	env, err := run.NewEnv(data, r.View)
	if err != nil {
		t.Fatal(err)
	}
	file, err := run.ExportFile(t.Context(), env, r, task.NewLocalRunner(env, 1), export)
	if err != nil {
		t.Fatal(err)
	}
	var buffer bytes.Buffer
	if err := file.Write(&buffer); err != nil {
		t.Fatal(err)
	}
	return file.Name, buffer.Bytes()
}

// fitModel returns the text of a model file fitted on csvText.
func (options training) fitModel(t testing.TB, csvText string) []byte {
	t.Helper()
	r := recipe.New("compare")
	r.Import, r.Roles = options.settings, options.roles
	export := result.Export{Kind: result.FittedModel, Name: "pipeline", Pipeline: "none", Model: "logistic"}
	if options.pipeline != "" {
		export.Pipeline = options.pipeline
	}
	if options.model != "" {
		export.Model = options.model
	}
	_, content := exportFile(t, r, export, load.NewMemoryFile("train.csv", []byte(csvText)))
	return content
}

func tryApply(t testing.TB, modelText []byte, csvText string, options run.ApplyOptions) (*result.Result, error) {
	return runtest.ApplyModel(t.Context(), modelText, options, load.NewMemoryFile("new.csv", []byte(csvText)))
}

// applyModel applies a model with default options, which must succeed.
func applyModel(t testing.TB, modelText []byte, csvText string) *result.Result {
	t.Helper()
	res, err := tryApply(t, modelText, csvText, run.ApplyOptions{})
	if err != nil {
		t.Fatalf("%v, on:\n%s", err, csvText)
	}
	return res
}

// listProbabilities returns, for each row, the probability of every class, or its decision score if the model has no probabilities.
func listProbabilities(res *result.Result) [][]float64 {
	rows := make([][]float64, res.Tables[0].Len())
	for _, column := range res.Tables[0].Columns {
		for i := range rows {
			if column.Format == result.AsScore {
				rows[i] = append(rows[i], column.Numbers[i])
			}
		}
	}
	return rows
}

// areClose reports whether two non-empty rows of probabilities agree within rounding.
func areClose(a, b []float64) bool {
	return len(a) > 0 && slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) <= 1e-12 })
}

// assertEquivalent requires the same probabilities from both files, and returns the result for actualCSV.
func assertEquivalent(t testing.TB, modelText []byte, actualCSV, expectedCSV string) *result.Result {
	t.Helper()
	res := applyModel(t, modelText, actualCSV)
	actual, expected := listProbabilities(res), listProbabilities(applyModel(t, modelText, expectedCSV))
	if !slices.EqualFunc(actual, expected, areClose) {
		t.Errorf("the probabilities are %v for\n%s\nexpected %v, as for\n%s", actual, actualCSV, expected, expectedCSV)
	}
	return res
}

// assertColumn compares a text column of the output with expected.
func assertColumn(t testing.TB, res *result.Result, name string, expected ...string) {
	t.Helper()
	if column := res.Tables[0].Column(name); column == nil || !slices.Equal(column.Text, expected) {
		t.Errorf("the column %q is %v, expected %q", name, column, expected)
	}
}

// assertNoProblem requires that the verdict raises no problem with the data.
func assertNoProblem(t testing.TB, res *result.Result) {
	t.Helper()
	if !strings.HasPrefix(res.Verdict[0], "The saved pipeline was applied") {
		t.Errorf("the verdict starts %q, with the notices %q", res.Verdict[0], res.Notices)
	}
}

func assertErrorContains(t testing.TB, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("the error is %v, expected one with %q", err, expected)
	}
}
