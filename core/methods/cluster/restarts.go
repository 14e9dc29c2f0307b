package cluster

import (
	"context"
	"math/rand/v2"

	"pare/core/kernel"
	"pare/core/table"
)

// KMeansResult is a result of k-means.
type KMeansResult struct {
	// ClusterCount is the number of clusters found. None is empty, and they are numbered in the order of their first
	// points.
	ClusterCount int
	// Centres is a row-major matrix with one row for each cluster.
	Centres []float64
	// Labels gives each point's cluster, which is that of its nearest centre.
	Labels []int
	// Inertia is the weighted sum of squared distances from points to their centres.
	Inertia float64
}

// KMeansLimits bounds a search for clusters.
type KMeansLimits struct {
	// RestartCount is the number of runs, of which the lowest inertia wins.
	RestartCount int
	// MaxIterations limits each run.
	MaxIterations int
}

// RunKMeans groups the points by Lloyd's algorithm from k-means++ starts. It finds
// fewer than k clusters where there are fewer distinct points.
func RunKMeans(ctx context.Context, p *Points, k int, limits KMeansLimits, rng *rand.Rand) (*KMeansResult, error) {
	if k = min(k, p.DistinctCount()); k == 1 || k == p.DistinctCount() {
		limits.RestartCount = 1 // all restarts give the same result
	}
	var best solution
	var err error
	if isPairwiseFaster(p.distinct, k, limits.RestartCount) {
		best, err = findBestRestart(ctx, p.distinct, p.getPairwiseDistances(), k, limits, rng, func(s *seeder) (solution, error) {
			return runPairwiseLloyd(ctx, s, limits.MaxIterations)
		})
	} else {
		best, err = searchCoordinates(ctx, p, k, isSubspaceFaster(p.distinct, k, limits.RestartCount), limits, rng)
	}
	if err != nil {
		return nil, err
	}
	return best.buildResult(p.distinctIndex), nil
}

// searchCoordinates returns the best of the restarts of lloydSolver. With usesSubspace, they run on the leading
// principal components, and the best then continues on all coordinates.
func searchCoordinates(ctx context.Context, p *Points, k int, usesSubspace bool, limits KMeansLimits, rng *rand.Rand) (solution, error) {
	searched := p.distinct
	mean, variance := computeMoments(searched)
	tolerance := convergenceTolerance * variance / float64(searched.DimensionCount)
	// In many dimensions, most iterations come after the inertia has settled. So on a large table the restarts are
	// compared at a tolerance relative to the total variance, and only the best continues.
	restartTolerance := tolerance
	if isLarge(searched) {
		restartTolerance = convergenceTolerance * variance
	}
	if usesSubspace {
		eigen, err := p.getCovarianceEigen()
		if err != nil {
			return solution{}, err
		}
		searched = projectPoints(p.distinct, mean, eigen.ComputeVectors(countSubspaceDimensions(k)))
	}
	best, err := findBestRestart(ctx, searched, nil, k, limits, rng, func(s *seeder) (solution, error) {
		return newLloydSolver(s).runToConvergence(ctx, limits.MaxIterations, restartTolerance)
	})
	if err == nil {
		best, err = best.resume(tolerance)
	}
	if err != nil || !usesSubspace {
		return best, err
	}
	return newLloydSolver(seedFromLabels(p.distinct, best.labels, best.clusterCount)).runToConvergence(ctx, limits.MaxIterations, tolerance)
}

// findBestRestart calls converge on the seeds of each restart, and returns the solution of lowest inertia.
func findBestRestart(ctx context.Context, p *kernel.Points, pairs [][]float64, k int, limits KMeansLimits, rng *rand.Rand,
	converge func(*seeder) (solution, error)) (best solution, err error) {
	for start := range max(1, limits.RestartCount) {
		s, err := seedCenters(ctx, p, pairs, k, rng)
		if err != nil {
			return best, err
		}
		found, err := converge(s)
		if err != nil {
			return best, err
		}
		if start == 0 || found.inertia < best.inertia*kernel.TieFactor {
			best = found
		}
	}
	return best, nil
}

// solution is the result of one restart. Some of its clusters may be empty.
type solution struct {
	labels       []int
	clusterCount int
	getCenter    func(c int) []float64
	inertia      float64
	// resume continues a run of lloydSolver to a lower tolerance.
	resume func(tolerance float64) (solution, error)
}

func (s solution) buildResult(distinctIndex []int) *KMeansResult {
	g := &KMeansResult{Inertia: s.inertia}
	number := make([]int, s.clusterCount) // from 1
	for i, c := range s.labels {
		if number[c] == 0 {
			g.ClusterCount++
			number[c] = g.ClusterCount
			g.Centres = append(g.Centres, s.getCenter(c)...)
		}
		s.labels[i] = number[c] - 1
	}
	g.Labels = table.TakeElements(s.labels, distinctIndex)
	return g
}
