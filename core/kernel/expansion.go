package kernel

import "slices"

// distanceExpansion computes squared distances from blocks to fixed rows as |x|² + |c|² − 2 x · c, about the rows'
// mean. That takes two operations per coordinate instead of three, but cancels where x is close to c.
type distanceExpansion struct {
	origin, rowNorms []float64
	// factors[p × len(rowNorms) + c] is −2 × coordinates 2p and 2p + 1 of row c, padded with zero.
	factors [][2]float64
	// minAccurateSquares holds, for each point of the last block, the squared distance from which the relative error
	// is about 1e-11 or less.
	minAccurateSquares [BlockSize]float64
}

// isExpansionFaster reports whether the saving on rowCount rows outweighs the expansion's fixed cost.
func isExpansionFaster(rowCount, dimensionCount int) bool {
	return rowCount >= 6 && dimensionCount >= 6
}

// setRows takes a row-major matrix of rowCount rows.
func (e *distanceExpansion) setRows(rows []float64, rowCount int) {
	n := len(rows) / rowCount
	if len(e.origin) != n || len(e.rowNorms) != rowCount {
		e.origin, e.rowNorms, e.factors = make([]float64, n), make([]float64, rowCount), make([][2]float64, (n+1)/2*rowCount)
	}
	clear(e.origin)
	for row := range slices.Chunk(rows, n) {
		Axpy(1/float64(rowCount), row, e.origin)
	}
	for c := range rowCount {
		row := rows[c*n:][:n]
		e.rowNorms[c] = ComputeSquaredDistance(row, e.origin)
		for j, v := range row {
			e.factors[j/2*rowCount+c][j%2] = -2 * (v - e.origin[j])
		}
	}
}

// computeSquaredDistances approximates ComputeBlockSquaredDistances, and sets minAccurateSquares.
func (e *distanceExpansion) computeSquaredDistances(block, out []float64) {
	xs, outs := reinterpretSlice[quad](block), reinterpretSlice[quad](out)
	ComputeBlockSquaredDistances(block, e.origin, e.minAccurateSquares[:])
	norms, ratio := &reinterpretSlice[quad](e.minAccurateSquares[:])[0], splatVec(1e-5)
	n0, n1, n2, n3 := loadAt(norms, 0), loadAt(norms, 1), loadAt(norms, 2), loadAt(norms, 3)
	storeQuad(norms, n0.Mul(ratio), n1.Mul(ratio), n2.Mul(ratio), n3.Mul(ratio))
	for c, norm := range e.rowNorms[:len(outs)] {
		u := splatVec(norm)
		storeQuad(&outs[c], n0.Add(u), n1.Add(u), n2.Add(u), n3.Add(u))
	}
	for j := 0; j < len(xs); j += 2 {
		next := min(j+1, len(xs)-1)
		x, y, a, b := &xs[j], &xs[next], splatVec(e.origin[j]), splatVec(e.origin[next])
		x0, x1, x2, x3 := loadAt(x, 0).Sub(a), loadAt(x, 1).Sub(a), loadAt(x, 2).Sub(a), loadAt(x, 3).Sub(a)
		y0, y1, y2, y3 := loadAt(y, 0).Sub(b), loadAt(y, 1).Sub(b), loadAt(y, 2).Sub(b), loadAt(y, 3).Sub(b)
		factors := e.factors[j/2*len(outs):][:len(outs)]
		for c := range outs {
			sum, u, v := &outs[c], splatVec(factors[c][0]), splatVec(factors[c][1])
			storeAt(sum, 0, y0.MulAdd(v, x0.MulAdd(u, loadAt(sum, 0))))
			storeAt(sum, 1, y1.MulAdd(v, x1.MulAdd(u, loadAt(sum, 1))))
			storeAt(sum, 2, y2.MulAdd(v, x2.MulAdd(u, loadAt(sum, 2))))
			storeAt(sum, 3, y3.MulAdd(v, x3.MulAdd(u, loadAt(sum, 3))))
		}
	}
	clearUpperBits()
}
