package kernel

// FindBlockByDots returns the index of the first of the consecutive blocks that has a point i for which
// bases[i] + query · point is not at least offset + factor × weights[i]. It returns the block count,
// len(weights) / BlockSize, if there is none. len(query) must be even.
func FindBlockByDots(blocks, query, bases, weights []float64, offset, factor float64) int {
	xs, qs, ws := reinterpretSlice[[2]quad](blocks), reinterpretSlice[[2]float64](query), reinterpretSlice[quad](weights)
	bs, o, f, one := reinterpretSlice[quad](bases)[:len(ws)], splatVec(offset), splatVec(factor), splatVec(1)
	for b := range ws {
		block, w := xs[b*len(qs):][:len(qs)], &ws[b]
		s0, s1, s2, s3 := loadAt(&bs[b], 0), loadAt(&bs[b], 1), loadAt(&bs[b], 2), loadAt(&bs[b], 3)
		for j := range qs {
			x, y, u, v := &block[j][0], &block[j][1], splatVec(qs[j][0]), splatVec(qs[j][1])
			s0, s1 = s0.Add(loadAt(x, 0).MulAdd(u, loadAt(y, 0).Mul(v))), s1.Add(loadAt(x, 1).MulAdd(u, loadAt(y, 1).Mul(v)))
			s2, s3 = s2.Add(loadAt(x, 2).MulAdd(u, loadAt(y, 2).Mul(v))), s3.Add(loadAt(x, 3).MulAdd(u, loadAt(y, 3).Mul(v)))
		}
		isFar := s0.GreaterEqual(loadAt(w, 0).MulAdd(f, o)).And(s1.GreaterEqual(loadAt(w, 1).MulAdd(f, o))).
			And(s2.GreaterEqual(loadAt(w, 2).MulAdd(f, o))).And(s3.GreaterEqual(loadAt(w, 3).MulAdd(f, o)))
		if isAnyLess(one.Masked(isFar), one) {
			clearUpperBits()
			return b
		}
	}
	clearUpperBits()
	return len(ws)
}
