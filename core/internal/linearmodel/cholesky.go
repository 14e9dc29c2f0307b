package linearmodel

import (
	"math"

	"pare/core/kernel"
)

// cholesky is the lower triangular factor L of a positive semidefinite matrix, by rows.
// A variable that depends on earlier ones has a zero diagonal, and is zero in every solution.
type cholesky [][]float64

// factorizeMatrix overwrites the lower triangle of the matrix with L, and returns its rank.
// Variable i is dependent if its pivot is at most minPivots[i].
func (l cholesky) factorizeMatrix(minPivots []float64) (rank int) {
	for i := range l {
		if l.factorizeRow(i, minPivots[i]); l[i][i] != 0 {
			rank++
		}
	}
	return rank
}

// factorizeRow is factorizeMatrix for row i, once the rows above it are done.
func (l cholesky) factorizeRow(i int, minPivot float64) {
	row := l[i]
	l[:i].solveLower(row[:i])
	pivot := row[i] - kernel.Dot(row[:i], row)
	if row[i] = 0; pivot > minPivot {
		row[i] = math.Sqrt(pivot)
	}
}

// solveLower replaces x by L⁻¹ × x.
func (l cholesky) solveLower(x []float64) {
	for i, row := range l {
		if row[i] == 0 {
			x[i] = 0
		} else {
			x[i] = (x[i] - kernel.Dot(row[:i], x)) / row[i]
		}
	}
}

// solveSystem replaces x by (L × Lᵀ)⁻¹ × x.
func (l cholesky) solveSystem(x []float64) {
	l.solveLower(x)
	for i := len(l) - 1; i >= 0; i-- {
		if x[i] != 0 && l[i][i] != 0 {
			x[i] /= l[i][i]
			kernel.Axpy(-x[i], l[i][:i], x)
		} else {
			x[i] = 0
		}
	}
}

// removeVariable updates L to the factor of the matrix without row and column i, by
// Givens rotations. Variable i keeps its index, as a dependent one.
func (l cholesky) removeVariable(i int) {
	l[i][i] = 0
	cosines, sines := make([]float64, len(l)), make([]float64, len(l))
	for r := i + 1; r < len(l); r++ {
		row, carried := l[r], l[r][i]
		row[i] = 0
		for c := i + 1; c < r; c++ {
			row[c], carried = cosines[c]*row[c]+sines[c]*carried, cosines[c]*carried-sines[c]*row[c]
		}
		if cosines[r] = 1; row[r] != 0 {
			length := math.Sqrt(row[r]*row[r] + carried*carried)
			cosines[r], sines[r], row[r] = row[r]/length, carried/length, length
		}
	}
}
