package lesson

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"pare/core/result"
)

// HandIn is the machine-readable part of the HTML file that a student hands in. It is a stored format: see
// docs/formats.md before changing its JSON. It is unsigned, so every field is untrusted.
type HandIn struct {
	// Lesson has the recipe of the run that was handed in, as planned.
	Lesson      Lesson   `json:"lesson"`
	StudentName string   `json:"name"`
	Answers     []string `json:"answers"`
	// Changes describes how the student changed the lesson's recipe.
	Changes string `json:"changes"`
	// DataHash is the table's hash, and ResultDigest the run's ComputeDigest.
	DataHash     string `json:"dataHash"`
	ResultDigest string `json:"digest"`
	// Build identifies the build of Pare that computed the run.
	Build string `json:"build"`
}

// HandInAttribute is the HTML attribute whose value is the output of EncodeAttribute.
const HandInAttribute = "data-pare-hand-in"

// EncodeAttribute returns h in the encoding of a link, which needs no escaping in HTML.
func (h *HandIn) EncodeAttribute() string { return encodeValue(h) }

// ParseHandIn returns the hand-in that page, an HTML file, embeds.
func ParseHandIn(page []byte) (*HandIn, error) {
	// Quotes in the page's text are escaped, so that only the attribute matches.
	_, rest, isFound := bytes.Cut(page, []byte(HandInAttribute+`="`))
	if !isFound {
		return nil, errors.New("it is not a hand-in, was converted or cut short, or comes from Pare's first release: open it to read it, or ask the student for the downloaded file")
	}
	code, _, _ := bytes.Cut(rest, []byte(`"`))
	h := new(HandIn)
	err := decodeValue(string(code), h)
	if errors.Is(err, errDamaged) || err == nil && len(h.Answers) != len(h.Lesson.Questions) {
		return nil, errors.New("it is damaged or was edited: ask the student to download it again")
	}
	if err == nil {
		err = h.Lesson.ValidateLesson()
	}
	if err != nil {
		return nil, fmt.Errorf("%.300s", err.Error()) // truncated, since it may quote the file
	}
	h.Lesson.Recipe = h.Lesson.Recipe.Clone() // so that its settings are never nil
	return h, nil
}

// ComputeDigest returns the SHA-256 of every number in the tables of res, except measured times and row data. It is
// therefore the same for a run that was stored without its rows.
func ComputeDigest(res *result.Result) string {
	hash := sha256.New()
	for _, t := range res.WithoutRows().Tables {
		for _, c := range t.Columns {
			if c.Format != result.AsText && c.Format != result.AsSeconds {
				numbers, _ := c.Numbers.MarshalJSON() // it cannot fail, and writes every NaN alike
				hash.Write(numbers)
			}
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// formatStudentKey returns the key by which hand-ins are sorted.
func (h *HandIn) formatStudentKey() string { return strings.ToLower(h.StudentName) }
