package linearmodel

import (
	"math"
	"slices"

	"pare/core/internal/stats"
	"pare/core/kernel"
)

// Target is the outcome of the training rows: Values, or else Labels.
type Target struct {
	Values []float64
	// Labels holds class indices below ClassCount. Every class occurs.
	Labels     []int
	ClassCount int
}

// response is a Target as vectors that are multiplied by the design's rootWeights: the
// standardised values, the indicator of the second of two classes, or one indicator per class.
type response struct {
	// centered[k] is output k less its weighted mean means[k], divided by scale.
	centered [][]float64
	means    []float64
	scale    float64
}

func (d *Design) newResponse(target Target) response {
	if target.Values != nil {
		r, summary := response{centered: kernel.NewVectors(1, d.rowCount), scale: 1}, stats.SummarizeValues(target.Values)
		r.means = []float64{summary.Mean}
		if values := r.centered[0]; summary.Range() > 0 {
			kernel.ShiftDivide(target.Values, summary.Mean, summary.Range(), values)
			d.applyRootWeights(values)
			r.means[0] += d.centerVector(values) * summary.Range()
			deviation := math.Sqrt(kernel.Dot(values, values) / float64(d.rowCount))
			kernel.ScaleVector(1/deviation, values)
			r.scale = deviation * summary.Range()
		}
		return r
	}
	r := response{centered: kernel.NewVectors(target.ClassCount, d.rowCount), scale: 1}
	for i, label := range target.Labels {
		r.centered[label][i] = d.rootWeights[i]
	}
	if target.ClassCount == 2 {
		r.centered = r.centered[1:]
	}
	for _, indicator := range r.centered {
		r.means = append(r.means, d.centerVector(indicator))
	}
	return r
}

// computeSumOfSquares returns the sum of the squared norms of the centred outputs.
func (r *response) computeSumOfSquares() (sum float64) {
	for _, vector := range r.centered {
		sum += kernel.Dot(vector, vector)
	}
	return sum
}

// loss is half the squared error of a numeric target, or the log loss of classes, summed
// with the row weights. Its scores are the linear outputs multiplied by rootWeights.
type loss struct {
	response
	design *Design
	// labels is nil for a numeric target.
	labels []int
	// targets is centered with the class means restored, and probabilities is set by updateProbabilities.
	targets, probabilities      [][]float64
	inverseRootWeights, scratch []float64
}

func newLoss(d *Design, target Target) *loss {
	l := &loss{response: d.newResponse(target), design: d, labels: target.Labels}
	if l.targets = l.centered; !l.isLogistic() {
		return l
	}
	l.targets, l.probabilities = kernel.NewVectors(len(l.centered), d.rowCount), kernel.NewVectors(len(l.centered), d.rowCount)
	for k, vector := range l.targets {
		copy(vector, l.centered[k])
		kernel.Axpy(l.means[k], d.rootWeights, vector)
	}
	if l.scratch = make([]float64, d.rowCount); d.isWeighted {
		l.inverseRootWeights = make([]float64, d.rowCount)
		for i, rootWeight := range d.rootWeights {
			l.inverseRootWeights[i] = 1 / rootWeight
		}
	}
	return l
}

func (l *loss) isLogistic() bool { return l.labels != nil }

// computeNullIntercepts returns the optimal intercepts for zero coefficients.
func (l *loss) computeNullIntercepts() []float64 {
	intercepts := make([]float64, len(l.means))
	for k := 0; k < len(l.means) && l.isLogistic(); k++ {
		if intercepts[k] = math.Log(l.means[k]); len(l.means) == 1 {
			intercepts[k] -= math.Log1p(-l.means[k])
		}
	}
	return intercepts
}

// newModel returns the Model with the given coefficients of Z and intercepts, which are on the scale of the scores.
func (l *loss) newModel(coefficients [][]float64, intercepts []float64) *Model {
	if !l.isLogistic() {
		intercepts = l.means
	}
	return l.design.newModel(coefficients, intercepts, l.scale)
}

func (l *loss) updateProbabilities(scores [][]float64) {
	if len(scores) == 1 {
		unweighted := scores[0]
		if l.design.isWeighted {
			unweighted = l.scratch
			kernel.MultiplyElements(scores[0], l.inverseRootWeights, unweighted)
		}
		kernel.ComputeSigmoid(unweighted, l.probabilities[0])
		return
	}
	if l.design.isWeighted {
		for k, vector := range scores {
			kernel.MultiplyElements(vector, l.inverseRootWeights, l.probabilities[k])
		}
		scores = l.probabilities
	}
	kernel.ComputeSoftmax(scores, l.probabilities, l.scratch)
}

// computeGradients sets gradients[k][i] to the derivative of the loss by scores[k][i].
func (l *loss) computeGradients(scores, gradients [][]float64) {
	if l.isLogistic() {
		l.updateProbabilities(scores)
	}
	for k, gradient := range gradients {
		switch {
		case !l.isLogistic():
			copy(gradient, scores[k])
		case l.design.isWeighted:
			kernel.MultiplyElements(l.probabilities[k], l.design.rootWeights, gradient)
		default:
			copy(gradient, l.probabilities[k])
		}
		kernel.Axpy(-1, l.targets[k], gradient)
	}
}

