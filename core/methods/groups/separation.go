package groups

import (
	"math"
	"slices"

	"pare/core/kernel"
	"pare/core/table"
)

const (
	// MinSeparation is the valley score from which two groups count as separated.
	// It is set by simulation on unimodal tables: docs/groups.md has the error rates.
	MinSeparation = 4.0
	// A group has at least minGroupSize rows and minGroupFraction of the sample.
	minGroupSize     = 5
	minGroupFraction = 0.003
	foldCount        = 3
	// tubeQuantile is the fraction of a pair's rows that the tube around its axis holds.
	tubeQuantile = 0.8
	// maxNominalFraction bounds the part of a separation that a few nominal columns may supply.
	maxNominalFraction = 2.0 / 3
)

// separationTest tests pairs of clusters for a density valley between them.
//
// The null hypothesis is one unimodal cloud of any correlation and skew. Restricted
// to a tube and projected on the tube's axis, such a cloud stays unimodal (exactly
// so if its density is log-concave). The tube takes in every row, whatever its
// cluster, because the union of two k-means cells is not convex and has a valley
// even in a normal distribution. Axis and tube come from Fisher's discriminant,
// and each row is projected by a discriminant that was fitted without it.
type separationTest struct {
	view *view
	// whitened and folds are scratch space, with one entry per point.
	whitened [][]float64
	folds    []int
	isMember []bool
}

func newSeparationTest(v *view) *separationTest {
	count := len(v.points)
	return &separationTest{v, kernel.NewVectors(count+2, len(v.points[0])), make([]int, count), make([]bool, count)}
}

// scorePair returns the valley score between the clusters with the point indices a and b.
func (t *separationTest) scorePair(a, b []int) float64 {
	points := t.view.points
	if float64(min(len(a), len(b))) < max(minGroupSize, minGroupFraction*float64(len(points))) {
		return 0
	}
	for i := range points {
		t.folds[i], t.isMember[i] = i%foldCount, false
	}
	members := slices.Concat(a, b)
	for rank, i := range members {
		t.folds[i], t.isMember[i] = rank%foldCount, true
	}
	// positions are along the axis, with the two means at 0 and 1; radii are squared distances from it.
	positions, radii := make([]float64, len(points)), make([]float64, len(points))
	direction, difference := make([]float64, len(points[0])), make([]float64, len(points[0]))
	for fold := range foldCount {
		t.projectFold(fold, a, b, positions, radii, direction, difference)
	}
	if t.view.computeNominalFraction(direction, difference) > maxNominalFraction {
		return 0
	}
	// Clustering can clear a narrow margin in any cloud, so a valley spans at least minValleyWidth bins.
	const low, high, binCount, minValleyWidth = -0.5, 1.5, 32, 4
	modes, valleys := newHistogram(low, high, binCount), newHistogram(low, high, binCount)
	maxRadius := getQuantile(sortObserved(table.TakeElements(radii, members)), tubeQuantile) + 1e-9
	for i, position := range positions {
		if radii[i] <= maxRadius {
			if valleys.addValue(position); t.isMember[i] {
				modes.addValue(position)
			}
		}
	}
	return scoreValley(modes, valleys, getQuantile(sortObserved(table.TakeElements(positions, a)), 0.5), getQuantile(sortObserved(table.TakeElements(positions, b)), 0.5), minValleyWidth)
}

// projectFold fits the discriminant without fold, and sets positions and radii for
// that fold's points. It adds the discriminant to direction, and the difference of
// the means to difference.
func (t *separationTest) projectFold(fold int, a, b []int, positions, radii, direction, difference []float64) {
	points, dimension := t.view.points, len(direction)
	computeTrainingScatter := func(cluster []int) scatter {
		return computeScatter(table.TakeElements(points, slices.DeleteFunc(slices.Clone(cluster), func(i int) bool { return t.folds[i] == fold })))
	}
	scatterA, scatterB := computeTrainingScatter(a), computeTrainingScatter(b)
	whitener := invertCholesky(poolCovariance(scatterA, scatterB), dimension)
	heldOut := [][]float64{scatterA.mean, scatterB.mean}
	for i, point := range points {
		if t.folds[i] == fold {
			heldOut = append(heldOut, point)
		}
	}
	whitenPoints(t.whitened, heldOut, whitener)
	origin, axis, remaining := t.whitened[0], t.whitened[1], t.whitened[2:]
	kernel.Axpy(-1, origin, axis)
	squaredLength, originPosition := math.Max(kernel.Dot(axis, axis), 1e-300), kernel.Dot(origin, axis)
	for i := range points {
		if t.folds[i] == fold {
			positions[i] = (kernel.Dot(remaining[0], axis) - originPosition) / squaredLength
			radii[i] = kernel.ComputeSquaredDistance(remaining[0], origin) - positions[i]*positions[i]*squaredLength
			remaining = remaining[1:]
		}
	}
	for j, weight := range axis {
		kernel.Axpy(weight, whitener[j*dimension:][:dimension], direction)
	}
	kernel.Axpy(1, scatterB.mean, difference)
	kernel.Axpy(-1, scatterA.mean, difference)
}
