package linearmodel

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"pare/core/kernel"
)

const (
	// MaxDecomposedSize is the largest min(n, p) at which ridge decomposes a dense design. Iterating
	// is faster well below it on uncorrelated columns, but several times slower on spectra.
	MaxDecomposedSize = 1500
	// rankTolerance is the relative eigenvalue of a Gram matrix below which rounding dominates.
	rankTolerance = 1e-13
)

// HasExactLeverages reports whether ridge computes the leverage of each row of a tall design.
// Otherwise the mean leverage serves, as in generalised cross-validation: where exact ones
// would cost too much, or where the rows are so many that the penalty hardly matters.
func HasExactLeverages(rowCount, columnCount float64) bool {
	return rowCount*columnCount <= 1e6 && rowCount <= 500+100*columnCount
}

// spectrum is the thin singular value decomposition Z = U × diag(singularValues) × Vᵀ.
// Ridge works in the coordinates θ = Vᵀβ, in which its Hessian is nearly diagonal.
//
// For a large or sparse design only the distribution of the eigenvalues is estimated,
// and the coordinates are the coefficients β themselves.
type spectrum struct {
	design *Design
	// eigenvalues are those of ZᵀZ, descending. multiplicities is nil if they are exact.
	eigenvalues, multiplicities, singularValues []float64
	// left and right hold the columns of U and V. Either is nil if it was not computed.
	left, right [][]float64
	// squaredLeft holds the squares of left.
	squaredLeft [][]float64
}

func newSpectrum(ctx context.Context, d *Design) (*spectrum, error) {
	s := &spectrum{design: d}
	n, p := d.rowCount, len(d.columns)
	if !d.isDense() || min(n, p) > MaxDecomposedSize {
		return s, s.estimateEigenvalues(ctx)
	}
	eigen, err := kernel.NewEigen(d.computeSmallerGram())
	if err != nil {
		return nil, err
	}
	for _, value := range eigen.Values[:min(p, n-1)] {
		if value > rankTolerance*eigen.Values[0] {
			s.eigenvalues, s.singularValues = append(s.eigenvalues, value), append(s.singularValues, math.Sqrt(value))
		}
	}
	rank := len(s.eigenvalues)
	if p > n {
		s.left = eigen.ComputeVectors(rank)
	} else if s.right = eigen.ComputeVectors(rank); HasExactLeverages(float64(n), float64(p)) && rank > 0 {
		s.left = kernel.NewVectors(rank, n)
		d.addProducts(s.right, s.left)
		for k, vector := range s.left {
			kernel.ScaleVector(1/s.singularValues[k], vector)
		}
	}
	s.squaredLeft = kernel.NewVectors(len(s.left), n)
	for k, vector := range s.left {
		kernel.MultiplyElements(vector, vector, s.squaredLeft[k])
	}
	return s, ctx.Err()
}

// estimateEigenvalues approximates the eigenvalue distribution of the smaller of ZᵀZ and ZZᵀ
// by Lanczos quadrature from one random sign vector (Ubaru, Chen and Saad, 2017).
func (s *spectrum) estimateEigenvalues(ctx context.Context) error {
	const maxSteps = 40
	d, random := s.design, rand.NewPCG(1, 2)
	size, otherSize := len(d.columns), d.rowCount
	applyFirst, applySecond := d.addProducts, d.multiplyTransposed
	isWide := size >= otherSize
	if isWide {
		size, otherSize, applyFirst, applySecond = otherSize, size, applySecond, applyFirst
	}
	basis, products := kernel.NewVectors(maxSteps+1, size), kernel.NewVectors(1, otherSize)
	for i := range basis[0] {
		basis[0][i] = float64(random.Uint64()>>63)*2 - 1
	}
	if isWide {
		d.centerVector(basis[0])
		size--
	}
	normalizeVector(basis[0])
	tridiagonal, overlaps := make([]float64, maxSteps*maxSteps), make([]float64, maxSteps)
	for step := 0; step < maxSteps && ctx.Err() == nil; step++ {
		clear(products[0])
		applyFirst(basis[step:step+1], products)
		applySecond(products, basis[step+1:step+2])
		next, diagonal := basis[step+1], kernel.Dot(products[0], products[0])
		for range 2 {
			kernel.ComputeDots(next, basis[:step+1], overlaps)
			kernel.ScaleVector(-1, overlaps)
			kernel.AddCombination(overlaps[:step+1], basis, next)
		}
		tridiagonal[step*maxSteps+step] = diagonal
		length := normalizeVector(next)
		if length <= 1e-10*tridiagonal[0] || step+1 == maxSteps {
			break
		}
		tridiagonal[(step+1)*maxSteps+step] = length
	}
	eigen, err := kernel.NewEigen(tridiagonal, maxSteps)
	if err != nil {
		return err
	}
	s.multiplicities = []float64{}
	for k, vector := range eigen.ComputeVectors(maxSteps) {
		if eigen.Values[k] > rankTolerance*eigen.Values[0] {
			s.eigenvalues = append(s.eigenvalues, eigen.Values[k])
			s.multiplicities = append(s.multiplicities, vector[0]*vector[0]*float64(size))
		}
	}
	return ctx.Err()
}

