package cluster

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/internal/testkit/reference"
	"pare/core/kernel"
	"pare/core/metric"
)

var thoroughLimits = KMeansLimits{RestartCount: 10, MaxIterations: 300}

// generateBlobs returns noise in which row i is moved far along column i mod groups.
func generateBlobs(seed uint64, rows, columns, groups int) [][]float64 {
	x := testkit.GenerateNoise(seed, rows, columns)
	for i := range x {
		x[i][i%groups] += 20
	}
	return x
}

func TestKMeansGivesEveryPointItsNearestCentre(t *testing.T) {
	for _, c := range []struct{ rows, columns, k int }{{1, 1, 1}, {7, 1, 3}, {203, 2, 9}, {3000, 2, 25}, {150, 7, 30}, {300, 5, 240}, {20, 33, 20}, {61, 500, 4}, {203, 90, 120}} {
		x := testkit.GenerateNoise(uint64(c.rows), c.rows, c.columns)
		x = append(x, x[:c.rows/2]...)
		g, err := RunKMeans(t.Context(), NewPointsFromVectors(x, nil), c.k, KMeansLimits{2, 300}, estimator.NewRand(1))
		if err != nil || g.ClusterCount != c.k {
			t.Fatalf("%v: %+v, %v", c, g, err)
		}
		inertia := 0.0
		for i, row := range x {
			var squaredDistances []float64
			for _, centre := range splitRows(g.Centres, c.columns) {
				squaredDistances = append(squaredDistances, kernel.ComputeSquaredDistance(row, centre))
			}
			inertia += slices.Min(squaredDistances)
			if squaredDistances[g.Labels[i]] > slices.Min(squaredDistances)+1e-12 {
				t.Fatalf("%v: row %d is not with its nearest centre", c, i)
			}
		}
		testkit.AssertNear(t, "inertia", []float64{g.Inertia}, []float64{inertia}, 1e-9)
		if labels, _ := AssignNearest(t.Context(), dataset.FromRows(x).ColumnVectors(), g.Centres); !slices.Equal(labels, g.Labels) {
			t.Errorf("%v: Nearest disagrees with the labels", c)
		}
	}
}

func TestPairsAndCoordinatesTakeTheSameSteps(t *testing.T) {
	for trial := range uint64(20) {
		rng := estimator.NewRand(trial)
		n := 2 + rng.IntN(200)
		k, steps, weights := 1+rng.IntN(n), 1+rng.IntN(6), make([]float64, n)
		for i := range weights {
			weights[i] = 0.1 + rng.Float64()
		}
		p := NewPointsFromVectors(testkit.GenerateNoise(trial, n, 1+rng.IntN(40)), weights)
		paired, _ := seedCenters(t.Context(), p.distinct, p.getPairwiseDistances(), k, estimator.NewRand(trial))
		direct, _ := seedCenters(t.Context(), p.distinct, nil, k, estimator.NewRand(trial))
		a, _ := runPairwiseLloyd(t.Context(), paired, steps)
		b, _ := newLloydSolver(direct).runToConvergence(t.Context(), steps, 0)
		actual, expected := a.buildResult(p.distinctIndex), b.buildResult(p.distinctIndex)
		if !slices.Equal(actual.Labels, expected.Labels) {
			t.Fatalf("trial %d: the labels differ", trial)
		}
		testkit.AssertNear(t, "centres and inertia", append(actual.Centres, actual.Inertia), append(expected.Centres, expected.Inertia), 1e-9)
	}
}

func TestKMeansWeighsPoints(t *testing.T) {
	p := NewPointsFromVectors([][]float64{{0}, {1}, {100}, {104}, {0}}, []float64{1, 6, 3, 1, 1})
	g, _ := RunKMeans(t.Context(), p, 2, thoroughLimits, estimator.NewRand(1))
	testkit.AssertNear(t, "centres", g.Centres, []float64{0.75, 101}, 1e-12)
}

func TestElbowFindsPlantedGroups(t *testing.T) {
	g, curve, err := FindElbow(t.Context(), NewPointsFromVectors(generateBlobs(1, 200, 6, 4), nil), 10, thoroughLimits, estimator.NewRand(1))
	if err != nil || g.ClusterCount != 4 || len(curve) != 10 || math.Abs(curve[3]/(196*6)-1) > 0.1 {
		t.Fatalf("%d clusters, curve %v, %v", g.ClusterCount, curve, err)
	}
	for i, label := range g.Labels {
		if label != i%4 {
			t.Fatalf("row %d is in cluster %d", i, label)
		}
	}
}

