package cluster

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/kernel"
)

// maxPairwisePoints bounds a table of all squared distances at 32 MB.
const maxPairwisePoints = 2048

// isPairwiseFaster reports whether computing all pairwise distances once costs less than computing distances to
// centres in every iteration of every restart. That holds for few points of many dimensions, such as a table's
// columns.
func isPairwiseFaster(p *kernel.Points, k, starts int) bool {
	return p.Count <= maxPairwisePoints && p.Count <= 8*k*starts && 4*p.Count <= k*p.DimensionCount && p.DimensionCount >= 32
}

// computePairwiseDistances returns the matrix of squared distances, including the padding points of the last block.
func computePairwiseDistances(p *kernel.Points) [][]float64 {
	n := len(p.Weights)
	mean, _ := computeMoments(p)
	rows := splitRows(copyPoints(p, dataset.ListIndices(n), nil), p.DimensionCount)
	for _, row := range rows {
		kernel.Axpy(-1, mean, row)
	}
	pairs, norms := splitRows(kernel.ComputeGram(kernel.ViewColumns(rows, p.DimensionCount)), n), make([]float64, n)
	for i := range norms {
		norms[i] = pairs[i][i]
	}
	for i, row := range pairs {
		for j, product := range row {
			// Dot products are faster than differences, but lose precision at short distances.
			normSum := norms[i] + norms[j]
			if row[j] = normSum - 2*product; row[j] < 1e-3*normSum {
				row[j] = kernel.ComputeSquaredDistance(rows[i], rows[j])
			}
		}
	}
	return pairs
}

// runPairwiseLloyd is Lloyd's algorithm without coordinates. A point's squared
// distance from a cluster's mean is its mean squared distance from the members,
// less half of their mean squared distance from each other.
func runPairwiseLloyd(ctx context.Context, s *seeder, steps int) (solution, error) {
	p := s.points
	labels, minDistance, mean := s.nearest, make([]float64, p.Count), make([]float64, p.Count)
	var clusters []weightedMembers
	for range max(1, steps) {
		if err := ctx.Err(); err != nil {
			return solution{}, err
		}
		before := slices.Clone(labels)
		clusters = listWeightedMembers(labels, p.Weights, s.countCenters())
		for i := range minDistance {
			minDistance[i] = math.Inf(1)
		}
		for c, cluster := range clusters {
			if len(cluster) == 0 {
				continue
			}
			clear(mean)
			for _, m := range cluster {
				kernel.Axpy(m.fraction, s.pairs[m.point][:p.Count], mean)
			}
			spread := 0.0
			for _, m := range cluster {
				spread += m.fraction * mean[m.point] / 2
			}
			for i, squaredDistance := range mean {
				if squaredDistance -= spread; squaredDistance < minDistance[i]*kernel.TieFactor {
					labels[i], minDistance[i] = c, max(0, squaredDistance)
				}
			}
		}
		if slices.Equal(labels, before) {
			break
		}
	}
	row := make([]float64, p.DimensionCount)
	return solution{labels: labels, clusterCount: len(clusters), inertia: kernel.Dot(minDistance, p.Weights), getCenter: func(c int) []float64 {
		centre := make([]float64, p.DimensionCount)
		for _, m := range clusters[c] {
			kernel.Axpy(m.fraction, p.CopyPoint(m.point, row), centre)
		}
		return centre
	}}, nil
}

// weightedMembers represents a cluster's mean by its points and their fractions of its weight.
type weightedMembers []weightedMember

type weightedMember struct {
	point    int
	fraction float64
}

func listWeightedMembers(labels []int, weights []float64, k int) []weightedMembers {
	members, totals := make([]weightedMembers, k), make([]float64, k)
	for i, c := range labels {
		totals[c] += weights[i]
	}
	for i, c := range labels {
		if weights[i] > 0 {
			members[c] = append(members[c], weightedMember{i, weights[i] / totals[c]})
		}
	}
	return members
}
