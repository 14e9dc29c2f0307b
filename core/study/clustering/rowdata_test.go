package clustering_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/internal/testkit"
	"pare/core/result"
)

func TestASummaryOfFewerThanFiveDistinctRowsIsRowData(t *testing.T) {
	const secret, x = 987654, 5e6
	nan := math.NaN()
	for name, test := range map[string]struct {
		outliers  [][]float64
		isRowData bool
	}{
		"one row":              {[][]float64{{secret, x}}, true},
		"six copies":           {slices.Repeat([][]float64{{secret, x}}, 6), true},
		"four distinct rows":   {[][]float64{{secret, x}, {secret, x + 1}, {secret, x + 2}, {secret, x + 3}, {secret, x + 3}}, true},
		"one observed in five": {[][]float64{{secret, x}, {nan, x + 1}, {nan, x + 2}, {nan, x + 3}, {nan, x + 4}}, true},
		"five distinct rows":   {[][]float64{{secret, x}, {secret, x + 1}, {secret, x + 2}, {secret, x + 3}, {secret, x + 4}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			containsSecret := func(res *result.Result) bool {
				text, err := json.Marshal(res)
				if err != nil {
					t.Fatal(err)
				}
				return strings.Contains(string(text), "[987654,") || strings.Contains(string(text), ",987654]")
			}
			res := executeRecipe(t, newTable(append(testkit.GenerateNoise(1, 30, 2), test.outliers...)), newGridRecipe("kmeans:clusters=2", "none"))
			if !containsSecret(res) {
				t.Fatal("the full result lacks the cluster's mean")
			}
			if isKept := containsSecret(res.WithoutRows()); isKept == test.isRowData {
				t.Errorf("the mean is kept without rows: %v, expected %v", isKept, !test.isRowData)
			}
		})
	}
}
