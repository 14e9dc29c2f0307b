package main

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var updateGolden = flag.Bool("update", false, "rewrite the golden results of the selected cases")

// goldenCommands covers every study and every command that prints a table. MIXED stands for the table of
// writeMixedTable. A command with --out OUT also has its exports compared, and its model applied to MIXED.
var goldenCommands = map[string]string{
	"inspect":        "inspect MIXED",
	"rank-info-gain": "rank --example wdbc --by info-gain",
	"rank-relieff":   "rank MIXED --by relieff",
	"rank-cfs":       "rank --example sonar --by cfs",
	"reduce-pca":     "reduce --example iris --pipeline standardize+pca:keep=2",
	"reduce-spqr":    "reduce MIXED --pipeline minmax+spqr:keep=3",
	"cluster":        "cluster --example iris",
	"cluster-grid":   "cluster --example wine --pipeline minmax --pipeline minmax+pca:keep=3 --model fcm:clusters=3 --model kmeans:clusters=3",
	"compare":        "compare --example wine",
	"compare-noise":  "compare --example noise --pipeline info-gain:keep=20 --pipeline relieff:keep=5 --model knn:k=3 --repeats 1",
	"compare-mixed": "compare MIXED --pipeline class-weights --pipeline smote+gain-ratio:keep=3 --pipeline one-hot+chi-squared:keep=4 " +
		"--model logistic --model c45 --folds 5 --repeats 2 --permutations 5 --out OUT",
	"compare-models": "compare --example iris --pipeline none --pipeline minmax+spqr:keep=2 --model svm --model svm:kernel=rbf --model mlp " +
		"--model ripper --model naive-bayes --model kmeans-classifier --holdout 0.3 --repeats 3 --metric mcc",
	"pca-vs-spqr":        "study pca-vs-spqr --example wine",
	"feature-clustering": "study feature-clustering --example sonar --percentages 20,60 --folds 5",
	"filter-ensemble":    "study filter-ensemble --example ionosphere --folds 4",
	"text-reduction":     "study text-reduction --example tickets",
	"text-simulation":    "study text-reduction --simulated-rows 100,200 --simulated-columns 300",
	"pca-dimensions":     "study pca-dimensions --example spectra",
}

// choiceColumns names the text columns that hold a choice or a predicted class. Other text is wording, except that the
// tables in pipelineTables write pipelines as on the command line.
var (
	choiceColumns  = []string{"column", "name", "type", "role", "word", "final", "standing", "actual", "predicted"}
	pipelineTables = []string{"recommendation", "scores"}
	timingColumns  = []string{"seconds", "cluster_seconds", "prepare_seconds", "reduce", "fit", "predict"}
)

// goldenResult maps "table.column" to that column's cells, each a float64, a string or nil.
type goldenResult map[string][]any

func (g goldenResult) addTables(t *testing.T, prefix string, args ...string) {
	t.Helper()
	var stdout, stderr strings.Builder
	exitCode := runCommand(t.Context(), append(args, "--format", "json"), &stdout, &stderr)
	var decoded struct{ Tables map[string][]map[string]any }
	if err := json.Unmarshal([]byte(stdout.String()), &decoded); exitCode != 0 || err != nil {
		t.Fatalf("pare %v: exit code %d, %v, %s", args, exitCode, err, &stderr)
	}
	for tableName, rows := range decoded.Tables {
		for _, row := range rows {
			for columnName, cell := range row {
				g.addCell(prefix+tableName, columnName, cell)
			}
		}
	}
}

func (g goldenResult) addCell(tableName, columnName string, cell any) {
	_, isText := cell.(string)
	isChoice := slices.Contains(choiceColumns, columnName) || slices.Contains(pipelineTables, tableName)
	if slices.Contains(timingColumns, columnName) || isText && !isChoice {
		return
	}
	if number, ok := cell.(float64); ok {
		cell, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 9, 64), 64)
	}
	g[tableName+"."+columnName] = append(g[tableName+"."+columnName], cell)
}

