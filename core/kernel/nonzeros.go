package kernel

import (
	"math"
	"math/bits"
)

// maskLen is the number of values whose comparisons ListAbove packs into the mantissa of one float64.
const maskLen = 48

var powersOfTwo = func() (powers [maskLen]float64) {
	for k := range powers {
		powers[k] = float64(uint64(1) << k)
	}
	return powers
}()

// ListNonzeros returns the ascending indices of the values of x that are not zero, in buffer, which must be as long
// as x. NaN is not zero.
func ListNonzeros(buffer []int32, x []float64) []int32 { return ListAbove(buffer, x, 0) }

// ListAbove is ListNonzeros for the values that are NaN or exceed threshold in absolute value.
func ListAbove(buffer []int32, x []float64, threshold float64) []int32 {
	const quadCount = maskLen / quadLen
	groups, powers, count := reinterpretSlice[[quadCount]quad](x), &reinterpretSlice[[quadCount]quad](powersOfTwo[:])[0], 0
	limit := splatVec(threshold)
	for g := range groups {
		var s, t vec
		for k := range quadCount {
			a, p := &groups[g][k], &powers[k]
			s = s.Add(loadAt(p, 0).Masked(loadAt(a, 0).Abs().LessEqual(limit)).Add(loadAt(p, 1).Masked(loadAt(a, 1).Abs().LessEqual(limit))))
			t = t.Add(loadAt(p, 2).Masked(loadAt(a, 2).Abs().LessEqual(limit)).Add(loadAt(p, 3).Masked(loadAt(a, 3).Abs().LessEqual(limit))))
		}
		for mask := uint64(int64(reduceSum(s.Add(t)))) ^ (1<<maskLen - 1); mask != 0; mask &= mask - 1 {
			buffer[count] = int32(g*maskLen + bits.TrailingZeros64(mask))
			count++
		}
	}
	clearUpperBits()
	for i := len(groups) * maskLen; i < len(x); i++ {
		if !(math.Abs(x[i]) <= threshold) {
			buffer[count] = int32(i)
			count++
		}
	}
	return buffer[:count]
}
