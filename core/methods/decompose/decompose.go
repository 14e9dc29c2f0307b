// Package decompose holds the unsupervised matrix decompositions, PCA and SPQR.
//
// They ignore row weights. A sparse column is never made dense: its mean is subtracted implicitly.
package decompose

import (
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
)

func newKeepParam(help string) estimator.Param {
	return estimator.Param{Name: "keep", Title: "Keep", Type: estimator.FeatureCount, Default: "0.98", Help: help}
}

func newCenterParam(help string) estimator.Param {
	return estimator.Param{Name: "center", Title: "Centre the columns", Type: estimator.Bool, Default: "true", Help: help}
}

// stoppingRule ends a decomposition at count dimensions, or at a fraction of the total sum of squares.
type stoppingRule struct {
	count    int
	fraction float64
}

func newStoppingRule(keep estimator.KeepAmount, columnCount int) stoppingRule {
	switch {
	case keep.Fraction == 1: // up to the numerical rank
		return stoppingRule{count: math.MaxInt, fraction: math.Inf(1)}
	case keep.Fraction > 0:
		return stoppingRule{count: math.MaxInt, fraction: keep.Fraction}
	case keep.Count > 0:
		return stoppingRule{count: keep.Count, fraction: math.Inf(1)}
	}
	return stoppingRule{count: keep.ResolveCount(columnCount), fraction: math.Inf(1)}
}

// isMet reports whether count dimensions that explain fraction are enough. The tolerance keeps rounding from
// deciding where a fraction is met exactly.
func (g stoppingRule) isMet(count int, fraction float64) bool {
	return count >= g.count || fraction >= g.fraction-1e-12
}

// isCount reports whether the number of dimensions is fixed in advance.
func (g stoppingRule) isCount() bool { return g.count != math.MaxInt }

// estimateKeptCount estimates how many dimensions a fit keeps, for cost estimates.
func estimateKeptCount(shape dataset.Shape, s estimator.Settings) float64 {
	gramSize, g := min(shape.RowCount, shape.ColumnCount), newStoppingRule(s.KeepAmount("keep"), int(shape.ColumnCount))
	if g.isCount() {
		return min(gramSize, float64(g.count))
	}
	return max(1, gramSize*min(1, g.fraction)*0.6)
}
