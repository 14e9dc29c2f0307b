package roles_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pare/core/format/recipe"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/table/roles"
)

// readTable reads rowCount rows with the columns in header, preceded by two columns of noise.
func readTable(t *testing.T, header string, rowCount int, makeRow func(i int) []any) *table.Table {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 0))
	var text strings.Builder
	text.WriteString("x1,x2," + header)
	for i := range rowCount {
		fmt.Fprintf(&text, "\n%.4f,%.4f", rng.NormFloat64(), rng.NormFloat64())
		for _, value := range makeRow(i) {
			fmt.Fprint(&text, ",", value)
		}
	}
	source, _, err := load.ReadTable(t.Context(), []load.File{load.NewMemoryFile("test.csv", []byte(text.String()))}, table.Import{}, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func resolveView(t *testing.T, source *table.Table, view recipe.View) *table.Table {
	t.Helper()
	viewed, err := view.ApplyToTable(source)
	if err != nil {
		t.Fatal(err)
	}
	return roles.ResolveRoles(source, viewed, view.Roles)
}

// chooseOutcome returns a view in which the column y is the outcome.
func chooseOutcome() recipe.View {
	return recipe.View{Roles: map[string]table.Role{"y": table.Outcome}}
}

func getGroupName(t *table.Table) string {
	if c := t.FindByRole(table.Group); c != nil {
		return c.Name
	}
	return ""
}

func TestImplicitGroup(t *testing.T) {
	order := rand.New(rand.NewPCG(2, 0)).Perm(400)
	class := func(unit int) string { return []string{"yes", "no"}[order[unit]%2] }
	name := func(unit int) string { return fmt.Sprint("g", unit) }
	for _, c := range []struct {
		name, header  string
		rowCount      int
		makeRow       func(i int) []any
		expectedGroup string
	}{
		{"40 levels of 4 rows", "tree,y", 160, func(i int) []any { return []any{name(i / 4), class(i / 4)} }, "tree"},
		{"10 levels of 8 interleaved rows", "Baum,y", 80, func(i int) []any { return []any{name(i % 10), i % 10 % 2} }, "Baum"},
		{"a numeric outcome", "tree,y", 160, func(i int) []any { return []any{name(i / 4), float64(order[i/4]) / 7} }, "tree"},
		{"integer codes", "plot,y", 160, func(i int) []any { return []any{500 + 3*(i/4), class(i / 4)} }, "plot"},
		{"serial numbers in class order", "plot,y", 160, func(i int) []any { return []any{1 + i/4, i / 80} }, "plot"},
		{"codes before a measurement of each unit", "income,tree,y", 160, func(i int) []any { return []any{order[i/4+40] * 97, name(i / 4), class(i / 4)} }, "tree"},
		{"few repeats", "tree,y", 130, func(i int) []any { return []any{name(i % 100), class(i % 100)} }, "tree"},
		{"the coarsest of nested columns", "leaf,tree,y", 240, func(i int) []any { return []any{name(i / 2), name(i / 8), class(i / 8)} }, "tree"},
		{"coarser than a named group", "patient,family,y", 240, func(i int) []any { return []any{name(i / 2), name(i / 8), class(i / 8)} }, "family"},
		{"crossed with a named id", "visit_id,tree,y", 200, func(i int) []any { return []any{i % 5, name(i / 5), class(i / 5)} }, "tree"},
		{"inside a named group", "site_id,tree,y", 240, func(i int) []any { return []any{i / 40, name(i / 4), class(i / 4)} }, "site_id"},

		{"a predictive category with few levels", "odour,y", 400, func(i int) []any { return []any{name(i % 9), i % 9 % 2} }, ""},
		{"a threshold on an integer", "age,y", 400, func(i int) []any { return []any{18 + order[i]%60, order[i]%60 > 30} }, ""},
		{"a trend in an integer", "dose,y", 400, func(i int) []any { return []any{5 * (i % 30), float64(i%30*(i%30)) / 3} }, ""},
		{"one level per class", "letter,y", 300, func(i int) []any { return []any{name(i % 15), fmt.Sprint("c", i%15/5*100+min(i%15, 12))} }, ""},
		{"an outcome that varies within a level", "zip,y", 400, func(i int) []any { return []any{name(i / 10), class(i)} }, ""},
		{"constant by chance, with a rare class", "zip,y", 60, func(i int) []any { return []any{name(i / 2), i < 2} }, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			actual := resolveView(t, readTable(t, c.header, c.rowCount, c.makeRow), chooseOutcome())
			if getGroupName(actual) != c.expectedGroup {
				t.Errorf("the group is %q, expected %q: %q", getGroupName(actual), c.expectedGroup, actual.Notices)
			}
		})
	}
}

