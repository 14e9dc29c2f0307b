package groups

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/metric"
	"pare/core/table"
)

var (
	seedCount     = flag.Int("seeds", 1, "tables per shape; with more than 1, the tests log error rates")
	shapeFilter   = flag.String("shapes", "", "runs only the shapes whose names contain this")
	unimodalCount = flag.Int("rows", 240, "rows of each table without groups")
)

func fitAndAssign(t *testing.T, columns []table.Column, options Options, rng *rand.Rand) (*Clustering, []int) {
	t.Helper()
	rowCount := len(columns[0].Values)
	clustering, err := FitClustering(t.Context(), columns, rowCount, options, rng)
	if err != nil {
		t.Fatal(err)
	}
	labels, err := clustering.AssignRows(t.Context(), columns, rowCount)
	if err != nil {
		t.Fatal(err)
	}
	return clustering, labels
}

func findShape(name string) shape {
	shapes := slices.Concat(listGroupedShapes(), listUnimodalShapes(240))
	return shapes[slices.IndexFunc(shapes, func(s shape) bool { return s.name == name })]
}

// checkShapes allows a wrong verdict for at most a tenth of the seeds, rounded down.
func checkShapes(t *testing.T, shapes []shape) {
	for index, s := range shapes {
		if !strings.Contains(s.name, *shapeFilter) {
			continue
		}
		var failures []string
		for seed := range *seedCount {
			rng := rand.New(rand.NewPCG(uint64(seed), uint64(index)))
			columns, expected := s.generateTable(rng)
			clustering, labels := fitAndAssign(t, columns, Options{}, rng)
			ari := metric.ComputeAgreement(labels, expected).ARI
			if hasGroups := s.groupCount > 1; clustering.Support.Count != s.groupCount || clustering.IsSeparated() != hasGroups || hasGroups && ari < 0.9 || slices.Max(labels) == 0 {
				failures = append(failures, fmt.Sprintf("seed %d: %d groups, ARI %.2f", seed, clustering.Support.Count, ari))
			}
		}
		if len(failures) > *seedCount/10 {
			t.Errorf("%s: expected %d groups: %q", s.name, s.groupCount, failures)
		} else if *seedCount > 1 {
			t.Logf("%s: %d of %d wrong %q", s.name, len(failures), *seedCount, failures)
		}
	}
}

func TestOneCloudHasNoGroupsAndIsSegmented(t *testing.T) {
	checkShapes(t, listUnimodalShapes(*unimodalCount))
}

func TestSeparatedGroupsAreFound(t *testing.T) { checkShapes(t, listGroupedShapes()) }

func TestRepeatedRecordsAreNotGroups(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	columns, _ := newCopula("", 40, 3, 0, keepValue).generateTable(rng)
	clustering, _ := fitAndAssign(t, table.TakeRows(columns, 40, slices.Repeat(dataset.ListIndices(40), 12)), Options{}, rng)
	if clustering.Support.Count != 1 || clustering.Support.RowCount != 40 {
		t.Errorf("support %+v", clustering.Support)
	}
}

func TestFixedCountKeepsTheSupportedCount(t *testing.T) {
	for _, count := range []int{2, 3, 7} {
		rng := rand.New(rand.NewPCG(1, 1))
		columns, _ := findShape("three").generateTable(rng)
		clustering, labels := fitAndAssign(t, columns, Options{ClusterCount: count}, rng)
		if clustering.Support.Count != 3 || clustering.IsSeparated() != (count == 3) || len(groupByLabel(labels)) != count {
			t.Errorf("count %d: support %+v, %d clusters", count, clustering.Support, len(groupByLabel(labels)))
		}
	}
}

