package ensemble

import "math/bits"

// gradientPair holds two fixed-point numbers: a signed gradient in the upper 32 bits and a
// positive weight in the lower 32. One integer addition sums both, and sums are exact, so a
// histogram obtained by subtraction equals the accumulated one. The gradient is the weight
// times the value that the tree fits; in boosting the weight includes the Hessian.
type gradientPair int64

// fixedPointTotal is the sum, over all rows, of the absolute gradients and of the weights. It
// leaves a factor of two for rounding up.
const fixedPointTotal = 1 << 30

func (p gradientPair) gradient() float64 { return float64(p >> 32) }
func (p gradientPair) weight() float64   { return float64(p & (1<<32 - 1)) }

// sample is the index of a training row in a node.
type sample = uint32

// sumPairs returns the sum of the samples' pairs.
func sumPairs(pairs []gradientPair, samples []sample) (sum gradientPair) {
	for _, row := range samples {
		sum += pairs[row]
	}
	return sum
}

// binSet is a bit set of bin codes.
type binSet [maxBinCount / 64]uint64

// binPrefixes[last] is the set of the bins from 0 to last.
var binPrefixes = func() (sets [maxBinCount]binSet) {
	var set binSet
	for last := range sets {
		set.addBin(uint8(last))
		sets[last] = set
	}
	return sets
}()

func (s *binSet) addBin(bin uint8)      { s[bin>>6] |= 1 << (bin & 63) }
func (s *binSet) removeBin(bin uint8)   { s[bin>>6] &^= 1 << (bin & 63) }
func (s *binSet) hasBin(bin uint8) bool { return s[bin>>6]>>(bin&63)&1 != 0 }

// findNext returns the least bin that is at least start, or maxBinCount if there is none.
func (s *binSet) findNext(start int) int {
	for ; start < maxBinCount; start = start&^63 + 64 {
		if word := s[start>>6] >> (start & 63); word != 0 {
			return start + bits.TrailingZeros64(word)
		}
	}
	return maxBinCount
}

// findPrevious returns the greatest bin that is at most start, or -1 if there is none.
func (s *binSet) findPrevious(start int) int {
	for ; start >= 0; start = start&^63 - 1 {
		if word := s[start>>6] << (63 - start&63); word != 0 {
			return start - bits.LeadingZeros64(word)
		}
	}
	return -1
}

// appendBins appends the bins of the set in ascending order.
func (s *binSet) appendBins(bins []uint8) []uint8 {
	for index, word := range s {
		for ; word != 0; word &= word - 1 {
			bins = append(bins, uint8(index<<6+bits.TrailingZeros64(word)))
		}
	}
	return bins
}

// histogram holds, for one column, the sum of a node's samples in each bin.
type histogram struct {
	sums [maxBinCount]gradientPair
	// occupied is the set of bins with a sample. A scan visits only these, so its
	// time in a small node follows the number of samples and not of bins.
	occupied binSet
}

// accumulateSamples adds the samples to h.sums, which must be zero, and sets h.occupied.
func (h *histogram) accumulateSamples(column *binnedColumn, pairs []gradientPair, samples []sample) {
	codes, sums := column.codes[:len(pairs)], &h.sums
	switch {
	case column.binCount <= 64:
		var occupied uint64
		for _, row := range samples {
			bin := codes[row]
			sums[bin] += pairs[row]
			occupied |= 1 << (bin & 63)
		}
		h.occupied = binSet{occupied}
	case 2*len(samples) < column.binCount:
		h.occupied = binSet{}
		for _, row := range samples {
			bin := codes[row]
			sums[bin] += pairs[row]
			h.occupied.addBin(bin)
		}
	default:
		for _, row := range samples {
			sums[codes[row]] += pairs[row]
		}
		h.computeOccupied(column.binCount)
	}
}

// accumulateFourColumns adds the samples to the sums of four histograms, reading each
// sample once. It does not update occupied.
func accumulateFourColumns(h *[4]histogram, a, b, c, d []uint8, pairs []gradientPair, samples []sample) {
	a, b, c, d = a[:len(pairs)], b[:len(pairs)], c[:len(pairs)], d[:len(pairs)]
	for _, row := range samples {
		pair, ai, bi, ci, di := pairs[row], a[row], b[row], c[row], d[row]
		h[0].sums[ai] += pair
		h[1].sums[bi] += pair
		h[2].sums[ci] += pair
		h[3].sums[di] += pair
	}
}

