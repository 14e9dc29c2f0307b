package metric

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/internal/testkit/reference"
)

func computeOneSilhouette(t *testing.T, columns [][]float64, labels []int, distance Distance) Silhouette {
	t.Helper()
	all, err := ComputeSilhouettes(t.Context(), columns, [][]int{labels}, distance)
	if err != nil {
		t.Fatal(err)
	}
	return all[0]
}

// computeByDefinition follows Rousseeuw's paper, pair by pair.
func computeByDefinition(rows [][]float64, labels []int, distance func(a, b []float64) float64) []float64 {
	scores, k := make([]float64, len(rows)), slices.Max(labels)+1
	for i := range rows {
		sums, sizes := make([]float64, k), make([]float64, k)
		for j := range rows {
			if j != i {
				sums[labels[j]] += distance(rows[i], rows[j])
				sizes[labels[j]]++
			}
		}
		own, other := sums[labels[i]]/sizes[labels[i]], math.Inf(1)
		for c := range sums {
			if c != labels[i] && sizes[c] > 0 {
				other = min(other, sums[c]/sizes[c])
			}
		}
		if sizes[labels[i]] > 0 && own != other {
			scores[i] = (other - own) / max(own, other)
		}
	}
	return scores
}

func TestSilhouettesOfSmallCases(t *testing.T) {
	x := [][]float64{{0, 2, 10}}
	testkit.AssertNear(t, "scores", computeOneSilhouette(t, x, []int{0, 0, 5}, Euclidean).Scores, []float64{0.8, 0.75, 0}, 1e-15)
	for expected, labels := range map[error][]int{ErrOneCluster: {3, 3, 3}, ErrSingletons: {0, 1, 2}} {
		if s := computeOneSilhouette(t, x, labels, Euclidean); !errors.Is(s.Undefined, expected) || !math.IsNaN(s.Mean()) || !math.IsNaN(s.ComputeFractionAbove(0)) {
			t.Errorf("labels %v give %+v", labels, s)
		}
	}
	s := computeOneSilhouette(t, [][]float64{{0, 1, 2, 10, 14}}, []int{0, 0, 0, 1, 1}, Euclidean)
	testkit.AssertNear(t, "mean and fraction", []float64{s.Mean(), s.ComputeFractionAbove(0.7)}, []float64{0.776391, 0.6}, 5e-7)
}

// The labelings range from slabs, where most clusters are ruled out unmeasured, to
// random ones, which part equal rows.
func TestSilhouettesAgreeWithTheDefinition(t *testing.T) {
	for seed := range uint64(24) {
		rng := estimator.NewRand(seed)
		rows := testkit.GenerateNoise(seed, 20+rng.IntN(200), 1+int(seed%6))
		for i, row := range rows {
			for j := range row {
				if seed%4 == 1 {
					row[j] = math.Round(row[j])
				}
				row[j] += float64(seed%3) * 1e9
			}
			if rng.IntN(5) == 0 {
				rows[i] = rows[rng.IntN(i+1)]
			}
		}
		labelings := make([][]int, 1+seed%5)
		for k := range labelings {
			for _, row := range rows {
				label := int(float64(k+1) * (row[0] - rows[0][0] + 20))
				if k == 2 {
					label = rng.IntN(7)
				}
				labelings[k] = append(labelings[k], label)
			}
		}
		for distance, norm := range map[Distance]float64{Euclidean: 2, Manhattan: 1} {
			all, err := ComputeSilhouettes(t.Context(), dataset.FromRows(rows).ColumnVectors(), labelings, distance)
			if err != nil {
				t.Fatal(err)
			}
			for k, labels := range labelings {
				expected := computeByDefinition(rows, labels, func(a, b []float64) float64 { return floats.Distance(a, b, norm) })
				testkit.AssertNear(t, string(distance), all[k].Scores, expected, 1e-12)
			}
		}
	}
}

func TestMahalanobisAgreesWithGonumAndIgnoresRedundantColumns(t *testing.T) {
	rows, labels := testkit.GenerateNoise(1, 60, 3), make([]int, 60)
	for i, row := range rows {
		labels[i] = i % 3
		row[0] = 100*(row[0]+float64(labels[i])) + 50*row[1]
	}
	var covariance mat.SymDense
	var factor mat.Cholesky
	stat.CovarianceMatrix(&covariance, mat.NewDense(60, 3, slices.Concat(rows...)), nil)
	factor.Factorize(&covariance)
	expected := computeByDefinition(rows, labels, func(a, b []float64) float64 {
		return stat.Mahalanobis(mat.NewVecDense(3, a), mat.NewVecDense(3, b), &factor)
	})
	columns := dataset.FromRows(rows).ColumnVectors()
	columns = append(columns, slices.Repeat([]float64{0.1}, 60), floats.AddTo(make([]float64, 60), columns[0], columns[2]))
	testkit.AssertNear(t, "scores", computeOneSilhouette(t, columns, labels, Mahalanobis).Scores, expected, 1e-10)
}

func TestSilhouettesAgreeWithScikitLearn(t *testing.T) {
	columns, labels := reference.Load[[][]float64](t, "cluster", "columns"), reference.Load[struct{ Labels []int }](t, "cluster", "kmeans").Labels
	expected := reference.Load[map[Distance][]float64](t, "cluster", "silhouettes")
	for _, distance := range []Distance{Euclidean, Manhattan, Mahalanobis} {
		testkit.AssertNear(t, string(distance), computeOneSilhouette(t, columns, labels, distance).Scores, expected[distance], 1e-9)
	}
}

// cancelAfterCalls is a context that is cancelled after remainingCalls calls of Err.
type cancelAfterCalls struct {
	context.Context
	remainingCalls int
}

func (c *cancelAfterCalls) Err() error {
	if c.remainingCalls--; c.remainingCalls < 0 {
		return context.Canceled
	}
	return nil
}

func TestManyRowsTakeLinearMemoryAndCanBeCancelled(t *testing.T) {
	const n = 50_000
	rows, labels := testkit.GenerateNoise(1, n, 2), make([]int, n)
	for i, row := range rows {
		labels[i] = i % 100
		row[0] += 100 * float64(labels[i])
	}
	columns := dataset.FromRows(rows).ColumnVectors()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s := computeOneSilhouette(t, columns, labels, Euclidean)
	runtime.ReadMemStats(&after)
	if bytes := (after.TotalAlloc - before.TotalAlloc) / n; bytes > 600 || s.Mean() < 0.97 {
		t.Errorf("%d bytes a row, mean %v", bytes, s.Mean())
	}
	if _, err := ComputeSilhouettes(&cancelAfterCalls{t.Context(), 10}, columns, [][]int{labels}, Euclidean); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled pass gave %v", err)
	}
}
