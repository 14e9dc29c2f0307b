package ensemble

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// problem is a training set. Exactly one of labels and values is not nil.
type problem struct {
	columns  []*binnedColumn
	rowCount int
	// labels[i] is the class of row i, in [0, classCount).
	labels     []int
	classCount int
	values     []float64
	// weights is nil if every row has weight 1. Otherwise none is negative, and one is positive.
	weights []float64
}

// normalizeWeights returns the row weights scaled to a mean of 1 over those that are positive.
func (p *problem) normalizeWeights() []float64 {
	if p.weights == nil {
		return slices.Repeat([]float64{1}, p.rowCount)
	}
	total, positiveCount := 0.0, 0.0
	for _, weight := range p.weights {
		if total += weight; weight > 0 {
			positiveCount++
		}
	}
	weights := make([]float64, p.rowCount)
	for i, weight := range p.weights {
		weights[i] = weight / (total / positiveCount)
	}
	return weights
}

// standardizeValues returns (p.values − offset) / scale, in [-1, 1], with the weighted mean as
// offset. Leaves are float32, which could hold neither a large offset nor an extreme scale.
func (p *problem) standardizeValues(weights []float64) (targets []float64, offset, scale float64) {
	total := 0.0
	for i, value := range p.values {
		if total += weights[i]; weights[i] > 0 {
			offset += (value - offset) * (weights[i] / total)
		}
	}
	for _, value := range p.values {
		scale = max(scale, math.Abs(value-offset))
	}
	targets = make([]float64, p.rowCount)
	if scale > 0 {
		for i, value := range p.values {
			targets[i] = (value - offset) / scale
		}
	}
	return targets, offset, scale
}

// treeOptions limits the growth of each tree.
type treeOptions struct {
	maxDepth int
	// minSplitRows is the size of the smallest node that is split, and minLeafRows of the smallest child.
	minSplitRows, minLeafRows int
	// candidateCount is the number of columns drawn for each node or, if hasFixedCandidates, for each tree.
	candidateCount      int
	hasFixedCandidates  bool
	hasRandomThresholds bool
	// l2Penalty is added to the weight of each leaf.
	l2Penalty float64
}

// leafBuilder is the part of growing a tree that differs between a forest and boosting.
type leafBuilder interface {
	// isPure reports whether no split of the samples can improve the fit.
	isPure(samples []sample) bool
	// buildLeaf appends the leaf's values to trees.Values if needed, and returns their offset.
	buildLeaf(trees *Trees, inBag, outOfBag []sample) int
}

// sampleRange is the in-bag or the out-of-bag part of a node, as indices into the buffer of the
// node's depth. Slices would cost a write barrier each while the garbage collector runs.
type sampleRange struct {
	start, end int
	sum        gradientPair
}

func (r *sampleRange) rowCount() int { return r.end - r.start }

// getSamples returns the samples of r at depth. A split partitions them into the other buffer.
func (g *grower) getSamples(r *sampleRange, depth int) []sample {
	return g.buffers[depth&1][r.start:r.end]
}

func (g *grower) partitionRange(parent, left, right *sampleRange, depth int, codes []uint8, leftBins *binSet) {
	if parent.rowCount() > 0 {
		target := g.getSamples(parent, depth+1)
		count, sum := partitionSamples(target, g.getSamples(parent, depth), codes, leftBins), parent.sum
		if 2*count < len(target) {
			sum = sumPairs(g.pairs, target[:count])
		} else {
			sum -= sumPairs(g.pairs, target[count:])
		}
		*left, *right = sampleRange{parent.start, parent.start + count, sum}, sampleRange{parent.start + count, parent.end, parent.sum - sum}
	}
}

// node is a node that is yet to be grown.
type node struct {
	inBag, outOfBag sampleRange
	depth           int
	// histograms is nil, or has the histogram of each of the tree's fixed candidates.
	histograms []histogram
}

