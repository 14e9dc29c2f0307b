package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"
)

// drawSmallIntegers returns n integers whose sums are exact, so that results are equal in any summation order.
func drawSmallIntegers(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(rng.IntN(19) - 9)
	}
	return x
}

// drawMatrix returns a matrix with a random storage layout.
func drawMatrix(rng *rand.Rand, rows, columns int, centred bool) Matrix {
	if rng.IntN(2) == 0 {
		return drawMatrix(rng, columns, rows, centred).T()
	}
	data := drawSmallIntegers(rng, rows*(columns+2))
	m := viewStrided(data, rows, columns, columns+2)
	if rng.IntN(2) == 0 {
		m = ViewRows(slices.Collect(slices.Chunk(data, columns+2)), columns)
	}
	if centred && rng.IntN(2) == 0 {
		m = m.WithMeansSubtracted(drawSmallIntegers(rng, rows))
	}
	return m
}

func flattenMatrix(m Matrix) []float64 {
	rows, columns := m.Dims()
	cells := make([]float64, 0, rows*columns)
	for i := range rows {
		for j := range columns {
			if m.isColumnMajor {
				cells = append(cells, m.getLine(j)[i]-m.getShift(j))
			} else {
				cells = append(cells, m.getLine(i)[j]-m.getShift(i))
			}
		}
	}
	return cells
}

// The oracle in this file is gonum's own BLAS.
func TestProductsInEveryLayout(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	sizes := []int{1, 2, 3, 4, 7, 16, 33, 50, 100, 259, 400, 520, 1024, 2100}
	for caseCount := 0; caseCount < 300; {
		m, n, k := sizes[rng.IntN(len(sizes))], sizes[rng.IntN(len(sizes))], sizes[rng.IntN(len(sizes))]
		if m*n*k > 2e6 || m*n > 1e5 || m*k > 1e5 || k*n > 1e5 {
			continue
		}
		caseCount++
		a, b, c := drawMatrix(rng, m, k, true), drawMatrix(rng, k, n, true), drawMatrix(rng, m, n, false)
		expected, beta := flattenMatrix(c), float64(caseCount%2)
		gonum.Implementation{}.Dgemm(blas.NoTrans, blas.NoTrans, m, n, k, 1-3*beta, flattenMatrix(a), k, flattenMatrix(b), n, beta, expected, n)
		if beta == 0 {
			MulMatrices(c, a, b)
		} else {
			MulAdd(c, -2, a, b)
		}
		if !slices.Equal(flattenMatrix(c), expected) {
			t.Fatalf("the product of %d × %d and %d × %d is wrong", m, k, k, n)
		}
		if n <= 100 {
			expected = make([]float64, n*n)
			gonum.Implementation{}.Dgemm(blas.Trans, blas.NoTrans, n, n, k, 1, flattenMatrix(b), n, flattenMatrix(b), n, 0, expected, n)
			if !slices.Equal(ComputeGram(b), expected) {
				t.Fatalf("the Gram matrix of %d × %d is wrong", k, n)
			}
		}
	}
}

func TestVectorKernelsAtEveryLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for n := range 70 {
		x, y := drawSmallIntegers(rng, n), drawSmallIntegers(rng, n)
		difference := floats.SubTo(make([]float64, n), x, y)
		if Dot(x, y) != floats.Dot(x, y) || SumVector(x) != floats.Sum(x) || ComputeSquaredDistance(x, y) != floats.Dot(difference, difference) {
			t.Fatalf("a sum of %d values is wrong", n)
		}
		if actual := TransposeColumns([][]float64{x, y, x, y, difference}, n); !slices.Equal(actual, flattenMatrix(ViewColumns([][]float64{x, y, x, y, difference}, n))) {
			t.Fatalf("the transpose of %d rows is wrong", n)
		}
		expected := floats.AddScaledTo(make([]float64, n), y, 3, x)
		if Axpy(3, x, y); !slices.Equal(y, expected) {
			t.Fatalf("Axpy of %d values is wrong", n)
		}
		ShiftScale(x, 2, 1, y)
		if sum, squares := ComputeMoments(x, 2); sum != floats.Sum(x)-float64(2*n) || squares != floats.Dot(y, y) {
			t.Fatalf("the moments of %d values are wrong", n)
		}
	}
}

