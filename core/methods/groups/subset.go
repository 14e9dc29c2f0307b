package groups

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"pare/core/kernel"
	"pare/core/table"
)

const (
	// TargetRecall is the mean recall over clusters at which columns reproduce a clustering.
	TargetRecall = 0.98
	// Forward selection chooses at most maxSubsetSize of the maxCandidateCount columns
	// that differ most between clusters, on at most subsetRows rows.
	maxSubsetSize     = 20
	maxCandidateCount = 50
	subsetRows        = 1500
	// minRecallGain is the gain in recall that is worth further columns, and
	// maxStalledSteps the number of steps without it that ends the selection.
	minRecallGain   = 0.01
	maxStalledSteps = 3
)

// SelectionStep is one selected column, and the mean recall over clusters that it and the earlier ones reach.
type SelectionStep struct {
	Column int
	Recall float64
}

// candidate is the encoded form of one input column.
type candidate struct {
	column      int
	coordinates [][]float64
	// betweenFraction is the fraction of its variance that lies between clusters.
	betweenFraction float64
}

// SelectColumns returns a smallest set of columns that reproduces labels, the
// clusters of the rows, by linear discriminant analysis: a forward selection,
// followed by the removal of columns that later ones made redundant. If no set
// reaches TargetRecall, it returns the smallest that comes near the best recall.
// Recall is measured on the rows that the selection saw.
func SelectColumns(ctx context.Context, columns []table.Column, labels []int, rng *rand.Rand) ([]SelectionStep, error) {
	encoding := FitEncoding(columns, len(labels))
	if len(encoding) == 0 {
		return nil, errNoVariation
	}
	s, err := drawSample(ctx, encoding, columns, len(labels), subsetRows, rng)
	if err != nil {
		return nil, err
	}
	clusters := groupByLabel(table.TakeElements(labels, s.rows))
	remaining := s.listCandidates(clusters)
	var selected []candidate
	size, recall := 0, 0.0
	for len(remaining) > 0 && len(selected) < min(maxSubsetSize, size+maxStalledSteps) && recall < TargetRecall && ctx.Err() == nil {
		best, minLoss, bestRecall := 0, math.Inf(1), 0.0
		for index, next := range remaining {
			if nextRecall, loss := scoreSubset(append(selected, next), clusters); loss < minLoss*(1-1e-9) {
				best, minLoss, bestRecall = index, loss, nextRecall
			}
		}
		selected = append(selected, remaining[best])
		remaining = slices.Delete(remaining, best, best+1)
		if bestRecall >= min(TargetRecall, recall+minRecallGain) {
			size, recall = len(selected), bestRecall
		}
	}
	selected = selected[:size]
	for index := size - 2; index >= 0; index-- {
		fewer := slices.Delete(slices.Clone(selected), index, index+1)
		if fewerRecall, _ := scoreSubset(fewer, clusters); fewerRecall >= min(TargetRecall, recall) {
			selected = fewer
		}
	}
	steps := make([]SelectionStep, len(selected))
	for index := range steps {
		steps[index].Column = selected[index].column
		steps[index].Recall, _ = scoreSubset(selected[:index+1], clusters)
	}
	return steps, ctx.Err()
}

func (s *sample) listCandidates(clusters [][]int) (candidates []candidate) {
	for start, end := range s.encoding.iterateColumns {
		between, total := 0.0, 1e-300
		for _, values := range s.exact[start:end] {
			total += kernel.Dot(values, values)
			for _, rows := range clusters {
				sum := kernel.SumVector(table.TakeElements(values, rows))
				between += sum * sum / float64(len(rows))
			}
		}
		candidates = append(candidates, candidate{s.encoding[start].Column, s.exact[start:end], math.Round(1e9*between/total) / 1e9})
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.betweenFraction, a.betweenFraction) })
	return candidates[:min(len(candidates), maxCandidateCount)]
}

// scoreSubset fits a linear discriminant on the candidates, and returns its mean recall
// over clusters and a smooth form of its error, which tells apart subsets of equal recall.
func scoreSubset(subset []candidate, clusters [][]int) (recall, loss float64) {
	var coordinates [][]float64
	for _, c := range subset {
		coordinates = append(coordinates, c.coordinates...)
	}
	rowCount, dimension := len(coordinates[0]), len(coordinates)
	points := slices.Collect(slices.Chunk(kernel.TransposeColumns(coordinates, rowCount), dimension))
	scatters, means := make([]scatter, len(clusters)), make([][]float64, len(clusters))
	for g, members := range gatherPoints(points, clusters) {
		scatters[g] = computeScatter(members)
		means[g] = scatters[g].mean
	}
	whitener := invertCholesky(poolCovariance(scatters...), dimension)
	whitenedMeans, weights := kernel.NewVectors(len(means), dimension), kernel.NewVectors(len(means), dimension)
	whitenPoints(whitenedMeans, means, whitener)
	kernel.MulMatrices(kernel.ViewRows(weights, dimension), kernel.ViewRows(whitenedMeans, dimension), kernel.ViewRowMajor(whitener, dimension, dimension))
	scores := kernel.NewVectors(len(clusters), rowCount) // log posteriors, up to a constant per row
	kernel.MulMatrices(kernel.ViewColumns(scores, rowCount), kernel.ViewColumns(coordinates, rowCount), kernel.ViewColumns(weights, dimension))
	for g, mean := range whitenedMeans {
		kernel.ShiftScale(scores[g], kernel.Dot(mean, mean)/2-math.Log(scatters[g].count), 1, scores[g])
	}
	for g, rows := range clusters {
		weight := 1 / float64(len(rows)*len(clusters))
		for _, i := range rows {
			maxOther := math.Inf(-1)
			for other, values := range scores {
				if other != g && values[i] > maxOther {
					maxOther = values[i]
				}
			}
			margin := scores[g][i] - maxOther
			if loss += weight / (1 + math.Exp(margin)); margin > 1e-9 {
				recall += weight
			}
		}
	}
	return math.Round(1e9*recall) / 1e9, loss
}
