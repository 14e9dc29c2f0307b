// Package groups finds groups of rows that are separated by valleys of low density,
// in tables of numeric and categorical columns. Where there are none, it divides
// the rows into segments and reports a supported count of 1.
//
// The search runs on a sample. In each of a few projections it cuts the rows into
// k-means cells and merges these until a density valley lies between every remaining
// pair (see separationTest). Clusters that are arcs of one curve are then joined (see
// joinCurves), and a Gaussian discriminant assigns all rows.
package groups

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// findGroups returns the finest partition that it finds whose clusters are all
// separated. It has one cluster if there is no group structure. views[0] holds all coordinates.
func findGroups(ctx context.Context, views []*view, rng *rand.Rand) (*partition, error) {
	var best *partition
	for _, v := range views {
		for _, cellCount := range listCellCounts(len(v.points)) {
			candidate, err := v.findSeparated(ctx, cellCount, 1, rng)
			if err != nil {
				return nil, err
			}
			if best == nil || candidate.isFinerThan(best) {
				best = candidate
			}
		}
	}
	// The other columns sharpen the boundaries, where there are enough rows to estimate their weights.
	const minRowsPerDimension = 10
	all := views[0]
	if dimension := len(all.encoding); best.view != all && len(all.points[0]) == dimension && len(all.points) >= minRowsPerDimension*dimension*len(best.clusters) {
		refined := &partition{view: all, cellCount: maxCellCount, clusters: slices.Clone(best.clusters)}
		if refined.mergeUnseparated(ctx, newSeparationTest(all), nil, 1); len(refined.clusters) == len(best.clusters) {
			best = refined
		}
	}
	return best, best.splitClusters(ctx, rng)
}

// isFinerThan orders partitions by the entropy of their cluster sizes, so that
// dividing the bulk of the rows counts for more than detaching a few. Near ties
// go to more clusters, and then to the clearly better separated.
func (p *partition) isFinerThan(other *partition) bool {
	const entropyTolerance, separationRatio = 0.05, 1.05
	if gain := p.computeEntropy() - other.computeEntropy(); math.Abs(gain) > entropyTolerance {
		return gain > 0
	}
	if len(p.clusters) != len(other.clusters) {
		return len(p.clusters) > len(other.clusters)
	}
	return len(p.clusters) > 1 && p.separation > separationRatio*other.separation
}

func (p *partition) computeEntropy() (entropy float64) {
	for _, indices := range p.clusters {
		fraction := float64(len(indices)) / float64(len(p.view.points))
		entropy -= fraction * math.Log(fraction)
	}
	return entropy
}
