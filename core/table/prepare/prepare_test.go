package prepare_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pare/core/format/recipe"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/table/prepare"
)

const patients = `id,protein,HDL-C,age,site,born,seen,class
p1,1.5,2,17,"Rome, IT",2000-02-29,2018-02-28,GC
p2,2.5,0,18,Oslo,2000-03-15,2018-03-15,HE
p3,3.5,,40,Oslo,1980-01-01,2020-07-02,QC
p4,4.5,3,,Bern,,2021-01-01,GC
p5,5.5,5,65,,2022-01-01,2021-01-01,HE
p6,6.5,,70,Oslo,1950-06-30,2020-06-30,BN
`

const annotations = "no,name,label,cv\n1,PROTEIN,Albumin,12\n2,HDL-C,Albumin,35\n3,absent,Urea,5\n"

func tryReadTable(t testing.TB, dataText, annotationText string) (*table.Table, error) {
	files := []load.File{load.NewMemoryFile("data.csv", []byte(dataText))}
	if annotationText != "" {
		files = append(files, load.NewMemoryFile("peaks.csv", []byte(annotationText)).WithPart(load.Columns))
	}
	data, _, err := load.ReadTable(t.Context(), files, table.Import{}, load.Options{})
	return data, err
}

// readTable returns the table after a round trip through its stored form, as a worker receives it.
func readTable(t testing.TB, dataText, annotationText string) *table.Table {
	t.Helper()
	data, err := tryReadTable(t, dataText, annotationText)
	var stored bytes.Buffer
	if err == nil {
		err = table.Encode(&stored, data)
	}
	if err == nil {
		data, err = table.Decode(&stored)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func prepareTable(t testing.TB, data *table.Table, view recipe.View) (*table.Table, prepare.Report) {
	t.Helper()
	prepared, report, err := view.PrepareTable(data)
	if err != nil {
		t.Fatal(err)
	}
	return prepared, report
}

func formatColumn(data *table.Table, name string) string {
	cells := make([]string, data.RowCount)
	for i := range cells {
		cells[i] = data.FindColumn(name).FormatCell(i)
	}
	return strings.Join(cells, "|")
}

func formatFeatureNames(data *table.Table) string {
	features := table.Table{Columns: slices.DeleteFunc(slices.Clone(data.Columns), func(c table.Column) bool { return c.Role != table.Feature })}
	return strings.Join(features.ColumnNames(), "|")
}

func TestRowFilters(t *testing.T) {
	data := readTable(t, patients, "")
	for text, expected := range map[string]string{
		"class in GC,HE": "p1|p2|p4|p5", "Class IN gc , HE": "p1|p2|p4|p5", "class not in GC,HE": "p3|p6", "class!=QC": "p1|p2|p4|p5|p6",
		"age >= 18": "p2|p3|p5|p6", "age>18": "p3|p5|p6", "age ≤ 18": "p1|p2", "age != 40": "p1|p2|p5|p6", "protein < 2": "p1", "HDL-C == 0": "p2",
		"site = Rome, IT": "p1", `site in "Rome, IT",Bern`: "p1|p4", "'site' = “Bern”": "p4", "site is missing": "p5", "age is not missing": "p1|p2|p3|p5|p6",
		"seen <= 2018-03-15": "p1|p2",
	} {
		prepared, _ := prepareTable(t, data, recipe.View{Where: []string{text}})
		if actual := formatColumn(prepared, "id"); actual != expected {
			t.Errorf("%s kept %s, expected %s", text, actual, expected)
		}
	}
}

func TestExclusionsNumberTheRowsAsRead(t *testing.T) {
	prepared, report := prepareTable(t, readTable(t, patients, ""), recipe.View{Exclude: []int{5}, Where: []string{"age >= 18", "class in HE,BN"}})
	if !slices.Equal(prepared.SourceRowIndex, []int{1, 5}) || !slices.Equal(prepared.FindColumn("site").Levels, []string{"Oslo"}) {
		t.Errorf("rows %v, levels %v", prepared.SourceRowIndex, prepared.FindColumn("site").Levels)
	}
	if actual := fmt.Sprint(report.Classes, report.ClassRowCounts); actual != "[BN HE QC] [1 1 1]" {
		t.Errorf("the classes before the class filter are %s", actual)
	}
}

func TestAnyClassNameSurvivesTheClassFilter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringOfN(rapid.RuneFrom([]rune(`ab in,"'“”=< `)), 1, 6, -1)
		column, classes := name.Draw(t, "column"), rapid.SliceOfN(name, 1, 3).Draw(t, "classes")
		steps := prepare.Steps{Where: []string{prepare.FormatClassFilter(column, classes)}}
		if _, actual := steps.FindClassFilter(&table.Table{Columns: []table.Column{{Name: column, Role: table.Outcome}}}); !slices.Equal(actual, classes) {
			t.Fatalf("%s was read as %q", steps.Where[0], actual)
		}
	})
}

