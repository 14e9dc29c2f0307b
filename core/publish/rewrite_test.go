package publish

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pare/core/format/recipe"
	"pare/core/lesson"
	"pare/core/result"
	"pare/core/run"
	"pare/core/run/runtest"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/task"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newEnv(t *testing.T, data *table.Table, r *recipe.Recipe) *task.Env {
	t.Helper()
	env, err := run.NewEnv(data, r.View)
	requireNoError(t, err)
	return env
}

// publishAndReopen publishes r on data, and reads the files back as a visitor's page does. It also returns all their bytes.
func publishAndReopen(t *testing.T, data *table.Table, r *recipe.Recipe, tickedNames ...string) (*table.Table, *recipe.Recipe, []byte) {
	t.Helper()
	request := Request{Recipe: r, TickedNames: tickedNames, Text: lesson.Text{Title: "Week 3"}}
	files, err := BuildHostedFiles(t.Context(), newEnv(t, data, r), request)
	requireNoError(t, err)
	entry := NewEntry(request.Text)
	rewritten, err := recipe.ParseJSON(files[entry.RecipePath])
	requireNoError(t, err)
	published, _, err := load.ReadTable(t.Context(), []load.File{load.NewMemoryFile("week-3.table", files[entry.DataPath])}, rewritten.Import, load.Options{})
	requireNoError(t, err)
	var allBytes []byte
	for _, content := range files {
		allBytes = append(allBytes, content...)
	}
	return published, rewritten, allBytes
}

func assertEqualNumbers(t *testing.T, actual, expected *result.Result) {
	t.Helper()
	if lesson.ComputeDigest(actual) == lesson.ComputeDigest(expected) {
		return
	}
	for _, expectedTable := range expected.Tables {
		actualTable := actual.Table(expectedTable.Name)
		if actualTable == nil || lesson.ComputeDigest(&result.Result{Tables: []*result.Table{actualTable}}) != lesson.ComputeDigest(&result.Result{Tables: []*result.Table{expectedTable}}) {
			t.Errorf("the table %s differs", expectedTable.Name)
		}
	}
	t.Error("the published run gives other numbers")
}

const (
	cohortRowCount = 72
	// secretMarker is in every cell that must not be published by default.
	secretMarker = "SECRET"
)

// generateCohortCSV returns a table with two identifiers, a group, a date, a code for missing values, a level that only
// row 1 has, free text and an outcome that is a class or a number.
func generateCohortCSV(rng *rand.Rand) string {
	text := "sample_id,barcode,patient,visit date,dose,weight,site,code,comment,score,status\n"
	patientNames := rng.Perm(cohortRowCount)
	for i := range cohortRowCount {
		class, site, weight := rng.IntN(2), []string{"north", "South", "east", "10", "9"}[rng.IntN(5)], fmt.Sprint(60+10*rng.NormFloat64())
		if i == 0 {
			site = secretMarker + "-island"
		}
		if rng.IntN(12) == 0 {
			weight = "999"
		}
		text += fmt.Sprintf("%[1]s-S%[2]d,%[1]s-B%[3]d,%[1]s-P%[4]d,2024-%02[5]d-%02[6]d,%[7]v,%[8]s,%[9]s,0%[10]d,%[1]s remark number %[2]d in a sentence,%[11]v,%[12]s\n",
			secretMarker, i, rng.Uint32(), patientNames[i/3], 1+i/7, 1+rng.IntN(28), float64(class)+rng.NormFloat64()/3, weight, site, rng.IntN(3),
			float64(class)+rng.NormFloat64(), []string{"well", "ill"}[class])
	}
	return text
}

func generateRecipe(rng *rand.Rand, isClustering bool) *recipe.Recipe {
	r := runtest.NewRecipe("compare-clusters", "pipeline=standardize", "model=kmeans:clusters=2")
	r.Roles = map[string]table.Role{"status": table.Outcome, "score": table.Ignored}
	if !isClustering {
		r.Study, r.Pipelines, r.Models = "compare", []string{"none", "anova:keep=2"}, []string{"naive-bayes"}
		r.Settings["folds"], r.Settings["repeats"], r.Settings["time"] = "3", "1", []string{"auto", "visit date"}[rng.IntN(2)]
		if rng.IntN(3) == 0 {
			r.Roles, r.Models = map[string]table.Role{"score": table.Outcome, "status": table.Ignored}, []string{"ridge"}
		}
		if rng.IntN(2) == 0 {
			r.Force = []string{"weight"}
		}
	}
	r.Seed, r.Exclude = rng.Uint64N(1000), []int{1, 2 + rng.IntN(cohortRowCount-1)}
	if rng.IntN(2) == 0 {
		r.Where = []string{"site != east"}
	}
	if rng.IntN(2) == 0 {
		r.Derive = []string{"ratio = dose / weight"}
	}
	return r
}

