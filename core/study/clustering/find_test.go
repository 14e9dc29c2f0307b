package clustering_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pare/core/estimator"
	"pare/core/example"
	"pare/core/format/recipe"
	"pare/core/internal/testkit"
	"pare/core/result"
	"pare/core/run"
	"pare/core/run/runtest"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/task"
)

func newFindRecipe(settings ...string) *recipe.Recipe {
	return runtest.NewRecipe("find-groups", settings...)
}

func findChart(res *result.Result, kind result.ChartKind) result.Chart {
	for _, section := range res.Sections {
		if index := slices.IndexFunc(section.Charts, func(c result.Chart) bool { return c.Kind == kind }); index >= 0 {
			return section.Charts[index]
		}
	}
	return result.Chart{}
}

func findExport(res *result.Result, kind result.ExportKind) result.Export {
	return res.Exports[slices.IndexFunc(res.Exports, func(e result.Export) bool { return e.Kind == kind })]
}

// formatRows returns a CSV file of rowCount rows, each made by formatRow from a seeded generator.
func formatRows(header string, rowCount int, formatRow func(rng *rand.Rand, i int) string) string {
	lines, rng := []string{header}, estimator.NewRand(1, header)
	for i := range rowCount {
		lines = append(lines, formatRow(rng, i))
	}
	return strings.Join(lines, "\n")
}

// formatCustomers has three segments by income and age. Education is associated with the third; marital status is noise.
func formatCustomers(rowCount int) string {
	return formatRows("customer,income,age,visits,Education,Marital_Status", rowCount, func(rng *rand.Rand, i int) string {
		segment, education := max(0, i%6-3), []string{"School", "College", "Master", "PhD"}[rng.IntN(4)]
		if segment == 2 && rng.IntN(5) > 0 {
			education = "PhD"
		}
		return fmt.Sprintf("c%d,%.0f,%.0f,%d,%s,%s", i, []float64{30e3, 34e3, 80e3}[segment]+4e3*rng.NormFloat64(), []float64{28, 62, 30}[segment]+3*rng.NormFloat64(),
			rng.IntN(12), education, []string{"Married", "Single", "Divorced"}[rng.IntN(3)])
	})
}

func assertCounts(t *testing.T, res *result.Result, shown, supported float64) {
	t.Helper()
	summary := res.Table("clustering")
	testkit.AssertNear(t, "clusters and supported_clusters", append(summary.Column("clusters").Numbers, summary.Column("supported_clusters").Numbers...), []float64{shown, supported}, 0)
}

func TestCustomerGroupsAreDescribedInTheUsersColumns(t *testing.T) {
	data := runtest.ReadCSV(t, formatCustomers(360)+"\n")
	r := newFindRecipe()
	r.Roles = map[string]table.Role{"Marital_Status": table.Feature}
	res := runtest.RunRecipe(t, data, r)
	assertCounts(t, res, 3, 3)
	assertContains(t, res.Verdict, "3 separate groups", "2 of your 5 columns", "They have 240, 60 and 60 rows. All are stable")
	testkit.AssertNear(t, "sizes", res.Table("clusters").Column("rows").Numbers, []float64{240, 60, 60}, 0)
	assertContains(t, res.Table("clusters").Column("marks").Text, "low age (mean 2", "high age (mean 6", "high income (mean ", "Education: PhD (")
	if selected := slices.Sorted(slices.Values(res.Table("selected_columns").Column("column").Text)); !slices.Equal(selected, []string{"age", "income"}) {
		t.Errorf("selected columns %q", selected)
	}
	if median := runtest.FindNumber(t, res.Table("distributions"), "median", "age", "Group 1"); math.Abs(median-28) > 1 {
		t.Errorf("the median age of the largest group is %v", median)
	}
	grid := newGridRecipe("")
	grid.Roles = r.Roles
	compared := runtest.RunRecipe(t, data, grid)
	assertContains(t, compared.Verdict[:1], "With balanced scaling", "5 columns")
	testkit.AssertNear(t, "sizes in the comparison", slices.Sorted(slices.Values(compared.Table("clusters").Column("rows").Numbers)), []float64{60, 60, 240}, 3)
}