func TestDerivedColumns(t *testing.T) {
	data := readTable(t, patients, "")
	for expression, expected := range map[string]string{
		"protein + HDL-C - 1": "2.5|1.5||6.5|9.5|", "protein-HDL-C": "-0.5|2.5||1.5|0.5|", `protein / "HDL-C" * 2`: "1.5|||3|2.2|",
		"cut(age, 18, 65)": "under 18|18 to under 65|18 to under 65||65 or more|65 or more",
		"cut(years, 18)":   "under 18|18 or more|18 or more|||18 or more",
		"cut(fixed, 40.5)": "under 40.5|under 40.5|40.5 or more|||40.5 or more",
	} {
		prepared, _ := prepareTable(t, data, recipe.View{Derive: []string{"years = age(born, seen)", "fixed = age(born, 2020-07-02)", "x = " + expression}})
		if actual := formatColumn(prepared, "x"); actual != expected {
			t.Errorf("%s is %s, expected %s", expression, actual, expected)
		}
		if years := formatColumn(prepared, "years"); !strings.HasSuffix(years, "|18|40.5|||70") {
			t.Errorf("the ages are %s", years)
		}
	}
}

func TestNoRelativeOfTheOutcomeIsAFeature(t *testing.T) {
	text := "a,b,c,dose,percent,score\n"
	for i := range 60 {
		text += fmt.Sprintf("%d.5,%d.5,%d.5,%d,%d,%d.%d\n", i*7%11, i*5%13, i*3%17, i*7%20*3, 10*(10*(i%9)+i%4), i%9, i%4)
	}
	data := readTable(t, text, "")
	derive := []string{"sum = a + b", "band = cut(sum, 10)", "sibling = a / c", "nephew = sibling + c", "high = cut(dose, 30)", "scaled = percent / c"}
	for outcome, expected := range map[string]string{
		"band": "c|dose|percent|score|high|scaled", "a": "b|c|dose|percent|score|high|scaled",
		"high": "a|b|c|percent|score|sum|band|sibling|nephew|scaled", "score": "a|b|c|dose|sum|band|sibling|nephew|high",
	} {
		overrides := map[string]table.Role{"a": table.Feature, "sum": table.Feature, "nephew": table.Feature, "scaled": table.Feature, "score": table.Feature}
		overrides[outcome] = table.Outcome
		prepared, _ := prepareTable(t, data, recipe.View{Roles: overrides, Derive: derive})
		if actual := formatFeatureNames(prepared); actual != expected || prepared.FindByRole(table.Group) != nil {
			t.Errorf("the features for %s are %s, expected %s and no group", outcome, actual, expected)
		}
	}
}

