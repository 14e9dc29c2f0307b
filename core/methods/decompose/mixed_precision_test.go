package decompose

import (
	"testing"

	"pare/core/dataset"
	"pare/core/internal/testkit"
	"pare/core/kernel"
)

func TestMixedPrecisionMatchesFloat64(t *testing.T) {
	const componentCount, blockSize = 8, 6
	for seed, shape := range [][2]int{{401, 530}, {530, 401}} {
		rows := testkit.GenerateNoise(uint64(seed), shape[0], shape[1])
		for i, row := range rows { // two dominant components, at a scale outside the range of float32
			kernel.ShiftScale(row, float64(i%7), 1, row)
			row[1] *= 30
		}
		for _, row := range rows {
			kernel.ScaleVector(1e50, row)
		}
		d := dataset.FromRows(rows)
		moments, _ := computeColumnMoments(d, true)
		s := eigensolver{x: newCenteredMatrix(d.Features, moments.means), rule: stoppingRule{count: componentCount, fraction: 2}, columnMoments: moments, maxRank: 400}
		m := &mixedOperator{x: s.x, applyExact: s.x.newGramOperator(), total: s.total, remainingFraction: 1}
		_, vectors, err := s.growUntilConverged(t.Context(), newLanczos(m.applyOperator, s.total, 401, blockSize), 186)
		if err != nil || m.approximation == nil {
			t.Fatalf("%v: float32 was not used, or Lanczos failed: %v", shape, err)
		}
		actual, _, _ := s.refinePairs(vectors)
		if len(actual) != componentCount {
			t.Fatalf("%v: %d pairs converged in float64", shape, len(actual))
		}
		if s.x.isWide() { // X × loading = eigenvalue × left vector
			products := kernel.NewVectors(componentCount, d.RowCount)
			s.x.multiplyVectors(products, s.loadings)
			for k, product := range products {
				kernel.ScaleVector(1/actual[k], product)
				testkit.AssertNear(t, "left vector", s.leftVectors[k], product, 1e-12)
				testkit.AssertNear(t, "squared norm of the loading over the eigenvalue", []float64{kernel.Dot(s.loadings[k], s.loadings[k]) / actual[k]}, []float64{1}, 1e-9)
			}
		}
		expected, _, _ := s.decomposeGram(t.Context())
		for k, value := range actual {
			testkit.AssertNear(t, "eigenvalue ratio", []float64{value / expected[k]}, []float64{1}, 1e-9)
		}
		if values, _, _ := s.refinePairs(newLanczos(nil, 1, 401, blockSize).basis); values != nil {
			t.Errorf("%v: random vectors passed as eigenvectors", shape)
		}
	}
}
