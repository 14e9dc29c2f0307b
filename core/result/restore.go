package result

import (
	"math"
	"slices"
	"strings"
)

// restoreTolerance is the relative difference within which two builds' numbers agree.
const restoreTolerance = 1e-6

// RestoreRowData returns a copy of r, a result that WithoutRows made, with the
// row data of recomputed, a later run of the same recipe on the same table.
//
// It returns false if recomputed lacks a missing part or contradicts r. Only
// numbers are compared, because wording changes between releases: those of the
// tables shown beside the missing parts or, if there are none, those of all tables.
func (r *Result) RestoreRowData(recomputed *Result) (*Result, bool) {
	restored := r.replaceSentences(recomputed.Redactions, true)
	restored.Redactions, restored.Tables = recomputed.Redactions, slices.Clone(r.Tables)
	var referenceTables []*Table
	for _, section := range restored.Sections {
		if !r.IsMissingRowData(section) {
			continue
		}
		if !restored.restoreSection(section, recomputed) {
			return nil, false
		}
		for _, name := range section.listTableNames() {
			if t := r.Table(name); t != nil {
				referenceTables = append(referenceTables, t)
			}
		}
	}
	if len(referenceTables) == 0 {
		referenceTables = r.Tables
	}
	if !haveEqualNumbers(referenceTables, recomputed) {
		return nil, false
	}
	return restored, true
}

// restoreSection copies the missing tables and listings of section, which is
// one of r's, from source. It reports whether source has them all.
func (r *Result) restoreSection(section Section, source *Result) bool {
	for _, name := range section.listTableNames() {
		if !r.isTableIncomplete(name) {
			continue
		}
		replacement := source.Table(name)
		if replacement == nil {
			return false
		}
		r.Tables = append(slices.DeleteFunc(r.Tables, func(t *Table) bool { return t.Name == name }), replacement)
	}
	for _, chart := range section.Charts {
		for _, name := range []string{chart.X, chart.Y, chart.Z, chart.Low, chart.High, chart.Series, chart.Label, chart.Facet, chart.Pick, chart.Shade} {
			if name != "" && r.Table(chart.Table).Column(name) == nil {
				return false
			}
		}
	}
	var sourceListings []Listing
	for _, sourceSection := range source.Sections {
		sourceListings = append(sourceListings, sourceSection.Listings...)
	}
	for i, listing := range section.Listings {
		if listing.IsRedacted {
			index := slices.IndexFunc(sourceListings, func(l Listing) bool { return l.Title == listing.Title })
			if index < 0 {
				return false
			}
			section.Listings[i] = sourceListings[index]
		}
	}
	return true
}

// haveEqualNumbers reports whether tables share at least one numeric column with
// other, by table and column name, and agree with it in all such columns.
// Measured times and redacted cells are skipped.
func haveEqualNumbers(tables []*Table, other *Result) bool {
	comparedCount := 0
	for _, t := range tables {
		otherTable := other.Table(t.Name)
		if otherTable == nil {
			continue
		}
		isEqual := func(a, b float64) bool {
			return a == b || math.IsNaN(a) && (t.IsRedacted || math.IsNaN(b)) || math.Abs(a-b) <= restoreTolerance*max(1, math.Abs(a))
		}
		for _, column := range t.Columns {
			otherColumn := otherTable.Column(column.Name)
			if otherColumn == nil || column.Format == AsText || column.Format == AsSeconds {
				continue
			}
			if comparedCount++; !slices.EqualFunc(column.Numbers, otherColumn.Numbers, isEqual) {
				return false
			}
		}
	}
	return comparedCount > 0
}

// replaceSentences returns a copy of r with the redactions applied, or reverted
// if isReversed. The copy's sections and listings can be modified; its tables are r's.
func (r *Result) replaceSentences(redactions []Redaction, isReversed bool) *Result {
	var pairs []string
	for _, redaction := range redactions {
		pairs = append(pairs, redaction.Sentence, redaction.Replacement)
	}
	if isReversed {
		slices.Reverse(pairs)
	}
	replacer := strings.NewReplacer(pairs...)
	copied := *r
	copied.Verdict, copied.Notices, copied.Sections = slices.Clone(r.Verdict), slices.Clone(r.Notices), slices.Clone(r.Sections)
	copied.Details, copied.Warnings = slices.Clone(r.Details), slices.Clone(r.Warnings)
	for _, sentences := range [][]string{copied.Verdict, copied.Details, copied.Notices, copied.Warnings} {
		for i, sentence := range sentences {
			sentences[i] = replacer.Replace(sentence)
		}
	}
	copied.Methods = replacer.Replace(r.Methods)
	for i := range copied.Sections {
		section := &copied.Sections[i]
		section.Text, section.Listings = replacer.Replace(section.Text), slices.Clone(section.Listings)
	}
	return &copied
}
