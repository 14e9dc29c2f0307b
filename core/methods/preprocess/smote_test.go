package preprocess

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
)

// generateImbalanced returns noise with that many rows of each class.
func generateImbalanced(width int, sizes ...int) *dataset.Dataset {
	var y []int
	for class, n := range sizes {
		y = append(y, slices.Repeat([]int{class}, n)...)
	}
	return testkit.NewLabelledData(testkit.GenerateNoise(1, len(y), width), y)
}

func TestSMOTEBalancesEveryClass(t *testing.T) {
	d := generateImbalanced(3, 40, 4, 0, 15, 1)
	out := fitAndResample(t, SMOTE, nil, d)
	if counts := out.ClassCounts(); !slices.Equal(counts, []int{40, 40, 0, 40, 40}) {
		t.Errorf("the classes have %v rows", counts)
	}
	if expected := slices.Concat(d.SourceRowIndex, slices.Repeat([]int{dataset.SyntheticRow}, 100)); !slices.Equal(out.SourceRowIndex, expected) {
		t.Errorf("the source rows are %v", out.SourceRowIndex)
	}
	testkit.AssertNear(t, "real rows", out.Columns[2].Values[:d.RowCount], d.Columns[2].Values, 0)
	notices := fmt.Sprint(testkit.FitMethod[estimator.Model](t, SMOTE, d, nil).Notices())
	for _, expected := range []string{"fewer than 5 neighbours for c1", "only one training row of c4"} {
		if !strings.Contains(notices, expected) {
			t.Errorf("the notices lack %q: %s", expected, notices)
		}
	}
}

// The minority class is two distant pairs, so each synthetic row must lie within a pair.
func TestSMOTEInterpolatesNearestRows(t *testing.T) {
	d := generateImbalanced(2, 50, 4)
	copy(d.Columns[0].Values[50:], []float64{0, 100, 1, 101})
	copy(d.Columns[1].Values[50:], []float64{0, 200, 2, 202})
	out := fitAndResample(t, SMOTE, estimator.Settings{"neighbours": "1"}, d)
	x, y := out.Columns[0].Values[d.RowCount:], out.Columns[1].Values[d.RowCount:]
	for i := range x {
		if part := math.Mod(x[i], 100); part <= 0 || part >= 1 || math.Abs(y[i]-2*x[i]) > 1e-9 {
			t.Fatalf("(%v, %v) is not between two neighbours", x[i], y[i])
		}
	}
	if slices.Min(x) > 1 || slices.Max(x) < 100 {
		t.Error("only one pair was used")
	}
}

func TestSMOTEUsesOnlyTheClassesOwnLevels(t *testing.T) {
	d := generateImbalanced(2, 60, 12)
	setLevels(d, 1, "w", "x", "y", "z")
	for i := range d.RowCount {
		d.Columns[1].Values[i] = []float64{1, 0, 3}[d.Labels[i]*(1+i%2)]
	}
	if levels := slices.Compact(slices.Sorted(slices.Values(fitAndResample(t, SMOTE, nil, d).Columns[1].Values[d.RowCount:]))); !slices.Equal(levels, []float64{0, 3}) {
		t.Errorf("synthetic rows have the levels %v", levels)
	}
}

func TestSMOTEKeepsMissingFraction(t *testing.T) {
	d := generateImbalanced(2, 50, 10)
	d.Columns[0].Values[52], d.Columns[0].Values[57] = missingValue, missingValue
	if missingCount := fitAndResample(t, SMOTE, nil, d).Columns[0].MissingCount(); missingCount != 10 {
		t.Errorf("a fifth of 50 rows is not %d", missingCount)
	}
}

func TestSMOTEOnSparseColumns(t *testing.T) {
	d := generateImbalanced(60, 40, 12)
	for _, c := range d.Columns {
		for i, v := range c.Values {
			c.Values[i] = max(0, v-1.5)
		}
	}
	expected, actual := fitAndResample(t, SMOTE, nil, d), fitAndResample(t, SMOTE, nil, testkit.ConvertToSparse(d))
	for j, c := range actual.Columns {
		if testkit.AssertNear(t, c.Name, c.DenseValues(actual.RowCount), expected.Columns[j].Values, 0); !c.Sparse {
			t.Fatalf("%s became dense", c.Name)
		}
	}
}

func TestSMOTEOnAVeryLargeClass(t *testing.T) {
	d := generateImbalanced(1, maxExactRows+200, maxExactRows+100)
	out := fitAndResample(t, SMOTE, nil, d)
	synthetic := out.Columns[0].Values[d.RowCount:]
	if len(synthetic) != 100 || slices.ContainsFunc(synthetic, func(v float64) bool { return slices.Contains(d.Columns[0].Values, v) }) {
		t.Errorf("%d rows are synthetic, or some are copies", len(synthetic))
	}
}

func TestClassWeights(t *testing.T) {
	out := fitAndResample(t, ClassWeights, nil, generateImbalanced(1, 3, 0, 1))
	testkit.AssertNear(t, "weights", out.Weights, []float64{2.0 / 3, 2.0 / 3, 2.0 / 3, 2}, 1e-15)
}
