package groups

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/table"
)

// The valley test projects rows on a straight line, where the bends of one curved cloud accumulate into modes.
// So two clusters are joined again if they are curved in a plane of their discriminant and one column, and connected in
// every such plane. Elliptical clusters are not curved in any plane, so the valley test alone decides on those.
const (
	// minCurvatureScore is the z score from which the dependence in a single plane is significant.
	minCurvatureScore = 3.0
	// minCurvature is the mutual information, in nats, that a curve reaches in some plane. Skewed and heavy-tailed clusters have less.
	minCurvature = 0.2
	// A connecting point's distance to its k-th neighbour is at most baseRadiusRatio + radiusRatioSlope × curvature times
	// the median, and at most 1 + radiusTolerance / √k times it.
	// All are set by simulation: docs/groups.md has the error rates.
	baseRadiusRatio, radiusRatioSlope, radiusTolerance = 0.8, 3.2, 5
	// Of more than maxPlaneCount curved planes, that many are tested for connection.
	maxPlaneCount = 8
	// A smaller cluster than minArcSize shows no curvature.
	minArcSize = 20
	// Clusters whose positions, in pooled standard deviations, leave a gap above maxArcGap are not connected.
	maxArcGap = 2
)

// joinCurves returns the index of each cluster's group, counted from 0. The arcs of one curve are in one group.
func (v *view) joinCurves(ctx context.Context, clusters [][]int) []int {
	groups, groupIndices := slices.Clone(clusters), dataset.ListIndices(len(clusters))
	isTested := map[[4]int]bool{}
	for b := 1; b < len(groups); b++ {
		a := slices.IndexFunc(groups[:b], func(group []int) bool {
			key := getPairKey(group, groups[b])
			isNew := !isTested[key]
			isTested[key] = true
			return isNew && ctx.Err() == nil && v.isOneCurve(group, groups[b])
		})
		if a < 0 {
			continue
		}
		groups[a] = slices.Concat(groups[a], groups[b])
		slices.Sort(groups[a])
		groups = slices.Delete(groups, b, b+1)
		for c, index := range groupIndices {
			if index == b {
				groupIndices[c] = a
			} else if index > b {
				groupIndices[c]--
			}
		}
		b = 0 // the joined group is tested against all others
	}
	return groupIndices
}

// isOneCurve reports whether the clusters with the point indices a and b are curved and connected.
func (v *view) isOneCurve(a, b []int) bool {
	if min(len(a), len(b)) < minArcSize {
		return false
	}
	members := slices.Concat(a, b)
	positions := projectOnDiscriminant(table.TakeElements(v.points, members), len(a))
	if slices.Min(positions[len(a):])-slices.Max(positions[:len(a)]) > maxArcGap {
		return false
	}
	type plane struct {
		column    []float64
		curvature float64
	}
	var curved []plane
	// The threshold grows with the number of planes, as a Bonferroni correction does. Two columns span one plane.
	minScore := math.Sqrt(minCurvatureScore*minCurvatureScore + 2*math.Log(max(1, float64(len(v.numericColumns))/2)))
	first, second := newDependenceTest(a, positions[:len(a)]), newDependenceTest(b, positions[len(a):])
	for _, column := range v.numericColumns {
		deviance, freedom := first.computeDeviance(column)+second.computeDeviance(column), first.countFreedom()+second.countFreedom()
		variance := 2 / (9 * freedom) // the Wilson–Hilferty approximation to chi-squared
		if (math.Cbrt(deviance/freedom)-1+variance)/math.Sqrt(variance) > minScore {
			curved = append(curved, plane{column, (deviance - freedom) / float64(2*(len(first.rows)+len(second.rows)))})
		}
	}
	if !slices.ContainsFunc(curved, func(p plane) bool { return p.curvature >= minCurvature }) {
		return false
	}
	// A connected cloud is connected in every projection, so one disconnected plane decides.
	for index := 0; index < len(curved); index += (len(curved)-1)/maxPlaneCount + 1 {
		points := slices.Collect(slices.Chunk(kernel.TransposeColumns([][]float64{positions, table.TakeElements(curved[index].column, members)}, len(members)), 2))
		whitened := whitenByScatters(points, computeScatter(points[:len(a)]), computeScatter(points[len(a):]))
		if !areConnected(whitened, len(a), curved[index].curvature) {
			return false
		}
	}
	return true
}

// projectOnDiscriminant returns each point's position, in pooled standard deviations,
// along Fisher's discriminant from points[:firstCount] to the others.
func projectOnDiscriminant(points [][]float64, firstCount int) []float64 {
	whitened, positions := whitenByScatters(points, computeScatter(points[:firstCount]), computeScatter(points[firstCount:])), make([]float64, len(points))
	axis := computeMean(whitened[firstCount:])
	kernel.Axpy(-1, computeMean(whitened[:firstCount]), axis)
	kernel.ScaleVector(1/math.Sqrt(max(kernel.Dot(axis, axis), 1e-300)), axis)
	kernel.ComputeDots(axis, whitened, positions)
	return positions
}

