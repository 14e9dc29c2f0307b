package lesson

import (
	"encoding/base64"
	"os"
	"reflect"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

func newSampleLesson() *Lesson {
	r := newRecipe("compare", []string{"info-gain:keep=2"}, []string{"knn:k=3"}, estimator.Settings{"permutations": "9"})
	r.Seed, r.Exclude, r.Roles = 7, []int{3, 50}, map[string]table.Role{"sepal width": table.Ignored}
	return &Lesson{Title: "Iris <b>été</b>", Introduction: "One.\nTwo & three.", Questions: []string{"Why?", "花?"}, Example: "iris", Recipe: r}
}

// The fixture is a link written by version 1. Published links must keep working, so it is never regenerated.
func TestVersion1LinkOpens(t *testing.T) {
	code, err := os.ReadFile("testdata/link-1.txt")
	requireNoError(t, err)
	l, isBuiltIn, err := OpenLink(strings.TrimSpace(string(code)))
	requireNoError(t, err)
	expected := newSampleLesson()
	if expected.Recipe.Version = 1; isBuiltIn || !reflect.DeepEqual(l, expected) {
		t.Errorf("actual %+v with %+v", l, l.Recipe)
	}
}

func TestLinksAreURLSafeAndIgnoreTrailingPunctuation(t *testing.T) {
	lessons := []*Lesson{newSampleLesson()}
	for _, e := range BuiltIn {
		lessons = append(lessons, &e.Lesson)
	}
	for _, expected := range lessons {
		code, err := expected.EncodeLink()
		requireNoError(t, err)
		if unsafeCharacters := strings.Trim(code, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."); unsafeCharacters != "" {
			t.Errorf("a browser would escape part of %q", unsafeCharacters)
		}
		actual, _, err := OpenLink(code + ").")
		requireNoError(t, err)
		if !reflect.DeepEqual(actual, expected) {
			t.Errorf("actual %+v, expected %+v", actual, expected)
		}
	}
}

func TestTruncationAndCorruptionAreDetected(t *testing.T) {
	code, err := newSampleLesson().EncodeLink()
	requireNoError(t, err)
	for offset := range len(code) {
		if _, _, err := OpenLink(code[:offset]); err == nil || !strings.Contains(err.Error(), "cut short or damaged") {
			t.Fatalf("truncated at %d: %v", offset, err)
		}
		// The last base 64 character has unused bits, so changing it may not change the lesson.
		if l, _, err := OpenLink(code[:offset] + string(code[offset]^1) + code[offset+1:]); err == nil && !reflect.DeepEqual(l, newSampleLesson()) {
			t.Fatalf("a change at %d gave another lesson", offset)
		}
	}
}

func TestMalformedLinksAreRefused(t *testing.T) {
	encodeJSON := func(text string) string {
		return "1." + base64.RawURLEncoding.EncodeToString([]byte(text)) + "." + computeChecksum([]byte(text))
	}
	encodeWithRecipe := func(recipe string) string {
		return encodeJSON(`{"title":"T","example":"iris","recipe":` + recipe + `}`)
	}
	for code, expected := range map[string]string{
		"2.abc.def":        "newer Pare",
		encodeJSON(`[1]`):  "damaged",
		encodeJSON(`null`): "built-in example",
		encodeJSON(`{"title":"T","example":"../../x"}`):                                       "there is no example",
		encodeJSON(strings.Repeat(" ", maxCodeLength)):                                        "damaged",
		encodeWithRecipe(`null`):                                                              "no recipe",
		encodeWithRecipe(`{"version":99}`):                                                    "newer Pare",
		encodeWithRecipe(`{"version":1,"study":"<script>"}`):                                  "there is no study",
		encodeWithRecipe(`{"version":1,"study":"compare","settings":{"permutations":"1e9"}}`): "not allowed",
		encodeWithRecipe(`{"version":1,"study":"compare","models":["rm -rf"]}`):               "there is no method",
	} {
		if l, _, err := OpenLink(code); l != nil || err == nil || !strings.Contains(err.Error(), expected) || len(err.Error()) > 500 {
			t.Errorf("%.60s: actual %v, expected %q", code, err, expected)
		}
	}
}

func TestInvalidLessonsAreNotEncoded(t *testing.T) {
	for expected, invalidate := range map[string]func(*Lesson){
		"never carries your data": func(l *Lesson) { l.Example = "" },
		"no title":                func(l *Lesson) { l.Title = " " },
		"3,001 characters":        func(l *Lesson) { l.Introduction = strings.Repeat("é", MaxIntroductionLength+1) },
		"question 2":              func(l *Lesson) { l.Questions[1] = strings.Repeat("?", MaxQuestionLength+1) },
		"13 questions":            func(l *Lesson) { l.Questions = make([]string, MaxQuestionCount+1) },
		"too long for a link":     func(l *Lesson) { l.Recipe.Exclude = dataset.ListIndices(20000) },
	} {
		l := newSampleLesson()
		invalidate(l)
		if code, err := l.EncodeLink(); code != "" || err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual %v, expected %q", err, expected)
		}
	}
}
