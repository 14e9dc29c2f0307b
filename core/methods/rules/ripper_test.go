package rules

import (
	"strings"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/estimator/estimatortest"
	"pare/core/methods/internal/numeric"
	"pare/core/table"
)

func TestRIPPERRecoversAPlantedRule(t *testing.T) {
	d, rng := &dataset.Dataset{Features: &dataset.Features{RowCount: 900}, Classes: []string{"well", "ill"}}, estimator.NewRand(1)
	d.Columns = []table.Column{dataset.NewNumericColumn("age", nil), estimatortest.MakeCategoricalColumn("smoker", []string{"no", "yes"}), dataset.NewNumericColumn("noise", nil)}
	for range d.RowCount {
		row := []float64{float64(20 + 5*rng.IntN(13)), float64(rng.IntN(2)), rng.NormFloat64()}
		for j, v := range row {
			d.Columns[j].Values = append(d.Columns[j].Values, v)
		}
		d.Labels = append(d.Labels, numeric.BoolToInt(row[0] >= 60 && row[1] == 1 != (rng.IntN(50) == 0)))
	}
	lines := strings.Split(estimatortest.FitListing(t, RIPPER, d), "\n")
	if !strings.HasPrefix(lines[0], "if age ≥ 60 and smoker = yes → ill (") || !strings.HasPrefix(lines[1], "otherwise → well (") {
		t.Errorf("the rules are %q", lines)
	}
}

func TestNoiseGivesNoRules(t *testing.T) {
	d := estimatortest.MakeBlobs(1, 600, 5, 2, 0)
	for i := range d.Labels {
		d.Labels[i] = numeric.BoolToInt(i%4 == 0)
	}
	if actual := estimatortest.FitListing(t, RIPPER, d); !strings.HasPrefix(actual, "always → ") {
		t.Errorf("the rules are\n%s", actual)
	}
}
