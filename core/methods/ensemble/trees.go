// Package ensemble implements random forests and gradient boosting on histogram trees.
//
// Each column is quantized to at most 256 bins once per training set. Both methods grow their
// trees with one grower, on a random sample of the rows; the other rows, out of bag, give
// importances that are zero in expectation for a column unrelated to the target.
package ensemble

import (
	"context"
	"encoding/binary"
	"errors"

	"pare/core/table"
)

// Trees holds a sequence of trees in flat arrays. A node reference r ≥ 0 is the index of a split;
// r < 0 is a leaf, whose values start at Values[^r]. A split's children have greater indices than it.
type Trees struct {
	// Names holds the names of the input columns.
	Names []string `json:"names"`
	// Quantizers has one entry per input column, empty if no split uses the column.
	Quantizers []Quantizer `json:"quantizers"`
	Roots      []int32     `json:"roots"`
	// Columns, Rules, Left and Right have one entry per split.
	Columns []int32 `json:"columns"`
	// A rule below missingRightRule is the last bin that goes left. From missingRightRule it is that
	// bin plus missingRightRule, and missing values go right. From levelSetRule it is levelSetRule
	// plus the offset in LevelSets of a bit set of the bins that go left.
	Rules     []int32   `json:"rules"`
	Left      []int32   `json:"left"`
	Right     []int32   `json:"right"`
	LevelSets []byte    `json:"levelSets,omitempty"`
	Values    []float32 `json:"values"`
	// LeafWidth is the number of values of a leaf.
	LeafWidth int `json:"leafWidth"`
	// Importances has, per input column, the out-of-bag loss reduction of its splits.
	Importances []float64 `json:"importances"`

	// gains[k] is the term of split k in Importances, and extents[t] the array lengths
	// after tree t. They exist only after a fit, for truncateTrees.
	gains   []float32
	extents []extent
	// isSequential marks trees that were each fitted to the residuals of the earlier ones.
	isSequential bool
}

type extent struct{ splitCount, levelSetBytes, valueCount int }

const (
	missingRightRule = maxBinCount
	levelSetRule     = 2 * maxBinCount
)

// truncateTrees returns the first treeCount trees of a fit, as a fit of that many gives them.
func (t *Trees) truncateTrees(treeCount int) Trees {
	end := t.extents[treeCount-1]
	prefix := Trees{
		Names: t.Names, Roots: t.Roots[:treeCount], Columns: t.Columns[:end.splitCount], Rules: t.Rules[:end.splitCount],
		Left: t.Left[:end.splitCount], Right: t.Right[:end.splitCount],
		LevelSets: t.LevelSets[:end.levelSetBytes], Values: t.Values[:end.valueCount], LeafWidth: t.LeafWidth,
		gains: t.gains[:end.splitCount], extents: t.extents[:treeCount], isSequential: t.isSequential,
	}
	prefix.summarizeColumns(len(t.Quantizers), func(j int32) Quantizer { return t.Quantizers[j] })
	return prefix
}

// summarizeColumns sets Quantizers, and Importances as fractions of the sum of the positive ones.
func (t *Trees) summarizeColumns(columnCount int, getQuantizer func(j int32) Quantizer) {
	t.Quantizers, t.Importances = make([]Quantizer, columnCount), make([]float64, columnCount)
	isUsed := make([]bool, columnCount)
	for _, j := range t.Columns {
		if !isUsed[j] {
			t.Quantizers[j], isUsed[j] = getQuantizer(j), true
		}
	}
	for k, gain := range t.gains[:t.countScoredSplits()] {
		t.Importances[t.Columns[k]] += float64(gain)
	}
	positiveSum := 0.0
	for _, importance := range t.Importances {
		positiveSum += max(0, importance)
	}
	if positiveSum > 0 {
		for j := range t.Importances {
			t.Importances[j] /= positiveSum
		}
	}
}

// countScoredSplits returns the number of leading splits that count toward Importances. Once boosting
// overfits, its splits have negative gains, most of all on the columns that it uses most, which
// would rank predictors below unused noise. So its count ends where the total gain peaks.
func (t *Trees) countScoredSplits() (count int) {
	if !t.isSequential {
		return len(t.gains)
	}
	total, peak := 0.0, 0.0
	for k, gain := range t.gains {
		if total += float64(gain); total > peak {
			count, peak = k+1, total
		}
	}
	return count
}

