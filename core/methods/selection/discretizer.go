package selection

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/table"
)

// discretizer finds Fayyad and Irani's MDL cuts of numeric columns. It reuses its buffers across columns.
type discretizer struct {
	*discretizedData
	data *dataset.Dataset
	// integerTerms holds n ln n for every n that can occur. It is nil if rows have weights.
	integerTerms []float64
	// subsetBits[k] is log₂(3ᵏ − 2).
	subsetBits []float64

	blocks []classBlock
	// Each buffer has one value per class.
	left, right, total []float64
	terms              []float64
}

// classBlock is the weight of one class in one block of a column's sorted values. A block is one value, or a run of
// values of a single class, which cannot contain the best cut.
type classBlock struct {
	class int32
	// distinctCount is the number of distinct values up to the end of the block. It is 0 except in the block's last
	// entry.
	distinctCount int32
	weight        float64
	// maxKey is the sort key of the block's largest value.
	maxKey uint64
}

func newDiscretizer(d *dataset.Dataset, b *discretizedData) *discretizer {
	buffers := kernel.NewVectors(4, len(d.Classes))
	k := &discretizer{discretizedData: b, data: d, left: buffers[0], right: buffers[1], total: buffers[2], terms: buffers[3]}
	if terms := b.logs.nats.IntegerTerms(); d.Weights == nil && d.RowCount < len(terms) {
		k.integerTerms = terms
	}
	for classCount := range len(d.Classes) + 1 {
		// This form does not overflow.
		k.subsetBits = append(k.subsetBits, float64(classCount)*math.Log2(3)+math.Log2(1-2*math.Pow(3, -float64(classCount))))
	}
	return k
}

// findCuts returns the ascending upper bounds of all bins of c but the last, and the information gain in bits
// of the best single cut, accepted or not.
func (k *discretizer) findCuts(c *table.Column, sorted dataset.SortedValues) (upperBounds []float64, gain float64) {
	k.blocks = slices.Grow(k.blocks[:0], len(sorted.Negative)+len(k.total)+len(sorted.Positive)+1)
	clear(k.left)
	distinctCount := k.appendBlocks(c, sorted.Negative, 0)
	if len(sorted.Negative)+len(sorted.Positive)+sorted.NaNCount < k.data.RowCount {
		distinctCount = k.appendZeros(c, sorted, distinctCount)
	}
	k.appendBlocks(c, sorted.Positive, distinctCount)
	return k.splitRecursively(nil, k.blocks, 0)
}

// getCell returns the class and the weight of the stored cell of c at index.
func (k *discretizer) getCell(c *table.Column, index int32) (class int32, weight float64) {
	if c.Sparse {
		index = c.Index[index]
	}
	if k.weights == nil {
		return k.classes[index], 1
	}
	return k.classes[index], k.weights[index]
}

// appendBlocks appends the blocks of items, which follow distinctCount distinct values, and returns the new count.
// k.left is zero before and after.
func (k *discretizer) appendBlocks(c *table.Column, items []dataset.SortItem, distinctCount int32) int32 {
	blocks, n := k.blocks[:cap(k.blocks)], len(k.blocks)
	// runWeight is the weight of the last block, if that has the single class runClass.
	runClass, runWeight := int32(-1), 0.0
	for index := 0; index < len(items); index++ {
		key := items[index].Key
		class, weight := k.getCell(c, items[index].Index)
		if distinctCount++; index+1 < len(items) && items[index+1].Key == key {
			first := index
			for index+1 < len(items) && items[index+1].Key == key {
				index++
			}
			if count := k.sumClasses(c, items[first:index+1], blocks[n:]); count > 1 {
				n, runClass = n+count, -1
				blocks[n-1].distinctCount = distinctCount
				continue
			}
			class, weight = blocks[n].class, blocks[n].weight
		}
		isSameRun := 0 // a number, because a branch would often be mispredicted
		if class == runClass {
			isSameRun = 1
		}
		runClass, runWeight, n = class, weight+runWeight*float64(isSameRun), n-isSameRun
		blocks[n] = classBlock{class, distinctCount, runWeight, key}
		n++
	}
	k.blocks = blocks[:n]
	return distinctCount
}

// sumClasses writes to target one entry per class of items, which have one value, and returns their count.
func (k *discretizer) sumClasses(c *table.Column, items []dataset.SortItem, target []classBlock) (count int) {
	for _, it := range items {
		class, weight := k.getCell(c, it.Index)
		k.left[class] += weight
	}
	for _, it := range items {
		if class, _ := k.getCell(c, it.Index); k.left[class] > 0 || count == 0 {
			target[count], k.left[class] = classBlock{class, 0, k.left[class], it.Key}, 0
			count++
		}
	}
	return count
}

