package search

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/pipeline"
	"pare/core/resample"
)

const (
	// minBudgetSeconds and maxBudgetSeconds bound the estimated seconds of one core in a browser.
	minBudgetSeconds, maxBudgetSeconds = 6, 36
	// screeningBudgetFraction of the budget may go to the screening, and expansionBudgetFraction of the rest to the expansion where repeats follow.
	screeningBudgetFraction, expansionBudgetFraction = 0.45, 0.55
	// permutationBudgetFraction of the budget may go to one permutation, of which a test has about 100.
	permutationBudgetFraction = 0.03
	// minOptionalCostFactor times the cost of the required families is always allowed for the screening.
	minOptionalCostFactor = 1.25
	// sufficientTestRowCount test rows rank the families well enough.
	sufficientTestRowCount = 1000
	// maxExpandedFamilyCount limits the search where it is cheap, since every further family adds more luck than merit to the top score.
	maxExpandedFamilyCount = 4
	// contenderToleranceFactor times the tolerance is how far below the top score a candidate is still confirmed.
	contenderToleranceFactor = 3
	// refinementPartCount is into how many parts the refinement divides a step of the sizes.
	refinementPartCount = 4
)

// ComputeBudget returns the seconds that the default search may take on data of that shape.
func ComputeBudget(shape dataset.Shape) float64 {
	return max(minBudgetSeconds, min(maxBudgetSeconds, math.Sqrt(shape.RowCount*shape.RowCount*math.Sqrt(shape.ColumnCount)*max(1, shape.ClassCount-1))/350))
}

func (s *Space) listScreeningSizes(familyIndex int) []int {
	if familyIndex == 0 {
		return s.Sizes
	}
	return s.ProbeSizes
}

func (s *Space) listScreeningPipelines(familyIndex int) []pipeline.Pipeline {
	return s.Families[familyIndex].ListPipelines(s.listScreeningSizes(familyIndex))
}

func (s *Space) listRequiredPipelines() (pipelines []pipeline.Pipeline) {
	for i, f := range s.Families {
		if f.IsRequired {
			pipelines = append(pipelines, s.listScreeningPipelines(i)...)
		}
	}
	return pipelines
}

// ChooseFoldCount returns 10 if the required families can be screened on ten folds of d with half of the screening's budget, and otherwise 5.
func (s *Space) ChooseFoldCount(d *dataset.Dataset) int {
	if 10*pipeline.NewWorkload(d, 0.9).EstimateSeconds(s.listRequiredPipelines()...) <= screeningBudgetFraction*ComputeBudget(d.Shape())/2 {
		return 10
	}
	return 5
}

// minSampleRowCount is the fewest rows that a search samples, and minSampledClassSize the rows that it tries to give the rarest class.
const minSampleRowCount, minSampledClassSize = 4000, 200

// estimateExpansionSeconds returns the cost of the costliest required family at every size, on five folds of workload w.
func (s *Space) estimateExpansionSeconds(w pipeline.Workload) (seconds float64) {
	for _, f := range s.Families {
		if f.IsRequired {
			seconds = max(seconds, 5*w.EstimateSeconds(f.ListPipelines(s.Sizes)...))
		}
	}
	return seconds
}

// ChooseRowCount returns how many rows of d the search can afford, or 0 for all. One of five folds of the required
// families must fit the screening's budget. A search then expands one family whatever it costs, so that must fit the
// whole budget too, unless d is so short that a sample would have to keep half of it.
func (s *Space) ChooseRowCount(d *dataset.Dataset) int {
	floor, required := float64(minSampleRowCount), s.listRequiredPipelines()
	if counts := d.ClassCounts(); len(counts) > 0 {
		floor = max(floor, min(4*floor, minSampledClassSize*float64(d.RowCount)/float64(slices.Min(counts))))
	}
	rowCount := float64(d.RowCount)
	for isLong := rowCount > 2*floor; 0.8*rowCount > floor; rowCount *= 0.8 {
		w := pipeline.NewWorkload(d, 0.8*rowCount/float64(d.RowCount))
		if seconds := w.EstimateSeconds(required...); seconds <= screeningBudgetFraction*maxBudgetSeconds && (!isLong || seconds+s.estimateExpansionSeconds(w) <= maxBudgetSeconds) {
			break
		}
	}
	if int(rowCount) == d.RowCount {
		return 0
	}
	return int(rowCount/100) * 100
}

// chooseScreeningSplitCount returns a whole repeat for a table with few rows, whatever it costs, and for a
// larger one that can afford it. Otherwise it returns at most two fifths of the folds, since only the rest
// can score the choice, and no more than give sufficientTestRowCount.
func chooseScreeningSplitCount(plan *resample.Plan, affordableCount int) int {
	rowCount := plan.Data.RowCount
	if rowCount <= sufficientTestRowCount || affordableCount >= plan.FoldCount && rowCount <= 2*sufficientTestRowCount {
		return plan.FoldCount
	}
	return max(1, min(affordableCount, plan.FoldCount*2/5, 1+sufficientTestRowCount*plan.FoldCount/rowCount))
}
