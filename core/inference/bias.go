package inference

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pare/core/estimator"
	"pare/core/metric"
	"pare/core/resample"
)

const bootstrapDrawCount = 400

// BlockSums holds one candidate's sums by bootstrap block: those that a draw chooses by, and those that score its choice.
type BlockSums struct {
	Choosing, Scoring []metric.Accumulator
}

// CorrectSelectionBias estimates what a candidate will score on new rows, given that it
// was chosen by these scores: bootstrap bias correction (Tsamardinos, Greasidou and
// Borboudakis, 2018). Each draw of blocks of rows makes the choice again, and the
// blocks left out of the draw score what it chose.
//
// choose receives the candidates' utilities on a draw, which it may overwrite, and returns an index.
func CorrectSelectionBias(plan *resample.Plan, candidates []BlockSums, m *metric.Metric, choose func(utilities []float64) int) Interval {
	var testedBlocks []int
	for b, sums := range candidates[0].Choosing {
		if sums.RowCount() > 0 {
			testedBlocks = append(testedBlocks, b)
		}
	}
	pooled := metric.NewAccumulator(&plan.Data.Target)
	computeWeightedScore := func(blocks []metric.Accumulator, weights []float64) float64 {
		clear(pooled)
		for k, weight := range weights {
			if weight > 0 {
				pooled.AddScaled(weight, blocks[testedBlocks[k]])
			}
		}
		return m.Compute(pooled, plan.PositiveClass)
	}
	rng, blockCount := estimator.NewRand(plan.Seed, "bootstrap"), len(testedBlocks)
	inBag, outOfBag, utilities := make([]float64, blockCount), make([]float64, blockCount), make([]float64, len(candidates))
	var scores []float64
	for range bootstrapDrawCount {
		clear(inBag)
		for range blockCount {
			inBag[rng.IntN(blockCount)]++
		}
		for b, count := range inBag {
			outOfBag[b] = 1 - min(1, count)
		}
		for i := range candidates {
			utilities[i] = m.ToUtility(computeWeightedScore(candidates[i].Choosing, inBag))
		}
		if floats.HasNaN(utilities) {
			continue
		}
		if score := computeWeightedScore(candidates[choose(utilities)].Scoring, outOfBag); !math.IsNaN(score) && !pooled.IsDegenerate() {
			scores = append(scores, score)
		}
	}
	if len(scores) == 0 {
		return undefinedInterval
	}
	slices.Sort(scores)
	tailCount := int(Alpha / 2 * float64(len(scores)))
	return Interval{floats.Sum(scores) / float64(len(scores)), scores[tailCount], scores[len(scores)-1-tailCount], math.NaN()}
}