func TestBLASBackendAgreesWithGonum(t *testing.T) {
	const n, k, ld = 53, 37, 60
	rng := rand.New(rand.NewPCG(3, 3))
	a, b, start := drawSmallIntegers(rng, ld*ld), drawSmallIntegers(rng, ld*ld), drawSmallIntegers(rng, ld*ld)
	for _, tr := range []blas.Transpose{blas.NoTrans, blas.Trans} {
		for _, ul := range []blas.Uplo{blas.Lower, blas.Upper} {
			for _, beta := range []float64{0, 1, 2} {
				step := 1 + int(beta)
				for name, call := range map[string]func(blas.Float64, []float64){
					"Dgemm": func(i blas.Float64, c []float64) { i.Dgemm(tr, blas.Trans, n, k, 20, 2, a, ld, b, ld, beta, c, ld) },
					"Dtrmm": func(i blas.Float64, c []float64) {
						i.Dtrmm(blas.Right, ul, tr, []blas.Diag{blas.Unit, blas.NonUnit}[step%2], n, k, 2, a, ld, c, ld)
					},
					"Dsyr2k": func(i blas.Float64, c []float64) { i.Dsyr2k(ul, tr, n, k, 2, a, ld, b, ld, beta, c, ld) },
					"Dsyr2":  func(i blas.Float64, c []float64) { i.Dsyr2(ul, n, 2, a, step, b, 2, c, ld) },
					"Dsymv":  func(i blas.Float64, c []float64) { i.Dsymv(ul, n, 2, a, ld, b, step, beta, c, 2) },
					"Dgemv":  func(i blas.Float64, c []float64) { i.Dgemv(tr, n, k, 2, a, ld, b, step, beta, c, 2) },
				} {
					actual, expected := slices.Clone(start), slices.Clone(start)
					call(blas64.Implementation(), actual)
					call(gonum.Implementation{}, expected)
					if !slices.Equal(actual, expected) {
						t.Errorf("%s(%c, %c, beta %v) differs", name, tr, ul, beta)
					}
				}
			}
		}
	}
}

// Checks A × v = λ × v with orthonormal v, on spectra that are hard for inverse iteration.
func TestEigenIdentities(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	spectra := map[string]func(i int) float64{
		"even":      func(i int) float64 { return float64(100 - i) },
		"all equal": func(int) float64 { return 3e-120 },
		"repeated":  func(i int) float64 { return float64(9-i/20) * 1e120 },
		"nearly":    func(i int) float64 { return 1 - float64(i)*1e-15 },
		"graded":    func(i int) float64 { return math.Pow(0.5, float64(i)) },
		"low rank":  func(i int) float64 { return float64(max(0, 2-i)) },
		"zero":      func(int) float64 { return 0 },
	}
	for _, n := range []int{1, 2, 5, 40, 170} {
		for name, value := range spectra {
			for _, reflections := range []int{0, 4} {
				a := buildMatrixWithSpectrum(rng, n, value, reflections)
				e, err := NewEigen(slices.Clone(a), n)
				if err != nil {
					t.Fatal(err)
				}
				size, vectors, products := max(math.Abs(value(0)), 1e-130), e.ComputeVectors(n), NewVectors(n, n)
				MulMatrices(ViewRows(products, n), ViewRows(vectors, n), ViewRowMajor(a, n, n))
				innerProducts := ComputeGram(ViewColumns(vectors, n))
				for i, v := range vectors {
					Axpy(-value(i), v, products[i])
					innerProducts[i*n+i]--
					if !(math.Abs(e.Values[i]-value(i)) < 1e-13*size && floats.Norm(products[i], 2) < 1e-11*size && floats.Norm(innerProducts[i*n:][:n], 2) < 1e-10) {
						t.Fatalf("%s, n = %d, pair %d: value %v, residual %v, overlap %v", name, n, i, e.Values[i], floats.Norm(products[i], 2)/size, floats.Norm(innerProducts[i*n:][:n], 2))
					}
				}
			}
		}
	}
}

// buildMatrixWithSpectrum returns diag(value) conjugated by random Householder reflections.
func buildMatrixWithSpectrum(rng *rand.Rand, n int, value func(int) float64, reflections int) []float64 {
	q, scaled := NewVectors(n, n), NewVectors(n, n)
	for i := range q {
		q[i][i] = 1
	}
	for range reflections {
		u := drawSmallIntegers(rng, n)
		u[0] = 10
		for _, row := range q {
			Axpy(-2*Dot(u, row)/Dot(u, u), u, row)
		}
	}
	for i := range q {
		Axpy(value(i), q[i], scaled[i])
	}
	a := make([]float64, n*n)
	MulMatrices(ViewRowMajor(a, n, n), ViewColumns(q, n), ViewRows(scaled, n))
	return a
}

func TestMulGramMatchesExplicitGram(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 30 {
		rowCount, columnCount, vectorCount := 1+rng.IntN(70), 1+rng.IntN(70), 1+rng.IntN(8)
		a := drawMatrix(rng, rowCount, columnCount, true)
		in := slices.Collect(slices.Chunk(drawSmallIntegers(rng, vectorCount*columnCount), columnCount))
		actual, expected := NewVectors(vectorCount, columnCount), NewVectors(vectorCount, columnCount)
		MulGram(actual, a, in)
		MulMatrices(ViewRows(expected, columnCount), ViewRows(in, columnCount), ViewRowMajor(ComputeGram(a), columnCount, columnCount))
		if !slices.Equal(slices.Concat(actual...), slices.Concat(expected...)) {
			t.Fatalf("%d × %d, %d vectors: the products differ", rowCount, columnCount, vectorCount)
		}
	}
}
