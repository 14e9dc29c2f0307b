package ensemble

import (
	"cmp"
	"math"
	"slices"
)

// split is the best rule found so far for a node.
type split struct {
	// column is -1 until a rule is found.
	column int
	// lastLeftBin is the last occupied bin below the threshold of a numeric rule.
	lastLeftBin    int
	isMissingRight bool
	// occupied is the set of bins with a sample, and leftLevels its part that a categorical rule sends left.
	occupied, leftLevels binSet
}

// splitter finds the best split of one node at a time.
type splitter struct {
	scanner
	columns []*binnedColumn
	random  splitMix
	// hasRandomThresholds limits each numeric column to one random threshold per node.
	hasRandomThresholds bool
	// minDenseSampleCount is the node size from which deriving the occupied bins of a
	// typical column from its sums costs less than marking them for each sample.
	minDenseSampleCount int
	best                split

	// pairs has the pair of each training row.
	pairs   []gradientPair
	samples []sample
	sum     gradientPair
	// nullScore caches computeNullScore for the node. It is negative until then.
	nullScore float64

	// scratch and sortedLevels have zero sums between uses.
	scratch      [4]histogram
	sortedLevels histogram
	binBuffer    [maxBinCount]uint8
	levelKeys    [maxBinCount]float64
	// gini is nil unless the tree is for three or more classes.
	gini *giniScanner
}

// startNode resets the search. penalty is the L2 penalty in fixed-point weight units. Rows are
// not counted per bin: a child must have the weight of minLeafRows of the node's average rows.
func (s *splitter) startNode(samples []sample, sum gradientPair, penalty float64, minLeafRows int) {
	s.samples, s.sum, s.nullScore, s.best.column = samples, sum, -1, -1
	minWeight := 0.5
	if minLeafRows > 1 {
		minWeight = (float64(minLeafRows) - 0.5) * sum.weight() / float64(len(samples))
	}
	s.penalty, s.penalizedWeight = penalty, sum.weight()+2*penalty
	s.minLeft, s.maxLeft = penalty+minWeight, penalty+sum.weight()-minWeight
	s.mean = sum.gradient() / s.penalizedWeight
	// At this score the penalized loss of two leaves equals that of one.
	s.bestScore = s.mean * s.mean * penalty / (sum.weight() + penalty)
	if s.gini != nil {
		s.gini.startNode(samples)
	}
}

// searchColumns updates s.best with the given columns, computing their histograms from the samples.
func (s *splitter) searchColumns(indices []int32) {
	if s.gini != nil {
		for _, j := range indices {
			s.searchGiniColumn(int(j))
		}
		return
	}
	if s.hasRandomThresholds && len(s.samples) < 2*s.minDenseSampleCount {
		for _, j := range indices {
			s.searchRandomThreshold(int(j))
		}
		return
	}
	for ; len(indices) >= 4 && len(s.samples) >= s.minDenseSampleCount; indices = indices[4:] {
		s.accumulateHistograms(s.scratch[:], indices[:4], s.samples)
		for k, j := range indices[:4] {
			s.searchHistogram(&s.scratch[k], int(j), 0)
		}
	}
	for _, j := range indices {
		s.searchColumn(int(j))
	}
}

func (s *splitter) searchColumn(j int) {
	s.scratch[0].accumulateSamples(s.columns[j], s.pairs, s.samples)
	s.searchHistogram(&s.scratch[0], j, 0)
}

// searchRandomThreshold is searchColumn for one random threshold. In a small node, two passes over the samples cost less than a histogram.
func (s *splitter) searchRandomThreshold(j int) {
	pairs, samples, column := s.pairs, s.samples, s.columns[j]
	codes, first, last := column.codes[:len(pairs)], maxBinCount, 0
	for _, row := range samples {
		// The min and max built-ins are branches in WebAssembly, which these would mispredict.
		below, above := int(codes[row])-first, last-int(codes[row])
		first, last = first+below&(below>>63), last-above&(above>>63)
	}
	if first == missingBin || column.isCategorical() {
		s.searchColumn(j)
		return
	}
	if first == last {
		return
	}
	threshold, prefix := first+s.random.drawIndex(last-first), gradientPair(0)
	for _, row := range samples {
		prefix += pairs[row] & gradientPair((int(codes[row])-threshold-1)>>63)
	}
	left := prefix.weight() + s.penalty
	deviation, product := prefix.gradient()-s.mean*left, left*(s.penalizedWeight-left)
	if deviation*deviation > s.bestScore*product && left >= s.minLeft && left <= s.maxLeft {
		var occupied binSet
		for _, row := range samples {
			occupied.addBin(codes[row])
		}
		s.bestScore = deviation * deviation / product * tieFactor
		s.acceptThreshold(j, occupied.findPrevious(threshold), &occupied, false)
	}
}

