// Package lesson defines lessons: a built-in or hosted table, a recipe and some text, small enough to encode in a
// URL. A lesson refers to its table by id and has no field that could contain one, so a link never contains user
// data. The package also defines the file that a student hands in.
package lesson

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"pare/core/example"
	"pare/core/format/recipe"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/run"
)

// Lesson is a stored format, as part of a link: see docs/teaching.md before changing its JSON.
type Lesson struct {
	Text
	// Example is the id of a built-in example, and Hosted that of an entry in the site's examples.json. One is set.
	Example string         `json:"example,omitempty"`
	Hosted  string         `json:"hosted,omitempty"`
	Recipe  *recipe.Recipe `json:"recipe"`
}

// Text is the part of a lesson that its author writes.
type Text struct {
	Title string `json:"title"`
	// Introduction is plain text, with a line for each paragraph.
	Introduction string   `json:"introduction,omitempty"`
	Questions    []string `json:"questions,omitempty"`
}

// Limits on a lesson's text, in characters, which bound the length of its link.
const (
	MaxTitleLength        = 120
	MaxIntroductionLength = 3000
	MaxQuestionLength     = 500
	MaxQuestionCount      = 12
)

// ErrPrivateData reports a lesson that names no public table.
var ErrPrivateData = errors.New("a lesson link never carries your data, so it can be made only from a run on a built-in example or on a table that this site hosts: publish the run instead")

// ValidateLesson returns an error if the lesson is incomplete, exceeds a limit or has an invalid recipe.
func (l *Lesson) ValidateLesson() error {
	switch {
	case l.Example == "" && l.Hosted == "":
		return ErrPrivateData
	case l.Example != "" && l.Hosted != "":
		return errors.New("the lesson names both a built-in and a hosted table: keep one")
	}
	if err := l.ValidateText(); err != nil {
		return err
	}
	if _, err := example.FindByID(l.Example); l.Example != "" && err != nil {
		return err
	}
	return validateRecipe(l.Recipe)
}

// ValidateText returns an error if t has no title or exceeds a limit.
func (t Text) ValidateText() error {
	switch {
	case strings.TrimSpace(t.Title) == "":
		return errors.New("the lesson has no title: give it one")
	case len(t.Questions) > MaxQuestionCount:
		return fmt.Errorf("the lesson has %d questions: keep at most %d", len(t.Questions), MaxQuestionCount)
	}
	if err := errors.Join(validateLength("title", t.Title, MaxTitleLength), validateLength("introduction", t.Introduction, MaxIntroductionLength)); err != nil {
		return err
	}
	for k, question := range t.Questions {
		if err := validateLength(fmt.Sprint("question ", k+1), question, MaxQuestionLength); err != nil {
			return err
		}
	}
	return nil
}

func validateLength(fieldName, text string, maxLength int) error {
	if n := utf8.RuneCountInString(text); n > maxLength {
		return fmt.Errorf("the lesson's %s has %s: shorten it to %s", fieldName, result.FormatCount(n, "character"), result.FormatInteger(maxLength))
	}
	return nil
}

func validateRecipe(r *recipe.Recipe) error {
	if r == nil || r.Version < 1 {
		return errors.New("the lesson has no recipe")
	}
	if r.Version > recipe.Version {
		return errNewerVersion
	}
	s, err := run.FindStudy(r.Study)
	if err != nil {
		return err
	}
	if _, err := s.Params.CompleteSettings(r.Settings); err != nil {
		return err
	}
	for _, text := range slices.Concat(r.Pipelines, r.Models) {
		if _, err := registry.ParsePipeline(text); err != nil {
			return err
		}
	}
	return nil
}

// SplitLines returns the non-blank lines of text, trimmed.
func SplitLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