func TestLargeTableIsTestedOnASampleAndAssignedWhole(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	columns, expected := newBlobs("", 3, 10, 14_000, 5_700, 300).generateTable(rng)
	columns[0].Values[5], columns[1].Values[6] = 1e12, math.NaN()
	clustering, labels := fitAndAssign(t, columns, Options{}, rng)
	if ari := metric.ComputeAgreement(labels, expected).ARI; clustering.Support.Count != 3 || clustering.Support.RowCount != maxSampleRows || ari < 0.999 {
		t.Errorf("support %+v, ARI %v", clustering.Support, ari)
	}
	for _, i := range []int{6, 14_000, 19_999} {
		if alone, _ := clustering.AssignRows(t.Context(), table.TakeRows(columns, len(labels), []int{i}), 1); alone[0] != expected[i] {
			t.Errorf("row %d alone is in cluster %d, expected %d", i, alone[0], expected[i])
		}
	}
}

func TestEncodingBoundsTheWeightOfEachColumn(t *testing.T) {
	const rowCount = 2000
	columns, _ := newCopula("", rowCount, 1, 0, keepValue).withCategories(2, 6, 30, 1000).generateTable(rand.New(rand.NewPCG(1, 1)))
	encoding := FitEncoding(columns, rowCount)
	variances := make([]float64, len(columns))
	for j, values := range encoding.EncodeColumns(columns, rowCount) {
		variances[encoding[j].Column] += kernel.Dot(values, values) / rowCount
	}
	for j, expected := range []float64{1, 0.5, 5.0 / 6, 0.57, 0} {
		if math.Abs(variances[j]-expected) > 0.03 {
			t.Errorf("column %d has variance %v, expected %v", j, variances[j], expected)
		}
	}
	if expected := 1 + 1 + 6 + maxIndicatorCount; len(encoding) != expected {
		t.Errorf("%d coordinates, expected %d", len(encoding), expected)
	}
}

func TestConstantColumnsAreAnError(t *testing.T) {
	columns := []table.Column{{Kind: table.Numeric, Values: []float64{0.1, 0.1, math.NaN()}}}
	if _, err := FitClustering(t.Context(), columns, 3, Options{}, nil); !errors.Is(err, errNoVariation) {
		t.Errorf("error %v", err)
	}
}

func TestSelectColumnsFindsTheDefiningColumns(t *testing.T) {
	for name, expected := range map[string][]int{"one-column-of-40": {7}, "square": {0, 1}, "elongated": {0, 1}} {
		rng := rand.New(rand.NewPCG(1, 1))
		columns, labels := findShape(name).generateTable(rng)
		steps, err := SelectColumns(t.Context(), columns, labels, rng)
		var actual []int
		for _, step := range steps {
			actual = append(actual, step.Column)
		}
		if slices.Sort(actual); err != nil || !slices.Equal(actual, expected) || steps[len(steps)-1].Recall < TargetRecall {
			t.Errorf("%s: steps %v, error %v", name, steps, err)
		}
	}
}

func TestGroupsAreStableAndSegmentsOfASphereAreNot(t *testing.T) {
	for name, isStable := range map[string]bool{"six": true, "elongated": true, "independent": false} {
		rng := rand.New(rand.NewPCG(1, 1))
		columns, _ := findShape(name).generateTable(rng)
		clustering, labels := fitAndAssign(t, columns, Options{}, rng)
		stability, err := clustering.ComputeStability(t.Context(), columns, len(labels), 10, rng)
		if err != nil || isStable && slices.Min(stability) < 0.85 || !isStable && slices.Max(stability) > 0.7 {
			t.Errorf("%s: stability %v, error %v", name, stability, err)
		}
	}
}

func ExampleFitClustering() {
	rng, heights := rand.New(rand.NewPCG(1, 1)), make([]float64, 90)
	for i := range heights {
		heights[i] = float64(i%3)*10 + rng.NormFloat64()
	}
	columns := []table.Column{{Name: "height", Kind: table.Numeric, Values: heights}}
	clustering, _ := FitClustering(context.Background(), columns, len(heights), Options{}, rng)
	fmt.Println(clustering.Support.Count, clustering.IsSeparated())
	// Output: 3 true
}