func (g goldenResult) addExport(t *testing.T, path string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(text), "\ufeff"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		for j, field := range record {
			var cell any = field
			if number, err := strconv.ParseFloat(field, 64); err == nil {
				cell = number
			}
			g.addCell(filepath.Base(path), records[0][j], cell)
		}
	}
}

// writeMixedTable writes 40 subjects with 3 rows each, with categories, missing values and unbalanced classes.
func writeMixedTable(t *testing.T) string {
	rng := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString("subject_id,age,dose,ward,weight,smoker,outcome\n")
	for i := range 120 {
		dose, ward, outcome := rng.NormFloat64(), rng.IntN(3), "well"
		if dose+float64(ward/2)+0.5*rng.NormFloat64() > 0.9 {
			outcome = "ill"
		}
		weight := fmt.Sprintf("%.1f", 70+9*rng.NormFloat64())
		if i%11 == 0 {
			weight = ""
		}
		fmt.Fprintf(&text, "S%02d,%.1f,%.2f,%s,%s,%s,%s\n", i/3, 60+10*rng.NormFloat64(), 5+dose,
			[]string{"east", "west", "north"}[ward], weight, []string{"no", "yes"}[rng.IntN(2)], outcome)
	}
	path := filepath.Join(t.TempDir(), "mixed.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestGoldenResults(t *testing.T) {
	for name, command := range goldenCommands {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mixedPath, outputDirectory := writeMixedTable(t), t.TempDir()
			args := strings.Fields(command)
			for i, arg := range args {
				args[i] = strings.NewReplacer("MIXED", mixedPath, "OUT", outputDirectory).Replace(arg)
			}
			actual := goldenResult{}
			actual.addTables(t, "", args...)
			if slices.Contains(args, outputDirectory) {
				actual.addExport(t, filepath.Join(outputDirectory, "predictions.csv"))
				actual.addTables(t, "apply.", "apply", filepath.Join(outputDirectory, "pipeline.pare-model.json"), mixedPath)
				actual.addTables(t, "run.", "run", filepath.Join(outputDirectory, "recipe.json"), mixedPath)
			}
			path := filepath.Join("testdata", "golden", name+".json")
			if *updateGolden {
				writeGoldenResult(t, path, actual)
			}
			compareGoldenResult(t, path, actual)
		})
	}
}

// writeGoldenResult writes one column to a line, so that a diff names the columns that changed.
func writeGoldenResult(t *testing.T, path string, result goldenResult) {
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(result)) {
		line, err := json.Marshal(goldenResult{key: result[key]})
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, string(line[1:len(line)-1]))
	}
	if err := os.WriteFile(path, []byte("{\n"+strings.Join(lines, ",\n")+"\n}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
}

// compareGoldenResult requires every column of the file at path, with identical text and with numbers within a
// relative 1e-6. The absolute 1e-12 admits only rounding residue around zero.
func compareGoldenResult(t *testing.T, path string, actual goldenResult) {
	var expected goldenResult
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &expected)
	}
	if err != nil || len(expected) == 0 {
		t.Fatalf("%s has no columns: %v", path, err)
	}
	for _, key := range slices.Sorted(maps.Keys(expected)) {
		if len(actual[key]) != len(expected[key]) {
			t.Errorf("%s has %d rows, expected %d", key, len(actual[key]), len(expected[key]))
			continue
		}
		for i, expectedCell := range expected[key] {
			a, isNumber := actual[key][i].(float64)
			b, expectsNumber := expectedCell.(float64)
			if actual[key][i] != expectedCell && (!isNumber || !expectsNumber || math.Abs(a-b) > 1e-6*math.Abs(b)+1e-12) {
				t.Errorf("%s[%d] = %v, expected %v", key, i, actual[key][i], expectedCell)
				break
			}
		}
	}
}
