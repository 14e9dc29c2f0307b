package run_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/core/run/runtest"
	"pare/core/table"
	"pare/core/table/load"
)

// generateMarkers returns a table in which M1 / M2 predicts the outcome, and most rows are sick.
func generateMarkers() string {
	return generateCSV("M1,M2,M3,M4,born,outcome", 60, func(i int, rng *rand.Rand) string {
		scale, class := 1+9*rng.Float64(), min(i%3, 1)
		return fmt.Sprintf("%.3f,%.3f,%.3f,%.3f,19%d-06-15,%s", scale*(1+float64(class)+0.8*rng.Float64()), scale, rng.Float64(), rng.Float64(), 40+rng.IntN(50), []string{"well", "sick"}[class])
	})
}

func dropHeader(csvText string) string { return csvText[strings.IndexByte(csvText, '\n'):] }

func TestAModelDerivesColumnsAndMatchesOriginalNames(t *testing.T) {
	files := []load.File{load.NewMemoryFile("train.csv", []byte(generateMarkers())),
		load.NewMemoryFile("peaks.csv", []byte("name,label,cv\nM1,Urea,3\nM2,Citrate,40\nM3,Lactate,5\n")).WithPart(load.Columns)}
	r := recipe.New("compare")
	r.Derive, r.Force = []string{"ratio = M1 / M2", "age = age(born, 2020-06-15)"}, []string{"age", "M3"}
	r.ColumnLabel, r.ColumnWhere = "label", []string{"cv < 20"}
	for pipelineText, expected := range map[string]string{"anova:keep=3": "M1 M3 M2 born", "pca:keep=2": "M3 born", "standardize+pca:keep=3": "M1 M3 M4 M2 born"} {
		_, text := exportFile(t, r, result.Export{Kind: result.FittedModel, Pipeline: pipelineText}, files...)
		model, err := run.ParseModel(t.Context(), text)
		if err != nil {
			t.Fatal(err)
		}
		var needed []string
		for _, input := range model.File.ListNeededInputs() {
			needed = append(needed, input.Name)
		}
		if actual := strings.Join(needed, " "); actual != expected {
			t.Errorf("%s needs %s, expected %s", pipelineText, actual, expected)
		}
		// The export of the same fit transforms the prepared training rows. Its header has the labels.
		_, fittedRows := exportFile(t, r, result.Export{Kind: result.ReducedRows, Pipeline: pipelineText}, files...)
		var appliedRows strings.Builder
		if err := applyModel(t, text, generateMarkers()).Tables[0].WriteCSV(&appliedRows); err != nil || dropHeader(appliedRows.String()) != dropHeader(string(fittedRows)) {
			t.Errorf("%s: Apply gives\n%.200s\nexpected\n%.200s", pipelineText, appliedRows.String(), fittedRows)
		}
		_, err = tryApply(t, text, "M1,M2,M3,M4,age\n1,2,3,4,50\n", run.ApplyOptions{})
		assertErrorContains(t, err, "(born)")
	}
}

func TestADerivedOutcomeIsScoredFromItsSources(t *testing.T) {
	r := recipe.New("compare")
	r.Derive, r.Roles = []string{"high = cut(M2, 5)"}, map[string]table.Role{"high": table.Outcome}
	_, text := exportFile(t, r, result.Export{Kind: result.FittedModel, Pipeline: "none", Model: "logistic"}, load.NewMemoryFile("train.csv", []byte(generateMarkers())))
	assertColumn(t, applyModel(t, text, "M1,M2,M3,M4\n2.5,1.5,0.5,0.5\n20.5,9.5,0.5,0.5\n"), "high", "under 5", "5 or more")
	assertColumn(t, applyModel(t, text, "M1,M3,M4\n2.5,0.5,0.5\n20.5,0.5,0.5\n"), "predicted", "under 5", "5 or more")
}

func TestThePositiveClassDependsOnTheRecipeVersion(t *testing.T) {
	env, err := run.NewEnv(runtest.ReadCSV(t, generateMarkers()), recipe.View{})
	if err != nil {
		t.Fatal(err)
	}
	for version, expected := range map[int]string{1: "well", 2: "sick"} {
		r := runtest.NewRecipe("compare", "pipeline=none", "model=logistic")
		r.Version = version
		for range 2 { // planning a planned recipe changes nothing
			plan, err := run.PlanRecipe(t.Context(), env, r)
			if r = plan.Recipe; err != nil || r.Settings["positive"] != expected {
				t.Fatalf("version %d: planned %+v, %v; expected %s", version, r, err, expected)
			}
		}
	}
}

func TestStudiesDescribeAndObeyThePreparation(t *testing.T) {
	data := runtest.ReadCSV(t, generateMarkers())
	view := recipe.View{Exclude: []int{1}, Derive: []string{"ratio = M1 / M2"}, Where: []string{"M2 > 1"}, Force: []string{"M4"}}
	comparison := runtest.NewRecipe("compare", "most=2", "model=logistic", "folds=3", "repeats=1")
	for _, r := range []*recipe.Recipe{comparison, runtest.NewRecipe("find-groups")} {
		r.View = view
		res := runtest.RunRecipe(t, data, r)
		runtest.AssertContains(t, []string{res.Methods}, "We derived “ratio = M1 / M2”. We excluded 1 of the 60 rows. We kept the 59 of 59 rows that met “M2 > 1”. We forced “M4”")
		if r == comparison {
			runtest.AssertContains(t, res.Verdict, "M4 and ratio")
		}
	}
	comparison.Force = []string{"M1", "M2", "M3"}
	_, err := runtest.TryRecipe(t, data, comparison, 1)
	assertErrorContains(t, err, "3 columns are forced")
}