func (s *spectrum) isExact() bool { return s.multiplicities == nil }

// getSquaredNorms returns the squared norm of each coordinate's column.
func (s *spectrum) getSquaredNorms() []float64 {
	if s.isExact() {
		return s.eigenvalues
	}
	return s.design.squaredNorms
}

// computeFreedom returns the degrees of freedom, with the intercept's, of least squares with that penalty.
func (s *spectrum) computeFreedom(penalty float64) float64 {
	freedom := 1.0
	for k, value := range s.eigenvalues {
		shrinkage := value / (value + penalty)
		if !s.isExact() {
			shrinkage *= s.multiplicities[k]
		}
		freedom += shrinkage
	}
	return freedom
}

// computeLeverages returns the diagonal of the hat matrix of least squares with that
// penalty. Without left vectors every row gets the mean.
func (s *spectrum) computeLeverages(penalty float64) []float64 {
	d := s.design
	if s.left == nil {
		return slices.Repeat([]float64{s.computeFreedom(penalty) / float64(d.rowCount)}, d.rowCount)
	}
	leverages, shrinkages := make([]float64, d.rowCount), make([]float64, len(s.eigenvalues))
	kernel.MultiplyElements(d.rootWeights, d.rootWeights, leverages)
	kernel.ScaleVector(1/float64(d.rowCount), leverages)
	for k, value := range s.eigenvalues {
		shrinkages[k] = value / (value + penalty)
	}
	kernel.AddCombination(shrinkages, s.squaredLeft, leverages)
	return leverages
}

// addScores adds to scores[k] the product of Z and the coefficients that coordinates[k] stands for.
func (s *spectrum) addScores(coordinates, scores [][]float64) {
	if s.left == nil {
		s.design.addProducts(s.computeCoefficients(coordinates), scores)
		return
	}
	scaled := kernel.NewVectors(len(coordinates), len(s.left))
	for k, vector := range scaled {
		kernel.MultiplyElements(s.singularValues, coordinates[k], vector)
	}
	addCombinations(scaled, s.left, scores)
}

// projectVectors is the transpose of addScores: it sets results[k] to Vᵀ × Zᵀ × inputs[k].
func (s *spectrum) projectVectors(inputs, results [][]float64) {
	switch {
	case !s.isExact():
		s.design.multiplyTransposed(inputs, results)
	case s.left == nil:
		products := kernel.NewVectors(len(inputs), len(s.design.columns))
		s.design.multiplyTransposed(inputs, products)
		computeDots(products, s.right, results)
	default:
		computeDots(inputs, s.left, results)
		for _, vector := range results {
			kernel.MultiplyElements(s.singularValues, vector, vector)
		}
	}
}

// computeCoefficients returns V × coordinates[k] for each k. It may return its argument.
func (s *spectrum) computeCoefficients(coordinates [][]float64) [][]float64 {
	if !s.isExact() {
		return coordinates
	}
	coefficients := kernel.NewVectors(len(coordinates), len(s.design.columns))
	if s.right != nil {
		addCombinations(coordinates, s.right, coefficients)
		return coefficients
	}
	duals := kernel.NewVectors(len(coordinates), s.design.rowCount)
	for k, dual := range duals {
		for component, vector := range s.left {
			kernel.Axpy(coordinates[k][component]/s.singularValues[component], vector, dual)
		}
	}
	s.design.multiplyTransposed(duals, coefficients)
	return coefficients
}