func TestImplicitGroupIsRareOnIndependentColumns(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 0))
	for trial := range 300 {
		rowCount, positiveRate := 20+rng.IntN(60), 0.02+0.48*rng.Float64()
		source := readTable(t, "a,b,y", rowCount, func(i int) []any {
			return []any{fmt.Sprint("g", i/2), rng.IntN(rowCount), rng.Float64() < positiveRate}
		})
		if group := getGroupName(resolveView(t, source, chooseOutcome())); group != "" {
			t.Errorf("trial %d: %q is the group", trial, group)
		}
	}
}

func TestImplicitGroupFollowsTheUsersChoices(t *testing.T) {
	source := readTable(t, "tree,y,class", 160, func(i int) []any { return []any{fmt.Sprint("g", i/4), i / 4 % 3, i % 2} })
	if group := getGroupName(resolveView(t, source, recipe.View{})); group != "" {
		t.Errorf("%q is the group of an outcome that varies within it", group)
	}
	view := chooseOutcome()
	report := roles.NewReport(resolveView(t, source, view))
	if first := report.Explanations[0]; first.Role != table.Group || !strings.Contains(first.Text, "“tree” was taken as the group") || !slices.Equal(report.Classes, []string{"0", "1", "2"}) {
		t.Errorf("the report is %+v", report)
	}
	view.Roles["tree"] = table.Feature
	if actual := resolveView(t, source, view); getGroupName(actual) != "" || source.FindColumn("tree").Role != table.Feature {
		t.Errorf("the user's role was overridden, or the source changed: %q", actual.Notices)
	}
}

func TestGroupWrittenOncePerBlockIsFilledDown(t *testing.T) {
	for _, name := range []string{"subject", "tree"} {
		source := readTable(t, name+",y", 60, func(i int) []any { return []any{[]string{fmt.Sprint("s", i/3), "", ""}[i%3], i / 3 % 2} })
		view := chooseOutcome()
		view.Exclude = []int{4} // the row that has the second block's value
		actual := resolveView(t, source, view)
		if group := actual.FindByRole(table.Group); group == nil || group.MissingCount() > 0 || group.FormatCell(3) != "s1" || source.FindColumn(name).MissingCount() != 40 {
			t.Errorf("%s: the group is %+v", name, group)
		}
	}
}

func TestRowsWithoutAGroupAreReported(t *testing.T) {
	source := readTable(t, "subject,y", 60, func(i int) []any { return []any{[]string{fmt.Sprint("s", i/3), ""}[i%20/19], i / 3 % 2} })
	actual := resolveView(t, source, chooseOutcome())
	if warnings := strings.Join(roles.ListWarnings(actual), " "); !strings.Contains(warnings, "“subject” is missing in 3 rows") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestNumericOutcome(t *testing.T) {
	for distinctCount, expected := range map[int]bool{20: false, 21: true} {
		source := readTable(t, "y", 210, func(i int) []any { return []any{100 + i%distinctCount} })
		if report := roles.NewReport(resolveView(t, source, chooseOutcome())); report.IsNumeric != expected {
			t.Errorf("%d distinct integers: IsNumeric is %v", distinctCount, report.IsNumeric)
		}
	}
	source := readTable(t, "fahrenheit,nearby,y", 50, func(i int) []any {
		celsius := float64(i*37%101) / 4
		return []any{fmt.Sprintf("%.2f", 32+1.8*celsius), celsius + float64(i%3)/2, celsius}
	})
	actual := resolveView(t, source, chooseOutcome())
	if actual.FindColumn("fahrenheit").Role != table.Ignored || actual.FindColumn("nearby").Role != table.Feature || len(roles.ListWarnings(actual)) > 0 {
		t.Errorf("notices %q, warnings %q", actual.Notices, roles.ListWarnings(actual))
	}
}
