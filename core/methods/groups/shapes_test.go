package groups

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"pare/core/kernel"
	"pare/core/table"
)

// shape generates a table whose groups are known.
type shape struct {
	name                 string
	rowCount, groupCount int
	// newGenerator returns a function that draws row i and returns its group.
	newGenerator func(rng *rand.Rand) func(i int) (row []float64, group int)
	// The last categoryCount columns hold level indices.
	categoryCount int
}

func (s shape) generateTable(rng *rand.Rand) (columns []table.Column, labels []int) {
	drawRow := s.newGenerator(rng)
	for i := range s.rowCount {
		row, group := drawRow(i)
		for j, value := range row {
			if i == 0 {
				columns = append(columns, table.Column{Name: "x" + strconv.Itoa(j), Kind: table.Numeric, Role: table.Feature})
			}
			column := &columns[j]
			if column.Values = append(column.Values, value); j >= len(row)-s.categoryCount {
				for column.Kind = table.Categorical; len(column.Levels) <= int(value); {
					column.Levels = append(column.Levels, "level"+strconv.Itoa(len(column.Levels)))
				}
			}
		}
		labels = append(labels, group)
	}
	return columns, labels
}

// drawNormals returns count standard normal values with one common correlation.
func drawNormals(rng *rand.Rand, count int, correlation float64) []float64 {
	values, factor := make([]float64, count), rng.NormFloat64()*math.Sqrt(correlation)
	for j := range values {
		values[j] = factor + rng.NormFloat64()*math.Sqrt(1-correlation)
	}
	return values
}

// drawStudent returns a multivariate t value with 3 degrees of freedom.
func drawStudent(rng *rand.Rand, count int, correlation float64) []float64 {
	values, chi := drawNormals(rng, count, correlation), drawNormals(rng, 3, 0)
	kernel.ScaleVector(math.Sqrt(3/kernel.Dot(chi, chi)), values)
	return values
}

func drawPoisson(rng *rand.Rand, mean float64) (count float64) {
	for elapsed := rng.ExpFloat64(); elapsed < mean; elapsed += rng.ExpFloat64() {
		count++
	}
	return count
}

func roundToLikert(value float64) float64 { return min(5, max(1, math.Round(3+1.1*value))) }

func computeNormalCDF(value float64) float64 { return math.Erfc(-value/math.Sqrt2) / 2 }

func newShape(name string, rowCount, groupCount int, drawRow func(rng *rand.Rand, i int) ([]float64, int)) shape {
	return shape{name: name, rowCount: rowCount, groupCount: groupCount, newGenerator: func(rng *rand.Rand) func(int) ([]float64, int) {
		return func(i int) ([]float64, int) { return drawRow(rng, i) }
	}}
}

// newCopula is one cloud: correlated normals with transform applied to each value.
func newCopula(name string, rowCount, columnCount int, correlation float64, transform func(rng *rand.Rand, value float64) float64) shape {
	return newShape(name, rowCount, 1, func(rng *rand.Rand, _ int) ([]float64, int) {
		row := drawNormals(rng, columnCount, correlation)
		for j := range row {
			row[j] = transform(rng, row[j])
		}
		return row, 0
	})
}

// newBlobs has unit normal groups whose centres are at least minDistance apart.
func newBlobs(name string, columnCount int, minDistance float64, sizes ...int) shape {
	var groups []int
	for group, size := range sizes {
		groups = append(groups, slices.Repeat([]int{group}, size)...)
	}
	return shape{name: name, rowCount: len(groups), groupCount: len(sizes), newGenerator: func(rng *rand.Rand) func(int) ([]float64, int) {
		var centers [][]float64
		for spread := minDistance; len(centers) < len(sizes); spread *= 1.01 {
			candidate := drawNormals(rng, columnCount, 0)
			kernel.ScaleVector(spread/math.Sqrt(float64(columnCount)), candidate)
			if !slices.ContainsFunc(centers, func(center []float64) bool {
				return kernel.ComputeSquaredDistance(center, candidate) < minDistance*minDistance
			}) {
				centers = append(centers, candidate)
			}
		}
		return func(i int) ([]float64, int) {
			row := drawNormals(rng, columnCount, 0)
			kernel.Axpy(1, centers[groups[i]], row)
			return row, groups[i]
		}
	}}
}