func TestKMeansAgreesWithScikitLearn(t *testing.T) {
	expected := reference.Load[struct {
		Labels  []int
		Inertia float64
	}](t, "cluster", "kmeans")
	d := loadReferenceDataset(t)
	model := testkit.FitMethod[*KMeansModel](t, KMeansMethod, d, estimator.Settings{"clusters": "4"})
	labels, _ := model.AssignClusters(t.Context(), d.Features)
	testkit.AssertNear(t, "ARI and inertia", []float64{metric.ComputeAgreement(labels, expected.Labels).ARI, model.Inertia}, []float64{1, expected.Inertia}, 1e-6)
}

func ExampleRunKMeans() {
	points := NewPointsFromColumns([][]float64{{0, 10, 1, 12}}, nil)
	found, _ := RunKMeans(context.Background(), points, 2, KMeansLimits{RestartCount: 10, MaxIterations: 300}, estimator.NewRand(1))
	fmt.Println(found.Labels, found.Centres)
	// Output: [0 1 0 1] [0.5 11]
}

func TestSeedingSkipsOnlyBlocksThatCannotChange(t *testing.T) {
	for trial := range uint64(12) {
		x := testkit.GenerateNoise(trial, 403, 3)
		for i := 1; i < len(x); i++ { // in a random walk, the points of a block tend to share a centre
			kernel.Axpy(1, x[i-1], x[i])
		}
		points := NewPointsFromVectors(x, nil).distinct
		s, _ := seedCenters(t.Context(), points, nil, 2+11*int(trial), estimator.NewRand(trial))
		s.drawCandidates(batchSize, estimator.NewRand(trial, 1))
		costs := make([]float64, batchSize)
		for i, row := range x {
			var squares []float64
			for _, chosen := range s.chosen {
				squares = append(squares, kernel.ComputeSquaredDistance(row, x[chosen]))
			}
			ownSquare := squares[s.nearest[i]]
			slices.Sort(squares)
			testkit.AssertNear(t, "distances", []float64{ownSquare, s.minDistances[i], s.secondDistances[i]}, []float64{squares[0], squares[0], squares[1]}, 1e-9)
			for c, candidate := range s.candidates {
				costs[c] += min(squares[0], kernel.ComputeSquaredDistance(row, x[candidate]))
			}
		}
		testkit.AssertNear(t, "costs", s.costs[:], costs, 1e-6)
	}
}

func TestResumedLloydEndsWhereOneRunDoes(t *testing.T) {
	points := NewPointsFromVectors(testkit.GenerateNoise(1, 1000, 8), nil).distinct
	runLloyd := func(tolerance float64) solution {
		s, _ := seedCenters(t.Context(), points, nil, 5, estimator.NewRand(1))
		found, _ := newLloydSolver(s).runToConvergence(t.Context(), 300, tolerance)
		return found
	}
	expected, stopped := runLloyd(0), runLloyd(0.05)
	if resumed, _ := stopped.resume(0); stopped.inertia <= expected.inertia || resumed.inertia != expected.inertia {
		t.Errorf("inertia %g when stopped and %g when resumed, expected %g", stopped.inertia, resumed.inertia, expected.inertia)
	}
}

func TestRestartsOnPrincipalComponentsAreAsGoodAsOnAllCoordinates(t *testing.T) {
	for trial := range uint64(6) {
		rng := estimator.NewRand(trial)
		k, columnCount := 2+rng.IntN(7), 40+rng.IntN(30)
		x, weights := testkit.GenerateNoise(trial, 600, columnCount), make([]float64, 600)
		for i := range x { // the groups halve in size, and the table is far from the origin
			x[i][min(k-1, bits.TrailingZeros(uint(i+1)))] += 7
			kernel.ShiftScale(x[i], -1e6, 1, x[i])
			weights[i] = 0.5 + rng.Float64()
		}
		p := NewPointsFromVectors(x, weights)
		expected, _ := searchCoordinates(t.Context(), p, k, false, thoroughLimits, estimator.NewRand(trial))
		found, err := searchCoordinates(t.Context(), p, k, true, thoroughLimits, estimator.NewRand(trial))
		if err != nil || found.inertia > 1.005*expected.inertia {
			t.Fatalf("trial %d: inertia %g and error %v, expected at most %g", trial, found.inertia, err, expected.inertia)
		}
		actual := found.buildResult(p.distinctIndex)
		if labels, _ := AssignNearest(t.Context(), dataset.FromRows(x).ColumnVectors(), actual.Centres); actual.ClusterCount != k || !slices.Equal(labels, actual.Labels) {
			t.Errorf("trial %d: %d clusters, expected %d with every row at its nearest centre", trial, actual.ClusterCount, k)
		}
	}
}
