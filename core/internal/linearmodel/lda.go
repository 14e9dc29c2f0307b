package linearmodel

import (
	"context"
	"math"
	"slices"

	"pare/core/kernel"
)

const (
	// AutoShrinkage asks FitLDA for the Ledoit–Wolf shrinkage of each class.
	AutoShrinkage = -1
	// minRelativeVariance is the floor of the within-class covariance's diagonal part, relative
	// to each column's total variance. It keeps the covariance invertible without shrinkage.
	minRelativeVariance = 1e-8
)

// FitLDA fits linear discriminant analysis to a dense design, which it overwrites. The
// model's outputs are log odds. It also returns the shrinkage, averaged over the classes.
//
// As in scikit-learn, the pooled covariance is the prior-weighted mean of the classes'
// shrunk covariances. A given shrinkage, from 0 to 1, is towards a multiple of the identity,
// and AutoShrinkage is towards the class's own variances. The sum is RᵀR + diag(diagonal)
// for the scaled within-class residuals R, so it is inverted on the smaller side of R.
func FitLDA(ctx context.Context, d *Design, target Target, shrinkage float64) (*Model, float64, error) {
	n, p := float64(d.rowCount), len(d.columns)
	d.ownColumns()
	classes, diagonal := groupRowsByClass(d, target), make([]float64, p)
	meanShrinkage := 0.0
	for k := range classes {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		meanShrinkage += classes[k].weight / n * classes[k].shrinkCovariance(shrinkage, n, diagonal)
	}
	coefficients := kernel.NewVectors(len(classes), p)
	factors := make([]float64, p)
	for j, column := range d.columns {
		if d.squaredNorms[j] > 0 {
			factors[j] = 1 / math.Sqrt(max(diagonal[j], minRelativeVariance*d.squaredNorms[j]/n))
			kernel.ScaleVector(factors[j], column)
		}
	}
	for k, class := range classes {
		kernel.MultiplyElements(class.means, factors, coefficients[k])
	}
	d.solveRegularized(coefficients)
	intercepts := make([]float64, len(classes))
	for k, class := range classes {
		kernel.MultiplyElements(coefficients[k], factors, coefficients[k])
		intercepts[k] = math.Log(class.weight/n) - kernel.Dot(class.means, coefficients[k])/2
	}
	if len(classes) == 2 {
		kernel.Axpy(-1, coefficients[0], coefficients[1])
		coefficients, intercepts = coefficients[1:], []float64{intercepts[1] - intercepts[0]}
	}
	return d.newModel(coefficients, intercepts, 1), meanShrinkage, ctx.Err()
}

// solveRegularized replaces each vector v by (ZᵀZ + I)⁻¹ × v, using Woodbury's identity if p > n.
func (d *Design) solveRegularized(vectors [][]float64) {
	factor := cholesky(splitRows(d.computeSmallerGram()))
	for i, row := range factor {
		row[i]++
	}
	factor.factorizeMatrix(make([]float64, len(factor)))
	if d.isTall() {
		for _, vector := range vectors {
			factor.solveSystem(vector)
		}
		return
	}
	duals, corrections := kernel.NewVectors(len(vectors), d.rowCount), kernel.NewVectors(len(vectors), len(d.columns))
	d.addProducts(vectors, duals)
	for _, dual := range duals {
		factor.solveSystem(dual)
	}
	d.multiplyTransposed(duals, corrections)
	for k, vector := range vectors {
		kernel.Axpy(-1, corrections[k], vector)
	}
}

// classBlock is the rows of one class, centred on its means.
type classBlock struct {
	// columns are views into the design's columns.
	columns            [][]float64
	rootWeights, means []float64
	weight             float64
}

// groupRowsByClass sorts the rows of the design's columns by class, and centres each class.
func groupRowsByClass(d *Design, target Target) []classBlock {
	classes, starts := make([]classBlock, target.ClassCount), make([]int, target.ClassCount+1)
	for i, label := range target.Labels {
		classes[label].rootWeights = append(classes[label].rootWeights, d.rootWeights[i])
	}
	for k := range classes {
		class := &classes[k]
		class.weight, starts[k+1] = kernel.Dot(class.rootWeights, class.rootWeights), starts[k]+len(class.rootWeights)
		class.columns, class.means = make([][]float64, len(d.columns)), make([]float64, len(d.columns))
	}
	next, positions, original := slices.Clone(starts), make([]int, d.rowCount), make([]float64, d.rowCount)
	for i, label := range target.Labels {
		positions[i] = next[label]
		next[label]++
	}
	for j, column := range d.columns {
		copy(original, column)
		for i, position := range positions {
			column[position] = original[i]
		}
		for k := range classes {
			class, part := &classes[k], column[starts[k]:starts[k+1]]
			class.columns[j], class.means[j] = part, kernel.Dot(part, class.rootWeights)/class.weight
			kernel.Axpy(-class.means[j], class.rootWeights, part)
		}
	}
	return classes
}

// shrinkCovariance scales the class's rows, and adds to diagonal, so that together they give
// its term of the pooled covariance. It returns the shrinkage used.
func (c *classBlock) shrinkCovariance(shrinkage, totalWeight float64, diagonal []float64) float64 {
	isAutomatic := shrinkage == AutoShrinkage
	deviations, trace := slices.Repeat([]float64{1}, len(c.columns)), 0.0
	for j, column := range c.columns {
		variance := kernel.Dot(column, column) / c.weight
		if isAutomatic && variance > 1e-24*c.means[j]*c.means[j] {
			deviations[j], variance = math.Sqrt(variance), 1
			kernel.ScaleVector(1/deviations[j], column)
		}
		trace += variance
	}
	if isAutomatic {
		shrinkage = c.estimateShrinkage(trace)
	}
	for j, deviation := range deviations {
		diagonal[j] += c.weight / totalWeight * shrinkage * trace / float64(len(c.columns)) * deviation * deviation
		kernel.ScaleVector(deviation*math.Sqrt((1-shrinkage)/totalWeight), c.columns[j])
	}
	return shrinkage
}

// estimateShrinkage returns Ledoit and Wolf's (2004) shrinkage of the class's covariance,
// which has that trace. Weighted rows count as their effective number.
func (c *classBlock) estimateShrinkage(trace float64) float64 {
	rowCount := len(c.rootWeights)
	matrix := kernel.ViewColumns(c.columns, rowCount)
	if len(c.columns) > rowCount {
		matrix = matrix.T() // its smaller Gram matrix has the same norm
	}
	gram := kernel.ComputeGram(matrix)
	squaredNorm := kernel.Dot(gram, gram) / (c.weight * c.weight)
	rowNorms, squares := make([]float64, rowCount), make([]float64, rowCount)
	for _, column := range c.columns {
		kernel.MultiplyElements(column, column, squares)
		kernel.Axpy(1, squares, rowNorms)
	}
	var fourthMoment, squaredWeights float64
	for i, rootWeight := range c.rootWeights {
		weight := rootWeight * rootWeight
		fourthMoment, squaredWeights = fourthMoment+rowNorms[i]*rowNorms[i]/weight/c.weight, squaredWeights+weight*weight
	}
	samplingError := (fourthMoment - squaredNorm) * squaredWeights / (c.weight * c.weight)
	distanceToTarget := squaredNorm - trace*trace/float64(len(c.columns))
	if samplingError <= 0 || distanceToTarget <= 1e-12*squaredNorm {
		return 0
	}
	return min(1, samplingError/distanceToTarget)
}