// computeOccupied derives h.occupied from the sums of the bins below binCount.
func (h *histogram) computeOccupied(binCount int) {
	h.occupied = binSet{}
	for start := 0; start < binCount; start += 8 {
		s := (*[8]gradientPair)(h.sums[start&0xf8:])
		flags := flagOccupied(s[0]) | flagOccupied(s[1])<<1 | flagOccupied(s[2])<<2 | flagOccupied(s[3])<<3 |
			flagOccupied(s[4])<<4 | flagOccupied(s[5])<<5 | flagOccupied(s[6])<<6 | flagOccupied(s[7])<<7
		h.occupied[start>>6&3] |= flags << (start & 63)
	}
}

// flagOccupied returns 1 if the weight of sum is positive and 0 if it is zero, without a branch.
func flagOccupied(sum gradientPair) uint64 { return uint64(-sum) >> 31 & 1 }

// subtractSibling turns a parent's histogram into that of the child other than sibling.
func (h *histogram) subtractSibling(sibling *histogram, binCount int) {
	for start := 0; start < binCount; start += 8 {
		p, s := (*[8]gradientPair)(h.sums[start&0xf8:]), (*[8]gradientPair)(sibling.sums[start&0xf8:])
		p[0], p[1], p[2], p[3] = p[0]-s[0], p[1]-s[1], p[2]-s[2], p[3]-s[3]
		p[4], p[5], p[6], p[7] = p[4]-s[4], p[5]-s[5], p[6]-s[6], p[7]-s[7]
	}
	h.computeOccupied(binCount)
}

// scanner finds the best prefix of a histogram's bins for the left child of one node.
//
// With l and r the children's weights, each plus the L2 penalty, and g the left gradient, a
// split reduces the loss by a constant plus (l + r) × score, where score = (g − mean × l)² / (l × r).
type scanner struct {
	// mean is the node's gradient over penalizedWeight, which is l + r.
	mean, penalizedWeight, penalty float64
	// minLeft and maxLeft bound l, inclusively.
	minLeft, maxLeft float64
	// bestScore is the score to exceed. scanBins raises it.
	bestScore float64
	// onlyBin, unless negative, is the one bin that may end the prefix.
	onlyBin int
}

// scanBins returns the last bin of the best prefix of h.occupied, or -1 if no prefix exceeds
// s.bestScore. It ANDs each visited sum with retainMask: 0 clears the sums and -1 keeps them.
func (s *scanner) scanBins(h *histogram, binCount int, retainMask gradientPair) int {
	mean, total, penalty, bestScore := s.mean, s.penalizedWeight, s.penalty, s.bestScore
	bestBin, prefix := -1, gradientPair(0)
	for base := 0; base < binCount; base += 64 {
		for word := h.occupied[base>>6&3]; word != 0; word &= word - 1 {
			bin := (base + bits.TrailingZeros64(word)) & 0xff
			prefix += h.sums[bin]
			h.sums[bin] &= retainMask
			left := prefix.weight() + penalty
			deviation, product := prefix.gradient()-mean*left, left*(total-left)
			if deviation*deviation > bestScore*product && s.allowsPrefix(bin, left) {
				bestScore, bestBin = deviation*deviation/product*tieFactor, bin
			}
		}
	}
	s.bestScore = bestScore
	return bestBin
}

// tieFactor is the factor by which a later split must exceed the best score, so that rounding decides no tie.
const tieFactor = 1 + 1e-9

func (s *scanner) allowsPrefix(lastBin int, left float64) bool {
	return left >= s.minLeft && left <= s.maxLeft && (s.onlyBin < 0 || lastBin == s.onlyBin)
}

// partitionSamples copies the samples whose code is in leftBins to the start of target and the
// others, in reverse, to its end, and returns the number of the former. len(target) must equal len(samples).
func partitionSamples(target, samples []sample, codes []uint8, leftBins *binSet) (leftCount int) {
	rightIndex := len(samples) - 1
	for _, row := range samples {
		code := codes[row]
		isLeft := int(leftBins[code>>6] >> (code & 63) & 1)
		target[leftCount], target[rightIndex] = row, row
		leftCount, rightIndex = leftCount+isLeft, rightIndex+isLeft-1
	}
	return leftCount
}
