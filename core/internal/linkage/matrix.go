package linkage

import (
	"context"
	"math"
	"slices"

	"pare/core/kernel"
)

// distanceMatrix stores the distances between clusters, and updates them by the Lance–Williams formula.
type distanceMatrix struct {
	criterion Criterion
	// rows[i][j], for j < i, is the distance between clusters i and j.
	rows  [][]float64
	sizes []float64
	// remaining lists the unmerged clusters in ascending order.
	remaining []int
}

// newDistanceMatrix leaves the matrix incomplete if ctx ends.
func newDistanceMatrix(ctx context.Context, columns [][]float64, criterion Criterion) *distanceMatrix {
	pointCount := len(columns[0])
	m := &distanceMatrix{criterion: criterion, sizes: slices.Repeat([]float64{1}, pointCount)}
	points := slices.Collect(slices.Chunk(kernel.TransposeColumns(columns, pointCount), len(columns)))
	for i := 0; i < pointCount && ctx.Err() == nil; i++ {
		row := make([]float64, i)
		for j := range row {
			row[j] = math.Sqrt(kernel.ComputeSquaredDistance(points[i], points[j]))
		}
		m.rows, m.remaining = append(m.rows, row), append(m.remaining, i)
	}
	return m
}

func (m *distanceMatrix) getEntry(a, b int) *float64 {
	if a < b {
		return &m.rows[b][a]
	}
	return &m.rows[a][b]
}

func (m *distanceMatrix) findNearest(a, previous int) (nearest int, distance float64) {
	if nearest = previous; previous >= 0 {
		distance = *m.getEntry(a, previous)
	}
	for _, other := range m.remaining {
		if other != a && (nearest < 0 || *m.getEntry(a, other) < distance) {
			nearest, distance = other, *m.getEntry(a, other)
		}
	}
	return nearest, distance
}

func (m *distanceMatrix) mergeClusters(a, b int) {
	index, _ := slices.BinarySearch(m.remaining, a)
	m.remaining = slices.Delete(m.remaining, index, index+1)
	m.sizes[b] += m.sizes[a]
	weight := m.sizes[a] / m.sizes[b]
	for _, other := range m.remaining {
		if other == b {
			continue
		}
		if fromA, fromB := *m.getEntry(a, other), m.getEntry(b, other); m.criterion == Average {
			*fromB += weight * (fromA - *fromB)
		} else if fromA > *fromB {
			*fromB = fromA
		}
	}
}
