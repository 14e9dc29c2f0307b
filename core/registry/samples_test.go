package registry

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/internal/testkit"
	"pare/core/table"
)

// sample is a kind of table that every method must cope with, if it accepts its traits.
type sample struct {
	name string
	// makeDataset returns a fresh copy.
	makeDataset func() *dataset.Dataset
	// isDegenerate tables may be refused, with a clear error.
	isDegenerate bool
}

var samples = []sample{
	{name: "ordinary", makeDataset: makeOrdinary},
	{name: "wide", makeDataset: func() *dataset.Dataset { return generateClassDataset(12, 150, 2) }},
	{name: "one column", makeDataset: func() *dataset.Dataset { return generateClassDataset(40, 1, 2) }},
	{name: "many classes", makeDataset: func() *dataset.Dataset { return generateClassDataset(90, 4, 30) }},
	{name: "constant column", makeDataset: deriveSample(func(d *dataset.Dataset) { fillColumn(d, 0, 7) })},
	{name: "repeated column", makeDataset: deriveSample(func(d *dataset.Dataset) { d.Columns[1].Values = slices.Clone(d.Columns[0].Values) })},
	{name: "repeated rows", makeDataset: func() *dataset.Dataset {
		return makeOrdinary().TakeRows(slices.Repeat(dataset.ListIndices(15), 14))
	}},
	{name: "huge and tiny units", makeDataset: deriveSample(func(d *dataset.Dataset) {
		for i := range d.RowCount {
			d.Columns[0].Values[i] *= 1e12
			d.Columns[1].Values[i] *= 1e-12
			d.Columns[2].Values[i] += 1e9
		}
	})},
	{name: "weights", makeDataset: deriveSample(func(d *dataset.Dataset) {
		for i := range d.RowCount {
			d.Weights = append(d.Weights, 0.3+float64(i%4))
		}
	})},
	{name: "groups and synthetic rows", makeDataset: deriveSample(func(d *dataset.Dataset) {
		for i := range d.RowCount {
			if d.Groups = append(d.Groups, i/4); i >= 50 {
				d.SourceRowIndex[i] = dataset.SyntheticRow
			}
		}
	})},
	{name: "class without rows", makeDataset: deriveSample(func(d *dataset.Dataset) {
		d.Classes = slices.Insert(d.Classes, 0, "absent")
		for i := range d.Labels {
			d.Labels[i]++
		}
	})},
	{name: "class of one row", makeDataset: deriveSample(func(d *dataset.Dataset) { d.Classes, d.Labels[0] = append(d.Classes, "lone"), 3 })},
	{name: "missing values", makeDataset: deriveSample(func(d *dataset.Dataset) { insertMissingValues(d, 0, 3) })},
	{name: "empty column", makeDataset: deriveSample(func(d *dataset.Dataset) { fillColumn(d, 1, math.NaN()) })},
	{name: "categories", makeDataset: deriveSample(makeCategorical)},
	{name: "categories with missing values", makeDataset: deriveSample(func(d *dataset.Dataset) { makeCategorical(d); insertMissingValues(d, 0, 1, 3) })},
	{name: "sparse", makeDataset: makeSparse},
	{name: "sparse with missing values and categories", makeDataset: func() *dataset.Dataset {
		d := makeSparse()
		d.Columns[0], d.Columns[1] = makeOrdinary().Columns[0], makeOrdinary().Columns[1]
		makeCategorical(d)
		insertMissingValues(d, 0, 2)
		return d
	}},
	{name: "text", makeDataset: deriveSample(func(d *dataset.Dataset) {
		d.Columns[1] = table.Column{Name: "note", Kind: table.Text, Role: table.Feature}
		for i, y := range d.Labels {
			d.Columns[1].Text = append(d.Columns[1].Text, []string{"", "Red apples, red wine", "the green hills", "Blue sky"}[(y+1)*min(1, i%7)])
		}
	})},
	{name: "one row", isDegenerate: true, makeDataset: func() *dataset.Dataset { return makeOrdinary().TakeRows([]int{0}) }},
	{name: "two rows", isDegenerate: true, makeDataset: func() *dataset.Dataset { return makeOrdinary().TakeRows([]int{0, 1}) }},
	{name: "one class", isDegenerate: true, makeDataset: func() *dataset.Dataset { return generateClassDataset(30, 4, 1) }},
	{name: "all rows equal", isDegenerate: true, makeDataset: deriveSample(func(d *dataset.Dataset) {
		for j := range d.Columns {
			fillColumn(d, j, float64(j))
		}
	})},
	{name: "nothing but missing values", isDegenerate: true, makeDataset: deriveSample(func(d *dataset.Dataset) {
		makeCategorical(d)
		for j := range d.Columns {
			fillColumn(d, j, math.NaN())
		}
	})},
}

// generateClassDataset returns noise in which the class moves the first two columns.
func generateClassDataset(rows, columns, classes int) *dataset.Dataset {
	x, y := testkit.GenerateNoise(1, rows, columns), make([]int, rows)
	for i := range x {
		y[i] = i % classes
		for j := range min(2, columns) {
			x[i][j] += 3 * float64(y[i])
		}
	}
	return testkit.NewLabelledData(x, y)
}

// makeOrdinary has three classes, of 30, 20 and 10 rows.
func makeOrdinary() *dataset.Dataset {
	rows := slices.DeleteFunc(dataset.ListIndices(90), func(i int) bool { return i/3 >= 30-10*(i%3) })
	d := generateClassDataset(90, 6, 3).TakeRows(rows)
	return d.WithColumns(d.Columns) // which knows nothing yet of its cells, so that they may be changed
}

func deriveSample(change func(d *dataset.Dataset)) func() *dataset.Dataset {
	return func() *dataset.Dataset {
		d := makeOrdinary()
		change(d)
		return d
	}
}

func fillColumn(d *dataset.Dataset, j int, v float64) {
	d.Columns[j].Values = slices.Repeat([]float64{v}, d.RowCount)
}

func insertMissingValues(d *dataset.Dataset, columns ...int) {
	for _, j := range columns {
		for k := j; k < len(d.Columns[j].Values); k += 7 {
			d.Columns[j].Values[k] = math.NaN()
		}
	}
}

// makeCategorical gives the first column two levels, and the second five, of which one is unused.
func makeCategorical(d *dataset.Dataset) {
	for j, levels := range [][]string{{"low", "high"}, {"a", "b", "c", "d", "unused"}} {
		c := &d.Columns[j]
		c.Kind, c.Levels = table.Categorical, levels
		for i, v := range c.Values {
			c.Values[i] = math.Floor(max(0, min(float64(1+2*j), v/2)))
		}
	}
}

// makeSparse stores a few cells in a hundred, and none of its last column.
func makeSparse() *dataset.Dataset {
	d := makeOrdinary()
	d.Columns = generateClassDataset(d.RowCount, 40, 1).Columns
	for j := range d.Columns {
		c := &d.Columns[j]
		for i, v := range c.Values {
			if c.Values[i] = 0; j < 39 && (v > 1.7 || j-2 == d.Labels[i] && v > -0.5) {
				c.Values[i] = 1 + math.Abs(v)
			}
		}
	}
	return testkit.ConvertToSparse(d)
}
