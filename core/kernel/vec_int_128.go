//go:build goexperiment.simd && (wasm || arm64)

package kernel

import "simd/archsimd"

// vecInt is described in vec_int_plain.go.
type vecInt = archsimd.Int32x4

func loadVecInt(p *vecArrayInt) vecInt { return archsimd.LoadInt32x4Array(p) }
func splatVecInt(x int32) vecInt       { return archsimd.BroadcastInt32x4(x) }
func compareLess(x, y vecInt) vecInt   { return x.Less(y).ToInt32x4() }
