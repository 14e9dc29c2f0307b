package manifest

import (
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func ExampleParseJSON() {
	m, problems := ParseJSON([]byte(`{"version": 1, "examples": [
		{"id": "soil", "title": "Soil samples", "data": "data/soil.csv"},
		{"id": "rain", "data": "data/rain.csv"}]}`))
	fmt.Println(m.Examples[0].FormatFragment(OpenTable), m.Examples[0].FormatFragment(RunRecipe))
	fmt.Println(problems)
	// Output:
	// #/example/soil #/example/soil/run
	// [the entry "rain" of examples.json cannot be used: it needs a "title"]
}

func TestEncodedManifestRoundTripsWithAByteOrderMark(t *testing.T) {
	expected := Manifest{Version, true, []Entry{{"a-1", "<Ø>", "About", "CC0", "data/a b.csv", "./a.json", "lesson.json"}}}
	actual, problems := ParseJSON(append([]byte("\ufeff"), expected.EncodeJSON()...))
	if len(problems) > 0 || !reflect.DeepEqual(actual, expected) {
		t.Errorf("parsed %+v with errors %v, expected %+v", actual, problems, expected)
	}
}

func TestAnInvalidEntryIsNamedAndLeavesTheOthers(t *testing.T) {
	for entry, expected := range map[string]string{
		`3`:                         "entry 2 of examples.json cannot be used: it is a JSON number",
		`null`:                      `entry 2 of examples.json cannot be used: it needs an "id"`,
		`{"id": "a/b"}`:             `"a/b" of examples.json cannot be used: it needs an "id"`,
		`{"id": "x", "title": "X"}`: `"x" of examples.json cannot be used: it needs "data"`,
		`{"title": 4, "id": "x"}`:   `"x" of examples.json cannot be used: the value of "title" cannot be a JSON number`,
		`{"titel": "X", "id": "x"}`: `"x" of examples.json cannot be used: it has an unknown field "titel"`,
		`{"id": "a", "title": "X", "data": "x.csv"}`:                                   "an earlier entry has the same id",
		`{"id": "x", "title": "X", "data": "https://example.org/x.csv"}`:               "no other origin",
		`{"id": "x", "title": "X", "data": "x.csv", "recipe": "//example.org/x.json"}`: `its "recipe" is "//example.org/x.json"`,
		`{"id": "x", "title": "X", "data": "x.csv", "lesson": "a/../../x.json"}`:       "outside the site's directory",
		`{"id": "x", "title": "X", "data": "data\\x.csv"}`:                             "backslash",
	} {
		m, problems := ParseJSON([]byte(`{"version": 1, "examples": [{"id": "a", "title": "A", "data": "a.csv"}, ` + entry + `, {"id": "b", "title": "B", "data": "b.csv"}]}`))
		if len(m.Examples) != 2 || len(problems) != 1 || !strings.Contains(problems[0].Error(), expected) {
			t.Errorf("%s: %d entries and errors %v, expected 2 and %q", entry, len(m.Examples), problems, expected)
		}
	}
}

func TestAMalformedManifestNamesTheCause(t *testing.T) {
	for text, expected := range map[string]string{
		"":                                     "line 1 is not valid JSON",
		"{\"version\": 1,\n\n\"examples\": [,": "line 3 is not valid JSON",
		`[]`:                                   "it is a JSON array",
		`{"examples": []}`:                     `it needs "version": 1`,
		`{"version": 2, "themes": []}`:         "has version 2",
		`{"version": 1, "example": []}`:        `unknown field "example"`,
		`{"version": 1, "examples": {}}`:       `"examples" cannot be a JSON object`,
		strings.Repeat(" ", MaxBytes+1):        "over the limit",
	} {
		if _, problems := ParseJSON([]byte(text)); len(problems) != 1 || !strings.Contains(problems[0].Error(), expected) {
			t.Errorf("%.40q: errors %v, expected %q", text, problems, expected)
		}
	}
}

func TestAnAcceptedPathResolvesUnderTheSite(t *testing.T) {
	const base = "https://example.org/course/pare/"
	baseURL, _ := url.Parse(base)
	rapid.Check(t, func(t *rapid.T) {
		path := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "/", ".", "..", ":", "%2e", "?", "#", " ", "https:"}), 1, 6).Draw(t, "parts"), "")
		if validatePath("data", path) != nil {
			return
		}
		if resolved := baseURL.ResolveReference(&url.URL{Path: path}).String(); !strings.HasPrefix(resolved, base) {
			t.Errorf("%q resolves to %s", path, resolved)
		}
	})
}
