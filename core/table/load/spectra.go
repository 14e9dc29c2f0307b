package load

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
	"pare/core/table/fits"
)

// Spectra are resampled to gridPointCount evenly spaced wavelengths from gridStart
// to gridEnd, in ångströms.
const (
	gridStart, gridEnd = 3800, 9000
	gridPointCount     = 3522
)

// spectra builds a table with one row for each FITS file.
type spectra struct {
	wavelengths, rowFlux []float64
	// flux[k][i] is the flux of row i at wavelengths[k].
	flux                           [][]float64
	fileNames, classes, subclasses []string
	signalToNoise, zWarnings       []float64
	parts                          []Part
	// Every row covers wavelengths[commonStart:commonEnd].
	commonStart, commonEnd int
	// skippedFiles cover too little of the grid, and noTargetFiles are sky or unplugged fibres.
	skippedFiles, noTargetFiles []string
	// literal, if not nil, names the wavelengths that a model needs. extendedFiles
	// then lists the files that do not cover all of those.
	literal       *table.Literal
	extendedFiles []string
}

func newSpectra(fileCount int, limits Limits, literal *table.Literal) (*spectra, error) {
	if err := limits.CheckSize(int64(fileCount)*gridPointCount, gridPointCount); err != nil {
		return nil, err
	}
	s := &spectra{
		wavelengths: make([]float64, gridPointCount), rowFlux: make([]float64, gridPointCount), flux: make([][]float64, gridPointCount),
		commonEnd: gridPointCount, literal: literal,
	}
	for k := range s.wavelengths {
		s.wavelengths[k], s.flux[k] = gridStart+float64(k)*(gridEnd-gridStart)/(gridPointCount-1), make([]float64, fileCount)
	}
	return s, nil
}

// addSpectrum resamples spectrum into a new row. It skips one that covers at most
// half of the grid, which would truncate every other row to its range.
func (s *spectra) addSpectrum(file File, spectrum *fits.Spectrum) {
	spectrum.InterpolateFlux(s.wavelengths, s.rowFlux)
	start := max(slices.IndexFunc(s.rowFlux, func(flux float64) bool { return !math.IsNaN(flux) }), 0)
	end := start
	for end < gridPointCount && !math.IsNaN(s.rowFlux[end]) {
		end++
	}
	if 2*(end-start) <= gridPointCount {
		s.skippedFiles = append(s.skippedFiles, file.Name)
		return
	}
	if s.literal != nil {
		s.extendEdges(file.Name, start, end)
		start, end = 0, gridPointCount
	}
	for k, flux := range s.rowFlux {
		s.flux[k][len(s.fileNames)] = flux
	}
	if spectrum.HasNoTarget {
		s.noTargetFiles = append(s.noTargetFiles, file.Name)
	}
	s.commonStart, s.commonEnd = max(s.commonStart, start), min(s.commonEnd, end)
	s.fileNames, s.parts = append(s.fileNames, file.Name), append(s.parts, file.Part)
	s.classes, s.subclasses = append(s.classes, spectrum.Class), append(s.subclasses, spectrum.Subclass)
	s.signalToNoise, s.zWarnings = append(s.signalToNoise, spectrum.SignalToNoise), append(s.zWarnings, spectrum.ZWarning)
}

// extendEdges repeats the flux at each end of s.rowFlux[start:end] out to the ends
// of the grid, so that one file's coverage does not change another file's row.
func (s *spectra) extendEdges(fileName string, start, end int) {
	lacksNeeded := false
	for k := range s.rowFlux {
		if k < start || k >= end {
			s.rowFlux[k] = s.rowFlux[min(max(k, start), end-1)]
			lacksNeeded = lacksNeeded || s.literal.Needed(formatWavelength(s.wavelengths[k]))
		}
	}
	if lacksNeeded {
		s.extendedFiles = append(s.extendedFiles, fileName)
	}
}

// formatWavelength returns the name of the column for a wavelength in ångströms.
func formatWavelength(wavelength float64) string { return strconv.FormatFloat(wavelength, 'f', 1, 64) }

func (s *spectra) buildReading() (*table.Reading, error) {
	rowCount := len(s.fileNames)
	if rowCount == 0 {
		return nil, errors.New("no spectrum has valid pixels over more than half of 3800 to 9000 Å: check that these are SDSS spectra")
	}
	newCategoricalColumn := func(name string, cells []string, role table.Role, reason string) table.Column {
		column := cell.BuildStringColumn(name, table.Categorical, rowCount, func(i int) string { return cells[i] })
		column.Role, column.RoleReason = role, reason
		return column
	}
	const metadataReason = "it describes the spectrum and is no part of it"
	reading := &table.Reading{Table: table.Table{RowCount: rowCount, Columns: []table.Column{
		newCategoricalColumn("file", s.fileNames, table.Identifier, "it names the rows"),
		newCategoricalColumn("class", s.classes, table.Outcome, "it is the class that the survey gave"),
		newCategoricalColumn("subclass", s.subclasses, table.Ignored, metadataReason),
		{Name: "sn", Kind: table.Numeric, Role: table.Ignored, RoleReason: metadataReason, Values: s.signalToNoise},
		{Name: "zwarning", Kind: table.Numeric, Role: table.Ignored, RoleReason: metadataReason, Values: s.zWarnings},
	}}}
	for k := s.commonStart; k < s.commonEnd; k++ {
		reading.Columns = append(reading.Columns,
			table.Column{Name: formatWavelength(s.wavelengths[k]), Kind: table.Numeric, Role: table.Feature, Values: s.flux[k][:rowCount]})
	}
	reading.AddRowCount("spectra", rowCount)
	reading.AddRowCount("spectra left out", len(s.skippedFiles))
	s.addNotices(&reading.Table)
	addSetColumn(reading, s.parts)
	return reading, nil
}

func (s *spectra) addNotices(t *table.Table) {
	if pointCount := s.commonEnd - s.commonStart; pointCount < gridPointCount {
		t.AddNoticef("Not every spectrum covers %d to %d Å, so the table has only the %s from %.0f to %.0f Å that all of them cover.",
			gridStart, gridEnd, result.FormatCount(pointCount, "point"), s.wavelengths[s.commonStart], s.wavelengths[s.commonEnd-1])
	}
	if len(s.extendedFiles) > 0 {
		t.AddNoticef("Spectra that do not cover every wavelength that the model needs were extended with their nearest valid flux: %s.", cell.QuoteNames(s.extendedFiles))
	}
	if len(s.skippedFiles) > 0 {
		t.AddNoticef("Spectra with valid pixels over less than half of the range were left out: %s.", cell.QuoteNames(s.skippedFiles))
	}
	if len(s.noTargetFiles) > 0 {
		t.AddNoticef("Sky and unplugged fibres observed no object, so they have no class: %s.", cell.QuoteNames(s.noTargetFiles))
	}
}