func TestAContinuumIsNotDividedAlongACategory(t *testing.T) {
	data := runtest.ReadCSV(t, formatRows("Education,Marital_Status,income,spending", 400, func(rng *rand.Rand, _ int) string {
		wealth := rng.NormFloat64()
		return fmt.Sprintf("%s,%s,%.0f,%.0f", []string{"School", "College", "PhD"}[rng.IntN(3)], []string{"Married", "Single"}[rng.IntN(2)],
			5e4+1e4*wealth, 300*math.Exp(0.7*wealth+0.5*rng.NormFloat64()))
	}))
	data.Columns[0].Role = table.Feature
	res := executeRecipe(t, data, newFindRecipe())
	assertCounts(t, res, 2, 1)
	assertContains(t, res.Verdict[:1], "No clusters were found", "division of a continuum")
	assertContains(t, res.GroupNames, "Segment 1")
	if share := slices.Max(res.Table("shares").Column("share").Numbers); share > 0.65 {
		t.Errorf("one level makes up %v of a segment", share)
	}
}

func TestReducersAreComparedAtTheSupportedCount(t *testing.T) {
	rows := testkit.GenerateNoise(1, 240, 4)
	for i, row := range rows {
		for j := range row {
			row[j] += float64(i % 3 * 8)
		}
	}
	res := executeRecipe(t, newTable(rows), newPaperRecipe(nil))
	assertCounts(t, res, 3, 3)
	variants := res.Table("variants")
	if actual := variants.Column("verdict").Text[:3]; !slices.Equal(actual, []string{"reference", "as good", "as good"}) {
		t.Errorf("the verdicts are %q", actual)
	}
	score := res.Table("clustering").Column("silhouette").Numbers[0]
	assertContains(t, res.Verdict, "The 3 clusters shown", result.AsScore.FormatValue(score))
	testkit.AssertNear(t, "count and score in the table", []float64{variants.Column("found").Numbers[2], variants.Column("silhouette").Numbers[2]}, []float64{3, score}, 1e-12)
	if sweep := res.Table("sweep_means"); sweep.Column("silhouette").Numbers[0] > score-0.1 || res.Table("runs").Len() != 6*11 {
		t.Errorf("the sweep has %d runs and the means %v", res.Table("runs").Len(), sweep.Column("silhouette").Numbers)
	}
	found := executeRecipe(t, newTable(rows), newFindRecipe())
	assertContains(t, found.Verdict, "1 of your 4 columns tells", "The same groups are found after PCA (1 component) and SPQR (1 column)")
	assertContains(t, found.Table("clusters").Column("marks").Text, "medium x")
}

func TestTheLastItemOfAScaleIsClustered(t *testing.T) {
	for lastColumnMax, expected := range map[int]float64{5: 4, 2: 3} {
		data := runtest.ReadCSV(t, formatRows("q1,q2,q3,q4", 100, func(rng *rand.Rand, _ int) string {
			return fmt.Sprintf("%d,%d,%d,%d", 1+rng.IntN(5), 1+rng.IntN(4), 1+rng.IntN(5), 1+rng.IntN(lastColumnMax))
		}))
		for _, r := range []*recipe.Recipe{newFindRecipe(), newPaperRecipe(estimator.Settings{"to": "3"})} {
			testkit.AssertNear(t, r.Study, runtest.RunRecipe(t, data, r).Table("variants").Column("dimensions").Numbers[:1], []float64{expected}, 0)
			r.Roles = map[string]table.Role{"q4": table.Outcome}
			testkit.AssertNear(t, r.Study+" with a chosen outcome", runtest.RunRecipe(t, data, r).Table("variants").Column("dimensions").Numbers[:1], []float64{3}, 0)
		}
	}
}