// appendZeros is appendBlocks for the zeros of c, whose class weights are what its other cells leave of the totals.
func (k *discretizer) appendZeros(c *table.Column, sorted dataset.SortedValues, distinctCount int32) int32 {
	copy(k.right, k.classTotals)
	for _, items := range [...][]dataset.SortItem{sorted.Negative, sorted.Positive} {
		for _, it := range items {
			class, weight := k.getCell(c, it.Index)
			k.right[class] -= weight
		}
	}
	if sorted.NaNCount > 0 {
		for _, i := range listMissingRows(c) {
			k.right[k.classes[i]] -= k.data.RowWeight(int(i))
		}
	}
	start := len(k.blocks)
	for class, weight := range k.right {
		if weight > tieTolerance*k.classTotals[class] {
			k.blocks = append(k.blocks, classBlock{int32(class), 0, weight, dataset.ZeroSortKey})
		}
	}
	if len(k.blocks) > start {
		distinctCount++
		k.blocks[len(k.blocks)-1].distinctCount = distinctCount
	}
	return distinctCount
}

// splitRecursively appends to upperBounds the accepted cuts within blocks, which must be complete and follow
// precedingDistinctCount distinct values.
func (k *discretizer) splitRecursively(upperBounds []float64, blocks []classBlock, precedingDistinctCount int32) (_ []float64, gain float64) {
	if len(blocks) < 2 {
		return upperBounds, 0
	}
	clear(k.total)
	addBlockWeights(k.total, blocks)
	index := k.findBestCut(blocks)
	if index < 0 {
		return upperBounds, 0
	}
	clear(k.left)
	addBlockWeights(k.left, blocks[:index+1])
	clear(k.right)
	addBlockWeights(k.right, blocks[index+1:])
	total, left, right := k.describeClasses(k.total), k.describeClasses(k.left), k.describeClasses(k.right)
	savedBits := total.bits - left.bits - right.bits
	gain = savedBits / total.weight
	// As in Weka, encoding the cut costs the logarithm of the number of candidate cuts. modelBits is Fayyad and Irani's Δ.
	candidates := blocks[len(blocks)-1].distinctCount - precedingDistinctCount - 1
	modelBits := k.subsetBits[total.classCount] - total.computeCodeBits() + left.computeCodeBits() + right.computeCodeBits()
	if savedBits <= k.logs.computeTerm(float64(candidates))/float64(candidates)+modelBits || snapToZero(gain) <= 0 {
		return upperBounds, gain
	}
	upperBounds, _ = k.splitRecursively(upperBounds, blocks[:index+1], precedingDistinctCount)
	upperBound := dataset.SortItem{Key: blocks[index].maxKey}.Value()
	upperBounds, _ = k.splitRecursively(append(upperBounds, upperBound), blocks[index+1:], blocks[index].distinctCount)
	return upperBounds, gain
}

func addBlockWeights(weights []float64, blocks []classBlock) {
	for i := range blocks {
		weights[blocks[i].class] += blocks[i].weight
	}
}

// classDistribution describes the class weights of an interval. bits is their entropy times weight.
type classDistribution struct {
	classCount   int
	weight, bits float64
}

func (k *discretizer) describeClasses(weights []float64) classDistribution {
	d := classDistribution{bits: k.logs.computeBits(weights)}
	for _, weight := range weights {
		if weight > 0 {
			d.classCount, d.weight = d.classCount+1, d.weight+weight
		}
	}
	return d
}

// computeCodeBits returns the description length of the code table of the classes.
func (d classDistribution) computeCodeBits() float64 {
	return float64(d.classCount) * d.bits / d.weight
}

// findBestCut returns the index of the first entry after which a cut minimizes the entropy, or -1 if there is only
// one block. k.total holds the class weights of blocks. Moving an entry changes the terms of only its class.
func (k *discretizer) findBestCut(blocks []classBlock) int {
	integerTerms, lefts := k.integerTerms, k.left
	totals, classTerms := k.total[:len(lefts)], k.terms[:len(lefts)]
	sumTerms := func(part, whole float64) float64 {
		if integerTerms != nil {
			return integerTerms[int(part)] + integerTerms[int(whole-part)]
		}
		return k.logs.nats.SumTwoTerms(part, whole-part)
	}
	var total, leftWeight, termSum float64
	for class, weight := range totals {
		lefts[class], classTerms[class] = 0, sumTerms(0, weight)
		total, termSum = total+weight, termSum+classTerms[class]
	}
	best, limit, tolerance := -1, math.Inf(1), tieTolerance*math.Ln2*total
	for i := range len(blocks) - 1 {
		p := &blocks[i]
		left := lefts[p.class] + p.weight
		term := sumTerms(left, totals[p.class])
		termSum, leftWeight = termSum+(term-classTerms[p.class]), leftWeight+p.weight
		lefts[p.class], classTerms[p.class] = left, term
		if nats := sumTerms(leftWeight, total) - termSum; nats < limit && p.distinctCount != 0 {
			best, limit = i, nats-tolerance
		}
	}
	return best
}
