package tree

import (
	"math"
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit"
	"pare/core/table"
)

// makeGolfDataset returns the introductory example of Quinlan's book.
func makeGolfDataset() *dataset.Dataset {
	return &dataset.Dataset{Features: &dataset.Features{RowCount: 14, Columns: []table.Column{
		estimatortest.MakeCategoricalColumn("outlook", []string{"sunny", "overcast", "rain", "snow"}, 0, 0, 1, 2, 2, 2, 1, 0, 0, 2, 0, 1, 1, 2),
		dataset.NewNumericColumn("temperature", []float64{85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71}),
		dataset.NewNumericColumn("humidity", []float64{85, 90, 78, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 80}),
		estimatortest.MakeCategoricalColumn("windy", []string{"no", "yes"}, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1),
	}}, Classes: []string{"play", "stay in"}, Labels: []int{1, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1}}
}

func TestGolfTreeEqualsQuinlans(t *testing.T) {
	expected := `outlook = sunny
│  humidity ≤ 75 → play (2 rows)
│  humidity > 75 → stay in (3 rows)
outlook = overcast → play (4 rows)
outlook = rain
│  windy = no → play (3 rows)
│  windy = yes → stay in (2 rows)
any other outlook → play (no rows)

5 leaves, on 3 columns.`
	if actual := estimatortest.FitListing(t, C45, makeGolfDataset()); !strings.HasPrefix(actual, expected) {
		t.Errorf("the tree is\n%s", actual)
	}
}

func TestTreeSplitsARowWithAMissingValueFractionally(t *testing.T) {
	d := estimatortest.MakeColumnDataset([]int{0, 0, 0, 0, 0, 0, 1, 1, 1, 0}, 1, 1, 1, 1, 1, 1, 2, 2, 2, math.NaN())
	if actual := estimatortest.FitListing(t, C45, d); !strings.HasPrefix(actual, "x1 ≤ 1 → c0 (6.7 rows)\nx1 > 1 → c1 (3.3 rows, 0.3 wrong)\n") {
		t.Errorf("the tree is\n%s", actual)
	}
	// The leaves' proportions average to 0.7 and 0.3 with a support of 50/9 rows, and smoothing adds one row, divided
	// equally.
	const support = 50.0 / 9
	testkit.AssertNear(t, "probability", estimatortest.PredictProbabilities(t, estimatortest.FitPredictor(t, C45, d, nil), estimatortest.MakeColumnDataset(nil, math.NaN()))[:1], []float64{(0.7*support + 0.5) / (support + 1)}, 1e-12)
}

// Quinlan's book gives the limits 0.206, 0.143 and 0.750 for no errors in 6, 9 and 1 rows.
func TestPessimisticErrors(t *testing.T) {
	p := newPruner(makeGolfDataset(), 0.25)
	actual := []float64{p.estimateLeafErrors([]float64{6, 0}) / 6, p.estimateLeafErrors([]float64{0, 9}) / 9, p.estimateLeafErrors([]float64{1, 0})}
	testkit.AssertNear(t, "error rates", actual, []float64{0.206, 0.143, 0.750}, 5e-4)
}
