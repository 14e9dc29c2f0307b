package roles_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pare/core/table"
	"pare/core/table/roles"
)

func TestCutsBetweenAColumnAndTheOutcomeAreFound(t *testing.T) {
	const kept, warned, ignored = "kept", "kept with a warning", "ignored"
	for name, c := range map[string]struct {
		rowCount int
		makeRow  func(value int) []any
		expected string
	}{
		"two classes":          {200, func(v int) []any { return []any{v, v < 30} }, warned},
		"three classes":        {200, func(v int) []any { return []any{-v, v / 35} }, warned},
		"missing values":       {200, func(v int) []any { return []any{[]any{v, v, v, "NA"}[v%4], v < 40} }, warned},
		"a short scale":        {200, func(v int) []any { return []any{3 + v/15, v/15 >= 4} }, warned},
		"cut from the outcome": {200, func(v int) []any { return []any{v < 30, float64(v) + 0.5} }, ignored},
		"a small class":        {100, func(v int) []any { return []any{v, v < 25} }, warned},
		"overlapping classes":  {200, func(v int) []any { return []any{v, v < 30 || v == 35} }, kept},
		"distant classes":      {200, func(v int) []any { return []any{v + 100*(v/51), v < 51} }, kept},
		"few rows":             {24, func(v int) []any { return []any{v, v < 50} }, kept},
	} {
		source := readTable(t, "weight,y", c.rowCount, func(i int) []any { return c.makeRow(i * 37 % 101) })
		view := chooseOutcome()
		for range 2 {
			resolved, actual := resolveView(t, source, view), kept
			_, leaks := roles.ListWarningsAndLeaks(resolved)
			if resolved.FindColumn("weight").Role == table.Ignored {
				actual = ignored
			} else if strings.Contains(strings.Join(leaks, " "), "“weight”") {
				actual = warned
			}
			if actual != c.expected || resolved.FindColumn("x1").Role != table.Feature || strings.Contains(strings.Join(leaks, " "), "x1") {
				t.Errorf("%s with the roles %v: weight is %s, expected %s; the leaks are %q", name, view.Roles, actual, c.expected, leaks)
			}
			if view.Roles["weight"] = table.Feature; c.expected == ignored { // the undo
				c.expected = warned
			}
		}
	}
}

func TestCutsAreToldFromSeparatePopulations(t *testing.T) {
	const trialCount = 200
	rng := rand.New(rand.NewPCG(5, 0))
	for name, transform := range map[string]func(float64) float64{
		"normal": func(z float64) float64 { return z }, "skewed": math.Exp, "rounded": func(z float64) float64 { return math.Round(3 * z) },
	} {
		for _, classSize := range []int{30, 60, 200} {
			// countIgnored returns 1 if the classes are ignored. The first classSize of scores are one class.
			countIgnored := func(scores []float64) int {
				values, classes := make([]float64, len(scores)), make([]float64, len(scores))
				for i, z := range scores {
					values[i], classes[i] = transform(z), float64(min(1, i/classSize))
				}
				for i := classSize; values[i] == values[classSize-1]; i++ { // rounding ties rows across the cut
					classes[i] = 0
				}
				source := &table.Table{RowCount: len(scores), Columns: []table.Column{
					{Name: "x", Kind: table.Numeric, Role: table.Outcome, Values: values},
					{Name: "constant", Kind: table.Numeric, Role: table.Feature, Values: make([]float64, len(scores))},
					{Name: "y", Kind: table.Numeric, Role: table.Feature, Values: classes},
				}}
				if roles.ResolveRoles(source, source, nil).Columns[2].Role == table.Ignored {
					return 1
				}
				return 0
			}
			drawSorted := func(count int, mean float64) (scores []float64) {
				for range count {
					scores = append(scores, mean+rng.NormFloat64())
				}
				slices.Sort(scores)
				return scores
			}
			cutCount, populationCount := 0, 0
			for range trialCount {
				cutCount += countIgnored(drawSorted(3*classSize, 0))
				var scores []float64
				for scores == nil || !slices.IsSorted(scores) {
					scores = append(drawSorted(classSize, 0), drawSorted(classSize, 3+4*rng.Float64())...)
				}
				populationCount += countIgnored(scores)
			}
			if cutCount < trialCount*85/100 || populationCount > trialCount*2/100 {
				t.Errorf("%s, %d rows in a class: ignored %d cuts and %d separate populations of %d each, expected at least 85 %% and at most 2 %%",
					name, classSize, cutCount, populationCount, trialCount)
			}
		}
	}
}
