// Package manifest reads and writes examples.json, the file with which a host adds its own data sets, recipes and
// lessons to a site. docs/hosting.md describes it.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// FileName is the manifest's path, relative to index.html.
	FileName = "examples.json"
	// Version is the format that this release writes.
	Version = 1
	// MaxBytes limits the size of a manifest.
	MaxBytes = 1 << 20
)

// Manifest is a stored format.
type Manifest struct {
	Version int `json:"version"`
	// HideBuiltIn removes Pare's own examples and lessons from the start page. Their links still work.
	HideBuiltIn bool    `json:"hideBuiltIn,omitempty"`
	Examples    []Entry `json:"examples"`
}

// EncodeJSON returns the content of examples.json.
func (m Manifest) EncodeJSON() []byte {
	text, _ := json.MarshalIndent(m, "", "  ") // plain data always encodes
	return append(text, '\n')
}

// FindEntry returns the entry with that id.
func (m Manifest) FindEntry(id string) (Entry, bool) {
	if i := slices.IndexFunc(m.Examples, func(e Entry) bool { return e.ID == id }); i >= 0 {
		return m.Examples[i], true
	}
	return Entry{}, false
}

// ParseJSON returns the valid part of a manifest, and one error for each other part. The error of an entry is an
// *EntryError, and does not affect the other entries.
func ParseJSON(text []byte) (Manifest, []error) {
	if len(text) > MaxBytes {
		return Manifest{}, []error{fmt.Errorf("the file %s is over the limit of %d bytes: list fewer examples", FileName, MaxBytes)}
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var document struct {
		Version     int               `json:"version"`
		HideBuiltIn bool              `json:"hideBuiltIn"`
		Examples    []json.RawMessage `json:"examples"`
	}
	err := DecodeStrictly(text, &document)
	switch {
	case document.Version > Version:
		return Manifest{}, []error{fmt.Errorf("the file %s has version %d, and this Pare reads version %d: update the site", FileName, document.Version, Version)}
	case err == nil && document.Version != Version:
		err = fmt.Errorf(`it needs "version": %d`, Version)
	}
	var problems []error
	if err != nil {
		problems = append(problems, fmt.Errorf("the file %s is malformed: %w", FileName, err))
	}
	m := Manifest{Version: Version, HideBuiltIn: document.HideBuiltIn}
	for index, entryText := range document.Examples {
		var entry Entry
		err := DecodeStrictly(entryText, &entry)
		if err == nil {
			err = entry.validateFields()
		}
		if _, isDuplicate := m.FindEntry(entry.ID); err == nil && isDuplicate {
			err = errors.New("an earlier entry has the same id: rename one of them")
		}
		if err != nil {
			problems = append(problems, &EntryError{ID: entry.ID, Index: index, Err: err})
		} else {
			m.Examples = append(m.Examples, entry)
		}
	}
	return m, problems
}

// DecodeStrictly decodes the JSON object text into target, and rejects unknown keys. Unless text has a syntax
// error, the valid fields are set even if it returns an error.
func DecodeStrictly(text []byte, target any) error {
	err := json.Unmarshal(text, target)
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		lineNumber := 1 + bytes.Count(text[:max(0, min(int(syntaxErr.Offset)-1, len(text)))], []byte("\n"))
		return fmt.Errorf("line %d is not valid JSON (%w)", lineNumber, err)
	}
	if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if typeErr.Field == "" {
			return fmt.Errorf("it is a JSON %s, and must be an object in braces", typeErr.Value)
		}
		return fmt.Errorf("the value of %q cannot be a JSON %s", typeErr.Field, typeErr.Value)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(target); err != nil {
		return fmt.Errorf("it has an %s: correct or remove it", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}
