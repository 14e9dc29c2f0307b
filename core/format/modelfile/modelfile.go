// Package modelfile defines the stored form of a fitted pipeline, together with
// the schema that a new file is read with. See docs/formats.md before changing
// its JSON.
package modelfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"pare/core/calibration"
	"pare/core/modelcard"
	"pare/core/table"
)

const (
	// FormatName is the value of a model file's "format" key.
	FormatName = "pare-model"
	// Version is the format version that this release writes.
	Version = 2
	// Extension ends the name of a model file.
	Extension = ".pare-model.json"
)

// File is a fitted pipeline and its input schema.
type File struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Checksum covers everything else but each step's Model. Version 1 has none.
	Checksum string `json:"checksum,omitempty"`
	Title    string `json:"title"`
	DataHash string `json:"dataHash"`
	// Import holds the training file's settings for values, never those for layout.
	Import table.Import `json:"import,omitzero"`
	// ColumnCount is the width of the training file, by which the columns of a
	// file without a header are aligned.
	ColumnCount int `json:"columnCount,omitempty"`
	// IDColumn names the column that identified the training rows.
	IDColumn string `json:"id,omitempty"`
	// GroupColumn names the column that grouped the training rows.
	GroupColumn string `json:"group,omitempty"`

	Outcome       string           `json:"outcome,omitempty"`
	OutcomeFormat table.CellFormat `json:"outcomeFormat,omitzero"`
	Classes       []string         `json:"classes,omitempty"`
	// PositiveClass is the one of two Classes that sensitivity and the threshold refer to.
	PositiveClass string `json:"positive,omitempty"`
	// OneVersusRest reports that Classes[0] stands for every class but Classes[1].
	OneVersusRest bool `json:"oneVersusRest,omitempty"`
	// GroupNames holds the name of each cluster, if the last step is a clusterer.
	GroupNames []string `json:"groupNames,omitempty"`

	Inputs []Input `json:"inputs"`
	// Derivations defines, in order of evaluation, the derived columns that the needed inputs and the outcome depend on.
	Derivations []table.Derivation `json:"derivations,omitempty"`
	// Sources describes the columns that Derivations read and that are not among Inputs.
	Sources []Input `json:"sources,omitempty"`
	Steps   []Step  `json:"steps"`
	// Calibration, if set, follows the last step of a classifier, and holds its decision threshold.
	Calibration *calibration.Calibration `json:"calibration,omitempty"`
}

// Input describes one column that the first step was fitted on.
type Input struct {
	// Name is the name in the training file, even if results showed a label.
	Name   string     `json:"name"`
	Kind   table.Kind `json:"kind"`
	Levels []string   `json:"levels,omitempty"`
	Sparse bool       `json:"sparse,omitempty"`
	// IsDerived marks a column that is computed from a new file's columns, and never read from it.
	IsDerived bool `json:"derived,omitempty"`
	// Needed is false for a column that selection drops, which a new file may lack.
	Needed bool             `json:"needed,omitempty"`
	Format table.CellFormat `json:"cellFormat,omitzero"`
	// Range contains every training value of a needed numeric input. It is nil in version 1.
	Range *[2]float64 `json:"range,omitempty"`
	// Distribution summarises the training values of a needed input other than text. It is nil in version 1.
	Distribution *modelcard.Distribution `json:"distribution,omitempty"`
}

// Step is one fitted method.
type Step struct {
	Method string `json:"method"`
	// Version is the version of the method's own JSON in Model.
	Version  int               `json:"version"`
	Settings map[string]string `json:"settings"`
	Model    json.RawMessage   `json:"model"`
	// BypassedColumns and IsSkipped are those of pipeline.FittedStep.
	BypassedColumns []int `json:"bypassed,omitempty"`
	IsSkipped       bool  `json:"skipped,omitempty"`
}

var (
	errNotModelFile = errors.New("this is not a Pare model file, or it is truncated: export the fitted pipeline again from its result")
	// ErrDamaged reports a model file whose parts are inconsistent.
	ErrDamaged = errors.New("this model file was edited or is damaged, so its predictions would be wrong: export the fitted pipeline again from its result")
)

// EncodeJSON returns the file as JSON in the current version, with its checksum.
func (f File) EncodeJSON() ([]byte, error) {
	f.Format, f.Version = FormatName, Version
	inputs, err := json.Marshal(f.Inputs)
	if err != nil {
		return nil, err
	}
	// The inputs are most of a wide model's outline. They are stored in canonical form, so that reading need not redo it.
	stored := struct {
		File
		Inputs json.RawMessage `json:"inputs"`
	}{f, canonicalizeJSON(inputs)}
	stored.Steps = slices.Clone(f.Steps)
	for k := range stored.Steps {
		stored.Steps[k].Model = nil
	}
	text, err := json.Marshal(stored)
	if err != nil {
		return nil, err
	}
	members, steps, err := parseOutline(text)
	if err != nil {
		return nil, err
	}
	stored.Checksum, stored.Steps = computeChecksum(members, steps), f.Steps
	return json.Marshal(stored)
}

// ParseJSON decodes and verifies a model file of any version up to Version. Fields
// that an older version lacks are derived where possible.
func ParseJSON(text []byte) (*File, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	f := new(File)
	err := json.Unmarshal(text, f)
	switch {
	case f.Format == FormatName && f.Version > Version:
		return nil, fmt.Errorf("this model file has format version %d, from a newer Pare: update Pare to use it", f.Version)
	case f.Format != FormatName:
		return nil, errNotModelFile
	case err != nil || f.Version < 1 || !slices.ContainsFunc(f.Inputs, func(input Input) bool { return input.Name != "" }):
		return nil, ErrDamaged
	case f.Version == 1 && f.Checksum == "":
		err = f.migrateVersion1()
	default:
		if !hasChecksum(text, f.Checksum) {
			err = ErrDamaged
		}
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// FindPositiveClass returns the index of PositiveClass, or 1 if the file names none.
func (f *File) FindPositiveClass() int {
	if index := slices.Index(f.Classes, f.PositiveClass); index >= 0 {
		return index
	}
	return 1
}

// ListFileColumns returns the inputs that are not derived, and then the sources of those that are.
func (f *File) ListFileColumns() []*Input {
	columns := make([]*Input, 0, len(f.Inputs)+len(f.Sources))
	for _, inputs := range [][]Input{f.Inputs, f.Sources} {
		for j := range inputs {
			if !inputs[j].IsDerived {
				columns = append(columns, &inputs[j])
			}
		}
	}
	return columns
}

// ListNeededInputs returns the columns that a new file must have, in order.
func (f *File) ListNeededInputs() []*Input {
	return slices.DeleteFunc(f.ListFileColumns(), func(input *Input) bool { return !input.Needed })
}
