package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pare/core/dataset"
	"pare/core/result"
	"pare/core/table"
)

// ErrNoTable reports that a chart's table is not in the result, as when the result was stored without row data.
var ErrNoTable = errors.New("this chart shows single rows of the data, which were not kept with the result: run it again to see them")

// source is a chart specification with its columns resolved. Unused columns are nil.
type source struct {
	spec                                                  result.Chart
	x, y, z, low, high, seriesColumn, label, facet, shade *result.Column
	boxLow, boxHigh, trace                                *result.Column
	// visibleRows lists the table's rows that the chart draws.
	visibleRows []int
	// rowCount is the number of rows in the table.
	rowCount int
}

func newSource(res *result.Result, spec result.Chart, pick string) (source, error) {
	t := res.Table(spec.Table)
	if t == nil {
		return source{}, ErrNoTable
	}
	s := source{
		spec: spec, x: t.Column(spec.X), y: t.Column(spec.Y), z: t.Column(spec.Z),
		low: t.Column(spec.Low), high: t.Column(spec.High), seriesColumn: t.Column(spec.Series),
		label: t.Column(spec.Label), facet: t.Column(spec.Facet), shade: t.Column(spec.Shade),
		boxLow: t.Column(spec.BoxLow), boxHigh: t.Column(spec.BoxHigh), trace: t.Column(spec.Trace),
		visibleRows: filterByPick(t, spec, pick), rowCount: t.Len(),
	}
	if !s.hasValidColumns(s.rowCount) {
		return s, fmt.Errorf("the table %q lacks a column that this chart needs", spec.Table)
	}
	if len(s.visibleRows) == 0 {
		return s, ErrNoRows
	}
	return s, nil
}

// hasValidColumns reports whether the columns have the types and length that the kind of chart reads.
func (s *source) hasValidColumns(rows int) bool {
	needed, numeric := []*result.Column{s.x, s.y}, []*result.Column{s.y, s.low, s.high, s.shade}
	switch s.spec.Kind {
	case result.Profile:
		needed = needed[1:]
	case result.Box:
		needed, numeric = append(needed, s.low, s.high, s.boxLow, s.boxHigh), append(numeric, s.boxLow, s.boxHigh)
	case result.Dendrogram:
		numeric = append(numeric, s.x, s.z)
	case result.Heatmap, result.ClusteredHeatmap:
		needed, numeric = append(needed, s.z), []*result.Column{s.z}
	case result.Scatter3D:
		needed, numeric = append(needed, s.z), append(numeric, s.x, s.z)
	}
	hasWrongLength := func(c *result.Column) bool {
		return c != nil && (c.Format == result.AsText && len(c.Text) != rows || c.Format != result.AsText && len(c.Numbers) != rows)
	}
	return !slices.Contains(needed, nil) && !slices.ContainsFunc(s.listColumns(), hasWrongLength) &&
		!slices.ContainsFunc(numeric, func(c *result.Column) bool { return c != nil && c.Format == result.AsText })
}

// listColumns lists the columns that the chart reads, in the order of a tooltip.
func (s *source) listColumns() []*result.Column {
	var used []*result.Column
	for _, c := range []*result.Column{s.label, s.facet, s.seriesColumn, s.shade, s.x, s.y, s.z, s.low, s.boxLow, s.boxHigh, s.high} {
		if c != nil && !slices.Contains(used, c) {
			used = append(used, c)
		}
	}
	return used
}

// ListPickValues lists the values that a chart's Pick column offers.
func ListPickValues(t *result.Table, spec result.Chart) []string {
	if c := t.Column(spec.Pick); c != nil {
		return listGroupNames(groupRows(c, dataset.ListIndices(t.Len())))
	}
	return nil
}

// NeedsFullWidth reports whether a chart's panels or labels need the full page width.
func NeedsFullWidth(res *result.Result, spec result.Chart) bool {
	if spec.Kind == result.Dendrogram || spec.Kind == result.ClusteredHeatmap {
		return true
	}
	if spec.Facet == "" && spec.Kind != result.Heatmap && spec.Kind != result.Bar && spec.Kind != result.Interval {
		return false
	}
	s, err := newSource(res, spec, "")
	if err != nil || s.x == nil {
		return false
	}
	list := listGroupNames(groupRows(s.x, s.visibleRows))
	if len(groupRows(s.facet, s.visibleRows)) > 1 || spec.Kind == result.Heatmap && len(list) > 12 {
		return true
	}
	return slices.ContainsFunc(list, func(name string) bool { return len(name) > 42 })
}

