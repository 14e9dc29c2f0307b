package kernel

import "math"

// ApplySigmoid sets z[i] to 1 / (1 + exp(−z[i])). It overwrites scratch, which must be as long as z.
func ApplySigmoid(z, scratch []float64) {
	scratch = scratch[:len(z)]
	zs := reinterpretSlice[vecArray](z)
	es := reinterpretSlice[vecArray](scratch)[:len(zs)]
	for i := range zs {
		loadVec(&zs[i]).Abs().StoreArray(&es[i])
	}
	clearUpperBits()
	for i := len(zs) * lanes; i < len(z); i++ {
		scratch[i] = math.Abs(z[i])
	}
	ComputeExpNeg(scratch)
	var zero vec
	one := splatVec(1)
	for i := range zs {
		e := loadVec(&es[i])
		e.IfElse(loadVec(&zs[i]).Less(zero), one).Div(one.Add(e)).StoreArray(&zs[i])
	}
	clearUpperBits()
	for i := len(zs) * lanes; i < len(z); i++ {
		numerator := 1.0
		if z[i] < 0 {
			numerator = scratch[i]
		}
		z[i] = numerator / (1 + scratch[i])
	}
}

// SubtractSquares subtracts from sums[i] the lesser of limit and ((x[i] − shift) × scale)² + offset, unless x[i] is NaN.
func SubtractSquares(x []float64, shift, scale, offset, limit float64, sums []float64) {
	xs := reinterpretSlice[vecArray](x)
	ss := reinterpretSlice[vecArray](sums)[:len(xs)]
	c, k, b, l := splatVec(shift), splatVec(scale), splatVec(offset), splatVec(limit)
	for i := range xs {
		z := loadVec(&xs[i]).Sub(c).Mul(k)
		term := z.Mul(z).Add(b)
		loadVec(&ss[i]).Sub(term.Masked(term.LessEqual(l)).Add(l.Masked(l.Less(term)))).StoreArray(&ss[i]) // NaN fails both comparisons
	}
	clearUpperBits()
	for i := len(xs) * lanes; i < len(x); i++ {
		if z := (x[i] - shift) * scale; !math.IsNaN(z) {
			sums[i] -= min(limit, z*z+offset)
		}
	}
}
