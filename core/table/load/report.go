package load

import (
	"strings"

	"pare/core/table"
)

// Report describes how the first data file and the last label file were read. It can be serialized.
type Report struct {
	// Format names the kind of file, such as "Separated text (gzip)".
	Format    string
	Decisions []Decision
	// Lines holds the first lines of a text file, unparsed and truncated.
	Lines  []string
	Sheets []string
	// RowCounts classifies every row of every data file.
	RowCounts []Tally
}

// Decision is a setting that applies to the file, with the value that was used.
type Decision struct {
	Setting
	Value string
	// IsUserSet is false where the reader chose the value.
	IsUserSet bool
}

// Tally counts rows that met one fate, such as "data rows" or "empty rows".
type Tally = table.RowCategory

// buildReport returns the report for r, which is nil if reading failed before a table existed.
func (l *loader) buildReport(r *table.Reading) *Report {
	report := &Report{Format: l.firstData.format, Lines: l.firstData.lines, Sheets: l.firstData.sheets}
	if r == nil {
		r = new(table.Reading)
	}
	report.RowCounts = r.RowCounts
	used := r.Used
	if used.Labels = new(table.Import); l.lastLabels.Reading != nil {
		used.Labels = &l.lastLabels.Used
	}
	for _, s := range Settings {
		d := Decision{Setting: s, Value: GetSetting(l.settings, s.Name)}
		if d.IsUserSet = d.Value != ""; !d.IsUserSet {
			d.Value = GetSetting(used, s.Name)
		}
		if strings.HasPrefix(s.Name, labelPrefix) && len(l.listFilesInPart(Labels)) == 0 {
			continue
		}
		switch s.Name {
		case "sheet":
			d.offerSheets(l.firstData.sheets)
		case labelPrefix + "sheet":
			d.offerSheets(l.lastLabels.sheets)
		case ColumnSheetSetting:
			d.offerSheets(l.columnSheets)
		case "transpose":
			if !d.IsUserSet && r.Used.Header != "" {
				d.Value = "false"
			}
		case "kind":
			continue // the column table shows these
		}
		if d.Value != "" || s.Name == "join" && len(l.listFilesInPart(Labels)) > 0 {
			report.Decisions = append(report.Decisions, d)
		}
	}
	return report
}

func (d *Decision) offerSheets(sheets []string) {
	for _, name := range sheets {
		d.Choices = append(d.Choices, Choice{name, name})
	}
	d.AllowsOtherValues = len(sheets) == 0
}
