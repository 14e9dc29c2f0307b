package explore

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"pare/core/result"
	"pare/core/table"
	"pare/core/task"
)

// RowsRequest identifies rows by their 0-based indices among those that are not excluded.
type RowsRequest struct {
	Scaling string
	Rows    []int
}

// RowsTask returns the table "selected": the cells of the requested rows, and the columns in which each deviates
// most from the mean. The outcome, group and identifiers come first.
var RowsTask = task.DefineKind("explore-rows", func(ctx context.Context, env *task.Env, in RowsRequest) (*result.Table, error) {
	s, err := getFittedPCA(ctx, env, in.Scaling)
	if err != nil {
		return nil, err
	}
	t := result.NewTable("selected", "Selected rows", result.AsCount.NewColumn("row", "Row"),
		result.AsText.NewColumn("unusual", "Most unusual in").WithHelp("The columns in which this row, once scaled, is farthest from the mean."))
	t.PerRow = true
	for _, i := range in.Rows {
		t.AddRow(env.Table.SourceRow(i)+1, s.describeExtremeColumns(i))
	}
	const maxColumns = 40
	var withRole, rest []*table.Column
	for j := range env.Table.Columns {
		if c := &env.Table.Columns[j]; c.Role == table.Feature || c.Role == table.Ignored {
			rest = append(rest, c)
		} else {
			withRole = append(withRole, c)
		}
	}
	columns := append(withRole, rest...)
	if len(columns) > maxColumns {
		t.Note, columns = fmt.Sprintf("These are the first %d of %s.", maxColumns, result.FormatCount(len(columns), "column")), columns[:maxColumns]
	}
	for _, c := range columns {
		t.Columns = append(t.Columns, extractCells(c, in.Rows))
	}
	return t, nil
}).MarkPerRow()

func extractCells(c *table.Column, rows []int) result.Column {
	cells := result.AsText.NewColumn(c.Name, c.Name)
	for _, i := range rows {
		if c.Kind == table.Numeric && c.Role != table.Identifier {
			cells.Format, cells.Numbers = result.AsNumber, append(cells.Numbers, c.At(i))
		} else {
			cells.Text = append(cells.Text, c.FormatCell(i))
		}
	}
	return cells
}

func (s *fittedPCA) describeExtremeColumns(row int) string {
	getDeviation := func(j int) float64 { return s.scaled.Columns[j].At(row) - s.pca.Means[j] }
	var names []string
	for _, j := range selectTopIndices(len(s.scaled.Columns), 2, func(j int) float64 { return math.Abs(getDeviation(j)) }) {
		if getDeviation(j) > 0 {
			names = append(names, s.scaled.Columns[j].Name+" (high)")
		} else if getDeviation(j) < 0 {
			names = append(names, s.scaled.Columns[j].Name+" (low)")
		}
	}
	return strings.Join(names, ", ")
}

// FindRows returns the ascending indices of the rows that a list such as "3, 10-20, S7" names.
// An item is an identifier if any row has that one. Otherwise a number or a range refers to
// the identifiers if they are all integers, and else to the row numbers.
func (m *Model) FindRows(list string) ([]int, error) {
	numbers, hint := []float64(m.RowNumbers), "give row numbers, such as 3, 10-20, or identifiers"
	if ids, ok := parseIntegerIDs(m.IDs); ok {
		numbers, hint = ids, "give values or ranges of “"+m.IDName+"”"
	}
	var rows []int
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		low, high, isRange := parseRange(item)
		isID, previousCount := slices.Contains(m.IDs, item), len(rows)
		for i, number := range numbers {
			if isID && m.IDs[i] == item || !isID && isRange && number >= low && number <= high {
				rows = append(rows, i)
			}
		}
		if len(rows) == previousCount {
			return nil, fmt.Errorf("no row in view is “%s”: %s", item, hint)
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows), nil
}

// parseIntegerIDs returns ids as numbers, with NaN for a missing one, if all are integers.
func parseIntegerIDs(ids []string) (numbers []float64, ok bool) {
	for _, id := range ids {
		number, err := strconv.ParseInt(id, 10, 64)
		if numbers = append(numbers, float64(number)); id == "" {
			numbers[len(numbers)-1] = math.NaN()
		} else if err != nil {
			return nil, false
		}
	}
	return numbers, len(ids) > 0
}

// parseRange returns the inclusive bounds of "7" or "10-20".
func parseRange(item string) (low, high float64, ok bool) {
	first, last, hasBoth := strings.Cut(strings.ReplaceAll(item, "–", "-"), "-")
	if !hasBoth {
		last = first
	}
	from, errFrom := strconv.ParseInt(strings.TrimSpace(first), 10, 64)
	to, errTo := strconv.ParseInt(strings.TrimSpace(last), 10, 64)
	return float64(from), float64(to), errFrom == nil && errTo == nil
}
