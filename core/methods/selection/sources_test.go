package selection

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit"
	"pare/core/methods/ensemble"
	"pare/core/methods/linear"
	"pare/core/methods/preprocess"
	"pare/core/methods/tree"
	"pare/core/table"
)

var supervisedRankers = []*estimator.Method{InfoGain, GainRatio, ChiSquared, ReliefF, ANOVA, MRMR, RFE}

// prependLevels returns d with a first column "code", whose level in row i is getLevel(i).
func prependLevels(d *dataset.Dataset, levelCount int, getLevel func(i int) int) *dataset.Dataset {
	column := estimatortest.MakeCategoricalColumn("code", nil)
	for level := range levelCount {
		column.Levels = append(column.Levels, fmt.Sprint("L", level))
	}
	for i := range d.RowCount {
		column.Values = append(column.Values, float64(getLevel(i)))
	}
	return d.WithFeatures(dataset.NewFeatures(d.RowCount, append([]table.Column{column}, d.Columns...)))
}

// makeShiftedDataset returns columnCount Gaussian columns, of which the first three are shifted by 0.7 in class 1.
func makeShiftedDataset(rowCount, columnCount int) *dataset.Dataset {
	x, labels := testkit.GenerateNoise(7, rowCount, columnCount), make([]int, rowCount)
	for i := 0; i < rowCount; i += 2 {
		labels[i], x[i][0], x[i][1], x[i][2] = 1, x[i][0]+0.7, x[i][1]+0.7, x[i][2]+0.7
	}
	return testkit.NewLabelledData(x, labels)
}

func TestManyLevelNoiseRanksBelowPredictors(t *testing.T) {
	const rowCount = 600
	for _, levelCount := range []int{40, 200, 5000} {
		rng := estimator.NewRand(uint64(levelCount))
		d := prependLevels(makeShiftedDataset(rowCount, 6), levelCount, func(int) int { return rng.IntN(levelCount) })
		for _, m := range supervisedRankers {
			kept := fitKeptColumns(t, m, d, estimator.Settings{"keep": "3"}, ensemble.Boosting)
			assertIndices(t, fmt.Sprint(m.ID, " with ", levelCount, " levels"), sortIndices(kept), []int{1, 2, 3})
		}
		kept := fitKeptColumns(t, RFE, d, estimator.Settings{"keep": "3", "model": "ridge:penalty=1"}, append(estimator.Resolver{linear.Ridge}, preprocess.Adapters...)...)
		assertIndices(t, fmt.Sprint("rfe by ridge with ", levelCount, " levels"), sortIndices(kept), []int{1, 2, 3})
		for _, m := range []*estimator.Method{Variance, CFS} {
			if kept := fitKeptColumns(t, m, d, nil); slices.Contains(kept[:min(len(kept), 6)], 0) {
				t.Errorf("%s with %d levels kept %v, expected no column 0", m.ID, levelCount, kept)
			}
		}
	}
}

func TestManyLevelPredictorRanksFirst(t *testing.T) {
	d, rng := makeShiftedDataset(600, 6), estimator.NewRand(1)
	d = prependLevels(d, 40, func(i int) int { return 20*d.Labels[i] + rng.IntN(20) })
	for _, m := range supervisedRankers {
		assertIndices(t, m.ID, fitKeptColumns(t, m, d, estimator.Settings{"keep": "1"}, ensemble.Boosting), []int{0})
	}
}

func TestConstantsAreNeverKeptAndColumnOrderHasNoEffect(t *testing.T) {
	d := makeShiftedDataset(200, 12)
	d.Columns[4].Values, d.Columns[5].Values = slices.Repeat([]float64{0.1}, 200), slices.Repeat([]float64{math.NaN()}, 200)
	d.Columns[8].Values = d.Columns[0].Values
	order := dataset.ListIndices(12)
	slices.Reverse(order)
	for _, m := range append([]*estimator.Method{Variance, CFS, UFS}, supervisedRankers...) {
		var settings estimator.Settings
		if m.PathParameter != "" {
			settings = estimator.Settings{"keep": "8"}
		}
		listNames := func(d *dataset.Dataset) []string {
			return slices.Sorted(slices.Values(table.TakeElements(d.ColumnNames(), fitKeptColumns(t, m, d, settings, ensemble.Boosting))))
		}
		actual, expected := listNames(d.SelectColumns(order)), listNames(d)
		if !slices.Equal(actual, expected) || slices.Contains(expected, "x5") || slices.Contains(expected, "x6") {
			t.Errorf("%s kept %v, and %v of the reversed columns; x5 and x6 are constant", m.ID, expected, actual)
		}
	}
}

