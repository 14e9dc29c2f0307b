package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
	"pare/core/table"
)

// Shape describes a synthetic table. Each numeric column is noise plus one of a few latent factors, whose means
// differ between classes.
type Shape struct {
	RowCount, ColumnCount int
	// ClassCount is zero for a table with no outcome.
	ClassCount int
	// IsMixed makes every fifth column categorical, and 5 % of the cells missing.
	IsMixed bool
	// NonzerosPerRow, if not 0, makes a sparse table of counts with about that many stored values per row.
	NonzerosPerRow int
}

// Shapes lists the tables on which every method is timed.
var Shapes = []Shape{
	{RowCount: 150, ColumnCount: 4, ClassCount: 3},
	{RowCount: 2000, ColumnCount: 50, ClassCount: 2, IsMixed: true},
	{RowCount: 60, ColumnCount: 20000, ClassCount: 2},
	{RowCount: 100000, ColumnCount: 100, ClassCount: 2},
	{RowCount: 1000000, ColumnCount: 10, ClassCount: 2},
	{RowCount: 20000, ColumnCount: 50000, ClassCount: 2, NonzerosPerRow: 50},
	{RowCount: 6000, ColumnCount: 40, ClassCount: 30},
}

// GrowthShapes are a table, one with ten times its rows, and one with ten times its columns.
var GrowthShapes = []Shape{{RowCount: 3000, ColumnCount: 20, ClassCount: 2}, {RowCount: 30000, ColumnCount: 20, ClassCount: 2}, {RowCount: 3000, ColumnCount: 200, ClassCount: 2}}

func (s Shape) String() string {
	text := result.FormatInteger(s.RowCount) + " × " + result.FormatInteger(s.ColumnCount)
	switch {
	case s.IsMixed:
		return text + ", missing values and categories"
	case s.NonzerosPerRow > 0:
		return text + ", sparse"
	case s.ClassCount > 3:
		return fmt.Sprintf("%s, %d classes", text, s.ClassCount)
	}
	return text
}

// GenerateTable returns the table, from a fixed seed.
func (s Shape) GenerateTable() *table.Table {
	rng, t := estimator.NewRand(1, "shape"), &table.Table{Name: s.String(), RowCount: s.RowCount}
	classes := make([]float64, s.RowCount)
	for i := range classes {
		classes[i] = float64(rng.IntN(max(1, s.ClassCount)))
	}
	if s.NonzerosPerRow > 0 {
		t.Columns = s.generateCountColumns(classes, rng)
	} else {
		t.Columns = s.generateDenseColumns(classes, rng)
	}
	for j := range t.Columns {
		t.Columns[j].Name = "x" + strconv.Itoa(j+1)
	}
	if s.ClassCount > 0 {
		t.Columns = append(t.Columns, NewCategoricalColumn("class", table.Outcome, classes, s.ClassCount))
	}
	return t
}

// NewCategoricalColumn returns a column whose levels are named c0, c1 and so on.
func NewCategoricalColumn(name string, role table.Role, values []float64, levelCount int) table.Column {
	c := table.Column{Name: name, Kind: table.Categorical, Role: role, Values: values}
	for level := range levelCount {
		c.Levels = append(c.Levels, "c"+strconv.Itoa(level))
	}
	return c
}

func (s Shape) generateDenseColumns(classes []float64, rng *rand.Rand) []table.Column {
	factors := make([][]float64, min(10, s.ColumnCount))
	for f := range factors {
		offsets := drawNormals(max(1, s.ClassCount), rng)
		factors[f] = drawNormals(s.RowCount, rng)
		for i, class := range classes {
			factors[f][i] += offsets[int(class)]
		}
	}
	columns := make([]table.Column, s.ColumnCount)
	for j := range columns {
		values, weight := drawNormals(s.RowCount, rng), 1.5*rng.Float64()
		for i, factor := range factors[j%len(factors)] {
			values[i] += weight * factor
		}
		if columns[j] = dataset.NewNumericColumn("", values); s.IsMixed {
			columns[j] = buildMixedColumn(values, j%5 == 4, rng)
		}
	}
	return columns
}

func buildMixedColumn(values []float64, categorical bool, rng *rand.Rand) table.Column {
	for i, v := range values {
		if rng.IntN(20) == 0 {
			values[i] = math.NaN()
		} else if categorical {
			values[i] = min(4, max(0, math.Round(v+2)))
		}
	}
	if categorical {
		return NewCategoricalColumn("", table.Feature, values, 5)
	}
	return dataset.NewNumericColumn("", values)
}

// generateCountColumns draws word counts by Zipf's law. A tenth of each row's words depend on its class.
func (s Shape) generateCountColumns(classes []float64, rng *rand.Rand) []table.Column {
	columns := make([]table.Column, s.ColumnCount)
	for j := range columns {
		columns[j] = table.Column{Kind: table.Numeric, Role: table.Feature, Sparse: true}
	}
	for i, class := range classes {
		for word := range s.NonzerosPerRow {
			j := int(20*math.Pow(float64(s.ColumnCount+20)/20, rng.Float64())) - 20
			if word%10 == 0 {
				j += int(class) - j%max(1, s.ClassCount)
			}
			c := &columns[min(j, s.ColumnCount-1)]
			if last := len(c.Index) - 1; last >= 0 && int(c.Index[last]) == i {
				c.Values[last]++
			} else {
				c.Index, c.Values = append(c.Index, int32(i)), append(c.Values, 1)
			}
		}
	}
	return columns
}

func drawNormals(n int, rng *rand.Rand) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}
