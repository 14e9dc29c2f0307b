package kernel

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	lapack "gonum.org/v1/gonum/lapack/gonum"
)

// Epsilon is the distance from 1 to the next float64.
const Epsilon = 0x1p-52

// Eigen holds all eigenvalues of a symmetric matrix, and computes eigenvectors on demand: callers need only the
// first few, and a full decomposition spends most of its time on the others.
type Eigen struct {
	// Values is in descending order.
	Values []float64

	// The matrix is scale × Q × T × Qᵀ, with T tridiagonal and of norm about 1,
	// and Q held as LAPACK's reflectors.
	scale                 float64
	diagonal, offDiagonal []float64
	reflectors, tau       []float64
}

// NewEigen decomposes the row-major n × n matrix a, where n is at least 1. It
// reads only the lower triangle, and keeps a as its workspace.
func NewEigen(a []float64, n int) (*Eigen, error) {
	e := &Eigen{diagonal: make([]float64, n), offDiagonal: make([]float64, n-1), reflectors: a, tau: make([]float64, n-1)}
	for i := range n {
		for _, v := range a[i*n:][:i+1] {
			if magnitude := math.Abs(v); !(magnitude <= e.scale) {
				e.scale = max(e.scale, magnitude)
			}
		}
	}
	if math.IsNaN(e.scale) || math.IsInf(e.scale, 0) {
		return nil, errors.New("the values are too large to square: scale the columns first")
	}
	e.scale = max(e.scale, 0x1p-1000)
	ScaleVector(1/e.scale, a[:n*n])
	work := make([]float64, 32*n)
	lapack.Implementation{}.Dsytrd(blas.Lower, n, a, n, e.diagonal, e.offDiagonal, e.tau, work, len(work))
	e.Values = slices.Clone(e.diagonal)
	if !(lapack.Implementation{}).Dsterf(n, e.Values, slices.Clone(e.offDiagonal)) {
		return nil, errors.New("the eigenvalues did not converge: scale the columns first")
	}
	slices.Reverse(e.Values)
	ScaleVector(e.scale, e.Values)
	return e, nil
}

// ComputeVectors returns unit eigenvectors for Values[:k], with arbitrary signs.
func (e *Eigen) ComputeVectors(k int) [][]float64 {
	n := len(e.Values)
	vectors := e.computeTridiagonalVectors(k)
	if n == 1 {
		return vectors
	}
	const maxBatchSize = 144 // LAPACK takes the vectors as columns; batching bounds the memory of that copy
	work := make([]float64, 64*(maxBatchSize+65))
	for batchVectors := range slices.Chunk(vectors, maxBatchSize) {
		z, width := TransposeColumns(batchVectors, n), len(batchVectors)
		lapack.Implementation{}.Dormqr(blas.Left, blas.NoTrans, n-1, width, n-1, e.reflectors[n:], n, e.tau, z[width:], width, work, len(work))
		for j, v := range batchVectors {
			for i := range v {
				v[i] = z[i*width+j]
			}
		}
	}
	return vectors
}

// computeTridiagonalVectors finds eigenvectors of T by inverse iteration.
func (e *Eigen) computeTridiagonalVectors(k int) [][]float64 {
	// Eigenvectors whose eigenvalues differ by more than clusterTolerance × norm are orthogonal to within Epsilon /
	// clusterTolerance without reorthogonalisation.
	const clusterTolerance = 1e-4
	n := len(e.Values)
	norm := max(e.Values[0], -e.Values[n-1], e.scale) / e.scale
	vectors := NewVectors(k, n)
	rng, work := rand.NewPCG(1, 2), make([]float64, 3*n)
	first, shift := 0, math.Inf(1)
	for j, v := range vectors {
		for i := range v {
			v[i] = float64(int64(rng.Uint64())) * 0x1p-63
		}
		for (e.Values[first]-e.Values[j])/e.scale > clusterTolerance*norm {
			first++
		}
		// Equal eigenvalues get distinct shifts, each of which amplifies their whole eigenspace uniformly.
		step := 4 * Epsilon * norm
		shift = min(e.Values[j]/e.scale+step, shift-step)
		for iteration := range 3 { // the last iteration only reorthogonalises
			for iteration < 2 && !e.solveShifted(shift, v, work) {
				shift -= step
			}
			for _, u := range vectors[first:j] {
				Axpy(-Dot(u, v), u, v)
			}
			ScaleVector(1/math.Sqrt(Dot(v, v)), v)
		}
	}
	return vectors
}

// solveShifted replaces v by (T − shift)⁻¹ × v. If the system is singular or the solution nearly overflows, it
// leaves v unchanged and returns false.
func (e *Eigen) solveShifted(shift float64, v, work []float64) bool {
	n := len(v)
	below, diagonal, above, saved := work[:n-1], work[n:2*n], work[2*n:3*n-1], slices.Clone(v)
	copy(below, e.offDiagonal)
	copy(above, e.offDiagonal)
	ShiftScale(e.diagonal, shift, 1, diagonal)
	if (lapack.Implementation{}).Dgtsv(n, 1, below, diagonal, above, v, 1) && !(Dot(v, v) > 1e200) {
		return true
	}
	copy(v, saved)
	return false
}
