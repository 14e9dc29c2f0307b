package state_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/table"
	"pare/core/table/roles"
	"pare/wasm/state"
)

// parseSummaries reads columns written as "name:role" or "name:role:kind". The default kind is numeric.
func parseSummaries(text string) (summaries []table.Summary) {
	for column := range strings.FieldsSeq(text) {
		parts := strings.Split(column+":numeric", ":")
		summaries = append(summaries, table.Summary{Name: parts[0], Role: table.Role(parts[1]), Kind: table.Kind(parts[2]), DistinctCount: 100})
	}
	return summaries
}

func assertRoles(t *testing.T, view *state.TableView, expected string) {
	t.Helper()
	var actual []string
	for _, c := range view.Columns {
		actual = append(actual, string(c.Role))
	}
	if strings.Join(actual, " ") != expected {
		t.Errorf("the roles are %q, expected %q", actual, expected)
	}
}

func assignRole(t *testing.T, view *state.TableView, name string, role table.Role) {
	t.Helper()
	if err := view.AssignRole([]string{name}, role); err != nil {
		t.Fatal(err)
	}
}

func ExampleTableView_AssignRole() {
	view := state.NewTableView("wine.csv", []table.Summary{{Name: "alcohol", Role: table.Feature}, {Name: "quality", Role: table.Outcome}})
	err := view.AssignRole([]string{"alcohol"}, table.Outcome)
	fmt.Println(view.Outcome().Name, view.Columns[1].Role, err)
	// Output: alcohol ignored <nil>
}

func TestPreviousOutcomeReturnsToItsRole(t *testing.T) {
	view := state.NewTableView("t", parseSummaries("a:feature b:feature c:feature class:outcome"))
	assignRole(t, &view, "a", table.Ignored)
	assignRole(t, &view, "a", table.Outcome)
	assignRole(t, &view, "b", table.Outcome)
	assertRoles(t, &view, "ignored outcome feature ignored")
	assignRole(t, &view, "c", table.Outcome)
	assertRoles(t, &view, "ignored feature outcome ignored")
}

func TestInvalidViewChangesNothing(t *testing.T) {
	view := state.NewTableView("t", parseSummaries("a:feature class:outcome"))
	assignRole(t, &view, "a", table.Ignored)
	if err := view.SetView(recipe.View{Roles: map[string]table.Role{"absent": table.Ignored}, Exclude: []int{1}}); err == nil || view.View.Exclude != nil {
		t.Errorf("the error is %v and the view %+v", err, view.View)
	}
	assertRoles(t, &view, "ignored outcome")
}

func TestExplanationsNeverOverrideTheUser(t *testing.T) {
	view := state.NewTableView("t", parseSummaries("tree:feature copy:feature class:outcome"))
	view.SetExplanations([]roles.Explanation{
		{Role: table.Outcome, Columns: []string{"class"}}, {Role: table.Group, Columns: []string{"tree"}}, {Role: table.Ignored, Columns: []string{"copy"}},
	})
	assertRoles(t, &view, "group ignored outcome")
	assignRole(t, &view, "tree", table.Feature)
	assignRole(t, &view, "copy", table.Outcome)
	assertRoles(t, &view, "feature outcome ignored") // although the explanations are now out of date
}

func TestCarryRoles(t *testing.T) {
	view := state.NewTableView("t", parseSummaries("id:group a:feature remark:feature hospital:feature"))
	assignRole(t, &view, "a", table.Ignored)
	retyped := parseSummaries("id:ignored:text a:feature remark:ignored:text hospital:outcome:categorical")
	expected := map[string]table.Role{"id": table.Group, "a": table.Ignored, "hospital": table.Feature}
	if actual := view.CarryRoles(retyped, true); !maps.Equal(actual, expected) {
		t.Errorf("after a change of types the overrides are %v, expected %v", actual, expected)
	}
	if actual := view.CarryRoles(parseSummaries("id:ignored b:outcome"), false); len(actual) > 0 {
		t.Errorf("without the overridden column the overrides are %v", actual)
	}
}

