package format

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pare/core/format/recipe"
	"pare/core/run"
	"pare/core/table"
	"pare/core/task"
)

func readFixture(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "v1", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func readProjectBytes(project []byte) (records []Record, parts [][]byte, err error) {
	records, err = ReadProject(io.NewSectionReader(bytes.NewReader(project), 0, int64(len(project))), func(write func(io.Writer) error) error {
		var part bytes.Buffer
		err := write(&part)
		parts = append(parts, part.Bytes())
		return err
	})
	return records, parts, err
}

// readVersion1Run returns the record, the result's JSON and the table in project.pare.
func readVersion1Run(t *testing.T) (Record, []byte, *table.Table) {
	t.Helper()
	records, parts, err := readProjectBytes(readFixture(t, "project.pare"))
	if err != nil || len(records) != 1 || len(parts) != 2 {
		t.Fatalf("%d records, %d parts, %v", len(records), len(parts), err)
	}
	iris, err := table.Decode(bytes.NewReader(parts[1]))
	if err != nil {
		t.Fatal(err)
	}
	return records[0], parts[0], iris
}

func TestVersionOneProjectOpens(t *testing.T) {
	record, text, iris := readVersion1Run(t)
	if record.Name != "Irises, version 1" || !record.KeepsRows || record.Data.Hash != iris.Hash || record.Data.Rows != 150 || record.Date.IsZero() {
		t.Errorf("the record is %+v", record)
	}
	if first := iris.FormatHead(1, 5)[0]; iris.RowCount != 150 || !slices.Equal(first, []string{"5.1", "3.5", "1.4", "0.2", "setosa"}) {
		t.Errorf("the table has %d rows and starts %q", iris.RowCount, first)
	}
	res, err := ParseResult(bytes.NewReader(text))
	if err != nil || res.Verdict[0] != record.Headline || res.Table("scores").Len() == 0 || len(res.Sections) == 0 {
		t.Errorf("the result is %+v, %v", res, err)
	}
}

func TestVersionOneRecipeRuns(t *testing.T) {
	record, _, iris := readVersion1Run(t)
	r, err := recipe.ParseJSON(readFixture(t, "recipe.json"))
	if err != nil || !reflect.DeepEqual(r, record.Recipe) || r.Seed != 7 || len(r.Roles) != 1 || len(r.Exclude) != 1 || r.Settings["folds"] != "5" {
		t.Fatalf("the recipe is %+v, %v", r, err)
	}
	env, err := run.NewEnv(iris, r.View)
	if err != nil {
		t.Fatal(err)
	}
	if _, planned, err := run.ExecuteRecipe(t.Context(), env, r, task.NewLocalRunner(env, 1), run.Watcher{}); err != nil || !slices.Equal(planned.Pipelines, r.Pipelines) {
		t.Errorf("it ran as %+v, %v", planned, err)
	}
}

// Some bytes of a zip archive, such as timestamps, are unused. Corruption there may go undetected, but
// must not change the output.
func TestCorruptionIsRejectedOrHasNoEffect(t *testing.T) {
	project := readFixture(t, "project.pare")
	expectedRecords, expectedParts, _ := readProjectBytes(project)
	for offset := 0; offset < len(project); offset++ {
		if offset > 600 && offset < len(project)-300 {
			offset += 200
		}
		corrupted := slices.Clone(project)
		corrupted[offset] ^= 0x10
		if records, parts, err := readProjectBytes(corrupted); err == nil && (!reflect.DeepEqual(records, expectedRecords) || !reflect.DeepEqual(parts, expectedParts)) {
			t.Fatalf("a changed byte at %d went unnoticed", offset)
		}
		if _, _, err := readProjectBytes(project[:offset]); err == nil || !strings.Contains(err.Error(), "nothing was changed") {
			t.Fatalf("cut to %d bytes: %v", offset, err)
		}
	}
}

func TestAProjectThatIsInvalidReportsTheCause(t *testing.T) {
	for _, c := range []struct {
		modify           func(*Record)
		result, expected string
	}{
		{func(r *Record) { r.Version++ }, "{}", "newer Pare"},
		{func(r *Record) { r.Recipe.Version++ }, "{}", "newer Pare"},
		{func(r *Record) { r.ID = "../other" }, "{}", "incomplete"},
		{func(r *Record) { r.Recipe = nil }, "{}", "incomplete"},
		{func(*Record) {}, `{"tables": [{"name": "t", "columns": [{"numbers": [1]}, {"numbers": [1, 2]}]}]}`, "different lengths"},
	} {
		record := Record{Version: Version, ID: ComputeKey(1), Recipe: recipe.New("compare")}
		c.modify(&record)
		var project bytes.Buffer
		if err := WriteProject(&project, []Record{record}, []io.Reader{strings.NewReader(c.result)}); err != nil {
			t.Fatal(err)
		}
		if _, _, err := readProjectBytes(project.Bytes()); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("actual %v, expected %q", err, c.expected)
		}
	}
}

func TestDifferencesListsOnlyWhatDiffers(t *testing.T) {
	a, b := Record{Recipe: recipe.New("compare")}, Record{Recipe: recipe.New("compare")}
	a.Recipe.Settings["folds"], b.Recipe.Settings["folds"] = "5", "10"
	b.Recipe.Roles = map[string]table.Role{"age": table.Ignored}
	var csv strings.Builder
	if err := ListDifferences(a, b).WriteCSV(&csv); err != nil || csv.String() != "what,first,second\nRole of age,–,ignored\nSetting folds,5,10\n" {
		t.Errorf("actual %q, %v", csv.String(), err)
	}
}
