package decompose

import (
	"math"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/internal/testkit"
)

// The oracle is Gram–Schmidt with pivoting on explicit columns.
func TestEverySPQRAlgorithmMatchesGramSchmidt(t *testing.T) {
	nearlyEqual, graded := testkit.GenerateNoise(3, 200, 12), testkit.GenerateNoise(4, 100, 10)
	for _, row := range nearlyEqual { // their residuals are below the accuracy of the Gram matrix
		for j := range row[:8] {
			row[j] = 1e4 + row[8+j%2]*(2+float64(j)) + 2e-5*row[j]
		}
	}
	for _, row := range graded {
		for j := range row {
			row[j] = (row[j] + row[9]) * math.Pow(30, float64(j))
		}
	}
	for name, d := range map[string]*dataset.Dataset{
		"tall": dataset.FromRows(testkit.GenerateNoise(1, 300, 40)), "wide": dataset.FromRows(testkit.GenerateNoise(2, 25, 400)),
		"nearly equal": dataset.FromRows(nearlyEqual), "graded": dataset.FromRows(graded),
		"sparse": generateCounts(5, 150, 60, 4), "wide sparse": generateCounts(6, 40, 200, 9),
	} {
		t.Run(name, func(t *testing.T) {
			actual, residuals := mustFitSPQR(t, d, makeKeepSettings("1.0")), copyColumns(d, true)
			if len(actual.Columns) != min(d.RowCount-1, len(d.Columns)) {
				t.Errorf("%d columns, expected the full rank", len(actual.Columns))
			}
			total := computeSquaredNorm(slices.Concat(residuals...))
			for k, j := range actual.Columns {
				for i, column := range residuals {
					if !slices.Contains(actual.Columns[:k], i) && computeSquaredNorm(column) > computeSquaredNorm(residuals[j])*(1+1e-7) {
						t.Fatalf("step %d takes column %d, but %d has a larger residual", k, j, i)
					}
				}
				projectOutColumn(residuals, j)
				testkit.AssertNear(t, "explained fraction", actual.ExplainedFractions[k:k+1], []float64{1 - computeSquaredNorm(slices.Concat(residuals...))/total}, 1e-10)
			}
		})
	}
}

func TestSPQRGivesTiesToTheFirstColumn(t *testing.T) {
	d := dataset.FromRows([][]float64{{0.1, 0.3, 0.1 * 3, 0}, {-0.1, -0.3, -0.1 * 3, 0}, {0, 0, 0, 0.3}, {0, 0, 0, -0.3}})
	for _, d := range []*dataset.Dataset{d, convertToSparse(d)} {
		m := mustFitSPQR(t, d, nil)
		out, _ := m.Transform(t.Context(), d.Features)
		if !slices.Equal(out.ColumnNames(), []string{"x2", "x4"}) || !slices.Equal(out.ColumnVectors()[0], d.ColumnVectors()[1]) {
			t.Errorf("kept %v", out.ColumnNames())
		}
		testkit.AssertNear(t, "residuals", m.Explain().Tables[0].Column("residual").Numbers, []float64{9.0 / 28, 0}, 1e-12)
	}
}