func TestOutcomeCandidatesOfAWideTable(t *testing.T) {
	summaries := parseSummaries("id:identifier remark:ignored:text")
	for j := range 1000 {
		summaries = append(summaries, parseSummaries(fmt.Sprintf("gene%d:feature", j))...)
	}
	summaries[500].Name, summaries[500].Kind = "stage", table.Categorical
	view := state.NewTableView("t", summaries)
	actual := view.ListOutcomeCandidates(30)
	if len(actual) != 30 || actual[0] != "gene0" || actual[29] != "gene999" || !slices.Contains(actual, "stage") {
		t.Errorf("the candidates are %q", actual)
	}
}

// fakeStorage implements state.TabStorage. A nil map stores nothing.
type fakeStorage map[string][]byte

func (s fakeStorage) SaveTabState(key string, value any) {
	if s != nil {
		s[key], _ = json.Marshal(value)
	}
}

func (s fakeStorage) LoadTabState(key string, target any) bool {
	return json.Unmarshal(s[key], target) == nil
}

func TestChoicesBelongToTheirSheetAndOutlastAReload(t *testing.T) {
	storage := fakeStorage{}
	first := state.Choices{Import: table.Import{Kinds: map[string]table.Kind{"a": table.Text}}, View: recipe.View{Exclude: []int{3}}}
	second := state.Choices{Import: table.Import{Sheet: "2024"}, View: recipe.View{Exclude: []int{7}}}
	store := state.NewChoiceStore(storage)
	if store.RecordChoices("hash", "2023", state.Choices{}); len(storage) > 0 {
		t.Errorf("default choices were stored: %s", storage)
	}
	store.RecordChoices("hash", "2023", first)
	if actual := store.FindSheetChoices("hash", table.Import{Sheet: "2024", Kinds: first.Import.Kinds}); actual.HasView() || actual.Import.Kinds != nil {
		t.Errorf("a new sheet has the choices %+v", actual)
	}
	store.RecordChoices("hash", "2024", second)
	reloaded := state.NewChoiceStore(storage)
	actual := []state.Choices{reloaded.FindSheetChoices("hash", table.Import{}), reloaded.FindLatestChoices("hash"), reloaded.FindLatestChoices("other")}
	if expected := []state.Choices{first, second, {}}; !reflect.DeepEqual(actual, expected) {
		t.Errorf("after a reload the choices are %+v, expected %+v", actual, expected)
	}
}

func TestChoicesStayInMemoryWithoutStorage(t *testing.T) {
	store := state.NewChoiceStore(fakeStorage(nil))
	store.RecordChoices("hash", "", state.Choices{View: recipe.View{Exclude: []int{3}}})
	if !store.FindLatestChoices("hash").HasView() {
		t.Error("the choices were lost")
	}
}

func TestDraftKeepsOnlyTheUsersEditsForANewOutcome(t *testing.T) {
	planRecipe := func(r *recipe.Recipe) (*recipe.Recipe, error) {
		planned := r.Clone()
		planned.Settings["folds"], planned.Settings["most"] = cmp.Or(r.Settings["folds"], "10"), cmp.Or(r.Settings["most"], "20")
		planned.Pipelines, planned.Models = []string{"pca:keep=" + planned.Settings["most"]}, []string{"knn"}
		return planned, nil
	}
	planned := &recipe.Recipe{Settings: estimator.Settings{"folds": "10", "most": "2", "positive": "ill"}, Pipelines: []string{"pca:keep=2"}, Models: []string{"svm"}}
	state.RemoveClassSettings(planned, estimator.Params{{Name: "positive", Type: estimator.Class}, {Name: "most"}})
	expected := &recipe.Recipe{Settings: estimator.Settings{"most": "2"}, Models: []string{"svm"}}
	if actual := state.RemovePlannedDefaults(planned, planRecipe); !reflect.DeepEqual(actual, expected) {
		t.Errorf("the draft is %+v, expected %+v", actual, expected)
	}
	failPlanning := func(*recipe.Recipe) (*recipe.Recipe, error) { return nil, errors.New("no outcome") }
	if actual := state.RemovePlannedDefaults(planned, failPlanning); !reflect.DeepEqual(actual, planned) {
		t.Errorf("after planning failed the draft is %+v, expected %+v", actual, planned)
	}
}