func TestAColumnOfManyLevelsAddsNoDimension(t *testing.T) {
	data, zip := newGroupedTable(1500, 4), table.Column{Name: "zip", Kind: table.Categorical, Role: table.Feature}
	for i := range data.RowCount {
		if zip.Values = append(zip.Values, float64(i*7%500)); i < 500 {
			zip.Levels = append(zip.Levels, "Z"+strconv.Itoa(i))
		}
	}
	data.Columns = append(data.Columns, zip)
	res := executeRecipe(t, data, newFindRecipe())
	assertCounts(t, res, 3, 3)
	if dimensions := res.Table("variants").Column("dimensions").Numbers[0]; dimensions != 4 || res.Table("shares") != nil {
		t.Errorf("%v dimensions, shares %v", dimensions, res.Table("shares"))
	}
}

func TestEveryVariantExportsTheClusteringShown(t *testing.T) {
	data := newGroupedTable(90, 5)
	data.Columns[0].Values[7] = math.NaN()
	for _, variant := range []string{"all", "selected", "pca", "spqr", "hierarchical"} {
		r := newFindRecipe("variant="+variant, "clusters=4")
		res := executeRecipe(t, data, r)
		assertCounts(t, res, 4, 3)
		assertContains(t, res.Verdict[:1], "another division")
		records, view := readExport(t, data, r, findExport(res, result.Memberships)), res.Table("view")
		for i, id := range view.Column("row").Text {
			if row, _ := strconv.Atoi(id); view.Column("cluster").Text[i] != "Segment "+records[row-1][1] {
				t.Fatalf("%s: row %s is shown in %s and exported as %q", variant, id, view.Column("cluster").Text[i], records[row-1])
			}
		}
	}
}

func TestNamesReplaceTheDefaultsEverywhere(t *testing.T) {
	res := executeRecipe(t, newGroupedTable(90, 4), newFindRecipe("variant=hierarchical", `names="Young, urban",Group 1,=1+1`))
	text, _ := json.Marshal(res)
	if expected := []string{"Young, urban", "Group 1", "=1+1"}; !slices.Equal(res.Table("clusters").Column("cluster").Text, expected) || strings.Contains(string(text), "Group 2") {
		t.Errorf("the clusters are %q in %s", res.Table("clusters").Column("cluster").Text, text)
	}
	for names, expected := range map[string]string{"a,a": "two groups are named “a”", `a"b`: "cannot be read"} {
		_, err := tryExecute(t, newGroupedTable(60, 4), newFindRecipe("names="+names), 1)
		assertContains(t, []string{fmt.Sprint(err)}, expected)
	}
}

func TestNamedGroupsAreExportedAndAppliedToNewRows(t *testing.T) {
	data := runtest.ReadCSV(t, strings.Replace(formatCustomers(240), "visits", "group", 1))
	const newRows = "age,income,customer,group,Education,Marital_Status\n61,35000,n1,3,Unknown,Single\n31,79000,n2,,PhD,Married\n27,,n3,1,School,Single\n"
	for _, variant := range []string{"all", "selected", "hierarchical"} {
		r := newFindRecipe("variant=" + variant)
		r.Roles = map[string]table.Role{"Marital_Status": table.Feature, "group": table.Ignored}
		res, names := runtest.RunRecipe(t, data, r), make([]string, 3)
		for cluster, marks := range res.Table("clusters").Column("marks").Text {
			if names[cluster] = "Young"; strings.Contains(marks, "high age") {
				names[cluster] = "Seniors"
			} else if strings.Contains(marks, "high income") {
				names[cluster] = "Wealthy"
			}
		}
		res, _ = res.RenameGroups(names)
		env, _ := run.NewEnv(data, r.View)
		exportText := func(kind result.ExportKind) string {
			var text strings.Builder
			file, err := run.ExportFile(t.Context(), env, r, task.NewLocalRunner(env, 1), findExport(res, kind))
			if err != nil || file.Write(&text) != nil {
				t.Fatal(variant, err)
			}
			return text.String()
		}
		exported, original := strings.Split(exportText(result.LabeledRows), "\n"), strings.Split(formatCustomers(240), "\n")
		if exported[0] != "customer,income,age,group,Education,Marital_Status,group_" || exported[1] != original[1]+",Young" || exported[240] != original[240]+",Wealthy" {
			t.Errorf("%s: the exported table starts %q and ends %q", variant, exported[:2], exported[240])
		}
		applied, err := runtest.ApplyModel(t.Context(), []byte(exportText(result.FittedModel)), run.ApplyOptions{}, load.NewMemoryFile("new.csv", []byte(newRows)))
		if err != nil {
			t.Fatal(variant, err)
		}
		if actual := applied.Tables[0].Column("group").Text; !slices.Equal(actual[:2], []string{"Seniors", "Wealthy"}) || actual[2] == "Seniors" {
			t.Errorf("%s: the new rows are in %q", variant, actual)
		}
	}
}

