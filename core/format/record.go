// Package format defines the run record and the project file. Both are stored formats: see
// docs/formats.md before changing one.
package format

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"pare/core/format/recipe"
	"pare/core/result"
)

// Version is the format of the records and project files that this release writes.
const Version = 1

// Record is the metadata of a run. Its result and any table are stored as separate parts.
type Record struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Name    string `json:"name"`
	// Date is the run's start time, and Seconds its duration.
	Date     time.Time      `json:"date"`
	Seconds  float64        `json:"seconds"`
	Headline string         `json:"headline"`
	Recipe   *recipe.Recipe `json:"recipe"`
	// Data is the zero value for a study that simulates its input.
	Data Data `json:"data"`
	// KeepsRows is true if the user chose to store the table and the result's row data.
	KeepsRows bool `json:"keepsRows,omitempty"`
	// Build identifies the build of Pare that computed the result. Early records have none.
	Build string `json:"build,omitempty"`
}

// Data identifies a table, and contains none of its cells.
type Data struct {
	Name    string `json:"name,omitempty"`
	Hash    string `json:"hash,omitempty"`
	Rows    int    `json:"rows,omitempty"`
	Columns int    `json:"columns,omitempty"`
	Example string `json:"example,omitempty"`
	Files   []File `json:"files,omitempty"`
	// Key is a hash of the files' contents, their names and the import settings.
	Key string `json:"key,omitempty"`
}

// File is one of the files that a table was read from.
type File struct {
	Name string `json:"name"`
	Part string `json:"part,omitempty"`
	// NameRank replaces a Name that is row data: it is the name's index in sorted order.
	NameRank int `json:"nameRank,omitempty"`
}

// IsPrivate reports whether the table is the user's own, and not an example or a simulation.
func (d Data) IsPrivate() bool { return d.Key != "" && d.Example == "" }

const keyLength = 24

// ComputeKey returns a hash of the JSON encoding of values, as keyLength hexadecimal digits.
func ComputeKey(values ...any) string {
	text, _ := json.Marshal(values) // callers pass only encodable values
	digest := sha256.Sum256(text)
	return hex.EncodeToString(digest[:keyLength/2])
}

func isValidKey(s string) bool {
	return len(s) == keyLength && strings.Trim(s, "0123456789abcdef") == ""
}

// EncodeJSON returns the record's stored form, which has row data only if IncludesRowData.
func (r Record) EncodeJSON() string {
	text, _ := json.Marshal(r.redactRowData()) // a Record always encodes
	return string(text)
}

var errNewerVersion = errors.New("it comes from a newer Pare: reload the page while online to update")

// ParseRecord decodes and validates the output of EncodeJSON.
func ParseRecord(text []byte) (r Record, err error) {
	err = json.Unmarshal(text, &r)
	switch {
	case r.Version > Version, r.Recipe != nil && r.Recipe.Version > recipe.Version:
		return r, errNewerVersion
	case err != nil:
		return r, err
	case r.Version < 1 || !isValidKey(r.ID) || r.Recipe == nil || r.KeepsRows && !isValidKey(r.Data.Key):
		return r, errors.New("a run's record is incomplete")
	}
	r.Recipe = r.Recipe.Clone() // Clone makes Settings non-nil
	return r, nil
}

// ParseResult decodes a result's JSON, and verifies that the columns of each table have equal lengths.
func ParseResult(r io.Reader) (*result.Result, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	var res result.Result
	if err := json.Unmarshal(text, &res); err != nil {
		return nil, err
	}
	for _, t := range res.Tables {
		if t == nil {
			return nil, errors.New("a table is missing")
		}
		for _, c := range t.Columns {
			cellCount := len(c.Numbers)
			if c.Format == result.AsText {
				cellCount = len(c.Text)
			}
			if cellCount != t.Len() || slices.ContainsFunc(c.RowDataIndices, func(i int) bool { return i < 0 || i >= cellCount }) {
				return nil, fmt.Errorf("the table %q has columns of different lengths", t.Name)
			}
		}
	}
	return &res, nil
}
