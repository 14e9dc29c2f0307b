package groups

import (
	"context"
	"math/rand/v2"

	"pare/core/kernel"
	"pare/core/metric"
)

const (
	// An automatic segmentation has at most maxSegmentCount segments, chosen on at most silhouetteRows rows.
	maxSegmentCount = 10
	silhouetteRows  = 1000
)

// divideIntoSegments divides points into count clusters by k-means, and refines their
// boundaries by classification EM. It gives fewer only if there are fewer distinct points.
func divideIntoSegments(ctx context.Context, points [][]float64, count int, rng *rand.Rand) (Mixture, error) {
	const restartCount = 10
	labels, centers, err := runKMeans(ctx, points, count, restartCount, rng)
	if err != nil {
		return nil, err
	}
	p := partition{view: &view{points: points}, clusters: groupByLabel(labels)}
	if p.refineBoundaries(); len(p.clusters) == len(centers) {
		if mixture := fitMixture(gatherPoints(points, p.clusters)); len(groupByLabel(mixture.assignPoints(points))) == len(centers) {
			return mixture, nil
		}
	}
	nearestCenter := make(Mixture, len(centers)) // refinement emptied a segment
	for c, center := range centers {
		nearestCenter[c].Mean = center
	}
	return nearestCenter, nil
}

// chooseSegmentCount returns the count, from 2, whose k-means clustering has the highest mean silhouette.
// The points are dithered, since the silhouette would otherwise be highest with one segment per combination of levels.
func chooseSegmentCount(ctx context.Context, points [][]float64, rng *rand.Rand) (int, error) {
	const restartCount = 4
	points = points[:min(len(points), silhouetteRows)]
	var labelings [][]int
	for count := 2; count <= max(2, min(maxSegmentCount, len(points)/(2*minGroupSize))); count++ {
		labels, _, err := runKMeans(ctx, points, count, restartCount, rng)
		if err != nil {
			return 0, err
		}
		labelings = append(labelings, labels)
	}
	columns := kernel.NewVectors(len(points[0]), len(points))
	for i, point := range points {
		for j, value := range point {
			columns[j][i] = value
		}
	}
	silhouettes, err := metric.ComputeSilhouettes(ctx, columns, labelings, metric.Euclidean)
	if err != nil {
		return 0, err
	}
	// Silhouettes of a continuum hardly vary with the count, so a larger count must gain more than noise would.
	const minGain = 0.01
	best := 0
	for index, silhouette := range silhouettes {
		if silhouette.Mean() > silhouettes[best].Mean()+minGain {
			best = index
		}
	}
	return best + 2, nil
}
