package cluster

import (
	"iter"
	"math"
	"slices"

	"pare/core/kernel"
)

// On a large table of many dimensions, the restarts of k-means run on the leading principal components, and only the
// best continues on all coordinates. The other components add nearly the same inertia to every clustering (Cohen and
// others, 2015, Dimensionality reduction for k-means clustering and low rank approximation).

// maxSubspaceInputs bounds the order of the covariance matrix.
const maxSubspaceInputs = 1024

// countSubspaceDimensions returns the number of principal components on which to search for k clusters.
func countSubspaceDimensions(k int) int { return 2*k + 4 }

// isSubspaceFaster reports whether the components save more in the restarts than their covariance matrix costs.
func isSubspaceFaster(p *kernel.Points, k, restartCount int) bool {
	n := p.DimensionCount
	return p.Count*n > 1<<20 && restartCount >= 3 && 2*countSubspaceDimensions(k) <= n && n <= min(20*k*restartCount, maxSubspaceInputs, p.Count)
}

// iterateCenteredRows yields consecutive chunks of the points minus mean, each with the index of its first point.
// A chunk is valid until the next.
func iterateCenteredRows(p *kernel.Points, mean []float64) iter.Seq2[int, [][]float64] {
	return func(yield func(int, [][]float64) bool) {
		buffer := kernel.NewVectors(chunkSize, p.DimensionCount)
		for from := 0; from < p.Count; from += chunkSize {
			rows := buffer[:min(chunkSize, p.Count-from)]
			for i, row := range rows {
				kernel.Axpy(-1, mean, p.CopyPoint(from+i, row))
			}
			if !yield(from, rows) {
				return
			}
		}
	}
}

// decomposeCovariance returns the eigendecomposition of the points' weighted scatter matrix.
func decomposeCovariance(p *kernel.Points) (*kernel.Eigen, error) {
	n := p.DimensionCount
	mean, _ := computeMoments(p)
	scatter := make([]float64, n*n)
	for from, rows := range iterateCenteredRows(p, mean) {
		for i, row := range rows {
			kernel.ScaleVector(math.Sqrt(p.Weights[from+i]), row)
		}
		kernel.Axpy(1, kernel.ComputeGram(kernel.ViewRows(rows, n)), scatter)
	}
	return kernel.NewEigen(scatter, n)
}

// projectPoints returns the coordinates of the points minus mean on the orthonormal axes.
func projectPoints(p *kernel.Points, mean []float64, axes [][]float64) *kernel.Points {
	projected, scores := p.NewZeroPoints(len(axes)), kernel.NewVectors(chunkSize, len(axes))
	for from, rows := range iterateCenteredRows(p, mean) {
		kernel.MulMatrices(kernel.ViewRows(scores[:len(rows)], len(axes)), kernel.ViewRows(rows, p.DimensionCount), kernel.ViewColumns(axes, p.DimensionCount))
		for i, row := range scores[:len(rows)] {
			kernel.SetLane(projected.Block((from+i)/kernel.BlockSize), (from+i)%kernel.BlockSize, row)
		}
	}
	return projected
}

// seedFromLabels returns a start whose first iteration moves the centres to the means of the labelled clusters, and
// whose bounds prove no assignment.
func seedFromLabels(p *kernel.Points, labels []int, clusterCount int) *seeder {
	return &seeder{
		points: p, chosen: make([]int, clusterCount), centerRows: make([]float64, clusterCount*p.DimensionCount),
		nearest: labels, minDistances: slices.Repeat([]float64{math.Inf(1)}, p.Count), secondDistances: make([]float64, p.Count),
	}
}