func TestPublishedRunGivesTheSameNumbersAndNoSecret(t *testing.T) {
	for seed := range uint64(16) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 1))
			data, r := runtest.ReadCSV(t, generateCohortCSV(rng)), generateRecipe(rng, seed%4 == 0)
			published, rewritten, allBytes := publishAndReopen(t, data, r)
			assertEqualNumbers(t, runtest.RunRecipe(t, published, rewritten), runtest.RunRecipe(t, data, r))
			for _, secret := range []string{secretMarker, "barcode", "comment", "data.csv", data.Hash} {
				if bytes.Contains(allBytes, []byte(secret)) {
					t.Errorf("the published files contain %q", secret)
				}
			}
			if expected := newEnv(t, data, r).Table.RowCount; published.RowCount != expected || len(published.Notices) > 0 {
				t.Errorf("actual %d rows and the notices %q, expected %d rows and none", published.RowCount, published.Notices, expected)
			}
		})
	}
}

func TestTickedColumnsKeepTheirValuesAndRoles(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	data, r := runtest.ReadCSV(t, generateCohortCSV(rng)), generateRecipe(rng, false)
	r.Where, r.Exclude = nil, []int{1, 2, 3, 9}
	published, rewritten, allBytes := publishAndReopen(t, data, r, "sample_id", "patient", "comment")
	assertEqualNumbers(t, runtest.RunRecipe(t, published, rewritten), runtest.RunRecipe(t, data, r))
	for _, name := range []string{"sample_id", "patient", "comment"} {
		source := data.FindColumn(name)
		if actual, expected := published.FindColumn(name).FormatCell(0), source.FormatCell(3); actual != expected {
			t.Errorf("%s starts with %q, expected %q", name, actual, expected)
		}
		if slices.Contains(published.FindColumn(name).Levels, source.FormatCell(0)) {
			t.Errorf("%s keeps the level %q of an excluded row", name, source.FormatCell(0))
		}
	}
	if bytes.Contains(allBytes, []byte("number 8 in")) || bytes.Contains(allBytes, []byte(secretMarker+"-B")) {
		t.Error("the published files contain an excluded row or an unticked column")
	}
	inventory, err := buildInventory(t.Context(), newEnv(t, data, r), r)
	requireNoError(t, err)
	if actual := fmt.Sprint(inventory.RowRanges); actual != "[4–8 10–72]" {
		t.Errorf("the inventory lists the rows %s", actual)
	}
	listedNames := inventory.BuildColumnTable(map[string]bool{"sample_id": true, "patient": true, "comment": true}).Column("column").Text
	if !slices.Equal(listedNames, published.ColumnNames()) {
		t.Errorf("the inventory lists %q, and the table has %q", listedNames, published.ColumnNames())
	}
}

// Preparation would ignore the copy of the outcome, and the reader would take 999 for a missing value.
func TestOverriddenDecisionsAreNotMadeAgain(t *testing.T) {
	var text strings.Builder
	text.WriteString("x,flag,class\n")
	for i := range 40 {
		fmt.Fprintf(&text, "%d,%d,%s\n", []int{i % 7, 999}[i%10/9], i%2, []string{"a", "b"}[i%2])
	}
	r := runtest.NewRecipe("compare", "pipeline=none", "model=knn", "folds=3", "repeats=1")
	r.Import.Codes, r.Roles = "keep", map[string]table.Role{"flag": table.Feature}
	data, _, err := load.ReadTable(t.Context(), []load.File{load.NewMemoryFile("data.csv", []byte(text.String()))}, r.Import, load.Options{})
	requireNoError(t, err)
	published, rewritten, _ := publishAndReopen(t, data, r)
	assertEqualNumbers(t, runtest.RunRecipe(t, published, rewritten), runtest.RunRecipe(t, data, r))
	if actual := published.FindColumn("x").At(9); actual != 999 || rewritten.Roles["flag"] != table.Feature {
		t.Errorf("actual x = %v with the roles %v, expected 999 and flag as a feature", actual, rewritten.Roles)
	}
}

func TestStudiesKeepTheColumnsThatTheyReadByName(t *testing.T) {
	for exampleID, r := range map[string]*recipe.Recipe{
		"tickets":   runtest.NewRecipe("text-reduction", "components=5", "folds=2", "repeats=1", "leakage=false"),
		"spectra":   runtest.NewRecipe("pca-dimensions", "dimensions=2", "folds=2"),
		"customers": runtest.NewRecipe("find-groups"),
	} {
		t.Run(exampleID, func(t *testing.T) {
			data := runtest.LoadExample(t, exampleID)
			for i := range data.RowCount {
				if i%3 > 0 {
					r.Exclude = append(r.Exclude, i+1)
				}
			}
			published, rewritten, _ := publishAndReopen(t, data, r)
			assertEqualNumbers(t, runtest.RunRecipe(t, published, rewritten), runtest.RunRecipe(t, data, r))
		})
	}
}
