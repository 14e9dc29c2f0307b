package table

import (
	"cmp"
	"math"
	"slices"

	"pare/core/kernel"
)

// Summary holds compact statistics of one column, for lists of many thousands of columns.
type Summary struct {
	Name      string
	IsDerived bool
	// Label is the column's name in results, or "". SummarizeColumns does not set it.
	Label        string
	Kind         Kind
	Role         Role
	RoleReason   string
	MissingCount int
	// DistinctCount counts distinct values up to DistinctLimit, which means "or more".
	DistinctCount int
	// Min and Max bound the finite values of a Numeric or Time column, and Range formats them. All are zero for other
	// columns.
	Min, Max float64
	Range    string
	// Counts is a histogram from Min to Max or, for a categorical column, the row count of each of Levels, the most
	// frequent levels.
	Counts []int
	Levels []string
	// Flags holds "empty", "constant", "mostly missing" and "all different", where they apply.
	Flags []string
}

// DistinctLimit is the count at which a Summary stops counting distinct values.
const DistinctLimit = 1000

const (
	histogramBinCount = 12
	maxSummaryLevels  = 6
)

// SummarizeColumns returns a Summary of each column, in order.
func (t *Table) SummarizeColumns() []Summary {
	summaries := make([]Summary, len(t.Columns))
	var counter DistinctCounter
	for j := range t.Columns {
		c := &t.Columns[j]
		s := Summary{Name: c.Name, IsDerived: c.Derivation != nil, Kind: c.Kind, Role: c.Role, RoleReason: c.RoleReason, MissingCount: c.MissingCount()}
		s.DistinctCount = counter.CountDistinct(c, t.RowCount, DistinctLimit)
		switch {
		case s.DistinctCount == 0:
			s.Flags = []string{"empty"}
		case s.DistinctCount == 1:
			s.Flags = []string{"constant"}
		case 2*s.MissingCount > t.RowCount:
			s.Flags = []string{"mostly missing"}
		case c.Kind == Categorical && s.DistinctCount == t.RowCount:
			s.Flags = []string{"all different"}
		}
		if c.Kind == Categorical {
			s.countLevels(c)
		} else if c.Kind != Text {
			s.countBins(c, t.RowCount)
		}
		summaries[j] = s
	}
	return summaries
}

// LevelCounts returns the number of rows in each level of a categorical column.
func (c *Column) LevelCounts() []int {
	counts := make([]int, len(c.Levels))
	for _, v := range c.Values {
		if !math.IsNaN(v) {
			counts[int(v)]++
		}
	}
	return counts
}

func (s *Summary) countLevels(c *Column) {
	counts := c.LevelCounts()
	var used []int
	for level, n := range counts {
		if n > 0 {
			used = append(used, level)
		}
	}
	slices.SortStableFunc(used, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	used = used[:min(len(used), maxSummaryLevels)]
	s.Levels, s.Counts = TakeElements(c.Levels, used), TakeElements(counts, used)
}

func (s *Summary) countBins(c *Column, rowCount int) {
	low, high := kernel.FindMinMax(c.Values)
	zeroCount := rowCount - len(c.Values)
	if zeroCount > 0 {
		low, high = min(low, 0), max(high, 0)
	}
	if low > high || math.IsInf(low, 0) || math.IsInf(high, 0) {
		return
	}
	bounds := Column{Kind: c.Kind, Values: []float64{low, high}}
	s.Min, s.Max, s.Range = low, high, bounds.FormatCell(0)+" to "+bounds.FormatCell(1)
	s.Counts = make([]int, histogramBinCount)
	width := high/2 - low/2 // halved, so that it cannot overflow
	bin := func(v float64) int {
		if width == 0 {
			return 0
		}
		return min(int((v/2-low/2)/width*histogramBinCount), histogramBinCount-1)
	}
	if zeroCount > 0 {
		s.Counts[bin(0)] = zeroCount
	}
	for _, v := range c.Values {
		if !math.IsNaN(v) {
			s.Counts[bin(v)]++
		}
	}
}

// FormatHead returns the first rowCount rows of the first columnCount columns as text, indexed by row and then
// column.
func (t *Table) FormatHead(rowCount, columnCount int) [][]string {
	head := make([][]string, min(rowCount, t.RowCount))
	for i := range head {
		head[i] = make([]string, min(columnCount, len(t.Columns)))
		for j := range head[i] {
			head[i][j] = t.Columns[j].FormatCell(i)
		}
	}
	return head
}