// accumulateHistograms adds the samples to histograms[k], which must have zero sums, for each column indices[k].
func (s *splitter) accumulateHistograms(histograms []histogram, indices []int32, samples []sample) {
	for ; len(indices) >= 4; histograms, indices = histograms[4:], indices[4:] {
		a, b, c, d := s.columns[indices[0]], s.columns[indices[1]], s.columns[indices[2]], s.columns[indices[3]]
		accumulateFourColumns((*[4]histogram)(histograms), a.codes, b.codes, c.codes, d.codes, s.pairs, samples)
		histograms[0].computeOccupied(a.binCount)
		histograms[1].computeOccupied(b.binCount)
		histograms[2].computeOccupied(c.binCount)
		histograms[3].computeOccupied(d.binCount)
	}
	for k, j := range indices {
		histograms[k].accumulateSamples(s.columns[j], s.pairs, samples)
	}
}

// searchHistogram updates s.best with column j, whose histogram is h. retainMask is as in scanBins.
func (s *splitter) searchHistogram(h *histogram, j int, retainMask gradientPair) {
	column := s.columns[j]
	if column.isCategorical() {
		s.searchLevels(h, j, retainMask)
		return
	}
	if s.onlyBin = -1; s.hasRandomThresholds {
		s.onlyBin = s.drawThreshold(&h.occupied)
	}
	if h.occupied.hasBin(missingBin) {
		h.occupied.removeBin(missingBin)
		bin := s.scanBins(h, column.binCount, -1)
		if h.occupied.addBin(missingBin); bin >= 0 {
			s.acceptThreshold(j, bin, &h.occupied, true)
		}
	}
	if bin := s.scanBins(h, column.binCount, retainMask); bin >= 0 {
		s.acceptThreshold(j, bin, &h.occupied, false)
	}
}

// drawThreshold returns the last occupied bin before a threshold drawn uniformly from the
// range of the known values, or missingBin if these occupy fewer than two bins.
func (s *splitter) drawThreshold(occupied *binSet) int {
	first, last := occupied.findNext(missingBin+1), occupied.findPrevious(maxBinCount-1)
	if first >= last {
		return missingBin
	}
	return occupied.findPrevious(first + s.random.drawIndex(last-first))
}

func (s *splitter) acceptThreshold(j, lastLeftBin int, occupied *binSet, isMissingRight bool) {
	s.best.column, s.best.lastLeftBin, s.best.isMissingRight, s.best.occupied = j, lastLeftBin, isMissingRight, *occupied
}

// searchLevels finds the best subset of a categorical column's bins, which is a prefix of them
// in the order of their means (Fisher, 1958).
func (s *splitter) searchLevels(h *histogram, j int, retainMask gradientPair) {
	bins := h.occupied.appendBins(s.binBuffer[:0])
	for _, bin := range bins {
		s.levelKeys[bin] = h.sums[bin].gradient() / h.sums[bin].weight()
	}
	s.sortLevels(bins)
	for k, bin := range bins {
		s.sortedLevels.sums[k] = h.sums[bin]
		h.sums[bin] &= retainMask
	}
	s.sortedLevels.occupied = binPrefixes[len(bins)-1]
	previousScore, bias := s.startLevelScan(len(bins))
	s.finishLevelScan(j, bins[:s.scanBins(&s.sortedLevels, len(bins), 0)+1], &h.occupied, previousScore, bias)
}

func (s *splitter) sortLevels(bins []uint8) {
	slices.SortFunc(bins, func(a, b uint8) int { return cmp.Or(cmp.Compare(s.levelKeys[a], s.levelKeys[b]), int(a)-int(b)) })
}

// startLevelScan raises s.bestScore by the selection bias of the best subset of binCount levels.
// For levels unrelated to the target, that subset's score has a mean of about 2/π null scores
// per level and a standard deviation of about the square root of the level count. Without
// the correction a column of many levels wins every node.
func (s *splitter) startLevelScan(binCount int) (previousScore, bias float64) {
	if extraLevels := float64(binCount - 2); extraLevels > 0 {
		if s.nullScore < 0 {
			s.nullScore = s.computeNullScore()
		}
		bias = s.nullScore * (2/math.Pi*extraLevels + 1.5*(math.Sqrt(extraLevels)-1))
	}
	previousScore = s.bestScore
	s.bestScore, s.onlyBin = previousScore+bias, -1
	return previousScore, bias
}

// finishLevelScan accepts leftBins as the best split unless it is empty, and removes the bias from s.bestScore.
func (s *splitter) finishLevelScan(j int, leftBins []uint8, occupied *binSet, previousScore, bias float64) {
	if len(leftBins) == 0 {
		s.bestScore = previousScore
		return
	}
	s.bestScore -= bias
	s.best = split{column: j, occupied: *occupied}
	for _, bin := range leftBins {
		s.best.leftLevels.addBin(bin)
	}
}

// computeNullScore returns the expected score of a fixed split that is unrelated to the target.
func (s *splitter) computeNullScore() float64 {
	if s.gini != nil {
		return s.gini.computeNullScore(s.samples)
	}
	mean, squares := s.sum.gradient()/s.sum.weight(), 0.0
	for _, row := range s.samples {
		residual := s.pairs[row].gradient() - mean*s.pairs[row].weight()
		squares += residual * residual
	}
	return squares / (s.sum.weight() * s.penalizedWeight)
}
