package prepare

import (
	"fmt"
	"slices"
	"strings"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
)

// Report describes what Steps did to a table, for a caller that does not hold its cells.
type Report struct {
	Steps Steps
	// SourceRowCount counts the rows as read, and RowCount those left after the exclusions and the filters.
	SourceRowCount, ExcludedRowCount, RowCount int
	// Classes lists the outcome's classes, and ClassRowCounts their sizes, without the filter that FindClassFilter finds.
	Classes        []string
	ClassRowCounts []int
	// RowDataFilters lists the conditions that hold row data, because they name an identifier, a
	// group or a value that fewer than result.MinSummaryRowCount rows have. Excluding the 1-based
	// row numbers in RowDataExclusions, which may repeat, has the same effect.
	RowDataFilters    []string
	RowDataExclusions []int
	// AnnotationFilteredCount and MissingFilteredCount count the features that each column filter ignored.
	AnnotationFilteredCount, MissingFilteredCount int
	// DerivedColumns summarises the derived columns over the rows as read.
	DerivedColumns []table.Summary
	// AnnotationNames lists the column annotations, without their key.
	AnnotationNames []string
	// Labels maps the name of each column that has a label to that label.
	Labels map[string]string
	// ForcedNames lists the forced features as results name them.
	ForcedNames []string
}

func (r *Report) describeColumns(source, prepared *table.Table) {
	derived := table.Table{RowCount: source.RowCount, Columns: source.Columns[len(source.Columns)-len(r.Steps.Derive):]}
	r.DerivedColumns = derived.SummarizeColumns()
	if annotations := source.Annotations; annotations != nil {
		key := annotations.FindByRole(table.Identifier).Name
		r.AnnotationNames = slices.DeleteFunc(annotations.ColumnNames(), func(name string) bool { return name == key })
	}
	for j := range prepared.Columns {
		if prepared.Columns[j].IsForced {
			r.ForcedNames = append(r.ForcedNames, prepared.Columns[j].Name)
		}
	}
}

// PrependMethods returns the methods paragraph of an analysis, preceded by a sentence for each step of preparation.
func (r *Report) PrependMethods(paragraph string) string {
	var sentences []string
	addSentence := func(applies bool, format string, args ...any) {
		if applies {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	s := r.Steps
	addSentence(len(s.Derive) > 0, "We derived %s.", quoteAll(s.Derive))
	addSentence(r.ExcludedRowCount > 0, "We excluded %s of the %s.", result.FormatInteger(r.ExcludedRowCount), result.FormatCount(r.SourceRowCount, "row"))
	addSentence(len(s.Where) > 0, "We kept the %s of %s that met %s.",
		result.FormatInteger(r.RowCount), result.FormatCount(r.SourceRowCount-r.ExcludedRowCount, "row"), quoteAll(s.Where))
	addSentence(len(s.ColumnWhere) > 0, "We required the annotations of a column to meet %s, which removed %s.", quoteAll(s.ColumnWhere), result.FormatCount(r.AnnotationFilteredCount, "column"))
	if s.MaxMissing != nil {
		addSentence(true, "We allowed at most %s missing values in a column, which removed %s.", FormatFraction(*s.MaxMissing), result.FormatCount(r.MissingFilteredCount, "column"))
	}
	addSentence(s.ColumnLabel != "", "Columns are named by their annotation %s.", cell.QuoteText(s.ColumnLabel))
	addSentence(len(r.ForcedNames) > 0, "We forced %s into every model, bypassing selection and projection but counting towards the number of columns.", quoteAll(r.ForcedNames))
	return strings.TrimSpace(strings.Join(append(sentences, paragraph), " "))
}

// quoteAll lists texts in full, unlike cell.QuoteNames.
func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for k, text := range texts {
		quoted[k] = "“" + text + "”"
	}
	return result.FormatList(quoted, len(quoted))
}
