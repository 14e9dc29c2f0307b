package prepare

import (
	"errors"
	"fmt"
	"strings"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/cell"
	"pare/core/table/roles"
)

var errNoAnnotations = errors.New("the table has no column annotations: add a sheet or a file with one row for each column")

// indexAnnotations maps the name of each annotated column of t to its row in t.Annotations.
func indexAnnotations(t *table.Table) map[string]int {
	rowByName := make(map[string]int, t.Annotations.RowCount)
	for i := range t.Annotations.RowCount {
		rowByName[t.Annotations.FindByRole(table.Identifier).FormatCell(i)] = i
	}
	return rowByName
}

// filterColumns ignores the features of t that fail r.Steps.ColumnWhere or r.Steps.MaxMissing.
// A feature with no row of annotations passes ColumnWhere.
func (r *Report) filterColumns(t *table.Table) error {
	for _, text := range r.Steps.ColumnWhere {
		ignoredCount, err := applyColumnCondition(t, text)
		if err != nil {
			return fmt.Errorf("cannot filter columns by %s: %w", cell.QuoteText(text), err)
		}
		r.AnnotationFilteredCount += ignoredCount
	}
	if r.Steps.MaxMissing == nil {
		return nil
	}
	limit := *r.Steps.MaxMissing
	if !(limit >= 0 && limit <= 1) {
		return fmt.Errorf("the maximum fraction of missing values cannot be %v: give a number from 0 to 1", limit)
	}
	// The tolerance keeps a column exactly at a limit that was converted from a percentage.
	exceedsLimit := func(c *table.Column) bool { return float64(c.MissingCount()) > limit*float64(t.RowCount)*(1+1e-12) }
	var err error
	if r.MissingFilteredCount, err = ignoreFeatures(t, roles.ReasonMissingFilter, exceedsLimit); err != nil {
		return fmt.Errorf("cannot filter columns to at most %s missing values: %w", FormatFraction(limit), err)
	}
	return nil
}

func applyColumnCondition(t *table.Table, text string) (ignoredCount int, err error) {
	if t.Annotations == nil {
		return 0, errNoAnnotations
	}
	c, err := parseCondition(t.Annotations, text)
	if err != nil {
		return 0, err
	}
	matches, _, err := c.matchRows(t.Annotations.RowCount)
	if err != nil {
		return 0, err
	}
	rowByName, passedCount := indexAnnotations(t), 0
	ignoredCount, err = ignoreFeatures(t, roles.ReasonAnnotationFilter, func(c *table.Column) bool {
		i, isAnnotated := rowByName[c.Name]
		if isAnnotated && matches[i] {
			passedCount++
		}
		return isAnnotated && !matches[i]
	})
	if ignoredCount > 0 && passedCount == 0 {
		err = errors.New("it leaves none of the annotated features")
	}
	return ignoredCount, err
}

// ignoreFeatures ignores the features that are not forced and for which isRejected holds. It fails if none remains.
func ignoreFeatures(t *table.Table, reason string, isRejected func(*table.Column) bool) (ignoredCount int, err error) {
	for j := range t.Columns {
		if c := &t.Columns[j]; c.Role == table.Feature && !c.IsForced && isRejected(c) {
			c.Role, c.RoleReason = table.Ignored, reason
			ignoredCount++
		}
	}
	if ignoredCount > 0 && t.FindByRole(table.Feature) == nil {
		return 0, errors.New("it leaves no features")
	}
	return ignoredCount, nil
}

// labelColumns renames each feature of t to its value of the annotation r.Steps.ColumnLabel. A label
// that is also another column's label or name is followed by the column's own name.
func (r *Report) labelColumns(t *table.Table) error {
	if r.Steps.ColumnLabel == "" {
		return nil
	}
	wrapError := func(err error) error {
		return fmt.Errorf("cannot label columns by %s: %w", cell.QuoteText(r.Steps.ColumnLabel), err)
	}
	if t.Annotations == nil {
		return wrapError(errNoAnnotations)
	}
	annotation := t.Annotations.FindColumn(r.Steps.ColumnLabel)
	if annotation == nil {
		return wrapError(newUnknownColumnError(t.Annotations, r.Steps.ColumnLabel))
	}
	useCounts := map[string]int{}
	for j := range t.Columns {
		useCounts[t.Columns[j].Name]++
	}
	r.Labels = map[string]string{}
	for name, i := range indexAnnotations(t) {
		if label := strings.TrimSpace(annotation.FormatCell(i)); label != "" && label != name {
			r.Labels[name] = label
			useCounts[label]++
		}
	}
	for j := range t.Columns {
		c := &t.Columns[j]
		label := r.Labels[c.Name]
		if label == "" || c.Role != table.Feature {
			continue
		}
		if useCounts[label] > 1 {
			for label += " (" + c.Name + ")"; useCounts[label] > 0; {
				label += "_"
			}
			useCounts[label]++
		}
		c.Name, c.OriginalName = label, c.Name
	}
	return nil
}

// FormatFraction returns fraction as a percentage, such as "20 %".
func FormatFraction(fraction float64) string {
	return result.AsNumber.FormatValue(100*fraction) + " %"
}

// ParseFraction parses a fraction such as "0.2" or a percentage such as "20%".
func ParseFraction(text string) (float64, error) {
	number, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
	value, err := parseConstant(strings.TrimSpace(number), table.Numeric)
	if isPercent {
		value /= 100
	}
	if err != nil || value < 0 || value > 1 {
		return 0, errors.New("give a percentage from 0% to 100%, or a fraction from 0 to 1")
	}
	return value, nil
}
