package run_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pare/core/internal/testkit"
	"pare/core/result"
	"pare/core/run"
	"pare/core/run/runtest"
	"pare/core/table"
	"pare/core/task"
)

// generateCohort returns a CSV whose last column is formatOutcome of a risk. The column crp is skewed,
// crp and site have missing values, and noise is unrelated. ageOffset is added to every age.
func generateCohort(seed uint64, rowCount int, ageOffset float64, formatOutcome func(risk float64) string) string {
	rng, text := rand.New(rand.NewPCG(seed, 0)), "age,crp,smoker,site,noise,outcome\n"
	for range rowCount {
		age, logCRP, smoker, site := 60+ageOffset+10*rng.NormFloat64(), rng.NormFloat64(), rng.IntN(2), rng.IntN(3)
		cells := []string{fmt.Sprintf("%.1f", age), fmt.Sprintf("%.3f", 3*math.Exp(logCRP)), []string{"no", "yes"}[smoker], []string{"east", "north", "west"}[site],
			fmt.Sprintf("%.3f", rng.NormFloat64()), formatOutcome((age-60)/8 + logCRP + float64(smoker-site) + rng.NormFloat64())}
		if draw := rng.IntN(20); draw == 1 || draw == 3 {
			cells[draw] = ""
		}
		text += strings.Join(cells, ",") + "\n"
	}
	return text
}

// formatTwoClasses makes the positive class, "case", the first in alphabetical order.
func formatTwoClasses(risk float64) string {
	return map[bool]string{true: "case", false: "control"}[risk > 0.5]
}
func formatThreeClasses(risk float64) string {
	return []string{"low", "middle", "high"}[max(0, min(2, int(risk+2)))]
}
func formatNumber(risk float64) string { return fmt.Sprintf("%.2f", 100+10*risk) }

