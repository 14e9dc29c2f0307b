package decompose

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/table"
)

func mustFitPCA(t *testing.T, d *dataset.Dataset, s estimator.Settings) *PCA {
	t.Helper()
	return testkit.FitMethod[*PCA](t, PCAMethod, d, s)
}

func mustFitSPQR(t *testing.T, d *dataset.Dataset, s estimator.Settings) *SPQR {
	t.Helper()
	return testkit.FitMethod[*SPQR](t, SPQRMethod, d, s)
}

func makeKeepSettings(amount any) estimator.Settings {
	return estimator.Settings{}.WithValue("keep", amount)
}

func getFitError(ctx context.Context, m *estimator.Method, d *dataset.Dataset, given estimator.Settings) error {
	s, err := m.Params.CompleteSettings(given)
	if err == nil {
		_, err = testkit.TryFit(ctx, m, d, s)
	}
	return err
}

// convertToSparse returns the same table with every column stored sparse.
func convertToSparse(d *dataset.Dataset) *dataset.Dataset {
	columns := slices.Clone(d.Columns)
	for j := range columns {
		c := &columns[j]
		c.Sparse, c.Values = true, nil
		for i, v := range d.Columns[j].Values {
			if v != 0 {
				c.Index, c.Values = append(c.Index, int32(i)), append(c.Values, v)
			}
		}
	}
	return d.WithColumns(columns)
}

// generateCounts returns a sparse table like a bag of words, in which later columns are rarer.
func generateCounts(seed uint64, rows, columns, wordsPerRow int) *dataset.Dataset {
	rng := estimator.NewRand(seed)
	d := &dataset.Dataset{Features: &dataset.Features{RowCount: rows, Columns: slices.Repeat([]table.Column{{Kind: table.Numeric, Sparse: true}}, columns)}}
	for i := range int32(rows) {
		for range wordsPerRow {
			c := &d.Columns[int(math.Pow(rng.Float64(), 2)*float64(columns))]
			if len(c.Index) == 0 || c.Index[len(c.Index)-1] != i {
				c.Index, c.Values = append(c.Index, i), append(c.Values, float64(1+rng.IntN(3)))
			}
		}
	}
	return d
}

// copyColumns returns dense copies of the columns, centred if asked.
func copyColumns(d *dataset.Dataset, center bool) [][]float64 {
	columns := d.ColumnVectors()
	for j := range columns {
		columns[j] = slices.Clone(columns[j])
		for pass := 0; center && pass < 2; pass++ {
			floats.AddConst(-floats.Sum(columns[j])/float64(d.RowCount), columns[j])
		}
	}
	return columns
}

func computeSquaredNorm(x []float64) float64 { return floats.Dot(x, x) }

// projectOutColumn is one step of modified Gram–Schmidt on explicit columns.
func projectOutColumn(columns [][]float64, j int) {
	q := floats.ScaleTo(make([]float64, len(columns[j])), 1/floats.Norm(columns[j], 2), columns[j])
	for _, c := range columns {
		floats.AddScaled(c, -floats.Dot(q, c), q)
	}
}

func TestPCAAndSPQRStopAtNumericalRank(t *testing.T) {
	d := dataset.FromRows([][]float64{{1, 2, 3}, {2, 1, 3}, {3, 4, 7}, {4, 3, 7}, {5, 7, 12}})
	for _, amount := range []any{3, "1.0", "100%"} {
		if p, q := mustFitPCA(t, d, makeKeepSettings(amount)), mustFitSPQR(t, d, makeKeepSettings(amount)); len(p.Loadings) != 2 || len(q.Columns) != 2 {
			t.Errorf("keep=%v: PCA keeps %d and SPQR %d, expected 2", amount, len(p.Loadings), len(q.Columns))
		}
	}
	for seed := range uint64(40) { // sums of a few columns, with an offset and rounding
		rank, rows := 1+int(seed%5), testkit.GenerateNoise(seed, 8+int(seed*seed), 30)
		mix := testkit.GenerateNoise(seed+100, 30, rank)
		for _, row := range rows {
			factors := slices.Clone(row[:rank])
			for j := range row {
				row[j] = 1000 + floats.Dot(factors, mix[j])
			}
		}
		d := dataset.FromRows(rows)
		if p, q := mustFitPCA(t, d, makeKeepSettings(30)), mustFitSPQR(t, d, makeKeepSettings(30)); len(p.Loadings) != rank || len(q.Columns) != rank {
			t.Errorf("seed %d: PCA keeps %d and SPQR %d, expected %d", seed, len(p.Loadings), len(q.Columns), rank)
		}
	}
}

func TestConstantTableKeepsOneColumnWithNotice(t *testing.T) {
	for _, rows := range [][][]float64{{{1, 2}}, slices.Repeat([][]float64{{0.1, 7}}, 10)} {
		d := dataset.FromRows(rows)
		for _, m := range []*estimator.Method{PCAMethod, SPQRMethod} {
			model := testkit.FitMethod[estimator.Transformer](t, m, d, nil)
			out, err := model.Transform(t.Context(), d.Features)
			if err != nil || len(out.Columns) != 1 || out.Columns[0].MissingCount() > 0 || !strings.Contains(model.Notices()[0], "No column varies") {
				t.Errorf("%s: %v, %v, %v", m.ID, out, err, model.Notices())
			}
		}
	}
}

func TestModelAtEqualsFreshFit(t *testing.T) {
	d := dataset.FromRows(testkit.GenerateNoise(1, 9, 14))
	for _, m := range []*estimator.Method{PCAMethod, SPQRMethod} {
		largest := testkit.FitMethod[estimator.Path](t, m, d, makeKeepSettings(12))
		for _, k := range []int{1, 5, 10} {
			truncated, fit := largest.ModelAt(k).(estimator.Transformer), testkit.FitMethod[estimator.Transformer](t, m, d, makeKeepSettings(k))
			actual, _ := truncated.Transform(t.Context(), d.Features)
			expected, _ := fit.Transform(t.Context(), d.Features)
			testkit.AssertNear(t, m.ID, slices.Concat(actual.ColumnVectors()...), slices.Concat(expected.ColumnVectors()...), 1e-12)
			if !slices.Equal(truncated.Notices(), fit.Notices()) {
				t.Errorf("%s, %d: notices %q, expected %q", m.ID, k, truncated.Notices(), fit.Notices())
			}
		}
	}
}

func TestOversizedOverflowingAndCancelledFitsFail(t *testing.T) {
	huge, overflowing := generateCounts(1, 20000, 50000, 3), dataset.FromRows([][]float64{{1e200}, {-1e200}})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, m := range []*estimator.Method{PCAMethod, SPQRMethod} {
		for _, amount := range []any{15000, 0.98} {
			if err := getFitError(t.Context(), m, huge, makeKeepSettings(amount)); err == nil || !strings.Contains(err.Error(), "keep=200") {
				t.Errorf("%s with keep=%v: %v", m.ID, amount, err)
			}
		}
		if err := getFitError(t.Context(), m, overflowing, nil); err == nil || !strings.Contains(err.Error(), "scale the columns") {
			t.Errorf("%s of huge values: %v", m.ID, err)
		}
		if err := getFitError(cancelled, m, huge, makeKeepSettings(10)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s when cancelled: %v", m.ID, err)
		}
	}
}