// ExtractPlottedData returns the rows and columns of its table that a chart draws.
func ExtractPlottedData(res *result.Result, spec result.Chart, pick string) *result.Table {
	numbers := &result.Table{Title: "The numbers in this chart"}
	s, err := newSource(res, spec, pick)
	if err != nil {
		return numbers
	}
	for _, c := range s.listColumns() {
		taken := *c
		taken.Numbers, taken.Text = table.TakeElements(c.Numbers, s.visibleRows), table.TakeElements(c.Text, s.visibleRows)
		numbers.Columns = append(numbers.Columns, taken)
	}
	return numbers
}

// filterByPick returns the rows whose Pick column equals pick, or its first value if no row does.
func filterByPick(t *result.Table, spec result.Chart, pick string) []int {
	groups := groupRows(t.Column(spec.Pick), dataset.ListIndices(t.Len()))
	if len(groups) == 0 {
		return nil
	}
	return groups[max(0, slices.Index(listGroupNames(groups), pick))].rows
}

// rowGroup holds the rows that share one value of a column.
type rowGroup struct {
	name string
	rows []int
}

// groupRows groups rows by the values of c, in order of appearance. If c is nil, there is one group.
func groupRows(c *result.Column, rows []int) []rowGroup { return groupRowsYielding(c, rows, nil) }

// groupRowsYielding is groupRows with a function such as View.Yield.
func groupRowsYielding(c *result.Column, rows []int, yield func()) []rowGroup {
	if c == nil {
		return []rowGroup{{"", rows}}
	}
	// A few groups are found faster by comparison than by hashing, and counting first spares the slices' growth.
	const maxComparedCount = 4
	var groups []rowGroup
	var counts []int
	groupIndex, rowGroups := map[string]int{}, make([]int32, 0, len(rows))
	for chunk := range chunkRows(rows, yield) {
		for _, i := range chunk {
			name, k := c.FormatCell(i), 0
			for k < len(groups) && k < maxComparedCount && groups[k].name != name {
				k++
			}
			if k == len(groups) || k == maxComparedCount {
				var seen bool
				if k, seen = groupIndex[name]; !seen {
					k, groupIndex[name] = len(groups), len(groups)
					groups, counts = append(groups, rowGroup{name: name}), append(counts, 0)
				}
			}
			rowGroups = append(rowGroups, int32(k))
			counts[k]++
		}
	}
	for k, count := range counts {
		groups[k].rows = make([]int, 0, count)
	}
	for chunk := range chunkRows(rows, yield) {
		for position, k := range rowGroups[:len(chunk)] {
			groups[k].rows = append(groups[k].rows, chunk[position])
		}
		rowGroups = rowGroups[len(chunk):]
	}
	return groups
}

func listGroupNames(groups []rowGroup) []string {
	list := make([]string, len(groups))
	for k, p := range groups {
		list[k] = p.name
	}
	return list
}

// listSeriesNames lists a chart's series. The row order of a scatter plot is arbitrary, so its series are sorted.
func listSeriesNames(kind result.ChartKind, series []rowGroup) []string {
	list := listGroupNames(series)
	if kind == result.Scatter || kind == result.Scatter3D {
		slices.SortFunc(list, compareNaturally)
	}
	return list
}

// compareNaturally puts "Cluster 2" before "Cluster 10".
func compareNaturally(a, b string) int {
	cut := func(s string) (string, float64) {
		stem := strings.TrimRight(s, "0123456789.-")
		number, _ := strconv.ParseFloat(s[len(stem):], 64)
		return stem, number
	}
	stemA, numberA := cut(a)
	stemB, numberB := cut(b)
	return cmp.Or(cmp.Compare(stemA, stemB), cmp.Compare(numberA, numberB), cmp.Compare(a, b))
}
