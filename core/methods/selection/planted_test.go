package selection

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/kernel"
	"pare/core/methods/preprocess"
	"pare/core/pipeline"
)

// makeCorrelatedDataset returns columns with different scales and offsets, in which column j is factor j mod 4 plus
// noise. The first four have the least noise, and the sign of column 5 is the class.
func makeCorrelatedDataset(rows, columns int) *dataset.Dataset {
	x, factors, y := testkit.GenerateNoise(1, rows, columns), testkit.GenerateNoise(2, rows, 4), make([]int, rows)
	for i, row := range x {
		for j := range row {
			row[j] = factors[i][j%4] + row[j]*(0.02+0.4*float64(min(1, j/4)))
		}
		if row[5] > 0 {
			y[i] = 1
		}
		for j := range row {
			row[j] = row[j]*math.Pow(10, float64(j%5)) + 100*float64(j)
		}
	}
	return testkit.NewLabelledData(x, y)
}

func checkGroupsOfFour(t *testing.T, groups [][]int, columns int) {
	t.Helper()
	for g, group := range groups {
		if len(groups) != 4 || len(group) != columns/4 || slices.ContainsFunc(group, func(j int) bool { return j%4 != g }) {
			t.Fatalf("group %d of %d is %v", g, len(groups), group)
		}
	}
}

func TestFeatureKMeansRecoversCorrelatedColumns(t *testing.T) {
	for _, shape := range [][2]int{{300, 24}, {60, 200}} {
		d := makeCorrelatedDataset(shape[0], shape[1])
		fit := func(representative string) representativeSelector {
			return testkit.FitMethod[representativeSelector](t, FeatureKMeans, d, estimator.Settings{"keep": "4", "representative": representative})
		}
		checkGroupsOfFour(t, fit("random").Groups, shape[1])
		if kept := fit("nearest").KeptColumns(); !slices.Equal(kept, []int{0, 1, 2, 3}) {
			t.Errorf("the nearest are %v", kept)
		}
		if kept := fit("top").KeptColumns(); kept[1] != 5 {
			t.Errorf("the top-ranked are %v", kept)
		}
	}
}

func TestACentroidIsTheMeanOfStandardisedColumns(t *testing.T) {
	d := makeCorrelatedDataset(50, 8)
	out, err := testkit.FitMethod[*ColumnGroups](t, FeatureKMeans, d, estimator.Settings{"keep": "50%"}).Transform(t.Context(), d.Features)
	if err == nil {
		d.Features, err = fitAndTransform(t.Context(), preprocess.Standardize, d)
	}
	if err != nil {
		t.Fatal(err)
	}
	expected := make([]float64, d.RowCount)
	kernel.Axpy(0.5, d.Columns[1].Values, expected)
	kernel.Axpy(0.5, d.Columns[5].Values, expected)
	testkit.AssertNear(t, out.Columns[1].Name, out.Columns[1].Values, expected, 1e-12)
}

func TestFeatureKMeansKeepsALargeTableSparse(t *testing.T) {
	const rows, columns = 100_000, 100
	d, rng := &dataset.Dataset{Features: &dataset.Features{RowCount: rows}}, estimator.NewRand(1)
	for j := range columns {
		c := dataset.NewNumericColumn(fmt.Sprint(j), nil)
		for i := j % 4; i < rows; i += 200 {
			if c.Sparse = true; rng.IntN(5) > 0 {
				c.Index, c.Values = append(c.Index, int32(i)), append(c.Values, 1)
			}
		}
		d.Columns = append(d.Columns, c)
	}
	m := testkit.FitMethod[*ColumnGroups](t, FeatureKMeans, d, estimator.Settings{"keep": "4"})
	checkGroupsOfFour(t, m.Groups, columns)
	out, err := m.Transform(t.Context(), d.Features)
	if err != nil || out.Shape().CellCount > d.Shape().CellCount || !strings.Contains(fmt.Sprint(m.Notices()), "estimate") {
		t.Errorf("error %v, notices %q, shape %v", err, m.Notices(), out.Shape())
	}
}

func TestCholeskyRowsPreserveDistances(t *testing.T) {
	vectors := testkit.GenerateNoise(1, 7, 40)
	vectors[2] = vectors[0]
	short := reduceToCholeskyRows(vectors)
	for a := range vectors {
		for b := range a {
			testkit.AssertNear(t, "distance", []float64{kernel.ComputeSquaredDistance(short[a], short[b])}, []float64{kernel.ComputeSquaredDistance(vectors[a], vectors[b])}, 1e-9)
		}
	}
}

var informativeColumns = []int{3, 11, 17, 28}

// makePlantedDataset returns Gaussian noise in which informativeColumns are shifted in class 1, a third of the rows.
func makePlantedDataset(rows int) *dataset.Dataset {
	x, y := testkit.GenerateNoise(5, rows, 30), make([]int, rows)
	for i := 0; i < rows; i += 3 {
		y[i] = 1
		for _, j := range informativeColumns {
			x[i][j] += 1.5
		}
	}
	return testkit.NewLabelledData(x, y)
}

func TestSelectorsFindInformativeColumns(t *testing.T) {
	d := makePlantedDataset(400)
	for _, m := range []*estimator.Method{CFS, UFS, KMeansCFS} {
		if kept := sortIndices(testkit.FitMethod[estimator.Selector](t, m, d, nil).KeptColumns()); !slices.Equal(kept, informativeColumns) {
			t.Errorf("%s kept %v, expected %v", m.ID, kept, informativeColumns)
		}
	}
}