func TestCountInformativeExcludesColumnsWithoutEvidence(t *testing.T) {
	m := testkit.FitMethod[*Ranked](t, InfoGain, makeShiftedDataset(600, 12), nil)
	if actual, prefix := m.CountInformative(), m.ModelAt(2).(*Ranked).CountInformative(); len(m.Columns) != 10 || actual != 3 || prefix != 2 {
		t.Errorf("%d of %d columns are informative, and %d of the first 2; expected 3 of 10, and 2", actual, len(m.Columns), prefix)
	}
}

func TestRankersKeepAllIndicatorsOfASource(t *testing.T) {
	d, rng := makeShiftedDataset(300, 5), estimator.NewRand(1)
	d = prependLevels(d, 4, func(i int) int { return (1 - d.Labels[i]) * (1 + rng.IntN(3)) })
	encoded, err := testkit.FitMethod[estimator.Transformer](t, preprocess.OneHot, d, nil).Transform(t.Context(), d.Features)
	if err != nil {
		t.Fatal(err)
	}
	d = d.WithFeatures(encoded)
	for _, m := range supervisedRankers {
		model := testkit.FitMethod[estimator.Path](t, m, d, estimator.Settings{"keep": "3"}, ensemble.Boosting)
		if kept := model.(estimator.Selector).KeptColumns(); len(kept) != 6 {
			t.Errorf("%s kept %v, expected 4 indicators and 2 numeric columns", m.ID, kept)
		}
		assertIndices(t, m.ID, model.ModelAt(1).(estimator.Selector).KeptColumns(), []int{0, 1, 2, 3})
	}
}

func TestAssociationIsTheSameForSparseAndDenseColumns(t *testing.T) {
	sparse := datasetSpec{rowCount: 200, numericCount: 6, classCount: 3, zeroFraction: 0.7, levelCounts: []int{2, 5}, missingFraction: 0.05}.generateDataset()
	dense := sparse.WithColumns(slices.Clone(sparse.Columns))
	for j := range 6 {
		dense.Columns[j].Values, dense.Columns[j].Index, dense.Columns[j].Sparse = sparse.Columns[j].DenseValues(200), nil, false
	}
	for j := range dense.Columns {
		for k := range dense.Columns {
			measure := func(d *dataset.Dataset) []float64 {
				return []float64{newAssociator(newColumnVariable(d, j), 200).measureAssociation(newColumnVariable(d, k))}
			}
			testkit.AssertNear(t, fmt.Sprint("columns ", j, " and ", k), measure(sparse), measure(dense), 1e-10)
		}
	}
}

func TestRFEAndReliefFindTwoInteractingColumns(t *testing.T) {
	x, labels, values := testkit.GenerateNoise(1, 800, 20), make([]int, 800), make([]float64, 800)
	for i, row := range x {
		if values[i] = row[7] * row[13]; values[i] > 0 {
			labels[i] = 1
		}
	}
	labelled := testkit.NewLabelledData(x, labels)
	for _, d := range []*dataset.Dataset{labelled, withNumericTarget(labelled, values)} {
		for _, m := range []*estimator.Method{RFE, ReliefF} {
			assertIndices(t, m.ID, sortIndices(fitKeptColumns(t, m, d, estimator.Settings{"keep": "2"}, ensemble.Boosting)), []int{7, 13})
		}
	}
}

func TestRFERejectsAChildWithoutImportances(t *testing.T) {
	_, err := testkit.TryFit(t.Context(), RFE, makeShiftedDataset(20, 3), estimator.Settings{"model": "c45"}, tree.C45)
	if err == nil || !strings.Contains(err.Error(), "model=c45 has no feature importances") {
		t.Errorf("error = %v", err)
	}
}
