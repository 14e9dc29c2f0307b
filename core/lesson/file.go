package lesson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"pare/core/format/manifest"
	"pare/core/format/recipe"
)

// file is the stored format of the lesson file that an entry of examples.json names.
type file struct {
	// Version may be omitted.
	Version int `json:"version,omitempty"`
	Text
	// Recipe, if present, replaces the entry's.
	Recipe json.RawMessage `json:"recipe,omitempty"`
}

// EncodeFile returns the content of a lesson file that uses its entry's recipe.
func (t Text) EncodeFile() []byte {
	content, _ := json.MarshalIndent(file{Version: Version, Text: t}, "", "  ") // plain data always encodes
	return append(content, '\n')
}

// ParseFile returns the lesson of a hosted entry, given the content of its lesson file and its recipe, either of which
// is nil if it has none. An error is a *manifest.EntryError.
func ParseFile(entry manifest.Entry, content []byte, entryRecipe *recipe.Recipe) (*Lesson, error) {
	if content == nil {
		return nil, &manifest.EntryError{ID: entry.ID, Err: errors.New(`it has no "lesson", the path of a lesson file`)}
	}
	l, err := decodeFile(entry, content, entryRecipe)
	if err != nil {
		return nil, &manifest.EntryError{ID: entry.ID, Err: fmt.Errorf("in %s, %.300s", entry.LessonPath, err.Error())}
	}
	return l, nil
}

func decodeFile(entry manifest.Entry, content []byte, r *recipe.Recipe) (*Lesson, error) {
	var f file
	err := manifest.DecodeStrictly(bytes.TrimPrefix(content, []byte("\ufeff")), &f)
	if f.Version > Version {
		return nil, errNewerVersion
	}
	if err == nil && f.Recipe != nil {
		r, err = recipe.ParseJSON(f.Recipe)
	}
	if err != nil {
		return nil, err
	}
	if r == nil {
		return nil, errors.New(`the lesson has no recipe: give the entry or the lesson file a "recipe"`)
	}
	f.Title = cmp.Or(f.Title, entry.Title)
	l := &Lesson{Text: f.Text, Hosted: entry.ID, Recipe: r.Clone()}
	return l, l.ValidateLesson()
}
