package kernel

import "math"

const (
	// L2BlockSize is the number of points that RunL2Prefilter processes at once.
	L2BlockSize = 8 * lanes32
	// L2AxisStep is the number of axes that RunL2Prefilter accumulates between comparisons with its limit.
	L2AxisStep = 4
)

// L2BlockAxis holds one coordinate, or one distance, for each of a block of points.
type L2BlockAxis = [L2BlockSize]float32

// RunL2Prefilter reports whether the squared distance from query to any of points is below limit, and if so writes
// all of them to distances. It exits early once every partial sum reaches limit, so query should begin with the axes
// that add most. len(query) must be a multiple of L2AxisStep.
func RunL2Prefilter(query []Entry32, points []L2BlockAxis, limit float32, distances *L2BlockAxis) bool {
	axes, steps := reinterpretSlice[[8]vecArray32](points), reinterpretSlice[[L2AxisStep]Entry32](query)
	var s0, s1, s2, s3, s4, s5, s6, s7, zero vec32
	l := splatVec32(limit) // within the loop, reloading the scalar would stall AVX code
	for j := range steps {
		for k := range L2AxisStep {
			x, q := &axes[steps[j][k].Index], splatVec32(steps[j][k].Value)
			s0, s1, s2, s3 = addSquare(s0, q, x, 0), addSquare(s1, q, x, 1), addSquare(s2, q, x, 2), addSquare(s3, q, x, 3)
			s4, s5, s6, s7 = addSquare(s4, q, x, 4), addSquare(s5, q, x, 5), addSquare(s6, q, x, 6), addSquare(s7, q, x, 7)
		}
		isWithinLimit := s0.Less(l).Or(s1.Less(l)).Or(s2.Less(l)).Or(s3.Less(l)).Or(s4.Less(l)).Or(s5.Less(l)).Or(s6.Less(l)).Or(s7.Less(l))
		if !isAnyLess32(zero, l.Masked(isWithinLimit)) {
			clearUpperBits()
			return false
		}
	}
	storeEight(&reinterpretSlice[[8]vecArray32](distances[:])[0], s0, s1, s2, s3, s4, s5, s6, s7)
	clearUpperBits()
	return true
}

func addSquare(sum, q vec32, x *[8]vecArray32, v int) vec32 {
	d := loadVec32(&x[v]).Sub(q)
	return d.MulAdd(d, sum)
}

// FindMinMax returns the minimum and maximum of x, skipping NaN.
func FindMinMax(x []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	xs := reinterpretSlice[quad](x)
	l0, l1, h0, h1 := splatVec(low), splatVec(low), splatVec(high), splatVec(high)
	for i := range xs {
		a, b, c, d := loadAt(&xs[i], 0), loadAt(&xs[i], 1), loadAt(&xs[i], 2), loadAt(&xs[i], 3)
		l0, l1, h0, h1 = a.IfElse(a.Less(l0), l0), b.IfElse(b.Less(l1), l1), a.IfElse(h0.Less(a), h0), b.IfElse(h1.Less(b), h1)
		l0, l1, h0, h1 = c.IfElse(c.Less(l0), l0), d.IfElse(d.Less(l1), l1), c.IfElse(h0.Less(c), h0), d.IfElse(h1.Less(d), h1)
	}
	var lows, highs vecArray
	l0.Min(l1).StoreArray(&lows)
	h0.Max(h1).StoreArray(&highs)
	clearUpperBits()
	for lane := range lows {
		low, high = min(low, lows[lane]), max(high, highs[lane])
	}
	for _, v := range x[len(xs)*quadLen:] {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	return low, high
}