// Column 0 divides the rows into two clusters, and a different column predicts the class in each. Column 0
// correlates with the class overall, but is constant within a cluster.
func TestKMeansCFSOverRowsKeepsWithinClusterPredictors(t *testing.T) {
	x, y := testkit.GenerateNoise(1, 600, 10), make([]int, 600)
	for i, row := range x {
		kind := i % 2
		if row[0] = float64(kind); i/2%10 < 2+6*kind {
			y[i] = 1
			row[1+kind] += 2
		}
	}
	d := testkit.NewLabelledData(x, y)
	first := testkit.FitMethod[*Subset](t, CFS, d, nil).KeptColumns()
	kept := testkit.FitMethod[estimator.Selector](t, KMeansCFS, d, estimator.Settings{"over": "rows", "clusters": "2"}).KeptColumns()
	if !slices.Equal(sortIndices(first), []int{0, 1, 2}) || !slices.Equal(sortIndices(kept), []int{1, 2}) {
		t.Errorf("CFS kept %v, and the clusters %v", first, kept)
	}
}

func TestCFSExcludesADuplicateColumn(t *testing.T) {
	d := makePlantedDataset(400)
	d.Columns[4].Values = d.Columns[3].Values
	if kept := sortIndices(testkit.FitMethod[*Subset](t, CFS, d, nil).KeptColumns()); !slices.Equal(kept, informativeColumns) {
		t.Errorf("kept %v, expected %v", kept, informativeColumns)
	}
}

func TestCFSReportsNoInformativeColumn(t *testing.T) {
	m := testkit.FitMethod[*Subset](t, CFS, makePlantedDataset(400).SelectColumns([]int{0, 1, 2}), nil)
	if len(m.Columns) != 1 || !strings.Contains(fmt.Sprint(m.Notices()), "chance") {
		t.Errorf("kept %v, with the notices %q", m.Columns, m.Notices())
	}
}

func TestUFSExplainsEachStage(t *testing.T) {
	m := testkit.FitMethod[*Ensemble](t, UFS, makePlantedDataset(200), nil)
	tables := m.Explain().Tables
	scores, elbow, groups := tables[0], tables[1], tables[2]
	if scores.Len() != 30 || elbow.Len() != 10 || sumValues(groups.Column("size").Numbers) != 30 {
		t.Errorf("%d scores, %d counts, and groups of %v", scores.Len(), elbow.Len(), groups.Column("size").Numbers)
	}
	rmse, winner := groups.Column("rmse").Numbers, slices.Index(groups.Column("winner").Text, "yes")
	if rmse[winner] != slices.Min(rmse) || int(groups.Column("size").Numbers[winner]) != len(m.KeptColumns()) {
		t.Errorf("group %d wins among %v, and %d columns are kept", winner, rmse, len(m.KeptColumns()))
	}
}

// The values are Table 4.5.1 of the filter ensemble's paper, printed to two decimals.
func TestUFSScalesScoresAsThePaperDoes(t *testing.T) {
	var m Ensemble
	m.Scores = append(m.Scores,
		[]float64{0.35, 0.29, 0.27, 0.26, 0.25, 0.24, 0.22, 0.21, 0.19, 0.17},
		[]float64{0.41, 0.29, 0.28, 0.27, 0.26, 0.25, 0.24, 0.23, 0.22, 0.21},
		[]float64{216, 214, 190, 180, 150, 120, 110, 105, 103, 99},
		[]float64{0.20, 0.195, 0.16, 0.15, 0.14, 0.13, 0.13, 0.12, 0.11, 0.09})
	for r, expected := range [][]float64{
		{1, 0.67, 0.56, 0.50, 0.44, 0.39, 0.28, 0.22, 0.11, 0},
		{1, 0.40, 0.35, 0.30, 0.25, 0.20, 0.15, 0.10, 0.05, 0},
		{1, 0.98, 0.78, 0.69, 0.44, 0.18, 0.09, 0.05, 0.03, 0},
		{1, 0.95, 0.64, 0.55, 0.45, 0.36, 0.36, 0.27, 0.18, 0},
	} {
		testkit.AssertNear(t, ensembleRankers[r].ID, m.scaleScores()[r], expected, 0.005)
	}
}

// With balanced classes no prediction on noise has an RMSE much below ½, but training on interpolations of the test
// rows would give a far lower one.
func TestSyntheticRowsDoNotBiasTheInnerError(t *testing.T) {
	d := testkit.NewLabelledData(testkit.GenerateNoise(1, 120, 12), slices.Repeat([]int{0, 0, 0, 0, 0, 1}, 20))
	d, err := testkit.FitMethod[estimator.Resampler](t, preprocess.SMOTE, d, nil).Resample(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	validation := newInnerValidation(pipeline.NewFitContext(t.Context(), nil, nil, estimator.NewRand(1)), d, 5)
	testkit.AssertNear(t, "class weights", validation.data.ClassWeightTotals(), []float64{60, 60}, 1e-9)
	if rmse, err := validation.computeRMSE(t.Context(), dataset.ListIndices(12)); err != nil || rmse < 0.47 {
		t.Errorf("the RMSE on noise is %v (%v)", rmse, err)
	}
}
