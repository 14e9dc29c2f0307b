package roles_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"pare/core/table/roles"
)

func TestAnOutcomeThatIsALinearFunctionOfAFewColumnsIsALeak(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 0))
	omitEveryFifth := func(i int, value float64) any { return []any{"NA", value, value, value, value}[i%5] }
	for name, c := range map[string]struct {
		rowCount      int
		makeRow       func(i int, a, b, c float64) []any
		expectedNames string
	}{
		"a rounded mean": {93, func(_ int, a, b, c float64) []any { return []any{a, b, c, math.Round(5*(a+b)) / 10} }, "ab"},
		"a weighted sum": {5000, func(_ int, a, b, c float64) []any { return []any{a, b, c, 1e6 + a - 2*b + c/2} }, "abc"},
		"a difference of correlated columns": {100, func(_ int, a, b, c float64) []any {
			return []any{1000 * a, 1000*a + b, b + c, b}
		}, "ab"},
		"a proxy that fits best alone": {100, func(_ int, a, b, c float64) []any { return []any{a, b, a + b + c/3, a + b} }, "ab"},
		"missing values":               {100, func(i int, a, b, c float64) []any { return []any{omitEveryFifth(i, a), b, c, omitEveryFifth(i+1, a+b)} }, "ab"},
		"one column with rounding":     {100, func(_ int, a, b, c float64) []any { return []any{math.Round(2.2 * a), b, c, a} }, "a"},
		"a good predictor":             {100, func(_ int, a, b, c float64) []any { return []any{a, b, c, a + b + rng.NormFloat64()} }, ""},
		"a shared outlier": {100, func(i int, a, b, c float64) []any {
			outlier := 1e4 * float64(i/99)
			return []any{a + outlier, b, c, 10*rng.NormFloat64() + outlier}
		}, ""},
		"few rows": {12, func(_ int, a, b, c float64) []any { return []any{a, b, c, a + b} }, ""},
	} {
		source := readTable(t, "a,b,c,y", c.rowCount, func(i int) []any {
			return c.makeRow(i, 10*rng.NormFloat64(), 10*rng.NormFloat64(), 10*rng.NormFloat64())
		})
		_, leaks := roles.ListWarningsAndLeaks(resolveView(t, source, chooseOutcome()))
		for _, column := range []string{"x1", "x2", "a", "b", "c"} {
			if strings.Contains(strings.Join(leaks, " "), "“"+column+"”") != strings.Contains(c.expectedNames, column) {
				t.Errorf("%s: the leaks are %q, expected the columns %q", name, leaks, c.expectedNames)
			}
		}
	}
}

func TestNoFormulaIsFoundInWideNoise(t *testing.T) {
	const columnCount = 3000
	rng := rand.New(rand.NewPCG(4, 0))
	for _, rowCount := range []int{20, 40} {
		source := readTable(t, strings.Repeat("x,", columnCount)+"y", rowCount, func(int) (row []any) {
			for range columnCount + 1 {
				row = append(row, float32(rng.NormFloat64()))
			}
			return row
		})
		if _, leaks := roles.ListWarningsAndLeaks(resolveView(t, source, chooseOutcome())); len(leaks) > 0 {
			t.Errorf("%d rows: the leaks are %q, expected none", rowCount, leaks)
		}
	}
}
