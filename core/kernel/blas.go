package kernel

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
)

// blasBackend implements, with this package's kernels, the BLAS routines and argument forms that dominate gonum's
// symmetric eigensolver. Other calls go to gonum's implementation.
type blasBackend struct{ gonum.Implementation }

func init() { blas64.Use(blasBackend{}) }

// Dgemm sets c to alpha × a × b + beta × c, with a and b transposed as tA and tB specify.
func (blasBackend) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if m == 0 || n == 0 {
		return
	}
	out := viewStrided(c, m, n, ldc)
	for i := range m {
		scaleByBeta(beta, out.getLine(i))
	}
	MulAdd(out, alpha, viewOperand(tA, a, m, k, lda), viewOperand(tB, b, k, n, ldb))
}

// Dtrmm sets b to alpha × b × a, where a is triangular. A dense product, zeros included, is faster than a
// triangular one.
func (h blasBackend) Dtrmm(side blas.Side, ul blas.Uplo, t blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if side != blas.Right || m < n {
		h.Implementation.Dtrmm(side, ul, t, d, m, n, alpha, a, lda, b, ldb)
		return
	}
	square, old := make([]float64, n*n), make([]float64, 0, m*n)
	for i := range n {
		from, to := 0, i+1
		if ul == blas.Upper {
			from, to = i, n
		}
		if copy(square[i*n+from:], a[i*lda+from:i*lda+to]); d == blas.Unit {
			square[i*n+i] = 1
		}
	}
	for i := range m {
		old = append(old, b[i*ldb:][:n]...)
	}
	h.Dgemm(blas.NoTrans, t, m, n, n, alpha, old, n, square, n, 0, b, ldb)
}

// Dsyr2k sets a triangle of c to that of alpha × (a × bᵀ + b × aᵀ) + beta × c.
func (h blasBackend) Dsyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if ul != blas.Lower || t != blas.NoTrans || beta != 1 {
		h.Implementation.Dsyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	ab, ba := make([]float64, 0, 2*n*k), make([]float64, 0, 2*n*k) // [a b] × [b a]ᵀ is one product
	for i := range n {
		x, y := a[i*lda:][:k], b[i*ldb:][:k]
		ab, ba = append(append(ab, x...), y...), append(append(ba, y...), x...)
	}
	multiplyByDots(productOutput{Matrix: viewStrided(c, n, n, ldc), alpha: alpha, isLowerOnly: true}, ViewRowMajor(ab, n, 2*k), ViewRowMajor(ba, n, 2*k))
}

// Dsyr2 adds alpha × (x × yᵀ + y × xᵀ) to a triangle of a.
func (h blasBackend) Dsyr2(ul blas.Uplo, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	if ul != blas.Lower || incX < 1 || incY < 1 {
		h.Implementation.Dsyr2(ul, n, alpha, x, incX, y, incY, a, lda)
		return
	}
	x, y = packStrided(x, n, incX), packStrided(y, n, incY)
	for i := range n {
		Axpy(alpha*x[i], y[:i+1], a[i*lda:])
		Axpy(alpha*y[i], x[:i+1], a[i*lda:])
	}
}

// Dsymv sets y to alpha × a × x + beta × y, from one triangle of a.
func (h blasBackend) Dsymv(ul blas.Uplo, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if ul != blas.Lower || incX < 1 || incY < 1 {
		h.Implementation.Dsymv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
		return
	}
	x = packStrided(x, n, incX)
	product := make([]float64, n)
	for i := range n {
		row := a[i*lda:][:i+1]
		product[i] = computeDotAndAxpy(row[:i], x, x[i], product) + row[i]*x[i]
	}
	axpbyStrided(alpha, product, beta, y, incY)
}

// Dgemv sets y to alpha × a × x + beta × y, with a transposed as t specifies.
func (h blasBackend) Dgemv(t blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if m == 0 || n < 2*quadLen || incX < 1 || incY < 1 {
		h.Implementation.Dgemv(t, m, n, alpha, a, lda, x, incX, beta, y, incY)
		return
	}
	var product []float64
	if t == blas.NoTrans {
		x, product = packStrided(x, n, incX), make([]float64, m)
		for i := range product {
			product[i] = Dot(x, a[i*lda:])
		}
	} else {
		product = make([]float64, n)
		for i := range m {
			Axpy(x[i*incX], a[i*lda:][:n], product)
		}
	}
	axpbyStrided(alpha, product, beta, y, incY)
}

// viewOperand returns a view of a that is rows × columns after the transposition t.
func viewOperand(t blas.Transpose, a []float64, rows, columns, stride int) Matrix {
	if t == blas.NoTrans {
		return viewStrided(a, rows, columns, stride)
	}
	return viewStrided(a, columns, rows, stride).T()
}

// scaleByBeta follows BLAS, in which a beta of zero clears even a NaN.
func scaleByBeta(beta float64, x []float64) {
	if beta == 0 {
		clear(x)
	} else if beta != 1 {
		ScaleVector(beta, x)
	}
}

func packStrided(x []float64, n, step int) []float64 {
	if step == 1 {
		return x[:n]
	}
	packed := make([]float64, n)
	for i := range packed {
		packed[i] = x[i*step]
	}
	return packed
}

// axpbyStrided sets y[i×step] to alpha × x[i] + beta × y[i×step].
func axpbyStrided(alpha float64, x []float64, beta float64, y []float64, step int) {
	for i, v := range x {
		if v *= alpha; beta != 0 {
			v += beta * y[i*step]
		}
		y[i*step] = v
	}
}

// computeDotAndAxpy returns Dot(row, x) and does Axpy(alpha, row, y), reading row once.
func computeDotAndAxpy(row, x []float64, alpha float64, y []float64) float64 {
	x, y = x[:len(row)], y[:len(row)]
	rows, k := reinterpretSlice[quad](row), splatVec(alpha)
	xs, ys := reinterpretSlice[quad](x)[:len(rows)], reinterpretSlice[quad](y)[:len(rows)]
	var s0, s1 vec
	for i := range rows {
		a, b, c := &rows[i], &xs[i], &ys[i]
		a0, a1, a2, a3 := loadAt(a, 0), loadAt(a, 1), loadAt(a, 2), loadAt(a, 3)
		s0 = s0.Add(a0.MulAdd(loadAt(b, 0), a1.Mul(loadAt(b, 1))))
		s1 = s1.Add(a2.MulAdd(loadAt(b, 2), a3.Mul(loadAt(b, 3))))
		storeAt(c, 0, a0.MulAdd(k, loadAt(c, 0)))
		storeAt(c, 1, a1.MulAdd(k, loadAt(c, 1)))
		storeAt(c, 2, a2.MulAdd(k, loadAt(c, 2)))
		storeAt(c, 3, a3.MulAdd(k, loadAt(c, 3)))
	}
	sum := reduceSum(s0.Add(s1))
	for i := len(rows) * quadLen; i < len(row); i++ {
		sum += row[i] * x[i]
		y[i] += alpha * row[i]
	}
	return sum
}
