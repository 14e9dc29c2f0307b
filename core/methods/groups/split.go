package groups

import (
	"context"
	"math/rand/v2"
	"slices"

	"pare/core/table"
)

// splitClusters repeatedly divides a cluster in two where a valley runs through it.
// Each cluster is searched after whitening by its own covariance, which reveals
// parallel elongated groups, and groups that are close on the scale of the whole table.
func (p *partition) splitClusters(ctx context.Context, rng *rand.Rand) error {
	test, count := newSeparationTest(p.view), len(p.clusters)
	before := *p
	p.clusters = slices.Clone(p.clusters)
	for c := 0; c < len(p.clusters) && len(p.clusters) < maxCellCount; {
		a, b, err := p.view.findSplit(ctx, test, p.clusters[c], rng)
		if err != nil {
			return err
		}
		if a == nil {
			c++
		} else {
			p.clusters[c] = a
			p.clusters = append(p.clusters, b)
		}
	}
	if len(p.clusters) > count {
		p.mergeUnseparated(ctx, test, nil, 1)
		if p.wasSplit = len(p.clusters) > count; !p.isFinerThan(&before) {
			*p = before // the new clusters made others merge
		}
	}
	return ctx.Err()
}

// findSplit returns the best separated two parts of the points with the given indices, or nil.
func (v *view) findSplit(ctx context.Context, test *separationTest, indices []int, rng *rand.Rand) (a, b []int, err error) {
	const attemptCount = 4
	if len(indices) < 4*minGroupSize {
		return nil, nil, nil
	}
	points := table.TakeElements(v.points, indices)
	whitened := &view{points: whitenByScatters(points, computeScatter(points))}
	maxScore := MinSeparation
	for range attemptCount {
		labels, _, err := runKMeans(ctx, whitened.points, 2, 3, rng)
		if err != nil {
			return nil, nil, err
		}
		halves := partition{view: whitened, clusters: groupByLabel(labels)}
		if halves.refineBoundaries(); len(halves.clusters) < 2 {
			continue
		}
		first, second := table.TakeElements(indices, halves.clusters[0]), table.TakeElements(indices, halves.clusters[1])
		if score := test.scorePair(first, second); score > maxScore {
			a, b, maxScore = first, second, score
		}
	}
	return a, b, nil
}
