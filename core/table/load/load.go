// Package load reads files of any supported format into one table.
//
// Each file is passed to the reader for its format. The data files' rows are concatenated, label files are joined to
// them, and package roles then assigns the roles.
package load

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
)

type loader struct {
	Options
	ctx      context.Context
	files    []File
	settings table.Import
	// fileOffsets[k] is the number of bytes in the files before file k.
	fileOffsets []int64
	// first is the content of the first data file, and labels that of the last label file read.
	firstData, lastLabels fileContent
	// columnSheets lists the sheets of the workbook that the column annotations were read from.
	columnSheets []string
}

// ReadTable reads files into one table with safe default roles. The report is never nil: with an error, it describes
// what was read before the error. An error that an import setting could resolve wraps a *table.FixError.
func ReadTable(ctx context.Context, files []File, imp table.Import, options Options) (*table.Table, *Report, error) {
	l := &loader{Options: options, ctx: ctx, files: files, settings: imp, fileOffsets: make([]int64, len(files)+1)}
	if l.Limits == (Limits{}) {
		l.Limits = CommandLimits
	}
	l.Hashes = make([]string, len(files))
	copy(l.Hashes, options.Hashes)
	for k, f := range files {
		l.fileOffsets[k+1] = l.fileOffsets[k] + f.Size
	}
	r, err := l.readAllFiles()
	if err != nil {
		return nil, l.buildReport(l.firstData.Reading), err
	}
	t := r.Table
	return &t, l.buildReport(r), nil
}

func (l *loader) readAllFiles() (*table.Reading, error) {
	if err := validateImport(l.settings); err != nil {
		return nil, err
	}
	data := l.listFilesInPart(Data)
	if len(data) == 0 {
		return nil, errors.New("no file holds the data: add one beside any labels or rows to search")
	}
	r, err := l.readRows(data, l.listFilesInPart(Search))
	if err != nil {
		return nil, err
	}
	if r.Name = l.files[data[0]].Name; len(data) > 1 {
		r.Name += " and " + result.FormatCount(len(data)-1, "more file")
	}
	labelCount := 0
	for _, k := range l.listFilesInPart(Labels) {
		columnCount, err := l.joinLabels(r, k)
		if err != nil {
			return nil, l.wrapFileError(k, err)
		}
		labelCount += columnCount
	}
	if err := applyKinds(r, l.settings); err != nil {
		return nil, err
	}
	if !l.firstData.isComplete || len(l.files) > 1 {
		cutPaths(r, l.settings)
		cell.CleanColumns(r, l.settings)
		assignOutcomeIgnoringKinds(&r.Table, l.settings, labelCount)
		assignRoles(&r.Table, labelCount)
	}
	if err := l.joinColumnAnnotations(&r.Table); err != nil {
		return nil, err
	}
	r.Hash = CombineHashes(l.Hashes)
	return r, nil
}

// validateImport checks settings that came from a recipe's JSON, and so bypassed ApplySetting.
func validateImport(imp table.Import) error {
	for _, s := range Settings {
		if err := s.validateValue(GetSetting(imp, s.Name)); err != nil {
			return err
		}
	}
	for _, column := range slices.Sorted(maps.Keys(imp.Kinds)) {
		if err := setKind(new(table.Import), column+"="+string(imp.Kinds[column])); err != nil {
			return err
		}
	}
	return nil
}

// listFilesInPart returns the indices of the files whose Part is part.
func (l *loader) listFilesInPart(part Part) (indices []int) {
	for k, f := range l.files {
		if f.Part == part {
			indices = append(indices, k)
		}
	}
	return indices
}

// wrapFileError prefixes err with the name of file k, unless err is a cancellation.
func (l *loader) wrapFileError(k int, err error) error {
	if errors.Is(err, l.ctx.Err()) {
		return l.ctx.Err()
	}
	return fmt.Errorf("cannot read %s: %w", l.files[k].Name, err)
}

func (l *loader) reportProgress(k int, done int64) {
	if l.Progress != nil {
		l.Progress(l.fileOffsets[k]+min(done, l.files[k].Size), l.fileOffsets[len(l.files)])
	}
}

// readRows reads the data files and then the search files into one table.
func (l *loader) readRows(data, search []int) (*table.Reading, error) {
	var tables []fileTable
	var spectra *spectra
	files, cells := slices.Concat(data, search), int64(0)
	for n, k := range files {
		c, err := l.readFile(k, l.settings)
		if n == 0 {
			l.firstData = c
			if c.spectrum != nil {
				spectra, err = newSpectra(len(files), l.Limits, l.settings.Literal)
			}
		}
		switch {
		case err != nil:
		case (c.spectrum != nil) != (spectra != nil):
			err = fmt.Errorf("one of it and %s is a spectrum and the other a table: if the table holds labels, add it as labels", l.files[files[0]].Name)
		case spectra != nil:
			spectra.addSpectrum(l.files[k], c.spectrum)
		default:
			if l.settings.Transpose && c.Used.Header == "" {
				err = errors.New("only separated text and workbooks can have rows and columns swapped: turn that setting off")
			} else if tables = append(tables, fileTable{l.files[k], c.Reading}); len(files) > 1 {
				cells += countStoredCells(&c.Table)
				err = l.Limits.CheckSize(cells, 0)
			}
		}
		if err != nil {
			return nil, l.wrapFileError(k, err)
		}
	}
	if spectra != nil {
		return spectra.buildReading()
	}
	return stackTables(tables, l.settings)
}

func countStoredCells(t *table.Table) (cells int64) {
	for j := range t.Columns {
		cells += int64(len(t.Columns[j].Values) + len(t.Columns[j].Text))
	}
	return cells
}