var errInvalidTrees = errors.New("the model's trees are inconsistent with each other or with its input columns: fit and export the model again")

// validateStructure checks the invariants that sumLeaves relies on, since Trees can come from a file.
func (t *Trees) validateStructure(columnCount, outputCount int) error {
	splitCount := len(t.Columns)
	isValid := len(t.Quantizers) == columnCount && len(t.Roots) > 0 && (t.LeafWidth == 1 || t.LeafWidth == outputCount) && outputCount > 0 &&
		len(t.Rules) == splitCount && len(t.Left) == splitCount && len(t.Right) == splitCount
	isChild := func(node int32, parent int) bool {
		if node < 0 {
			return int(^node)+t.LeafWidth <= len(t.Values)
		}
		return int(node) > parent && int(node) < splitCount
	}
	for _, root := range t.Roots {
		isValid = isValid && isChild(root, -1)
	}
	for k := 0; isValid && k < splitCount; k++ {
		isValid = uint(t.Columns[k]) < uint(columnCount) && uint(t.Rules[k]) < uint(levelSetRule+len(t.LevelSets)) &&
			isChild(t.Left[k], k) && isChild(t.Right[k], k)
	}
	if !isValid {
		return errInvalidTrees
	}
	return nil
}

// sumLeaves returns a row-major rowCount × outputCount matrix of the sums of the leaves that each
// row reaches. If LeafWidth is less than outputCount, tree t adds to output t mod outputCount.
func (t *Trees) sumLeaves(ctx context.Context, columns []table.Column, rowCount, outputCount int) ([]float64, error) {
	if err := t.validateStructure(len(columns), outputCount); err != nil {
		return nil, err
	}
	p := predictor{trees: t, codes: make([][]uint8, len(columns)), outputCount: outputCount}
	for _, j := range t.Columns {
		if p.codes[j] == nil {
			p.codes[j] = t.Quantizers[j].encodeValues(columns[j].DenseValues(rowCount))
		}
	}
	sums, samples, spare := make([]float64, rowCount*outputCount), make([]sample, rowCount), make([]sample, rowCount)
	for index, root := range t.Roots {
		if err := ctx.Err(); err != nil || rowCount == 0 {
			return sums, err
		}
		for i := range samples {
			samples[i] = sample(i)
		}
		p.sums = sums[index*t.LeafWidth%outputCount:]
		p.routeSamples(root, samples, spare)
	}
	return sums, nil
}

// predictor routes rows through a tree by partitioning them at each split, which unlike
// following one row at a time has no chain of dependent loads.
type predictor struct {
	trees       *Trees
	codes       [][]uint8
	sums        []float64
	outputCount int
}

// routeSamples adds to p.sums the leaves below node that the samples reach. It overwrites samples and spare.
func (p *predictor) routeSamples(node int32, samples, spare []sample) {
	t := p.trees
	for node >= 0 {
		var leftBins binSet
		t.decodeRule(t.Rules[node], &leftBins)
		leftCount := partitionSamples(spare, samples, p.codes[t.Columns[node]], &leftBins)
		if leftCount == len(samples) {
			node = t.Left[node]
			continue
		}
		if leftCount > 0 {
			p.routeSamples(t.Left[node], spare[:leftCount], samples[:leftCount])
		}
		node, samples, spare = t.Right[node], spare[leftCount:], samples[leftCount:]
	}
	addLeaf(p.sums, p.outputCount, samples, t.Values[^node:][:t.LeafWidth])
}

// addLeaf adds leaf to the values from sums[row × stride] for the row of each sample.
func addLeaf(sums []float64, stride int, samples []sample, leaf []float32) {
	for k, value := range leaf {
		if value == 0 {
			continue
		}
		for _, row := range samples {
			sums[int(row)*stride+k] += float64(value)
		}
	}
}

// decodeRule sets leftBins to the bins that rule sends left.
func (t *Trees) decodeRule(rule int32, leftBins *binSet) {
	if rule < levelSetRule {
		*leftBins = binPrefixes[rule%maxBinCount]
		leftBins[0] &^= uint64(rule / missingRightRule)
		return
	}
	var bytes [maxBinCount / 8]byte
	copy(bytes[:], t.LevelSets[rule-levelSetRule:])
	for word := range leftBins {
		leftBins[word] = binary.LittleEndian.Uint64(bytes[8*word:])
	}
}