// withCategories appends independent categorical columns with the given level counts.
func (s shape) withCategories(levelCounts ...int) shape {
	s.categoryCount = len(levelCounts)
	return s.withRowEdit(func(rng *rand.Rand, row []float64) []float64 {
		for _, count := range levelCounts {
			row = append(row, float64(rng.IntN(count)))
		}
		return row
	})
}

func (s shape) withMissing(fraction float64) shape {
	return s.withRowEdit(func(rng *rand.Rand, row []float64) []float64 {
		if rng.Float64() < fraction*float64(len(row)) {
			row[rng.IntN(len(row))] = math.NaN()
		}
		return row
	})
}

func (s shape) withRowEdit(edit func(rng *rand.Rand, row []float64) []float64) shape {
	newGenerator := s.newGenerator
	s.newGenerator = func(rng *rand.Rand) func(int) ([]float64, int) {
		drawRow := newGenerator(rng)
		return func(i int) ([]float64, int) {
			row, group := drawRow(i)
			return edit(rng, row), group
		}
	}
	return s
}

func (s shape) withCategoryCount(count int) shape {
	s.categoryCount = count
	return s
}

func keepValue(_ *rand.Rand, value float64) float64 { return value }

// listUnimodalShapes returns tables of rowCount rows with no groups.
func listUnimodalShapes(rowCount int) []shape {
	uniform := func(_ *rand.Rand, value float64) float64 { return computeNormalCDF(value) }
	likert := func(_ *rand.Rand, value float64) float64 { return roundToLikert(value) }
	return []shape{
		newCopula("independent", rowCount, 20, 0, keepValue),
		newCopula("correlated", rowCount, 8, 0.6, keepValue),
		newCopula("skewed", rowCount, 8, 0.6, func(_ *rand.Rand, value float64) float64 { return math.Exp(value) }),
		newCopula("left-skewed", rowCount, 4, 0.3, func(_ *rand.Rand, value float64) float64 { return -math.Exp(1.5 * value) }),
		newCopula("uniform-1", rowCount, 1, 0, uniform),
		newCopula("uniform-2", rowCount, 2, 0, uniform),
		newCopula("uniform-4", rowCount, 4, 0, uniform),
		newCopula("likert", rowCount, 8, 0.4, likert),
		newCopula("likert-3-items", rowCount, 3, 0.8, likert),
		newCopula("counts", rowCount, 6, 0.5, func(rng *rand.Rand, value float64) float64 { return drawPoisson(rng, math.Exp(0.7*value)) }),
		newCopula("zero-inflated", rowCount, 4, 0.3, func(rng *rand.Rand, value float64) float64 { return math.Exp(value) * float64(min(1, rng.IntN(3))) }),
		newCopula("censored", rowCount, 3, 0.5, func(_ *rand.Rand, value float64) float64 { return max(value, -0.8) }),
		newCopula("binary", rowCount, 8, 0.3, func(_ *rand.Rand, value float64) float64 { return math.Round(computeNormalCDF(value)) }),
		newCopula("many-binary", rowCount, 20, 0.25, func(_ *rand.Rand, value float64) float64 { return math.Round(computeNormalCDF(value - 0.5)) }),
		newCopula("many-categories", rowCount, 0, 0, keepValue).withCategories(2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5),
		newCopula("missing-values", rowCount, 3, 0.5, keepValue).withMissing(0.15),
		newCopula("wide", rowCount/4, 400, 0, keepValue),
		newCopula("wide-correlated", rowCount/4, 400, 0.3, keepValue),
		newCopula("noise-categories", rowCount, 2, 0.5, keepValue).withCategories(2, 3, 5),
		newCopula("only-categories", rowCount, 0, 0, keepValue).withCategories(2, 2, 3, 4),
		newShape("copied-category", rowCount, 1, func(rng *rand.Rand, i int) ([]float64, int) {
			return append(drawNormals(rng, 3, 0), float64(i%2), float64(1-i%2)), 0
		}),
		newShape("heavy-tails", rowCount, 1, func(rng *rand.Rand, _ int) ([]float64, int) { return drawStudent(rng, 6, 0.4), 0 }),
		newCopula("cauchy", rowCount, 3, 0, func(rng *rand.Rand, value float64) float64 { return value / rng.NormFloat64() }),
	}
}

