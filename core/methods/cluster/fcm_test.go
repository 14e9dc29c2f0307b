package cluster

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/example"
	"pare/core/internal/testkit"
	"pare/core/internal/testkit/reference"
	"pare/core/kernel"
	"pare/core/methods/preprocess"
	"pare/core/metric"
)

func newLineDataset(x ...float64) *dataset.Dataset { return dataset.FromRows(splitRows(x, 1)) }

// fitFromCenters runs fuzzy c-means from given centres.
func fitFromCenters(t *testing.T, d *dataset.Dataset, start []float64, m float64, steps int, tolerance float64) *FCMModel {
	t.Helper()
	model := &FCMModel{M: m}
	if err := model.fitFromStart(t.Context(), getPoints(d), start, steps, tolerance); err != nil {
		t.Fatal(err)
	}
	if err := model.mergeCenters(t.Context(), d); err != nil {
		t.Fatal(err)
	}
	return model
}

// takeBezdekStep takes one step by the textbook's formulas.
func takeBezdekStep(rows, centres [][]float64, m float64) (next, memberships []float64) {
	sums, masses := splitRows(make([]float64, len(centres)*len(rows[0])), len(rows[0])), make([]float64, len(centres))
	for _, row := range rows {
		for c, centre := range centres {
			sum := 0.0
			for _, other := range centres {
				sum += math.Pow(floats.Distance(row, centre, 2)/floats.Distance(row, other, 2), 2/(m-1))
			}
			memberships = append(memberships, 1/sum)
			floats.AddScaled(sums[c], math.Pow(sum, -m), row)
			masses[c] += math.Pow(sum, -m)
		}
	}
	for c := range sums {
		floats.Scale(1/masses[c], sums[c])
	}
	return slices.Concat(sums...), memberships
}

func TestStepsAreBezdeks(t *testing.T) {
	for i, m := range []float64{2, 1.5, 1 + 1.0/3, 1 + 1.0/11, 1.7, 3} {
		dimension, k := 1+i, 2+i%4
		rows := testkit.GenerateNoise(uint64(i), 37, dimension)
		rows = append(rows, rows[:9]...)
		start := slices.Concat(testkit.GenerateNoise(99, k, dimension)...)
		expected, _ := takeBezdekStep(rows, splitRows(start, dimension), m)
		expected, _ = takeBezdekStep(rows, splitRows(expected, dimension), m)
		d := dataset.FromRows(rows)
		model := fitFromCenters(t, d, start, m, 2, 0)
		testkit.AssertNear(t, "centres", model.Centres, expected, 1e-12)

		model.Cluster, model.Sizes = dataset.ListIndices(k), make([]int, k)
		_, memberships := takeBezdekStep(rows, splitRows(expected, dimension), m)
		actual, _ := model.ComputeMemberships(t.Context(), d.Features)
		testkit.AssertNear(t, "memberships", actual, memberships, 1e-10)
	}
}

func TestAcceleratedRunsEndWhereBezdeksDo(t *testing.T) {
	rows := generateBlobs(1, 300, 3, 3)
	d, start := dataset.FromRows(rows), slices.Concat(rows[:7]...)
	fast, slow := fitFromCenters(t, d, start, 1.5, 60, 1e-7), fitFromCenters(t, d, start, 1.5, 2000, 0)
	if !fast.Converged {
		t.Error("60 accelerated steps were not enough")
	}
	testkit.AssertNear(t, "centres", fast.Centres, slow.Centres, 1e-4)
}

func loadReferenceDataset(t *testing.T) *dataset.Dataset {
	columns := reference.Load[[][]float64](t, "cluster", "columns")
	return dataset.FromRows(splitRows(kernel.TransposeColumns(columns, len(columns[0])), len(columns)))
}

func TestFCMAgreesWithScikitFuzzy(t *testing.T) {
	d := loadReferenceDataset(t)
	for _, expected := range reference.Load[[]struct {
		M, Objective, PartitionCoefficient float64
		IterationCount                     int
		Start, Centers                     [][]float64
	}](t, "cluster", "fcm") {
		model := fitFromCenters(t, d, slices.Concat(expected.Start...), expected.M, expected.IterationCount, 0)
		testkit.AssertNear(t, "centres", model.Centres, slices.Concat(expected.Centers...), 1e-8)
		// The reference scores the memberships of its final centres, which takes one more pass.
		objective := fitFromCenters(t, d, model.Centres, expected.M, 1, 0).Objective
		coefficient, _ := model.ComputePartitionCoefficient(t.Context(), d)
		testkit.AssertNear(t, "scores", []float64{objective / expected.Objective, coefficient / expected.PartitionCoefficient}, []float64{1, 1}, 1e-8)
	}
}

