package ensemble

import (
	"context"
	"math"
	"math/rand/v2"

	"pare/core/table"
)

// forestOptions holds the hyperparameters of a random forest.
type forestOptions struct {
	treeOptions
	treeCount int
	// sampleFraction is the probability that a row of average weight is in a tree's sample.
	sampleFraction float64
}

const (
	// bootstrapFraction is the expected fraction of distinct rows in a bootstrap sample.
	bootstrapFraction = 1 - 1/math.E
	// maxSampleFraction leaves every row out of bag for some trees.
	maxSampleFraction = 0.85
	maxTreeDepth      = 64
)

// newForestOptions returns the defaults: deep trees and Breiman's numbers of candidate columns, with
// three exceptions. A wide classification draws up to 2√columnCount candidates, since few of its
// columns may be relevant. A very wide regression draws 12√columnCount, for speed. The nodes of a
// long table grow with rowCount, which bounds a tree at a few thousand leaves.
func newForestOptions(rowCount, columnCount int, isRegression, hasRandomThresholds bool) forestOptions {
	root := math.Sqrt(float64(columnCount))
	options := forestOptions{treeCount: 100, sampleFraction: bootstrapFraction, treeOptions: treeOptions{
		maxDepth: maxTreeDepth, minSplitRows: 2, minLeafRows: 1, hasRandomThresholds: hasRandomThresholds,
		candidateCount: min(max(int(root), columnCount/6), int(2*root)),
	}}
	if isRegression {
		options.minSplitRows, options.candidateCount = 3, min((columnCount+2)/3, int(12*root))
	}
	if hasRandomThresholds {
		options.sampleFraction, options.candidateCount = maxSampleFraction, 2*options.candidateCount
	}
	options.minSplitRows = max(options.minSplitRows, rowCount/5000)
	return options
}

// Forest is a fitted random forest.
type Forest struct {
	Trees
	// ClassCount is 0 for regression. With two classes a leaf holds the probability of the second.
	ClassCount int `json:"classCount,omitempty"`
	// A regression predicts Offset + Scale × the mean of the leaves.
	Offset float64 `json:"offset,omitempty"`
	Scale  float64 `json:"scale,omitempty"`

	outOfBag []float64
}

// OutOfBagPredictions returns, in the layout of the forest's predictions, each training row's
// prediction by the trees that were grown without it, or NaN if there is no such tree. It is
// nil for a forest that was loaded or truncated: a saved model holds nothing about single rows.
func (f *Forest) OutOfBagPredictions() []float64 { return f.outOfBag }

// predictRows returns one value per row for regression, and otherwise ClassCount probabilities per row.
func (f *Forest) predictRows(ctx context.Context, columns []table.Column, rowCount int) ([]float64, error) {
	sums, err := f.sumLeaves(ctx, columns, rowCount, countOutputs(f.ClassCount))
	if err != nil {
		return nil, err
	}
	return f.averageLeaves(sums, func(int) float64 { return float64(len(f.Roots)) }), nil
}

// countOutputs returns the number of values that the trees give for a row.
func countOutputs(classCount int) int {
	if classCount > 2 {
		return classCount
	}
	return 1
}

// averageLeaves converts sums of leaves to predictions, overwriting sums.
func (f *Forest) averageLeaves(sums []float64, countTrees func(row int) float64) []float64 {
	if f.ClassCount > 2 {
		normalizeRows(sums, f.ClassCount)
		return sums
	}
	for row := range sums {
		if sums[row] /= countTrees(row); f.ClassCount == 0 {
			sums[row] = f.Offset + f.Scale*sums[row]
		}
	}
	return expandBinaryProbabilities(sums, f.ClassCount)
}

// normalizeRows scales each run of width values to a sum of 1.
func normalizeRows(values []float64, width int) {
	for ; len(values) > 0; values = values[width:] {
		total := 0.0
		for _, value := range values[:width] {
			total += value
		}
		for k := range width {
			values[k] /= total
		}
	}
}

// expandBinaryProbabilities turns the probabilities of the last class into those of both classes
// if classCount is 2. It returns other values unchanged.
func expandBinaryProbabilities(values []float64, classCount int) []float64 {
	if classCount != 2 {
		return values
	}
	probabilities := make([]float64, 2*len(values))
	for row, probability := range values {
		probabilities[2*row], probabilities[2*row+1] = 1-probability, probability
	}
	return probabilities
}

