package kernel

// Dot returns the sum of x[i] × y[i]. In this file, y must be at least as long as x.
func Dot(x, y []float64) float64 {
	y = y[:len(x)]
	xs := reinterpretSlice[quad](x)
	ys := reinterpretSlice[quad](y)[:len(xs)]
	var s0, s1, s2, s3 vec
	for i := range xs {
		a, b := &xs[i], &ys[i]
		s0, s1, s2, s3 = loadAt(a, 0).MulAdd(loadAt(b, 0), s0), loadAt(a, 1).MulAdd(loadAt(b, 1), s1), loadAt(a, 2).MulAdd(loadAt(b, 2), s2), loadAt(a, 3).MulAdd(loadAt(b, 3), s3)
	}
	sum := reduceSum(s0.Add(s1).Add(s2.Add(s3)))
	for i := len(xs) * quadLen; i < len(x); i++ {
		sum += x[i] * y[i]
	}
	return sum
}

// ComputeSquaredDistance returns the sum of (x[i] − y[i])².
func ComputeSquaredDistance(x, y []float64) float64 {
	y = y[:len(x)]
	xs := reinterpretSlice[quad](x)
	ys := reinterpretSlice[quad](y)[:len(xs)]
	var s0, s1, s2, s3 vec
	for i := range xs {
		a, b := &xs[i], &ys[i]
		d0, d1 := loadAt(a, 0).Sub(loadAt(b, 0)), loadAt(a, 1).Sub(loadAt(b, 1))
		d2, d3 := loadAt(a, 2).Sub(loadAt(b, 2)), loadAt(a, 3).Sub(loadAt(b, 3))
		s0, s1, s2, s3 = d0.MulAdd(d0, s0), d1.MulAdd(d1, s1), d2.MulAdd(d2, s2), d3.MulAdd(d3, s3)
	}
	sum := reduceSum(s0.Add(s1).Add(s2.Add(s3)))
	for i := len(xs) * quadLen; i < len(x); i++ {
		sum += (x[i] - y[i]) * (x[i] - y[i])
	}
	return sum
}

// SumVector returns the sum of x.
func SumVector(x []float64) float64 {
	xs := reinterpretSlice[octet](x)
	var s, t vec
	for i := range xs {
		a := &xs[i]
		s = s.Add(loadAt(a, 0).Add(loadAt(a, 1)).Add(loadAt(a, 2).Add(loadAt(a, 3))))
		t = t.Add(loadAt(a, 4).Add(loadAt(a, 5)).Add(loadAt(a, 6).Add(loadAt(a, 7))))
	}
	remainder := reinterpretSlice[vecArray](x[len(xs)*octetLen:])
	for i := range remainder {
		s = s.Add(loadVec(&remainder[i]))
	}
	sum := reduceSum(s.Add(t))
	for _, v := range x[len(x)/lanes*lanes:] {
		sum += v
	}
	return sum
}

// ComputeMoments returns the sums of x[i] − centre and of its square.
func ComputeMoments(x []float64, centre float64) (sum, squares float64) {
	xs, c := reinterpretSlice[quad](x), splatVec(centre)
	var s0, s1, q0, q1 vec
	for i := range xs {
		a := &xs[i]
		d0, d1, d2, d3 := loadAt(a, 0).Sub(c), loadAt(a, 1).Sub(c), loadAt(a, 2).Sub(c), loadAt(a, 3).Sub(c)
		s0, s1 = s0.Add(d0.Add(d1)), s1.Add(d2.Add(d3))
		q0, q1 = q0.Add(d0.MulAdd(d0, d1.Mul(d1))), q1.Add(d2.MulAdd(d2, d3.Mul(d3)))
	}
	var sums, squared vecArray
	s0.Add(s1).StoreArray(&sums)
	q0.Add(q1).StoreArray(&squared)
	clearUpperBits()
	sum, squares = sumLanes(&sums), sumLanes(&squared)
	for _, v := range x[len(xs)*quadLen:] {
		sum += v - centre
		squares += (v - centre) * (v - centre)
	}
	return sum, squares
}

// Axpy adds alpha × x to y.
func Axpy(alpha float64, x, y []float64) {
	y = y[:len(x)]
	xs, k := reinterpretSlice[quad](x), splatVec(alpha)
	ys := reinterpretSlice[quad](y)[:len(xs)]
	for i := range xs {
		a, b := &xs[i], &ys[i]
		storeQuad(b, loadAt(a, 0).MulAdd(k, loadAt(b, 0)), loadAt(a, 1).MulAdd(k, loadAt(b, 1)), loadAt(a, 2).MulAdd(k, loadAt(b, 2)), loadAt(a, 3).MulAdd(k, loadAt(b, 3)))
	}
	clearUpperBits()
	for i := len(xs) * quadLen; i < len(x); i++ {
		y[i] += alpha * x[i]
	}
}

// ShiftScale sets y[i] to (x[i] − shift) × scale. The two may be the same slice.
func ShiftScale(x []float64, shift, scale float64, y []float64) {
	y = y[:len(x)]
	xs, c, k := reinterpretSlice[quad](x), splatVec(shift), splatVec(scale)
	ys := reinterpretSlice[quad](y)[:len(xs)]
	for i := range xs {
		a, b := &xs[i], &ys[i]
		storeAt(b, 0, loadAt(a, 0).Sub(c).Mul(k))
		storeAt(b, 1, loadAt(a, 1).Sub(c).Mul(k))
		storeAt(b, 2, loadAt(a, 2).Sub(c).Mul(k))
		storeAt(b, 3, loadAt(a, 3).Sub(c).Mul(k))
	}
	clearUpperBits()
	for i := len(xs) * quadLen; i < len(x); i++ {
		y[i] = (x[i] - shift) * scale
	}
}

// ScaleVector multiplies x by alpha.
func ScaleVector(alpha float64, x []float64) { ShiftScale(x, 0, alpha, x) }

// ShiftDivide sets y[i] to (x[i] − shift) / divisor. Unlike a product with the
// reciprocal, it gives exactly 1 where the difference is the divisor.
func ShiftDivide(x []float64, shift, divisor float64, y []float64) {
	ShiftScale(x, shift, 1, y)
	ys, k := reinterpretSlice[quad](y[:len(x)]), splatVec(divisor)
	for i := range ys {
		b := &ys[i]
		storeQuad(b, loadAt(b, 0).Div(k), loadAt(b, 1).Div(k), loadAt(b, 2).Div(k), loadAt(b, 3).Div(k))
	}
	clearUpperBits()
	for i := len(ys) * quadLen; i < len(x); i++ {
		y[i] /= divisor
	}
}

// ShiftScaleEach sets x[i] to (x[i] − shifts[i]) × scales[i].
func ShiftScaleEach(x, shifts, scales []float64) {
	xs := reinterpretSlice[quad](x)
	cs, ks := reinterpretSlice[quad](shifts)[:len(xs)], reinterpretSlice[quad](scales)[:len(xs)]
	for i := range xs {
		a, c, k := &xs[i], &cs[i], &ks[i]
		storeQuad(a, loadAt(a, 0).Sub(loadAt(c, 0)).Mul(loadAt(k, 0)), loadAt(a, 1).Sub(loadAt(c, 1)).Mul(loadAt(k, 1)), loadAt(a, 2).Sub(loadAt(c, 2)).Mul(loadAt(k, 2)), loadAt(a, 3).Sub(loadAt(c, 3)).Mul(loadAt(k, 3)))
	}
	clearUpperBits()
	for i := len(xs) * quadLen; i < len(x); i++ {
		x[i] = (x[i] - shifts[i]) * scales[i]
	}
}