func TestWideDataCollapsesAtTwoButNotByDefault(t *testing.T) {
	rows, groups := testkit.GenerateNoise(1, 30, 200), make([]int, 30)
	for i, row := range rows {
		groups[i] = i % 3
		floats.AddConst(2, row[10*groups[i]:][:10])
	}
	d, start := dataset.FromRows(rows), slices.Concat(rows[:3]...)
	if model := fitFromCenters(t, d, start, 2, 300, 1e-5); model.ClusterCount() != 1 || !strings.Contains(model.Notes.Notes[0], "collapsed") {
		t.Errorf("m = 2 gives %d clusters and %q", model.ClusterCount(), model.Notices())
	}
	m, _ := ChooseFuzziness(t.Context(), d, "")
	byDefault := testkit.FitMethod[*FCMModel](t, FCMMethod, d, estimator.Settings{"clusters": "3"})
	for _, model := range []*FCMModel{fitFromCenters(t, d, start, m, 300, 1e-5), byDefault} {
		if labels, _ := model.AssignClusters(t.Context(), d.Features); !slices.Equal(labels, groups) {
			t.Errorf("m = %v gives %v", model.M, labels)
		}
	}
}

// Min-max Sonar collapses from m = 1.848 on, as scikit-fuzzy confirms.
func TestSonarsBound(t *testing.T) {
	sonar, _ := example.FindByID("sonar")
	table, _ := sonar.LoadTable()
	d, _ := dataset.FromTable(table)
	d.Features, _ = testkit.FitMethod[estimator.Transformer](t, preprocess.MinMax, d, nil).Transform(t.Context(), d.Features)
	lambda, _ := computeLeadingEigenvalue(t.Context(), getPoints(d).distinct)
	m, _ := ChooseFuzziness(t.Context(), d, "")
	testkit.AssertNear(t, "bound and m", []float64{1 / (1 - 2*lambda), m}, []float64{1.848, 4.0 / 3}, 1e-3)
}

func TestRowsOnCentresBelongWhollyToThem(t *testing.T) {
	d := newLineDataset(0, 0, 6, 6)
	for _, m := range []float64{2, 1.25, 1.7, 10} {
		actual, _ := fitFromCenters(t, d, []float64{0, 6}, m, 300, 1e-5).ComputeMemberships(t.Context(), d.Features)
		testkit.AssertNear(t, "memberships", actual, []float64{1, 0, 1, 0, 0, 1, 0, 1}, 0)
	}
}

func TestNearlyCrisp(t *testing.T) {
	model := fitFromCenters(t, newLineDataset(0, 0.01, 0.10, 0.11), []float64{0.02, 0.09}, 1.001, 300, 1e-5)
	testkit.AssertNear(t, "centres", model.Centres, []float64{0.005, 0.105}, 1e-12)
	if _, err := FCMMethod.Params.CompleteSettings(estimator.Settings{"m": "1"}); err == nil {
		t.Error("m = 1 is allowed")
	}
}

func TestTooFewDistinctRows(t *testing.T) {
	for _, m := range []*estimator.Method{KMeansMethod, FCMMethod} {
		model := testkit.FitMethod[estimator.Partition](t, m, newLineDataset(1, 1, 1, 9, 9, 9), estimator.Settings{"clusters": "3"})
		if model.ClusterCount() != 2 || !strings.Contains(strings.Join(model.Notices(), ""), "only 2 distinct rows") {
			t.Errorf("%s: %d clusters, %q", m.ID, model.ClusterCount(), model.Notices())
		}
	}
}

func TestMahalanobisSeesPastAWideColumn(t *testing.T) {
	rows, groups := testkit.GenerateNoise(1, 200, 2), make([]int, 200)
	for i, row := range rows {
		groups[i] = i % 2
		row[0], row[1] = row[0]+30*float64(i%2), 1000*row[1]
	}
	d := dataset.FromRows(rows)
	for distance, expected := range map[string]float64{"euclidean": 0, "mahalanobis": 1} {
		labels, _ := testkit.FitMethod[*FCMModel](t, FCMMethod, d, estimator.Settings{"clusters": "2", "distance": distance}).AssignClusters(t.Context(), d.Features)
		testkit.AssertNear(t, distance, []float64{metric.ComputeAgreement(labels, groups).ARI}, []float64{expected}, 0.05)
	}
}