// dependenceTest is a G-test, on quantile bins, of whether a column depends non-linearly on the positions of a cluster's rows.
// Its deviance is twice the row count times the mutual information of the positions and the column's residuals.
type dependenceTest struct {
	// rows lists point indices, by ascending position. positions are centred.
	rows      []int
	positions []float64
	binCount  int
}

func newDependenceTest(rows []int, positions []float64) dependenceTest {
	const maxRowCount, maxBinCount, minRowsPerCell = 500, 8, 2.5
	order := argsortObserved(positions[:min(len(rows), maxRowCount)])
	t := dependenceTest{table.TakeElements(rows, order), table.TakeElements(positions, order), min(maxBinCount, int(math.Sqrt(float64(len(order))/minRowsPerCell)))}
	kernel.ShiftScale(t.positions, stats.ComputeMoments(t.positions, len(order)).Mean, 1, t.positions)
	return t
}

func (t dependenceTest) countFreedom() float64 { return float64((t.binCount - 1) * (t.binCount - 1)) }

// computeDeviance takes a column with one value per point of the view.
func (t dependenceTest) computeDeviance(column []float64) (deviance float64) {
	residuals, rowCount := table.TakeElements(column, t.rows), len(t.rows)
	kernel.Axpy(-kernel.Dot(residuals, t.positions)/max(kernel.Dot(t.positions, t.positions), 1e-300), t.positions, residuals)
	if low, high := kernel.FindMinMax(residuals); high-low < 1e-6 {
		return 0 // the column is the discriminant, and its residuals are rounding errors
	}
	counts, binSizes := make([]float64, t.binCount*t.binCount), make([]float64, t.binCount)
	for rank, i := range dataset.ArgsortValues(residuals) {
		bin := rank * t.binCount / rowCount
		binSizes[bin]++
		counts[bin*t.binCount+int(i)*t.binCount/rowCount]++
	}
	for cell, count := range counts {
		if count > 0 {
			deviance += 2 * count * math.Log(count*float64(rowCount)/(binSizes[cell/t.binCount]*binSizes[cell%t.binCount]))
		}
	}
	return deviance
}

// areConnected reports whether one component of the nearest-neighbour graph holds half of points[:firstCount] and
// half of the others. It omits points whose neighbourhood radius is far above the sparser cluster's median.
func areConnected(points [][]float64, firstCount int, curvature float64) bool {
	const minNeighborCount, neighborsPerRoot = 10, 0.7
	computeDistance := func(i, j int) float64 {
		x, y := points[i][0]-points[j][0], points[i][1]-points[j][1]
		return x*x + y*y
	}
	// Distances and radii are squared. nearest is ascending, from the point's own 0.
	radii, nearest := make([]float64, len(points)), make([]float64, 1+max(minNeighborCount, int(neighborsPerRoot*math.Sqrt(float64(len(points))))))
	for i := range points {
		for rank := range nearest {
			nearest[rank] = math.Inf(1)
		}
		for j := range points {
			if distance := computeDistance(i, j); distance < nearest[len(nearest)-1] {
				rank, _ := slices.BinarySearch(nearest, distance)
				copy(nearest[rank+1:], nearest[rank:])
				nearest[rank] = distance
			}
		}
		radii[i] = nearest[len(nearest)-1]
	}
	maxRatio := min(baseRadiusRatio+radiusRatioSlope*curvature, 1+radiusTolerance/math.Sqrt(float64(len(nearest)-1)))
	maxRadius := maxRatio * maxRatio * max(getQuantile(sortObserved(radii[:firstCount]), 0.5), getQuantile(sortObserved(radii[firstCount:]), 0.5))
	unvisited := slices.DeleteFunc(dataset.ListIndices(len(points)), func(i int) bool { return radii[i] > maxRadius })
	for len(unvisited) > 0 {
		component, firstSize := []int{unvisited[0]}, 0
		unvisited = unvisited[1:]
		for next := 0; next < len(component); next++ {
			i := component[next]
			if i < firstCount {
				firstSize++
			}
			unvisited = slices.DeleteFunc(unvisited, func(j int) bool {
				isLinked := computeDistance(i, j) <= min(maxRadius, max(radii[i], radii[j]))
				if isLinked {
					component = append(component, j)
				}
				return isLinked
			})
		}
		if 2*firstSize >= firstCount && 2*(len(component)-firstSize) >= len(points)-firstCount {
			return true
		}
	}
	return false
}
