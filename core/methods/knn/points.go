package knn

import (
	"cmp"
	"math"
	"slices"

	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
	"pare/core/table"
)

// distinctPoints is the training rows, with duplicates merged if there are many. That keeps a search from visiting
// thousands of ties where a few coarse columns have been selected.
type distinctPoints struct {
	// firstRows lists each point's first row, and nextRows[i] is another row of the same point as row i, or -1.
	firstRows, nextRows []int32
	// rowCounts[i] is the number of rows of the point whose first row is i.
	rowCounts []int32
}

func (m *model) findDistinctPoints() distinctPoints {
	n := m.countRows()
	p := distinctPoints{nextRows: slices.Repeat([]int32{-1}, n)}
	// A sample of 2√n rows holds about twice as many duplicates as a typical row has copies.
	sample, rng := make([]int, min(n, 2*int(math.Sqrt(float64(n)))+32)), estimator.NewRand(0)
	for k := range sample {
		sample[k] = rng.IntN(n)
	}
	if len(m.Columns) > 0 && (n < 256 || m.countDuplicates(sample) < 16) {
		p.firstRows, p.rowCounts = numeric.ListIndices(n), slices.Repeat([]int32{1}, n)
		return p
	}
	first, set := m.findDistinctRows(nil)
	p.firstRows, p.rowCounts = make([]int32, len(first)), make([]int32, n)
	for i, point := range set {
		head := first[point]
		if p.rowCounts[head]++; head == i {
			p.firstRows[point] = int32(i)
		} else {
			p.nextRows[i], p.nextRows[head] = p.nextRows[head], int32(i)
		}
	}
	return p
}

func (m *model) countDuplicates(rows []int) int {
	first, _ := m.findDistinctRows(rows)
	return len(rows) - len(first)
}

// findDistinctRows is kernel.FindDistinctRows for some of the training rows or, given nil, for all.
func (m *model) findDistinctRows(rows []int) (first, set []int) {
	columns := [][]float64{make([]float64, cmp.Or(len(rows), m.countRows()))} // a placeholder, in case the model has no columns
	for j := range m.Columns {
		values := m.Columns[j].Values
		if rows != nil {
			values = table.TakeElements(values, rows)
		}
		columns = append(columns, values)
	}
	return kernel.FindDistinctRows(columns)
}

// embedding maps rows to float32 coordinates whose distances are scale times the true ones, except for rounding and
// for hashedColumns.
type embedding struct {
	axes  []axis // by descending deviation
	scale float64
	// hashedColumns lists the categorical columns with more levels than axes. Levels that share an axis have the same
	// coordinates.
	hashedColumns []int
}

// axis is a numeric column (level is -1), or the indicator of the levels that equal level modulo maxLevelAxes.
type axis struct {
	column, level             int
	center, factor, deviation float64
}

// maxLevelAxes bounds the axes of one category.
const maxLevelAxes = 8

func (m *model) newEmbedding() embedding {
	var s embedding
	maxRange := 0.0
	for j := range m.Columns {
		c := &m.Columns[j]
		if c.LevelCount > 0 {
			s.axes = append(s.axes, c.newIndicatorAxes(j)...)
			if maxRange = max(maxRange, 1); c.LevelCount > maxLevelAxes {
				s.hashedColumns = append(s.hashedColumns, j)
			}
			continue
		}
		summary := stats.SummarizeValues(c.Values)
		s.axes = append(s.axes, axis{j, -1, summary.Mean, c.Factor, summary.ComputePopulationDeviation() * c.Factor})
		maxRange = max(maxRange, summary.Range()*c.Factor)
	}
	s.scale = 1 / cmp.Or(maxRange, 1)
	for a := range s.axes {
		s.axes[a].factor *= s.scale
	}
	slices.SortFunc(s.axes, func(a, b axis) int { return cmp.Compare(b.deviation, a.deviation) })
	return s
}

// newIndicatorAxes returns axes for categorical column j on which different levels are at distance 1.
func (c *trainingColumn) newIndicatorAxes(j int) (axes []axis) {
	var counts [maxLevelAxes]float64
	for _, v := range c.Values {
		counts[int(v)%maxLevelAxes]++
	}
	factor, axisCount := math.Sqrt(0.5), min(c.LevelCount, maxLevelAxes)
	if c.LevelCount == 2 {
		factor, axisCount = 1, 1
	}
	for level, count := range counts[:axisCount] {
		fraction := count / float64(len(c.Values))
		axes = append(axes, axis{j, level, 0, factor, math.Sqrt(fraction*(1-fraction)) * factor})
	}
	return axes
}

// dimensionCount is the number of axes, padded as kernel.RunL2Prefilter needs.
func (s embedding) dimensionCount() int {
	return (max(1, len(s.axes)) + kernel.L2AxisStep - 1) / kernel.L2AxisStep * kernel.L2AxisStep
}

// projectRows sets out to the coordinates of some rows of the axis's column.
func (a *axis) projectRows(values []float64, rows []int32, out []float32) {
	center, factor := a.center, a.factor
	k := 0
	for ; a.level < 0 && k+8 <= len(rows); k += 8 {
		r, x := (*[8]int32)(rows[k:k+8]), (*[8]float32)(out[k:k+8])
		v0, v1, v2, v3, v4, v5, v6, v7 := values[r[0]], values[r[1]], values[r[2]], values[r[3]], values[r[4]], values[r[5]], values[r[6]], values[r[7]]
		x[0], x[1], x[2], x[3] = float32((v0-center)*factor), float32((v1-center)*factor), float32((v2-center)*factor), float32((v3-center)*factor)
		x[4], x[5], x[6], x[7] = float32((v4-center)*factor), float32((v5-center)*factor), float32((v6-center)*factor), float32((v7-center)*factor)
	}
	for ; k < len(rows); k++ {
		out[k] = float32(a.projectValue(values[rows[k]]))
	}
}

// projectValue returns the coordinate of a value.
func (a *axis) projectValue(v float64) float64 {
	switch {
	case a.level < 0:
		return (v - a.center) * a.factor
	case int(v)&(maxLevelAxes-1) == a.level:
		return a.factor
	}
	return 0
}
