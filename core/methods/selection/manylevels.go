package selection

import (
	"context"
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

const (
	// maxUncorrectedLevelCount is the largest level count with which a categorical column keeps the
	// published, uncorrected score, as in Weka.
	maxUncorrectedLevelCount = 25
	permutationCount         = 20
	// minStandardScore is the number of standard deviations by which a score must exceed chance.
	minStandardScore = 4
	// negligibleBiasFraction is the fraction of a score below which its bias is left in.
	negligibleBiasFraction = 0.01
)

// correctForChance returns score minus its mean under random permutations of the classes, or 0 if
// the difference is not significant. That mean grows with the level count, so a postcode would
// otherwise outrank real predictors. It is to categorical columns what the MDL test of a cut is
// to numeric ones. t is overwritten.
func (b *discretizedData) correctForChance(c *discretizedColumn, score float64, t *contingencyTable, measure func(*contingencyTable) float64) float64 {
	rng, order := estimator.NewRand(0, "permutation"), dataset.ListIndices(len(b.classes))
	var mean, meanSquare float64
	for range permutationCount {
		rng.Shuffle(len(order), func(i, k int) { order[i], order[k] = order[k], order[i] })
		t.crossTabulate(c, table.TakeElements(b.classes, order), b.classTotals, table.TakeElements(b.weights, order))
		permuted := measure(t)
		mean, meanSquare = mean+permuted/permutationCount, meanSquare+permuted*permuted/permutationCount
	}
	switch {
	case score-mean <= minStandardScore*math.Sqrt(max(0, meanSquare-mean*mean))+tieTolerance*score:
		return 0
	case mean < negligibleBiasFraction*score:
		return score
	}
	return score - mean
}

// findManyLevelNoise reports, per column, whether it has many levels and no significant association
// with the target. Multivariate methods would fit such a column: in ReliefF the few rows that share a
// level become each other's neighbors, and a linear model has a free coefficient for each level.
func findManyLevelNoise(ctx context.Context, d *dataset.Dataset) ([]bool, error) {
	statistics, err := computeFStatistics(ctx, d)
	if err != nil {
		return nil, err
	}
	isNoise, criticalValue := make([]bool, len(d.Columns)), computeCriticalF(d, minStandardScore)
	for j := range isNoise {
		isNoise[j] = len(d.Columns[j].Levels) > maxUncorrectedLevelCount && statistics[j] <= criticalValue
	}
	return isNoise, nil
}
