package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"pare/core/run/runtest"
)

// fitSmokerModel returns the path of a model fitted on a German file, in which
// the class is "ja" for a smoker or a dose near 3, and -999 is a missing dose.
func fitSmokerModel(t *testing.T) string {
	text := "patient;smoker;dose;class\n"
	for i := range 80 {
		isSmoker, dose, class := i%4 == 0, fmt.Sprintf("1,%02d", i), "nein"
		if i%4 == 1 {
			dose = fmt.Sprintf("3,%02d", i)
		} else if i%8 == 2 {
			dose = "-999"
		}
		if i%4 < 2 {
			class = "ja"
		}
		text += fmt.Sprintf("P%02d;%s;%s;%s\n", i, map[bool]string{true: "True", false: "False"}[isSmoker], dose, class)
	}
	directory := t.TempDir()
	runForJSON(t, "compare", writeTempCSV(t, text), "--missing", "-999", "--pipeline", "none", "--model", "logistic", "--folds", "2", "--repeats", "1", "--out", directory)
	return filepath.Join(directory, "pipeline.pare-model.json")
}

// joinColumn returns the cells of a column of the predictions, with spaces between.
func joinColumn(actual jsonOutput, name string) string {
	var cells []string
	for _, row := range actual.Tables["predictions"] {
		cells = append(cells, fmt.Sprint(row[name]))
	}
	return strings.Join(cells, " ")
}

func TestApplyReadsAWorkbookWithTheModelsSchema(t *testing.T) {
	model, path := fitSmokerModel(t), filepath.Join(t.TempDir(), "new.xlsx")
	book := excelize.NewFile()
	_, err := book.NewSheet("Patients")
	for sheet, rows := range map[string][][]any{
		"Sheet1": {{"code", "meaning"}, {1, "first"}, {2, "second"}},
		// The text cell makes the whole column text, where the model's decimal comma must not reach 1.125.
		"Patients": {{"Patient", "SMOKER", "Dose"}, {"a", true, 1.125}, {"b", false, 1.125}, {"c", false, "3,250"}, {"d", false, -999}, {"e", false, "<1"}},
	} {
		for i, row := range rows {
			if err == nil {
				err = book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row)
			}
		}
	}
	if err != nil || book.SaveAs(path) != nil {
		t.Fatalf("cannot write the workbook: %v", err)
	}
	actual := runForJSON(t, "apply", model, path)
	expected := runForJSON(t, "apply", model, writeTempCSV(t, "patient,smoker,dose\na,True,1.125\nb,False,1.125\nc,False,3.25\nd,False,\ne,False,1\n"))
	for _, name := range []string{"predicted", "probability ja"} {
		if joinColumn(actual, name) != joinColumn(expected, name) {
			t.Errorf("%s is %s, expected %s", name, joinColumn(actual, name), joinColumn(expected, name))
		}
	}
	if classes := joinColumn(actual, "predicted"); !strings.HasPrefix(classes, "ja nein ja") || joinColumn(actual, "Patient") != "a b c d e" {
		t.Errorf("the predictions are %v", actual.Tables["predictions"])
	}
	runtest.AssertContains(t, actual.Notices, "[Read them as missing values: --censored missing]")
	runtest.AssertContains(t, actual.Notices, "The sheet “Patients” was read")
}

func TestApplyFlags(t *testing.T) {
	model, path := fitSmokerModel(t), writeTempCSV(t, "name,raucher,dose,truth\nJ\xfcrgen,True,1.2,ja\nAnna,False,1.3,nein\nUdo,False,3.1,nein\n")
	_, _, stderr := runCLI(t, "apply", model, path)
	runtest.AssertContains(t, []string{stderr}, "--encoding")
	_, _, stderr = runCLI(t, "apply", model, path, "--encoding", "windows-1252")
	runtest.AssertContains(t, []string{stderr}, `--map "smoker=COLUMN"`)
	actual := runForJSON(t, "apply", model, path, "--encoding", "windows-1252", "--map", "smoker=raucher", "--id", "name", "--target", "truth", "--exclude", "3")
	if joinColumn(actual, "name") != "Jürgen Anna" || joinColumn(actual, "predicted") != "ja nein" {
		t.Errorf("the predictions are %v", actual.Tables["predictions"])
	}
	runtest.AssertContains(t, actual.Verdict, "known truth, balanced accuracy is 1.000")
}

func TestApplyPrintsProblemsBeforeTheReadersNotices(t *testing.T) {
	code, stdout, stderr := runCLI(t, "apply", fitSmokerModel(t), writeTempCSV(t, "# exported today\nsmoker,dose\nTrue,\nFalse,\n"), "--format", "csv")
	first, others, _ := strings.Cut(stderr, "\n")
	if code != 0 || strings.Count(stdout, "\n") != 3 || !strings.Contains(first, "“dose”, but every value there is missing") || !strings.Contains(others, "exported today") {
		t.Errorf("exit code %d, standard output %q, standard error %q", code, stdout, stderr)
	}
}

func TestJSONFilesGetPlainMessages(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data.json")
	if err := os.WriteFile(path, []byte(`[{"dose": 1.5}]`), 0o600); err != nil {
		t.Fatal(err)
	}
	for expected, arguments := range map[string][]string{
		"not a Pare recipe": {"run", path, path},
		"not a Pare model":  {"apply", path, path},
		"this is JSON":      {"apply", fitSmokerModel(t), path},
	} {
		if code, _, stderr := runCLI(t, arguments...); code != 1 || !strings.Contains(stderr, expected) || strings.Contains(stderr, "unmarshal") {
			t.Errorf("pare %v: exit code %d with %q, expected %q", arguments, code, stderr, expected)
		}
	}
}
