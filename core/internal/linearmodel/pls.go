package linearmodel

import (
	"context"
	"math"

	"pare/core/kernel"
	"pare/core/result"
)

// MaxPLSGramSize is the largest p at which one Gram matrix costs less than the passes over the rows that it replaces.
const MaxPLSGramSize = 128

// PLS is a fitted partial least squares regression. Its first k components are the fit for k.
type PLS struct {
	// Projection has one output for each component: its score.
	Projection Model `json:"projection"`
	// Weights[c] is component c's unit weight vector over the scaled columns.
	Weights []result.Numbers `json:"weights"`
	// Loadings[c][k] is the change in output k for one unit of score c, and TargetMeans[k] is that output's mean.
	Loadings    []result.Numbers `json:"loadings"`
	TargetMeans result.Numbers   `json:"targetMeans"`
	// Explained[c] is the fraction of the target's sum of squares that component c explains.
	Explained result.Numbers `json:"explained"`
}

// FitPLS fits up to componentCount components by Dayal and MacGregor's (1997) kernel
// algorithm, which gives the components of NIPALS without deflating Z. Classes are fitted
// as indicators. It stops early once no covariance with the target is left.
func FitPLS(ctx context.Context, d *Design, target Target, componentCount int) (*PLS, error) {
	r, p := d.newResponse(target), len(d.columns)
	m := &PLS{TargetMeans: r.means}
	covariances, scores := kernel.NewVectors(len(r.centered), p), kernel.NewVectors(1, d.rowCount)
	d.multiplyTransposed(r.centered, covariances)
	var gram, rotations, loadings [][]float64
	if d.isTall() && p <= MaxPLSGramSize {
		gram = d.computeGramRows(0, nil)
	}
	totalSum, designSum := r.computeSumOfSquares(), kernel.SumVector(d.squaredNorms)
	for len(rotations) < min(componentCount, p, d.rowCount-1) && ctx.Err() == nil {
		vectors := kernel.NewVectors(3, p)
		weights, rotation, loading := vectors[0], vectors[1], vectors[2]
		covariance, err := findDominantDirection(covariances, weights)
		if err != nil {
			return nil, err
		}
		if covariance <= 1e-12*math.Sqrt(totalSum*designSum) {
			break
		}
		// The rotation gives from Z the scores that the weights give from the deflated Z.
		overlaps := make([]float64, len(rotations))
		kernel.ComputeDots(weights, loadings, overlaps)
		kernel.ScaleVector(-1, overlaps)
		copy(rotation, weights)
		if kernel.AddCombination(overlaps, rotations, rotation); gram != nil {
			kernel.ComputeDots(rotation, gram, loading)
		} else {
			clear(scores[0])
			d.addProducts(vectors[1:2], scores)
			d.multiplyTransposed(scores, vectors[2:])
		}
		scoreSum := kernel.Dot(rotation, loading)
		if scoreSum <= rankTolerance*designSum*kernel.Dot(rotation, rotation) {
			break
		}
		kernel.ScaleVector(1/scoreSum, loading)
		targetLoadings := make([]float64, len(covariances))
		for k, vector := range covariances {
			targetLoadings[k] = kernel.Dot(rotation, vector) / scoreSum
			kernel.Axpy(-targetLoadings[k]*scoreSum, loading, vector)
		}
		m.Explained = append(m.Explained, kernel.Dot(targetLoadings, targetLoadings)*scoreSum/totalSum)
		kernel.ScaleVector(r.scale, targetLoadings)
		rotations, loadings = append(rotations, rotation), append(loadings, loading)
		m.Weights, m.Loadings = append(m.Weights, weights), append(m.Loadings, targetLoadings)
	}
	m.Projection = *d.newModel(rotations, make([]float64, len(rotations)), 1)
	return m, ctx.Err()
}

// findDominantDirection adds to direction, which is zero, the first right singular vector of the
// matrix with the given rows, with its largest element positive. It returns the singular value.
func findDominantDirection(rows [][]float64, direction []float64) (float64, error) {
	combination := []float64{1}
	if len(rows) > 1 {
		eigen, err := kernel.NewEigen(kernel.ComputeGram(kernel.ViewColumns(rows, len(direction))), len(rows))
		if err != nil {
			return 0, err
		}
		combination = eigen.ComputeVectors(1)[0]
	}
	kernel.AddCombination(combination, rows, direction)
	if low, high := kernel.FindMinMax(direction); -low > high*(1+tieTolerance) {
		kernel.ScaleVector(-1, direction)
	}
	return normalizeVector(direction), nil
}

// ComponentCount returns the number of fitted components.
func (m *PLS) ComponentCount() int { return len(m.Weights) }

// TruncateComponents returns the fit with at most count components. It shares memory with m.
func (m *PLS) TruncateComponents(count int) *PLS {
	count = min(count, m.ComponentCount())
	truncated := &PLS{m.Projection, m.Weights[:count], m.Loadings[:count], m.TargetMeans, m.Explained[:count]}
	truncated.Projection.Coefficients, truncated.Projection.Intercepts = m.Projection.Coefficients[:count], m.Projection.Intercepts[:count]
	return truncated
}

// CombineScores returns the outputs of BuildModel, given the scores of at least m's components on rowCount rows.
func (m *PLS) CombineScores(scores [][]float64, rowCount int) [][]float64 {
	outputs := kernel.NewVectors(len(m.TargetMeans), rowCount)
	for k, output := range outputs {
		kernel.ShiftScale(output, -m.TargetMeans[k], 1, output)
		for c, loadings := range m.Loadings {
			kernel.Axpy(loadings[k], scores[c], output)
		}
	}
	return outputs
}

// BuildModel returns the regression on all components. For classes its outputs estimate the indicators.
func (m *PLS) BuildModel() *Model {
	model := &Model{Means: m.Projection.Means, Deviations: m.Projection.Deviations, Intercepts: m.TargetMeans}
	for k := range m.TargetMeans {
		coefficients := make([]float64, len(model.Means))
		for c, rotation := range m.Projection.Coefficients {
			kernel.Axpy(m.Loadings[c][k], rotation, coefficients)
		}
		model.Coefficients = append(model.Coefficients, coefficients)
	}
	return model
}

// ComputeVIP returns each column's variable importance in projection (Chong and Jun,
// 2005). The mean of their squares is 1, unless there is no component.
func (m *PLS) ComputeVIP() []float64 {
	scores, total := make([]float64, len(m.Projection.Means)), kernel.SumVector(m.Explained)
	for c, weights := range m.Weights {
		for j, weight := range weights {
			scores[j] += m.Explained[c] / total * weight * weight
		}
	}
	for j, score := range scores {
		scores[j] = math.Sqrt(float64(len(scores)) * score)
	}
	return scores
}