func TestColumnFiltersAndLabels(t *testing.T) {
	data := readTable(t, patients, annotations)
	for expected, steps := range map[string]prepare.Steps{
		"protein|age|site":   {MaxMissing: new(1.0 / 6)},
		"protein|HDL-C":      {MaxMissing: new(0.0), Force: []string{"HDL-C"}},
		"protein|age|site|x": {ColumnWhere: []string{"cv < 20"}, Derive: []string{"x = HDL-C + 1"}},
		"Albumin (protein)|Albumin (HDL-C)|age|site": {ColumnLabel: "label"},
	} {
		if prepared, _ := prepareTable(t, data, recipe.View{Steps: steps}); formatFeatureNames(prepared) != expected || prepared.FindColumn("protein") == nil {
			t.Errorf("the features are %s, expected %s", formatFeatureNames(prepared), expected)
		}
	}
	if actual := formatFeatureNames(data); actual != "protein|HDL-C|age|site" {
		t.Errorf("the table as read changed to %s", actual)
	}
}

func TestFiltersThatNameRowsBecomeExclusions(t *testing.T) {
	data := readTable(t, patients, "")
	view := recipe.View{Exclude: []int{6}, Where: []string{"id != p2", "class != QC", "site != Bern", "protein > 1"}}
	expected, report := prepareTable(t, data, view)
	view = view.ReplaceRowDataFilters(report)
	if actual, _ := prepareTable(t, data, view); !slices.Equal(view.Where, []string{"class != QC", "protein > 1"}) || !slices.Equal(actual.SourceRowIndex, expected.SourceRowIndex) {
		t.Errorf("%+v keeps rows %v, expected %v", view, actual.SourceRowIndex, expected.SourceRowIndex)
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	data := readTable(t, patients, annotations)
	where := func(texts ...string) prepare.Steps { return prepare.Steps{Where: texts} }
	derive := func(text string) prepare.Steps { return prepare.Steps{Derive: []string{text}} }
	for expected, steps := range map[string]prepare.Steps{
		"no column “weight”": where("weight > 3"), "none of the 6 meets it": where("age > 99"), "together with": where("age > 50", "age < 20"),
		"no value “HX”": where("class in GC,HX"), "“1,5” is not a number": where("age > 1,5"), "is not numeric": where("site > A"),
		"a comparison": where("age"), "a value after “>”": where("age >"), "not a date": where("seen > 3/4/2020"), "expected a column": where(""),
		"already a column": derive("age = protein + 1"), "no column “fat”": derive("x = protein / fat"), "cannot mix": derive("x = age + age / age"),
		"ascending": derive("x = cut(age, 3, 2)"), "is numeric, not time": derive("x = age(age, seen)"), "expected a name": derive("age + 1"),
		"name is missing": derive("x = age +"), "date at which": derive("x = age(born)"),
		"no column “rsd”": {ColumnWhere: []string{"rsd < 3"}}, "none of the annotated": {ColumnWhere: []string{"cv < 3"}}, "no column “title”": {ColumnLabel: "title"},
		"from 0 to 1": {MaxMissing: new(20.0)}, "its role is outcome": {Force: []string{"class"}}, "no such column": {Force: []string{"sex"}},
	} {
		if _, _, err := (recipe.View{Steps: steps}).PrepareTable(data); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%+v: the error is %v, expected %q", steps, err, expected)
		}
	}
	for expected, text := range map[string]string{"lists the data's column names": "name,cv\nx,1\ny,2\n", "several rows have “age”": "name,cv\nage,1\nage,2\n"} {
		if _, err := tryReadTable(t, patients, text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("the error is %v, expected %q", err, expected)
		}
	}
}

func ExampleSteps() {
	data := &table.Table{RowCount: 3, Columns: []table.Column{{Name: "bmi", Kind: table.Numeric, Role: table.Feature, Values: []float64{17, 24, 31}}}}
	view := recipe.View{Derive: []string{"band = cut(bmi, 30)"}, Where: []string{"bmi >= 18.5"}}
	prepared, report, _ := view.PrepareTable(data)
	fmt.Println(prepared.FormatHead(3, 2))
	fmt.Println(report.PrependMethods(""))
	// Output:
	// [[24 under 30] [31 30 or more]]
	// We derived “band = cut(bmi, 30)”. We kept the 2 of 3 rows that met “bmi >= 18.5”.
}