// grower grows trees depth first. After the first trees it allocates only to extend its output.
type grower struct {
	splitter
	treeOptions treeOptions
	trees       Trees
	leaves      leafBuilder

	// gradientScale and weightScale convert to the fixed point of pairs, whose sum is total.
	gradientScale, weightScale float64
	total                      gradientPair
	// allRows lists the training rows in order, and drawnRows with the inBagCount rows of the current sample first.
	allRows, drawnRows []sample
	inBagCount         int
	// isInBag[i] is 1 if row i is in the current sample, and otherwise 0.
	isInBag         []uint8
	buffers         [2][]sample
	candidates      []int32
	freeHistograms  [][]histogram
	minRetainedRows int
	// classSums holds the class weights of four sample ranges, for computeGain.
	classSums [4][]float64
}

func newGrower(p *problem, options treeOptions, leaves leafBuilder, rng *rand.Rand) *grower {
	g := &grower{
		treeOptions: options, leaves: leaves, trees: Trees{LeafWidth: 1},
		allRows: make([]sample, p.rowCount), drawnRows: make([]sample, p.rowCount), isInBag: make([]uint8, p.rowCount),
		buffers:         [2][]sample{make([]sample, p.rowCount), make([]sample, p.rowCount)},
		minRetainedRows: 3 * computeBinLimit(p.rowCount),
	}
	g.columns, g.random, g.hasRandomThresholds = p.columns, splitMix(rng.Uint64()), options.hasRandomThresholds
	g.pairs = make([]gradientPair, p.rowCount)
	for i := range g.allRows {
		g.allRows[i] = sample(i)
	}
	totalBinCount := 0
	for j, column := range p.columns {
		if slices.ContainsFunc(column.codes, func(code uint8) bool { return code != column.codes[0] }) {
			g.candidates, totalBinCount = append(g.candidates, int32(j)), totalBinCount+column.binCount
		}
	}
	g.minDenseSampleCount = 4 + totalBinCount/max(1, 2*len(g.candidates))
	g.treeOptions.candidateCount = min(options.candidateCount, len(g.candidates))
	g.treeOptions.minSplitRows = max(options.minSplitRows, 2*options.minLeafRows)
	return g
}

// quantizeGradients sets the fixed-point pair of each row. Every weight becomes at least one
// unit, so that a bin with a sample has a positive sum.
func (g *grower) quantizeGradients(gradients, weights []float64) {
	gradientSum, weightSum := 1e-100, 1e-100
	weights, pairs, total := weights[:len(gradients)], g.pairs[:len(gradients)], gradientPair(0)
	for i, gradient := range gradients {
		gradientSum += math.Abs(gradient)
		weightSum += weights[i]
	}
	gradientScale, weightScale := fixedPointTotal/gradientSum, fixedPointTotal/weightSum
	// Adding this constant rounds to an integer, which the low 32 bits of the sum then hold.
	// A conversion from float64 to an integer is a function call in WebAssembly.
	const roundingOffset = 3 << 51
	for i, gradient := range gradients {
		pair := gradientPair(math.Float64bits(gradient*gradientScale+roundingOffset)<<32 |
			math.Float64bits(weights[i]*weightScale+1+roundingOffset)&(1<<32-1))
		pairs[i], total = pair, total+pair
	}
	g.gradientScale, g.weightScale, g.total = gradientScale, weightScale, total
}

// drawRows puts each row i in bag with probabilities[i], independently. If that selects
// no row, it selects all whose probability is positive.
func (g *grower) drawRows(probabilities []float64) {
	var isAnyInBag uint8
	isInBag := g.isInBag[:len(probabilities)]
	for i, probability := range probabilities {
		isInBag[i] = uint8(math.Float64bits(float64(int64(g.random.drawUint32()))-probability*(1<<32)) >> 63)
		isAnyInBag |= isInBag[i]
	}
	if isAnyInBag == 0 {
		for i, probability := range probabilities {
			if probability > 0 {
				isInBag[i] = 1
			}
		}
	}
	g.inBagCount = partitionSamples(g.drawnRows, g.allRows, isInBag, &binSet{1 << 1})
}