// listGroupedShapes returns tables with well separated groups.
func listGroupedShapes() []shape {
	return []shape{
		newBlobs("three", 8, 9, 40, 40, 40),
		newBlobs("six", 6, 9, slices.Repeat([]int{40}, 6)...),
		newBlobs("twelve", 12, 9, slices.Repeat([]int{40}, 12)...),
		newBlobs("twenty-four", 10, 9, slices.Repeat([]int{30}, 24)...),
		newBlobs("twenty-in-a-plane", 2, 9, slices.Repeat([]int{40}, 20)...),
		newBlobs("unequal", 5, 9, 500, 60, 15),
		newBlobs("few-rows", 4, 10, 15, 15),
		newBlobs("overlapping", 4, 4.5, 200, 200, 200),
		newBlobs("wide", 500, 16, 20, 20, 20),
		newBlobs("noise-categories", 4, 9, 80, 80, 80).withCategories(4, 3, 200),
		newBlobs("missing-values", 4, 9, 150, 150, 150).withMissing(0.08),
		newShape("square", 240, 4, func(rng *rand.Rand, i int) ([]float64, int) {
			return []float64{float64(i%2*10) + rng.NormFloat64(), float64(i/2%2*10) + rng.NormFloat64()}, i % 4
		}),
		newShape("one-column-of-40", 240, 3, func(rng *rand.Rand, i int) ([]float64, int) {
			row := drawNormals(rng, 40, 0)
			row[7] += float64(i % 3 * 10)
			return row, i % 3
		}),
		newShape("ten-columns-of-300", 90, 3, func(rng *rand.Rand, i int) ([]float64, int) {
			row := drawNormals(rng, 300, 0)
			for j := range 10 {
				row[i%3*10+j] += 3
			}
			return row, i % 3
		}),
		newShape("elongated", 300, 3, func(rng *rand.Rand, i int) ([]float64, int) {
			along, across := 12*rng.NormFloat64(), float64(i%3*8)+rng.NormFloat64()
			return []float64{along + across, along - across, rng.NormFloat64()}, i % 3
		}),
		newShape("unequal-spread", 300, 2, func(rng *rand.Rand, i int) ([]float64, int) {
			row := drawNormals(rng, 3, 0)
			kernel.ShiftScale(row, float64(-4*(i%2)), float64(1+4*(i%2)), row)
			return row, i % 2
		}),
		newShape("heavy-tails", 300, 3, func(rng *rand.Rand, i int) ([]float64, int) {
			row := drawStudent(rng, 5, 0)
			row[i%3] += 9
			return row, i % 3
		}),
		newShape("counts", 240, 3, func(rng *rand.Rand, i int) (row []float64, group int) {
			for j := range 6 {
				row = append(row, drawPoisson(rng, []float64{2, 14, 2}[(i+j)%3]))
			}
			return row, i % 3
		}),
		newShape("log-normal", 240, 3, func(rng *rand.Rand, i int) (row []float64, group int) {
			for j := range 6 {
				row = append(row, math.Exp(0.5*rng.NormFloat64()+[]float64{0, 2.5, 0}[(i+j)%3]))
			}
			return row, i % 3
		}),
		newShape("likert", 300, 3, func(rng *rand.Rand, i int) (row []float64, group int) {
			for j := range 12 {
				row = append(row, roundToLikert(0.6*rng.NormFloat64()+float64((i+j)%3-1)))
			}
			return row, i % 3
		}),
		newShape("latent-classes", 300, 3, func(rng *rand.Rand, i int) (row []float64, group int) {
			for j := range 10 {
				row = append(row, float64((i+j+rng.IntN(3)*(rng.IntN(5)/4))%3))
			}
			return row, i % 3
		}).withCategoryCount(10),
	}
}
