package recipe_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pare/core/format/recipe"
	"pare/core/table"
)

const fullRecipe = `{"version": 1, "study": "compare", "seed": 7,
	"import": {"missing": "-999", "kinds": {"site": "categorical"}, "labels": {"sheet": "Labels"}},
	"roles": {"grade": "outcome"}, "exclude": [3], "pipelines": ["none"], "models": ["knn"], "settings": {"folds": "5"}}`

func parseRecipe(t *testing.T, text string) *recipe.Recipe {
	t.Helper()
	r, err := recipe.ParseJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRecipeRoundTripsAndOpensWithAByteOrderMark(t *testing.T) {
	expected := parseRecipe(t, fullRecipe)
	text, err := json.Marshal(expected)
	if err != nil {
		t.Fatal(err)
	}
	if actual := parseRecipe(t, "\ufeff"+string(text)); !reflect.DeepEqual(actual, expected) || actual.Import.Labels.Sheet != "Labels" {
		t.Errorf("the recipe is %+v, expected %+v", actual, expected)
	}
}

func TestOmittedKeysHaveDefaults(t *testing.T) {
	if actual := parseRecipe(t, `{"version": 2, "study": "compare", "settings": null}`); !reflect.DeepEqual(actual, recipe.New("compare")) {
		t.Errorf("the recipe is %+v", actual)
	}
}

func TestErrorsNameTheKey(t *testing.T) {
	for _, test := range []struct{ original, replacement, expected string }{
		{`"pipelines"`, `"pipeline"`, `unknown key "pipeline"`},
		{`"missing"`, `"mising"`, `unknown key "mising"`},
		{`"study"`, `"stdy"`, `unknown key "stdy"`},
		{`"version"`, `"verison"`, `unknown key "verison"`},
		{`"5"`, `5`, `expected a string in quotes`},
		{`[3]`, `3`, `"exclude": expected an array`},
		{`7`, `-7`, `"seed": expected a whole number`},
		{`"exclude": [3],`, `"exclude": [3]`, `invalid JSON at line 3`},
		{`"version": 1`, `"version": 3, "future": true`, `newer Pare`},
	} {
		_, err := recipe.ParseJSON([]byte(strings.Replace(fullRecipe, test.original, test.replacement, 1)))
		if err == nil || !strings.Contains(err.Error(), test.expected) {
			t.Errorf("with %s: the error is %v, expected %q", test.replacement, err, test.expected)
		}
	}
}

func TestOtherFilesAreNotRecipes(t *testing.T) {
	for _, text := range []string{"", "a,b\n1,2\n", "null", `[{"study": "A"}]`, `{"age": [1, 2]}`, `{"study": "A", "age": 3}`, `{"version": 3, "data": []}`} {
		if _, err := recipe.ParseJSON([]byte(text)); !errors.Is(err, recipe.ErrNotRecipe) {
			t.Errorf("%q: the error is %v, expected ErrNotRecipe", text, err)
		}
	}
}

func TestCloneSharesNoState(t *testing.T) {
	original := parseRecipe(t, fullRecipe)
	clone := original.Clone()
	clone.Import.Kinds["site"], clone.Import.Labels.Sheet, clone.Roles["grade"], clone.Exclude[0] = table.Text, "Other", table.Ignored, 4
	clone.Pipelines[0], clone.Models[0], clone.Settings["folds"] = "pca", "svm", "2"
	if !reflect.DeepEqual(original, parseRecipe(t, fullRecipe)) {
		t.Errorf("editing the clone changed the original to %+v", original)
	}
}

func buildTable() *table.Table {
	t := &table.Table{Name: "data.csv", RowCount: 3}
	for name, role := range map[string]table.Role{"class": table.Outcome, "grade": table.Feature, "patient": table.Group} {
		t.Columns = append(t.Columns, table.Column{Name: name, Kind: table.Numeric, Role: role, Values: []float64{10, 20, 30}})
	}
	return t
}

func TestViewReplacesTheOutcomeAndExcludesRows(t *testing.T) {
	original := buildTable()
	viewed, err := recipe.View{Roles: map[string]table.Role{"grade": table.Outcome}, Exclude: []int{2, 2}}.ApplyToTable(original)
	if err != nil {
		t.Fatal(err)
	}
	// The replaced outcome must not become a feature, where it could leak.
	for name, expected := range map[string]table.Role{"class": table.Ignored, "grade": table.Outcome, "patient": table.Group} {
		if actual := viewed.FindColumn(name).Role; actual != expected {
			t.Errorf("%s has the role %s, expected %s", name, actual, expected)
		}
	}
	if _, ids := viewed.RowIDs(); !slices.Equal(ids, []string{"1", "3"}) || !slices.Equal(viewed.Columns[0].Values, []float64{10, 30}) {
		t.Errorf("the rows are %v with the values %v", ids, viewed.Columns[0].Values)
	}
	if original.RowCount != 3 || original.FindColumn("class").Role != table.Outcome {
		t.Error("the view changed the original table")
	}
}

func TestInvalidViewsAreRefused(t *testing.T) {
	for expected, view := range map[string]recipe.View{
		`no column "Grade"`:        {Roles: map[string]table.Role{"Grade": table.Outcome}},
		`no role "target"`:         {Roles: map[string]table.Role{"grade": "target"}},
		"2 columns have the role":  {Roles: map[string]table.Role{"grade": table.Outcome, "class": table.Outcome}},
		"row 0 cannot be excluded": {Exclude: []int{0}},
		"row 4 cannot be excluded": {Exclude: []int{4}},
		"are excluded":             {Exclude: []int{1, 2, 3}},
	} {
		if _, err := view.ApplyToTable(buildTable()); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("the error is %v, expected %q", err, expected)
		}
	}
}

func Example() {
	r, _ := recipe.ParseJSON([]byte(`{"version": 1, "study": "compare", "settings": {"folds": "5"}}`))
	fmt.Println(r.Study, r.Seed, r.Settings["folds"])

	_, err := recipe.ParseJSON([]byte(`{"version": 1, "study": "compare", "sead": 2}`))
	fmt.Println(err)
	// Output:
	// compare 1 5
	// this recipe has the unknown key "sead": correct its spelling or remove it, or update Pare if a newer one wrote it
}

func TestVersion1ComparisonStaysClassification(t *testing.T) {
	r := parseRecipe(t, `{"version": 1, "study": "compare", "settings": {}}`)
	if r.UpgradeVersion(); r.Version != recipe.Version || r.Settings["task"] != "classification" || r.Settings["time"] != "none" {
		t.Errorf("the upgraded recipe is %+v", r)
	}
}
