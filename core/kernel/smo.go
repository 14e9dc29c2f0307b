package kernel

import "math"

// The passes of sequential minimal optimisation. All slices of one call have the same
// length, which is a multiple of L2BlockSize.

// ComputeExpNeg32 sets result[i] to exp(−x[i]) within 3e-7, for x[i] ≥ 0, and to exactly 0
// where x[i] ≥ limit. limit is at most 20. x is overwritten.
func ComputeExpNeg32(x []float32, limit float32, result []float64) {
	one, two, maximum, scale := splatVec32(1), splatVec32(2), splatVec32(limit), splatVec32(-1.0/32)
	c2, c3, c4 := splatVec32(1.0/2), splatVec32(1.0/6), splatVec32(1.0/24)
	xs := reinterpretSlice[vecPair32](x)
	for i := range xs {
		// Doubling the argument of exp − 1, unlike squaring exp, does not double the rounding error.
		u, v := loadVec32(&xs[i][0]), loadVec32(&xs[i][1])
		s, t := u.Mul(scale), v.Mul(scale)
		a, b := s.MulAdd(c4, c3).MulAdd(s, c2).MulAdd(s, one).Mul(s), t.MulAdd(c4, c3).MulAdd(t, c2).MulAdd(t, one).Mul(t)
		a, b = a.Add(two).Mul(a), b.Add(two).Mul(b)
		a, b = a.Add(two).Mul(a), b.Add(two).Mul(b)
		a, b = a.Add(two).Mul(a), b.Add(two).Mul(b)
		a, b = a.Add(two).Mul(a), b.Add(two).Mul(b)
		a, b = a.Add(two).MulAdd(a, one), b.Add(two).MulAdd(b, one)
		a.Masked(u.Less(maximum)).StoreArray(&xs[i][0])
		b.Masked(v.Less(maximum)).StoreArray(&xs[i][1])
	}
	clearUpperBits()
	result32 := reinterpretSlice[[8]float32](x)
	result64 := reinterpretSlice[[8]float64](result)[:len(result32)]
	for i := range result32 {
		a, b := &result32[i], &result64[i]
		b[0], b[1], b[2], b[3] = float64(a[0]), float64(a[1]), float64(a[2]), float64(a[3])
		b[4], b[5], b[6], b[7] = float64(a[4]), float64(a[5]), float64(a[6]), float64(a[7])
	}
}

// FindMaxSum returns the index of the first largest x[i] + y[i]. It overwrites scratch.
func FindMaxSum(x, y, scratch []float64) int {
	xs := reinterpretSlice[quad](x)
	ys, sums := reinterpretSlice[quad](y)[:len(xs)], reinterpretSlice[quad](scratch)[:len(xs)]
	var block, bestBlock vec
	one, best := splatVec(1), splatVec(math.Inf(-1))
	for i := range xs {
		a, b := &xs[i], &ys[i]
		s0, s1, s2, s3 := loadAt(a, 0).Add(loadAt(b, 0)), loadAt(a, 1).Add(loadAt(b, 1)), loadAt(a, 2).Add(loadAt(b, 2)), loadAt(a, 3).Add(loadAt(b, 3))
		storeQuad(&sums[i], s0, s1, s2, s3)
		maximum := selectMax(selectMax(s0, s1), selectMax(s2, s3))
		isBetter := best.Less(maximum)
		best, bestBlock, block = maximum.IfElse(isBetter, best), block.IfElse(isBetter, bestBlock), block.Add(one)
	}
	return locateMax(scratch, best, bestBlock)
}

// FindBestPair returns the index of the first largest positive slope² / curvature, or −1 if
// there is none. slope is top − residuals[i] − offsets[i], and must exceed minSlope ≥ 0. curvature is
// ownDiagonal + diagonal[i] − 2 × row[i], but at least minCurvature.
func FindBestPair(residuals, offsets, diagonal, row []float64, top, ownDiagonal, minSlope, minCurvature float64) int {
	bestIndex, bestGain := -1, 0.0
	for start := 0; ; start += quadLen {
		// The margin leaves rounding to the exact test below.
		start += findPairBlock(residuals[start:], offsets[start:], diagonal[start:], row[start:], top, ownDiagonal, bestGain*(1-1e-9))
		if start == len(residuals) {
			return bestIndex
		}
		for i := start; i < start+quadLen; i++ {
			if slope := top - (residuals[i] + offsets[i]); slope > minSlope {
				curvature := ownDiagonal + diagonal[i] - 2*row[i]
				if !(curvature > minCurvature) {
					curvature = minCurvature
				}
				if gain := slope * slope / curvature; gain > bestGain {
					bestIndex, bestGain = i, gain
				}
			}
		}
	}
}

// findPairBlock returns the start of the first quad in which slope × |slope| exceeds minGain × curvature, or len(residuals).
func findPairBlock(residuals, offsets, diagonal, row []float64, top, ownDiagonal, minGain float64) int {
	rs := reinterpretSlice[quad](residuals)
	os, ds, ks := reinterpretSlice[quad](offsets)[:len(rs)], reinterpretSlice[quad](diagonal)[:len(rs)], reinterpretSlice[quad](row)[:len(rs)]
	var zero vec
	tops, own, gain, one := splatVec(top), splatVec(ownDiagonal), splatVec(minGain), splatVec(1)
	i := 0
	for ; i < len(rs); i++ {
		r, o, d, k := &rs[i], &os[i], &ds[i], &ks[i]
		s0, s1 := tops.Sub(loadAt(r, 0).Add(loadAt(o, 0))), tops.Sub(loadAt(r, 1).Add(loadAt(o, 1)))
		s2, s3 := tops.Sub(loadAt(r, 2).Add(loadAt(o, 2))), tops.Sub(loadAt(r, 3).Add(loadAt(o, 3)))
		k0, k1, k2, k3 := loadAt(k, 0), loadAt(k, 1), loadAt(k, 2), loadAt(k, 3)
		m0, m1 := own.Add(loadAt(d, 0)).Sub(k0.Add(k0)).Mul(gain).Less(s0.Mul(s0.Abs())), own.Add(loadAt(d, 1)).Sub(k1.Add(k1)).Mul(gain).Less(s1.Mul(s1.Abs()))
		m2, m3 := own.Add(loadAt(d, 2)).Sub(k2.Add(k2)).Mul(gain).Less(s2.Mul(s2.Abs())), own.Add(loadAt(d, 3)).Sub(k3.Add(k3)).Mul(gain).Less(s3.Mul(s3.Abs()))
		if isAnyLess(zero, one.Masked(m0.Or(m1).Or(m2.Or(m3)))) {
			break
		}
	}
	clearUpperBits()
	return i * quadLen
}

// selectMax is Max without the NaN handling that makes it slow in WebAssembly.
func selectMax(x, y vec) vec { return y.IfElse(x.Less(y), x) }

// locateMax returns the index of the first largest score, given each lane's maximum and the first quad that holds it.
func locateMax(scores []float64, best, bestBlock vec) int {
	var values, blocks vecArray
	best.StoreArray(&values)
	bestBlock.StoreArray(&blocks)
	clearUpperBits()
	winner := 0
	for lane, value := range values {
		if value > values[winner] || value == values[winner] && blocks[lane] < blocks[winner] {
			winner = lane
		}
	}
	start := int(blocks[winner]) * quadLen
	for offset, score := range scores[start : start+quadLen] {
		if score == values[winner] {
			return start + offset
		}
	}
	return start // every score is NaN
}
