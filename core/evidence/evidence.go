// Package evidence tests each column on its own for an association with the
// outcome. It returns numbers, and its cost is linear in the number of cells.
package evidence

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/table"
)

// Measure names an effect size.
type Measure string

// The effect sizes. CohensD and PearsonR are signed; the others are in [0, 1].
const (
	// CohensD compares a numeric column between two classes, in pooled standard deviations.
	CohensD Measure = "Cohen's d"
	// PearsonR relates a numeric column to a numeric outcome.
	PearsonR Measure = "Pearson's r"
	// Eta is the correlation ratio between a number and categories.
	Eta Measure = "η"
	// CramersV relates a categorical column to classes.
	CramersV Measure = "Cramér's V"
)

// Association is the evidence for one column. Its numbers are NaN where the column is constant or has too few values.
type Association struct {
	ColumnIndex int
	Measure     Measure
	// Effect describes the rows as they are. P also allows for their dependence, and
	// FDR is P after the Benjamini–Hochberg adjustment over all tested columns.
	Effect, P, FDR float64
	// Log2FoldChange is that of the positive class's mean over the other's, for a non-negative column and two classes.
	Log2FoldChange float64
	// Class is the index of the class with the highest mean, or that Level is most associated with. It is -1 for a numeric outcome.
	Class int
	// Level is the index of the level that is most associated with Class, or has the highest mean outcome. It is -1 for a numeric column.
	Level int
	// HasPooledLevels reports that several rare levels were tested as one.
	HasPooledLevels bool
}

// ComputeAssociations tests every column of d other than text, and returns them by ascending P, with NaN last.
// Every row of d must be labelled. With two classes, positiveClass is the one that CohensD is positive for.
func ComputeAssociations(ctx context.Context, d *dataset.Dataset, positiveClass int) ([]Association, error) {
	t := newTester(d, positiveClass)
	associations := make([]Association, 0, len(d.Columns))
	for j := range d.Columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if column := &d.Columns[j]; column.Kind != table.Text {
			a := t.testColumn(column)
			a.ColumnIndex = j
			associations = append(associations, a)
		}
	}
	// cmp.Compare puts NaN first, so the negated values are sorted in descending order.
	slices.SortStableFunc(associations, func(a, b Association) int {
		return cmp.Or(cmp.Compare(-b.P, -a.P), cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)))
	})
	adjustForFDR(associations)
	return associations, nil
}

// adjustForFDR sets FDR in associations that are sorted by P, with NaN last.
func adjustForFDR(associations []Association) {
	testCount, fdr := 0, 1.0
	for k := range slices.Backward(associations) {
		a := &associations[k]
		if a.FDR = math.NaN(); !math.IsNaN(a.P) {
			testCount = max(testCount, k+1)
			fdr = min(fdr, a.P*float64(testCount)/float64(k+1))
			a.FDR = fdr
		}
	}
}

// tester holds what the tests of all columns share.
type tester struct {
	data *dataset.Dataset
	independentTest
	// At most one of these is set, where rows are dependent.
	groupMeans *groupMeanTest
	scores     *scoreTest
}

func newTester(d *dataset.Dataset, positiveClass int) *tester {
	t := &tester{data: d, independentTest: newIndependentTest(d.Target, positiveClass)}
	if units, unitCount := AssignUnits(d); units != nil {
		t.scores = newScoreTest(d, units, unitCount)
		if d.Times == nil {
			t.groupMeans = newGroupMeanTest(d, units, unitCount)
		}
	}
	return t
}

func (t *tester) testColumn(column *table.Column) Association {
	if column.Kind == table.Categorical {
		codes, levels := poolRareLevels(column)
		a := t.testCategorical(codes, len(levels))
		presentCounts := slices.DeleteFunc(column.LevelCounts(), func(count int) bool { return count == 0 })
		if a.HasPooledLevels = len(presentCounts) > len(levels); a.Level >= 0 {
			a.Level = levels[a.Level]
		}
		if t.scores != nil && !math.IsNaN(a.P) {
			a.P = t.scores.testCategorical(codes, len(levels))
		}
		return a
	}
	a := t.testNumeric(column)
	switch {
	case math.IsNaN(a.Effect):
	case t.groupMeans != nil:
		a.P = t.groupMeans.testValues(column.DenseValues(t.data.RowCount))
	case t.scores != nil:
		a.P = t.scores.testNumeric(column.DenseValues(t.data.RowCount))
	}
	return a
}

// A level is tested on its own if it has minLevelRowCount rows and is among the maxLevelCount most frequent.
const minLevelRowCount, maxLevelCount = 5, 20

// poolRareLevels returns each row's index into levels, or -1 for a missing value. levels holds
// indices into column.Levels, and ends in -1 if rare levels were pooled into one.
func poolRareLevels(column *table.Column) (codes, levels []int) {
	counts := column.LevelCounts()
	levels = slices.DeleteFunc(dataset.ListIndices(len(counts)), func(level int) bool { return counts[level] == 0 })
	slices.SortStableFunc(levels, func(a, b int) int { return counts[b] - counts[a] })
	keptCount := 0
	for keptCount < min(len(levels), maxLevelCount) && counts[levels[keptCount]] >= minLevelRowCount {
		keptCount++
	}
	levelCodes := slices.Repeat([]int{keptCount}, len(counts))
	for code, level := range levels[:keptCount] {
		levelCodes[level] = code
	}
	if keptCount < len(levels) {
		levels = append(levels[:keptCount], -1)
	}
	codes = make([]int, len(column.Values))
	for i, value := range column.Values {
		if codes[i] = -1; !math.IsNaN(value) {
			codes[i] = levelCodes[int(value)]
		}
	}
	return codes, levels
}
