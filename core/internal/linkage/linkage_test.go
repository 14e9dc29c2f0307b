package linkage

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pare/core/internal/testkit/reference"
	"pare/core/kernel"
	"pare/core/metric"
)

var criteria = []Criterion{Ward, Average, Complete}

func TestBuildTreeAgreesWithSciPy(t *testing.T) {
	for _, criterion := range criteria {
		expected := reference.Load[struct {
			Merges         [][4]float64
			Leaves, Labels []int
		}](t, "cluster", string(criterion))
		tree, err := BuildTree(t.Context(), reference.Load[[][]float64](t, "cluster", "columns"), criterion)
		if err != nil || len(tree) != len(expected.Merges) {
			t.Fatalf("%s: %d merges, error %v", criterion, len(tree), err)
		}
		for i, merge := range expected.Merges {
			if actual := tree[i]; actual.Left != int(merge[0]) || actual.Right != int(merge[1]) || math.Abs(actual.Height-merge[2]) > 1e-8 || actual.Size != int(merge[3]) {
				t.Fatalf("%s: merge %d is %+v, expected %v", criterion, i, actual, merge)
			}
		}
		if leaves := tree.ListSubtrees(len(tree) + 1); !slices.Equal(leaves, expected.Leaves) {
			t.Errorf("%s: leaf order %v, expected %v", criterion, leaves, expected.Leaves)
		}
		if labels := tree.CutTree(4); metric.ComputeAgreement(labels, expected.Labels).ARI != 1 {
			t.Errorf("%s: labels %v, expected %v", criterion, labels, expected.Labels)
		}
	}
}

// Points on a small integer grid have many equal distances and duplicates.
func TestTiedDistancesGiveAValidTree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pointCount := rapid.IntRange(1, 60).Draw(t, "pointCount")
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{1e9, 1e9 + 1, 1e9 + 2, 1e9 + 3}), pointCount, pointCount)
		columns, criterion := rapid.SliceOfN(values, 1, 3).Draw(t, "columns"), rapid.SampledFrom(criteria).Draw(t, "criterion")
		tree, err := BuildTree(context.Background(), columns, criterion)
		if err != nil || len(tree) != pointCount-1 || tree.CountPoints(2*pointCount-2) != pointCount {
			t.Fatalf("tree %v, error %v", tree, err)
		}
		distinct, duplicateSets := kernel.FindDistinctRows(columns)
		if labels := tree.CutTree(len(distinct)); pointCount > 1 && metric.ComputeAgreement(labels, duplicateSets).ARI != 1 {
			t.Fatalf("labels %v separate duplicates %v", labels, duplicateSets)
		}
		if criterion != Ward {
			return
		}
		remainder := 0.0 // half the squared heights add up to the total sum of squares
		for _, values := range columns {
			_, sumOfSquares := kernel.ComputeMoments(values, kernel.SumVector(values)/float64(pointCount))
			remainder += sumOfSquares
		}
		for _, merge := range tree {
			remainder -= merge.Height * merge.Height / 2
		}
		if math.Abs(remainder) > 1e-8 {
			t.Fatalf("the heights miss the sum of squares by %g", remainder)
		}
	})
}

func TestBuildTreeRefusesTooManyPointsAndCanBeCancelled(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, criterion := range criteria {
		values := make([]float64, criterion.MaxPointCount()+1)
		if _, err := BuildTree(cancelled, [][]float64{values}, criterion); err == nil || !strings.Contains(err.Error(), "exceed the limit") {
			t.Errorf("%s: error %v past the limit", criterion, err)
		}
		if _, err := BuildTree(cancelled, [][]float64{values[1:]}, criterion); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: error %v after cancelling", criterion, err)
		}
	}
}

func ExampleBuildTree() {
	tree, _ := BuildTree(context.Background(), [][]float64{{0, 10, 1, 12}}, Complete)
	fmt.Println(tree, tree.CutTree(2))
	// Output: [{0 2 1 2} {1 3 2 2} {4 5 12 4}] [0 1 0 1]
}

func BenchmarkWard(b *testing.B) {
	columns, rng := kernel.NewVectors(20, 10_000), rand.New(rand.NewPCG(1, 1))
	for _, values := range columns {
		for i := range values {
			values[i] = rng.NormFloat64()
		}
	}
	for b.Loop() {
		if _, err := BuildTree(b.Context(), columns, Ward); err != nil {
			b.Fatal(err)
		}
	}
}

func TestWardsSearchFindsTheNearestPointFarFromTheOrigin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		columns, offset := kernel.NewVectors(1+rng.IntN(7), 2+rng.IntN(80)), math.Pow(10, float64(rng.IntN(12)))
		for _, values := range columns {
			for i := 1; i < len(values); i++ { // the first point is the origin
				values[i] = offset + rng.NormFloat64()
			}
		}
		rows, set := slices.Collect(slices.Chunk(kernel.TransposeColumns(columns, len(columns[0])), len(columns))), newCentroidSet(columns)
		for a, row := range rows {
			expected := math.Inf(1)
			for b, other := range rows {
				if b != a {
					expected = min(expected, math.Sqrt(kernel.ComputeSquaredDistance(row, other)))
				}
			}
			if _, actual := set.findNearest(a, -1); math.Abs(actual-expected) > 1e-12*expected {
				t.Fatalf("point %d: distance %g, expected %g", a, actual, expected)
			}
		}
	})
}
