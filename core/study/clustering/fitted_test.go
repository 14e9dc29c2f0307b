package clustering_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pare/core/internal/testkit"
	"pare/core/run/runtest"
	"pare/core/table"
)

func TestReducersFittedOnASampleAssignEveryRow(t *testing.T) {
	// Rare levels get no indicator, so the 14 categories count towards the memory bound and cost little.
	const categoryCount = 14
	header := "segment,x,y"
	for j := range categoryCount {
		header += fmt.Sprint(",code", j)
	}
	data := runtest.ReadCSV(t, formatRows(header, 10_000, func(rng *rand.Rand, i int) string {
		segment := i / 6000 // sorted, so that a block in the wrong order lowers the ARI
		row := fmt.Sprintf("s%d,%.3f,%.3f", segment, float64(12*segment)+rng.NormFloat64(), rng.NormFloat64())
		for range categoryCount {
			row += fmt.Sprint(",c", rng.IntN(200))
		}
		return row
	}))
	r := newFindRecipe()
	r.Roles = map[string]table.Role{"segment": table.Outcome}
	res := runtest.RunRecipe(t, data, r)
	assertCounts(t, res, 2, 2)
	for _, name := range []string{"agreement", "ari"} {
		testkit.AssertNear(t, name, res.Table("variants").Column(name).Numbers, []float64{1, 1, 1, 1}, 1e-9)
	}
	if expected := "PCA was fitted on 8,849 random rows."; !strings.Contains(res.Methods, expected) {
		t.Errorf("the methods paragraph lacks %q: %s", expected, res.Methods)
	}
}
