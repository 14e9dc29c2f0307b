//go:build goexperiment.simd && (wasm || arm64)

package kernel

import "simd/archsimd"

// The vector types, as vec_plain.go describes them. They are aliases so that
// each method compiles to its instruction, however large the calling function.
type (
	vec   = archsimd.Float64x2
	vec32 = archsimd.Float32x4
)

const (
	lanes   = 2
	lanes32 = 4
)

func loadVec(p *vecArray) vec       { return archsimd.LoadFloat64x2Array(p) }
func loadVec32(p *vecArray32) vec32 { return archsimd.LoadFloat32x4Array(p) }
func splatVec(x float64) vec        { return archsimd.BroadcastFloat64x2(x) }
func splatVec32(x float32) vec32    { return archsimd.BroadcastFloat32x4(x) }

func loadAt[S quad | octet](p *S, i int) vec { return archsimd.LoadFloat64x2Array(&(*p)[i]) }
func loadAt32(p *quad32, i int) vec32        { return archsimd.LoadFloat32x4Array(&p[i]) }

func clearUpperBits() {}

func reduceSum(v vec) float64 { return v.GetElem(0) + v.GetElem(1) }

func isAnyLess(x, y vec) bool {
	m := x.Less(y).ToInt64x2()
	return m.GetElem(0)|m.GetElem(1) != 0
}

func isAnyLess32(x, y vec32) bool {
	m := x.Less(y).ToInt32x4().ToBits().ReshapeToUint64s()
	return m.GetElem(0)|m.GetElem(1) != 0
}