// growTree appends one tree, fitted to the pairs of the rows that drawRows last put in bag.
func (g *grower) growTree(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	copy(g.buffers[0], g.drawnRows)
	count, outOfBagSum := g.inBagCount, sumPairs(g.pairs, g.drawnRows[g.inBagCount:])
	root := node{inBag: sampleRange{0, count, g.total - outOfBagSum}, outOfBag: sampleRange{count, len(g.pairs), outOfBagSum}}
	if g.treeOptions.hasFixedCandidates {
		g.random.shuffleRange(g.candidates, 0, g.treeOptions.candidateCount)
		if count >= g.minRetainedRows {
			root.histograms = g.buildHistograms(&root)
		}
	}
	t, rootReference := &g.trees, g.growNode(&root)
	t.Roots = append(t.Roots, rootReference)
	t.extents = append(t.extents, extent{len(t.Columns), len(t.LevelSets), len(t.Values)})
	return nil
}

// finishTrees returns the trees that were grown.
func (g *grower) finishTrees() Trees {
	g.trees.summarizeColumns(len(g.columns), func(j int32) Quantizer { return g.columns[j].quantizer })
	return g.trees
}

// growNode grows the subtree of n and returns its reference.
func (g *grower) growNode(n *node) int32 {
	inBag := g.getSamples(&n.inBag, n.depth)
	if !g.canSplit(n) || g.leaves.isPure(inBag) || !g.findSplit(n) {
		g.releaseHistograms(n)
		return ^int32(g.leaves.buildLeaf(&g.trees, inBag, g.getSamples(&n.outOfBag, n.depth)))
	}
	left, right := node{depth: n.depth + 1}, node{depth: n.depth + 1}
	index := g.applySplit(n, &left, &right)
	if n.histograms != nil {
		g.deriveHistograms(n, &left, &right)
	}
	leftReference := g.growNode(&left)
	rightReference := g.growNode(&right)
	g.trees.Left[index], g.trees.Right[index] = leftReference, rightReference
	return int32(index)
}

func (g *grower) canSplit(n *node) bool {
	return n.depth < g.treeOptions.maxDepth && n.inBag.rowCount() >= g.treeOptions.minSplitRows
}

// findSplit sets g.best, and reports whether there is a split.
func (g *grower) findSplit(n *node) bool {
	options := &g.treeOptions
	g.startNode(g.getSamples(&n.inBag, n.depth), n.inBag.sum, options.l2Penalty*g.weightScale, options.minLeafRows)
	switch {
	case n.histograms != nil:
		for k := range n.histograms {
			g.searchHistogram(&n.histograms[k], int(g.candidates[k]), -1)
		}
	case options.hasFixedCandidates:
		g.searchColumns(g.candidates[:options.candidateCount])
	default:
		// Further columns are drawn for as long as none of those drawn can split the node.
		for start := 0; start < len(g.candidates) && g.best.column < 0; start += options.candidateCount {
			end := min(start+options.candidateCount, len(g.candidates))
			g.random.shuffleRange(g.candidates, start, end)
			g.searchColumns(g.candidates[start:end])
		}
	}
	return g.best.column >= 0
}

// applySplit partitions the samples of n by g.best, appends the split and returns its index.
// A missing value or a level that no in-bag sample of n has goes to the heavier child.
func (g *grower) applySplit(n, left, right *node) int {
	best, t := &g.best, &g.trees
	column, leftBins, rule := g.columns[best.column], best.leftLevels, 0
	if !column.isCategorical() {
		// The threshold is halfway between the occupied bins, as in an exact tree. If the
		// split only separates the missing values, all known values are on one side.
		if rule = best.lastLeftBin; rule != missingBin {
			if next := best.occupied.findNext(rule + 1); next < maxBinCount {
				rule = (rule + next - 1) / 2
			} else {
				rule = maxBinCount - 1
			}
		}
		if leftBins = binPrefixes[rule]; best.isMissingRight {
			leftBins.removeBin(missingBin)
		}
	}
	g.partitionRange(&n.inBag, &left.inBag, &right.inBag, n.depth, column.codes, &leftBins)
	isLeftHeavier := left.inBag.sum.weight() >= right.inBag.sum.weight()
	switch {
	case column.isCategorical():
		rule = levelSetRule + len(t.LevelSets)
		for word := range leftBins {
			if isLeftHeavier {
				leftBins[word] |= ^best.occupied[word]
			}
		}
		for bin := 0; bin < column.binCount; bin += 8 {
			t.LevelSets = append(t.LevelSets, byte(leftBins[bin>>6]>>(bin&63)))
		}
	case best.isMissingRight || !isLeftHeavier && !best.occupied.hasBin(missingBin):
		rule += missingRightRule
		leftBins.removeBin(missingBin)
	}
	g.partitionRange(&n.outOfBag, &left.outOfBag, &right.outOfBag, n.depth, column.codes, &leftBins)
	t.Columns = append(t.Columns, int32(best.column))
	t.Rules = append(t.Rules, int32(rule))
	t.Left = append(t.Left, 0)
	t.Right = append(t.Right, 0)
	t.gains = append(t.gains, float32(g.computeGain(left, right)))
	return len(t.Columns) - 1
}

