package kernel

// expUnderflowThreshold is the smallest x for which ComputeExpNeg returns exactly 0.
const expUnderflowThreshold = 700

// ComputeExpNeg replaces each x[i], which must be at least 0, by exp(−x[i]). The relative error is below 1e-12 up
// to x[i] = 40.
func ComputeExpNeg(x []float64) {
	fullGroups := reinterpretSlice[[2]vecArray](x)
	computeExpNegPairs(fullGroups)
	if remainder := x[len(fullGroups)*2*lanes:]; len(remainder) > 0 {
		var last [2 * lanes]float64
		copy(last[:], remainder)
		computeExpNegPairs(reinterpretSlice[[2]vecArray](last[:]))
		copy(remainder, last[:])
	}
}

// computeExpNegPairs evaluates the Taylor series of exp at −x/1024, and squares the result ten times.
func computeExpNegPairs(xs [][2]vecArray) {
	one, limit, argumentScale := splatVec(1), splatVec(expUnderflowThreshold), splatVec(-1.0/1024)
	c2, c3, c4, c5, c6, c7 := splatVec(1.0/2), splatVec(1.0/6), splatVec(1.0/24), splatVec(1.0/120), splatVec(1.0/720), splatVec(1.0/5040)
	for i := range xs {
		x, y := loadVec(&xs[i][0]), loadVec(&xs[i][1])
		s, t := x.Mul(argumentScale), y.Mul(argumentScale)
		a := s.MulAdd(c7, c6).MulAdd(s, c5).MulAdd(s, c4).MulAdd(s, c3).MulAdd(s, c2).MulAdd(s, one).MulAdd(s, one).Masked(x.Less(limit))
		b := t.MulAdd(c7, c6).MulAdd(t, c5).MulAdd(t, c4).MulAdd(t, c3).MulAdd(t, c2).MulAdd(t, one).MulAdd(t, one).Masked(y.Less(limit))
		raiseToPower32(raiseToPower32(a)).StoreArray(&xs[i][0])
		raiseToPower32(raiseToPower32(b)).StoreArray(&xs[i][1])
	}
	clearUpperBits()
}

func raiseToPower32(x vec) vec {
	x = x.Mul(x)
	x = x.Mul(x)
	x = x.Mul(x)
	x = x.Mul(x)
	return x.Mul(x)
}
