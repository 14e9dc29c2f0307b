package format

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"pare/core/table"
)

// A project file is a zip archive of a manifest and the parts (results and tables) that its records
// reference.
const (
	manifestName  = "project.json"
	projectFormat = "pare-project"
	// maxPartBytes exceeds the memory that a worker could allocate for one part.
	maxPartBytes = 2 << 30
)

type manifest struct {
	Format  string            `json:"format"`
	Version int               `json:"version"`
	Runs    []json.RawMessage `json:"runs"`
}

// ResultPartName returns the name of the run's result in a project file, which is also its IndexedDB key.
func (r Record) ResultPartName() string { return "results/" + r.ID + ".json" }

// TablePartName returns the name of the encoded table, which all runs with the same Key share.
func (d Data) TablePartName() string { return "tables/" + d.Key + ".table" }

// ListPartNames returns the distinct names of the results and tables that records reference, in order.
func ListPartNames(records ...Record) []string {
	var parts []string
	isTableListed := map[string]bool{}
	for _, r := range records {
		parts = append(parts, r.ResultPartName())
		if r.KeepsRows && !isTableListed[r.Data.Key] {
			parts, isTableListed[r.Data.Key] = append(parts, r.Data.TablePartName()), true
		}
	}
	return parts
}

// WriteProject writes a project file to w. contents[i] is the content of ListPartNames(records...)[i].
func WriteProject(w io.Writer, records []Record, contents []io.Reader) error {
	archive := zip.NewWriter(w)
	entry, err := archive.Create(manifestName)
	if err != nil {
		return err
	}
	encodedRecords := make([]json.RawMessage, len(records))
	for i, record := range records {
		encodedRecords[i] = json.RawMessage(record.EncodeJSON())
	}
	if err := json.NewEncoder(entry).Encode(manifest{projectFormat, Version, encodedRecords}); err != nil {
		return err
	}
	for i, name := range ListPartNames(records...) {
		// Parts are stored uncompressed: most bytes are float64 values, which barely compress.
		if entry, err = archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store}); err != nil {
			return err
		}
		if _, err := io.Copy(entry, contents[i]); err != nil {
			return err
		}
	}
	return archive.Close()
}

// ReadProject validates a whole project file and returns its records. For each of
// ListPartNames(records...) in order, it calls storePart with a function that copies the part to a
// writer and validates it.
func ReadProject(file *io.SectionReader, storePart func(write func(io.Writer) error) error) ([]Record, error) {
	records, err := readProject(file, storePart)
	switch {
	case errors.Is(err, errNewerVersion):
		return nil, fmt.Errorf("this project file was not opened, because %w", err)
	case err != nil:
		return nil, fmt.Errorf("this file is damaged or is not a Pare project (%w), so nothing was changed: download the project again from the browser that has it", err)
	}
	return records, nil
}

func readProject(file *io.SectionReader, storePart func(func(io.Writer) error) error) ([]Record, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, errors.New("it is cut short, or is not a zip")
	}
	entries := map[string]*zip.File{}
	for _, f := range archive.File {
		entries[f.Name] = f
	}
	var records []Record
	err = readPart(entries, manifestName, io.Discard, func(r io.Reader) (err error) { records, err = readManifest(r); return err })
	if err != nil {
		return nil, err
	}
	isResult := map[string]bool{}
	for _, r := range records {
		isResult[r.ResultPartName()] = true
	}
	for _, name := range ListPartNames(records...) {
		validate := func(r io.Reader) error { _, err := table.Decode(r); return err }
		if isResult[name] {
			validate = func(r io.Reader) error { _, err := ParseResult(r); return err }
		}
		if err := storePart(func(w io.Writer) error { return readPart(entries, name, w, validate) }); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// readPart copies the entry called name to w, verifying its checksum and passing its content to
// validate.
func readPart(entries map[string]*zip.File, name string, w io.Writer, validate func(io.Reader) error) error {
	entry := entries[name]
	if entry == nil || entry.UncompressedSize64 > maxPartBytes {
		return fmt.Errorf("%s is missing or too large", name)
	}
	r, err := entry.Open()
	if err == nil {
		defer r.Close()
		if err = validate(io.TeeReader(r, w)); err == nil {
			_, err = io.Copy(w, r)
		}
	}
	if err != nil && !errors.Is(err, errNewerVersion) {
		return fmt.Errorf("%s: %w", name, err)
	}
	return err
}

func readManifest(r io.Reader) ([]Record, error) {
	var m manifest
	err := json.NewDecoder(r).Decode(&m)
	switch {
	case m.Format == projectFormat && m.Version > Version:
		return nil, errNewerVersion
	case err != nil:
		return nil, err
	case m.Format != projectFormat || m.Version < 1:
		return nil, errors.New("it names another format")
	}
	records := make([]Record, len(m.Runs))
	for i, text := range m.Runs {
		if records[i], err = ParseRecord(text); err != nil {
			return nil, err
		}
	}
	return records, nil
}
