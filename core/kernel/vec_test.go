package kernel

import (
	"math"
	"testing"
)

// In every build, each vector operation must equal the scalar operation in each lane.
func TestVectorOperations(t *testing.T) {
	xs, ys := []float64{4, -9, 0.25, 3, 7, -1, 2, 16}, []float64{2, 3, 0.25, -8, 7, 5, 1, 32}
	selectValue := func(first bool, x, y float64) float64 {
		if first {
			return x
		}
		return y
	}
	var x32, y32 vecArray32
	for i := range x32 {
		x32[i], y32[i] = float32(xs[i]), float32(ys[i])
	}
	x, y, u, v := loadVec((*vecArray)(xs)), loadVec((*vecArray)(ys)), loadVec32(&x32), loadVec32(&y32)
	assertLanes := func(name string, result64 vec, result32 vec32, expected func(x, y float64) float64) {
		var actual vecArray
		var actual32 vecArray32
		result64.StoreArray(&actual)
		result32.StoreArray(&actual32)
		for i := range actual32 {
			if w := expected(xs[i], ys[i]); actual32[i] != float32(w) || i < lanes && actual[i] != w {
				t.Errorf("%s: lane %d of %v and %v is not %v", name, i, actual, actual32, w)
			}
		}
	}
	assertLanes("Add", x.Add(y), u.Add(v), func(x, y float64) float64 { return x + y })
	assertLanes("Sub", x.Sub(y), u.Sub(v), func(x, y float64) float64 { return x - y })
	assertLanes("Mul", x.Mul(y), u.Mul(v), func(x, y float64) float64 { return x * y })
	assertLanes("Div", x.Div(y), u.Div(v), func(x, y float64) float64 { return x / y })
	assertLanes("MulAdd", x.MulAdd(y, splatVec(3)), u.MulAdd(v, splatVec32(3)), func(x, y float64) float64 { return x*y + 3 })
	assertLanes("Min", x.Min(y), u.Min(v), math.Min)
	assertLanes("Max", x.Max(y), u.Max(v), math.Max)
	assertLanes("Sqrt", x.Abs().Sqrt().Neg(), u.Abs().Sqrt().Neg(), func(x, _ float64) float64 { return -math.Sqrt(math.Abs(x)) })
	assertLanes("IfElse", x.IfElse(x.Less(y).Or(x.Equal(y)), y.Neg()), u.IfElse(u.LessEqual(v), v.Neg()),
		func(x, y float64) float64 { return selectValue(x <= y, x, -y) })
	assertLanes("Masked", x.Masked(x.Greater(y).And(x.GreaterEqual(y))), u.Masked(u.Greater(v)),
		func(x, y float64) float64 { return selectValue(x > y, x, 0) })
	if reduceSum(x) != SumVector(xs[:lanes]) {
		t.Errorf("the total is %v", reduceSum(x))
	}
	if !isAnyLess(x, y) || isAnyLess(x, x) || !isAnyLess32(u, v) || isAnyLess32(u, u) {
		t.Error("isAnyLess differs from the scalar comparison")
	}
}
