package resample

import (
	"fmt"
	"slices"
	"sync"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/kernel"
	"pare/core/metric"
	"pare/core/result"
	"pare/core/split"
)

// Plan is a Strategy applied to labelled rows. Every candidate of a plan gets the same splits and bootstrap blocks.
type Plan struct {
	Strategy
	// Data has the groups that the strategy keeps whole.
	Data *dataset.Dataset

	// getTestRows[repeat] returns the rows of each fold, and getBlocks each row's bootstrap block.
	getTestRows []func() [][]int
	getBlocks   func() []int
	// targetMean is the constant that a numeric target's deviations are measured from.
	targetMean float64
	// BufferLength is the number of rows, on each side of a test block in time, that are not trained on.
	BufferLength int
	// IndependentCounts holds, for each class, the number of groups or single rows in which it occurs.
	IndependentCounts []int
}

// maxBlockCount bounds the cost of the bootstrap, whatever the number of rows.
const maxBlockCount = 60

// minBlockCount leaves the bootstrap of a short series something to draw.
const minBlockCount = 8

// NewPlan returns the strategy's plan for d, which d caches.
func NewPlan(d *dataset.Dataset, strategy Strategy) *Plan {
	plan, _ := d.Memoize(strategy, func() (*Plan, error) {
		p := &Plan{Strategy: strategy, Data: d, targetMean: kernel.SumVector(d.Values) / float64(d.RowCount)}
		if strategy.GroupsDuplicates {
			p.Data, _ = groupDuplicates(d)
		}
		p.IndependentCounts = countIndependentRows(p.Data)
		if d.Times != nil {
			p.BufferLength = chooseBufferLength(p.Data, strategy.FoldCount)
		}
		for repeat := range strategy.RepeatCount {
			p.getTestRows = append(p.getTestRows, sync.OnceValue(func() [][]int {
				rowsByFold := make([][]int, strategy.FoldCount)
				for i, fold := range p.assignFolds(repeat) {
					if fold != split.NeverTested && fold < len(rowsByFold) {
						rowsByFold[fold] = append(rowsByFold[fold], i)
					}
				}
				return rowsByFold
			}))
		}
		p.getBlocks = sync.OnceValue(func() []int {
			return split.AssignFolds(p.Data, p.blockCount(), estimator.NewRand(strategy.Seed, "blocks"))
		})
		return p, nil
	})
	return plan
}

func countIndependentRows(d *dataset.Dataset) []int {
	if d.Groups == nil {
		return d.ClassCounts()
	}
	counts, isCounted := make([]int, len(d.Classes)), map[[2]int]bool{}
	for i, label := range d.Labels {
		if key := [2]int{d.Groups[i], label}; !isCounted[key] {
			isCounted[key] = true
			counts[label]++
		}
	}
	return counts
}

// blockCount makes the blocks of a series twice as long as its autocorrelation, so that they are nearly independent.
func (p *Plan) blockCount() int {
	return min(maxBlockCount, max(minBlockCount, p.Data.RowCount/max(1, 2*p.BufferLength)), p.Data.RowCount)
}

func (p *Plan) assignFolds(repeat int) []int {
	rng := estimator.NewRand(p.Seed, "folds", repeat)
	if p.HoldoutFraction > 0 {
		return split.AssignProportional(p.Data, []float64{p.HoldoutFraction, 1 - p.HoldoutFraction}, rng)
	}
	return split.AssignFolds(p.Data, p.FoldCount, rng)
}

// MakeSplit returns the split at splitIndex, which counts through the folds of each repeat in turn.
func (p *Plan) MakeSplit(splitIndex int) Split {
	s := Split{TestRows: p.ListTestRows(splitIndex), Seed: estimator.NewRand(p.Seed, "split", splitIndex).Uint64()}
	isWithheld := make([]bool, p.Data.RowCount)
	for _, i := range s.TestRows {
		isWithheld[i] = true
	}
	if p.BufferLength > 0 {
		withholdBuffer(p.Data.Times, p.BufferLength, isWithheld)
	}
	s.TrainRows = slices.DeleteFunc(dataset.ListIndices(p.Data.RowCount), func(i int) bool { return isWithheld[i] })
	return s
}

// ListTestRows returns the ascending test rows of the split at splitIndex. The caller must not write to them.
func (p *Plan) ListTestRows(splitIndex int) []int {
	return p.getTestRows[splitIndex/p.FoldCount]()[splitIndex%p.FoldCount]
}

// CurveWeights returns each class's weight per row in the mean curves.
func (p *Plan) CurveWeights() []float64 {
	weights := make([]float64, len(p.Data.Classes))
	for class, count := range p.Data.ClassCounts() {
		if count > 0 && (p.PositiveClass == metric.EveryClass || class == p.PositiveClass) {
			weights[class] = 1 / float64(count)
		}
	}
	return weights
}

// String describes the plan as a noun phrase.
func (p *Plan) String() string {
	if p.Data.Times == nil {
		return p.Strategy.String()
	}
	text := fmt.Sprintf("%d-fold cross-validation on contiguous blocks of time", p.FoldCount)
	if p.HoldoutFraction > 0 {
		text = fmt.Sprintf("a hold-out of the latest %.0f %% of the rows", 100*p.HoldoutFraction)
	}
	return text + " with a buffer of " + result.FormatCount(p.BufferLength, "row")
}

// groupDuplicates is split.GroupDuplicates, cached by d.
func groupDuplicates(d *dataset.Dataset) (*dataset.Dataset, int) {
	type grouping struct {
		data           *dataset.Dataset
		duplicateCount int
	}
	g, _ := d.Memoize(grouping{}, func() (g grouping, _ error) {
		g.data, g.duplicateCount = split.GroupDuplicates(d)
		return g, nil
	})
	return g.data, g.duplicateCount
}
