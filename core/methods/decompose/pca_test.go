package decompose

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/methods/preprocess"
)

func applyTransformer(t *testing.T, m *estimator.Method, d *dataset.Dataset) (out *dataset.Dataset, notices []string) {
	t.Helper()
	model := testkit.FitMethod[estimator.Transformer](t, m, d, nil)
	features, err := model.Transform(t.Context(), d.Features)
	if err != nil {
		t.Fatal(err)
	}
	return d.WithFeatures(features), model.Notices()
}

func TestPCAGivesAConstantColumnNoWeight(t *testing.T) {
	d, notices := applyTransformer(t, preprocess.Standardize, dataset.FromRows([][]float64{{1, 2, 7}, {2, 4, 7}, {3, 6, 7}, {4, 8, 7}}))
	testkit.AssertNear(t, "loadings", slices.Concat(mustFitPCA(t, d, nil).Loadings...), []float64{math.Sqrt2 / 2, math.Sqrt2 / 2, 0}, 1e-12)
	if !strings.Contains(strings.Join(notices, " "), "x3") {
		t.Errorf("the constant column is not named in %q", notices)
	}
}

func TestPCAIsAccurateWithLargeOffset(t *testing.T) {
	d := dataset.FromRows([][]float64{{1e9 - 2, 1e9 - 2}, {1e9 - 1, 1e9 - 1}, {1e9 + 1, 1e9 + 1}, {1e9 + 2, 1e9 + 2}})
	testkit.AssertNear(t, "dense", mustFitPCA(t, d, nil).Variances, []float64{20.0 / 3, 0}, 1e-12)
	testkit.AssertNear(t, "stored sparse", mustFitPCA(t, convertToSparse(d), nil).Variances, []float64{20.0 / 3, 0}, 1e-12)
}

func TestPCASignDoesNotDependOnRowOrder(t *testing.T) {
	d := dataset.FromRows([][]float64{{1, -2}, {2, -4}, {3, -6}})
	for _, order := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		p := mustFitPCA(t, d.TakeRows(order), nil)
		testkit.AssertNear(t, "variance and loadings", slices.Concat(p.Variances[:1], p.Loadings[0]), []float64{5, -1 / math.Sqrt(5), 2 / math.Sqrt(5)}, 1e-12)
	}
}

// A 20,000 × 20,000 matrix would exceed the memory limit, so passing shows that none is allocated.
func TestPCAOfWideTableStopsAtRowRank(t *testing.T) {
	rows, rng := testkit.GenerateNoise(1, 60, 20000), estimator.NewRand(1)
	for range 60 * 200 {
		rows[rng.IntN(60)][rng.IntN(20000)] = math.NaN()
	}
	d, _ := applyTransformer(t, preprocess.Impute, dataset.FromRows(rows))
	if p := mustFitPCA(t, d, makeKeepSettings(100)); len(p.Loadings) != 59 || len(p.Notices()) != 1 || !strings.Contains(p.Notices()[0], "59 components") {
		t.Errorf("%d components, with notices %q", len(p.Loadings), p.Notices())
	}
}

func TestPCAOnOneClass(t *testing.T) {
	d := testkit.NewLabelledData([][]float64{{1, 0}, {0, 50}, {3, 0}, {0, -50}}, []int{0, 1, 0, 1})
	out, _ := mustFitPCA(t, d, estimator.Settings{"class": "c0"}).Transform(t.Context(), d.Features)
	testkit.AssertNear(t, "scores", slices.Concat(out.ColumnVectors()...), []float64{-1, -2, 1, -2}, 1e-12)
	if !out.IsProjected || out.Columns[0].Name != "PC1" {
		t.Errorf("projected %v, names %v", out.IsProjected, out.ColumnNames())
	}
	if err := getFitError(t.Context(), PCAMethod, d, estimator.Settings{"class": "c9"}); err == nil || !strings.Contains(err.Error(), "c0 and c1") {
		t.Errorf("an unknown class: %v", err)
	}
}

// generateRepeatedEigenvalues returns a table with many equal eigenvalues, above some that differ.
func generateRepeatedEigenvalues(levels, others int) *dataset.Dataset {
	rows := make([][]float64, 2*levels+others)
	for i := range rows {
		rows[i] = make([]float64, levels+others)
		if i < 2*levels {
			rows[i][i/2] = 1
		} else {
			rows[i][i-levels] = 1.4 - float64(i)/float64(len(rows))
		}
	}
	return convertToSparse(dataset.FromRows(rows))
}

