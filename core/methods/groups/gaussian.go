package groups

import (
	"math"

	"pare/core/kernel"
)

// scatter holds the size, mean and centred sum of outer products of a set of points.
type scatter struct {
	count float64
	mean  []float64
	// products is a row-major square matrix.
	products []float64
}

// computeMean takes at least one point.
func computeMean(points [][]float64) []float64 {
	mean := make([]float64, len(points[0]))
	for _, point := range points {
		kernel.Axpy(1/float64(len(points)), point, mean)
	}
	return mean
}

// computeScatter takes at least one point.
func computeScatter(points [][]float64) scatter {
	s := scatter{count: float64(len(points)), mean: computeMean(points)}
	s.products = kernel.ComputeGram(kernel.ViewRows(points, len(s.mean)))
	for j, mean := range s.mean { // coordinates are standardised, so this subtraction is accurate
		kernel.Axpy(-s.count*mean, s.mean, s.products[j*len(s.mean):])
	}
	return s
}

// poolCovariance returns the within-group covariance, positive definite for any
// number of points: correlations are shrunk towards 0, and variances towards their
// geometric mean, by weights that vanish as the points come to outnumber the dimensions.
func poolCovariance(scatters ...scatter) []float64 {
	const variancePriorCount, ridge = 3, 1e-6
	dimension := len(scatters[0].mean)
	covariance, freedom := make([]float64, dimension*dimension), 0.0
	for _, s := range scatters {
		kernel.Axpy(1, s.products, covariance)
		freedom += s.count - 1
	}
	freedom = max(freedom, 1)
	variances := make([]float64, dimension)
	meanLog := 0.0
	for j := range variances {
		variances[j] = max(0, covariance[j*dimension+j]) / freedom
		meanLog += math.Log(variances[j]+1e-3) / float64(dimension)
	}
	kernel.ScaleVector(1/(freedom+float64(dimension)), covariance)
	meanVariance := math.Exp(meanLog)
	for j, variance := range variances {
		covariance[j*dimension+j] = (freedom*variance+variancePriorCount*meanVariance)/(freedom+variancePriorCount) + ridge
	}
	return covariance
}

// invertCholesky returns the row-major lower triangular W for which W × covariance × Wᵀ
// is the identity. covariance is positive definite, with dimension rows.
func invertCholesky(covariance []float64, dimension int) []float64 {
	inverse := make([]float64, dimension*dimension)
	for j := range dimension {
		row, variance := inverse[j*dimension:][:j+1], covariance[j*dimension+j]
		row[j] = 1
		for k := range j {
			earlier := inverse[k*dimension:][:k+1]
			factor := kernel.Dot(earlier, covariance[j*dimension:])
			kernel.Axpy(-factor, earlier, row)
			variance -= factor * factor
		}
		kernel.ScaleVector(1/math.Sqrt(max(variance, 1e-12)), row)
	}
	return inverse
}

// whitenPoints sets whitened[i] to whitener × points[i].
func whitenPoints(whitened, points [][]float64, whitener []float64) {
	dimension := len(points[0])
	kernel.MulMatrices(kernel.ViewRows(whitened[:len(points)], dimension), kernel.ViewRows(points, dimension), kernel.ViewRowMajor(whitener, dimension, dimension).T())
}

// whitenByScatters returns a copy of points that is whitened by the pooled covariance of scatters.
func whitenByScatters(points [][]float64, scatters ...scatter) [][]float64 {
	whitened := kernel.NewVectors(len(points), len(points[0]))
	whitenPoints(whitened, points, invertCholesky(poolCovariance(scatters...), len(points[0])))
	return whitened
}

// Component is one group as a normal distribution.
type Component struct {
	Mean []float64 `json:"mean"`
	// Whitener is the inverse Cholesky factor of the covariance, row-major, or nil for the identity.
	Whitener []float64 `json:"whitener,omitempty"`
	// Offset is added to the squared Mahalanobis distance: the log determinant, less twice the log of the group's size.
	Offset float64 `json:"offset,omitempty"`
}

// Mixture assigns a point to its most probable component. Without whiteners and
// offsets, that is the one with the nearest mean.
type Mixture []Component

// fitMixture fits one component to each non-empty group of points. Each covariance
// is shrunk towards the pooled one, as in Friedman's regularised discriminant analysis.
func fitMixture(groups [][][]float64) Mixture {
	scatters := make([]scatter, len(groups))
	for g, points := range groups {
		scatters[g] = computeScatter(points)
	}
	pooled, dimension := poolCovariance(scatters...), len(scatters[0].mean)
	priorCount := float64(dimension * (dimension + 3) / 2) // the number of parameters of a component
	mixture := make(Mixture, len(groups))
	for g, s := range scatters {
		kernel.Axpy(priorCount, pooled, s.products)
		kernel.ScaleVector(1/(s.count-1+priorCount), s.products)
		mixture[g] = Component{Mean: s.mean, Whitener: invertCholesky(s.products, dimension), Offset: -2 * math.Log(s.count)}
		for j := range dimension {
			mixture[g].Offset -= 2 * math.Log(mixture[g].Whitener[j*dimension+j])
		}
	}
	return mixture
}

// assignPoints returns the component index of each of at least one point.
func (m Mixture) assignPoints(points [][]float64) []int {
	labels, minCosts := make([]int, len(points)), make([]float64, len(points))
	buffer := kernel.NewVectors(len(points)+1, len(points[0]))
	for g, component := range m {
		whitened, mean := points, component.Mean
		if component.Whitener != nil {
			whitenPoints(buffer, append(points[:len(points):len(points)], mean), component.Whitener)
			whitened, mean = buffer[:len(points)], buffer[len(points)]
		}
		for i, point := range whitened {
			if cost := kernel.ComputeSquaredDistance(point, mean) + component.Offset; g == 0 || cost < minCosts[i]-1e-9 {
				labels[i], minCosts[i] = g, cost
			}
		}
	}
	return labels
}
