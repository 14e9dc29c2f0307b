package kernel

import "math"

// ComputeL1Distance returns the sum of |x[i] − y[i]|.
func ComputeL1Distance(x, y []float64) float64 {
	y = y[:len(x)]
	xs := reinterpretSlice[quad](x)
	ys := reinterpretSlice[quad](y)[:len(xs)]
	var s, t vec
	for i := range xs {
		a, b := &xs[i], &ys[i]
		s = s.Add(computeAbsDifference(&a[0], &b[0]).Add(computeAbsDifference(&a[1], &b[1])))
		t = t.Add(computeAbsDifference(&a[2], &b[2]).Add(computeAbsDifference(&a[3], &b[3])))
	}
	sum := reduceSum(s.Add(t))
	for i := len(xs) * quadLen; i < len(x); i++ {
		sum += math.Abs(x[i] - y[i])
	}
	return sum
}

// AddAbsDifferences adds weight × |x[i] − y[i]| to sums[i].
func AddAbsDifferences(weight float64, x, y, sums []float64) {
	xs, w := reinterpretSlice[quad](x), splatVec(weight)
	ys, to := reinterpretSlice[quad](y)[:len(xs)], reinterpretSlice[quad](sums)[:len(xs)]
	for i := range xs {
		a, b, s := &xs[i], &ys[i], &to[i]
		computeAbsDifference(&a[0], &b[0]).MulAdd(w, loadVec(&s[0])).StoreArray(&s[0])
		computeAbsDifference(&a[1], &b[1]).MulAdd(w, loadVec(&s[1])).StoreArray(&s[1])
		computeAbsDifference(&a[2], &b[2]).MulAdd(w, loadVec(&s[2])).StoreArray(&s[2])
		computeAbsDifference(&a[3], &b[3]).MulAdd(w, loadVec(&s[3])).StoreArray(&s[3])
	}
	clearUpperBits()
	for i := len(xs) * quadLen; i < len(x); i++ {
		sums[i] += weight * math.Abs(x[i]-y[i])
	}
}

func computeAbsDifference(x, y *vecArray) vec { return loadVec(x).Sub(loadVec(y)).Abs() }
