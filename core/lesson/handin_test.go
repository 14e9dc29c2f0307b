package lesson

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"pare/core/format/manifest"
	"pare/core/result"
)

func newSampleHandIn(name, digest string) *HandIn {
	return &HandIn{Lesson: *newSampleLesson(), StudentName: name, Answers: []string{"=1+1", "a,\n<b>"}, Changes: "None", DataHash: "abc", ResultDigest: digest, Build: "1"}
}

// The fixture is never regenerated, since students' files must keep opening.
func TestVersion1HandInOpens(t *testing.T) {
	page, err := os.ReadFile("testdata/hand-in-1.html")
	requireNoError(t, err)
	actual, err := ParseHandIn(page)
	requireNoError(t, err)
	expected := newSampleHandIn("Ada Ø", "123")
	if expected.Lesson.Recipe.Version = 2; !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %+v, expected %+v", actual, expected)
	}
	for length := range strings.LastIndex(string(page), `"`) {
		if _, err := ParseHandIn(page[:length]); err == nil {
			t.Fatalf("the first %d bytes were accepted", length)
		}
	}
}

func TestGradebookRerunsEachRecipeOnceAndExportsText(t *testing.T) {
	newResult := func(score, seconds float64) *result.Result {
		res := &result.Result{Verdict: []string{"Good."}}
		res.AddTable("scores", "", result.AsScore.NewColumn("score", ""), result.AsSeconds.NewColumn("time", "")).AddRow(score, seconds)
		return res
	}
	handIns := []*HandIn{newSampleHandIn("Cy", ComputeDigest(newResult(0.9, 1))), newSampleHandIn("@bo", ComputeDigest(newResult(0.9000001, 1))), newSampleHandIn("al", "")}
	handIns[2].Lesson.Recipe.Seed++
	var book Gradebook
	for _, h := range append(handIns, handIns[0]) {
		book.AddHandIn(HandInFile{"f.html", h})
	}
	if count := len(book.ListPendingRuns()); count != 2 {
		t.Fatalf("actual %d pending runs, expected 2", count)
	}
	book.RecordRerun(handIns[0], NewRerun(newResult(0.9, 2), nil))
	book.RecordRerun(handIns[2], NewRerun(nil, errors.New("no table")))
	var actual strings.Builder
	requireNoError(t, book.BuildSheets("1")[0].Table.WriteCSV(&actual))
	expected := "name,reproduces,1. Why?,2. 花?,settings,rerun,file\n" + fmt.Sprintf("'@bo,No,%[1]s,Good.,f.html\nal,Not checked,%[1]s,Cannot rerun: no table.,f.html\nCy,Yes,%[1]s,Good.,f.html\n", "'=1+1,\"a,\n<b>\",None")
	if actual.String() != expected {
		t.Errorf("actual\n%s\nexpected\n%s", &actual, expected)
	}
	if book.ClearFailedReruns(); len(book.ListPendingRuns()) != 1 {
		t.Error("the failed rerun is not pending again")
	}
}

func TestLessonFiles(t *testing.T) {
	entry, sample := manifest.Entry{ID: "soil", Title: "Soil", LessonPath: "soil.json"}, newSampleLesson()
	l, err := ParseFile(entry, sample.EncodeFile(), sample.Recipe)
	requireNoError(t, err)
	code, err := l.EncodeLink()
	requireNoError(t, err)
	actual, _, err := OpenLink(code)
	requireNoError(t, err)
	if expected := (&Lesson{Text: sample.Text, Hosted: "soil", Recipe: sample.Recipe}); !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %+v, expected %+v", actual, expected)
	}
	for content, expected := range map[string]string{
		`{"question": ["Why?"]}`: `unknown field "question"`,
		"{\n,}":                  "line 2",
		`{"version": 2}`:         "newer Pare",
		`{}`:                     "no recipe",
		`{"recipe": {"version": 2, "study": "x"}}`: "there is no study",
	} {
		if _, err := ParseFile(entry, []byte(content), nil); err == nil || !strings.Contains(err.Error(), expected) || !strings.Contains(err.Error(), `"soil"`) {
			t.Errorf("%s: actual %v, expected %q and the entry's id", content, err, expected)
		}
	}
}
