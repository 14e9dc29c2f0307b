//go:build !goexperiment.simd || !(wasm || arm64 || amd64)

package kernel

import "math"

// The vector types in portable Go. A kernel may use only the operations that this file defines. The zero value of a
// vector has 0 in every lane.
type (
	vec   = pair[float64]
	vec32 = pair[float32]
)

const (
	lanes   = 2
	lanes32 = 2
)

// pair is a struct, not an array, so that the compiler keeps it in registers.
type pair[F float32 | float64] struct{ a, b F }

// mask is the result of a comparison, lane by lane.
type mask struct{ a, b bool }

func loadVec(p *vecArray) vec       { return vec{p[0], p[1]} }
func loadVec32(p *vecArray32) vec32 { return vec32{p[0], p[1]} }
func splatVec(x float64) vec        { return vec{x, x} }
func splatVec32(x float32) vec32    { return vec32{x, x} }

// loadAt is loadVec(&p[i]), but faster. The compiler schedules instructions by inlining depth, so unless one call
// contains both the address and the load, it computes all of a loop's addresses first and spills them.
func loadAt[S quad | octet](p *S, i int) vec { return loadVec(&(*p)[i]) }
func loadAt32(p *quad32, i int) vec32        { return loadVec32(&p[i]) }

// clearUpperBits must be called between vector code and subsequent scalar floating-point code. On amd64 Go's scalar
// instructions are SSE, and the first after an AVX instruction can stall for hundreds of cycles unless the upper
// halves of the registers were cleared.
func clearUpperBits() {}

// reduceSum returns the sum of the lanes, and clears the upper bits.
func reduceSum(v vec) float64 { return v.a + v.b }

// isAnyLess and isAnyLess32 report whether x is less than y in any lane.
func isAnyLess(x, y vec) bool     { return x.a < y.a || x.b < y.b }
func isAnyLess32(x, y vec32) bool { return x.a < y.a || x.b < y.b }

func (x pair[F]) StoreArray(p *[2]F)    { p[0], p[1] = x.a, x.b }
func (x pair[F]) Add(y pair[F]) pair[F] { return pair[F]{x.a + y.a, x.b + y.b} }
func (x pair[F]) Sub(y pair[F]) pair[F] { return pair[F]{x.a - y.a, x.b - y.b} }
func (x pair[F]) Mul(y pair[F]) pair[F] { return pair[F]{x.a * y.a, x.b * y.b} }
func (x pair[F]) Div(y pair[F]) pair[F] { return pair[F]{x.a / y.a, x.b / y.b} }
func (x pair[F]) Neg() pair[F]          { return pair[F]{-x.a, -x.b} }

// MulAdd returns x × y + z, which native builds may round only once.
func (x pair[F]) MulAdd(y, z pair[F]) pair[F] { return pair[F]{x.a*y.a + z.a, x.b*y.b + z.b} }

// Min and Max require operands other than NaN, for which architectures differ.
func (x pair[F]) Min(y pair[F]) pair[F] { return pair[F]{min(x.a, y.a), min(x.b, y.b)} }
func (x pair[F]) Max(y pair[F]) pair[F] { return pair[F]{max(x.a, y.a), max(x.b, y.b)} }

func (x pair[F]) Abs() pair[F] {
	return pair[F]{F(math.Abs(float64(x.a))), F(math.Abs(float64(x.b)))}
}

func (x pair[F]) Sqrt() pair[F] {
	return pair[F]{F(math.Sqrt(float64(x.a))), F(math.Sqrt(float64(x.b)))}
}

func (x pair[F]) Less(y pair[F]) mask         { return mask{x.a < y.a, x.b < y.b} }
func (x pair[F]) LessEqual(y pair[F]) mask    { return mask{x.a <= y.a, x.b <= y.b} }
func (x pair[F]) Greater(y pair[F]) mask      { return y.Less(x) }
func (x pair[F]) GreaterEqual(y pair[F]) mask { return y.LessEqual(x) }
func (x pair[F]) Equal(y pair[F]) mask        { return mask{x.a == y.a, x.b == y.b} }

// IfElse returns x where m holds, and y elsewhere.
func (x pair[F]) IfElse(m mask, y pair[F]) pair[F] {
	if m.a {
		y.a = x.a
	}
	if m.b {
		y.b = x.b
	}
	return y
}

// Masked returns x where m holds, and zero elsewhere.
func (x pair[F]) Masked(m mask) pair[F] { return x.IfElse(m, pair[F]{}) }

func (m mask) And(n mask) mask { return mask{m.a && n.a, m.b && n.b} }
func (m mask) Or(n mask) mask  { return mask{m.a || n.a, m.b || n.b} }
