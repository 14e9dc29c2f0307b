package kernel

// ComputeDots sets dots[k] to Dot(x, vectors[k]), reading x once for every four vectors.
func ComputeDots(x []float64, vectors [][]float64, dots []float64) {
	for ; len(vectors) >= 4; vectors, dots = vectors[4:], dots[4:] {
		computeFourDots(x, (*[4][]float64)(vectors), (*[4]float64)(dots))
	}
	for k, vector := range vectors {
		dots[k] = Dot(x, vector)
	}
}

func computeFourDots(x []float64, vectors *[4][]float64, dots *[4]float64) {
	xs := reinterpretSlice[quad](x)
	as, bs := reinterpretSlice[quad](vectors[0])[:len(xs)], reinterpretSlice[quad](vectors[1])[:len(xs)]
	cs, ds := reinterpretSlice[quad](vectors[2])[:len(xs)], reinterpretSlice[quad](vectors[3])[:len(xs)]
	var s0, s1, s2, s3 vec
	for i := range xs {
		x0, x1, x2, x3 := loadAt(&xs[i], 0), loadAt(&xs[i], 1), loadAt(&xs[i], 2), loadAt(&xs[i], 3)
		a, b, c, d := &as[i], &bs[i], &cs[i], &ds[i]
		s0 = s0.Add(loadAt(a, 3).MulAdd(x3, loadAt(a, 2).MulAdd(x2, loadAt(a, 1).MulAdd(x1, loadAt(a, 0).Mul(x0)))))
		s1 = s1.Add(loadAt(b, 3).MulAdd(x3, loadAt(b, 2).MulAdd(x2, loadAt(b, 1).MulAdd(x1, loadAt(b, 0).Mul(x0)))))
		s2 = s2.Add(loadAt(c, 3).MulAdd(x3, loadAt(c, 2).MulAdd(x2, loadAt(c, 1).MulAdd(x1, loadAt(c, 0).Mul(x0)))))
		s3 = s3.Add(loadAt(d, 3).MulAdd(x3, loadAt(d, 2).MulAdd(x2, loadAt(d, 1).MulAdd(x1, loadAt(d, 0).Mul(x0)))))
	}
	var sums quad
	storeQuad(&sums, s0, s1, s2, s3)
	clearUpperBits()
	t0, t1, t2, t3 := sumLanes(&sums[0]), sumLanes(&sums[1]), sumLanes(&sums[2]), sumLanes(&sums[3])
	for i := len(xs) * quadLen; i < len(x); i++ {
		t0, t1, t2, t3 = t0+x[i]*vectors[0][i], t1+x[i]*vectors[1][i], t2+x[i]*vectors[2][i], t3+x[i]*vectors[3][i]
	}
	*dots = [4]float64{t0, t1, t2, t3}
}

// AddCombination adds the sum of coefficients[k] × vectors[k] to y, writing y once
// for every four vectors. Vectors whose coefficient is zero are not read.
func AddCombination(coefficients []float64, vectors [][]float64, y []float64) {
	var (
		batch   [4][]float64
		factors [4]float64
		count   int
	)
	for k, coefficient := range coefficients {
		if coefficient == 0 {
			continue
		}
		batch[count], factors[count] = vectors[k][:len(y)], coefficient
		if count++; count == len(batch) {
			addFourVectors(&factors, &batch, y)
			count = 0
		}
	}
	for k := range count {
		Axpy(factors[k], batch[k], y)
	}
}

func addFourVectors(factors *[4]float64, vectors *[4][]float64, y []float64) {
	ys := reinterpretSlice[quad](y)
	as, bs := reinterpretSlice[quad](vectors[0])[:len(ys)], reinterpretSlice[quad](vectors[1])[:len(ys)]
	cs, ds := reinterpretSlice[quad](vectors[2])[:len(ys)], reinterpretSlice[quad](vectors[3])[:len(ys)]
	f0, f1, f2, f3 := splatVec(factors[0]), splatVec(factors[1]), splatVec(factors[2]), splatVec(factors[3])
	for i := range ys {
		a, b, c, d, sum := &as[i], &bs[i], &cs[i], &ds[i], &ys[i]
		storeAt(sum, 0, loadAt(d, 0).MulAdd(f3, loadAt(c, 0).MulAdd(f2, loadAt(b, 0).MulAdd(f1, loadAt(a, 0).MulAdd(f0, loadAt(sum, 0))))))
		storeAt(sum, 1, loadAt(d, 1).MulAdd(f3, loadAt(c, 1).MulAdd(f2, loadAt(b, 1).MulAdd(f1, loadAt(a, 1).MulAdd(f0, loadAt(sum, 1))))))
		storeAt(sum, 2, loadAt(d, 2).MulAdd(f3, loadAt(c, 2).MulAdd(f2, loadAt(b, 2).MulAdd(f1, loadAt(a, 2).MulAdd(f0, loadAt(sum, 2))))))
		storeAt(sum, 3, loadAt(d, 3).MulAdd(f3, loadAt(c, 3).MulAdd(f2, loadAt(b, 3).MulAdd(f1, loadAt(a, 3).MulAdd(f0, loadAt(sum, 3))))))
	}
	clearUpperBits()
	for i := len(ys) * quadLen; i < len(y); i++ {
		y[i] = y[i] + factors[0]*vectors[0][i] + factors[1]*vectors[1][i] + factors[2]*vectors[2][i] + factors[3]*vectors[3][i]
	}
}