// minCurvature keeps the Hessian positive definite where probabilities round to 0 or 1.
const minCurvature = 1e-12

// computeCurvatures sets curvatures[i] to the second derivative of a logistic loss by
// scores[k][i], at the scores last passed to computeGradients.
func (l *loss) computeCurvatures(k int, curvatures []float64) {
	kernel.ShiftScale(l.probabilities[k], 1, -1, curvatures)
	kernel.MultiplyElements(curvatures, l.probabilities[k], curvatures)
	kernel.ShiftScale(curvatures, -minCurvature, 1, curvatures)
}

// computeRowCurvatures describes each row's Hessian H by its scores, at the scores last passed
// to computeGradients: fractions[i] of its nonzero eigenvalues are taken to be curvatures[i], and
// the rest zero, which matches tr(H) and tr(H²). A row between just two of many classes has rank 1.
func (l *loss) computeRowCurvatures() (curvatures, fractions []float64) {
	n := l.design.rowCount
	curvatures, fractions = slices.Repeat([]float64{1}, n), slices.Repeat([]float64{1}, n)
	if len(l.probabilities) == 1 {
		l.computeCurvatures(0, curvatures)
	}
	if len(l.probabilities) <= 1 {
		return curvatures, fractions
	}
	vectors := kernel.NewVectors(4, n)
	traces, squaredNorms, earlierSquares, squares := vectors[0], vectors[1], vectors[2], vectors[3]
	for k, probabilities := range l.probabilities {
		l.computeCurvatures(k, l.scratch)
		kernel.Axpy(1, l.scratch, traces)
		kernel.MultiplyElements(l.scratch, l.scratch, l.scratch)
		kernel.Axpy(1, l.scratch, squaredNorms)
		kernel.MultiplyElements(probabilities, probabilities, squares)
		kernel.MultiplyElements(squares, earlierSquares, l.scratch)
		kernel.Axpy(2, l.scratch, squaredNorms)
		kernel.Axpy(1, squares, earlierSquares)
	}
	maxRank := float64(len(l.probabilities) - 1)
	for i, trace := range traces {
		curvatures[i] = squaredNorms[i] / trace
		fractions[i] = trace / (curvatures[i] * maxRank)
	}
	return curvatures, fractions
}

// estimateLeaveOneOutLoss returns the negative log-likelihood, up to a constant, of the
// approximate leave-one-out scores, scores[k][i] + influences[i] × gradients[k][i] (Rad and
// Maleki, 2020). influences[i] is zᵢᵀ H⁻¹ zᵢ for the Hessian H of the objective without row i.
// It overwrites probabilities.
func (l *loss) estimateLeaveOneOutLoss(scores, gradients [][]float64, influences []float64) float64 {
	heldOut := kernel.NewVectors(len(scores), l.design.rowCount)
	for k, vector := range heldOut {
		kernel.MultiplyElements(gradients[k], influences, vector)
		kernel.Axpy(1, scores[k], vector)
	}
	if !l.isLogistic() {
		return convertToGaussianLoss(kernel.ComputeSquaredDistance(heldOut[0], l.targets[0]), l.design.rowCount)
	}
	// The floor keeps one outlier from deciding the penalty.
	const minProbability = 1e-6
	l.updateProbabilities(heldOut)
	total, logarithms := 0.0, kernel.GetLogTable()
	for i, label := range l.labels {
		probability := l.probabilities[min(label, len(scores)-1)][i]
		if len(scores) == 1 && label == 0 {
			probability = 1 - probability
		}
		total -= l.design.rootWeights[i] * l.design.rootWeights[i] * logarithms.ComputeLog(probability+minProbability)
	}
	return total
}

// convertToGaussianLoss returns the negative log-likelihood, up to a constant, of residuals with that sum of squares.
func convertToGaussianLoss(sumOfSquares float64, rowCount int) float64 {
	return float64(rowCount) / 2 * math.Log(sumOfSquares+1e-300)
}

// estimateUniformCurvature returns the one curvature c that, given to every row, leaves a fit
// with the same degrees of freedom as the rows' own curvatures do. It also returns the
// influence of an average row. computeFreedom gives the degrees of freedom at a uniform curvature.
func (l *loss) estimateUniformCurvature(computeFreedom func(curvature float64) float64) (curvature, influence float64) {
	const maxIterations, tolerance = 20, 0.02
	curvatures, fractions := l.computeRowCurvatures()
	n := float64(len(curvatures))
	curvature = kernel.Dot(curvatures, fractions) / n
	for range maxIterations {
		influence = convertToInfluence(computeFreedom(curvature)/n, curvature)
		previous, sum := curvature, 0.0
		for i, value := range curvatures {
			sum += fractions[i] * value / (1 + value*influence)
		}
		// This solves c / (1 + c × influence) = sum / n.
		if curvature = sum / max(n-sum*influence, 1e-12*n); math.Abs(curvature-previous) <= tolerance*previous {
			break
		}
	}
	return curvature, convertToInfluence(computeFreedom(curvature)/n, curvature)
}

// convertToInfluence returns the influence of a row with that leverage, where all rows have that curvature.
func convertToInfluence(leverage, curvature float64) float64 {
	const minComplement = 1e-12
	if leverage > 1-minComplement {
		return 1 / (curvature * minComplement)
	}
	return leverage / (curvature * (1 - leverage))
}