func TestHierarchicalHasADendrogramAndAHeatmap(t *testing.T) {
	for _, rowCount := range []int{30, 600} {
		res := executeRecipe(t, newGroupedTable(rowCount, 4), newFindRecipe("variant=hierarchical", "clusters=3"))
		leafCount, tree, annotations := min(rowCount, 200), res.Table("dendrogram"), res.Table("heatmap_annotations")
		if tree.Len() != 2*leafCount-1 || res.Table("heatmap").Len() != 4*leafCount || annotations.Len() != leafCount || res.Table("heatmap_tree").Len() != 7 {
			t.Fatalf("%d nodes, %d cells", tree.Len(), res.Table("heatmap").Len())
		}
		heights, cut := tree.Column("height").Numbers[tree.Len()-3:], findChart(res, result.Dendrogram).Guides[0].Value
		if !(heights[0] < cut && cut < heights[1]) || !slices.Equal(tree.Column("clusters").Numbers[tree.Len()-3:], []float64{4, 3, 2}) {
			t.Errorf("the cut is at %v among the heights %v", cut, heights)
		}
		for _, column := range annotations.Columns { // the clusters and the outcome
			if runs := slices.Compact(slices.Clone(column.Text)); len(runs) != 3 || len(annotations.Columns) != 2 {
				t.Errorf("the bar %s has the runs %q", column.Title, runs)
			}
		}
		if stored := res.WithoutRows(); stored.Table("heatmap") != nil || stored.Table("dendrogram") != nil || stored.Table("heatmap_annotations") != nil {
			t.Error("the tree's tables are stored without rows")
		}
	}
}

func TestHierarchicalRefusesTooManyRowsWhenPlanning(t *testing.T) {
	env := task.NewEnv(newTable(testkit.GenerateNoise(1, 10_001, 1)))
	for _, r := range []*recipe.Recipe{newFindRecipe("variant=hierarchical", "linkage=average"), newGridRecipe("hierarchical:linkage=complete")} {
		_, err := run.PlanRecipe(t.Context(), env, r)
		assertContains(t, []string{fmt.Sprint(err)}, "at most 10,000 rows", "10,001")
	}
}

func TestTextIsGroupedByItsWords(t *testing.T) {
	column, rng := table.Column{Name: "message", Kind: table.Text, Role: table.Feature}, estimator.NewRand(1)
	for i := range 120 {
		var words []string
		for range 20 {
			words = append(words, []string{"goal", "oven"}[i%2]+string(rune('a'+rng.IntN(26)))+"x")
		}
		column.Text = append(column.Text, strings.Join(words, " "))
	}
	res := executeRecipe(t, &table.Table{RowCount: 120, Columns: []table.Column{column}}, newFindRecipe())
	assertCounts(t, res, 2, 2)
	assertContains(t, res.Table("clusters").Column("marks").Text, "“")
}

func ExampleFindGroups() {
	iris, _ := example.FindByID("iris")
	data, _ := iris.LoadTable()
	env := task.NewEnv(data)
	res, _, _ := run.ExecuteRecipe(context.Background(), env, recipe.New("find-groups"), task.NewLocalRunner(env, 1), run.Watcher{})
	fmt.Println(res.Verdict[0])
	// Output: The rows form 2 separate groups.
}