// Each table selects a different algorithm. The reference is gonum's eigensolver on the explicit, centred table.
func TestEveryPCAAlgorithmMatchesGonum(t *testing.T) {
	mixed := generateCounts(3, 420, 400, 6)
	mixed.Columns[7] = dataset.NewNumericColumn("offset", floats.Span(make([]float64, 420), 1e8, 1e8+3))
	steep := testkit.GenerateNoise(5, 520, 500)
	for _, row := range steep {
		for j := range row {
			row[j] *= math.Pow(0.9, float64(j))
		}
	}
	for name, c := range map[string]struct {
		d         *dataset.Dataset
		keep      any
		iterative bool
	}{
		"tall":             {dataset.FromRows(testkit.GenerateNoise(1, 300, 20)), 0.9, false},
		"wide":             {dataset.FromRows(testkit.GenerateNoise(2, 20, 300)), 0.9, false},
		"small sparse":     {generateCounts(1, 90, 130, 5), 0.9, false},
		"tall sparse":      {generateCounts(2, 900, 480, 8), 8, true},
		"wide sparse":      {generateCounts(2, 480, 900, 8), 8, true},
		"sparse and dense": {mixed, 3, true},
		"steep spectrum":   {dataset.FromRows(steep), 0.98, true},
		"wide dense":       {dataset.FromRows(testkit.GenerateNoise(6, 640, 650)), 2, true},
		"flat spectrum":    {generateCounts(4, 500, 520, 8), 0.9, false},
		"equal values":     {generateRepeatedEigenvalues(6, 440), 9, false},
	} {
		t.Run(name, func(t *testing.T) {
			for _, center := range []bool{true, false} {
				if !center && c.d.RowCount > 300 {
					continue
				}
				p := mustFitPCA(t, c.d, makeKeepSettings(c.keep).WithValue("center", center))
				if c.iterative && len(p.Variances) > len(p.Loadings) {
					t.Error("the whole spectrum was computed")
				}
				checkAgainstExplicit(t, p, c.d, center, c.keep)
			}
		})
	}
}

func checkAgainstExplicit(t *testing.T, p *PCA, d *dataset.Dataset, center bool, amount any) {
	t.Helper()
	xT := mat.NewDense(len(d.Columns), d.RowCount, slices.Concat(copyColumns(d, center)...))
	var smallerSide mat.Matrix = xT
	if d.RowCount < len(d.Columns) {
		smallerSide = xT.T()
	}
	var product mat.Dense
	product.Mul(smallerSide, smallerSide.T())
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(product.RawMatrix().Rows, product.RawMatrix().Data), false)
	expected, k := eigen.Values(nil), len(p.Loadings)
	slices.Reverse(expected)
	floats.Scale(1/float64(d.RowCount-1), expected)
	testkit.AssertNear(t, "variances", p.Variances[:k], expected[:k], 1e-9*expected[0])
	if fraction, ok := amount.(float64); ok && (floats.Sum(expected[:k]) < fraction*floats.Sum(expected) || floats.Sum(expected[:k-1]) >= fraction*floats.Sum(expected)) {
		t.Errorf("%d components are not the fewest that keep %v", k, fraction)
	} else if !ok && k != amount {
		t.Errorf("%d components, expected %v", k, amount)
	}
	out, _ := p.Transform(t.Context(), d.Features)
	for i, loading := range p.Loadings[:min(k, 25)] {
		var scores, image mat.VecDense
		scores.MulVec(xT.T(), mat.NewVecDense(len(loading), loading))
		testkit.AssertNear(t, "scores", out.Columns[i].Values, scores.RawVector().Data, 1e-6)
		image.MulVec(xT, &scores)
		image.ScaleVec(1/(expected[i]*float64(d.RowCount-1)), &image)
		testkit.AssertNear(t, "covariance × loading / variance", image.RawVector().Data, loading, 2e-6)
		if slices.Max(loading) < -slices.Min(loading)*(1-1e-5) || math.Abs(computeSquaredNorm(loading)-1) > 1e-12 || i > 0 && math.Abs(floats.Dot(loading, p.Loadings[i-1])) > 1e-9 {
			t.Errorf("component %d is not oriented and orthonormal", i)
		}
	}
}

func TestLanczosFindsEveryCopyOfARepeatedValue(t *testing.T) {
	const n = 2000
	d := generateCounts(1, n, n, 0)
	for j := range d.Columns {
		d.Columns[j].Index, d.Columns[j].Values = []int32{int32(j)}, []float64{2 / math.Sqrt(float64(max(j, 6)))}
	}
	p := mustFitPCA(t, d, makeKeepSettings(9).WithValue("center", false))
	floats.Scale((n-1)/4.0, p.Variances)
	testkit.AssertNear(t, "variances", p.Variances, append(slices.Repeat([]float64{1.0 / 6}, 7), 1.0/7, 1.0/8), 1e-10)
}

func TestPolynomialFilterIsExactOrFallsBack(t *testing.T) {
	copies, steep := generateCounts(7, 640, 620, 3), generateCounts(8, 640, 620, 3)
	for j := range 60 { // the column norms then overestimate the number of large eigenvalues
		copies.Columns[j] = copies.Columns[j%2]
	}
	floats.Scale(300, steep.Columns[0].Values)
	for name, c := range map[string]struct {
		d      *dataset.Dataset
		isUsed bool
	}{"tall": {generateCounts(5, 700, 600, 3), true}, "wide": {generateCounts(6, 600, 700, 3), true}, "copies": {copies, false}, "steep": {steep, false}} {
		t.Run(name, func(t *testing.T) {
			const k = 30
			moments, _ := computeColumnMoments(c.d, true)
			s := eigensolver{x: newCenteredMatrix(c.d.Features, moments.means), rule: stoppingRule{count: k}, columnMoments: moments}
			if values, _, err := s.runFilteredLanczos(t.Context(), k); err != nil || !s.isPolynomialFilterFaster(k) || (values != nil) != c.isUsed {
				t.Errorf("is faster: %v, %d values, %v", s.isPolynomialFilterFaster(k), len(values), err)
			}
			checkAgainstExplicit(t, mustFitPCA(t, c.d, makeKeepSettings(k)), c.d, true, k)
		})
	}
}