// forestLeaves builds a forest's leaves and accumulates its out-of-bag predictions.
type forestLeaves struct {
	// targets[i] is the standardized value or the class of row i; for two classes or one, 1 marks the last class.
	targets, weights []float64
	classWeights     []float64
	outOfBagSums     []float64
	outOfBagCounts   []float64
	gini             *giniScanner
}

func (l *forestLeaves) isPure(samples []sample) bool {
	first := l.targets[samples[0]]
	for _, row := range samples[1:] {
		if l.targets[row] != first {
			return false
		}
	}
	return true
}

func (l *forestLeaves) buildLeaf(t *Trees, inBag, outOfBag []sample) int {
	offset := len(t.Values)
	switch {
	case l.classWeights != nil && l.isPure(inBag):
		offset = int(l.targets[inBag[0]]) * t.LeafWidth
	case t.LeafWidth > 1:
		l.gini.sumClassWeights(l.classWeights, inBag)
		normalizeRows(l.classWeights, t.LeafWidth)
		for _, probability := range l.classWeights {
			t.Values = append(t.Values, float32(probability))
		}
	default:
		sum, weight := 0.0, 0.0
		for _, row := range inBag {
			sum += l.weights[row] * l.targets[row]
			weight += l.weights[row]
		}
		t.Values = append(t.Values, float32(sum/weight))
	}
	addLeaf(l.outOfBagSums, t.LeafWidth, outOfBag, t.Values[offset:][:t.LeafWidth])
	for _, row := range outOfBag {
		l.outOfBagCounts[row]++
	}
	return offset
}

// fitForest grows each tree on a sample without replacement. A row's weight acts first on its
// probability of being sampled, as in a weighted bootstrap, since a pure leaf ignores weights;
// the sampled row is then weighted by its weight over that probability.
func fitForest(ctx context.Context, p *problem, options forestOptions, rng *rand.Rand) (*Forest, error) {
	forest, outputCount := &Forest{ClassCount: p.classCount}, countOutputs(p.classCount)
	leaves := &forestLeaves{
		weights: p.normalizeWeights(), outOfBagSums: make([]float64, p.rowCount*outputCount), outOfBagCounts: make([]float64, p.rowCount),
	}
	g := newGrower(p, options.treeOptions, leaves, rng)
	if p.labels == nil {
		leaves.targets, forest.Offset, forest.Scale = p.standardizeValues(leaves.weights)
	} else {
		prepareClasses(g, leaves, p)
	}
	probabilities, gradients := make([]float64, p.rowCount), make([]float64, p.rowCount)
	for i, weight := range leaves.weights {
		if weight > 0 {
			probabilities[i] = min(1-math.Pow(1-options.sampleFraction, weight), max(options.sampleFraction, maxSampleFraction))
			probabilities[i] = max(probabilities[i], 0x1p-32)
			leaves.weights[i] /= probabilities[i]
			gradients[i] = leaves.weights[i] * leaves.targets[i]
		}
	}
	g.quantizeGradients(gradients, leaves.weights)
	if p.classCount > 2 {
		g.gini = newGiniScanner(p, g.pairs)
		leaves.gini = g.gini
	}
	for range options.treeCount {
		g.drawRows(probabilities)
		if err := g.growTree(ctx); err != nil {
			return nil, err
		}
	}
	forest.Trees = g.finishTrees()
	forest.outOfBag = forest.averageLeaves(leaves.outOfBagSums, func(row int) float64 { return leaves.outOfBagCounts[row] })
	return forest, nil
}

// prepareClasses sets the targets, and starts the leaf values with one leaf per class that all pure leaves share.
func prepareClasses(g *grower, leaves *forestLeaves, p *problem) {
	leaves.targets, leaves.classWeights = make([]float64, p.rowCount), make([]float64, p.classCount)
	for i, label := range p.labels {
		leaves.targets[i] = float64(label + max(0, 2-p.classCount))
	}
	if p.classCount <= 2 {
		g.trees.Values = []float32{0, 1}
		return
	}
	for k := range g.classSums {
		g.classSums[k] = make([]float64, p.classCount)
	}
	g.trees.LeafWidth, g.trees.Values = p.classCount, make([]float32, p.classCount*p.classCount)
	for class := range p.classCount {
		g.trees.Values[class*p.classCount+class] = 1
	}
}
