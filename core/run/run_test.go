package run_test

import (
	"context"
	"errors"
	"reflect"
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

func newEnv(t *testing.T, csvText string, view recipe.View) *task.Env {
	t.Helper()
	env, err := run.NewEnv(runtest.ReadCSV(t, csvText), view)
	if err != nil {
		t.Fatal(err)
	}
	return env
}

func newSmallRecipe() *recipe.Recipe {
	return runtest.NewRecipe("compare", "pipeline=info-gain:keep=1", "model=naive-bayes", "folds=3", "repeats=1")
}

func TestPlanningMakesDefaultsExplicitAndIsIdempotent(t *testing.T) {
	env, original := newEnv(t, runtest.MakePlantedCSV(40), recipe.View{}), recipe.New("compare")
	plan, err := run.PlanRecipe(t.Context(), env, original)
	if err != nil {
		t.Fatal(err)
	}
	study, err := run.FindStudy("compare")
	if err != nil {
		t.Fatal(err)
	}
	for _, param := range study.Params {
		if _, found := plan.Recipe.Settings[param.Name]; !found {
			t.Errorf("the planned recipe lacks the setting %s", param.Name)
		}
	}
	if !reflect.DeepEqual(original, recipe.New("compare")) || !(plan.Seconds > 0) {
		t.Errorf("planning changed its input to %+v, and estimates %v s", original, plan.Seconds)
	}
	if again, err := run.PlanRecipe(t.Context(), env, plan.Recipe); err != nil || !reflect.DeepEqual(again.Recipe, plan.Recipe) {
		t.Errorf("planning again gives %+v, expected %+v (error: %v)", again.Recipe, plan.Recipe, err)
	}
}

func TestInvalidRecipesAreRefusedInPlanning(t *testing.T) {
	csvText := runtest.MakePlantedCSV(20)
	env := newEnv(t, csvText, recipe.View{})
	withoutOutcome := newEnv(t, csvText, recipe.View{Roles: map[string]table.Role{"class": table.Ignored}})
	for _, test := range []struct {
		env      *task.Env
		recipe   *recipe.Recipe
		expected string
	}{
		{env, recipe.New("astrology"), "the studies are"},
		{env, runtest.NewRecipe("compare", "flods=3"), "flods"},
		{task.NewEnv(nil), recipe.New("compare"), "needs data"},
		{withoutOutcome, recipe.New("compare"), "needs an outcome"},
	} {
		_, err := run.PlanRecipe(t.Context(), test.env, test.recipe)
		assertErrorContains(t, err, test.expected)
	}
}

func TestExecutionReportsProgressAndExcludedRows(t *testing.T) {
	r := newSmallRecipe()
	r.Exclude = []int{2, 5}
	env := newEnv(t, runtest.MakePlantedCSV(40), r.View)
	var last task.Progress
	res, _, err := run.ExecuteRecipe(t.Context(), env, r, task.NewLocalRunner(env, 2), run.Watcher{Progress: func(progress task.Progress) {
		if progress.Done < last.Done {
			t.Errorf("progress fell from %+v to %+v", last, progress)
		}
		last = progress
	}})
	if err != nil {
		t.Fatal(err)
	}
	if last.Done == 0 || last.Done != last.Total || res.Title == "" {
		t.Errorf("progress ended at %+v, and the title is %q", last, res.Title)
	}
	runtest.AssertContains(t, res.Notices, "excluded 2 rows")
}

func TestExecutionStopsOnCancellation(t *testing.T) {
	env := newEnv(t, runtest.MakePlantedCSV(40), recipe.View{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := run.ExecuteRecipe(ctx, env, newSmallRecipe(), task.NewLocalRunner(env, 1), run.Watcher{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v, expected cancellation", err)
	}
}

func TestReducedRowsAreTheUsersRows(t *testing.T) {
	// A feature is named "row", row 2 is excluded, and row 4 has no outcome.
	csvText := "row,dose,class\n" + strings.Repeat("7.5,1.5,a\n8.25,2.5,a\n6.5,3.5,a\n9.5,4.5,\n5.5,8.5,b\n", 4)
	r := newSmallRecipe()
	r.Exclude, r.Roles = []int{2}, map[string]table.Role{"row": table.Feature, "dose": table.Feature, "class": table.Outcome}
	name, content := exportFile(t, r, result.Export{Kind: result.ReducedRows, Name: "reduced", Pipeline: "smote"}, load.NewMemoryFile("data.csv", []byte(csvText)))
	lines := strings.Split(strings.TrimSpace(string(content)), "\n")
	expected := []string{"row_,row,dose,class", "1,7.5,1.5,a", "3,6.5,3.5,a", "4,9.5,4.5,"}
	if name != "reduced.csv" || len(lines) != 20 || !slices.Equal(lines[:4], expected) {
		t.Errorf("%s has the lines %q, expected 20 that start with %q", name, lines, expected)
	}
}

func TestExportIsRestrictedToItsColumns(t *testing.T) {
	csvText := runtest.MakePlantedCSV(20)
	export := result.Export{Kind: result.FittedModel, Name: "panel", Pipeline: "none", Model: "logistic", Columns: []string{"x2", "x1"}}
	name, modelText := exportFile(t, newSmallRecipe(), export, load.NewMemoryFile("data.csv", []byte(csvText)))
	if name != "panel.pare-model.json" {
		t.Errorf("the model is named %s", name)
	}
	assertColumn(t, applyModel(t, modelText, "x1,x2\n0,0\n3,3\n"), "predicted", "yes", "no")

	env := newEnv(t, csvText, recipe.View{Roles: map[string]table.Role{"x2": table.Ignored}})
	_, err := run.ExportFile(t.Context(), env, newSmallRecipe(), task.NewLocalRunner(env, 1), export)
	assertErrorContains(t, err, "x2 is no longer a feature")
}