// computeGain returns the loss reduction of a split with one of the two factors of the squared
// difference between the children's means measured out of bag (after Zhou and Hooker, 2021).
// The factors are independent, so the expectation is 0 for an unrelated column, however many
// thresholds or levels the split was chosen from.
func (g *grower) computeGain(left, right *node) float64 {
	leftWeight, rightWeight := left.outOfBag.sum.weight(), right.outOfBag.sum.weight()
	if leftWeight == 0 || rightWeight == 0 {
		return 0
	}
	leftInBag, rightInBag := left.inBag.sum.weight()+g.penalty, right.inBag.sum.weight()+g.penalty
	multiplyDifferences := func(leftIn, rightIn, leftOut, rightOut float64) float64 {
		return (leftIn/leftInBag - rightIn/rightInBag) * (leftOut*rightWeight - rightOut*leftWeight) / (leftWeight + rightWeight)
	}
	if g.gini == nil {
		gain := multiplyDifferences(left.inBag.sum.gradient(), right.inBag.sum.gradient(), left.outOfBag.sum.gradient(), right.outOfBag.sum.gradient())
		return gain * g.weightScale / (g.gradientScale * g.gradientScale)
	}
	sums, gain := &g.classSums, 0.0
	for k, r := range [...]*sampleRange{&left.inBag, &right.inBag, &left.outOfBag, &right.outOfBag} {
		g.gini.sumClassWeights(sums[k], g.getSamples(r, left.depth))
	}
	for class := range sums[0] {
		gain += multiplyDifferences(sums[0][class], sums[1][class], sums[2][class], sums[3][class])
	}
	return gain / g.weightScale
}

// buildHistograms returns the histograms of the tree's fixed candidates over the in-bag samples of n.
func (g *grower) buildHistograms(n *node) []histogram {
	var histograms []histogram
	candidates := g.candidates[:g.treeOptions.candidateCount]
	if last := len(g.freeHistograms) - 1; last < 0 {
		histograms = make([]histogram, len(candidates))
	} else {
		histograms, g.freeHistograms = g.freeHistograms[last], g.freeHistograms[:last]
	}
	for k, j := range candidates {
		clear(histograms[k].sums[:(g.columns[j].binCount+7)&^7])
	}
	g.accumulateHistograms(histograms, candidates, g.getSamples(&n.inBag, n.depth))
	return histograms
}

func (g *grower) releaseHistograms(n *node) {
	if n.histograms != nil {
		g.freeHistograms = append(g.freeHistograms, n.histograms)
	}
}

// deriveHistograms accumulates the histograms of the smaller child and subtracts them from the
// parent's for the larger one, unless that is so small that a pass over its samples costs less.
func (g *grower) deriveHistograms(parent, smaller, larger *node) {
	if smaller.inBag.rowCount() > larger.inBag.rowCount() {
		smaller, larger = larger, smaller
	}
	if !g.canSplit(larger) || larger.inBag.rowCount() < g.minRetainedRows {
		g.releaseHistograms(parent)
		return
	}
	smaller.histograms, larger.histograms = g.buildHistograms(smaller), parent.histograms
	for k := range larger.histograms {
		larger.histograms[k].subtractSibling(&smaller.histograms[k], g.columns[g.candidates[k]].binCount)
	}
}
