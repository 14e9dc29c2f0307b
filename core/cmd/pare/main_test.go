package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pare/core/internal/testkit"
	"pare/core/run"
	"pare/core/run/runtest"
)

type jsonOutput struct {
	Verdict []string
	Tables  map[string][]map[string]any
	Notices []string
}

func runCLI(t *testing.T, args ...string) (code int, stdout, stderr string) {
	var out, errorOutput strings.Builder
	code = runCommand(t.Context(), args, &out, &errorOutput)
	return code, out.String(), errorOutput.String()
}

func runForJSON(t *testing.T, args ...string) (out jsonOutput) {
	t.Helper()
	code, stdout, stderr := runCLI(t, append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(stdout), &out); code != 0 || err != nil {
		t.Fatalf("pare %v: exit %d, %v, %s", args, code, err, stderr)
	}
	return out
}

func writeTempCSV(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// writePatients writes a table whose outcome depends on dose and ward, and returns its path.
func writePatients(t *testing.T) string {
	text := "patient_id,age,dose,ward,weight,outcome\n"
	for i, row := range testkit.GenerateNoise(1, 120, 3) {
		outcome, ward := "well", []string{"east", "west", "north"}[i%3]
		if row[1] > 0.3 || ward == "north" {
			outcome = "=ill"
		}
		text += fmt.Sprintf("P%03d,%.1f,%.2f,%s,%.1f,%s\n", i, 60+10*row[0], 5+row[1], ward, 70+9*row[2], outcome)
	}
	return writeTempCSV(t, text)
}

func TestInspectRankAndReduce(t *testing.T) {
	path := writePatients(t)
	actual := runForJSON(t, "inspect", path, "--ignore", "dose..weight", "--target", "ward").Tables
	var roles []any
	for _, c := range actual["columns"] {
		roles = append(roles, c["role"])
	}
	if actual["summary"][0]["rows"] != 120.0 || fmt.Sprint(roles) != "[identifier feature ignored outcome ignored ignored]" {
		t.Errorf("summary %v, roles %v", actual["summary"], roles)
	}
	ranking := runForJSON(t, "rank", path, "--target", "outcome", "--by", "info-gain").Tables["ranking"]
	if len(ranking) != 4 || ranking[3]["score"] != 0.0 || !slices.Contains([]any{"dose", "ward"}, ranking[0]["column"]) {
		t.Errorf("ranking %v", ranking)
	}
	reduced := runForJSON(t, "reduce", writeTempCSV(t, "a,b\n1.5,-3\n2.5,-5\n3.5,-7\n"), "--pipeline", "pca:keep=1").Tables["reduced"]
	testkit.AssertNear(t, "scores", []float64{reduced[0]["PC1"].(float64), reduced[2]["PC1"].(float64)}, []float64{2.236068, -2.236068}, 1e-6)
}

func TestClusterGivesMemberships(t *testing.T) {
	rows := runForJSON(t, "cluster", "--example", "iris", "--pipeline", "minmax", "--model", "fcm:clusters=3").Tables["memberships"]
	if len(rows) != 150 || rows[0]["cluster"] != rows[49]["cluster"] || rows[0]["cluster"] == rows[149]["cluster"] {
		t.Errorf("%d rows; the first is %v", len(rows), rows[0])
	}
}

func TestCompareThenRerunThenApply(t *testing.T) {
	path, out := writePatients(t), t.TempDir()
	first := runForJSON(t, "compare", path, "--target", "outcome", "--pipeline", "info-gain:keep=2", "--model", "knn:k=1", "--repeats", "1", "--out", out)
	accuracy := first.Tables["scores"][1]
	if accuracy["model"] != "knn:k=1" || accuracy["metric"] != "accuracy" || accuracy["mean"].(float64) < 0.9 {
		t.Fatalf("scores has %v", accuracy)
	}
	if rerun := runForJSON(t, "run", filepath.Join(out, "recipe.json"), path); !slices.Equal(rerun.Verdict, first.Verdict) {
		t.Errorf("the recipe gives %q, not %q", rerun.Verdict, first.Verdict)
	}

	text, _ := os.ReadFile(filepath.Join(out, "predictions.csv"))
	predictions, _ := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	correctCount := 0.0
	for _, row := range predictions[1:] {
		if row[3] == row[4] {
			correctCount++
		}
	}
	if predictions[1][0] != "P000" || correctCount/120 != accuracy["mean"] || strings.Contains(string(text), ",=ill") {
		t.Errorf("the export starts %v and has %v correct; the accuracy was %v", predictions[1], correctCount, accuracy["mean"])
	}

	model := filepath.Join(out, "pipeline.pare-model.json")
	applied := runForJSON(t, "apply", model, writeTempCSV(t, "ward,dose\nnorth,4.1\neast,4.2\neast,6.5\nsouth,\n"))
	var predicted []any
	for _, row := range applied.Tables["predictions"] {
		predicted = append(predicted, row["predicted"])
	}
	if len(predicted) != 4 || fmt.Sprint(predicted[:3]) != "[=ill well =ill]" {
		t.Errorf("predicted %v", predicted)
	}
	runtest.AssertContains(t, applied.Notices, "south")
	runtest.AssertContains(t, runForJSON(t, "apply", model, path).Verdict, "flatter")
	_, _, stderr := runCLI(t, "apply", model, writeTempCSV(t, "ward,age\nnorth,50\neast,60\n"))
	runtest.AssertContains(t, []string{stderr}, "lacks 1 column that the pipeline needs (dose)")
}

func TestErrorsNameTheirCause(t *testing.T) {
	path := writePatients(t)
	for expected, args := range map[string][]string{
		"no command":            {"frobnicate"},
		"name a file":           {"inspect"},
		"not defined":           {"inspect", path, "--colour"},
		`no column "Outcome"`:   {"compare", path, "--target", "Outcome"},
		"with --target COLUMN":  {"compare", writeTempCSV(t, "a,b\n1.5,2.5\n3.5,4.5\n")},
		"no study":              {"study", "astrology", path},
		"folds=1 is not":        {"compare", path, "--folds", "1"},
		"not a predictor":       {"compare", path, "--model", "pca"},
		"does not select":       {"rank", path, "--by", "pca"},
		"not a Pare recipe":     {"run", path, path},
		"not a Pare model":      {"apply", path, path},
		"holds no built site":   {"serve", t.TempDir()},
		"--encoding":            {"inspect", writeTempCSV(t, "caf\xe9,b\n1,2\n3,4\n")},
		"row 999 cannot be exc": {"inspect", path, "--exclude", "999"},
		"no column “height”":    {"compare", path, "--where", "height > 2"},
		"it leaves no rows":     {"compare", path, "--where", "age > 999"},
		"give a percentage":     {"inspect", path, "--max-missing", "20"},
		"has no sheets":         {"inspect", path, "--column-sheet", "Peak"},
	} {
		if code, _, stderr := runCLI(t, args...); code == 0 || !strings.Contains(stderr, expected) {
			t.Errorf("pare %v: exit %d with %q, expected %q", args, code, stderr, expected)
		}
	}
}

// A study's setting must not share its name with another flag.
func TestEveryStudyHasHelp(t *testing.T) {
	for _, s := range run.Studies {
		if code, stdout, _ := runCLI(t, "study", s.ID, "--help"); code != 0 || !strings.Contains(stdout, "--"+s.Params[0].Name) {
			t.Errorf("%s: exit %d with %q", s.ID, code, stdout)
		}
	}
}

func TestHelpListsACommandsOwnFlagsBeforeTheSharedOnes(t *testing.T) {
	_, help, _ := runCLI(t, "compare", "--help")
	remainder := help
	for _, expected := range []string{"\n  --most\n", "\n  --workers\n", "\nRows and columns:\n", "\n  --target\n", "\nImport settings:\n", "\n  --decimal\n", "\nOutput:\n", "\n  --out\n"} {
		var isFound bool
		if _, remainder, isFound = strings.Cut(remainder, expected); !isFound {
			t.Fatalf("%q is absent or out of order in\n%s", expected, help)
		}
	}
}

func TestAnUnderflowingPValueIsPrintedAsABoundAndExportedAsANumber(t *testing.T) {
	rows := testkit.GenerateNoise(1, 400, 2)
	for i := range rows {
		rows[i][0] += 50 * float64(i%2)
	}
	args := []string{"compare", writeTempCSV(t, runtest.FormatCSV(rows, func(i int) any { return i % 2 })), "--target", "class", "--pipeline", "none", "--model", "lda"}
	if _, stdout, stderr := runCLI(t, args...); !strings.Contains(stdout, "< 1e-300  < 1e-300") {
		t.Errorf("expected a bound for p and for the FDR in:\n%s%s", stdout, stderr)
	}
	if strongest := runForJSON(t, args...).Tables["evidence"][0]; strongest["p"] != 0.0 || strongest["fdr"] != 0.0 {
		t.Errorf("exported %v, expected the number 0 for p and fdr", strongest)
	}
}

func TestAWarningIsPrintedOnceBetweenTheVerdictAndTheTables(t *testing.T) {
	text := "a,b,total\n"
	for i := range 40 {
		text += fmt.Sprintf("%d,%d,%d\n", i*37%101, i*i%53, i*37%101+i*i%53)
	}
	_, stdout, stderr := runCLI(t, "compare", writeTempCSV(t, text), "--target", "total", "--pipeline", "none", "--model", "ridge")
	paragraphs := strings.Split(stdout, "\n\n")
	if len(paragraphs) < 3 || !strings.Contains(paragraphs[0], "Both ends of its 95 % CI round to 1.000") ||
		!strings.HasPrefix(paragraphs[1], "Warning: The outcome is almost exactly") || strings.Count(stdout, "almost exactly") != 1 {
		t.Errorf("the output is:\n%s%s", stdout, stderr)
	}
}