// fitOnCohort runs one pipeline, and returns the result with its saved model.
func fitOnCohort(t *testing.T, text, pipeline, model string, settings ...string) (*result.Result, *run.Model) {
	t.Helper()
	r := runtest.NewRecipe("compare", append(settings, "folds=6", "repeats=1", "leakage=false")...)
	r.Pipelines, r.Models = []string{pipeline}, []string{model}
	r.Roles = map[string]table.Role{"outcome": table.Outcome}
	data := runtest.ReadCSV(t, text)
	res := runtest.RunRecipe(t, data, r)
	env, err := run.NewEnv(data, r.View)
	if err != nil {
		t.Fatal(err)
	}
	file, err := run.ExportFile(t.Context(), env, r, task.NewLocalRunner(env, 1), res.Exports[slices.IndexFunc(res.Exports, func(e result.Export) bool { return e.Kind == result.FittedModel })])
	if err != nil {
		t.Fatal(err)
	}
	var encoded bytes.Buffer
	if err := file.Write(&encoded); err != nil {
		t.Fatal(err)
	}
	saved, err := run.ParseModel(t.Context(), encoded.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return res, saved
}

func applyToCohort(t *testing.T, model *run.Model, text string) *run.Application {
	t.Helper()
	application, err := model.ApplyToTable(t.Context(), runtest.ReadCSV(t, text), run.ApplyOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return application
}

var (
	outputPattern        = regexp.MustCompile(`^(\S.*) = (\S+)$`)
	termPattern          = regexp.MustCompile(`^    ([+−]) (\S+) × (?:\[(\w+) = (\w+)\]|ln\(1 \+ (\w+)(?: / (\S+))?\)|(\w+))$`)
	missingOutputPattern = regexp.MustCompile(`^In (.*), a missing value`)
	missingTermPattern   = regexp.MustCompile(`^    (\w+): (\S+)$`)
)

// evaluatePrintedEquation returns each output of the text that a reader sees, for one row of raw cells.
func evaluatePrintedEquation(t *testing.T, text string, cells map[string]string) map[string]float64 {
	parseNumber := func(text string) float64 {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	outputs, output := map[string]float64{}, ""
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		if m := termPattern.FindStringSubmatch(line); m != nil {
			cell, value := cells[m[3]+m[5]+m[7]], 0.0
			switch {
			case cell == "" || m[3] != "" && cell != m[4]:
			case m[3] != "":
				value = 1
			case m[5] != "":
				x := parseNumber(cell) / parseNumber(cmp.Or(m[6], "1"))
				value = math.Copysign(math.Log(1+math.Abs(x)), x)
			default:
				value = parseNumber(cell)
			}
			outputs[output] += parseNumber(strings.Replace(m[1], "−", "-", 1)+m[2]) * value
		} else if m := outputPattern.FindStringSubmatch(line); m != nil {
			output, outputs[m[1]] = m[1], parseNumber(m[2])
		} else if m := missingOutputPattern.FindStringSubmatch(line); m != nil {
			output = m[1]
		} else if m := missingTermPattern.FindStringSubmatch(line); m != nil && cells[m[1]] == "" {
			outputs[output] += parseNumber(m[2])
		}
	}
	return outputs
}

func TestPrintedEquationGivesTheAppliedPredictions(t *testing.T) {
	for _, c := range []struct {
		pipeline, model string
		formatOutcome   func(float64) string
	}{
		{"log-skewed+standardize+anova:keep=4", "logistic", formatTwoClasses},
		{"log+smote", "lda", formatTwoClasses},
		{"impute:indicators=true+standardize+pca:keep=7", "pls", formatTwoClasses},
		{"none", "svm:kernel=linear", formatTwoClasses},
		{"log-skewed", "logistic", formatThreeClasses},
		{"log-skewed", "lasso", formatNumber},
	} {
		t.Run(c.pipeline+"+"+c.model, func(t *testing.T) {
			res, model := fitOnCohort(t, generateCohort(1, 200, 0, c.formatOutcome), c.pipeline, c.model)
			index := slices.IndexFunc(res.Sections, func(s result.Section) bool { return s.Title == "The equation" })
			if index < 0 {
				t.Fatalf("no equation; verdict %q, notices %q", res.Verdict, res.Notices)
			}
			printed := res.Sections[index].Listings[0].Text + "\n" + res.Sections[index].Listings[1].Text
			// The last row lacks values that no training row lacks.
			text := generateCohort(2, 60, 5, c.formatOutcome) + ",2,,east,," + c.formatOutcome(0)
			predictions, lines := applyToCohort(t, model, text).Tables[0], strings.Split(text, "\n")
			for i, line := range lines[1:] {
				cells := map[string]string{}
				for j, name := range strings.Split(lines[0], ",") {
					cells[name] = strings.Split(line, ",")[j]
				}
				outputs, total := evaluatePrintedEquation(t, printed, cells), 1.0
				for _, logOdds := range outputs {
					total += math.Exp(logOdds)
				}
				if len(outputs) != max(1, len(model.File.Classes)-1) {
					t.Fatalf("outputs %v from\n%s", outputs, printed)
				}
				for name, actual := range outputs {
					columnName := "predicted"
					if model.File.Classes != nil {
						columnName, actual = "probability "+strings.Fields(name)[3], math.Exp(actual)/total
					}
					if expected := predictions.Column(columnName).Numbers[i]; !(math.Abs(actual-expected) < 1e-6*max(1, expected)) {
						t.Fatalf("row %q: %s is %v, expected %v, from\n%s", line, columnName, actual, expected, printed)
					}
				}
			}
		})
	}
}

func TestPipelinesWithoutAnEquationGetImportanceAndDependence(t *testing.T) {
	for _, c := range [][2]string{{"none", "random-forest:trees=30"}, {"impute+one-hot+standardize+l2", "ridge"}} {
		res, _ := fitOnCohort(t, generateCohort(1, 300, 0, formatNumber), c[0], c[1])
		importances, dependence := res.Table("importance"), res.Table("dependence")
		if res.Table("equation") != nil || importances == nil {
			t.Fatalf("%v: expected importances and no equation; notices %q", c, res.Notices)
		}
		if age, noise := runtest.FindNumber(t, importances, "importance", "age"), runtest.FindNumber(t, importances, "importance", "noise"); !(age > 0.2 && math.Abs(noise) < 0.05) {
			t.Errorf("%v: importances of age and noise are %v and %v", c, age, noise)
		}
		// The true slope is 10/8 for each year.
		first := slices.Index(dependence.Column("column").Text, "age")
		ages, predictions := dependence.Column("value").Numbers[first:], dependence.Column("prediction").Numbers[first:]
		if slope := (predictions[7] - predictions[0]) / (ages[7] - ages[0]); math.Abs(slope-1.25) > 0.5 {
			t.Errorf("%v: the partial dependence on age has a slope of %v", c, slope)
		}
	}
}

func TestThresholdIsSavedWithTheModel(t *testing.T) {
	text := generateCohort(1, 200, 0, formatTwoClasses)
	defaultResult, defaultModel := fitOnCohort(t, text, "none", "logistic")
	res, model := fitOnCohort(t, text, "none", "logistic", "threshold=0.1")
	testkit.AssertNear(t, "default threshold", defaultResult.Table("threshold").Columns[0].Numbers, []float64{defaultModel.File.Calibration.GetThreshold(0)}, 1e-12)
	// The page's control changes a result without running it again, and must reach the same row.
	changed := defaultResult.ChooseThreshold(slices.Index(defaultResult.Table("thresholds").Columns[0].Numbers, 0.1))
	if actual, expected := fmt.Sprint(changed.Table("threshold")), fmt.Sprint(res.Table("threshold")); actual != expected {
		t.Errorf("the control gives %s, and the setting %s", actual, expected)
	}
	application := applyToCohort(t, model, generateCohort(2, 200, 0, formatTwoClasses))
	runtest.AssertContains(t, application.Verdict, "“case” where that class's probability is above 0.1.")
	for i, probability := range application.Tables[0].Column("probability case").Numbers {
		if predicted := application.Tables[0].Column("predicted").Text[i]; (predicted == "case") != (probability > 0.1) {
			t.Fatalf("row %d has probability %v and is predicted as %s", i, probability, predicted)
		}
	}
	_, err := runtest.TryRecipe(t, runtest.LoadExample(t, "iris"), runtest.NewRecipe("compare", "threshold=0.1"), 1)
	runtest.AssertContains(t, []string{fmt.Sprint(err)}, "needs an outcome with two classes")
}

func TestValidationReportsScoresAndShiftedColumns(t *testing.T) {
	for metricName, formatOutcome := range map[string]func(float64) string{"AUC": formatTwoClasses, "R²": formatNumber} {
		_, model := fitOnCohort(t, generateCohort(1, 300, 0, formatOutcome), "log-skewed", "ridge")
		unshifted := applyToCohort(t, model, generateCohort(2, 300, 0, formatOutcome)).Validation
		runtest.AssertContains(t, unshifted.Verdict[:1], "On 300 new rows, "+metricName+" is 0.")
		runtest.AssertContains(t, unshifted.Verdict, "No column's distribution has clearly shifted")
		shifted := applyToCohort(t, model, generateCohort(3, 300, 6, formatOutcome)).Validation
		runtest.AssertContains(t, shifted.Verdict, "shifted since training in age.")
		if stored := shifted.WithoutRows(); stored.Table("residuals") != nil || stored.Table("validation") == nil {
			t.Errorf("%s: expected the scores to be stored, and no residuals", metricName)
		}
		if tiny := applyToCohort(t, model, generateCohort(4, 4, 0, formatOutcome)); tiny.Validation != nil {
			t.Errorf("%s: 4 rows gave a validation", metricName)
		}
	}
}

func TestBoxPlotOfATinyClassIsRowData(t *testing.T) {
	text := generateCohort(1, 100, 0, formatTwoClasses) + "71.5,1,no,east,0,rare\n72.5,2,no,east,0,rare\n73.5,3,no,east,0,rare\n"
	res, _ := fitOnCohort(t, text, "none", "logistic")
	stored := res.WithoutRows()
	if median := runtest.FindNumber(t, res.Table("boxes"), "median", "age", "rare"); median != 72.5 {
		t.Errorf("median %v, expected 72.5", median)
	}
	if !math.IsNaN(runtest.FindNumber(t, stored.Table("boxes"), "median", "age", "rare")) || math.IsNaN(runtest.FindNumber(t, stored.Table("boxes"), "median", "age", "case")) || stored.Table("pls_scores") != nil {
		t.Error("expected only the large classes' boxes to be stored, and no PLS scores")
	}
}

func TestTheSelectorsImportancesHaveTheirOwnTitle(t *testing.T) {
	res, _ := fitOnCohort(t, generateCohort(1, 300, 0, formatNumber), "rfe:keep=3,model=(random-forest:trees=10)", "random-forest:trees=10")
	model, selector := res.Table("model_importances"), res.Table("selector_importances")
	if model == nil || selector == nil || model.Title == selector.Title {
		t.Errorf("the model's importances are %+v, and the selector's %+v", model, selector)
	}
}

func TestEvidenceNamesTheColumnsWhoseLevelsWerePooled(t *testing.T) {
	text := "zip,ward,outcome\n"
	for i := range 120 {
		text += fmt.Sprintf("z%d,w%d,%d.5\n", i%24, min(i/40+i/119, 3), i*37%101) // one ward has a single row
	}
	res, _ := fitOnCohort(t, text, "none", "ridge")
	runtest.AssertContains(t, []string{res.Table("evidence").Note}, "In “zip”, the rarer levels count as one")
}
