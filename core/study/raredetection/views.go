package raredetection

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"pare/core/result"
	"pare/core/table"
)

// The list of candidates, and the viewer's spectra and points for each, are bounded.
const maxCandidates, maxSpectra, maxPixels = 5000, 30, 900

// addCandidates adds a section with the table name, which lists the rows that any detector flags with the components of chosen.
func (s *search) addCandidates(res *result.Result, name, title string, detections []detection, chosen detection) {
	flaggedBy := map[int][]string{}
	for detector := range detectors {
		if d := findSameSetting(detections, detection{detector: detector, dimensionIndex: chosen.dimensionIndex}); d != nil {
			for _, row := range d.rows {
				flaggedBy[row] = append(flaggedBy[row], getDetectorTitle(detector))
			}
		}
	}
	getPriority := func(row int) int {
		if slices.Contains(flaggedBy[row], getDetectorTitle(chosen.detector)) {
			return len(detectors) + len(flaggedBy[row])
		}
		return len(flaggedBy[row])
	}
	rows := slices.Sorted(maps.Keys(flaggedBy))
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(getPriority(b), getPriority(a)) })
	_, ids := s.table.RowIDs()
	outcome := s.table.FindByRole(table.Outcome)
	t := res.AddTable(name, "Candidates", result.AsText.NewColumn("id", "Row"), result.AsText.NewColumn("label", "Label"),
		result.AsCount.NewColumn("detectors", "Detectors agreeing").WithHelp("How many of the four detectors flag the row with the same number of components."),
		result.AsNumber.NewColumn("sn", "Signal to noise"), result.AsText.NewColumn("flagged_by", "Flagged by"))
	t.PerRow = true
	if len(rows) > maxCandidates {
		t.Note = fmt.Sprintf("These are the first %s of %s.", result.FormatInteger(maxCandidates), result.FormatInteger(len(rows)))
	}
	for _, row := range rows[:min(len(rows), maxCandidates)] {
		sn := math.NaN()
		if s.signalToNoise != nil {
			sn = s.signalToNoise.At(row)
		}
		t.AddRow(ids[row], outcome.FormatCell(row), len(flaggedBy[row]), sn, strings.Join(flaggedBy[row], ", "))
	}
	if s.signalToNoise == nil {
		t.Columns = slices.Delete(t.Columns, 3, 4)
	}
	section := result.Section{Title: title, Tables: []string{t.Name},
		Text: fmt.Sprintf("The rows that any detector flags with %s. Those of “%s” come first, and then the most agreed on.", result.FormatCount(chosen.dimensions, "component"), getDetectorTitle(chosen.detector))}
	if axis := findWavelengths(s.data); axis != nil && len(rows) > 0 && res.Table("spectra") == nil {
		section.Charts = append(section.Charts, s.addSpectraTable(res, axis, ids, rows))
	}
	res.Sections = append(res.Sections, section)
}

// addSpectraTable adds the spectra of the first and the last candidates in rows, and returns their chart.
func (s *search) addSpectraTable(res *result.Result, axis []float64, ids []string, rows []int) result.Chart {
	t := res.AddTable("spectra", "A candidate's spectrum", result.AsText.NewColumn("id", "Candidate"), result.AsNumber.NewColumn("wavelength", "Wavelength"), result.AsNumber.NewColumn("flux", "Flux"))
	t.PerRow = true
	if len(rows) > maxSpectra {
		t.Note = fmt.Sprintf("The first and the last %d candidates of the list.", maxSpectra/2)
		rows = slices.Concat(rows[:maxSpectra/2], rows[len(rows)-maxSpectra/2:])
	}
	width := 1 + (len(axis)-1)/maxPixels
	for _, row := range rows {
		for from := 0; from < len(axis); from += width {
			to, flux := min(len(axis), from+width), 0.0
			for j := from; j < to; j++ {
				flux += s.data.Columns[j].Values[row]
			}
			t.AddRow(ids[row], (axis[from]+axis[to-1])/2, flux/float64(to-from))
		}
	}
	return result.Chart{Kind: result.Line, Title: t.Title, Note: t.Note, Table: t.Name, X: "wavelength", Y: "flux", Pick: "id"}
}

func (s *search) addProjections(res *result.Result, p projection) {
	if len(p.Scores) < 2 {
		return
	}
	_, ids := s.table.RowIDs()
	t := res.AddTable("projection", "The training rows, projected", result.AsText.NewColumn("id", "Row"), result.AsText.NewColumn("class", "Class"))
	t.PerRow = true
	for _, row := range p.Rows {
		t.AddRow(ids[row], s.data.Classes[s.data.Labels[row]])
	}
	for k, scores := range p.Scores {
		c := result.AsNumber.NewColumn(fmt.Sprintf("pc%d", k+1), fmt.Sprintf("PC%d", k+1))
		c.Numbers = scores
		t.Columns = append(t.Columns, c)
	}
	planeChart := result.Chart{Kind: result.Scatter, Title: "Two components", Table: t.Name, X: "pc1", Y: "pc2", Series: "class", Label: "id"}
	section := result.Section{Title: t.Title, Text: "Where the class stands apart here, few components are enough.", Charts: []result.Chart{planeChart}}
	if spaceChart := planeChart; len(p.Scores) > 2 {
		spaceChart.Kind, spaceChart.Title, spaceChart.Z = result.Scatter3D, "Three components", "pc3"
		section.Charts = append(section.Charts, spaceChart)
	}
	res.Sections = append(res.Sections, section)
}
