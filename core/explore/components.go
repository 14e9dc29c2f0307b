package explore

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mathext"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/methods/decompose"
	"pare/core/table"
	"pare/core/table/prepare"
	"pare/core/task"
)

// Settings configure FetchModel.
type Settings struct {
	// Scaling is a pipeline, such as one of Scalings.
	Scaling string
	// Components is the number of components with which T² and Q are computed, or 0 for the default.
	Components int
}

// Model is a principal component analysis of the rows in view.
type Model struct {
	settings Settings
	// Steps is the title of the preprocessing pipeline, or "".
	Steps   string
	Notices []string
	// Columns names the inputs of PCA, in which each level or word is a column.
	Columns Names
	// VarianceRatios holds the explained variance ratio of every computed component. The model has the first KeptCount.
	VarianceRatios []float64
	KeptCount      int
	// Loadings[k][j] and Scores[k][i] are for the kept components, or the first three if that is more.
	Loadings, Scores []Vector
	// T2 is each row's squared distance from the centre within the model, in
	// standard deviations, and Q its squared distance from the model.
	T2, Q Vector
	// QRootMean and QRootDeviation estimate the mean and standard deviation of the cube root of Q. They come from the
	// median and the MAD, so that a gross outlier cannot mask itself.
	QRootMean, QRootDeviation float64
	// RowNumbers holds each row's 1-based number in the table before any row was excluded.
	RowNumbers Vector
	// IDs holds the cells of the column IDName, if the table has an identifier.
	IDName string
	IDs    Names
	// Preparation describes the table's exclusions, filters and derived columns.
	Preparation prepare.Report
}

// fitModel returns the model of env's table, which s was fitted on.
func (s *fittedPCA) fitModel(ctx context.Context, env *task.Env, in Settings) (*Model, error) {
	m := &Model{settings: in, Preparation: env.Preparation, Notices: s.notices, Columns: s.scaled.ColumnNames(), RowNumbers: make(Vector, s.scaled.RowCount)}
	m.Preparation.ForcedNames, m.Preparation.Labels = nil, nil // forcing applies only to models
	if len(s.steps) > 0 {
		m.Steps = s.steps.Title()
	}
	for k := range s.pca.Loadings {
		m.VarianceRatios = append(m.VarianceRatios, s.pca.Variances[k]/s.pca.Total)
	}
	if m.KeptCount = min(in.Components, len(m.VarianceRatios)); m.KeptCount < 1 {
		m.KeptCount = chooseComponentCount(m.VarianceRatios)
	}
	scores, err := s.pca.ModelAt(max(3, m.KeptCount)).(estimator.Transformer).Transform(ctx, s.scaled.Features)
	if err != nil {
		return nil, err
	}
	for k, values := range scores.ColumnVectors() {
		m.Scores, m.Loadings = append(m.Scores, values), append(m.Loadings, s.pca.Loadings[k])
	}
	m.measureDistances(s.scaled, s.pca)
	for i := range m.RowNumbers {
		m.RowNumbers[i] = float64(env.Table.SourceRow(i) + 1)
	}
	if env.Table.FindByRole(table.Identifier) != nil {
		m.IDName, m.IDs = env.Table.RowIDs()
	}
	return m, nil
}

// chooseComponentCount returns the count, from 2 to 5, that explains 80 % of the variance. It leaves one component
// out if it can, so that Q is not zero.
func chooseComponentCount(ratios []float64) int {
	kept := 2
	for kept < min(5, len(ratios)) && kernel.SumVector(ratios[:kept]) < 0.8 {
		kept++
	}
	return max(1, min(kept, len(ratios)-1))
}

// measureDistances sets T2, Q and the distribution of Q. Q is the squared norm minus the squared scores, so no
// residual matrix is allocated.
func (m *Model) measureDistances(d *dataset.Dataset, pca *decompose.PCA) {
	m.T2, m.Q = make(Vector, d.RowCount), computeSquaredNorms(d, pca.Means)
	for k, scores := range m.Scores[:m.KeptCount] {
		for i, score := range scores {
			m.T2[i] += score * score / pca.Variances[k]
			if m.Q[i] -= score * score; m.Q[i] < 0 {
				m.Q[i] = 0
			}
		}
	}
	if kernel.SumVector(m.VarianceRatios[:m.KeptCount]) > 1-1e-10 { // only rounding is left
		clear(m.Q)
	}
	roots := make([]float64, d.RowCount)
	for i, q := range m.Q {
		roots[i] = math.Cbrt(q)
	}
	m.QRootMean = computeMedian(roots)
	for i, root := range roots {
		roots[i] = math.Abs(root - m.QRootMean)
	}
	m.QRootDeviation = computeMedian(roots) / computeNormalQuantile(0.75)
}

func computeMedian(values []float64) float64 {
	return stats.SummarizeValues(values).ComputeQuantiles(0.5)[0]
}

func computeNormalQuantile(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) }

// computeSquaredNorms returns each row's squared distance from the means.
func computeSquaredNorms(d *dataset.Dataset, means []float64) Vector {
	norms, zeroRowNorm := make(Vector, d.RowCount), 0.0
	for j, mean := range means {
		c := &d.Columns[j]
		if c.Sparse {
			zeroRowNorm += mean * mean
			for k, v := range c.Values {
				norms[c.Index[k]] += v * (v - 2*mean)
			}
			continue
		}
		for i, v := range c.Values {
			norms[i] += (v - mean) * (v - mean)
		}
	}
	kernel.ShiftScale(norms, -zeroRowNorm, 1, norms)
	return norms
}

// ComputeLimits returns the quantiles of T² and Q at level, in (0, 1), for normally distributed rows. Either is NaN
// if its distribution is degenerate.
//
// The rows were fitted, so T² follows a scaled beta distribution (Tracy, Young and Mason, 1992) and not the F
// distribution of new rows. The cube root of Q is approximately normal (Hubert, Rousseeuw and Vanden Branden, 2005).
func (m *Model) ComputeLimits(level float64) (t2, q float64) {
	n, k := float64(len(m.T2)), float64(m.KeptCount)
	t2, q = math.NaN(), math.NaN()
	if n-k > 1 {
		t2 = (n - 1) * (n - 1) / n * mathext.InvRegIncBeta(k/2, (n-k-1)/2, level)
	}
	if m.QRootDeviation > 1e-6*m.QRootMean {
		q = math.Pow(m.QRootMean+m.QRootDeviation*computeNormalQuantile(level), 3)
	}
	return t2, q
}

// FindOutliers returns the indices of the rows that exceed the T² limit, the Q limit, and both, at level.
func (m *Model) FindOutliers(level float64) (t2, q, both []int) {
	limitT2, limitQ := m.ComputeLimits(level)
	for i := range m.T2 {
		beyondT2, beyondQ := m.T2[i] > limitT2, m.Q[i] > limitQ
		if beyondT2 {
			t2 = append(t2, i)
		}
		if beyondQ {
			q = append(q, i)
		}
		if beyondT2 && beyondQ {
			both = append(both, i)
		}
	}
	return t2, q, both
}
