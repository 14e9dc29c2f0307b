package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Entry is one hosted data set. Its text is untrusted, and must never be rendered as HTML.
type Entry struct {
	// ID identifies the entry in links. It consists of ASCII letters, digits, "-" and "_".
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Credit      string `json:"credit,omitempty"`
	// DataPath, RecipePath and LessonPath are file paths relative to index.html, without percent-encoding. The last
	// two are optional.
	DataPath   string `json:"data"`
	RecipePath string `json:"recipe,omitempty"`
	LessonPath string `json:"lesson,omitempty"`
}

// Action is what a link to an entry does.
type Action string

// The values are the last segment of a link.
const (
	OpenTable  Action = ""
	RunRecipe  Action = "run"
	OpenLesson Action = "lesson"
)

// RoutePath is the first segment of a link's fragment.
const RoutePath = "example"

// FormatFragment returns the URL fragment that performs action on the entry, such as "#/example/soil/run".
func (e Entry) FormatFragment(action Action) string {
	return strings.TrimSuffix("#/"+RoutePath+"/"+e.ID+"/"+string(action), "/")
}

// ListPaths returns the paths of the entry's files.
func (e Entry) ListPaths() []string {
	return slices.DeleteFunc([]string{e.DataPath, e.RecipePath, e.LessonPath}, func(path string) bool { return path == "" })
}

// EntryError is a problem with one entry or one of its files.
type EntryError struct {
	ID string
	// Index is the entry's zero-based position, which identifies it if ID is empty.
	Index int
	Err   error
}

func (e *EntryError) Error() string {
	if e.ID == "" {
		return fmt.Sprintf("entry %d of %s cannot be used: %v", e.Index+1, FileName, e.Err)
	}
	return fmt.Sprintf("the entry %.80q of %s cannot be used: %v", e.ID, FileName, e.Err)
}

func (e *EntryError) Unwrap() error { return e.Err }

func (e Entry) validateFields() error {
	isInvalidInID := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	}
	switch {
	case e.ID == "" || strings.ContainsFunc(e.ID, isInvalidInID):
		return errors.New(`it needs an "id" of only letters A to Z, digits, "-" and "_"`)
	case strings.TrimSpace(e.Title) == "":
		return errors.New(`it needs a "title"`)
	case e.DataPath == "":
		return errors.New(`it needs "data", the path of its table`)
	}
	return cmp.Or(validatePath("data", e.DataPath), validatePath("recipe", e.RecipePath), validatePath("lesson", e.LessonPath))
}

// validatePath rejects a path that does not stay under the directory of index.html. URL parsers treat a backslash as
// a slash and drop tabs and newlines, so those are rejected too.
func validatePath(key, path string) error {
	switch {
	case strings.Contains(path, ":") || strings.HasPrefix(path, "//"):
		return fmt.Errorf("its %q is %.200q, and Pare contacts no other origin: copy the file into the site, and give its path relative to index.html", key, path)
	case strings.HasPrefix(path, "/") || slices.Contains(strings.Split(path, "/"), ".."):
		return fmt.Errorf("its %q is %.200q, which is outside the site's directory: give a path relative to index.html, such as data/soil.csv", key, path)
	case strings.Contains(path, `\`) || strings.ContainsFunc(path, unicode.IsControl):
		return fmt.Errorf(`its %q is %.200q, which has a backslash or a control character: separate directories with "/"`, key, path)
	}
	return nil
}
