package state_test

import (
	"slices"
	"testing"

	"pare/core/format/recipe"
	"pare/core/table"
	"pare/core/table/roles"
	"pare/wasm/state"
)

func newPreparedView(t *testing.T) *state.TableView {
	t.Helper()
	view := state.NewTableView("data.csv", parseSummaries("a:feature b:feature class:outcome:categorical"))
	if err := view.SetView(recipe.View{Derive: []string{"r = a / b", "band = cut(a, 3)"}, Where: []string{"r > 1", "class in x,Y"}, Force: []string{"r", "b"}}); err != nil {
		t.Fatal(err)
	}
	return &view
}

func TestTogglingAClassEditsOnlyTheClassFilter(t *testing.T) {
	view, classes := newPreparedView(t), []string{"x", "y", "z,1"}
	if actual := view.ToggleClass(classes, "x", false); !slices.Equal(actual, []string{"class in y", "r > 1"}) {
		t.Errorf("without x the filters are %q", actual)
	}
	if actual := view.ToggleClass(classes, "z,1", true); !slices.Equal(actual, []string{"r > 1"}) {
		t.Errorf("with every class the filters are %q", actual)
	}
}

func TestADerivedColumnTakesARoleAndPreparationOverridesTheUser(t *testing.T) {
	view := newPreparedView(t)
	for name, role := range map[string]table.Role{"band": table.Outcome, "a": table.Feature, "r": table.Ignored} {
		if err := view.AssignRole([]string{name}, role); err != nil {
			t.Fatal(err)
		}
	}
	view.SetExplanations([]roles.Explanation{{Role: table.Ignored, Reason: roles.ReasonOutcomeSource, Columns: []string{"a"}}})
	assertRoles(t, view, "ignored feature ignored ignored outcome")
	if !slices.Equal(view.View.Force, []string{"b"}) {
		t.Errorf("the forced columns are %q", view.View.Force)
	}
	if err := view.SetView(view.WithoutDerivation(1)); err != nil || view.Outcome().Name != "class" {
		t.Errorf("without the derived outcome: %v, %+v", err, view.Outcome())
	}
}

func TestANewReadingKeepsTheStepsThatStillFit(t *testing.T) {
	view := newPreparedView(t)
	if err := view.AssignRole([]string{"band"}, table.Ignored); err != nil {
		t.Fatal(err)
	}
	carried, dropped := view.CarryView(parseSummaries("a:feature b:feature:categorical class:outcome:categorical"), true)
	if !slices.Equal(dropped, []string{"r = a / b", "r > 1", "r"}) || carried.CountSteps() != 3 || carried.Roles["band"] != table.Ignored {
		t.Errorf("carried %+v and dropped %q", carried, dropped)
	}
}
