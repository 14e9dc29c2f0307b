package ensemble

import (
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
)

// The constants of this file are seconds in WebAssembly, fitted to timings of tables from 60 to
// 40,000 rows and from 1 to 6,000 columns. The estimates include the binning, which later fits on
// the same fold reuse.

func estimateBinningSeconds(shape dataset.Shape) float64 {
	return shape.ColumnCount*(2.5e-6+shape.RowCount*1e-8) + shape.CellCount*7e-8
}

// treeCosts holds the seconds per sample and level, and per leaf: a constant, and a term per candidate column.
type treeCosts struct{ perSample, perSampleCandidate, perLeaf, perLeafCandidate float64 }

func (c treeCosts) estimateSeconds(sampleCount, leafCount float64, candidateCount int) float64 {
	candidates := float64(candidateCount)
	return sampleCount*math.Log2(1+leafCount)*(c.perSample+candidates*c.perSampleCandidate) + leafCount*(c.perLeaf+candidates*c.perLeafCandidate)
}

func estimateForestSeconds(shape dataset.Shape, s estimator.Settings) float64 {
	costs := treeCosts{2e-8, 1.5e-8, 5e-7, 4e-8}
	switch shape.ClassCount {
	case 0:
		costs = treeCosts{1e-8, 6e-9, 7e-7, 6e-8}
	case 1, 2:
		costs = treeCosts{1.4e-8, 4e-9, 1.7e-7, 1.6e-8}
	}
	options := readForestOptions(shape, s)
	sampleCount, cellCount := shape.RowCount*options.sampleFraction, math.Pow(float64(computeBinLimit(int(shape.RowCount))), shape.ColumnCount)
	leafCount := min(sampleCount/max(float64(options.minLeafRows), float64(options.minSplitRows)/2), cellCount, math.Exp2(float64(options.maxDepth)))
	return estimateBinningSeconds(shape) + float64(options.treeCount)*costs.estimateSeconds(sampleCount, leafCount, options.candidateCount)
}

func estimateBoostingSeconds(shape dataset.Shape, s estimator.Settings) float64 {
	options := readBoostingOptions(shape, s)
	sampleCount, treeCount := shape.RowCount*options.sampleFraction, options.roundCount*countOutputs(int(shape.ClassCount))
	leafCount := min(sampleCount/(1.5*float64(options.minLeafRows)), math.Exp2(float64(options.maxDepth)))
	// Sparse columns have few bins, and few splits that leave enough rows on each side.
	densityFactor := 0.35 + 0.65*shape.CellCount/max(1, shape.RowCount*shape.ColumnCount)
	return estimateBinningSeconds(shape) + densityFactor*float64(treeCount)*treeCosts{1.2e-8, 1.8e-9, 5e-7, 9e-8}.estimateSeconds(sampleCount, leafCount, options.candidateCount)
}
